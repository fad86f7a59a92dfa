//! The type of each field, with a guess from the samples for whatever the statement does not give.

use super::Draft;
use super::bounds::{End, limit};
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op, Var};
use crate::spec::statement::layout::{Count, FieldId, INDEX};
use crate::spec::statement::phrases::Cue;

/// How many items or lines there may be where the statement sets no limit.
pub const UNSTATED_COUNT: usize = 100;

/// The least of 10, 100, … that is not below the size.
fn round(size: i128) -> i128 {
    (1..19)
        .map(|exponent| 10_i128.pow(exponent))
        .find(|round| *round >= size)
        .unwrap_or(size)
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

    pub(super) fn bounds(&mut self, id: FieldId) -> (Expr, Expr) {
        let values = self.values(id);
        let (least, most) = (
            values.iter().copied().min().unwrap_or(1),
            values.iter().copied().max().unwrap_or(1),
        );
        let is_length = matches!(self.kinds[id], Kind::Text | Kind::Digits);
        let is_size = is_length || self.layout.is_size(id);
        let is_tests = id == 0 && self.layout.has_tests() && self.layout.is_size(id);
        // A bound that is stated of all numbers may be too low for a size.
        let low = self
            .bound(id, End::Low)
            .filter(|low| !is_size || low.constant().is_none_or(|it| it >= 0));
        let low = low.unwrap_or_else(|| {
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
        // Values with no bounds that are never above 2 in the samples are codes, not amounts.
        let values = self.values(id);
        if self.guesses.len() == guesses + 2
            && self.field(id).is_many()
            && values.contains(&0)
            && values.contains(&1)
            && let (Some(0), Some(most @ 1..=2)) =
                (values.iter().copied().min(), values.iter().copied().max())
        {
            bounds = (Expr::Int(0), Expr::Int(most));
        }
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

    /// The range of a list's length, where the input does not give it.
    fn open_length(&mut self, id: FieldId) -> String {
        let field = self.field(id);
        let length = Expr::call("len", Expr::name(&field.name));
        let mut bound = |end| {
            self.take(|claim| match claim {
                Claim::Compare(it) if field.counted_by.is_some() => {
                    match limit(it, &length, end)? {
                        (far, false) => far.constant().filter(|it| *it > 0),
                        _ => None,
                    }
                }
                _ => None,
            })
        };
        let (low, high) = (bound(End::Low), bound(End::High));
        let seen = field
            .seen
            .iter()
            .map(Vec::len)
            .fold(UNSTATED_COUNT, usize::max);
        if high.is_none() && !field.is_guessed {
            self.guess(id, "the size");
        }
        format!(
            "int({}, {})",
            low.unwrap_or(1),
            Expr::Int(high.unwrap_or(seen as i128))
        )
    }

    /// The field as a line of the description writes it.
    pub(super) fn declaration(&mut self, id: FieldId) -> Option<String> {
        let field = self.field(id);
        let is_text = matches!(self.kinds[id], Kind::Text | Kind::Digits);
        if is_text
            && !self.is_merged(id)
            && let Some(clock) = self.clock(id)
        {
            return Some(clock);
        }
        let stated = if is_text { self.symbols(id) } else { None };
        let symbols = stated.as_ref().map(|(symbols, _)| symbols.as_slice());
        if field.is_guessed && !field.is_line {
            self.guess(id, "the size");
        }
        let word = self.word_type(id, stated.as_ref());
        let item = |draft: &mut Self| match (draft.kinds[id], &word) {
            (Kind::Int, _) => draft.int_type(id),
            (Kind::Real, _) => draft.real_type(id),
            (_, Some(word)) => word.clone(),
            (_, None) => draft.string_type(id, symbols),
        };
        let rows = match &field.rounds {
            Some((Count::Of(rows), _)) if self.columns.contains(&id) => Some(rows),
            _ => None,
        };
        let length = field.length.as_ref().filter(|_| !field.is_joined);
        let length = length.map(|length| match length {
            Count::Of(length) => length.to_string(),
            _ => self.open_length(id),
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
