//! Turns text as editors save it into UTF-8 with LF line ends and a final newline.

use std::io::{self, Read, Seek, Write};

use encoding_rs::{DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};

const CHUNK: usize = 128 * 1024;

/// What must be done to a file to make it clean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Repair {
    /// `None` keeps the bytes as they are.
    decode: Option<&'static Encoding>,
    line_ends: bool,
}

impl Repair {
    pub fn is_needed(&self) -> bool {
        *self != Self::default()
    }

    /// Reads all of `source` to find out, and rewinds it.
    pub fn sniff(source: &mut (impl Read + Seek)) -> io::Result<Self> {
        let mut repair = Self::default();
        let (mut last, mut ascii) = (None, true);
        each_chunk(source, |chunk| {
            if last.is_none() {
                repair.decode =
                    Encoding::for_bom(chunk).map(|(encoding, _)| encoding).or_else(|| bare_utf16(chunk));
            }
            last = chunk.last().copied();
            ascii = ascii && Encoding::ascii_valid_up_to(chunk) == chunk.len();
            repair.line_ends = repair.line_ends || memchr::memchr(b'\r', chunk).is_some();
            Ok(repair.decode.is_none())
        })?;
        repair.line_ends |= last.is_some_and(|byte| byte != b'\n');
        if repair.decode.is_none() && !ascii && !is_valid(UTF_8, source)? && is_korean(source)? {
            repair.decode = Some(EUC_KR);
        }
        Ok(repair)
    }

    pub fn copy(&self, source: &mut (impl Read + Seek), target: &mut impl Write) -> io::Result<()> {
        let mut lines = LineEnds::default();
        let mut decoder = self.decode.map(Encoding::new_decoder_with_bom_removal);
        let mut decoded = String::new();
        let mut push = |chunk: &[u8], last: bool| {
            let Some(decoder) = &mut decoder else { return lines.push(chunk, target) };
            decoded.clear();
            decoded.reserve(chunk.len() * 3 + 16);
            let _ = decoder.decode_to_string(chunk, &mut decoded, last);
            lines.push(decoded.as_bytes(), target)
        };
        each_chunk(source, |chunk| push(chunk, false).map(|()| true))?;
        push(&[], true)?;
        lines.finish(target)
    }
}

pub fn clean(bytes: &[u8]) -> Vec<u8> {
    let mut source = io::Cursor::new(bytes);
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    Repair::sniff(&mut source)
        .and_then(|repair| repair.copy(&mut source, &mut cleaned))
        .expect("memory does not fail");
    cleaned
}

/// Like [`clean`], taking what is neither Unicode nor Korean as Western European.
pub fn clean_text(bytes: &[u8]) -> String {
    String::from_utf8(clean(bytes)).unwrap_or_else(|error| {
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    })
}

/// A few bytes that are not UTF-8, as Korean or else as Western European.
pub fn guess(bytes: &[u8]) -> String {
    let korean = EUC_KR.decode_without_bom_handling_and_without_replacement(bytes);
    korean.unwrap_or_else(|| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0).into_owned()
}

/// Calls `visit` until it returns false, then rewinds.
fn each_chunk(
    source: &mut (impl Read + Seek),
    mut visit: impl FnMut(&[u8]) -> io::Result<bool>,
) -> io::Result<()> {
    let mut chunk = Vec::new();
    loop {
        chunk.clear();
        let length = source.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)?;
        if length == 0 || !visit(&chunk)? || length < CHUNK {
            return source.rewind();
        }
    }
}

/// Without a byte order mark, UTF-16 shows as a zero beside each ASCII character.
fn bare_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let units = head[..head.len().min(512)].chunks_exact(2);
    let mostly = |text: usize| {
        let is_ascii =
            |unit: &&[u8]| unit[1 - text] == 0 && matches!(unit[text], b'\t' | b'\n' | b'\r' | b' '..=b'~');
        units.len() >= 2 && units.clone().filter(is_ascii).count() * 2 > units.len()
    };
    match (head.len() % 2, mostly(0), mostly(1)) {
        (0, true, _) => Some(UTF_16LE),
        (0, _, true) => Some(UTF_16BE),
        _ => None,
    }
}

