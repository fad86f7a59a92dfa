//! Removing vertices and edges from a graph, so that it keeps its promises where it can.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;

use super::Pair;
use crate::spec::cutter::{Band, CutMode, Cutter};
use crate::spec::expr::Expr;
use crate::spec::model::Graph;
use crate::spec::value::{Int, Table, Value};

/// The edges after the cut, and the old index of each. Edges past the end of those indices are padding.
pub(super) fn edges(
    graph: &Graph,
    cutter: &mut Cutter<'_>,
    old: &Table,
) -> Option<(Vec<Pair>, Vec<usize>)> {
    let (vertices, mut count) = (
        cutter.scope.count(&graph.vertices)?,
        cutter.scope.count(&graph.edges)?,
    );
    let cut = cutter.cut_on(|field| graph.vertices.mentions(field));
    let used = old
        .pairs()
        .map(|(from, to)| from.max(to) + 1)
        .max()
        .unwrap_or(0);
    let used = used.max(vertices + cut.map_or(0, |cut| cut.count));
    let band = cutter.band(&graph.vertices, used, vertices)?;
    let mut kept = without_vertices(
        graph,
        used,
        old,
        band,
        cut.map_or(CutMode::Follow, |cut| cut.mode),
    );
    // Edges that were removed with their vertices are subtracted from the stated number of edges.
    if let (Some(_), Expr::Field(stated)) = (cut, &graph.edges)
        && !graph.vertices.mentions(*stated)
    {
        count = kept.len();
        *cutter.scope.latest_mut(*stated)? = Value::Atom(count as Int);
    }
    let lost = cutter.band(&graph.edges, kept.len(), count)?;
    kept.drain(lost.start.min(kept.len())..(lost.start + lost.count).min(kept.len()));
    let (mut pairs, sources): (Vec<_>, _) = kept.into_iter().unzip();
    pairs.resize(count, (0, 0));
    Some((pairs, sources))
}

/// The edges that are left when the vertices of `band` go, each with its old index.
fn without_vertices(
    graph: &Graph,
    vertices: usize,
    old: &Table,
    band: Band,
    mode: CutMode,
) -> Vec<(Pair, usize)> {
    // Each removed vertex is contracted into a remaining one, its heir. Two remaining vertices never
    // merge.
    let mut parts = UnionFind::<usize>::new(vertices);
    let mut heirs: Vec<_> = (0..vertices)
        .map(|vertex| (!band.holds(vertex)).then_some(vertex))
        .collect();
    let merges =
        mode == CutMode::Follow || graph.connected || graph.functional || graph.reaches_last;
    // In a functional graph a vertex merges into its successor, and in a rooted tree into its parent.
    let is_merged = |(from, to): &Pair| {
        merges
            && (!graph.functional || band.holds(*from))
            && (!graph.rooted || band.holds(*to) || *from == 0)
    };
    for (from, to) in old.pairs().filter(is_merged) {
        let (first, second) = (heirs[parts.find_mut(from)], heirs[parts.find_mut(to)]);
        if first.is_none() || second.is_none() {
            parts.union(from, to);
            heirs[parts.find_mut(from)] = first.or(second);
        }
    }
    let mut seen = HashSet::new();
    let moved = |((from, to), index): (Pair, usize)| {
        let mut heir = |vertex| heirs[parts.find_mut(vertex)].map(|heir| band.shift(heir));
        let pair = match (heir(from)?, heir(to)) {
            (first, second) if graph.functional => {
                return (!band.holds(from)).then_some(((first, second.unwrap_or(first)), index));
            }
            (first, second) if graph.ordered => (first.min(second?), first.max(second?)),
            (first, second) => (first, second?),
        };
        let is_new_loop = pair.0 == pair.1 && (from != to || band.holds(from));
        (!is_new_loop && (!graph.no_repeats || seen.insert(graph.identity(pair))))
            .then_some((pair, index))
    };
    old.pairs().zip(0..).filter_map(moved).collect()
}
