//! The promises that a statement makes outside its input section.
//!
//! Most of a legend is about the task, so a sentence counts only if it promises outright, or if it
//! presents the data and says something of their structure.

use super::names::Names;
use super::{Claim, Fact, Facts, Weight, reader};
use crate::spec::statement::formula::{Comparison, Expr, Op, Var};
use crate::spec::statement::layout::FieldId;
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
        let context = Context {
            names,
            id,
            sentence,
            has_constraints,
            is_given,
            is_promise,
        };
        let weighed = |fact: Fact| {
            Some(Fact {
                weight: context.weight(&fact)?,
                ..fact
            })
        };
        let hints: Vec<_> = reading.facts.into_iter().filter_map(weighed).collect();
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

/// A sentence of the legend that was not wholly understood.
struct Context<'a> {
    names: &'a Names<'a>,
    id: usize,
    sentence: &'a Sentence,
    has_constraints: bool,
    /// Whether it presents the data.
    is_given: bool,
    is_promise: bool,
}

impl Context<'_> {
    /// Whether the sentence has no task, condition or negation.
    fn is_plain(&self) -> bool {
        let sentence = self.sentence;
        !sentence.signals(Signal::Task) && !sentence.has(Cue::If) && !sentence.has(Cue::Not)
    }

    /// Whether the sentence writes the field's variable.
    fn mentions(&self, field: FieldId) -> bool {
        let own = self.names.layout.fields[field].var.as_ref();
        let is_own = |var: &&Var| own.is_some_and(|own| own.base == var.base);
        (self.sentence.tokens.iter())
            .any(|token| matches!(token, Token::Value(value) if value.vars().iter().any(is_own)))
    }

    /// How far to trust a fact of the sentence, if at all.
    fn weight(&self, fact: &Fact) -> Option<Weight> {
        let (fields, is_given) = (&self.names.layout.fields, self.is_given);
        let is_listed = is_given && !self.has_constraints;
        let is_hint = match &fact.claim {
            Claim::Compare(comparison) => return self.weight_of(comparison, fact),
            Claim::Graph(Cue::Directed | Cue::Tree) => true,
            Claim::Graph(Cue::Acyclic)
                if is_given && fields.iter().any(|it| it.rounds.is_some()) =>
            {
                return Some(Weight::Firm);
            }
            Claim::Graph(Cue::Bipartite | Cue::ReachesAll | Cue::ReachesLast) => false,
            Claim::Graph(_) => self.is_plain() || self.is_promise,
            Claim::Distinct(ids) => {
                let is_said = |id: FieldId| {
                    self.is_plain() && self.sentence.is_universal && self.sentence.tokens.windows(3).any(|it| {
                        matches!(it, [Token::Value(Expr::Var(var)), Token::Cue(Cue::Is, _), Token::Cue(Cue::Distinct, _)]
                            if fields[id].var.as_ref().is_some_and(|own| own.base == var.base))
                    })
                };
                matches!(ids[..], [id] if fields[id].is_many() && (is_listed || is_said(id) && !self.has_constraints))
            }
            Claim::Is(field, Cue::Prime) => {
                self.is_plain() && self.mentions(*field) && !self.has_constraints
            }
            Claim::Is(_, Cue::Permutation) => is_given,
            Claim::Is(_, Cue::Balanced) => is_listed,
            Claim::Symbols { field, spells, .. } => {
                let is_text = fields[*field].is_text();
                let is_stated = *spells
                    && (is_text || !self.names.is_compared(&fields[*field]))
                    && self.sentence.has(Cue::Consists)
                    && (self.mentions(*field) || is_given && is_text);
                if !is_stated && is_text {
                    return Some(Weight::Fallback);
                }
                is_stated
            }
            _ => false,
        };
        is_hint.then_some(Weight::Hint)
    }

    fn weight_of(&self, comparison: &Comparison, fact: &Fact) -> Option<Weight> {
        let layout = self.names.layout;
        let ids = layout.ids(&comparison.left);
        let is_bound = comparison.op != Op::Equal;
        let is_formula = fact.source != self.sentence.text;
        let is_of_query = is_formula && layout.used.contains(&self.id);
        let is_of_data = is_formula && self.is_given && self.is_plain() && !self.has_constraints;
        // The input section may leave all of a single value's bounds to the legend.
        let is_only_bound = is_formula
            && !self.sentence.has(Cue::If)
            && matches!([ids.clone(), layout.ids(&comparison.right)].concat()[..], [id]
                if self.mentions(id) && !layout.fields[id].is_many() && !self.names.is_compared(&layout.fields[id]))
            && [&comparison.left, &comparison.right]
                .iter()
                .any(|it| it.constant().is_some())
            && !self.has_constraints;
        let is_parity = matches!(comparison.left, Expr::Binary(_, '%', _))
            && self.is_plain()
            && !self.has_constraints
            && self.sentence.has(Cue::Is)
            && ids.iter().all(|id| self.mentions(*id));
        let is_length =
            !is_bound && self.is_given && comparison.left.to_string().starts_with("len(");
        if is_parity || is_length || (is_bound && (is_of_query || is_of_data || is_only_bound)) {
            Some(Weight::Hint)
        } else {
            is_bound.then_some(Weight::Fallback)
        }
    }
}
