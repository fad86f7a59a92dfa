//! Drawing random graphs. Each starts from a skeleton that keeps the type's promises, such as a spanning
//! tree, and adds only edges that keep them too.

use std::collections::HashSet;

use super::Pair;
use crate::spec::draw::trees::Tree;
use crate::spec::model::Graph;
use crate::spec::rng::Rng;
use crate::spec::value::{Int, Span};

/// How many random pairs in a row may be refused before another way is tried.
const MAX_MISSES: usize = 30;
/// The last resort tries every pair of up to this many vertices. A graph on more is too sparse to need
/// it.
const MAX_LISTED: usize = 4500;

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

/// `count` edges with the properties of `graph`, and their family. `None` if no such edges were found.
pub(super) fn edges(
    graph: &Graph,
    vertices: usize,
    count: usize,
    degrees: Span,
    rng: &mut Rng,
) -> Option<(Vec<Pair>, &'static str)> {
    let spanning = vertices.saturating_sub(1);
    if (graph.connected && count < spanning)
        || (count > 0 && vertices < if graph.may_loop() { 1 } else { 2 })
    {
        return None;
    }
    let is_tight = degrees.low > 1 || (graph.bipartite && graph.no_repeats && count > vertices);
    // A path has the most even degrees, and splits the vertices into the two most equal sides.
    let tree = if is_tight { Tree::Path } else { Tree::any(rng) };
    let mut builder = Builder::new(graph, vertices, count, degrees, rng);
    let is_forest = graph.acyclic && !graph.directed;
    let has_tree = graph.connected || is_forest || (degrees.low < 1 && builder.rng.percent(40));
    match () {
        () if graph.functional => builder.add_successors(tree),
        () if graph.strongly_connected => builder.add_ears(),
        () if graph.reaches_last && (count < spanning || !has_tree) => {
            let len = if is_forest {
                count
            } else {
                builder.rng.between(1, count.min(spanning))
            };
            builder.add_path(len)
        }
        () if has_tree => builder.add_tree(tree),
        () => {}
    }
    let parts = Filling::Parts(builder.rng.between(2, 4));
    let filling = builder.rng.weighted(&[
        (5, Filling::Uniform),
        (2, Filling::Local),
        (1, Filling::Hub),
        (1, Filling::Bipartite),
        (2, parts),
    ]);
    let family = match () {
        () if graph.strongly_connected => "cycles",
        () if builder.pairs.len() == count => tree.name(),
        () if count > vertices && 4 * count > vertices * spanning => "dense-graph",
        () => filling.name(),
    };
    if !is_forest {
        builder.raise_degrees();
        builder.fill(filling);
    }
    let mut pairs = builder.pairs;
    // These promises are met greedily, which may fall short.
    let needs_check = graph.min_degree.is_some() || graph.max_degree.is_some() || graph.functional;
    let is_valid =
        pairs.len() == count && (!needs_check || graph.check(vertices, &pairs, degrees).is_ok());
    relabel(graph, vertices, &mut pairs, rng);
    is_valid.then_some((pairs, family))
}

struct Builder<'a> {
    graph: &'a Graph,
    vertices: usize,
    count: usize,
    allowed: Span,
    rng: &'a mut Rng,
    pairs: Vec<Pair>,
    seen: HashSet<Pair>,
    degrees: Vec<Int>,
    /// For a bipartite graph, the side of each vertex.
    sides: Vec<bool>,
}

impl<'a> Builder<'a> {
    fn new(
        graph: &'a Graph,
        vertices: usize,
        count: usize,
        allowed: Span,
        rng: &'a mut Rng,
    ) -> Self {
        let sides = (0..vertices).map(|vertex| vertex % 2 == 1).collect();
        let (pairs, seen, degrees) = (Vec::with_capacity(count), HashSet::new(), vec![0; vertices]);
        Self {
            graph,
            vertices,
            count,
            allowed,
            rng,
            pairs,
            seen,
            degrees,
            sides,
        }
    }

