//! Guessing an input description from sample inputs.
//!
//! `search` finds which integers count what; `structure` recognises strings, grids, cells and graphs in
//! that layout; `describe` bounds the values and writes the text, which the ordinary parser and
//! reader then confirm; `invariants` adds what the text cannot say.

mod boards;
mod describe;
mod draft;
mod graphs;
mod grids;
mod invariants;
mod layout;
mod lists;
mod numbers;
mod patterns;
mod queries;
mod relative_bounds;
mod sample;
mod search;
mod structure;
mod table;
#[cfg(test)]
mod tests;
mod uncounted;
mod views;
mod words;

use bytesize::ByteSize;

use crate::spec::model::{Domain, Field, Kind};
use crate::spec::{Format, Instance, normalised};
use invariants::Invariant;
use layout::Node;
use sample::{Line, Split};
use structure::Structure;

/// The most that is learnt from. Samples that would pass it are left out.
pub const MAX_BYTES: ByteSize = ByteSize::mib(4);
pub const MAX_SAMPLES: usize = 1000;
/// How many layouts are worth describing.
const MAX_TRIES: usize = 3;

/// What the description is for, which decides how far it reaches past the samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// For shrinking: counts may fall to 1, and values stay within what was seen.
    Seen,
    /// For a person to finish: round bounds, marked to be checked against the statement.
    Guessed,
}

#[derive(Debug, Clone)]
pub struct Inferred {
    /// What a problem file would hold as its `input`. Invariants are comments at its end.
    pub text: String,
    pub format: Format,
    invariants: Vec<Invariant>,
}

impl Bounds {
    /// How unlikely by chance, in nats, something must be to count as a promise. A shrinker loses
    /// little by a false one; a person's test data would lose whole kinds of input.
    fn evidence(self) -> f64 {
        match self {
            Self::Seen => 2.5,
            Self::Guessed => 4.0,
        }
    }
}

impl Inferred {
    /// How much it found to say of the values.
    fn promises(&self) -> usize {
        let of = |field: &Field| match &field.kind {
            Kind::Graph(graph) => {
                3 + [graph.connected, graph.is_simple(), graph.acyclic]
                    .map(usize::from)
                    .iter()
                    .sum::<usize>()
            }
            Kind::Row(row) => {
                usize::from(row.distinct)
                    + usize::from(row.sorted)
                    + usize::from(row.parents.is_some())
            }
            Kind::Scalar(Domain::Int { low, high, .. }) => {
                low.fields().len() + high.fields().len() + field.checks.len()
            }
            _ => field.checks.len(),
        };
        self.format.fields.iter().map(of).sum::<usize>() + self.invariants.len()
    }

    /// Whether an input of this format also has the invariants of the samples, which a description cannot state.
    pub fn admits(&self, instance: &Instance) -> bool {
        self.invariants
            .iter()
            .all(|invariant| invariant.holds(&self.format, instance))
    }
}

/// A description of the samples, if one is found. The first always reads under it, and so do all
/// the others that fit within the limits.
pub fn infer(samples: &[&[u8]], bounds: Bounds) -> Option<Inferred> {
    let mut room = MAX_BYTES
        .as_u64()
        .checked_sub(samples.first()?.len() as u64)?;
    let fits = |sample: &&&[u8]| {
        room.checked_sub(sample.len() as u64)
            .map(|left| room = left)
            .is_some()
    };
    let texts: Vec<_> = samples[..1]
        .iter()
        .chain(samples[1..].iter().filter(fits))
        .take(MAX_SAMPLES)
        .map(|sample| normalised(sample))
        .collect();
    let splits: Vec<_> = texts.iter().map(|text| Split::new(text)).collect();
    let samples: Vec<_> = splits.iter().map(Split::lines).collect();
    let layouts = ranked(&samples);
    let confirmed = |mut text: String| {
        let format = Format::parse(&text).ok()?;
        let instances: Vec<_> = texts
            .iter()
            .map(|text| format.read(text).ok())
            .collect::<Option<_>>()?;
        let is_telling = bounds == Bounds::Seen || instances.len() > numbers::HANDFUL;
        let invariants = if is_telling {
            Invariant::find(&format, &instances)
        } else {
            Vec::new()
        };
        text.extend(
            invariants
                .iter()
                .map(|invariant| format!("# In every sample, {}.\n", invariant.says(&format))),
        );
        Some(Inferred {
            text,
            format,
            invariants,
        })
    };
    let of_layout = |layout: &Vec<Node>| confirmed(described(layout, &samples, bounds)?);
    let uncounted = || uncounted::descriptions(&samples, bounds).find_map(confirmed);
    let mut tries = layouts.iter().enumerate().take(MAX_TRIES);
    let Some((index, first)) = tries.find_map(|(index, layout)| Some((index, of_layout(layout)?)))
    else {
        return uncounted();
    };
    if uncounted::is_likelier(&samples, &layouts[index]) {
        return uncounted().or(Some(first));
    }
    // Edges and queries are both pairs, and only their values can tell which come first.
    let rearranged = layouts[index + 1..]
        .iter()
        .filter(|layout| layout::parts(layout) == layout::parts(&layouts[index]));
    let rivals = rearranged.take(MAX_TRIES).filter_map(of_layout);
    Some(rivals.fold(first, |best, rival| {
        if rival.promises() > best.promises() {
            rival
        } else {
            best
        }
    }))
}

/// The text of a description of `samples` with this layout.
fn described(layout: &[Node], samples: &[Vec<Line>], bounds: Bounds) -> Option<String> {
    let taken = layout::collect(layout, samples)?;
    describe::describe(&Structure::new(layout, &taken, samples.len())?, bounds)
}

/// The layouts that fit, the simplest first, unless another keeps unlike tokens apart much better.
fn ranked<'a>(samples: &'a [Vec<Line<'a>>]) -> Vec<Vec<Node>> {
    let mut layouts = search::layouts(samples);
    if layouts.len() > 1 {
        let disorder = |layout: &Vec<Node>| {
            layout::collect(layout, samples)
                .map_or(f64::INFINITY, |taken| layout::disorder(layout, &taken))
        };
        let bits: Vec<_> = layouts.iter().map(disorder).collect();
        let least = bits.iter().copied().fold(f64::INFINITY, f64::min);
        let best = bits.iter().position(|bits| *bits <= 1.15 * least + 8.0);
        layouts[..=best.unwrap_or(0)].rotate_right(1);
    }
    layouts
}
