//! The command line.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, Parser, Subcommand};

use crate::config::Layout;
use crate::config::units::{Size, Time, Tolerance};
use crate::limits::MAX_JOBS;
use crate::report::Format;

/// A local online judge: compiles solutions, runs them on test cases under limits and explains the verdict.
///
/// Without a command it does what `judge run` does.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    override_usage = "judge [OPTIONS] [TARGET]...\n       judge <COMMAND>"
)]
#[command(after_help = "\
Examples:
  judge                      judge every problem
  judge 10250                judge one problem
  judge 10250 -s mine.cpp    judge this file on it
  judge new 1000 --lang cpp  start a problem and a solution
  judge add 1000             paste a case into it
  judge try 1000             run it once, on what you type
  judge stress 10250         hunt for an input that fails

Exit status: 0 all as expected, 1 a solution failed, 2 something could not be judged, 3 a hunt left a question, 130 interrupted")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Work as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge problems (the default)
    #[command(
        after_help = "Examples:\n  judge run abc300 --lang python\n  judge run 10250 --case 'sample*' -t 500ms\n  judge run main.cpp --watch"
    )]
    Run(RunArgs),
    /// Create problem folders and starter solutions
    #[command(
        after_help = "Examples:\n  judge new 1000 --lang cpp --title 'A+B' -t 2 -m 128\n  judge new abc300/a abc300/b --site atcoder"
    )]
    New(NewArgs),
    /// Add a case to a problem, or its page with the samples and limits
    #[command(
        after_help = "Examples:\n  judge add 1000\n  judge add 1000 --statement\n  judge add 1000 big --input big.txt --output big-answer.txt\n  judge add 1000 stress-1 --output answer.txt"
    )]
    Add(AddArgs),
    /// Make a problem from cases, a package, a zip, or a saved problem (.json, .prob, .yml)
    #[command(after_help = "Example:\n  judge import tests.zip --id usaco/paint")]
    Import(ImportArgs),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang python")]
    Listen(ListenArgs),
    /// Hunt for an input on which a solution fails, shrink it and save it as a case
    #[command(
        after_help = "Examples:\n  judge stress 10250 -s mine.cpp\n  judge stress 1000 -s fast.cpp --against slow.py --generator gen.py\n  judge stress 1730 --max\n  judge stress 1730 --growth\n  judge stress 1000 --from big.in"
    )]
    Stress(StressArgs),
    /// Run a solution once, on typed or piped input or on one case, and show all that it prints
    #[command(
        after_help = "Examples:\n  judge try 1000\n  echo 1 2 | judge try main.cpp\n  judge try 1000 --case 2 --debugger"
    )]
    Try(TryArgs),
    /// Print a solution as the one file that its site accepts
    #[command(after_help = "Examples:\n  judge bundle 1000 --copy\n  judge bundle abc300/a -o submit.cpp")]
    Bundle(BundleArgs),
    /// Write the cases that a problem asks to have generated, and every missing answer
    #[command(after_help = "Example:\n  judge gen 1000")]
    Gen(SettingArgs),
    /// Check that a problem itself is sound: its inputs, its checker, its solutions and its time limit
    #[command(after_help = "Example:\n  judge verify 1000")]
    Verify(SettingArgs),
    /// Verify a problem, and write it as an ICPC package for DOMjudge or Kattis
    #[command(
        after_help = "Examples:\n  judge export pairs -o pairs.zip\n  judge export pairs -o contest/pairs"
    )]
    Export(ExportArgs),
    /// Judge a class's hand-ins, and write the marks and a page for each student
    #[command(
        after_help = "Examples:\n  judge grade submissions.zip\n  judge grade submissions.zip hw1 hw2 -o marks --worksheet gradebook.csv\n\nExit status: 0 every hand-in was marked, 2 some need you"
    )]
    Grade(GradeArgs),
    /// Show the shape of a problem's inputs, or draft one from its cases
    #[command(
        after_help = "Examples:\n  judge shape 1000 --save\n  judge shape 1000 --sample 3\n  judge shape 1000 --check mine.in"
    )]
    Shape(ShapeArgs),
    /// Show the problems
    List(ListArgs),
    /// Start a workspace in this folder
    Init {
        /// Add three example problems with their solutions
        #[arg(long)]
        examples: bool,
    },
    /// Check the toolchains and the containment
    Doctor,
    /// Empty the cache
    Clean,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct StatedLimits {
    /// CPU time for each case, such as 2 or 500ms
    #[arg(short, long, value_name = "TIME", allow_negative_numbers = true)]
    pub time_limit: Option<Time>,
    /// Memory for each case, such as 256 or 1GiB
    #[arg(short, long, value_name = "SIZE", allow_negative_numbers = true)]
    pub memory_limit: Option<Size>,
}

