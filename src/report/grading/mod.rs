//! Reports the marks of a class: on the screen, as JSON, and in the files of `-o`.

mod files;
mod overview;
mod page;
mod student_page;

use colored::Colorize;
use serde::Serialize;
use serde_json::Number;

use super::json::{self, SolutionJson, number, print_with_plan};
use super::scores::{self, Cell, Column};
use super::screen::{self, Console};
use super::wording::grading::{
    ClassRemarks, class_remarks, doubts_on_problems, verdict_and_score, worksheet_remarks,
};
use super::wording::{Detail, first_few};
use super::{Format, summary};
use crate::engine::{Plan, Status};
use crate::text::{self, escape};
use crate::verdict::{Verdict, text_of_score};
use crate::workflow::grade::{
    Attempt, ClassMarks, FilledWorksheet, ProblemMark, Student, StudentMarks, Worksheet,
};
pub use files::OutputNames;

const BLANK: &str = "?";

pub struct GradingReport<'a> {
    class: &'a ClassMarks,
    identical: Vec<Vec<(&'a Student, &'a Attempt)>>,
    worksheet: Option<FilledWorksheet>,
    remarks: Vec<ClassRemarks>,
}

#[derive(Serialize)]
struct ClassJson<'a> {
    students: Vec<StudentJson<'a>>,
    identical: Vec<Vec<&'a str>>,
    strays: &'a [String],
    worksheet: Option<WorksheetJson<'a>>,
    created: &'a [String],
}

#[derive(Serialize)]
struct StudentJson<'a> {
    name: &'a str,
    id: Option<&'a str>,
    late: bool,
    score: Option<Number>,
    max_score: Option<Number>,
    marks: Vec<MarkJson<'a>>,
    results: Vec<SolutionJson<'a>>,
    missing: Vec<&'a str>,
    unmatched: Vec<&'a str>,
    passed_over: Vec<&'a str>,
}

#[derive(Serialize)]
struct MarkJson<'a> {
    problem: &'a str,
    score: Option<Number>,
    max_score: Option<Number>,
    solution: Option<&'a str>,
}

#[derive(Serialize)]
struct WorksheetJson<'a> {
    unlisted: &'a [String],
    absent: &'a [String],
    kept: Vec<&'a String>,
}

fn mark_cell(mark: &ProblemMark) -> Cell {
    match (mark.score, mark.attempts.first()) {
        (None, Some(best)) if best.score.is_some() => {
            Cell { text: format!("{} {BLANK}", verdict_and_score(best)), verdict: Verdict::JudgeError }
        }
        (None, _) => Cell { text: BLANK.into(), verdict: Verdict::JudgeError },
        (Some(_), None) => Cell { text: "missing 0".into(), verdict: Verdict::Skipped },
        (Some(_), Some(best)) => Cell { text: verdict_and_score(best), verdict: best.judged.result.verdict },
    }
}

fn total_cell(student: &StudentMarks, class: &ClassMarks) -> Cell {
    match student.total() {
        None => Cell { text: BLANK.into(), verdict: Verdict::JudgeError },
        Some(total) if total >= class.max_total() => {
            Cell { text: text_of_score(total), verdict: Verdict::Accepted }
        }
        Some(total) => Cell { text: text_of_score(total), verdict: Verdict::Partial },
    }
}

/// One for each problem, and the total.
fn columns(class: &ClassMarks) -> Vec<Column> {
    let column = |heading: &str, max: f64, cell: &dyn Fn(&StudentMarks) -> Cell| Column {
        heading: escape(heading),
        max: format!("of {}", text_of_score(max)),
        cells: class.students.iter().map(cell).collect(),
    };
    let problems = class.problems.iter().enumerate();
    let problems =
        problems.map(|(at, it)| column(&it.problem.id, it.max, &|student| mark_cell(&student.marks[at])));
    problems.chain([column("total", class.max_total(), &|student| total_cell(student, class))]).collect()
}

fn name_in_table(StudentMarks { student, .. }: &StudentMarks) -> String {
    student.shown() + if student.is_late { ", late" } else { "" }
}

/// Such as `30 students, of whom 2 need you`.
fn counts(class: &ClassMarks) -> String {
    let students = text::count(class.students.len(), "student");
    match class.students.iter().filter(|student| student.needs_teacher()).count() {
        0 => format!("{students} marked"),
        1 => format!("{students}, of whom 1 needs you"),
        several => format!("{students}, of whom {several} need you"),
    }
}

