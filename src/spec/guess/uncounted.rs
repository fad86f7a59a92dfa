//! Guessing a repeat that no integer counts: it runs to the end of the input, or to a sentinel line.
//!
//! The samples are split into rounds of a few lines, and each round is described as if it were a sample.

use super::describe::numbers::widened;
use super::layout::{Node, Shape, Size};
use super::sample::{FEW, Line, constant, integer};
use super::words::quoted;
use super::{Bounds, MAX_SAMPLES, MAX_TRIES, described, ranked};
use crate::spec::Int;
use crate::spec::model::Span;

const MAX_LINES_IN_ROUND: usize = 3;
/// Longer lines of one width are more likely the rows of a matrix than records.
const MAX_RECORD: usize = 4;

/// Whether a repeat to the end of the input is likelier than `layout`. That is so if there is a single
/// sample, and `layout` can only explain its many short lines as a fixed number of them. Across several
/// samples, a number that never varies probably is fixed.
pub fn is_likelier(samples: &[Vec<Line>], layout: &[Node]) -> bool {
    let is_numeric = |lines: &[Line]| {
        lines
            .iter()
            .all(|line| line.iter().any(|token| integer(token).is_some()))
    };
    matches!(
        (samples, layout),
        ([lines], [Node::Block(_, Size::Fixed(count), Shape::Tuple(..=MAX_RECORD))]) if *count > FEW && is_numeric(lines)
    )
}

/// The descriptions that may fit, the likeliest first.
pub fn descriptions(
    samples: &[Vec<Line>],
    bounds: Bounds,
    work: usize,
) -> impl Iterator<Item = String> {
    let sentinel = sentinel(samples);
    (1..=MAX_LINES_IN_ROUND)
        .filter_map(move |lines| with_rounds_of(lines, samples, sentinel, bounds, work))
}

/// The line that ends every sample and occurs nowhere else. With up to three samples, it must also look
/// like a sentinel.
fn sentinel<'a>(samples: &[Vec<Line<'a>>]) -> Option<Line<'a>> {
    let last = *constant(samples.iter().map(|lines| lines.last()))??;
    let is_usual = last
        .iter()
        .all(|token| matches!(*token, b"0" | b"-1" | b"#" | b"END"));
    let is_only_last = samples
        .iter()
        .all(|lines| !lines[..lines.len() - 1].contains(&last));
    (is_only_last && (is_usual || samples.len() > 3)).then_some(last)
}

/// The description as a repeat whose every round has this many `lines`, if one fits.
fn with_rounds_of(
    lines: usize,
    samples: &[Vec<Line>],
    sentinel: Option<Line>,
    bounds: Bounds,
    work: usize,
) -> Option<String> {
    let bodies = || {
        samples
            .iter()
            .map(|sample| &sample[..sample.len() - usize::from(sentinel.is_some())])
    };
    let counts = bodies().map(|body| {
        body.len()
            .is_multiple_of(lines)
            .then_some((body.len() / lines) as Int)
    });
    let counts: Vec<_> = counts.collect::<Option<_>>()?;
    let seen = Span::new(
        counts.iter().copied().min()?.min(1),
        counts.iter().copied().max()?,
    );
    if seen.high < 2 || (seen.low == 0 && sentinel.is_none()) {
        return None;
    }
    let rounds: Vec<_> = bodies()
        .flat_map(|body| body.chunks(lines))
        .map(<[_]>::to_vec)
        .collect();
    let layouts = ranked(&rounds[..rounds.len().min(MAX_SAMPLES)], work);
    let body = layouts
        .iter()
        .take(MAX_TRIES)
        .find_map(|layout| described(layout, &rounds, bounds))?;
    let until = match sentinel {
        Some(line) => quoted(&line.join(&b' '))?,
        None => "end".into(),
    };
    let (most, note) = match bounds {
        Bounds::Seen => (seen.high, String::new()),
        Bounds::Guessed => (
            widened(&counts, seen, true).high,
            format!("  # check: saw up to {} rounds", seen.high),
        ),
    };
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    Some(format!(
        "repeat int({}, {most}) until {until} {{{note}\n{body}}}\n",
        seen.low
    ))
}
