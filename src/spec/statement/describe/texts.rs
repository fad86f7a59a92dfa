//! The types of words, strings and grids of symbols.

use super::Draft;
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op, listed, quoted};
use crate::spec::statement::layout::{Count, FieldId};
use crate::spec::statement::phrases::Cue;

/// How an alphabet of the phrase files writes a space.
const SPACE: &str = "space";
/// Samples with this many symbols of a class are taken to allow all of it.
const WHOLE_CLASS: usize = 7;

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
        let digits = (self.kinds[id] == Kind::Digits).then(|| "0-9".to_owned());
        let text = stated.and_then(alphabet).or(digits).unwrap_or_else(|| {
            self.guess(id, "the alphabet");
            let mentioned = self.facts.iter().find_map(|fact| match &fact.claim {
                Claim::Symbols { field, symbols, .. } if *field == id => alphabet(symbols),
                _ => None,
            });
            if let Some(mentioned) = mentioned {
                return mentioned;
            }
            let mut seen: Vec<_> = self
                .field(id)
                .words()
                .flat_map(str::chars)
                .map(String::from)
                .collect();
            seen.sort();
            seen.dedup();
            for class in ["a-z", "A-Z"] {
                let is_within = |it: &String| (&class[..1]..=&class[2..]).contains(&it.as_str());
                if seen.iter().filter(|it| is_within(it)).count() >= WHOLE_CLASS {
                    seen.retain(|it| !is_within(it));
                    seen.push(class.into());
                }
            }
            alphabet(&seen).unwrap_or_else(|| "a-z".into())
        });
        quoted(&text)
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
