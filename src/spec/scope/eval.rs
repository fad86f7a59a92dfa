//! Evaluating an expression against a scope. The solver can try out values without storing them.

use std::ops::RangeInclusive;

use super::Scope;
use crate::spec::expr::{Expr, Fold, Loop, MAX_LOOPS, Op, is_prime};
use crate::spec::value::{Atoms, FieldId, Int, Value};

/// The values of the loop variables, outermost first.
pub type Variables = [i64; MAX_LOOPS];

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: &'a Scope<'a>,
    /// Trial values for scalars and for the rounds of repeats, which override the scope's.
    pub numbers: &'a [(FieldId, Int)],
    /// A trial value for one cell of a row, a grid or a graph: the field, the position and the value.
    pub cell: Option<(FieldId, usize, Int)>,
    pub variables: Variables,
}

impl Scope<'_> {
    pub fn context(&self) -> Context<'_> {
        self.supposing(&[])
    }

    pub fn supposing<'a>(&'a self, numbers: &'a [(FieldId, Int)]) -> Context<'a> {
        Context {
            scope: self,
            numbers,
            cell: None,
            variables: Variables::default(),
        }
    }

    /// A scalar's value in one round of the latest run of its repeat.
    fn in_round(&self, field: FieldId, round: Int) -> Option<Int> {
        let column = &self.columns[field.0];
        column
            .values
            .get(column.first..)?
            .get(usize::try_from(round).ok()?)?
            .atom()
    }
}

