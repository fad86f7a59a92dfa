//! Splits prose into sentences, and a sentence into formulas and the cues that its phrases give.

mod permissions;
mod symbols;

use permissions::without_permissions;
pub use symbols::mark_symbols;

use super::formula::{self, Comparison, Expr, Piece, Placed};
use super::page::{Block, CODE, CODE_END, MATH, MATH_END, unmarked};
use super::phrases::{self, Cue, Language, Signal};

/// A longer sentence is not parsed, and so stays unread.
const MAX_LENGTH: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Legend,
    Input,
    Constraints,
    Output,
    Notes,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token {
    /// A phrase, with the values in it.
    Cue(Cue, Vec<Expr>),
    /// Symbols, and ranges such as `a-z`.
    Alphabet(Vec<String>),
    Value(Expr),
    /// The comparisons, and how the statement writes them.
    Relation(Vec<Comparison>, String),
    Sign(char),
    /// The stem of a common noun, such as "points", which says nothing but may refer to a field.
    Thing(String),
    /// The stem of a word that no phrase covers.
    Unknown(String),
}

#[derive(Debug)]
pub struct Sentence {
    pub section: Section,
    pub text: String,
    pub pieces: Vec<Placed>,
    pub tokens: Vec<Token>,
    /// Whether a noun's description comes before it, as in Korean and Japanese.
    pub is_head_final: bool,
    /// Whether it says "each" or "all".
    pub is_universal: bool,
    signals: Vec<Signal>,
}

impl Token {
    pub fn cue(&self) -> Option<Cue> {
        match self {
            Self::Cue(cue, _) => Some(*cue),
            _ => None,
        }
    }

    pub fn is(&self, cues: &[Cue]) -> bool {
        self.cue().is_some_and(|cue| cues.contains(&cue))
    }
}

pub fn sentences(blocks: &[Block], section: Section) -> impl Iterator<Item = Sentence> {
    let is_prose =
        move |block: &&Block| !matches!(block, Block::Pre(_)) || section == Section::Constraints;
    let lines = blocks
        .iter()
        .filter(is_prose)
        .flat_map(|block| block.text().lines());
    let all = lines.flat_map(move |line| {
        let (text, language): (Vec<char>, _) = (line.chars().collect(), phrases::language(line));
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            let first = &rest[..end_of_first(rest)];
            let given = (section == Section::Legend).then(|| language.given_clause(first));
            let first = &first[..given.flatten().unwrap_or(first.len())];
            start += first.len();
            Some(Sentence::new(first, section, language))
        })
    });
    all.filter(|sentence| {
        sentence
            .text
            .contains(|it: char| it.is_alphanumeric() || it == '□')
    })
}

/// Bounds in brackets after the full stop still belong to the sentence.
fn end_of_first(text: &[char]) -> usize {
    let visible = |from: usize| text[from..].iter().find(|it| ![' ', MATH].contains(it));
    let (mut marked, mut brackets, mut has_ended) = (0, 0, false);
    for (at, symbol) in text.iter().enumerate() {
        match *symbol {
            MATH | CODE => marked += 1,
            MATH_END | CODE_END => marked -= 1,
            '(' => brackets += 1,
            ')' => brackets -= 1,
            _ => {}
        }
        let is_last_of_word = text
            .get(at + 1)
            .is_none_or(|next| [' ', '('].contains(next) || *next >= '가');
        let is_stop = *symbol == '。'
            || (".!?".contains(*symbol)
                && is_last_of_word
                && !matches!(text[..at], [.., '.', _] | [.., '.', ' ', 'e' | 'g'])
                && !matches!(text[at..], [_, ' ', 'e' | 'g', '.', ..])
                && !matches!(
                    text[..at],
                    [.., '.' | ',' | ' '] | [.., 'M' | 'D', 'r'] | [.., 'M', 'r', 's']
                )
                && !matches!(text[at + 1..], [' ', 'a'..='z', 'a'..='z', ..]));
        if marked <= 0
            && (is_stop || (has_ended && brackets <= 0 && [')', MATH_END].contains(symbol)))
        {
            // A bracket that is never closed must not swallow the paragraph.
            if brackets > 0 && text[at..].iter().take(MAX_LENGTH).any(|it| *it == ')') {
                continue;
            }
            if visible(at + 1) != Some(&'(') {
                return at + 1;
            }
            has_ended = true;
        }
    }
    text.len()
}

