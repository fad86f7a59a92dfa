//! Finding a value for one number, or one item of a list, that meets the requirements on it.
//!
//! Comparisons narrow its range. Within that, the search tries values close by, then values that the
//! conditions suggest (a multiple, a prime, a key that is in use), and last some random ones.

use super::expr::{Expr, Op, is_prime};
use super::rng::Rng;
use super::scope::{Context, Scope, Variables};
use super::value::{FieldId, Int, Span};

/// Stands for infinity: larger than any sum of 64-bit values, and still safe to subtract from.
const INFINITY: Int = 1 << 100;
const RANDOM_TRIES: usize = 16;

/// A condition, with the values of the loop variables around it.
#[derive(Clone, Copy)]
pub struct Rule<'e> {
    pub condition: &'e Expr,
    pub variables: Variables,
}

impl<'e> Rule<'e> {
    pub fn new(condition: &'e Expr) -> Self {
        Self {
            condition,
            variables: Variables::default(),
        }
    }

    pub fn context<'a>(&self, scope: &'a Scope<'a>) -> Context<'a> {
        Context {
            variables: self.variables,
            ..scope.context()
        }
    }

    /// Splits it into simpler rules on `field` that together imply it: the sides of an `and`, the branch
    /// of an `if` that applies and, if `unrolls`, each step of an `all`.
    pub fn split(
        self,
        scope: &Scope<'_>,
        field: FieldId,
        unrolls: bool,
        each: &mut impl FnMut(Self),
    ) {
        let context = self.context(scope);
        let mut part = |condition, variables| {
            Self {
                condition,
                variables,
            }
            .split(scope, field, unrolls, each)
        };
        match self.condition {
            Expr::Binary(Op::And, left, right) => {
                part(left, self.variables);
                part(right, self.variables);
            }
            Expr::Binary(Op::Or, left, right) if !left.mentions(field) => {
                if !context.holds(left) {
                    part(right, self.variables);
                }
            }
            Expr::If(parts) if !parts[0].mentions(field) => part(
                &parts[if context.holds(&parts[0]) { 1 } else { 2 }],
                self.variables,
            ),
            Expr::Loop(all)
                if unrolls
                    && all.combine == Op::And
                    && let Some(range) = context.range(all) =>
            {
                let mut variables = self.variables;
                for value in range.take_while(|_| scope.step()) {
                    variables[all.variable] = value;
                    part(&all.body, variables);
                }
            }
            _ => each(self),
        }
    }
}

/// A comparison such as `sum(a) <= k`, as the range that it allows one quantity, here `sum(a)`.
pub struct RangeConstraint<'e> {
    pub quantity: &'e Expr,
    /// The values that the quantity may take or, if `is_excluded`, may not.
    pub wanted: Span,
    pub is_excluded: bool,
}

impl<'e> RangeConstraint<'e> {
    pub fn of(
        condition: &'e Expr,
        is_quantity: impl Fn(&Expr) -> bool,
        context: Context<'_>,
    ) -> Option<Self> {
        let Expr::Binary(op, left, right) = condition else {
            return None;
        };
        let is_left = is_quantity(left);
        let (quantity, other) = if is_left {
            (left, right)
        } else {
            (right, left)
        };
        if !is_quantity(quantity) || is_quantity(other) {
            return None;
        }
        let bound = context.eval(other)?.clamp(-INFINITY, INFINITY);
        let strict = Int::from(*op == Op::Less);
        let wanted = match op {
            Op::Equal | Op::Unequal => Span::new(bound, bound),
            Op::Less | Op::AtMost if is_left => Span::new(-INFINITY, bound - strict),
            Op::Less | Op::AtMost => Span::new(bound + strict, INFINITY),
            _ => return None,
        };
        Some(Self {
            quantity,
            wanted,
            is_excluded: *op == Op::Unequal,
        })
    }
}

/// The value to solve for: a scalar that is about to be drawn, or one cell of a field's latest value.
pub struct Unknown<'a> {
    pub scope: &'a Scope<'a>,
    pub field: FieldId,
    pub position: Option<usize>,
    pub rules: Vec<Rule<'a>>,
}

impl<'a> Unknown<'a> {
    pub fn scalar(scope: &'a Scope<'a>, field: FieldId) -> Self {
        let mut rules = Vec::new();
        for check in &scope.format[field].checks {
            Rule::new(&check.condition).split(scope, field, false, &mut |rule| rules.push(rule));
        }
        Self {
            scope,
            field,
            position: None,
            rules,
        }
    }

    /// The value of `expr`, a part of `rule`, if the unknown were `value`.
    fn eval(&self, rule: &Rule<'_>, expr: &Expr, value: Int) -> Option<Int> {
        let number = [(self.field, value)];
        let context = Context {
            numbers: if self.position.is_none() {
                &number
            } else {
                &[]
            },
            cell: self.position.map(|position| (self.field, position, value)),
            ..rule.context(self.scope)
        };
        context.eval(expr)
    }

    pub fn allows(&self, value: Int) -> bool {
        let mut rules = self.rules.iter();
        rules.all(|rule| self.scope.step() && self.eval(rule, rule.condition, value) == Some(1))
    }

    /// Whether `expr`, a part of `rule`, reads the unknown.
    fn affects(&self, rule: &Rule<'_>, expr: &Expr) -> bool {
        expr.has(|node| match node {
            Expr::Item(field, indices) if *field == self.field => {
                rule.context(self.scope).position(*field, indices) == self.position
            }
            _ => node.field() == Some(self.field),
        })
    }

