//! What an input of a built-in problem puts to the test.
//!
//! A probe solves the input again with one rule changed, such as one move forbidden. If the answer
//! changes, the input tells a program that has that rule right from one that has it wrong. These
//! searches only choose among inputs; no answer comes from them.

use std::collections::VecDeque;

pub use crate::problem::{Rules, Work};
use crate::spec::generate::mask::Mask;
use crate::spec::value::Value;
use crate::spec::{Format, Instance};

/// Where a search ended.
pub struct Searched {
    /// The distance of the goal, if it was reached.
    pub goal: Option<u32>,
    pub farthest: u32,
    pub work: Work,
}

/// Picks probes by their numbers.
pub type Asked<'a> = &'a dyn Fn(usize) -> bool;

pub struct Fields<'a> {
    pub format: &'a Format,
    pub instance: &'a Instance,
}

impl Fields<'_> {
    pub fn numbers(&self, name: &str) -> Option<Vec<isize>> {
        Some(
            self.instance
                .atoms(self.format.named(name)?)
                .into_iter()
                .map(|atom| atom as isize)
                .collect(),
        )
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.numbers(name)?.first()?.to_owned().try_into().ok()
    }

    pub fn place(&self, name: &str) -> Option<(usize, usize)> {
        let &[row, col] = self.numbers(name)?.as_slice() else {
            return None;
        };
        Some((row as usize, col as usize))
    }

    pub fn mask(&self, name: &str) -> Option<Mask> {
        let Value::Table(table) = self.instance.column(self.format.named(name)?).first()? else {
            return None;
        };
        Some(Mask::from_fn(table.rows, table.cols, |(row, col)| {
            table.at(row, col) != 0
        }))
    }
}

/// Searches breadth first until `is_goal`. States with the same `key`, which is below `keys`, count
/// as one. `expand` offers each successor, and learns whether it was new.
pub fn search<S: Copy>(
    start: S,
    keys: usize,
    key: impl Fn(S) -> usize,
    is_goal: impl Fn(S) -> bool,
    expand: impl Fn(S, &mut dyn FnMut(S) -> bool),
) -> Searched {
    let (mut seen, mut queue) = (vec![false; keys], VecDeque::from([(start, 0)]));
    seen[key(start)] = true;
    let mut searched = Searched {
        goal: None,
        farthest: 0,
        work: Work::default(),
    };
    while let Some((state, distance)) = queue.pop_front() {
        searched.farthest = distance;
        searched.work = Work {
            states: searched.work.states + 1,
            longest_queue: searched.work.longest_queue.max(queue.len()),
        };
        if is_goal(state) {
            return Searched {
                goal: Some(distance),
                ..searched
            };
        }
        expand(state, &mut |next| {
            let is_new = !std::mem::replace(&mut seen[key(next)], true);
            queue.extend(is_new.then_some((next, distance + 1)));
            is_new
        });
    }
    searched
}
