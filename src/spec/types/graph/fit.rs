//! Making a graph of the right size from the edges that a guide suggests.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;

use super::Pair;
use crate::spec::model::Graph;
use crate::spec::rng::Rng;
use crate::spec::value::Int;

/// Drops the edges that break one of the common options, and adds what is missing. The caller checks the rest.
/// Each edge comes with its index in `suggested`, which is past the end for an added one.
pub fn edges(
    graph: &Graph,
    suggested: &[&[Int]],
    vertices: usize,
    count: usize,
    rng: &mut Rng,
) -> Option<(Vec<Pair>, Vec<usize>)> {
    let last = vertices.checked_sub(1)?;
    let (mut seen, mut parts) = (HashSet::new(), UnionFind::<usize>::new(vertices));
    // How many more edges may close a cycle.
    let mut spare = match graph.connected {
        _ if graph.acyclic && !graph.directed => 0,
        true => count.checked_sub(last)?,
        false => count,
    };
    let rising = suggested.iter().filter(|edge| edge[0] < edge[1]).count();
    let rises = graph.ordered || 2 * rising >= suggested.len();
    let has_direction = graph.ordered || (graph.acyclic && graph.directed);
    let vertex = |atom: Int| atom.clamp(0, last as Int) as usize;
    // The suggested edges, then a path that is used only where it joins two components, then random
    // edges.
    let candidates = (suggested
        .iter()
        .map(|edge| (vertex(edge[0]), vertex(edge[1]), false)))
    .chain(
        (0..last)
            .filter(|_| graph.connected)
            .map(|from| (from, from + 1, true)),
    )
    .chain((0..20 * count).map(|_| (rng.below(vertices), rng.below(vertices), false)));
    let (mut pairs, mut sources) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for (source, (from, to, only_joins)) in candidates.enumerate() {
        if pairs.len() == count {
            break;
        }
        let pair = if has_direction && (from < to) != rises {
            (to, from)
        } else {
            (from, to)
        };
        let closes = parts.equiv(from, to);
        let is_refused = (from == to && !graph.may_loop())
            || (closes && (spare == 0 || only_joins))
            || (graph.no_repeats && !seen.insert(graph.identity(pair)));
        if !is_refused {
            parts.union(from, to);
            spare -= usize::from(closes);
            pairs.push(pair);
            sources.push(source);
        }
    }
    (pairs.len() == count).then_some((pairs, sources))
}
