//! Gives a program's output the line ends that it would have on a site's Linux machine.

use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt;

const PIECE: usize = 256 * 1024;

/// Turns CRLF back into LF, in place. C, C++, Python, Java and C# all write it for a plain newline.
pub fn undo_text_mode(file: &File) -> io::Result<()> {
    let length = file.metadata()?.len();
    let mut buffer = vec![0; length.min(PIECE as u64) as usize];
    let mut read = 0;
    let mut written = 0;
    while read < length {
        let mut count = file.seek_read(&mut buffer, read)?;
        if count == 0 {
            break;
        } else if count > 1 && buffer[count - 1] == b'\r' {
            // Its LF may start the next piece.
            count -= 1;
        }
        let kept = drop_carriage_returns(&mut buffer[..count]);
        if (kept < count || written < read) && file.seek_write(&buffer[..kept], written)? < kept {
            return Err(io::ErrorKind::WriteZero.into());
        }
        read += count as u64;
        written += kept as u64;
    }
    if written < length { file.set_len(written) } else { Ok(()) }
}

/// Drops each CR that an LF follows, and returns the new length.
fn drop_carriage_returns(bytes: &mut [u8]) -> usize {
    let mut from = 0;
    let mut to = 0;
    let finder = memchr::memmem::Finder::new(b"\r\n");
    while from < bytes.len() {
        let end = finder.find(&bytes[from..]).map_or(bytes.len(), |found| from + found);
        bytes.copy_within(from..end, to);
        to += end - from;
        from = end + 1;
    }
    to
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek, Write};

    use super::*;

    #[test]
    fn only_a_cr_before_an_lf_is_dropped_wherever_the_pieces_end() {
        for padding in [0, 1].into_iter().chain(PIECE - 8..=PIECE) {
            for tail in ["", "\r", "\r\n", "a\r\r\nb\rc\n\r\n\r"] {
                let (text, mut result) = ("x".repeat(padding) + tail, String::new());
                let mut file = tempfile::tempfile().unwrap();
                file.write_all(text.as_bytes()).unwrap();
                undo_text_mode(&file).unwrap();
                file.rewind().and_then(|()| file.read_to_string(&mut result)).unwrap();
                assert!(result == text.replace("\r\n", "\n"), "{tail:?} after {padding} bytes");
            }
        }
    }
}