    /// Adds the edge, unless there are enough or it would break a promise.
    fn add(&mut self, (from, to): Pair) -> bool {
        let graph = self.graph;
        // Edges that all lead upward cannot form a directed cycle.
        let (from, to) = if graph.acyclic || graph.ordered {
            (from.min(to), from.max(to))
        } else {
            (from, to)
        };
        // A tree's edges never repeat, so a graph that is only a tree is spared the set.
        let may_repeat =
            graph.no_repeats && !(graph.acyclic && graph.connected && self.count < self.vertices);
        let is_allowed = self.pairs.len() < self.count
            && (from != to || graph.may_loop())
            && (!graph.bipartite || self.sides[from] != self.sides[to])
            && self.degrees[from].max(self.degrees[to]) + Int::from(from == to) < self.allowed.high
            && (!may_repeat || self.seen.insert(graph.identity((from, to))));
        if is_allowed {
            self.pairs.push((from, to));
            self.degrees[from] += 1;
            self.degrees[to] += 1;
        }
        is_allowed
    }

    /// A spanning tree, or as many of its edges as fit.
    fn add_tree(&mut self, tree: Tree) {
        let (mut pairs, mut degrees) = (Vec::new(), vec![0; self.vertices]);
        for (parent, child) in tree.parents(self.vertices, self.rng).into_iter().zip(1..) {
            // The vertex just before is still a leaf, so it can stand in for a parent that is full.
            let parent = if degrees[parent] < self.allowed.high {
                parent
            } else {
                child - 1
            };
            degrees[parent] += 1;
            degrees[child] += 1;
            self.sides[child] = !self.sides[parent];
            pairs.push((parent, child));
        }
        if self.count < pairs.len() {
            self.rng.shuffle(&mut pairs);
        }
        let turns = self.graph.is_two_way() && !self.graph.has_source() && self.rng.percent(30);
        for (parent, child) in pairs {
            let is_turned = turns && self.rng.flip();
            self.add(if is_turned {
                (child, parent)
            } else {
                (parent, child)
            });
        }
    }

    /// A path of `len` edges from the first vertex to the last.
    fn add_path(&mut self, len: usize) {
        let Some(last) = self.vertices.checked_sub(1).filter(|last| *last > 0) else {
            return;
        };
        for from in 0..len {
            let to = if from + 1 == len { last } else { from + 1 };
            self.sides[to] = !self.sides[from];
            self.add((from, to));
        }
    }

    /// One edge out of each vertex: trees that hang on one cycle if the graph is connected, and else on any number.
    fn add_successors(&mut self, tree: Tree) {
        let vertices = self.vertices;
        let (is_one_part, is_permutation) = (
            self.graph.connected || self.rng.flip(),
            self.rng.percent(30),
        );
        let mut next: Vec<_> = match () {
            () if is_one_part => [self.rng.below(vertices)]
                .into_iter()
                .chain(tree.parents(vertices, self.rng))
                .collect(),
            () if is_permutation => (0..vertices).collect(),
            () => (0..vertices).map(|_| self.rng.below(vertices)).collect(),
        };
        if !is_one_part && is_permutation {
            self.rng.shuffle(&mut next);
        }
        for (vertex, next) in next.into_iter().enumerate().take(vertices) {
            _ = self.add((vertex, next)) || self.add((vertex, (vertex + 1) % vertices));
        }
    }