impl Context<'_> {
    pub fn holds(&self, condition: &Expr) -> bool {
        self.eval(condition) == Some(1)
    }

    /// `None` for an overflow, a division by zero or an index that is out of range.
    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        let scope = self.scope;
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Field(field) | Expr::Round(field) => self.number(*field),
            Expr::Binary(op, left, right) => self.combine(*op, self.eval(left)?, right),
            Expr::If(parts) => self.eval(&parts[if self.eval(&parts[0])? == 1 { 1 } else { 2 }]),
            Expr::Prime(number) => {
                Some(is_prime(self.eval(number)?.max(0).try_into().ok()?).into())
            }
            Expr::Item(field, indices) => {
                let position = self.position(*field, indices)?;
                match self.cell {
                    Some((supposed, at, item)) if (supposed, at) == (*field, position) => {
                        Some(item)
                    }
                    _ => Some(scope.cells(*field)?.get(position)),
                }
            }
            Expr::RowOf(field) | Expr::ColOf(field) => match (expr, scope.value(*field)?) {
                (Expr::RowOf(_), Value::Cell(index, _)) | (_, Value::Cell(_, index)) => {
                    Some(*index as Int)
                }
                _ => None,
            },
            Expr::Fold(Fold::Len, field) => Some(scope.cells(*field)?.len() as Int),
            Expr::Fold(Fold::Sum, _) => self.aggregate(expr, |items| Some(items.iter().sum())),
            Expr::Fold(Fold::Min, _) => self.aggregate(expr, |items| items.iter().min()),
            Expr::Fold(Fold::Max, _) => self.aggregate(expr, |items| items.iter().max()),
            Expr::Count(_, values) => {
                self.aggregate(expr, |items| Some(items.count(values) as Int))
            }
            Expr::Occurrences(field, item) => {
                let item = self.eval(item)?;
                let change = match self.cell {
                    Some((supposed, at, new)) if supposed == *field => {
                        Int::from(new == item) - Int::from(scope.cells(*field)?.get(at) == item)
                    }
                    _ => 0,
                };
                Some(scope.occurrences(*field, item)? as Int + change)
            }
            Expr::Compare(field, other) => {
                let items = scope.cells(*field)?.iter();
                Some(match &**other {
                    Expr::Text(text) => items.cmp(text.iter().copied()),
                    other => items.cmp(scope.cells(other.field()?)?.iter()),
                } as Int)
            }
            Expr::Text(_) => None,
            Expr::Loop(each) => self.run(each),
            Expr::Variable(depth) => Some(self.variables[*depth].into()),
            Expr::Total(index) => scope.total(*index),
            Expr::Previous(field) => {
                scope.in_round(*field, self.number(scope.format.repeat_of(*field)?)? - 2)
            }
            Expr::Column(field, round) => scope.in_round(*field, self.eval(round)?),
            Expr::Unique(index, parts) => {
                Some((!scope.seen[*index].keys.contains(&self.key(parts)?)).into())
            }
            Expr::Counter(index, keys) => {
                let counter = &scope.counters[*index];
                *counter
                    .changed
                    .get(&self.key(keys)?)
                    .unwrap_or(&counter.initial)
            }
        }
    }

    /// The value of `expr`, which `compute` gives from all the items of its field.
    fn aggregate(&self, expr: &Expr, compute: impl FnOnce(&Atoms) -> Option<Int>) -> Option<Int> {
        const MIN_CACHED: usize = 64;
        let field = expr.field()?;
        let items = self.scope.cells(field)?;
        let mut known = self.scope.columns[field.0].cache.aggregates.borrow_mut();
        if let Some((_, value)) = known.iter().find(|(other, _)| other == expr) {
            return *value;
        }
        let value = self.pays_for(items.len()).then(|| compute(items))?;
        if items.len() >= MIN_CACHED {
            known.push((expr.clone(), value));
        }
        value
    }

    /// Inside a loop, a pass over `items` counts towards the limit on steps, as an inner loop would.
    /// Returns false past the limit.
    fn pays_for(&self, items: usize) -> bool {
        let is_in_loop = self.variables != Variables::default();
        if is_in_loop {
            self.scope
                .limit_steps(self.scope.steps_left() - items as i64 / 16);
        }
        !is_in_loop || self.scope.step()
    }

    fn number(&self, field: FieldId) -> Option<Int> {
        match self.numbers.iter().find(|(supposed, _)| *supposed == field) {
            Some((_, number)) => Some(*number),
            None => self.scope.value(field)?.atom(),
        }
    }

    /// Applies `op`. `and` and `or` short-circuit, so their right side may be undefined.
    fn combine(&self, op: Op, left: Int, right: &Expr) -> Option<Int> {
        match (op, left) {
            (Op::And, 0) | (Op::Or, 1) => Some(left),
            _ => op.apply(left, self.eval(right)?),
        }
    }

    /// The values that a loop's variable takes.
    pub fn range(&self, each: &Loop) -> Option<RangeInclusive<i64>> {
        let end = |end| i64::try_from(self.eval(end)?).ok();
        Some(end(&each.low)?..=end(&each.high)?)
    }

    fn run(&self, each: &Loop) -> Option<Int> {
        let mut result = match each.combine {
            Op::And => Some(1),
            Op::Or | Op::Add => Some(0),
            _ => None,
        };
        let mut inner = *self;
        for value in self.range(each)? {
            inner.variables[each.variable] = value;
            self.scope.step().then_some(())?;
            result = Some(match result {
                Some(0) if each.combine == Op::And => break,
                Some(1) if each.combine == Op::Or => break,
                Some(so_far) => inner.combine(each.combine, so_far, &each.body)?,
                None => inner.eval(&each.body)?,
            });
        }
        result
    }

    /// Where `indices` point among the cells of the field's latest value.
    pub fn position(&self, field: FieldId, indices: &[Expr]) -> Option<usize> {
        let value = self.scope.value(field)?;
        match indices {
            [index] => value.position(&[self.eval(index)?]),
            [row, col] => value.position(&[self.eval(row)?, self.eval(col)?]),
            _ => None,
        }
    }

    /// The values of `parts` as one sequence. A whole row adds its length first, so that rows cannot run together.
    pub fn key(&self, parts: &[Expr]) -> Option<Vec<Int>> {
        let mut key = Vec::with_capacity(parts.len());
        for part in parts {
            match part {
                Expr::Field(field) if let Some(items) = self.scope.cells(*field) => {
                    key.push(items.len() as Int);
                    key.extend(items.iter());
                }
                _ => key.push(self.eval(part)?),
            }
        }
        Some(key)
    }
}
