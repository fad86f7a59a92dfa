//! Inputs whose sizes come from the programs' constants: whole blocks, and just past a threshold.

use crate::search::guided::Subject;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Planner, Recipe};
use crate::search::guided::shape::sequence::Values;
use crate::search::guided::shape::{Extent, Shape, Size};
use crate::spec::Int;
use crate::spec::generate::{Class, Spread};
use crate::spec::model::{FieldId, Span};
use crate::spec::rng::Rng;

const BATCH: usize = 32;
/// Limits on the size, with weights that give each about the same share of the time.
const LIMITS: [(usize, Int); 5] = [
    (100, 130),
    (60, 1100),
    (12, 5000),
    (2, 70_000),
    (1, Int::MAX),
];

pub struct DangerousSizes;

impl Planner for DangerousSizes {
    fn name(&self) -> &'static str {
        "sizes"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        let sizes = subject.fields(|it| matches!(it.class, Class::Size(_)) || it.has_own_length());
        let recipe = |_| match rng.percent(20) {
            true => crowded(subject, rng),
            false => sized(subject, &sizes, rng),
        };
        (0..BATCH)
            .filter(|_| !sizes.is_empty())
            .map(recipe)
            .collect()
    }
}

/// A few items and a crowd of near copies of one, which hides the rest from a search that looks at only so many.
fn crowded(subject: &Subject, rng: &mut Rng) -> Recipe {
    let crowd = Mutation::Crowd(subject.constants.size(rng.pick(&[130, 130, 1100]), rng) as usize);
    let size = Size::UpTo(rng.pick(&[2, 3, 4, 8]));
    let shape = if rng.flip() {
        Shape::uniform(subject, rng)
    } else {
        Shape::any(subject, rng)
    };
    Recipe::shaped(shape, size).then(vec![crowd])
}

fn sized(subject: &Subject, sizes: &[FieldId], rng: &mut Rng) -> Recipe {
    let (field, mut shape) = (rng.pick(sizes), Shape::any(subject, rng));
    let outline = &subject.outlines[field.0];
    let bound = if outline.has_own_length() {
        outline.most_items
    } else {
        outline.span.high
    };
    let limit = rng.weighted(&LIMITS).min(bound);
    // A block length that is computed from the size is in no constant, and only chance meets its multiples.
    let size = match rng.percent(30) {
        true => rng.within(Span::new(1, bound.clamp(1, 600))),
        false => subject.constants.size(limit, rng),
    };
    let (is_shared, has_outliers) = (rng.percent(20), rng.flip());
    for (pattern, outline) in shape.patterns.iter_mut().zip(&subject.outlines) {
        if outline.field == field
            || (is_shared && outline.path.is_empty() && outline.class.is_length())
        {
            pattern.extent = Extent::Exact(size);
        }
        if outline.bounded_by.is_some() || outline.class == Class::Branch {
            // Queries reach the ends and the blocks' borders, where the size makes a difference.
            let block = subject.constants.any_up_to(size, rng).unwrap_or(2);
            let ends = Values::Spread(Spread::Ends);
            let choices = [
                Values::Spread(Spread::Uniform),
                ends.clone(),
                ends,
                Values::Borders(block),
            ];
            pattern.sequence = choices
                .get(rng.below(5))
                .map(|values| values.clone().into());
        } else if let Some(sequence) = pattern.sequence.as_mut().filter(|_| has_outliers) {
            sequence.outliers = rng.between(1, 3);
        }
    }
    Recipe::shaped(shape, Size::UpTo(rng.pick(&[4, 12, 40, 40, 100])))
}
