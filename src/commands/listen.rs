//! `judge listen`.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use crate::cli::{Global, Listen};
use crate::engine::Status;
use crate::import::{Starter, Task, listener};
use crate::report::screen;

/// The extension fetches a contest's problems one by one, and says nothing if it gives up.
const REST_OF_CONTEST: Duration = Duration::from_secs(30);

pub fn run(arguments: &Listen, global: &Global) -> Result<Status> {
    let workspace = super::workspace_to_fill()?;
    let starter = Starter::choose(&workspace, arguments.lang.as_deref())?;
    let (port, arrivals) = listener::start(arguments.port)?;
    screen::note(&format!(
        "listening on localhost:{port}; click Competitive Companion on a problem or contest page (Ctrl-C ends)"
    ));
    let mut received: HashMap<String, usize> = HashMap::new();
    let mut standing = Status::AsExpected;
    loop {
        let arrival = if arguments.once && !received.is_empty() {
            arrivals.recv_timeout(REST_OF_CONTEST).ok()
        } else {
            arrivals.recv().ok()
        };
        let task: Task = match arrival {
            Some(Ok(task)) => task,
            Some(Err(refusal)) => {
                screen::note(&format!("refused a request: {refusal}"));
                continue;
            }
            None => anyhow::bail!("the rest of the contest did not arrive; click the extension again"),
        };
        match task.import(&workspace, None, Some(&starter)) {
            Ok(imported) => drop(super::import::announce(&imported, global)),
            Err(error) => standing = super::fail(global.format, &error),
        }
        let count = received.entry(task.batch.id).or_default();
        *count += 1;
        if arguments.once && *count >= task.batch.size {
            return Ok(standing);
        }
    }
}
