//! Decides whether a field is a number or text, and restates the facts to suit.

use crate::spec::statement::facts::{Claim, Fact, Weight};
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::layout::{Count, Field, FieldId, Layout};
use crate::spec::statement::phrases::Cue;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Real,
    Text,
    /// An integer beyond 64 bits, which a description holds as a string of digits.
    Digits,
}

/// How many digits a number up to this bound may have, if that is too many for an integer.
fn digits(bound: &Expr) -> Option<i128> {
    match (bound.offset().0, bound.constant()) {
        // 2^64 is only ever a strict bound.
        (_, Some(value)) if value <= 1 << 64 => None,
        (Expr::Binary(base, '^', exponent), _) if **base == Expr::Int(10) => exponent.constant(),
        (_, value) => Some(value?.ilog10().into()),
    }
}

pub fn of(layout: &Layout, id: FieldId, facts: &[Fact]) -> Kind {
    let field = &layout.fields[id];
    let name = Expr::name(&field.name);
    let claims = || {
        facts
            .iter()
            .filter(|fact| fact.weight == Weight::Firm)
            .map(|fact| &fact.claim)
    };
    let comparisons = || claims().flat_map(Claim::comparisons);
    let is_spelt = claims().any(|claim| match claim {
        Claim::Symbols {
            field: of,
            symbols,
            spells,
        } if *of == id => {
            let is_listed = field
                .words()
                .all(|word| symbols.iter().any(|it| it == word));
            // Numbers that are said to be digits stay numbers.
            let is_digit = matches!(field.noun, Some(Cue::Integer | Cue::Character))
                && (field.words().all(|word| word.len() == 1) || field.length.is_some())
                && comparisons().any(|it| it.left == name);
            !is_listed
                && !is_digit
                && (*spells || symbols.iter().all(|it| it.len() == 1) && field.length.is_none())
        }
        _ => false,
    });
    // `1 ≤ |s|` is a length, since nobody writes it of a number.
    let has_length = comparisons().any(|it| {
        [&it.left, &it.right].contains(&&Expr::call("len", name.clone()))
            || (it.right == Expr::call("abs", name.clone())
                && it.left.constant().is_some_and(|low| low > 0)
                && field.words().all(|word| !word.starts_with('-'))
                && field.noun != Some(Cue::Integer))
    });
    let is_padded = field
        .words()
        .any(|word| word.len() > 1 && word.starts_with('0') && !word.contains('.'));
    let is_huge = field.words().any(|word| {
        !word.contains('.') && word.parse::<i64>().is_err() && word.parse::<u64>().is_err()
    });
    let is_sized = facts
        .iter()
        .flat_map(|fact| fact.claim.comparisons())
        .any(|it| it.left == Expr::call("len", name.clone()) && it.op == Op::Equal);
    let is_positive = comparisons().any(|it| it.left == Expr::Int(0) && it.right == name);
    let is_long = (field.noun == Some(Cue::Integer) || is_positive)
        && field.length.is_none()
        && !field.is_text()
        && field
            .words()
            .all(|word| !word.starts_with(['-', '0']) || word == "0");
    if is_long && (has_length || is_huge) {
        Kind::Digits
    } else if field.is_text()
        || is_spelt
        || (is_sized && field.length.is_none() && field.noun != Some(Cue::Integer))
        || (has_length && field.length.is_none())
    {
        Kind::Text
    } else if field.length.is_none()
        && comparisons().any(|it| it.left == name && digits(&it.right).is_some())
    {
        Kind::Digits
    } else if field.words().any(|word| word.contains('.'))
        || field.noun == Some(Cue::Real)
        || claims().any(|it| *it == Claim::Is(id, Cue::Real))
    {
        Kind::Real
    } else if is_huge || is_padded {
        Kind::Text
    } else {
        Kind::Int
    }
}

