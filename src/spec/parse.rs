//! Parsing a description's lines and blocks. Each type parses its own arguments, in `types/`.

use std::ops::Range;

use super::expr::{Expr, Op};
use super::model::{Block, Field, Format, Item, Kind, Length, Repeat, Role, Until};
use super::syntax::{ParseError, Parser, Result, TokenKind, Typed, word};
use super::types::{self, counter};
use super::value::FieldId;
use crate::base::text::{closest, escape_line};

const MAX_NESTING: usize = 8;
const FIELD_HELP: &str = "a field is `name: type`, such as `n: int(1, 100)`";

impl Format {
    pub fn parse(source: &str) -> Result<Self> {
        let mut parser = Parser::new(source, Self::default())?;
        parser.format.body = parser.items()?;
        if parser.tokens.peek().kind != TokenKind::End {
            return Err(ParseError::new(
                parser.tokens.take().at,
                "this `}` closes nothing",
            ));
        }
        if parser.format.body.is_empty() {
            return Err(ParseError::new(0..0, "the description is empty")
                .help("describe a line, such as `n: int(1, 100)`"));
        }
        Ok(parser.format)
    }

    /// The same description with one more requirement.
    pub fn restricted(&self, condition: &str) -> Result<Self> {
        let mut parser = Parser::new(condition, self.clone())?;
        parser.requirement()?;
        match parser.tokens.peek().kind {
            TokenKind::End => Ok(parser.format),
            _ => Err(parser.tokens.unexpected("`and`, `or` or the end")),
        }
    }
}

