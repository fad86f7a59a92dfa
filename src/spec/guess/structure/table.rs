//! The values of each integer in a layout, across all the samples and all their rounds.

use std::collections::BTreeMap;

use crate::spec::Int;
use crate::spec::guess::layout::{Formula, Size, Slot};
use crate::spec::guess::sample::Token;

/// How many of the latest integers a later value is compared with.
const MAX_VISIBLE: usize = 10;

/// The whole input, a repeat's body or one kind of query. It has a round each time that it occurs, so
/// the whole input has one for each sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scope(usize);

/// The rounds of one scope.
struct Rounds {
    around: Scope,
    /// For each round, the round of the scope around it that holds it.
    owners: Vec<usize>,
    count: Option<Size>,
}

/// What an integer is for. One with several uses takes the latest of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It is not the size of anything.
    Plain,
    /// The row or the column of a `cell`, and so not a field of its own.
    Coordinate,
    Lines,
    Edges,
    Length,
    Vertices,
    Cols,
    Rows,
    Tests,
}

/// One integer of the layout, with a value for each round of its scope.
pub struct Column {
    pub scope: Scope,
    pub values: Vec<Int>,
    pub usage: Usage,
    /// Whether it has its line to itself.
    pub alone: bool,
}

pub struct Table {
    scopes: Vec<Rounds>,
    pub columns: BTreeMap<Slot, Column>,
}

/// The items of a list, a string or a grid: one run of them for each round.
pub struct Runs<T> {
    pub items: Vec<T>,
    pub lengths: Vec<usize>,
}

pub type Tokens<'a> = Runs<Token<'a>>;

impl Usage {
    /// Whether the integer is the size of something.
    pub fn counts(self) -> bool {
        self > Self::Coordinate
    }
}

impl Scope {
    pub const WHOLE: Self = Self(0);
}

impl<T> Runs<T> {
    /// Runs of one item each.
    pub fn single(items: Vec<T>) -> Self {
        Self {
            lengths: vec![1; items.len()],
            items,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.lengths.iter().scan(0, |start, len| {
            *start += len;
            Some(&self.items[*start - len..*start])
        })
    }

    /// Other items, in runs of the same lengths.
    pub fn with<U>(&self, items: Vec<U>) -> Runs<U> {
        Runs {
            items,
            lengths: self.lengths.clone(),
        }
    }
}

/// The index of the run that each item is in: `[2, 0, 1]` gives `[0, 0, 2]`.
pub fn owners(lengths: &[usize]) -> Vec<usize> {
    lengths
        .iter()
        .enumerate()
        .flat_map(|(run, len)| std::iter::repeat_n(run, *len))
        .collect()
}

impl Table {
    pub fn new(samples: usize) -> Self {
        let whole = Rounds {
            around: Scope::WHOLE,
            owners: (0..samples).collect(),
            count: None,
        };
        Self {
            scopes: vec![whole],
            columns: BTreeMap::new(),
        }
    }

    pub fn open(&mut self, around: Scope, owners: Vec<usize>, count: Option<Size>) -> Scope {
        self.scopes.push(Rounds {
            around,
            owners,
            count,
        });
        Scope(self.scopes.len() - 1)
    }

    pub fn rounds(&self, scope: Scope) -> usize {
        self.scopes[scope.0].owners.len()
    }

    /// `scope` and those around it.
    fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |scope| {
            (*scope != Scope::WHOLE).then(|| self.scopes[scope.0].around)
        })
    }

    pub fn encloses(&self, outer: Scope, inner: Scope) -> bool {
        self.outwards(inner).any(|scope| scope == outer)
    }

    /// Whether `slot` counts the rounds of `scope` or of one around it.
    pub fn repeats(&self, slot: Slot, scope: Scope) -> bool {
        self.outwards(scope)
            .any(|scope| self.scopes[scope.0].count == Some(Size::Of(slot, Formula::Same)))
    }

    /// The round of `outer` that holds this round of `scope`.
    pub fn round_in(&self, outer: Scope, scope: Scope, round: usize) -> usize {
        let inside = self.outwards(scope).take_while(|scope| *scope != outer);
        inside.fold(round, |round, scope| self.scopes[scope.0].owners[round])
    }

    pub fn value(&self, slot: Slot, scope: Scope, round: usize) -> Int {
        let column = &self.columns[&slot];
        column.values[self.round_in(column.scope, scope, round)]
    }

    /// The value of `slot` in each round of `scope`.
    pub fn values(&self, slot: Slot, scope: Scope) -> impl Iterator<Item = Int> {
        (0..self.rounds(scope)).map(move |round| self.value(slot, scope, round))
    }

    pub fn size(&self, size: Size, scope: Scope, round: usize) -> Option<usize> {
        size.eval(|slot| Some(self.value(slot, scope, round)))
    }

    pub fn sizes(&self, size: Size, scope: Scope) -> Option<Vec<usize>> {
        (0..self.rounds(scope))
            .map(|round| self.size(size, scope, round))
            .collect()
    }

    pub fn usage(&self, slot: Slot) -> Usage {
        self.columns[&slot].usage
    }

    /// Raises the usage of the integers in `size` to at least `usage`.
    pub fn promote(&mut self, size: Size, usage: Usage) {
        for slot in size.slots() {
            self.columns
                .entry(slot)
                .and_modify(|column| column.usage = column.usage.max(usage));
        }
    }

    /// The integers that a field at `place` in `scope` could refer to, in order: every earlier size, and
    /// the latest few others.
    pub fn visible(&self, place: Slot, scope: Scope) -> Vec<Slot> {
        let earlier = self.columns.range(..place).rev();
        let mut slots: Vec<_> = earlier
            .filter(|(_, column)| {
                column.usage != Usage::Coordinate && self.encloses(column.scope, scope)
            })
            .enumerate()
            .filter(|(age, (_, column))| *age < MAX_VISIBLE || column.usage.counts())
            .map(|(_, (slot, _))| *slot)
            .collect();
        slots.reverse();
        slots
    }

    /// Whether two integers are equal in every round. `earlier` must be visible from `later`.
    pub fn are_equal(&self, earlier: Slot, later: Slot) -> bool {
        let column = &self.columns[&later];
        self.values(earlier, column.scope)
            .eq(column.values.iter().copied())
    }
}
