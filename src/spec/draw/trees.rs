//! The families of trees.

use crate::spec::rng::Rng;
use crate::spec::value::Int;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Deep,
    Broom,
    Spider,
}

impl Tree {
    pub fn any(rng: &mut Rng) -> Self {
        use Tree::*;
        rng.weighted(&[
            (5, Random),
            (3, Path),
            (2, Star),
            (2, Caterpillar),
            (1, Binary),
            (3, Deep),
            (1, Broom),
            (1, Spider),
        ])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "bushy",
            Self::Path => "path",
            Self::Star => "star",
            Self::Caterpillar => "caterpillar",
            Self::Binary => "binary",
            Self::Deep => "deep",
            Self::Broom => "broom",
            Self::Spider => "spider",
        }
    }

    /// The parents of the vertices from 1 on, each lower than its child.
    pub fn parents(self, vertices: usize, rng: &mut Rng) -> Vec<usize> {
        let (spine, legs) = (
            rng.between(vertices / 3, 2 * vertices / 3).max(1),
            2 + rng.magnitude(vertices.isqrt() as Int) as usize,
        );
        let parent = |child: usize| match self {
            Self::Random => rng.below(child),
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Deep => child.saturating_sub(rng.between(1, 3)),
            Self::Caterpillar if child >= spine => rng.below(spine),
            Self::Broom if child >= spine => spine - 1,
            Self::Spider => child.saturating_sub(legs),
            Self::Path | Self::Caterpillar | Self::Broom => child - 1,
        };
        (1..vertices).map(parent).collect()
    }
}
