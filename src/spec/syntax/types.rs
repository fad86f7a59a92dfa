//! Parsing a field's type, with the requirements that the type implies.

use std::ops::Range;

use super::expression::{Is, scaled};
use super::tokens::Sort;
use super::{Mistake, Parser, Result};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{
    Cell, Check, Domain, FieldId, Gap, Graph, Grid, Kind, Length, Role, Row, Span,
};

/// Each type, as its help shows it. The first three describe a single value.
const TYPES: [(&str, &str); 11] = [
    ("int", "int(1, 100)"),
    ("real", "real(0, 1.5, digits = 6)"),
    ("word", "word(\"YES\", \"NO\")"),
    ("string", "string(n, \"a-z\")"),
    ("list", "list(n, int(1, 100))"),
    ("permutation", "permutation(n)"),
    ("parents", "parents(n)"),
    ("grid", "grid(rows, cols, \".#\")"),
    ("cell", "cell(board, on = \".\", base = 1)"),
    ("tree", "tree(n)"),
    ("graph", "graph(n, m, connected, simple)"),
];

const ONE: Expr = Expr::Number(1);

impl Parser<'_> {
    /// The type of the field `name`, which is added next.
    pub(super) fn kind(&mut self, name: &str) -> Result<(Kind, Vec<Check>)> {
        let mut implied = Vec::new();
        let kind = self.typed(&TYPES, |parser, sort| match sort {
            "string" | "list" | "permutation" | "parents" => {
                parser.row(sort, name, &mut implied).map(Kind::Row)
            }
            "grid" => parser.grid(name, &mut implied).map(Kind::Grid),
            "cell" => parser.cell(name, &mut implied).map(Kind::Cell),
            "tree" | "graph" => parser.graph(sort, name, &mut implied).map(Kind::Graph),
            _ => parser.single(sort).map(Kind::Scalar),
        })?;
        Ok((kind, implied))
    }

    /// The type of a list's items, a grid's cells or a graph's weights.
    pub(super) fn domain(&mut self) -> Result<Domain> {
        if self.tokens.peek().text == "string" {
            return Err(self
                .tokens
                .unexpected("int, real or word")
                .help("for many strings, put one in a `repeat`"));
        }
        if matches!(self.tokens.peek().sort, Sort::Number | Sort::Sign) {
            return Err(self
                .tokens
                .unexpected("a type")
                .help("give the items a type, as in `list(n, int(1, 100))`"));
        }
        self.typed(&TYPES[..3], Self::single)
    }

    /// Reads a type's name and `(`, and lets `rest` read on. Its mistakes get an example as their help.
    fn typed<T>(
        &mut self,
        types: &[(&'static str, &str)],
        rest: impl FnOnce(&mut Self, &'static str) -> Result<T>,
    ) -> Result<T> {
        let Some((sort, example)) = types.iter().find(|(sort, _)| self.tokens.eat(sort)) else {
            let known: Vec<_> = types.iter().map(|(sort, _)| *sort).collect();
            return Err(self
                .tokens
                .unexpected("a type")
                .suggest(self.tokens.peek().text, &known));
        };
        let parsed = self.tokens.expect("(").and_then(|()| rest(self, sort));
        parsed.map_err(|mistake| {
            if mistake.help.is_some() {
                mistake
            } else {
                mistake.help(format!("for example, `{example}`"))
            }
        })
    }

    fn single(&mut self, sort: &'static str) -> Result<Domain> {
        let start = self.tokens.position();
        let domain = match sort {
            "int" => {
                let low = self.integer_bound()?;
                self.tokens.expect(",")?;
                let high = self.integer_bound()?;
                self.arguments(&[])?;
                self.integers(low, high)
            }
            "real" => self.reals()?,
            _ => self.words()?,
        };
        if domain.span().is_empty() {
            return Err(
                Mistake::new(self.tokens.since(start), "this range is empty")
                    .help("the lower bound comes first"),
            );
        }
        Ok(domain)
    }

    fn integer_bound(&mut self) -> Result<Expr> {
        let start = self.tokens.position();
        match self.bound()? {
            Expr::Number(number) if !Span::WIDEST.contains(number) => Err(Mistake::new(
                self.tokens.since(start),
                "this does not fit in 64 bits",
            )
            .help("describe a longer number as a `string` of digits")),
            bound => Ok(bound),
        }
    }

    fn integers(&self, low: Expr, high: Expr) -> Domain {
        let span = Span::new(
            low.span(&self.format.fields).low,
            high.span(&self.format.fields).high,
        );
        Domain::Int { low, high, span }
    }

    fn reals(&mut self) -> Result<Domain> {
        let mut bounds = Vec::new();
        for is_first in [true, false] {
            let sign = if self.tokens.eat("-") { -1 } else { 1 };
            if self.tokens.peek().sort != Sort::Number {
                return Err(self.tokens.unexpected("a constant number"));
            }
            bounds.push((sign, self.tokens.take()));
            if is_first {
                self.tokens.expect(",")?;
            }
        }
        let digits = self.arguments(&["digits"])?.small("digits", 6, 18)? as u32;
        let bound = |index: usize| {
            let (sign, token) = &bounds[index];
            let value = scaled(token.text, digits)
                .map(|value| sign * value)
                .filter(|value| Span::WIDEST.contains(*value));
            value.ok_or_else(|| {
                Mistake::new(
                    token.at.clone(),
                    format!("with {digits} decimals, this does not fit in 64 bits exactly"),
                )
                .help("change `digits`")
            })
        };
        Ok(Domain::Real {
            span: Span::new(bound(0)?, bound(1)?),
            digits,
        })
    }

    fn words(&mut self) -> Result<Domain> {
        let mut words = Vec::new();
        while words.is_empty() || self.tokens.eat(",") {
            let (text, at) = self.text("a word in quotes")?;
            if words.contains(&text) {
                return Err(Mistake::new(at, "this word is given twice").help("remove one"));
            }
            words.push(word(&text, &at)?);
        }
        self.tokens.expect(")")?;
        Ok(Domain::Word(words))
    }

    fn text(&mut self, expected: &str) -> Result<(String, Range<usize>)> {
        if self.tokens.peek().sort != Sort::Text {
            return Err(self.tokens.unexpected(expected));
        }
        let token = self.tokens.take();
        Ok((token.unquoted().to_owned(), token.at))
    }

    fn symbols(&mut self) -> Result<Domain> {
        let (text, at) = self.text("an alphabet in quotes")?;
        Ok(Domain::Symbol(alphabet(&text, &at)?))
    }

    fn row(&mut self, sort: &str, name: &str, implied: &mut Vec<Check>) -> Result<Row> {
        let length = if sort == "string" && self.tokens.peek().text == "int" {
            let Domain::Int { low, high, .. } = self.domain()? else {
                unreachable!("`int` gives integers")
            };
            Length::Free(low, high)
        } else {
            Length::Exact(self.size(Role::Length)?)
        };
        let row = match (sort, length) {
            ("permutation" | "parents", Length::Exact(count)) => {
                let arguments = self.arguments(&["base", "sep"])?;
                let base = arguments.small("base", 1, 1)?;
                let domain = self.integers(
                    Expr::Number(base),
                    Op::Add.of(count.clone(), Expr::Number(base - 1)),
                );
                let parents = sort == "parents";
                let length = Length::Exact(if parents {
                    Op::Subtract.of(count, ONE)
                } else {
                    count
                });
                return Ok(Row {
                    length,
                    domain,
                    gap: arguments.gap(&[Gap::Space, Gap::Newline])?,
                    distinct: !parents,
                    sorted: false,
                    parents,
                });
            }
            (_, length) => {
                self.tokens.expect(",")?;
                let (domain, known, gaps): (_, &[_], &[_]) = match sort {
                    "string" => (self.symbols()?, &["distinct", "sorted"], &[Gap::None]),
                    _ => (
                        self.domain()?,
                        &["distinct", "sorted", "sep"],
                        &[Gap::Space, Gap::Newline],
                    ),
                };
                let arguments = self.arguments(known)?;
                Row {
                    length,
                    domain,
                    gap: arguments.gap(gaps)?,
                    distinct: arguments.has("distinct"),
                    sorted: arguments.has("sorted"),
                    parents: false,
                }
            }
        };
        if let (true, Length::Exact(count)) = (row.distinct, &row.length) {
            let choices = match &row.domain {
                Domain::Int { low, high, .. } => {
                    Op::Add.of(Op::Subtract.of(high.clone(), low.clone()), ONE)
                }
                other => Expr::Number(other.span().count()),
            };
            implied.push(Check {
                condition: Op::AtMost.of(count.clone(), choices),
                text: format!("enough values for {name} to be distinct"),
            });
        }
        Ok(row)
    }

    fn grid(&mut self, name: &str, implied: &mut Vec<Check>) -> Result<Grid> {
        let rows = self.size(Role::Side)?;
        self.tokens.expect(",")?;
        let cols = self.size(Role::Side)?;
        self.tokens.expect(",")?;
        let (domain, gaps): (_, &[_]) = match self.tokens.peek().sort {
            Sort::Text => (self.symbols()?, &[Gap::None, Gap::Space]),
            _ => (self.domain()?, &[Gap::Space]),
        };
        let arguments = self.arguments(&["sep", "exactly_one", "at_least_one"])?;
        let id = FieldId(self.format.fields.len());
        for (argument, op) in [("exactly_one", Op::Equal), ("at_least_one", Op::AtMost)] {
            let values = arguments
                .term(argument)
                .map(|term| self.values_of(&domain, term))
                .transpose()?;
            implied.extend(values.into_iter().flatten().map(|value| Check {
                condition: op.of(ONE, Expr::Count(id, vec![value])),
                text: format!(
                    "{} \"{}\" in {name}",
                    argument.replace('_', " "),
                    domain.spell(value)
                ),
            }));
        }
        if implied.len() > 1 {
            let condition = Op::AtMost.of(
                Expr::Number(implied.len() as i128),
                Op::Multiply.of(rows.clone(), cols.clone()),
            );
            implied.push(Check {
                condition,
                text: format!("room in {name} for the symbols that must occur"),
            });
        }
        Ok(Grid {
            rows,
            cols,
            gap: arguments.gap(gaps)?,
            domain,
        })
    }

    fn cell(&mut self, name: &str, implied: &mut Vec<Check>) -> Result<Cell> {
        let term = self.expression()?;
        let grid = match term.is {
            Is::Items(id)
                if matches!(self.format[id].kind, Kind::Grid(_)) && self.is_visible(id) =>
            {
                id
            }
            _ => {
                return Err(Mistake::new(
                    term.at,
                    "expected the name of a grid in this block or one around it",
                ));
            }
        };
        let arguments = self.arguments(&["on", "base"])?;
        let on = arguments
            .term("on")
            .map(|term| self.values_of(self.domain_of(grid), term))
            .transpose()?
            .unwrap_or_default();
        // A cell inside a repeat may never occur, and then needs no place.
        if !on.is_empty() && self.format[grid].path == self.path {
            let text = format!(
                "a cell in {} for {name} to stand on",
                self.format[grid].name
            );
            implied.push(Check {
                condition: Op::AtMost.of(ONE, Expr::Count(grid, on.clone())),
                text,
            });
        }
        Ok(Cell {
            grid,
            on,
            base: arguments.small("base", 0, 1)?,
        })
    }

    fn graph(&mut self, sort: &str, name: &str, implied: &mut Vec<Check>) -> Result<Graph> {
        let vertices = self.size(Role::Length)?;
        let spanning = Op::Subtract.of(vertices.clone(), ONE);
        let is_tree = sort == "tree";
        let (edges, arguments) = if is_tree {
            (spanning.clone(), self.arguments(&["base", "weight"])?)
        } else {
            self.tokens.expect(",")?;
            (
                self.size(Role::Edges)?,
                self.arguments(&[
                    "connected",
                    "simple",
                    "directed",
                    "acyclic",
                    "base",
                    "weight",
                ])?,
            )
        };
        let has = |flag| is_tree || arguments.has(flag);
        let (connected, simple, acyclic, directed) = (
            has("connected"),
            has("simple"),
            has("acyclic"),
            arguments.has("directed"),
        );
        let mut imply = |needed: bool, low: &Expr, high: &Expr, text: String| {
            implied.extend((needed && !is_tree).then(|| Check {
                condition: Op::AtMost.of(low.clone(), high.clone()),
                text,
            }));
        };
        let ordered_pairs = Op::Multiply.of(vertices.clone(), spanning.clone());
        let pairs = Op::Divide.of(
            ordered_pairs,
            Expr::Number(if directed && !acyclic { 1 } else { 2 }),
        );
        imply(
            connected,
            &spanning,
            &edges,
            format!("enough edges for {name} to be connected"),
        );
        imply(
            simple,
            &edges,
            &pairs,
            format!("few enough edges for {name} to be simple"),
        );
        imply(
            acyclic && !directed,
            &edges,
            &spanning,
            format!("few enough edges for {name} to have no cycle"),
        );
        Ok(Graph {
            vertices,
            edges,
            base: arguments.small("base", 1, 1)?,
            connected,
            simple,
            directed,
            acyclic,
            weight: arguments.weight,
        })
    }
}

pub fn word(text: &str, at: &Range<usize>) -> Result<String> {
    if text.is_empty()
        || text.chars().any(|character| {
            character.is_whitespace()
                || character.is_control()
                || matches!(character, '\u{200b}' | '\u{feff}')
        })
    {
        return Err(
            Mistake::new(at.clone(), "a word is not empty and has no spaces")
                .help("give each word its own quotes"),
        );
    }
    Ok(text.to_owned())
}

/// The symbols of an alphabet. A `-` between two digits, or two letters of one case, is a range.
pub fn alphabet(text: &str, at: &Range<usize>) -> Result<Vec<u8>> {
    if text.is_empty() || !text.bytes().all(|symbol| symbol.is_ascii_graphic()) {
        return Err(Mistake::new(
            at.clone(),
            "an alphabet is one or more visible ASCII symbols",
        )
        .help("write them without spaces, as in \".#\" or \"a-z\""));
    }
    let is_usual = |symbol: u8| symbol.is_ascii_alphanumeric() || b".#".contains(&symbol);
    if matches!(*text.as_bytes(), [before, b',', after] if is_usual(before) && is_usual(after)) {
        return Err(
            Mistake::new(at.clone(), "this alphabet has a comma between its symbols")
                .help("leave it out; if the comma is a symbol, put it last"),
        );
    }
    let classes = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ];
    let mut symbols = Vec::new();
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            [b'-', last, after @ ..]
                if first < last && classes.iter().any(|class| class(first) && class(last)) =>
            {
                (last, after)
            }
            _ => (first, after),
        };
        for symbol in *first..=*last {
            if symbols.contains(&symbol) {
                return Err(Mistake::new(
                    at.clone(),
                    format!("`{}` is in this alphabet twice", char::from(symbol)),
                )
                .help("give each symbol once, without commas"));
            }
            symbols.push(symbol);
        }
        rest = after;
    }
    Ok(symbols)
}
