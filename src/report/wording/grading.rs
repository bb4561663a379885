//! What `grade` says of a class, on the screen and on its pages.

use std::collections::BTreeSet;

use super::Worded;
use crate::config::SETTINGS_FILE;
use crate::engine::SolutionNote;
use crate::explain::{Hint, WordMistake};
use crate::lang::CauseKind;
use crate::limits::MAX_PROGRAMS_PER_PROBLEM;
use crate::text;
use crate::verdict::{Verdict, text_of_score};
use crate::workflow::grade::{
    Attempt, ClassMarks, FilledWorksheet, HandedKind, KeptCause, MostlyFailed, Student, UnjudgedCause,
    UnjudgedFile, Worksheet,
};

const LONGEST_CAUSE: usize = 200;

/// A list below the table of marks.
pub struct ClassRemarks {
    pub title: &'static str,
    pub lines: Vec<String>,
    /// The teacher has something to do about each line, so none is left out.
    pub needs_teacher: bool,
}

impl Worded for UnjudgedCause {
    fn words(&self) -> String {
        match self {
            Self::NoProblemNamed => "neither its name nor its folder's has the id of a problem".into(),
            Self::SeveralProblems(ids) => format!("it could be meant for {}", ids.join(" or ")),
            Self::UnknownProblem(id) => format!("it seems meant for {id}, and there is no such problem"),
            Self::OtherProblem(id) => format!("it is for {id}, which is not graded now"),
            Self::TooManyPrograms(id) => {
                format!("there are more than the limit of {MAX_PROGRAMS_PER_PROBLEM} programs for {id}")
            }
            Self::SeveralStudents => {
                "it seems to hold the work of several students; grade it by itself".into()
            }
            Self::NoLanguage => format!("its language is not set up in {SETTINGS_FILE}"),
            Self::NoSolution => {
                "it looks like a test, a tool or a part of a program, and not a solution".into()
            }
            Self::NotSource(HandedKind::Notebook) => {
                "a notebook is not run; it must be saved as a program".into()
            }
            Self::NotSource(HandedKind::Archive) => "of archives, only a zip is opened".into(),
            Self::NotSource(HandedKind::Link) => "it is a link, and no link is followed".into(),
            Self::NotSource(HandedKind::Unreadable(cause)) => cause.clone(),
            Self::NotSource(_) => "it is no program, but may be the work that is missing".into(),
        }
    }
}

/// A problem's cases that fail equally often share a line.
fn mostly_failed(cases: Vec<MostlyFailed>) -> Vec<String> {
    let line = |alike: &[MostlyFailed]| {
        let MostlyFailed { problem, failures, runs, .. } = &alike[0];
        let codes: BTreeSet<_> =
            alike.iter().flat_map(|it| &it.failures).map(|verdict| verdict.code()).collect();
        let names = text::some_of(&Vec::from_iter(alike.iter().map(|it| &it.case.name)));
        format!(
            "{}: {} of {runs} fail {names} ({})",
            problem.id,
            failures.len(),
            Vec::from_iter(codes).join(", ")
        )
    };
    let key = |it: &MostlyFailed| (it.problem.id.clone(), it.failures.len(), it.runs);
    cases.chunk_by(|a, b| key(a) == key(b)).map(line).collect()
}

/// These may work on the student's own machine, so the teacher is told why they do not here.
fn not_started(class: &ClassMarks) -> Vec<String> {
    let why = |Attempt { judged, .. }: &Attempt| {
        if judged.result.verdict == Verdict::CompileError {
            let output = judged.result.reason.as_ref()?.words();
            let says_why = |line: &&str| line.contains("rror") || line.contains("undefined");
            return Some(output.lines().find(says_why).or(output.lines().next())?.trim().to_owned());
        }
        judged.result.first_failure()?.hints.iter().find_map(|hint| match hint {
            Hint::Crash(cause) if cause.kind == CauseKind::MissingModule => Some(cause.words()),
            _ => None,
        })
    };
    let mut lines = Vec::new();
    for student in &class.students {
        for best in student.marks.iter().filter_map(|mark| mark.attempts.first()) {
            let (name, id) = (student.student.shown(), &best.judged.submission.problem.id);
            lines.extend(why(best).map(|why| format!("{name}, {id}: {}", text::clip(&why, LONGEST_CAUSE))));
        }
    }
    lines
}

/// Such as `WA 7`.
pub fn verdict_and_score(attempt: &Attempt) -> String {
    let verdict = attempt.judged.result.verdict;
    match attempt.score {
        Some(score) if verdict == Verdict::Accepted => text_of_score(score),
        Some(score) => format!("{verdict} {}", text_of_score(score)),
        None => verdict.to_string(),
    }
}

