//! Finds the repeats that a description writes as one field: graphs, columns and grids.

use super::Draft;
use super::bounds::End;
use super::kinds::Kind;
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op, listed};
use crate::spec::statement::layout::{Count, FieldId, INDEX, Node, Repeat, Slot};
use crate::spec::statement::phrases::Cue;

#[derive(Clone)]
pub struct Graph {
    /// The two ends of an edge, then its weights.
    pub fields: Vec<FieldId>,
    vertices: Expr,
    edges: Expr,
    is_tree: bool,
}

impl Draft<'_> {
    /// Whether the field's repeat is not written as one.
    pub(super) fn is_merged(&self, id: FieldId) -> bool {
        self.columns.contains(&id) || self.graphs.iter().any(|graph| graph.fields.contains(&id))
    }

    pub(super) fn survey(&mut self, nodes: &[Node]) {
        for node in nodes {
            let Node::Repeat(repeat) = node else { continue };
            let Repeat {
                count: Count::Of(count),
                is_tests: false,
                body,
                ..
            } = repeat
            else {
                self.survey(&repeat.body);
                continue;
            };
            let ids = match body.as_slice() {
                [Node::Line(slots)] => slots.iter().map(Slot::field).collect::<Option<Vec<_>>>(),
                _ => None,
            };
            match ids.as_deref() {
                Some(&[id]) if self.is_column(id) => self.columns.push(id),
                Some(ids @ [_, _, ..]) => self.graphs.extend(self.graph(ids, count)),
                _ => self.survey(body),
            }
        }
    }

    fn comparisons_of(&self, id: FieldId) -> impl Iterator<Item = (&Expr, Op, &Expr)> {
        let facts = self
            .facts
            .iter()
            .filter(|fact| fact.weight != Weight::Fallback);
        let comparisons = facts
            .flat_map(|fact| fact.claim.comparisons())
            .map(|it| (&it.left, it.op, &it.right));
        comparisons.filter(move |(left, _, right)| {
            self.layout.ids(left).contains(&id) || self.layout.ids(right).contains(&id)
        })
    }

    fn is_column(&self, id: FieldId) -> bool {
        let field = self.field(id);
        let has_index = |expr: &Expr| expr.vars().iter().any(|var| var.base == INDEX);
        let uses_index = self
            .comparisons_of(id)
            .any(|(left, _, right)| has_index(left) || has_index(right));
        let is_by_row = uses_index
            || [Cue::Distinct, Cue::Permutation]
                .iter()
                .any(|cue| self.states(&Claim::Is(id, *cue)))
            || self.comparisons_of(id).any(|(left, _, right)| {
                [left, right]
                    .iter()
                    .flat_map(|it| it.vars())
                    .any(|var| var.base == field.name && var.indices.len() == 1)
            });
        match (&field.length, self.kinds[id]) {
            (Some(Count::Of(length)), kind) => {
                !has_index(length)
                    && !is_by_row
                    && (kind != Kind::Text
                        || field.is_joined
                        || field.words().all(|word| word.len() == 1))
            }
            (Some(_), _) | (None, Kind::Digits) => false,
            (None, Kind::Text) if field.is_line => false,
            (None, Kind::Text) => {
                self.row_length(id).is_some() && !self.states(&Claim::Distinct(vec![id]))
            }
            (None, _) => self.parents(id).is_some() || !uses_index,
        }
    }

    /// The length that all the strings of a repeat have.
    pub(super) fn row_length(&self, id: FieldId) -> Option<Expr> {
        let term = self.term(id);
        let mut equal = self
            .comparisons_of(id)
            .filter(|(left, op, _)| *op == Op::Equal && **left == term);
        let is_fixed = |length: &Expr| {
            self.is_known(length, id) && length.vars().iter().all(|var| var.base != INDEX)
        };
        equal
            .next()
            .map(|(.., length)| length.clone())
            .filter(is_fixed)
    }

    /// For the parents of a tree's vertices 2 to n: n, and whether each is below its child.
    pub(super) fn parents(&self, id: FieldId) -> Option<(Expr, bool)> {
        let field = self.field(id);
        let (count, first) = match (&field.length, &field.rounds) {
            (Some(Count::Of(length)), None) => (length, field.first),
            (None, Some((Count::Of(count), first))) => (count, Some(*first)),
            _ => return None,
        };
        let (vertices, -1) = count.offset() else {
            return None;
        };
        let is_from_one = self
            .comparisons_of(id)
            .all(|(left, ..)| left.constant().is_none_or(|low| low == 1));
        let is_below = self.comparisons_of(id).any(|(_, op, right)| {
            let (base, offset) = right.offset();
            *base == Expr::name(INDEX)
                && op != Op::Unequal
                && first.unwrap_or(1) + offset - i128::from(op == Op::Less) == 1
        });
        let highs = || {
            self.comparisons_of(id)
                .filter(|(left, ..)| *left == &self.term(id))
        };
        let is_tree = self.states(&Claim::Graph(Cue::Tree))
            && self.graphs.is_empty()
            && first != Some(1)
            && highs().all(|(_, op, right)| op == Op::Unequal || right == vertices);
        (self.kinds[id] == Kind::Int && is_from_one && (is_below || is_tree))
            .then(|| (vertices.clone(), is_below))
    }

    fn graph(&self, ids: &[FieldId], edges: &Expr) -> Option<Graph> {
        let is_number =
            |id: &FieldId| self.kinds[*id] == Kind::Int && self.field(*id).length.is_none();
        let outer = |expr: &Expr| {
            !expr.vars().is_empty() && self.layout.ids(expr).iter().all(|id| *id < ids[0])
        };
        let ends = [self.term(ids[0]), self.term(ids[1])];
        let high = |id: FieldId| {
            let mut highs = self.comparisons_of(id).filter(|(left, op, right)| {
                ends.contains(left)
                    && *op != Op::Unequal
                    && (outer(right) || right.constant().is_some())
            });
            highs.next().map(|(_, _, right)| {
                if right.offset().1 == -1 {
                    right.offset().0
                } else {
                    right
                }
                .clone()
            })
        };
        let is_sparse = edges.offset().1 == -1;
        let first_size = || {
            let is_size = |id: &FieldId| {
                is_number(id)
                    && self.term(*id) != *edges
                    && self.field(*id).path.len() + 1 == self.field(ids[0]).path.len()
            };
            (0..ids[0]).find(is_size).map(|id| self.term(id))
        };
        let vertices = match (high(ids[0]), high(ids[1])) {
            (Some(first), Some(second)) if first != second => return None,
            (_, Some(high)) | (Some(high), _) => Some(high).filter(|high| {
                outer(high)
                    || high.constant().is_some_and(|it| it < 100)
                        && self.states(&Claim::Graph(Cue::Simple))
            })?,
            (None, None) if is_sparse => edges.offset().0.clone(),
            (None, None) => first_size()?,
        };
        let says = |cue: Cue| self.states(&Claim::Graph(cue));
        // Statements that give n - 1 pairs of vertices mean a tree, whether or not they use the word.
        let is_tree = *edges == vertices.plus(-1);
        let is_ordered = self.states(&Claim::Compare(
            ends[0].clone().compared(Op::Less, ends[1].clone()),
        ));
        let is_simple = is_ordered && self.states(&Claim::Unique(ids[..2].to_vec()));
        let has_promise = [
            Cue::Connected,
            Cue::Simple,
            Cue::NoLoops,
            Cue::NoRepeats,
            Cue::Acyclic,
            Cue::Bipartite,
            Cue::ReachesAll,
            Cue::ReachesLast,
        ]
        .into_iter()
        .any(says);
        let is_bare = self.field(ids[0]).is_of_edge
            && ids[..2]
                .iter()
                .all(|id| self.comparisons_of(*id).next().is_none());
        let is_graph = is_tree || is_simple || ((has_promise || is_bare) && self.graphs.is_empty());
        (is_graph && ids.iter().all(is_number)).then(|| Graph {
            fields: ids.to_vec(),
            vertices,
            edges: edges.clone(),
            is_tree,
        })
    }

    pub(super) fn graph_type(&mut self, graph: &Graph) -> String {
        let (from, to) = (self.term(graph.fields[0]), self.term(graph.fields[1]));
        let compare = |left: &Expr, op, right: &Expr| {
            Claim::Compare(left.clone().compared(op, right.clone()))
        };
        let is_from_zero = self.states(&compare(&Expr::Int(0), Op::AtMost, &from))
            || graph.fields[..2]
                .iter()
                .any(|id| self.field(*id).words().any(|word| word == "0"));
        let first = i128::from(!is_from_zero);
        for end in [&from, &to] {
            self.takes(&compare(&Expr::Int(first), Op::AtMost, end));
            self.takes(&compare(&Expr::Int(first - 1), Op::Less, end));
            self.takes(&compare(end, Op::AtMost, &graph.vertices.plus(first - 1)));
            self.takes(&compare(end, Op::Less, &graph.vertices.plus(first)));
        }
        let is_ordered = self.takes(&compare(&from, Op::Less, &to));
        let differs = self.takes(&compare(&from, Op::Unequal, &to))
            | self.takes(&Claim::Distinct(graph.fields[..2].to_vec()));
        let is_unique = self.takes(&Claim::Unique(graph.fields[..2].to_vec()));
        let mut says = |cue: Cue| self.takes(&Claim::Graph(cue));
        let (is_simple, has_no_repeats) = (says(Cue::Simple), says(Cue::NoRepeats));
        let has_no_loops = says(Cue::NoLoops) || is_simple || differs || is_ordered;
        let is_directed = !graph.is_tree && says(Cue::Directed);
        let has_no_repeats = has_no_repeats || is_simple || is_unique;
        let is_acyclic = says(Cue::Acyclic);
        let is_connected = says(Cue::Connected);
        let [is_bipartite, reaches_all, reaches_last] =
            [Cue::Bipartite, Cue::ReachesAll, Cue::ReachesLast].map(says);
        let is_strong = is_connected && is_directed && !is_acyclic;
        let mut arguments = vec![graph.vertices.to_string()];
        if graph.is_tree {
            self.takes(&Claim::Graph(Cue::Tree));
            self.takes(&Claim::Graph(Cue::Directed));
        } else {
            arguments.push(graph.edges.to_string());
            let options = [
                (
                    "directed",
                    is_directed && (!is_ordered || reaches_all || reaches_last),
                ),
                ("connected", is_connected && !is_strong),
                ("strongly_connected", is_strong),
                ("acyclic", is_acyclic && !(is_ordered && is_directed)),
                ("bipartite", is_bipartite),
                ("reaches_all", reaches_all),
                ("reaches_last", reaches_last && !reaches_all),
                ("simple", has_no_loops && has_no_repeats),
                ("no_loops", has_no_loops && !has_no_repeats),
                ("no_repeats", has_no_repeats && !has_no_loops),
            ];
            arguments.extend(
                options
                    .iter()
                    .filter(|(_, holds)| *holds)
                    .map(|(name, _)| (*name).to_owned()),
            );
        }
        for (cue, option) in [
            (Cue::MaxDegree, "max_degree"),
            (Cue::MinDegree, "min_degree"),
        ] {
            let degree = self.take(|claim| match claim {
                Claim::Degree(of, degree) if *of == cue => Some(*degree),
                _ => None,
            });
            arguments.extend(degree.map(|degree| format!("{option} = {degree}")));
        }
        arguments.extend(is_ordered.then(|| "ordered".to_owned()));
        arguments.extend(is_from_zero.then(|| "base = 0".to_owned()));
        let weights: Vec<_> = graph.fields[2..]
            .iter()
            .map(|id| self.int_type(*id))
            .collect();
        match weights.as_slice() {
            [] => {}
            [weight] => arguments.push(format!("weight = {weight}")),
            _ => arguments.push(format!("weight = ({})", listed(weights, ", "))),
        }
        format!(
            "{}({})",
            if graph.is_tree { "tree" } else { "graph" },
            listed(arguments, ", ")
        )
    }

    /// Places the bounds that a permutation or a list of parents has by its nature.
    pub(super) fn absorb_bounds(&mut self, id: FieldId) {
        let guesses = self.guesses.len();
        self.bound(id, End::Low);
        self.bound(id, End::High);
        self.guesses.truncate(guesses);
        let term = self.term(id);
        self.take(|claim| match claim {
            Claim::Compare(it)
                if it.left == term
                    && it.op != Op::Unequal
                    && *it.right.offset().0 == Expr::name(INDEX) =>
            {
                Some(())
            }
            _ => None,
        });
    }
}
