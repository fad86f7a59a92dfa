//! Walks a clause word by word, and collects the groups of values that it introduces.

use std::ops::Range;

use super::clauses::NOUNS;
use super::groups::{Group, counted, is_indexed, trailing, unnamed};
use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::phrases::{Cue, OPENERS};
use crate::spec::statement::sentence::{Sentence, Token};

const INDICES: [&str; 2] = ["i", "j"];

struct Scanner<'a> {
    /// The sentence, up to the end of the clause.
    tokens: &'a [Token],
    is_head_final: bool,
    known: &'a [Var],
    groups: Vec<Group>,
    /// Whether the words here describe a value, or promise something, and so introduce nothing.
    is_aside: bool,
    brackets: usize,
}

pub(super) fn introduced(sentence: &Sentence, range: Range<usize>, known: &[Var]) -> Vec<Group> {
    let tokens = &sentence.tokens[..range.end];
    let mut scanner = Scanner {
        tokens,
        is_head_final: sentence.is_head_final,
        known,
        groups: Vec::new(),
        is_aside: false,
        brackets: 0,
    };
    range.clone().for_each(|at| scanner.step(at));
    let mut groups = scanner.groups;
    if !groups.iter().any(Group::is_definite) {
        // "Two vertices" counts a noun that is not known.
        let count = |at: usize| match tokens[at..] {
            [
                Token::Value(ref count @ Expr::Int(2..5)),
                Token::Unknown(_) | Token::Thing(_),
                ..,
            ] if tokens[range.start].is(&OPENERS) => {
                let mut counted = Group {
                    count: Some(count.clone()),
                    at,
                    ..Group::default()
                };
                let trailing = trailing(tokens, Some(&counted));
                counted.words = trailing
                    .iter()
                    .flat_map(|it| &it.words)
                    .map(|it| range.start..it.start)
                    .next();
                Some([counted].into_iter().chain(trailing).collect())
            }
            _ => None,
        };
        return range
            .clone()
            .find_map(count)
            .or_else(|| unnamed(sentence, range))
            .unwrap_or(groups);
    }
    // A bare noun beside named values is part of their description, as in "the number of rows n".
    groups.retain(|group| {
        group.is_definite() || (group.noun == Some(Cue::String) && !sentence.is_head_final)
    });
    groups.extend(trailing(tokens, groups.last()));
    // In "A's length N", where the noun comes last, A only owns the value.
    for at in 1..groups.len() {
        if let ([(_, owner)], [(_, owned), ..]) = (&groups[at - 1].names[..], &groups[at].names[..])
        {
            let is_word = |it: &Token| {
                matches!(it, Token::Unknown(_) | Token::Thing(_))
                    || it.is(&[Cue::Length, Cue::Integer])
            };
            let between = tokens.get(owner + 1..*owned).unwrap_or_default();
            groups[at - 1].is_doubtful =
                sentence.is_head_final && matches!(between, [word] if is_word(word));
        }
    }
    groups.into_iter().flat_map(Group::split).collect()
}

fn is_index(var: &Var) -> bool {
    var.indices.is_empty() && INDICES.contains(&var.base.as_str())
}

pub(super) fn is_joiner(token: &Token) -> bool {
    matches!(token, Token::Sign(',' | ':') | Token::Cue(Cue::And, _))
}

