//! An input under construction. The reader, the generator and the editor each fill one, in the
//! order of the description, and evaluate bounds and requirements against what it holds so far.

mod cursor;
mod eval;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use super::expr::Expr;
use super::model::{Assignment, Check, Domain, FieldId, Format, Kind, Length, MAX_VALUES, Span};
use super::value::{Atoms, Instance, Int, Table, Value};
pub use cursor::{Cursor, Step};
pub use eval::{Context, Variables};

/// The most loop steps that the requirements may take on one input.
pub const MAX_STEPS: i64 = 200_000_000;

pub struct Scope<'f> {
    pub format: &'f Format,
    columns: Vec<Column>,
    totals: Vec<Option<Int>>,
    /// For each `unique`, the keys of the finished rounds.
    seen: Vec<Seen>,
    counters: Vec<Counter>,
    /// How to take back each change of a counter.
    undo: Vec<(usize, Undo)>,
    steps_left: Cell<i64>,
}

#[derive(Clone, Default)]
struct Column {
    values: Vec<Value>,
    /// Where the values from the latest run of the repeat around it begin.
    first: usize,
    cache: Cache,
}

/// What has been computed from a field's latest value. Without it, a bound such as `int(1, sum(a))`
/// would pass over the whole list for every query.
#[derive(Clone, Default)]
struct Cache {
    /// How often each item occurs.
    counts: OnceCell<HashMap<Int, usize>>,
    /// The values of expressions such as `sum(a)` and `count(board, "#")`.
    aggregates: RefCell<Vec<(Expr, Option<Int>)>>,
}

#[derive(Clone, Default)]
struct Seen {
    keys: HashSet<Vec<Int>>,
    /// How many values the key's last field had when the round began. If it has no more when the round
    /// ends, the round skipped it.
    mark: usize,
}

/// The state of a `let`. A value is `None` once it has overflowed.
#[derive(Clone, Default)]
struct Counter {
    initial: Option<Int>,
    /// Only the keys whose value differs from the initial one.
    changed: BTreeMap<Vec<Int>, Option<Int>>,
}

enum Undo {
    Whole(Counter),
    Key(Vec<Int>, Option<Int>),
}

/// A checkpoint for [`Scope::go_back`].
pub struct Mark {
    lengths: Vec<usize>,
    totals: Vec<Option<Int>>,
    changes: usize,
}

impl Counter {
    /// Returns the value that the key had.
    fn set(&mut self, key: Vec<Int>, value: Option<Int>) -> Option<Int> {
        let old = match value == self.initial {
            true => self.changed.remove(&key),
            false => self.changed.insert(key, value),
        };
        old.unwrap_or(self.initial)
    }
}

impl<'f> Scope<'f> {
    pub fn new(format: &'f Format) -> Self {
        Self {
            format,
            columns: vec![Column::default(); format.fields.len()],
            totals: vec![Some(0); format.totals.len()],
            seen: vec![Seen::default(); format.keys.len()],
            counters: vec![Counter::default(); format.counters.len()],
            undo: Vec::new(),
            steps_left: Cell::new(MAX_STEPS),
        }
    }

    pub fn push(&mut self, field: FieldId, value: Value) {
        let column = &mut self.columns[field.0];
        column.values.push(value);
        column.cache = Cache::default();
        match &self.format[field].kind {
            Kind::Counter(assignment) => self.assign(assignment),
            Kind::Either => self.restart_totals(field),
            _ => {}
        }
        self.add_to_totals(field, 1);
    }

    /// Starts the sums across the block `id` from zero.
    fn restart_totals(&mut self, id: FieldId) {
        for (total, sum) in self.format.totals.iter().zip(&mut self.totals) {
            if total.repeat == id {
                *sum = Some(0);
            }
        }
    }

