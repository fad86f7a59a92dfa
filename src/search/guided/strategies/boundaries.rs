//! Solving for one value of an input, so that an answer or a comparison lands exactly on an edge.
//!
//! Two runs that differ by one in that value give the slope of each number that the programs print
//! or compare. Where it is not flat, its root is tried, in the integers and modulo each modulus.
//! Where an answer is flat, bisection finds the value at which it steps.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use crate::search::guided::Subject;
use crate::search::guided::arithmetic::{inverse, multiply};
use crate::search::guided::draft::{Draft, Spot};
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Observation, Planner, Recipe, Token};
use crate::search::guided::shape::{Shape, Size};
use crate::spec::Int;
use crate::spec::model::Span;
use crate::spec::rng::Rng;

/// Steps that are under way at once. Few, since a bisection takes a batch for each digit.
const BATCH: usize = 12;
const MOST_BISECTIONS: usize = 5;
const MOST_ROOTS: usize = 6;
/// Chance covers a range with fewer values than this.
const NARROW: Int = 64;

#[derive(Default)]
pub struct Boundaries {
    planned: Vec<Step>,
    waiting: Vec<Step>,
}

enum Step {
    Start,
    /// The value next to the start's.
    Slope(Arc<Line>, Int),
    Root(Arc<Line>, Int),
    Bisect(Arc<Line>, Bisection),
}

/// The inputs that differ from one in a single value.
struct Line {
    start: Observation,
    draft: Arc<Draft>,
    spot: Spot,
    origin: Int,
    span: Span,
}

struct Bisection {
    /// The answer's tokens that are the same as the start's at `same`, and whose change is sought.
    tokens: Vec<usize>,
    same: Int,
    /// Nothing until a value with another answer has been seen.
    changed: Option<Int>,
    next: Int,
}

impl Planner for Boundaries {
    fn name(&self) -> &'static str {
        "boundaries"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        if subject
            .fields(|it| it.holds_values() && it.span.count() >= NARROW)
            .is_empty()
        {
            return Vec::new();
        }
        self.planned = mem::take(&mut self.waiting);
        self.planned
            .resize_with(self.planned.len().max(BATCH), || Step::Start);
        let at = |line: &Line, value: Int| {
            Recipe::mutated(&line.draft, vec![Mutation::Set(line.spot, value)])
        };
        let recipe = |step: &Step| match step {
            Step::Start => {
                let shape = if rng.percent(70) {
                    Shape::uniform(subject, rng)
                } else {
                    Shape::any(subject, rng)
                };
                Recipe::shaped(shape, Size::UpTo(rng.pick(&[2, 3, 4, 6]))).traced()
            }
            Step::Slope(line, value) => at(line, *value).traced(),
            Step::Root(line, value) => at(line, *value),
            Step::Bisect(line, bisection) => at(line, bisection.next),
        };
        self.planned.iter().map(recipe).collect()
    }

    fn observe(&mut self, subject: &Subject, batch: Vec<Option<Observation>>, rng: &mut Rng) {
        let planned = mem::take(&mut self.planned);
        let mut bisections = planned
            .iter()
            .filter(|it| matches!(it, Step::Bisect(..)))
            .count();
        for (step, seen) in planned.into_iter().zip(batch) {
            match (step, seen) {
                (Step::Start, Some(seen)) => self.waiting.extend(Line::start(subject, seen, rng)),
                (Step::Slope(line, value), Some(seen)) => {
                    let roots = line.roots(subject, &seen, value - line.origin, rng);
                    self.waiting.extend(
                        roots
                            .into_iter()
                            .map(|root| Step::Root(Arc::clone(&line), root)),
                    );
                    let tokens = line.unchanged(0..seen.answer.len(), &seen);
                    if !tokens.is_empty() && bisections < MOST_BISECTIONS {
                        bisections += 1;
                        let (same, any) = (line.origin, rng.within(line.span));
                        let next = rng.pick(&[line.span.low, line.span.high, any]);
                        self.waiting.push(Step::Bisect(
                            line,
                            Bisection {
                                tokens,
                                same,
                                changed: None,
                                next,
                            },
                        ));
                    }
                }
                (Step::Bisect(line, bisection), Some(seen)) => {
                    let narrower = bisection.narrowed(&line, &seen, rng);
                    self.waiting
                        .extend(narrower.map(|it| Step::Bisect(line, it)));
                }
                _ => {}
            }
        }
    }
}

