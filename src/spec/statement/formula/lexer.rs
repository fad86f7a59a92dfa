//! Splits a sentence into words, numbers, names and signs, whether or not its formulas are marked.

use std::ops::Range;

use crate::spec::statement::page::{CODE, CODE_END, MATH, MATH_END};

/// Words that authors also write inside formulas.
const CONNECTIVES: [&str; 8] = ["and", "or", "if", "for", "all", "is", "th", "are"];
pub const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "gcd"];
const MULTIPLIERS: [(char, usize); 5] = [('천', 3), ('만', 4), ('万', 4), ('억', 8), ('億', 8)];
const GREEK: [(char, &str); 5] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('ε', "epsilon"),
    ('θ', "theta"),
];
const MAX_QUOTED: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Word(String),
    Name(String),
    Number(String),
    Literal(String),
    Sign(char),
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub kind: Kind,
    /// Its characters in the sentence.
    pub at: Range<usize>,
    pub after_space: bool,
    /// Which of the sentence's marked formulas it stands in.
    pub formula: Option<usize>,
}

pub fn lexemes(text: &[char]) -> Vec<Lexeme> {
    let mut all: Vec<Lexeme> = Vec::new();
    let (mut at, mut after_space, mut formula) = (0, true, None);
    while at < text.len() {
        let rest = &text[at..];
        match rest[0] {
            MATH => formula = Some(at),
            MATH_END => formula = None,
            CODE_END => {}
            // The plural of a symbol: "0s" and "1's".
            '\'' | 's'
                if formula.is_none()
                    && !after_space
                    && is_plural(rest)
                    && matches!(
                        all.last().map(|it| &it.kind),
                        Some(Kind::Number(_) | Kind::Literal(_) | Kind::Name(_) | Kind::Sign('}'))
                    ) =>
            {
                at += usize::from(rest[0] == '\'');
            }
            ' ' => after_space = true,
            // The hyphen of "length-3" is no minus.
            '-' if formula.is_none()
                && !after_space
                && matches!(rest.get(1), Some(&('0'..='9' | MATH)))
                && matches!(all.last().map(|it| &it.kind), Some(Kind::Word(word)) if word.len() > 3 && word.is_ascii()) =>
            {
                after_space = true
            }
            // Nor is the dash of "two integers - n and m".
            '-' if formula.is_none()
                && rest.get(1) == Some(&' ')
                && !rest.get(2).is_some_and(char::is_ascii_digit)
                && matches!(all.last().map(|it| &it.kind), Some(Kind::Word(word)) if word.len() > 3 && word.is_ascii()) =>
            {
                all.push(Lexeme {
                    kind: Kind::Sign('—'),
                    at: at..at + 1,
                    after_space,
                    formula,
                });
            }
            _ => {
                let follows_word = !after_space && at > 0 && text[at - 1].is_ascii_alphanumeric();
                let in_index = all.len() > 1 && all[all.len() - 2].kind == Kind::Sign('_');
                let (kind, length) = lexeme(rest, formula.is_some(), follows_word, in_index);
                all.push(Lexeme {
                    kind,
                    at: at..at + length,
                    after_space,
                    formula,
                });
                after_space = false;
                at += length - 1;
            }
        }
        at += 1;
    }
    for at in 0..all.len() {
        if let Kind::Word(word) = &all[at].kind
            && is_name(word, &all[..at], &all[at + 1..])
        {
            all[at].kind = Kind::Name(word.clone());
        }
    }
    all
}

fn is_plural(text: &[char]) -> bool {
    let rest = text.strip_prefix(&['\'']).unwrap_or(text);
    rest.first() == Some(&'s')
        && !rest
            .get(1)
            .is_some_and(|next| next.is_alphanumeric() || "_'".contains(*next))
}

fn run(text: &[char], belongs: impl Fn(char) -> bool) -> String {
    text.iter().take_while(|symbol| belongs(**symbol)).collect()
}

fn lexeme(text: &[char], in_math: bool, follows_word: bool, in_index: bool) -> (Kind, usize) {
    let ends_word = |at: usize| !text.get(at).is_some_and(char::is_ascii_alphanumeric);
    match *text {
        [CODE, ..] => quoted(text, CODE_END, usize::MAX).unwrap_or((Kind::Sign('`'), 1)),
        [quote @ ('"' | '\''), ..] if !follows_word => {
            quoted(text, quote, MAX_QUOTED).unwrap_or((Kind::Sign(quote), 1))
        }
        [low @ ('a' | 'A' | '0'), '-' | '–' | '~', high, ..]
            if !in_math && ends_word(3) && high > low && (high as u32) < low as u32 + 26 =>
        {
            (Kind::Literal(format!("{low}-{high}")), 3)
        }
        [low @ ('a' | 'A'), '.', '.', '.', high @ ('z' | 'Z'), ..]
        | [low @ ('a' | 'A'), '…', high @ ('z' | 'Z'), ..] => (
            Kind::Literal(format!("{low}-{high}")),
            if text[1] == '.' { 5 } else { 3 },
        ),
        ['0'..='9', ..] => number(text, in_index),
        ['.', '.', ..] => (Kind::Sign('…'), run(text, |symbol| symbol == '.').len()),
        ['<', '=', ..] => (Kind::Sign('≤'), 2),
        ['>', '=', ..] => (Kind::Sign('≥'), 2),
        ['!', '=', ..] => (Kind::Sign('≠'), 2),
        ['*', ..] => (Kind::Sign('×'), 1),
        [first, ..] if first.is_ascii_alphabetic() => {
            let is_accented = |it: char| ('À'..='ž').contains(&it) && it.is_alphabetic();
            let mut word = run(text, |it| it.is_ascii_alphabetic() || is_accented(it));
            let mut length = word.chars().count();
            if in_math && !CONNECTIVES.contains(&word.as_str()) {
                return (Kind::Name(word), length);
            }
            if let ['\'', ending @ ('s' | 't'), ..] = text[length..] {
                word.extend(['\'', ending]);
                length += 2;
            }
            (Kind::Word(word), length)
        }
        [first, ..] if let Some((_, name)) = GREEK.iter().find(|(letter, _)| *letter == first) => {
            (Kind::Name((*name).to_owned()), 1)
        }
        [first, ..] if first.is_alphabetic() => {
            let word = run(text, |symbol| symbol.is_alphabetic() && !symbol.is_ascii());
            (Kind::Word(word.clone()), word.chars().count())
        }
        _ => (Kind::Sign(text[0]), 1),
    }
}

