//! `judge clean`.

use anyhow::Result;
use serde_json::json;

use crate::build::Cache;
use crate::cli::Global;
use crate::engine::Status;
use crate::report::{Format, screen};
use crate::text;

pub fn run(global: &Global) -> Result<Status> {
    let cache = Cache::locate()?;
    let ((freed, left), place) = (cache.clear(), cache.root().to_string_lossy());
    if global.format == Format::Json {
        screen::print_json(
            &json!({"version": 1, "ok": true, "cache": place, "freed_bytes": freed, "left_bytes": left}),
        );
    } else {
        let kept = if left > 0 {
            format!("; {} is in use or cannot be removed", text::size(left))
        } else {
            String::new()
        };
        screen::print(&text::escape(format!("freed {} in {place}{kept}", text::size(freed))));
    }
    Ok(Status::AsExpected)
}
