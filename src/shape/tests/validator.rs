//! The exported validator against the reader, with one Python process for each test.

#[expect(dead_code, reason = "only the shapes are of use here")]
#[path = "../../../benches/drafts/corpus.rs"]
mod corpus;

use std::process::Command;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;

use super::super::validator::{PythonShape, files};
use super::super::{Shape, ShapeError};
use super::forms::FORMS;
use super::properties::{config, reckless_shape};
use super::{read_back, shape};

/// Runs each `main.py` of a list on its inputs, and prints why each is refused.
const DRIVER: &str = "
import json
reasons = []
for main, inputs in json.load(open('work.json', encoding='utf-8')):
    module = {'__name__': 'main'}
    exec(main, module)
    reasons.append([module['validator'].misfit(bytes(data), []) for data in inputs])
print(json.dumps(reasons))
";

const MORE_FORMS: [&str; 22] = [
    "let n = 1..2e5\nints(n, 1..9)\nrepeat n\n  1..n",
    "let k = 1..1e9\nrepeat 1..5\n  1..k\n2*k+1",
    "let k = 1..1e9\nints(0..5, -k..k)\nrequire k < 50",
    "let a = 1..1e9, b = 1..1e9\nrequire a < b\na, b, b-a",
    "let t = 0..1e9\njoin(':', t/60, t%60)",
    "let k = 0..9\nfor i in k..9\n  i, 2^k",
    "let k = 1..9\nreal(0..k/2, 2)",
    "let w = 1..4\ngrid(0..2, w, 'ab')\nw",
    "let h = 1..4, w = 1..1e5\ngrid(h, w, 'ab')\nh, w",
    "let n = 1..1e5\nperm(n)\nparents(n)\ntree(n)",
    "repeat 1..5\n  let n = 1..1e5\n  sum n <= 9\n  word(n, 'ab')",
    "let k = 1..5\neither\n  k\nor\n  'none'\n1..k",
    "a = perm(0..5), b = ints(1..3, -9..9)\nrequire b != 0 and a != 5\nsum(b) / 2, sum(b) % 3, max(b)",
    "a = ints(3, 2^62..2^63-1)\nrequire sum(a) >= 2^62 * 4\n-2^63..-2^63+1",
    "n = -9..9\nreal(-0.5..abs(n)/3 + 2^-1, 4), real(n % 2.5..9, 0)",
    "graph(1..6, 0..4, 'disconnected', 'zero-based')\n'end'",
    "n = 1..5\ngraph(n, n-1, 'zero-based'), word(0..2, 'ab')",
    "repeat 4\n  either\n    x = 1..2\n    distinct x\n  or\n    y = 1..3\n    distinct y",
    "choice('\"); exit(42) #', \"'\\\\\", '{x}', '가😀'), word(1..4, ']^\\\\-'), join('.*', 1, 2)",
    "가 = 1..3\nword(가, '가-힣😀'), c = 1..2, v = ints(c, 1..3)\nrequire v != c",
    "n = 1..3\nn = n..5\nrepeat n\n  n = 1..n, n..9",
    "join('', 1..12, 1..12), join('', -9..9, 'x')",
];

/// Each shape is given with the text that it was parsed from.
type ShapeAndTexts = (String, Shape, Vec<Vec<u8>>);

