//! Makes later compiles quicker: a precompiled `bits/stdc++.h` for GCC, a class archive for `javac`.
//!
//! These take seconds to make, so a process of its own makes them after the verdict is out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cache::CachedBuild;
use super::command::Command;
use super::compiler::Compiler;
use super::{Builder, Cache, Key, Order};
use crate::config::Family;
use crate::exec::{Cancel, Containment, Sandbox, os};
use crate::files;
use crate::limits::MIB;

const ARGUMENT: &str = "__warm";
const HEADER: &str = "bits/stdc++.h";
/// A smaller cache would evict a header of 150 MB as soon as it is made.
const SMALLEST_CACHE: u64 = 512 * MIB;
/// A run that needs one this often is long enough to gain from it itself.
const MISSES_BEFORE_STARTING: usize = 4;
const JAVA_SAMPLE: &str = "import java.io.*; import java.util.*; public class Main { static class P implements Comparable<P> { long x; \
    public int compareTo(P o) { return Long.compare(x, o.x); } } public static void main(String[] a) throws IOException { \
    List<int[]> l = new ArrayList<>(); for (int i = 0; i < 2; i++) l.add(new int[] {i}); l.sort((p, q) -> p[0] - q[0]); \
    for (int[] p : l) switch (p[0]) { case 1: System.out.println(\"\" + new StringTokenizer(\"\").nextToken() + 1.5); } } }";

#[derive(Serialize, Deserialize)]
struct Recipe {
    cache: PathBuf,
    cache_limit: u64,
    entry: String,
    file: (String, String),
    command: Command,
}

/// By entry: how often it was missed, and its recipe until that is started.
#[derive(Default)]
pub struct Wanted(BTreeMap<String, (usize, Option<Recipe>)>);

/// Changes `command` to use an accelerator if one is ready; the result must outlive the compile.
pub(super) fn accelerate(builder: &Builder, order: &Order, command: &mut Command) -> Option<CachedBuild> {
    let language = order.language;
    if !builder.workspace.warm_up
        || language.overridden.contains(&"compile")
        || order.debug
        || builder.workspace.cache_limit < SMALLEST_CACHE
    {
        return None;
    }
    let bundle = order.bundle;
    // MinGW crashes on a precompiled header this large, and the linker flags of other systems spoil its making.
    let is_gcc = os::SYSTEM == "linux"
        && language.name == "cpp"
        && command.version.contains("Free Software Foundation");
    let may_precompile = bundle.units.len() == 1
        && starts_with_header(bundle.main_text())
        && !bundle.files.keys().any(|name| name.ends_with(HEADER));
    let (file, making, product, using) = match language.family {
        Family::C if is_gcc && may_precompile => (
            (HEADER, "#include_next <bits/stdc++.h>\n"),
            &["g++", "{flags}", "-pthread", "-w", "-x", "c++-header", HEADER, "-o", "bits/stdc++.h.gch"][..],
            "bits/stdc++.h.gch",
            "-I{}",
        ),
        Family::Java => (
            ("Main.java", JAVA_SAMPLE),
            &[
                "javac",
                "-J-XX:+UseSerialGC",
                "-J-XX:-UsePerfData",
                "-J-XX:ArchiveClassesAtExit=javac.jsa",
                "-d",
                "classes",
                "Main.java",
            ][..],
            "javac.jsa",
            "-J-XX:SharedArchiveFile={}/javac.jsa",
        ),
        _ => return None,
    };
    let template: Vec<String> = making.iter().map(|word| word.to_string()).collect();
    let mut making = builder.command(&template, &order.values(), order).ok()?;
    making.env.remove("CPATH");
    let key = Key::new("warm").with(making.identity());
    if let Some(entry) = builder.cache.peek(&key) {
        // A compiler that cannot make one leaves an entry without it, and is not asked again.
        if entry.dir.join(product).is_file() {
            command.words.insert(1, using.replace("{}", &entry.dir.to_string_lossy()));
            command.readable.push(entry.dir.clone());
        }
        return Some(entry);
    }
    let recipe = Recipe {
        cache: builder.cache.root().to_owned(),
        cache_limit: builder.workspace.cache_limit,
        entry: key.name(),
        file: (file.0.into(), file.1.into()),
        command: making,
    };
    let mut wanted = builder.warm_ups.lock().unwrap();
    let (misses, recipe) = wanted.0.entry(key.name()).or_insert((0, Some(recipe)));
    *misses += 1;
    recipe.take_if(|_| *misses >= MISSES_BEFORE_STARTING).into_iter().for_each(start);
    None
}

/// Whether only comments come before the header: a macro or pragma there would change its meaning.
fn starts_with_header(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let mut rest = source.trim_start();
    while let Some((open, close)) =
        [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open))
    {
        match rest[open.len()..].split_once(close) {
            Some((comment, after)) if !comment.contains('\\') => rest = after.trim_start(),
            _ => return false,
        }
    }
    let line: String = rest.lines().next().unwrap_or_default().split_whitespace().collect();
    ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""]
        .iter()
        .any(|directive| line.starts_with(directive))
}

pub(super) fn start_wanted(builder: &Builder) {
    builder.warm_ups.lock().unwrap().0.values_mut().filter_map(|(_, recipe)| recipe.take()).for_each(start);
}

fn start(recipe: Recipe) {
    let (Ok(judge), Ok(orders)) = (std::env::current_exe(), serde_json::to_string(&recipe)) else { return };
    let mut command = std::process::Command::new(judge);
    command
        .args([ARGUMENT, &orders])
        .current_dir(std::env::temp_dir())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    os::detach(&mut command);
    // Without it, compiles are only as slow as ever.
    if let Ok(mut child) = command.spawn() {
        std::thread::spawn(move || child.wait());
    }
}

/// Does a warm-up's whole work if this process was started as one.
pub fn serve_if_warm_up() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let Recipe { cache, cache_limit, entry, file: (name, text), mut command } =
        serde_json::from_str(arguments.next()?.to_str()?).ok()?;
    let cache = Cache::at(cache);
    let made = cache.obtain_named(&entry, |dir| {
        let path = dir.join(name);
        std::fs::create_dir_all(files::parent(&path))
            .and_then(|()| std::fs::write(path, text))
            .map_err(anyhow::Error::from)?;
        command.place(dir, None);
        // The source is ours, so there is nothing to contain.
        let compiler = Compiler {
            sandbox: &Sandbox::new(false, []),
            containment: Containment::Off,
            cancel: &Cancel::default(),
            deadline: Duration::from_secs(120),
        };
        let (outcome, _) = compiler.run(&command, dir)?;
        if outcome.stopped.is_some() {
            return Err(anyhow::anyhow!("stopped").into());
        } else if !outcome.succeeded() {
            os::empty_dir(dir).map_err(anyhow::Error::from)?;
        }
        Ok(Vec::new())
    });
    cache.trim_if_grown(cache_limit);
    Some(if made.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::starts_with_header;

    #[test]
    fn only_comments_may_precede_the_header() {
        let table = [
            ("#include <bits/stdc++.h>\n", true),
            ("// 합\n/* a\nb */\n# include<bits/stdc++.h>\n", true),
            ("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", false),
            ("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n", false),
            ("// \\\n#include <bits/stdc++.h>\n", false),
            ("#include <vector>\n", false),
        ];
        for (source, expected) in table {
            assert_eq!(starts_with_header(source.as_bytes()), expected, "{source}");
        }
    }
}