    /// A cycle, then paths that leave the graph so far and come back to it. Every strongly connected
    /// graph is built this way, and each path costs one edge more than it has vertices.
    fn add_ears(&mut self) {
        let spare = self.count.saturating_sub(self.vertices).min(self.vertices);
        let mut ears = 1 + self.rng.magnitude(spare as Int) as usize;
        let mut next = 1;
        while next < self.vertices {
            let left = self.vertices - next;
            let len = if ears == 1 {
                left
            } else {
                self.rng.between(1, 2 * left / ears).min(left)
            };
            let (start, end) = (self.rng.below(next), self.rng.below(next));
            let path: Vec<_> = [start]
                .into_iter()
                .chain(next..next + len)
                .chain([end])
                .collect();
            path.windows(2)
                .for_each(|pair| _ = self.add((pair[0], pair[1])));
            (next, ears) = (next + len, ears - 1);
        }
    }

    /// Joins the vertices that have too few edges to one another, or failing that to any vertex.
    fn raise_degrees(&mut self) {
        let lowest = self.allowed.low;
        for vertex in (0..self.vertices).filter(|_| lowest > 0) {
            let any = self.rng.below(self.vertices);
            let needy = (vertex + 1..self.vertices).map(|other| (other, true));
            let others = (any..self.vertices)
                .chain(0..any)
                .map(|other| (other, false));
            for (other, must_need) in needy.chain(others) {
                if self.degrees[vertex] >= lowest || self.pairs.len() == self.count {
                    break;
                }
                if !must_need || self.degrees[other] < lowest {
                    self.add((vertex, other));
                }
            }
        }
    }

    fn fill(&mut self, mut filling: Filling) {
        let mut misses = 0;
        while self.pairs.len() < self.count && misses < 2 * MAX_MISSES {
            let pair = filling.pair(self.vertices, self.rng);
            misses = if pair.0.max(pair.1) < self.vertices && self.add(pair) {
                0
            } else {
                misses + 1
            };
            if misses == MAX_MISSES {
                filling = Filling::Uniform;
            }
        }
        if self.pairs.len() == self.count {
            return;
        }
        // Random pairs keep being refused, so the graph is nearly saturated. Try the vertices that still
        // have room.
        let has_room =
            |builder: &Self, vertex: &usize| builder.degrees[*vertex] < builder.allowed.high;
        let mut open: Vec<_> = (0..self.vertices)
            .filter(|vertex| has_room(self, vertex))
            .collect();
        for _ in 0..MAX_MISSES {
            self.rng.shuffle(&mut open);
            open.windows(2)
                .for_each(|pair| _ = self.add((pair[0], pair[1])));
            open.retain(|vertex| has_room(self, vertex));
        }
        for from in open.iter().filter(|_| open.len() <= MAX_LISTED) {
            open.iter().for_each(|to| _ = self.add((*from, *to)));
        }
    }
}

/// Relabels the vertices and shuffles the edges. Otherwise a wrong solution that assumes, say, that
/// parents come before their children would pass.
fn relabel(graph: &Graph, vertices: usize, pairs: &mut [Pair], rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices).collect();
    let movable = &mut labels[usize::from(graph.has_source()).min(vertices)..];
    match rng.below(5) {
        // After relabelling, `ordered` would reverse some edges and so break the promised paths.
        _ if graph.has_source() && graph.directed && graph.ordered => {}
        _ if graph.reaches_last => rng.shuffle(
            labels
                .get_mut(1..vertices.saturating_sub(1))
                .unwrap_or_default(),
        ),
        0 => {}
        1 => movable.reverse(),
        // The first and the last vertex are the usual source and target, so they stay far apart.
        2 if vertices > 2 => rng.shuffle(&mut labels[1..vertices - 1]),
        _ => rng.shuffle(movable),
    }
    let turns = !graph.directed && rng.percent(75);
    for pair in pairs.iter_mut() {
        let (from, to) = (labels[pair.0], labels[pair.1]);
        let is_turned = if graph.ordered {
            from > to
        } else {
            turns && rng.flip()
        };
        *pair = if is_turned { (to, from) } else { (from, to) };
    }
    match rng.below(5) {
        0 => {}
        1 => pairs.reverse(),
        _ => rng.shuffle(pairs),
    }
}
