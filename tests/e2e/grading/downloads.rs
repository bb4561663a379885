//! Each kind of download, and how its files are matched to problems.

use serde_json::json;

use super::{
    PRODUCT, SMALL_SUM, SUM, SUM_C, course, grade, grade_as, has_marks, student, students, write_class,
};
use crate::harness::{Run, has};
use crate::importing::{everything, zipped, zipped_bytes};

/// `김민수`, as macOS writes it.
const DECOMPOSED: &str = "\u{1100}\u{1175}\u{11b7}\u{1106}\u{1175}\u{11ab}\u{1109}\u{116e}";

/// Grades the files as a folder, as a zip, and as a zip of that folder, which must all agree.
#[track_caller]
fn in_every_form(files: &[(&str, &str)], status: i32, marks: &str) -> Run {
    let workspace = course(&["hw1", "hw2"]);
    write_class(&workspace, files);
    let names: Vec<_> = files.iter().map(|(name, _)| format!("과제/1반/{name}")).collect();
    let wrapped: Vec<_> = names.iter().zip(files).map(|(name, (_, text))| (name.as_str(), *text)).collect();
    workspace.write("class.zip", zipped(files)).write("wrapped.zip", zipped(&wrapped));
    let before = everything(&workspace);
    let [.., run] = ["wrapped.zip", "class.zip", "class"].map(|download| {
        let run = grade(&workspace, &[download]);
        has_marks(run.exits(status), marks);
        run
    });
    assert_eq!(everything(&workspace), before);
    run
}

#[test]
fn moodle_with_folders_old_and_new() {
    if !has(&["python3"]) {
        return;
    }
    let korean = format!("{DECOMPOSED}_7003_assignsubmission_file/hw2.py");
    let files = [
        ("Ann Lee_7001_assignsubmission_file/hw1.py", SUM),
        ("Ann Lee_7001_assignsubmission_file/hw2.py", PRODUCT),
        ("Ann Lee_7001_assignsubmission_onlinetext/onlinetext.html", "<p>Thank you</p>"),
        ("Ann Lee_7002_assignsubmission_file_/hw1.py", SMALL_SUM),
        (&korean, PRODUCT),
        ("__MACOSX/._x", ""),
    ];
    let run = in_every_form(&files, 0, "Ann Lee 3 3, Ann Lee 2 -, 김민수 - 3");
    let second = &students(&run)[1];
    assert_eq!(
        [&second["id"], &second["score"], &second["max_score"]],
        [&json!("7002"), &json!(2), &json!(6)]
    );
    assert_eq!(second["results"][0]["solution"], "class/Ann Lee_7002_assignsubmission_file_/hw1.py");
    assert_eq!(second["results"][0]["cases"].as_array().unwrap().len(), 3);
}

#[test]
fn moodle_without_folders_and_blind() {
    let files = [
        ("Participant_7001_assignsubmission_file_hw1.py", "from helper import add\nadd()\n"),
        (
            "Participant_7001_assignsubmission_file_helper.py",
            "def add():\n    print(sum(map(int, input().split())))\n",
        ),
        ("Participant_7002_assignsubmission_onlinetext_onlinetext.html", "<p>print(3)</p>"),
    ];
    if has(&["python3"]) {
        in_every_form(&files, 2, "Participant 3 -, Participant ? ?");
    }
}

#[test]
fn canvas_with_late_work_and_names_handed_in_again() {
    let main =
        "public class Main { public static void main(String[] a) { System.out.println(Adder.read()); } }";
    let adder = "class Adder { static long read() { java.util.Scanner in = new java.util.Scanner(System.in); return in.nextLong() + in.nextLong(); } }";
    let hw1 = main.replace("Main", "Hw1");
    let files = [
        ("leeann_501_90000_Hw1-1.java", hw1.as_str()),
        ("leeann_501_90001_Adder-2.java", adder),
        ("김민수_LATE_502_90002_hw2.py", PRODUCT),
        ("anon_aB3x9_90003_hw1-2.py", SUM),
        ("anon_aB3x9_90004_hw-2.py", PRODUCT),
    ];
    if has(&["python3", "javac"]) {
        let run = in_every_form(&files, 0, "anon 3 3, leeann 3 -, 김민수 - 3");
        let each = |field| students(&run).iter().map(|student| student[field].clone()).collect::<Vec<_>>();
        assert_eq!(each("late"), [false, false, true]);
        assert_eq!(each("id"), ["aB3x9", "501", "502"]);
    }
}

