//! Stdout and stderr: colour, width, the progress line, and pipes that close.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use clap::ColorChoice;
use colored::{ColoredString, Colorize};

use crate::text;
use crate::verdict::Verdict;

/// Pipes and files have no edge, but a line of data should still be readable.
const PIPE_WIDTH: usize = 160;

static SHOWS_PROGRESS: Mutex<bool> = Mutex::new(false);
static COLOURS_STDERR: AtomicBool = AtomicBool::new(false);
static FAILED: OnceLock<(io::ErrorKind, Instant)> = OnceLock::new();

fn is_capable(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn choose_colour(choice: ColorChoice) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wanted = |capable: bool| match choice {
        ColorChoice::Auto => !is_set("NO_COLOR") && (capable || is_set("CLICOLOR_FORCE")),
        _ => choice == ColorChoice::Always,
    };
    colored::control::set_override(wanted(is_capable(&io::stdout())));
    COLOURS_STDERR.store(wanted(is_capable(&io::stderr())), Relaxed);
}

pub fn is_interactive() -> bool {
    static INTERACTIVE: OnceLock<bool> = OnceLock::new();
    *INTERACTIVE.get_or_init(|| is_capable(&io::stdout()))
}

/// The terminal's columns, or `COLUMNS`; `None` in a plain pipe.
pub fn edge() -> Option<usize> {
    let terminal = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    terminal
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .filter(|&columns| columns > 0)
        .map(|columns| columns.max(20))
}

pub fn width() -> usize {
    edge().unwrap_or(PIPE_WIDTH)
}

fn write(text: &str) {
    let mut stdout = io::stdout().lock();
    if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        let _ = FAILED.set((error.kind(), Instant::now()));
    }
}

/// `text` must already be safe to print.
pub fn print(text: &str) {
    clear_progress();
    write(&format!("{text}\n"));
}

pub fn clear_progress() {
    if std::mem::take(&mut *SHOWS_PROGRESS.lock().unwrap()) {
        write("\r\x1b[K");
    }
}

pub fn progress(done: usize, total: usize, doing: &str) {
    if is_interactive() {
        let line = text::clip(&format!("[{done}/{total}] {}", text::escape(doing)), width() - 1);
        let mut shown = SHOWS_PROGRESS.lock().unwrap();
        write(&format!("\r{}\x1b[K", line.dimmed()));
        *shown = true;
    }
}

pub fn clear() {
    write(if is_interactive() { "\x1b[2J\x1b[H" } else { "" });
}

fn remark(label: ColoredString, message: &str) {
    clear_progress();
    let label = if COLOURS_STDERR.load(Relaxed) { label } else { label.clear() };
    let _ = writeln!(io::stderr(), "{label} {}", text::escape_lines(message).join("\n"));
}

pub fn note(message: &str) {
    remark("note:".cyan(), message);
}

pub fn error(message: &str) {
    remark("error:".red().bold(), message);
}

/// How long nobody has been reading stdout.
pub fn unread_for() -> Duration {
    FAILED.get().map_or(Duration::ZERO, |(_, since)| since.elapsed())
}

/// A failure to write that lost output someone wanted, unlike a pipe closed by `head`.
pub fn write_failure() -> Option<io::ErrorKind> {
    FAILED.get().map(|(kind, _)| *kind).filter(|kind| *kind != io::ErrorKind::BrokenPipe)
}

pub fn paint(verdict: Verdict, text: &str) -> ColoredString {
    match verdict {
        Verdict::Accepted => text.green().bold(),
        Verdict::WrongAnswer | Verdict::Presentation => text.red().bold(),
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => text.yellow().bold(),
        Verdict::RuntimeError | Verdict::CompileError => text.magenta().bold(),
        Verdict::JudgeError => text.white().on_red().bold(),
        Verdict::Ran => text.cyan(),
        Verdict::Skipped => text.dimmed(),
    }
}

/// One line of JSON. Control characters that JSON lets through are escaped too, for terminals' sake.
pub fn print_json(document: &impl serde::Serialize) {
    let json = serde_json::to_string(document).expect("our documents have string keys");
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() || text::is_invisible(c) {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    print(&safe);
}
