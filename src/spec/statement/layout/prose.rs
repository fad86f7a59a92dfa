//! The layout that prose gives: clauses become lines, which are then grouped into repeats.

use super::clauses::{Clause, Group, Opener, is_indexed};
use super::forms::Form;
use super::{Choices, Count, Field, Layout, Node, Repeat, Slot};
use crate::spec::statement::formula::Expr;
use crate::spec::statement::page::Page;
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Sentence, Token};

/// The most values on a line that are told apart, where the statement gives them no names.
const MAX_UNNAMED: i128 = 4;

/// A line, or a run of like lines, with the clauses that speak of it.
struct Entry<'a> {
    opener: &'a Opener,
    clauses: Vec<&'a Clause>,
    /// The clause that says most of its values.
    content: &'a Clause,
    /// Clauses that add values to the end of the line.
    rest: Vec<&'a Clause>,
}

struct Builder<'a> {
    layout: Layout,
    sentences: &'a [Sentence],
    forms: &'a [Vec<Form>],
    choices: &'a mut Choices,
    /// The integers that may count something, the latest last.
    sizes: Vec<Expr>,
}

fn has_names(clause: &Clause) -> bool {
    clause.groups.iter().any(|group| !group.names.is_empty())
}

fn detail(clause: &Clause) -> u8 {
    let has_count = clause.groups.iter().any(|group| group.count.is_some());
    u8::from(!clause.groups.is_empty()) + u8::from(has_count) + 2 * u8::from(has_names(clause))
}

fn entries<'a>(
    sentences: &[Sentence],
    clauses: &'a [Clause],
    choices: &mut Choices,
) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    for clause in clauses {
        let new = Entry {
            opener: &clause.opener,
            clauses: vec![clause],
            content: clause,
            rest: Vec::new(),
        };
        let Some(last) = entries.last_mut() else {
            if clause.opener != Opener::Nothing || has_names(clause) || !choices.departs() {
                entries.push(new);
            }
            continue;
        };
        let is_run = matches!(last.opener, Opener::Lines(_) | Opener::EachLine);
        let is_same_sentence = last.content.sentence == clause.sentence;
        let continues = match &clause.opener {
            Opener::EachLine => {
                is_run && !(has_names(last.content) && has_names(clause) && !choices.departs())
            }
            // "From the second line, on n lines".
            Opener::Lines(_) if !is_run && is_same_sentence && !has_names(last.content) => {
                (detail(last.content) < 2 || choices.departs()) && {
                    last.opener = &clause.opener;
                    true
                }
            }
            Opener::Lines(_) => {
                clause.opener == *last.opener
                    && !has_names(last.content)
                    && has_names(clause)
                    && choices.departs()
            }
            Opener::Line => is_run && is_same_sentence && detail(last.content) == 0,
            Opener::Nothing
                if detail(clause) > detail(last.content) && !has_names(last.content) =>
            {
                !choices.departs()
            }
            Opener::Nothing => {
                let goes_on = sentences[clause.sentence].has(Cue::Then);
                let is_list =
                    |group: &Group| group.count.is_some() && (goes_on || !group.names.is_empty());
                // It is a line of its own, the rest of the last line, or no line at all.
                let mut readings = vec![Some(false), Some(true), None];
                readings.rotate_right(usize::from(!clause.groups.iter().any(is_list)));
                match choices.among(readings).flatten() {
                    Some(false) => false,
                    on_last => {
                        last.rest.extend(on_last.map(|_| clause));
                        continue;
                    }
                }
            }
        };
        if !continues {
            entries.push(new);
            continue;
        }
        last.clauses.push(clause);
        if detail(clause) > detail(last.content) {
            last.content = clause;
        }
    }
    entries
}