#[test]
fn a_folder_for_each_student() {
    let files = [
        ("ann/20231234_ann_HW1.py", SUM),
        ("ann/week 3/hw2/src/main.py.txt", PRODUCT),
        ("ann/report.pdf", "%PDF"),
        ("bob/README.md", "Nothing yet."),
        ("bob/hw1/1.in", "1 2"),
        ("bob/.git/hooks/hw1.py", SUM),
        ("hw1-cy/main.py", SMALL_SUM),
        ("dee/venv/pyvenv.cfg", ""),
        ("dee/venv/lib/hw2.py", SUM),
        ("dee/venv/hw1.py", SUM),
        ("dee/.venv/hw2.py", PRODUCT),
        ("marks_2026_10_01.csv", ""),
    ];
    if has(&["python3"]) {
        let run = in_every_form(&files, 0, "ann 3 3, bob - -, dee 3 3, hw1-cy 2 -");
        assert_eq!(student(&run, "ann")["id"], json!(null));
    }
}

#[test]
fn loose_files_are_a_students_only_where_their_names_say_whose() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    write_class(&workspace, &[("2023_ann_hw1_final.py", SUM), ("hw2-2023_ann.py", PRODUCT), ("bob.py", SUM)]);
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(2), "2023_ann 3 3");
    assert_eq!(run.document()["strays"], json!(["class/bob.py"]));
    has_marks(grade(&workspace, &["class", "hw1"]).exits(0), "2023_ann 3, bob 3");
}

#[test]
fn a_name_may_stand_on_either_side_of_the_id() {
    let files = [
        ("2023_hw1_ann.py", SUM),
        ("2023_hw1_bob.py", SMALL_SUM),
        ("2023_bob_hw2.pdf", "%PDF"),
        ("cy_hw1/main.py", SUM),
        ("cy_hw2/main.py", PRODUCT),
    ];
    if has(&["python3"]) {
        in_every_form(&files, 2, "2023_ann 3 -, 2023_bob 2 ?, cy 3 3");
    }
}

#[test]
fn names_that_only_look_like_those_of_canvas_and_a_class_of_one() {
    if !has(&["python3"]) {
        return;
    }
    let files = [("cs_101_2301_hw1.py", SUM), ("cs_101_2302_hw1.py", SMALL_SUM)];
    in_every_form(&files, 0, "cs_101_2301 3 -, cs_101_2302 2 -");
    let workspace = course(&["hw1", "hw2"]);
    write_class(&workspace, &[("ann/hw1.py", SUM), ("ann/first/hw2.py", SUM), ("ann/.judge-graded", "{}")]);
    write_class(&workspace, &[("ann/my_hw2.py", PRODUCT), ("ann/data/1.in", "")]);
    has_marks(grade(&workspace, &["class"]).exits(0), "ann 3 3");
}

#[test]
fn several_students_are_never_marked_as_one() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    write_class(
        &workspace,
        &[("A/ann/hw1.py", SUM), ("A/bob/hw1.py", PRODUCT), ("B/cy/x.py", SUM), ("B/dee/x.py", SUM)],
    );
    workspace
        .write("downloads/submissions.zip", zipped(&[("ann_1_7_hw1.py", SUM), ("bob_2_8_hw1.py", PRODUCT)]));
    has_marks(grade(&workspace, &["class"]).exits(2), "A ?, B ?");
    grade_as(&workspace, "text", &["downloads"])
        .exits(2)
        .says("downloads/submissions.zip: it seems to hold the work of several");
    has_marks(grade(&workspace, &["class/A"]).exits(0), "ann 3, bob 1");
    // One student among others may keep a few versions.
    write_class(&workspace, &[("C/hw1.py", SUM)]);
    has_marks(grade(&workspace, &["class"]).exits(0), "A 3, B 3, C 3");
}

#[test]
fn an_unmatched_file_leaves_blank_the_marks_that_it_could_raise() {
    let files = [
        ("ann/hw1.py", SMALL_SUM),
        ("ann/hw1_final.rar", "Rar!"),
        ("ann/hw2.py", SUM),
        ("bob/hw1.py", ""),
        ("bob/hw2.py", PRODUCT),
        ("bob/mine.py", SUM),
    ];
    if has(&["python3"]) {
        in_every_form(&files, 2, "ann ? 1, bob ? 3");
    }
}