/// Those that have no lines are left out.
pub fn class_remarks(class: &ClassMarks, identical: &[Vec<(&Student, &Attempt)>]) -> Vec<ClassRemarks> {
    let with_cause = |file: &UnjudgedFile| format!("{}: {}", file.origin, file.cause.words());
    let mut left =
        Vec::from_iter(class.strays.iter().map(|path| format!("{path}: it belongs to no student")));
    left.extend(class.students.iter().flat_map(|student| &student.unmatched).map(with_cause));
    left.extend(unjudged_attempts(class));
    let mut repeated = Vec::new();
    for student in &class.students {
        for mark in student.marks.iter().filter(|mark| mark.attempts.len() > 1 && mark.score.is_some()) {
            let shown = |attempt: &Attempt| format!("{} ({})", attempt.name(), verdict_and_score(attempt));
            let (best, others) = (&mark.attempts[0], Vec::from_iter(mark.attempts[1..].iter().map(shown)));
            let (name, id) = (student.student.shown(), &best.judged.submission.problem.id);
            repeated.push(format!("{name}, {id}: {} counts, not {}", shown(best), others.join(" or ")));
        }
    }
    let passed_over = class.students.iter().flat_map(|student| {
        let line = |file: &UnjudgedFile| {
            format!("{}, {}: {}", student.student.shown(), file.name, file.cause.words())
        };
        student.passed_over.iter().map(line)
    });
    let same = identical.iter().map(|group| {
        let files = group.iter().map(|(student, attempt)| format!("{}, {}", student.shown(), attempt.name()));
        Vec::from_iter(files).join("; ")
    });
    let all = [
        ("Left for you", left, true),
        ("Several programs for one problem; the best counts", repeated, false),
        ("Does not compile here, or lacks a module", not_started(class), false),
        ("Passed over", passed_over.collect(), false),
        ("Cases that most of the class fails", mostly_failed(class.mostly_failed()), false),
        ("The same but for spacing and comments, as short programs often are", same.collect(), false),
    ];
    let all = all.into_iter().filter(|(_, lines, _)| !lines.is_empty());
    all.map(|(title, lines, needs_teacher)| ClassRemarks { title, lines, needs_teacher }).collect()
}

/// One broken checker or missing compiler is worth one line, and not one for each student.
fn unjudged_attempts(class: &ClassMarks) -> Vec<String> {
    let mut causes: Vec<(String, Vec<&str>)> = Vec::new();
    for attempt in class.students.iter().flat_map(|it| it.attempts()).filter(|it| it.score.is_none()) {
        let result = &attempt.judged.result;
        let reason = result.reason.as_ref().map_or("its score is not known".into(), Worded::words);
        let cause = format!("{}: {reason}", result.verdict);
        match causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, paths)) => paths.push(&attempt.origin),
            None => causes.push((cause, vec![&attempt.origin])),
        }
    }
    causes.into_iter().map(|(cause, paths)| format!("{}: {cause}", text::some_of(&paths))).collect()
}

/// What casts doubt on a problem's own verdicts.
pub fn doubts_on_problems(class: &ClassMarks) -> Vec<String> {
    let mut doubts = Vec::new();
    for judged in class.students.iter().flat_map(|it| it.attempts()).map(|attempt| &attempt.judged) {
        let lax = judged.result.notes.iter().filter(|note| matches!(note, SolutionNote::LaxJury));
        for words in lax.map(Worded::words).chain(judged.leeways.iter().map(Worded::words)) {
            let doubt = format!("{}: {words}", judged.submission.problem.id);
            if !doubts.contains(&doubt) {
                doubts.push(doubt);
            }
        }
    }
    doubts
}

pub fn worksheet_remarks(worksheet: &Worksheet, filled: &FilledWorksheet) -> ClassRemarks {
    let scale = worksheet
        .max
        .as_ref()
        .map_or_else(|| "not scaled, as it states no maximum".to_owned(), |max| format!("out of {max}"));
    let mut lines = vec![format!("{} in `{}`, {scale}", text::count(filled.marks, "mark"), worksheet.column)];
    let kept =
        |wanted| filled.kept.iter().filter(|(cause, _)| *cause == wanted).map(|it| it.1.clone()).collect();
    let lists = [
        ("not in the worksheet, or not told from another there", filled.unlisted.clone()),
        ("handed in nothing, and got 0", filled.absent.clone()),
        ("left for you", kept(KeptCause::Blank)),
        ("left for you, as work that has no row may be theirs", kept(KeptCause::MaybeAbsent)),
        ("handed in nothing, and keep their mark", kept(KeptCause::AbsentWithMark)),
        ("excused", kept(KeptCause::Excused)),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lines.extend(lists.map(|(what, names)| format!("{what}: {}", names.join("; "))));
    ClassRemarks { title: "Worksheet", lines, needs_teacher: true }
}

/// A hint without all that comes from the case or from what the program printed. `None` if little is left.
pub fn hint_on_secret_case(hint: &Hint) -> Option<String> {
    match hint {
        Hint::Crash(cause) if matches!(cause.kind, CauseKind::ExitCode(_)) => {
            Some("the program ended with an exit code other than 0".into())
        }
        Hint::Crash(cause) => Some(cause.kind.words()),
        Hint::Words(WordMistake::Wrapped { bits, .. }) => {
            Some(format!("{bits}-bit overflow; use wider integers"))
        }
        Hint::Words(WordMistake::Unsigned(_)) => Some("unsigned overflow; use a signed type".into()),
        Hint::Words(WordMistake::ThroughDouble(_) | WordMistake::Float { .. }) => {
            Some("the numbers are close; check their precision and format".into())
        }
        Hint::Words(WordMistake::LetterCase) => Some("only the letter case differs".into()),
        Hint::OtherText { .. } => Some("the answer is there, but among other text such as prompts".into()),
        Hint::MissingLines(_) => Some("lines are missing; the rest is right".into()),
        Hint::ExtraLines(_) => Some("there are extra lines; the rest is right".into()),
        Hint::TooSlow(_)
        | Hint::Spacing(_)
        | Hint::NoCode
        | Hint::NothingPrinted
        | Hint::OnlyWhiteSpacePrinted
        | Hint::OutputFileEmpty(_)
        | Hint::InputFileNotNamed(_)
        | Hint::OpensFiles { .. } => Some(hint.words()),
        _ => None,
    }
}
