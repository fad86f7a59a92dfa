//! Reading an input against its description, and saying exactly what is wrong with a bad one.
//!
//! Blank lines and the kind and amount of whitespace make no difference, and single values may be
//! split or joined across lines. A list, a grid's row and an edge must each keep to one line:
//! otherwise a grid with its width and height swapped would pass.

use super::expr::Expr;
use super::model::{Domain, Format, Item, Length, Until};
use super::reader::{Reader, Result, quoted};
use super::scanner::{Scanner, normalised};
use super::scope::{MAX_STEPS, Scope};
use super::solve::Rule;
use super::types;
use super::value::{FieldId, Instance, Int, Value};
use crate::base::text::{counted, escape_line};

impl Format {
    pub fn read(&self, bytes: &[u8]) -> Result<Instance> {
        let bytes = normalised(bytes);
        let mut reader = Reader::new(self, &bytes);
        reader.items(&self.body)?;
        reader.scanner.skip_lines();
        match reader.scanner.token() {
            Some(extra) => Err(reader.error(format!(
                "unexpected {} after the end of the input",
                quoted(extra)
            ))),
            None => Ok(reader.scope.finish()),
        }
    }
}

impl Reader<'_> {
    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(fields) => fields.iter().try_for_each(|id| self.field(*id)),
            Item::Repeat(id, body) => self.repeat(*id, body),
            Item::Either(id, branches) => self.either(*id, branches),
        })
    }

    fn field(&mut self, id: FieldId) -> Result<()> {
        let field = &self.scope.format[id];
        if field.joins_previous
            && self
                .scanner
                .rest()
                .first()
                .is_none_or(u8::is_ascii_whitespace)
        {
            let name = escape_line(&field.name);
            return Err(self.error(format!(
                "{name} is missing: it must follow at once, without a space"
            )));
        }
        self.is_joined = field.joins_next;
        let value = types::of(&field.kind).read(self, field)?;
        self.scope.push(id, value);
        self.check(id)
    }

    fn either(&mut self, id: FieldId, branches: &[Vec<Item>]) -> Result<()> {
        let openers = || self.scope.format.openers(id);
        let words = Domain::Word(openers().map(|opener| opener.name.clone()).collect());
        self.is_joined = openers().any(|opener| opener.joins_next);
        // The word is only looked at here. The branch reads it again, as its first field.
        let branch = match self.peek(&words) {
            Some(branch) => branch,
            None if words.span().count() < branches.len() as Int => words.span().count(),
            None => self.scalar(&words, &"the line's first word")?,
        };
        self.scope.push(id, Value::Atom(branch));
        self.items(&branches[branch as usize])?;
        self.check(id)
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) -> Result<()> {
        let format = self.scope.format;
        let (name, repeat) = (&format[id].name, format.repeat(id));
        if let Length::Exact(count) = &repeat.rounds {
            self.count(name, count)?;
        }
        let allowed = self.scope.lengths(&repeat.rounds);
        self.claim(name, allowed.low as usize)?;
        self.scope.begin_repeat(id);
        let mut rounds = 0;
        loop {
            let is_over = match &repeat.until {
                None => rounds == allowed.high,
                Some(Until::EndOfLine) => rounds > 0 && self.scanner.at_line_end(),
                Some(Until::EndOfInput) => {
                    self.scanner.skip_lines();
                    self.scanner.rest().is_empty()
                }
                Some(Until::Sentinel(words)) => self.sentinel(words, repeat.inline)?,
            };
            if is_over || rounds >= allowed.high {
                if is_over && allowed.contains(rounds) {
                    return self.check(id);
                }
                let found = format!(
                    "{}{}",
                    if is_over { "" } else { "more than " },
                    counted(rounds as usize, "round")
                );
                return Err(self.error(format!(
                    "{name} has {found}, expected {}..={}",
                    allowed.low, allowed.high
                )));
            }
            rounds += 1;
            self.claim(name, usize::from(rounds > allowed.low))?;
            self.scope.set_round(id, rounds as usize);
            self.items(body)?;
            self.scope.end_round(id);
        }
    }

    /// Takes the sentinel if it comes next.
    fn sentinel(&mut self, words: &[String], is_inline: bool) -> Result<bool> {
        self.scanner.skip_lines();
        if self.scanner.rest().is_empty() {
            return Err(self.missing(&"the sentinel", &quoted(words.join(" ").as_bytes())));
        }
        let mut ahead: Scanner<'_> = self.scanner.clone();
        let is_next = words
            .iter()
            .all(|word| ahead.token() == Some(word.as_bytes()))
            && (is_inline || ahead.at_line_end());
        if is_next {
            self.scanner = ahead;
        }
        Ok(is_next)
    }

    fn check(&self, id: FieldId) -> Result<()> {
        let Some(check) = self.scope.broken_check(id) else {
            return Ok(());
        };
        if self.scope.steps_left() < 0 {
            return Err(self.error(format!(
                "checking {} is past the limit of {MAX_STEPS} steps",
                check.text
            )));
        }
        let facts = facts(&self.scope, id, &check.condition);
        let but = if facts.is_empty() { "" } else { ", but " };
        Err(self.error(format!(
            "the input must have {}{but}{}",
            check.text,
            facts.join(" and ")
        )))
    }
}

/// The values that explain why `condition` fails, such as `n is 4`. For an `all`, those of its first
/// failing step.
fn facts(scope: &Scope<'_>, id: FieldId, condition: &Expr) -> Vec<String> {
    let is_loop = |node: &Expr| matches!(node, Expr::Loop(_));
    let mut broken = None;
    if condition.has(is_loop) {
        Rule::new(condition).split(scope, id, true, &mut |rule| {
            broken = broken
                .or_else(|| Some(rule).filter(|rule| !rule.context(scope).holds(rule.condition)));
        });
    }
    let rule = broken.unwrap_or(Rule::new(condition));
    let (format, context) = (scope.format, rule.context(scope));
    let fact = |node: &Expr| {
        // In a loop that was not unrolled, the variable has no single value to show.
        if rule.condition.has(is_loop) && node.has(|node| matches!(node, Expr::Variable(_))) {
            return None;
        }
        let (what, id) = match node {
            Expr::Total(_) => ("the sum".into(), None),
            Expr::Count(..) | Expr::Occurrences(..) => ("the count".into(), None),
            Expr::Counter(counter, _) => (format[format.counters[*counter]].name.clone(), None),
            Expr::Field(id) => (format[*id].name.clone(), Some(*id)),
            Expr::Previous(id) => (format!("the previous {}", format[*id].name), Some(*id)),
            Expr::Item(id, indices) if broken.is_some() => {
                let indices = indices
                    .iter()
                    .map(|index| Some(format!("[{}]", context.eval(index)?)));
                (
                    format[*id].name.clone() + &indices.collect::<Option<String>>()?,
                    Some(*id),
                )
            }
            Expr::Item(id, _) => (format!("that item of {}", format[*id].name), Some(*id)),
            _ => return None,
        };
        let value = context.eval(node)?;
        let spelt = match (node, id) {
            (Expr::Item(id, indices), _) => format[*id]
                .kind
                .domain_at(context.position(*id, indices)?)?
                .spell(value),
            (_, Some(id)) => format[id].kind.domain()?.spell(value),
            (_, None) => value.to_string(),
        };
        Some(format!("{what} is {}", escape_line(spelt)))
    };
    let mut facts = Vec::new();
    rule.condition
        .walk(&mut |node| facts.extend(fact(node).filter(|fact| !facts.contains(fact))));
    facts
}
