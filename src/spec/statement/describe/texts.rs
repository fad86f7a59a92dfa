//! The types of words, strings and grids of symbols.

use std::collections::BTreeSet;

use super::Draft;
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op, listed, quoted};
use crate::spec::statement::layout::{Count, Field, FieldId};
use crate::spec::statement::phrases::Cue;

/// How an alphabet of the phrase files writes a space.
const SPACE: &str = "space";
/// How they write letters of no stated case.
const LETTERS: &str = "letters";
/// How they, and a description, write all visible symbols.
const ASCII: &str = "ascii";
/// Samples with so many symbols of a class are taken to allow all of it.
const CLASSES: [(&str, usize); 3] = [("a-z", 7), ("A-Z", 7), ("0-9", 5)];

/// Symbols and ranges as an alphabet, in which a hyphen must come last to mean itself.
fn alphabet(symbols: &[String]) -> Option<String> {
    let is_range = |symbol: &&String| matches!(symbol.as_bytes(), [low, b'-', high] if low < high);
    let ranges: Vec<_> = symbols.iter().filter(is_range).collect();
    let is_covered = |symbol: &str| {
        ranges.iter().any(|it| {
            *it != symbol
                && symbol.bytes().all(|one| {
                    one == b'-' && symbol.len() > 1
                        || (it.as_bytes()[0]..=it.as_bytes()[2]).contains(&one)
                })
        })
    };
    let mut kept: Vec<_> = symbols
        .iter()
        .filter(|it| !is_covered(it) && (it.len() == 1 || is_range(it)) && *it != " ")
        .collect();
    // "lowercase letters (a - e)" narrows the class that it follows.
    let narrower: Vec<_> = ranges.iter().copied().filter(|it| is_covered(it)).collect();
    for range in narrower {
        kept.retain(|wide| {
            wide.len() == 1
                || !(wide.as_bytes()[0]..=wide.as_bytes()[2]).contains(&range.as_bytes()[0])
        });
        kept.push(range);
    }
    kept.sort_by_key(|symbol| (*symbol == "-", *symbol != "."));
    (!kept.is_empty()).then(|| listed(kept, ""))
}

/// Settles the classes that a statement may name loosely. None means that the case is unclear.
fn narrowed(field: &Field, stated: &[String]) -> Option<Vec<String>> {
    let seen = || field.words().flat_map(str::chars);
    let mut symbols = stated.to_vec();
    // "Binary digits" and "the digits 4 and 7".
    let is_listed = |digit: char| stated.contains(&digit.to_string());
    if ('0'..='9').filter(|it| is_listed(*it)).count() > 1
        && seen().filter(char::is_ascii_digit).all(is_listed)
    {
        symbols.retain(|it| it != "0-9");
    }
    symbols.retain(|it| it != LETTERS);
    let is_letter = |it: &String| it != SPACE && it.starts_with(char::is_alphabetic);
    if stated.iter().any(|it| it == LETTERS) && !symbols.iter().any(is_letter) {
        (seen().any(char::is_lowercase) && seen().any(char::is_uppercase)).then_some(())?;
        symbols.extend(["a-z".into(), "A-Z".into()]);
    }
    Some(symbols)
}

