//! Parsing the types of a single value: `int`, `real`, `word` and alphabets.

use std::ops::Range;

use super::expression::scaled;
use super::{ParseError, Parser, Result, TokenKind};
use crate::spec::expr::Expr;
use crate::spec::model::Domain;
use crate::spec::value::{Int, Span};

/// The types of a single value, each with the example that its errors show.
const DOMAINS: [(&str, &str); 3] = [
    ("int", "int(1, 100)"),
    ("real", "real(0, 1.5, digits = 6)"),
    ("word", "word(\"YES\", \"NO\")"),
];

/// The alphabet `ascii`: every visible symbol. No text in quotes can hold both kinds of quote.
const ASCII: &str = r##"a-zA-Z0-9!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;

impl Parser<'_> {
    /// The names of the types that [`Self::domain`] parses.
    pub fn domain_names() -> [&'static str; 3] {
        DOMAINS.map(|(name, _)| name)
    }

    /// The type of a scalar, a list's items, a grid's cells or a graph's weights.
    pub fn domain(&mut self) -> Result<Domain> {
        let next = self.tokens.peek();
        let Some((name, example)) = DOMAINS.into_iter().find(|(name, _)| *name == next.text) else {
            let error = self.tokens.unexpected("int, real or word");
            return Err(match next.kind {
                _ if next.text == "string" => error.help(
                    "for many strings, put one in a `repeat`, or in an `inline` for one line",
                ),
                TokenKind::Number | TokenKind::Punctuation => {
                    error.help("give the items a type, as in `list(n, int(1, 100))`")
                }
                _ => error.suggest(next.text, &Self::domain_names()),
            });
        };
        self.call(example, |parser| parser.single(name))
    }

    /// Takes a type's name and `(`, and parses the arguments with `rest`. An error without help of its
    /// own gets `example`.
    pub fn call<T>(
        &mut self,
        example: &str,
        rest: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.tokens.take();
        let parsed = self.tokens.expect("(").and_then(|()| rest(self));
        parsed.map_err(|error| match error.help {
            Some(_) => error,
            None => error.help(format!("for example, `{example}`")),
        })
    }

    fn single(&mut self, kind: &'static str) -> Result<Domain> {
        let start = self.tokens.position();
        let domain = match kind {
            "int" => self.integers()?,
            "real" => self.reals()?,
            _ => self.words()?,
        };
        if domain.span().is_empty() {
            return Err(
                ParseError::new(self.tokens.since(start), "this range is empty")
                    .help("the lower bound comes first"),
            );
        }
        Ok(domain)
    }

    fn integer_bound(&mut self) -> Result<Expr> {
        let start = self.tokens.position();
        match self.bound()? {
            Expr::Number(number) if !Span::WIDEST.contains(number) => Err(ParseError::new(
                self.tokens.since(start),
                "this does not fit in 64 bits",
            )
            .help("describe a longer number as a `string` of digits")),
            bound => Ok(bound),
        }
    }

    fn integers(&mut self) -> Result<Domain> {
        let start = self.tokens.position();
        let low = self.integer_bound()?;
        self.tokens.expect(",")?;
        let high = self.integer_bound()?;
        let digits = self.arguments(&[], &["width"])?.small("width", 0, 19)? as u32;
        let mut domain = Domain::integers(low, high, &self.format.fields);
        if let Domain::Int { span, width, .. } = &mut domain
            && digits > 0
        {
            if span.low < 0 || span.high >= Int::pow(10, digits) {
                return Err(ParseError::new(
                    self.tokens.since(start),
                    "not every value of this range has a spelling of that width",
                )
                .help("a padded number is never negative, and has exactly `width` digits"));
            }
            *width = digits as usize;
        }
        Ok(domain)
    }

    fn reals(&mut self) -> Result<Domain> {
        let mut bounds = Vec::new();
        for is_first in [true, false] {
            let sign = if self.tokens.eat("-") { -1 } else { 1 };
            if self.tokens.peek().kind != TokenKind::Number {
                return Err(self.tokens.unexpected("a constant number"));
            }
            bounds.push((sign, self.tokens.take()));
            if is_first {
                self.tokens.expect(",")?;
            }
        }
        let digits = self.arguments(&[], &["digits"])?.small("digits", 6, 18)? as u32;
        let bound = |index: usize| {
            let (sign, token) = &bounds[index];
            let value = scaled(token.text, digits)
                .map(|value| sign * value)
                .filter(|value| Span::WIDEST.contains(*value));
            value.ok_or_else(|| {
                ParseError::new(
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
                return Err(ParseError::new(at, "this word is given twice").help("remove one"));
            }
            words.push(word(&text, &at)?);
        }
        self.tokens.expect(")")?;
        Ok(Domain::Word(words))
    }

    pub fn text(&mut self, expected: &str) -> Result<(String, Range<usize>)> {
        if self.tokens.peek().kind != TokenKind::Text {
            return Err(self.tokens.unexpected(expected));
        }
        let token = self.tokens.take();
        Ok((token.unquoted().to_owned(), token.at))
    }

    /// Parses an alphabet. With `has_space`, a space is its last symbol, whether or not it is written.
    pub fn symbols(&mut self, has_space: bool) -> Result<Domain> {
        let (text, at) = match self.tokens.peek().text {
            "ascii" => (ASCII.into(), self.tokens.take().at),
            _ => self.text("an alphabet in quotes")?,
        };
        let text = if has_space {
            text.replace(' ', "")
        } else {
            text
        };
        let mut symbols = alphabet(&text, &at)?;
        symbols.extend(has_space.then_some(b' '));
        Ok(Domain::Symbol(symbols))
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
            ParseError::new(at.clone(), "a word is not empty and has no spaces")
                .help("give each word its own quotes"),
        );
    }
    Ok(text.to_owned())
}

/// The symbols of an alphabet. A `-` between two digits, or two letters of one case, is a range.
pub fn alphabet(text: &str, at: &Range<usize>) -> Result<Vec<u8>> {
    if text.is_empty() || !text.bytes().all(|symbol| symbol.is_ascii_graphic()) {
        return Err(ParseError::new(
            at.clone(),
            "an alphabet is one or more visible ASCII symbols",
        )
        .help("write them without spaces, as in \".#\" or \"a-z\""));
    }
    let is_usual = |symbol: u8| symbol.is_ascii_alphanumeric() || b".#".contains(&symbol);
    if matches!(*text.as_bytes(), [before, b',', after] if is_usual(before) && is_usual(after)) {
        return Err(
            ParseError::new(at.clone(), "this alphabet has a comma between its symbols")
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
                return Err(ParseError::new(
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
