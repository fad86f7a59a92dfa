//! Reading an input against its description, and saying exactly what is wrong with a bad one.
//!
//! Blank lines and the kind and amount of whitespace make no difference, and single values may be
//! split or joined across lines. A list, a grid's row and an edge must each keep to one line:
//! otherwise a grid with its width and height swapped would pass.

use std::collections::HashSet;
use std::fmt::Display;

use super::expr::Expr;
use super::model::{Cell, Domain, FieldId, Gap, Graph, Grid, Item, Kind, Row, Span};
use super::scanner::{Scanner, normalised};
use super::scope::Scope;
use super::value::{Atoms, Edge, Table, Value};
use super::{Format, Instance, Int, MAX_VALUES};
use crate::base::text::{counted, escape_line};

/// What is wrong with an input, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Flaw {
    pub line: usize,
    pub message: String,
}

type Result<T> = std::result::Result<T, Flaw>;

impl Format {
    pub fn read(&self, bytes: &[u8]) -> Result<Instance> {
        let bytes = normalised(bytes);
        let mut reader = Reader {
            scanner: Scanner::new(&bytes),
            scope: Scope::new(self),
            room: MAX_VALUES,
        };
        reader.items(&self.body)?;
        reader.scanner.skip_lines();
        match reader.scanner.token() {
            Some(extra) => Err(reader.flaw(format!(
                "unexpected {} after the end of the input",
                quoted(extra)
            ))),
            None => Ok(reader.scope.finish()),
        }
    }
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    scope: Scope<'a>,
    /// How many more values the input may hold.
    room: usize,
}

