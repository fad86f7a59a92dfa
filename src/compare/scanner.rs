//! Splitting a text into tokens without holding any of them.

use std::borrow::Cow;

use super::text::{Span, Text, is_space};
use crate::base::Result;

/// A token with the gap before it. The last one of a text is empty and stands for its end.
#[derive(Debug, Clone)]
pub struct Token {
    pub gap: Span,
    pub span: Span,
    /// Counted from 1.
    pub line: u64,
    /// Its place on its line, counted from 1.
    pub place: u64,
}

impl Token {
    pub fn is_end(&self) -> bool {
        self.span.is_empty()
    }
}

pub struct Scanner<'a> {
    pub text: Text<'a>,
    chunk: Cow<'a, [u8]>,
    /// Where `chunk` starts in the text.
    base: u64,
    /// How much of `chunk` is behind us.
    used: usize,
    line: u64,
    place: u64,
}

impl<'a> Scanner<'a> {
    /// Starts at `offset`, where line number `line` begins.
    pub fn new(text: Text<'a>, offset: u64, line: u64) -> Self {
        Self {
            text,
            chunk: Cow::Borrowed(&[]),
            base: offset,
            used: 0,
            line,
            place: 0,
        }
    }

    pub fn next(&mut self) -> Result<Token> {
        let gap_start = self.base + self.used as u64;
        let mut newlines = 0;
        let start = self.skip(|byte| {
            newlines += u64::from(byte == b'\n');
            is_space(byte)
        })?;
        let end = self.skip(|byte| !is_space(byte))?;
        self.line += newlines;
        self.place = if newlines == 0 { self.place + 1 } else { 1 };
        Ok(Token {
            gap: gap_start..start,
            span: start..end,
            line: self.line,
            place: self.place,
        })
    }

    /// Passes the bytes that are `wanted`, and gives the offset reached.
    fn skip(&mut self, mut wanted: impl FnMut(u8) -> bool) -> Result<u64> {
        loop {
            if let Some(count) = self.chunk[self.used..]
                .iter()
                .position(|&byte| !wanted(byte))
            {
                self.used += count;
                return Ok(self.base + self.used as u64);
            }
            let end = self.base + self.chunk.len() as u64;
            if end >= self.text.len() {
                self.used = self.chunk.len();
                return Ok(end);
            }
            (self.chunk, self.base, self.used) = (self.text.read(end..u64::MAX)?, end, 0);
        }
    }

    /// The bytes of a span just scanned, if they are still at hand.
    pub fn held(&self, span: &Span) -> Option<&[u8]> {
        let from = span.start.checked_sub(self.base)?;
        self.chunk
            .get(from as usize..(span.end - self.base) as usize)
    }
}
