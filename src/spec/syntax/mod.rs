//! The tools that a description is parsed with: tokens, names, expressions, requirements and the
//! arguments of a type. `parse` uses them for lines and blocks, and each of `types` for its own arguments.

mod arguments;
mod comparison;
mod domain;
mod error;
mod expression;
mod functions;
mod namesakes;
mod reference;
mod requirement;
mod term;
mod tokens;

use std::ops::Range;

use super::expr::{Expr, Op};
use super::model::{Block, Domain, Field, Format, Kind, Length, MAX_VALUES, Role};
use super::value::{FieldId, Int};
pub use arguments::Arguments;
pub use domain::word;
pub use error::{ParseError, Result};
pub use term::Typed;
use tokens::Tokens;
pub use tokens::{Token, TokenKind};

const MAX_FIELDS: usize = 256;
const MAX_DEPTH: usize = 32;
const KEYWORDS: [&str; 6] = ["repeat", "either", "require", "and", "or", "not"];

pub struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub format: Format,
    /// The blocks that are open.
    pub path: Vec<Block>,
    /// The names of the open repeats' rounds and of the open loops' variables.
    pub locals: Vec<(&'a str, Typed<'a>)>,
    /// For each counter, how many keys it takes, once that is known.
    pub key_counts: Vec<Option<usize>>,
    /// How many loops are open.
    loops: usize,
    /// How deep the current expression or type is.
    depth: usize,
    /// While this is set, the fields in other branches than this field's are hidden. See `namesakes`.
    beside: Option<FieldId>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, format: Format) -> Result<Self> {
        Ok(Self {
            tokens: Tokens::new(source)?,
            key_counts: vec![None; format.counters.len()],
            format,
            path: Vec::new(),
            locals: Vec::new(),
            loops: 0,
            depth: 0,
            beside: None,
        })
    }

    /// The id that the next field will get.
    pub fn next_id(&self) -> FieldId {
        FieldId(self.format.fields.len())
    }

    pub fn add(&mut self, at: Range<usize>, name: String, kind: Kind) -> Result<FieldId> {
        if self.format.fields.len() == MAX_FIELDS {
            return Err(ParseError::new(
                at,
                format!("the description is past the limit of {MAX_FIELDS} fields"),
            ));
        }
        self.format.fields.push(Field {
            name,
            kind,
            role: Role::Plain,
            path: self.path.clone(),
            checks: Vec::new(),
            lookahead: Vec::new(),
            trend: None,
            joins_previous: false,
            joins_next: false,
            ends_line: false,
        });
        Ok(FieldId(self.format.fields.len() - 1))
    }

    /// Takes the name of a new field, counter or loop variable. It must not be in scope already.
    pub fn new_name(&mut self) -> Result<Token<'a>> {
        if self.tokens.peek().kind != TokenKind::Name {
            return Err(self.tokens.unexpected("a name"));
        }
        let name = self.tokens.take();
        let is_taken = KEYWORDS.contains(&name.text)
            || self.find(name.text).is_some_and(|id| self.is_visible(id))
            || self.find_counter(name.text).is_some()
            || self.locals.iter().any(|(local, _)| *local == name.text);
        match is_taken {
            true => Err(
                ParseError::new(name.at, format!("the name `{}` is taken", name.text))
                    .help("choose another"),
            ),
            false => Ok(name),
        }
    }

    /// The fields that expressions can name.
    fn named_fields(&self) -> impl DoubleEndedIterator<Item = FieldId> {
        let is_hidden = |id| {
            self.beside
                .is_some_and(|field| self.either_between(field, id).is_some())
        };
        self.format
            .ids()
            .filter(move |id| self.format[*id].kind.is_named() && !is_hidden(*id))
    }

    fn find(&self, name: &str) -> Option<FieldId> {
        self.named_fields()
            .rfind(|id| self.format[*id].name == name)
    }

    /// The counter of this name that is in scope.
    pub fn find_counter(&self, name: &str) -> Option<usize> {
        let mut lets = self.format.counters.iter();
        lets.rposition(|id| self.format[*id].name == name && self.is_visible(*id))
    }

    /// Whether `id` is in the current block or one around it, and so has a single value here.
    pub fn is_visible(&self, id: FieldId) -> bool {
        self.path.starts_with(&self.format[id].path)
    }

    /// Parses a number of items, or `int(low, high)` for a length that the input does not state. In that
    /// case `low` is raised to at least `fewest`.
    pub fn length(&mut self, fewest: Int) -> Result<Length> {
        if !self.tokens.at_call("int") {
            return self.size(Role::Length).map(Length::Exact);
        }
        let Domain::Int { low, high, .. } = self.domain()? else {
            unreachable!("`int` gives integers")
        };
        Ok(Length::Free(Op::Max.of(low, Expr::Number(fewest)), high))
    }

    /// Parses a number of items, and gives `role` to the integers that it uses.
    pub fn size(&mut self, role: Role) -> Result<Expr> {
        let start = self.tokens.position();
        let size = self.bound()?;
        let span = size.span(&self.format.fields);
        if span.high < 0 || span.low > MAX_VALUES as Int {
            return Err(ParseError::new(
                self.tokens.since(start),
                format!("a size must be in 0..={MAX_VALUES}"),
            ));
        }
        self.promote(&size, role);
        Ok(size)
    }

    /// Raises the role of every integer in `size` to at least `role`.
    pub fn promote(&mut self, size: &Expr, role: Role) {
        for id in size.fields() {
            let field = &mut self.format.fields[id.0];
            if matches!(field.kind, Kind::Scalar(Domain::Int { .. })) {
                field.role = field.role.max(role);
            }
        }
    }

    /// Runs `parse` one level deeper, so that no description can overflow the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(ParseError::new(
                self.tokens.peek().at.clone(),
                format!("this nests past the limit of {MAX_DEPTH}"),
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