impl<'a> GradingReport<'a> {
    pub fn new(class: &'a ClassMarks, worksheet: Option<&Worksheet>) -> Self {
        let identical = class.identical();
        let mut remarks = class_remarks(class, &identical);
        let filled = worksheet.map(|worksheet| worksheet.fill(class));
        remarks.extend(
            worksheet.zip(filled.as_ref()).map(|(worksheet, filled)| worksheet_remarks(worksheet, filled)),
        );
        Self { class, identical, worksheet: filled, remarks }
    }

    /// `created` are the files of `-o`, with the students' pages last.
    pub fn print(&self, format: Format, detail: Detail, plan: &Plan, status: Status, created: &[String]) {
        let console = &mut Console::standard();
        if format == Format::Text {
            self.print_table(console, detail);
        }
        let attempts = self.class.students.iter().flat_map(StudentMarks::attempts);
        let limits = summary::derived_limit_notes(&Vec::from_iter(attempts.map(|attempt| &attempt.judged)));
        limits.iter().for_each(|note| console.note(note));
        doubts_on_problems(self.class).iter().for_each(|doubt| console.warning(doubt));
        if format == Format::Json {
            return print_with_plan(console, status, self.json(created), plan, detail);
        }
        console.notes_and_errors(plan, detail);
        console.line("");
        if let Some(others) = created.len().checked_sub(self.class.students.len()) {
            let pages = text::count(self.class.students.len(), "student page");
            let wrote = escape(format!("wrote {} and {pages}", created[..others].join(", ")));
            console.line(&text::wrap(&wrote, screen::edge().unwrap_or(usize::MAX)).join("\n"));
        }
        let colour = if status == Status::AsExpected { "green" } else { "yellow" };
        console.line(&counts(self.class).color(colour).bold().to_string());
    }

    fn print_table(&self, console: &mut Console, detail: Detail) {
        let names: Vec<_> = self.class.students.iter().map(name_in_table).collect();
        let table = scores::draw("student", names.iter().map(String::as_str), columns(self.class));
        table[1..].iter().for_each(|line| console.line(line));
        let columns = screen::edge().map_or(usize::MAX, |edge| edge - 4);
        for ClassRemarks { title, lines, needs_teacher } in &self.remarks {
            console.line(&format!("\n{}", text::wrap(title, columns).join("\n").bold()));
            let (lines, more) = first_few(lines.clone(), if *needs_teacher { Detail::All } else { detail });
            for line in lines.iter().chain(&more) {
                let wrapped: Vec<_> = screen::message_lines(line, detail)
                    .iter()
                    .flat_map(|it| text::wrap(it, columns))
                    .collect();
                console.line(&format!("  {}", wrapped.join("\n    ")));
            }
        }
    }

    fn json(&'a self, created: &'a [String]) -> ClassJson<'a> {
        let origins = |group: &Vec<(_, &'a Attempt)>| {
            group.iter().map(|(_, attempt)| attempt.origin.as_str()).collect()
        };
        ClassJson {
            students: self.class.students.iter().map(|student| self.student_json(student)).collect(),
            identical: self.identical.iter().map(origins).collect(),
            strays: &self.class.strays,
            worksheet: self.worksheet.as_ref().map(|FilledWorksheet { unlisted, absent, kept, .. }| {
                WorksheetJson { unlisted, absent, kept: kept.iter().map(|(_, name)| name).collect() }
            }),
            created,
        }
    }

    fn student_json(&self, marks: &'a StudentMarks) -> StudentJson<'a> {
        let by_problem = || self.class.problems.iter().zip(&marks.marks);
        let each_mark = by_problem().map(|(graded, mark)| MarkJson {
            problem: &graded.problem.id,
            score: number(mark.score),
            max_score: number(Some(graded.max)),
            solution: mark.score.and(mark.attempts.first()).map(|best| best.origin.as_str()),
        });
        let result = |attempt: &'a Attempt| {
            let mut result = json::solution(&attempt.judged);
            result.solution.clone_from(&attempt.origin);
            result
        };
        StudentJson {
            name: &marks.student.name,
            id: marks.student.id.as_deref(),
            late: marks.student.is_late,
            score: number(marks.total()),
            max_score: number(Some(self.class.max_total())),
            marks: each_mark.collect(),
            results: marks.attempts().map(result).collect(),
            missing: by_problem()
                .filter(|(_, mark)| mark.is_missing())
                .map(|(it, _)| it.problem.id.as_str())
                .collect(),
            unmatched: marks.unmatched.iter().map(|file| file.origin.as_str()).collect(),
            passed_over: marks.passed_over.iter().map(|file| file.origin.as_str()).collect(),
        }
    }
}
