//! The docs say what the program does.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::harness::Workspace;

pub fn project(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(project(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let docs = docs.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    docs.chain(["README.md".into()]).collect()
}

/// The first group of each match.
pub fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// A page's `sh` blocks as one script. Each command must exit 0, or N if it ends in `# exits N`.
/// Hunts get a fixed seed.
#[cfg(unix)]
fn script(page: &str) -> String {
    let line = |line: &str| match line.rsplit_once("# exits ") {
        // Building the judge again is left to CI.
        _ if line.starts_with("cargo ") => String::new(),
        Some((command, status)) => format!("status=0; {command} || status=$?; test $status = {status}\n"),
        None => format!("{line}\n"),
    };
    let seeded = |line: &str| match line.contains("--seed") {
        true => line.to_owned(),
        false => line.replace("judge stress", "judge stress --seed 1"),
    };
    captures(r"(?s)```sh\n(.*?)```", page).concat().lines().map(|text| line(&seeded(text))).collect()
}

#[cfg(unix)]
#[test]
fn the_commands_on_each_page_work() {
    use crate::harness::{JUDGE, Run, has};
    if !has(&["bash", "python3", "g++"]) {
        return;
    }
    let path = format!("{}:{}", Path::new(JUDGE).parent().unwrap().display(), std::env::var("PATH").unwrap());
    assert!(script(&read("README.md")).contains("judge stress"));
    let can_check_packages = has(&["verifyproblem", "lualatex", "pypy3"]);
    for page in pages() {
        let starts_empty = ["docs/setting.md", "docs/grading.md"].contains(&page.as_str());
        let workspace = if starts_empty { Workspace::new() } else { Workspace::with_examples() };
        let mut script = script(&read(&page));
        if !can_check_packages {
            script = script.replace("\nverifyproblem ", "\n: ");
        }
        if !cfg!(target_os = "linux") {
            script = script.replace("judge grade", "judge grade --no-sandbox");
        }
        let mut bash = workspace.program("bash", &["-exc", &script, &page]);
        let run = Run::of(bash.env("PATH", &path));
        assert_eq!(run.status, 0, "{page}\n{}\n{}", run.stdout, run.stderr);
    }
}

#[test]
fn the_reference_names_every_command_and_flag() {
    let (workspace, reference) = (Workspace::new(), read("docs/reference.md"));
    let commands =
        captures(r"(?m)^  ([a-z]+)  ", workspace.judge(&["-h"]).stdout.split("Arguments:").next().unwrap());
    assert!(commands.len() > 10, "{commands:?}");
    let mut flags = BTreeSet::new();
    for command in commands.iter().filter(|command| *command != "help") {
        assert!(command == "run" || reference.contains(&format!("`judge {command}")), "{command}");
        let help = workspace.judge(&[command, "-h"]).stdout;
        let options = captures(r"(?m)^ {2,6}(-\w, --[a-z-]+|--?[\w-]+)", &help).join(", ");
        flags.extend(options.split(", ").map(str::to_owned));
    }
    flags.extend(["-V".into(), "--version".into()]);
    assert_eq!(captures(r"`(--?[a-zA-Z][a-z-]*)", &reference).into_iter().collect::<BTreeSet<_>>(), flags);
}

#[test]
fn the_manual_names_every_key() {
    let table = [
        ("problem_toml.rs", "ProblemToml", "reference"),
        ("group.rs", "GroupTable", "reference"),
        ("workspace.rs", "WorkspaceKeys", "reference"),
        ("languages.rs", "Language", "languages"),
        ("sites.rs", "Site", "languages"),
    ];
    for (file, name, page) in table {
        let body =
            captures(&format!(r"(?s)struct {name} \{{(.*?)\n\}}"), &read(&format!("src/config/{file}")))
                .concat();
        let body = Regex::new(r"#\[serde\(skip\)\]\n.*").unwrap().replace_all(&body, "");
        let body = Regex::new(r#"#\[serde\(rename = "(\w+)"\)\]\n.*"#).unwrap().replace_all(&body, "$1:");
        let (keys, page) =
            (captures(r"(?m)^    (?:pub\S* )?(\w+):", &body), read(&format!("docs/{page}.md")));
        let missing: Vec<_> = keys.iter().filter(|key| !page.contains(&format!("`{key}`"))).collect();
        assert!(keys.len() > 2 && missing.is_empty(), "{name}: {missing:?} of {keys:?}");
    }
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    for page in pages() {
        assert!(page == "README.md" || read("README.md").contains(&format!("({page})")), "{page}");
        for link in captures(r"\]\(([^):#]+)[#)]", &read(&page)) {
            assert!(project(&page).with_file_name(&link).exists(), "{page}: {link}");
        }
    }
}