fn is_valid(encoding: &'static Encoding, source: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut sink = Vec::new();
    let mut accepts = |chunk: &[u8], last| {
        sink.resize(chunk.len() * 3 + 16, 0);
        decoder.decode_to_utf8_without_replacement(chunk, &mut sink, last).0 == DecoderResult::InputEmpty
    };
    let mut valid = true;
    each_chunk(source, |chunk| {
        valid = accepts(chunk, false);
        Ok(valid)
    })?;
    Ok(valid && accepts(&[], true))
}

/// CP949's rare syllables overlap Latin-1 text, so one common character is required.
fn is_korean(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut common = false;
    each_chunk(source, |chunk| {
        common = chunk.windows(2).any(|pair| (0xa1..=0xc8).contains(&pair[0]) && pair[1] >= 0xa1);
        Ok(!common)
    })?;
    Ok(common && is_valid(EUC_KR, source)?)
}

/// Rewrites CRLF, CRCRLF and a lone CR as LF, across chunk boundaries.
#[derive(Default)]
struct LineEnds {
    pending_returns: usize,
    last: Option<u8>,
    buffer: Vec<u8>,
}

impl LineEnds {
    fn push(&mut self, chunk: &[u8], target: &mut impl Write) -> io::Result<()> {
        self.buffer.clear();
        for &byte in chunk {
            if byte == b'\r' {
                self.pending_returns += 1;
                continue;
            }
            let returns = std::mem::take(&mut self.pending_returns);
            if returns > 0 && byte != b'\n' {
                self.buffer.extend(std::iter::repeat_n(b'\n', returns));
            }
            self.buffer.push(byte);
        }
        self.last = self.buffer.last().copied().or(self.last);
        target.write_all(&self.buffer)
    }

    fn finish(self, target: &mut impl Write) -> io::Result<()> {
        let unfinished = self.last.is_some_and(|byte| byte != b'\n');
        target.write_all(&vec![b'\n'; self.pending_returns.max(usize::from(unfinished))])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn clean_files_and_unknown_encodings_are_left_alone() {
        for bytes in [&b""[..], b"1 2\n", "합\n".as_bytes(), b"\xe9t\xe9\n", b"\xc0\n", b"\xc5ke\n"] {
            assert!(!Repair::sniff(&mut io::Cursor::new(bytes)).unwrap().is_needed(), "{bytes:?}");
        }
        assert_eq!(clean(b"\xef\xbb\xbf"), b"");
    }

    #[test]
    fn a_character_or_line_end_may_straddle_two_chunks() {
        let padding = "x".repeat(CHUNK - 1);
        assert_eq!(clean(format!("{padding}\r\ny").as_bytes()), format!("{padding}\ny\n").as_bytes());
        let korean = format!("{padding}판화\n");
        assert_eq!(clean(&EUC_KR.encode(&korean).0), korean.as_bytes());
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_way_of_saving_reads_the_same(text in "([0-9a 판화]{0,6}\n){0,4}[0-9]{1,3}\n", crlf: bool, cut: bool) {
            let saved = &text[..text.len() - usize::from(cut)];
            let saved = if crlf { saved.replace('\n', "\r\n") } else { saved.to_owned() };
            let marked = format!("\u{feff}{saved}");
            let forms = [
                saved.as_bytes().to_vec(),
                marked.as_bytes().to_vec(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for form in forms {
                prop_assert_eq!(clean(&form), text.as_bytes());
            }
            // A few CP949 texts are valid UTF-8 too, and are taken as that.
            let legacy = EUC_KR.encode(&saved).0;
            if str::from_utf8(&legacy).is_err() {
                prop_assert_eq!(clean(&legacy), text.as_bytes());
            }
        }
    }
}
