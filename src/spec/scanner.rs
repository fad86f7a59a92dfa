//! Splitting an input into tokens and lines, whatever whitespace it was saved with.

use std::borrow::Cow;

use crate::base::text::{self, Position};

/// The bytes without a byte-order mark, with every Unicode space made a plain one and every line end a
/// line feed.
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

#[derive(Clone)]
pub struct Scanner<'a> {
    whole: &'a [u8],
    rest: &'a [u8],
    /// The line of the next byte, from one.
    pub line: usize,
    /// The line of the last token, or zero before the first.
    pub token_line: usize,
    /// How many bytes were left where the last token began.
    left_at_token: usize,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

impl<'a> Scanner<'a> {
    pub fn new(normalised: &'a [u8]) -> Self {
        Self {
            whole: normalised,
            rest: normalised,
            line: 1,
            token_line: 0,
            left_at_token: normalised.len(),
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The column of the next byte, from one.
    pub fn column(&self) -> usize {
        Position::of(self.whole, self.whole.len() - self.rest.len()).column
    }

    /// The column at which the last token began.
    pub fn token_column(&self) -> usize {
        Position::of(self.whole, self.whole.len() - self.left_at_token).column
    }

    /// Moves to the next token, on whichever line it is.
    pub fn skip_lines(&mut self) {
        while let [byte, rest @ ..] = self.rest {
            match byte {
                b'\n' => self.line += 1,
                _ if is_space(*byte) => {}
                _ => break,
            }
            self.rest = rest;
        }
    }

    /// Moves past spaces, and says whether the current line has nothing more.
    pub fn at_line_end(&mut self) -> bool {
        let spaces = self.rest.iter().take_while(|byte| is_space(**byte)).count();
        self.rest = &self.rest[spaces..];
        self.rest.first().is_none_or(|byte| *byte == b'\n')
    }

    /// The next token, if the current line has one more.
    pub fn token(&mut self) -> Option<&'a [u8]> {
        self.prefix(|_| 0)
    }

    /// Skips spaces, and takes the number of bytes that `measure` returns. If that is zero, takes the
    /// whole token.
    pub fn prefix(&mut self, measure: impl FnOnce(&[u8]) -> usize) -> Option<&'a [u8]> {
        if self.at_line_end() {
            return None;
        }
        let len = match measure(self.rest) {
            0 => self
                .rest
                .iter()
                .take_while(|byte| !is_space(**byte) && **byte != b'\n')
                .count(),
            len => len,
        };
        Some(self.take(len))
    }

    /// All of the current line, with the spaces at its start that were skipped and those at its end.
    pub fn whole_line(&mut self) -> Option<&'a [u8]> {
        let done = &self.whole[..self.whole.len() - self.rest.len()];
        self.rest = &self.whole[memchr::memrchr(b'\n', done).map_or(0, |end| end + 1)..];
        let len = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        (len > 0).then(|| self.take(len))
    }

    /// Takes `mark` if it comes next on the current line.
    pub fn eat(&mut self, mark: u8) -> bool {
        !self.at_line_end() && self.rest[0] == mark && !self.take(1).is_empty()
    }

    /// The next `len` bytes, which must lie on one line.
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        self.left_at_token = self.rest.len();
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        self.token_line = self.line;
        taken
    }
}