impl Reader<'_> {
    fn flaw(&self, message: String) -> Flaw {
        Flaw {
            line: self.scanner.token_line.max(1),
            message,
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        let format = self.scope.format;
        for item in items {
            match item {
                Item::Line(fields) => self.line(fields)?,
                Item::Repeat(id, body) => {
                    let Kind::Repeat { count, .. } = &format[*id].kind else {
                        unreachable!("a repeat's field is a repeat")
                    };
                    let rounds = self.count(&format[*id].name, count)?;
                    self.claim(&format[*id].name, rounds)?;
                    self.scope.push(*id, Value::Atom(rounds as Int));
                    for _ in 0..rounds {
                        self.items(body)?;
                    }
                    self.check(*id)?;
                }
                Item::Either(id, lines) => {
                    let words = lines
                        .iter()
                        .map(|line| format[line[0]].name.clone())
                        .collect();
                    let branch = self.scalar(&Domain::Word(words), &"the line's first word")?;
                    self.scope.push(*id, Value::Atom(branch));
                    self.scope.push(lines[branch as usize][0], Value::Atom(0));
                    self.line(&lines[branch as usize][1..])?;
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, fields: &[FieldId]) -> Result<()> {
        for id in fields {
            let field = &self.scope.format[*id];
            let name = field.name.as_str();
            let value = match &field.kind {
                Kind::Scalar(domain) => Value::Atom(self.scalar(domain, &name)?),
                Kind::Literal(word) => {
                    Value::Atom(self.scalar(&Domain::Word(vec![word.clone()]), &"the word")?)
                }
                Kind::Row(row) => Value::Row(self.row(name, row, Some(id) == fields.last())?),
                Kind::Grid(grid) => Value::Table(self.grid(name, grid)?),
                Kind::Cell(cell) => self.cell(name, cell)?,
                Kind::Graph(graph) => Value::Edges(self.graph(name, graph)?),
                Kind::Repeat { .. } | Kind::Either => unreachable!("a block is not part of a line"),
            };
            self.scope.push(*id, value);
            self.check(*id)?;
        }
        Ok(())
    }

    fn check(&self, id: FieldId) -> Result<()> {
        let Some(check) = self.scope.broken_check(id) else {
            return Ok(());
        };
        let format = self.scope.format;
        let mut facts = Vec::new();
        check.condition.walk(&mut |node| {
            let fact = node.eval(&self.scope).and_then(|value| {
                let field = match node {
                    Expr::Total(_) => return Some(format!("the sum is {value}")),
                    Expr::Count(..) => return Some(format!("the count is {value}")),
                    Expr::Field(id) | Expr::Item(id, _) => &format[*id],
                    _ => return None,
                };
                let what = if matches!(node, Expr::Item(..)) {
                    "that item of "
                } else {
                    ""
                };
                Some(format!(
                    "{what}{} is {}",
                    field.name,
                    escape_line(field.kind.domain()?.spell(value))
                ))
            });
            facts.extend(fact.filter(|fact| !facts.contains(fact)));
        });
        let found = if facts.is_empty() {
            String::new()
        } else {
            format!(", but {}", facts.join(" and "))
        };
        Err(self.flaw(format!("the input must have {}{found}", check.text)))
    }

    fn count(&self, name: &str, count: &Expr) -> Result<usize> {
        self.scope.count(count).ok_or_else(|| {
            let found = count
                .eval(&self.scope)
                .map_or("undefined".into(), |count| count.to_string());
            self.flaw(format!(
                "the size of {name} is {found}, expected 0..={MAX_VALUES}"
            ))
        })
    }

    /// Refuses a size past the limit before anything is allocated for it.
    fn claim(&mut self, name: &str, values: usize) -> Result<()> {
        self.room = self.room.checked_sub(values).ok_or_else(|| {
            self.flaw(format!(
                "{name} takes the input past the limit of {MAX_VALUES} values"
            ))
        })?;
        Ok(())
    }

    /// One value, on this line or a later one.
    fn scalar(&mut self, domain: &Domain, name: &dyn Display) -> Result<Int> {
        self.scanner.skip_lines();
        self.atom(domain, self.scope.span(domain), name)
    }

    /// One value on the current line.
    fn atom(&mut self, domain: &Domain, span: Span, name: &dyn Display) -> Result<Int> {
        match self.scanner.token() {
            Some(token) => self.parse(token, domain, span, name),
            None => Err(self.missing(name, &domain.describe(span))),
        }
    }

    fn parse(&self, token: &[u8], domain: &Domain, span: Span, name: &dyn Display) -> Result<Int> {
        match domain.parse(token) {
            Some(value) if span.contains(value) => Ok(value),
            Some(value) => Err(self.flaw(format!(
                "{name} is {}, expected {}",
                domain.spell(value),
                domain.describe(span)
            ))),
            None => {
                let sort = match domain {
                    Domain::Int { .. } => "an integer in ".into(),
                    Domain::Real { digits, .. } => {
                        format!("a number with at most {} in ", counted(*digits, "decimal"))
                    }
                    Domain::Word(_) | Domain::Symbol(_) => String::new(),
                };
                Err(self.flaw(format!(
                    "{name} is {}, expected {sort}{}",
                    quoted(token),
                    domain.describe(span)
                )))
            }
        }
    }

    fn missing(&self, name: &dyn Display, expected: &str) -> Flaw {
        let at_end = self.scanner.rest().is_empty();
        let what = if at_end { "input" } else { "line" };
        let line = self.scanner.line.min(self.scanner.token_line + 1);
        Flaw {
            line,
            message: format!("{name} is missing: the {what} ends here, expected {expected}"),
        }
    }

    fn end_line(&mut self, after: &dyn Display) -> Result<()> {
        match self.scanner.token() {
            Some(extra) => Err(self.flaw(format!("unexpected {} {after}", quoted(extra)))),
            None => Ok(()),
        }
    }

    fn row(&mut self, name: &str, row: &Row, ends_line: bool) -> Result<Atoms> {
        let lengths = self.scope.lengths(&row.length);
        if lengths.is_empty() {
            return Err(self.flaw(format!("the length of {name} is outside 0..={MAX_VALUES}")));
        }
        let len = lengths.low as usize;
        self.claim(name, len)?;
        let mut items = Atoms::with_capacity(len.min(self.scanner.rest().len()));
        if lengths.high == 0 {
            return Ok(items);
        }
        let span = self.scope.span(&row.domain);
        let mut seen = HashSet::new();
        self.scanner.skip_lines();
        if row.gap == Gap::None {
            self.symbols(&name, &row.domain, lengths, &mut items)?;
        }
        for index in 0..len.max(items.len()) {
            let label = format_args!("{name}[{index}]");
            if row.gap == Gap::Newline {
                self.scanner.skip_lines();
            }
            if row.gap != Gap::None {
                let span = if row.parents {
                    Span::new(span.low, span.low + index as Int)
                } else {
                    span
                };
                items.push(self.atom(&row.domain, span, &label)?);
            }
            let fault = match items.get(index) {
                item if row.distinct && !seen.insert(item) => "repeats an earlier item",
                item if row.sorted && index > 0 && item < items.get(index - 1) => {
                    "is less than the item before it"
                }
                _ => continue,
            };
            return Err(self.flaw(format!(
                "{label} is {}, which {fault}",
                escape_line(row.domain.spell(items.get(index)))
            )));
        }
        if ends_line {
            self.end_line(&format_args!(
                "after the {} of {name}",
                counted(items.len(), "item")
            ))?;
        }
        Ok(items)
    }

    /// One token of symbols without gaps.
    fn symbols(
        &mut self,
        name: &dyn Display,
        domain: &Domain,
        lengths: Span,
        into: &mut Atoms,
    ) -> Result<()> {
        let expected = || {
            if lengths.count() == 1 {
                lengths.low.to_string()
            } else {
                format!("{}..={}", lengths.low, lengths.high)
            }
        };
        let Some(token) = self.scanner.token() else {
            return Err(self.missing(name, &format!("{} symbols", expected())));
        };
        for (index, symbol) in token.iter().enumerate() {
            into.push(self.parse(
                &[*symbol],
                domain,
                domain.span(),
                &format_args!("{name}[{index}]"),
            )?);
        }
        if !lengths.contains(token.len() as Int) {
            return Err(self.flaw(format!(
                "{name} is {} with {}, expected {}",
                quoted(token),
                counted(token.len(), "symbol"),
                expected()
            )));
        }
        Ok(())
    }

    fn grid(&mut self, name: &str, grid: &Grid) -> Result<Table> {
        let (rows, cols) = (self.count(name, &grid.rows)?, self.count(name, &grid.cols)?);
        self.claim(name, rows.saturating_mul(cols.max(1)))?;
        if self.scanner.token_line == self.scanner.line {
            self.end_line(&format_args!("before the first row of {name}"))?;
        }
        let mut cells = Atoms::with_capacity((rows * cols).min(self.scanner.rest().len()));
        let span = self.scope.span(&grid.domain);
        let indices = grid.domain.symbol_indices();
        for row in 0..if cols == 0 { 0 } else { rows } {
            self.scanner.skip_lines();
            if let (Some(indices), Atoms::Narrow(cells)) = (&indices, &mut cells)
                && let Some(len) = clean_row(self.scanner.rest(), cols, grid.gap, indices, cells)
            {
                self.scanner.take(len);
            } else if grid.gap == Gap::None {
                self.symbols(
                    &format_args!("{name}[{row}]"),
                    &grid.domain,
                    Span::new(cols as Int, cols as Int),
                    &mut cells,
                )?;
            } else {
                for col in 0..cols {
                    cells.push(self.atom(
                        &grid.domain,
                        span,
                        &format_args!("{name}[{row}][{col}]"),
                    )?);
                }
            }
            self.end_line(&format_args!(
                "after the {} of {name}[{row}]",
                counted(cols, "cell")
            ))?;
        }
        Ok(Table { rows, cols, cells })
    }

    fn cell(&mut self, name: &str, cell: &Cell) -> Result<Value> {
        let Table { rows, cols, .. } = *self.scope.table(cell.grid);
        self.scanner.skip_lines();
        let row = self.index(rows, cell.base, &format_args!("{name}.row"))?;
        self.scanner.skip_lines();
        let col = self.index(cols, cell.base, &format_args!("{name}.col"))?;
        let under = self.scope.table(cell.grid).at(row, col);
        if let (false, Some(domain)) = (
            cell.may_stand_on(under),
            self.scope.format[cell.grid].kind.domain(),
        ) {
            let allowed: Vec<_> = cell
                .on
                .iter()
                .map(|value| quoted(domain.spell(*value).as_bytes()))
                .collect();
            let (row, col, under) = (
                row as Int + cell.base,
                col as Int + cell.base,
                quoted(domain.spell(under).as_bytes()),
            );
            return Err(self.flaw(format!(
                "{name} is {row} {col}, a {under} cell, expected a {} cell",
                allowed.join(" or ")
            )));
        }
        Ok(Value::Cell(row, col))
    }

    /// One of `count` things numbered from `base`, as an index from zero.
    fn index(&mut self, count: usize, base: Int, name: &dyn Display) -> Result<usize> {
        let span = Span::new(base, base + count as Int - 1);
        let domain = Domain::Int {
            low: Expr::Number(span.low),
            high: Expr::Number(span.high),
            span,
        };
        Ok((self.atom(&domain, span, name)? - base) as usize)
    }

    fn graph(&mut self, name: &str, graph: &Graph) -> Result<Vec<Edge>> {
        let (vertices, count) = (
            self.count(name, &graph.vertices)?,
            self.count(name, &graph.edges)?,
        );
        self.claim(name, count.max(vertices))?;
        let (mut edges, mut lines) = (Vec::new(), Vec::new());
        for index in 0..count {
            self.scanner.skip_lines();
            let from = self.index(
                vertices,
                graph.base,
                &format_args!("the first vertex of {name}[{index}]"),
            )?;
            let to = self.index(
                vertices,
                graph.base,
                &format_args!("the second vertex of {name}[{index}]"),
            )?;
            let weight = match &graph.weight {
                Some(domain) => self.atom(
                    domain,
                    self.scope.span(domain),
                    &format_args!("the weight of {name}[{index}]"),
                )?,
                None => 0,
            };
            self.end_line(&format_args!("after {name}[{index}]"))?;
            edges.push(Edge { from, to, weight });
            lines.push(self.scanner.token_line);
        }
        graph
            .check(vertices, &edges)
            .map_err(|(edge, fault)| Flaw {
                line: edge.map_or(self.scanner.token_line.max(1), |edge| lines[edge]),
                message: format!("{name} {fault}"),
            })?;
        Ok(edges)
    }
}

/// The fast path for a row of symbols written exactly as we would: appends it and gives its length
/// in bytes. Any other row is left to the slow path, which can explain it.
fn clean_row(
    rest: &[u8],
    cols: usize,
    gap: Gap,
    indices: &[u8; 256],
    cells: &mut Vec<u8>,
) -> Option<usize> {
    let len = if gap == Gap::None { cols } else { 2 * cols - 1 };
    let (row, start) = (rest.get(..len)?, cells.len());
    let mut odd = u8::from(!rest.get(len).is_none_or(u8::is_ascii_whitespace));
    if gap == Gap::None {
        cells.extend(row.iter().map(|symbol| indices[usize::from(*symbol)]));
    } else {
        let (pairs, last) = row.as_chunks::<2>();
        odd |= pairs.iter().fold(0, |odd, pair| odd | (pair[1] ^ b' '));
        cells.extend(pairs.iter().map(|pair| indices[usize::from(pair[0])]));
        cells.push(indices[usize::from(last[0])]);
    }
    if odd != 0 || cells[start..].contains(&Domain::NO_SYMBOL) {
        cells.truncate(start);
        return None;
    }
    Some(len)
}

/// A token of the user's, cut short and safe to print.
fn quoted(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if token.len() > SHOWN { "…" } else { "" };
    format!(
        "\"{}{more}\"",
        escape_line(&token[..token.len().min(SHOWN)])
    )
}
