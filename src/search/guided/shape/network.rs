//! Patterns for trees and graphs that hold at any number of vertices.

use crate::spec::Int;
use crate::spec::model::Span;
use crate::spec::rng::Rng;

/// A tree on all the vertices, and further families of edges as far as their number allows.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// They share the vertices equally.
    pub parts: Vec<Part>,
    pub tree_weights: Weights,
    pub links: Vec<(Link, Weights)>,
    pub listing: Listing,
    pub labels: Listing,
    /// Whether each edge names its later vertex first.
    pub is_turned: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub piece: Piece,
    /// Whether the next part hangs from this one's last vertex, and not from the same vertex as this.
    pub is_onward: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Leaves,
    Path,
    /// Copies of a small tree, each hanging from vertex `joint` of the copy before. In `parents`, 0
    /// is that vertex, and the copy's own count from 1.
    Chain {
        parents: Vec<usize>,
        joint: usize,
    },
    /// Paths of 1, 2, 3 and so on vertices.
    Fan,
    Binary,
    /// What union by size builds at its worst.
    Binomial,
    Random,
}

/// One more edge for most vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// To the vertex so many before.
    Skip(usize),
    /// To the vertex a square root before, which makes a grid of a path.
    Grid,
    /// To the first vertex, the middle one or the last: 0, 1 or 2.
    Hub(usize),
    Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weights {
    Low,
    High,
    Small,
    Random,
    /// By this much for each vertex.
    Rising(Int),
    Falling(Int),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Forward,
    Backward,
    Shuffled,
}

impl Network {
    pub fn tree(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let onward = |piece| Part {
            piece,
            is_onward: true,
        };
        Self {
            parts: pieces.into_iter().map(onward).collect(),
            tree_weights: Weights::Low,
            links: Vec::new(),
            listing: Listing::Forward,
            labels: Listing::Forward,
            is_turned: false,
        }
    }

    pub fn any(rng: &mut Rng) -> Self {
        let listing = |rng: &mut Rng| {
            rng.weighted(&[
                (3, Listing::Forward),
                (2, Listing::Backward),
                (1, Listing::Shuffled),
            ])
        };
        let part = |rng: &mut Rng| Part {
            piece: Piece::any(rng),
            is_onward: rng.percent(65),
        };
        Self {
            parts: (0..rng.pick(&[1, 1, 1, 2, 2, 3]))
                .map(|_| part(rng))
                .collect(),
            tree_weights: Weights::any(rng),
            links: (0..rng.pick(&[1, 1, 2]))
                .map(|_| (Link::any(rng), Weights::any(rng)))
                .collect(),
            listing: listing(rng),
            labels: if rng.flip() {
                Listing::Forward
            } else {
                listing(rng)
            },
            is_turned: rng.percent(35),
        }
    }

    /// Takes one of its traits from `other`, which [`Self::any`] made.
    pub fn cross(&mut self, mut other: Self, rng: &mut Rng) {
        let (part, link) = (rng.below(self.parts.len()), rng.below(self.links.len()));
        match (rng.below(10), self.links.get_mut(link)) {
            (0, _) => self.tree_weights = other.tree_weights,
            (1, _) => self.listing = other.listing,
            (2, _) => self.labels = other.labels,
            (3, _) => self.is_turned ^= true,
            (4, Some(link)) => link.0 = other.links[0].0,
            (5, Some(link)) => link.1 = other.links[0].1,
            (6, _) => self.links = other.links,
            (7, _) => self.parts = other.parts,
            _ => self.parts[part] = other.parts.swap_remove(0),
        }
    }

    /// The parents of the vertices from 1 on, each lower than its child.
    pub fn parents(&self, vertices: usize, rng: &mut Rng) -> Vec<usize> {
        let (mut parents, mut top) = (Vec::with_capacity(vertices), 0);
        for (done, part) in (1..).zip(&self.parts) {
            let (before, end) = (
                parents.len(),
                vertices.saturating_sub(1) * done / self.parts.len(),
            );
            parents.extend(
                (1..=end - before).map(|child| match part.piece.parent(child, rng) {
                    0 => top,
                    parent => before + parent,
                }),
            );
            top = if part.is_onward { end } else { top };
        }
        parents
    }

    /// At most `count` edges, each as its two vertices from 0 and its weight.
    pub fn edges(&self, vertices: usize, count: usize, span: Span, rng: &mut Rng) -> Vec<[Int; 3]> {
        let vertices = vertices.min(count + 1);
        let mut labels: Vec<Int> = (0..vertices as Int).collect();
        self.labels.arrange(&mut labels, rng);
        let edge = |vertex: usize, other: usize, weights: Weights, rng: &mut Rng| {
            let [mut from, mut to] = [vertex.min(other), vertex.max(other)];
            if self.is_turned {
                (from, to) = (to, from);
            }
            [
                labels[from],
                labels[to],
                weights.at(vertex, vertices, span, rng),
            ]
        };
        let parents = self.parents(vertices, rng);
        let mut edges: Vec<_> = (1..)
            .zip(parents)
            .map(|(child, parent)| edge(child, parent, self.tree_weights, rng))
            .collect();
        let linked = vertices.min((count - edges.len()) / self.links.len().max(1));
        for (link, weights) in &self.links {
            for vertex in 0..linked {
                if let Some(other) = link
                    .other(vertex, linked, rng)
                    .filter(|other| *other != vertex)
                {
                    edges.push(edge(vertex, other, *weights, rng));
                }
            }
        }
        self.listing.arrange(&mut edges, rng);
        edges
    }

