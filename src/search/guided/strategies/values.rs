//! Small inputs whose values are the programs' constants and other dangerous numbers.

use crate::search::guided::Subject;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Planner, Recipe};
use crate::search::guided::shape::sequence::Values;
use crate::search::guided::shape::{Shape, Size};
use crate::spec::generate::{Class, Spread};
use crate::spec::rng::Rng;

const BATCH: usize = 64;

pub struct DangerousValues;

impl Planner for DangerousValues {
    fn name(&self) -> &'static str {
        "constants"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        let recipe = |_| {
            let size = Size::UpTo(rng.pick(&[2, 4, 6, 8, 12, 30]));
            let complements = vec![Mutation::Complement; rng.pick(&[0, 0, 1, 2])];
            Recipe::shaped(dangerous_shape(subject, rng), size).then(complements)
        };
        (0..BATCH).map(recipe).collect()
    }
}

/// Positions and kinds of query stay random, so that a dangerous value is also put to use.
pub fn dangerous_shape(subject: &Subject, rng: &mut Rng) -> Shape {
    let (mut shape, shared) = (Shape::any(subject, rng), Values::dangerous(rng));
    for (pattern, outline) in shape.patterns.iter_mut().zip(&subject.outlines) {
        let is_choice = outline.bounded_by.is_some() || outline.class == Class::Branch;
        let values = match rng.below(8) {
            0 => continue,
            _ if is_choice => Values::Spread(Spread::Uniform),
            1 => Values::Spread(Spread::any(rng)),
            2 | 3 => shared.clone(),
            _ => Values::dangerous(rng),
        };
        pattern.sequence = Some(values.into());
    }
    shape
}
