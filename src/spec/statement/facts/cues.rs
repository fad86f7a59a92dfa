//! What each cue does in its sentence, and the subjects and predicates that they add up to.

use super::claims::{GRAPH_CUES, Predicate, Subject};
use super::reader::{Item, Naming, Reader};
use super::{Claim, Weight};
use crate::spec::statement::formula::{Expr, Op};
use crate::spec::statement::layout::Field;
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Token};

/// Korean writes a compound with or without a space, so one noun may be the end of the other.
fn is_same_noun(first: &str, second: &str) -> bool {
    let ends = |whole: &str, part: &str| {
        !part.is_ascii() && part.chars().count() > 1 && whole.ends_with(part)
    };
    first == second || ends(first, second) || ends(second, first)
}

impl Reader<'_> {
    pub(super) fn cue(
        &mut self,
        cue: Cue,
        values: &[Expr],
        at: usize,
        is_excused: bool,
        is_layout: bool,
    ) {
        let tokens = &self.sentence.tokens;
        let is_symbol = |token: Option<&Token>| {
            matches!(
                token,
                Some(Token::Value(Expr::Literal(_) | Expr::Int(_)) | Token::Alphabet(_))
            )
        };
        match cue {
            Cue::Warning => self.reading.is_understood = false,
            Cue::Or
                if is_symbol(tokens.get(at + 1))
                    || matches!(self.items.iter().rfind(|it| !matches!(it, Item::Break)), Some(Item::Predicate(it, _)) if [Cue::Or, Cue::Consists].contains(&it.cue)) =>
                {}
            // "If i ≠ j" only says which items are meant.
            Cue::If
                if matches!(tokens.get(at + 1), Some(Token::Relation(test, _)) if test.iter().all(|it| it.op == Op::Unequal && self.names.is_quantifier(it)))
                    && matches!(tokens[..at].last(), Some(Token::Relation(said, _)) if said.iter().all(|it| it.op == Op::Unequal)) =>
                {}
            // A matrix whose items mean something "if i ≠ j" has something else on its diagonal.
            Cue::If
                if matches!(tokens.get(at + 1), Some(Token::Relation(test, _)) if test.iter().all(|it| {
                    [&it.left, &it.right].iter().all(|side| matches!(side, Expr::Var(var) if self.names.is_index(var)))
                })) && is_excused =>
            {
                self.reading.is_understood = false
            }
            Cue::If | Cue::Implies | Cue::Or | Cue::Not => {
                self.is_conditional |= !(is_excused
                    && (self.in_gloss && (cue != Cue::Not || self.sentence.has(Cue::If))
                        || (self.sentence.is_head_final && self.last_new() > Some(at))))
            }
            Cue::Kind => self.is_conditional |= !(is_excused || self.names.kind(self.id).is_some()),
            Cue::SomeOfKind => match values.last().and_then(|kind| self.names.kind_word(kind)) {
                Some(word) => self.add(vec![Claim::Asked(word)], Weight::Firm, &self.sentence.text),
                None => self.reading.is_understood = false,
            },
            Cue::Length
                if matches!(tokens.get(at + 1), Some(Token::Value(_)))
                    && !self.measures.contains(&"len") =>
            {
                self.measures.insert(0, "len")
            }
            Cue::Length | Cue::LengthOf => self.measure("len"),
            Cue::Equal if self.measures == ["len"] => {
                self.measures.clear();
                self.predicate(Cue::SameLength, Vec::new());
            }
            Cue::Equal => self.reading.is_understood &= is_excused,
            // "At most 100 in absolute value" names the measure last.
            Cue::Magnitude => match self.items.last_mut() {
                Some(Item::Predicate(last, _))
                    if last.cue == Cue::AtMost || last.cue == Cue::Below =>
                {
                    last.measures.insert(0, "abs")
                }
                _ => self.measure("abs"),
            },
            Cue::Sum => self.measure("sum"),
            Cue::Is | Cue::Consists => {
                self.verb = Some(cue);
                // "n is the number of cities".
                self.in_gloss |=
                    matches!(tokens[..at].last(), Some(Token::Value(Expr::Literal(_))));
            }
            Cue::Line | Cue::Lines | Cue::FromLine | Cue::EachLine | Cue::Terminator
                if !is_layout =>
            {
                self.reading.is_understood &= is_excused
                    || cue == Cue::EachLine
                    || (cue == Cue::Line && self.sentence.section == Section::Input)
                    || (cue == Cue::Terminator && self.names.layout.has_terminator());
            }
            Cue::And | Cue::Then | Cue::Line | Cue::Lines | Cue::FromLine | Cue::EachLine => {
                // In "they are distinct and have no spaces", the negation leaves the first part alone.
                let is_doubt = |it: &Token| it.is(&[Cue::If, Cue::Implies, Cue::Or, Cue::Warning]);
                if cue == Cue::And && !self.is_conditional && !tokens.iter().any(is_doubt) {
                    self.before_negation = self.items.len();
                }
                self.verb = self.verb.filter(|verb| *verb == Cue::Consists);
                self.items.push(Item::Break);
            }
            // "Digits from 1 to 9".
            Cue::Between
                if matches!(
                    (tokens[..at].last(), values),
                    (
                        Some(Token::Alphabet(_)),
                        [Expr::Int(0..10), Expr::Int(0..10)]
                    )
                ) =>
            {
                self.predicate(
                    Cue::Consists,
                    vec![Expr::Literal(format!("{}-{}", values[0], values[1]))],
                );
            }
            Cue::Between | Cue::Through
                if matches!(values, [Expr::Literal(_), Expr::Literal(_)]) =>
            {
                self.value(
                    &values[0].clone().binary('-', values[1].clone()),
                    at,
                    is_excused,
                );
            }
            _ if GRAPH_CUES.contains(&cue) => {
                let weight = if is_excused {
                    Weight::Hint
                } else {
                    Weight::Firm
                };
                self.add(vec![Claim::Graph(cue)], weight, &self.sentence.text);
                self.settle();
            }
            // In "a and b are integers, and c is odd", c starts a new list of subjects.
            Cue::Integer
                if self.verb == Some(Cue::Is)
                    && matches!(
                        tokens[at + 1..],
                        [Token::Cue(Cue::And, _) | Token::Sign(','), ..]
                    ) =>
            {
                self.settle();
                self.items.push(Item::Stop);
            }
            Cue::Integer | Cue::String | Cue::Character => self.settle(),
            Cue::Some => self.is_of_some |= !is_excused,
            Cue::Together => {
                if let Some(Item::Subject(subject, ..)) = self.items.last_mut() {
                    subject.is_tuple = true;
                }
            }
            Cue::Int32 => self.predicate(
                Cue::Between,
                [i32::MIN, i32::MAX].map(|it| Expr::Int(it.into())).into(),
            ),
            // Leading zeros and the case of the digits are left open, so the sentence stays unread.
            Cue::Base => match values.last().and_then(Expr::constant) {
                Some(10) => {}
                base => {
                    self.reading.is_understood = false;
                    let digits = match base {
                        Some(base @ 2..10) => vec![format!("0-{}", base - 1)],
                        Some(16) => vec!["0-9".into(), "A-F".into()],
                        _ => return,
                    };
                    self.predicate(
                        Cue::Consists,
                        digits.into_iter().map(Expr::Literal).collect(),
                    );
                }
            },
            Cue::Codes => match values {
                [.., Expr::Int(low @ (32 | 33)), Expr::Int(126 | 127)] => {
                    let classes =
                        ["ascii", "space"]
                            .into_iter()
                            .take(if *low == 32 { 2 } else { 1 });
                    self.predicate(
                        Cue::Consists,
                        classes.map(|it| Expr::Literal(it.into())).collect(),
                    );
                }
                _ => self.reading.is_understood = false,
            },
            Cue::FirstCell | Cue::LastCell => self.reading.is_understood &= is_excused,
            Cue::DistinctTests => {
                let claim = Claim::Unique((1..self.fields().len()).collect());
                self.add(vec![claim], Weight::Firm, &self.sentence.text);
            }
            Cue::EqualTo => self.predicate(Cue::Is, values.to_vec()),
            Cue::MostRounds | Cue::MaxDegree | Cue::MinDegree => {
                let layout = self.names.layout;
                let claim = values
                    .last()
                    .and_then(Expr::constant)
                    .map(|limit| match cue {
                        Cue::MostRounds if layout.has_tests() && !layout.has_terminator() => {
                            Claim::Compare(
                                Expr::name(&layout.fields[0].name)
                                    .compared(Op::AtMost, Expr::Int(limit)),
                            )
                        }
                        Cue::MostRounds => Claim::MostRounds(limit),
                        _ => Claim::Degree(cue, limit),
                    });
                self.reading.is_understood &= claim.is_some();
                self.add(
                    claim.into_iter().collect(),
                    Weight::Firm,
                    &self.sentence.text,
                );
            }
            Cue::Count
            | Cue::Terminator
            | Cue::TestCount
            | Cue::EachTest
            | Cue::AllTests
            | Cue::AllValues
            | Cue::HowMany
            | Cue::LineSpan
            | Cue::Every
            | Cue::Filler => {}
            Cue::Through => self.predicate(Cue::Between, values.to_vec()),
            _ => self.predicate(cue, values.to_vec()),
        }
    }

    /// Notes that something was said of the latest subject, though nothing that needs a claim.
    pub(super) fn settle(&mut self) {
        if let Some(Item::Subject(.., is_waiting)) = self
            .items
            .iter_mut()
            .rfind(|it| matches!(it, Item::Subject(..)))
        {
            *is_waiting = false;
        }
    }

    pub(super) fn measure(&mut self, function: &'static str) {
        self.is_measure_new = true;
        if (!self.in_gloss || self.is_before_gloss) && !self.measures.contains(&function) {
            self.measures.push(function);
            self.measures.sort_by_key(|it| *it == "sum");
        }
    }

    pub(super) fn subject(&mut self, members: Vec<Expr>, naming: Naming, is_tuple: bool) {
        // In "the array a", the variable says which one the noun means.
        if naming != Naming::Noun
            && matches!(self.items.last(), Some(Item::Subject(_, Naming::Noun, _)))
        {
            self.items.pop();
        }
        let is_adjacent = !matches!(self.items.last(), Some(Item::Break));
        match self
            .items
            .iter_mut()
            .rfind(|item| !matches!(item, Item::Break))
        {
            Some(Item::Subject(subject, earlier, _)) if naming == Naming::Noun && is_adjacent => {
                let shared: Vec<_> = members
                    .iter()
                    .filter(|it| subject.members.contains(it))
                    .cloned()
                    .collect();
                if *earlier == Naming::Noun && !shared.is_empty() {
                    subject.members = shared;
                }
            }
            Some(Item::Subject(subject, earlier, _)) if *earlier == naming => {
                subject.is_tuple |= is_tuple;
                for member in members {
                    if !subject.members.contains(&member) {
                        subject.members.push(member);
                    }
                }
                while matches!(self.items.last(), Some(Item::Break)) {
                    self.items.pop();
                }
            }
            _ => {
                // The measure of one subject is not that of the next.
                if matches!(self.items.iter().rfind(|it| !matches!(it, Item::Break)), Some(Item::Predicate(it, _)) if it.measures.len() == self.measures.len())
                    && !self.is_measure_new
                {
                    self.measures.clear();
                }
                self.items.push(Item::Subject(
                    Subject {
                        members,
                        is_tuple,
                        is_row: naming == Naming::New
                            || self
                                .sentence
                                .tokens
                                .iter()
                                .any(|it| matches!(it, Token::Value(Expr::Sequence { .. }))),
                    },
                    naming,
                    naming != Naming::New && !self.in_gloss,
                ));
            }
        }
        self.verb = None;
        if naming == Naming::New {
            self.measures.clear();
        }
    }

    /// An unknown word is understood only as the noun of some earlier fields.
    pub(super) fn noun(&mut self, word: &str) -> bool {
        let is_earlier = |field: &&Field| {
            self.sentence.section != Section::Input
                || field.mentions.iter().any(|(id, _)| *id <= self.id)
        };
        let fields = self
            .fields()
            .iter()
            .filter(is_earlier)
            .filter(|field| field.nouns.iter().any(|noun| is_same_noun(noun, word)));
        let members: Vec<_> = fields.map(|field| Expr::name(&field.name)).collect();
        // After a predicate, as in "is a good string", the word says something more.
        let is_predicate = self.verb.is_some()
            && !self.sentence.is_head_final
            && !self.sentence.has(Cue::AllValues);
        let is_known = !members.is_empty() && !is_predicate;
        if is_known {
            self.subject(members, Naming::Noun, false);
        }
        is_known
    }

    pub(super) fn predicate(&mut self, cue: Cue, values: Vec<Expr>) {
        let over_tests = self.sentence.has(Cue::AllTests);
        let measures = self.measures.iter().map(|it| {
            if *it == "sum" && over_tests {
                "total"
            } else {
                it
            }
        });
        // In "a positive number of at most 9 digits", it is not the length that is positive.
        let is_of_value = [Cue::Positive, Cue::NonNegative].contains(&cue)
            && self.measures == ["len"]
            && !self.is_measure_new;
        let measures = if [Cue::Consists, Cue::Or].contains(&cue) || is_of_value {
            Vec::new()
        } else {
            measures.collect()
        };
        let weight =
            if self.in_gloss && !self.is_before_gloss && ![Cue::Consists, Cue::Or].contains(&cue) {
                Weight::Hint
            } else {
                Weight::Firm
            };
        self.items.push(Item::Predicate(
            Predicate {
                cue,
                values,
                measures,
                in_gloss: self.in_gloss,
                is_of_some: self.is_of_some,
            },
            weight,
        ));
        self.is_measure_new = false;
        // The measure holds for "at least 1 and at most 9", but not for the next subject.
        if cue == Cue::Is {
            self.measures.clear();
        }
    }
}