    /// Adds the terms that `field` completes to their sums or, with a `sign` of -1, takes them off.
    pub fn add_to_totals(&mut self, field: FieldId, sign: Int) {
        for total in &self.format.totals {
            if total.after == field {
                self.totals[total.sum] = self.totals[total.sum]
                    .and_then(|sum| sum.checked_add(self.eval(&total.term)?.checked_mul(sign)?));
            }
        }
    }

    fn assign(&mut self, assignment: &Assignment) {
        let value = self.eval(&assignment.value);
        let keys = assignment
            .keys
            .as_ref()
            .map(|keys| self.context().key(keys));
        let counter = &mut self.counters[assignment.counter];
        let undo = match keys {
            None => Undo::Whole(std::mem::replace(
                counter,
                Counter {
                    initial: value,
                    ..Counter::default()
                },
            )),
            Some(Some(key)) => Undo::Key(key.clone(), counter.set(key, value)),
            Some(None) => return,
        };
        self.undo.push((assignment.counter, undo));
    }

    /// Starts a repeat. Its value counts the rounds as they begin.
    pub fn begin_repeat(&mut self, id: FieldId) {
        let format = self.format;
        self.columns[id.0].values.push(Value::Atom(0));
        for column in &mut self.columns[id.0 + 1..=format.repeat(id).last.0] {
            column.first = column.values.len();
        }
        self.restart_totals(id);
        for (key, seen) in format.keys.iter().zip(&mut self.seen) {
            if key.repeat == id {
                *seen = Seen {
                    keys: HashSet::new(),
                    mark: self.columns[key.after.0].values.len(),
                };
            }
        }
    }

    /// Sets the number of a repeat's current round, from one.
    pub fn set_round(&mut self, id: FieldId, round: usize) {
        *self.latest_mut(id).expect("the repeat has begun") = Value::Atom(round as Int);
    }

    /// Remembers the round's keys. Only a finished round does, so a failed try leaves none behind.
    pub fn end_round(&mut self, id: FieldId) {
        for (index, key) in self.format.keys.iter().enumerate() {
            let values = self.columns[key.after.0].values.len();
            if key.repeat == id && std::mem::replace(&mut self.seen[index].mark, values) != values {
                let key = self.context().key(&key.parts);
                self.seen[index].keys.extend(key);
            }
        }
    }

    /// The field's latest value.
    pub fn value(&self, field: FieldId) -> Option<&Value> {
        self.columns[field.0].values.last()
    }

    pub fn values_so_far(&self, field: FieldId) -> usize {
        self.columns[field.0].values.len()
    }

    pub fn latest_mut(&mut self, field: FieldId) -> Option<&mut Value> {
        let column = &mut self.columns[field.0];
        column.cache = Cache::default();
        column.values.last_mut()
    }

    /// Changes one cell of the field's latest value, without losing the count of its items.
    pub fn set_cell(&mut self, field: FieldId, position: usize, item: Int) {
        let column = &mut self.columns[field.0];
        let Some(cells) = column.values.last_mut().and_then(Value::cells_mut) else {
            return;
        };
        column.cache.aggregates.get_mut().clear();
        if let Some(counts) = column.cache.counts.get_mut() {
            counts
                .entry(cells.get(position))
                .and_modify(|count| *count -= 1);
            *counts.entry(item).or_default() += 1;
        }
        cells.set(position, item);
    }

    pub fn cells(&self, field: FieldId) -> Option<&Atoms> {
        self.value(field)?.cells()
    }

    /// How many items of the field's latest value equal `item`.
    pub fn occurrences(&self, field: FieldId, item: Int) -> Option<usize> {
        let items = self.cells(field)?;
        let counts = self.columns[field.0].cache.counts.get_or_init(|| {
            let mut counts = HashMap::new();
            items
                .iter()
                .for_each(|item| *counts.entry(item).or_default() += 1);
            counts
        });
        Some(counts.get(&item).copied().unwrap_or(0))
    }

    pub fn table(&self, field: FieldId) -> &Table {
        match self.value(field) {
            Some(Value::Table(table)) => table,
            _ => unreachable!("a cell's grid comes before it, in a block around it"),
        }
    }

