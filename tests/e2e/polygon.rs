//! Polygon packages.

use crate::harness::Workspace;
use crate::packages::as_expected;
use crate::stage::ACTOR;

/// A package with two tests; `assets` follow its checker.
fn polygon(judging: &str, assets: &str, inputs: [&str; 2]) -> Workspace {
    let descriptor = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem><names><name language="korean" value="둘"/></names>
<judging {judging}><testset name="pretests"/><testset name="tests">
  <time-limit>4500</time-limit><memory-limit>134217728</memory-limit><test-count>2</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test sample="true"/><test method="generated"/></tests>
</testset></judging>
<assets><checker type="testlib"><source path="files/check.rs"/><testset><test-count>9</test-count></testset></checker>
{assets}</assets></problem>"#
    );
    let workspace = Workspace::new();
    workspace.write("p/problem.xml", descriptor).write("p/files/check.rs", ACTOR);
    for (name, input) in ["01", "02"].into_iter().zip(inputs) {
        workspace.write(&format!("p/tests/{name}"), input).write(&format!("p/tests/{name}.a"), "1\r\n");
    }
    ["main", "wrong-answer", "rejected", "memory-limit-exceeded"]
        .iter()
        .for_each(|tag| _ = workspace.write(&format!("p/solutions/{tag}/a.rs"), ACTOR));
    workspace
}

fn tagged(tags: &[&str]) -> String {
    let solution = |tag| format!(r#"<solution tag="{tag}"><source path="solutions/{tag}/a.rs"/></solution>"#);
    format!("<solutions>{}</solutions>", tags.iter().map(solution).collect::<String>())
}

#[test]
fn a_polygon_package_brings_its_limits_checker_and_tags() {
    let solutions = tagged(&["main", "wrong-answer", "rejected", "memory-limit-exceeded", "do-not-run"]);
    let workspace = polygon("", &solutions, ["say 5\r\naccept\r\n", "say 1\r\nreject\r\n"]);
    let run = workspace.json(&["p"]);
    assert_eq!(run.verdicts("WA WA WA WA").cases("verdict"), ["AC", "WA"]);
    assert_eq!(as_expected(&run), "wrong-answer rejected");
    workspace.judge(&["p", "-s", "p/solutions/main/a.rs"]).says("둘").says("4.5 s").says("128 MB");

    std::fs::remove_file(workspace.path("p/tests/02.a")).unwrap();
    assert_eq!(workspace.json(&["p"]).says("tests/02.a").cases("verdict"), ["AC", "RAN"]);
    std::fs::remove_file(workspace.path("p/tests/02")).unwrap();
    workspace.judge(&["p"]).exits(2).says("not a full package");
}

#[test]
fn a_polygon_package_may_be_interactive_or_use_files() {
    let assets = format!(r#"<interactor><source path="files/check.rs"/></interactor>{}"#, tagged(&["main"]));
    // The checker plays the same script after the interactor, and hears nothing.
    let workspace = polygon("", &assets, ["\nbrief; accept", "say 1\nbrief; expect 1; accept"]);
    assert_eq!(workspace.json(&["p"]).says("heard None").cases("verdict"), ["AC", "WA"]);

    let workspace =
        polygon(r#"input-file="in.txt" output-file="out.txt""#, &tagged(&["main"]), ["x\nshow 2"; 2]);
    workspace
        .write("p/solutions/main/a.rs", r#"fn main() { std::fs::rename("in.txt", "out.txt").unwrap(); }"#);
    workspace.json(&["p"]).verdicts("AC").says("2=x");
}

#[test]
fn a_polygon_package_is_not_trusted_or_guessed_at() {
    polygon(r#"run-count="2""#, &tagged(&["main"]), [""; 2]).json(&["p"]).verdicts("SKIP").says("multi-pass");
    polygon("", &tagged(&["../../x"]), [""; 2]).judge(&["p"]).exits(2).says("not a path inside the package");
    polygon("", "<unclosed>", [""; 2]).judge(&["p"]).exits(2).says("p/problem.xml");
}
