//! Whether a list of edges has the properties that its type promises.

use std::collections::HashSet;

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Bfs, Walker};

use super::Pair;
use crate::spec::model::Graph;
use crate::spec::value::{Int, Span};

/// A broken promise, with the index of the edge to blame if there is one.
type Violation = (Option<usize>, String);

impl Graph {
    /// A key that is equal for two edges if one repeats the other.
    pub(super) fn identity(&self, (from, to): Pair) -> Pair {
        if self.directed {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        }
    }

    pub(super) fn check(
        &self,
        vertices: usize,
        pairs: &[Pair],
        degrees: Span,
    ) -> Result<(), Violation> {
        let parts = self.check_each_edge(vertices, pairs)?;
        self.check_whole(vertices, pairs, degrees, &parts)
            .map_or(Ok(()), |violation| Err((None, violation)))
    }

    fn label(&self, vertex: usize) -> Int {
        vertex as Int + self.base
    }

    /// Checks the options that a single edge can break. Returns the connected components, if an option
    /// needs them.
    fn check_each_edge(
        &self,
        vertices: usize,
        pairs: &[Pair],
    ) -> Result<UnionFind<usize>, Violation> {
        let sized = |is_needed: bool| if is_needed { vertices } else { 0 };
        let mut seen = HashSet::new();
        let mut parts = UnionFind::new(sized(self.connected || self.acyclic || self.reaches_last));
        // For bipartiteness, `2 * v` stands for `v` on the left side and `2 * v + 1` for `v` on the
        // right.
        let mut sides = UnionFind::new(2 * sized(self.bipartite));
        let mut is_used = vec![false; sized(self.functional || self.rooted)];
        for (index, &(from, to)) in pairs.iter().enumerate() {
            let closes_cycle = !parts.is_empty() && !parts.union(from, to);
            if self.bipartite {
                sides.union(2 * from, 2 * to + 1);
                sides.union(2 * from + 1, 2 * to);
            }
            let violation = match () {
                () if self.no_loops && from == to => "is a loop",
                () if self.ordered && from >= to => "does not give its lower vertex first",
                () if self.no_repeats && !seen.insert(self.identity((from, to))) => {
                    "repeats an earlier one"
                }
                () if closes_cycle && self.acyclic && !self.directed => "closes a cycle",
                () if self.bipartite && sides.equiv(2 * from, 2 * from + 1) => {
                    "closes a cycle of odd length"
                }
                () if self.functional && std::mem::replace(&mut is_used[from], true) => {
                    "is the second to leave its vertex"
                }
                () if self.rooted && to == 0 => "gives the root a parent",
                () if self.rooted && std::mem::replace(&mut is_used[to], true) => {
                    "gives its child a second parent"
                }
                () => continue,
            };
            return Err((
                Some(index),
                format!(
                    "has the edge {} {}, which {violation}",
                    self.label(from),
                    self.label(to)
                ),
            ));
        }
        Ok(parts)
    }

    /// Checks the options that only the whole graph can break, such as connectivity and degrees.
    fn check_whole(
        &self,
        vertices: usize,
        pairs: &[Pair],
        degrees: Span,
        parts: &UnionFind<usize>,
    ) -> Option<String> {
        let arcs = || {
            DiGraph::<(), ()>::from_edges(
                pairs
                    .iter()
                    .map(|(from, to)| (NodeIndex::new(*from), NodeIndex::new(*to))),
            )
        };
        if self.connected
            && let Some(apart) = (1..vertices).find(|vertex| !parts.equiv(0, *vertex))
        {
            return Some(format!(
                "is not connected: nothing links {} to {}",
                self.label(0),
                self.label(apart)
            ));
        }
        if self.acyclic
            && self.directed
            && let Err(cycle) = toposort(&arcs(), None)
        {
            return Some(format!(
                "has a cycle through {}",
                self.label(cycle.node_id().index())
            ));
        }
        if self.strongly_connected && vertices > 1 {
            let mut arcs = arcs();
            for (from, to) in [
                ("the first vertex", "every other"),
                ("every vertex", "the first"),
            ] {
                if Bfs::new(&arcs, NodeIndex::new(0)).iter(&arcs).count() < vertices {
                    return Some(format!(
                        "is not strongly connected: there must be a path from {from} to {to}"
                    ));
                }
                arcs.reverse();
            }
        }
        if (self.reaches_all || self.reaches_last) && vertices > 1 {
            let mut is_reached = vec![!self.directed; vertices];
            if self.directed && !pairs.is_empty() {
                let arcs = arcs();
                Bfs::new(&arcs, NodeIndex::new(0))
                    .iter(&arcs)
                    .for_each(|vertex| is_reached[vertex.index()] = true);
            }
            let mut goals = if self.reaches_all { 1 } else { vertices - 1 }..vertices;
            if let Some(goal) = goals.find(|goal| !is_reached[*goal] || !parts.equiv(0, *goal)) {
                return Some(format!(
                    "has no path from {} to {}",
                    self.label(0),
                    self.label(goal)
                ));
            }
        }
        if self.min_degree.is_none() && self.max_degree.is_none() {
            return None;
        }
        let mut counts = vec![0; vertices];
        pairs
            .iter()
            .flat_map(|(from, to)| [from, to])
            .for_each(|vertex| counts[*vertex] += 1);
        let (vertex, degree) = counts
            .iter()
            .enumerate()
            .find(|(_, degree)| !degrees.contains(**degree))?;
        let expected = if *degree < degrees.low {
            format!("at least {}", degrees.low)
        } else {
            format!("at most {}", degrees.high)
        };
        Some(format!(
            "gives vertex {} degree {degree}, expected {expected}",
            self.label(vertex)
        ))
    }
}
