//! Splitting an input into tokens and lines, whatever whitespace it was saved with.

use std::borrow::Cow;

use crate::base::text;

/// The bytes with a plain space for every odd one, and a line feed for every line end.
pub fn normalised(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = text::without_bom(bytes);
    if bytes.is_ascii() && memchr::memchr(b'\r', &bytes).is_none() {
        return bytes;
    }
    let mut plain = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut characters = chunk.valid().chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\r' if characters.peek() == Some(&'\n') => {}
                '\r' | '\n' => plain.push(b'\n'),
                '\u{200b}' | '\u{feff}' => plain.push(b' '),
                _ if character.is_whitespace() => plain.push(b' '),
                _ => plain.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        // 0xA0 is the no-break space of Windows-1252.
        plain.extend(
            chunk
                .invalid()
                .iter()
                .map(|&byte| if byte == 0xa0 { b' ' } else { byte }),
        );
    }
    Cow::Owned(plain)
}

pub struct Scanner<'a> {
    rest: &'a [u8],
    /// The line of the next byte, from one.
    pub line: usize,
    /// The line of the last token, or zero before the first.
    pub token_line: usize,
}

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

impl<'a> Scanner<'a> {
    pub fn new(normalised: &'a [u8]) -> Self {
        Self {
            rest: normalised,
            line: 1,
            token_line: 0,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Moves to the next token, on whichever line it is.
    pub fn skip_lines(&mut self) {
        while let [byte, rest @ ..] = self.rest {
            match byte {
                b'\n' => self.line += 1,
                _ if is_gap(*byte) => {}
                _ => break,
            }
            self.rest = rest;
        }
    }

    /// The next token, if the current line has one more.
    pub fn token(&mut self) -> Option<&'a [u8]> {
        let start = self
            .rest
            .iter()
            .position(|byte| !is_gap(*byte))
            .unwrap_or(self.rest.len());
        self.rest = &self.rest[start..];
        let len = self
            .rest
            .iter()
            .position(|byte| is_gap(*byte) || *byte == b'\n')
            .unwrap_or(self.rest.len());
        (len > 0).then(|| self.take(len))
    }

    /// The next `len` bytes, which must lie on one line.
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        self.token_line = self.line;
        taken
    }
}
