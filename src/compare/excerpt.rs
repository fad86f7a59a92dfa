//! The few lines of an output that surround a difference.

use std::ops::Range;

use super::Mode;
use super::text::{Span, Text};
use crate::base::Result;

const LINES_BEFORE: usize = 2;
/// More than a report shows, so that lines which only moved can be recognised.
const LINES_AFTER: usize = 12;
/// The bytes kept of a line on each side of the difference.
const REACH: u64 = 120;

#[derive(Debug, Clone)]
pub struct Excerpt {
    pub before: Vec<Line>,
    /// The line of the difference and those after it. Empty if the text ends before it.
    pub lines: Vec<Line>,
    /// The bytes of the first of `lines` that differ. Empty where something is missing.
    pub mark: Range<usize>,
    /// How many lines the whole text has.
    pub total_lines: u64,
}

#[derive(Debug, Clone)]
pub struct Line {
    pub number: u64,
    /// With its ending only where endings are compared.
    pub bytes: Vec<u8>,
    /// Whether `bytes` starts in the middle of the line.
    pub cut_before: bool,
    /// Whether the line goes on after `bytes`.
    pub cut_after: bool,
    /// The length of the whole line.
    pub len: u64,
}

impl Excerpt {
    /// The lines around `mark`. Without one, the end of the text.
    pub(super) fn around(text: Text, mode: Mode, mark: Option<Span>) -> Result<Self> {
        let trimmed = |span: Span| match mode {
            Mode::Exact => Ok(span),
            Mode::Lines | Mode::Tokens => text.trim_end(span),
        };
        let end = trimmed(0..text.len())?.end;
        let total_lines = match end {
            0 => 0,
            _ => text.count_newlines(0..end - 1)? + 1,
        };
        let mut excerpt = Self {
            before: Vec::new(),
            lines: Vec::new(),
            mark: 0..0,
            total_lines,
        };
        let Some(mark) = mark else {
            return Ok(excerpt);
        };
        let first = text.line_start(mark.start)?;
        let number = text.count_newlines(0..first)? + 1;

        let mut next = first;
        for number in (1..number).rev().take(LINES_BEFORE) {
            let start = text.line_start(next - 1)?;
            excerpt
                .before
                .insert(0, Line::read(text, number, trimmed(start..next)?, start)?);
            next = start;
        }

        let mut start = first;
        for number in (number..=total_lines).take(1 + LINES_AFTER) {
            let next = text.skip_lines(start, 1)?;
            let span = trimmed(start..next)?;
            let mut from = start;
            if start == first {
                from = text
                    .char_start(mark.start.saturating_sub(REACH))?
                    .clamp(start, span.end);
            }
            let line = Line::read(text, number, span, from)?;
            if start == first {
                let index = |offset: u64| ((offset - from) as usize).min(line.bytes.len());
                excerpt.mark = index(mark.start)..index(mark.end);
            }
            excerpt.lines.push(line);
            start = next;
        }
        Ok(excerpt)
    }
}

impl Line {
    fn read(text: Text, number: u64, span: Span, from: u64) -> Result<Self> {
        let to = text.char_start(from + 2 * REACH)?.min(span.end);
        Ok(Self {
            number,
            bytes: text.read(from..to)?.into_owned(),
            cut_before: from > span.start,
            cut_after: to < span.end,
            len: span.end - span.start,
        })
    }

    pub fn is_whole(&self) -> bool {
        !self.cut_before && !self.cut_after
    }
}
