//! The site's verdict on today's toolchains.

use crate::harness::{Workspace, has};

#[test]
fn a_comment_or_a_string_hides_no_solution() {
    let table = [
        ("python3", "py", "print(4)", "# no need to import a library\nprint(3)"),
        ("python3", "py", "print(4)", "'''\nimport a\n'''\nimportant = 'import a'\nprint(3)"),
        ("node", "js", "console.log(4)", "// require('./a')\nconsole.log(3, ...`require('./a')`.slice(99))"),
    ];
    for (tool, extension, wrong, right) in table {
        if has(&[tool]) {
            let workspace = Workspace::with_sum();
            workspace.write(&format!("solutions/sum/a.{extension}"), wrong);
            workspace.write(&format!("solutions/sum/main.{extension}"), right);
            workspace.json(&["-t", "30"]).verdicts("WA AC").exits(1);
        }
    }
}
