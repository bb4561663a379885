//! What the judge can say about a case beyond its verdict. The reporters put these into words.

use super::crash::{Cause, Crash, Location};
use crate::encoding::Guess;

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    Crash(Cause),
    /// Where it crashed.
    At(Location),
    NoSanitizers,
    DebugBuildDoesNotCrash,
    NearLimit {
        resource: Resource,
        share: f64,
    },
    TooSlow(Slowness),
    /// The words are all right.
    Spacing(Spacing),
    /// One mistake accounts for every word that differs.
    Words(WordMistake),
    NothingPrinted,
    OnlyWhiteSpacePrinted,
    AnswerIsEmpty,
    Invisible {
        character: char,
        is_in_answer: bool,
    },
    /// The answer is there, among prompts or debug prints such as this one.
    OtherText {
        example: String,
    },
    LinesInAnotherOrder,
    WordsInAnotherOrder,
    /// What copying a sample from a web page leaves in it.
    CopiedFromPage {
        file: CaseFile,
        residue: Residue,
    },
    MissingLines(LineRun),
    ExtraLines(LineRun),
    /// Nothing was written to the problem's `output_file`, which has this name.
    OutputFileEmpty(String),
    /// The source does not name the problem's `input_file`.
    InputFileNotNamed(String),
    /// It uses files instead of stdin, stdout or both.
    OpensFiles {
        input: Option<FileName>,
        output: Option<FileName>,
    },
    GuessedEncoding {
        file: CaseFile,
        guess: Guess,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileName {
    Literal(String),
    /// The source puts it together, and this is how it ends.
    Ending(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Residue {
    Character(char),
    Entity(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    Time,
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseFile {
    Input,
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slowness {
    BothSidesWaited,
    Waited,
    FinishedLate,
    StillComputing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    FinalNewlineMissing,
    AnswerHasNoFinalNewline,
    LineBreakMissing,
    ExtraLineBreak,
    ExtraEmptyLine,
    EmptyLineMissing,
    BetweenWords,
    IndentMissing,
    ExtraIndent,
    LineEnds,
    TrailingSpace,
    AtEdgeOfLine,
}

/// Lines that one text has and the other lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineRun {
    /// The lines of a very large text are not counted.
    AtEnd {
        count: Option<usize>,
    },
    Inside {
        count: usize,
        line: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum WordMistake {
    LetterCase,
    Unsigned(WordPair),
    Wrapped { bits: u32, example: WordPair },
    ThroughDouble(WordPair),
    NotANumber(String),
    NegativeZero(String),
    Float { mistake: FloatMistake, has_tolerance: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub struct WordPair {
    pub expected: String,
    pub got: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatMistake {
    Exponent,
    /// They differ only in digits that a double does not hold.
    LateDigits,
    WrittenDifferently,
    RelativeError(f64),
}

impl Hint {
    pub fn of_crash(crash: &Crash) -> Vec<Self> {
        crash.cause.clone().map(Self::Crash).into_iter().chain(crash.location.clone().map(Self::At)).collect()
    }

    /// The crash that these hints tell of, if they tell of one.
    pub fn crash_among(hints: &[Self]) -> Option<Crash> {
        let mut crash = Crash::default();
        for hint in hints {
            match hint {
                Self::Crash(cause) => crash.cause = Some(cause.clone()),
                Self::At(location) => crash.location = Some(location.clone()),
                _ => {}
            }
        }
        (crash != Crash::default()).then_some(crash)
    }
}
