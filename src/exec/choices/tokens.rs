//! A source file as tokens that can be wrapped or replaced.
//!
//! Tokens are used rather than a syntax tree because generators hide draws in macros, which a
//! parser does not look into.

use std::ops::Range;

use crate::exec::build::Syntax;
use crate::exec::pattern;

/// What may stand before and after a sum that is not part of a longer one.
const OPENERS: [&str; 12] = [
    "(", ",", "=", "return", ";", "{", "?", ":", "<<", "[", "=>", "->",
];
const CLOSERS: [&str; 10] = [")", ",", ";", "]", "}", ":", "<<", "?", "\n", ""];

pub struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    /// What each token will be written as.
    written: Vec<String>,
    /// For a bracket, the index of its partner.
    partners: Vec<Option<usize>>,
    /// The innermost opening bracket around each token.
    parents: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    /// A line break is a token where it ends something: in Python and JavaScript outside
    /// parentheses, and after a preprocessor directive.
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let is_python = syntax == Syntax::Python;
        let comment = if is_python {
            r"#[^\n]*"
        } else {
            r"//[^\n]*|/\*.*?\*/"
        };
        let token = pattern(&format!(
            r#"(?s)(?<skipped>{comment}|\\\r?\n)|""".*?"""|'''.*?'''|`.*?`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d(?:'\d|[\w.])*|\w+|<<=?|>>=?|\*\*|::|->|=>|\+\+|--|&&|\|\||[-+*/%&|^<>=!:]=|\n|\S"#
        ));
        let mut tokens = Self {
            text,
            spans: Vec::new(),
            written: Vec::new(),
            partners: Vec::new(),
            parents: Vec::new(),
        };
        let (mut open, mut is_directive) = (Vec::<usize>::new(), false);
        for found in token.captures_iter(text) {
            let (word, at) = (&found[0], tokens.len());
            let is_enclosed = open.last().is_some_and(|&it| tokens.at(it) != "{");
            let ends_line = word == "\n"
                && (std::mem::take(&mut is_directive)
                    || (matches!(syntax, Syntax::Python | Syntax::JavaScript) && !is_enclosed));
            if found.name("skipped").is_some() || (word == "\n" && !ends_line) {
                continue;
            }
            is_directive |= word == "#";
            let partner = matches!(word, ")" | "]" | "}")
                .then(|| open.pop())
                .flatten();
            if let Some(partner) = partner {
                tokens.partners[partner] = Some(at);
            }
            tokens.spans.extend(found.get(0).map(|it| it.range()));
            tokens.written.push(word.into());
            tokens.partners.push(partner);
            tokens.parents.push(open.last().copied());
            if matches!(word, "(" | "[" | "{") {
                open.push(at);
            }
        }
        tokens
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The token as the user wrote it, or nothing past either end.
    pub fn at(&self, index: usize) -> &'a str {
        let text = self.text;
        self.spans.get(index).map_or("", |span| &text[span.clone()])
    }

    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        self.at(index.wrapping_sub(distance))
    }

    /// Whether the tokens from `index` on are these words, which spaces separate.
    pub fn reads(&self, index: usize, words: &str) -> bool {
        (words.split(' ').enumerate()).all(|(nth, word)| self.at(index.wrapping_add(nth)) == word)
    }

    /// Where the name at `index` starts, counting `qualifier` if that stands before it.
    pub fn qualified(&self, index: usize, qualifier: &str) -> usize {
        (index.checked_sub(qualifier.split(' ').count()))
            .filter(|&start| self.reads(start, qualifier))
            .unwrap_or(index)
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        *self.parents.get(index)?
    }

    /// The tokens from the start of the statement or line up to `index`.
    pub fn statement(&self, index: usize) -> impl Iterator<Item = &'a str> {
        (0..index)
            .rev()
            .map(|at| self.at(at))
            .take_while(|word| !matches!(*word, ";" | "{" | "}" | "\n"))
    }

    /// Where the operand of `*` or `%` that starts at `index` ends.
    pub fn operand_end(&self, mut index: usize) -> Option<usize> {
        while matches!(self.at(index), "-" | "+" | "*" | "~" | "++" | "--") {
            index += 1;
        }
        let mut end = match self.at(index) {
            "(" => self.partner(index)? + 1,
            word if is_word(word) => index + 1,
            _ => return None,
        };
        if self.at(index) == "(" && is_word(self.at(end)) {
            // The parentheses were a cast.
            return self.operand_end(end);
        }
        loop {
            end = match self.at(end) {
                "(" | "[" => self.partner(end)? + 1,
                "." | "->" | "::" if is_word(self.at(end + 1)) => end + 2,
                "++" | "--" => end + 1,
                // A template's arguments cannot be told from a comparison, and `**` binds tighter.
                "<" if self.at(end - 1).ends_with("_cast") => return None,
                "**" | "{" => return None,
                _ => return Some(end),
            };
        }
    }

    /// The whole number that starts at `index`, such as `2 * 10**5` or `1e5`, and where it ends.
    pub fn number(&self, index: usize) -> Option<(i64, usize)> {
        let literal = |index: usize| {
            let digits = self.at(index).replace(['_', '\''], "");
            let digits = digits.trim_end_matches(['l', 'L', 'u', 'U']);
            let is_decimal = digits.starts_with(|it| matches!(it, '1'..='9')) || digits == "0";
            let value = digits.parse::<f64>().ok()?;
            (is_decimal && !digits.contains('.') && value < 1e15).then_some(value as i64)
        };
        let (value, end) = if self.reads(index, "int (") {
            let (value, end) = self.number(index + 2)?;
            (self.at(end) == ")").then_some((value, end + 1))?
        } else if self.reads(index, "( int )") {
            (literal(index + 3)?, index + 4)
        } else if self.at(index + 1) == "**" {
            let power = literal(index + 2)?.try_into().ok()?;
            (literal(index)?.checked_pow(power)?, index + 3)
        } else {
            (literal(index)?, index + 1)
        };
        match self.number(end + 1).filter(|_| self.at(end) == "*") {
            Some((factor, end)) => Some((value.checked_mul(factor)?, end)),
            None => Some((value, end)),
        }
    }

    /// A name or number with no side effects at `index`, as it will be written, and where it ends.
    fn simple_term(&self, index: usize) -> Option<(String, usize)> {
        if let Some((value, end)) = self.number(index).filter(|it| it.0 <= i32::MAX.into()) {
            return Some((value.to_string(), end));
        }
        let is_bracketed = self.at(index) == "(" && self.at(index + 2) == ")";
        let name = index + usize::from(is_bracketed);
        let end = name + 1 + usize::from(is_bracketed);
        is_name(self.at(name)).then(|| (self.written[name].clone(), end))
    }

    /// The one term that is added to the tokens of `span`, as in `low + span` or `span - 10`, or else `0`.
    pub fn addend(&self, span: Range<usize>) -> String {
        let opens = |index: usize| OPENERS.contains(&self.before(index, 1));
        let closes = |index: usize| CLOSERS.contains(&self.at(index));
        let before = || {
            let plus = span.start.checked_sub(1)?;
            (plus.saturating_sub(5)..plus)
                .filter(|&start| self.at(plus) == "+" && opens(start) && closes(span.end))
                .find_map(|start| self.simple_term(start).filter(|(_, end)| *end == plus))
                .map(|(term, _)| term)
        };
        let after = || {
            let (term, end) = self.simple_term(span.end + 1)?;
            let sign = match self.at(span.end) {
                "+" => "",
                "-" if !is_name(&term) => "-",
                _ => return None,
            };
            (opens(span.start) && closes(end)).then(|| format!("{sign}{term}"))
        };
        before().or_else(after).unwrap_or_else(|| "0".into())
    }

    /// Writes `opening` before the tokens of `span`, and a closing parenthesis after them.
    pub fn wrap(&mut self, span: Range<usize>, opening: &str) {
        self.written[span.start].insert_str(0, opening);
        self.append(span.end - 1, ")");
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.written[index].push_str(text);
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.written[span.clone()].fill(String::new());
        self.written[span.start] = text.into();
    }

    pub fn into_text(self) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for (span, written) in self.spans.iter().zip(&self.written) {
            text.extend([&self.text[from..span.start], written]);
            from = span.end;
        }
        text + &self.text[from..]
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphanumeric() || it == '_')
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_')
}
