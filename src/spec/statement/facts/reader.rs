//! Reads one sentence: finds its subjects and predicates, joins them, and accounts for every word.
//!
//! A sentence is understood only if nothing is left over. Unknown words are excused only where they
//! describe a value that the sentence introduces, as in "n, the number of cities".

use super::claims::{self, GRAPH_CUES, Predicate, Subject};
use super::names::Names;
use super::{Claim, Fact, Weight};
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::layout::{Field, counted};
use crate::spec::statement::phrases::{Cue, Signal};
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
    measures: Vec<&'static str>,
    /// Whether a measure has been named since the last predicate.
    is_measure_new: bool,
    /// Whether the words here only describe a value.
    in_gloss: bool,
    /// `Is` or `Consists`, while the values that follow are what the subject may be.
    verb: Option<Cue>,
    is_conditional: bool,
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
        verb: None,
        is_conditional: false,
    };
    let limits = |token: &Token| {
        matches!(token, Token::Relation(..) | Token::Alphabet(_))
            || token.is(&[
                Cue::Warning,
                Cue::Promise,
                Cue::AtLeast,
                Cue::AtMost,
                Cue::Between,
                Cue::Distinct,
            ])
    };
    let is_proved = sentence.signals(Signal::Proved);
    if (is_proved || sentence.signals(Signal::Harmless) && !sentence.tokens.iter().any(limits))
        && reader.last_new().is_none()
    {
        return reader.reading;
    }
    if let Some(claims) = reader.cases() {
        reader.add(claims, Weight::Firm, &sentence.text);
        return reader.reading;
    }
    let interprets = reader.interprets();
    reader.in_gloss = interprets;
    reader.scan();
    reader.join();
    let mut reading = reader.reading;
    reading.is_understood &= !reader.is_conditional;
    if reader.is_conditional {
        reading
            .facts
            .iter_mut()
            .for_each(|fact| fact.weight = Weight::Fallback);
    }
    reading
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
    fn last_new(&self) -> Option<usize> {
        let mentions = self.fields().iter().flat_map(|field| &field.mentions);
        mentions
            .filter(|(id, _)| *id == self.id)
            .map(|(_, at)| *at)
            .max()
    }

    /// Whether the sentence only says what one value of one field means, as in "If c_i = 1, the cell is black".
    fn interprets(&self) -> bool {
        let mut ids = Vec::new();
        let mut has_value = false;
        for token in &self.sentence.tokens {
            let mut mention = |expr: &Expr| {
                let items = expr
                    .vars()
                    .into_iter()
                    .map(|var| self.names.resolve(&Expr::Var(var.clone()), self.id));
                ids.extend(items.flatten().flat_map(|it| self.names.layout.ids(&it)));
            };
            match token {
                Token::Relation(comparisons, _)
                    if comparisons.iter().all(|it| {
                        it.op == Op::Equal && it.right.vars().is_empty()
                            || self.names.is_quantifier(it)
                    }) =>
                {
                    has_value = true;
                    comparisons
                        .iter()
                        .filter(|it| it.op == Op::Equal)
                        .for_each(|it| mention(&it.left));
                }
                Token::Value(value) => {
                    has_value |= matches!(value, Expr::Literal(_) | Expr::Int(_));
                    mention(value);
                }
                Token::Cue(
                    Cue::If
                    | Cue::Then
                    | Cue::Is
                    | Cue::And
                    | Cue::Not
                    | Cue::Character
                    | Cue::String
                    | Cue::Integer
                    | Cue::EachLine
                    | Cue::Gloss
                    | Cue::Remark,
                    _,
                )
                | Token::Unknown(_)
                | Token::Thing(_)
                | Token::Sign(',' | ';' | '(' | ')') => {}
                _ => return false,
            }
        }
        ids.dedup();
        has_value
            && ids.len() <= 1
            && self.sentence.has(Cue::If)
            && self.sentence.section == Section::Input
    }

    /// A sentence of nothing but relations joined by "if" and "or".
    fn cases(&self) -> Option<Vec<Claim>> {
        let (mut premises, mut options) = (Vec::new(), vec![Vec::new()]);
        let (mut in_premise, mut is_joined) = (false, false);
        for token in &self.sentence.tokens {
            match token {
                Token::Relation(comparisons, _) => {
                    let stated = comparisons
                        .iter()
                        .filter(|it| !self.names.is_quantifier(it))
                        .cloned();
                    if in_premise {
                        &mut premises
                    } else {
                        options.last_mut()?
                    }
                    .extend(stated);
                    is_joined = in_premise;
                }
                Token::Cue(Cue::Implies, _) => premises.append(options.last_mut()?),
                Token::Cue(Cue::If, _) => in_premise = true,
                Token::Cue(Cue::Or, _) if !in_premise => options.push(Vec::new()),
                Token::Cue(Cue::Then, _) | Token::Sign(',' | ':') => in_premise &= !is_joined,
                Token::Cue(Cue::And | Cue::Promise | Cue::Is, _) | Token::Sign('(' | ')' | ';') => {
                }
                Token::Value(Expr::Var(var)) if self.names.is_index(var) => {}
                _ => return None,
            }
        }
        if options.iter().any(Vec::is_empty)
            || !(self.sentence.has(Cue::If) || self.sentence.has(Cue::Implies) || options.len() > 1)
        {
            return None;
        }
        let read = |comparison: &Comparison| claims::of_comparison(self.names, comparison, self.id);
        let mut each = Vec::new();
        for comparison in options.iter().flatten() {
            each.extend(read(comparison)?);
        }
        if premises.is_empty() && options.len() == 1 {
            return Some(each);
        }
        // "x_i ≠ x_j or y_i ≠ y_j", and "t = 1 or t = 2".
        let distinct = each.iter().map(|claim| {
            if let Claim::Distinct(ids) = claim {
                Some(ids[0])
            } else {
                None
            }
        });
        if let Some(ids) = distinct
            .collect::<Option<Vec<_>>>()
            .filter(|_| premises.is_empty())
        {
            return Some(vec![Claim::Unique(ids)]);
        }
        let all: Vec<_> = options.iter().flatten().collect();
        if premises.is_empty()
            && all.len() == options.len()
            && all
                .iter()
                .all(|it| it.op == Op::Equal && it.left == all[0].left)
        {
            let values = Expr::Set(all.iter().map(|it| it.right.clone()).collect());
            return read(&all[0].left.clone().compared(Op::In, values));
        }
        let claim = Claim::Cases { premises, options };
        let sides = Expr::Tuple(claim.sides().into_iter().cloned().collect());
        let resolved = |reading: &Expr| {
            let mut sides = reading.parts().into_iter();
            claim.map(&mut |_| sides.next().cloned())
        };
        let claims: Vec<_> = self
            .names
            .resolve(&sides, self.id)
            .iter()
            .filter_map(resolved)
            .collect();
        (!claims.is_empty()).then_some(claims)
    }

    fn scan(&mut self) {
        let sentence = self.sentence;
        let last_new = self.last_new();
        let is_layout = self.names.layout.used.contains(&self.id);
        let explains = sentence.has(Cue::Remark) && sentence.section != Section::Constraints;
        let (mut is_strict, mut is_unnamed) = (false, false);
        // Whether a gloss was open before each open bracket.
        let mut brackets = Vec::new();
        self.in_gloss |= last_new.is_none() && (is_layout || explains);
        for (at, token) in sentence.tokens.iter().enumerate() {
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
                && token.is(&[Cue::Line, Cue::Lines, Cue::EachLine]);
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
                Token::Relation(comparisons, source) => self.relation(comparisons, source),
                // In "the lowercase letter `x`", the class only describes the symbol.
                Token::Alphabet(_)
                    if matches!(sentence.tokens.get(at + 1), Some(Token::Value(Expr::Literal(it))) if it.len() == 1)
                        && !sentence.is_head_final => {}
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
                        && !self
                            .items
                            .iter()
                            .any(|it| matches!(it, Item::Subject(_, Naming::Variable, true))) =>
                {
                    self.noun(word);
                }
                Token::Thing(_) => {}
                Token::Unknown(_) => self.verb = None,
                Token::Sign('(') => {
                    brackets.push(self.in_gloss);
                    // What shares a bracket with the bounds is a bound too.
                    let inside = sentence.tokens[at..]
                        .iter()
                        .take_while(|it| **it != Token::Sign(')'));
                    self.in_gloss &= !inside
                        .into_iter()
                        .any(|it| matches!(it, Token::Relation(..)));
                    self.in_gloss |= matches!(
                        sentence.tokens[..at].last(),
                        Some(Token::Value(Expr::Literal(_)))
                    );
                    self.items.push(Item::Break);
                }
                Token::Sign(')') => {
                    self.in_gloss = brackets.pop().unwrap_or(self.in_gloss);
                    self.items.push(Item::Break);
                }
                Token::Sign(
                    ',' | ';' | ':' | '"' | '?' | '-' | '/' | '~' | '{' | '}' | '•' | '・' | '—'
                    | '–',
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
                            [Token::Value(_)] | [.., Token::Relation(..)]
                        );
                    is_strict &= !token.is(&[Cue::Remark]) || brackets.is_empty();
                    if self.in_gloss && !is_strict {
                        self.settle();
                    }
                    self.items.push(if self.in_gloss && !is_strict {
                        Item::Stop
                    } else {
                        Item::Break
                    });
                }
                Token::Cue(cue, values) => self.cue(*cue, values, at, is_excused, is_layout),
            }
        }
    }

    fn cue(&mut self, cue: Cue, values: &[Expr], at: usize, is_excused: bool, is_layout: bool) {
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
            Cue::If | Cue::Implies | Cue::Or | Cue::Not => {
                self.is_conditional |= !(is_excused
                    && (self.in_gloss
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
            Cue::Line | Cue::Lines | Cue::EachLine | Cue::Terminator if !is_layout => {
                self.reading.is_understood &= is_excused
                    || cue == Cue::EachLine
                    || (cue == Cue::Line && self.sentence.section == Section::Input)
                    || (cue == Cue::Terminator && self.names.layout.has_terminator());
            }
            Cue::And | Cue::Then | Cue::Line | Cue::Lines | Cue::EachLine => {
                self.verb = self.verb.filter(|verb| *verb == Cue::Consists);
                self.items.push(Item::Break);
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
            Cue::Integer | Cue::String | Cue::Character => self.settle(),
            Cue::Count
            | Cue::Terminator
            | Cue::TestCount
            | Cue::EachTest
            | Cue::AllTests
            | Cue::AllValues
            | Cue::Every
            | Cue::Filler => {}
            Cue::Through => self.predicate(Cue::Between, values.to_vec()),
            _ => self.predicate(cue, values.to_vec()),
        }
    }

    /// Notes that something was said of the latest subject, though nothing that needs a claim.
    fn settle(&mut self) {
        if let Some(Item::Subject(.., is_waiting)) = self
            .items
            .iter_mut()
            .rfind(|it| matches!(it, Item::Subject(..)))
        {
            *is_waiting = false;
        }
    }

    fn measure(&mut self, function: &'static str) {
        self.is_measure_new = true;
        if !self.in_gloss && !self.measures.contains(&function) {
            self.measures.push(function);
            self.measures.sort_by_key(|it| *it == "sum");
        }
    }

    fn subject(&mut self, members: Vec<Expr>, naming: Naming, is_tuple: bool) {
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
    fn noun(&mut self, word: &str) -> bool {
        let is_earlier = |field: &&Field| {
            self.sentence.section != Section::Input
                || field.mentions.iter().any(|(id, _)| *id <= self.id)
        };
        let fields = self
            .fields()
            .iter()
            .filter(is_earlier)
            .filter(|field| field.nouns.iter().any(|noun| noun == word));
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

    fn predicate(&mut self, cue: Cue, values: Vec<Expr>) {
        let over_tests = self.sentence.has(Cue::AllTests);
        let measures = self.measures.iter().map(|it| {
            if *it == "sum" && over_tests {
                "total"
            } else {
                it
            }
        });
        let measures = if [Cue::Consists, Cue::Or].contains(&cue) {
            Vec::new()
        } else {
            measures.collect()
        };
        let weight = if self.in_gloss && ![Cue::Consists, Cue::Or].contains(&cue) {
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
            },
            weight,
        ));
        self.is_measure_new = false;
        // The measure holds for "at least 1 and at most 9", but not for the next subject.
        if cue == Cue::Is {
            self.measures.clear();
        }
    }

    fn value(&mut self, value: &Expr, at: usize, is_excused: bool) {
        let tokens = &self.sentence.tokens;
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
            // "The two numbers" and "n strings" only say which are meant.
            _ if self.verb.is_none()
                && !is_measured
                && (matches!(value, Expr::Int(2..10))
                    || !self.names.resolve(value, self.id).is_empty()
                        && !self.sentence.is_head_final)
                && tokens.get(at + 1).is_some_and(|it| {
                    it.is(&[Cue::Integer, Cue::String])
                        || self.sentence.is_head_final && matches!(it, Token::Unknown(_))
                }) => {}
            Expr::Range(low, high) if !self.in_gloss => {
                self.predicate(Cue::Between, vec![(**low).clone(), (**high).clone()])
            }
            Expr::Set(values) if self.verb.is_some() => self.predicate(listing, values.clone()),
            Expr::Int(_)
                if (self.verb.is_some() && !is_measured && !self.in_gloss)
                    || (self.sentence.is_head_final
                        && listing == Cue::Consists
                        && !is_excused
                        && !is_measured) =>
            {
                self.predicate(listing, vec![value.clone()]);
            }
            Expr::Var(var) if self.names.is_index(var) => {}
            _ => {
                let members = self.names.resolve(value, self.id);
                match members.first() {
                    Some(Expr::Tuple(parts)) if !value.vars().is_empty() => {
                        self.subject(parts.clone(), Naming::Variable, true)
                    }
                    Some(_) if !value.vars().is_empty() => {
                        if !is_excused || self.in_gloss {
                            self.subject(members, Naming::Variable, false);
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

    fn relation(&mut self, comparisons: &[Comparison], source: &str) {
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
            {
                self.value(&comparison.left, 0, false);
                self.predicate(Cue::Or, vec![comparison.right.clone()]);
                self.verb = Some(Cue::Is);
                continue;
            }
            let is_example =
                self.in_gloss && (comparison.op == Op::Equal || self.last_new().is_none());
            match claims::of_comparison(self.names, comparison, self.id) {
                // The values that are given a meaning may be all that there are.
                _ if is_example && comparison.op == Op::Equal => {
                    let options = comparison
                        .left
                        .clone()
                        .compared(Op::In, Expr::Set(vec![comparison.right.clone()]));
                    let claims = claims::of_comparison(self.names, &options, self.id)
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
    fn name_unknown(&mut self, comparison: &Comparison) {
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
                _ => None,
            };
            self.reading
                .aliases
                .extend(meaning.map(|meaning| (var.base.clone(), meaning)));
        }
    }
}
