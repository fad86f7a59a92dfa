//! Reading examples out of what people already have: posts, statements and other tools' files.

mod details;
mod json;
mod lines;
mod pasted;
#[cfg(test)]
mod tests;
mod topcoder;

use crate::base::{Blob, Error, Result, text};
pub use details::{Batch, Details};
pub use json::read as read_companion;
pub use topcoder::Literal;

/// The largest file that is searched for examples.
pub const MAX_BYTES: u64 = 16 << 20;
const MAX_LINES: usize = 1_000_000;

/// Whether a text is a legal input of the problem.
pub type IsValid<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Debug, Default)]
pub struct Found {
    pub examples: Vec<Example>,
    /// What looked like an example, or part of one, and could not be used.
    pub left_out: Vec<Remark>,
    /// Where the text could be read in two ways.
    pub doubts: Vec<Remark>,
    /// How many lines are in no example, labels aside.
    pub other_lines: usize,
    /// The class that a TopCoder statement asks for.
    pub class: Option<String>,
    pub details: Details,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// Such as `line 12` or `test 3`.
    pub place: String,
    pub input: Input,
    pub answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Text(String),
    /// The arguments of a TopCoder method.
    Arguments(Vec<Literal>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub place: String,
    pub text: String,
}

impl Remark {
    fn at_line(line: usize, text: impl Into<String>) -> Self {
        Self {
            place: format!("line {line}"),
            text: text.into(),
        }
    }
}

/// Finds the examples in `file`, which errors call `name`. `is_valid` settles where an input begins.
pub fn read(file: &Blob, name: &str, is_valid: Option<IsValid>) -> Result<Found> {
    if file.len() > MAX_BYTES {
        return Err(Error::Input(format!(
            "{name}: larger than the limit of 16 MiB for importing"
        )));
    }
    let text = text::decode(&file.bytes()?);
    if text.contains('\0') {
        return Err(Error::Input(format!(
            "{name}: not text; save it as plain text in UTF-8"
        )));
    }
    let text = plain(&text);
    if text.lines().count() > MAX_LINES {
        return Err(Error::Input(format!(
            "{name}: longer than the limit of {MAX_LINES} lines for importing"
        )));
    }
    if let Some(json) = json::within(&text) {
        return match json::read(&json) {
            Ok(found) if found.details.is_interactive => Err(Error::Input(format!(
                "{name}: the problem is interactive, so its tests are dialogues and not cases"
            ))),
            read => read.map_err(|cause| Error::Input(format!("{name}: {cause}"))),
        };
    }
    let found = topcoder::read(&text);
    if found.examples.is_empty() && found.left_out.is_empty() {
        return Ok(pasted::read(&text, is_valid));
    }
    Ok(found)
}

/// With line feeds, and without the spaces and invisible marks that web pages add.
fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let characters = text.chars().filter_map(|character| match character {
        '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{1a}' => None,
        '\r' | '\u{2028}' | '\u{2029}' | '\n' => Some('\n'),
        '\u{2212}' => Some('-'),
        '\t' => Some('\t'),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    });
    characters.collect()
}

/// A case's text: no spaces at line ends, no blank lines at the end, and a final line feed.
fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines {
        text.extend([line.trim_end(), "\n"]);
    }
    text.truncate(text.trim_end().len());
    if !text.is_empty() {
        text.push('\n');
    }
    text
}
