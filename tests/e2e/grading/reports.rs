//! The table, and the files to hand back.

use std::fs;

use serde_json::json;

use super::{PRODUCT, SMALL_SUM, SUM, course, grade, grade_as, write_class};
use crate::harness::{Workspace, has};
use crate::importing::everything;

fn canvas_class() -> Workspace {
    let workspace = course(&["hw1", "hw2"]);
    let respaced = "# mine\na,b = map( int, input().split() )\n\nprint((a+b) % 100)  # done\n";
    let files = [
        ("leeann_501_1_hw1.py", SMALL_SUM),
        ("leeann_501_2_hw1_final.py", SUM),
        ("leeann_501_3_hw2.py", PRODUCT),
        ("김민수_LATE_502_4_hw1.py", respaced),
        ("parkbob_503_5_hw1.py", &SMALL_SUM.replace("100", "10")),
        ("parkbob_503_6_untitled.py", PRODUCT),
    ];
    write_class(&workspace, &files);
    workspace
}

#[test]
fn the_table_and_what_stands_below_it() {
    if has(&["python3"]) {
        let workspace = canvas_class();
        insta::assert_snapshot!(grade_as(&workspace, "text", &["class", "-o", "marks"]).exits(2).stdout);
        let same = json!([["class/leeann_501_1_hw1.py", "class/김민수_LATE_502_4_hw1.py"]]);
        assert_eq!(grade(&workspace, &["class"]).document()["identical"], same);
    }
}

#[test]
fn programs_differ_by_their_strings_and_one_student_is_no_pair() {
    if has(&["python3"]) {
        let workspace = course(&["hw1"]);
        let files =
            [("ann/a.py", "print('a b')"), ("ann/b.py", "print( 'a b' )"), ("bob/a.py", "print('ab')")];
        write_class(&workspace, &files);
        write_class(&workspace, &[("cy/a.py", "# Not yet."), ("dee/a.py", "")]);
        assert_eq!(grade(&workspace, &["class"]).document()["identical"], json!([]));
    }
}

#[test]
fn a_canvas_gradebook_changes_only_in_its_marks() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = canvas_class();
    let gradebook = |[ann, kim, cy]: [&str; 3]| {
        format!(
            "Student,ID,SIS User ID,Section,Quiz (7),Homework (8),Current Score\n    \
             Points Possible,,,,5.00,10.00,(read only)\n\"Lee, Ann\",501,001,A,4.00,{ann},80\n\
             \"김, 민수\",502,002,A,,{kim},\n\"Park, Bob\",503,003,A,,,\n\"=Cy\",504,004,A,,{cy},\nDee,505,005,A,,EX,\n"
        )
    };
    workspace.write("book.csv", gradebook(["", "1.00", ""]));
    let arguments = ["class", "-o", "marks", "--worksheet", "book.csv", "--column", "Homework"];
    grade(&workspace, &arguments[..5]).exits(2).says("`Quiz (7)`, `Homework (8)`; say which with --column");
    let run = grade_as(&workspace, "text", &arguments);
    run.says("handed in nothing, and got 0: =Cy (504)")
        .says("left for you: Park, Bob (503)")
        .says("excused: Dee (505)");
    assert_eq!(workspace.read("marks/book.csv"), gradebook(["10.00", "3.33", "0.00"]));
    assert_eq!(workspace.read("book.csv"), gradebook(["", "1.00", ""]));
}

#[test]
fn a_moodle_worksheet_in_korean_names_those_who_are_not_in_it() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    let files =
        [("김민수_7001_assignsubmission_file/a.py", SMALL_SUM), ("Eve_7009_assignsubmission_file/a.py", SUM)];
    write_class(&workspace, &files);
    let worksheet = |mark: &str| {
        format!(
            "\u{feff}식별자,이름,상태,성적,\"최고 성적\",\"최종 수정 (성적)\"\r\n\
             \"참여자 7001\",김민수,\"제출됨\r\n늦음\",{mark},100.00,-\r\n\"참여자 7002\",이영희,미제출,,100.00,-\r\n"
        )
    };
    let arguments = ["class", "-o", "marks", "--worksheet", "성적.csv"];
    // Excel saves it again in the system's code page.
    for saved in [worksheet("").into_bytes(), encoding_rs::EUC_KR.encode(&worksheet("")[3..]).0.into_owned()]
    {
        workspace.write("성적.csv", saved);
        let run = grade(&workspace, &arguments);
        assert_eq!(run.exits(0).document()["worksheet"]["unlisted"], json!(["Eve (7009)"]));
        assert_eq!(workspace.read("marks/성적.csv"), worksheet("66.67"));
    }
    assert!(workspace.path("marks/students/김민수_7001_assignsubmission_file_feedback.html").exists());
    let table = [
        (worksheet("").replace("700", "800"), "is it the worksheet of this assignment?"),
        (worksheet("").replace("100.00", "\"통과\n낙제\""), "scale of words"),
        ("name,mark\nAnn,\n".into(), "neither a Moodle grading worksheet"),
    ];
    for (text, reason) in table {
        workspace.write("성적.csv", text);
        grade(&workspace, &arguments).exits(2).says(reason).says("성적.csv");
    }
}

