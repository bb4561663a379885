//! The marks of a class, and what they show of it as a whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::matching::{MatchDoubt, UnjudgedFile};
use super::student::Student;
use crate::check::Award;
use crate::engine::{self, Judged, Status, rounded};
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;
use crate::problem::{Case, FileRole, Problem};
use crate::verdict::Verdict;

pub struct GradedProblem {
    pub problem: Arc<Problem>,
    pub max: f64,
}

pub struct ClassMarks {
    pub problems: Vec<GradedProblem>,
    pub students: Vec<StudentMarks>,
    /// Code and archives that belong to no student.
    pub strays: Vec<String>,
}

pub struct StudentMarks {
    pub student: Student,
    /// One for each problem.
    pub marks: Vec<ProblemMark>,
    pub unmatched: Vec<UnjudgedFile>,
    pub passed_over: Vec<UnjudgedFile>,
}

pub struct ProblemMark {
    /// `None` is left blank for the teacher.
    pub score: Option<f64>,
    /// The one that counts is first.
    pub attempts: Vec<Attempt>,
}

/// One of a student's programs for one problem.
pub struct Attempt {
    pub judged: Judged,
    /// Of its main file, in the download.
    pub origin: String,
    /// The copies that it is built of, the main one first.
    pub files: Vec<PathBuf>,
    /// `None` if it could not be judged.
    pub score: Option<f64>,
}

/// A case that most of those who ran it fail.
pub struct MostlyFailed<'a> {
    pub problem: &'a Problem,
    pub case: &'a Case,
    pub failures: Vec<Verdict>,
    pub runs: usize,
}

fn can_be_accepted(problem: &Problem, case: &Case) -> bool {
    case.answer.is_some() || problem.interactor().is_some()
}

impl GradedProblem {
    pub fn new(problem: Arc<Problem>, hand_ins: &Path) -> Result<Self> {
        problem.require_all_cases()?;
        let id = &problem.id;
        let decides =
            |role| matches!(role, FileRole::Input | FileRole::Answer | FileRole::Cases | FileRole::Jury(_));
        let is_students = |path: &Path| path.starts_with(hand_ins) && hand_ins.starts_with(&problem.dir);
        if let Some((path, _)) = problem.files.iter().find(|(path, role)| decides(*role) && is_students(path))
        {
            bail!(
                "{} would be a part of {id}; move the hand-ins out of the problem's folder",
                files::shown(path)
            );
        }
        ensure!(!problem.shares_out_cases(), "{id} holds the cases of several problems; give each a folder");
        let answered = problem.cases.iter().filter(|case| can_be_accepted(&problem, case)).count();
        ensure!(answered > 0, "{id} has no case with an answer; add one, or name the other problems");
        let max = match &problem.scoring {
            Some(scoring) => engine::max_score(scoring, &problem.groups).filter(|max| *max > 0.0),
            None => Some(answered as f64),
        };
        let max = max.with_context(|| format!("{id} has no highest score, so it gives no mark"))?;
        Ok(Self { problem, max })
    }

    pub fn score_of(&self, Judged { result, .. }: &Judged) -> Option<f64> {
        if result.status == Status::NotJudged {
            return None;
        } else if self.problem.scoring.is_some() {
            return result.score.as_ref()?.total;
        }
        let mut points = 0.0;
        for case in &result.cases {
            points += match (case.verdict, case.award) {
                _ if !can_be_accepted(&self.problem, &self.problem.cases[case.index?]) => 0.0,
                (Verdict::Accepted, _) => 1.0,
                (Verdict::Partial, Some(Award::Share(share))) => share,
                (Verdict::Partial | Verdict::Ran | Verdict::Skipped, _) => return None,
                _ => 0.0,
            };
        }
        Some(rounded(points))
    }
}

impl ProblemMark {
    pub fn new(mut attempts: Vec<Attempt>, doubt: MatchDoubt, max: f64) -> Self {
        let score = |attempt: &Attempt| attempt.score.unwrap_or(f64::NEG_INFINITY);
        attempts.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let are_all_judged = attempts.iter().all(|attempt| attempt.score.is_some());
        // What was not judged might have been better. A file that could be for any problem only keeps off a 0.
        let stands = |score: &f64| match doubt {
            _ if *score >= max => true,
            MatchDoubt::No => are_all_judged,
            MatchDoubt::Possibly => are_all_judged && *score > 0.0,
            MatchDoubt::Likely => false,
        };
        let score = attempts.first().map_or(Some(0.0), |best| best.score).filter(stands);
        Self { score, attempts }
    }