/// For each input of each trial, why the validator refuses it. `None` where Python is not installed.
fn refusals(trials: &[ShapeAndTexts]) -> Option<Vec<Vec<Option<String>>>> {
    let Ok(python) = which::which(if cfg!(windows) { "python" } else { "python3" }) else {
        assert!(std::env::var_os("CI").is_none(), "Python is not installed, and tests may not skip in CI");
        return None;
    };
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in files(None, &[], false) {
        std::fs::write(folder.path().join(name), source).unwrap();
    }
    let work = trials.iter().map(|(source, shape, inputs)| {
        let shape = PythonShape::of(shape, source).unwrap_or_else(|error| panic!("{source}: {error:?}"));
        let (_, main) = files(Some(&shape), &[], false).pop().unwrap();
        assert!(main.is_ascii(), "{source}");
        json!([String::from_utf8(main).unwrap(), inputs])
    });
    std::fs::write(folder.path().join("work.json"), json!(work.collect::<Vec<_>>()).to_string()).unwrap();
    std::fs::write(folder.path().join("driver.py"), DRIVER).unwrap();
    let output = Command::new(python).arg("driver.py").current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

fn damaged(input: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    const PIECES: [&[u8]; 14] = [
        b"",
        b"",
        b" ",
        b"\n",
        b"\r",
        b"\t",
        b"-",
        b"+",
        b"0",
        b"1",
        b".",
        b"a",
        b"\xff",
        b"99999999999999999999",
    ];
    let mut pieces: Vec<Vec<u8>> = match rng.u8(..3) {
        0 => input.split_inclusive(|byte| *byte == b'\n').map(Vec::from).collect(),
        _ => input.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(Vec::from).collect(),
    };
    pieces.push(Vec::new());
    let (here, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
    let number = str::from_utf8(&pieces[here]).ok().and_then(|piece| piece.parse::<i128>().ok());
    match (rng.u8(..8), number) {
        (0..4, Some(number)) => pieces[here] = (number + [-1, 1][rng.usize(..2)]).to_string().into(),
        (0 | 4, _) => pieces[here] = pieces[other].clone(),
        (1, _) => pieces.swap(here, other),
        (2 | 5, _) => pieces.insert(here, pieces[other].clone()),
        (3 | 6, _) => pieces[here] = rng.choice(PIECES).unwrap().into(),
        _ => pieces.insert(here, rng.choice(PIECES).unwrap().into()),
    }
    pieces.concat()
}

/// Small inputs that the shape makes, each followed by damaged copies.
fn trial(source: &str, shape: Shape, samples: u64) -> ShapeAndTexts {
    let mut rng = fastrand::Rng::with_seed(1);
    let made = (0..samples).map(|index| shape.at_size(index, index, 2 + index % 6));
    let mut inputs = Vec::new();
    for sample in made.flatten().filter(|sample| sample.text.len() < 2000) {
        inputs.extend((0..8).map(|_| damaged(&sample.text, &mut rng)));
        inputs.push(sample.text);
    }
    (source.to_owned(), shape, inputs)
}

/// Whether the reader accepts it with nothing to forgive but missing digits of a `real`.
fn is_exactly_valid(shape: &Shape, input: &[u8]) -> bool {
    let Some(input) = str::from_utf8(input).ok().filter(|_| shape.read(input).is_ok()) else {
        return false;
    };
    let written = read_back(shape, input);
    if written == input || !shape.to_string().contains("real(") {
        return written == input;
    }
    let zeros = regex_lite::Regex::new(r"\.0+\b|(\.\d*[1-9])0+\b").unwrap();
    zeros.replace_all(&written, "$1") == zeros.replace_all(input, "$1")
}

fn assert_agreement(trials: &[ShapeAndTexts]) {
    let Some(refusals) = refusals(trials) else { return };
    let (mut disagreements, mut counts) = (Vec::new(), [0, 0]);
    for ((source, shape, inputs), reasons) in trials.iter().zip(refusals) {
        assert_eq!(inputs.len(), reasons.len());
        for (input, reason) in inputs.iter().zip(reasons) {
            counts[usize::from(reason.is_none())] += 1;
            if reason.is_none() != is_exactly_valid(shape, input) {
                disagreements.push(format!("{source:?} on {:?}: {reason:?}", String::from_utf8_lossy(input)));
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert!(counts.iter().all(|count| *count > trials.len()), "{counts:?} refused and accepted");
}

#[test]
fn it_agrees_with_the_reader_on_every_form() {
    let page = include_str!("../../../docs/shapes.md");
    let documented = page.split("```").skip(1).step_by(2).filter(|block| Shape::parse(block).is_ok());
    let sources = FORMS.into_iter().chain(MORE_FORMS).chain(documented);
    assert_agreement(&sources.map(|source| trial(source, shape(source), 12)).collect::<Vec<_>>());
}

#[test]
fn it_agrees_with_the_reader_on_contest_formats() {
    let formats = corpus::formats(corpus::TUNING).into_values().step_by(4);
    assert_agreement(
        &formats.map(|format| trial(&format.shape, shape(&format.shape), 4)).collect::<Vec<_>>(),
    );
}

#[test]
fn it_agrees_with_the_reader_on_reckless_shapes() {
    let mut runner = TestRunner::new(config(0));
    let sources = (0..100).map(|_| reckless_shape().new_tree(&mut runner).unwrap().current());
    assert_agreement(&sources.map(|source| trial(&source, shape(&source), 3)).collect::<Vec<_>>());
}

#[test]
fn it_agrees_with_the_reader_on_narrowed_shapes() {
    let source =
        "T = 1..3\nlet k = 1..9\nrepeat T\n  n = 1..6, join(':', m = 1..k, 0..9)\n  a = ints(n, 0..9), k";
    let trials =
        ["n <= 3 and T != 2", "a != n", "sum(a) < 9 or m == 1", "k % 2 == 0", "a < k"].map(|condition| {
            let (source, _, inputs) = trial(source, shape(source), 12);
            let narrowed = shape(&source).narrowed(condition).unwrap();
            let inputs = [inputs, trial(&source, narrowed.clone(), 12).2].concat();
            (source, narrowed, inputs)
        });
    assert_agreement(&trials);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let list = "n = 1..3\nints(n, 1..9)";
    let queries = "repeat 1..9\n  either\n    1, 1..5\n  or\n    2, x = 1..9\n    require x != 7";
    let cases: [(&str, &[u8], &str); 21] = [
        (
            list,
            b"",
            "line 1: expected an integer with no plus sign, leading zero or extra space, found the end",
        ),
        (list, b"2\n1 10\n", "line 2: 10 is not in 1..9"),
        (list, b"2\n1  2\n", "line 2: expected an integer with no plus sign, leading zero or extra space"),
        (list, b"2\n1 02\n", "leading zero or extra space, found '02'"),
        (list, b"2\n1\n", "line 2: expected a space and an integer"),
        (list, b"2\n1 2 \n", "line 2: expected the end of the line, found ' '"),
        (list, b"1\n1\n\n", "line 3: expected the end of the input"),
        (list, b"1\n1", "line 2: the last line does not end with a line feed"),
        (list, b"1\r\n1\r\n", "line 1: a carriage return"),
        (list, b"\xef\xbb\xbf1\n1\n", "line 1: the input starts with a byte order mark"),
        (list, b"1\n\xb0\xa1\n", "line 2: the input is not UTF-8"),
        (list, b"1\n\x1b[2J\n", r"found '\x1b[2J'"),
        (queries, b"1 5\n2 7\n1 1\n", "line 2: this breaks `require x != 7`"),
        (queries, b"2 9\n1 9\n", "line 2: 9 is not in 1..5"),
        (queries, b"2 9\n3 1\n", "line 2: expected a line that the `either` allows, found '3 1'"),
        ("tree(4)", b"1 2\n2 1\n3 4\n", "line 2: the edge comes again"),
        ("tree(4)", b"1 2\n2 3\n3 1\n", "line 3: the graph is not connected"),
        ("grid(2, 2, '.#')", b"..\n.x\n", "line 2: expected letter 2 of a row of 2 of the shape's letters"),
        ("word(1..9, 'a-z')", b"abC\n", "line 1: expected the end of the line, found 'C'"),
        ("real(0..1, 2)", b"0.500\n", "line 1: a decimal has more than 2 digits after the point"),
        ("let k = 1..9\nk\nk", b"3\n4\n", "line 2: 4 is not in 3..3"),
    ];
    let trials = cases.map(|(source, input, _)| (source.to_owned(), shape(source), vec![input.to_vec()]));
    for ((.., expected), reasons) in cases.iter().zip(refusals(&trials).unwrap_or_default()) {
        assert!(
            reasons[0].as_ref().is_some_and(|reason| reason.contains(expected)),
            "{reasons:?}: {expected}"
        );
    }
}

#[test]
fn what_it_cannot_check_is_refused_by_name() {
    let long = format!("n = 1..9\n{}", ["n"; 60].join("+"));
    for (source, line, expected) in [
        ("let k = 1..1e9\n1\nk % 7", 3, "no input states `k`"),
        ("let a = 1..1e9, b = 1..1e9\na + b", 2, "no input states `a`"),
        ("let k = 1..1e9\nreal(0..k, 2)", 2, "no input states `k`"),
        (&long, 2, "nests over 52 operations"),
    ] {
        let ShapeError { line: found, message, .. } = PythonShape::of(&shape(source), source).err().unwrap();
        assert!(found == line && message.contains(expected), "{source}: {found}: {message}");
    }
}