fn quoted(text: &[char], end: char, longest: usize) -> Option<(Kind, usize)> {
    let length = text
        .iter()
        .skip(2)
        .take(longest)
        .position(|it| *it == end)?
        + 3;
    let is_text = |symbol: &&char| ![MATH, MATH_END, CODE, CODE_END].contains(symbol);
    let content: String = text[1..length - 1].iter().filter(is_text).collect();
    let bare = ['"', '\'']
        .iter()
        .find_map(|quote| content.strip_prefix(*quote)?.strip_suffix(*quote));
    Some((Kind::Literal(bare.unwrap_or(&content).to_owned()), length))
}

/// A number, perhaps with groups of thousands, decimals, an exponent or a multiplier.
fn number(text: &[char], in_index: bool) -> (Kind, usize) {
    let digits = |at: usize| run(text.get(at..).unwrap_or_default(), |it| it.is_ascii_digit());
    let mut number = digits(0);
    let mut length = number.len();
    let may_group = length <= 3 && !in_index;
    while may_group && matches!(text.get(length), Some(',' | ' ')) {
        let gap = 1 + run(&text[length + 1..], |it| it == ' ').len();
        let group = digits(length + gap);
        // `1, 000` is one number, but `1, 100` may be two.
        let is_listed = text[length] == ',' && gap > 1 && !group.starts_with('0');
        if group.len() != 3 || is_listed {
            break;
        }
        number += &group;
        length += gap + 3;
    }
    let after = digits(length + 1);
    match text.get(length) {
        Some('.') if !after.is_empty() => {
            number += &format!(".{after}");
            length += 1 + after.len();
        }
        Some('e') if (1..=2).contains(&after.len()) => {
            number += &"0".repeat(after.parse().unwrap_or(0));
            length += 1 + after.len();
        }
        Some(sign) if text.get(length + 1) != Some(&'큼') && number != "0" => {
            if let Some((_, zeros)) = MULTIPLIERS.iter().find(|(known, _)| known == sign) {
                number += &"0".repeat(*zeros);
                length += 1;
            }
        }
        _ => {}
    }
    (Kind::Number(number), length)
}

/// Whether a word outside any marked formula is a variable.
fn is_name(word: &str, before: &[Lexeme], after: &[Lexeme]) -> bool {
    let (previous, next) = (
        before.last().map(|it| &it.kind),
        after.first().map(|it| &it.kind),
    );
    let is_sign = |kind: Option<&Kind>, signs: &str| matches!(kind, Some(Kind::Sign(sign)) if signs.contains(*sign));
    if !word.is_ascii() || word.contains('\'') || CONNECTIVES.contains(&word) {
        return false;
    }
    if word.len() > 1 {
        let is_indexed = is_sign(next, "_") || (is_sign(next, "[") && !after[0].after_space);
        let is_compared = is_sign(previous, "≤<≥>×") && is_sign(next, "≤<≥>×,)")
            || (word.len() == 2
                && (is_sign(previous, "≤<") && is_sign(next, ",")
                    || is_sign(previous, ",") && is_sign(next, "≤<")));
        let in_index = before.len() > 1 && before[before.len() - 2].kind == Kind::Sign('_');
        // `HW` and `nm` are products.
        let is_product = word.len() == 2
            && (is_sign(previous, "≤<")
                || is_sign(next, "≤<")
                || is_sign(previous, ",") && is_sign(next, ")"))
            && (word == "nm" || word == word.to_uppercase());
        return is_indexed
            || is_product
            || is_compared
            || is_sign(previous, "_")
            || (in_index && is_sign(previous, "{"))
            || (FUNCTIONS.contains(&word) && is_sign(next, "("));
    }
    // The English words "a", "A" and "I" are followed by another word, or by a value as in "a 0".
    let is_english = ["a", "A", "I"].contains(&word)
        && after.first().is_some_and(|next| next.after_space)
        && match next {
            Some(Kind::Word(next)) => {
                next.is_ascii() && next.len() > 1 && !CONNECTIVES.contains(&next.as_str())
            }
            Some(Kind::Sign(_)) => false,
            _ => true,
        }
        && !is_sign(previous, "≤<≥>+×");
    // So are the letters of "i.e." and "e.g.".
    let is_abbreviated = (is_sign(next, ".") && after.get(1).is_some_and(|it| !it.after_space))
        || (is_sign(previous, ".") && is_sign(next, "."));
    !is_english && !is_abbreviated
}
