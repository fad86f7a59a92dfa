//! Finds the kinds of query that a statement spells out, such as `1 l r` and "add x".

use super::clauses::NOUNS;
use super::{Choices, Field, Layout, Node, Slot};
use crate::spec::statement::formula::{self, Comparison, Expr, Op, Piece, Placed};
use crate::spec::statement::page::{Block, MATH, Page, unmarked};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Sentence, Token};

#[derive(Debug, Clone)]
pub struct Form {
    word: String,
    values: Vec<Expr>,
    /// Whether the word is neither quoted nor a number.
    is_bare: bool,
    source: String,
    sentence: Option<usize>,
}

/// The sets of forms that may describe the queries, the likeliest first.
pub fn all(page: &Page, sentences: &[Sentence]) -> Vec<Vec<Form>> {
    let in_blocks = page
        .input
        .iter()
        .filter(|block| matches!(block, Block::Pre(_)))
        .skip(1);
    let in_blocks = in_blocks
        .flat_map(|block| block.text().lines())
        .filter_map(|line| written(&unmarked(line), None));
    let in_section = |section: Section| {
        let numbered = sentences
            .iter()
            .enumerate()
            .filter(|(_, it)| it.section == section);
        numbered
            .flat_map(|(id, sentence)| in_sentence(id, sentence))
            .collect()
    };
    let mut sets: Vec<Vec<Form>> = vec![
        in_blocks.collect(),
        in_section(Section::Input),
        in_section(Section::Legend),
    ];
    for set in &mut sets {
        // A word that starts a sentence is a kind of query only if a sample has it.
        let starts_line = |word: &str| {
            page.samples
                .iter()
                .flat_map(|it| it.input.lines())
                .any(|line| line.split(' ').next() == Some(word))
        };
        let is_numbered = set
            .iter()
            .any(|form| form.word.parse::<u32>().is_ok() && starts_line(&form.word));
        set.retain(|form| {
            starts_line(&form.word)
                || (!form.is_bare && form.word.parse::<u32>().is_ok() == is_numbered)
        });
        // Prose mentions a kind again by its word alone.
        set.sort_by_key(|form| form.values.is_empty());
        let mut words = Vec::new();
        set.retain(|form| {
            !words.contains(&form.word) && {
                words.push(form.word.clone());
                true
            }
        });
        set.sort_by_key(|form| (form.sentence, form.word.parse::<u32>().ok()));
    }
    sets.retain(|set| set.len() > 1 && set.iter().any(|form| !form.values.is_empty()));
    sets
}

fn names(pieces: &[Placed]) -> Vec<Expr> {
    let name = |placed: &Placed| match &placed.piece {
        Piece::Value(value @ (Expr::Var(_) | Expr::Sequence { .. })) if placed.after_space => {
            Some(value.clone())
        }
        _ => None,
    };
    pieces.iter().map_while(name).collect()
}

/// Whether the word is several joined by underscores.
fn is_command(word: &str) -> bool {
    let is_word = |part: &str| part.len() > 2 && part.bytes().all(|it| it.is_ascii_alphabetic());
    word.contains('_') && word.trim_matches('`').split('_').all(is_word)
}

/// The form that is the whole of `text`.
fn written(text: &str, sentence: Option<usize>) -> Option<Form> {
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let rest: Vec<char> = format!("{MATH} {rest}").chars().collect();
    let pieces = formula::pieces(&rest);
    let values = names(&pieces);
    let is_word = !word.is_empty()
        && word.bytes().all(|it| it.is_ascii_graphic())
        && (!word.contains('_') || is_command(word));
    (is_word && values.len() == pieces.len()).then(|| Form {
        word: word.trim_matches('`').to_owned(),
        is_bare: false,
        values,
        source: text.trim().to_owned(),
        sentence,
    })
}

