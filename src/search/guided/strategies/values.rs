//! Small inputs whose values are the programs' constants and other dangerous numbers.

use crate::search::guided::Subject;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Planner, Recipe};
use crate::search::guided::shape::sequence::Values;
use crate::search::guided::shape::{Shape, Size};
use crate::spec::generate::{Class, Spread};
use crate::spec::model::FieldId;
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
    // A branch may need several numbers at once to be the ones that it tests for.
    let tested = subject.constants.compared.iter().filter(|it| it.abs() > 2);
    let is_all_tested = tested.count() > 1 && rng.percent(30);
    for (pattern, outline) in shape.patterns.iter_mut().zip(&subject.outlines) {
        let is_choice = outline.bounded_by.is_some() || outline.class == Class::Branch;
        let values = match rng.below(8) {
            _ if is_all_tested && !is_choice => Values::Tested,
            0 => continue,
            _ if is_choice => Values::Spread(Spread::Uniform),
            1 => Values::Spread(Spread::any(rng)),
            2 | 3 => shared.clone(),
            _ => Values::dangerous(rng),
        };
        pattern.sequence = Some(values.into());
    }
    // Numbers with one range may be keys, which have to meet for a stored value to be read.
    let columns = subject.fields(|it| it.is_column() && it.bounded_by.is_none());
    if let Some(key) = columns.get(rng.below(2 * columns.len())) {
        let is_like = |it: &&FieldId| subject.outlines[it.0].span == subject.outlines[key.0].span;
        let keys: Vec<_> = columns.iter().filter(is_like).collect();
        for field in keys.iter().filter(|_| keys.len() > 1) {
            shape.patterns[field.0].sequence = Some(Values::Spread(Spread::Low(1)).into());
        }
    }
    shape
}
