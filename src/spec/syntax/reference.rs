//! Parsing the names in an expression: fields, counters and loop variables, with their indices.

use std::ops::Range;

use super::term::{Term, Typed};
use super::{ParseError, Parser, Result};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Domain, Graph, Kind};
use crate::spec::value::{FieldId, Int};

impl<'a> Parser<'a> {
    /// A name, with any indices or a coordinate after it.
    pub(super) fn reference(&mut self) -> Result<Typed<'a>> {
        let name = self.tokens.take();
        if let Some((_, local)) = self.locals.iter().rfind(|(local, _)| *local == name.text) {
            return Ok(local.clone());
        }
        if let Some(counter) = self.find_counter(name.text) {
            return Ok(Typed::Number(Expr::Counter(
                counter,
                self.keys(counter, name.at)?,
            )));
        }
        let Some(id) = self.find(name.text) else {
            let fields = self
                .named_fields()
                .chain(self.format.counters.iter().copied());
            let fields = fields.map(|id| self.format[id].name.as_str());
            let known: Vec<_> = fields
                .chain(self.locals.iter().map(|(local, _)| *local))
                .collect();
            return Err(ParseError::new(
                name.at,
                format!("no earlier field is called `{}`", name.text),
            )
            .suggest(name.text, &known));
        };
        let is_indexed = self.tokens.peek().text == "[";
        let expr = match self.format[id].kind.clone() {
            Kind::Scalar(_) if is_indexed => {
                self.repeat_around(id, name.at)?;
                Expr::Column(id, Box::new(self.index()?.number()?))
            }
            Kind::Row(_) if is_indexed => Expr::Item(id, vec![self.index()?.number()?]),
            Kind::Grid(_) if is_indexed => Expr::Item(
                id,
                match self.index()? {
                    Term {
                        typed: Typed::Cell(cell),
                        ..
                    } => vec![Expr::RowOf(cell), Expr::ColOf(cell)],
                    row => vec![row.number()?, self.index()?.number()?],
                },
            ),
            Kind::Row(_) | Kind::Grid(_) => return Ok(Typed::Items(id)),
            Kind::Cell(cell) if self.tokens.eat(".") => {
                let coordinate = match () {
                    () if self.tokens.eat("row") => Expr::RowOf(id),
                    () if self.tokens.eat("col") => Expr::ColOf(id),
                    () => return Err(self.tokens.unexpected("`row` or `col`")),
                };
                return Ok(Typed::Number(
                    Op::Add.of(coordinate, Expr::Number(cell.base)),
                ));
            }
            Kind::Cell(_) => return Ok(Typed::Cell(id)),
            Kind::Graph(graph) => return self.edge_value(id, &graph).map(Typed::Number),
            _ => Expr::Field(id),
        };
        Ok(self.typed(expr, id))
    }

    /// The `[i][column]` after the name of the graph `id`. A vertex gets the number that the input writes.
    fn edge_value(&mut self, id: FieldId, graph: &Graph) -> Result<Expr> {
        const HELP: &str = "`edges[i][0]` and `edges[i][1]` are the vertices of edge `i`, and its integer weights follow";
        let row = self.index().map_err(|error| error.help(HELP))?.number()?;
        let col = self.index().map_err(|error| error.help(HELP))?;
        let item = |col| Expr::Item(id, vec![row, Expr::Number(col as Int)]);
        match col.clone().number()?.constant().map(usize::try_from) {
            Some(Ok(col @ 0..2)) => Ok(Op::Add.of(item(col), Expr::Number(graph.base))),
            Some(Ok(col)) if matches!(graph.weights.get(col - 2), Some(Domain::Int { .. })) => {
                Ok(item(col))
            }
            _ => Err(ParseError::new(col.at, "an edge has no such integer").help(HELP)),
        }
    }

    /// Gives `expr` the type of one value of the field `id`.
    pub(super) fn typed(&self, expr: Expr, id: FieldId) -> Typed<'a> {
        match self.domain_of(id) {
            Domain::Int { .. } => Typed::Number(expr),
            Domain::Real { digits, .. } => Typed::Real(expr, *digits),
            Domain::Word(_) | Domain::Symbol(_) => Typed::Member(expr, id),
        }
    }

    pub fn domain_of(&self, id: FieldId) -> &Domain {
        self.format[id]
            .kind
            .domain()
            .expect("members and items have a domain")
    }

    /// The repeat that gives the scalar `id` one value in each round, which must be in scope.
    pub(super) fn repeat_around(&self, id: FieldId, at: Range<usize>) -> Result<FieldId> {
        self.format
            .repeat_of(id)
            .filter(|repeat| self.is_visible(*repeat))
            .ok_or_else(|| {
                ParseError::new(
                    at,
                    format!(
                        "`{}` is not a field of a repeat in this block or one around it",
                        self.format[id].name
                    ),
                )
            })
    }

    /// The keys in brackets after a counter's name, if it has any.
    pub fn keys(&mut self, counter: usize, name: Range<usize>) -> Result<Vec<Expr>> {
        let terms = if self.tokens.eat("[") {
            self.terms("]")?
        } else {
            Vec::new()
        };
        let keys: Vec<_> = self.key_parts(terms)?;
        match self.key_counts[counter].get_or_insert(keys.len()) {
            count if *count == keys.len() => Ok(keys),
            _ => Err(ParseError::new(
                name,
                "this counter has a different number of keys elsewhere",
            )
            .help("declare one with keys as `let name[] = 0`")),
        }
    }

    /// The parts of a key: numbers, symbols, words, cells and whole rows.
    pub(super) fn key_parts(&self, terms: Vec<Term<'_>>) -> Result<Vec<Expr>> {
        let mut parts = Vec::new();
        for term in terms {
            match term.typed {
                Typed::Member(part, _) | Typed::Real(part, _) => parts.push(part),
                Typed::Items(id) => parts.push(Expr::Field(id)),
                Typed::Cell(id) => parts.extend([Expr::RowOf(id), Expr::ColOf(id)]),
                _ => parts.push(term.number()?),
            }
        }
        Ok(parts)
    }

    fn index(&mut self) -> Result<Term<'a>> {
        self.tokens.expect("[")?;
        let index = self.expression()?;
        self.tokens.expect("]")?;
        Ok(index)
    }
}
