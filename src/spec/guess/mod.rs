//! Guessing an input description from sample inputs.
//!
//! A guess goes through five stages. For the samples `3\n5 1 4` and `2\n7 7`:
//!
//! 1. `sample` splits each into lines of tokens.
//! 2. `layout` searches for which integers count what: one token, then a line of that many tokens.
//! 3. `structure` recognises strings, lists, grids, cells, graphs and queries in a layout: an integer
//!    that is a length, then a list.
//! 4. `describe` names the fields, bounds their values and writes the text: `n: int(1, 3)` and
//!    `a: list(n, int(1, 7))`. The ordinary parser and reader must then accept every sample.
//! 5. `invariants` adds patterns that the text does not state, such as "never rises".
//!
//! If no layout fits, `uncounted` tries a repeat that runs to a sentinel or to the end of the input.
//!
//! Something that holds in every sample may hold by chance. So a constraint is kept only if its
//! surprisal is high enough: minus the natural logarithm of the probability that unconstrained samples
//! would all meet it. A surprisal of 4 is one chance in 55.

mod describe;
mod invariants;
mod layout;
mod sample;
mod structure;
#[cfg(test)]
mod tests;
mod uncounted;
mod words;

use bytesize::ByteSize;

use crate::spec::model::{Domain, Field, Kind};
use crate::spec::{Format, Instance, normalised};
use invariants::Invariant;
use layout::Node;
use sample::{FEW, Line, Tokenised};
use structure::Structure;

/// The most sample data that a guess is made from. Samples past either limit are left out.
pub const MAX_BYTES: ByteSize = ByteSize::mib(4);
pub const MAX_SAMPLES: usize = 1000;
/// How many of the best layouts are described before giving up.
const MAX_TRIES: usize = 3;

/// What the description is for, which decides how far its bounds reach past the samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// For shrinking: counts may fall to 1, and values stay within what was seen.
    Seen,
    /// For a person to finish: round bounds, marked to be checked against the statement.
    Guessed,
}

/// A guessed description, under which all its samples are valid.
#[derive(Debug, Clone)]
pub struct Inferred {
    /// What a problem file would hold as its `input`. Invariants are comments at its end.
    pub text: String,
    pub format: Format,
    invariants: Vec<Invariant>,
}

impl Bounds {
    /// The surprisal that a constraint needs to be kept. A false constraint costs a shrinker little, but
    /// would leave whole kinds of input out of a person's test data.
    fn min_surprisal(self) -> f64 {
        match self {
            Self::Seen => 2.5,
            Self::Guessed => 4.0,
        }
    }
}

impl Inferred {
    /// A score for how tightly it constrains the values, to choose between layouts that fit equally
    /// well.
    fn tightness(&self) -> usize {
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

    /// Whether an input that is valid under `format` also keeps the invariants of the samples.
    pub fn admits(&self, instance: &Instance) -> bool {
        self.invariants
            .iter()
            .all(|invariant| invariant.holds(&self.format, instance))
    }
}

/// Guesses a description. The first sample is always valid under it, and so is every other that is
/// within the limits.
pub fn infer(samples: &[&[u8]], bounds: Bounds) -> Option<Inferred> {
    infer_within(samples, bounds, layout::search::WORK)
}

/// Like [`infer`], but gives up on a hard layout within about 50 ms.
pub fn infer_briefly(samples: &[&[u8]], bounds: Bounds) -> Option<Inferred> {
    infer_within(samples, bounds, layout::search::WORK / 5)
}

fn infer_within(samples: &[&[u8]], bounds: Bounds, work: usize) -> Option<Inferred> {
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
    let tokenised: Vec<_> = texts.iter().map(|text| Tokenised::new(text)).collect();
    let samples: Vec<_> = tokenised.iter().map(Tokenised::lines).collect();
    let layouts = ranked(&samples, work);
    let confirmed = |mut text: String| {
        let format = Format::parse(&text).ok()?;
        let instances: Vec<_> = texts
            .iter()
            .map(|text| format.read(text).ok())
            .collect::<Option<_>>()?;
        let is_significant = bounds == Bounds::Seen || instances.len() > FEW;
        let invariants = if is_significant {
            Invariant::find(&format, &instances)
        } else {
            Vec::new()
        };
        text.extend(
            invariants
                .iter()
                .map(|invariant| format!("# In every sample, {}.\n", invariant.wording(&format))),
        );
        Some(Inferred {
            text,
            format,
            invariants,
        })
    };
    let of_layout = |layout: &Vec<Node>| confirmed(described(layout, &samples, bounds)?);
    let uncounted = || uncounted::descriptions(&samples, bounds, work).find_map(confirmed);
    let mut tries = layouts.iter().enumerate().take(MAX_TRIES);
    let Some((index, first)) = tries.find_map(|(index, layout)| Some((index, of_layout(layout)?)))
    else {
        return uncounted();
    };
    if uncounted::is_likelier(&samples, &layouts[index]) {
        return uncounted().or(Some(first));
    }
    // Two layouts may differ only in the order of their blocks, as `m` edges then `q` queries do from
    // the reverse. Only the values can tell which is right.
    let rearranged = layouts[index + 1..]
        .iter()
        .filter(|layout| layout::parts(layout) == layout::parts(&layouts[index]));
    let alternatives = rearranged.take(MAX_TRIES).filter_map(of_layout);
    Some(alternatives.fold(first, |best, alternative| {
        if alternative.tightness() > best.tightness() {
            alternative
        } else {
            best
        }
    }))
}

/// The text of a description of `samples` with this layout.
fn described(layout: &[Node], samples: &[Vec<Line>], bounds: Bounds) -> Option<String> {
    let node_lines = layout::collect(layout, samples)?;
    describe::describe(&Structure::new(layout, &node_lines, samples.len())?, bounds)
}

/// The layouts that fit, the simplest first. One that separates kinds of token much better, such as
/// lengths from strings, moves to the front.
fn ranked<'a>(samples: &'a [Vec<Line<'a>>], work: usize) -> Vec<Vec<Node>> {
    let mut layouts = layout::search::layouts(samples, work);
    if layouts.len() > 1 {
        let entropy = |layout: &Vec<Node>| {
            layout::collect(layout, samples).map_or(f64::INFINITY, |node_lines| {
                layout::entropy(layout, &node_lines)
            })
        };
        let bits: Vec<_> = layouts.iter().map(entropy).collect();
        let least = bits.iter().copied().fold(f64::INFINITY, f64::min);
        let best = bits.iter().position(|bits| *bits <= 1.15 * least + 8.0);
        layouts[..=best.unwrap_or(0)].rotate_right(1);
    }
    layouts
}
