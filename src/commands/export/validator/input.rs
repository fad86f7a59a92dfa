//! Translating an input description into a standalone C++ validator.
//!
//! It accepts just what `validate --strict` does. `runtime.hpp` reads each type; what is generated
//! here only calls it, line by line of the description.

use super::{Convention, literal};
use crate::problem::Group;
use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::model::{Domain, FieldId, Gap, Item, Kind, Length};
use crate::spec::{Format, Int};

pub fn source(format: &Format, groups: &[Group], convention: Convention) -> String {
    let (valid, invalid) = convention.codes();
    let mut writer = Writer {
        format,
        groups,
        out: String::new(),
        depth: 0,
    };
    writer.declarations();
    writer.out.push('\n');
    writer.block("void read_input()", |writer| writer.items(&format.body));
    format!(
        "// An input validator, written by disprove from the problem's description, which is at the end.\n\
         // It reads standard input. `--group NAME` adds that group's constraints.\n\
         const int VALID = {valid}, INVALID = {invalid};\n\n{}\n// ---- The description ----\n\n{}",
        include_str!("runtime.hpp"),
        writer.out
    )
}

struct Writer<'a> {
    format: &'a Format,
    groups: &'a [Group],
    out: String,
    depth: usize,
}

/// The description, or a group's, which has the same fields with more checks and totals after its own.
#[derive(Clone, Copy)]
struct Variant<'a> {
    format: &'a Format,
    group: Option<&'a str>,
    /// How many of its totals are the description's.
    shared_totals: usize,
}

impl<'a> Writer<'a> {
    fn put(&mut self, line: impl AsRef<str>) {
        self.out += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.put(format!("{head} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.put("}");
    }

    fn plain(&self) -> Variant<'a> {
        Variant {
            format: self.format,
            group: None,
            shared_totals: self.format.totals.len(),
        }
    }

    fn variants(&self) -> Vec<Variant<'a>> {
        let of_group = |group: &'a Group| Variant {
            format: &group.format,
            group: Some(&group.name),
            ..self.plain()
        };
        [self.plain()]
            .into_iter()
            .chain(self.groups.iter().map(of_group))
            .collect()
    }

    fn declarations(&mut self) {
        for id in self.format.ids() {
            let sort = match self.format[id].kind {
                Kind::Scalar(_) => "Num",
                Kind::Row(_) | Kind::Grid(_) => "Items",
                Kind::Cell(_) => "Cell",
                Kind::Literal(_) | Kind::Graph(_) | Kind::Repeat { .. } | Kind::Either => continue,
            };
            self.put(format!("{sort} {};", self.plain().variable(id)));
        }
        for variant in self.variants() {
            for index in variant.own_totals() {
                self.put(format!("Num {};", variant.total(index)));
            }
        }
    }

    fn items(&mut self, items: &[Item]) {
        let format = self.format;
        for item in items {
            match item {
                Item::Line(fields) => self.line(fields),
                Item::Repeat(id, body) => {
                    let Kind::Repeat { count, .. } = &format[*id].kind else {
                        unreachable!("a repeat's field is a repeat")
                    };
                    self.totals(*id);
                    let (name, count) = (literal(&format[*id].name), self.plain().expr(count));
                    let head = format!("for (Int left = size({name}, {count}); left > 0; left--)");
                    self.block(&head, |writer| writer.items(body));
                    self.checks(*id);
                }
                Item::Either(id, lines) => {
                    self.totals(*id);
                    let words = Domain::Word(
                        lines
                            .iter()
                            .map(|line| format[line[0]].name.clone())
                            .collect(),
                    );
                    let head = format!(
                        "switch (int({}.read(\"the line's first word\")))",
                        self.plain().domain(&words)
                    );
                    self.block(&head, |writer| {
                        for (index, line) in lines.iter().enumerate() {
                            writer.block(&format!("case {index}:"), |writer| {
                                writer.line(&line[1..]);
                                writer.put("break;");
                            });
                        }
                    });
                }
            }
        }
    }

    fn line(&mut self, fields: &[FieldId]) {
        for id in fields {
            self.put(self.plain().reading(*id) + ";");
            self.totals(*id);
            self.checks(*id);
        }
        if !fields
            .first()
            .is_some_and(|first| self.format[*first].kind.is_block())
        {
            self.put("end_line();");
        }
    }

    /// Brings the sums up to date, now that `id` has a value.
    fn totals(&mut self, id: FieldId) {
        for variant in self.variants() {
            for index in variant.own_totals() {
                let (total, name) = (&variant.format.totals[index], variant.total(index));
                if total.repeat == id {
                    self.put(format!("{name} = Num(0);"));
                } else if total.after == id {
                    self.put(format!("{name} = {name} + {};", variant.expr(&total.term)));
                }
            }
        }
    }

    fn checks(&mut self, id: FieldId) {
        for variant in self.variants() {
            let (guard, shared) = match variant.group {
                Some(group) => (
                    format!("if (group == {}) ", literal(group)),
                    self.format[id].checks.len(),
                ),
                None => (String::new(), 0),
            };
            for check in &variant.format[id].checks[shared..] {
                self.put(format!(
                    "{guard}require({}, {});",
                    variant.expr(&check.condition),
                    literal(&check.text)
                ));
            }
        }
    }
}

