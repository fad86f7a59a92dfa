//! Formulas that KaTeX set, as Chromium copies them.
//!
//! Each comes twice: first the tokens of its hidden MathML, one to a line, and then what is seen,
//! with each index or power on a line of its own. The two have the same symbols, which tells where a
//! formula starts and ends. Only the second tells an index from a power.

use super::{Block, MATH, MATH_END, folded, heading};
use crate::spec::statement::phrases::Heading;

/// No formula of a statement has more.
const MAX_TOKENS: usize = 100;
/// A statement has far fewer lines outside its samples, and each costs a search.
const MAX_LINES: usize = 20_000;
const OPENING: &str = " \n";
/// What closes an index or a fraction, and what closes a power.
const LOW_CLOSING: &str = "\n\u{200b}\n ";
const HIGH_CLOSING: &str = "\n ";
/// The stroke that KaTeX lays over `=` to make `≠`.
const STROKE: char = '\u{e020}';

pub fn is_copy(text: &str) -> bool {
    let is_twin = |(first, second): (&str, &str)| {
        first.chars().count() == 1
            && first.starts_with(is_italic)
            && second.starts_with(&folded(first))
    };
    text.contains("\n≤\n") || text.lines().zip(text.lines().skip(1)).any(is_twin)
}

fn is_italic(symbol: char) -> bool {
    ('\u{1d400}'..='\u{1d7ff}').contains(&symbol) || symbol == 'ℎ'
}

/// The symbol as both copies have it, unless it is only spacing.
fn essence(symbol: char) -> Option<char> {
    let plain = match symbol {
        '≠' => '=',
        ' '..='~' => symbol,
        _ => folded(&symbol.to_string()).chars().next()?,
    };
    (!plain.is_whitespace() && symbol != STROKE).then_some(plain)
}

/// The text with each formula once, marked and in plain notation.
pub fn restored(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    let (mut section, mut in_examples, mut searched) = (Heading::Legend, false, 0);
    while !rest.is_empty() {
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let starts_line = out.is_empty() || out.ends_with('\n');
        let found = starts_line
            .then(|| heading(&Block::Line(line.into())))
            .flatten();
        if let Some(found) = found.filter(|it| *it != Heading::Button) {
            in_examples |= found == Heading::Examples;
            section = match found {
                Heading::Input if in_examples => Heading::SampleInput,
                Heading::Output if in_examples => Heading::SampleOutput,
                other => other,
            };
        }
        let may_start = starts_line
            && found.is_none()
            && section != Heading::SampleInput
            && searched < MAX_LINES;
        searched += usize::from(may_start);
        // Two lines of an answer may be alike, but no words stand beside them.
        let is_in_note = |(_, after): &(String, &str)| {
            let before = out.lines().next_back().filter(|it| it.ends_with(' '));
            let has_word = |it: &str| {
                it.matches(|it: char| it.is_alphabetic() && !it.is_uppercase())
                    .count()
                    > 1
            };
            let mut beside = before.into_iter().chain(after.lines().next());
            section != Heading::SampleOutput
                || line.starts_with(is_italic)
                || (!line.starts_with(char::is_alphabetic)
                    && beside.any(|it| it.contains(MATH) || has_word(it)))
        };
        match may_start
            .then(|| formula(rest))
            .flatten()
            .filter(is_in_note)
        {
            Some((formula, after)) => {
                // A formula in the middle of a line has broken it.
                if out
                    .strip_suffix('\n')
                    .is_some_and(|it| it.ends_with([' ', '(', '"', '（', '、', '。']))
                {
                    out.pop();
                }
                out += &format!("{MATH}{formula}{MATH_END}");
                rest = after;
            }
            None => {
                out += line;
                rest = &rest[line.len()..];
            }
        }
    }
    out
}

/// The formula whose two copies start the text, and what follows them.
fn formula(text: &str) -> Option<(String, &str)> {
    let (mut hidden, mut start, mut found) = (Vec::new(), 0, None);
    let is_token = |line: &&str| line.len() < 40 && !line.ends_with(OPENING) && *line != "\n";
    for line in text
        .split_inclusive('\n')
        .take(MAX_TOKENS)
        .take_while(is_token)
    {
        hidden.extend(line.chars().filter_map(essence));
        start += line.len();
        found = seen_length(&text[start..], &hidden)
            .map(|length| (start, length))
            .or(found);
    }
    let (start, length) = found?;
    Some(notation(&text[start..], length))
}

/// The length of the start of the text that has just these symbols, in any order.
fn seen_length(text: &str, symbols: &[char]) -> Option<usize> {
    let mut missing = symbols.to_vec();
    for (at, symbol) in text.char_indices().take(10 * symbols.len()) {
        let Some(plain) = essence(symbol) else {
            continue;
        };
        // Some systems copy an italic letter as a replacement character.
        let place = |wanted| missing.iter().position(|it| *it == wanted);
        let place = place(plain)
            .or_else(|| place('\u{fffd}'))
            .filter(|_| !is_italic(symbol))?;
        missing.swap_remove(place);
        if missing.is_empty() {
            return Some(at + symbol.len_utf8());
        }
    }
    None
}

/// The seen copy, whose last symbol ends at `length`, in plain notation, and what follows it.
fn notation(text: &str, length: usize) -> (String, &str) {
    // The lines of each index, power or fraction that is open.
    let mut open = vec![vec![String::new()]];
    let mut rest = text;
    loop {
        let is_inside = text.len() - rest.len() < length;
        let is_low = rest.starts_with(LOW_CLOSING);
        if is_low || (open.len() > 1 && rest.starts_with(HIGH_CLOSING)) {
            rest = &rest[if is_low { LOW_CLOSING } else { HIGH_CLOSING }.len()..];
            let lines = open.pop().unwrap_or_default();
            open.extend(open.is_empty().then(|| vec![String::new()]));
            let Some(base) = open.last_mut().and_then(|it| it.last_mut()) else {
                break;
            };
            let has_base = base.ends_with(|it: char| it.is_alphanumeric() || "∑)|".contains(it));
            *base += &match &lines[..] {
                [low, high] if has_base => format!("_{{{low}}}^{{{high}}}"),
                [below, above] => format!("{{{{{above}}}/{{{below}}}}}"),
                lines => format!("{}{{{}}}", if is_low { '_' } else { '^' }, lines.concat()),
            };
        } else if !is_inside {
            break;
        } else if let Some(after) = rest.strip_prefix(OPENING) {
            open.push(vec![String::new()]);
            rest = after;
        } else {
            let mut symbols = rest.chars();
            let (Some(symbol), Some(lines)) = (symbols.next(), open.last_mut()) else {
                break;
            };
            match (symbol, lines.last_mut()) {
                ('\n', Some(line)) if line.is_empty() || line.ends_with(STROKE) => {}
                ('\n', _) | (_, None) => lines.push(String::new()),
                ('{', Some(line)) => line.push('｛'),
                ('}', Some(line)) => line.push('｝'),
                (_, Some(line)) => line.push(symbol),
            }
            rest = symbols.as_str();
        }
    }
    (
        open.concat().concat().replace(&format!("{STROKE}="), "≠"),
        rest,
    )
}
