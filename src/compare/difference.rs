//! Putting a mismatch into words, with the text around it.

use super::excerpt::Excerpt;
use super::matching::{Kind, Mismatch};
use super::scanner::Token;
use super::text::{Span, Text, common_prefix};
use super::{Mode, Rule, Tolerance, number};
use crate::base::Result;
use crate::base::text::escape_line;

/// A longer token is quoted from its first wrong byte, and only this far.
const QUOTED: u64 = 32;

/// Where two outputs part. Its size is bounded, whatever theirs.
#[derive(Debug, Clone)]
pub struct Difference {
    /// One escaped line, such as `line 1: expected 4, got 5`.
    pub summary: String,
    pub rule: Rule,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

/// What one of the texts has at the difference.
struct Found {
    words: String,
    /// Nothing if the text has ended.
    mark: Option<Span>,
}

impl Difference {
    pub(super) fn describe(
        rule: &Rule,
        expected: Text,
        actual: Text,
        mismatch: &Mismatch,
    ) -> Result<Self> {
        let sides = [(expected, &mismatch.expected), (actual, &mismatch.actual)];
        let (place, [wanted, got]) = match mismatch.kind {
            Kind::Tokens => in_tokens(rule, sides)?,
            Kind::Lines | Kind::OnlyLines => in_lines(sides)?,
            Kind::Gaps => in_gaps(sides)?,
        };
        let mut summary = format!("{place}: expected {}, got {}", wanted.words, got.words);
        if mismatch.kind == Kind::OnlyLines {
            summary.insert_str(0, "only the line breaks differ; ");
        }
        if mismatch.kind == Kind::Tokens && differ_by_rounding(rule, sides)? {
            summary += "; if the statement allows an error, pass --tolerance";
        }
        Ok(Self {
            summary,
            rule: *rule,
            expected: Excerpt::around(expected, rule.mode, wanted.mark)?,
            actual: Excerpt::around(actual, rule.mode, got.mark)?,
        })
    }
}

type Sides<'a> = [(Text<'a>, &'a Token); 2];

/// Whether the tokens are nearly the same number, one has decimals, and the rule has no tolerance.
fn differ_by_rounding(rule: &Rule, sides: Sides) -> Result<bool> {
    const LONGEST: u64 = 400;
    let is_long = |(_, token): &(Text, &Token)| token.span.end - token.span.start > LONGEST;
    if rule.tolerance.is_some() || sides.iter().any(is_long) {
        return Ok(false);
    }
    let [expected, actual] = sides
        .each_ref()
        .map(|(text, token)| text.read(token.span.clone()));
    let (expected, actual) = (expected?, actual?);
    Ok(
        !(number::is_integer(&expected) && number::is_integer(&actual))
            && number::is_close(&expected, &actual, Tolerance::either(1e-4)),
    )
}

fn in_tokens(rule: &Rule, sides: Sides) -> Result<(String, [Found; 2])> {
    let [(expected, wanted), (actual, got)] = sides;
    let leading = if got.is_end() { wanted } else { got };
    let mut place = place_of(leading);
    let mut skipped = 0;
    if sides
        .iter()
        .any(|(_, token)| token.span.end - token.span.start > QUOTED)
    {
        let spans = ((expected, wanted.span.clone()), (actual, got.span.clone()));
        let common = common_prefix(spans.0, spans.1, rule.ignore_case)?;
        if common > QUOTED / 2 {
            skipped = actual.char_start(got.span.start + common)? - got.span.start;
            place += &format!(", byte {}", skipped + 1);
        }
    }
    let found = |(text, token): (Text, &Token)| {
        if !token.is_end() {
            return quote(text, token, skipped);
        }
        let end = match rule.mode {
            Mode::Exact => text.len(),
            Mode::Lines | Mode::Tokens => text.trim_end(0..text.len())?.end,
        };
        Ok(Found {
            words: if end == 0 {
                "no output"
            } else {
                "the end of the output"
            }
            .to_owned(),
            mark: (leading.place > 1 || rule.mode == Mode::Exact).then_some(end..end),
        })
    };
    Ok((place, [found(sides[0])?, found(sides[1])?]))
}

/// One text has a token on a line where the other has no more.
fn in_lines(sides: Sides) -> Result<(String, [Found; 2])> {
    let [(_, wanted), (_, got)] = sides;
    let earlier = if wanted.line < got.line { wanted } else { got };
    let found = |(text, token): (Text, &Token)| {
        if token.line == earlier.line {
            return quote(text, token, 0);
        }
        let line = text.skip_lines(0, earlier.line - 1)?;
        let end = text.trim_end(line..text.skip_lines(line, 1)?)?.end;
        Ok(Found {
            words: if end == line {
                "an empty line"
            } else {
                "the end of the line"
            }
            .to_owned(),
            mark: Some(end..end),
        })
    };
    Ok((place_of(earlier), [found(sides[0])?, found(sides[1])?]))
}

fn in_gaps(sides: Sides) -> Result<(String, [Found; 2])> {
    let [(expected, wanted), (actual, got)] = sides;
    let common = common_prefix(
        (expected, wanted.gap.clone()),
        (actual, got.gap.clone()),
        false,
    )?;
    let found = |(text, token): (Text, &Token)| {
        let at = token.gap.start + common;
        let words = match *text.read(at..at + 1)? {
            _ if at == token.span.start && !token.is_end() => return quote(text, token, 0),
            [b' '] => "a space".to_owned(),
            [b'\n'] => "a line feed".to_owned(),
            [b'\r'] => "a carriage return".to_owned(),
            [b'\t'] => "a tab".to_owned(),
            [other] => escape_line([other]),
            _ => "the end of the output".to_owned(),
        };
        Ok(Found {
            words,
            mark: Some(at..text.len().min(at + 1)),
        })
    };
    let line = actual.count_newlines(0..got.gap.start + common)? + 1;
    Ok((format!("line {line}"), [found(sides[0])?, found(sides[1])?]))
}

fn place_of(token: &Token) -> String {
    match token.place {
        1 => format!("line {}", token.line),
        place => format!("line {}, token {place}", token.line),
    }
}

/// The token after its first `skipped` bytes.
fn quote(text: Text, token: &Token, skipped: u64) -> Result<Found> {
    let (start, end) = (token.span.start + skipped, token.span.end);
    let shown = text.char_start(start + QUOTED)?.min(end);
    let dots = |cut: bool| if cut { "…" } else { "" };
    let words = if start == end {
        "the end of the token".to_owned()
    } else {
        let quoted = escape_line(text.read(start..shown)?);
        format!("{}{quoted}{}", dots(skipped > 0), dots(shown < end))
    };
    Ok(Found {
        words,
        mark: Some(start..end),
    })
}
