//! How one value, or a run of them, is written in an input.

use std::ops::Range;

use super::model::{Domain, Separator, Span};
use super::value::{Atoms, Int};
use crate::base::text::escape_line;

impl Domain {
    /// Marks a byte that is not in the alphabet.
    pub(super) const NO_SYMBOL: u8 = u8::MAX;

    /// The value that `token` spells, in range or not.
    pub(super) fn parse(&self, token: &[u8]) -> Option<Int> {
        let index = match (self, token) {
            (Self::Int { width: 0, .. }, _) => return integer(token),
            (Self::Int { width, .. }, _) => {
                let is_padded = token.len() == *width && token.iter().all(u8::is_ascii_digit);
                return integer(token).filter(|_| is_padded);
            }
            (Self::Real { digits, .. }, _) => return decimal(token, *digits),
            (Self::Word(words), _) => words.iter().position(|word| word.as_bytes() == token),
            (Self::Symbol(symbols), [symbol]) => symbols.iter().position(|known| known == symbol),
            (Self::Symbol(_), _) => None,
        };
        index.map(|index| index as Int)
    }

    pub(super) fn write(&self, value: Int, out: &mut Vec<u8>) {
        match self {
            Self::Int {
                width: width @ 1.., ..
            } => out.extend(format!("{value:0width$}").bytes()),
            Self::Int { .. } | Self::Real { digits: 0, .. } => write_integer(value, out),
            Self::Real { digits, .. } => {
                let (sign, unit, width) = (
                    if value < 0 { "-" } else { "" },
                    10_u128.pow(*digits),
                    *digits as usize,
                );
                out.extend(
                    format!(
                        "{sign}{}.{:0width$}",
                        value.unsigned_abs() / unit,
                        value.unsigned_abs() % unit
                    )
                    .bytes(),
                );
            }
            Self::Word(words) => out.extend(words[value as usize].bytes()),
            Self::Symbol(symbols) => out.push(symbols[value as usize]),
        }
    }

    /// Writes the `range` of `items`, with `gap` between them.
    pub(super) fn write_run(
        &self,
        items: &Atoms,
        range: Range<usize>,
        sep: Separator,
        out: &mut Vec<u8>,
    ) {
        let (bytes, len) = sep.bytes();
        match (self, items) {
            (Self::Symbol(symbols), Atoms::Narrow(indices)) if len < 2 => {
                let spelt = indices[range.clone()]
                    .iter()
                    .map(|index| symbols[usize::from(*index)]);
                match len {
                    0 => out.extend(spelt),
                    _ => out.extend(spelt.flat_map(|symbol| [symbol, bytes[0]])),
                }
            }
            _ => range.clone().for_each(|index| {
                self.write(items.get(index), out);
                out.extend(&bytes[..len]);
            }),
        }
        if !range.is_empty() {
            out.truncate(out.len() - len);
        }
    }

    /// How many bytes at the start of `text` spell one value, where something else may follow without a space.
    pub(super) fn prefix_len(&self, text: &[u8]) -> usize {
        let digits_from = |start: usize| {
            start
                + text
                    .iter()
                    .skip(start)
                    .take_while(|byte| byte.is_ascii_digit())
                    .count()
        };
        let whole = digits_from(usize::from(text.starts_with(b"-")));
        match self {
            Self::Int {
                width: width @ 1.., ..
            } => whole.min(*width),
            Self::Real { .. } if text.get(whole) == Some(&b'.') => digits_from(whole + 1),
            Self::Int { .. } | Self::Real { .. } => whole,
            Self::Word(words) => {
                let found = words
                    .iter()
                    .filter(|word| text.starts_with(word.as_bytes()));
                found.map(String::len).max().unwrap_or(0)
            }
            Self::Symbol(_) => usize::from(text.first().is_some_and(u8::is_ascii_graphic)),
        }
    }

    /// Whether a value may begin with `byte`.
    pub(super) fn may_start_with(&self, byte: u8) -> bool {
        match self {
            Self::Int { .. } | Self::Real { .. } => {
                byte.is_ascii_digit() || (byte == b'-' && self.span().low < 0)
            }
            Self::Word(words) => words.iter().any(|word| word.as_bytes()[0] == byte),
            Self::Symbol(symbols) => symbols.contains(&byte),
        }
    }

    /// Whether `byte`, straight after a whole value, could be taken for more of that value.
    pub(super) fn may_continue_with(&self, byte: u8) -> bool {
        match self {
            Self::Int { width, .. } => *width == 0 && byte.is_ascii_digit(),
            Self::Real { .. } => byte.is_ascii_digit() || byte == b'.',
            Self::Word(words) => words.iter().any(|short| {
                let mut rests = words.iter().filter_map(|long| long.strip_prefix(short));
                rests.any(|rest| rest.as_bytes().first() == Some(&byte))
            }),
            Self::Symbol(_) => false,
        }
    }

    pub fn spell(&self, value: Int) -> String {
        let mut out = Vec::new();
        self.write(value, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// The allowed values as an error names them, such as `1..=9` or `one of add, remove`.
    pub(super) fn describe(&self, span: Span) -> String {
        match self {
            Self::Int { .. } | Self::Real { .. } => {
                format!("{}..={}", self.spell(span.low), self.spell(span.high))
            }
            Self::Word(words) => format!("one of {}", escape_line(words.join(", "))),
            Self::Symbol(symbols) => format!("one symbol of \"{}\"", escape_line(symbols)),
        }
    }

    /// For an alphabet, the index of every byte.
    pub(super) fn symbol_indices(&self) -> Option<[u8; 256]> {
        let Self::Symbol(symbols) = self else {
            return None;
        };
        let mut indices = [Self::NO_SYMBOL; 256];
        for (index, symbol) in (0..).zip(symbols) {
            indices[usize::from(*symbol)] = index;
        }
        Some(indices)
    }
}

impl Separator {
    /// Its text, as a buffer and the length that is used.
    pub fn bytes(self) -> ([u8; 2], usize) {
        match self {
            Self::None => ([0, 0], 0),
            Self::Space => ([b' ', 0], 1),
            Self::Newline => ([b'\n', 0], 1),
            Self::Mark(mark, is_spaced) => ([mark, b' '], 1 + usize::from(is_spaced)),
        }
    }
}

pub(super) fn write_integer(value: Int, out: &mut Vec<u8>) {
    // Formatting 128 bits is several times slower, and almost never needed.
    match i64::try_from(value) {
        Ok(narrow) => out.extend(itoa::Buffer::new().format(narrow).bytes()),
        Err(_) => out.extend(itoa::Buffer::new().format(value).bytes()),
    }
}

fn integer(token: &[u8]) -> Option<Int> {
    let text = str::from_utf8(token).ok()?;
    text.parse::<i64>()
        .map(Int::from)
        .or_else(|_| text.parse())
        .ok()
}

/// `token` times ten to the power of `digits`, if that is a whole number.
pub(super) fn decimal(token: &[u8], digits: u32) -> Option<Int> {
    let text = str::from_utf8(token).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let (fraction, width) = (fraction.trim_end_matches('0'), digits as usize);
    if fraction.len() > width
        || !fraction.bytes().all(|byte| byte.is_ascii_digit())
        || !text.bytes().any(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    format!("{whole}{fraction:0<width$}").parse().ok()
}
