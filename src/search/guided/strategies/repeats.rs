//! Inputs in which a test or a query comes again, for state that is left over from the one before.

use super::values::dangerous_shape;
use crate::search::guided::Subject;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Planner, Recipe};
use crate::search::guided::shape::{Extent, Shape, Size};
use crate::spec::generate::Class;
use crate::spec::rng::Rng;

const BATCH: usize = 48;

pub struct Repeats;

impl Planner for Repeats {
    fn name(&self) -> &'static str {
        "repeated tests"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        let has_repeat = !subject.fields(|it| it.class == Class::Repeat).is_empty();
        (0..BATCH)
            .filter(|_| has_repeat)
            .map(|_| recipe(subject, rng))
            .collect()
    }
}

fn recipe(subject: &Subject, rng: &mut Rng) -> Recipe {
    let mut shape = if rng.percent(65) {
        dangerous_shape(subject, rng)
    } else {
        Shape::any(subject, rng)
    };
    for pattern in shape.patterns.iter_mut().filter(|_| rng.flip()) {
        pattern.extent = Extent::Share(1);
    }
    let is_varied = rng.flip();
    // So many copies wrap a narrow counter that stands in for clearing, or fill a pool that is never freed.
    let many = subject.constants.size(600, rng) as usize;
    let mutation = match rng.below(16) {
        0 => Mutation::Again {
            times: many,
            is_varied,
        },
        1..6 => Mutation::Again {
            times: rng.between(1, 2),
            is_varied,
        },
        _ => Mutation::Twice { is_varied },
    };
    Recipe::shaped(shape, Size::UpTo(rng.pick(&[2, 3, 5, 8, 12]))).then(vec![mutation])
}