    /// The part of `span` that the comparisons allow. Empty if they cannot all hold.
    pub fn narrow(&self, mut span: Span) -> Span {
        for rule in &self.rules {
            let eval = |expr: &Expr, value: Int| self.eval(rule, expr, value);
            // Bisection needs a condition that is monotonic in the unknown, which these operations rule
            // out.
            let is_monotonic = || {
                !rule.condition.has(|node| {
                    matches!(
                        node,
                        Expr::Binary(Op::Remainder | Op::Gcd, ..)
                            | Expr::Occurrences(..)
                            | Expr::Counter(..)
                            | Expr::Prime(_)
                    ) && self.affects(rule, node)
                })
            };
            span = match rule.condition {
                Expr::Binary(Op::Less | Op::AtMost, ..) if is_monotonic() => {
                    bisect(span, |value| eval(rule.condition, value) == Some(1))
                }
                Expr::Binary(Op::Equal, left, right) if is_monotonic() => {
                    let at_most = bisect(span, |value| eval(left, value) <= eval(right, value));
                    bisect(at_most, |value| eval(left, value) >= eval(right, value))
                }
                _ => span,
            };
        }
        span
    }

    /// A value of `span` that meets the rules and `is_free`, close to `start` if one is.
    /// Random tries keep to `usual`.
    pub fn solve(
        &self,
        start: Int,
        span: Span,
        usual: Span,
        rng: &mut Rng,
        is_free: impl Fn(Int) -> bool,
    ) -> Option<Int> {
        let fits = |value: &Int| span.contains(*value) && is_free(*value) && self.allows(*value);
        if fits(&start) {
            return Some(start);
        }
        let mut taken = 0;
        for rule in &self.rules {
            rule.condition
                .walk(&mut |node| taken += self.scope.lookup_size(node));
        }
        // If many values are already taken, the neighbours of a taken one probably are too.
        let reach = if taken > 16 { 1 } else { 16 };
        let nearby = (1..=reach)
            .flat_map(|step| [start - step, start + step])
            .find(fits);
        if nearby.is_some() || span.count() <= reach {
            return nearby;
        }
        let suggested = |start: Int| self.suggestions(start).into_iter().find(fits);
        suggested(start).or_else(|| {
            // In a range that is nearly used up, a free value takes about as many tries as there are values.
            let is_crowded = usual.count() <= 4 * taken as Int;
            let tries = RANDOM_TRIES
                + if is_crowded {
                    8 * usual.count() as usize
                } else {
                    0
                };
            (0..tries)
                .take_while(|_| self.scope.steps_left() >= 0)
                .find_map(|attempt| {
                    let value = rng.within(usual);
                    Some(value)
                        .filter(fits)
                        .or_else(|| (attempt < RANDOM_TRIES / 2).then(|| suggested(value))?)
                })
        })
    }

    /// Values that are likely to meet the rules, the nearest to `start` first.
    fn suggestions(&self, start: Int) -> Vec<Int> {
        let mut values = Vec::new();
        for rule in &self.rules {
            rule.condition
                .walk(&mut |node| _ = self.suggest(rule, node, start, &mut values));
        }
        values.sort_by_key(|value| value.abs_diff(start));
        values.dedup();
        values
    }

    fn suggest(
        &self,
        rule: &Rule<'_>,
        node: &Expr,
        start: Int,
        values: &mut Vec<Int>,
    ) -> Option<()> {
        let eval = |expr: &Expr| {
            self.eval(rule, expr, start)
                .filter(|value| Span::WIDEST.contains(*value))
        };
        match node {
            Expr::Binary(op, left, right) => {
                let (own, other) = match (self.affects(rule, left), self.affects(rule, right)) {
                    (true, false) => (left, eval(right)?),
                    (false, true) => (right, eval(left)?),
                    _ => return None,
                };
                values.extend([other, other - 1, other + 1]);
                match (op, &**own) {
                    // `x % step == other`
                    (Op::Equal, Expr::Binary(Op::Remainder, _, step))
                        if !self.affects(rule, step) =>
                    {
                        let (aligned, step) = (start - eval(own)? + other, eval(step)?);
                        values.extend([aligned, aligned - step, aligned + step]);
                    }
                    // `other % x`, where a divisor is the likely aim.
                    (Op::Remainder, _) if std::ptr::eq(own, right) => {
                        let divisor = Op::Gcd.apply(other, start)?;
                        values.extend([divisor, other.checked_div(divisor)?]);
                    }
                    _ => {}
                }
            }
            Expr::Prime(_) => {
                let start = u64::try_from(start.max(2)).ok()?;
                let is_wanted = |number: &u64| is_prime(*number);
                let (below, above) = (
                    (2..=start).rfind(is_wanted),
                    (start..=u64::MAX).find(is_wanted),
                );
                values.extend(below.into_iter().chain(above).map(Int::from));
            }
            Expr::Occurrences(field, _) if *field != self.field => {
                let items = self.scope.cells(*field)?;
                values.push(items.get(start.checked_rem_euclid(items.len() as Int)? as usize));
            }
            Expr::Counter(counter, keys) if !keys.is_empty() => {
                let key = keys.iter().map(eval).collect::<Option<_>>()?;
                values.extend(self.scope.keys_near(*counter, key));
            }
            _ => {}
        }
        Some(())
    }
}

/// The part of `span` in which a monotonic condition holds. If it is the same at both ends, returns all
/// of `span`.
pub fn bisect(span: Span, holds: impl Fn(Int) -> bool) -> Span {
    if span.is_empty() || holds(span.low) == holds(span.high) {
        return span;
    }
    let keeps_low = holds(span.low);
    let (mut low, mut high) = (span.low, span.high);
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if holds(middle) == keeps_low {
            low = middle;
        } else {
            high = middle;
        }
    }
    if keeps_low {
        Span::new(span.low, low)
    } else {
        Span::new(high, span.high)
    }
}
