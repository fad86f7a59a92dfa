//! Demanding the exact whitespace and spelling that a judge's data has.

use super::model::Format;
use super::reader::{ReadError, quoted};
use super::value::Instance;
use crate::base::text::Position;

impl Format {
    /// Checks that `bytes`, which were read as `instance`, are written just as we would write them.
    pub fn check_layout(&self, bytes: &[u8], instance: &Instance) -> Result<(), ReadError> {
        let clean = self.render(instance);
        let (mut found, mut wanted) = (pieces(bytes), pieces(&clean));
        let mut offset = 0;
        loop {
            match (found.next(), wanted.next()) {
                (None, None) => return Ok(()),
                (Some(found), Some(wanted))
                    if found == wanted || has_fewer_decimals(found, wanted) =>
                {
                    offset += found.len()
                }
                (found, wanted) => {
                    let Position { line, column } = Position::of(bytes, offset);
                    return Err(ReadError {
                        line,
                        column,
                        message: format!(
                            "found {}, expected {}",
                            describe(found),
                            describe(wanted)
                        ),
                    });
                }
            }
        }
    }
}

/// Each token, and each byte of whitespace.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunk_by(|before, after| !before.is_ascii_whitespace() && !after.is_ascii_whitespace())
}

/// Whether `found` is `wanted` without trailing zeros after the point, as `1.5` is for `1.500`. A token
/// may hold several numbers with punctuation between them.
fn has_fewer_decimals(found: &[u8], wanted: &[u8]) -> bool {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let parts = |token| <[u8]>::chunk_by(token, |a, b| is_numeric(a) == is_numeric(b));
    let is_padding = |rest: &[u8]| rest.iter().all(|byte| matches!(byte, b'0' | b'.'));
    let is_same = |(found, wanted): (&[u8], &[u8])| {
        let point = wanted.iter().position(|byte| *byte == b'.');
        found == wanted
            || point.is_some_and(|point| found.len() >= point)
                && !found.ends_with(b".")
                && wanted.strip_prefix(found).is_some_and(is_padding)
    };
    parts(found).count() == parts(wanted).count() && parts(found).zip(parts(wanted)).all(is_same)
}

fn describe(piece: Option<&[u8]>) -> String {
    match piece {
        None => "the end of the input".into(),
        Some(b" ") => "a space".into(),
        Some(b"\t") => "a tab".into(),
        Some(b"\n") => "a line feed".into(),
        Some(b"\r") => "a carriage return".into(),
        Some([0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            "a byte-order mark".into()
        }
        Some(token) => quoted(token),
    }
}