impl Variant<'_> {
    fn own_totals(self) -> std::ops::Range<usize> {
        self.group.map_or(0, |_| self.shared_totals)..self.format.totals.len()
    }

    fn total(self, index: usize) -> String {
        match self.group {
            Some(group) if index >= self.shared_totals => format!("sum{index}_in_{group}"),
            _ => format!("sum{index}"),
        }
    }

    /// The number keeps it apart from keywords, from the library's names and from its namesakes.
    fn variable(self, id: FieldId) -> String {
        let name = self.format[id].name.chars();
        let name: String = name
            .filter(|character| character.is_ascii_alphanumeric() || *character == '_')
            .collect();
        format!("v{}_{name}", id.0)
    }

    /// The statement that reads a field.
    fn reading(self, id: FieldId) -> String {
        let (name, variable) = (literal(&self.format[id].name), self.variable(id));
        match &self.format[id].kind {
            Kind::Scalar(domain) => {
                format!("{variable} = read_value({name}, {})", self.domain(domain))
            }
            Kind::Literal(word) => format!("read_value({name}, words({{{}}}))", literal(word)),
            Kind::Row(row) => {
                let (fewest, most) = match &row.length {
                    Length::Exact(length) => (self.expr(length), self.expr(length)),
                    Length::Free(low, high) => (
                        self.expr(&Op::Max.of(low.clone(), Expr::Number(1))),
                        self.expr(high),
                    ),
                };
                let flags = flags(&[
                    (row.distinct, "DISTINCT"),
                    (row.sorted, "SORTED"),
                    (row.parents, "PARENTS"),
                ]);
                format!(
                    "{variable} = read_row({name}, {fewest}, {most}, {}, {}, {flags})",
                    self.domain(&row.domain),
                    gap(row.gap)
                )
            }
            Kind::Grid(grid) => format!(
                "{variable} = read_grid({name}, {}, {}, {}, {})",
                self.expr(&grid.rows),
                self.expr(&grid.cols),
                self.domain(&grid.domain),
                gap(grid.gap)
            ),
            Kind::Cell(cell) => {
                format!(
                    "{variable} = read_cell({name}, {}, {}, {})",
                    self.variable(cell.grid),
                    cell.base,
                    numbers(&cell.on)
                )
            }
            Kind::Graph(graph) => format!(
                "read_graph({name}, {}, {}, {}, {}, {{{}}})",
                self.expr(&graph.vertices),
                self.expr(&graph.edges),
                graph.base,
                flags(&[
                    (graph.connected, "CONNECTED"),
                    (graph.simple, "SIMPLE"),
                    (graph.directed, "DIRECTED"),
                    (graph.acyclic, "ACYCLIC"),
                ]),
                graph
                    .weight
                    .as_ref()
                    .map_or_else(String::new, |weight| self.domain(weight))
            ),
            Kind::Repeat { .. } | Kind::Either => unreachable!("a block is not part of a line"),
        }
    }

    fn domain(self, domain: &Domain) -> String {
        match domain {
            Domain::Int { low, high, .. } => {
                format!("integers({}, {})", self.expr(low), self.expr(high))
            }
            Domain::Real { span, digits } => format!(
                "reals({}, {}, {digits})",
                number(span.low),
                number(span.high)
            ),
            Domain::Word(words) => format!(
                "words({{{}}})",
                words.iter().map(literal).collect::<Vec<_>>().join(", ")
            ),
            Domain::Symbol(symbols) => format!("symbols({})", literal(symbols)),
        }
    }

    fn expr(self, expr: &Expr) -> String {
        match expr {
            Expr::Number(value) => number(*value),
            Expr::Field(id) => self.variable(*id),
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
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
                }
            }
            Expr::Item(id, indices) => {
                let indices: Vec<_> = indices.iter().map(|index| self.expr(index)).collect();
                format!("{}.at({})", self.variable(*id), indices.join(", "))
            }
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
            Expr::Count(id, values) => format!("{}.count({})", self.variable(*id), numbers(values)),
            Expr::Total(index) => self.total(*index),
        }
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

fn numbers(values: &[Int]) -> String {
    format!(
        "{{{}}}",
        values
            .iter()
            .copied()
            .map(number)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

fn gap(gap: Gap) -> &'static str {
    match gap {
        Gap::None => "0",
        Gap::Space => "' '",
        Gap::Newline => r"'\n'",
    }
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
