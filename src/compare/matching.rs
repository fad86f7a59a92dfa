//! Walking two texts in step to the first place where the rule tells them apart.

use super::scanner::{Scanner, Token};
use super::text::{CHUNK, Span, Text, common_prefix};
use super::{Mode, Rule, number};
use crate::base::Result;

pub struct Mismatch {
    pub kind: Kind,
    pub expected: Token,
    pub actual: Token,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The tokens differ, or one text has ended.
    Tokens,
    /// The tokens are on different lines, and these or later ones differ as well.
    Lines,
    /// The tokens are on different lines, and nothing else is wrong in the whole text.
    OnlyLines,
    /// The whitespace before the tokens differs.
    Gaps,
}

pub fn first_mismatch(rule: &Rule, expected: Text, actual: Text) -> Result<Option<Mismatch>> {
    let mut pair = Pair::after_common_lines(rule, expected, actual)?;
    loop {
        let (expected, actual) = (pair.expected.next()?, pair.actual.next()?);
        let ended = expected.is_end() || actual.is_end();
        let same = pair.same_token(&expected, &actual)?;
        let kind = match rule.mode {
            Mode::Exact if !pair.same_bytes(&expected.gap, &actual.gap)? => Kind::Gaps,
            Mode::Lines if !ended && expected.line != actual.line => {
                if same && pair.same_remaining_tokens()? {
                    Kind::OnlyLines
                } else {
                    Kind::Lines
                }
            }
            _ if !same => Kind::Tokens,
            _ if ended => return Ok(None),
            _ => continue,
        };
        return Ok(Some(Mismatch {
            kind,
            expected,
            actual,
        }));
    }
}

struct Pair<'a> {
    rule: &'a Rule,
    expected: Scanner<'a>,
    actual: Scanner<'a>,
}

impl<'a> Pair<'a> {
    /// Comparing bytes is many times quicker than comparing tokens, so it goes as far as it can.
    fn after_common_lines(rule: &'a Rule, expected: Text<'a>, actual: Text<'a>) -> Result<Self> {
        let (mut start, mut line) = (0, 1);
        if expected.len() > CHUNK {
            let common = common_prefix(
                (expected, 0..expected.len()),
                (actual, 0..actual.len()),
                false,
            )?;
            start = expected.line_start(common)?;
            line += expected.count_newlines(0..start)?;
        }
        Ok(Self {
            rule,
            expected: Scanner::new(expected, start, line),
            actual: Scanner::new(actual, start, line),
        })
    }

    fn same_remaining_tokens(&mut self) -> Result<bool> {
        loop {
            let (expected, actual) = (self.expected.next()?, self.actual.next()?);
            let same = self.same_token(&expected, &actual)?;
            if !same || expected.is_end() {
                return Ok(same);
            }
        }
    }

    fn same_token(&self, expected: &Token, actual: &Token) -> Result<bool> {
        let (expected, actual) = (&expected.span, &actual.span);
        if self.same_bytes(expected, actual)? {
            return Ok(true);
        }
        let Some(tolerance) = self.rule.tolerance else {
            return Ok(false);
        };
        let is_close = |expected: &[u8], actual: &[u8]| {
            let is_exact = self.rule.exact_integers && number::is_integer(expected);
            !is_exact && number::is_close(expected, actual, tolerance)
        };
        if let (Some(expected), Some(actual)) =
            (self.expected.held(expected), self.actual.held(actual))
        {
            return Ok(is_close(expected, actual));
        }
        // A token of more than one chunk is only ever text.
        let fits = |span: &Span| span.end - span.start <= CHUNK;
        Ok(fits(expected)
            && fits(actual)
            && is_close(
                &self.expected.text.read(expected.clone())?,
                &self.actual.text.read(actual.clone())?,
            ))
    }

    fn same_bytes(&self, expected: &Span, actual: &Span) -> Result<bool> {
        let len = expected.end - expected.start;
        if len != actual.end - actual.start {
            return Ok(false);
        }
        let ignore_case = self.rule.ignore_case;
        if let (Some(expected), Some(actual)) =
            (self.expected.held(expected), self.actual.held(actual))
        {
            return Ok(expected == actual || (ignore_case && expected.eq_ignore_ascii_case(actual)));
        }
        let expected = (self.expected.text, expected.clone());
        Ok(common_prefix(expected, (self.actual.text, actual.clone()), ignore_case)? == len)
    }
}
