//! Restates what is said of digits, which may make up a string or a number.

use super::{Claim, Fact};
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::layout::Layout;

/// Turns `1 ≤ a_i ≤ 9` into an alphabet, for digits that are written without spaces.
pub fn as_alphabets(layout: &Layout, facts: &mut [Fact]) {
    for (id, field) in layout
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| field.is_joined)
    {
        let name = Expr::name(&field.name);
        let find = |is_low: bool| {
            facts
                .iter()
                .enumerate()
                .find_map(|(at, fact)| match &fact.claim {
                    Claim::Compare(Comparison {
                        left,
                        op: Op::AtMost,
                        right,
                    }) => match if is_low { (left, right) } else { (right, left) } {
                        (Expr::Int(digit @ 0..10), item) if *item == name => Some((at, *digit)),
                        _ => None,
                    },
                    _ => None,
                })
        };
        if let (Some((first, low)), Some((second, high))) = (find(true), find(false)) {
            for at in [first, second] {
                facts[at].claim = Claim::Symbols {
                    field: id,
                    symbols: vec![format!("{low}-{high}")],
                    spells: true,
                };
            }
        }
    }
}

/// Turns "a positive number of at most 3 digits" into bounds on its value.
pub fn as_bounds(layout: &Layout, facts: &mut Vec<Fact>) {
    for field in layout
        .fields
        .iter()
        .filter(|it| !it.is_text() && it.length.is_none())
    {
        let name = Expr::name(&field.name);
        let length = Expr::call("len", name.clone());
        let comparisons = || facts.iter().flat_map(|fact| fact.claim.comparisons());
        let is_number = comparisons().any(|it| it.right == name && it.left.constant().is_some())
            && field
                .words()
                .all(|word| word == "0" || !word.starts_with('0'));
        let is_short =
            comparisons().any(|it| it.left == length && matches!(it.right, Expr::Int(1..=18)));
        if !(is_number && is_short) {
            continue;
        }
        let least = |digits: i128| {
            Expr::Int(10_i128.pow(digits as u32 - 1)).compared(Op::AtMost, name.clone())
        };
        let most = |digits: i128| {
            name.clone()
                .compared(Op::Less, Expr::Int(10_i128.pow(digits as u32)))
        };
        let bounds = |it: &Comparison| match (&it.left, it.op, &it.right) {
            (left, Op::AtMost, Expr::Int(digits @ 1..=18))
            | (left, Op::Equal, Expr::Int(digits @ 1))
                if *left == length =>
            {
                Some(vec![most(*digits)])
            }
            (left, Op::Equal, Expr::Int(digits @ 2..=18)) if *left == length => {
                Some(vec![least(*digits), most(*digits)])
            }
            (Expr::Int(1), Op::AtMost, right) if *right == length => Some(Vec::new()),
            (Expr::Int(digits @ 2..=18), Op::AtMost, right) if *right == length => {
                Some(vec![least(*digits)])
            }
            _ => None,
        };
        for fact in std::mem::take(facts) {
            match &fact.claim {
                Claim::Compare(it) if let Some(bounds) = bounds(it) => {
                    facts.extend(bounds.into_iter().map(|it| Fact {
                        claim: Claim::Compare(it),
                        ..fact.clone()
                    }));
                }
                _ => facts.push(fact),
            }
        }
    }
}