/// Splits a format in quotes, such as "x_i y_i", into its variables, and a number from its particle.
fn parts(placed: &Placed, language: &Language) -> Vec<Placed> {
    if let Piece::Word(word) = &placed.piece
        && let Some((value, rest)) = language.leading_number(word)
    {
        let pieces = [Piece::Value(Expr::Int(value)), Piece::Word(rest.to_owned())];
        return pieces
            .map(|piece| Placed {
                piece,
                ..placed.clone()
            })
            .into();
    }
    if let Piece::Value(Expr::Literal(text)) = &placed.piece {
        let parts = formula::pieces(&format!("{MATH}{text}").chars().collect::<Vec<_>>());
        let is_name = |part: &Placed| matches!(&part.piece, Piece::Value(Expr::Var(var)) if !var.indices.is_empty() || var.base.len() == 1 && var.base == var.base.to_lowercase());
        if text.trim().contains(' ') && parts.iter().all(is_name) {
            return parts
                .into_iter()
                .map(|part| Placed {
                    piece: part.piece,
                    ..placed.clone()
                })
                .collect();
        }
    }
    vec![placed.clone()]
}

/// The sentence as phrases are matched against it, and each formula with its position there.
fn skeleton(pieces: &[Placed], language: &Language) -> (String, Vec<(usize, Placed)>) {
    let (mut text, mut formulas) = (String::new(), Vec::new());
    for (nth, placed) in pieces.iter().enumerate() {
        let mut placed = placed.clone();
        // In "one-way", the number is part of a word.
        let is_compound = pieces
            .get(nth + 1)
            .is_some_and(|next| next.piece == Piece::Sign('-') && !next.after_space);
        if let Piece::Word(word) = &placed.piece
            && !is_compound
            && let Some(value) = language.number(&word.to_lowercase())
        {
            placed.piece = Piece::Value(Expr::Int(value));
        }
        match &placed.piece {
            Piece::Word(word) => {
                let word = word.to_lowercase();
                text += word
                    .strip_suffix("'s")
                    .filter(|owner| !["it", "there"].contains(owner))
                    .unwrap_or(&word);
            }
            Piece::Sign('-' | '\'' | '‐') if !placed.after_space => continue,
            Piece::Sign('.' | '。' | '!') => continue,
            Piece::Sign(sign) => text.push(*sign),
            formula => {
                let at = text.len();
                text.extend(phrases::placeholder(formula));
                formulas.push((at, placed));
            }
        }
        text.push(' ');
    }
    (text, formulas)
}

/// The token of a phrase, given its formulas and where in it they stand.
fn phrase(cue: Cue, text: &str, mut values: Vec<(usize, Expr)>, language: &Language) -> Token {
    if [Cue::Kind, Cue::SomeOfKind, Cue::LineSpan].contains(&cue) {
        values.extend(language.ordinals(text).map(|(at, it)| (at, Expr::Int(it))));
        values.sort_by_key(|(at, _)| *at);
    }
    let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
    let lines = |first: &Expr, last: &Expr| Token::Cue(Cue::Lines, vec![last.minus(first).plus(1)]);
    match (cue, &values[..]) {
        (Cue::LineSpan, [Expr::Range(first, last)]) => lines(first, last),
        (Cue::LineSpan, [first, .., last]) => lines(first, last),
        (Cue::LineSpan, _) => Token::Cue(Cue::Warning, values),
        _ => Token::Cue(cue, values),
    }
}

/// Moves the bounds in "n (1 ≤ n ≤ 9) lines" to the end, so that the count stands by its noun.
fn with_counts_joined(mut pieces: Vec<Placed>, language: &Language) -> Vec<Placed> {
    for at in 1..pieces.len() {
        let is = |at: usize, sign| pieces[at].piece == Piece::Sign(sign);
        if is(at, '(')
            && matches!(pieces[at - 1].piece, Piece::Value(Expr::Var(_)))
            && let Some(end) = (at..pieces.len() - 1).find(|at| is(*at, ')'))
            && matches!(&pieces[end + 1].piece, Piece::Word(word) if language.is_counter(word))
        {
            pieces[at..].rotate_left(end + 1 - at);
        }
    }
    pieces
}

/// "At least 1" is a bound, but before a noun or an adjective it means "some".
fn mark_quantifiers(tokens: &mut [Token]) {
    const DESCRIBING: [Cue; 5] = [Cue::Even, Cue::Odd, Cue::Prime, Cue::Positive, Cue::NonZero];
    for at in 1..tokens.len() {
        let describes = tokens[at].is(&DESCRIBING)
            || matches!(
                tokens[at],
                Token::Unknown(_) | Token::Value(Expr::Var(_) | Expr::Sequence { .. })
            );
        if describes && tokens[at - 1] == Token::Cue(Cue::AtLeast, vec![Expr::Int(1)]) {
            tokens[at - 1] = Token::Cue(Cue::Some, Vec::new());
        }
    }
}

