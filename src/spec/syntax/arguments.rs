//! The named arguments of a type, such as `sep = " "` or a bare `distinct`.

use super::term::{Term, Typed};
use super::tokens::TokenKind;
use super::{ParseError, Parser, Result};
use crate::spec::expr::Expr;
use crate::spec::model::{Domain, Separator};
use crate::spec::value::Int;

#[derive(Default)]
pub struct Arguments<'a> {
    flags: Vec<&'a str>,
    terms: Vec<(&'a str, Term<'a>)>,
    pub weights: Vec<Domain>,
}

impl<'a> Parser<'a> {
    /// The rest of a type's arguments, up to and including its `)`. Each of `options` takes a value.
    pub fn arguments(&mut self, flags: &[&str], options: &[&str]) -> Result<Arguments<'a>> {
        let known = &[flags, options].concat();
        let mut arguments = Arguments::default();
        let mut given = Vec::new();
        while self.tokens.eat(",") {
            let name = self.tokens.peek().clone();
            if name.kind == TokenKind::Number && name.text.len() == 3 && name.text.starts_with('0')
            {
                return Err(
                    ParseError::new(name.at, "a comma splits this number in two")
                        .help("write `1000`, `1_000` or `1e3`"),
                );
            }
            if name.kind != TokenKind::Name || !known.contains(&name.text) {
                let error = ParseError::new(
                    name.at,
                    format!("`{}` is not an argument of this type", name.text),
                );
                return Err(error.help("close the `(` here").suggest(name.text, known));
            }
            if given.contains(&name.text) {
                return Err(ParseError::new(name.at, "this is given twice").help("remove one"));
            }
            given.push(self.tokens.take().text);
            if flags.contains(&name.text) {
                if !self.tokens.eat("=") || self.tokens.eat("true") {
                    arguments.flags.push(name.text);
                } else if !self.tokens.eat("false") {
                    return Err(self.tokens.unexpected("`true` or `false`"));
                }
                continue;
            }
            self.tokens.expect("=")?;
            match name.text {
                "weight" if self.tokens.eat("(") => {
                    while arguments.weights.is_empty() || self.tokens.eat(",") {
                        arguments.weights.push(self.domain()?);
                    }
                    self.tokens.expect(")")?;
                }
                "weight" => arguments.weights.push(self.domain()?),
                _ => arguments.terms.push((name.text, self.expression()?)),
            }
        }
        self.tokens.expect(")")?;
        Ok(arguments)
    }
}

impl<'a> Arguments<'a> {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    pub fn term(&self, name: &str) -> Option<&Term<'a>> {
        self.terms
            .iter()
            .find(|(given, _)| *given == name)
            .map(|(_, term)| term)
    }

    /// The value of the option `name`, which must be a constant in `0..=most`.
    pub fn small(&self, name: &str, default: Int, most: Int) -> Result<Int> {
        match self.term(name) {
            None => Ok(default),
            Some(Term {
                typed: Typed::Number(Expr::Number(number)),
                ..
            }) if (0..=most).contains(number) => Ok(*number),
            Some(term) => Err(ParseError::new(
                term.at.clone(),
                format!("`{name}` must be in 0..={most}"),
            )),
        }
    }

    /// The `sep` argument: one of `allowed`, of which the first is the default, or a punctuation mark
    /// that cannot be mistaken for a part of an item of `domain`.
    pub fn sep(&self, allowed: &[Separator], domain: &Domain) -> Result<Separator> {
        let spelling = |sep: &Separator| match sep {
            Separator::Newline => "newline",
            Separator::Space => " ",
            _ => "",
        };
        let Some(term) = self.term("sep") else {
            return Ok(allowed[0]);
        };
        let chosen = match term.typed {
            Typed::Text(text) => match text.as_bytes() {
                [mark] | [mark, b' ']
                    if mark.is_ascii_punctuation() && !domain.may_continue_with(*mark) =>
                {
                    Some(Separator::Mark(*mark, text.len() == 2))
                }
                b"\n" | b"\\n" => allowed
                    .iter()
                    .copied()
                    .find(|sep| *sep == Separator::Newline),
                _ => allowed.iter().copied().find(|sep| text == spelling(sep)),
            },
            _ => None,
        };
        chosen.ok_or_else(|| {
            let choices: Vec<_> = allowed
                .iter()
                .map(|sep| format!("\"{}\"", spelling(sep)))
                .collect();
            ParseError::new(term.at.clone(), "this separator cannot be used here").help(format!(
                "use {}, or a punctuation mark such as \",\"",
                choices.join(" or ")
            ))
        })
    }
}
