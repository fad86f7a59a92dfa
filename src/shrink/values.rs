//! Passes that keep an input's shape: fewer walls, smaller numbers, earlier positions.

use std::collections::BTreeMap;

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::format::model::FieldId;
use crate::format::{Instance, Int};

/// With more values than this left, they are only changed in bulk.
const FEW: usize = 40;
/// How many stretches of one length are tried.
const STRETCHES: usize = 32;

impl Shrinker<'_> {
    pub fn simplify_values(&mut self) -> Result<()> {
        for field in self.format.plain_fields() {
            let spans = self.format.spans(&self.instance, field);
            let simplest = |at: usize| spans[at % spans.len()].nearest(0);
            self.clear_stretches(field, &simplest)?;
            self.compress(field, &simplest)?;
            // Equal values often have to stay equal, so they go down together before they do one by one.
            let mut groups = BTreeMap::<(Int, Int), Vec<usize>>::new();
            let (atoms, left) = (
                self.instance.atoms(field),
                self.unsimplified(field, &simplest),
            );
            left.iter().for_each(|at| {
                groups
                    .entry((atoms[*at], simplest(*at)))
                    .or_default()
                    .push(*at)
            });
            let is_few = groups.len() <= FEW;
            let singles = left
                .iter()
                .filter(|_| left.len() <= FEW)
                .map(|at| vec![*at]);
            for group in groups
                .into_values()
                .filter(|group| is_few && group.len() > 1)
                .chain(singles)
            {
                self.lower(field, &group, simplest(group[0]))?;
            }
        }
        Ok(())
    }

    fn unsimplified(&self, field: FieldId, simplest: &impl Fn(usize) -> Int) -> Vec<usize> {
        self.instance
            .atoms(field)
            .into_iter()
            .enumerate()
            .filter(|(at, atom)| *atom != simplest(*at))
            .map(|(at, _)| at)
            .collect()
    }

    /// Tries `change` on the field's atoms, with each number below `count`.
    fn change(
        &mut self,
        field: FieldId,
        count: usize,
        change: impl Fn(&mut [Int], usize) -> Option<()> + Sync,
    ) -> Result<Option<usize>> {
        let format = self.format;
        self.attempt(count, |instance: &Instance, number| {
            let (mut edited, mut atoms) = (instance.clone(), instance.atoms(field));
            change(&mut atoms, number)?;
            edited.set_atoms(field, &atoms);
            format.resized(&edited, &[])
        })
    }

    /// Sets all the values to the simplest, then halves of them, and so on.
    fn clear_stretches(
        &mut self,
        field: FieldId,
        simplest: &(impl Fn(usize) -> Int + Sync),
    ) -> Result<()> {
        let mut len = usize::MAX;
        while len > 1 && !self.is_spent() {
            let left = self.unsimplified(field, simplest);
            len = len.div_ceil(2).min(left.len());
            let mut stretches: Vec<_> = left.chunks(len.max(1)).collect();
            if stretches.len() > STRETCHES && left.len() > 4 * STRETCHES {
                break;
            }
            let clear = |stretch: &[usize], atoms: &mut [Int]| {
                stretch
                    .iter()
                    .try_for_each(|at| atoms.get_mut(*at).map(|atom| *atom = simplest(*at)))
            };
            while let Some(done) = self.change(field, stretches.len(), |atoms, number| {
                clear(stretches[number], atoms)
            })? {
                stretches.drain(..=done);
            }
        }
        Ok(())
    }

    /// Replaces the values by their ranks, or divides them all: both keep their order.
    fn compress(
        &mut self,
        field: FieldId,
        simplest: &(impl Fn(usize) -> Int + Sync),
    ) -> Result<()> {
        const DIVISORS: [Int; 3] = [1000, 10, 2];
        let stride = self.format.spans(&self.instance, field).len();
        let squeeze = |atoms: &mut [Int], number: usize| {
            // Of an edge, only the weight.
            let places: Vec<_> = (stride - 1..atoms.len()).step_by(stride).collect();
            let base = simplest(*places.first()?);
            let mut sorted: Vec<_> = places.iter().map(|at| atoms[*at]).chain([base]).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let rank = |value: Int| sorted.partition_point(|other| *other < value) as Int;
            for at in places {
                atoms[at] = base
                    + number
                        .checked_sub(1)
                        .map_or(rank(atoms[at]) - rank(base), |divisor| {
                            (atoms[at] - base) / DIVISORS[divisor]
                        });
            }
            Some(())
        };
        while self.change(field, 1 + DIVISORS.len(), squeeze)?.is_some() {}
        Ok(())
    }

    /// Brings the atoms at `group`, which are equal, as near to `target` as they go.
    fn lower(&mut self, field: FieldId, group: &[usize], target: Int) -> Result<()> {
        let Some(current) = self.instance.atoms(field).get(group[0]).copied() else {
            return Ok(());
        };
        let (sign, mut fails_at) = ((current - target).signum(), (current - target).abs());
        let mut first_of = |distances: &[Int]| {
            let set = |atoms: &mut [Int], number: usize| {
                group.iter().try_for_each(|at| {
                    atoms
                        .get_mut(*at)
                        .map(|atom| *atom = target + sign * distances[number])
                })
            };
            Ok(self
                .change(field, distances.len(), set)?
                .map(|number| distances[number]))
        };
        // Failures need not be monotonic in a value, so the smallest few are all tried.
        if first_of(&(0..fails_at.min(4)).collect::<Vec<_>>())?.is_some() {
            return Ok(());
        }
        let mut passes_at = 3;
        // A value that is already at its threshold costs two runs, and not a whole bisection again.
        if fails_at <= 4
            || first_of(&[fails_at / 2, fails_at - 2, fails_at - 1])?
                .inspect(|lower| fails_at = *lower)
                .is_none()
        {
            return Ok(());
        }
        while fails_at - passes_at > 1 {
            let middle = passes_at + (fails_at - passes_at) / 2;
            *if first_of(&[middle])?.is_some() {
                &mut fails_at
            } else {
                &mut passes_at
            } = middle;
        }
        Ok(())
    }
}
