//! The fields of one line that prose describes.

use super::clauses::Clause;
use super::groups::{Group, is_indexed};
use super::prose::{Builder, Entry, detail, has_names};
use super::scanner::is_joiner;
use super::{Count, Field, Node, Repeat, Slot};
use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::phrases::{Cue, Signal};
use crate::spec::statement::sentence::{Section, Token};

/// The most values on a line that are told apart, where the statement gives them no names.
const MAX_UNNAMED: i128 = 4;

/// Whether the field has a letter that is kept for sizes, and so is no list.
fn is_size_name(field: &Field) -> bool {
    let is_kept = |var: &Var| {
        var.indices.is_empty() && ["n", "m", "k", "t", "q"].contains(&var.base.as_str())
    };
    field.var.as_ref().is_some_and(is_kept)
}

impl Builder<'_> {
    /// The lines of an entry, or those of one round if it has `rounds`.
    pub(super) fn line(&mut self, entry: &Entry, rounds: Option<&Count>) -> Option<Vec<Node>> {
        let mut slots = self.slots(entry.content, &entry.clauses, rounds)?;
        for clause in &entry.rest {
            slots.extend(self.slots(clause, &[clause], rounds)?);
        }
        Some(match slots.as_slice() {
            // The items of a list may each have a line.
            [Slot::Field(id)]
                if self.layout.fields[*id].length.is_some() && self.choices.departs() =>
            {
                let field = &mut self.layout.fields[*id];
                field.is_joined = false;
                let count = field.length.take()?;
                let first = field.first.unwrap_or(1);
                vec![Node::Repeat(Repeat {
                    count,
                    first,
                    is_tests: false,
                    body: vec![Node::Line(slots)],
                })]
            }
            [_, _, ..] if self.choices.departs() => slots
                .into_iter()
                .map(|slot| Node::Line(vec![slot]))
                .collect(),
            _ => vec![Node::Line(slots)],
        })
    }

    /// The values that a clause introduces, of which the clauses `about` also speak.
    pub(super) fn slots(
        &mut self,
        clause: &Clause,
        about: &[&Clause],
        rounds: Option<&Count>,
    ) -> Option<Vec<Slot>> {
        let mut slots = Vec::new();
        let bare = [Group {
            at: clause.tokens.start,
            ..Group::default()
        }];
        let groups = if clause.groups.is_empty() {
            &bare[..]
        } else {
            &clause.groups
        };
        let is_of_edge = about
            .iter()
            .any(|part| self.sentences[part.sentence].signals(Signal::Edges));
        // An edge that is not spelt out is a pair of vertices.
        let pair = [Group {
            count: Some(Expr::Int(2)),
            ..bare[0].clone()
        }];
        let groups =
            if is_of_edge && rounds.is_some() && detail(clause) < 2 && !self.choices.departs() {
                &pair
            } else {
                groups
            };
        let mut described_to = clause.tokens.start;
        let likely = groups.iter().filter(|it| !it.is_doubtful).count();
        for group in groups {
            let may_lack = (group.names.is_empty() || group.count.is_none()) && likely > 1;
            if (may_lack || group.is_doubtful) && self.choices.departs() != group.is_doubtful {
                continue;
            }
            for (mut field, at) in self.fields(group, rounds)? {
                let sentence = &self.sentences[clause.sentence];
                field.noun = field.noun.or(group.noun);
                field.source.clone_from(&sentence.text);
                field.is_of_edge = is_of_edge;
                field.mentions = vec![(clause.sentence, group.at), (clause.sentence, at)];
                let is_own = sentence.is_head_final && has_names(clause);
                for part in about {
                    let own = if is_own && group.names.is_empty() && group.words.is_none() {
                        Some(described_to.min(at)..clause.tokens.end)
                    } else if is_own && !group.is_doubtful {
                        Some(described_to.min(at)..at)
                    } else {
                        group.words.clone()
                    };
                    let range = own
                        .filter(|_| std::ptr::eq(*part, clause))
                        .unwrap_or(part.tokens.clone());
                    field.nouns.extend(
                        self.sentences[part.sentence].tokens[range]
                            .iter()
                            .filter_map(|token| match token {
                                Token::Unknown(word) | Token::Thing(word) => Some(word.clone()),
                                _ => None,
                            }),
                    );
                }
                let is_size = field.length.is_none() && !field.is_text();
                let is_item = field.var.as_ref().is_some_and(is_indexed);
                let id = self.layout.add(field, is_item);
                if is_size {
                    self.sizes.push(Expr::name(&self.layout.fields[id].name));
                }
                slots.push(Slot::Field(id));
                // The words before "x, y" describe both.
                let next = group
                    .names
                    .iter()
                    .map(|(_, at)| *at)
                    .find(|next| *next > at);
                if !next.is_some_and(|next| sentence.tokens[at + 1..next].iter().all(is_joiner)) {
                    described_to = at;
                }
            }
        }
        Some(slots)
    }

    /// The fields of a group, each with the token that stands for it.
    pub(super) fn fields(
        &mut self,
        group: &Group,
        rounds: Option<&Count>,
    ) -> Option<Vec<(Field, usize)>> {
        let count = group.count.as_ref().and_then(|count| self.count(count));
        let fixed = count.as_ref().and_then(Expr::constant);
        let mut fields = Vec::new();
        for (name, at) in &group.names {
            // The last index of "m integers b_1, …, b_n" is a slip, and "characters s_1, …, s_n" need no n.
            let field = match (name, self.layout.field(name)) {
                (Expr::Sequence { last, .. }, field)
                    if field.is_none()
                        || (count.is_some()
                            && self.choices.may_guess
                            && self.choices.departs()) =>
                {
                    let is_text = count.is_none() && group.noun == Some(Cue::Character);
                    (is_text || count.is_some()).then(|| Field {
                        var: Some(if is_text {
                            Var::plain(&last.base)
                        } else {
                            last.any_item()
                        }),
                        noun: is_text.then_some(Cue::String),
                        ..Field::default()
                    })
                }
                (_, field) => field,
            };
            fields.push((field?, *at));
        }
        if fields.is_empty() {
            let copies = fixed.filter(|count| {
                (1..=MAX_UNNAMED).contains(count) && group.noun != Some(Cue::Character)
            });
            fields = vec![(Field::default(), group.at); copies.unwrap_or(1) as usize];
        }
        let is_counted = fixed == Some(fields.len() as i128);
        let [(field, _)] = fields.as_mut_slice() else {
            return Some(fields);
        };
        let may_be_line = field.length.is_none()
            && !matches!(group.noun, Some(Cue::Integer | Cue::Real))
            && (count.is_none() || is_counted);
        let speaks_of_text = (self.sentences.iter())
            .any(|it| it.section == Section::Input && it.signals(Signal::Text));
        if may_be_line && speaks_of_text && self.choices.departs() {
            field.is_line = true;
            return Some(fields);
        }
        if field.length.is_none() && !is_counted {
            let is_item = field
                .var
                .as_ref()
                .is_some_and(|var| is_indexed(var) && (rounds.is_none() || var.indices.len() > 1));
            let is_scalar = count.is_none() && !is_item;
            // A count of symbols that the input does not give is a string's length.
            let is_string = group.count.is_some() && count.is_none();
            // A count of numbers that it does not give is the length of their line.
            if is_string && group.noun == Some(Cue::Integer) && self.choices.may_guess {
                field.length = Some(Count::Unstated);
                field.counted_by.clone_from(&group.count);
            } else if !(is_string || is_scalar && is_size_name(field))
                && is_scalar == self.choices.departs()
            {
                field.length = Some(match count {
                    Some(count) => Count::Of(count),
                    None => self.guessed_length(field, rounds)?,
                });
            }
        }
        // Only the samples may tell how many values a line has.
        if self.choices.may_guess
            && field.length.is_none()
            && group.count.is_none()
            && group.names.is_empty()
            && group.words.is_none()
        {
            let copies = 1 + self.choices.pick(MAX_UNNAMED as usize);
            if copies > 1 {
                return Some(vec![
                    (
                        Field {
                            is_guessed: true,
                            ..Field::default()
                        },
                        group.at
                    );
                    copies
                ]);
            }
        }
        // "n lines hold n integers" may mean one on each.
        if field.length.is_some() && field.length.as_ref() == rounds && self.choices.departs() {
            field.length = None;
        }
        // Words of no stated number are a line of text.
        if field.length == Some(Count::Unstated) && may_be_line && !self.choices.departs() {
            (field.length, field.is_line) = (None, true);
        }
        if field.length.is_some() {
            let is_likely = field.is_joined || group.noun == Some(Cue::Character);
            field.is_joined = is_likely != self.choices.departs();
        }
        Some(fields)
    }

    pub(super) fn guessed_length(
        &mut self,
        field: &mut Field,
        rounds: Option<&Count>,
    ) -> Option<Count> {
        let mut lengths: Vec<_> = self
            .sizes
            .iter()
            .rev()
            .take(4)
            .cloned()
            .map(Count::Of)
            .collect();
        lengths.sort_by_key(|length| Some(length) == rounds);
        let stated = lengths.len();
        lengths.extend(self.choices.may_guess.then_some(Count::Unstated));
        let at = self.choices.pick(lengths.len());
        field.is_guessed = at >= stated;
        lengths.into_iter().nth(at)
    }
}
