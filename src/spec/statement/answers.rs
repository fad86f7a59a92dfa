//! How a statement wants outputs compared: within a tolerance, or by a checker.

use super::formula::{Expr, Piece};
use super::page::Page;
use super::phrases::{self, Cue, Signal};
use super::sentence::{Section, Sentence, Token};

/// What an answer looks like, from the form with the least room for choice to that with the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// Only numbers, or only Yes and No, each on a line of its own.
    Values,
    /// Other words, or a mixture, each on a line of its own.
    Words,
    /// Several values on every line.
    Rows,
    /// A count or a Yes on one line, and rows or a picture on others.
    Listing,
}

impl Form {
    fn of(answer: &str) -> Self {
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let is_verdict = |line: &str| ["yes", "no"].contains(&&*line.to_lowercase());
        let is_row = |line: &str| {
            let is_picture = line.len() > 2 && !line.contains(char::is_alphanumeric);
            is_picture || (line.contains(' ') && line.split(' ').any(is_number))
        };
        let lines = || answer.lines().filter(|line| !line.is_empty());
        if lines().all(is_number) || lines().all(is_verdict) {
            Self::Values
        } else if !lines().any(is_row) {
            Self::Words
        } else if lines().all(is_row) {
            Self::Rows
        } else {
            Self::Listing
        }
    }
}

/// The words by which an answer that differs from the expected one may be right.
pub fn several(page: &Page, sentences: &[Sentence], has_tolerance: bool) -> Option<String> {
    let is_of_answers =
        |it: &&Sentence| ![Section::Input, Section::Constraints].contains(&it.section);
    let sentences: Vec<_> = sentences.iter().filter(is_of_answers).collect();
    let answers = || page.samples.iter().filter_map(|it| it.answer.as_deref());
    let is_real = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let is_inexact = !has_tolerance && answers().flat_map(str::split_whitespace).any(is_real);
    let form = answers().map(Form::of).max().unwrap_or(Form::Values);
    let stated = sentences.iter().copied().find(|it| {
        allows_several(it, has_tolerance) || (is_inexact && it.signals(Signal::Tolerance))
    });
    if let Some(sentence) = stated.or_else(|| leaves_a_choice(&sentences, form)) {
        return Some(sentence.text.clone());
    }
    // A tolerance is the other reason for a judge to use a checker.
    (!has_tolerance && phrases::in_head(&page.head, "checker").is_some())
        .then(|| "The page says that the judge uses a checker.".into())
}

/// Whether the sentence says outright that any of several answers will do.
fn allows_several(sentence: &Sentence, has_tolerance: bool) -> bool {
    let leaves_one = [Signal::TieBreak, Signal::Tolerance, Signal::AnyCase]
        .into_iter()
        .any(|other| sentence.signals(other))
        || respells_a_word(&sentence.text)
        || (has_tolerance && shows_a_real(&sentence.text));
    let is_free = (sentence.signals(Signal::SeveralAnswers) && !leaves_one)
        || sentence.signals(Signal::AnyAnswer);
    // The legend also uses these words of the moves that the task allows.
    is_free && (sentence.section == Section::Output || sentence.signals(Signal::Answer))
}

/// The sentence that asks for something of the solver's own making, when no rule picks one.
///
/// Many statements never say "print any". A mistake here only leaves answers unchecked, which the
/// user is told, while an omission calls a right answer wrong. So a likely sign is enough.
fn leaves_a_choice<'a>(sentences: &[&'a Sentence], form: Form) -> Option<&'a Sentence> {
    if form == Form::Values || sentences.iter().any(|it| it.signals(Signal::UniqueAnswer)) {
        return None;
    }
    let output_has =
        |signal| (sentences.iter()).any(|it| it.section == Section::Output && it.signals(signal));
    let is_open = form >= Form::Rows && !output_has(Signal::Ordered);
    // "The least and the greatest, or -1 if there is none" asks for no example.
    let asks_for_example = !output_has(Signal::Optimum);
    sentences.iter().copied().find(|it| {
        let is_chosen = (it.signals(Signal::Chosen) && !it.signals(Signal::Tolerance))
            || (it.signals(Signal::Steps) && form == Form::Listing)
            || (it.signals(Signal::MayNotExist) && asks_for_example);
        it.signals(Signal::Constructs) || (is_open && it.section == Section::Output && is_chosen)
    })
}

/// Whether the text has a word in two cases, as in "`YES` and `yEs` are also accepted".
fn respells_a_word(text: &str) -> bool {
    let words = || text.split(|it: char| !it.is_ascii_alphabetic());
    let mut unusual = words().filter(|word| word.chars().skip(1).any(char::is_uppercase));
    unusual.any(|word| words().any(|other| other != word && other.eq_ignore_ascii_case(word)))
}

/// Whether the text has a number with decimals, as in "`3.50001` is also accepted".
fn shows_a_real(text: &str) -> bool {
    let is_point = |it: &[u8]| matches!(it, [b'0'..=b'9', b'.', b'0'..=b'9']);
    text.as_bytes().windows(3).any(is_point)
}

/// The error that answers may have, as `1e-6`.
pub fn tolerance(sentences: &[Sentence]) -> Option<String> {
    fn small(value: &Expr) -> Option<String> {
        match value {
            Expr::Binary(base, '^', exponent) if **base == Expr::Int(10) => exponent
                .constant()
                .filter(|it| *it < 0)
                .map(|it| format!("1e{it}")),
            Expr::Decimal(text) if text.starts_with("0.0") => Some(text.clone()),
            _ => None,
        }
    }
    let about_errors = sentences
        .iter()
        .filter(|it| it.section != Section::Input && it.signals(Signal::Tolerance));
    // "Accurate to 4 decimal places".
    let places = |token: &Token| match token {
        Token::Cue(Cue::Decimals, values) => Some(format!(
            "1e-{}",
            values
                .last()?
                .constant()
                .filter(|it| (1..19).contains(it))?
        )),
        _ => None,
    };
    let by_places = (about_errors.clone().flat_map(|it| &it.tokens)).find_map(places);
    about_errors
        .flat_map(|it| &it.pieces)
        .find_map(|placed| match &placed.piece {
            Piece::Value(value) => small(value),
            Piece::Relation(comparisons) => comparisons.iter().find_map(|it| small(&it.right)),
            _ => None,
        })
        .or(by_places)
}
