//! Undoing what editors and web pages do to an input whose format is unknown.

use std::io::{self, BufRead, BufWriter, Write};

use crate::base::{Blob, Context, Result, interrupt};
use crate::compare::from_utf16;

const MARK: &[u8] = "\u{feff}".as_bytes();
const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

/// In UTF-8 without a byte-order mark, with line feeds for CRLF and plain spaces for no-break ones.
/// Other whitespace stays, since only the format can tell whether it matters.
pub fn clean(input: &Blob) -> Result<Blob> {
    let input = from_utf16(input)?;
    let failed = || "cannot copy an input";
    let has_mark = *input.head(MARK.len())? == *MARK;
    if !has_mark && !has_suspects(&input).or_judge(failed)? {
        return Ok(input);
    }
    interrupt::check()?;
    let mut reader = input.reader();
    if has_mark {
        reader.read_exact(&mut [0; MARK.len()]).or_judge(failed)?;
    }
    if let Blob::Memory(_) = input {
        let mut bytes = Vec::new();
        copy(reader, &mut bytes).or_judge(failed)?;
        return Ok(bytes.into());
    }
    let file = tempfile::tempfile().or_judge(failed)?;
    copy(reader, BufWriter::with_capacity(1 << 16, &file))
        .and_then(|()| file.metadata())
        .and_then(|written| Blob::from_file(file, written.len()))
        .or_judge(failed)
}

fn has_suspects(input: &Blob) -> io::Result<bool> {
    let mut reader = input.reader();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() || memchr::memchr2(b'\r', NO_BREAK_SPACE[0], chunk).is_some() {
            return Ok(!chunk.is_empty());
        }
        let len = chunk.len();
        reader.consume(len);
    }
}

fn copy(mut reader: impl BufRead, mut writer: impl Write) -> io::Result<()> {
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return writer.flush();
        }
        let suspect = memchr::memchr2(b'\r', NO_BREAK_SPACE[0], chunk);
        let plain = suspect.unwrap_or(chunk.len());
        writer.write_all(&chunk[..plain])?;
        let Some(&byte) = chunk.get(plain) else {
            reader.consume(plain);
            continue;
        };
        reader.consume(plain + 1);
        match (byte, reader.fill_buf()?.first()) {
            (b'\r', Some(b'\n')) => {}
            (first, Some(&second)) if [first, second] == NO_BREAK_SPACE => {
                writer.write_all(b" ")?;
                reader.consume(1);
            }
            _ => writer.write_all(&[byte])?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleans_in_memory_and_across_chunks() {
        // Eleven bytes, so that the pairs fall on every side of a chunk's end.
        for count in [1, 100_000] {
            let saved = format!("\u{feff}{}", "1\u{a0}°\r2  \r\n".repeat(count));
            let cleaned = clean(&Blob::drain(saved.as_bytes(), "input").unwrap()).unwrap();
            assert!(*cleaned.bytes().unwrap() == *"1 °\r2  \n".repeat(count).as_bytes());
        }
    }
}