pub fn layout(
    page: &Page,
    sentences: &[Sentence],
    clauses: &[Clause],
    forms: &[Vec<Form>],
    choices: &mut Choices,
) -> Option<Layout> {
    let says = |cue: Cue| {
        sentences
            .iter()
            .any(|it| it.section == Section::Input && it.has(cue))
    };
    let entries = entries(sentences, clauses, choices);
    let mut builder = Builder {
        layout: Layout::default(),
        sentences,
        forms,
        choices,
        sizes: Vec::new(),
    };
    let mut body = builder.nodes(&entries)?;
    let Builder {
        mut layout,
        choices,
        ..
    } = builder;
    let has_tests = says(Cue::TestCount) || says(Cue::EachTest);
    if says(Cue::Terminator) && !choices.departs() {
        let last_line = page
            .samples
            .first()
            .and_then(|sample| sample.input.lines().last());
        let words: Vec<_> = last_line?.split_whitespace().collect();
        let is_sentinel = words.iter().all(|word| ["0", "-1"].contains(word))
            || words.len() == 1 && words[0].parse::<f64>().is_err();
        let count = if is_sentinel != choices.departs() {
            Count::Until(words.join(" "))
        } else {
            Count::Unstated
        };
        let start = choices.pick(body.len());
        let rest = match body.split_off(start).as_slice() {
            [
                Node::Repeat(Repeat {
                    count: Count::Unstated,
                    body,
                    ..
                }),
            ] => body.clone(),
            rest => rest.to_vec(),
        };
        body.push(Repeat::tests(count, rest));
    } else if let [Node::Line(slots), rest @ ..] = body.as_mut_slice()
        && let ([Slot::Field(id), ..], false) = (slots.as_slice(), rest.is_empty())
    {
        let count = Count::Of(Expr::name(&layout.fields[*id].name));
        match rest {
            [Node::Repeat(only)] if only.count == count => only.is_tests = has_tests,
            _ if has_tests != choices.departs() => {
                let rest = body.split_off(1);
                body.push(Repeat::tests(count, rest));
            }
            _ => {}
        }
    }
    layout.body = body;
    Some(layout)
}