    pub fn total(&self, index: usize) -> Option<Int> {
        self.totals[index]
    }

    /// The size of the set that `node` looks values up in, such as the earlier keys of a `unique`. Zero
    /// for any other node.
    pub fn lookup_size(&self, node: &Expr) -> usize {
        match node {
            Expr::Unique(index, _) => self.seen[*index].keys.len(),
            Expr::Counter(index, keys) if !keys.is_empty() => self.counters[*index].changed.len(),
            Expr::Occurrences(field, _) => self.cells(*field).map_or(0, Atoms::len),
            _ => 0,
        }
    }

    /// Values worth trying for `x` in `have[x] > 0`: the last parts of the counter's changed keys
    /// nearest to `key`.
    pub fn keys_near(&self, counter: usize, key: Vec<Int>) -> impl Iterator<Item = Int> {
        const EACH_SIDE: usize = 8;
        let changed = &self.counters[counter].changed;
        let above = changed.range(key.clone()..).take(EACH_SIDE);
        let below = changed.range(..key).rev().take(EACH_SIDE);
        above
            .chain(below)
            .filter_map(|(key, _)| key.last().copied())
    }

    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        self.context().eval(expr)
    }

    /// The first of the field's requirements that its latest value breaks.
    pub fn broken_check(&self, field: FieldId) -> Option<&'f Check> {
        let mut checks = self.format[field].checks.iter();
        checks.find(|check| !self.context().holds(&check.condition))
    }

    /// The values that `domain` allows here. The range is empty if a bound cannot be evaluated.
    pub fn span(&self, domain: &Domain) -> Span {
        match domain {
            Domain::Int { low, high, .. } => self.between((low, high)),
            _ => domain.span(),
        }
    }

    /// The lengths that a row or a repeat may have here.
    pub fn lengths(&self, length: &Length) -> Span {
        self.between(length.bounds())
            .within(Span::new(0, MAX_VALUES as Int))
    }

    /// A number of items, unless it is negative or past the limit.
    pub fn count(&self, count: &Expr) -> Option<usize> {
        usize::try_from(self.eval(count)?)
            .ok()
            .filter(|count| *count <= MAX_VALUES)
    }

    fn between(&self, (low, high): (&Expr, &Expr)) -> Span {
        match (self.eval(low), self.eval(high)) {
            (Some(low), Some(high)) => Span::new(low, high).within(Span::WIDEST),
            _ => Span::new(1, 0),
        }
    }

    pub fn limit_steps(&self, steps: i64) {
        self.steps_left.set(steps);
    }

    /// Negative once the limit is passed. From then on every loop is undefined, so none can take long.
    pub fn steps_left(&self) -> i64 {
        self.steps_left.get()
    }

    /// Counts one step, and says whether it is within the limit.
    pub fn step(&self) -> bool {
        self.steps_left.set(self.steps_left() - 1);
        self.steps_left() >= 0
    }

    pub fn mark(&self) -> Mark {
        Mark {
            lengths: self
                .columns
                .iter()
                .map(|column| column.values.len())
                .collect(),
            totals: self.totals.clone(),
            changes: self.undo.len(),
        }
    }

    pub fn go_back(&mut self, mark: &Mark) {
        for (column, length) in self.columns.iter_mut().zip(&mark.lengths) {
            if column.values.len() > *length {
                column.values.truncate(*length);
                column.cache = Cache::default();
            }
        }
        self.totals.clone_from(&mark.totals);
        for (counter, undo) in self.undo.drain(mark.changes..).rev() {
            match undo {
                Undo::Whole(old) => self.counters[counter] = old,
                Undo::Key(key, old) => _ = self.counters[counter].set(key, old),
            }
        }
    }

    pub fn finish(self) -> Instance {
        Instance {
            columns: self
                .columns
                .into_iter()
                .map(|column| column.values)
                .collect(),
        }
    }
}
