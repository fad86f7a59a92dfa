//! Reads one sentence: finds its subjects and predicates, joins them, and accounts for every word.
//!
//! A sentence is understood only if nothing is left over. Unknown words are excused only where they
//! describe a value that the sentence introduces, as in "n, the number of cities".

use super::claims::{Predicate, Subject};
use super::names::Names;
use super::{Claim, Fact, Weight};
use crate::spec::statement::formula::Expr;
use crate::spec::statement::layout::Field;
use crate::spec::statement::phrases::{Cue, OPENERS, Signal};
use crate::spec::statement::sentence::{Section, Sentence, Token};

#[derive(Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub is_understood: bool,
    pub aliases: Vec<(String, Expr)>,
}

/// How a sentence refers to a subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// It introduces it.
    New,
    Variable,
    /// By a noun of the sentence that introduced it.
    Noun,
}

pub(super) enum Item {
    /// With whether it still needs a predicate.
    Subject(Subject, Naming, bool),
    Predicate(Predicate, Weight),
    /// A comma or the like, across which an adjective does not reach its noun.
    Break,
    /// A break that a list of subjects does not reach across either.
    Stop,
}

pub(super) struct Reader<'a> {
    pub names: &'a Names<'a>,
    pub id: usize,
    pub sentence: &'a Sentence,
    pub reading: Reading,
    pub items: Vec<Item>,
    pub(super) measures: Vec<&'static str>,
    /// Whether a measure has been named since the last predicate.
    pub(super) is_measure_new: bool,
    /// Whether the words here only describe a value.
    pub(super) in_gloss: bool,
    /// Whether the gloss is only assumed, as the sentence goes on to explain something.
    pub(super) is_before_gloss: bool,
    /// `Is` or `Consists`, while the values that follow are what the subject may be.
    pub(super) verb: Option<Cue>,
    pub(super) is_conditional: bool,
    /// Whether "at least one" has been said.
    pub(super) is_of_some: bool,
    /// The facts that are bounds in brackets, by their positions.
    bracketed: Vec<usize>,
    /// How many items come before "and not", and the positions of their facts.
    pub(super) before_negation: usize,
    pub(super) undenied: Vec<usize>,
}

pub fn read(names: &Names, id: usize, sentence: &Sentence) -> Reading {
    let mut reader = Reader {
        names,
        id,
        sentence,
        reading: Reading {
            is_understood: true,
            ..Reading::default()
        },
        items: Vec::new(),
        measures: Vec::new(),
        is_measure_new: false,
        in_gloss: false,
        is_before_gloss: false,
        verb: None,
        is_conditional: false,
        is_of_some: false,
        bracketed: Vec::new(),
        before_negation: 0,
        undenied: Vec::new(),
    };
    let limits = |token: &Token| {
        matches!(token, Token::Relation(all, _) if !all.iter().all(|it| names.is_quantifier(it)))
            || matches!(token, Token::Alphabet(_))
            || token.is(&[
                Cue::Warning,
                Cue::Promise,
                Cue::AtLeast,
                Cue::AtMost,
                Cue::Between,
                Cue::Above,
                Cue::Below,
                Cue::Distinct,
                Cue::Permutation,
                Cue::Even,
                Cue::Odd,
                Cue::Prime,
                Cue::MultipleOf,
                Cue::Connected,
                Cue::NoLoops,
                Cue::NoRepeats,
                Cue::MostRounds,
            ])
    };
    let ends = sentence.has(Cue::Terminator) && names.layout.has_terminator();
    let is_proved = sentence.signals(Signal::Proved);
    if (is_proved
        || (ends || sentence.signals(Signal::Harmless)) && !sentence.tokens.iter().any(limits))
        && reader.last_new().is_none()
    {
        return reader.reading;
    }
    if let Some(claims) = reader.cases(&sentence.tokens) {
        reader.add(claims, Weight::Firm, &sentence.text);
        return reader.reading;
    }
    let interprets = reader.interprets();
    reader.in_gloss = interprets;
    reader.scan();
    reader.join();
    if reader.is_conditional {
        // The bounds beside a new value hold, whatever the sentence goes on to say.
        let introduces = reader.last_new().is_some();
        for (at, fact) in reader.reading.facts.iter_mut().enumerate() {
            if !(introduces && reader.bracketed.contains(&at)) {
                let most = if reader.undenied.contains(&at) {
                    Weight::Hint
                } else {
                    Weight::Fallback
                };
                fact.weight = fact.weight.max(most);
            }
        }
        reader.reading.is_understood = false;
    }
    reader.reading
}

