//! Reading any part of an output, a bounded piece at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use crate::base::{Blob, Context, Result, interrupt, text};

/// The most that is read at once.
pub const CHUNK: u64 = 1 << 16;

/// A range of byte offsets in a [`Text`].
pub type Span = Range<u64>;

/// What separates tokens: the spaces of C's `isspace`, as on judges.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[derive(Clone, Copy)]
pub struct Text<'a> {
    blob: &'a Blob,
    start: u64,
    len: u64,
}

impl<'a> Text<'a> {
    pub fn whole(blob: &'a Blob) -> Self {
        Self {
            blob,
            start: 0,
            len: blob.len(),
        }
    }

    /// Without a UTF-8 byte-order mark.
    pub fn after_mark(blob: &'a Blob) -> Result<Self> {
        let start = if *blob.head(3)? == *b"\xef\xbb\xbf" {
            3
        } else {
            0
        };
        Ok(Self {
            blob,
            start,
            len: blob.len() - start,
        })
    }

    pub fn len(self) -> u64 {
        self.len
    }

    /// The start of `span`: as much as the text has, up to one chunk.
    pub fn read(self, span: Span) -> Result<Cow<'a, [u8]>> {
        let from = span.start.min(self.len);
        let len = (span.end.clamp(from, self.len) - from).min(CHUNK) as usize;
        interrupt::check()?;
        self.blob.slice(self.start + from, len)
    }

    /// The pieces of `span`, each with its offset.
    fn chunks(self, span: Span) -> impl DoubleEndedIterator<Item = Result<(u64, Cow<'a, [u8]>)>> {
        let count = span.end.saturating_sub(span.start).div_ceil(CHUNK);
        (0..count).map(move |index| {
            let at = span.start + index * CHUNK;
            Ok((at, self.read(at..span.end)?))
        })
    }

    pub fn count_newlines(self, span: Span) -> Result<u64> {
        self.chunks(span)
            .map(|chunk| Ok(memchr::memchr_iter(b'\n', &chunk?.1).count() as u64))
            .sum()
    }

    /// Where the line that holds `offset` starts.
    pub fn line_start(self, offset: u64) -> Result<u64> {
        for chunk in self.chunks(0..offset).rev() {
            let (at, bytes) = chunk?;
            if let Some(index) = memchr::memrchr(b'\n', &bytes) {
                return Ok(at + index as u64 + 1);
            }
        }
        Ok(0)
    }

    /// The offset after the `count`th line feed from `offset`, or the end of the text.
    pub fn skip_lines(self, offset: u64, mut count: u64) -> Result<u64> {
        if count == 0 {
            return Ok(offset);
        }
        for chunk in self.chunks(offset..self.len) {
            let (at, bytes) = chunk?;
            for index in memchr::memchr_iter(b'\n', &bytes) {
                count -= 1;
                if count == 0 {
                    return Ok(at + index as u64 + 1);
                }
            }
        }
        Ok(self.len)
    }

    /// `span` without the spaces at its end.
    pub fn trim_end(self, span: Span) -> Result<Span> {
        for chunk in self.chunks(span.clone()).rev() {
            let (at, bytes) = chunk?;
            if let Some(index) = bytes.iter().rposition(|&byte| !is_space(byte)) {
                return Ok(span.start..at + index as u64 + 1);
            }
        }
        Ok(span.start..span.start)
    }

    /// `offset`, moved back to the start of the UTF-8 character that it falls in.
    pub fn char_start(self, offset: u64) -> Result<u64> {
        let from = offset.saturating_sub(3);
        let bytes = self.read(from..offset + 1)?;
        let inside = bytes.len() as u64 > offset - from;
        let start = bytes.iter().rposition(|byte| !(0x80..0xc0).contains(byte));
        Ok(match start {
            Some(index) if inside && bytes[index] >= 0xc0 => from + index as u64,
            _ => offset,
        })
    }
}

/// How many bytes two spans have in common at their start.
pub fn common_prefix(one: (Text, Span), other: (Text, Span), ignore_case: bool) -> Result<u64> {
    let mut common = 0;
    for (left, right) in one.0.chunks(one.1).zip(other.0.chunks(other.1)) {
        let (left, right) = (left?.1, right?.1);
        if left == right {
            common += left.len() as u64;
            continue;
        }
        let same = |(a, b): &(&u8, &u8)| a == b || (ignore_case && a.eq_ignore_ascii_case(b));
        let count = left.iter().zip(right.iter()).take_while(same).count() as u64;
        common += count;
        if count < CHUNK {
            break;
        }
    }
    Ok(common)
}

/// UTF-16 with a byte-order mark, as PowerShell writes it, turned into UTF-8. Anything else as it is.
pub fn from_utf16(blob: &Blob) -> Result<Blob> {
    let encoding = match Encoding::for_bom(&blob.head(2)?) {
        Some((encoding, _)) if encoding != UTF_8 => encoding,
        _ => return Ok(blob.clone()),
    };
    if let Blob::Memory(bytes) = blob {
        return Ok(text::without_bom(bytes).into_owned().into());
    }
    let failed = || "cannot write a temporary file";
    let mut file: File = tempfile::tempfile().or_judge(failed)?;
    let mut decoder = encoding.new_decoder_with_bom_removal();
    // Two bytes of UTF-16 become at most three of UTF-8.
    let mut decoded = vec![0; 2 * CHUNK as usize];
    let mut len = 0;
    for chunk in Text::whole(blob).chunks(0..blob.len()) {
        let (at, bytes) = chunk?;
        let last = at + CHUNK >= blob.len();
        let (_, _, written, _) = decoder.decode_to_utf8(&bytes, &mut decoded, last);
        file.write_all(&decoded[..written]).or_judge(failed)?;
        len += written as u64;
    }
    Blob::from_file(file, len).or_judge(failed)
}