impl Sentence {
    fn new(written: &[char], section: Section, language: &Language) -> Self {
        let quote = |part: &[char]| unmarked(&part.iter().collect::<String>());
        let is_too_long = written.len() > MAX_LENGTH;
        let source: Vec<char> = match section {
            _ if is_too_long => Vec::new(),
            Section::Output | Section::Notes => written.to_vec(),
            _ => language
                .reworded(written.iter().collect())
                .chars()
                .collect(),
        };
        let pieces = formula::pieces(&source);
        let split = pieces.iter().flat_map(|it| parts(it, language)).collect();
        let (text, formulas) = skeleton(&with_counts_joined(split, language), language);
        let mut tokens = Vec::new();
        if is_too_long {
            tokens.push(Token::Cue(Cue::Warning, Vec::new()));
        }
        let (mut at, mut is_universal) = (0, false);
        while let Some(first) = text[at..].chars().next() {
            let cue = language.cues().longest(&text, at);
            let alphabet = language.alphabets().longest(&text, at);
            let word = text[at..].split(' ').next().unwrap_or_default();
            // A Korean phrase may be followed by a particle, but not by the rest of a longer word.
            let is_whole = |mut end: usize| {
                while !text[..end].ends_with(' ') && ('가'..='힣').contains(&first) {
                    match language.cues().longest(&text, end) {
                        Some((_, next)) => end = next,
                        None => return false,
                    }
                }
                true
            };
            let within = |end: usize| {
                formulas
                    .iter()
                    .filter(move |(start, _)| (at..end).contains(start))
            };
            let (token, end) = match (cue.filter(|it| is_whole(it.1)), alphabet) {
                (_, Some((symbols, end))) if cue.is_none_or(|(_, other)| other <= end) => {
                    (Token::Alphabet(symbols.to_vec()), end)
                }
                (Some(([Cue::Thing], end)), _) => (
                    Token::Thing(
                        language
                            .stem(language.stem(text[at..end].trim_end()))
                            .to_owned(),
                    ),
                    end,
                ),
                (Some(([before @ .., cue], end)), _) => {
                    tokens.extend(before.iter().map(|cue| Token::Cue(*cue, Vec::new())));
                    let values = within(end).filter_map(|(start, placed)| match &placed.piece {
                        Piece::Value(value) => Some((start - at, value.clone())),
                        _ => None,
                    });
                    (
                        phrase(*cue, &text[at..end], values.collect(), language),
                        end,
                    )
                }
                _ => {
                    // Japanese has no spaces, so a phrase may start at any character.
                    let is_japanese = ('\u{3040}'..='\u{9fff}').contains(&first);
                    let word = if is_japanese {
                        &word[..first.len_utf8()]
                    } else {
                        word
                    };
                    let token = match within(at + 1)
                        .next()
                        .map(|(_, placed)| (&placed.piece, &placed.at))
                    {
                        Some((Piece::Value(value), _)) => Token::Value(value.clone()),
                        Some((Piece::Relation(comparisons), span)) => {
                            Token::Relation(comparisons.clone(), quote(&source[span.clone()]))
                        }
                        _ if first.is_alphanumeric() => {
                            // A noun may itself end like a particle, so it is cut twice.
                            Token::Unknown(language.stem(language.stem(word)).to_owned())
                        }
                        _ => Token::Sign(first),
                    };
                    // A particle after an unknown noun is read like any other phrase.
                    let read = match &token {
                        Token::Unknown(_) if !language.is_spaced() => language.stem(word),
                        _ => word,
                    }
                    .len();
                    (token, at + read.max(1))
                }
            };
            let token = match (token, tokens.last()) {
                (
                    Token::Cue(Cue::Defines, _),
                    Some(
                        Token::Value(_)
                        | Token::Sign(')')
                        | Token::Cue(Cue::Integer | Cue::Gloss, _),
                    ),
                ) => Token::Cue(Cue::Remark, Vec::new()),
                (Token::Cue(Cue::Defines, _), _) => Token::Cue(Cue::Is, Vec::new()),
                (token, _) => token,
            };
            is_universal |= token.is(&[Cue::Every]);
            if !token.is(&[Cue::Filler, Cue::Every]) && token != Token::Sign(' ') {
                tokens.push(token);
            }
            at = end;
        }
        if language.is_spaced() {
            mark_quantifiers(&mut tokens);
        }
        let (signals, is_head_final) = (language.signals(&text), !language.is_spaced());
        // Korean and Japanese end "may be" and "can always" with the same words. The second is a promise.
        if !(is_head_final && signals.contains(&Signal::Promise)) {
            tokens = without_permissions(tokens, is_head_final);
        }

        Self {
            section,
            text: quote(written),
            signals,
            is_universal,
            is_head_final,
            pieces,
            tokens,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.tokens.iter().any(|token| token.is(&[cue]))
    }

    pub fn signals(&self, signal: Signal) -> bool {
        self.signals.contains(&signal)
    }
}
