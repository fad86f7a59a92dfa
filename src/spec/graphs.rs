//! Whether a list of edges has the properties that its type promises.

use std::collections::HashSet;

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::model::Graph;
use super::value::Edge;

/// A broken promise, with the index of the edge to blame if there is one.
pub type Breach = (Option<usize>, String);

impl Graph {
    /// What makes two edges the same.
    pub(super) fn identity(&self, from: usize, to: usize) -> (usize, usize) {
        if self.directed {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        }
    }

    pub(super) fn check(&self, vertices: usize, edges: &[Edge]) -> Result<(), Breach> {
        let label = |vertex: usize| vertex as i128 + self.base;
        let blame = |index: usize, fault: &str| {
            let Edge { from, to, .. } = edges[index];
            Err((
                Some(index),
                format!("has the edge {} {}, which {fault}", label(from), label(to)),
            ))
        };
        let mut seen = HashSet::new();
        let mut parts = UnionFind::new(if self.connected || self.acyclic {
            vertices
        } else {
            0
        });
        for (index, edge) in edges.iter().enumerate() {
            if self.simple && edge.from == edge.to {
                return blame(index, "is a loop");
            }
            if self.simple && !seen.insert(self.identity(edge.from, edge.to)) {
                return blame(index, "repeats an earlier one");
            }
            if !parts.is_empty()
                && !parts.union(edge.from, edge.to)
                && self.acyclic
                && !self.directed
            {
                return blame(index, "closes a cycle");
            }
        }
        if self.connected
            && let Some(apart) = (1..vertices).find(|vertex| !parts.equiv(0, *vertex))
        {
            return Err((
                None,
                format!(
                    "is not connected: nothing links {} to {}",
                    label(0),
                    label(apart)
                ),
            ));
        }
        if self.acyclic && self.directed {
            let arcs = edges
                .iter()
                .map(|edge| (NodeIndex::new(edge.from), NodeIndex::new(edge.to)));
            if let Err(cycle) = toposort(&DiGraph::<(), ()>::from_edges(arcs), None) {
                return Err((
                    None,
                    format!("has a cycle through {}", label(cycle.node_id().index())),
                ));
            }
        }
        Ok(())
    }
}
