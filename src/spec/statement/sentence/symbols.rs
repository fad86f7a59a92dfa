//! Tells symbols from variables where a statement sets them alike, as in "consists of O and X".

use std::collections::BTreeSet;

use super::{Section, Sentence, Token};
use crate::spec::statement::formula::Expr;
use crate::spec::statement::page::Sample;
use crate::spec::statement::phrases::{Cue, OPENERS};

/// Samples with more different letters than this are text, in which any letter may occur by chance.
const FEW_LETTERS: usize = 8;

fn letter(value: &Expr) -> Option<char> {
    match value {
        Expr::Var(var) if var.indices.is_empty() => var.base.parse().ok(),
        _ => None,
    }
}

fn is_joiner(token: &Token) -> bool {
    *token == Token::Sign(',') || token.is(&[Cue::And, Cue::Or])
}

/// The letters that a formula compares, or that count something, and so are variables.
fn variables(sentences: &[Sentence]) -> BTreeSet<char> {
    let of_input = sentences
        .iter()
        .filter(|it| [Section::Input, Section::Constraints].contains(&it.section));
    let values = of_input
        .flat_map(|it| &it.tokens)
        .flat_map(|token| match token {
            Token::Relation(comparisons, _) => (comparisons.iter())
                .flat_map(|it| [&it.left, &it.right])
                .filter(|side| !matches!(side, Expr::Set(_)))
                .collect(),
            Token::Cue(Cue::Lines | Cue::Count, values) => values.iter().collect(),
            _ => Vec::new(),
        });
    let vars = values.flat_map(Expr::vars);
    vars.filter_map(|var| var.base.parse().ok()).collect()
}

/// Turns each letter that stands for itself into a literal.
pub fn mark_symbols(sentences: &mut [Sentence], samples: &[Sample]) {
    let inputs = samples.iter().flat_map(|sample| sample.input.chars());
    let seen: BTreeSet<_> = inputs.filter(char::is_ascii_alphabetic).collect();
    let variables = variables(sentences);
    for sentence in sentences {
        let is_head_final = sentence.is_head_final;
        let tokens = &mut sentence.tokens;
        for at in 0..tokens.len() {
            let before = tokens[..at].iter().rfind(|it| !is_joiner(it));
            let after = tokens[at + 1..].iter().find(|it| !is_joiner(it));
            match &tokens[at] {
                Token::Value(value) => {
                    let Some(symbol) = letter(value) else {
                        continue;
                    };
                    let is_likely = seen.len() <= FEW_LETTERS
                        && seen.contains(&symbol)
                        && !variables.contains(&symbol);
                    if is_spelt_with(tokens, at, is_head_final, &seen)
                        || (is_likely && is_explained(tokens, at))
                    {
                        tokens[at] = Token::Value(Expr::Literal(symbol.into()));
                    }
                }
                // "From a to z".
                Token::Cue(Cue::Between, ends) => {
                    if let [Some(low @ ('a' | 'A')), Some(high)] =
                        ends.iter().map(letter).collect::<Vec<_>>()[..]
                        && !variables.contains(&low)
                        && seen.range(low..=high.max(low)).count() > 1
                    {
                        tokens[at] = Token::Alphabet(vec![format!("{low}-{high}")]);
                        // The range narrows the class that it describes.
                        if matches!(tokens.get(at + 1), Some(Token::Alphabet(_))) {
                            tokens[at + 1] = tokens[at].clone();
                        }
                    }
                }
                // Among alphabets, "numbers" are digits.
                Token::Cue(Cue::Integer, _) => {
                    let is_alphabet = |it: Option<&Token>| matches!(it, Some(Token::Alphabet(_)));
                    let ends_list = after.is_some_and(|it| it.is(&[Cue::Consists]));
                    if is_alphabet(before) && (ends_list || is_alphabet(after)) {
                        tokens[at] = Token::Alphabet(vec!["0-9".into()]);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether the token is in a list of symbols that something is said to consist of.
fn is_spelt_with(tokens: &[Token], at: usize, is_head_final: bool, seen: &BTreeSet<char>) -> bool {
    let symbol = |token: &Token| match token {
        Token::Value(Expr::Literal(text)) => text.parse().ok(),
        Token::Value(value) => letter(value),
        _ => None,
    };
    let is_listed = |token: &&Token| is_joiner(token) || symbol(token).is_some();
    let start = at - tokens[..at].iter().rev().take_while(is_listed).count();
    let end = at + tokens[at..].iter().take_while(is_listed).count();
    let symbols: Vec<char> = tokens[start..end].iter().filter_map(symbol).collect();
    let is_object = match is_head_final {
        true => tokens.get(end).is_some_and(|it| it.is(&[Cue::Consists])),
        false => matches!(
            tokens[..start],
            [.., Token::Cue(Cue::Consists, _)]
                | [
                    ..,
                    Token::Cue(Cue::Consists, _),
                    Token::Cue(Cue::Character, _) | Token::Alphabet(_)
                ]
        ),
    };
    let in_samples = symbols.iter().filter(|it| seen.contains(it)).count();
    // "Each is Y or N".
    let is_choice = tokens[start..end].iter().any(|it| it.is(&[Cue::Or]))
        && matches!(tokens[..start], [.., Token::Cue(Cue::Is, _)])
        && in_samples == symbols.len()
        && seen.len() <= FEW_LETTERS;
    (is_object || is_choice) && symbols.len() > 1 && 2 * in_samples >= symbols.len()
}

/// Whether the sentence says what the token means, as in "B is black" and "U (up)".
fn is_explained(tokens: &[Token], at: usize) -> bool {
    let is_about_text = |token: &Token| {
        matches!(token, Token::Alphabet(_) | Token::Relation(..))
            || token.is(&[Cue::String, Cue::Consists, Cue::Length, Cue::LengthOf])
            || token.is(&OPENERS)
    };
    let is_followed = matches!(
        tokens[at + 1..],
        [
            Token::Cue(Cue::Is | Cue::Remark, _) | Token::Sign('('),
            Token::Unknown(_),
            ..
        ]
    );
    is_followed && !tokens.iter().any(is_about_text)
}