#[test]
fn zips_inside_zips_and_the_encodings_of_windows() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    let korean = |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned();
    let legacy = korean(&format!("# 두 수를 더한다\n{SUM}").replace('\n', "\r\n"));
    let wide: Vec<u8> = format!("\u{feff}{PRODUCT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let innermost = zipped_bytes(&[("main.py", &wide)]);
    let inner = zipped_bytes(&[("work\\hw1_ZZZZ.py", &legacy), ("hw2.zip", &innermost)]);
    // The library writes only UTF-8 names, so those of Windows are put in afterwards.
    let renamed = |mut zip: Vec<u8>, stand_in: &str, name: &str| {
        for at in Vec::from_iter(memchr::memmem::find_iter(&zip, stand_in)) {
            zip[at..at + stand_in.len()].copy_from_slice(&korean(name));
        }
        zip
    };
    let inner = renamed(inner, "ZZZZ", "최종");
    let outer = zipped_bytes(&[
        ("YYYYYY/hw1.zip", &inner),
        ("bob.ZIP", &zipped(&[("hw2.py", PRODUCT)])),
        ("cy/", b""),
        ("cy/shot 10:30.md", b""),
    ]);
    workspace.write("class.zip", renamed(outer, "YYYYYY", "김민수"));
    let run = grade(&workspace, &["class.zip"]);
    has_marks(run.exits(0), "bob - 3, cy - -, 김민수 3 3");
    run.says("class.zip/김민수/hw1.zip/work/hw1_최종.py");
}

#[test]
fn a_bad_archive_costs_only_its_own_student_and_is_never_0() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    write_class(&workspace, &[("ann/hw1.py", SUM), ("ann/rest.zip", "damaged"), ("bob/hw1.rar", "Rar!")]);
    workspace.write("class/cy/all.zip", zipped(&[("hw1.py", SUM), ("../../../escaped.py", SUM)]));
    let nest = |zip: Vec<u8>, _| zipped_bytes(&[("again.zip", &zip)]);
    workspace.write("class/dee/all.zip", (0..40).fold(zipped(&[("hw1.py", SUM)]), nest));
    let names: Vec<_> = (0..201).map(|number| format!("part{number}.py")).collect();
    workspace.write("class/eve.zip", zipped(&Vec::from_iter(names.iter().map(|name| (name.as_str(), "")))));
    let before = everything(&workspace);
    let run = grade_as(&workspace, "text", &["class"]);
    run.exits(2).says("class/ann/rest.zip: it is not a zip archive").says("only a zip is opened");
    run.says("would lie outside").says("limit of 32 folders and zips").says("limit of 200 sources");
    has_marks(&grade(&workspace, &["class"]), "ann 3 ?, bob ? ?, cy ? ?, dee ? ?, eve ? ?");
    assert_eq!(everything(&workspace), before);
}

#[test]
fn what_is_no_class_is_refused() {
    let workspace = course(&["hw1", "hw2"]);
    write_class(&workspace, &[("hw1/ann.py", SUM), ("hw2/ann.py", PRODUCT)]);
    workspace
        .write("evil.zip", zipped(&[("../ann/hw1.py", SUM)]))
        .write("notes.txt", "")
        .write("ann/hw1.py", SUM);
    let table = [
        ("class", "named after problems"),
        ("evil.zip", "would lie outside"),
        ("notes.txt", "cannot grade notes.txt: it is not a zip archive"),
        ("ann", "no student's work"),
        ("nowhere", "cannot read nowhere"),
    ];
    let before = everything(&workspace);
    for (download, reason) in table {
        grade(&workspace, &[download, "-o", "marks"]).exits(2).says(reason);
    }
    assert_eq!(everything(&workspace), before);
}

#[test]
fn of_two_programs_both_are_judged_and_the_better_counts() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1"]);
    write_class(&workspace, &[("ann/hw1.py", SMALL_SUM), ("ann/hw1_최종.py", SUM)]);
    write_class(&workspace, &[("bob/main.py", SUM), ("bob/other.py", "x = (")]);
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 3, bob 3");
    assert_eq!(student(&run, "ann")["results"].as_array().unwrap().len(), 2);
    assert_eq!(student(&run, "ann")["marks"][0]["solution"], "class/ann/hw1_최종.py");
    grade_as(&workspace, "text", &["class"]).says("ann, hw1: hw1_최종.py (3) counts, not hw1.py (WA 2)");
}

#[test]
fn what_cannot_be_matched_is_blank_and_is_never_run() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    let files = [
        ("ann/hw1.py", SUM),
        ("ann/second.py", PRODUCT),
        ("bob/hw1_hw2.py", SUM),
        ("cy/hw2/hw1.py", SUM),
        ("dee/hw1.ipynb", "{}"),
        ("eve/hw1.py", SUM),
        ("eve/hw2.pdf", "%PDF"),
        ("fay/hw2.rb", "puts 2"),
        ("gil/hw12.py", SUM),
        ("hal/scan.jpg", ""),
        ("ida/hw1/one.py", SUM),
        ("ida/hw1/other.py", PRODUCT),
        ("jo/hw1_2.py", PRODUCT),
        ("kim/hw1.py", SUM),
        ("kim/2번.txt", PRODUCT),
    ];
    write_class(&workspace, &files);
    let run = grade(&workspace, &["class"]);
    has_marks(
        run.exits(2),
        "ann 3 ?, bob ? ?, cy ? ?, dee ? -, eve 3 ?, fay - ?, gil ? ?, hal ? ?, ida ? ?, jo ? ?, kim 3 ?",
    );
    assert_eq!(student(&run, "ann")["unmatched"], json!(["class/ann/second.py"]));
    assert_eq!(student(&run, "ann")["score"], json!(null));
    assert_eq!(students(&run).iter().map(|it| it["results"].as_array().unwrap().len()).sum::<usize>(), 3);
}

