//! Hints that are about the case or the problem rather than about a mistake in the solution.

use crate::harness::{Workspace, has};

fn hints(input: &str, answer: &str, source: &str) -> String {
    let workspace = Workspace::new();
    workspace.case("problems/p/1", input, answer);
    workspace.submit("main.py", source, &[]).exits(1).result()["cases"][0]["hints"].to_string()
}

#[test]
fn what_a_web_page_leaves_in_a_sample_is_named() {
    if !has(&["python3"]) {
        return;
    }
    let count_words = "print(len(input().split(' ')))";
    assert!(hints("1\u{a0}2\n", "2\n", count_words).contains("the input holds U+00A0"));
    assert!(hints("1\n", "1\n&nbsp;\n1\n", "print('1\\n\\n1')").contains("the answer holds `&nbsp;`"));
    assert_eq!(hints("1\n", "&lt; 1\n", "print('&lt; 2')"), "[]");
}

#[test]
fn the_same_words_in_another_order_point_to_a_checker() {
    if !has(&["python3"]) {
        return;
    }
    let said = hints("10\n", "3 7\n", "print(7, 3)");
    assert!(
        said.contains("order differs") && said.contains("several right answers needs a checker"),
        "{said}"
    );
    assert_eq!(hints("10\n", "3 7\n", "print(7, 4)"), "[]");
}

#[test]
fn a_program_that_opens_two_files_is_told_both_keys_and_no_invented_name() {
    if !has(&["python3"]) {
        return;
    }
    let said = hints("1\n", "1\n", "text = open('add.in').read()\nopen('add.out', 'w').write(text)");
    assert!(
        said.contains("`add.in` and `add.out`") && said.contains("`input_file` and `output_file`"),
        "{said}"
    );
    let said = hints("1\n", "1\n", "name = 'add'\nprint(open(name + '.in').read())");
    assert!(said.contains("`input_file`") && !said.contains("`.in`"), "{said}");
}
