//! Every command means the same by a valid input.

use std::collections::BTreeSet;

use crate::generating::contents;
use crate::harness::{Run, Workspace, has};

const SETTINGS: &str = "problems/p/problem.toml";
const ONE_TO_100: &str = "input = 'n = 1..100'\n";

/// A program that reads the input's numbers into `v`, and then does `body`.
fn program(body: &str) -> String {
    format!(
        "fn main() {{
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let v: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            {body}
        }}"
    )
}

fn validator(is_valid: &str) -> String {
    program(&format!("if !({is_valid}) {{ eprintln!(\"not allowed\"); std::process::exit(1) }}"))
}

/// The problem `p`, whose answer is its first number, with a reference and a solution that is wrong if `bug`.
fn problem(settings: &str, bug: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write(SETTINGS, format!("reference = 'right.rs'\n{settings}"));
    workspace.write("solutions/p/right.rs", program("println!(\"{}\", v[0])"));
    with_bug(&workspace, bug);
    workspace
}

fn with_bug<'a>(workspace: &'a Workspace, bug: &str) -> &'a Workspace {
    workspace.write("solutions/p/mine.rs", program(&format!("println!(\"{{}}\", v[0] + i64::from({bug}))")))
}

fn stress(workspace: &Workspace, flags: &[&str]) -> Run {
    workspace.json(&[&["stress", "p", "-s", "solutions/p/mine.rs", "--seed", "1"], flags].concat())
}

fn sizes_timed(run: &Run) -> Vec<u64> {
    run.result()["growth"]["points"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|point| point["size"].as_u64())
        .collect()
}

#[track_caller]
fn saves_nothing(workspace: &Workspace) {
    assert!(!contents(workspace).keys().any(|name| name.contains("stress-")));
}

#[test]
fn no_search_goes_beyond_where() {
    let workspace = problem(&format!("{ONE_TO_100}where = 'n <= 10'"), "v[0] > 10");
    stress(&workspace, &["--runs", "300"]).exits(0).says("no failure in 10 inputs").says("1190 repeats");
    stress(&workspace, &["--max"]).exits(0);
    let largest = sizes_timed(stress(&workspace, &["--growth"]).exits(0)).into_iter().max();
    assert!(matches!(largest, Some(1..=10)), "{largest:?}");
    workspace.write("50.txt", "50\n");
    stress(&workspace, &["--from", "50.txt"]).exits(2).says("50.txt is not a valid input");
    workspace.write("make.rs", "fn main() { println!(\"{}\", std::env::args().nth(2).unwrap()) }");
    stress(&workspace, &["--generator", "make.rs", "--runs", "40"])
        .exits(0)
        .says("dropped 10 inputs as not valid");
    saves_nothing(&workspace);

    workspace.judge(&["shape", "p", "--check", "50.txt"]).exits(1).says("50.txt:1:1: ");
    workspace.judge(&["add", "p", "--input", "50.txt"]).exits(0).says("does not fit");
}

#[test]
fn a_validator_has_its_say_under_a_shape_a_generator_and_a_draft() {
    let generator =
        "fn main() { println!(\"{}\", std::env::args().nth(1).unwrap().parse::<u64>().unwrap() % 40 + 1) }";
    for source in ["shape", "generator", "draft"] {
        let workspace = problem(if source == "shape" { ONE_TO_100 } else { "" }, "v[0] > 10 || v[0] < 4");
        workspace.case("problems/p/1", "4\n", "4\n").case("problems/p/2", "10\n", "10\n");
        if source == "draft" {
            // They widen the draft beyond what the validator takes, and have no answer for the reference to meet.
            workspace.write("problems/p/3.in", "1\n").write("problems/p/4.in", "40\n");
        }
        workspace.write("problems/p/validator.rs", validator("(4..=10).contains(&v[0])"));
        if source == "generator" {
            workspace.write("problems/p/generator.rs", generator);
        }
        stress(&workspace, &["--runs", "200"]).exits(0).says("dropped");
        saves_nothing(&workspace);

        // Shrinking stops at the validator's lower bound.
        let finding = stress(with_bug(&workspace, "true"), &[]).exits(1).result()["finding"].clone();
        let number: i64 = finding["input"].as_str().unwrap().trim().parse().unwrap();
        assert!(number == 4 || (source == "generator" && (4..=9).contains(&number)), "{source}: {finding}");
        assert_eq!(finding["confirmed"], true, "{source}");
        assert_eq!(finding["saved"], "problems/p/stress-1.in", "{source}");
    }
}

