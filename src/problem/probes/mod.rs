//! What an input of a built-in problem puts to the test.
//!
//! A probe solves the input again with one rule changed, such as one move forbidden. If the answer
//! changes, the input tells a program that has that rule right from one that has it wrong. These
//! searches only choose among inputs; no answer comes from them.

mod mazemaker;
mod monkey;
mod robot;

use std::collections::VecDeque;

use super::{Builtin, Problem};
use crate::spec::generate::mask::Mask;
use crate::spec::value::Value;
use crate::spec::{Format, Instance};

/// How hard a plain breadth-first search has to work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    pub states: usize,
    pub longest_queue: usize,
}

/// Where a search ended.
struct Searched {
    /// The distance of the goal, if it was reached.
    goal: Option<u32>,
    farthest: u32,
    work: Work,
}

trait Rules {
    fn work(&self) -> Work;
    /// For each changed rule in a fixed order, whether the answer changes with it.
    /// Those that `is_asked` leaves out may be given as false.
    fn probes(&self, is_asked: Asked<'_>) -> Vec<bool>;
}

/// Picks probes by their numbers.
type Asked<'a> = &'a dyn Fn(usize) -> bool;

impl Problem {
    fn rules(&self, instance: &Instance) -> Option<Box<dyn Rules>> {
        let fields = Fields {
            format: self.format.as_ref()?,
            instance,
        };
        Some(match self.builtin()? {
            Builtin::Monkey => Box::new(monkey::Monkey::of(&fields)?),
            Builtin::Robot => Box::new(robot::Robot::of(&fields)?),
            Builtin::MazeMaker => Box::new(mazemaker::Maze::of(&fields)?),
        })
    }

    /// The numbers of the changed rules that change the answer. None for a user's problem.
    pub fn probes(&self, instance: &Instance) -> Vec<usize> {
        let probes = self
            .rules(instance)
            .map(|rules| rules.probes(&|_| true))
            .unwrap_or_default();
        (0..probes.len()).filter(|number| probes[*number]).collect()
    }

    /// Whether [`Self::probes`] would hold `rule`, at a part of the cost.
    pub fn hinges_on(&self, instance: &Instance, rule: usize) -> bool {
        self.rules(instance)
            .is_some_and(|rules| rules.probes(&|number| number == rule).get(rule) == Some(&true))
    }

    pub fn work(&self, instance: &Instance) -> Option<Work> {
        self.rules(instance).map(|rules| rules.work())
    }
}

struct Fields<'a> {
    format: &'a Format,
    instance: &'a Instance,
}

impl Fields<'_> {
    fn numbers(&self, name: &str) -> Option<Vec<isize>> {
        Some(
            self.instance
                .atoms(self.format.named(name)?)
                .into_iter()
                .map(|atom| atom as isize)
                .collect(),
        )
    }

    fn number(&self, name: &str) -> Option<usize> {
        self.numbers(name)?.first()?.to_owned().try_into().ok()
    }

    fn place(&self, name: &str) -> Option<(usize, usize)> {
        let &[row, col] = self.numbers(name)?.as_slice() else {
            return None;
        };
        Some((row as usize, col as usize))
    }

    fn mask(&self, name: &str) -> Option<Mask> {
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
fn search<S: Copy>(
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
