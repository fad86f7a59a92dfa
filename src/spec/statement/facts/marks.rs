//! Promises about a grid that call a symbol by its meaning, as in "there is at least one robot".
//!
//! The symbol is the one that another sentence explains with that word. That is only likely, so
//! the sentence stays unread.

use super::names::Names;
use super::{Claim, Fact, Weight};
use crate::spec::statement::formula::{Expr, Op, Var};
use crate::spec::statement::layout::{Count, FieldId};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Sentence, Token};

pub fn read(names: &Names, id: usize) -> Vec<Fact> {
    let (fields, sentence) = (&names.layout.fields, &names.sentences[id]);
    let mut texts = (0..fields.len()).filter(|id| fields[*id].is_text());
    let only = texts.next().filter(|_| texts.next().is_none());
    let is_plain = ![Cue::Or, Cue::If, Cue::Line, Cue::EachLine]
        .into_iter()
        .any(|it| sentence.has(it));
    let claims = only.filter(|_| is_plain).and_then(|field| {
        let occurs = || Some(vec![occurrence(names, sentence, field)?]);
        occurs().or_else(|| cells(names, id, field))
    });
    let fact = |claim| Fact {
        claim,
        weight: Weight::Hint,
        sentences: Vec::new(),
        source: sentence.text.clone(),
    };
    claims.into_iter().flatten().map(fact).collect()
}

fn occurrence(names: &Names, sentence: &Sentence, field: FieldId) -> Option<Claim> {
    let tokens = &sentence.tokens;
    let said = &tokens[tokens.iter().position(|it| it.is(&[Cue::Some]))?..];
    let symbol = symbol(names, said).filter(|_| !sentence.has(Cue::Not))?;
    Some(Claim::Occurs(field, symbol, Cue::AtLeastOf))
}

/// Reads "cells (1, 1) and (n, m) are free".
fn cells(names: &Names, id: usize, field: FieldId) -> Option<Vec<Claim>> {
    let (grid, sentence) = (&names.layout.fields[field], &names.sentences[id]);
    let symbol = Expr::Literal(symbol(names, &sentence.tokens)?);
    let op = if sentence.has(Cue::Not) {
        Op::Unequal
    } else {
        Op::Equal
    };
    let claim = |token: &Token| {
        let indices = match (token, &grid.rounds) {
            (Token::Value(cell @ Expr::Tuple(_)), Some(_)) => names
                .resolve(cell, id)
                .pop()?
                .parts()
                .into_iter()
                .cloned()
                .collect(),
            (Token::Cue(Cue::FirstCell, _), rows) => {
                vec![Expr::Int(1); 1 + usize::from(rows.is_some())]
            }
            (Token::Cue(Cue::LastCell, _), None) => vec![Expr::call("len", Expr::name(&grid.name))],
            (Token::Cue(Cue::LastCell, _), Some((Count::Of(rows), _))) => match &grid.length {
                Some(Count::Of(columns)) => vec![rows.clone(), columns.clone()],
                _ => return None,
            },
            _ => return None,
        };
        let cell = Expr::Var(Var {
            base: grid.name.clone(),
            indices,
        });
        Some(Claim::Compare(cell.compared(op, symbol.clone())))
    };
    Some(sentence.tokens.iter().filter_map(claim).collect())
}

/// The one symbol that these words name, or that is explained with one of the first of them.
fn symbol(names: &Names, said: &[Token]) -> Option<String> {
    let is_break = |it: &Token| matches!(it, Token::Sign(',' | ';')) || it.is(&[Cue::And, Cue::Or]);
    let clauses = || {
        names
            .sentences
            .iter()
            .flat_map(|it| it.tokens.split(is_break))
    };
    let only = |mut symbols: Vec<String>| {
        symbols.dedup();
        symbols.pop().filter(|_| symbols.is_empty())
    };
    let explained = |word: &Token| {
        only(
            clauses()
                .filter(|it| it.contains(word))
                .flat_map(symbols)
                .collect(),
        )
    };
    let words = said.iter().filter(|it| matches!(it, Token::Unknown(_)));
    only(symbols(said)).or_else(|| words.take(3).find_map(explained))
}

/// The single symbols that a clause names.
fn symbols(clause: &[Token]) -> Vec<String> {
    let values = clause.iter().flat_map(|token| match token {
        Token::Value(value) => vec![value],
        Token::Relation(comparisons, _) => comparisons.iter().map(|it| &it.right).collect(),
        _ => Vec::new(),
    });
    let symbol = |value: &Expr| match value {
        Expr::Literal(text) if text.len() == 1 => Some(text.clone()),
        _ => None,
    };
    values.filter_map(symbol).collect()
}
