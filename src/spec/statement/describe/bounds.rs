//! The bounds of a number or a length, from the comparisons that mention it.

use super::Draft;
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::layout::{Count, FieldId, INDEX};

/// The longest chain of comparisons that is followed.
const MAX_STEPS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

impl End {
    /// The direction in which a bound at this end gets looser.
    fn sign(self) -> i128 {
        if self == Self::High { 1 } else { -1 }
    }

    fn opposite(self) -> Self {
        if self == Self::High {
            Self::Low
        } else {
            Self::High
        }
    }
}

/// What the comparison says that the term does not pass, and whether the term stays short of it.
pub fn limit<'a>(comparison: &'a Comparison, term: &Expr, end: End) -> Option<(&'a Expr, bool)> {
    let Comparison { left, op, right } = comparison;
    let (near, far) = if end == End::High {
        (left, right)
    } else {
        (right, left)
    };
    match op {
        Op::Less | Op::AtMost | Op::Equal if near == term => Some((far, *op == Op::Less)),
        Op::Equal if far == term => Some((near, false)),
        _ => None,
    }
}

impl Draft<'_> {
    /// What the bounds of a field are bounds of.
    pub(super) fn term(&self, id: FieldId) -> Expr {
        let name = Expr::name(&self.field(id).name);
        match self.kinds[id] {
            Kind::Int | Kind::Real => name,
            Kind::Text | Kind::Digits => Expr::call("len", name),
        }
    }

    /// Whether the expression has one known value by the time that the field is read.
    pub(super) fn is_known(&self, expr: &Expr, id: FieldId) -> bool {
        let field = self.field(id);
        match expr {
            Expr::Var(var) if var.base == INDEX => field.rounds.is_some() && !self.is_merged(id),
            Expr::Var(var) => {
                var.indices.is_empty()
                    && self.layout.id(&var.base).is_some_and(|other| {
                        self.kinds[other] == Kind::Int && self.is_single(other, id)
                    })
            }
            Expr::Call(function, parts) if function == "len" => self
                .layout
                .ids(&parts[0])
                .iter()
                .all(|other| self.is_single(*other, id)),
            Expr::Call(function, _) if ["sum", "total", "count"].contains(&function.as_str()) => {
                false
            }
            Expr::Decimal(_) => self.kinds[id] == Kind::Real,
            Expr::Literal(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::Range(..) => false,
            _ => expr.parts().iter().all(|part| self.is_known(part, id)),
        }
    }

    fn is_single(&self, other: FieldId, id: FieldId) -> bool {
        let field = self.field(other);
        other < id
            && self.kinds[id] != Kind::Real
            && field.length.is_none()
            && !self.is_merged(other)
            && self.field(id).path.starts_with(&field.path)
    }

    /// What each fact of at most this weight says that the term does not pass, and whether it may reach it.
    fn limits<'a>(&'a self, term: &Expr, end: End, weight: Weight) -> Vec<(usize, &'a Expr, bool)> {
        let facts = self
            .facts
            .iter()
            .enumerate()
            .filter(|(_, fact)| fact.weight <= weight);
        let of = |claim: &'a Claim| {
            if let Claim::Compare(it) = claim {
                limit(it, term, end)
            } else {
                None
            }
        };
        facts
            .filter_map(|(at, fact)| of(&fact.claim).map(|(far, is_strict)| (at, far, is_strict)))
            .collect()
    }

    /// Bounds that follow from comparisons with values that are read later, as `n ≥ 2` from `1 ≤ l < r ≤ n`.
    fn implied(
        &self,
        id: FieldId,
        term: &Expr,
        end: End,
        weight: Weight,
        seen: &mut Vec<Expr>,
    ) -> Vec<(usize, Expr)> {
        if seen.contains(term) || seen.len() > MAX_STEPS {
            return Vec::new();
        }
        seen.push(term.clone());
        let mut found = Vec::new();
        for (at, far, is_strict) in self.limits(term, end, weight) {
            let step = if is_strict && self.kinds[id] != Kind::Real {
                -end.sign()
            } else {
                0
            };
            if self.is_known(far, id) {
                found.push((at, far.plus(step)));
            } else if !self.layout.ids(far).contains(&id) {
                let (base, offset) = far.offset();
                let further = self.implied(id, base, end, weight, seen);
                found.extend(
                    further
                        .into_iter()
                        .map(|(at, bound)| (at, bound.plus(step + offset))),
                );
            }
        }
        found
    }

    /// A constant that the expression never passes.
    fn extreme(&self, expr: &Expr, end: End, depth: usize) -> Option<i128> {
        if let Some(value) = expr.constant() {
            return Some(value);
        }
        let of = |part: &Expr, end| self.extreme(part, end, depth.checked_sub(1)?);
        let limits = self.limits(expr, end, Weight::Hint).into_iter().take(3);
        let stated = limits.filter_map(|(_, far, is_strict)| {
            of(far, end)?.checked_sub(end.sign() * i128::from(is_strict))
        });
        stated
            .min_by_key(|value| value * end.sign())
            .or_else(|| match expr {
                Expr::Var(var) if var.base == INDEX && end == End::Low => Some(1),
                // No index passes the longest list or repeat.
                Expr::Var(var) if var.base == INDEX => {
                    let sizes = (0..self.layout.fields.len()).filter(|id| self.layout.is_size(*id));
                    sizes.filter_map(|id| of(&self.term(id), end)).max()
                }
                Expr::Call(function, parts) if function == "sum" && end == End::High => match &self
                    .field(*self.layout.ids(expr).first()?)
                    .length
                {
                    Some(Count::Of(length)) => of(length, end)?.checked_mul(of(&parts[0], end)?),
                    _ => None,
                },
                Expr::Var(var) if !var.indices.is_empty() => of(&Expr::name(&var.base), end),
                Expr::Call(function, parts) => match (function.as_str(), end) {
                    ("sum" | "total", End::Low) => of(&parts[0], end).filter(|low| *low >= 0),
                    ("len", End::Low) => Some(1),
                    ("floor", _) => of(&parts[0], end),
                    ("min", End::High) | ("max", End::Low) => parts
                        .iter()
                        .filter_map(|part| of(part, end))
                        .min_by_key(|it| it * end.sign()),
                    _ => None,
                },
                Expr::Binary(left, sign @ ('+' | '*' | '^'), right) => Expr::Int(of(left, end)?)
                    .binary(*sign, Expr::Int(of(right, end)?))
                    .constant(),
                Expr::Binary(left, sign @ ('-' | '/'), right) => Expr::Int(of(left, end)?)
                    .binary(*sign, Expr::Int(of(right, end.opposite())?))
                    .constant(),
                _ => None,
            })
    }

    /// A bound from comparisons that the description must also state as requirements.
    fn loose(&self, id: FieldId, end: End) -> Option<Expr> {
        let term = self.term(id);
        let field = self.field(id);
        let limits = self.limits(&term, end, Weight::Hint);
        let last_index = match (&field.length, &field.rounds) {
            (Some(Count::Of(length)), _) => Some(length.plus(field.first.unwrap_or(1) - 1)),
            _ => None,
        };
        if end == End::High
            && limits
                .iter()
                .any(|(_, far, _)| *far.offset().0 == Expr::name(INDEX))
        {
            return last_index;
        }
        // Each part of a bounded sum or product is bounded too.
        fn is_part(whole: &Expr, term: &Expr) -> bool {
            let adds = matches!(whole, Expr::Binary(_, '+' | '*', _))
                || matches!(whole, Expr::Call(function, _) if ["sum", "total", "max"].contains(&function.as_str()));
            whole == term || (adds && whole.parts().iter().any(|part| is_part(part, term)))
        }
        let comparisons = (self.facts.iter())
            .filter(|fact| {
                fact.weight != Weight::Fallback && matches!(fact.claim, Claim::Compare(_))
            })
            .flat_map(|fact| fact.claim.comparisons());
        let mut wholes = comparisons.filter(|it| {
            end == End::High
                && it.op != Op::Unequal
                && is_part(it.left.offset().0, &term)
                && self.is_known(&it.right, id)
        });
        (wholes
            .next()
            .map(|it| it.right.plus(-it.left.offset().1.min(0))))
        .or_else(|| self.hull(id, end))
        .or_else(|| {
            self.extreme(&term, end, 5)
                .or_else(|| self.by_structure(id, end))
                .map(Expr::Int)
        })
    }

    /// The loosest bound among the options of "a = -1 or 1 ≤ a ≤ n", or the cases of "if t = 1, a ≤ n".
    fn hull(&self, id: FieldId, end: End) -> Option<Expr> {
        let term = self.term(id);
        let of_option = |option: &Vec<Comparison>| {
            let limits = option.iter().filter_map(|it| limit(it, &term, end));
            limits
                .map(|(far, _)| far.clone())
                .find(|far| self.is_known(far, id))
        };
        let cases = self.facts.iter().filter_map(|fact| match &fact.claim {
            Claim::Cases { options, .. } if fact.weight != Weight::Fallback => {
                options.iter().map(of_option).collect::<Option<Vec<_>>>()
            }
            _ => None,
        });
        let mut bounds: Vec<_> = cases.flatten().collect();
        bounds.first()?;
        match bounds.iter().position(|loosest| {
            bounds
                .iter()
                .all(|other| self.is_tighter(other, loosest, end))
        }) {
            Some(at) => Some(bounds.swap_remove(at)),
            None => Some(Expr::Call(
                if end == End::High { "max" } else { "min" }.into(),
                bounds,
            )),
        }
    }

    /// A sorted list is bounded by its ends, and a count by the total of what it counts.
    fn by_structure(&self, id: FieldId, end: End) -> Option<i128> {
        let name = &self.field(id).name;
        let comparisons = || {
            self.facts
                .iter()
                .filter(|fact| fact.weight != Weight::Fallback)
                .flat_map(|fact| fact.claim.comparisons())
        };
        let is_item = |side: &&Expr| matches!(side, Expr::Var(var) if var.base == *name && !var.indices.is_empty());
        if comparisons().any(|it| {
            it.op != Op::Unequal
                && it.left.vars().len() == 1
                && self.layout.ids(&it.left) == [id]
                && self.layout.ids(&it.right) == [id]
        }) {
            let items = comparisons()
                .flat_map(|it| [&it.left, &it.right])
                .filter(is_item);
            return items
                .filter_map(|item| self.extreme(item, end, 1))
                .max_by_key(|it| it * end.sign());
        }
        let is_counted = |other: FieldId| matches!(&self.field(other).rounds, Some((Count::Of(count), _)) if *count == self.term(id));
        let mut totals = comparisons().filter(|it| {
            matches!(&it.left, Expr::Call(function, _) if function == "sum")
                && self.extreme(&it.left, End::Low, 3) >= Some(1)
                && self.layout.ids(&it.left).into_iter().any(is_counted)
        });
        totals
            .find_map(|it| it.right.constant())
            .filter(|_| end == End::High)
    }

    /// The bound that the statement gives, with the facts that it holds placed.
    pub(super) fn bound(&mut self, id: FieldId, end: End) -> Option<Expr> {
        let term = self.term(id);
        let direct: Vec<_> = (self.limits(&term, end, Weight::Hint).into_iter())
            .filter(|(_, far, is_strict)| {
                self.is_known(far, id) && !(*is_strict && self.kinds[id] == Kind::Real)
            })
            .map(|(at, ..)| at)
            .collect();
        let mut found = self.implied(id, &term, end, Weight::Hint, &mut Vec::new());
        // What holds in a kind of query or in a repeat need not hold where there is none.
        let is_beside = |at: &usize| {
            self.facts[*at]
                .claim
                .sides()
                .iter()
                .flat_map(|side| self.layout.ids(side))
                .all(|other| {
                    self.field(id).path.starts_with(&self.field(other).path)
                        && self.field(other).length.is_none()
                        || other == id
                })
        };
        if !direct.is_empty() {
            found.retain(|(at, _)| direct.contains(at) || is_beside(at));
        }
        if found.is_empty() {
            if let Some(bound) = self.loose(id, end) {
                return Some(bound);
            }
            found = self.implied(id, &term, end, Weight::Fallback, &mut Vec::new());
            found.truncate(1);
            // A bound from a sentence that was not understood may be a bound of something else.
            if !found.is_empty() {
                self.guess(
                    id,
                    if end == End::High {
                        "the upper bound"
                    } else {
                        "the lower bound"
                    },
                );
            }
        }
        for (at, _) in &found {
            self.sources.push(self.facts[*at].source.clone());
        }
        self.placed.extend(direct);
        let mut bounds: Vec<Expr> = Vec::new();
        for (_, bound) in found {
            if !bounds.iter().any(|kept| self.is_tighter(kept, &bound, end)) {
                bounds.retain(|kept| !self.is_tighter(&bound, kept, end));
                bounds.push(bound);
            }
        }
        match bounds.len() {
            0 | 1 => bounds.pop(),
            _ => Some(Expr::Call(
                if end == End::High { "min" } else { "max" }.into(),
                bounds,
            )),
        }
    }

    /// Whether the first bound always makes the second needless.
    fn is_tighter(&self, first: &Expr, second: &Expr, end: End) -> bool {
        let ((base, offset), (other, other_offset)) = (first.offset(), second.offset());
        let is_within = base == other
            || self
                .limits(base, end, Weight::Hint)
                .iter()
                .any(|(_, far, _)| *far == other);
        (is_within && (other_offset - offset) * end.sign() >= 0)
            || (self
                .extreme(first, end, 3)
                .zip(second.constant().or_else(|| {
                    self.extreme(second, end.opposite(), 3)
                        .filter(|_| first.constant().is_some())
                })))
            .is_some_and(|(first, second)| {
                second.saturating_sub(first).saturating_mul(end.sign()) >= 0
            })
    }
}