/// What `run` and `stress` share.
#[derive(Args, Clone, Default, PartialEq)]
pub struct Judging {
    #[command(flatten)]
    pub limits: StatedLimits,
    /// How outputs are compared
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Layout>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, value_name = "ERROR", allow_negative_numbers = true)]
    pub tolerance: Option<Tolerance>,
    /// Parallel runs [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS as u64))]
    pub jobs: Option<usize>,
    /// Build with sanitizers and overflow checks
    #[arg(long)]
    pub debug: bool,
    /// Build as `judge try` does, with -DLOCAL or the language's like
    #[arg(long)]
    pub local: bool,
    /// Do not contain the programs
    #[arg(long)]
    pub no_sandbox: bool,
    /// Show every case, and messages in full
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct RunArgs {
    /// A problem's id, a folder of one or many problems, or a source file
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Judge this file, or each program in this folder, instead of the problem's solutions (repeatable)
    #[arg(short, long, value_name = "FILE")]
    pub solution: Vec<PathBuf>,
    /// Judge a ready-made program
    #[arg(short, long, value_name = "CMD")]
    pub command: Option<String>,
    /// Only the cases with a matching name (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub case: Vec<String>,
    /// Only the solutions in this language
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// Only what failed last time
    #[arg(long)]
    pub failed: bool,
    /// Stop a solution at its first failure
    #[arg(short = 'x', long, conflicts_with = "all_cases")]
    pub fail_fast: bool,
    /// Run every case, even after three TLEs
    #[arg(long)]
    pub all_cases: bool,
    /// Judge again on every save
    #[arg(short, long)]
    pub watch: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct ListArgs {
    /// Ids or folders
    pub targets: Vec<String>,
    /// Show what each file is taken for
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct NewArgs {
    /// The folder's name, such as 1000 or abc300/a; one for each problem
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    /// The starter solution's language
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// Open the starter solution in $VISUAL or $EDITOR
    #[arg(long)]
    pub open: bool,
    /// The problem's title
    #[arg(long, value_name = "T")]
    pub title: Option<String>,
    /// The site whose rules apply, such as boj, atcoder, codeforces or kattis
    #[arg(long, value_name = "SITE")]
    pub site: Option<String>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, value_name = "ERROR", allow_negative_numbers = true)]
    pub tolerance: Option<Tolerance>,
    #[command(flatten)]
    pub limits: StatedLimits,
}

#[derive(Args)]
pub struct AddArgs {
    /// The problem [default: the one whose folder this is]
    #[arg(default_value = ".", hide_default_value = true)]
    pub id: String,
    /// The case's name [default: the next free number]
    pub name: Option<String>,
    /// The input; - is stdin
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The expected output; - is stdin
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Take the problem's page, with its samples and limits; without FILE, paste or pipe it
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    #[arg(conflicts_with_all = ["name", "input", "output"])]
    pub statement: Option<PathBuf>,
    /// Do not contain the validators
    #[arg(long)]
    pub no_sandbox: bool,
}

#[derive(Args)]
pub struct ImportArgs {
    /// A folder, .zip, .kpp, .json, .prob or .yml
    pub path: PathBuf,
    /// The new problem's id [default: from the URL or the file's name]
    #[arg(long)]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct ListenArgs {
    /// One of the ports that the extension sends to
    #[arg(long, value_name = "N", default_value_t = 10043)]
    pub port: u16,
    /// Stop after one problem or one contest
    #[arg(long)]
    pub once: bool,
    /// Open the starter solution in $VISUAL or $EDITOR
    #[arg(long)]
    pub open: bool,
    /// The starter solutions' language
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
}

