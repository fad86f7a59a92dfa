//! Passes that keep an input's shape: fewer walls, smaller numbers, earlier positions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::spec::model::{Domain, FieldId, Kind};
use crate::spec::{Instance, Int};

/// With more values than this left, they are only changed in bulk.
const FEW: usize = 40;
/// How many stretches of one length are tried.
const STRETCHES: usize = 32;

/// The atoms of some fields, taken as one sequence.
struct Values {
    fields: Vec<FieldId>,
    /// Atom `i` would best be this one's item `i` modulo its length.
    simplest: Vec<Int>,
    /// What each decimal place is worth, beginning with the number 1.
    units: Vec<Int>,
}

impl Values {
    fn atoms(&self, instance: &Instance) -> Vec<Int> {
        let fields = self.fields.iter();
        fields.flat_map(|field| instance.atoms(*field)).collect()
    }

    fn simplest(&self, at: usize) -> Int {
        self.simplest[at % self.simplest.len()]
    }

    fn unsimplified(&self, instance: &Instance) -> Vec<usize> {
        let atoms = self.atoms(instance);
        (0..atoms.len())
            .filter(|at| atoms[*at] != self.simplest(*at))
            .collect()
    }
}

impl Shrinker<'_> {
    pub fn simplify_values(&mut self) -> Result<()> {
        for field in self.format.plain_fields() {
            let values = self.values(vec![field]);
            self.clear_stretches(&values)?;
            self.round(&values)?;
            self.compress(&values)?;
            self.rename(&values)?;
            self.lower_equals(&values)?;
            let left = values.unsimplified(&self.instance);
            for at in left.iter().filter(|_| left.len() <= FEW) {
                self.lower(&values, &[*at])?;
            }
        }
        // A pattern must go on matching its text, and a query its item.
        for fields in self.kindred_fields() {
            let values = self.values(fields);
            self.compress(&values)?;
            self.rename(&values)?;
            self.lower_equals(&values)?;
        }
        Ok(())
    }

    /// The sets of several fields that hold the same kind of value.
    fn kindred_fields(&self) -> Vec<Vec<FieldId>> {
        let mut sets: Vec<(&Domain, Vec<FieldId>)> = Vec::new();
        for field in self.format.plain_fields() {
            let domain = match &self.format[field].kind {
                Kind::Graph(_) => continue,
                Kind::Row(row) if row.parents.is_some() => continue,
                kind => kind.domain(),
            };
            let Some(domain) = domain else { continue };
            match sets.iter_mut().find(|(other, _)| domain.is_like(other)) {
                Some((_, fields)) => fields.push(field),
                None => sets.push((domain, vec![field])),
            }
        }
        let sets = sets.into_iter().map(|(_, fields)| fields);
        sets.filter(|fields| fields.len() > 1).collect()
    }

    fn values(&self, fields: Vec<FieldId>) -> Values {
        let simplest = |field: &FieldId| {
            let spans = self.format.spans(&self.instance, *field);
            spans.iter().map(|span| span.nearest(0)).collect::<Vec<_>>()
        };
        Values {
            // Only the one farthest from zero can suit all the fields.
            simplest: fields
                .iter()
                .map(simplest)
                .max_by_key(|simplest| simplest[0].abs())
                .unwrap_or_default(),
            units: self.format[fields[0]].units().collect(),
            fields,
        }
    }

    /// Tries `change` on the atoms, with each number below `count`.
    fn change(
        &mut self,
        values: &Values,
        count: usize,
        change: impl Fn(&mut [Int], usize) -> Option<()> + Sync,
    ) -> Result<Option<usize>> {
        let format = self.format;
        self.attempt(count, |instance: &Instance, number| {
            let (mut edited, mut atoms) = (instance.clone(), values.atoms(instance));
            change(&mut atoms, number)?;
            let mut atoms = atoms.into_iter();
            for field in &values.fields {
                let spans = format.spans(instance, *field).into_iter().cycle();
                let own = spans.zip(atoms.by_ref().take(instance.atoms(*field).len()));
                edited.set_atoms(
                    *field,
                    &own.map(|(span, atom)| span.nearest(atom))
                        .collect::<Vec<_>>(),
                );
            }
            format.resized(&edited, &[])
        })
    }

    /// Sets all the values to the simplest, then halves of them, and so on.
    fn clear_stretches(&mut self, values: &Values) -> Result<()> {
        let mut len = usize::MAX;
        while len > 1 && !self.is_spent() {
            let left = values.unsimplified(&self.instance);
            len = len.div_ceil(2).min(left.len());
            let mut stretches: Vec<_> = left.chunks(len.max(1)).collect();
            if stretches.len() > STRETCHES && left.len() > 4 * STRETCHES {
                break;
            }
            let clear = |stretch: &[usize], atoms: &mut [Int]| {
                stretch
                    .iter()
                    .try_for_each(|at| atoms.get_mut(*at).map(|atom| *atom = values.simplest(*at)))
            };
            while let Some(done) = self.change(values, stretches.len(), |atoms, number| {
                clear(stretches[number], atoms)
            })? {
                stretches.drain(..=done);
            }
        }
        Ok(())
    }

    /// Gives reals fewer decimals, by rounding down or up: all at once, and then one by one.
    fn round(&mut self, values: &Values) -> Result<()> {
        let units: Vec<_> = values
            .units
            .iter()
            .copied()
            .filter(|unit| *unit > 1)
            .collect();
        let left = values.unsimplified(&self.instance);
        let singles = left.chunks(1).filter(|_| left.len() <= FEW);
        for group in [left.as_slice()].into_iter().chain(singles) {
            self.change(values, 2 * units.len(), |atoms, number| {
                let unit = units[number / 2];
                let up = [0, unit - 1][number % 2];
                group.iter().try_for_each(|at| {
                    atoms
                        .get_mut(*at)
                        .map(|atom| *atom = atom.signum() * ((atom.abs() + up) / unit * unit))
                })
            })?;
        }
        Ok(())
    }

    /// Replaces the values by their ranks, or divides them all: both keep their order.
    fn compress(&mut self, values: &Values) -> Result<()> {
        const DIVISORS: [Int; 3] = [1000, 10, 2];
        let stride = values.simplest.len();
        let squeeze = |atoms: &mut [Int], number: usize| {
            // Of an edge, only the weight.
            let places: Vec<_> = (stride - 1..atoms.len()).step_by(stride).collect();
            let base = values.simplest(*places.first()?);
            let mut sorted: Vec<_> = places.iter().map(|at| atoms[*at]).chain([base]).collect();
            sorted.sort_unstable();
            sorted.dedup();
            let rank = |value: Int| sorted.partition_point(|other| *other < value) as Int;
            for at in places {
                atoms[at] = base
                    + number.checked_sub(1).map_or(
                        (rank(atoms[at]) - rank(base)) * values.units[0],
                        |divisor| (atoms[at] - base) / DIVISORS[divisor],
                    );
            }
            Some(())
        };
        while self.change(values, 1 + DIVISORS.len(), squeeze)?.is_some() {}
        Ok(())
    }

    /// Where only equality matters, the commonest value becomes the simplest, and so on.
    fn rename(&mut self, values: &Values) -> Result<()> {
        let by_frequency = |atoms: &mut [Int], _| {
            let mut counts = BTreeMap::<Int, usize>::new();
            atoms
                .iter()
                .for_each(|atom| *counts.entry(*atom).or_default() += 1);
            let mut order: Vec<_> = counts.keys().copied().collect();
            order.sort_by_key(|atom| Reverse(counts[atom]));
            let names: BTreeMap<_, _> = order.into_iter().zip(values.simplest(0)..).collect();
            atoms.iter_mut().for_each(|atom| *atom = names[atom]);
            Some(())
        };
        self.change(values, 1, by_frequency).map(drop)
    }

    /// Equal values often have to stay equal, so they go down together.
    fn lower_equals(&mut self, values: &Values) -> Result<()> {
        let mut groups = BTreeMap::<(Int, Int), Vec<usize>>::new();
        let atoms = values.atoms(&self.instance);
        for at in values.unsimplified(&self.instance) {
            groups
                .entry((atoms[at], values.simplest(at)))
                .or_default()
                .push(at);
        }
        let is_few = groups.len() <= FEW;
        groups
            .into_values()
            .filter(|group| is_few && group.len() > 1)
            .try_for_each(|group| self.lower(values, &group))
    }

    /// Brings the atoms at `group`, which are equal, as near to the simplest as they go.
    fn lower(&mut self, values: &Values, group: &[usize]) -> Result<()> {
        let Some(current) = values.atoms(&self.instance).get(group[0]).copied() else {
            return Ok(());
        };
        let target = values.simplest(group[0]);
        // A real moves by its last digit, so that it gains no decimals.
        let unit = values
            .units
            .iter()
            .copied()
            .find(|unit| (current - target) % unit == 0)
            .unwrap_or(1);
        let (step, mut fails_at) = (
            (current - target).signum() * unit,
            (current - target).abs() / unit,
        );
        let mut first_of = |distances: &[Int]| {
            let set = |atoms: &mut [Int], number: usize| {
                group.iter().try_for_each(|at| {
                    atoms
                        .get_mut(*at)
                        .map(|atom| *atom = target + step * distances[number])
                })
            };
            Ok(self
                .change(values, distances.len(), set)?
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
