//! One field or expression of a description as C++, in terms of `runtime.hpp`.

use super::literal;
use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::model::{Domain, FieldId, Graph, Kind, Length, Row, Separator};
use crate::spec::{Format, Int};

/// The description, or a group's, which has the same fields with more checks, totals and keys after its own.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    pub format: &'a Format,
    /// For a group: its name, and the description that it adds to.
    pub group: Option<(&'a str, &'a Format)>,
}

impl Variant<'_> {
    /// The indices of the totals, keys or checks that this variant adds. `count` says how many a description has.
    pub fn own(self, count: impl Fn(&Format) -> usize) -> std::ops::Range<usize> {
        self.group.map_or(0, |(_, shared)| count(shared))..count(self.format)
    }

    fn numbered(self, stem: &str, index: usize, count: fn(&Format) -> usize) -> String {
        match self.group {
            Some((group, shared)) if index >= count(shared) => format!("{stem}{index}_in_{group}"),
            _ => format!("{stem}{index}"),
        }
    }

    pub fn total(self, index: usize) -> String {
        self.numbered("sum", index, |format| format.totals.len())
    }

    pub fn seen(self, index: usize) -> String {
        self.numbered("seen", index, |format| format.keys.len())
    }

    /// The values of a scalar in the rounds of its repeat.
    pub fn column(self, id: FieldId) -> String {
        self.variable(id) + "_rounds"
    }

    /// The number keeps it apart from keywords, from the library's names and from its namesakes.
    pub fn variable(self, id: FieldId) -> String {
        let name = self.format[id].name.chars();
        let name: String = name
            .filter(|character| character.is_ascii_alphanumeric() || *character == '_')
            .collect();
        format!("v{}_{name}", id.0)
    }

    /// The statement that reads a field.
    pub fn reading(self, id: FieldId) -> String {
        let (name, variable) = (literal(&self.format[id].name), self.variable(id));
        match &self.format[id].kind {
            Kind::Scalar(domain) => {
                format!("{variable} = read_value({name}, {})", self.domain(domain))
            }
            Kind::Literal(word) => format!("read_value({name}, words({{{}}}))", literal(word)),
            Kind::Row(row) => self.row(&name, &variable, row),
            Kind::Grid(grid) => format!(
                "{variable} = read_grid({name}, {}, {}, {}, {})",
                self.expr(&grid.rows),
                self.expr(&grid.cols),
                self.domain(&grid.domain),
                gap(grid.sep)
            ),
            Kind::Cell(cell) => {
                format!(
                    "{variable} = read_cell({name}, {}, {}, {})",
                    self.variable(cell.grid),
                    cell.base,
                    braced(cell.on.iter().copied().map(number))
                )
            }
            Kind::Graph(graph) => format!("{variable} = {}", self.graph(&name, graph)),
            Kind::Counter(change) => {
                let (counter, value) = (
                    self.variable(self.format.counters[change.counter]),
                    self.expr(&change.value),
                );
                match &change.keys {
                    Some(keys) => format!("{counter}.set({}, {value})", self.key(keys)),
                    None => format!("{counter} = Counter{{{value}, {{}}}}"),
                }
            }
            Kind::Repeat(_) | Kind::Either => unreachable!("a block is not part of a line"),
        }
    }

    pub fn lengths(self, name: &str, length: &Length) -> String {
        let (fewest, most) = length.bounds();
        format!(
            "lengths({name}, {}, {})",
            self.expr(fewest),
            self.expr(most)
        )
    }

    fn row(self, name: &str, variable: &str, row: &Row) -> String {
        let flags = flags(&[
            (row.distinct, "DISTINCT"),
            (row.sorted, "SORTED"),
            (row.balanced, "BALANCED"),
        ]);
        let (lengths, domain) = (self.lengths(name, &row.length), self.domain(&row.domain));
        let reading = format!(
            "{variable} = read_row({name}, {lengths}, {domain}, {}, {flags})",
            gap(row.sep)
        );
        match row.parents {
            Some(parents) => {
                let root = parents.root.map_or("UNDEFINED".into(), number);
                format!(
                    "{reading}; check_parents({name}, {variable}, {}, {}, {root}, {})",
                    parents.base, parents.any_order, parents.forest
                )
            }
            None => reading,
        }
    }

    fn graph(self, name: &str, graph: &Graph) -> String {
        let flags = flags(&[
            (graph.connected, "CONNECTED"),
            (graph.no_loops, "NO_LOOPS"),
            (graph.no_repeats, "NO_REPEATS"),
            (graph.directed, "DIRECTED"),
            (graph.acyclic, "ACYCLIC"),
            (graph.ordered, "ORDERED"),
            (graph.bipartite, "BIPARTITE"),
            (graph.strongly_connected, "STRONGLY_CONNECTED"),
            (graph.functional, "FUNCTIONAL"),
            (graph.rooted, "ROOTED"),
            (graph.reaches_all, "REACHES_ALL"),
            (graph.reaches_last, "REACHES_LAST"),
        ]);
        let degree = |degree: &Option<Expr>, default: &str| {
            degree
                .as_ref()
                .map_or(default.into(), |degree| self.expr(degree))
        };
        format!(
            "read_graph({name}, {}, {}, {}, {flags}, {}, {}, {})",
            self.expr(&graph.vertices),
            self.expr(&graph.edges),
            graph.base,
            degree(&graph.min_degree, "Num(0)"),
            degree(&graph.max_degree, "HIGHEST"),
            braced(graph.weights.iter().map(|weight| self.domain(weight))),
        )
    }

    pub fn domain(self, domain: &Domain) -> String {
        match domain {
            Domain::Int {
                low, high, width, ..
            } => format!("integers({}, {}, {width})", self.expr(low), self.expr(high)),
            Domain::Real { span, digits } => format!(
                "reals({}, {}, {digits})",
                number(span.low),
                number(span.high)
            ),
            Domain::Word(words) => format!("words({})", braced(words.iter().map(literal))),
            Domain::Symbol(symbols) => format!("symbols({})", literal(symbols)),
        }
    }

    pub fn key(self, parts: &[Expr]) -> String {
        let parts: String = parts
            .iter()
            .map(|part| format!(".with({})", self.expr(part)))
            .collect();
        format!("Key(){parts}")
    }

    pub fn expr(self, expr: &Expr) -> String {
        let list = |parts: &[Expr]| {
            parts
                .iter()
                .map(|part| self.expr(part))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match expr {
            Expr::Number(value) => number(*value),
            Expr::Field(id) | Expr::Round(id) => self.variable(*id),
            Expr::Binary(op, left, right) => binary(*op, &self.expr(left), &self.expr(right)),
            Expr::If(parts) => format!("choose({})", list(&parts[..])),
            Expr::Prime(number) => format!("is_prime({})", self.expr(number)),
            Expr::Item(id, indices) => format!("{}.at({})", self.variable(*id), list(indices)),
            Expr::RowOf(id) => self.variable(*id) + ".row",
            Expr::ColOf(id) => self.variable(*id) + ".col",
            Expr::Fold(fold, id) => {
                self.variable(*id)
                    + match fold {
                        Fold::Len => ".len()",
                        Fold::Sum => ".sum()",
                        Fold::Min => ".min()",
                        Fold::Max => ".max()",
                    }
            }
            Expr::Count(id, values) => format!(
                "{}.count({})",
                self.variable(*id),
                braced(values.iter().copied().map(number))
            ),
            Expr::Occurrences(id, item) => {
                format!("{}.count({{{}}})", self.variable(*id), self.expr(item))
            }
            Expr::Compare(id, other) => {
                format!("{}.compare({})", self.variable(*id), self.expr(other))
            }
            Expr::Text(symbols) => format!("text({})", braced(symbols.iter().map(Int::to_string))),
            Expr::Loop(each) => {
                let combine = match each.combine {
                    Op::And => "ALL",
                    Op::Or => "ANY",
                    Op::Min => "MIN",
                    Op::Max => "MAX",
                    _ => "SUM",
                };
                let (low, high, body) = (
                    self.expr(&each.low),
                    self.expr(&each.high),
                    self.expr(&each.body),
                );
                format!(
                    "over({combine}, {low}, {high}, [&](Num i{}) {{ return {body}; }})",
                    each.variable
                )
            }
            Expr::Variable(depth) => format!("i{depth}"),
            Expr::Total(index) => self.total(*index),
            Expr::Previous(id) => {
                let repeat = self
                    .format
                    .repeat_of(*id)
                    .expect("`prev` names a field of a repeat");
                format!(
                    "{}.at({} - Num(2))",
                    self.column(*id),
                    self.variable(repeat)
                )
            }
            Expr::Column(id, round) => format!("{}.at({})", self.column(*id), self.expr(round)),
            Expr::Unique(index, parts) => {
                format!("{}.lacks({})", self.seen(*index), self.key(parts))
            }
            Expr::Counter(index, keys) => format!(
                "{}.at({})",
                self.variable(self.format.counters[*index]),
                self.key(keys)
            ),
        }
    }
}

