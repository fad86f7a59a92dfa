//! The promises that a statement makes outside its input section.
//!
//! Most of a legend is about the task, so a sentence counts only if it promises outright, or if it
//! presents the data and says something of their structure.

use super::names::Names;
use super::{Claim, Fact, Facts, Weight, reader};
use crate::spec::statement::formula::{Expr, Op};
use crate::spec::statement::phrases::{Cue, Signal};
use crate::spec::statement::sentence::{Section, Sentence, Token};

/// Structure that random inputs lack.
const ORDERS: [Cue; 6] = [
    Cue::Distinct,
    Cue::Permutation,
    Cue::Increasing,
    Cue::NonDecreasing,
    Cue::Decreasing,
    Cue::NonIncreasing,
];

pub fn read(names: &Names, sentences: &[Sentence], facts: &mut Facts) {
    // A section of constraints is meant to hold all of them.
    let has_constraints = sentences
        .iter()
        .any(|it| it.section == Section::Constraints);
    for (id, sentence) in sentences.iter().enumerate() {
        if [Section::Input, Section::Constraints].contains(&sentence.section) {
            continue;
        }
        if sentence.signals(Signal::Proved) {
            continue;
        }
        let is_promise = sentence.signals(Signal::Promise);
        if !is_promise && sentence.section != Section::Legend {
            continue;
        }
        let reading = reader::read(names, id, sentence);
        let is_given = sentence.signals(Signal::Given) && !sentence.signals(Signal::Task);
        if is_promise && reading.is_understood {
            facts.all.extend(reading.facts);
            continue;
        }
        let is_named = |field: usize| {
            let var = names.layout.fields[field].var.as_ref();
            sentence.tokens.iter().any(|token| matches!(token, Token::Value(value) if value.vars().iter().any(|it| Some(&it.base) == var.map(|var| &var.base))))
        };
        let is_plain =
            !sentence.signals(Signal::Task) && !sentence.has(Cue::If) && !sentence.has(Cue::Not);
        let hints = reading.facts.into_iter().filter_map(|fact| {
            let weight = match &fact.claim {
                Claim::Graph(Cue::Directed | Cue::Tree) => Weight::Hint,
 Claim::Graph(Cue::Acyclic) if is_given && names.layout.fields.iter().any(|it| it.rounds.is_some()) => Weight::Firm,
 // The bounds beside a kind of query.
 Claim::Compare(it) if it.op != Op::Equal && names.layout.used.contains(&id) && fact.source != sentence.text => Weight::Hint,
                Claim::Graph(Cue::Bipartite | Cue::ReachesAll | Cue::ReachesLast) => return None,
                Claim::Graph(_) if is_plain || is_promise => Weight::Hint,
                Claim::Distinct(ids) if !matches!(ids[..], [id] if names.layout.fields[id].is_many()) => return None,
                Claim::Is(field, Cue::Prime) if is_plain && is_named(*field) && !has_constraints => Weight::Hint,
                Claim::Compare(it) if matches!(it.left, Expr::Binary(_, '%', _)) && is_plain && !has_constraints && sentence.has(Cue::Is) && names.layout.ids(&it.left).into_iter().all(is_named) => Weight::Hint,
                Claim::Is(_, Cue::Permutation | Cue::Balanced) | Claim::Distinct(_) if is_given && !has_constraints =>
                {
                    Weight::Hint
                }
                Claim::Is(_, Cue::Permutation) if is_given => Weight::Hint,
                Claim::Symbols {
                    field,
                    spells: true,
                    ..
                } if sentence.has(Cue::Consists)
                    && (is_named(*field) || is_given && names.layout.fields[*field].is_text()) =>
                {
                    Weight::Hint
                }
                Claim::Symbols { field, .. } if names.layout.fields[*field].is_text() => {
                    Weight::Fallback
                }
                Claim::Compare(it)
                    if it.op == Op::Equal
                        && it.left.to_string().starts_with("len(")
                        && is_given =>
                {
                    Weight::Hint
                }
                Claim::Compare(it)
                    if it.op != Op::Equal
                        && is_given
                        && is_plain
                        && !has_constraints
                        && fact.source != sentence.text =>
                {
                    Weight::Hint
                }
                Claim::Compare(it) if it.op != Op::Equal => Weight::Fallback,
                _ => return None,
            };
            Some(Fact { weight, ..fact })
        });
        let hints: Vec<_> = hints.collect();
        let orders = |fact: &Fact| match &fact.claim {
            Claim::Is(_, Cue::Permutation) | Claim::Distinct(_) | Claim::Unique(_) => true,
            claim => claim
                .sides()
                .iter()
                .flat_map(|side| side.vars())
                .any(|var| !var.indices.is_empty()),
        };
        let has_lists = names.layout.fields.iter().any(|field| field.is_many());
        let is_unmet = sentence.tokens.iter().any(|token| token.is(&ORDERS))
            && has_lists
            && !facts
                .all
                .iter()
                .chain(&hints)
                .any(|fact| fact.weight != Weight::Fallback && orders(fact));
        let warns = sentence.signals(Signal::Warning)
            && !sentence.signals(Signal::Task)
            && (is_given || !has_constraints)
            && (is_unmet || !sentence.has(Cue::Distinct));
        if is_promise || warns || (is_given && is_unmet && !has_constraints) {
            facts.unread.insert(id);
        }
        facts.all.extend(hints);
    }
}
