//! How one value is written in an input.

use super::model::{Domain, Span};
use super::value::Int;
use crate::base::text::escape_line;

impl Domain {
    /// Marks a byte that is not in the alphabet.
    pub(super) const NO_SYMBOL: u8 = u8::MAX;

    /// The value that `token` spells, in range or not.
    pub(super) fn parse(&self, token: &[u8]) -> Option<Int> {
        let index = match (self, token) {
            (Self::Int { .. }, _) => return integer(token),
            (Self::Real { digits, .. }, _) => return decimal(token, *digits),
            (Self::Word(words), _) => words.iter().position(|word| word.as_bytes() == token),
            (Self::Symbol(symbols), [symbol]) => symbols.iter().position(|known| known == symbol),
            (Self::Symbol(_), _) => None,
        };
        index.map(|index| index as Int)
    }

    pub(super) fn write(&self, value: Int, out: &mut Vec<u8>) {
        match self {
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

    pub fn spell(&self, value: Int) -> String {
        let mut out = Vec::new();
        self.write(value, &mut out);
        String::from_utf8_lossy(&out).into_owned()
    }

    /// What an error says was expected.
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
