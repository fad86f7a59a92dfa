//! Reading numbers and grids straight from an input's bytes.
//!
//! Users' inputs are validated, with better messages, before they get here. The checks below only
//! keep a solver from answering, or panicking on, something that is not a case.

use std::ops::RangeInclusive;

use super::grid::{Cell, Grid};

/// A problem's input, as its solver holds it.
pub trait Parse: Default {
    /// Replaces `self` with `input`, and keeps its buffers.
    fn read(&mut self, input: &[u8]) -> Result<(), String>;

    fn parse(input: &[u8]) -> Result<Self, String> {
        let mut parsed = Self::default();
        parsed.read(input).map(|()| parsed)
    }
}

pub struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { rest: input }
    }

    pub fn int(&mut self, name: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
        self.skip_space();
        let sign = match self.rest.first() {
            Some(b'-') => -1,
            _ => 1,
        };
        if let [b'-' | b'+', digits @ ..] = self.rest {
            self.rest = digits;
        }
        let mut magnitude = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            let tens = magnitude.unwrap_or(0_i32).saturating_mul(10);
            magnitude = Some(tens.saturating_add(i32::from(digit - b'0')));
            self.rest = rest;
        }
        magnitude
            .map(|magnitude| sign * magnitude)
            .filter(|value| range.contains(value) && self.at_gap())
            .ok_or_else(|| format!("{name} is not an integer in {range:?}"))
    }

    /// A number from 1 to `max`.
    pub fn size(&mut self, name: &str, max: usize) -> Result<usize, String> {
        Ok(self.int(name, 1..=max as i32)? as usize)
    }

    /// The row and column, counted from `base`, of a free cell.
    pub fn free_cell(&mut self, name: &str, grid: &Grid, base: i32) -> Result<Cell, String> {
        let row = (self.int(name, base..=base + grid.rows as i32 - 1)? - base) as usize;
        let col = (self.int(name, base..=base + grid.cols as i32 - 1)? - base) as usize;
        Some(Cell { row, col })
            .filter(|&cell| grid.is_free(cell))
            .ok_or_else(|| format!("{name} is blocked"))
    }

    /// Cells written as `0` and `1` with space between them.
    pub fn spaced_grid(&mut self, grid: &mut Grid, rows: usize, cols: usize) -> Result<(), String> {
        for line in grid.reshape(rows, cols) {
            self.skip_space();
            if !self.evenly_spaced(line) {
                for wall in line {
                    *wall = self.int("a cell", 0..=1)? as u8;
                }
            }
        }
        Ok(())
    }

    /// Reads a row that takes exactly two bytes a cell, in a loop with no branch, which vectorises.
    fn evenly_spaced(&mut self, line: &mut [u8]) -> bool {
        let Some((text, rest)) = self.rest.split_at_checked(2 * line.len()) else {
            return false;
        };
        let mut regular = true;
        for (wall, &pair) in line.iter_mut().zip(text.as_chunks().0) {
            let pair = u16::from_le_bytes(pair);
            *wall = pair as u8 & 1;
            regular &= (pair & 0xfe == u16::from(b'0')) & is_space((pair >> 8) as u8);
        }
        if regular {
            self.rest = rest;
        }
        regular
    }

    /// Rows written as words of `.` and `X`.
    pub fn word_grid(&mut self, grid: &mut Grid, rows: usize, cols: usize) -> Result<(), String> {
        let malformed = || format!("a row is not {cols} of `.` and `X`");
        for line in grid.reshape(rows, cols) {
            self.skip_space();
            let text = self.rest.split_off(..cols).ok_or_else(malformed)?;
            let mut regular = self.at_gap();
            for (wall, &symbol) in line.iter_mut().zip(text) {
                *wall = u8::from(symbol == b'X');
                regular &= (symbol == b'X') | (symbol == b'.');
            }
            if !regular {
                return Err(malformed());
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), String> {
        self.skip_space();
        match self.rest {
            [] => Ok(()),
            _ => Err("there is more after the end of the input".into()),
        }
    }

    fn at_gap(&self) -> bool {
        self.rest.first().is_none_or(|&byte| is_space(byte))
    }

    fn skip_space(&mut self) {
        while let [byte, rest @ ..] = self.rest
            && is_space(*byte)
        {
            self.rest = rest;
        }
    }
}

fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// The line to print: a number of moves, or -1 where there is no way.
pub fn answer(moves: Option<u32>) -> Vec<u8> {
    let mut digits = itoa::Buffer::new();
    let number = moves.map_or("-1", |moves| digits.format(moves));
    [number.as_bytes(), b"\n"].concat()
}