/// The form in "If t = 1, two integers x and y follow" or "A query of type 1 has integers 1, x and y".
fn by_condition(id: usize, sentence: &Sentence) -> Option<Form> {
    let tokens = &sentence.tokens[..];
    let kind = |at: usize| match &tokens[at..] {
        [Token::Cue(Cue::If, _), Token::Relation(test, _), rest @ ..] => match &test[..] {
            [
                Comparison {
                    left,
                    op: Op::Equal,
                    right: Expr::Int(kind),
                },
            ] => Some((*kind, Some(left), rest)),
            _ => None,
        },
        [Token::Cue(Cue::Kind, values), rest @ ..] => {
            Some((values.last()?.constant()?, None, rest))
        }
        _ => None,
    };
    let (kind, selector, rest) = (0..tokens.len()).find_map(kind)?;
    let after = rest.iter().skip_while(|it| !it.is(&NOUNS));
    let listed = after.take_while(|it| {
        matches!(it, Token::Value(_) | Token::Sign(',' | ':'))
            || it.is(&[Cue::And, Cue::Is, Cue::Gloss, Cue::Integer, Cue::String])
    });
    let mut values: Vec<_> = listed
        .filter_map(|it| match it {
            Token::Value(value @ (Expr::Var(_) | Expr::Int(_))) if Some(value) != selector => {
                Some(value.clone())
            }
            _ => None,
        })
        .collect();
    let word = values.first().and_then(Expr::constant).unwrap_or(kind);
    values.retain(|it| matches!(it, Expr::Var(_)));
    // The words that explain the values name them again.
    let repeated = (1..values.len()).find(|at| values[..*at].contains(&values[*at]));
    values.truncate(repeated.unwrap_or(values.len()));
    (selector.is_some() || !values.is_empty()).then(|| Form {
        word: word.to_string(),
        is_bare: false,
        values,
        source: sentence.text.clone(),
        sentence: Some(id),
    })
}

fn in_sentence(id: usize, sentence: &Sentence) -> Vec<Form> {
    if let Some(form) = by_condition(id, sentence).filter(|_| sentence.section == Section::Input) {
        return vec![form];
    }

    // A word such as `pop_front` would be taken for a variable with an index.
    if let Some((head, _)) = sentence.text.split_once(':')
        && head.split(' ').next().is_some_and(is_command)
        && let Some(form) = written(head, Some(id))
    {
        return vec![Form {
            is_bare: true,
            ..form
        }];
    }
    let pieces = &sentence.pieces;
    let form = |at: usize| {
        let word = match &pieces[at].piece {
            Piece::Value(Expr::Literal(text)) if text.trim().contains(' ') => {
                return written(text, Some(id));
            }
            Piece::Value(Expr::Literal(text)) => text.clone(),
            Piece::Value(Expr::Int(number @ 0..10)) => number.to_string(),
            Piece::Word(word) if at == 0 && word.is_ascii() => word.clone(),
            Piece::Sign(sign @ ('?' | '!' | '+' | '-')) if at == 0 => sign.to_string(),
            _ => return None,
        };
        let values = names(&pieces[at + 1..]);
        let next = pieces
            .get(at + 1 + values.len())
            .map(|placed| &placed.piece);
        let is_heading =
            at == 0 && matches!(next, None | Some(Piece::Sign(':' | '—' | '–' | '-' | '(')));
        let is_word = matches!(pieces[at].piece, Piece::Word(_));
        let source = format!("{word} {}", formula::listed(&values, " "));
        (is_heading || !(values.is_empty() || is_word)).then_some(Form {
            word,
            is_bare: is_word,
            values,
            source,
            sentence: Some(id),
        })
    };
    (0..pieces.len()).filter_map(form).collect()
}

impl Layout {
    /// Adds the fields of one of the sets of forms.
    pub(super) fn either(&mut self, sets: &[Vec<Form>], choices: &mut Choices) -> Option<Node> {
        let mut lines = Vec::new();
        for form in choices.among(sets.iter().collect())? {
            let mut slots = vec![Slot::Word(form.word.clone())];
            for value in &form.values {
                let mentions = form.sentence.map(|id| (id, 0)).into_iter().collect();
                let field = Field {
                    source: form.source.clone(),
                    mentions,
                    kind: Some(form.word.clone()),
                    ..self.field(value)?
                };
                slots.push(Slot::Field(self.add(field, true)));
            }
            self.used.extend(form.sentence);
            lines.push(slots);
        }
        Some(Node::Either(lines))
    }
}
