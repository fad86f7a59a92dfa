//! Gives each predicate of a sentence its subject, which the sentence may leave unsaid.

use super::claims::{self, Predicate, Subject};
use super::reader::{Item, Naming, Reader};
use super::{Claim, Weight};
use crate::spec::statement::formula::Expr;
use crate::spec::statement::layout::{Field, FieldId};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Token};

const BOUNDS: [Cue; 5] = [
    Cue::AtLeast,
    Cue::AtMost,
    Cue::Above,
    Cue::Below,
    Cue::Between,
];

/// Keeps the fields that are meant, unless none is.
fn prefer(ids: &mut Vec<FieldId>, is_meant: impl Fn(&FieldId) -> bool) {
    if ids.iter().any(&is_meant) {
        ids.retain(is_meant);
    }
}

impl Reader<'_> {
    /// Which of these fields a predicate speaks of, where no variable says so.
    fn implied(
        &mut self,
        predicate: &Predicate,
        mut ids: Vec<FieldId>,
        is_by_noun: bool,
    ) -> Option<Subject> {
        let fields = self.fields();
        let sentence_of = |id: &FieldId| {
            fields[*id]
                .mentions
                .first()
                .map_or(0, |(sentence, _)| *sentence)
        };
        let has = |cue| self.sentence.has(cue);
        let in_input = self.sentence.section == Section::Input;
        let is_earlier =
            |id: &FieldId| !in_input || sentence_of(id) <= self.id || fields[*id].kind.is_some();
        // Only an alphabet may be given before its text.
        let looks_ahead = [Cue::FirstLower, Cue::FirstUpper].contains(&predicate.cue)
            || (predicate.cue == Cue::Consists && !ids.iter().any(is_earlier));
        ids.retain(|id| is_earlier(id) || looks_ahead);
        // "The number of crates" is the size that counts them, or else the sum of their numbers.
        let is_size = |id: &FieldId| self.names.layout.is_size(*id);
        let counts =
            has(Cue::HowMany) && !predicate.measures.contains(&"len") && !predicate.in_gloss;
        let is_of_size = counts && is_by_noun && ids.iter().any(is_size);
        ids.retain(|id| !counts || (is_by_noun && is_size(id) == is_of_size));
        let last = ids.last().copied();
        ids.retain(|id| predicate.suits(&fields[*id]));
        // Digits that look like a number are text if they have an alphabet.
        let is_of_digits = predicate.cue == Cue::Consists || predicate.measures == ["len"];
        if ids.is_empty() && is_of_digits && !predicate.in_gloss {
            ids.extend(last);
        }
        let is_of_text = has(Cue::String) || has(Cue::Character) || has(Cue::Consists);
        if is_of_text != has(Cue::Integer) {
            prefer(&mut ids, |id| fields[*id].is_text() == is_of_text);
        }
        // A bound in words is for a value that has none in symbols.
        let is_bare = |id: &FieldId| !self.names.is_compared(&fields[*id]);
        let is_bound = BOUNDS.contains(&predicate.cue)
            && !predicate
                .measures
                .iter()
                .any(|it| ["sum", "total"].contains(it));
        if is_bound && !has(Cue::AllValues) {
            prefer(&mut ids, is_bare);
        }
        // "All scores" includes a single score that has no other bounds.
        let is_all_bare = is_bound && self.sentence.is_universal && ids.iter().all(is_bare);
        if is_by_noun && !is_all_bare && !is_of_size {
            prefer(&mut ids, |id| fields[*id].is_many());
        }
        self.reading.is_understood &= !is_of_size || ids.len() == 1;
        let is_everywhere = has(Cue::AllValues)
            || (is_by_noun
                && ids
                    .iter()
                    .all(|id| fields[*id].is_many() || fields[*id].is_text()))
            || (is_of_text && (!in_input || self.sentence.is_universal));
        if !is_everywhere {
            let (latest, path, all) = (
                ids.iter().map(sentence_of).max()?,
                &fields[*ids.last()?].path,
                ids.len(),
            );
            // "Each number" reaches back to those that have nothing else said of them.
            ids.retain(|id| {
                (sentence_of(id) == latest && fields[*id].path == *path)
                    || (is_bound
                        && is_bare(id)
                        && (self.sentence.is_universal || fields[*id].kind.is_some()))
            });
            // Far from the sentence that introduces it, a subject must be the only one possible.
            self.reading.is_understood &= ids.len() == all || in_input;
        }
        // "No two points coincide" also speaks of the points of an earlier repeat.
        let has_twin = |id: &FieldId| {
            let is_twin = |it: &Field| {
                it.var == fields[*id].var && it.path != fields[*id].path && it.is_many()
            };
            fields[*id].var.is_some() && fields.iter().any(is_twin)
        };
        self.reading.is_understood &= predicate.cue != Cue::Distinct || !ids.iter().any(has_twin);
        // Points that differ do so in their coordinates, whatever else their lines hold.
        if predicate.cue == Cue::Distinct
            && ids.len() > 1
            && ids.iter().all(|id| fields[*id].rounds.is_some())
        {
            let is_coordinate = |id: &FieldId| {
                fields[*id]
                    .name
                    .starts_with(['x', 'y', 'z', 'X', 'Y', 'Z', 'u', 'v'])
            };
            match ids.iter().filter(|id| is_coordinate(id)).count() {
                1..=3 => ids.retain(is_coordinate),
                _ => self.reading.is_understood &= ids.len() == 2,
            }
        }
        let members: Vec<_> = ids.iter().map(|id| Expr::name(&fields[*id].name)).collect();
        (!members.is_empty()).then(|| Subject {
            members,
            is_row: false,
            is_tuple: ids.iter().all(|id| fields[*id].rounds.is_some()),
        })
    }

    /// The item that is the subject of the predicate at `at`: the one before it, or one that it is an adjective of.
    fn subject_of(
        &self,
        items: &[Item],
        at: usize,
        predicate: &Predicate,
        weight: Weight,
    ) -> Option<usize> {
        let is_symbols = [Cue::Consists, Cue::Or].contains(&predicate.cue);
        let suits = |at: &usize| match &items[*at] {
            Item::Subject(subject, ..) if is_symbols && predicate.in_gloss => {
                let mut ids = subject
                    .members
                    .iter()
                    .flat_map(|it| self.names.layout.ids(it));
                ids.any(|id| predicate.suits(&self.fields()[id]))
            }
            item => matches!(item, Item::Subject(..)),
        };
        let before = (0..at).rev().find(suits);
        let is_adjective = predicate.cue == Cue::Permutation
            && !self.sentence.is_head_final
            && self.sentence.section == Section::Legend;
        let adjacent = (at..items.len())
            .take_while(|at| !matches!(items[*at], Item::Break | Item::Stop))
            .find(suits);
        let adjacent = adjacent.filter(|at| {
            matches!(items[*at], Item::Subject(_, Naming::New, _))
                || before.is_none()
                || is_adjective
        });
        adjacent.or(before).or((at..items.len())
            .take_while(|at| !matches!(items[*at], Item::Stop))
            .find(suits)
            .filter(|_| weight == Weight::Firm))
    }

    /// Several claims about "some item" would not have to be about the same one, so only one is taken.
    pub(super) fn of_some(&self, claims: Vec<Claim>, subjects: usize) -> Option<Vec<Claim>> {
        // "At least one of a and b is odd".
        let is_single = |it: &Expr| {
            self.names
                .layout
                .ids(it)
                .iter()
                .all(|id| !self.fields()[*id].is_many())
        };
        let option = |claim: &Claim| match claim {
            Claim::Compare(it) if is_single(&it.left) && is_single(&it.right) => {
                Some(vec![it.clone()])
            }
            _ => None,
        };
        if let Some(options) = claims.iter().map(option).collect::<Option<Vec<_>>>()
            && options.len() == subjects
            && subjects > 1
        {
            return Some(vec![Claim::Cases {
                premises: Vec::new(),
                options,
            }]);
        }
        let [claim] = <[Claim; 1]>::try_from(claims).ok()?;
        // "Each row has at least one" says more than that the whole has one.
        let is_per_item = self.sentence.is_universal || self.sentence.has(Cue::EachLine);
        let claim = (!is_per_item).then_some(claim)?;
        Some(vec![claims::of_some(self.names, claim)?])
    }

    pub(super) fn join(&mut self) {
        let mut items = std::mem::take(&mut self.items);
        for at in 0..items.len() {
            let Item::Predicate(predicate, weight) = &items[at] else {
                continue;
            };
            let (predicate, weight) = (predicate.clone(), *weight);
            let stated = self.subject_of(&items, at, &predicate, weight);
            let subject = match stated.map(|at| &mut items[at]) {
                Some(Item::Subject(subject, naming, is_waiting)) => {
                    *is_waiting = false;
                    let ids = subject
                        .members
                        .iter()
                        .flat_map(|it| self.names.layout.ids(it))
                        .collect();
                    if *naming == Naming::Noun {
                        self.implied(&predicate, ids, true)
                    } else {
                        Some(subject.clone())
                    }
                }
                _ => self.implied(&predicate, (0..self.fields().len()).collect(), false),
            };
            // "A string of length n" names the length.
            if let (Some(subject), Cue::Is, [length @ Expr::Var(var)]) =
                (&subject, predicate.cue, predicate.values.as_slice())
                && self.names.resolve(length, self.id).is_empty()
            {
                self.reading.aliases.push((
                    var.base.clone(),
                    Expr::call("len", subject.members[0].clone()),
                ));
            }
            let members = subject
                .iter()
                .flat_map(|it| &it.members)
                .flat_map(|it| self.names.layout.ids(it));
            let has_bounds = members
                .into_iter()
                .any(|id| self.names.is_compared(&self.fields()[id]));
            // Bounds that are said in passing, of no one in particular, do not narrow stated ones.
            let is_passing = weight == Weight::Hint
                || (predicate.in_gloss && stated.is_none() && predicate.measures.is_empty());
            let weight = if is_passing && BOUNDS.contains(&predicate.cue) && has_bounds {
                Weight::Fallback
            } else {
                weight
            };
            let subjects = subject.as_ref().map_or(0, |it| it.members.len());
            let known = self.reading.facts.len();
            let explains_symbol =
                predicate.in_gloss && [Cue::Consists, Cue::Or].contains(&predicate.cue);
            match subject
                .and_then(|subject| claims::of_predicate(self.names, &predicate, &subject, self.id))
                .and_then(|claims| match predicate.is_of_some {
                    true => self.of_some(claims, subjects),
                    false => Some(claims),
                }) {
                Some(claims) => self.add(claims, weight, &self.sentence.text),
                None => self.reading.is_understood &= weight != Weight::Firm || explains_symbol,
            }
            if at < self.before_negation {
                self.undenied.extend(known..self.reading.facts.len());
            }
        }
        let of_some = |item: &&Item| matches!(item, Item::Predicate(it, _) if it.is_of_some);
        let has_relation =
            (self.sentence.tokens.iter()).any(|it| matches!(it, Token::Relation(..)));
        self.reading.is_understood &= match items.iter().filter(of_some).count() {
            0 => !self.is_of_some || has_relation,
            count => count == 1,
        };
        let has_predicate = items.iter().any(|item| matches!(item, Item::Predicate(..)));
        let is_left_over = |item: &Item| matches!(item, Item::Subject(_, naming, true) if *naming != Naming::Noun || !has_predicate && self.sentence.tokens.iter().any(|it| matches!(it, Token::Unknown(_))));
        // "A and B are separated by a space" leaves nothing but its subjects.
        let mut words = self.sentence.tokens.iter().skip_while(|it| {
            matches!(
                it,
                Token::Value(_) | Token::Sign(',') | Token::Cue(Cue::And, _)
            )
        });
        self.reading.is_understood &=
            !items.iter().any(is_left_over) || words.all(|it| it.is(&[Cue::Is]));
    }
}
