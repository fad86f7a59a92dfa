//! Restores the powers and indices that copying from a browser flattens: `105` is 10^5, and `a1` is a_1.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::pasted::{is_prose, pattern};

/// How many indexed variables are looked at. Each is then tried at every word.
const MAX_INDEXED: usize = 200;
/// Words that look like a letter with an index.
const WORDS: &str = "am an as at be by do go he if in is it me my no of on or so to up us we";

/// Whether the text has no power or index left.
pub fn is_flattened(text: &str) -> bool {
    static RAISED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\w ?\^ ?[\w{-]|\b[A-Za-z] ?_ ?[\w{]"));
    !RAISED.is_match(text)
}

/// The names that have an index somewhere in a text.
pub struct Indexed {
    lists: BTreeSet<String>,
    grids: BTreeSet<String>,
}

impl Indexed {
    pub fn new(text: &str) -> Self {
        static LIST: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\b([A-Za-z]|[A-Za-z]{4,})[01]|\b([A-Za-z])(?:ij|[ij])\b"));
        static GRID: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([A-Za-z])(?:1,\d|i,[j\d])"));
        let names = |pattern: &Regex| {
            let name = |found: Captures| Some(found.get(1).or(found.get(2))?.as_str().to_owned());
            pattern
                .captures_iter(text)
                .filter_map(name)
                .take(MAX_INDEXED)
                .collect()
        };
        Self {
            lists: names(&LIST),
            grids: names(&GRID),
        }
    }

    pub fn restored(&self, line: &str) -> String {
        let (mut out, mut rest, mut starts_word) = (String::new(), line, true);
        while let Some(first) = rest.chars().next() {
            let before = &line[..line.len() - rest.len()];
            let variable =
                (starts_word.then(|| self.variable(rest, line)).flatten()).filter(|(_, after)| {
                    let word = &rest[..rest.len() - after.len()];
                    let is_word = word.ends_with(char::is_lowercase)
                        && (word.len() > 4 && word.ends_with('s')
                            || WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word)));
                    let follows_dots = before
                        .trim_end_matches([' ', ',', '<', '≤', '+'])
                        .ends_with(['…', '.'])
                        && !matches!(before.as_bytes(), [.., b'a'..=b'z' | b')', b'.', b' ']);
                    follows_dots || !is_word || !is_prose(line)
                });
            match variable {
                Some((variable, after)) => (out, rest) = (out + &variable, after),
                None => {
                    out.push(first);
                    (rest, starts_word) =
                        (&rest[first.len_utf8()..], !first.is_ascii_alphanumeric());
                }
            }
        }
        powers(&out)
    }

    /// The variable with an index that starts the text, and what follows it.
    fn variable<'a>(&self, text: &'a str, line: &str) -> Option<(String, &'a str)> {
        self.lists.iter().rev().find_map(|name| {
            let (mut index, mut rest) = self.index(text.strip_prefix(name)?, name, line)?;
            if self.grids.contains(name)
                && let Some((column, after)) = self.column(rest, name, line)
            {
                (index, rest) = (format!("{index},{column}"), after);
            }
            // Only the next item of a joined list may touch it, as in `s1s2`.
            let is_whole = !rest.starts_with(|it: char| it.is_ascii_alphanumeric())
                || (rest.starts_with(name) && index.ends_with(|it: char| it.is_ascii_digit()));
            is_whole.then(|| (format!("{name}_{{{index}}}"), rest))
        })
    }

    /// The second index of a grid's item, which may have an index of its own.
    fn column<'a>(&self, text: &'a str, name: &str, line: &str) -> Option<(String, &'a str)> {
        let text = text.strip_prefix(',').filter(|it| !it.starts_with(name))?;
        let is_length = |(variable, _): &(String, &str)| !variable.contains(',');
        let length = self
            .lists
            .iter()
            .find(|it| !self.grids.contains(*it) && text.starts_with(*it));
        (length
            .and_then(|_| self.variable(text, line))
            .filter(is_length))
        .or_else(|| self.index(text, name, line))
    }

    fn index<'a>(&self, text: &'a str, name: &str, line: &str) -> Option<(String, &'a str)> {
        static INDEX: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(\d?[A-Za-z]\b|ij\b|[A-Z][A-Z\d]\b|\d+)( ?[-+] ?\d\b)?"));
        let found = INDEX.captures(text)?;
        // `ai+1` is the next item, but `ai-1` is the one before only beside another item of the list.
        let has_offset = found.get(2).is_some_and(|offset| {
            let is_count = !["i", "j"].contains(&&found[1]) && found[1].parse::<u64>().is_err();
            let has_sibling = line.matches(&format!("{name}{}", &found[1])).count() > 1;
            (is_count && !line.contains(['≤', '<']))
                || (found[1].parse::<u64>().is_err()
                    && (offset.as_str().contains('+') || has_sibling))
                || (is_count && line.contains(['…', '⋮']) | line.contains("..."))
        });
        let length = found[usize::from(!has_offset)].len();
        Some((text[..length].to_owned(), &text[length..]))
    }
}

fn powers(line: &str) -> String {
    static POWER: LazyLock<Regex> = LazyLock::new(|| {
        let (before, after) = (
            r"(^|[^\d,.{]|\D[,.])",
            r"($|[^\d,.]|[,.]\D|[,.]$|,\d\d?\D|,\d+ ?[≤<])",
        );
        pattern(&format!(
            r"{before}(?:(10)([3-9]|1[0-8]|-\d\d?| - \d\d?)|(2)(3[0-2]|6[0-4])){after}"
        ))
    });
    // Two neighbouring powers share the sign between them, so one pass finds only the first.
    let restored = |text: &str| {
        POWER
            .replace_all(text, "${1}${2}${4}^{$3$5}$6")
            .into_owned()
    };
    restored(&restored(line))
}
