//! What is measured of a program, and that nothing of it is left.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{JUDGE, Run, Workspace, eventually, has};
use crate::probe::{check, confine_to_one_core, processes_named, stage, unique_name};

fn signal(id: i32, signal: Signal) {
    kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
}

fn is_tidy(workspace: &Workspace, name: &str) -> bool {
    processes_named(name).is_empty() && fs::read_dir(&workspace.temp).unwrap().next().is_none()
}

/// Starts a judge, and returns once its program spins and has left a daemon.
fn start(workspace: &Workspace, name: &str) -> Child {
    let mut command = workspace.command(&["-t", "90", "-j", "1", "--format", "json"]);
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn().unwrap();
    eventually("the program runs", || {
        let found = processes_named(name);
        found.len() == 2 && found[0].1 == found[1].1
    });
    judge
}

#[test]
fn threads_and_children_count_towards_the_limits() {
    if has(&["gcc"]) {
        // Each burns at least what it is told to, so no speed of the machine changes these.
        check(&["-t", "600ms"], &[("burn-in-threads 400", "TLE"), ("burn-in-child 900", "TLE")]);
        check(&["-t", "20"], &[("burn-in-threads 100", "AC")]);
        check(&["-m", "64", "-t", "10"], &[("touch-in-children 40", "MLE")]);
    }
}

#[test]
fn only_touched_memory_counts() {
    if has(&["gcc"]) {
        check(&["-t", "20"], &[("touch 1", "AC"), ("touch 400", "MLE"), ("touch 200", "AC")]);
    }
}

#[test]
fn a_tiny_program_shows_its_own_memory_after_a_large_case() {
    if has(&["gcc"]) {
        let large = format!("touch 100\n{}", "0123456789\r\n".repeat(4_000_000));
        let run = stage(&[(&*large, "ok"), ("ok", "ok")]).json(&["-j", "1", "-t", "20"]);
        let kib = run.verdicts("AC").result()["cases"][1]["memory_kib"].as_u64().unwrap();
        assert!((500..3 * 1024).contains(&kib), "{kib}");
    }
}

#[test]
fn a_program_is_stopped_close_to_its_limit() {
    if has(&["gcc"]) {
        let run = check(&["-t", "200ms"], &[("burn 90000", "TLE")]);
        let millis = run.result()["cases"][0]["cpu_ms"].as_f64().unwrap();
        assert!((200.0..2000.0).contains(&millis), "{millis}");
    }
}

#[test]
fn waiting_for_a_core_is_not_the_programs_fault() {
    if has(&["gcc"]) {
        // Together they outlast the 2 s of wall time that each has, at a fifth of its CPU time.
        confine_to_one_core();
        check(&["-t", "500ms", "-j", "24"], &[("burn 100", "AC"); 24]);
    }
}

#[test]
fn children_do_not_outlive_their_case() {
    if has(&["gcc"]) {
        let name = unique_name();
        let workspace = stage(&["leave", "leave-daemon", "stay"].map(|act| (format!("{act} {name}"), "ok")));
        for flags in [&["-t", "300ms"][..], &["-t", "300ms", "--no-sandbox"]] {
            assert_eq!(workspace.json(flags).cases("verdict"), ["AC", "AC", "TLE"]);
            assert!(is_tidy(&workspace, &name));
        }
    }
}

#[test]
fn nothing_is_left_however_the_judge_ends() {
    if !has(&["gcc"]) {
        return;
    }
    let name = unique_name();
    let workspace = stage(&[(format!("stay {name}"), "ok")]);
    for ending in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let judge = start(&workspace, &name);
        // A terminal, or `timeout`, signals the whole group.
        rustix::process::kill_process_group(Pid::from_child(&judge), ending).unwrap();
        let run = Run::from(judge.wait_with_output().unwrap());
        if ending == Signal::KILL {
            eventually("the keeper has cleaned up", || is_tidy(&workspace, &name));
        } else {
            assert!(is_tidy(&workspace, &name), "{ending:?}");
            run.exits(130);
        }
    }
}

#[test]
fn a_keeper_that_dies_costs_one_case() {
    if !has(&["gcc"]) {
        return;
    }
    let name = unique_name();
    let workspace = stage(&[(format!("stay {name}"), "ok"), ("ok".into(), "ok")]);
    let judge = start(&workspace, &name);
    signal(processes_named(&name)[0].1, Signal::KILL);
    let run = Run::from(judge.wait_with_output().unwrap());
    assert_eq!(run.exits(2).says("keeper").cases("verdict"), ["JE", "AC"]);
    eventually("its program is gone", || is_tidy(&workspace, &name));
}

#[test]
fn what_the_judge_inherits_changes_nothing() {
    if !has(&["gcc", "bash"]) {
        return;
    }
    let workspace =
        stage(&[("ok", "ok"), ("read /dev/fd/7", "denied"), ("burn-in-child 1", "ok")]).own_cache();
    let script = "trap '' CHLD INT PIPE; umask 077; exec 7</dev/zero <&-; exec \"$0\" --format json";
    Run::of(&mut workspace.program("bash", &["-c", script, JUDGE])).verdicts("AC").exits(0);
}
