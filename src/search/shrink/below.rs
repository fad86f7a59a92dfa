//! The search below the size reached. Local edits stall at inputs that share nothing with a smaller
//! failure, so this tries every smaller shape afresh: exhaustively where it has few inputs.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::shrinker::{Candidate, Shrinker};
use crate::base::Result;
use crate::exec::Start;
use crate::oracle::JuryProgram;
use crate::spec::edit::Axis;
use crate::spec::generate::{Guide, Request, Scale};
use crate::spec::model::{FieldId, Kind, Role, Span};
use crate::spec::rng::Rng;
use crate::spec::{Format, Instance, Int};

/// The most values in a shape that is enumerated or sampled.
const SMALL: usize = 36;
const LARGE_DRAWS: usize = 400;
const MAX_DRAWN_SIDE: usize = 120;
const MAX_AXES: usize = 5;
const MAX_SHAPES: usize = 150;
/// Inputs are drawn for each run that is left: many where an in-process solver can rank them.
const RANKED: usize = 16;
const UNRANKED: usize = 3;

/// A shape, with the values that each of its atoms may take.
struct Shape {
    instance: Instance,
    choices: Vec<(FieldId, Vec<Vec<Int>>)>,
    /// How many inputs have it, as far as that can be counted.
    count: usize,
}

/// Has the generator keep the sizes of an input.
struct Sizes<'a>(&'a Format, &'a Instance);

impl Guide for Sizes<'_> {
    fn atoms(&mut self, request: &Request, _: &mut Rng) -> Option<Vec<Int>> {
        let size = self
            .1
            .column(request.field)
            .get(request.occurrence)?
            .atom()?;
        (self.0[request.field].role != Role::Plain).then(|| vec![size])
    }
}

