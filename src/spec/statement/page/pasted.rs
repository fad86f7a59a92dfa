//! Text copied from a browser, where formulas come out broken over lines, doubled or flattened.

use std::cell::Cell;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{Block, CODE, CODE_END, MATH, MATH_END};

/// No formula of a statement is longer, and the search for a doubled one is quadratic.
const MAX_FORMULA: usize = 120;
/// The symbols that may be compared on one line. A rule of dashes or a row of a grid looks doubled
/// at every length, and would take minutes.
const MAX_COMPARED: usize = 200_000;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// A block for each line. Which of them are samples is known once the headings are.
pub fn blocks(text: &str) -> Vec<Block> {
    // KaTeX puts an index on a line of its own, and a subscript is followed by a zero-width space.
    static SUBSCRIPT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r" ?\n([^\n ]{1,12}) ?\n ?\u{200b}\n ?"));
    static EXPONENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(.*\w) \n([−\w+-]{1,6})\n "));
    let is_heading = |line: &str| super::heading(&Block::Line(line.to_owned())).is_some();
    let restored = SUBSCRIPT.replace_all(text, "_{$1}");
    // A short sample under a heading that ends in a space, such as "Sample Output 1 ", is no power.
    let restored =
        EXPONENT.replace_all(&restored, |found: &Captures| match is_heading(&found[1]) {
            true => found[0].to_owned(),
            false => format!("{}^{{{}}}", &found[1], &found[2]),
        });
    let is_katex = restored != text;
    let mut lines: Vec<String> = Vec::new();
    for line in restored.lines() {
        match lines.last_mut() {
            Some(last) if continues(last, line, is_katex) => *last += line,
            _ => lines.push(line.to_owned()),
        }
    }
    lines.into_iter().map(Block::Line).collect()
}

/// Whether a line was broken only by a formula. KaTeX breaks before one, and MathJax after.
fn continues(last: &str, line: &str, is_katex: bool) -> bool {
    let is_data = |text: &str| {
        text.chars()
            .all(|it| it.is_ascii_digit() || " -.".contains(it))
    };
    if line.trim().is_empty() || super::heading(&Block::Line(last.to_owned())).is_some() {
        return false;
    }
    if is_katex {
        return !last.trim().is_empty()
            && (last.ends_with([' ', '('])
                || last.ends_with(|it| ('ぁ'..='鿿').contains(&it))
                    && line.starts_with(|it: char| it.is_ascii_alphanumeric()))
            && !(is_data(last) && (is_data(line) || is_prose(line)))
            && super::heading(&Block::Line(line.to_owned())).is_none();
    }
    let starts_mid_sentence = line.starts_with([' ', '\u{a0}', ')', ',', ';'])
        || line == "."
        || line.starts_with(". ")
        || line.starts_with("-th");
    let has_words = is_prose(last)
        || (last.contains(' ') && last.contains(char::is_lowercase) && is_prose(line));
    starts_mid_sentence && has_words && !last.ends_with(['.', ':'])
}

/// Whether a line reads as words rather than as data or as a format.
pub fn is_prose(line: &str) -> bool {
    let is_word = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ':']);
        word.len() > 1 && word.chars().all(|symbol| symbol.is_ascii_alphabetic())
    };
    line.split(' ').filter(is_word).count() >= 3
        || line
            .chars()
            .filter(|it| ('\u{3040}'..MATH).contains(it))
            .count()
            >= 3
}

/// A formula without what differs between its typeset and its source form.
fn essence(formula: &[char]) -> String {
    let plain = super::tex::plain(&formula.iter().collect::<String>());
    let kept = |symbol: &char| !" _^{}\u{200b}".contains(*symbol);
    plain.chars().filter(kept).collect()
}

/// Keeps one copy of each formula that was copied twice, as `1≤n≤1051≤n≤105`, or with its source,
/// as `1≤n≤1051 \le n \le 10^5` with perhaps a third copy after it.
pub fn undoubled(line: &str) -> String {
    let chars: Vec<char> = line.chars().collect();
    let (mut out, mut at) = (String::new(), 0);
    let compared = Cell::new(0);
    while at < chars.len() {
        let is_thousands =
            matches!(chars[..at], [.., '0'..='9', ',' | '.']) && chars[at].is_ascii_digit();
        let starts_word = at == 0 || !(chars[at - 1].is_ascii_alphanumeric() || is_thousands);
        let may_start = starts_word && compared.get() < MAX_COMPARED;
        match may_start
            .then(|| doubled(&chars[at..], &compared))
            .flatten()
        {
            Some((formula, length)) => {
                out += &format!("{MATH}{formula}{MATH_END}");
                at += length;
            }
            None => {
                out.push(chars[at]);
                at += 1;
            }
        }
    }
    out
}

/// The best copy of a doubled formula at the start of `text`, and the length of all its copies.
fn doubled(text: &[char], compared: &Cell<usize>) -> Option<(String, usize)> {
    let word = text.iter().take(MAX_FORMULA).take_while(|it| **it != ' ');
    let ends_word = |at: usize| !text.get(at).is_some_and(char::is_ascii_alphanumeric);
    (1..=word.count()).rev().find_map(|first| {
        let next = *text.get(first)?;
        if next != text[0] && next != '\\' && !"−∣".contains(text[0]) {
            return None;
        }
        let typeset = essence(&text[..first]);
        let longest = (text.len() - first).min(4 * first + 8);
        let copy = |from: usize, length: usize| {
            compared.set(compared.get() + length);
            compared.get() < MAX_COMPARED
                && (text.get(from..from + length)).is_some_and(|part| essence(part) == typeset)
        };
        (first..=longest).rev().find_map(|second| {
            let end = first + second;
            if text[end - 1] == ' ' || !copy(first, second) {
                return None;
            }
            let third = (first..first + 8).rev().find(|length| {
                copy(end, *length) && text[end + length - 1] != ' ' && ends_word(end + length)
            });
            // "11" and "100100" are numbers in their own right, and "((" is no formula.
            let is_formula = typeset.contains(|it: char| it.is_alphabetic() || "≤<×".contains(it))
                || second > first
                || (third.is_some() && !typeset.is_empty());
            let is_word = first > 1 && text[..end].iter().all(char::is_ascii_lowercase);
            let end = end + third.unwrap_or(0);
            (is_formula && (!is_word || first == 2) && ends_word(end))
                .then(|| (text[first..first + second].iter().collect(), end))
        })
    })
}

/// Whether most formulas of the text stand twice.
pub fn is_doubled(text: &str) -> bool {
    let relations = text.lines().filter(|line| line.contains(['≤', '<']));
    relations.take(5).any(|line| {
        let once = undoubled(line);
        (once.split(MATH).skip(1)).any(|part| {
            let formula = part.split(MATH_END).next().unwrap_or_default();
            formula.contains(['≤', '<', '\\'])
        })
    })
}

/// Marks the symbols in "is . or #", which lost their font.
pub fn with_symbols_marked(line: &str) -> String {
    static SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(\b(?:is|of|or|and|either)|[,はとか]) ([.#*@?])([ ,]|\. |\.?$)")
    });
    // Neighbours share the comma between them, so one pass finds only every other one.
    let marked = format!("$1 {CODE}$2{CODE_END}$3");
    SYMBOL
        .replace_all(&SYMBOL.replace_all(line, &marked), &marked)
        .into_owned()
}
