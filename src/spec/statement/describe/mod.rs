//! The last stage: a layout and facts become a description, which the real parser and the samples check.

mod bounds;
mod graphs;
mod kinds;
mod requirements;
mod speller;
mod texts;
mod types;
mod writer;

use std::collections::BTreeSet;

use super::facts::{Claim, Fact, Facts, Weight};
use super::layout::{Field, FieldId, Layout};
use super::page::Sample;
use super::phrases::Cue;
use crate::spec::Format;
use graphs::Graph;
use kinds::Kind;

/// Each fact may cost a pass over the samples.
const MAX_FACTS: usize = 200;

pub struct Description {
    pub text: String,
    /// The sentences whose facts it lacks.
    pub unread: BTreeSet<usize>,
    /// What it had to guess, each with the words that introduce the field.
    pub guesses: Vec<String>,
}

/// One attempt at a description.
struct Draft<'a> {
    layout: &'a Layout,
    facts: Vec<Fact>,
    kinds: Vec<Kind>,
    graphs: Vec<Graph>,
    /// The fields that have a repeat to themselves, and are written as a column or a grid.
    columns: Vec<FieldId>,
    /// The facts that the text holds so far.
    placed: BTreeSet<usize>,
    /// The words that the line being written came from.
    sources: Vec<String>,
    guesses: Vec<String>,
}

pub fn describe(layout: &Layout, facts: &Facts, samples: &[Sample]) -> Option<Description> {
    let attempt = |facts: &[Fact]| {
        let description = Draft::new(layout, facts).write()?;
        let format = Format::parse(&description.text).ok()?;
        let fits = samples
            .iter()
            .all(|sample| format.read(sample.input.as_bytes()).is_ok());
        fits.then_some(description)
    };
    let (all, excess) = facts.all.split_at(facts.all.len().min(MAX_FACTS));
    let mut refused: Vec<&Fact> = excess.iter().collect();
    let mut description = attempt(all);
    if description.is_none() {
        // Keep each fact that the parser and the samples accept beside those before it.
        let mut kept = Vec::new();
        description = attempt(&kept);
        for fact in all {
            kept.push(fact.clone());
            if let Some(better) = attempt(&kept) {
                description = Some(better);
                continue;
            }
            refused.push(fact);
            kept.pop();
            // An alphabet that lacks a symbol of the samples is still the best start for a guess.
            if matches!(fact.claim, Claim::Symbols { .. }) && fact.weight != Weight::Fallback {
                kept.push(Fact {
                    weight: Weight::Fallback,
                    ..fact.clone()
                });
                match attempt(&kept) {
                    Some(better) => description = Some(better),
                    None => drop(kept.pop()),
                }
            }
        }
    }
    let mut description = description?;
    let firm = refused.iter().filter(|fact| fact.weight == Weight::Firm);
    description
        .unread
        .extend(firm.flat_map(|fact| &fact.sentences).chain(&facts.unread));
    Some(description)
}

impl<'a> Draft<'a> {
    fn new(layout: &'a Layout, facts: &[Fact]) -> Self {
        let kinds: Vec<_> = (0..layout.fields.len())
            .map(|id| kinds::of(layout, id, facts))
            .collect();
        let mut draft = Self {
            layout,
            facts: facts
                .iter()
                .flat_map(|fact| kinds::restated(layout, &kinds, fact))
                .collect(),
            kinds,
            graphs: Vec::new(),
            columns: Vec::new(),
            placed: BTreeSet::new(),
            sources: Vec::new(),
            guesses: Vec::new(),
        };
        // No number starts with a zero, though a string of digits could.
        for (id, field) in layout.fields.iter().enumerate() {
            let claim = Claim::Is(id, Cue::NoLeadingZero);
            if draft.kinds[id] == Kind::Digits
                && !draft.states(&claim)
                && (field.var.is_some() || field.sized_by.is_empty())
                && field
                    .words()
                    .all(|word| word == "0" || !word.starts_with('0'))
            {
                draft.facts.push(Fact {
                    claim,
                    weight: Weight::Hint,
                    sentences: Vec::new(),
                    source: field.source.clone(),
                });
            }
        }
        draft.survey(&layout.body);
        draft
    }

    fn field(&self, id: FieldId) -> &'a Field {
        &self.layout.fields[id]
    }

    /// Notes that the line being written holds a fact.
    fn place(&mut self, fact: usize) {
        self.placed.insert(fact);
        self.sources.push(self.facts[fact].source.clone());
    }

    /// Places every claim of which `read` makes something, and returns the first such thing.
    fn take<T>(&mut self, read: impl Fn(&Claim) -> Option<T>) -> Option<T> {
        let mut first = None;
        for at in 0..self.facts.len() {
            if self.facts[at].weight != Weight::Fallback
                && let Some(found) = read(&self.facts[at].claim)
            {
                self.place(at);
                first = first.or(Some(found));
            }
        }
        first
    }

    fn takes(&mut self, wanted: &Claim) -> bool {
        self.take(|claim| (claim == wanted).then_some(())).is_some()
    }

    fn states(&self, wanted: &Claim) -> bool {
        self.facts
            .iter()
            .any(|fact| fact.weight != Weight::Fallback && fact.claim == *wanted)
    }

    /// Notes that the samples, not the statement, gave something of a field.
    fn guess(&mut self, id: FieldId, what: &str) {
        let field = self.field(id);
        let remark = format!("{what} of {} is a guess", field.name);
        self.guesses.push(format!("{} [{remark}]", field.source));
        self.sources.push(format!("check: {remark}"));
    }
}
