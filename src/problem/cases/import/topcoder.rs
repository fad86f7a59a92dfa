//! The examples of a TopCoder statement: a label, a literal for each parameter, then `Returns:`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Example, Found, Input, Remark};

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*\d+\)").expect("a fixed pattern"));
static CLASS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*Class:\s*(\w+)").expect("a fixed pattern"));

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Literal {
    /// A number as written, or a string without its quotes.
    One(String),
    Array(Vec<String>),
}

impl Literal {
    /// A line for a value; for an array, its length and then a line for each item.
    pub fn flat(&self) -> String {
        match self {
            Self::One(value) => format!("{value}\n"),
            Self::Array(items) => {
                let lines: String = items.iter().flat_map(|item| [item, "\n"]).collect();
                format!("{}\n{lines}", items.len())
            }
        }
    }
}

/// Finds nothing in text of another kind.
pub fn read(text: &str) -> Found {
    let mut found = Found {
        class: CLASS.captures(text).map(|found| found[1].to_owned()),
        ..Found::default()
    };
    let filled = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    found.other_lines = filled(text);
    let labels: Vec<_> = LABEL.find_iter(text).collect();
    let (mut line, mut counted_to) = (1, 0);
    let mut has_returns = false;
    for (index, label) in labels.iter().enumerate() {
        line += text[counted_to..label.start()].matches('\n').count();
        counted_to = label.start();
        let end = labels
            .get(index + 1)
            .map_or(text.len(), |next| next.start());
        let body = &text[label.end()..end];
        let mut cursor = Cursor(body);
        // A numbered paragraph of prose.
        if cursor.clone().literal().is_err() && !cursor.0.trim_start().starts_with(['{', '"']) {
            continue;
        }
        has_returns |= body.contains("Returns:");
        match cursor.example() {
            Ok((arguments, answer)) => {
                found.other_lines -= filled(&text[label.start()..end - cursor.0.len()]);
                found.examples.push(Example {
                    place: format!("line {line}"),
                    input: Input::Arguments(arguments),
                    answer: Some(answer.flat()),
                });
            }
            Err(wanted) => {
                let read = body.len() - cursor.0.trim_start().len();
                let at = line + body[..read].matches('\n').count();
                let text = format!("expected {wanted} on line {at}");
                found.left_out.push(Remark::at_line(line, text));
            }
        }
    }
    if has_returns { found } else { Found::default() }
}

/// The text that is still to be read. An error says what should have come next.
#[derive(Clone)]
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn example(&mut self) -> Result<(Vec<Literal>, Literal), &'static str> {
        let mut arguments = Vec::new();
        while !self.eat("Returns:") {
            arguments.push(self.literal()?);
            self.eat(",");
        }
        Ok((arguments, self.literal().or(Err("the returned value"))?))
    }

    fn literal(&mut self) -> Result<Literal, &'static str> {
        if !self.eat("{") {
            let value = self.scalar().ok_or("a value or `Returns:`")?;
            return Ok(Literal::One(value));
        }
        let mut items = Vec::new();
        while !self.eat("}") {
            if !items.is_empty() && !self.eat(",") {
                return Err("`,` or `}`");
            }
            items.push(self.scalar().ok_or("a number or a string")?);
        }
        Ok(Literal::Array(items))
    }

    fn scalar(&mut self) -> Option<String> {
        let rest = self.0.trim_start();
        // Blogs turn straight quotes into curly ones, and three dots into an ellipsis.
        const QUOTES: [char; 3] = ['"', '“', '”'];
        if let Some(string) = rest.strip_prefix(QUOTES) {
            let mut value = String::new();
            let mut characters = string.chars();
            loop {
                match characters.next().filter(|&next| next != '\n')? {
                    '\\' if characters.as_str().starts_with(['"', '\\']) => {
                        value.extend(characters.next());
                    }
                    '…' => value.push_str("..."),
                    quote if QUOTES.contains(&quote) => break,
                    other => value.push(other),
                }
            }
            self.0 = characters.as_str();
            return Some(value);
        }
        let end = rest.find(|next: char| !next.is_ascii_alphanumeric() && !"+-.".contains(next));
        let (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let number = word.trim_end_matches('L');
        number.parse::<f64>().ok().filter(|n| n.is_finite())?;
        self.0 = rest;
        Some(number.to_owned())
    }

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(text);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }
}
