//! A sample as lines of tokens, and small tests on sequences of values that every stage uses.

use crate::spec::Int;
use crate::spec::model::Span;

/// Up to this many values are examples that a person chose, too few for statistics.
pub const FEW: usize = 12;

pub type Token<'a> = &'a [u8];
pub type Line<'a> = &'a [Token<'a>];

/// Every token of a text, and how many each line has. Blank lines mean nothing to the reader, so they are dropped.
pub struct Tokenised<'a> {
    tokens: Vec<Token<'a>>,
    widths: Vec<usize>,
}

impl<'a> Tokenised<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let (mut tokens, mut widths) = (Vec::new(), Vec::new());
        for line in text.split(|byte| *byte == b'\n') {
            let before = tokens.len();
            let pieces = line.split(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            tokens.extend(pieces.filter(|token| !token.is_empty()));
            widths.extend(Some(tokens.len() - before).filter(|width| *width > 0));
        }
        Self { tokens, widths }
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut rest = self.tokens.as_slice();
        let take = |width: &usize| {
            let (line, after) = rest.split_at(*width);
            rest = after;
            line
        };
        self.widths.iter().map(take).collect()
    }
}

/// The token's value, if it is an integer in its usual spelling. `007` is not: it would be written back
/// as `7`.
pub fn integer(token: Token) -> Option<Int> {
    match token {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] if token.len() <= 20 => {
            let value = str::from_utf8(token).ok()?.parse().ok()?;
            Span::WIDEST.contains(value).then_some(value)
        }
        _ => None,
    }
}

pub fn integers(tokens: &[Token]) -> Option<Vec<Int>> {
    tokens.iter().copied().map(integer).collect()
}

/// The distinct values, sorted, or `None` if there are more than `most`.
pub fn distinct_up_to<T: Ord + Copy>(
    values: impl IntoIterator<Item = T>,
    most: usize,
) -> Option<Vec<T>> {
    let mut different = Vec::new();
    for value in values {
        if let Err(place) = different.binary_search(&value) {
            if different.len() == most {
                return None;
            }
            different.insert(place, value);
        }
    }
    Some(different)
}

/// The value that all of `values` have, if there is one.
pub fn constant<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

pub fn all_differ<T: Ord>(values: impl IntoIterator<Item = T>) -> bool {
    let mut sorted: Vec<_> = values.into_iter().collect();
    sorted.sort_unstable();
    sorted.windows(2).all(|pair| pair[0] != pair[1])
}