#[derive(Args)]
pub struct StressArgs {
    /// The problem [default: the one whose folder this is]
    #[arg(default_value = ".", hide_default_value = true)]
    pub id: String,
    /// The solution to try (repeatable) [default: all but the reference]
    #[arg(short, long, value_name = "FILE")]
    pub solution: Vec<PathBuf>,
    /// The solution to trust
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// A program that prints an input when called as `generator SEED SIZE`
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// Repeat an earlier hunt
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Inputs to try [default: 1000, or as many as fit in 30 s; with --max, as many as keep getting slower]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub runs: Option<u64>,
    /// Run the largest inputs, search for a slower one, and report the worst time and memory; needs no reference
    #[arg(long, group = "goal")]
    pub max: bool,
    /// Time the solution at doubling sizes, and say near which size it would be too slow
    #[arg(long, group = "goal", conflicts_with = "runs")]
    pub growth: bool,
    /// Shrink this failing case, a name or a file, instead of hunting
    #[arg(long, value_name = "CASE", group = "goal", conflicts_with_all = ["runs", "generator"])]
    pub from: Option<PathBuf>,
    /// Answer yes to "Is this input allowed?", and so save a draft's finding as a case
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct ShapeArgs {
    /// The problem [default: the one whose folder this is]
    #[arg(default_value = ".", hide_default_value = true)]
    pub id: String,
    /// Write the draft into problem.toml
    #[arg(long, conflicts_with_all = ["sample", "check"])]
    pub save: bool,
    /// Print this many valid inputs, as a hunt would make them
    #[arg(long, value_name = "N", conflicts_with = "check")]
    pub sample: Option<u64>,
    /// The seed of those inputs
    #[arg(long, value_name = "N", requires = "sample")]
    pub seed: Option<u64>,
    /// Say whether each of these files is a valid input, and why not
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub check: Vec<PathBuf>,
    /// Do not contain the validators
    #[arg(long)]
    pub no_sandbox: bool,
}

/// What names one solution.
#[derive(Args)]
pub struct OneSolution {
    /// A problem, or any source file [default: the problem whose folder this is]
    #[arg(default_value = ".", hide_default_value = true)]
    pub target: String,
    /// This file instead of the problem's solution that was saved last
    #[arg(short, long, value_name = "FILE")]
    pub solution: Option<PathBuf>,
}

#[derive(Args)]
pub struct TryArgs {
    #[command(flatten)]
    pub which: OneSolution,
    /// Take the input from this case, a name or a file
    #[arg(long, value_name = "NAME")]
    pub case: Option<PathBuf>,
    /// Open it in gdb or lldb, on a debug build
    #[arg(long)]
    pub debugger: bool,
    #[command(flatten)]
    pub limits: StatedLimits,
    /// Build with sanitizers and overflow checks
    #[arg(long)]
    pub debug: bool,
    /// Do not contain the program
    #[arg(long)]
    pub no_sandbox: bool,
}

#[derive(Args)]
pub struct BundleArgs {
    #[command(flatten)]
    pub which: OneSolution,
    /// Write it to this file instead of stdout, which is `-`
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Put it on the clipboard
    #[arg(long)]
    pub copy: bool,
    /// Do not contain the programs that check it
    #[arg(long)]
    pub no_sandbox: bool,
}

/// What `gen`, `verify`, `export` and `grade` share.
#[derive(Args, Clone, Copy)]
pub struct WorkerArgs {
    /// Parallel runs [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS as u64))]
    pub jobs: Option<usize>,
    /// Do not contain the programs
    #[arg(long)]
    pub no_sandbox: bool,
    /// Show every list and every message in full
    #[arg(short, long)]
    pub verbose: bool,
}

/// Of `gen` and `verify`.
#[derive(Args)]
pub struct SettingArgs {
    /// Ids or folders [default: every problem, or the one whose folder this is]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub running: WorkerArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    /// Its id or folder [default: the problem whose folder this is]
    pub id: Option<String>,
    /// The folder or .zip to make. Its name, of a to z and digits, is the problem's id in the contest
    #[arg(short, long, value_name = "PATH")]
    pub output: PathBuf,
    #[command(flatten)]
    pub running: WorkerArgs,
}

#[derive(Args)]
pub struct GradeArgs {
    /// A download from Moodle or Canvas, or a folder for each student; a folder or a .zip
    pub hand_ins: PathBuf,
    /// The problems [default: every problem, or the one whose folder this is]
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Write grades.csv, index.html and a page for each student into this folder
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Also write a filled-in copy of this Moodle grading worksheet or Canvas gradebook
    #[arg(long, value_name = "FILE", requires = "output")]
    pub worksheet: Option<PathBuf>,
    /// The worksheet's column for the marks, where that is in doubt
    #[arg(long, value_name = "TITLE", requires = "worksheet")]
    pub column: Option<String>,
    #[command(flatten)]
    pub running: WorkerArgs,
}