impl Parser<'_> {
    /// Whether another line of the current block follows.
    fn next_line(&mut self) -> bool {
        while self.tokens.eat("\n") {}
        self.tokens.peek().kind != TokenKind::End && self.tokens.peek().text != "}"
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

    /// Whether an open block keeps its rounds on one line.
    fn is_inline(&self) -> bool {
        let mut owners = self.path.iter().map(|block| &self.format[block.owner].kind);
        owners.any(|kind| matches!(kind, Kind::Repeat(Repeat { inline: true, .. })))
    }

    fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while self.next_line() {
            self.statement(&mut items)?;
        }
        Ok(items)
    }

    /// One line of the description.
    fn statement(&mut self, items: &mut Vec<Item>) -> Result<()> {
        let first = self.tokens.peek().clone();
        if self.tokens.eat("require") {
            self.requirement()?;
        } else if let Some(id) = counter::declare(self)? {
            items.push(Item::Line(vec![id]));
        } else if self
            .format
            .fields
            .iter()
            .any(|field| self.path.is_empty() && reads_to_the_end(field))
        {
            return Err(ParseError::new(
                first.at,
                "nothing can follow a repeat that runs to the end of the input",
            ));
        } else {
            match first.text {
                "repeat" if self.is_inline() => {
                    return Err(ParseError::new(
                        first.at,
                        "a repeat takes whole lines, but this is inside one",
                    )
                    .help("use `inline`"));
                }
                "repeat" => items.push(self.repeat()?),
                "either" => items.push(self.either()?),
                _ => self.line(items)?,
            }
        }
        self.end_line()
    }

    /// A `repeat` or an `inline`.
    fn repeat(&mut self) -> Result<Item> {
        let keyword = self.tokens.take();
        let inline = keyword.text == "inline";
        if self.tokens.peek().text == "until" && self.tokens.peek_second().text != "{" {
            return Err(self
                .tokens
                .unexpected("the fewest and the most rounds")
                .help("such as `repeat int(1, 100) until end {`"));
        }
        let mut rounds = self.length(0)?;
        let until = self.until(&mut rounds, inline)?;
        let name = escape_line(self.tokens.source(self.tokens.since(keyword.at.start)));
        let id = self.next_id();
        let has_sentinel = matches!(until, Some(Until::Sentinel(_)));
        let repeat = Repeat {
            rounds: rounds.clone(),
            until,
            inline,
            last: id,
        };
        self.add(keyword.at.clone(), name, Kind::Repeat(repeat))?;
        let locals = self.locals.len();
        if self.tokens.eat("as") {
            let name = self.new_name()?;
            self.locals
                .push((name.text, Typed::Number(Expr::Round(id))));
        }
        self.open(id, keyword.at.clone())?;
        let body = self.items()?;
        self.close(keyword.at, body.is_empty())?;
        self.locals.truncate(locals);
        let holds_tests = self.format.fields[id.0 + 1..]
            .iter()
            .any(Field::decides_a_size);
        let role = if holds_tests {
            Role::Tests
        } else {
            Role::Length
        };
        match &rounds {
            Length::Exact(count) => self.promote(count, role),
            Length::Free(..) => self.format.fields[id.0].role = role,
        }
        let (last, field) = (FieldId(self.next_id().0 - 1), &mut self.format.fields[id.0]);
        field.ends_line = has_sentinel && !inline;
        if let Kind::Repeat(repeat) = &mut field.kind {
            repeat.last = last;
        }
        Ok(Item::Repeat(id, body))
    }

    /// What ends a repeat whose number of rounds the input does not state.
    fn until(&mut self, rounds: &mut Length, inline: bool) -> Result<Option<Until>> {
        let start = self.tokens.position();
        let Length::Free(fewest, _) = rounds else {
            return match self.tokens.peek().text {
                "until" => Err(self
                    .tokens
                    .unexpected("`{`")
                    .help("with `until`, give the rounds as `int(fewest, most)`")),
                _ => Ok(None),
            };
        };
        if inline && self.tokens.peek().text != "until" {
            // The reader skips empty lines, so it could not recognise a line of zero rounds.
            *fewest = Op::Max.of(fewest.clone(), Expr::ONE);
            return Ok(Some(Until::EndOfLine));
        }
        let help = "write `until end`, or give the last line, as in `until \"0 0\"`";
        self.tokens
            .expect("until")
            .map_err(|error| error.help(help))?;
        if self.tokens.eat("end") {
            return match self.path.is_empty() && !inline {
                true => Ok(Some(Until::EndOfInput)),
                false => Err(ParseError::new(
                    self.tokens.since(start),
                    "only an outermost `repeat` can run to the end of the input",
                )),
            };
        }
        let (text, at) = self
            .text("`end` or a sentinel in quotes")
            .map_err(|error| error.help(help))?;
        let words = text.split(' ').map(|text| word(text, &at));
        Ok(Some(Until::Sentinel(words.collect::<Result<_>>()?)))
    }

    fn either(&mut self) -> Result<Item> {
        let keyword = self.tokens.take().at;
        let id = self.add(keyword.clone(), "either".into(), Kind::Either)?;
        self.open(id, keyword.clone())?;
        let mut branches: Vec<Vec<Item>> = Vec::new();
        while self.next_line() {
            let first = self.tokens.peek().clone();
            let is_else =
                !branches.is_empty() && self.tokens.at_keyword("else") && self.tokens.eat("else");
            let is_field = self.tokens.peek_second().text == ":";
            if is_else && !is_field {
                return Err(self
                    .tokens
                    .unexpected("a field")
                    .help("such as `else x: int(1, 100)`"));
            }
            if is_else || first.kind == TokenKind::Text {
                if self.format.openers(id).count() < branches.len() {
                    return Err(ParseError::new(first.at, "the `else` line comes last"));
                }
                if !is_else
                    && self
                        .format
                        .openers(id)
                        .any(|opener| opener.name == first.unquoted())
                {
                    return Err(ParseError::new(
                        first.at,
                        "an earlier line opens with this word too",
                    )
                    .help("the first word must tell the lines apart"));
                }
                self.path.pop();
                self.path.push(Block {
                    owner: id,
                    branch: branches.len(),
                });
                branches.push(Vec::new());
            }
            let Some(branch) = branches.last_mut().filter(|_| is_else || !is_field) else {
                return Err(ParseError::new(
                    first.at,
                    "each line of an `either` opens with a word in quotes",
                )
                .help("such as `\"1\", l: int(1, n), r: int(l, n)`"));
            };
            self.statement(branch)?;
        }
        let openers = || self.format.openers(id);
        let is_prefix = |short: &Field| {
            openers().any(|long| long.name != short.name && long.name.starts_with(&short.name))
        };
        if openers().any(|opener| opener.joins_next && is_prefix(opener)) {
            return Err(ParseError::new(
                keyword,
                "a word with `+` after it is the start of another line's word",
            )
            .help("the first word must tell the lines apart"));
        }
        self.close(keyword, branches.is_empty())?;
        Ok(Item::Either(id, branches))
    }

    fn open(&mut self, owner: FieldId, keyword: Range<usize>) -> Result<()> {
        if self.path.len() == MAX_NESTING {
            return Err(ParseError::new(
                keyword,
                format!("blocks nest past the limit of {MAX_NESTING}"),
            ));
        }
        self.path.push(Block { owner, branch: 0 });
        self.tokens.expect("{").map_err(|error| {
            error.help("a block is `repeat n {` or `either {`, its lines, and `}`")
        })
    }

    fn close(&mut self, keyword: Range<usize>, is_empty: bool) -> Result<()> {
        self.path.pop();
        if !self.tokens.eat("}") {
            return Err(ParseError::new(keyword, "this block is never closed")
                .help("add a `}` after its last line"));
        }
        if is_empty {
            return Err(ParseError::new(keyword, "this block is empty")
                .help("describe at least one line inside it"));
        }
        Ok(())
    }

    /// One line of the input: fields and `inline` repeats, with `,` for a space between them and `+` for none.
    fn line(&mut self, items: &mut Vec<Item>) -> Result<()> {
        let (mut fields, mut previous, mut is_joined) = (Vec::new(), None, false);
        loop {
            let (start, id) = (self.tokens.position(), self.next_id());
            if self.tokens.at_keyword("inline") {
                items.extend((!fields.is_empty()).then(|| Item::Line(std::mem::take(&mut fields))));
                items.push(self.repeat()?);
            } else {
                fields.push(self.field()?);
            }
            let at = self.tokens.since(start);
            if let (Some(previous), true) = (previous, is_joined) {
                self.join(previous, id, at.clone())?;
            }
            is_joined = self.tokens.eat("+");
            let is_last = !is_joined && !self.tokens.eat(",");
            let (kind, ends_line) = (&self.format[id].kind, is_last && !self.is_inline());
            let is_alone = kind.is_block() || matches!(kind, Kind::Row(row) if row.outer_spaces);
            if is_alone && (!ends_line || previous.is_some()) {
                return Err(ParseError::new(at, "this takes whole lines of the input")
                    .help("give it a line of its own"));
            }
            let takes_the_rest = match kind {
                Kind::Repeat(repeat) => repeat.until == Some(Until::EndOfLine),
                _ => types::of(kind).takes_rest_of_line(),
            };
            if takes_the_rest && !ends_line {
                return Err(ParseError::new(at, "this runs to the end of its line")
                    .help("put it last, or state its length"));
            }
            if is_last {
                self.format.fields[id.0].ends_line = ends_line && !kind.is_block();
                items.extend((!fields.is_empty()).then_some(Item::Line(fields)));
                return Ok(());
            }
            previous = Some(id);
        }
    }

    /// Lets `second` follow `first` without a space, if a reader can always tell where `first` ends.
    fn join(&mut self, first: FieldId, second: FieldId, at: Range<usize>) -> Result<()> {
        let boundary = |id: FieldId| match &self.format[id].kind {
            Kind::Repeat(_) => None,
            kind => types::of(kind).boundary(&self.format),
        };
        let (Some(before), Some(after)) = (boundary(first), boundary(second)) else {
            return Err(ParseError::new(at, "`+` cannot join these")
                .help("it joins single values, words in quotes, and strings and lists with a punctuation `sep` that are never empty"));
        };
        if let Some(byte) =
            (0..=u8::MAX).find(|byte| (before.continues_with)(*byte) && (after.starts_with)(*byte))
        {
            let (name, symbol) = (&self.format[first].name, char::from(byte));
            return Err(ParseError::new(
                at,
                format!("{symbol:?} could be the start of this, or more of `{name}`"),
            )
            .help(format!("give `{name}` a fixed `width` or length")));
        }
        drop((before, after));
        self.format.fields[first.0].joins_next = true;
        self.format.fields[second.0].joins_previous = true;
        Ok(())
    }

    fn field(&mut self) -> Result<FieldId> {
        let first = self.tokens.peek().clone();
        if first.kind == TokenKind::Text {
            let word = word(self.tokens.take().unquoted(), &first.at)?;
            return self.add(first.at, word.clone(), Kind::Literal(word));
        }
        if first.kind != TokenKind::Name {
            return Err(self.tokens.unexpected("a field").help(FIELD_HELP));
        }
        if self.tokens.peek_second().text != ":" {
            self.tokens.take();
            let error = self
                .tokens
                .unexpected(&format!("`:` after `{}`", first.text));
            let is_change = matches!(self.tokens.peek().text, "+=" | "-=");
            return Err(
                match closest(first.text, ["repeat", "either", "require", "inline"]) {
                    _ if is_change => error.help(format!(
                        "declare the counter first, as `let {} = 0`",
                        first.text
                    )),
                    Some(keyword) => ParseError {
                        at: first.at,
                        ..error
                    }
                    .help(format!("did you mean `{keyword}`?")),
                    None => error.help(FIELD_HELP),
                },
            );
        }
        let name = self.new_name()?;
        self.tokens.take();
        types::declare(self, &name)
    }
}

fn reads_to_the_end(field: &Field) -> bool {
    matches!(&field.kind, Kind::Repeat(repeat) if repeat.until == Some(Until::EndOfInput))
}