impl Line {
    fn start(subject: &Subject, start: Observation, rng: &mut Rng) -> Option<Step> {
        let draft = start.draft.clone()?;
        let mut spots = (0..8).filter_map(|_| draft.any_spot(subject, rng));
        let spot = spots.find(|spot| draft.span(subject, *spot).count() >= NARROW)?;
        let (origin, span) = (draft.get(spot)?, draft.span(subject, spot));
        let beside = if origin < span.high {
            origin + 1
        } else {
            origin - 1
        };
        Some(Step::Slope(
            Arc::new(Self {
                start,
                draft,
                spot,
                origin,
                span,
            }),
            beside,
        ))
    }

    /// Those of `tokens` that `seen` has as the start does.
    fn unchanged(&self, tokens: impl IntoIterator<Item = usize>, seen: &Observation) -> Vec<usize> {
        let is_same = |at: &usize| seen.answer.get(*at) == self.start.answer.get(*at);
        tokens.into_iter().filter(is_same).collect()
    }

    /// Values at which some number would be zero, if it is linear. `step` is 1 or -1.
    fn roots(&self, subject: &Subject, seen: &Observation, step: Int, rng: &mut Rng) -> Vec<Int> {
        let (after, mut roots) = (numbers(seen), Vec::new());
        let moduli = subject
            .constants
            .moduli
            .iter()
            .filter(|it| (NARROW..=1 << 64).contains(*it));
        for (place, value) in numbers(&self.start) {
            let slope = after.get(&place).map_or(0, |after| (after - value) * step);
            if slope == 0 {
                continue;
            }
            let root = self.origin - value / slope;
            roots.extend([root, root + rng.pick(&[-1, 1])]);
            for modulus in moduli.clone().take(3) {
                let target = rng.pick(&[0, 0, 0, 0, 1, -1]);
                let shift =
                    inverse(slope, *modulus).map(|undo| multiply(target - value, undo, *modulus));
                roots.extend(
                    shift.map(|shift| {
                        self.span.low + (self.origin + shift - self.span.low) % modulus
                    }),
                );
            }
        }
        roots.retain(|root| self.span.contains(*root) && (root - self.origin).abs() > 1);
        roots.sort_unstable();
        roots.dedup();
        rng.shuffle(&mut roots);
        roots.truncate(MOST_ROOTS);
        roots
    }
}

/// The answer's numbers, and the difference that each comparison saw last, by where they come from.
fn numbers(seen: &Observation) -> BTreeMap<(Option<usize>, u32), Int> {
    let printed = (0..)
        .zip(&seen.answer)
        .filter_map(|(at, token)| Some(((None, at), Token::number(*token)?)));
    let compared = seen.traces().flat_map(|(program, trace)| {
        (trace.comparisons.iter()).map(move |it| ((Some(program), it.site), it.last.0 - it.last.1))
    });
    printed.chain(compared).collect()
}

impl Bisection {
    /// Nothing once both sides of the step have been tried, or if no step is in sight.
    fn narrowed(mut self, line: &Line, seen: &Observation, rng: &mut Rng) -> Option<Self> {
        let unchanged = line.unchanged(self.tokens.clone(), seen);
        self.tokens
            .retain(|token| self.changed.is_some() || !unchanged.contains(token));
        match self.changed {
            None => {
                (self.tokens, self.changed) = (
                    vec![*self.tokens.get(rng.below(self.tokens.len()))?],
                    Some(self.next),
                )
            }
            Some(_) if unchanged.is_empty() => self.changed = Some(self.next),
            Some(_) => self.same = self.next,
        }
        let changed = self
            .changed
            .filter(|changed| (changed - self.same).abs() > 1)?;
        self.next = self.same.midpoint(changed);
        Some(self)
    }
}