#[test]
fn a_hunt_says_when_most_or_all_of_its_inputs_are_refused() {
    let workspace = problem(ONE_TO_100, "v[0] > 1");
    workspace.write("problems/p/validator.rs", validator("v[0] == 1"));
    stress(&workspace, &["--runs", "100"]).exits(0).says("most inputs were dropped").says("not allowed");
    stress(&workspace, &["--max"]).exits(0).never_says("of the largest size");
    workspace.write("problems/p/validator.rs", validator("v[0] == 0"));
    for flags in [&["--runs", "20"][..], &["--max"], &["--growth"]] {
        stress(&workspace, flags).exits(2).verdicts("JE").says("every input was dropped").says("not allowed");
    }
    workspace.judge(&["shape", "p", "--sample", "1"]).exits(2).says("in a row were not valid");
    workspace.write("problems/p/validator.rs", "fn main( {");
    stress(&workspace, &[]).exits(2).says("the validator problems/p/validator.rs does not compile");
    saves_nothing(&workspace);
}

#[test]
fn a_validator_that_breaks_down_is_reported_and_one_that_asserts_refuses() {
    if !has(&["gcc", "python3"]) {
        return;
    }
    // The solution is wrong just where the validator does not get to an end.
    let workspace = problem(ONE_TO_100, "v[0] > 50");
    let in_c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int n; scanf(\"%d\", &n); if (n > 50) {{ {body}; }} }}"
        )
    };
    let in_python = |body: &str| format!("def deep(): deep()\nif int(input()) > 50: {body}\n");
    workspace.write("51.txt", "51\n");
    for (name, source, breakdown) in [
        ("validator.c", in_c("abort()"), None),
        ("validator.py", in_python("assert False"), None),
        ("validator.py", in_python("int('x')"), None),
        ("validator.c", in_c("*(volatile int *) 0 = 1"), Some("validator.c failed")),
        ("validator.py", in_python("deep()"), Some("RecursionError")),
        ("validator.py", in_python("import absent"), Some("absent")),
        ("validator.py", in_python("raise MemoryError"), Some("ran out of memory")),
    ] {
        let path = format!("problems/p/{name}");
        let hunt = stress(workspace.write(&path, source), &["--runs", "20"]);
        let check = workspace.judge(&["shape", "p", "--check", "51.txt"]);
        if let Some(cause) = breakdown {
            hunt.exits(2).verdicts("JE").says("did not check the input").says(cause);
            check.exits(2).says(cause);
        } else {
            hunt.exits(0).says("dropped");
            check.exits(1).says("refuses it");
        }
        std::fs::remove_file(workspace.path(&path)).unwrap();
    }
    saves_nothing(&workspace);
}

#[test]
fn a_validator_that_runs_out_of_time_ends_a_hunt_on_a_draft_too() {
    let workspace = package(&[(1, 20)]);
    let limits = "problem_format_version: 2025-09\nlimits: {time_limit: 5, validation_time: 1}";
    let validator = program("while std::hint::black_box(v[0]) < 20 {} std::process::exit(42)");
    with_bug(&workspace, "v[0] < 20")
        .write("problems/p/problem.yaml", limits)
        .write("problems/p/input_validators/range.rs", validator)
        .write("problems/p/input_validators/bounds.ctd", "INT(1, 20) NEWLINE\n");
    stress(&workspace, &["-j", "1"]).exits(2).says("did not check the input: used more than 1 s");
}

