//! Cuts the input section's prose into clauses, each about one line, and finds what they introduce.

use super::groups::Group;
use super::scanner::introduced;
use std::ops::Range;

use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::phrases::{Cue, OPENERS, Signal};
use crate::spec::statement::sentence::{Section, Sentence, Token};

pub const NOUNS: [Cue; 4] = [Cue::Integer, Cue::Real, Cue::String, Cue::Character];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Opener {
    Line,
    Lines(Expr),
    /// Lines of no stated number.
    FromLine,
    EachLine,
    /// The sentence does not speak of lines.
    Nothing,
}

#[derive(Debug)]
pub struct Clause {
    pub sentence: usize,
    pub tokens: Range<usize>,
    pub opener: Opener,
    pub groups: Vec<Group>,
    /// Whether it more likely refers to a line than introduces one, as in "if the second line is …".
    pub is_aside: bool,
}

/// Whether a line starts here without the word, as in "first the number of tests, and for each test a and b".
fn starts_test(tokens: &[Token], at: usize) -> bool {
    let has = |part: &[Token], cues: &[Cue]| part.iter().any(|it| it.is(cues));
    let (before, rest) = tokens.split_at(at);
    rest[0].is(&[Cue::EachTest])
        && has(before, &OPENERS)
        && !has(rest, &OPENERS)
        && matches!(before, [.., Token::Sign(',')])
        && has(before, &[Cue::TestCount])
}

pub fn all(sentences: &[Sentence]) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut known: Vec<Var> = Vec::new();
    for (id, sentence) in sentences
        .iter()
        .enumerate()
        .filter(|(_, it)| it.section == Section::Input)
    {
        let tokens = &sentence.tokens;
        let promised = tokens
            .iter()
            .position(|token| token.is(&[Cue::Promise]))
            .unwrap_or(tokens.len());
        // The line that ends the input holds no value.
        let mut cues = tokens
            .iter()
            .filter(|it| it.is(&OPENERS) || it.is(&[Cue::Terminator]));
        if !clauses.is_empty()
            && cues
                .next()
                .is_some_and(|first| first.is(&[Cue::Terminator]))
        {
            continue;
        }
        let mut starts: Vec<_> = (0..promised)
            .filter(|at| tokens[*at].is(&OPENERS) || starts_test(tokens, *at))
            .collect();
        // In "a line of n numbers, the i-th of them is …", the i-th is no line.
        if starts
            .first()
            .is_some_and(|at| tokens[*at].is(&[Cue::Line]))
            && !sentence.has(Cue::Lines)
        {
            starts.retain(|at| {
                !matches!(
                    tokens[*at..],
                    [
                        Token::Cue(Cue::EachLine, _),
                        Token::Cue(Cue::Is | Cue::Remark, _),
                        ..
                    ]
                ) || sentence.is_head_final
            });
        }
        if starts.is_empty() {
            starts.push(0);
        }
        for (nth, start) in starts.iter().copied().enumerate() {
            let end = starts.get(nth + 1).copied().unwrap_or(promised);
            let opener = match tokens.get(start) {
                Some(Token::Cue(Cue::Lines, values)) => values
                    .last()
                    .cloned()
                    .map_or(Opener::EachLine, Opener::Lines),
                Some(Token::Cue(Cue::Line, _)) => Opener::Line,
                Some(Token::Cue(Cue::FromLine, _)) => Opener::FromLine,
                Some(Token::Cue(Cue::EachTest, _)) if nth > 0 => Opener::Line,
                Some(Token::Cue(Cue::EachLine, _)) => Opener::EachLine,
                _ => Opener::Nothing,
            };
            let mut range = start..end;
            let mut groups = introduced(sentence, range.clone(), &known);
            // "Two integers are given on the first line" names the line last.
            if nth == 0 && start > 0 && groups.iter().all(|group| group.names.is_empty()) {
                let before = introduced(sentence, 0..start, &known);
                if before
                    .iter()
                    .any(|group| !group.names.is_empty() || group.count.is_some())
                {
                    (range, groups) = (0..end, before);
                }
            }
            // "Each test case consists of two integers" speaks of a line without the word.
            let is_test = opener == Opener::Nothing
                && sentence.has(Cue::EachTest)
                && (sentence.has(Cue::Consists)
                    || sentence.has(Cue::Remark)
                        && groups
                            .iter()
                            .any(|it| !it.names.is_empty() && it.count.is_some()));
            let is_value = |group: &Group| group.is_definite() || group.noun == Some(Cue::String);
            let opener = if is_test && groups.iter().any(is_value) {
                Opener::Line
            } else {
                opener
            };
            let is_silent = opener == Opener::Nothing
                && (!groups.iter().any(Group::is_definite) && !clauses.is_empty()
                    || groups.is_empty()
                    || sentence.signals(Signal::Harmless)
                    || sentence.signals(Signal::Proved));
            if !is_silent {
                let names = groups.iter().flat_map(|group| &group.names);
                // A sentence before the first line only sets the scene.
                if opener != Opener::Nothing || !clauses.is_empty() {
                    known.extend(names.flat_map(|(name, _)| name.vars()).cloned());
                }
                let explains =
                    |it: &[Token]| matches!(it, [Token::Value(_), Token::Cue(Cue::Remark, _)]);
                let is_aside = opener == Opener::Line
                    && nth == 0
                    && !groups.iter().any(|it| it.count.is_some())
                    && (tokens[..start].iter().any(|it| it.is(&[Cue::If]))
                        || tokens[..start].windows(2).any(explains)
                        || (!sentence.is_head_final
                            && start > 0
                            && groups.is_empty()
                            && sentence.has(Cue::Is)));
                clauses.push(Clause {
                    is_aside,
                    sentence: id,
                    tokens: range,
                    opener,
                    groups,
                });
            }
        }
    }
    clauses
}
