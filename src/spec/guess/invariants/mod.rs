//! Invariants: patterns that hold in every sample, but that a guessed description does not state.
//!
//! `views` turns each part of an input into a table of integers, and `patterns` lists the tests on
//! those. A pattern is an invariant if all the samples have it and scrambled copies of them do not.

mod patterns;
mod views;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::sample::{FEW, distinct_up_to};
use crate::spec::model::{Domain, Kind};
use crate::spec::{Format, Instance, Int};
use patterns::{Groups, Pattern, Scramble};
use views::{Subject, View};

#[derive(Debug, Clone)]
pub struct Invariant {
    subject: Subject,
    rule: Rule,
}

#[derive(Debug, Clone)]
enum Rule {
    Keeps(Pattern),
    /// Only these few integers occur, with gaps between them.
    Among(Vec<Int>),
}

impl Invariant {
    pub fn find(format: &Format, samples: &[Instance]) -> Vec<Self> {
        let mut invariants = Vec::new();
        for subject in Subject::all(format) {
            let views: Vec<_> = samples
                .iter()
                .flat_map(|sample| subject.views(format, sample))
                .collect();
            let is_invariant = |pattern: &&Pattern| {
                views.iter().all(pattern.holds) && is_significant(pattern, &views)
            };
            let groups = groups(format, &subject).into_iter().flatten();
            let patterns = groups
                .filter_map(|group| group.iter().find(is_invariant))
                .copied()
                .map(Rule::Keeps);
            let rules: Vec<_> = patterns
                .chain(choices(format, &subject, &views).map(Rule::Among))
                .collect();
            invariants.extend(rules.into_iter().map(|rule| Self {
                subject: subject.clone(),
                rule,
            }));
        }
        invariants
    }

    pub fn holds(&self, format: &Format, instance: &Instance) -> bool {
        self.subject
            .views(format, instance)
            .iter()
            .all(|view| match &self.rule {
                Rule::Keeps(pattern) => (pattern.holds)(view),
                Rule::Among(values) => view.items.iter().all(|item| values.contains(item)),
            })
    }

    /// The invariant as a clause, such as `a never rises`.
    pub fn wording(&self, format: &Format) -> String {
        let name = self.subject.name(format);
        match &self.rule {
            Rule::Keeps(pattern) => format!("{name} {}", pattern.wording),
            Rule::Among(values) => format!(
                "{name} is only ever {}",
                values
                    .iter()
                    .map(Int::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        }
    }
}

/// The patterns that make sense for the subject, and that its type does not already imply.
fn groups(format: &Format, subject: &Subject) -> Vec<Groups> {
    match subject {
        Subject::Integer(_) => vec![patterns::INTEGER],
        Subject::Rounds(_, fields) if fields.len() == 1 => vec![patterns::COLUMN],
        Subject::Rounds(..) => vec![patterns::PAIRS],
        Subject::Route(..) => vec![patterns::ROUTE],
        Subject::Field(id) => match &format[*id].kind {
            Kind::Row(row) if row.parents.is_some() || row.sorted => Vec::new(),
            Kind::Row(row) => match row.domain {
                Domain::Symbol(_) => vec![patterns::STRING],
                Domain::Int { .. } => vec![patterns::LIST],
                _ => Vec::new(),
            },
            Kind::Graph(graph) if graph.is_simple() => vec![patterns::GRAPH],
            Kind::Graph(_) => vec![patterns::LOOPLESS, patterns::GRAPH],
            _ => vec![patterns::GRID],
        },
    }
}

/// Whether scrambling the views breaks the pattern often enough to show that it is not there by chance.
fn is_significant(pattern: &Pattern, views: &[View]) -> bool {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let items = || views.iter().flat_map(|view| &view.items).copied();
    let whole = items().min().zip(items().max());
    let breaks = |view: &&View| {
        let mut copy = (*view).clone();
        match pattern.scramble {
            Scramble::Shuffled => copy.items.shuffle(&mut random),
            Scramble::ShuffledBetweenEnds => {
                copy.items.shuffle(&mut random);
                for end in [view.ends.0, view.ends.1]
                    .into_iter()
                    .filter(|end| *end < view.items.len())
                {
                    copy.items[end] = view.items[end];
                }
            }
            Scramble::Redrawn => {
                let own = view
                    .items
                    .iter()
                    .copied()
                    .min()
                    .zip(view.items.iter().copied().max());
                let (low, high) = own
                    .filter(|(low, high)| low < high && view.items.len() > 4)
                    .or(whole)
                    .unwrap_or_default();
                copy.items.fill_with(|| random.random_range(low..=high));
            }
        }
        !(pattern.holds)(&copy)
    };
    views
        .iter()
        .filter(breaks)
        .take(pattern.min_violations)
        .count()
        == pattern.min_violations
}

/// The integers of a subject, if they are a few that keep recurring, such as -1 and 1.
fn choices(format: &Format, subject: &Subject, views: &[View]) -> Option<Vec<Int>> {
    let (Subject::Field(id) | Subject::Integer(id)) = subject else {
        return None;
    };
    let is_free = |domain: &Domain| matches!(domain, Domain::Int { low, high, .. } if low.fields().is_empty() && high.fields().is_empty());
    let kind = &format[*id].kind;
    let items = || views.iter().flat_map(|view| &view.items).copied();
    let values = distinct_up_to(items(), 6)
        .filter(|_| !matches!(kind, Kind::Graph(_)) && kind.domain().is_some_and(is_free))?;
    let has_gaps = values.windows(2).any(|pair| pair[1] - pair[0] > 1);
    (has_gaps && items().count() > FEW.max(5 * values.len())).then_some(values)
}
