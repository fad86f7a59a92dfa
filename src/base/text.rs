//! Decoding users' text, and escaping it so that it is safe to show.

use std::borrow::Cow;
use std::fmt::{self, Write};

use encoding_rs::{EUC_KR, Encoding, UTF_8};

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes stay as they are.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, mark)) => {
            let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
            Cow::Owned(text.into_owned().into_bytes())
        }
    }
}

/// Decodes a text file: by its byte-order mark, or else as UTF-8, or else as CP949, which Korean Windows
/// uses.
pub fn decode(bytes: &[u8]) -> String {
    match String::from_utf8(without_bom(bytes).into_owned()) {
        Ok(text) => text,
        Err(error) => EUC_KR.decode(error.as_bytes()).0.into_owned(),
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// Splits a command into words as a Unix shell does. `None` if a quote is never closed.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(command);
    }
    // On Windows a backslash separates folders and escapes nothing. Hide it from the splitter as a NUL,
    // which no command contains.
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A place in a file, shown as the `line:column` that editors follow. Both count from one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    /// In characters.
    pub column: usize,
}

impl Position {
    pub fn of(text: &[u8], offset: usize) -> Self {
        let before = &text[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: String::from_utf8_lossy(&before[start..]).chars().count() + 1,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The text as one line that is safe for a terminal: control characters, invisible ones and invalid
/// UTF-8 are escaped. Escaping it again changes nothing.
pub fn escape_line(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &[])
}

/// As [`escape_line`], but line feeds and tabs are kept.
pub fn escape_block(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &['\n', '\t'])
}

fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                _ if kept.contains(&character) => shown.push(character),
                '\0' | '\t' | '\n' | '\r' => shown.extend(character.escape_debug()),
                _ if character.is_ascii_control() => {
                    _ = write!(shown, "\\x{:02x}", character as u8)
                }
                _ if is_invisible(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Controls, spaces other than the plain one, and marks that hide or reorder text.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(
            character,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
                | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The known word that `word` is most likely a misspelling of, if any is close.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&word.to_lowercase(), &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// `words` as a command line that a shell reads back as they are.
pub fn join_command(words: &[String]) -> String {
    if cfg!(windows) {
        return Vec::from_iter(words.iter().map(|word| quoted_for_windows(word))).join(" ");
    }
    let quoter = shlex::Quoter::new().allow_nul(true);
    (quoter.join(words.iter().map(String::as_str))).unwrap_or_default()
}

/// Double quotes suit both `cmd` and PowerShell. A word that either would expand inside them gets
/// PowerShell's single quotes.
fn quoted_for_windows(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || r"\/.:_-+".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(['"', '$', '`', '%', '“', '”', '„']) || word.ends_with('\\') {
        let doubled = |it| std::iter::repeat_n(it, 1 + usize::from("'‘’‚‛".contains(it)));
        format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_shells_get_their_own_quotes() {
        let words = [r"cases\풀이.cpp", r"my folder\a.cpp", "it's $x", ""];
        assert_eq!(
            words.map(quoted_for_windows),
            [words[0], r#""my folder\a.cpp""#, "'it''s $x'", r#""""#]
        );
    }

    #[test]
    fn escapes_what_could_drive_a_terminal() {
        assert_eq!(escape_line(b"a\0b\x1b[2J\xff\n"), r"a\0b\x1b[2J\xff\n");
        assert_eq!(
            escape_block("원숭이\u{a0}\u{202e}\r\n"),
            "원숭이\\u{a0}\\u{202e}\\r\n"
        );
    }

    #[test]
    fn columns_count_characters() {
        assert_eq!(Position::of("a\n답: x".as_bytes(), 7).to_string(), "2:4");
    }

    #[test]
    fn a_backslash_escapes_only_where_it_is_no_separator() {
        let path = if cfg!(windows) {
            r".\gen.exe"
        } else {
            ".gen.exe"
        };
        assert_eq!(split_command(r".\gen.exe 'a b'").unwrap(), [path, "a b"]);
    }

    #[test]
    fn decodes_marked_and_korean_text() {
        assert_eq!(decode(b"\xff\xfe4\0\n\0"), "4\n");
        assert_eq!(decode(b"\xef\xbb\xbf4"), "4");
        assert_eq!(decode(b"\xb4\xe4: 3"), "답: 3");
    }
}
