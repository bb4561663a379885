//! Files as editors save them give the same result as clean UTF-8.

use crate::harness::{Run, Workspace, has};

/// Prints its input's bytes in hexadecimal.
const DUMP_RS: &str = "fn main() {
    for byte in std::io::Read::bytes(std::io::stdin().lock()) { print!(\"{:02x}\", byte.unwrap()); }
    println!();
}";
/// Prints the bytes that its input gives in hexadecimal.
const EMIT_RS: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let bytes = text.trim().as_bytes().chunks(2).map(|pair| std::str::from_utf8(pair).unwrap());
    let bytes: Vec<u8> = bytes.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect();
    std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();
}";
const TEXT: &str = "2 10\n판화 종이접기\n\n끝 1\n";

fn hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n"
}

fn cp949(text: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(text).0.into_owned()
}

fn ways_of_saving(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        ("bom", format!("\u{feff}{text}").into()),
        ("cp949", cp949(windows.trim_end())),
        ("cr", text.replace('\n', "\r").into()),
        ("crlf", windows.clone().into()),
        ("unended", text.trim_end().into()),
        ("utf16-bare", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf16-be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("utf16-le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ]
}

#[test]
fn a_program_is_fed_utf8_with_lf_and_the_files_stay_untouched() {
    let workspace = Workspace::new();
    let ways = ways_of_saving(TEXT);
    ways.iter().for_each(|(name, saved)| _ = workspace.case(name, saved, hex(TEXT)));
    workspace.case("empty", "", "").case("only-a-bom", "\u{feff}", "");
    workspace.case("latin-1", b"\xe9t\xe9\r\n", hex(b"\xe9t\xe9\n"));
    // Past the size up to which an input is held in memory.
    workspace.case("large", cp949(&"합 1\r\n".repeat(200_000)), hex("합 1\n").trim().repeat(200_000));
    let run = workspace.submit("dump.rs", DUMP_RS, &["-t", "20"]);
    assert_eq!(run.verdicts("AC").cases("name").len(), ways.len() + 4);
    for (name, saved) in ways {
        assert_eq!(std::fs::read(workspace.path(&format!("{name}.in"))).unwrap(), saved);
    }
}

#[test]
fn an_answer_reads_the_same_however_it_is_saved() {
    let workspace = Workspace::new();
    for (name, saved) in ways_of_saving(TEXT) {
        workspace.case(&format!("right/{name}"), hex(TEXT), &saved);
        workspace.case(&format!("as-stored/{name}"), hex(&saved), &saved);
        workspace.case(&format!("wrong/{name}"), hex(TEXT.replace('끝', "끗")), &saved);
    }
    let run = workspace.submit("emit.rs", EMIT_RS, &[]);
    assert_eq!(run.results("verdict"), ["AC", "AC", "WA"], "{run:#?}");
    for case in run.document()["results"][2]["cases"].as_array().unwrap() {
        assert_eq!(case["message"], "line 4, column 1: expected 끝, got 끗", "{case}");
    }
}

#[test]
fn bytes_of_no_known_encoding_are_compared_as_they_are() {
    let workspace = Workspace::new();
    let shift_jis = b"\x82\xa0\xb1\xb2\n";
    workspace.case("1", "c0", "3\n").case("2", hex(shift_jis), shift_jis).case("3", "e80a", b"\xe9\n");
    assert_eq!(workspace.submit("emit.rs", EMIT_RS, &[]).cases("verdict"), ["WA", "AC", "WA"]);
    workspace.judge(&[]).exits(1).says("WA");
}

#[test]
fn exact_comparison_converts_nothing() {
    let workspace = Workspace::new();
    ways_of_saving(TEXT).iter().for_each(|(name, saved)| _ = workspace.case(name, saved, hex(saved)));
    workspace.submit("dump.rs", DUMP_RS, &["--compare", "exact"]).verdicts("AC");

    let workspace = Workspace::new();
    workspace.case("1", hex("3\n"), "3\r\n").case("2", hex("합\n"), cp949("합\n"));
    assert_eq!(workspace.submit("emit.rs", EMIT_RS, &["--compare", "exact"]).cases("verdict"), ["PE", "WA"]);
}

#[test]
fn settings_read_the_same_however_they_are_saved() {
    let settings = ways_of_saving("problems = \"문제 모음\"\n[defaults]\nmemory_limit = \"64 MB\"\n");
    let keys = ways_of_saving("title = \"종이접기\"\ntime_limit = \"3 초\"\n");
    for ((_, settings), (_, keys)) in settings.into_iter().zip(keys) {
        let workspace = Workspace::new();
        workspace.write("judge.toml", settings).write("문제 모음/p/problem.toml", keys);
        workspace.judge(&["list"]).exits(0).says("종이접기").says("3 s, 64 MB");
    }
}

/// `source` must print 합계 and then the line it reads.
fn sources_print_utf8(extension: &str, source: &str) {
    let workspace = Workspace::new();
    let ways = ways_of_saving(source);
    ways.iter().for_each(|(name, saved)| _ = workspace.write(&format!("{name}.{extension}"), saved));
    workspace.case("1", "판화\n", "합계판화\n");
    let mut command = workspace.command(&["--format", "json", "-t", "20"]);
    Run::of(command.envs([("LANG", "C"), ("LC_ALL", "C")])).verdicts(&vec!["AC"; ways.len()].join(" "));
}

#[test]
fn rust_sources_compile_however_they_are_saved() {
    let source =
        "// 주석\nfn main() { println!(\"합계{}\", std::io::stdin().lines().next().unwrap().unwrap()); }\n";
    sources_print_utf8("rs", source);
}

#[test]
fn other_sources_compile_however_they_are_saved() {
    let table: [(&[&str], &str, &str); 5] = [
        (
            &["gcc"],
            "c",
            "#include <stdio.h>\nint main() { char s[9]; scanf(\"%8s\", s); printf(\"합계%s\", s); }\n",
        ),
        (&["python3"], "py", "# -*- coding: cp949 -*-\nprint('합계' + input()[:2])\n"),
        (&["node"], "js", "console.log('합계' + require('fs').readFileSync(0, 'utf8').slice(0, 2));\n"),
        (
            &["javac", "java"],
            "java",
            "class Main { public static void main(String[] a) {\n\
             System.out.println(\"합계\" + new java.util.Scanner(System.in).next().substring(0, 2)); } }\n",
        ),
        (
            &["mcs", "mono"],
            "cs",
            "class P { static void Main() {\n\
             System.Console.WriteLine(\"합계\" + System.Console.ReadLine().Substring(0, 2)); } }\n",
        ),
    ];
    for (_, extension, source) in table.into_iter().filter(|(programs, ..)| has(programs)) {
        sources_print_utf8(extension, source);
    }
}

#[test]
fn a_local_header_is_converted_too() {
    if has(&["gcc"]) {
        let workspace = Workspace::new();
        workspace.case("1", "", "합계\n").write("word.h", cp949("#define WORD \"합계\"\r\n"));
        let source = "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }";
        workspace.submit("main.c", source, &[]).verdicts("AC");
    }
}

#[test]
fn a_case_in_another_encoding_arrives_as_it_is_or_the_guess_is_named() {
    let texts = [
        (encoding_rs::WINDOWS_1252, "AÇÃO\n"),
        (encoding_rs::WINDOWS_1251, "Иван\n"),
        (encoding_rs::GBK, "你好\n"),
    ];
    for (encoding, text) in texts {
        let workspace = Workspace::new();
        let saved = encoding.encode(text).0;
        workspace.case("problems/p/1", &saved, hex(&saved)).write("solutions/p.rs", DUMP_RS);
        let guessed = workspace.judge(&[]);
        if guessed.status != 0 {
            guessed.says("EUC-KR by a guess").says("`encoding`");
        }
        workspace.write("problems/p/problem.toml", "encoding = 'bytes'").json(&[]).verdicts("AC");

        workspace.write("problems/p/problem.toml", format!("encoding = '{}'", encoding.name()));
        workspace.json(&[]).verdicts("WA").never_says("guess");
        workspace.write("problems/p/1.out", hex(text)).json(&[]).verdicts("AC");
    }
}

#[test]
fn a_failure_names_the_guess_and_a_bad_label_is_refused() {
    let workspace = Workspace::new();
    workspace.case("problems/p/1", cp949("판화\n"), "0\n").write("solutions/p.rs", DUMP_RS);
    workspace.judge(&[]).exits(1).says("the input is not UTF-8, and was read as EUC-KR by a guess");
    workspace.write("problems/p/problem.toml", "encoding = 'cp949'").judge(&[]).exits(1).never_says("guess");
    workspace.write("problems/p/problem.toml", "encoding = 'klingon'");
    workspace.judge(&[]).exits(2).says("problem.toml:1").says("`klingon` is not an encoding");
}

#[test]
fn a_card_reads_a_file_whose_start_ends_inside_a_character() {
    let workspace = Workspace::new();
    workspace.case("1", cp949(&format!("판화\n{}\n", "가".repeat(3000))), "0\n").write("dump.rs", DUMP_RS);
    workspace.judge(&[]).exits(1).says("input     판화").says("가가가");
}
