//! The type of each field, with a guess from the samples for whatever the statement does not give.

use super::Draft;
use super::bounds::End;
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op, Var, listed, quoted};
use crate::spec::statement::layout::{Count, FieldId, INDEX};
use crate::spec::statement::phrases::Cue;

/// How many items or lines there may be where the statement sets no limit.
pub const UNSTATED_COUNT: usize = 100;

/// How an alphabet of the phrase files writes a space.
const SPACE: &str = "space";

/// The least of 10, 100, … that is not below the size.
fn round(size: i128) -> i128 {
    (1..19)
        .map(|exponent| 10_i128.pow(exponent))
        .find(|round| *round >= size)
        .unwrap_or(size)
}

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
    fn values(&self, id: FieldId) -> Vec<i128> {
        let value = |word: &str| match self.kinds[id] {
            Kind::Int => word.parse().ok(),
            Kind::Real => word
                .parse::<f64>()
                .ok()
                .map(|real| (real.abs().ceil() * real.signum()) as i128),
            Kind::Text | Kind::Digits => Some(word.len() as i128),
        };
        self.field(id).words().filter_map(value).collect()
    }

    fn bounds(&mut self, id: FieldId) -> (Expr, Expr) {
        let values = self.values(id);
        let (least, most) = (
            values.iter().copied().min().unwrap_or(1),
            values.iter().copied().max().unwrap_or(1),
        );
        let is_length = matches!(self.kinds[id], Kind::Text | Kind::Digits);
        let counts = |field: &Option<Count>| matches!(field, Some(Count::Of(count)) if self.layout.ids(count).contains(&id));
        let is_size =
            is_length
                || self.layout.fields.iter().any(|it| {
                    counts(&it.length) || counts(&it.rounds.clone().map(|(count, _)| count))
                });
        let is_tests = id == 0 && self.layout.has_tests();
        let low = self.bound(id, End::Low).unwrap_or_else(|| {
            // No count or length is below 1 unless the statement says so.
            if !is_size && !is_tests {
                self.guess(id, "the lower bound");
            }
            Expr::Int(if least < 0 {
                -round(-least)
            } else {
                least.min(1)
            })
        });
        let high = self.bound(id, End::High).unwrap_or_else(|| {
            if !is_tests {
                self.guess(
                    id,
                    if is_length {
                        "the length"
                    } else {
                        "the upper bound"
                    },
                );
            }
            Expr::Int(round(most.max(low.constant().unwrap_or(1))))
        });
        (
            if is_length && low == Expr::Int(0) {
                Expr::Int(1)
            } else {
                low
            },
            high,
        )
    }

    fn symbols(&mut self, id: FieldId) -> Option<(Vec<String>, bool)> {
        self.take(|claim| match claim {
            Claim::Symbols {
                field,
                symbols,
                spells,
            } if *field == id => Some((symbols.clone(), *spells)),
            _ => None,
        })
    }

    /// The integers that a field is said to be one of.
    pub(super) fn options(&self, id: FieldId) -> Option<(usize, Vec<i128>)> {
        self.facts
            .iter()
            .enumerate()
            .find_map(|(at, fact)| match &fact.claim {
                Claim::Symbols { field, symbols, .. }
                    if *field == id && self.kinds[id] == Kind::Int =>
                {
                    let number = |symbol: &String| match symbol.as_bytes() {
                        [low @ b'0'..=b'9', b'-', high @ b'0'..=b'9'] => {
                            Some((i128::from(low - b'0')..=i128::from(high - b'0')).collect())
                        }
                        _ => symbol.parse().ok().map(|number| vec![number]),
                    };
                    let mut numbers = symbols
                        .iter()
                        .map(number)
                        .collect::<Option<Vec<Vec<i128>>>>()?
                        .concat();
                    numbers.sort_unstable();
                    numbers.dedup();
                    Some((at, numbers))
                }
                _ => None,
            })
    }

    pub(super) fn int_type(&mut self, id: FieldId) -> String {
        let guesses = self.guesses.len();
        let sources = self.sources.len();
        let mut bounds = self.bounds(id);
        let is_guess = self.guesses.len() > guesses;
        if let Some((at, numbers)) = self.options(id) {
            let (low, high) = (numbers[0], numbers[numbers.len() - 1]);
            let is_firm = self.facts[at].weight == Weight::Firm;
            let is_within = bounds.0.constant() >= Some(low)
                && bounds.1.constant().is_some_and(|it| it <= high);
            let holds = self.values(id).iter().all(|value| numbers.contains(value));
            let is_range = high.checked_sub(low) == Some(numbers.len() as i128 - 1);
            if is_guess && holds && (is_firm || is_range && numbers.len() > 1) {
                self.guesses.truncate(guesses);
                self.sources.truncate(sources);
                self.sources.push(self.facts[at].source.clone());
                bounds = (Expr::Int(low), Expr::Int(high));
            }
            if is_range && (is_guess || is_within) {
                self.place(at);
            }
        }
        let (low, high) = bounds;
        // A description's integers have none.
        self.takes(&Claim::Is(id, Cue::NoLeadingZero));
        format!("int({low}, {high})")
    }

    fn real_type(&mut self, id: FieldId) -> String {
        self.takes(&Claim::Is(id, Cue::Real));
        let decimals = |word: &str| {
            word.split_once('.')
                .map_or(0, |(_, decimals)| decimals.len() as i128)
        };
        let stated = self.take(|claim| match claim {
            Claim::Decimals(field, digits) if *field == id => Some(*digits),
            _ => None,
        });
        let digits = stated
            .or(self.field(id).words().map(decimals).max())
            .unwrap_or(0)
            .max(1);
        let (low, high) = self.bounds(id);
        let plain = |bound: Expr| bound.constant().map_or(bound, Expr::Int);
        format!("real({}, {}, digits = {digits})", plain(low), plain(high))
    }

    fn alphabet(&mut self, id: FieldId, stated: Option<&[String]>) -> String {
        let text = stated.and_then(alphabet).unwrap_or_else(|| {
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
            alphabet(&seen).unwrap_or_else(|| "a-z".into())
        });
        quoted(&text)
    }

    /// `word(…)`, if the field is said to be one of some words.
    fn word_type(&self, id: FieldId, stated: Option<&(Vec<String>, bool)>) -> Option<String> {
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

    fn string_type(&mut self, id: FieldId, stated: Option<&[String]>) -> String {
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

    fn grid_type(&mut self, id: FieldId, rows: &Expr, stated: Option<&[String]>) -> Option<String> {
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
    fn is_marker(&self, id: FieldId, symbol: &str) -> bool {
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

    fn list_type(
        &mut self,
        id: FieldId,
        length: &str,
        item: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let field = self.field(id);
        let separator = if field.length.is_none() {
            ", sep = \"newline\""
        } else {
            ""
        };
        if let Some((vertices, is_below)) = self.parents(id) {
            self.absorb_bounds(id);
            self.takes(&Claim::Graph(Cue::Tree));
            return format!(
                "parents({vertices}{}{separator})",
                if is_below { "" } else { ", any_order" }
            );
        }
        // Of a list in a repeat, an option speaks of one row at a time.
        let differs = if field.length.is_some() && field.rounds.is_some() {
            Claim::Is(id, Cue::Distinct)
        } else {
            Claim::Distinct(vec![id])
        };
        let is_from_zero = field.words().any(|word| word == "0");
        let last = Expr::name(length)
            .plus(-i128::from(is_from_zero))
            .to_string();
        let term = self.term(id);
        let fills = self
            .facts
            .iter()
            .flat_map(|fact| fact.claim.comparisons())
            .any(|it| it.left == term && it.op == Op::AtMost && it.right.to_string() == last);
        let is_permutation = self.states(&Claim::Is(id, Cue::Permutation))
            || (fills
                && self.states(&differs)
                && self.states(&Claim::Compare(
                    Expr::Int((!is_from_zero).into()).compared(Op::AtMost, term.clone()),
                )));
        if is_permutation && self.kinds[id] == Kind::Int {
            self.takes(&Claim::Is(id, Cue::Permutation));
            self.takes(&differs);
            self.absorb_bounds(id);
            return format!(
                "permutation({length}{}{separator})",
                if is_from_zero { ", base = 0" } else { "" }
            );
        }
        let item = item(self);
        let next = Expr::Var(Var {
            base: field.name.clone(),
            indices: vec![Expr::name(INDEX).plus(1)],
        });
        let mut rises = |op| self.takes(&Claim::Compare(term.clone().compared(op, next.clone())));
        let (is_strict, is_sorted) = (rises(Op::Less), rises(Op::AtMost));
        let distinct = if self.takes(&differs) || is_strict {
            ", distinct"
        } else {
            ""
        };
        let sorted = if is_strict || is_sorted {
            ", sorted"
        } else {
            ""
        };
        format!("list({length}, {item}{distinct}{sorted}{separator})")
    }

    /// The field as a line of the description writes it.
    pub(super) fn declaration(&mut self, id: FieldId) -> Option<String> {
        let field = self.field(id);
        let is_text = matches!(self.kinds[id], Kind::Text | Kind::Digits);
        let stated = if is_text { self.symbols(id) } else { None };
        let symbols = stated.as_ref().map(|(symbols, _)| symbols.as_slice());
        let has_spaces =
            symbols.is_some_and(|symbols| symbols.iter().any(|it| it == SPACE || it == " "));
        if field.is_guessed && !has_spaces {
            self.guess(id, "the size");
        }
        let word = self.word_type(id, stated.as_ref());
        let item = |draft: &mut Self| match (draft.kinds[id], &word) {
            (Kind::Int, _) => draft.int_type(id),
            (Kind::Real, _) => draft.real_type(id),
            (_, Some(word)) => word.clone(),
            (_, None) => draft.string_type(id, symbols),
        };
        if is_text && field.length == Some(Count::Unstated) && has_spaces {
            let (low, high) = self.bounds(id);
            return Some(format!(
                "{}: line(int({low}, {high}), {})",
                field.name,
                self.alphabet(id, symbols)
            ));
        }
        let rows = match &field.rounds {
            Some((Count::Of(rows), _)) if self.columns.contains(&id) => Some(rows),
            _ => None,
        };
        let length =
            field
                .length
                .as_ref()
                .filter(|_| !field.is_joined)
                .map(|length| match length {
                    Count::Of(length) => length.to_string(),
                    _ => format!(
                        "int(1, {})",
                        field
                            .seen
                            .iter()
                            .map(Vec::len)
                            .fold(UNSTATED_COUNT, usize::max)
                    ),
                });
        let of_type = match (rows, length) {
            (Some(rows), _) if is_text => self.grid_type(id, rows, symbols)?,
            (Some(rows), Some(length)) => format!("grid({rows}, {length}, {})", item(self)),
            (Some(rows), None) => self.list_type(id, &rows.to_string(), item),
            (None, Some(length)) if is_text && word.is_none() => {
                return Some(format!(
                    "inline {length} {{ {}: {} }}",
                    field.name,
                    item(self)
                ));
            }
            (None, Some(length)) => self.list_type(id, &length, item),
            (None, None) => item(self),
        };
        Some(format!("{}: {of_type}", field.name))
    }
}