#[cfg(unix)]
#[test]
fn a_students_text_stays_text() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    let source =
        "import sys\nprint('</pre><script>alert(1)</script>')\nsys.stderr.write('<img src=x>\\x1b[2J')\n";
    write_class(
        &workspace,
        &[("=1+2,\"x\"/<b>.py", source), ("<i>#?%\u{1b}[31m/a.py", "<script>"), ("@김/a.py", SUM)],
    );
    grade_as(&workspace, "text", &["class", "-o", "marks"]).exits(0).never_says("\u{1b}");
    let table =
        "\u{feff}student,id,hw1,total\r\n<i>#?%\\x1b[31m,,0,0\r\n\"'=1+2,\"\"x\"\"\",,0,0\r\n'@김,,3,3\r\n";
    assert_eq!(workspace.read("marks/grades.csv"), table);
    let overview = workspace.read("marks/index.html");
    let pages = Vec::from_iter(crate::manual::captures("href=\"([^\"]*)\"", &overview).iter().map(|link| {
        workspace.read(&format!("marks/{}", percent_encoding::percent_decode_str(link).decode_utf8_lossy()))
    }));
    assert!(
        pages[1].contains("&lt;script&gt;alert(1)") && pages[1].contains("&lt;img src=x&gt;"),
        "{}",
        pages[1]
    );
    for page in pages.iter().chain([&overview]) {
        assert!(
            ["<script", "<img", "<b>", "<i>", "\u{1b}", "http:", "https:"]
                .iter()
                .all(|it| !page.contains(it)),
            "{page}"
        );
    }
}

#[test]
fn a_page_has_data_only_of_the_samples_and_nothing_of_another_student() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    let checker = "import sys\nsys.exit('saw ' + open(sys.argv[1]).read())\n";
    workspace.write("problems/hw2/checker.py", checker).case(
        "problems/hw2/secret/example",
        "7654321 1\n",
        "0\n",
    );
    let tellers = [
        "import sys\nline = input()\nprint('out ' + line)\nprint('err ' + line, file=sys.stderr)\n",
        "raise ValueError('said ' + input())\n",
        "import sys\nsys.exit(f'Traceback (most recent call last):\\n  File \"{__file__}\", line {input().split()[0]}\\nKeyError')\n",
        "print(sum(map(int, input('Two numbers: ').split())))\n",
    ];
    for (number, source) in tellers.iter().enumerate() {
        write_class(
            &workspace,
            &[(&format!("annabel/hw1_v{number}.py"), source), ("bobby/hw2.py", tellers[0])],
        );
    }
    write_class(&workspace, &[("cyrus/hw1.py", tellers[0])]);
    grade(&workspace, &["class", "-o", "marks"]).exits(0).says("said 7654321").says("saw 7654321");
    let [ann, bob] = ["annabel", "bobby"].map(|name| workspace.read(&format!("marks/students/{name}.html")));
    for shown in ["out 1 2", "err 1 2", "said 1 2", "raise ValueError", "at hw1_v1.py:1", "among other text"]
    {
        assert!(ann.contains(shown), "no {shown} in {ann}");
    }
    assert!(bob.contains("saw 1 2"), "{bob}");
    let root = workspace.root.parent().unwrap().to_string_lossy();
    for (page, other) in [(ann, "bobby"), (bob, "annabel")] {
        for hidden in ["7654321", "7655321", "2 2", other, "cyrus", "index.html", &root] {
            assert!(!page.contains(hidden), "{hidden} in {page}");
        }
    }
}

#[test]
fn a_second_run_replaces_only_what_the_first_wrote() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    write_class(&workspace, &[("ann/a.py", PRODUCT), ("bob/a.py", SUM), ("cy/a.py", SUM)]);
    // It may even lie in the download.
    let arguments = ["class", "-o", "class/marks"];
    grade(&workspace, &arguments).exits(0);
    workspace.write("class/marks/notes.txt", "mine").write("class/marks/students/cy.html", "mine too");
    workspace.write("class/ann/a.py", SUM);
    ["bob", "cy"]
        .iter()
        .for_each(|name| fs::remove_dir_all(workspace.path(&format!("class/{name}"))).unwrap());
    grade(&workspace, &arguments).exits(0);
    assert_eq!(workspace.read("class/marks/grades.csv"), "\u{feff}student,id,hw1,total\r\nann,,3,3\r\n");
    assert!(!workspace.path("class/marks/students/bob.html").exists());
    assert_eq!(
        workspace.read("class/marks/notes.txt") + &workspace.read("class/marks/students/cy.html"),
        "minemine too"
    );

    workspace.write("class/marks/grades.csv", "edited").write("other/index.html", "mine");
    workspace.write("book.csv", "Student,ID,A (1)\nann,1,\n").write("grades.csv", workspace.read("book.csv"));
    let before = everything(&workspace);
    grade(&workspace, &arguments).exits(2).says("in the way: class/marks/grades.csv");
    grade(&workspace, &["class", "-o", "other"]).exits(2).says("in the way: other/index.html");
    grade(&workspace, &["class", "-o", ".", "--worksheet", "book.csv"]).exits(2).says("book.csv");
    grade(&workspace, &["class", "-o", "new", "--worksheet", "grades.csv"])
        .exits(2)
        .says("rename the worksheet");
    grade(&workspace, &["class", "-o", "book.csv/marks"]).exits(2).says("book.csv is not a folder");
    assert_eq!(everything(&workspace), before);
    assert_eq!(workspace.read("class/marks/grades.csv") + &workspace.read("other/index.html"), "editedmine");
}