fn binary(op: Op, left: &str, right: &str) -> String {
    let infix = |operator| format!("({left} {operator} {right})");
    let call = |function| format!("{function}({left}, {right})");
    match op {
        Op::Add => infix("+"),
        Op::Subtract => infix("-"),
        Op::Multiply => infix("*"),
        Op::Divide => infix("/"),
        Op::Remainder => infix("%"),
        Op::Less => infix("<"),
        Op::AtMost => infix("<="),
        Op::Equal => infix("=="),
        Op::Unequal => infix("!="),
        Op::And => infix("&&"),
        Op::Or => infix("||"),
        Op::Power => call("power"),
        Op::Min => call("smaller"),
        Op::Max => call("larger"),
        Op::Distance => call("distance"),
        Op::Gcd => call("common_divisor"),
    }
}

/// C++ has no literal for a number past 64 bits.
fn number(value: Int) -> String {
    if value.unsigned_abs() <= i64::MAX as u128 {
        format!("Num({value})")
    } else {
        format!("number(\"{value}\")")
    }
}

fn braced(items: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", items.collect::<Vec<_>>().join(", "))
}

fn gap(gap: Separator) -> String {
    let (bytes, len) = gap.bytes();
    literal(&bytes[..len])
}

fn flags(all: &[(bool, &str)]) -> String {
    let set: Vec<_> = all
        .iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, name)| *name)
        .collect();
    if set.is_empty() {
        "0".into()
    } else {
        set.join(" | ")
    }
}
