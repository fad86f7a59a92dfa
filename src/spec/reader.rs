//! The tools that types read their values with, and that say exactly what is wrong with a bad one.

use std::fmt::Display;

use super::expr::Expr;
use super::model::{Domain, Format, MAX_VALUES, Separator};
use super::scanner::Scanner;
use super::scope::Scope;
use super::value::{Atoms, Int, Span};
use crate::base::text::{counted, escape_line};

/// What is wrong with an input, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct ReadError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, ReadError>;

pub struct Reader<'a> {
    pub scanner: Scanner<'a>,
    pub scope: Scope<'a>,
    /// Whether `+` joins the current field to the next, so that its value may end inside a token.
    pub is_joined: bool,
    /// How many more values the input may hold.
    room: usize,
}

impl<'a> Reader<'a> {
    pub fn new(format: &'a Format, normalised: &'a [u8]) -> Self {
        Self {
            scanner: Scanner::new(normalised),
            scope: Scope::new(format),
            is_joined: false,
            room: MAX_VALUES,
        }
    }

    /// An error at the last token that was read.
    pub fn error(&self, message: String) -> ReadError {
        ReadError {
            line: self.scanner.token_line.max(1),
            column: self.scanner.token_column(),
            message,
        }
    }

    pub fn count(&self, name: &str, count: &Expr) -> Result<usize> {
        self.scope.count(count).ok_or_else(|| {
            let found = self
                .scope
                .eval(count)
                .map_or("undefined".into(), |count| count.to_string());
            self.error(format!(
                "the size of {name} is {found}, expected 0..={MAX_VALUES}"
            ))
        })
    }

    /// Refuses a size past the limit before anything is allocated for it.
    pub fn claim(&mut self, name: &str, values: usize) -> Result<()> {
        self.room = self.room.checked_sub(values).ok_or_else(|| {
            self.error(format!(
                "{name} takes the input past the limit of {MAX_VALUES} values"
            ))
        })?;
        Ok(())
    }

    /// One value, on this line or a later one.
    pub fn scalar(&mut self, domain: &Domain, name: &dyn Display) -> Result<Int> {
        self.scanner.skip_lines();
        self.atom(domain, self.scope.span(domain), name)
    }

    /// The value that [`Self::scalar`] would read, in range or not. It builds no error, since finding
    /// an error's column takes a pass over the input.
    pub fn peek(&self, domain: &Domain) -> Option<Int> {
        let mut ahead = self.scanner.clone();
        ahead.skip_lines();
        domain.parse(token(&mut ahead, domain, self.is_joined)?)
    }

    /// One value on the current line.
    pub fn atom(&mut self, domain: &Domain, span: Span, name: &dyn Display) -> Result<Int> {
        self.value(domain, span, self.is_joined, name)
    }

    fn value(
        &mut self,
        domain: &Domain,
        span: Span,
        is_joined: bool,
        name: &dyn Display,
    ) -> Result<Int> {
        match token(&mut self.scanner, domain, is_joined) {
            Some(token) => self.parse(token, domain, span, name),
            None => Err(self.missing(name, &domain.describe(span))),
        }
    }

    fn parse(&self, token: &[u8], domain: &Domain, span: Span, name: &dyn Display) -> Result<Int> {
        match domain.parse(token) {
            Some(value) if span.contains(value) => Ok(value),
            Some(value) => Err(self.error(format!(
                "{name} is {}, expected {}",
                domain.spell(value),
                domain.describe(span)
            ))),
            None => {
                let sort = match domain {
                    Domain::Int {
                        width: width @ 1.., ..
                    } => format!("{} in ", counted(*width, "digit")),
                    Domain::Int { .. } => "an integer in ".into(),
                    Domain::Real { digits, .. } => {
                        format!("a number with at most {} in ", counted(*digits, "decimal"))
                    }
                    Domain::Word(_) | Domain::Symbol(_) => String::new(),
                };
                Err(self.error(format!(
                    "{name} is {}, expected {sort}{}",
                    quoted(token),
                    domain.describe(span)
                )))
            }
        }
    }

