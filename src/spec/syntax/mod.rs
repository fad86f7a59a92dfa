//! Parsing a description: its lines and blocks here, types and expressions in the modules below.

mod arguments;
mod expression;
mod functions;
mod requirement;
mod tokens;
mod types;

use std::ops::Range;

use tokens::{Sort, Tokens};

use super::Format;
use super::expr::Expr;
use super::model::{Block, Domain, Field, FieldId, Item, Kind, Role};
use crate::base::text::closest;

const MAX_FIELDS: usize = 256;
const MAX_NESTING: usize = 8;
const KEYWORDS: [&str; 6] = ["repeat", "either", "require", "and", "or", "not"];

/// Our words, each with those that other languages have for it.
const SYNONYMS: [(&str, &[&str]); 9] = [
    ("int", &["long", "ll", "number", "range"]),
    ("real", &["float", "double", "decimal"]),
    ("word", &["choice", "enum", "oneof", "one_of"]),
    ("string", &["char", "text"]),
    ("list", &["array", "vector", "vec", "seq", "sequence"]),
    ("grid", &["matrix", "board", "table"]),
    ("distinct", &["unique"]),
    ("acyclic", &["dag", "forest"]),
    ("len", &["size", "length"]),
];

/// What is wrong with a description, and where in its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub at: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

type Result<T> = std::result::Result<T, Mistake>;

impl Mistake {
    pub fn new(at: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            help: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests the nearest of the `known` words, or lists them.
    pub fn suggest(self, word: &str, known: &[&str]) -> Self {
        let synonym = SYNONYMS
            .iter()
            .find(|(ours, others)| known.contains(ours) && others.contains(&word));
        // The likeness of short words says little, so two swapped letters are looked for apart.
        let slip = || {
            known
                .iter()
                .copied()
                .find(|known| word.len() > 2 && strsim::damerau_levenshtein(word, known) == 1)
        };
        match synonym
            .map(|(ours, _)| *ours)
            .or_else(slip)
            .or_else(|| closest(word, known.iter().copied()))
        {
            Some(likely) => self.help(format!("did you mean `{likely}`?")),
            None if known.is_empty() => self,
            None => self.help(format!("the choices are {}", known.join(", "))),
        }
    }
}

impl Format {
    pub fn parse(source: &str) -> Result<Self> {
        let mut parser = Parser::new(source, Self::default())?;
        parser.format.body = parser.items()?;
        if parser.tokens.peek().sort != Sort::End {
            return Err(Mistake::new(
                parser.tokens.take().at,
                "this `}` closes nothing",
            ));
        }
        if parser.format.body.is_empty() {
            return Err(Mistake::new(0..0, "the description is empty")
                .help("describe a line, such as `n: int(1, 100)`"));
        }
        Ok(parser.format)
    }

    /// The same description with one more requirement.
    pub fn restricted(&self, condition: &str) -> Result<Self> {
        let mut parser = Parser::new(condition, self.clone())?;
        parser.requirement()?;
        match parser.tokens.peek().sort {
            Sort::End => Ok(parser.format),
            _ => Err(parser.tokens.unexpected("`and`, `or` or the end")),
        }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    format: Format,
    /// The blocks that are open.
    path: Vec<Block>,
    /// How deep the current expression or type is.
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, format: Format) -> Result<Self> {
        Ok(Self {
            tokens: Tokens::new(source)?,
            format,
            path: Vec::new(),
            depth: 0,
        })
    }

    /// Whether another line of the current block follows.
    fn next_line(&mut self) -> bool {
        while self.tokens.eat("\n") {}
        self.tokens.peek().sort != Sort::End && self.tokens.peek().text != "}"
    }

    fn end_line(&self) -> Result<()> {
        if self.tokens.at_line_end() || self.tokens.peek().text == "}" {
            return Ok(());
        }
        Err(self
            .tokens
            .unexpected("`,` or the end of the line")
            .help("commas separate the fields of a line, and `and` joins conditions"))
    }

    fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while self.next_line() {
            let word = self.tokens.peek().text;
            match word {
                "repeat" => items.push(self.repeat()?),
                "either" => items.push(self.either()?),
                _ if self.tokens.eat("require") => self.requirement()?,
                _ => items.push(Item::Line(self.line()?)),
            }
            self.end_line()?;
        }
        Ok(items)
    }

    fn repeat(&mut self) -> Result<Item> {
        let keyword = self.tokens.take().at;
        let count = self.size(Role::Length)?;
        let name = self
            .tokens
            .source(self.tokens.since(keyword.start))
            .to_owned();
        let id = FieldId(self.format.fields.len());
        self.add(
            keyword.clone(),
            name,
            Kind::Repeat {
                count: count.clone(),
                last: id,
            },
        )?;
        self.open(id, keyword.clone())?;
        let body = self.items()?;
        self.close(keyword, body.is_empty())?;
        let inside = &self.format.fields[id.0 + 1..];
        if inside.iter().any(Field::decides_a_size) {
            self.promote(&count, Role::Tests);
        }
        let last = FieldId(self.format.fields.len() - 1);
        self.format.fields[id.0].kind = Kind::Repeat { count, last };
        Ok(Item::Repeat(id, body))
    }

