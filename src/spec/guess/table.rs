//! The values that each single token of a layout takes, across the samples and their rounds.

use std::collections::BTreeMap;

use super::layout::{Form, Size, Slot};
use super::sample::Token;
use crate::spec::Int;

/// How many of the latest integers a later value is compared with.
const MAX_VISIBLE: usize = 10;

/// The whole input, a repeat's body or one kind of query. It has a round each time it occurs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scope(usize);

struct Rounds {
    around: Scope,
    /// For each round, that of the scope around it.
    owners: Vec<usize>,
    count: Option<Size>,
}

/// What an integer is for. Where it has several uses, the last of these names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Plain,
    /// Half of a cell, and so no field of its own.
    Coordinate,
    Lines,
    Edges,
    Length,
    Vertices,
    Cols,
    Rows,
    Tests,
}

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
    pub fn counts(self) -> bool {
        self > Self::Coordinate
    }
}

impl Scope {
    pub const WHOLE: Self = Self(0);
}

impl<T> Runs<T> {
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

    pub fn with<U>(&self, items: Vec<U>) -> Runs<U> {
        Runs {
            items,
            lengths: self.lengths.clone(),
        }
    }
}

/// For runs of these lengths, the run that each item is in.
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
            .any(|scope| self.scopes[scope.0].count == Some(Size::Of(slot, Form::Same)))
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

    pub fn promote(&mut self, size: Size, usage: Usage) {
        for slot in size.slots() {
            self.columns
                .entry(slot)
                .and_modify(|column| column.usage = column.usage.max(usage));
        }
    }

    /// The integer fields before `place` that have one value in `scope`, in order.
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

    /// Whether two integers, of which `later` can see `earlier`, are equal in every round.
    pub fn twins(&self, earlier: Slot, later: Slot) -> bool {
        let column = &self.columns[&later];
        self.values(earlier, column.scope)
            .eq(column.values.iter().copied())
    }
}
