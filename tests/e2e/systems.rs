//! What must hold on every system, and the data for other systems as far as this one can try it.

use toml::{Table, Value};

use crate::harness::{Workspace, has};

/// The built-in settings of a language on `system`, as a `judge.toml` for this one.
fn settings_of(language: &str, system: &str, adapt: impl FnOnce(&mut Table)) -> String {
    let data: Table = toml::from_str(include_str!("../../src/config/languages.toml")).unwrap();
    let mut keys = data["languages"][language][system].as_table().unwrap().clone();
    adapt(&mut keys);
    format!("[languages]\n{language} = {}", Value::Table(keys))
}

/// Judges Node solutions of `sum` with this system's settings, and with those of macOS where they can run.
fn judge_node(workspace: &Workspace, verdicts: &str, sayings: &[&str]) {
    let check = |settings: &str| {
        let run = workspace.write("judge.toml", settings).json(&["-t", "30"]);
        sayings.iter().fold(run.verdicts(verdicts), |run, text| run.says(text));
    };
    check("");
    if cfg!(target_os = "linux") {
        check(&settings_of("javascript", "macos", |_| {}));
    }
}

#[test]
fn node_finds_its_input_however_it_asks() {
    if !has(&["node"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    let sum =
        "const fs = require('fs'), sum = text => String(text).trim().split(' ').reduce((a, b) => +a + +b);";
    let ways = [
        "console.log(sum(fs.readFileSync('/dev/stdin')))",
        "fs.writeFileSync('/dev/stdout', '' + sum(fs.readFileSync('./dev/stdin', 'utf8')))",
        "console.log(sum(fs.readFileSync(process.platform === 'linux' ? 0 : __dirname + '/input.txt')))",
        "console.log(sum(fs.readFileSync(require('os').platform() === 'linux' ? '/dev/stdin' : 'in.txt')))",
        "console.log(sum(fs.readFileSync(fs.existsSync('/dev/stdin') ? process.stdin.fd : 'input.txt')))",
        "fs.createReadStream('/dev/stdin', 'utf8').on('data', text => process.stdout.write('' + sum(text)))",
        "require('readline').createInterface(process.stdin).on('line', line => { console.log(sum(line)); process.exit() })",
        "if (require.main === module) fs.promises.readFile('/dev/stdin').then(sum).then(console.log)",
    ];
    for (number, way) in ways.iter().enumerate() {
        workspace.write(&format!("solutions/sum/{number}.js"), format!("{sum}\n{way}"));
    }
    let module = "import { readFileSync } from 'fs';\nconsole.log(readFileSync('/dev/stdin').length - 1)";
    workspace.write("solutions/sum/module.mjs", module);
    judge_node(&workspace, &["AC"; 9].join(" "), &[]);
}

#[test]
fn node_recurses_deeply_and_its_failures_are_failures() {
    if !has(&["node"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    let sources = [
        "const f = n => n ? f(n - 1) + 1 : 0;\nconsole.log(f(600000) / 200000)",
        "console.log(3);\nnull.field",
        "console.log(3);\nprocess.exit(7)",
        "console.log(3);\nprocess.exitCode = 8",
        "console.log(3);\nPromise.reject(new Error('late'))",
        "require('fs').readFileSync('input.txt')",
    ];
    for (number, source) in sources.iter().enumerate() {
        workspace.write(&format!("solutions/sum/{number}.js"), source);
    }
    judge_node(&workspace, "AC RE RE RE RE RE", &["solutions/sum/1.js:2", "exit code 7", "input_file"]);
}

#[test]
fn a_dialogue_works_through_this_systems_pipes() {
    if !has(&["node", "python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    let interactor = "import sys\nfor n in range(50):\n    print(n, flush=True)\n    if int(input()) != 2 * n: sys.exit(1)\nsys.stdin.read()";
    workspace.write("problems/sum/interactor.py", interactor);
    for (name, factor) in [("a", 2), ("b", 3)] {
        let source = format!(
            "require('readline').createInterface(process.stdin).on('line', n => {{ console.log(n * {factor}); if (n == 49) process.exit() }})"
        );
        workspace.write(&format!("solutions/sum/{name}.js"), source);
    }
    workspace.write("solutions/sum/c.js", "process.stdin.once('data', () => process.exit(3))");
    judge_node(&workspace, "AC WA RE", &[]);
}

#[test]
fn rust_recurses_deeply() {
    let source = "fn down(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(down(std::hint::black_box(n - 1))) + 1 } }
        fn main() { println!(\"{}\", down(3_000_000) / 1_000_000) }";
    Workspace::with_sum().submit("deep.rs", source, &["-t", "30"]).verdicts("AC");
}

#[cfg(target_os = "linux")]
#[test]
fn gcc_habits_compile_with_clang_and_libcxx_as_on_macos() {
    let is_installed = || {
        let mut probe = std::process::Command::new("clang++");
        probe.args(["-stdlib=libc++", "-xc++", "-E", "-include", "version", "/dev/null"]);
        probe.output().unwrap().status.success()
    };
    if !has(&["clang++"]) || !(std::env::var_os("CI").is_some() || is_installed()) {
        return;
    }
    let source = "#include <bits/stdc++.h>
        using namespace std;
        #ifndef _LIBCPP_VERSION
        #error this is not libc++
        #endif
        int main() {
            long long a, b;
            cin >> a >> b;
            vector<int> narrowed{a, b};
            random_shuffle(narrowed.begin(), narrowed.end());
            cout << __gcd(6 * a, 4 * b) + std::__lg(b) + popcount(0u) << endl;
        }";
    let workspace = Workspace::with_sum();
    let settings = settings_of("cpp", "macos", |keys| {
        // Only Apple's linker knows its flag.
        let flags = keys["system_flags"].as_array_mut().unwrap();
        flags.retain(|flag| !flag.as_str().unwrap().starts_with("-Wl,-stack_size"));
        let compile = ["clang++", "-stdlib=libc++", "{flags}", "-o", "{binary}", "{source}"];
        keys.insert("compile".into(), compile.to_vec().into());
    });
    workspace.write("judge.toml", format!("compile_time_limit = 300\n{settings}"));
    workspace.submit("habits.cpp", source, &[]).verdicts("AC");
}

#[cfg(unix)]
#[test]
fn a_daemon_is_swept_up_even_without_containment() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum();
    let held = workspace.write("held", "").path("held");
    let source = format!(
        "import fcntl, os, time
file = open({held:?})
fcntl.flock(file, fcntl.LOCK_EX)
ready, tell = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.close(tell)
        time.sleep(100)
    os._exit(0)
os.close(tell)
os.read(ready, 1)
print(3)"
    );
    workspace.submit("daemon.py", source, &["--no-sandbox", "-t", "30"]).verdicts("AC");
    crate::harness::eventually("the daemon is gone", || {
        std::fs::File::open(&held).unwrap().try_lock().is_ok()
    });
}
