//! Sentences with "if" and "or" that can be understood: formulas alone, or what one value means.

use super::Claim;
use super::comparisons::of_comparison;
use super::reader::Reader;
use crate::spec::statement::formula::{Comparison, Expr, Op};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Token};

impl Reader<'_> {
    /// A sentence of nothing but relations joined by "if" and "or".
    pub(super) fn cases(&self, tokens: &[Token]) -> Option<Vec<Claim>> {
        let (mut premises, mut options) = (Vec::new(), vec![Vec::new()]);
        let (mut in_premise, mut is_joined) = (false, false);
        for token in tokens {
            match token {
                Token::Relation(comparisons, _) => {
                    let stated = comparisons
                        .iter()
                        .filter(|it| !self.names.is_quantifier(it))
                        .cloned();
                    if in_premise {
                        &mut premises
                    } else {
                        options.last_mut()?
                    }
                    .extend(stated);
                    is_joined = in_premise;
                }
                Token::Cue(Cue::Implies, _) => premises.append(options.last_mut()?),
                Token::Cue(Cue::If, _) => in_premise = true,
                Token::Cue(Cue::Or, _) if !in_premise => options.push(Vec::new()),
                Token::Cue(Cue::Then, _) | Token::Sign(',' | ':') => in_premise &= !is_joined,
                Token::Cue(Cue::And | Cue::Promise | Cue::Is, _) | Token::Sign('(' | ')' | ';') => {
                }
                Token::Value(Expr::Var(var)) if self.names.is_index(var) => {}
                _ => return None,
            }
        }
        if options.iter().any(Vec::is_empty)
            || !(tokens.iter().any(|it| it.is(&[Cue::If, Cue::Implies])) || options.len() > 1)
        {
            return None;
        }
        let read = |comparison: &Comparison| of_comparison(self.names, comparison, self.id);
        let mut each = Vec::new();
        for comparison in options.iter().flatten() {
            each.extend(read(comparison)?);
        }
        if premises.is_empty() && options.len() == 1 {
            return Some(each);
        }
        // "a_i ≠ a_j if a_i ≠ -1 and a_j ≠ -1".
        if let ([Claim::Distinct(ids)], Some(first)) = (&each[..], premises.first())
            && let ([id], Some(blank)) = (&ids[..], first.right.constant())
            && premises.iter().all(|it| {
                let lefts = self.names.resolve(&it.left, self.id);
                it.op == Op::Unequal
                    && it.right == first.right
                    && lefts == [Expr::name(&self.fields()[*id].name)]
            })
        {
            return Some(vec![Claim::DistinctBut(*id, blank)]);
        }
        // "x_i ≠ x_j or y_i ≠ y_j", and "t = 1 or t = 2".
        let distinct = each.iter().map(|claim| {
            if let Claim::Distinct(ids) = claim {
                Some(ids[0])
            } else {
                None
            }
        });
        if let Some(ids) = distinct
            .collect::<Option<Vec<_>>>()
            .filter(|_| premises.is_empty())
        {
            return Some(vec![Claim::Unique(ids)]);
        }
        let all: Vec<_> = options.iter().flatten().collect();
        if premises.is_empty()
            && all.len() == options.len()
            && all
                .iter()
                .all(|it| it.op == Op::Equal && it.left == all[0].left)
        {
            let values = Expr::Set(all.iter().map(|it| it.right.clone()).collect());
            return read(&all[0].left.clone().compared(Op::In, values));
        }
        let claim = Claim::Cases { premises, options };
        let sides = Expr::Tuple(claim.sides().into_iter().cloned().collect());
        let resolved = |reading: &Expr| {
            let mut sides = reading.parts().into_iter();
            claim.map(&mut |_| sides.next().cloned())
        };
        let claims: Vec<_> = self
            .names
            .resolve(&sides, self.id)
            .iter()
            .filter_map(resolved)
            .collect();
        (!claims.is_empty()).then_some(claims)
    }

    /// Whether the sentence only says what one value of one field means, as in "If c_i = 1, the cell is black".
    pub(super) fn interprets(&self) -> bool {
        let mut ids = Vec::new();
        let mut has_value = false;
        for token in &self.sentence.tokens {
            let mut mention = |expr: &Expr| {
                let items = expr
                    .vars()
                    .into_iter()
                    .map(|var| self.names.resolve(&Expr::Var(var.clone()), self.id));
                ids.extend(items.flatten().flat_map(|it| self.names.layout.ids(&it)));
            };
            match token {
                Token::Relation(comparisons, _)
                    if comparisons.iter().all(|it| {
                        it.op == Op::Equal && it.right.vars().is_empty()
                            || self.names.is_quantifier(it)
                    }) =>
                {
                    has_value = true;
                    comparisons
                        .iter()
                        .filter(|it| it.op == Op::Equal)
                        .for_each(|it| mention(&it.left));
                }
                Token::Value(value) => {
                    has_value |= matches!(value, Expr::Literal(_) | Expr::Int(_));
                    mention(value);
                }
                Token::Cue(
                    Cue::If
                    | Cue::Then
                    | Cue::Is
                    | Cue::And
                    | Cue::Not
                    | Cue::Character
                    | Cue::String
                    | Cue::Integer
                    | Cue::EachLine
                    | Cue::Gloss
                    | Cue::Remark,
                    _,
                )
                | Token::Unknown(_)
                | Token::Thing(_)
                | Token::Sign(',' | ';' | '(' | ')') => {}
                _ => return false,
            }
        }
        ids.dedup();
        has_value
            && ids.len() <= 1
            && self.sentence.has(Cue::If)
            && self.sentence.section == Section::Input
    }
}