#[test]
fn a_finding_stands_and_says_so_when_a_validator_breaks_down_in_shrinking() {
    let workspace = problem(ONE_TO_100, "true");
    let validator = program("if v[0] < 60 { std::fs::read(\"absent\").unwrap(); }");
    workspace.write("problems/p/validator.rs", validator).write("60.txt", "60\n");
    let run = stress(&workspace, &["--from", "60.txt"]);
    run.exits(1).says("shrinking was stopped: the validator problems/p/validator.rs failed");
    assert_eq!(run.result()["finding"]["input"], "60\n");
}

#[test]
fn growth_ends_at_a_validators_bound_and_does_not_call_that_the_largest_input() {
    let workspace = problem("input = 'n = 1..1e6'", "if v[0] > 100 { panic!() } else { false }");
    workspace.write("problems/p/validator.rs", validator("v[0] <= 100"));
    let run = stress(&workspace, &["--growth"]);
    let largest = sizes_timed(run.exits(0).never_says("the largest input")).into_iter().max();
    assert!(matches!(largest, Some(1..=100)), "{largest:?}");
}

#[test]
fn a_thousands_separator_is_an_error_at_the_comma() {
    let workspace = problem("input = 'n = 1..100,000'", "true");
    stress(&workspace, &[]).exits(2).says("problem.toml:2:20: ");
    saves_nothing(&workspace);
}

#[test]
fn the_finding_of_a_shape_that_reads_no_case_is_not_confirmed() {
    let workspace = problem(ONE_TO_100, "v.len() == 1");
    workspace.case("problems/p/1", "3 4\n", "3\n").case("problems/p/2", "5 6\n", "5\n");
    let run = stress(&workspace, &[]);
    run.exits(3).says("the shape reads none of the problem's cases; 1 departs from it at line 1, column 3");
    assert_eq!(run.result()["finding"]["confirmed"], false);
    saves_nothing(&workspace);
    stress(&workspace, &["--save"]).exits(1).says("saved as problems/p/stress-1.in");
    // What the shape has made does not vouch for it. The input is no question any more, as it was allowed.
    assert_eq!(stress(&workspace, &[]).exits(1).result()["finding"]["confirmed"], false);

    // Passing a bound is no departure from the structure.
    let workspace = problem(ONE_TO_100, "v[0] < 5");
    workspace.case("problems/p/1", "500\n", "500\n");
    assert_eq!(stress(&workspace, &[]).exits(1).result()["finding"]["confirmed"], true);
}

#[test]
fn a_saved_finding_that_is_no_longer_valid_says_so() {
    let workspace = problem(ONE_TO_100, "v[0] > 10");
    stress(&workspace, &[]).exits(1).says("saved as problems/p/stress-1.in");
    workspace.judge(&["p"]).exits(1).never_says("no longer valid");
    let advice = "no longer valid, so the solution may be right; delete problems/p/stress-1.in";
    workspace.write("problems/p/validator.rs", validator("v[0] <= 10"));
    workspace.judge(&["p"]).exits(1).says(advice).says("not allowed");
    std::fs::remove_file(workspace.path("problems/p/validator.rs")).unwrap();
    workspace.write(SETTINGS, "input = 'n = 1..10'");
    workspace.judge(&["p"]).exits(1).says(advice).says("11 is outside 1..10");
    workspace.json(&["p"]).exits(1).says(advice);
    // Nor does it count against a reference.
    let flags = ["stress", "p", "-s", "solutions/p/right.rs", "--against", "mine.rs", "--runs", "20"];
    workspace.judge(&flags).exits(0);
}

