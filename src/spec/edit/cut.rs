//! Removing a band from an axis: what becomes of positions, vertices and edges.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;

use super::Place;
use crate::spec::model::Graph;
use crate::spec::value::Edge;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cut {
    pub place: Place,
    pub start: usize,
    pub count: usize,
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Numbers bounded by the axis are positions on it and follow their items; vertices merge into their neighbours.
    Follow,
    /// Such numbers keep their values; vertices vanish with their edges where the graph allows.
    Drop,
}

/// The positions that go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Band {
    pub start: usize,
    pub count: usize,
}

impl Band {
    pub fn holds(self, at: usize) -> bool {
        at >= self.start && at - self.start < self.count
    }

    /// Where a position ends up. One inside the band goes to the item after it.
    pub fn shift(self, at: usize) -> usize {
        at.saturating_sub(self.count).max(at.min(self.start))
    }
}

/// The edges of a graph that loses the vertices of `band`.
pub fn without_vertices(
    graph: &Graph,
    vertices: usize,
    edges: &[Edge],
    band: Band,
    manner: Manner,
) -> Vec<Edge> {
    // Each vertex that goes joins the part of one that stays. No two that stay share a part.
    let mut parts = UnionFind::<usize>::new(vertices);
    let mut heirs: Vec<_> = (0..vertices)
        .map(|vertex| (!band.holds(vertex)).then_some(vertex))
        .collect();
    let merges = manner == Manner::Follow || graph.connected;
    for edge in edges.iter().filter(|_| merges) {
        let (from, to) = (
            heirs[parts.find_mut(edge.from)],
            heirs[parts.find_mut(edge.to)],
        );
        if from.is_none() || to.is_none() {
            parts.union(edge.from, edge.to);
            heirs[parts.find_mut(edge.from)] = from.or(to);
        }
    }
    let mut seen = HashSet::new();
    let moved = |edge: &Edge| {
        let (from, to) = (
            band.shift(heirs[parts.find(edge.from)]?),
            band.shift(heirs[parts.find(edge.to)]?),
        );
        let is_kept = (from != to || (edge.from == edge.to && !band.holds(edge.from)))
            && (!graph.simple || seen.insert(graph.identity(from, to)));
        is_kept.then_some(Edge { from, to, ..*edge })
    };
    edges.iter().filter_map(moved).collect()
}

/// The parents of vertices 1 and up in a tree that loses those of `band`. Children pass to their grandparents.
pub fn without_children(parents: &[usize], band: Band) -> Vec<usize> {
    let mut heirs = vec![0];
    let mut kept = Vec::new();
    for (parent, child) in parents.iter().zip(1..) {
        let above = heirs.get(*parent).copied().unwrap_or(0);
        heirs.push(if band.holds(child) {
            above
        } else {
            band.shift(child)
        });
        if !band.holds(child) && band.shift(child) > 0 {
            kept.push(above);
        }
    }
    kept
}