impl Builder<'_> {
    fn nodes(&mut self, mut entries: &[Entry]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some((entry, rest)) = entries.split_first() {
            entries = rest;
            self.layout.used.extend(
                entry
                    .clauses
                    .iter()
                    .chain(&entry.rest)
                    .map(|clause| clause.sentence),
            );
            let is_vague = detail(entry.content) == 0;
            let count = match entry.opener {
                Opener::Lines(Expr::Int(1)) | Opener::Line | Opener::Nothing => None,
                // "From the second line to line n + 1" is n lines.
                Opener::Lines(count) if count.offset().1 == 1 && self.choices.departs() => {
                    Some(Count::Of(self.count(&count.plus(-1))?))
                }
                Opener::Lines(count) => Some(Count::Of(self.count(count)?)),
                Opener::EachLine => {
                    let mut counts: Vec<_> = self
                        .sizes
                        .iter()
                        .rev()
                        .cloned()
                        .map(Count::Of)
                        .map(Some)
                        .collect();
                    counts.extend([None, Some(Count::Unstated)]);
                    self.choices.among(counts)?
                }
            };
            // "The input has two lines" only announces what follows.
            let is_fixed = !matches!(&count, Some(Count::Of(count)) if count.constant().is_none());
            let announces = is_vague && is_fixed && (!rest.is_empty() || !nodes.is_empty());
            if !has_names(entry.content) && announces != self.choices.departs() {
                continue;
            }
            let sizes = self.sizes.len();
            let Some(count) = count else {
                nodes.extend(self.line(entry, None)?);
                continue;
            };
            let is_next_line = rest
                .first()
                .is_some_and(|next| *next.opener == Opener::Line);
            let body = if !self.forms.is_empty()
                && rest.iter().all(|it| !has_names(it.content)) != self.choices.departs()
            {
                self.forms_of(&mut entries)?
            } else if !has_names(entry.content)
                && is_next_line
                && is_vague != self.choices.departs()
            {
                // The lines of each round are described one by one.
                let lengths = [2, 1, 3, 4]
                    .into_iter()
                    .filter(|length| *length <= rest.len());
                let (round, after) = rest.split_at(self.choices.among(lengths.collect())?);
                entries = after;
                self.nodes(round)?
            } else {
                self.line(entry, Some(&count))?
            };
            match body.as_slice() {
                // "The next three lines hold a, b and c" gives one line to each.
                [Node::Line(_), Node::Line(_), ..] if is_fixed && has_names(entry.content) => {
                    nodes.extend(body)
                }
                _ => {
                    self.sizes.truncate(sizes);
                    let count = match (count, body.len()) {
                        (Count::Of(Expr::Binary(lines, '*', rounds)), length)
                            if *lines == Expr::Int(length as i128) && length > 1 =>
                        {
                            Count::Of(*rounds)
                        }
                        (count, _) => count,
                    };
                    nodes.push(Repeat::node(count, body));
                }
            }
        }
        Some(nodes)
    }

    /// A count, whose variable may be the name of a value that was introduced without one.
    fn count(&mut self, count: &Expr) -> Option<Expr> {
        self.layout.count(count).or_else(|| {
            let unnamed = self
                .layout
                .fields
                .iter_mut()
                .rfind(|it| it.var.is_none() && it.length.is_none() && !it.is_text())?;
            unnamed.var = count.vars().first().copied().cloned();
            self.layout.count(count)
        })
    }

    /// The queries' forms, which leave nothing for the remaining clauses to say.
    fn forms_of(&mut self, entries: &mut &[Entry]) -> Option<Vec<Node>> {
        if !entries.is_empty() && !self.choices.departs() {
            *entries = &[];
        }
        Some(vec![self.layout.either(self.forms, self.choices)?])
    }

    /// The lines of an entry, or those of one round if it has `rounds`.
    fn line(&mut self, entry: &Entry, rounds: Option<&Count>) -> Option<Vec<Node>> {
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
    fn slots(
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
        let mut described_to = clause.tokens.start;
        for group in groups {
            if (group.names.is_empty() || group.count.is_none())
                && groups.len() > 1
                && self.choices.departs()
            {
                continue;
            }
            for (mut field, at) in self.fields(group, rounds)? {
                let sentence = &self.sentences[clause.sentence];
                field.noun = field.noun.or(group.noun);
                field.source.clone_from(&sentence.text);
                field.mentions = vec![(clause.sentence, group.at), (clause.sentence, at)];
                let is_own = sentence.is_head_final && has_names(clause);
                for part in about {
                    let own = if is_own {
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
                described_to = at;
                let is_size = field.length.is_none() && !field.is_text();
                let is_item = field.var.as_ref().is_some_and(is_indexed);
                let id = self.layout.add(field, is_item);
                if is_size {
                    self.sizes.push(Expr::name(&self.layout.fields[id].name));
                }
                slots.push(Slot::Field(id));
            }
        }
        Some(slots)
    }

    /// The fields of a group, each with the token that stands for it.
    fn fields(&mut self, group: &Group, rounds: Option<&Count>) -> Option<Vec<(Field, usize)>> {
        let count = group.count.as_ref().and_then(|count| self.count(count));
        let fixed = count.as_ref().and_then(Expr::constant);
        let mut fields = Vec::new();
        for (name, at) in &group.names {
            fields.push((self.layout.field(name)?, *at));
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
        if field.length.is_none() && !is_counted {
            let is_item = field
                .var
                .as_ref()
                .is_some_and(|var| is_indexed(var) && (rounds.is_none() || var.indices.len() > 1));
            let is_scalar = count.is_none() && !is_item;
            // A count of symbols that the input does not give is a string's length.
            let is_string = group.count.is_some() && count.is_none();
            if !is_string && is_scalar == self.choices.departs() {
                field.length = Some(match count {
                    Some(count) => Count::Of(count),
                    None => self.guessed_length(field, rounds)?,
                });
            }
        }
        // Only the samples may tell how many values a line has.
        if field.length.is_none()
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
        if field.length.is_some() {
            let is_likely = field.is_joined || group.noun == Some(Cue::Character);
            field.is_joined = is_likely != self.choices.departs();
        }
        Some(fields)
    }

    fn guessed_length(&mut self, field: &mut Field, rounds: Option<&Count>) -> Option<Count> {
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
        lengths.push(Count::Unstated);
        let at = self.choices.pick(lengths.len());
        field.is_guessed = at >= stated;
        lengths.into_iter().nth(at)
    }
}