/// The alphabet that the samples suggest, with those of the mentioned symbols that are of a like class.
fn likely_alphabet(field: &Field, mentioned: &[String]) -> String {
    let seen: BTreeSet<char> = field.words().flat_map(str::chars).collect();
    let class = |symbol: char| {
        let holds = |(range, _): &(&str, _)| {
            (range.as_bytes()[0]..=range.as_bytes()[2]).contains(&(symbol as u8))
        };
        CLASSES.iter().position(holds)
    };
    let count = |of| {
        seen.iter()
            .filter(|it| **it != ' ' && class(**it) == of)
            .count()
    };
    // A line with words, and with digits or several signs, is free text.
    let is_free =
        field.is_line && count(Some(0)) >= CLASSES[0].1 && count(None) + count(Some(2)) > 2;
    if is_free && mentioned.is_empty() {
        return ASCII.to_owned();
    }
    let is_like = |symbol: &&String| {
        symbol
            .chars()
            .next()
            .and_then(class)
            .is_none_or(|it| count(Some(it)) > 0)
    };
    let mut symbols: Vec<_> = mentioned.iter().filter(is_like).cloned().collect();
    let is_listed = alphabet(&symbols).is_some();
    for symbol in &seen {
        // A text in lower case with some capitals may have any capital.
        let is_whole = |at: &usize| {
            count(Some(*at)) >= CLASSES[*at].1 || (*at == 1 && count(Some(0)) >= CLASSES[0].1)
        };
        let is_mentioned = symbols.iter().any(|it| match it.as_bytes() {
            [low, b'-', high] => (low..=high).contains(&&(*symbol as u8)),
            single => single == [*symbol as u8],
        });
        if !is_mentioned {
            let whole = class(*symbol).filter(|at| is_whole(at) && !(is_listed && *at == 2));
            symbols.push(whole.map_or(symbol.to_string(), |at| CLASSES[at].0.to_owned()));
        }
    }
    quoted(&alphabet(&symbols).unwrap_or_else(|| "a-z".into()))
}

