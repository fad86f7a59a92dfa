//! The values that a clause introduces together, such as "two integers n and m".

use super::clauses::NOUNS;
use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::phrases::{Cue, OPENERS};
use crate::spec::statement::sentence::{Sentence, Token};
use std::ops::Range;

/// Values that are introduced together, as in "two integers n and m". Any part may be missing.
#[derive(Debug, Default, Clone)]
pub struct Group {
    pub count: Option<Expr>,
    pub noun: Option<Cue>,
    /// Variables and sequences, each with its token.
    pub names: Vec<(Expr, usize)>,
    /// The token of the count or the noun.
    pub at: usize,
    /// The tokens that describe it, if those are not the whole clause.
    pub words: Option<Range<usize>>,
    /// Whether its words more likely describe the values before it.
    pub is_doubtful: bool,
}

pub fn is_indexed(var: &Var) -> bool {
    let is_index = |var: &&Var| ["i", "j", "k"].contains(&var.base.as_str());
    var.indices
        .iter()
        .flat_map(Expr::vars)
        .any(|var| is_index(&var))
}

/// The noun that the value at `at` counts, as in "n distinct integers".
pub fn counted(tokens: &[Token], at: usize) -> Option<usize> {
    let is_adjective = |token: &Token| match token {
        Token::Cue(cue, _) => {
            !NOUNS.contains(cue)
                && ![
                    Cue::Is,
                    Cue::Gloss,
                    Cue::Remark,
                    Cue::And,
                    Cue::Consists,
                    Cue::Length,
                    Cue::LengthOf,
                ]
                .contains(cue)
        }
        Token::Unknown(_) | Token::Thing(_) | Token::Alphabet(_) => true,
        _ => false,
    };
    let adjectives = tokens[at + 1..]
        .iter()
        .take(3)
        .take_while(|token| is_adjective(token))
        .count();
    let next = at + 1 + adjectives;
    match tokens.get(next) {
        Some(noun) if noun.is(&NOUNS) => Some(next),
        // "n lowercase letters", and "n weights w_1, …, w_n".
        Some(Token::Value(Expr::Sequence { .. })) if adjectives > 0 => Some(at),
        _ => (at + 1..next).find(|at| matches!(tokens[*at], Token::Alphabet(_))),
    }
}

impl Group {
    pub fn is_definite(&self) -> bool {
        self.count.is_some() || !self.names.is_empty()
    }

    /// Sets a list apart from the values before it, since one of them may be its length.
    pub(super) fn split(mut self) -> Vec<Self> {
        let is_list = |(name, _): &(Expr, usize)| matches!(name, Expr::Sequence { .. });
        let Some(at @ 1..) = self.names.iter().position(is_list) else {
            return vec![self];
        };
        let names = self.names.split_off(at);
        self.count = None;
        let list = Self {
            names,
            ..self.clone()
        };
        vec![self, list]
    }

    /// How many more names it has room for.
    pub(super) fn room(&self) -> usize {
        let is_list = |(name, _): &(Expr, usize)| matches!(name, Expr::Sequence { .. });
        match self.count.as_ref().map(Expr::constant) {
            Some(_) if self.names.iter().any(is_list) => 0,
            Some(Some(count @ 1..=26)) => (count as usize).saturating_sub(self.names.len()),
            _ => usize::from(self.names.is_empty()),
        }
    }
}

/// The values of a line that are told apart only by their nouns, as in "the name and the age".
pub(super) fn unnamed(sentence: &Sentence, range: Range<usize>) -> Option<Vec<Group>> {
    let tokens = &sentence.tokens;
    let mut depth = 0;
    let is_outside = |at: &usize| {
        depth +=
            i32::from(tokens[*at] == Token::Sign('(')) - i32::from(tokens[*at] == Token::Sign(')'));
        depth == 0
    };
    let ats: Vec<_> = range.clone().filter(is_outside).collect();
    // Korean first says that "the data is given", and then what it is.
    let stretches =
        ats.split(|at| tokens[*at].is(&[Cue::Gloss, Cue::Then, Cue::Consists, Cue::If]));
    let mut stretches = stretches.take(1 + usize::from(sentence.is_head_final));
    let group = |part: &[usize]| {
        let noun = part
            .iter()
            .rfind(|at| tokens[**at].is(&NOUNS))
            .and_then(|at| tokens[*at].cue());
        let has_words = noun.is_some()
            || part
                .iter()
                .any(|at| matches!(tokens[*at], Token::Unknown(_) | Token::Thing(_)));
        has_words.then(|| Group {
            noun,
            at: part[0],
            words: Some(part[0]..part[part.len() - 1] + 1),
            ..Group::default()
        })
    };
    let groups = stretches.find_map(|stretch| {
        let parts =
            stretch.split(|at| tokens[*at].is(&[Cue::And]) || tokens[*at] == Token::Sign(','));
        Some(parts.filter_map(group).collect::<Vec<_>>()).filter(|groups| groups.len() > 1)
    });
    groups.filter(|_| tokens[range.start].is(&OPENERS) && !sentence.has(Cue::Remark))
}

/// The value with no name that may follow the named ones, as in "n and the students' scores".
pub(super) fn trailing(tokens: &[Token], last: Option<&Group>) -> Option<Group> {
    let last = last.map(|group| group.names.last().map_or(group.at, |(_, at)| *at))?;
    let mut depth = 0;
    let joiner = (last..tokens.len()).rfind(|at| {
        depth +=
            i32::from(tokens[*at] == Token::Sign(')')) - i32::from(tokens[*at] == Token::Sign('('));
        depth == 0 && tokens[*at].is(&[Cue::And, Cue::Then])
    })?;
    let is_noun = |it: &Token| matches!(it, Token::Unknown(_) | Token::Thing(_)) || it.is(&NOUNS);
    let at = (joiner..tokens.len()).find(|at| is_noun(&tokens[*at]))?;
    Some(Group {
        at,
        words: Some(joiner..tokens.len()),
        is_doubtful: true,
        ..Group::default()
    })
}
