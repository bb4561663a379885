//! `judge grade`.

#[cfg(target_os = "linux")]
mod cheating;
mod downloads;
mod marks;
mod reports;

use serde_json::Value;

use crate::harness::{Run, Workspace};

/// These solve `hw1` and `hw2`.
const SUM: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
/// It passes two of the three cases of `hw1`, and one of `hw2`.
const SMALL_SUM: &str = "a, b = map(int, input().split())\nprint((a + b) % 100)\n";
const SUM_C: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

/// With those of `hw1` and `hw2` that are named. Each has a sample and two secret cases.
fn course(ids: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for id in ids {
        for (name, a, b) in [("sample-1", 1, 2), ("even", 2, 2), ("large", 7_654_321, 1000)] {
            let answer: i64 = if *id == "hw1" { a + b } else { a * b };
            workspace.case(&format!("problems/{id}/{name}"), format!("{a} {b}\n"), format!("{answer}\n"));
        }
    }
    workspace
}

fn write_class(workspace: &Workspace, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| _ = workspace.write(&format!("class/{name}"), text));
}

fn grade_as(workspace: &Workspace, format: &str, arguments: &[&str]) -> Run {
    let uncontained: &[&str] = if cfg!(target_os = "linux") { &[] } else { &["--no-sandbox"] };
    workspace.judge(&[&["grade", "--format", format], arguments, uncontained].concat())
}

fn grade(workspace: &Workspace, arguments: &[&str]) -> Run {
    grade_as(workspace, "json", arguments)
}

fn students(run: &Run) -> Vec<Value> {
    run.document()["students"].as_array().unwrap_or_else(|| panic!("{run:#?}")).clone()
}

fn student(run: &Run, name: &str) -> Value {
    students(run).into_iter().find(|student| student["name"] == name).unwrap_or_else(|| panic!("{run:#?}"))
}

/// Such as `ann 3 -, bob ? 0`, where `-` is missing work and `?` a blank.
#[track_caller]
fn has_marks(run: &Run, expected: &str) {
    let row = |student: Value| {
        let shown = |mark: &Value| match &mark["score"] {
            Value::Null => " ?".to_owned(),
            score if student["missing"].as_array().unwrap().contains(&mark["problem"]) && score == 0 => {
                " -".into()
            }
            score => format!(" {score}"),
        };
        let marks: String = student["marks"].as_array().unwrap().iter().map(shown).collect();
        format!("{}{marks}", student["name"].as_str().unwrap())
    };
    assert_eq!(students(run).into_iter().map(row).collect::<Vec<_>>().join(", "), expected, "{run:#?}");
}