impl Scanner<'_> {
    fn is_free(&self) -> bool {
        !self.is_aside && self.brackets == 0
    }

    fn room(&self) -> usize {
        self.groups.last().map_or(0, Group::room)
    }

    fn is_named(&self, var: &Var) -> bool {
        let mut named = self.groups.iter().flat_map(|group| &group.names);
        named.any(|(name, _)| match name {
            Expr::Var(other) if other.base == var.base && is_indexed(other) => {
                var.indices.is_empty()
                    || (is_indexed(var) && !matches!(var.indices[..], [_, Expr::Int(_)]))
                    || other == var
            }
            Expr::Var(other) => {
                other == var
                    || (other.base == var.base && other.indices.is_empty() && is_indexed(var))
            }
            sequence => sequence.vars()[0].base == var.base,
        })
    }

    fn is_new(&self, var: &Var) -> bool {
        let is_same =
            |known: &Var| known == var || (known.base == var.base && var.indices.is_empty());
        !self.is_named(var) && !is_index(var) && !self.known.iter().any(is_same)
    }

    fn step(&mut self, at: usize) {
        let tokens = self.tokens;
        let follows = |cues: &[Cue]| {
            tokens[..at]
                .last()
                .is_some_and(|previous| previous.is(cues))
        };
        match &tokens[at] {
            Token::Sign('(') => self.brackets += 1,
            Token::Sign(')') => self.brackets = self.brackets.saturating_sub(1),
            Token::Cue(cue, values) if self.brackets == 0 => self.cue(*cue, values, at),
            // "Of length n" introduces no n, though "the string's length N" does where the noun comes first.
            Token::Value(value)
                if follows(&[Cue::Length, Cue::LengthOf])
                    && !(self.is_head_final
                        && value.vars().iter().all(|var| self.is_new(var))
                        && !tokens[at..].iter().any(|it| it.is(&[Cue::String]))) => {}
            Token::Value(value) if self.count(value, at) => {}
            Token::Value(value @ Expr::Sequence { last, .. }) => self.sequence(value, last, at),
            Token::Value(Expr::Tuple(parts)) => {
                parts.iter().for_each(|part| self.variable(part, at))
            }
            Token::Value(value) => self.variable(value, at),
            // "n integers (1 ≤ a_i ≤ 9)" and "an integer t ≤ 20" name their values only in the bounds.
            Token::Relation(comparisons, _) => {
                for side in comparisons.iter().flat_map(|it| [&it.left, &it.right]) {
                    let Expr::Var(var) = side else { continue };
                    // `a_{i+1}` is not the name of a list.
                    if var.indices.iter().any(|it| it.offset().1 != 0) {
                        continue;
                    }
                    let has_it = |value: &Expr| value.vars().iter().any(|it| it.base == var.base);
                    let names_it = |token: &Token| match token {
                        Token::Value(value) => has_it(value),
                        Token::Cue(Cue::Count | Cue::Lines, values) => values.iter().any(has_it),
                        _ => false,
                    };
                    let has_room = self.room() > 0
                        || (self.groups.is_empty() && tokens.iter().any(|it| it.is(&OPENERS)));
                    if has_room && self.is_new(var) && !tokens.iter().any(names_it) {
                        self.name(side, at);
                    }
                }
            }
            _ => {}
        }
    }

    fn cue(&mut self, cue: Cue, values: &[Expr], at: usize) {
        let is_free = self.is_free();
        match cue {
            // "s, a string of n letters".
            Cue::Gloss
                if matches!(
                    self.tokens[at + 1..],
                    [
                        Token::Cue(Cue::String, _),
                        Token::Cue(Cue::Consists | Cue::Length, _),
                        ..
                    ]
                ) && let Some(last) = self
                    .groups
                    .last_mut()
                    .filter(|it| it.noun.is_none() && it.names.len() == 1) =>
            {
                last.noun = Some(Cue::String);
                self.is_aside = true;
            }
            Cue::Gloss | Cue::Remark => {
                let is_count = |at: usize| {
                    matches!(
                        self.tokens[at..],
                        [
                            Token::Value(Expr::Int(1..10))
                                | Token::Cue(Cue::Remark, _)
                                | Token::Thing(_),
                            Token::Cue(Cue::Integer, _),
                            Token::Value(Expr::Var(_) | Expr::Sequence { .. }),
                            ..
                        ]
                    )
                };
                let is_given = |group: &Group| group.is_definite() || cue == Cue::Gloss;
                self.is_aside |= self.groups.iter().any(is_given)
                    || !(self.tokens.iter().any(|it| it.is(&OPENERS))
                        || (at..self.tokens.len()).any(is_count));
            }
            Cue::If => self.is_aside = true,
            Cue::Is if !self.is_head_final => {
                self.is_aside |= self.groups.iter().any(|group| !group.names.is_empty())
            }
            // ", followed by n integers" and "and an integer k" go on after a gloss.
            Cue::Then => self.is_aside = self.is_head_final && !self.groups.is_empty(),
            Cue::And
                if matches!(
                    self.tokens[at + 1..],
                    [
                        Token::Cue(Cue::Integer | Cue::String | Cue::Character, _),
                        Token::Value(Expr::Var(_)),
                        ..
                    ]
                ) =>
            {
                self.is_aside = false;
            }
            // "The number of students N, and then N scores".
            Cue::Count
                if !is_free
                    && self.tokens[..at]
                        .last()
                        .is_some_and(|it| it.is(&[Cue::Then])) =>
            {
                self.is_aside = false;
                self.groups.push(Group {
                    count: values.first().cloned(),
                    at,
                    ..Group::default()
                });
            }
            Cue::Count if is_free => match self.groups.last_mut() {
                Some(last)
                    if last.count.is_none()
                        && (last.names.is_empty()
                            || last.names.len() == 1
                                && !self.tokens[last.names[0].1..at].iter().any(is_joiner)) =>
                {
                    last.count = values.first().cloned();
                }
                _ => self.groups.push(Group {
                    count: values.first().cloned(),
                    at,
                    ..Group::default()
                }),
            },
            _ if NOUNS.contains(&cue) && is_free => match self.groups.last_mut() {
                // In "the number of strings", one noun is the head and the other describes it.
                Some(last) if last.names.is_empty() => {
                    if last.noun.is_none() || self.is_head_final {
                        last.noun = Some(cue);
                    }
                }
                Some(last) if cue == Cue::Character && last.noun == Some(Cue::String) => {}
                _ => self.groups.push(Group {
                    noun: Some(cue),
                    at,
                    ..Group::default()
                }),
            },
            _ => {}
        }
    }

    /// Starts a group if the value counts a noun.
    fn count(&mut self, count: &Expr, at: usize) -> bool {
        let is_number = !matches!(
            count,
            Expr::Literal(_) | Expr::Sequence { .. } | Expr::Tuple(_) | Expr::Range(..)
        );
        let is_awaited = self.room() > 0
            && self.tokens[..at]
                .last()
                .is_some_and(|it| it.is(&NOUNS) || is_joiner(it));
        // Where the noun comes last, a variable counts only with a counter word.
        let is_name =
            (count.vars().iter()).any(|var| self.is_head_final || (self.is_new(var) && is_awaited));
        let Some(noun) =
            counted(self.tokens, at).filter(|_| is_number && !is_name && self.is_free())
        else {
            return false;
        };
        let noun = match &self.tokens[noun] {
            Token::Alphabet(_) => Some(Cue::Character),
            other => other.cue(),
        };
        // "A string of n letters" is one value.
        if noun != Some(Cue::Character)
            || self
                .groups
                .last()
                .is_none_or(|last| last.noun != Some(Cue::String))
        {
            // "An array a of n integers" is one too, and "h, w, the two integers" are two.
            match self.groups.last_mut() {
                Some(last)
                    if self.is_head_final
                        && last.count.is_none()
                        && last.names.len() > 1
                        && *count == Expr::Int(last.names.len() as i128) => {}
                Some(last)
                    if last.count.is_none()
                        && last.names.len() == 1
                        && count.constant().is_none()
                        && !self.tokens[last.names[0].1..at]
                            .iter()
                            .any(|it| is_joiner(it) || it.is(&[Cue::Then])) =>
                {
                    (last.count, last.noun) = (Some(count.clone()), noun);
                }
                _ => self.groups.push(Group {
                    count: Some(count.clone()),
                    noun,
                    at,
                    ..Group::default()
                }),
            }
        }
        true
    }

    fn sequence(&mut self, sequence: &Expr, last: &Var, at: usize) {
        // "An array a: a_1, …, a_n" says more of a name that it has just given.
        let may_start = self.is_free() || self.room() > 0;
        let is_vague = |name: &Expr| matches!(name, Expr::Var(var) if var.indices.is_empty() || is_indexed(var));
        let mut named = self.groups.iter_mut().flat_map(|group| &mut group.names);
        match named.find(|(name, _)| name.vars()[0].base == last.base) {
            Some((name, _)) if is_vague(name) => *name = sequence.clone(),
            Some(_) => {}
            None if may_start => self.name(sequence, at),
            None => {}
        }
    }

    fn variable(&mut self, value: &Expr, at: usize) {
        let Expr::Var(var) = value else { return };
        // A name may be used again for a new value if it directly follows its noun.
        let last_name = self.groups.last().and_then(|group| group.names.last());
        let is_listed = last_name
            .is_some_and(|(_, from)| self.tokens[(from + 1).min(at)..at].iter().all(is_joiner));
        let follows_noun = self.tokens[..at]
            .iter()
            .rfind(|it| !is_joiner(it))
            .is_some_and(|it| it.is(&NOUNS));
        let is_direct =
            (self.room() > 0 && follows_noun) || (is_listed && (self.room() > 0 || self.is_free()));
        // "The string s is …" only says more of a value.
        let is_topic = self.tokens.get(at + 1).is_some_and(|it| it.is(&[Cue::Is]))
            && !self.tokens.iter().any(|it| it.is(&OPENERS));
        let is_direct = is_direct && !is_topic;
        // "i j k" on a line of a repeat are values, not indices.
        let starts_row = is_index(var)
            && self.is_free()
            && matches!(
                self.tokens[at + 1..],
                [Token::Value(Expr::Var(_)), ..]
                    | [
                        Token::Sign(',') | Token::Cue(Cue::And, _),
                        Token::Value(Expr::Var(_)),
                        ..
                    ]
            );
        // A variable with its bounds beside it is a value of the line, even after a gloss.
        let is_bounded = self.brackets == 0
            && matches!(&self.tokens[at + 1..], [Token::Sign('('), Token::Relation(bounds, _), ..]
                if bounds.iter().any(|it| it.left == *value || it.right == *value));
        let is_bounded = is_bounded && self.tokens.iter().any(|it| it.is(&OPENERS));

        if (self.is_free() || self.room() > 0 || is_bounded)
            && !self.is_named(var)
            && (is_direct || starts_row || self.is_new(var))
        {
            self.name(value, at);
        }
    }

    fn name(&mut self, name: &Expr, at: usize) {
        let is_listed = self.tokens[..at].last().is_some_and(is_joiner);
        let continues = self
            .groups
            .last()
            .is_some_and(|last| last.room() > 0 || (last.count.is_none() && is_listed));
        if !continues {
            self.groups.push(Group {
                at,
                ..Group::default()
            });
        }
        let Some(group) = self.groups.last_mut() else {
            return;
        };
        // In "the string's length n", the noun is not that of n.
        let between = &self.tokens[group.at..at];
        let is_apart = matches!(between.last(), Some(Token::Unknown(_) | Token::Thing(_)))
            || (between.iter().rev().take_while(|it| !it.is(&NOUNS))).any(|it| {
                it.is(&[Cue::Length]) && (self.is_head_final || Some(it) == between.last())
            });
        if group.count.is_none() && group.names.is_empty() && is_apart {
            group.noun = None;
        }
        group.names.push((name.clone(), at));
    }
}
