//! What a comparison in a formula claims.

use super::Claim;
use super::claims::{field_of, symbols};
use super::names::Names;
use crate::spec::statement::formula::{Comparison, Expr, Op, Var};
use crate::spec::statement::layout::OTHER_INDEX;
use crate::spec::statement::phrases::Cue;

/// The claims of a comparison as the statement writes it. None means that it is not understood.
pub fn of_comparison(
    names: &Names,
    comparison: &Comparison,
    sentence: usize,
) -> Option<Vec<Claim>> {
    // `a_{i,j} ≠ a_{i,k}` is about one row.
    if let (Expr::Var(left), Op::Unequal, Expr::Var(right)) =
        (&comparison.left, comparison.op, &comparison.right)
        && let ([row, Expr::Var(_)], [same, Expr::Var(_)]) = (&left.indices[..], &right.indices[..])
        && left.base == right.base
        && row == same
    {
        let field = field_of(names, names.resolve(&comparison.left, sentence).first()?)?;
        return Some(vec![Claim::Is(field, Cue::Distinct)]);
    }
    if let Some(claim) = of_matrix(names, comparison, sentence) {
        return Some(vec![claim]);
    }
    // In `s_i ∈ {R, P, S}` the letters are symbols.
    if let (Op::In, Expr::Set(values)) = (comparison.op, &comparison.right) {
        let symbol = |value: &Expr| match value {
            Expr::Var(var) if names.resolve(value, sentence).is_empty() || var.base.len() == 1 => {
                Expr::Literal(var.base.clone())
            }
            other => other.clone(),
        };
        let values: Vec<_> = values.iter().map(symbol).collect();
        let claim = |left: &Expr| symbols(field_of(names, left)?, &values, false);
        let claims = names
            .resolve(&comparison.left, sentence)
            .iter()
            .map(claim)
            .collect::<Option<Vec<_>>>();
        return claims.filter(|claims| !claims.is_empty());
    }
    let both = Expr::Tuple(vec![comparison.left.clone(), comparison.right.clone()]);
    let mut claims = Vec::new();
    for reading in names.resolve(&both, sentence) {
        let [left, right] = reading.parts()[..] else {
            return None;
        };
        let is_other = |var: &&Var| var.indices == [Expr::name(OTHER_INDEX)];
        let compare = |left: &Expr, op, right: &Expr| {
            Claim::Compare(left.clone().compared(op, right.clone()))
        };
        match (comparison.op, right) {
            (Op::Unequal, _)
                if right.vars().iter().all(is_other)
                    && names.layout.ids(left) == names.layout.ids(right) =>
            {
                let ids = names.layout.ids(left);
                claims.push(if ids.len() == 1 {
                    Claim::Distinct(ids)
                } else {
                    Claim::Unique(ids)
                });
            }
            (Op::In | Op::Equal, Expr::Range(low, high)) => {
                claims.extend([
                    compare(low, Op::AtMost, left),
                    compare(left, Op::AtMost, high),
                ]);
            }
            // `A = (A_1, …, A_N)` only names the list.
            (Op::Equal, _) if left == right => {}
            (Op::Unequal, _)
                if names.layout.ids(left) > names.layout.ids(right) && !right.vars().is_empty() =>
            {
                claims.push(compare(right, Op::Unequal, left));
            }
            (Op::In, Expr::Tuple(values)) if values.len() > 2 => {
                claims.push(symbols(field_of(names, left)?, values, false)?)
            }
            _ => claims.push(compare(left, comparison.op, right)),
        }
        claims.dedup();
    }
    (!names.resolve(&both, sentence).is_empty()).then_some(claims)
}

/// Reads `a_{i,j} = a_{j,i}` and `a_{i,i} = 0`.
fn of_matrix(names: &Names, comparison: &Comparison, sentence: usize) -> Option<Claim> {
    let (Expr::Var(left), Op::Equal) = (&comparison.left, comparison.op) else {
        return None;
    };
    let [row @ Expr::Var(index), column] = &left.indices[..] else {
        return None;
    };
    let grid = field_of(
        names,
        names.resolve(&Expr::name(&left.base), sentence).first()?,
    )?;
    match &comparison.right {
        _ if !names.is_index(index) => None,
        Expr::Var(right) if right.base == left.base => (right.indices
            == [column.clone(), row.clone()])
        .then_some(Claim::Is(grid, Cue::Symmetric)),
        value => {
            (row == column && value.vars().is_empty()).then(|| Claim::Diagonal(grid, value.clone()))
        }
    }
}
