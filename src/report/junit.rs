//! `--format junit`: a suite for each solution, a test for each case.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::screen;
use crate::engine::{CaseResult, Event, Reporter, SolutionResult, Status, Submission};
use crate::text::{self, escape};
use crate::verdict::Verdict;

pub struct Junit;

/// XML cannot hold most control characters, even as references.
fn prose(text: &str) -> String {
    text::escape_lines(text).join("\n")
}

fn status(standing: Status, verdict: Verdict, message: Option<&str>, hints: &[String]) -> TestCaseStatus {
    let mut status = match standing {
        Status::AsExpected if verdict == Verdict::Skipped || verdict == Verdict::Ran => {
            TestCaseStatus::skipped()
        }
        Status::AsExpected => return TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::NotJudged => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let message = message.unwrap_or(verdict.code());
    let description =
        [message].into_iter().chain(hints.iter().map(String::as_str)).collect::<Vec<_>>().join("\n");
    status
        .set_type(verdict.code())
        .set_message(prose(message.lines().next().unwrap_or_default()))
        .set_description(prose(&description));
    status
}

fn suite((entry, report): (&Submission, &SolutionResult)) -> TestSuite {
    let name = escape(format!("{} {}", entry.problem.id, entry.solution.shown()));
    // A failure that the solution is filed under is a success.
    let standing = |case: &CaseResult| match case.verdict {
        Verdict::JudgeError => Status::NotJudged,
        verdict if report.is_ok() || entry.solution.expectation.permits(verdict) => Status::AsExpected,
        _ => Status::Failed,
    };
    let mut suite = TestSuite::new(&name);
    for case in &report.cases {
        let mut test = TestCase::new(
            escape(&case.name),
            status(standing(case), case.verdict, case.message.as_deref(), &case.hints),
        );
        test.set_classname(&name).set_time(case.wall);
        if let Some(evidence) = case.evidence.as_ref().filter(|evidence| !evidence.stderr.is_empty()) {
            test.set_system_err(prose(&evidence.stderr));
        }
        suite.add_test_case(test);
    }
    if report.cases.iter().all(|case| standing(case) == Status::AsExpected)
        && (!report.is_ok() || report.cases.is_empty())
    {
        let mut test = TestCase::new(
            "solution",
            status(report.standing, report.verdict, report.message.as_deref(), &[]),
        );
        test.set_classname(&name);
        suite.add_test_case(test);
    }
    suite
}

impl Reporter for Junit {
    fn event(&mut self, event: Event) {
        let Event::Finished(plan, reports) = event else { return };
        super::print_notes_and_errors(plan);
        let mut document = quick_junit::Report::new("judge");
        document.add_test_suites(plan.entries.iter().zip(reports).map(suite));
        for (problem, message) in &plan.errors {
            let mut suite = TestSuite::new(escape(problem.as_deref().unwrap_or("judge")));
            suite.add_test_case(TestCase::new(
                "loading",
                status(Status::NotJudged, Verdict::JudgeError, Some(message), &[]),
            ));
            document.add_test_suite(suite);
        }
        screen::print(document.to_string().expect("writing to memory does not fail").trim_end());
    }
}