/// The fact in the terms of a description: bars become lengths or two bounds, and so on.
pub fn restated(layout: &Layout, kinds: &[Kind], fact: &Fact) -> Vec<Fact> {
    let whole = |expr: &Expr| match expr {
        Expr::Var(var) if var.indices.is_empty() => layout.id(&var.base),
        _ => None,
    };
    let is = |expr: &Expr, kind: Kind| whole(expr).is_some_and(|id| kinds[id] == kind);
    let claim = fact
        .claim
        .map(&mut |side| Some(spelt(side, &|expr| is(expr, Kind::Text))));
    let compare =
        |left: &Expr, op, right: &Expr| Claim::Compare(left.clone().compared(op, right.clone()));
    let length = |expr: &Expr| Expr::call("len", expr.clone());
    let claims = match claim.as_ref().unwrap_or(&fact.claim) {
        Claim::Compare(Comparison {
            left,
            op: Op::Equal,
            right,
        }) if left == right => Vec::new(),
        // An item of a text that is compared with a digit is a symbol.
        Claim::Compare(Comparison {
            left: left @ Expr::Var(item),
            op: op @ (Op::Equal | Op::Unequal),
            right: Expr::Int(digit @ 0..10),
        }) if !item.indices.is_empty() && is(&Expr::name(&item.base), Kind::Text) => {
            vec![compare(left, *op, &Expr::Literal(digit.to_string()))]
        }
        Claim::Compare(Comparison {
            left,
            op: op @ (Op::Less | Op::AtMost),
            right,
        }) => {
            let is_size = |expr: &Expr| layout.ids(expr).iter().all(|id| kinds[*id] == Kind::Int);
            let is_word = |expr: &Expr| {
                is(expr, Kind::Text)
                    && whole(expr).is_some_and(|id| {
                        layout.fields[id].noun != Some(Cue::Integer)
                            && !matches!(layout.fields[id].length, Some(Count::Of(_)))
                    })
            };
            match (left, whole(left), digits(right)) {
                (_, Some(field), _)
                    if let Expr::Binary(base, '^', bits) = right
                        && **base == Expr::Int(2)
                        && kinds[field] == Kind::Text
                        && layout.fields[field]
                            .words()
                            .all(|it| it.trim_matches(['0', '1']).is_empty()) =>
                {
                    vec![compare(&length(left), Op::AtMost, bits)]
                }
                (_, Some(field), Some(digits)) if kinds[field] == Kind::Digits => {
                    vec![compare(&length(left), Op::AtMost, &Expr::Int(digits))]
                }
                (Expr::Int(low @ (0 | 1)), ..) if is(right, Kind::Digits) => match (*low, op) {
                    (0, Op::AtMost) => Vec::new(),
                    _ => vec![compare(right, Op::Unequal, &Expr::Literal("0".into()))],
                },
                // Of a text, "at most 100" can only be its length.
                _ if is_word(left)
                    && is_size(right)
                    && fact.source.contains(char::is_alphabetic) =>
                {
                    vec![compare(&length(left), *op, right)]
                }
                _ if is_word(right) && is_size(left) => vec![compare(left, *op, &length(right))],
                (Expr::Call(function, parts), ..)
                    if function == "abs" && whole(&parts[0]).is_some() =>
                {
                    let negative = right.constant().filter(|it| it.abs() < 10_000).map_or_else(
                        || Expr::Negative(Box::new(right.clone())),
                        |it| Expr::Int(-it),
                    );
                    vec![
                        compare(&negative, *op, &parts[0]),
                        compare(&parts[0], *op, right),
                    ]
                }
                (Expr::Int(0), ..)
                    if *op == Op::AtMost
                        && matches!(right, Expr::Call(function, _) if function == "abs") =>
                {
                    Vec::new()
                }
                // A description divides whole numbers, rounding down.
                (Expr::Binary(above, '/', below), ..)
                    if *op == Op::AtMost && left.constant().is_none() =>
                {
                    vec![compare(&ceiling(above, below), *op, right)]
                }
                _ => match right {
                    Expr::Binary(above, '/', below) if *op == Op::Less => {
                        vec![compare(left, *op, &ceiling(above, below))]
                    }
                    _ => vec![compare(left, *op, right)],
                },
            }
        }
        // A value that shares its lines with others cannot have the type of a permutation.
        Claim::Is(id, Cue::Permutation)
            if let Field {
                length: None,
                rounds: Some((Count::Of(count), _)),
                name,
                path,
                ..
            } = &layout.fields[*id]
                && layout.fields.iter().filter(|it| it.path == *path).count() > 1 =>
        {
            let name = Expr::name(name);
            vec![
                compare(&Expr::Int(1), Op::AtMost, &name),
                compare(&name, Op::AtMost, count),
                Claim::Distinct(vec![*id]),
            ]
        }
        other => vec![other.clone()],
    };
    claims
        .into_iter()
        .map(|claim| Fact {
            claim,
            ..fact.clone()
        })
        .collect()
}

fn ceiling(above: &Expr, below: &Expr) -> Expr {
    let raised = match below.constant() {
        Some(divisor @ 1..1000) => above.plus(divisor - 1),
        _ => above.clone().binary('+', below.clone()).plus(-1),
    };
    raised.binary('/', below.clone())
}

fn spelt(expr: &Expr, is_text: &dyn Fn(&Expr) -> bool) -> Expr {
    let expr = expr
        .map(&mut |part| Some(spelt(part, is_text)))
        .unwrap_or_else(|| expr.clone());
    match &expr {
        Expr::Call(function, parts) => match (function.as_str(), parts.as_slice()) {
            ("abs", [text]) if is_text(text) => Expr::call("len", text.clone()),
            ("sum" | "total", [text]) if is_text(text) => {
                Expr::call(function, Expr::call("len", text.clone()))
            }
            ("total", [Expr::Call(inner, parts)]) if inner == "sum" => {
                Expr::Call("total".into(), parts.clone())
            }
            ("ceil", [Expr::Binary(above, '/', below)]) => {
                Expr::call("floor", ceiling(above, below))
            }
            _ => expr,
        },
        _ => expr,
    }
}
