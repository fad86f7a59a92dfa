//! Recognising a block of pairs as a tree or a graph.

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;

use super::table::{Runs, Scope, Table, Tokens, Usage};
use crate::spec::Int;
use crate::spec::guess::Bounds;
use crate::spec::guess::layout::{Formula, Size, Slot};
use crate::spec::guess::sample::{FEW, Line, all_differ, integer};

/// The most vertices in all the samples together, which bounds the memory.
const MAX_VERTICES: usize = 8_000_000;

/// A block of lines that has been recognised as a graph.
pub struct Edges<'a> {
    pub vertices: Slot,
    pub count: Size,
    pub weights: Option<Tokens<'a>>,
    base: Int,
    always: Properties,
    graphs: usize,
}

/// The properties that every graph seen so far has.
#[derive(Clone, Copy)]
struct Properties {
    connected: bool,
    /// No cycle, whichever way the edges are taken.
    forest: bool,
    /// No cycle along the edges.
    dag: bool,
    loopless: bool,
    /// No two edges join the same vertices.
    single: bool,
    /// No two edges join the same vertices in the same direction.
    single_arcs: bool,
    /// No edge leads to a lower vertex.
    ascending: bool,
}

impl Properties {
    const ALL: Self = Self {
        connected: true,
        forest: true,
        dag: true,
        loopless: true,
        single: true,
        single_arcs: true,
        ascending: true,
    };

    /// Those of these properties that one more graph has too.
    fn and(self, vertices: usize, edges: &[(u32, u32)]) -> Self {
        let mut parts = UnionFind::<u32>::new(if self.connected || self.forest {
            vertices
        } else {
            0
        });
        let joins = edges
            .iter()
            .filter(|(from, to)| !parts.is_empty() && parts.union(*from, *to))
            .count();
        Self {
            connected: self.connected && joins + 1 >= vertices,
            forest: self.forest && joins == edges.len(),
            dag: self.dag && toposort(&DiGraph::<(), ()>::from_edges(edges), None).is_ok(),
            loopless: self.loopless && edges.iter().all(|(from, to)| from != to),
            single: self.single
                && all_differ(edges.iter().map(|(from, to)| (from.min(to), from.max(to)))),
            single_arcs: self.single_arcs && all_differ(edges),
            ascending: self.ascending && edges.iter().all(|(from, to)| from <= to),
        }
    }
}

impl<'a> Edges<'a> {
    /// Recognises a block of `count` lines as edges, unless they look more like ranges, points or
    /// queries.
    pub fn find(
        table: &Table,
        start: Slot,
        mut count: Size,
        lines: &Runs<Line<'a>>,
        scope: Scope,
    ) -> Option<Self> {
        let ends = lines
            .items
            .iter()
            .map(|line| Some((integer(line[0])?, integer(line[1])?)));
        let ends = lines.with(ends.collect::<Option<Vec<_>>>()?);
        let lowest = ends.items.iter().map(|(from, to)| *from.min(to)).min()?;
        let base = lowest.clamp(0, 1);
        let tops: Vec<_> = ends
            .iter()
            .map(|edges| edges.iter().map(|(from, to)| from.max(to) - base + 1).max())
            .collect();
        // The number of vertices is the integer that the highest vertex comes nearest to, on average,
        // without passing it.
        let reach = |slot: Slot| {
            let shares = tops
                .iter()
                .zip(table.values(slot, scope))
                .filter_map(|(top, vertices)| Some(((*top)?, vertices)));
            let shares: Option<Vec<_>> = shares
                .map(|(top, vertices)| (top <= vertices).then(|| top as f64 / vertices as f64))
                .collect();
            shares
                .map(|shares| shares.iter().sum::<f64>() / shares.len() as f64)
                .filter(|reach| *reach >= 0.6)
        };
        let slots = table.visible(start, scope);
        let fitting = slots
            .iter()
            .filter(|slot| lowest >= 0 && table.usage(**slot) != Usage::Tests)
            .filter_map(|slot| Some((reach(*slot)?, *slot)));
        let (_, vertices) =
            fitting.min_by(|a, b| b.0.total_cmp(&a.0).then(b.1.node.cmp(&a.1.node)))?;
        // If `n m` are equal in every sample, the second counts the edges.
        let equal = slots.iter().find(|slot| {
            slot.node == vertices.node
                && **slot > vertices
                && table.usage(**slot) == Usage::Plain
                && table.are_equal(vertices, **slot)
        });
        if let (true, Some(equal)) = (count == Size::Of(vertices, Formula::Same), equal) {
            count = Size::Of(*equal, Formula::Same);
        }
        let sizes = table
            .sizes(Size::Of(vertices, Formula::Same), scope)
            .filter(|sizes| sizes.iter().sum::<usize>() <= MAX_VERTICES)?;
        let always =
            sizes
                .iter()
                .zip(ends.iter())
                .fold(Properties::ALL, |always, (vertices, edges)| {
                    let edges: Vec<_> = edges
                        .iter()
                        .map(|(from, to)| ((from - base) as u32, (to - base) as u32))
                        .collect();
                    always.and(*vertices, &edges)
                });
        let simple = always.loopless && always.single_arcs;
        let is_graph = match table.usage(vertices) {
            _ if always.ascending && !always.loopless => false,
            _ if always.connected && always.forest => true,
            _ if count == Size::Of(vertices, Formula::Same) => {
                always.connected && always.loopless && sizes.len() > 2
            }
            Usage::Plain => lowest <= 1 || simple,
            Usage::Length => {
                (always.connected && always.loopless)
                    || (simple && !always.ascending && sizes.len() > FEW)
            }
            _ => false,
        };
        let weights = (lines.items[0].len() == 3)
            .then(|| lines.with(lines.items.iter().map(|line| line[2]).collect()));
        is_graph.then_some(Self {
            vertices,
            count,
            weights,
            base,
            always,
            graphs: sizes.len(),
        })
    }

    /// The text of its type, given the names of its sizes and the type of its weights.
    pub fn spell(
        &self,
        vertices: &str,
        count: &str,
        weight: Option<String>,
        bounds: Bounds,
    ) -> String {
        let Properties {
            connected,
            forest,
            dag,
            loopless,
            single,
            single_arcs,
            ascending,
        } = self.always;
        let is_tree =
            connected && forest && self.count == Size::Of(self.vertices, Formula::OneLess);
        let mut arguments = vec![vertices.to_owned()];
        if !is_tree {
            let is_sure = bounds == Bounds::Seen || self.graphs > FEW;
            // Edges that all rise are no sign of a DAG: an undirected graph is often written with the
            // lower vertex first.
            let is_dag = is_sure && dag && !forest && !ascending;
            let flags = [
                ("connected", connected),
                ("simple", loopless && single_arcs),
                ("directed", is_dag || (loopless && single_arcs && !single)),
                ("acyclic", is_dag || (is_sure && forest)),
            ];
            arguments.push(count.into());
            arguments.extend(
                flags
                    .into_iter()
                    .filter(|(_, holds)| *holds)
                    .map(|(flag, _)| flag.into()),
            );
        }
        arguments.extend((self.base == 0).then(|| "base = 0".into()));
        arguments.extend(weight.map(|weight| format!("weight = {weight}")));
        format!(
            "{}({})",
            if is_tree { "tree" } else { "graph" },
            arguments.join(", ")
        )
    }
}
