//! Drops the clauses that promise nothing: what the input may do, and what restates a promise.

use super::Token;
use crate::spec::statement::phrases::{Cue, OPENERS};

/// Promises that are known well enough for an explanation to add nothing.
const RESTATED: [Cue; 7] = [
    Cue::Tree,
    Cue::Connected,
    Cue::Simple,
    Cue::NoLoops,
    Cue::NoRepeats,
    Cue::Distinct,
    Cue::Permutation,
];

/// Drops each clause that only says what the input may do, such as "the values may repeat".
pub fn without_permissions(tokens: Vec<Token>, is_head_final: bool) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::new();
    let (mut is_skipping, mut is_restating) = (false, false);
    let (mut depth, mut skipped_depth) = (0, 0);
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        depth += i32::from(token == Token::Sign('(')) - i32::from(token == Token::Sign(')'));
        // What follows the closing bracket, or ", and", may be another promise.
        let starts_anew =
            token == Token::Sign(',') && tokens.peek().is_some_and(|it| it.is(&[Cue::And]));
        if !is_skipping {
            skipped_depth = depth;
        } else if depth < skipped_depth || (starts_anew && depth == skipped_depth) {
            (is_skipping, is_restating) = (false, false);
        }
        // After a promise that has a cue, "that is" only explains it.
        if token.is(&[Cue::Restates]) && !is_skipping {
            is_skipping =
                kept.iter().any(|it| it.is(&RESTATED)) && !kept.iter().any(|it| it.is(&OPENERS));
            is_restating = is_skipping;
            kept.extend((!is_skipping).then_some(Token::Cue(Cue::Gloss, Vec::new())));
            continue;
        }
        if is_restating
            && !matches!(token, Token::Sign(';'))
            && !token.is(&[Cue::Promise, Cue::But])
        {
            continue;
        }
        is_restating = false;
        if token.is(&[Cue::Permission]) {
            let is_part = |token: &Token| match token {
                Token::Sign(',') if is_head_final => false,
                Token::Cue(cue, _) if is_head_final => ![
                    Cue::And,
                    Cue::Then,
                    Cue::But,
                    Cue::Distinct,
                    Cue::AtLeast,
                    Cue::AtMost,
                    Cue::Between,
                ]
                .contains(cue),
                Token::Cue(cue, _) => {
                    [Cue::Integer, Cue::String, Cue::Character, Cue::Is].contains(cue)
                }
                other => matches!(
                    other,
                    Token::Unknown(_) | Token::Thing(_) | Token::Value(_) | Token::Sign(',')
                ),
            };
            while kept.last().is_some_and(is_part)
                && !kept.iter().any(|it| {
                    it.is(&OPENERS)
                        && !is_head_final
                        && !matches!(kept.last(), Some(Token::Unknown(_)))
                })
            {
                kept.pop();
            }
            is_skipping = !is_head_final;
            continue;
        }
        is_skipping &= !(token.is(&[
            Cue::But,
            Cue::Promise,
            Cue::AtMost,
            Cue::NoLoops,
            Cue::NoRepeats,
            Cue::If,
        ]) || matches!(token, Token::Sign(';' | ')')));
        if !is_skipping {
            kept.push(if token.is(&[Cue::But]) {
                Token::Cue(Cue::And, Vec::new())
            } else {
                token
            });
        }
    }
    kept
}
