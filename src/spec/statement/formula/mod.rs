//! The second stage: the formulas among a sentence's words become expressions and comparisons.

mod expr;
mod lexer;
mod parser;

use std::ops::Range;

pub use expr::{Comparison, Expr, Op, Var, listed, quoted};
use lexer::Kind;
use parser::Parser;

const RELATIONS: &str = "<≤>≥=≠∈";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Word(String),
    Sign(char),
    Value(Expr),
    /// A chain such as `1 ≤ l, r ≤ n`, as the comparisons of its neighbouring members.
    Relation(Vec<Comparison>),
}

#[derive(Debug, Clone)]
pub struct Placed {
    pub piece: Piece,
    /// Its characters in the sentence.
    pub at: Range<usize>,
    pub after_space: bool,
}

pub fn pieces(text: &[char]) -> Vec<Placed> {
    let lexemes = lexer::lexemes(text);
    let mut parser = Parser::new(&lexemes);
    let mut all = Vec::new();
    while let Some(first) = lexemes.get(parser.at) {
        let piece = (parser.attempt(chain).map(Piece::Relation))
            .or_else(|| parser.item().map(Piece::Value))
            .unwrap_or_else(|| {
                parser.at += 1;
                match &first.kind {
                    Kind::Sign(sign) => Piece::Sign(*sign),
                    Kind::Word(text)
                    | Kind::Name(text)
                    | Kind::Number(text)
                    | Kind::Literal(text) => Piece::Word(text.clone()),
                }
            });
        let at = first.at.start..lexemes[parser.at - 1].at.end;
        all.push(Placed {
            piece,
            at,
            after_space: first.after_space,
        });
    }
    all
}

/// The members of a chain between two signs. Dots give none.
type Group = Vec<Expr>;

fn chain(parser: &mut Parser) -> Option<Vec<Comparison>> {
    let mut groups = vec![group(parser, &[])?];
    let mut signs = Vec::new();
    loop {
        // `a_2 … ≤ a_n` leaves out the sign before the dots.
        let next = parser.attempt(|parser| {
            let has_dots = parser.take("…").is_some();
            let sign = parser.take(RELATIONS)?;
            parser.in_chain = true;
            let members = match parser.take("…") {
                Some(_) => Vec::new(),
                None if sign == '='
                    && let Some(set) = parser.attempt(options) =>
                {
                    vec![set]
                }
                None => group(parser, &groups)?,
            };
            Some((has_dots, sign, members))
        });
        let Some((has_dots, sign, members)) = next else {
            break;
        };
        if has_dots {
            signs.push(sign);
            groups.push(Vec::new());
        }
        signs.push(sign);
        groups.push(members);
    }
    parser.in_chain = false;
    let mut comparisons = Vec::new();
    if let Some(dots) = groups.iter().position(Vec::is_empty) {
        comparisons = collapse(&mut groups, &mut signs, dots)?;
    }
    for (pair, sign) in groups.windows(2).zip(signs) {
        for left in &pair[0] {
            comparisons.extend(pair[1].iter().map(|right| compare(left, sign, right)));
        }
    }
    (!comparisons.is_empty()).then_some(comparisons)
}

/// The numbers of `t = 1, 2, 3` as a set.
fn options(parser: &mut Parser) -> Option<Expr> {
    let number = |parser: &mut Parser| parser.item().filter(|it| matches!(it, Expr::Int(_)));
    let mut numbers = vec![number(parser)?];
    while let Some(next) = parser.attempt(|it| it.take(",").and_then(|_| number(it))) {
        numbers.push(next);
    }
    // In `a = 1, 2 ≤ b`, the 2 starts another chain.
    (numbers.len() > 1 && parser.take(RELATIONS).is_none()).then_some(Expr::Set(numbers))
}