#[test]
fn the_only_problem_does_not_get_what_is_named_for_another() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    write_class(
        &workspace,
        &[("ann/hw2.py", SUM), ("bob/solution.py", SUM), ("cy/hw3/main.py", SUM), ("dee/과제2.py", SUM)],
    );
    let run = grade(&workspace, &["class", "hw1"]);
    has_marks(run.exits(2), "ann -, bob 3, cy ?, dee ?");
    assert_eq!(student(&run, "ann")["passed_over"], json!(["class/ann/hw2.py"]));
}

#[test]
fn helpers_and_a_students_own_tests_are_no_solutions() {
    if !has(&["python3", "gcc", "javac", "rustc"]) {
        return;
    }
    let workspace = course(&["hw1", "hw2"]);
    let in_c = |call: &str| {
        format!("#include <stdio.h>\n#include \"io.h\"\nint main(void) {{ printf(\"%ld\\n\", {call}); }}")
    };
    let helper = |result: &str| {
        format!(
            "#include <stdio.h>\nlong next(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); return {result}; }}"
        )
    };
    let in_java = |body: &str| {
        format!(
            "public class Main {{ public static void main(String[] x) {{ java.util.Scanner in = new java.util.Scanner(System.in); {body} }} }}"
        )
    };
    let files = [
        ("ann/hw1.py", "import tools\nprint(sum(tools.read()))\n"),
        ("ann/hw2.py", "import tools\na, b = tools.read()\nprint(a * b)\n"),
        (
            "ann/tools.py",
            "BASE = int('10')\ndef read():\n    return [int(it, BASE) for it in input().split()]\n",
        ),
        ("ann/test_hw1.py", "import hw1\n"),
        ("bob/hw1.c", &in_c("next() + next()")),
        ("bob/hw2.c", &in_c("next() * next()")),
        ("bob/io.h", "long next(void);"),
        (
            "bob/lib/reading.c",
            "#include <stdio.h>\nlong next(void) { long n; scanf(\"%ld\", &n); return n; }",
        ),
        // One does not compile, and the other has a variable of its name.
        ("cy/hw1.java", &in_java("long hw2 = in.nextLong(); System.out.println(hw2 + in.nextLong());")),
        ("cy/hw2.java", &in_java("broken")),
        ("dee/hw1/Cargo.toml", "[package]\nname = 'hw1'\n"),
        (
            "dee/hw1/src/main.rs",
            "mod read;\nfn main() { println!(\"{}\", read::all().iter().sum::<i64>()); }",
        ),
        (
            "dee/hw1/src/read.rs",
            "pub fn all() -> Vec<i64> { std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect() }",
        ),
        ("eve/hw1/test.c", SUM_C),
        ("eve/hw2/solution.py", PRODUCT),
        ("eve/hw2/tests.py", "import solution\n"),
        ("eve/tests/test_all.py", "import unittest\n"),
        // Each has a helper of its own for the same function, and the header is elsewhere under other capitals.
        ("fay/src/hw1.c", &in_c("next()")),
        ("fay/src/hw2.c", &in_c("next()")),
        ("fay/src/part1.c", &helper("a + b")),
        ("fay/src/part2.c", &helper("a * b")),
        ("fay/include/IO.h", "#include \"next.inc\""),
        ("fay/include/next.inc", "long next(void);"),
        ("gil/hw1/main.c", &in_c("next()")),
        ("gil/hw1/IO.h", &helper("a + b")),
        ("gil/hw2/main.c", &in_c("next()")),
        ("gil/hw2/IO.h", &helper("a * b")),
    ];
    write_class(&workspace, &files);
    let run = grade(&workspace, &["class"]);
    has_marks(run.exits(0), "ann 3 3, bob 3 3, cy 3 0, dee 3 -, eve 3 3, fay 3 3, gil 3 3");
    assert_eq!(students(&run).iter().map(|it| it["results"].as_array().unwrap().len()).sum::<usize>(), 13);
}
