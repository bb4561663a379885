//! Compares a bundle with its program, as a real preprocessor reads the two.

use std::fs;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;

use super::inline::bundle;
use crate::lang::bundler::Parts;

const HEADERS: usize = 4;

/// `@` stands for a word that is the file's own.
fn statements() -> impl Strategy<Value = String> {
    let include = |form: &'static str| (0..HEADERS).prop_map(move |n| form.replace('N', &n.to_string()));
    let simple = prop_oneof![
        6 => include("#include \"hN.h\"\n"),
        1 => include("/* a */ #  include \\\n <hN.h> /* b\n */\n"),
        1 => include("/*\n#include \"hN.h\"\n*/ R\"(\n#include \"hN.h\"\n)\"\n// \\\n#include \"hN.h\"\n"),
        1 => include("#if __has_include(\"hN.h\")\nhas_N\n#endif\n"),
        3 => Just("@\n".to_owned()),
    ];
    let nested = simple.prop_recursive(2, 6, 3, |inner| {
        let block = prop::collection::vec(inner, 0..3).prop_map(|lines| lines.concat());
        (block.clone(), block).prop_map(|(yes, no)| format!("#ifdef LOCAL\n{yes}#else\n{no}#endif\n"))
    });
    prop::collection::vec(nested, 1..4).prop_map(|lines| lines.concat())
}

fn header() -> impl Strategy<Value = String> {
    let forms = prop::sample::select(vec![
        "#pragma once\n@\nBODY@",
        "// @\n#pragma once // c\nBODY@\n",
        "#ifndef G_@\n#define G_@\n@\nBODY#endif // c",
        "@\n#if !defined(G_@)\n#define G_@\nBODY#endif\n",
        "#ifndef SHARED\n#define SHARED\n@\nBODY#endif\n",
        "#ifndef G_@\n#define G_@\nBODY#else\nagain_@\n#endif\n",
        "#ifdef LOCAL\n#pragma once\n#endif\n@",
        "@\n",
    ]);
    (forms, statements()).prop_map(|(form, body)| form.replace("BODY", &body))
}

fn preprocessed(dir: &Path, flag: &str) -> Vec<String> {
    let mut compiler = Command::new("g++");
    let output = compiler.args(["-E", "-P", "-I.", flag, "main.cpp"]).current_dir(dir).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).split_whitespace().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded() })]

    #[test]
    fn the_preprocessor_reads_the_same_words(main in statements(), headers in prop::collection::vec(header(), HEADERS)) {
        if which::which("g++").is_err() {
            eprintln!("skipping: no g++");
            return Ok(());
        }
        let mut named = vec![("main.cpp".to_owned(), main.replace('@', "main"))];
        for (index, text) in headers.iter().enumerate() {
            named.push((format!("h{index}.h"), text.replace('@', &format!("word{index}"))));
        }
        let [whole, alone] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (name, text) in &named {
            fs::write(whole.path().join(name), text).unwrap();
        }
        fs::write(alone.path().join("main.cpp"), bundle(&Parts::of(&named)).unwrap().text).unwrap();
        for flag in ["-DLOCAL", "-ULOCAL"] {
            prop_assert_eq!(preprocessed(alone.path(), flag), preprocessed(whole.path(), flag));
        }
    }
}

#[test]
fn headers_that_double_at_each_step_are_refused() {
    let twice = |index: usize| format!("#include \"{}.h\"\n", index + 1).repeat(2);
    let named: Vec<_> = (0..40).map(|index| (format!("{index}.h"), twice(index))).collect();
    let error = bundle(&Parts::of(&named)).unwrap_err();
    assert!(error.to_string().contains("is included so often"), "{error}");
}
