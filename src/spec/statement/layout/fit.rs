//! Reads the samples by a layout, which tells whether it fits and what each field holds.

use super::{Count, Field, INDEX, Layout, Node, Slot};
use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::page::Sample;
use crate::spec::statement::phrases::Cue;

struct Reader<'a> {
    layout: &'a mut Layout,
    lines: Vec<Vec<&'a str>>,
    at: usize,
    index: i128,
    /// How many fields there are up to the end of the furthest line that was tried.
    reached: usize,
    /// Whether a value that the statement seems to call a number may be a word.
    is_lenient: bool,
}

/// How far a layout got before a sample broke it.
pub struct Misfit {
    pub lines: usize,
    pub fields: usize,
}

/// The layout with each field's words in the samples, if all of them fit.
pub fn fitted(mut layout: Layout, samples: &[Sample], is_lenient: bool) -> Result<Layout, Misfit> {
    let (body, mut fitted, mut reached) = (layout.body.clone(), 0, 0);
    for sample in samples {
        let lines = sample
            .input
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>());
        let lines = lines.filter(|words| !words.is_empty()).collect();
        let mut reader = Reader {
            layout: &mut layout,
            lines,
            at: 0,
            index: 1,
            reached,
            is_lenient,
        };
        let fits = reader.nodes(&body).is_some() && reader.at == reader.lines.len();
        fitted += reader.at;
        reached = reader.reached;
        if !fits {
            return Err(Misfit {
                lines: fitted,
                fields: reached,
            });
        }
    }
    // Any line is a text, so that reading is taken only for lines with words in them.
    let is_numeric = |field: &Field| !field.words().any(|it| it.contains(char::is_alphabetic));
    match (layout.fields.iter()).any(|field| field.is_line && is_numeric(field)) {
        true => Err(Misfit {
            lines: 0,
            fields: reached,
        }),
        false => Ok(layout),
    }
}

impl Reader<'_> {
    fn size(&self, count: &Expr) -> Option<usize> {
        let of = |var: &Var| match var.base.as_str() {
            INDEX => Some(self.index),
            name => self.layout.fields[self.layout.id(name)?]
                .seen
                .last()?
                .first()?
                .parse()
                .ok(),
        };
        count.value(&of)?.try_into().ok()
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Line(slots) => self.line(slots)?,
                Node::Either(lines) => {
                    let ids = lines.iter().flatten().filter_map(Slot::field);
                    self.reached = ids.map(|id| id + 1).fold(self.reached, usize::max);
                    let first = Slot::Word(self.lines.get(self.at)?[0].to_owned());
                    self.line(lines.iter().find(|slots| slots.first() == Some(&first))?)?;
                }
                Node::Repeat(repeat) => {
                    let rounds = match &repeat.count {
                        // Only a round of empty lists takes no line, and samples have few of those.
                        Count::Of(count) => self
                            .size(count)
                            .filter(|it| *it <= self.lines.len() + 100)?,
                        _ => self.lines.len() + 1,
                    };
                    for round in 0..rounds {
                        let line = self.lines.get(self.at);
                        match &repeat.count {
                            Count::Unstated if line.is_none() && round > 0 => break,
                            Count::Until(last) if line?.join(" ") == *last => {
                                self.at += 1;
                                break;
                            }
                            _ => self.index = repeat.first + round as i128,
                        }
                        self.nodes(&repeat.body)?;
                    }
                }
            }
        }
        Some(())
    }

    fn line(&mut self, slots: &[Slot]) -> Option<()> {
        let last = slots.iter().filter_map(Slot::field).next_back();
        self.reached = self.reached.max(last.map_or(0, |id| id + 1));
        let words = self.lines.get(self.at).cloned().unwrap_or_default();
        let mut rest = words.as_slice();
        for slot in slots {
            let id = match slot {
                Slot::Field(id) => *id,
                Slot::Word(word) => {
                    rest = rest.strip_prefix(&[word.as_str()])?;
                    continue;
                }
            };
            let field = &self.layout.fields[id];
            if field.is_line {
                let text = rest.join(" ");
                let is_text = !text.is_empty() && slots.last() == Some(slot);
                is_text.then(|| self.layout.fields[id].seen.push(vec![text]))?;
                rest = &[];
                continue;
            }
            let size = match &field.length {
                None => 1,
                Some(Count::Of(length)) => self.size(length)?,
                Some(_) => rest.len().max(1),
            };
            let (own, others) =
                rest.split_at_checked(if field.is_joined { size.min(1) } else { size })?;
            let is_numeric = |word: &&str| {
                word.starts_with(|it: char| it.is_ascii_digit() || "-+.".contains(it))
            };
            let is_misnamed =
                matches!(field.noun, Some(Cue::Integer | Cue::Real)) && !own.iter().all(is_numeric);
            // In "integers x and c", c may be a letter.
            let is_named = field.var.is_some() && slots.len() > 1;
            let may_be_word = self.is_lenient && (is_named || self.layout.fields.len() == 1);
            if (field.is_joined && own.iter().any(|word| word.len() != size))
                || (is_misnamed && !may_be_word)
            {
                return None;
            }
            let mut sizes = if field.seen.is_empty() {
                (0..id).collect()
            } else {
                field.sized_by.clone()
            };
            let length = own.first().map(|word| word.len().to_string());
            sizes.retain(|other| {
                self.layout.fields[*other]
                    .seen
                    .last()
                    .is_some_and(|last| last.len() == 1 && last.first() == length.as_ref())
            });
            self.layout.fields[id].sized_by = sizes;
            self.layout.fields[id].noun.take_if(|_| is_misnamed);
            self.layout.fields[id]
                .seen
                .push(own.iter().map(|word| (*word).to_owned()).collect());
            rest = others;
        }
        // An empty list takes no line.
        if rest.len() < words.len() {
            return rest.is_empty().then(|| self.at += 1);
        }
        Some(())
    }
}
