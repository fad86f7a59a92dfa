//! Splitting a description into tokens, and a cursor over them.

use std::ops::Range;

use logos::Logos;

use super::error::{ParseError, Result};

/// Keeps expressions shallow enough to evaluate by recursion.
const MAX_TOKENS_PER_LINE: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\u{a0}\u{3000}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub enum TokenKind {
    #[regex(r"[a-zA-Z_\u{ac00}-\u{d7a3}][a-zA-Z0-9_\u{ac00}-\u{d7a3}]*")]
    Name,
    #[regex(r"[0-9][0-9_]*(\.[0-9]+)?([eE][-+]?[0-9]+)?")]
    Number,
    #[regex(r#""[^"\n]*"|'[^'\n]*'"#)]
    // TOML has already turned the escape of `sep = "\n"` into a line feed.
    #[token("\"\n\"")]
    #[token("'\n'")]
    Text,
    #[regex(r"[-+*/%^<>=:,.(){}\[\]]|\*\*|//|<=|>=|==|!=|\+=|-=|\.\.")]
    Punctuation,
    #[token("\n")]
    Newline,
    End,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub at: Range<usize>,
}

pub struct Tokens<'a> {
    source: &'a str,
    all: Vec<Token<'a>>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Result<Self> {
        let mut all = Vec::new();
        let mut on_line = 0;
        for (kind, at) in TokenKind::lexer(source).spanned() {
            let Ok(kind) = kind else {
                return Err(unexpected_character(source, at.start));
            };
            on_line = if kind == TokenKind::Newline {
                0
            } else {
                on_line + 1
            };
            if on_line > MAX_TOKENS_PER_LINE {
                return Err(ParseError::new(
                    at,
                    format!("this line is past the limit of {MAX_TOKENS_PER_LINE} words and signs"),
                ));
            }
            all.push(Token {
                kind,
                text: &source[at.clone()],
                at,
            });
        }
        all.push(Token {
            kind: TokenKind::End,
            text: "",
            at: source.len()..source.len(),
        });
        Ok(Self {
            source,
            all,
            next: 0,
        })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.all[self.next]
    }

    pub fn peek_second(&self) -> &Token<'a> {
        &self.all[(self.next + 1).min(self.all.len() - 1)]
    }

    /// Whether `word` comes next, and not as the name of a field that is being declared.
    pub fn at_keyword(&self, word: &str) -> bool {
        self.peek().text == word && self.peek_second().text != ":"
    }

    /// Whether `name(` comes next.
    pub fn at_call(&self, name: &str) -> bool {
        self.peek().text == name && self.peek_second().text == "("
    }

    /// The index of the next token, for [`Self::seek`].
    pub fn index(&self) -> usize {
        self.next
    }

    pub fn seek(&mut self, index: usize) {
        self.next = index;
    }

    /// The index of the first `for NAME in` that belongs to the brackets around the next token.
    pub fn find_for(&self) -> Option<usize> {
        let mut depth = 0_usize;
        for (index, words) in (self.next..).zip(self.all[self.next..].windows(3)) {
            match (words[0].text, words[1].kind, words[2].text) {
                ("for", TokenKind::Name, "in") if depth == 0 => return Some(index),
                ("(" | "[", ..) => depth += 1,
                (")" | "]", ..) => depth = depth.checked_sub(1)?,
                ("\n", ..) => break,
                _ => {}
            }
        }
        None
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.next = (self.next + 1).min(self.all.len() - 1);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        if found {
            self.take();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{text}`")))
        }
    }

    pub fn unexpected(&self, expected: &str) -> ParseError {
        let found = match self.peek() {
            Token {
                kind: TokenKind::Newline | TokenKind::End,
                ..
            } => "the end of the line".into(),
            token => format!("`{}`", token.text),
        };
        ParseError::new(
            self.peek().at.clone(),
            format!("expected {expected}, found {found}"),
        )
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Newline | TokenKind::End)
    }

    /// Where the next token begins.
    pub fn position(&self) -> usize {
        self.peek().at.start
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.all[self.next.saturating_sub(1)].at.end.max(start)
    }

    pub fn source(&self, at: Range<usize>) -> &'a str {
        &self.source[at]
    }
}

impl<'a> Token<'a> {
    /// A text token without its quotes.
    pub fn unquoted(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }
}

/// The error for a character that starts no token. Most are pasted from a statement or from code.
fn unexpected_character(source: &str, start: usize) -> ParseError {
    let character = source[start..].chars().next().unwrap_or(' ');
    let error = ParseError::new(
        start..start + character.len_utf8(),
        format!("unexpected {character:?}"),
    );
    match character {
        '"' | '\'' => error.help("close the quotes on the same line"),
        '“' | '”' | '‘' | '’' => error.help("use straight quotes"),
        '&' => error.help("write `and`"),
        '|' => error.help("write `or`"),
        '!' => error.help("write `not`"),
        '≤' | '≥' | '≠' => error.help("write `<=`, `>=` or `!=`"),
        '×' | '·' | '⋅' => error.help("write `*`"),
        '−' | '–' => error.help("write a plain `-`"),
        ';' => error.help("separate the fields of a line with commas"),
        _ => error,
    }
}
