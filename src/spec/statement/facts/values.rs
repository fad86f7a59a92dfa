//! What a value or a relation does in its sentence: it is a subject, a symbol, a length or a claim.

use super::Weight;
use super::claims::{GRAPH_CUES, Predicate};
use super::comparisons::of_comparison;
use super::reader::{Item, Naming, Reader, is_plain_bracket};
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::layout::{Field, counted};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::Token;

/// Whether the number counts something, as in "there are three integers" and "one A".
fn is_count(tokens: &[Token], at: usize) -> bool {
    match tokens.get(at + 1) {
        Some(Token::Cue(Cue::Integer, _)) => at == 1,
        next => matches!(next, Some(Token::Value(_))),
    }
}

/// Whether the number is joined to another by "or".
fn is_option(tokens: &[Token], at: usize) -> bool {
    let is_pair = |three: &[Token]| {
        matches!(
            three,
            [
                Token::Value(Expr::Int(_)),
                Token::Cue(Cue::Or, _),
                Token::Value(Expr::Int(_))
            ]
        )
    };
    tokens[at.saturating_sub(2)..tokens.len().min(at + 3)]
        .windows(3)
        .any(is_pair)
}

impl Reader<'_> {
    pub(super) fn value(&mut self, value: &Expr, at: usize, is_excused: bool) {
        let tokens = &self.sentence.tokens;
        let is_described = self.in_gloss || (is_excused && self.sentence.is_head_final);
        let joins = |token: Option<&Token>| {
            matches!(
                token,
                Some(Token::Sign(',' | '(') | Token::Cue(Cue::And | Cue::Or, _))
            )
        };
        let is_listed = joins(tokens.get(at + 1)) || joins(tokens[..at].last());
        let is_measured = !self.measures.is_empty();
        let follows = |cue: Cue| tokens[..at].last().is_some_and(|it| it.is(&[cue]));
        let listing = if self.sentence.has(Cue::Consists) {
            Cue::Consists
        } else {
            Cue::Or
        };
        match value {
            Expr::Literal(text)
                if self
                    .names
                    .layout
                    .has_word(text.split(' ').next().unwrap_or_default()) => {}
            Expr::Literal(text) if is_excused && !text.bytes().all(|it| it.is_ascii_graphic()) => {}
            Expr::Literal(_) => self.predicate(listing, vec![value.clone()]),
            Expr::Binary(low, '-', high)
                if let (Expr::Literal(low), Expr::Literal(high)) = (&**low, &**high) =>
            {
                self.predicate(Cue::Consists, vec![Expr::Literal(format!("{low}-{high}"))]);
            }
            _ if is_measured
                && (follows(Cue::Length)
                    || (follows(Cue::Is) && !matches!(value, Expr::Range(..))))
                && !tokens.get(at + 1).is_some_and(|it| it.is(&[Cue::Or])) =>
            {
                self.predicate(Cue::Is, vec![value.clone()]);
            }
            // "A string of n letters".
            _ if !self.in_gloss
                && !self.sentence.is_head_final
                && (self.verb == Some(Cue::Consists)
                    || tokens[..at].iter().any(|it| it.is(&[Cue::String])))
                && counted(tokens, at).is_some_and(|noun| {
                    matches!(
                        tokens[noun],
                        Token::Cue(Cue::Character, _) | Token::Alphabet(_)
                    )
                }) =>
            {
                self.measure("len");
                self.predicate(Cue::Is, vec![value.clone()]);
            }
            Expr::Range(..) if self.sentence.has(Cue::Permutation) => {}
            // "0 means empty and 1 means full" may list all the values.
            Expr::Int(_)
                if is_excused
                    && tokens.get(at + 1).is_some_and(|it| {
                        it.is(&[Cue::Remark, Cue::Gloss])
                            || it.is(&[Cue::Is]) && self.sentence.is_head_final
                    }) =>
            {
                let predicate = Predicate {
                    cue: Cue::Or,
                    values: vec![value.clone()],
                    in_gloss: false,
                    is_of_some: false,
                    measures: Vec::new(),
                };
                self.items
                    .push(Item::Predicate(predicate, Weight::Fallback));
            }
            // "n integers (0 or 1)".
            Expr::Int(_)
                if is_excused && !self.in_gloss && !is_measured && is_option(tokens, at) =>
            {
                self.predicate(Cue::Or, vec![value.clone()])
            }
            // "One character `A` or `B`".
            Expr::Int(1)
                if tokens
                    .get(at + 1)
                    .is_some_and(|it| it.is(&[Cue::Character])) => {}
            // "The two numbers" and "n strings" only say which are meant.
            _ if self.verb.is_none()
                && !is_measured
                && (matches!(value, Expr::Int(2..10))
                    || !self.names.resolve(value, self.id).is_empty()
                        && !self.sentence.is_head_final)
                && tokens.get(at + 1).is_some_and(|it| {
                    it.is(&[Cue::Integer, Cue::String])
                        || matches!(it, Token::Thing(_))
                        || self.sentence.is_head_final && matches!(it, Token::Unknown(_))
                }) => {}
            Expr::Range(low, high) if !self.in_gloss || self.is_before_gloss => {
                self.predicate(Cue::Between, vec![(**low).clone(), (**high).clone()])
            }
            Expr::Set(values) if self.verb.is_some() => self.predicate(listing, values.clone()),
            Expr::Int(_)
                if (self.verb.is_some()
                    && !is_measured
                    && !is_described
                    && !is_count(tokens, at))
                    || (self.sentence.is_head_final
                        && listing == Cue::Consists
                        && !is_excused
                        && !is_measured) =>
            {
                self.predicate(listing, vec![value.clone()]);
            }
            // Symbols that are not set apart as such: "is U, D, L or R".
            Expr::Var(var)
                if var.indices.is_empty()
                    && var.base.len() == 1
                    && is_listed
                    && !is_measured
                    && (self.verb.is_some()
                        || self.sentence.is_head_final && listing == Cue::Consists)
                    && self.names.resolve(value, self.id).is_empty()
                    && self.fields().iter().any(Field::is_text)
                    && !tokens.iter().any(|it| it.is(&GRAPH_CUES)) =>
            {
                self.predicate(listing, vec![Expr::Literal(var.base.clone())]);
            }
            Expr::Var(_) | Expr::Tuple(_)
                if !value.vars().is_empty()
                    && value.vars().iter().all(|var| self.names.is_index(var)) => {}
            _ => {
                let members = self.names.resolve(value, self.id);
                match members.first() {
                    Some(Expr::Tuple(parts)) if !value.vars().is_empty() => {
                        self.subject(parts.clone(), Naming::Variable, true)
                    }
                    Some(_) if !value.vars().is_empty() => {
                        if !is_excused || self.in_gloss {
                            // In "both are at most 9, and a is odd", a starts a clause of its own.
                            if matches!(
                                tokens[at.saturating_sub(1)..],
                                [Token::Sign(','), _, Token::Cue(Cue::Is, _), ..]
                            ) && self.items.iter().all(|it| !matches!(it, Item::Subject(..)))
                            {
                                self.items.push(Item::Stop);
                            }
                            self.subject(members, Naming::Variable, false);
                        } else if self.last_new().is_some_and(|last| last < at) {
                            self.subject(members, Naming::Variable, false);
                            self.settle();
                        }
                    }
                    _ if self.fields().iter().any(|field| {
                        field.mentions.iter().any(|(id, _)| *id == self.id)
                            && field.var.as_ref().is_some_and(|own| {
                                value.vars().iter().any(|var| var.base == own.base)
                            })
                    }) => {}
                    // "G is connected", and "a tree with n vertices".
                    _ if matches!(value, Expr::Var(_))
                        && tokens.iter().any(|it| it.is(&GRAPH_CUES)) => {}
                    _ => self.reading.is_understood &= is_excused,
                }
            }
        }
    }

    pub(super) fn relation(&mut self, comparisons: &[Comparison], source: &str, at: usize) {
        let is_bound = self.last_new().is_some() && is_plain_bracket(&self.sentence.tokens, at);
        for comparison in comparisons
            .iter()
            .filter(|it| !self.names.is_quantifier(it))
        {
            // "s_i = `a` or `b`".
            if comparison.op == Op::Equal
                && comparison.right.vars().is_empty()
                && self.sentence.has(Cue::Or)
                && !self.sentence.has(Cue::If)
                && !self.in_gloss
                && !is_bound
            {
                self.value(&comparison.left, 0, false);
                self.predicate(Cue::Or, vec![comparison.right.clone()]);
                self.verb = Some(Cue::Is);
                continue;
            }
            let is_example =
                self.in_gloss && (comparison.op == Op::Equal || self.last_new().is_none());
            match of_comparison(self.names, comparison, self.id) {
                // The values that are given a meaning may be all that there are.
                _ if comparison.op == Op::Equal
                    && (!is_bound || self.in_gloss)
                    && (is_example
                        || self.sentence.has(Cue::If)
                            && matches!(comparison.right, Expr::Int(_))) =>
                {
                    let options = comparison
                        .left
                        .clone()
                        .compared(Op::In, Expr::Set(vec![comparison.right.clone()]));
                    let claims = of_comparison(self.names, &options, self.id)
                        .filter(|_| comparison.right.vars().is_empty());
                    let weight = if matches!(comparison.right, Expr::Literal(_)) {
                        Weight::Firm
                    } else {
                        Weight::Fallback
                    };
                    self.add(claims.unwrap_or_default(), weight, source);
                }
                // The bounds of a query's type, which the layout spells out.
                None if [&comparison.left, &comparison.right].iter().any(|side| {
                    self.names.kind_word(side).is_some() && side.constant().is_some()
                }) && self
                    .names
                    .resolve(
                        &Expr::Tuple(vec![comparison.left.clone(), comparison.right.clone()]),
                        self.id,
                    )
                    .is_empty()
                    && [&comparison.left, &comparison.right]
                        .iter()
                        .any(|side| matches!(side, Expr::Var(_))) => {}
                Some(claims) if self.sentence.has(Cue::Some) && self.last_new().is_none() => {
                    let claims = self.of_some(claims, 1).filter(|_| comparisons.len() == 1);
                    self.reading.is_understood &= claims.is_some();
                    self.add(claims.unwrap_or_default(), Weight::Firm, source);
                }
                Some(claims) => self.add(claims, Weight::Firm, source),
                None => {
                    self.reading.is_understood = false;
                    self.name_unknown(comparison);
                }
            }
        }
        self.settle();
    }

    /// Takes a variable that is not in the input for what it equals, or for a list with no name.
    pub(super) fn name_unknown(&mut self, comparison: &Comparison) {
        for (side, other) in [
            (&comparison.left, &comparison.right),
            (&comparison.right, &comparison.left),
        ] {
            let Expr::Var(var) = side else { continue };
            if !self.names.resolve(side, self.id).is_empty() {
                continue;
            }
            let is_taken = |field: &Field| {
                self.names
                    .aliases
                    .iter()
                    .any(|(_, it)| *it == Expr::name(&field.name))
            };
            let mut unnamed = self
                .fields()
                .iter()
                .filter(|it| it.var.is_none() && !is_taken(it) && !it.is_text());
            let meaning = match (comparison.op, unnamed.next(), unnamed.next()) {
                (Op::Equal, ..) if var.indices.is_empty() => {
                    self.names.resolve(other, self.id).pop()
                }
                (_, Some(only), None) => Some(Expr::name(&only.name)),
                _ if !var.indices.is_empty() => (self.fields().iter())
                    .rfind(|it| {
                        it.var.is_none()
                            && it.is_many()
                            && it.mentions.iter().any(|(id, _)| *id <= self.id)
                    })
                    .map(|list| Expr::name(&list.name)),
                // The n of a page whose only value is a string is its length.
                (_, None, _) if var.base.eq_ignore_ascii_case("n") => {
                    let mut texts = self.fields().iter().filter(|it| it.is_text());
                    let only = texts.next().filter(|_| texts.next().is_none());
                    only.map(|text| Expr::call("len", Expr::name(&text.name)))
                }
                _ => None,
            };
            self.reading
                .aliases
                .extend(meaning.map(|meaning| (var.base.clone(), meaning)));
        }
    }
}
