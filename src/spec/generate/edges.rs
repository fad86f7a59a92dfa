//! The families of trees and graphs.

use std::collections::HashSet;

use crate::spec::Int;
use crate::spec::model::Graph;
use crate::spec::rng::Rng;

type Pair = (usize, usize);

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

/// Where the edges beyond a spanning tree go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Filling {
    Uniform,
    /// Between near neighbours, which keeps the diameter long.
    Local,
    Hub,
    Bipartite,
    /// Within this many separate parts.
    Parts(usize),
}

impl Filling {
    fn pair(self, vertices: usize, rng: &mut Rng) -> Pair {
        let (first, second) = (rng.below(vertices), rng.below(vertices));
        match self {
            Self::Uniform => (first, second),
            Self::Local => (first, (first + rng.between(1, 3)).min(vertices - 1)),
            Self::Hub => (first % 2, second),
            Self::Bipartite => (first & !1, (second | 1).min(vertices - 1)),
            Self::Parts(parts) => (
                first,
                (second / parts * parts + first % parts)
                    .min(first + (vertices - 1 - first) / parts * parts),
            ),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Uniform => "random-graph",
            Self::Local => "long-graph",
            Self::Hub => "hubs",
            Self::Bipartite => "bipartite",
            Self::Parts(_) => "parts",
        }
    }
}

/// `count` edges with the properties of `graph`, and their family. Nothing if there are no such edges.
pub fn draw(
    graph: &Graph,
    vertices: usize,
    count: usize,
    rng: &mut Rng,
) -> Option<(Vec<Pair>, &'static str)> {
    let spanning = vertices.saturating_sub(1);
    let is_forest = graph.acyclic && !graph.directed;
    // Past the tree, a forest has no room, and other acyclic or simple graphs have it only between two vertices.
    let has_loops = !graph.simple && !graph.acyclic;
    if (graph.connected && count < spanning)
        || (is_forest && count > spanning)
        || (count > 0 && vertices < if has_loops { 1 } else { 2 })
    {
        return None;
    }
    let tree = Tree::any(rng);
    let mut pairs = Vec::new();
    if graph.connected || is_forest || rng.percent(40) {
        pairs.extend(tree.parents(vertices, rng).into_iter().zip(1..));
        if count < spanning {
            rng.shuffle(&mut pairs);
            pairs.truncate(count);
        }
    }
    let parts = Filling::Parts(rng.between(2, 4));
    let filling = rng.weighted(&[
        (5, Filling::Uniform),
        (2, Filling::Local),
        (1, Filling::Hub),
        (1, Filling::Bipartite),
        (2, parts),
    ]);
    let is_dense = count > vertices && 4 * count > vertices * spanning;
    let family = if pairs.len() == count {
        tree.name()
    } else if is_dense {
        "dense-graph"
    } else {
        filling.name()
    };
    fill(graph, vertices, count, filling, &mut pairs, rng)?;
    disguise(graph, vertices, &mut pairs, rng);
    Some((pairs, family))
}

fn fill(
    graph: &Graph,
    vertices: usize,
    count: usize,
    mut filling: Filling,
    pairs: &mut Vec<Pair>,
    rng: &mut Rng,
) -> Option<()> {
    const PATIENCE: usize = 30;
    let upward = |(from, to): Pair| {
        if graph.acyclic {
            (from.min(to), from.max(to))
        } else {
            (from, to)
        }
    };
    let mut seen: HashSet<Pair> = if graph.simple && pairs.len() < count {
        pairs
            .iter()
            .map(|(from, to)| graph.identity(*from, *to))
            .collect()
    } else {
        HashSet::new()
    };
    let mut is_new = |(from, to): Pair| {
        (from != to || !(graph.simple || graph.acyclic))
            && (!graph.simple || seen.insert(graph.identity(from, to)))
    };
    let mut misses = 0;
    while pairs.len() < count && misses < 2 * PATIENCE {
        let pair = upward(filling.pair(vertices, rng));
        if pair.0 < vertices && pair.1 < vertices && is_new(pair) {
            pairs.push(pair);
            misses = 0;
        } else {
            misses += 1;
            if misses == PATIENCE {
                filling = Filling::Uniform;
            }
        }
    }
    if pairs.len() < count {
        // Chance keeps missing, so the graph is nearly complete and listing every pair is cheap.
        let mut rest: Vec<_> = (0..vertices)
            .flat_map(|from| (0..vertices).map(move |to| upward((from, to))))
            .filter(|pair| is_new(*pair))
            .collect();
        rng.shuffle(&mut rest);
        pairs.extend(rest.get(..count - pairs.len())?);
    }
    Some(())
}

/// Hides the order of construction, which programs rely on by mistake.
fn disguise(graph: &Graph, vertices: usize, pairs: &mut [Pair], rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices).collect();
    match rng.below(5) {
        0 => {}
        1 => labels.reverse(),
        // The first and the last vertex are the usual source and target, so they stay far apart.
        2 if vertices > 2 => rng.shuffle(&mut labels[1..vertices - 1]),
        _ => rng.shuffle(&mut labels),
    }
    let turns = if graph.directed {
        !graph.acyclic && rng.percent(30)
    } else {
        rng.percent(75)
    };
    for pair in pairs.iter_mut() {
        let (from, to) = (labels[pair.0], labels[pair.1]);
        *pair = if turns && rng.flip() {
            (to, from)
        } else {
            (from, to)
        };
    }
    match rng.below(5) {
        0 => {}
        1 => pairs.reverse(),
        _ => rng.shuffle(pairs),
    }
}