    fn either(&mut self) -> Result<Item> {
        let keyword = self.tokens.take().at;
        let id = self.add(keyword.clone(), "either".into(), Kind::Either)?;
        self.open(id, keyword.clone())?;
        let mut lines: Vec<Vec<FieldId>> = Vec::new();
        while self.next_line() {
            let first = self.tokens.peek().clone();
            if !lines.is_empty() && self.tokens.eat("require") {
                self.requirement()?;
            } else if first.sort != Sort::Text {
                return Err(Mistake::new(
                    first.at,
                    "each line of an `either` opens with a word in quotes",
                )
                .help("such as `\"1\", l: int(1, n), r: int(l, n)`"));
            } else if lines
                .iter()
                .any(|line| self.format[line[0]].name == first.unquoted())
            {
                return Err(
                    Mistake::new(first.at, "an earlier line opens with this word too")
                        .help("the first word must tell the lines apart"),
                );
            } else {
                self.path.pop();
                self.path.push(Block {
                    owner: id,
                    branch: lines.len(),
                });
                lines.push(self.line()?);
            }
            self.end_line()?;
        }
        self.close(keyword, lines.is_empty())?;
        Ok(Item::Either(id, lines))
    }

    fn open(&mut self, owner: FieldId, keyword: Range<usize>) -> Result<()> {
        if self.path.len() == MAX_NESTING {
            return Err(Mistake::new(
                keyword,
                format!("blocks nest past the limit of {MAX_NESTING}"),
            ));
        }
        self.path.push(Block { owner, branch: 0 });
        self.tokens.expect("{").map_err(|mistake| {
            mistake.help("a block is `repeat n {` or `either {`, its lines, and `}`")
        })
    }

    fn close(&mut self, keyword: Range<usize>, is_empty: bool) -> Result<()> {
        self.path.pop();
        if !self.tokens.eat("}") {
            return Err(Mistake::new(keyword, "this block is never closed")
                .help("add a `}` after its last line"));
        }
        if is_empty {
            return Err(Mistake::new(keyword, "this block is empty")
                .help("describe at least one line inside it"));
        }
        Ok(())
    }

    fn line(&mut self) -> Result<Vec<FieldId>> {
        let mut fields = Vec::new();
        loop {
            let start = self.tokens.position();
            let id = self.field()?;
            fields.push(id);
            let at = self.tokens.since(start);
            let more = self.tokens.eat(",");
            if self.format[id].kind.is_block() && (more || fields.len() > 1) {
                return Err(Mistake::new(at, "this takes whole lines of the input")
                    .help("give it a line of its own"));
            }
            if !more {
                return Ok(fields);
            }
        }
    }

    fn field(&mut self) -> Result<FieldId> {
        if self.tokens.peek().sort == Sort::Text {
            let token = self.tokens.take();
            let word = types::word(token.unquoted(), &token.at)?;
            return self.add(token.at, word.clone(), Kind::Literal(word));
        }
        if self.tokens.peek().sort != Sort::Name {
            return Err(self
                .tokens
                .unexpected("a field")
                .help("a field is `name: type`, such as `n: int(1, 100)`"));
        }
        let name = self.tokens.take();
        if !self.tokens.eat(":") {
            let mistake = self
                .tokens
                .unexpected(&format!("`:` after `{}`", name.text));
            return Err(match closest(name.text, KEYWORDS[..3].iter().copied()) {
                Some(keyword) => Mistake {
                    at: name.at,
                    ..mistake
                }
                .help(format!("did you mean `{keyword}`?")),
                None => mistake.help("a field is `name: type`, such as `n: int(1, 100)`"),
            });
        }
        if KEYWORDS.contains(&name.text)
            || self.find(name.text).is_some_and(|id| self.is_visible(id))
        {
            return Err(
                Mistake::new(name.at, format!("the name `{}` is taken", name.text))
                    .help("choose another"),
            );
        }
        let (kind, implied) = self.kind(name.text)?;
        let id = self.add(name.at.clone(), name.text.into(), kind)?;
        for check in implied {
            self.attach(check, name.at.clone())?;
        }
        Ok(id)
    }

    fn add(&mut self, at: Range<usize>, name: String, kind: Kind) -> Result<FieldId> {
        if self.format.fields.len() == MAX_FIELDS {
            return Err(Mistake::new(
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
        });
        Ok(FieldId(self.format.fields.len() - 1))
    }

    /// The fields that expressions can name.
    fn named_fields(&self) -> impl DoubleEndedIterator<Item = FieldId> {
        self.format.ids().filter(|id| {
            !matches!(
                self.format[*id].kind,
                Kind::Literal(_) | Kind::Repeat { .. } | Kind::Either
            )
        })
    }

    fn find(&self, name: &str) -> Option<FieldId> {
        self.named_fields()
            .rfind(|id| self.format[*id].name == name)
    }

    fn is_visible(&self, id: FieldId) -> bool {
        self.path.starts_with(&self.format[id].path)
    }

    /// A number of items, whose integers thereby get `role`.
    fn size(&mut self, role: Role) -> Result<Expr> {
        let start = self.tokens.position();
        let size = self.bound()?;
        let span = size.span(&self.format.fields);
        if span.high < 0 || span.low > super::MAX_VALUES as i128 {
            return Err(Mistake::new(
                self.tokens.since(start),
                format!("a size must be in 0..={}", super::MAX_VALUES),
            ));
        }
        self.promote(&size, role);
        Ok(size)
    }

    fn promote(&mut self, size: &Expr, role: Role) {
        for id in size.fields() {
            let field = &mut self.format.fields[id.0];
            if matches!(field.kind, Kind::Scalar(Domain::Int { .. })) {
                field.role = field.role.max(role);
            }
        }
    }

    /// Runs `parse` one level deeper, so that no description can overflow the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const MAX_DEPTH: usize = 32;
        if self.depth == MAX_DEPTH {
            return Err(Mistake::new(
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