#[test]
fn a_file_that_a_validator_takes_only_when_cleaned_is_an_error_in_a_package_and_else_a_warning() {
    let strict = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let is_clean = text.strip_suffix('\\n').is_some_and(|line| line.parse::<u8>().is_ok());
        std::process::exit(if is_clean { 42 } else { 43 })
    }";
    for (is_package, severity) in [(true, "error"), (false, "warning")] {
        let workspace = Workspace::new();
        let (cases, validator, solution) = match is_package {
            true => ("data/secret/", "input_validators/strict.rs", "submissions/accepted/a.rs"),
            false => ("", "validator.rs", "a.rs"),
        };
        if is_package {
            workspace.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
        }
        workspace.write(&format!("p/{validator}"), strict);
        workspace.write(&format!("p/{solution}"), program("println!(\"{}\", v[0] / 4)"));
        for (name, text) in [("bom", "\u{feff}1\n"), ("clean", "2\n"), ("crlf", "3\r\n"), ("unended", "4")] {
            workspace
                .write(&format!("p/{cases}{name}.in"), text)
                .write(&format!("p/{cases}{name}.ans"), if text == "4" { "1\n" } else { "0\n" });
        }
        let run = workspace.json(&["verify", "p"]);
        let document = run.exits(i32::from(is_package)).says("as it is saved, the validator").document();
        let findings = document["findings"].as_array().unwrap().iter();
        let found: Vec<String> = findings.map(|it| format!("{} {}", it["severity"], it["case"])).collect();
        let prefix = cases.trim_start_matches("data/");
        assert_eq!(
            found,
            ["bom", "crlf", "unended"].map(|name| format!("\"{severity}\" \"{prefix}{name}\""))
        );
    }
}

#[test]
fn an_icpc_validator_finds_its_own_files_and_those_of_the_case() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let validate = "import sys
n = int(sys.stdin.read())
exit(42 if int(open('least.txt').read()) <= n <= int(open('limits/most.txt').read()) else 43)\n";
    for (name, text) in [
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}"),
        ("input_validators/range/validate.py", validate),
        ("input_validators/range/limits/most.txt", "10\n"),
        ("submissions/accepted/a.py", "print(input())\n"),
        ("data/secret/1.in", "5\n"),
        ("data/secret/1.ans", "5\n"),
        ("data/secret/1.files/least.txt", "3\n"),
    ] {
        workspace.write(&format!("p/{name}"), text);
    }
    workspace.judge(&["verify", "p"]).exits(0).says("0 errors, 0 warnings");
    workspace.write("p/data/secret/1.files/least.txt", "6\n");
    workspace.judge(&["verify", "p"]).exits(1).says("refuses it (exit code 43)");
}

