//! The layout that prose gives: clauses become lines, which are then grouped into repeats.

use super::clauses::{Clause, Opener};
use super::forms::Form;
use super::groups::Group;
use super::{Choices, Count, Layout, Node, Repeat, Slot};
use crate::spec::statement::formula::Expr;
use crate::spec::statement::page::Page;
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Sentence};

/// A line, or a run of like lines, with the clauses that speak of it.
pub(super) struct Entry<'a> {
    opener: &'a Opener,
    pub(super) clauses: Vec<&'a Clause>,
    /// The clause that says most of its values.
    pub(super) content: &'a Clause,
    /// Clauses that add values to the end of the line.
    pub(super) rest: Vec<&'a Clause>,
}

pub(super) struct Builder<'a> {
    pub(super) layout: Layout,
    pub(super) sentences: &'a [Sentence],
    forms: &'a [Vec<Form>],
    pub(super) choices: &'a mut Choices,
    /// The integers that may count something, the latest last.
    pub(super) sizes: Vec<Expr>,
}

pub(super) fn has_names(clause: &Clause) -> bool {
    clause.groups.iter().any(|group| !group.names.is_empty())
}

pub(super) fn detail(clause: &Clause) -> u8 {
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
        if clause.is_aside && !entries.is_empty() && !choices.departs() {
            continue;
        }
        let new = Entry {
            opener: &clause.opener,
            clauses: vec![clause],
            content: clause,
            rest: Vec::new(),
        };
        let Some(last) = entries.last_mut() else {
            let is_scene = clauses
                .iter()
                .any(|it| it.opener == Opener::Line && has_names(it));
            if clause.opener != Opener::Nothing || is_scene == choices.departs() {
                entries.push(new);
            }
            continue;
        };
        let is_run = matches!(
            last.opener,
            Opener::Lines(_) | Opener::FromLine | Opener::EachLine
        );
        let is_same_sentence = last.content.sentence == clause.sentence;
        let continues = match &clause.opener {
            Opener::EachLine => {
                is_run && !(has_names(last.content) && has_names(clause) && !choices.departs())
            }
            // "From the second line, on n lines".
            Opener::Lines(_)
                if !matches!(last.opener, Opener::Lines(_))
                    && is_same_sentence
                    && !has_names(last.content) =>
            {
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
            Opener::FromLine => false,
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
    choices.first_field = 0;
    let has_tests = says(Cue::TestCount) || says(Cue::EachTest);
    let runs_to_end = match says(Cue::Terminator) {
        true => !choices.departs(),
        false => choices.may_guess && has_tests && choices.departs(),
    };
    if runs_to_end {
        let last_line = page
            .samples
            .first()
            .and_then(|sample| sample.input.lines().last());
        let words: Vec<_> = last_line?.split_whitespace().collect();
        let is_named = |word: &str| page.input.iter().any(|block| block.text().contains(word));
        let is_sentinel = words.iter().all(|word| ["0", "-1"].contains(word))
            || matches!(words[..], [word] if word.parse::<f64>().is_err() && is_named(word));
        let count = if is_sentinel != choices.departs() {
            Count::Until(words.join(" "))
        } else {
            Count::Unstated
        };
        let is_open = |node: &Node| matches!(node, Node::Repeat(it) if it.count == Count::Unstated);
        let likeliest = body.iter().position(is_open).unwrap_or(0);
        let start = (likeliest + choices.pick(body.len())).checked_rem(body.len())?;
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
            self.choices.first_field = self.layout.fields.len();
            let explains = |clause: &&&Clause| {
                clause.opener != Opener::Nothing
                    && (clause.opener != Opener::EachLine
                        || !clause.groups.is_empty()
                        || entry.clauses.len() == 1)
            };
            let used = entry
                .clauses
                .iter()
                .filter(explains)
                .chain([&entry.content])
                .chain(&entry.rest);
            self.layout.used.extend(used.map(|clause| clause.sentence));
            let is_vague = detail(entry.content) == 0;
            let count = match entry.opener {
                Opener::Lines(Expr::Int(1)) | Opener::Line | Opener::Nothing => None,
                // Authors who number their lines are often one or two out.
                Opener::Lines(count) if count.offset().1 != 0 && self.choices.departs() => {
                    Some(Count::Of(self.count(count.offset().0)?))
                }
                Opener::Lines(count) if let Some(count) = self.count(count) => {
                    Some(Count::Of(count))
                }
                // A count that is not in the input is as good as none.
                Opener::Lines(_) if !self.choices.may_guess => return None,
                Opener::Lines(_) | Opener::EachLine | Opener::FromLine => {
                    let mut counts: Vec<_> = self
                        .sizes
                        .iter()
                        .rev()
                        .cloned()
                        .map(Count::Of)
                        .map(Some)
                        .collect();
                    let has_end = self.sentences.iter().any(|it| it.has(Cue::Terminator));
                    let open = Some(Count::Unstated);
                    counts.extend((has_end && rest.is_empty()).then(|| open.clone()));
                    counts.push(None);
                    counts.extend((self.choices.may_guess || has_end).then_some(open));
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
                [Node::Line(_), Node::Line(_), ..]
                    if is_fixed
                        && (has_names(entry.content)
                            || count == Count::Of(Expr::Int(body.len() as i128))) =>
                {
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
    pub(super) fn count(&mut self, count: &Expr) -> Option<Expr> {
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
}
