//! `graph(n, m, …)` and `tree(n)`: a line for each edge. Checking, drawing, fitting and cutting have a file each.

mod check;
mod cut;
mod draw;
mod fit;

use super::{Declaration, Type};
use crate::spec::cutter::Cutter;
use crate::spec::draw::{Drawer, Unmet};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Field, Graph, Kind, Role};
use crate::spec::reader::{self, ReadError, Reader};
use crate::spec::scope::Scope;
use crate::spec::spelling::write_integer;
use crate::spec::syntax::{Arguments, ParseError, Parser, Result};
use crate::spec::value::{Atoms, FieldId, Int, Span, Table, Value};

/// The two vertices of an edge, from zero.
type Pair = (usize, usize);

const FLAGS: [&str; 12] = [
    "connected",
    "simple",
    "directed",
    "acyclic",
    "ordered",
    "no_loops",
    "no_repeats",
    "bipartite",
    "strongly_connected",
    "functional",
    "reaches_all",
    "reaches_last",
];

pub(super) fn tree(parser: &mut Parser<'_>, _: &mut Declaration<'_>) -> Result<Kind> {
    let vertices = parser.size(Role::Length)?;
    let edges = Op::Subtract.of(vertices.clone(), Expr::ONE);
    let arguments = parser.arguments(&["ordered", "rooted"], &["base", "weight", "max_degree"])?;
    let plain = Graph::new(parser, vertices, edges, arguments)?;
    Ok(Kind::Graph(Graph {
        connected: true,
        no_loops: true,
        no_repeats: true,
        acyclic: true,
        ..plain
    }))
}

pub(super) fn graph(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let (start, vertices) = (parser.tokens.position(), parser.size(Role::Length)?);
    parser.tokens.expect(",")?;
    let edges = parser.size(Role::Edges)?;
    let arguments = parser.arguments(&FLAGS, &["base", "weight", "min_degree", "max_degree"])?;
    let graph = Graph::new(parser, vertices, edges, arguments)?;
    let is_restricted = graph.has_source()
        || graph.acyclic
        || graph.ordered
        || graph.bipartite
        || graph.min_degree.is_some()
        || graph.max_degree.is_some();
    if (graph.strongly_connected && graph.functional)
        || ((graph.strongly_connected || graph.functional) && is_restricted)
    {
        return Err(ParseError::new(parser.tokens.since(start), "these options cannot be combined")
            .help("`strongly_connected` and `functional` each go only with `connected` and the options on loops and repeats"));
    }
    graph.imply_sizes(field);
    Ok(Kind::Graph(graph))
}

impl Graph {
    fn new(
        parser: &Parser<'_>,
        vertices: Expr,
        edges: Expr,
        arguments: Arguments<'_>,
    ) -> Result<Self> {
        let has = |flag| arguments.has(flag);
        let degree = |name| {
            arguments
                .term(name)
                .map(|term| parser.as_bound(term.clone()))
                .transpose()
        };
        Ok(Self {
            vertices,
            edges,
            base: arguments.small("base", 1, 1)?,
            connected: ["connected", "strongly_connected", "reaches_all"]
                .into_iter()
                .any(has),
            no_loops: has("simple") || has("no_loops"),
            no_repeats: has("simple") || has("no_repeats"),
            directed: ["directed", "strongly_connected", "functional", "rooted"]
                .into_iter()
                .any(has),
            acyclic: has("acyclic"),
            ordered: has("ordered"),
            bipartite: has("bipartite"),
            strongly_connected: has("strongly_connected"),
            functional: has("functional"),
            rooted: has("rooted"),
            reaches_all: has("reaches_all"),
            reaches_last: has("reaches_last"),
            min_degree: degree("min_degree")?,
            max_degree: degree("max_degree")?,
            weights: arguments.weights,
        })
    }

    /// Whether paths must lead from the first vertex.
    fn has_source(&self) -> bool {
        self.rooted || self.reaches_all || self.reaches_last
    }

    fn may_loop(&self) -> bool {
        !(self.no_loops || self.acyclic || self.ordered || self.bipartite)
    }