impl Shrinker<'_> {
    /// Smaller inputs, the likeliest to fail first.
    pub fn pool(&self) -> Vec<Instance> {
        let solver = self
            .judge
            .oracle
            .jury
            .model
            .as_ref()
            .filter(|model| model.is_in_process());
        let mut wanted = self.budget.runs.saturating_sub(self.runs)
            * if solver.is_some() { RANKED } else { UNRANKED };
        let drawn = wanted / 8;
        let mut shapes = self.shapes();
        shapes.sort_by_key(|shape| shape.count);
        let mut picks = Vec::new();
        for (index, shape) in shapes.iter().enumerate() {
            let share = shape.count.min(wanted / (shapes.len() - index));
            wanted -= share;
            picks.extend((0..share).map(|number| (index, number, share == shape.count)));
        }
        let filled = picks
            .into_par_iter()
            .map(|(index, number, is_whole)| self.fill(&shapes[index], number, is_whole));
        let drawn = (0..if self.size.cells + self.size.elements < SMALL && shapes.is_empty() {
            drawn.min(50)
        } else {
            drawn
        })
            .into_par_iter()
            .map(|number| self.draw(number));
        let mut found: Vec<_> = drawn
            .chain(filled)
            .filter_map(|instance| self.candidate(&instance?))
            .collect();
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(candidate.hash));
        Rng::new(0, 0).shuffle(&mut found);
        let keys: Vec<_> = found
            .par_iter()
            .map(|candidate| self.stratum(candidate, solver))
            .collect();
        // The strata take turns, so a rare answer on a shape is tried long before the hundredth common one.
        let mut turns = BTreeMap::new();
        let mut ranked: Vec<_> = found
            .into_iter()
            .zip(keys)
            .filter_map(|(candidate, key)| {
                let key = key?;
                // Whatever fails on a much smaller grid tends to fail on one just below the best too.
                let is_near = candidate.size.cells < self.size.cells
                    && 3 * candidate.size.cells > 2 * self.size.cells;
                let step = if key.is_slack { 8 } else { 1 } * if is_near { 1 } else { 3 };
                let turn = turns
                    .entry(key)
                    .and_modify(|turn| *turn += step)
                    .or_insert(step);
                Some(((*turn, candidate.size.shape()), candidate.instance))
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, instance)| instance).collect()
    }

    /// Tries what is left of `pool`, and leaves in it what comes after a success.
    pub fn search(&mut self, pool: &mut Vec<Instance>) -> Result<bool> {
        let bytes = std::mem::replace(&mut self.budget.bytes, u64::MAX);
        let found = self.attempt(pool.len(), |_, number| Some(pool[number].clone()))?;
        self.budget.bytes = bytes;
        pool.drain(..found.map_or(pool.len(), |number| number + 1));
        Ok(found.is_some())
    }

    /// From the generator, at sizes of its own choice.
    fn draw(&self, number: usize) -> Option<Instance> {
        let rng = &mut Rng::new(0, number as u64);
        let longest = self
            .format
            .axes(&self.instance)
            .iter()
            .map(|axis| axis.len)
            .max()
            .unwrap_or(0);
        // A failure that needs a large input may still fit a thinner one than any cut leads to.
        let most = if number < LARGE_DRAWS && longest > 8 {
            longest.min(MAX_DRAWN_SIDE)
        } else {
            longest.max(self.size.cells).min(8)
        };
        let scale = Scale::UpTo(rng.between(most / 2, most).max(2) as u32);
        Some(self.format.draw(scale, rng).ok()?.instance)
    }

    /// The best input's axes at every combination of lengths that makes it smaller.
    fn shapes(&self) -> Vec<Shape> {
        let axes = self.format.axes(&self.instance);
        let mut shapes = Vec::new();
        let start = self.format.resized(
            &self.instance,
            &axes
                .iter()
                .map(|axis| (axis.place, axis.len.min(SMALL)))
                .collect::<Vec<_>>(),
        );
        if let Some(start) = start.filter(|_| axes.len() <= MAX_AXES) {
            self.extend(
                &start,
                &axes,
                &mut axes.iter().map(|axis| axis.least).collect(),
                0,
                &mut shapes,
            );
        }
        shapes.sort_by_cached_key(|instance| self.format.size(instance).shape());
        // Where there are too many, the smallest and those just below the best matter most.
        if shapes.len() > MAX_SHAPES {
            shapes.drain(MAX_SHAPES / 2..shapes.len() - MAX_SHAPES / 2);
        }
        shapes
            .into_iter()
            .map(|instance| self.shape(instance))
            .collect()
    }

    fn extend(
        &self,
        start: &Instance,
        axes: &[Axis],
        lengths: &mut Vec<usize>,
        depth: usize,
        shapes: &mut Vec<Instance>,
    ) {
        let Some(axis) = axes.get(depth) else { return };
        // A smaller grid may need a slightly longer list.
        let most = if axis.role == Role::Side {
            SMALL
        } else {
            (axis.len + 2).min(12)
        };
        for len in axis.least..=most.max(axis.least) {
            lengths[depth] = len;
            let places: Vec<_> = axes
                .iter()
                .zip(&*lengths)
                .map(|(axis, len)| (axis.place, *len))
                .collect();
            let Some(instance) = self.format.resized(start, &places) else {
                break;
            };
            let size = self.format.size(&instance);
            if size.shape() >= self.size.shape()
                || size.cells > SMALL
                || size.elements > SMALL
                || shapes.len() > 10 * MAX_SHAPES
            {
                break;
            }
            if depth + 1 == axes.len() {
                shapes.push(instance);
            }
            self.extend(start, axes, lengths, depth + 1, shapes);
        }
        lengths[depth] = axis.least;
    }

    fn shape(&self, instance: Instance) -> Shape {
        let longest = self
            .format
            .axes(&instance)
            .iter()
            .map(|axis| axis.len)
            .max()
            .unwrap_or(0) as Int;
        let choices_of = |field: FieldId| {
            let reach = match self.format[field].kind {
                Kind::Cell(_) | Kind::Graph(_) => longest.max(2),
                Kind::Row(_) => (longest - 1).clamp(2, 4),
                _ => 3,
            };
            // The failure may need a value that is far from simple, such as a bound.
            let mut own = self.instance.atoms(field);
            own.sort_unstable_by_key(|atom| std::cmp::Reverse(atom.abs()));
            own.dedup();
            let values = |span: &Span| {
                let near =
                    Span::new(span.nearest(0) - reach, span.nearest(0) + reach).within(*span);
                let far = own
                    .iter()
                    .copied()
                    .filter(|atom| span.contains(*atom) && !near.contains(*atom))
                    .take(3);
                (near.low..=near.high).chain(far).collect::<Vec<_>>()
            };
            let kinds: Vec<_> = self
                .format
                .spans(&instance, field)
                .iter()
                .map(values)
                .collect();
            (
                field,
                kinds
                    .into_iter()
                    .cycle()
                    .take(instance.atoms(field).len())
                    .collect::<Vec<_>>(),
            )
        };
        let choices: Vec<_> = self.format.plain_fields().map(choices_of).collect();
        let count = choices
            .iter()
            .flat_map(|(_, atoms)| atoms)
            .fold(1, |count: usize, values| count.saturating_mul(values.len()));
        Shape {
            instance,
            choices,
            count,
        }
    }

    /// Input number `number` of a shape that is enumerated whole, and else a random one.
    /// Half of those come from the generator, whose patterns blind filling would not hit.
    fn fill(&self, shape: &Shape, mut number: usize, is_whole: bool) -> Option<Instance> {
        let mut rng = Rng::new(shape.count as u64, number as u64);
        if !is_whole && number % 2 == 1 {
            let mut sizes = Sizes(self.format, &shape.instance);
            return self
                .format
                .draw_guided(&mut sizes, Scale::UpTo(4), &mut rng);
        }
        let plainness = rng.pick(&[0, 30, 60]);
        let mut instance = shape.instance.clone();
        for (field, atoms) in &shape.choices {
            let is_grid = matches!(self.format[*field].kind, Kind::Grid(_));
            let mut choose = |values: &Vec<Int>| {
                let digit = number % values.len();
                number /= values.len();
                match is_whole {
                    true => values[digit],
                    false if is_grid && values.contains(&0) && rng.percent(plainness) => 0,
                    false => rng.pick(values),
                }
            };
            instance.set_atoms(*field, &atoms.iter().map(&mut choose).collect::<Vec<_>>());
        }
        self.format.resized(&instance, &[])
    }

    /// Nothing for an input that the problem rules out.
    fn stratum(&self, candidate: &Candidate, solver: Option<&JuryProgram>) -> Option<Stratum> {
        let lengths = self
            .format
            .axes(&candidate.instance)
            .iter()
            .map(|axis| axis.len)
            .collect();
        let Some(solver) = solver else {
            return Some(Stratum {
                lengths,
                answer: Vec::new(),
                is_slack: false,
            });
        };
        let solve = |input| {
            solver
                .answer(&input, JuryProgram::PATIENCE, Start::Warm)
                .ok()?
                .required()
                .ok()
        };
        let answer = solve(candidate.input.clone())
            .filter(|answer| matches!(self.judge.oracle.forbids(answer), Ok(None)))?;
        let answer = answer.bytes().ok()?.into_owned();
        let is_slack = self.format.plain_fields().any(|field| {
            let Kind::Scalar(domain) = &self.format[field].kind else {
                return false;
            };
            let [value] = candidate.instance.atoms(field)[..] else {
                return false;
            };
            // A choice among a few, such as a facing, has no more or less to it.
            domain.span().count() > 4 && value > domain.span().low && {
                let mut lower = candidate.instance.clone();
                lower.set_atoms(field, &[value - 1]);
                solve(self.format.render(&lower).into())
                    .is_some_and(|other| other.bytes().is_ok_and(|other| *other == *answer))
            }
        });
        Some(Stratum {
            lengths,
            answer,
            is_slack,
        })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stratum {
    lengths: Vec<usize>,
    answer: Vec<u8>,
    /// Whether some number could be one lower with the same answer, as a budget that does not bind.
    is_slack: bool,
}