    pub fn is_missing(&self) -> bool {
        self.attempts.is_empty() && self.score.is_some()
    }
}

impl StudentMarks {
    pub fn total(&self) -> Option<f64> {
        self.marks.iter().map(|mark| mark.score).sum::<Option<f64>>().map(rounded)
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.marks.iter().flat_map(|mark| &mark.attempts)
    }

    pub fn needs_teacher(&self) -> bool {
        !self.unmatched.is_empty() || self.attempts().any(|attempt| attempt.score.is_none())
    }
}

impl Attempt {
    /// As the student would call it.
    pub fn name(&self) -> &str {
        &self.judged.submission.solution.name
    }

    /// The same for two programs that differ only in spacing, comments and the names of their files.
    /// `None` if it has no code.
    fn code_hash(&self) -> Option<[u8; 32]> {
        let family = self.judged.submission.solution.language()?.family;
        let code_of =
            |path: &PathBuf| Some(family.without_layout(&files::read_text(path, MAX_SOURCE_BYTES).ok()?));
        let mut texts: Vec<String> = self.files.iter().map(code_of).collect::<Option<_>>()?;
        texts.sort();
        texts.iter().any(|text| !text.is_empty()).then(|| blake3::hash(texts.join("\0").as_bytes()).into())
    }
}

impl ClassMarks {
    pub fn max_total(&self) -> f64 {
        rounded(self.problems.iter().map(|graded| graded.max).sum())
    }

    pub fn status(&self) -> Status {
        let needs_teacher = !self.strays.is_empty() || self.students.iter().any(StudentMarks::needs_teacher);
        if needs_teacher { Status::NotJudged } else { Status::AsExpected }
    }

    /// By the attempts that count, the most failed first.
    pub fn mostly_failed(&self) -> Vec<MostlyFailed<'_>> {
        let mut all = Vec::new();
        for (at, GradedProblem { problem, .. }) in self.problems.iter().enumerate() {
            let none_yet = |case| MostlyFailed { problem, case, failures: Vec::new(), runs: 0 };
            let mut cases: Vec<_> = problem.cases.iter().map(none_yet).collect();
            let counted = self.students.iter().filter_map(|student| student.marks[at].attempts.first());
            let results = counted.filter(|it| it.score.is_some()).flat_map(|it| &it.judged.result.cases);
            for result in results.filter(|result| result.verdict != Verdict::Skipped) {
                let Some(case) = result.index.map(|index| &mut cases[index]) else { continue };
                case.runs += 1;
                case.failures.extend(Some(result.verdict).filter(|verdict| verdict.is_failure()));
            }
            all.extend(cases.into_iter().filter(|case| case.runs > 1 && 2 * case.failures.len() > case.runs));
        }
        all.sort_by(|a, b| (b.failures.len() * a.runs).cmp(&(a.failures.len() * b.runs)));
        all
    }

    /// The groups of attempts at one problem, by more than one student, that have the same code.
    pub fn identical(&self) -> Vec<Vec<(&Student, &Attempt)>> {
        let mut groups: BTreeMap<_, Vec<(usize, &Attempt)>> = BTreeMap::new();
        for (student, StudentMarks { marks, .. }) in self.students.iter().enumerate() {
            for (problem, mark) in marks.iter().enumerate() {
                for (hash, attempt) in mark.attempts.iter().filter_map(|it| Some((it.code_hash()?, it))) {
                    groups.entry((problem, hash)).or_default().push((student, attempt));
                }
            }
        }
        groups.retain(|_, group| group.iter().any(|(student, _)| *student != group[0].0));
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|((problem, _), group)| (*problem, group[0].0));
        groups
            .into_iter()
            .map(|(_, group)| {
                group.into_iter().map(|(at, attempt)| (&self.students[at].student, attempt)).collect()
            })
            .collect()
    }
}