fn compare(left: &Expr, sign: char, right: &Expr) -> Comparison {
    let (left, right) = (left.clone(), right.clone());
    match sign {
        '<' => left.compared(Op::Less, right),
        '≤' => left.compared(Op::AtMost, right),
        '>' => right.compared(Op::Less, left),
        '≥' => right.compared(Op::AtMost, left),
        '=' if !matches!(right, Expr::Set(_)) => left.compared(Op::Equal, right),
        '≠' => left.compared(Op::Unequal, right),
        _ => left.compared(Op::In, right),
    }
}

/// Replaces `a_1 < … < a_n` in a chain by `a_i`, and returns `a_i < a_{i+1}`.
fn collapse(
    groups: &mut Vec<Group>,
    signs: &mut Vec<char>,
    dots: usize,
) -> Option<Vec<Comparison>> {
    let [Expr::Var(before)] = groups[dots - 1].as_slice() else {
        return None;
    };
    let item = before.any_item();
    let is_item = |group: &&Group| match group.as_slice() {
        [Expr::Var(var)] => var.base == item.base,
        members => members.is_empty(),
    };
    let start = dots - groups[..dots].iter().rev().take_while(is_item).count();
    let end = dots + groups[dots..].iter().take_while(is_item).count();
    let sign = signs[start];
    let is_outside = |group: &Group| {
        group
            .iter()
            .flat_map(Expr::vars)
            .all(|var| var.indices.is_empty())
    };
    if signs[start..end - 1].iter().any(|other| *other != sign)
        || !groups[..start].iter().chain(&groups[end..]).all(is_outside)
    {
        return None;
    }
    let next = Var {
        indices: vec![Expr::name("i").plus(1)],
        ..item.clone()
    };
    let mut comparisons = vec![compare(&Expr::Var(item.clone()), sign, &Expr::Var(next))];
    // In `1 = a_1 < …`, only the first item equals 1.
    for (at, own, other) in [
        (start.wrapping_sub(1), start, start.wrapping_sub(1)),
        (end - 1, end - 1, end),
    ] {
        if signs.get(at) == Some(&'=') && sign != '=' {
            comparisons.push(compare(groups[own].first()?, '=', groups[other].first()?));
            signs[at] = if "<≤".contains(sign) { '≤' } else { '≥' };
        }
    }
    groups.splice(start..end, [vec![Expr::Var(item)]]);
    signs.drain(start..end - 1);
    Some(comparisons)
}

/// Reads `l, r` in `1 ≤ l, r ≤ n`, but stops at the comma in `1 ≤ l ≤ n, l ≠ r`.
fn group(parser: &mut Parser, earlier: &[Group]) -> Option<Group> {
    let mut members = vec![parser.item()?];
    let alone = parser.at;
    while let Some(member) = parser.attempt(|parser| {
        let formula = parser.lexemes[parser.at - 1].formula;
        parser.take(",")?;
        let is_same_formula = parser.lexemes.get(parser.at)?.formula == formula;
        // A chain that is still open may go on in the next formula: `$1 ≤ a$, $b ≤ n$`.
        (is_same_formula || earlier.len() == 1).then(|| parser.item())?
    }) {
        members.push(member);
    }
    let is_constant = |member: &Expr| member.vars().is_empty();
    let next = match parser.peek() {
        Some(Kind::Sign(sign)) if RELATIONS.contains(*sign) => Some(*sign),
        _ => None,
    };
    let is_one_group = !members.iter().any(is_constant)
        && match (earlier, next) {
            ([], _) => true,
            (_, Some('=' | '≠' | '∈')) => false,
            ([low], _) => low.iter().all(is_constant) || (next.is_none() && !parser.touches()),
            (_, Some(_)) => !members[1..]
                .iter()
                .any(|it| earlier.iter().flatten().any(|known| known == it)),
            (_, None) => parser.peek().is_none_or(|kind| *kind == Kind::Sign(')')),
        };
    if !is_one_group {
        members.truncate(1);
        parser.at = alone;
    }
    Some(members)
}