    pub fn missing(&self, name: &dyn Display, expected: &str) -> ReadError {
        let at_end = self.scanner.rest().is_empty();
        let what = if at_end { "input" } else { "line" };
        let line = self.scanner.line.min(self.scanner.token_line + 1);
        ReadError {
            line,
            column: if line == self.scanner.line {
                self.scanner.column()
            } else {
                1
            },
            message: format!("{name} is missing: the {what} ends here, expected {expected}"),
        }
    }

    /// Refuses anything more on a line that has been read from, so that a type can start on a new one.
    pub fn start_line(&mut self, before: &dyn Display) -> Result<()> {
        match self.scanner.token_line == self.scanner.line {
            true => self.end_line(before),
            false => Ok(()),
        }
    }

    pub fn end_line(&mut self, after: &dyn Display) -> Result<()> {
        match self.scanner.token() {
            Some(extra) => Err(self.error(format!("unexpected {} {after}", quoted(extra)))),
            None => Ok(()),
        }
    }

    /// Appends the items on the current line, of which there must be one of `lengths`.
    pub fn run(
        &mut self,
        name: &dyn Display,
        domain: &Domain,
        lengths: Span,
        sep: Separator,
        into: &mut Atoms,
    ) -> Result<()> {
        if sep == Separator::None {
            // One token, or the rest of the line if the alphabet has a space.
            let measure = |text: &[u8]| {
                if domain.has_space() {
                    let line = text.split(|byte| *byte == b'\n').next().unwrap_or(text);
                    line.trim_ascii_end().len()
                } else if self.is_joined {
                    let longest = text.iter().take(lengths.high as usize);
                    longest
                        .take_while(|byte| domain.may_start_with(**byte))
                        .count()
                } else {
                    0
                }
            };
            let token = self.scanner.prefix(measure);
            return self.symbols(token, name, domain, lengths, into);
        }
        let span = self.scope.span(domain);
        for index in 0..lengths.high as usize {
            let label = format_args!("{name}[{index}]");
            let may_end = index as Int >= lengths.low;
            match sep {
                Separator::Mark(mark, _) if index > 0 && !self.scanner.eat(mark) => {
                    return match may_end {
                        true => Ok(()),
                        false => {
                            Err(self.error(format!("expected {} before {label}", quoted(&[mark]))))
                        }
                    };
                }
                Separator::Space if may_end && self.scanner.at_line_end() => break,
                _ => into.push(self.value(domain, span, sep != Separator::Space, &label)?),
            }
        }
        Ok(())
    }

    /// Appends the symbols of `token`, which is `None` if it is missing.
    pub fn symbols(
        &mut self,
        token: Option<&[u8]>,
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
        let Some(token) = token else {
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
            return Err(self.error(format!(
                "{name} is {} with {}, expected {}",
                quoted(token),
                counted(token.len(), "symbol"),
                expected()
            )));
        }
        Ok(())
    }

    /// Reads one of `count` numbers from `base` on, such as a vertex, and returns it as an index from
    /// zero.
    pub fn index(&mut self, count: usize, base: Int, name: &dyn Display) -> Result<usize> {
        let span = Span::new(base, base + count as Int - 1);
        let domain = Domain::Int {
            low: Expr::ZERO,
            high: Expr::ZERO,
            span,
            width: 0,
        };
        Ok((self.atom(&domain, span, name)? - base) as usize)
    }
}

/// The text of the next value on the line: a whole token or, if `is_joined`, the start of one.
fn token<'a>(scanner: &mut Scanner<'a>, domain: &Domain, is_joined: bool) -> Option<&'a [u8]> {
    match is_joined {
        true => scanner.prefix(|text| domain.prefix_len(text)),
        false => scanner.token(),
    }
}

/// A token of the user's, cut short and safe to print.
pub fn quoted(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if token.len() > SHOWN { "…" } else { "" };
    format!(
        "\"{}{more}\"",
        escape_line(&token[..token.len().min(SHOWN)])
    )
}