    pub fn name(&self, has_links: bool) -> String {
        let pieces: Vec<_> = self.parts.iter().map(|part| part.piece.name()).collect();
        let links = self.links.iter().filter(|_| has_links);
        links.fold(pieces.join(" joined to "), |name, (link, _)| {
            name + link.name()
        })
    }
}

impl Piece {
    fn any(rng: &mut Rng) -> Self {
        let size = rng.pick(&[2, 2, 2, 3, 3, 4, 5, 6]);
        match rng.below(16) {
            0..4 => Self::Leaves,
            4..8 => Self::Path,
            8..12 => Self::Chain {
                parents: (1..=size).map(|child| rng.below(child)).collect(),
                joint: rng.between(1, size),
            },
            12 => Self::Fan,
            13 => Self::Binary,
            14 => Self::Binomial,
            _ => Self::Random,
        }
    }

    /// Its own vertices count from 1, and 0 is the one that it hangs from.
    fn parent(&self, child: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Leaves => 0,
            Self::Path => child - 1,
            Self::Chain { parents, joint } => {
                let at = (child - 1) % parents.len();
                match (child - 1 - at, parents[at]) {
                    (0, 0) => 0,
                    (before, 0) => before - parents.len() + joint,
                    (before, parent) => before + parent,
                }
            }
            // A new path starts after each triangular number.
            Self::Fan if (8 * child - 7).isqrt().pow(2) == 8 * child - 7 => 0,
            Self::Fan => child - 1,
            Self::Binary => (child - 1) / 2,
            Self::Binomial => child & (child - 1),
            Self::Random => rng.below(child),
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Leaves => "a star",
            Self::Path => "a path",
            Self::Chain { .. } => "a caterpillar",
            Self::Fan => "paths of every length from one vertex",
            Self::Binary => "a binary tree",
            Self::Binomial => "a binomial tree",
            Self::Random => "a random tree",
        }
    }
}

impl Link {
    fn any(rng: &mut Rng) -> Self {
        use Link::*;
        let skip = Skip(rng.pick(&[2, 2, 3, 10]));
        rng.pick(&[skip, skip, Grid, Hub(0), Hub(0), Hub(1), Hub(2), Random])
    }

    fn other(self, vertex: usize, vertices: usize, rng: &mut Rng) -> Option<usize> {
        match self {
            Self::Skip(back) => vertex.checked_sub(back),
            Self::Grid => vertex.checked_sub(vertices.isqrt()),
            Self::Hub(place) => Some((vertices - 1) * place / 2),
            Self::Random => Some(rng.below(vertices)),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Skip(_) => ", with short shortcuts",
            Self::Grid => ", folded into a grid",
            Self::Hub(_) => ", with shortcuts to one vertex",
            Self::Random => ", with random edges",
        }
    }
}

impl Weights {
    fn any(rng: &mut Rng) -> Self {
        use Weights::*;
        let step = rng.pick(&[1, 2, 3, 3, 10]);
        rng.pick(&[
            Low,
            Low,
            High,
            Small,
            Random,
            Rising(step),
            Rising(step),
            Falling(step),
        ])
    }

    fn at(self, vertex: usize, vertices: usize, span: Span, rng: &mut Rng) -> Int {
        let least = span.nearest(1);
        span.nearest(match self {
            Self::Low => least,
            Self::High => span.high,
            Self::Small => least + rng.below(10) as Int,
            Self::Random => rng.within(span),
            Self::Rising(step) => least + step * vertex as Int,
            Self::Falling(step) => least + step * (vertices - vertex) as Int,
        })
    }
}

impl Listing {
    fn arrange<T>(self, items: &mut [T], rng: &mut Rng) {
        match self {
            Self::Forward => {}
            Self::Backward => items.reverse(),
            Self::Shuffled => rng.shuffle(items),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_double_stars_and_caterpillars() {
        let parents =
            |pieces: &[Piece]| Network::tree(pieces.to_vec()).parents(7, &mut Rng::new(0, 0));
        assert_eq!(parents(&[Piece::Leaves, Piece::Leaves]), [0, 0, 0, 3, 3, 3]);
        let leaf_first = Piece::Chain {
            parents: vec![0, 0],
            joint: 2,
        };
        assert_eq!(parents(&[leaf_first]), [0, 0, 2, 2, 4, 4]);
        assert_eq!(parents(&[Piece::Fan]), [0, 0, 2, 0, 4, 5]);
    }
}
