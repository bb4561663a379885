//! A window that slides over a stream, keeping a little of what it has passed.

use std::io::{self, Read};

const WINDOW: usize = 128 * 1024;
/// How far a stream can be seen on either side of its position. No number is longer.
pub const REACH: usize = 2048;

pub struct Stream<R> {
    source: R,
    buffer: Vec<u8>,
    /// The position within `buffer`.
    at: usize,
    /// The offset in the stream of `buffer[0]`.
    base: u64,
    ended: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), at: 0, base: 0, ended: false }
    }

    /// Makes [`Self::ahead`] at least [`REACH`] long, unless the stream ends sooner.
    #[inline]
    pub fn fill(&mut self) -> io::Result<()> {
        if self.buffer.len() - self.at < REACH && !self.ended { self.refill() } else { Ok(()) }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        let passed = self.at.saturating_sub(REACH);
        self.buffer.drain(..passed);
        (self.at, self.base) = (self.at - passed, self.base + passed as u64);
        // Most outputs are tiny, so the first read is too.
        let wanted = if self.buffer.is_empty() { 2 * REACH } else { WINDOW };
        let kept = self.buffer.len();
        self.buffer.resize(kept + wanted, 0);
        let mut filled = kept;
        while filled < self.at + REACH && !self.ended {
            let length = self.source.read(&mut self.buffer[filled..])?;
            (filled, self.ended) = (filled + length, length == 0);
        }
        self.buffer.truncate(filled);
        Ok(())
    }

    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    #[inline]
    pub fn behind(&self) -> &[u8] {
        &self.buffer[self.at.saturating_sub(REACH)..self.at]
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.at += length;
    }

    pub fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// Passes the bytes that `wanted` accepts, and returns the next one.
    #[inline]
    pub fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            self.fill()?;
            match self.ahead().iter().position(|&byte| !wanted(byte)) {
                Some(length) => {
                    self.advance(length);
                    return Ok(Some(self.ahead()[0]));
                }
                None if self.ahead().is_empty() => return Ok(None),
                None => self.advance(self.ahead().len()),
            }
        }
    }
}
