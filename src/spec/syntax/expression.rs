//! Parsing expressions and checking their types.

use std::ops::Range;

use super::{Mistake, Parser, Result, Sort};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Domain, Kind};
use crate::spec::spelling::decimal;
use crate::spec::value::{FieldId, Int};

const MAX_NODES: usize = 10_000;

/// An expression with its type and its place in the text.
#[derive(Debug, Clone)]
pub struct Term<'a> {
    pub is: Is<'a>,
    pub at: Range<usize>,
}

#[derive(Debug, Clone)]
pub enum Is<'a> {
    Number(Expr),
    /// A real, held multiplied by ten to this power. It can only be compared.
    Real(Expr, u32),
    Truth(Expr),
    /// A symbol or a word of this field's domain.
    Member(Expr, FieldId),
    Text(&'a str),
    Cell(FieldId),
    /// A row or a grid.
    Items(FieldId),
    Tuple(Vec<Term<'a>>),
}

impl Term<'_> {
    pub fn number(self) -> Result<Expr> {
        match self.is {
            Is::Number(number) => Ok(number),
            Is::Real(Expr::Number(_), _) => Err(self
                .is_not("a whole number")
                .help("for fractions, use `real(low, high)`")),
            Is::Real(..) => Err(self
                .is_not("a whole number")
                .help("a real can only be compared")),
            Is::Cell(_) => Err(self.is_not("a number").help("add `.row` or `.col`")),
            Is::Items(_) => Err(self
                .is_not("a number")
                .help("index it, or use len, sum, min, max or count")),
            _ => Err(self.is_not("a number")),
        }
    }

    /// 1 for a tuple, and 2 for a tuple of tuples, as follows `in`.
    fn tuple_depth(&self) -> usize {
        match &self.is {
            Is::Tuple(terms) => 1 + terms.iter().map(Term::tuple_depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn truth(self) -> Result<Expr> {
        match self.is {
            Is::Truth(truth) => Ok(truth),
            _ => Err(self
                .is_not("a condition")
                .help("compare it, as in `n <= 10`")),
        }
    }

    pub fn is_not(&self, expected: &str) -> Mistake {
        let found = match self.is {
            Is::Number(_) => "a number",
            Is::Real(..) => "a real",
            Is::Tuple(_) => "several values",
            Is::Truth(_) => "a condition",
            Is::Member(..) => "a symbol or a word",
            Is::Text(_) => "text",
            Is::Cell(_) => "a cell",
            Is::Items(_) => "a list, a string or a grid",
        };
        Mistake::new(
            self.at.clone(),
            format!("expected {expected}, found {found}"),
        )
    }
}

impl<'a> Parser<'a> {
    /// A number that only depends on fields with one value here.
    pub fn bound(&mut self) -> Result<Expr> {
        let term = self.expression()?;
        self.as_bound(term)
    }

    pub fn as_bound(&self, term: Term<'_>) -> Result<Expr> {
        let at = term.at.clone();
        let bound = term.number()?;
        match bound.fields().into_iter().find(|id| !self.is_visible(*id)) {
            Some(id) => Err(Mistake::new(
                at,
                format!(
                    "`{}` belongs to a block that has ended",
                    self.format[id].name
                ),
            )
            .help("use it inside that block, or use its `sum`")),
            None if bound.constant().is_none()
                && !bound.has(|node| !matches!(node, Expr::Number(_) | Expr::Binary(..))) =>
            {
                Err(Mistake::new(at, "this overflows or divides by zero"))
            }
            None => Ok(bound),
        }
    }

    pub fn expression(&mut self) -> Result<Term<'a>> {
        let term = self.nested(|parser| parser.logic("or", Op::Or, Self::conjunction))?;
        // `in` and chained comparisons copy an operand, so nesting them could grow without bound.
        let mut nodes = 0;
        if let Is::Number(expr) | Is::Truth(expr) | Is::Member(expr, _) | Is::Real(expr, _) =
            &term.is
        {
            expr.walk(&mut |_| nodes += 1);
        }
        match nodes > MAX_NODES {
            true => Err(Mistake::new(
                term.at,
                format!("written out, this is past the limit of {MAX_NODES} terms"),
            )),
            false => Ok(term),
        }
    }

    fn conjunction(&mut self) -> Result<Term<'a>> {
        self.logic("and", Op::And, Self::negation)
    }

    fn logic(
        &mut self,
        word: &str,
        op: Op,
        operand: fn(&mut Self) -> Result<Term<'a>>,
    ) -> Result<Term<'a>> {
        let mut left = operand(self)?;
        while self.tokens.eat(word) {
            let start = left.at.start;
            let joined = op.of(left.truth()?, operand(self)?.truth()?);
            left = self.term(start, Is::Truth(joined));
        }
        Ok(left)
    }

    pub(super) fn negation(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        if !self.tokens.eat("not") {
            return self.comparison();
        }
        let negated = self.nested(Self::negation)?.truth()?.negated();
        Ok(self.term(start, Is::Truth(negated)))
    }

    pub(super) fn sum(&mut self) -> Result<Term<'a>> {
        self.arithmetic(&[("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term<'a>> {
        self.arithmetic(
            &[
                ("*", Op::Multiply),
                ("/", Op::Divide),
                ("//", Op::Divide),
                ("%", Op::Remainder),
            ],
            Self::power,
        )
    }

    fn arithmetic(
        &mut self,
        signs: &[(&str, Op)],
        operand: fn(&mut Self) -> Result<Term<'a>>,
    ) -> Result<Term<'a>> {
        let mut left = operand(self)?;
        while let Some((_, op)) = signs.iter().find(|(sign, _)| self.tokens.eat(sign)) {
            let start = left.at.start;
            let result = op.of(left.number()?, operand(self)?.number()?);
            left = self.term(start, Is::Number(result));
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        if self.tokens.eat("-") {
            let negative = match self.nested(Self::power)? {
                Term {
                    is: Is::Real(real, digits),
                    ..
                } => Is::Real(Op::Subtract.of(Expr::ZERO, real), digits),
                term => Is::Number(Op::Subtract.of(Expr::ZERO, term.number()?)),
            };
            return Ok(self.term(start, negative));
        }
        let base = self.primary()?;
        if !self.tokens.eat("^") && !self.tokens.eat("**") {
            return Ok(base);
        }
        let result = Op::Power.of(base.number()?, self.nested(Self::power)?.number()?);
        Ok(self.term(start, Is::Number(result)))
    }

    fn primary(&mut self) -> Result<Term<'a>> {
        let token = self.tokens.peek().clone();
        let is = match token.sort {
            Sort::Number => {
                let text = self.tokens.take().text;
                match (0..=18).find_map(|digits| Some((scaled(text, digits)?, digits))) {
                    Some((whole, 0)) => Is::Number(Expr::Number(whole)),
                    Some((real, digits)) => Is::Real(Expr::Number(real), digits),
                    None => {
                        return Err(Mistake::new(
                            token.at,
                            "expected a number of at most 38 digits",
                        ));
                    }
                }
            }
            Sort::Text => Is::Text(self.tokens.take().unquoted()),
            Sort::Name if token.text == "if" && self.find("if").is_none() => self.conditional()?,
            Sort::Name if self.tokens.peek_second().text == "(" => self.function()?,
            Sort::Name => self.reference()?,
            _ if self.tokens.eat("(") => match self.terms(")")? {
                mut terms if terms.len() == 1 => terms.remove(0).is,
                terms => match terms.iter().find(|term| term.tuple_depth() > 1) {
                    Some(deep) => {
                        return Err(Mistake::new(deep.at.clone(), "tuples nest too deeply"));
                    }
                    None => Is::Tuple(terms),
                },
            },
            _ => return Err(self.tokens.unexpected("a number or a field's name")),
        };
        Ok(self.term(token.at.start, is))
    }

    /// One or more expressions with commas between them, and then `close`.
    pub(super) fn terms(&mut self, close: &str) -> Result<Vec<Term<'a>>> {
        let mut terms = vec![self.expression()?];
        while self.tokens.eat(",") {
            terms.push(self.expression()?);
        }
        self.tokens.expect(close)?;
        Ok(terms)
    }

    /// `if … then … else …`. Between conditions, the `else` may be left out.
    fn conditional(&mut self) -> Result<Is<'a>> {
        self.tokens.take();
        let condition = self.expression()?.truth()?;
        self.tokens.expect("then")?;
        let choose = |first, second| Expr::If(Box::new([condition, first, second]));
        match self.expression()? {
            Term {
                is: Is::Truth(first),
                ..
            } if self.tokens.eat("else") => {
                Ok(Is::Truth(choose(first, self.expression()?.truth()?)))
            }
            Term {
                is: Is::Truth(first),
                ..
            } => Ok(Is::Truth(choose(first, Expr::ONE))),
            first => {
                let first = first.number()?;
                self.tokens.expect("else")?;
                Ok(Is::Number(choose(first, self.expression()?.number()?)))
            }
        }
    }

    /// A name, with any indices or a coordinate after it.
    fn reference(&mut self) -> Result<Is<'a>> {
        let name = self.tokens.take();
        if let Some((_, local)) = self.locals.iter().rfind(|(local, _)| *local == name.text) {
            return Ok(local.clone());
        }
        if let Some(counter) = self.find_counter(name.text) {
            return Ok(Is::Number(Expr::Counter(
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
            return Err(Mistake::new(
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
                        is: Is::Cell(cell), ..
                    } => vec![Expr::RowOf(cell), Expr::ColOf(cell)],
                    row => vec![row.number()?, self.index()?.number()?],
                },
            ),
            Kind::Row(_) | Kind::Grid(_) => return Ok(Is::Items(id)),
            Kind::Cell(cell) if self.tokens.eat(".") => {
                let coordinate = match () {
                    () if self.tokens.eat("row") => Expr::RowOf(id),
                    () if self.tokens.eat("col") => Expr::ColOf(id),
                    () => return Err(self.tokens.unexpected("`row` or `col`")),
                };
                return Ok(Is::Number(Op::Add.of(coordinate, Expr::Number(cell.base))));
            }
            Kind::Cell(_) => return Ok(Is::Cell(id)),
            Kind::Graph(graph) => {
                let help = "`edges[i][0]` and `edges[i][1]` are the vertices of edge `i`, and its integer weights follow";
                let row = self
                    .index()
                    .map_err(|mistake| mistake.help(help))?
                    .number()?;
                let col = self.index().map_err(|mistake| mistake.help(help))?;
                let item = |col| Expr::Item(id, vec![row, Expr::Number(col as Int)]);
                return match col
                    .clone()
                    .number()?
                    .constant()
                    .and_then(|col| usize::try_from(col).ok())
                {
                    Some(col @ 0..2) => {
                        Ok(Is::Number(Op::Add.of(item(col), Expr::Number(graph.base))))
                    }
                    Some(col) if matches!(graph.weights.get(col - 2), Some(Domain::Int { .. })) => {
                        Ok(Is::Number(item(col)))
                    }
                    _ => Err(Mistake::new(col.at, "an edge has no such integer").help(help)),
                };
            }
            _ => Expr::Field(id),
        };
        Ok(self.typed(expr, id))
    }

    /// `expr`, which is one value of the domain of `id`, with its type.
    pub(super) fn typed(&self, expr: Expr, id: FieldId) -> Is<'a> {
        match self.domain_of(id) {
            Domain::Int { .. } => Is::Number(expr),
            Domain::Real { digits, .. } => Is::Real(expr, *digits),
            Domain::Word(_) | Domain::Symbol(_) => Is::Member(expr, id),
        }
    }

    pub fn domain_of(&self, id: FieldId) -> &Domain {
        self.format[id]
            .kind
            .domain()
            .expect("members and items have a domain")
    }

    /// The repeat in whose every round the scalar `id` has a value.
    pub(super) fn repeat_around(&self, id: FieldId, at: Range<usize>) -> Result<FieldId> {
        self.format
            .repeat_of(id)
            .filter(|repeat| self.is_visible(*repeat))
            .ok_or_else(|| {
                Mistake::new(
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
            _ => Err(Mistake::new(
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
            match term.is {
                Is::Member(part, _) | Is::Real(part, _) => parts.push(part),
                Is::Items(id) => parts.push(Expr::Field(id)),
                Is::Cell(id) => parts.extend([Expr::RowOf(id), Expr::ColOf(id)]),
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

    pub(super) fn term(&self, start: usize, is: Is<'a>) -> Term<'a> {
        Term {
            is,
            at: self.tokens.since(start),
        }
    }
}

/// A number token times ten to the power of `digits`, if that is a whole number.
pub fn scaled(token: &str, digits: u32) -> Option<Int> {
    let token = token.replace('_', "");
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((&token, "0"));
    let digits = digits
        .checked_add_signed(exponent.parse().ok()?)
        .filter(|digits| *digits <= 38)?;
    decimal(mantissa.as_bytes(), digits)
}
