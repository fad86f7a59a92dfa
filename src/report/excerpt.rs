//! Parts of inputs, outputs and messages, as escaped lines that are short enough to show.

use crate::base::Blob;
use crate::base::text::{decode, escape_line, without_bom};
use crate::exec::interaction::Transcript;
use crate::problem::cases::Content;

/// The most characters of a line.
const LINE: usize = 160;
/// How much of a large text is read to show its first lines.
pub const START: usize = 1 << 12;

/// The lines of a transcript, without the middle of a long one.
pub fn transcript(transcript: &Transcript, lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(transcript.to_string().as_bytes());
    if shown.len() > lines {
        shown.splice(lines / 2..shown.len() - lines / 2, ["…".to_owned()]);
    }
    shown
}

/// The first `lines` lines of `text`, escaped.
pub fn head(text: &[u8], lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(text);
    if shown.len() > lines {
        shown.truncate(lines);
        shown.push("…".into());
    }
    shown
}

/// As [`head`], for a blob. One that cannot be read gives no lines.
pub fn head_of(blob: &Blob, lines: usize) -> Vec<String> {
    head(&blob.head(START).unwrap_or_default(), lines)
}

/// As [`head`], but the last lines.
pub fn tail(text: &[u8], lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(text);
    if shown.len() > lines {
        shown.splice(..shown.len() - lines, ["…".to_owned()]);
    }
    shown
}

/// All of an input's lines, if it has at most `lines` and none would be cut.
pub fn whole(input: &Blob, lines: usize) -> Option<Vec<String>> {
    let bytes = (input.len() <= (lines * LINE) as u64).then(|| input.bytes().ok())??;
    let text = decode(&bytes);
    let fits =
        text.trim_end().lines().count() <= lines && text.lines().all(|line| line.len() <= LINE);
    fits.then(|| escaped_lines(text.as_bytes()))
}

fn escaped_lines(text: &[u8]) -> Vec<String> {
    let escaped = |line: &[u8]| {
        let pieces: Vec<_> = line
            .trim_ascii_end()
            .split(|byte| *byte == b'\t')
            .map(escape_line)
            .collect();
        let mut line = pieces.join("\t");
        if let Some((cut, _)) = line.char_indices().nth(LINE) {
            line.replace_range(cut.., "…");
        }
        line
    };
    match text.trim_ascii_end() {
        [] => Vec::new(),
        text => text.split(|byte| *byte == b'\n').map(escaped).collect(),
    }
}

/// The start of a stored file, enough for [`head`]. `None` if it cannot be read.
pub fn start_of(content: &Content) -> Option<Vec<u8>> {
    let blob = content.open().ok()?;
    let start = blob.head(START).ok()?;
    Some(without_bom(&start).into_owned())
}