/// Whether the token is in brackets that hold no condition.
pub(super) fn is_plain_bracket(tokens: &[Token], at: usize) -> bool {
    let is_inside = |token: &&Token| {
        !matches!(token, Token::Sign('(' | ')') | Token::Unknown(_))
            && !token.is(&[Cue::If, Cue::Implies, Cue::Or, Cue::Not])
    };
    tokens[..at].iter().rev().find(|it| !is_inside(it)) == Some(&Token::Sign('('))
        && tokens[at..].iter().find(|it| !is_inside(it)) == Some(&Token::Sign(')'))
}

/// Whether the class of symbols only describes the one that follows, as in "the lowercase letter `x`".
fn describes_next(sentence: &Sentence, class: &[String], at: usize) -> bool {
    let Some(Token::Value(Expr::Literal(next))) = sentence.tokens.get(at + 1) else {
        return false;
    };
    let holds = |range: &String| matches!((range.as_bytes(), next.as_bytes()), ([low, b'-', high], [symbol]) if (low..=high).contains(&symbol));
    next.len() == 1 && (!sentence.is_head_final || class.iter().any(holds))
}

impl<'a> Reader<'a> {
    pub fn fields(&self) -> &'a [Field] {
        &self.names.layout.fields
    }

    pub fn add(&mut self, claims: Vec<Claim>, weight: Weight, source: &str) {
        let fact = |claim| Fact {
            claim,
            weight,
            sentences: vec![self.id],
            source: source.to_owned(),
        };
        self.reading.facts.extend(claims.into_iter().map(fact));
    }

    /// The last token that introduces a field.
    pub(super) fn last_new(&self) -> Option<usize> {
        let mentions = self.fields().iter().flat_map(|field| &field.mentions);
        mentions
            .filter(|(id, _)| *id == self.id)
            .map(|(_, at)| *at)
            .max()
    }

    fn scan(&mut self) {
        let sentence = self.sentence;
        let last_new = self.last_new();
        let is_layout = self.names.layout.used.contains(&self.id);
        let explains = sentence.has(Cue::Remark) && sentence.section != Section::Constraints;
        let (mut is_strict, mut is_unnamed) = (false, false);
        // Whether a gloss was open before each open bracket.
        let mut brackets = Vec::new();
        let mut read_to = 0;
        self.is_before_gloss = !self.in_gloss && last_new.is_none() && (is_layout || explains);
        self.in_gloss |= self.is_before_gloss;
        for (at, token) in sentence.tokens.iter().enumerate() {
            // "(a_i = -1 or 1 ≤ a_i ≤ n)".
            let run = sentence.tokens[at..]
                .iter()
                .take_while(|it| matches!(it, Token::Relation(..) | Token::Cue(Cue::Or, _)))
                .count();
            if at >= read_to
                && run > 2
                && let Some(claims) = self.cases(&sentence.tokens[at..at + run])
            {
                self.add(claims, Weight::Firm, &sentence.text);
                read_to = at + run;
            }
            if at < read_to {
                continue;
            }
            let introduces = |field: &&Field| field.mentions.contains(&(self.id, at));
            let new: Vec<_> = self.fields().iter().filter(introduces).collect();
            if !new.is_empty() {
                self.subject(
                    new.iter().map(|field| Expr::name(&field.name)).collect(),
                    Naming::New,
                    false,
                );
                self.in_gloss = new.iter().all(|field| field.kind.is_some());
                is_unnamed = sentence.is_head_final || new.iter().all(|field| field.var.is_none());
            }
            // Where the verb comes last, the whole clause describes its values.
            is_unnamed |= sentence.is_head_final
                && last_new.is_some_and(|last| at <= last)
                && token.is(&OPENERS);
            let is_excused = !is_strict
                && (self.in_gloss || is_unnamed || last_new.is_some_and(|last| at <= last));
            is_unnamed &= match token {
                Token::Sign(',') | Token::Cue(Cue::And, _) => sentence.is_head_final,
                other => !other.is(&[Cue::Then]) && !matches!(other, Token::Relation(..)),
            };
            match token {
                Token::Value(_) if !new.is_empty() => {}
                Token::Value(Expr::Var(var)) if self.names.is_index(var) => {}
                Token::Value(value) => self.value(value, at, is_excused),
                Token::Relation(comparisons, source) => {
                    let start = self.reading.facts.len();
                    self.relation(comparisons, source, at);
                    if is_plain_bracket(&sentence.tokens, at) {
                        self.bracketed.extend(start..self.reading.facts.len());
                    }
                }
                Token::Alphabet(class) if describes_next(sentence, class, at) => {}
                Token::Alphabet(symbols) => {
                    let values = symbols.iter().cloned().map(Expr::Literal).collect();
                    self.predicate(Cue::Consists, values);
                    self.verb = Some(Cue::Consists);
                }
                Token::Unknown(word) if !is_excused => {
                    let is_known = self.noun(word);
                    self.reading.is_understood &= is_known;
                }
                Token::Thing(word)
                    if !is_excused
                        && self.verb.is_none()
                        && !(self.items.iter().rev())
                            .take_while(|it| !matches!(it, Item::Predicate(..)))
                            .any(|it| matches!(it, Item::Subject(_, Naming::Variable, true))) =>
                {
                    self.noun(word);
                }
                Token::Thing(_) => {}
                Token::Unknown(_) => self.verb = self.verb.filter(|_| !brackets.is_empty()),
                Token::Sign('(') => {
                    brackets.push(self.in_gloss);
                    // What shares a bracket with the bounds is a bound too.
                    let inside = sentence.tokens[at..]
                        .iter()
                        .take_while(|it| **it != Token::Sign(')'));
                    self.in_gloss &= !inside
                        .into_iter()
                        .any(|it| matches!(it, Token::Relation(..)));
                    self.in_gloss |= matches!(self.items.last(), Some(Item::Predicate(it, _)) if matches!(it.values[..], [Expr::Literal(_)]))
                        && matches!(sentence.tokens[..at].last(), Some(Token::Value(_)));
                    self.items.push(Item::Break);
                }
                Token::Sign(')') => {
                    self.in_gloss = brackets.pop().unwrap_or(self.in_gloss);
                    self.items.push(Item::Break);
                }
                Token::Sign(';') => self.items.push(Item::Stop),
                // "x and y (1 ≤ x, y ≤ 9), coordinates of the crate".
                Token::Sign(',')
                    if last_new.is_some_and(|last| last < at)
                        && matches!(
                            sentence.tokens[at - 1..],
                            [Token::Sign(')'), _, Token::Thing(_), ..]
                        ) =>
                {
                    self.in_gloss = true;
                    self.items.push(Item::Stop);
                }
                // "a and b are at most 9, and the items are …" starts anew.
                Token::Sign(',')
                    if sentence.is_head_final
                        && matches!(self.items.last(), Some(Item::Predicate(it, _)) if !matches!(it.cue, Cue::Or | Cue::Consists)) =>
                {
                    self.verb = None;
                    self.items.push(Item::Break);
                }
                Token::Sign(
                    ',' | ':' | '"' | '?' | '-' | '/' | '~' | '{' | '}' | '•' | '・' | '—' | '–',
                ) => self.items.push(Item::Break),
                Token::Sign(sign) => {
                    self.reading.is_understood &= is_excused && !"<≤>≥≠\u{fffc}".contains(*sign)
                }
                Token::Cue(Cue::Promise, _) => {
                    (is_strict, self.in_gloss) = (true, false);
                    self.items.push(Item::Stop);
                }
                Token::Cue(Cue::Gloss | Cue::Remark, _) => {
                    self.in_gloss |= last_new.is_some()
                        || is_layout
                        || (token.is(&[Cue::Remark]) && (explains || !brackets.is_empty()))
                        || matches!(
                            sentence.tokens[..at],
                            [Token::Value(_)]
                                | [.., Token::Relation(..) | Token::Value(Expr::Literal(_))]
                        );
                    is_strict &= !token.is(&[Cue::Remark])
                        || (brackets.is_empty() && sentence.signals(Signal::Promise));
                    is_strict &= !(last_new.is_some()
                        && matches!(
                            sentence.tokens[..at],
                            [.., Token::Cue(Cue::Promise, _), Token::Relation(..)]
                        ));
                    self.is_before_gloss = false;
                    self.in_gloss &= !is_strict;
                    if self.in_gloss {
                        self.settle();
                    }
                    self.items.push(if self.in_gloss {
                        Item::Stop
                    } else {
                        Item::Break
                    });
                }
                Token::Cue(cue, values) => self.cue(*cue, values, at, is_excused, is_layout),
            }
        }
    }
}
