//! Keeps the start and the end of a stream of any length.

use std::fs::File;
use std::io::Write;

use super::job::StderrKept;
use super::os;

pub struct Capture {
    /// The bytes to keep of each end.
    kept: usize,
    head: Vec<u8>,
    tail: Vec<u8>,
    dropped: usize,
}

impl Capture {
    pub fn new(kept: StderrKept) -> Self {
        let kept = match kept {
            StderrKept::Short => 24 * 1024,
            StderrKept::Long => 1024 * 1024,
        };
        Self { kept, head: Vec::new(), tail: Vec::new(), dropped: 0 }
    }

    /// Reads `pipe` to its end, and passes all of it on to `copy` as it comes.
    pub fn of_pipe(pipe: &File, kept: StderrKept, mut copy: impl Write) -> Self {
        let mut capture = Self::new(kept);
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = os::read_pipe(pipe, &mut buffer) {
            capture.push(&buffer[..length]);
            // The program goes on even if nobody reads the copy.
            let _ = copy.write_all(&buffer[..length]);
        }
        capture
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.kept - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > 2 * self.kept {
            self.dropped += self.tail.drain(..self.tail.len() - self.kept).len();
        }
    }

    pub fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head.extend(format!("\n[{} left out]\n", crate::text::size(self.dropped as u64)).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_passed_on_whole_while_its_ends_are_kept() {
        let text = format!("first{}last", "x".repeat(500_000));
        for (kept, is_whole) in [(StderrKept::Short, false), (StderrKept::Long, true)] {
            let (reader, mut writer) = os::pipe().unwrap();
            let written = text.clone();
            std::thread::spawn(move || writer.write_all(written.as_bytes()));
            let mut copy = Vec::new();
            let captured = Capture::of_pipe(&reader, kept, &mut copy).into_text();
            assert!(copy == text.as_bytes());
            assert!(captured.starts_with("first") && captured.ends_with("last"));
            assert_eq!(captured == text, is_whole);
        }
    }
}
