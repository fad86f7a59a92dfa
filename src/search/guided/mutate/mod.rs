//! Random changes to a draft. None has to keep it valid.

mod rounds;
mod sizes;
mod values;

use std::sync::Arc;

use super::Subject;
use super::draft::{Draft, Spot};
use crate::spec::Int;
use crate::spec::generate::Class;
use crate::spec::model::{FieldId, Span};
use crate::spec::rng::Rng;

/// No change makes a draft much larger than this many atoms.
const MOST_ATOMS: usize = 6000;

#[derive(Debug, Clone)]
pub enum Mutation {
    /// One value moves a little, goes to a bound, or is made from others.
    Value,
    /// One value moves by at most a few, which leaves the input as cheap to run as it was.
    Nudge,
    Dangerous,
    /// One value is chosen so that its sum or product with others is a constant, or 0 or ±1 modulo one.
    Complement,
    /// A value that a comparison saw on one side becomes the one on the other side.
    Operands(Arc<[(Int, Int)]>),
    /// A stretch of one field's values is changed as a whole.
    Stretch,
    /// A list or a repeat gets this many more items, which continue from those that it has.
    Grow(usize),
    /// One item gets this many near copies.
    Crowd(usize),
    Delete,
    Resize,
    /// One round comes this many more times, with its values as they are or with one changed.
    Again {
        times: usize,
        is_varied: bool,
    },
    /// Every round of a repeat comes twice in a row.
    Twice {
        is_varied: bool,
    },
    /// One field takes its values from another input.
    Splice(Arc<Draft>),
    Set(Spot, Int),
}

impl Mutation {
    /// One to four of those that suit any input.
    pub fn several(rng: &mut Rng) -> Vec<Self> {
        let one = |rng: &mut Rng| match rng.below(24) {
            0..10 => Self::Value,
            10..14 => Self::Dangerous,
            14 => Self::Complement,
            15..17 => Self::Stretch,
            17..20 => Self::Grow(1 + rng.magnitude(15) as usize),
            20 => Self::Delete,
            21 => Self::Resize,
            22 => Self::Crowd(1 + rng.magnitude(40) as usize),
            _ => Self::Again {
                times: 1,
                is_varied: rng.flip(),
            },
        };
        (0..rng.pick(&[1, 1, 1, 1, 2, 2, 4]))
            .map(|_| one(rng))
            .collect()
    }

    /// A change that does not apply to this input becomes a change of one value.
    pub fn apply(&self, draft: &mut Draft, subject: &Subject, rng: &mut Rng) {
        let mut mutator = Mutator {
            draft,
            subject,
            rng,
        };
        let applied = match self {
            Self::Value => None,
            Self::Nudge => mutator.set_any(Mutator::near_value),
            Self::Dangerous => {
                mutator.set_any(|it, _, span| Some(subject.constants.dangerous(span, it.rng)))
            }
            Self::Complement => mutator.set_any(Mutator::complement),
            Self::Operands(pairs) => mutator.swap_operand(pairs),
            Self::Stretch => mutator.stretch(),
            Self::Grow(count) => mutator.grow(*count, false),
            Self::Crowd(count) => mutator.grow(*count, true),
            Self::Delete => mutator.delete(),
            Self::Resize => mutator.resize(),
            Self::Again { times, is_varied } => mutator.again(*times, *is_varied),
            Self::Twice { is_varied } => mutator.twice(*is_varied),
            Self::Splice(other) => {
                mutator
                    .draft
                    .any_spot(subject, mutator.rng)
                    .map(|Spot { field, .. }| {
                        mutator.draft.columns[field.0].clone_from(&other.columns[field.0])
                    })
            }
            Self::Set(spot, value) => mutator
                .draft
                .get(*spot)
                .map(|_| *mutator.draft.atom(*spot) = *value),
        };
        if applied.is_none() {
            mutator.set_any(Mutator::other_value);
        }
    }
}

struct Mutator<'a> {
    draft: &'a mut Draft,
    subject: &'a Subject<'a>,
    rng: &'a mut Rng,
}

impl Mutator<'_> {
    fn set_any(&mut self, choose: impl FnOnce(&mut Self, Spot, Span) -> Option<Int>) -> Option<()> {
        let spot = self.draft.any_spot(self.subject, self.rng)?;
        let span = self.draft.span(self.subject, spot);
        *self.draft.atom(spot) = Span::WIDEST.nearest(choose(self, spot, span)?);
        Some(())
    }

    fn any_atom(&mut self) -> Option<Int> {
        self.draft.get(self.draft.any_spot(self.subject, self.rng)?)
    }

    /// How many of `count` more rounds there is room for.
    fn affordable(&self, count: usize, rounds: usize) -> usize {
        let size = self.draft.size();
        count.min(MOST_ATOMS.saturating_sub(size) / size.div_ceil(rounds))
    }

    fn any_field(&mut self, is_wanted: impl Fn(Class) -> bool) -> Option<(FieldId, usize)> {
        let fields = (self.subject)
            .fields(|it| is_wanted(it.class) && !self.draft.columns[it.field.0].is_empty());
        let field = *fields.get(self.rng.below(fields.len()))?;
        Some((field, self.rng.below(self.draft.columns[field.0].len())))
    }
}
