//! The numbers by which a checker or an interactor gives a case part of its points.

use crate::problem::ScoreScale;
use crate::verdict::{Verdict, is_same_score, text_of_score};

/// A number as the program gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// Its protocol says that it is from 0 to 1.
    Share(f64),
    /// The case's scale says what it means.
    Number(f64),
}

/// What an accepted case earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// This much of its points, from 0 to 1.
    Share(f64),
    /// These points, out of `full` if that is known.
    Points { points: f64, full: Option<f64> },
}

impl Mark {
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Share(0.0) | Self::Number(0.0))
    }

    /// What testlib printed for `quitp` or `_pc`, which it is taken to give in percent.
    pub(super) fn of_testlib(printed: &str) -> Result<Self, String> {
        let line = printed.lines().rfind(|line| line.starts_with("points ")).unwrap_or_default();
        let mark = match printed.strip_prefix(TESTLIB_PERCENT) {
            Some(rest) => number(rest.split(')').next()).map(|percent| Self::Share(percent / 100.0)),
            None => number(line.split_whitespace().nth(1)).map(Self::Number),
        };
        mark.ok_or_else(|| "gave a score, but no number for it".into())
    }

    pub(super) fn of_cms(stdout: &str) -> Result<Self, String> {
        let share = number(stdout.lines().next()).map(Self::Share);
        share.ok_or_else(|| "did not print a share from 0 to 1 as the first line of stdout".into())
    }

    /// From the contents of `score.txt` and `score_multiplier.txt`.
    pub(super) fn of_icpc(score: Option<String>, multiplier: Option<String>) -> Result<Option<Self>, String> {
        let read = |name: &str, text: String| number(Some(&text)).ok_or(format!("wrote no number in {name}"));
        Ok(match (score, multiplier) {
            (None, None) => None,
            (Some(text), None) => Some(Self::Number(read(ICPC_SCORE, text)?)),
            (None, Some(text)) => Some(Self::Share(read(ICPC_MULTIPLIER, text)?)),
            (Some(_), Some(_)) => return Err(format!("wrote both {ICPC_SCORE} and {ICPC_MULTIPLIER}")),
        })
    }
}

pub(super) const TESTLIB_PERCENT: &str = "partially correct (";
pub(super) const ICPC_SCORE: &str = "score.txt";
pub(super) const ICPC_MULTIPLIER: &str = "score_multiplier.txt";

fn number(text: Option<&str>) -> Option<f64> {
    text?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Award {
    pub const FULL: Self = Self::Share(1.0);

    /// For an output that was accepted. `Err` says how the program that gave the mark is at fault.
    pub fn of(mark: Option<Mark>, scale: ScoreScale) -> Result<Self, String> {
        match (scale, mark) {
            (ScoreScale::Points { full }, Some(Mark::Number(points))) => Ok(Self::Points { points, full }),
            (ScoreScale::Points { .. }, _) => Err(format!("accepted, but wrote no {ICPC_SCORE}")),
            (_, None) => Ok(Self::FULL),
            (ScoreScale::PassFail, Some(_)) => {
                Err("gave a score to a case that the package lets only pass or fail".into())
            }
            // There is nothing to lose on such a case.
            (ScoreScale::OutOf(0.0), Some(Mark::Number(0.0..))) => Ok(Self::FULL),
            (ScoreScale::OutOf(most), Some(Mark::Number(points))) => match points {
                _ if is_same_score(points, most) => Ok(Self::FULL),
                _ if (0.0..most).contains(&points) => Ok(Self::Share(points / most)),
                _ => Err(format!("gave {points} points, which is outside 0 to {}", text_of_score(most))),
            },
            (_, Some(Mark::Share(share @ 0.0..=1.0) | Mark::Number(share @ 0.0..=1.0))) => {
                Ok(Self::Share(share))
            }
            (_, Some(Mark::Share(share) | Mark::Number(share))) => {
                Err(format!("gave a share of {share}, which is outside 0 to 1"))
            }
        }
    }

    pub fn verdict(self) -> Verdict {
        let is_partial = match self {
            Self::Share(share) => share < 1.0,
            Self::Points { points, full } => {
                full.is_some_and(|full| points < full && !is_same_score(points, full))
            }
        };
        if is_partial { Verdict::Partial } else { Verdict::Accepted }
    }

    /// The share, or the points.
    pub fn number(self) -> f64 {
        match self {
            Self::Share(number) | Self::Points { points: number, .. } => number,
        }
    }
}
