//! Reading an input one word at a time, and the board that it holds.

use std::ops::RangeInclusive;
use std::str::SplitWhitespace;

pub(crate) struct Words<'a>(SplitWhitespace<'a>);

impl<'a> Words<'a> {
    pub(crate) fn new(input: &'a [u8]) -> Result<Self, String> {
        let text = str::from_utf8(input).map_err(|error| error.to_string())?;
        Ok(Self(text.split_whitespace()))
    }

    pub(crate) fn word(&mut self, name: &str) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| format!("{name} is missing"))
    }

    pub(crate) fn number(&mut self, name: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
        let word = self.word(name)?;
        match word.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(format!("{name} is {word:?}, expected {range:?}")),
        }
    }

    /// Rows of `0` (free) and `1` (blocked).
    pub(crate) fn numbered_board(&mut self, rows: i32, cols: i32) -> Result<Board, String> {
        let mut free = Vec::new();
        for _ in 0..rows * cols {
            free.push(self.number("a cell", 0..=1)? == 0);
        }
        Ok(Board { rows, cols, free })
    }
}

pub(crate) struct Board {
    pub(crate) rows: i32,
    pub(crate) cols: i32,
    pub(crate) free: Vec<bool>,
}

impl Board {
    /// False outside the board.
    pub(crate) fn is_free(&self, row: i32, col: i32) -> bool {
        (0..self.rows).contains(&row)
            && (0..self.cols).contains(&col)
            && self.free[self.index(row, col)]
    }

    pub(crate) fn index(&self, row: i32, col: i32) -> usize {
        (row * self.cols + col) as usize
    }
}
