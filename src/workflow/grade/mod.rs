//! `judge grade`: reads a class's download, matches its files to problems, and has the engine judge them.

mod download;
mod file_tree;
mod hand_in;
mod marks;
mod matching;
mod name_words;
mod output;
mod problem_ids;
mod student;
mod worksheet;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::Workspace;
use crate::engine::{self, Activity, Event, Options, Plan, Progress, StopRule, Submission, Workers};
use crate::files;
use crate::problem::{PossibleProgram, Problem, Solution, SolutionKind};
pub use download::Download;
pub use file_tree::HandedKind;
use hand_in::HandIn;
pub use marks::{Attempt, ClassMarks, GradedProblem, MostlyFailed, ProblemMark, StudentMarks};
use matching::Matches;
pub use matching::{UnjudgedCause, UnjudgedFile};
pub use output::OutputFolder;
pub use problem_ids::ProblemIds;
pub use student::Student;
pub use worksheet::{FilledWorksheet, KeptCause, Worksheet};

/// One student may keep a program in so many folders. A folder with more is taken for a section of the class.
const MOST_VERSIONS_IN_FOLDERS: usize = 3;

/// The real paths that no hand-in may read, wherever they lie. `named` are those of the command line.
pub fn secrets(workspace: &Workspace, problems: &[GradedProblem], named: &[&Path]) -> Vec<PathBuf> {
    let mut paths = vec![&*workspace.root, &workspace.solutions];
    paths.extend(named);
    paths.extend(problems.iter().flat_map(|it| &it.problem.solutions).filter_map(Solution::path));
    paths.into_iter().map(files::real).chain(problems.iter().flat_map(|it| it.problem.secrets())).collect()
}

/// `None` if the work was cancelled.
pub fn run(
    workers: Workers,
    download: &Download,
    ids: &ProblemIds,
    graded: Vec<GradedProblem>,
) -> Option<ClassMarks> {
    let workspace = workers.builder.workspace;
    let problems: Vec<_> = graded.iter().map(|graded| graded.problem.clone()).collect();
    let hand_ins = &download.hand_ins;
    let mut matches =
        workers.for_each(Activity::MatchingFiles, hand_ins.len(), hand_ins.iter(), |_, hand_in| {
            Matches::of(hand_in, ids, &problems, &workspace.languages)
        });
    let are_all_several = matches.iter().all(|found| found.seeming_students > 1);
    for (hand_in, found) in hand_ins.iter().zip(&mut matches).filter(|(it, _)| it.student.id.is_none()) {
        if are_all_several || found.seeming_students > MOST_VERSIONS_IN_FOLDERS {
            *found = Matches::of_several_students(hand_in, problems.len());
        }
    }
    let runs_of = |at: usize| {
        matches
            .iter()
            .map(|found| found.problems[at].programs.len() * problems[at].cases.len())
            .sum::<usize>()
    };
    let total = (0..problems.len()).map(runs_of).sum();
    let mut marks: Vec<Vec<ProblemMark>> = hand_ins.iter().map(|_| Vec::new()).collect();
    for (at, graded) in graded.iter().enumerate() {
        let work = || hand_ins.iter().zip(matches.iter().map(|found| &found.problems[at]));
        let programs = work().flat_map(|(hand_in, found)| found.programs.iter().map(move |it| (hand_in, it)));
        let submissions = programs.map(|(hand_in, it)| submission(&graded.problem, hand_in, it, workspace));
        let plan = Plan { submissions: submissions.collect(), ..Plan::default() };
        let done_before: usize = (0..at).map(runs_of).sum();
        let progress = &|it: Progress| match it.activity {
            Activity::Compiling(_) | Activity::Running(_) => {
                workers.report(done_before + it.done, total, Activity::Grading(&graded.problem.id));
            }
            _ => (workers.progress)(it),
        };
        // Where each case is a point, none may be skipped.
        let stop = if graded.problem.scoring.is_some() { StopRule::ThreeTimeLimits } else { StopRule::Never };
        let workers = Workers { options: Options { stop, ..workers.options }, progress, ..workers };
        let mut all_judged = engine::run(&plan, workers, &mut |_: Event| {})?.into_iter();
        for ((hand_in, found), marks) in work().zip(&mut marks) {
            let attempts = found.programs.iter().zip(&mut all_judged).map(|(program, judged)| Attempt {
                score: graded.score_of(&judged),
                origin: hand_in.source_at(&program.main).origin.clone(),
                files: program.files().cloned().collect(),
                judged,
            });
            marks.push(ProblemMark::new(attempts.collect(), found.doubt, graded.max));
        }
    }
    let students = hand_ins.iter().zip(matches).zip(marks).map(|((hand_in, found), marks)| StudentMarks {
        student: hand_in.student.clone(),
        marks,
        unmatched: found.unmatched,
        passed_over: found.passed_over,
    });
    Some(ClassMarks { problems: graded, students: students.collect(), strays: download.strays.clone() })
}

fn submission(
    problem: &Arc<Problem>,
    hand_in: &HandIn,
    program: &PossibleProgram,
    workspace: &Workspace,
) -> Submission {
    let source = program.source(&hand_in.dir, &workspace.languages, &problem.extras);
    let solution = engine::users_solution(hand_in.own_name(&program.main), SolutionKind::Source(source));
    Submission::on_all_cases(problem, solution)
}
