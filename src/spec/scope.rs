//! An input under construction. The reader, the generator and the editor each fill one, in the
//! order of the description, and evaluate bounds and requirements against what it holds so far.

use std::collections::HashSet;

use super::expr::{Expr, Lookup};
use super::model::{Check, Domain, FieldId, Item, Kind, Length, Span};
use super::value::{Instance, Int, Table, Value};
use super::{Format, MAX_VALUES};

pub struct Scope<'f> {
    pub format: &'f Format,
    columns: Vec<Vec<Value>>,
    totals: Vec<Option<Int>>,
}

/// A point that a scope can go back to.
pub struct Mark {
    lengths: Vec<usize>,
    totals: Vec<Option<Int>>,
}

/// A scope in which some fields are taken to have other values.
pub struct Supposing<'a> {
    pub scope: &'a Scope<'a>,
    pub values: &'a [(FieldId, Value)],
}

impl<'f> Scope<'f> {
    pub fn new(format: &'f Format) -> Self {
        Self {
            format,
            columns: vec![Vec::new(); format.fields.len()],
            totals: vec![Some(0); format.totals.len()],
        }
    }

    pub fn push(&mut self, field: FieldId, value: Value) {
        self.columns[field.0].push(value);
        for (index, total) in self.format.totals.iter().enumerate() {
            if total.repeat == field {
                self.totals[index] = Some(0);
            } else if total.after == field {
                self.totals[index] =
                    self.totals[index].and_then(|sum| sum.checked_add(total.term.eval(self)?));
            }
        }
    }

    pub fn latest_mut(&mut self, field: FieldId) -> Option<&mut Value> {
        self.columns[field.0].last_mut()
    }

    pub fn table(&self, field: FieldId) -> &Table {
        match self.value(field) {
            Some(Value::Table(table)) => table,
            _ => unreachable!("a cell's grid comes before it, in a block around it"),
        }
    }

    /// The first of the field's requirements that its latest value breaks.
    pub fn broken_check(&self, field: FieldId) -> Option<&'f Check> {
        self.format[field]
            .checks
            .iter()
            .find(|check| !check.condition.holds(self))
    }

    /// Whether `value` would meet the requirements of the scalar `field`.
    pub fn would_meet_checks(&self, field: FieldId, value: Int) -> bool {
        let supposing = Supposing {
            scope: self,
            values: &[(field, Value::Atom(value))],
        };
        self.format[field]
            .checks
            .iter()
            .all(|check| check.condition.holds(&supposing))
    }

    /// Whether a repaired row is still distinct, sorted or a tree's parents, as its type demands.
    pub fn keeps_order(&self, field: FieldId) -> bool {
        let (Kind::Row(row), Some(Value::Row(items))) =
            (&self.format[field].kind, self.value(field))
        else {
            return true;
        };
        let (mut seen, low) = (HashSet::new(), self.span(&row.domain).low);
        self.format[field].checks.is_empty()
            || ((!row.sorted || items.iter().is_sorted())
                && (!row.distinct || items.iter().all(|item| seen.insert(item)))
                && (!row.parents || items.iter().zip(low..).all(|(item, most)| item <= most)))
    }

    /// The values that `domain` allows here; none, if a bound cannot be evaluated.
    pub fn span(&self, domain: &Domain) -> Span {
        match domain {
            Domain::Int { low, high, .. } => self.between(low, high),
            _ => domain.span(),
        }
    }

    /// The lengths that a row may have here.
    pub fn lengths(&self, length: &Length) -> Span {
        let span = match length {
            Length::Exact(exact) => self.between(exact, exact),
            Length::Free(low, high) => self.between(low, high).within(Span::new(1, Int::MAX)),
        };
        span.within(Span::new(0, MAX_VALUES as Int))
    }

    /// A number of items, unless it is negative or past the limit.
    pub fn count(&self, count: &Expr) -> Option<usize> {
        usize::try_from(count.eval(self)?)
            .ok()
            .filter(|count| *count <= MAX_VALUES)
    }

    fn between(&self, low: &Expr, high: &Expr) -> Span {
        match (low.eval(self), high.eval(self)) {
            (Some(low), Some(high)) => Span::new(low, high).within(Span::WIDEST),
            _ => Span::new(1, 0),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            lengths: self.columns.iter().map(Vec::len).collect(),
            totals: self.totals.clone(),
        }
    }

    pub fn go_back(&mut self, mark: &Mark) {
        for (column, length) in self.columns.iter_mut().zip(&mark.lengths) {
            column.truncate(*length);
        }
        self.totals.clone_from(&mark.totals);
    }

    pub fn finish(self) -> Instance {
        Instance {
            columns: self.columns,
        }
    }
}

impl Lookup for Scope<'_> {
    fn value(&self, field: FieldId) -> Option<&Value> {
        self.columns[field.0].last()
    }

    fn total(&self, index: usize) -> Option<Int> {
        self.totals[index]
    }
}

impl Lookup for Supposing<'_> {
    fn value(&self, field: FieldId) -> Option<&Value> {
        match self.values.iter().find(|(supposed, _)| *supposed == field) {
            Some((_, value)) => Some(value),
            None => self.scope.value(field),
        }
    }

    fn total(&self, index: usize) -> Option<Int> {
        self.scope.total(index)
    }
}

/// Hands out the values of a finished input in the order that they occur.
#[derive(Clone)]
pub struct Cursor<'a> {
    instance: &'a Instance,
    taken: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            taken: vec![0; instance.columns.len()],
        }
    }

    pub fn next(&mut self, field: FieldId) -> &'a Value {
        self.taken[field.0] += 1;
        &self.instance.columns[field.0][self.taken[field.0] - 1]
    }

    /// The rounds of a repeat, or the line that an `either` chose.
    pub fn next_count(&mut self, field: FieldId) -> usize {
        self.next(field).atom().expect("a block's value is a count") as usize
    }

    /// Passes over one round of `items`.
    pub fn skip(&mut self, items: &[Item]) {
        for item in items {
            let fields = match item {
                Item::Line(fields) => fields,
                Item::Either(id, lines) => &lines[self.next_count(*id)],
                Item::Repeat(id, body) => {
                    (0..self.next_count(*id)).for_each(|_| self.skip(body));
                    continue;
                }
            };
            fields.iter().for_each(|field| self.taken[field.0] += 1);
        }
    }

    /// How many values of `field` have been handed out.
    pub fn taken(&self, field: FieldId) -> usize {
        self.taken[field.0]
    }
}
