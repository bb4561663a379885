//! The record of what a solution and an interactor said to each other.

use std::collections::VecDeque;

const KEPT_LINES: usize = 5000;
const KEPT_LINE_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// The last lines that were said.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    pub lines: VecDeque<(Speaker, Vec<u8>)>,
    pub is_cut: bool,
    line_is_open: bool,
}

impl Dialogue {
    pub fn keep_last(&mut self, count: usize) {
        self.is_cut |= self.lines.len() > count;
        self.lines.drain(..self.lines.len().saturating_sub(count));
        self.lines.shrink_to_fit();
    }

    pub(super) fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.line_is_open || self.lines.back().is_none_or(|(last, _)| *last != speaker) {
                if self.lines.len() == KEPT_LINES {
                    self.lines.pop_front();
                    self.is_cut = true;
                }
                self.lines.push_back((speaker, Vec::new()));
            }
            let text = piece.strip_suffix(b"\n");
            self.line_is_open = text.is_none();
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(text.unwrap_or(piece).iter().take(KEPT_LINE_BYTES - line.len()));
            }
        }
    }
}