/// The package `p`, whose validator takes a number within its two arguments, and whose groups give it these.
fn package(groups: &[(i64, i64)]) -> Workspace {
    let workspace = Workspace::new();
    let validator = program(
        "let bound = |at| std::env::args().nth(at).unwrap().parse::<i64>().unwrap();
        std::process::exit(if text.ends_with('\\n') && (bound(1)..=bound(2)).contains(&v[0]) { 42 } else { 43 })",
    );
    workspace.write("problems/p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    workspace.write("problems/p/input_validators/range.rs", validator);
    workspace.write("problems/p/submissions/accepted/right.rs", program("println!(\"{}\", v[0])"));
    for (index, (least, most)) in groups.iter().enumerate() {
        let folder = format!("problems/p/data/secret/g{index}");
        workspace.write(
            &format!("{folder}/test_group.yaml"),
            format!("input_validator_args: ['{least}', '{most}']"),
        );
        for extension in ["in", "ans"] {
            workspace.write(&format!("{folder}/1.{extension}"), format!("{most}\n"));
        }
    }
    workspace
}

#[test]
fn a_new_input_of_a_package_may_meet_the_validator_arguments_of_any_group() {
    let workspace = package(&[(3, 20), (50, 60)]);
    workspace.write(SETTINGS, ONE_TO_100);
    for (number, status) in [(10, 0), (30, 1), (55, 0)] {
        workspace
            .write("n.txt", format!("{number}\n"))
            .judge(&["shape", "p", "--check", "n.txt"])
            .exits(status);
    }
    let run = stress(with_bug(&workspace, "true"), &["--from", "secret/g0/1"]);
    assert_eq!(run.exits(1).result()["finding"]["input"], "3\n");
}

#[test]
fn a_validator_that_cannot_be_run_leaves_a_drafts_finding_unconfirmed() {
    let workspace = package(&[(1, 20)]);
    with_bug(&workspace, "true").write("problems/p/input_validators/bounds.ctd", "INT(20, 20) NEWLINE\n");
    assert_eq!(stress(&workspace, &[]).exits(3).result()["finding"]["confirmed"], false);
    saves_nothing(&workspace);
}

#[test]
fn a_generators_finding_is_saved_as_the_validator_got_it() {
    let workspace = package(&[(1, 20)]);
    with_bug(&workspace, "true").write("make.rs", "fn main() { print!(\"7\") }");
    stress(&workspace, &["--generator", "make.rs"]).exits(1);
    assert_eq!(workspace.read("problems/p/data/secret/stress-1.in"), "7\n");
}

#[test]
fn growth_goes_on_into_the_largest_group_however_slow_the_others_are() {
    let groups = ["n <= 8", "n <= 9", "n <= 10", "n >= 2000"].into_iter().enumerate();
    let groups: String =
        groups.map(|(at, it)| format!("[[groups]]\nname = 'g{at}'\nwhere = '{it}'\n")).collect();
    let burn = "(0..if v[0] == 8 { 3e8 as u64 } else { 0 }).any(|at| std::hint::black_box(at) == u64::MAX)";
    let bug = format!("if v[0] > 3000 {{ panic!() }} else {{ {burn} }}");
    let workspace =
        problem(&format!("time_limit = 20\ninput = '''\nn = 1..5000\nints(n, 1..1)'''\n{groups}"), &bug);
    stress(&workspace, &["--growth"]).exits(1).verdicts("RE");
}

#[test]
fn gen_does_not_answer_an_input_that_was_edited_to_be_invalid() {
    let workspace = problem(&format!("{ONE_TO_100}where = 'n <= 10'\ngenerate = 2"), "false");
    workspace.judge(&["gen"]).exits(0);
    workspace
        .write("problems/p/gen-01.in", "50\n")
        .judge(&["gen"])
        .exits(2)
        .says("gen-01.in: the input is not valid");
}

#[test]
fn a_where_that_no_list_meets_is_refused() {
    let shape = "input = '''\nn = 1..2e4, k = 1..9\na = ints(n, 1..1e9)\n'''\n";
    let workspace = problem(&format!("{shape}where = 'abs(a - k) < 0'\ngenerate = 3"), "true");
    let refusal = "problem.toml:6:10: no input of the shape was found that meets this `where`";
    workspace.judge(&["gen"]).exits(2).says(refusal);
    stress(&workspace, &["-j", "1"]).exits(2).says(refusal);
}

#[test]
fn an_input_needs_a_group_only_where_the_groups_share_out_all_inputs() {
    let group = |name: &str, keys: &str| format!("[[groups]]\nname = '{name}'\n{keys}\n");
    let [small, large] = [group("small", "where = 'n <= 10'"), group("large", "where = 'n >= 90'")];
    for (settings, is_valid) in [
        (format!("{small}{large}"), false),
        (format!("{small}points = 100"), false),
        (small.clone(), true),
        (format!("{small}{large}{}", group("rest", "")), true),
        (format!("generate = 3\n{small}{large}"), true),
    ] {
        let workspace = Workspace::new();
        workspace.write(SETTINGS, format!("{ONE_TO_100}{settings}")).write("50.txt", "50\n");
        let run = workspace.judge(&["shape", "p", "--check", "50.txt"]);
        run.exits(i32::from(!is_valid)).says(if is_valid { "fits" } else { "no other group takes it" });
    }
}

/// Bounds on a list's length and on its values.
#[derive(Clone, Copy, Debug)]
struct Limits {
    lengths: (i64, i64),
    most_value: i64,
}

/// The rules of a problem whose inputs are a length and then a list.
#[derive(Debug)]
struct Rules {
    condition: Option<Limits>,
    groups: Vec<Option<Limits>>,
    /// The validator refuses a list whose sum this divides.
    divisor: Option<i64>,
}

const OF_SHAPE: Limits = Limits { lengths: (1, 12), most_value: 30 };

impl Limits {
    /// Any two of them allow a length of 6.
    fn random(random: &mut fastrand::Rng) -> Self {
        Self { lengths: (random.i64(1..=6), random.i64(6..=12)), most_value: random.i64(10..=30) }
    }

    fn allow(self, v: &[i64]) -> bool {
        (self.lengths.0..=self.lengths.1).contains(&v[0]) && v[1..].iter().all(|a| *a <= self.most_value)
    }

    fn as_where(self) -> String {
        format!(
            "where = 'n >= {} and n <= {} and a <= {}'\n",
            self.lengths.0, self.lengths.1, self.most_value
        )
    }

    fn as_rust(self) -> String {
        let Self { lengths: (least, most), most_value } = self;
        format!("({least}..={most}).contains(&v[0]) && v[1..].iter().all(|a| *a <= {most_value})")
    }
}

impl Rules {
    /// Among any eight numbers in a row, each part is there or not in every combination.
    fn numbered(number: u64, random: &mut fastrand::Rng) -> Self {
        let mut groups = Vec::new();
        if number & 2 != 0 {
            groups.extend([Some(Limits::random(random)), Some(Limits::random(random))]);
            groups.extend((number >= 8).then_some(None));
        }
        let condition = (number & 1 != 0).then(|| Limits::random(random));
        Self { condition, groups, divisor: (number & 4 != 0).then(|| random.i64(7..=9)) }
    }

    fn allow(&self, v: &[i64]) -> bool {
        let within = |limits: &Option<Limits>| limits.is_none_or(|limits| limits.allow(v));
        OF_SHAPE.allow(v)
            && within(&self.condition)
            && (self.groups.is_empty() || self.groups.iter().any(within))
            && self.divisor.is_none_or(|divisor| v[1..].iter().sum::<i64>() % divisor != 0)
    }

    fn validator_in_rust(&self) -> Option<String> {
        self.divisor.map(|divisor| format!("v[1..].iter().sum::<i64>() % {divisor} != 0"))
    }

    fn in_rust(&self) -> String {
        let within = |limits: &Option<Limits>| limits.map_or("true".into(), Limits::as_rust);
        let groups = self.groups.iter().map(within).reduce(|one, other| format!("{one} || {other}"));
        let parts =
            [Some(OF_SHAPE.as_rust()), Some(within(&self.condition)), groups, self.validator_in_rust()];
        parts.into_iter().flatten().map(|part| format!("({part})")).collect::<Vec<_>>().join(" && ")
    }

    fn settings(&self) -> String {
        let condition = |limits: &Option<Limits>| limits.map(Limits::as_where).unwrap_or_default();
        let group = |(index, limits)| format!("[[groups]]\nname = 'g{index}'\n{}", condition(limits));
        let groups: String = self.groups.iter().enumerate().map(group).collect();
        format!("input = '''\nn = 1..12\na = ints(n, 1..30)\n'''\n{}{groups}", condition(&self.condition))
    }
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn text_of(v: &[i64]) -> String {
    format!("{}\n{}\n", v[0], v[1..].iter().map(i64::to_string).collect::<Vec<_>>().join(" "))
}

#[test]
fn stress_shape_add_gen_and_verify_agree_on_which_inputs_are_valid() {
    let mut random = fastrand::Rng::with_seed(17);
    let mut outcomes = BTreeSet::new();
    for number in (0..8).chain([11, 14]) {
        let rules = Rules::numbered(number, &mut random);
        let workspace = problem(&rules.settings(), &format!("!({})", rules.in_rust()));
        rules
            .validator_in_rust()
            .iter()
            .for_each(|rule| _ = workspace.write("problems/p/validator.rs", validator(rule)));
        let is_valid = |text: &str| rules.allow(&numbers(text));

        // The solution is wrong on the invalid inputs, and on no others.
        stress(&workspace, &["--runs", "250"]).exits(0).verdicts("AC");
        let sampled = workspace.json(&["shape", "p", "--sample", "250", "--seed", "1"]).exits(0).document();
        let samples: Vec<&str> =
            sampled["samples"].as_array().unwrap().iter().flat_map(|it| it.as_str()).collect();
        assert!(samples.len() == 250 && samples.iter().all(|text| is_valid(text)), "{rules:?}");
        for group in rules.groups.iter().flatten() {
            assert!(samples.iter().any(|text| group.allow(&numbers(text))), "{rules:?}");
        }
        let finding = stress(with_bug(&workspace, "true"), &[]).exits(1).result()["finding"].clone();
        assert!(is_valid(finding["input"].as_str().unwrap()), "{rules:?}: {finding}");

        let mut invalid = BTreeSet::new();
        let mut probes = Vec::new();
        for probe in 0..10 {
            let (length, most) = (random.i64(3..=13), [10, 20, 32][probe % 3]);
            let v: Vec<i64> = [length].into_iter().chain((0..length).map(|_| random.i64(1..=most))).collect();
            let (name, is_valid) = (format!("probe{probe}"), rules.allow(&v));
            workspace.write("probe.txt", text_of(&v)).write("answer.txt", format!("{length}\n"));
            workspace.judge(&["shape", "p", "--check", "probe.txt"]).exits(i32::from(!is_valid));
            stress(&workspace, &["--from", "probe.txt"]).exits(if is_valid { 1 } else { 2 });
            let added =
                workspace.judge(&["add", "p", &name, "--input", "probe.txt", "--output", "answer.txt"]);
            assert_eq!(added.exits(0).stderr.contains("does not fit"), !is_valid, "{rules:?}: {v:?}");
            invalid.extend((!is_valid).then_some(name));
            outcomes.insert(is_valid);
            probes.push((v, is_valid));
        }

        // `gen` answers the valid inputs that it is given, and draws only valid ones.
        let with_generate = match rules.groups.is_empty() {
            true => format!("generate = 4\n{}", rules.settings()),
            false => rules.settings().replace("name =", "generate = 3\nname ="),
        };
        workspace.write(SETTINGS, format!("reference = 'right.rs'\n{with_generate}"));
        let generated = workspace.judge(&["gen"]);
        assert!(
            generated.status == 0 || generated.stderr.contains("validator.rs refuses it"),
            "{generated:#?}"
        );
        for (name, text) in contents(&workspace).iter().filter(|(name, _)| name.ends_with(".in")) {
            assert!(name.contains("probe") || is_valid(str::from_utf8(text).unwrap()), "{rules:?}: {name}");
        }
        // Each group takes a valid case, since one without any would end `verify` early.
        workspace.write(SETTINGS, format!("reference = 'right.rs'\n{}", rules.settings()));
        for (index, group) in rules.groups.iter().enumerate() {
            let text =
                samples.iter().find(|text| group.is_none_or(|group| group.allow(&numbers(text)))).unwrap();
            workspace.case(&format!("problems/p/g{index}/sample"), text, format!("{}\n", numbers(text)[0]));
        }
        workspace.judge(&["gen"]).exits(0);
        for (v, is_valid) in probes {
            workspace.write("problems/p/open.in", text_of(&v));
            workspace.judge(&["gen"]).exits(if is_valid { 0 } else { 2 });
            assert_eq!(std::fs::remove_file(workspace.path("problems/p/open.out")).is_ok(), is_valid);
        }
        std::fs::remove_file(workspace.path("problems/p/open.in")).unwrap();

        let verified = workspace.json(&["verify"]).document();
        let findings = verified["findings"].as_array().unwrap().iter();
        let refused =
            findings.filter(|it| it["message"].as_str().unwrap().starts_with("the input is not valid"));
        let refused: BTreeSet<String> = refused.map(|it| it["case"].as_str().unwrap().to_owned()).collect();
        assert_eq!(refused, invalid, "{rules:?}");
    }
    assert_eq!(outcomes.len(), 2);
}
