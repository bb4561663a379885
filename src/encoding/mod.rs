//! Turns files as editors save them into UTF-8 with LF line ends and a final newline.
//!
//! A *legacy* text is one that is neither UTF-8 nor UTF-16, so that its encoding must be stated or guessed.

mod cleaning;
mod guess;
mod of_problem;

use encoding_rs::{EUC_KR, Encoding, UTF_8};
use serde::Deserialize;

pub use cleaning::Cleaning;
pub use guess::{Certainty, EncodingDoubt, Guess};
pub use of_problem::{CaseText, ProblemEncoding};

use self::guess::TextForm;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// How a problem's files are saved: the `encoding` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum CaseEncoding {
    #[default]
    Unstated,
    Stated(&'static Encoding),
    /// The files are not text in any one encoding, and reach the program as they are.
    Bytes,
}

impl TryFrom<String> for CaseEncoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        if label.eq_ignore_ascii_case("bytes") {
            return Ok(Self::Bytes);
        }
        named(&label).map(Self::Stated).ok_or_else(|| {
            format!("`{label}` is not an encoding; use one such as \"utf-8\", \"euc-kr\" or \"windows-1251\", or \"bytes\"")
        })
    }
}

/// The encoding with this WHATWG label. The standard lacks `cp949`, which is what Korean users call theirs.
pub fn named(label: &str) -> Option<&'static Encoding> {
    if label.eq_ignore_ascii_case("cp949") {
        return Some(EUC_KR);
    }
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// What a legacy text shows of its encoding by itself. `None` for any other text.
pub fn guess(bytes: &[u8]) -> Option<Guess> {
    match TextForm::of(bytes) {
        TextForm::Legacy(sample) => Some(Guess::of(&sample)),
        TextForm::Unicode(_) => None,
    }
}

/// Text, in the encoding that is `declared` for it or else the one detected. Line ends are kept.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> String {
    let encoding = declared.unwrap_or_else(|| match TextForm::of(bytes) {
        TextForm::Legacy(sample) => Guess::of(&sample).encoding,
        TextForm::Unicode(encoding) => encoding.unwrap_or(UTF_8),
    });
    encoding.decode(bytes).0.into_owned()
}

/// The text of a settings file or a source, with LF line ends.
pub fn clean_text(bytes: &[u8]) -> String {
    let text = decode(bytes, None).into_bytes();
    String::from_utf8(Cleaning::LineEnds.apply(text)).expect("only line ends have changed")
}

/// As [`clean_text`], but a legacy text keeps its bytes.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    Cleaning::Unicode.apply(bytes.to_vec())
}