    /// Whether `u v` and `v u` may both be edges, and differ.
    fn is_two_way(&self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// Requires the numbers of edges that the options allow, so that the generator draws only those.
    fn imply_sizes(&self, field: &mut Declaration<'_>) {
        let (name, vertices, edges) = (field.name, || self.vertices.clone(), || self.edges.clone());
        let two = || Expr::Number(2);
        let spanning = || Op::Subtract.of(vertices(), Expr::ONE);
        let mut at_least = |fewest: Expr, aim: &str| {
            field.imply(
                Op::AtMost.of(fewest, edges()),
                format!("enough edges for {name} to {aim}"),
            )
        };
        if self.strongly_connected {
            at_least(
                Op::Multiply.of(vertices(), Op::Less.of(Expr::ONE, vertices())),
                "be strongly connected",
            );
        } else if self.connected {
            at_least(spanning(), "be connected");
        } else if self.reaches_last {
            at_least(Op::Less.of(Expr::ONE, vertices()), "have its path");
        }
        if self.functional {
            at_least(vertices(), "be functional");
        }
        if let Some(degree) = &self.min_degree {
            let ends = Op::Multiply.of(vertices(), degree.clone());
            at_least(
                Op::Divide.of(Op::Add.of(ends, Expr::ONE), two()),
                "have its degrees",
            );
        }
        let mut at_most = |most: Expr, aim: &str| {
            field.imply(
                Op::AtMost.of(edges(), most),
                format!("few enough edges for {name} to {aim}"),
            )
        };
        if self.no_repeats {
            let pairs = match self.bipartite {
                true => Op::Divide.of(Op::Multiply.of(vertices(), vertices()), Expr::Number(4)),
                false => Op::Divide.of(Op::Multiply.of(vertices(), spanning()), two()),
            };
            let arcs = Op::Multiply.of(pairs, Expr::Number(1 + Int::from(self.is_two_way())));
            let loops = if self.may_loop() {
                vertices()
            } else {
                Expr::ZERO
            };
            at_most(
                Op::Add.of(arcs, loops),
                if self.no_loops {
                    "be simple"
                } else {
                    "repeat none"
                },
            );
        }
        if self.acyclic && !self.directed {
            at_most(spanning(), "have no cycle");
        }
        if self.functional {
            at_most(vertices(), "be functional");
        }
        if let Some(degree) = &self.max_degree {
            at_most(
                Op::Divide.of(Op::Multiply.of(vertices(), degree.clone()), two()),
                "have its degrees",
            );
        }
    }

    /// The degrees that a vertex may have here. The range is empty if a bound cannot be evaluated.
    fn degrees(&self, scope: &Scope<'_>) -> Span {
        let bound = |degree: &Option<Expr>, default| {
            degree
                .as_ref()
                .map_or(Some(default), |degree| scope.eval(degree))
        };
        match (
            bound(&self.min_degree, 0),
            bound(&self.max_degree, Span::WIDEST.high),
        ) {
            (Some(low), Some(high)) => Span::new(low, high).within(Span::WIDEST),
            _ => Span::new(1, 0),
        }
    }

    /// Builds the value from the edges' vertices and `weight(edge, column)`.
    fn table(&self, pairs: &[Pair], weight: impl Fn(usize, usize) -> Int) -> Value {
        let mut cells = Atoms::with_capacity(pairs.len() * self.width());
        for (edge, (from, to)) in pairs.iter().enumerate() {
            let weights = (0..self.width() - 2).map(|column| {
                if self.weights.is_empty() {
                    0
                } else {
                    weight(edge, column)
                }
            });
            [*from as Int, *to as Int]
                .into_iter()
                .chain(weights)
                .for_each(|cell| cells.push(cell));
        }
        Value::Edges(Table {
            rows: pairs.len(),
            cols: self.width(),
            cells,
        })
    }
}

impl Type for Graph {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        let name = &field.name;
        let (vertices, count) = (
            reader.count(name, &self.vertices)?,
            reader.count(name, &self.edges)?,
        );
        reader.claim(name, count.max(vertices))?;
        let (mut pairs, mut weights, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..count {
            reader.scanner.skip_lines();
            let from = reader.index(
                vertices,
                self.base,
                &format_args!("the first vertex of {name}[{index}]"),
            )?;
            let to = reader.index(
                vertices,
                self.base,
                &format_args!("the second vertex of {name}[{index}]"),
            )?;
            for domain in &self.weights {
                let span = reader.scope.span(domain);
                weights.push(reader.atom(
                    domain,
                    span,
                    &format_args!("the weight of {name}[{index}]"),
                )?);
            }
            reader.end_line(&format_args!("after {name}[{index}]"))?;
            pairs.push((from, to));
            lines.push(reader.scanner.token_line);
        }
        self.check(vertices, &pairs, self.degrees(&reader.scope))
            .map_err(|(edge, violation)| ReadError {
                line: edge.map_or(reader.scanner.token_line.max(1), |edge| lines[edge]),
                column: 1,
                message: format!("{name} {violation}"),
            })?;
        Ok(self.table(&pairs, |edge, column| {
            weights[edge * self.weights.len() + column]
        }))
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let Value::Edges(edges) = value else {
            unreachable!("a graph is its edges")
        };
        for edge in 0..edges.rows {
            write_integer(edges.at(edge, 0) + self.base, out);
            out.push(b' ');
            write_integer(edges.at(edge, 1) + self.base, out);
            for (domain, col) in self.weights.iter().zip(2..) {
                out.push(b' ');
                domain.write(edges.at(edge, col), out);
            }
            out.push(b'\n');
        }
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> std::result::Result<Value, Unmet> {
        let (vertices, count) = (
            drawer.count(id, &self.vertices)?,
            drawer.count(id, &self.edges)?,
        );
        drawer.claim(id, vertices.max(count) as Int)?;
        let (pairs, family) = draw::edges(
            self,
            vertices,
            count,
            self.degrees(&drawer.scope),
            drawer.rng,
        )
        .ok_or_else(|| drawer.unmet(id, "a number of edges that suits the vertices"))?;
        drawer.note(Some(family));
        let mut columns = Vec::new();
        for domain in self.weights.iter().filter(|_| count > 0) {
            // The spread is stored per field, so clear it to give each column of weights its own.
            if !columns.is_empty() {
                drawer.spreads[id.0] = None;
            }
            columns.push(drawer.sequence(id, domain, count, drawer.span(id, domain)?, false));
        }
        Ok(self.table(&pairs, |edge, column| columns[column][edge]))
    }

    fn fit(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        let scope = &drawer.scope;
        let (vertices, count) = (scope.count(&self.vertices)?, scope.count(&self.edges)?);
        let spans: Vec<_> = self
            .weights
            .iter()
            .map(|domain| scope.span(domain))
            .collect();
        let last = spans.last().copied().unwrap_or(Span::new(0, 0));
        let atoms = drawer.ask(id, last, Span::new(count as Int, count as Int), vertices)?;
        drawer.claim(id, vertices.max(count) as Int).ok()?;
        let suggested: Vec<_> = atoms.chunks_exact(self.width()).collect();
        let (pairs, sources) = fit::edges(self, &suggested, vertices, count, drawer.rng)?;
        self.check(vertices, &pairs, self.degrees(&drawer.scope))
            .ok()?;
        // An added edge has the greatest weight, so that it changes few shortest paths.
        Some(self.table(&pairs, |edge, column| {
            let weight = suggested.get(sources[edge]).map(|atoms| atoms[2 + column]);
            spans[column].nearest(weight.unwrap_or(Int::MAX))
        }))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, _: FieldId, old: &Value) -> Option<Value> {
        let Value::Edges(old) = old else { return None };
        let (pairs, sources) = cut::edges(self, cutter, old)?;
        let fitters: Vec<_> = self
            .weights
            .iter()
            .map(|domain| cutter.fitter(domain))
            .collect();
        Some(self.table(&pairs, |edge, column| {
            fitters[column](
                sources
                    .get(edge)
                    .map_or(0, |source| old.at(*source, 2 + column)),
            )
        }))
    }
}