impl Draft<'_> {
    pub(super) fn symbols(&mut self, id: FieldId) -> Option<(Vec<String>, bool)> {
        self.take(|claim| match claim {
            Claim::Symbols {
                field,
                symbols,
                spells,
            } if *field == id => Some((symbols.clone(), *spells)),
            _ => None,
        })
    }

    pub(super) fn alphabet(&mut self, id: FieldId, stated: Option<&[String]>) -> String {
        if stated.is_some_and(|it| it.iter().any(|it| it == ASCII)) {
            return ASCII.to_owned();
        }
        let digits = (self.kinds[id] == Kind::Digits).then(|| "0-9".to_owned());
        let stated = stated.and_then(|it| narrowed(self.field(id), it));
        if let Some(text) = stated.as_deref().and_then(alphabet).or(digits) {
            return quoted(&text);
        }
        self.guess(id, "the alphabet");
        let mentioned = self.facts.iter().find_map(|fact| match &fact.claim {
            Claim::Symbols { field, symbols, .. } if *field == id => Some(&symbols[..]),
            _ => None,
        });
        likely_alphabet(self.field(id), mentioned.unwrap_or_default())
    }

    /// The hours, minutes and any seconds of a field that is a time of day in every sample.
    pub(super) fn clock(&mut self, id: FieldId) -> Option<String> {
        const UNITS: [(&str, u8); 3] = [("hour", 23), ("minute", 59), ("second", 59)];
        let field = self.field(id);
        let units = UNITS.get(..field.words().next()?.split(':').count())?;
        let is_time = |word: &str| {
            let fits =
                |(part, (_, most)): (&str, &(_, u8))| part.parse().is_ok_and(|it: u8| it <= *most);
            word.len() == 3 * units.len() - 1 && word.split(':').zip(units).all(fits)
        };
        if units.len() < 2 || field.length.is_some() || !field.words().all(is_time) {
            return None;
        }
        self.guess(id, "the format");
        let parts = units
            .iter()
            .map(|(unit, most)| format!("{}_{unit}: int(0, {most}, width = 2)", field.name));
        Some(listed(parts, r#" + ":" + "#))
    }

    /// `word(…)`, if the field is said to be one of some words.
    pub(super) fn word_type(
        &self,
        id: FieldId,
        stated: Option<&(Vec<String>, bool)>,
    ) -> Option<String> {
        let (words, spells) = stated?;
        let field = self.field(id);
        let is_listed = field.words().all(|word| words.iter().any(|it| it == word));
        let has_length = self
            .facts
            .iter()
            .filter(|fact| fact.weight != Weight::Fallback)
            .flat_map(|fact| fact.claim.sides())
            .any(|side| *side == self.term(id));
        let is_word = !field.is_joined
            && !has_length
            && (!spells || field.length.is_some() || words.iter().any(|it| it.len() > 1));
        (is_listed && is_word).then(|| {
            format!(
                "word({})",
                listed(words.iter().map(|word| quoted(word)), ", ")
            )
        })
    }

    pub(super) fn string_type(&mut self, id: FieldId, stated: Option<&[String]>) -> String {
        let field = self.field(id);
        let has_length = self
            .facts
            .iter()
            .filter(|fact| fact.weight != Weight::Fallback)
            .flat_map(|fact| fact.claim.sides())
            .any(|side| self.layout.ids(side).contains(&id) && side.to_string().contains("len("));
        let length = match &field.length {
            Some(Count::Of(length)) if field.is_joined => length.to_string(),
            _ if !has_length && field.words().all(|word| word.len() == 1) => "1".to_owned(),
            _ => match self.bounds(id) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("int({low}, {high})"),
            },
        };
        let has_spaces = stated.is_some_and(|it| it.iter().any(|it| it == SPACE || it == " "));
        if field.is_line || (has_spaces && field.length.is_none()) {
            // A sample with spaces disproves an alphabet without them, but not its other symbols.
            if !has_spaces && stated.is_some() {
                self.guess(id, "the spacing");
            }
            return format!("line({length}, {})", self.alphabet(id, stated));
        }
        let mut text = format!("string({length}, {}", self.alphabet(id, stated));
        if field.rounds.is_none()
            && (field.is_joined || field.length.is_none())
            && self.takes(&Claim::Distinct(vec![id]))
        {
            text += ", distinct";
        }
        if self.takes(&Claim::Is(id, Cue::Balanced)) {
            text += ", balanced";
        }
        text + ")"
    }

    pub(super) fn grid_type(
        &mut self,
        id: FieldId,
        rows: &Expr,
        stated: Option<&[String]>,
    ) -> Option<String> {
        let field = self.field(id);
        let (columns, separator) = match &field.length {
            Some(Count::Of(columns)) => (
                columns.clone(),
                if field.is_joined { "" } else { ", sep = \" \"" },
            ),
            _ => (self.row_length(id)?, ""),
        };
        if field.length.is_none() {
            self.takes(&Claim::Compare(
                self.term(id).compared(Op::Equal, columns.clone()),
            ));
        }
        let mut text = format!(
            "grid({rows}, {columns}, {}{separator}",
            self.alphabet(id, stated)
        );
        let symbols = stated.unwrap_or_default();
        for (cue, option) in [
            (Cue::Exactly, "exactly_one"),
            (Cue::AtLeastOf, "at_least_one"),
        ] {
            let mut chosen = String::new();
            for symbol in symbols.iter().filter(|symbol| symbol.len() == 1) {
                if self.takes(&Claim::Occurs(id, symbol.clone(), cue)) {
                    chosen += symbol;
                } else if cue == Cue::Exactly && symbols.len() > 2 && self.is_marker(id, symbol) {
                    self.guess(id, &format!("the one {symbol}"));
                    chosen += symbol;
                }
            }
            if !chosen.is_empty() {
                text += &format!(", {option} = {}", quoted(&chosen));
            }
        }
        Some(text + ")")
    }

    /// Whether every grid of the samples has the symbol once, as it would have a start or a goal.
    pub(super) fn is_marker(&self, id: FieldId, symbol: &str) -> bool {
        let field = self.field(id);
        let sizes = field.rounds.iter().flat_map(|(count, _)| {
            if let Count::Of(count) = count {
                self.layout.ids(count)
            } else {
                Vec::new()
            }
        });
        let grids = sizes.map(|size| self.field(size).seen.len()).next();
        !".#".contains(symbol)
            && grids == Some(field.words().map(|word| word.matches(symbol).count()).sum())
    }
}
