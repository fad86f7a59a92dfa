//! Spells the values of a requirement, with the loops and indices that a description needs for them.

use super::Draft;
use super::kinds::Kind;
use crate::spec::statement::formula::{Expr, Var};
use crate::spec::statement::layout::{Count, FieldId, INDEX, OTHER_INDEX};

/// Spells the values of one claim, and collects the loops that they need.
pub struct Speller<'a> {
    pub draft: &'a Draft<'a>,
    pub path: &'a [usize],
    /// Whether items must be picked by their index.
    pub is_indexed: bool,
    pub offsets: (i128, i128),
    /// The first index of the lists, as the statement counts.
    pub first: i128,
    pub loops: Vec<String>,
}

pub fn is_total(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(function, _) if function == "sum" || function == "total")
}

impl Speller<'_> {
    pub fn spell(&mut self, expr: &Expr) -> Option<Expr> {
        let draft = self.draft;
        match expr {
            Expr::Call(function, parts) if function == "count" => draft
                .layout
                .ids(&parts[0])
                .iter()
                .all(|id| self.path.starts_with(draft.scope(*id)))
                .then(|| expr.clone()),
            Expr::Call(function, parts) if function == "len" => {
                let is_one =
                    |id: &FieldId| self.path.starts_with(draft.scope(*id)) && !draft.is_merged(*id);
                draft
                    .layout
                    .ids(&parts[0])
                    .iter()
                    .all(is_one)
                    .then_some(())?;
                match &parts[0] {
                    // The length in this round or in the one before.
                    Expr::Var(var) if self.offsets != (0, 0) => {
                        Some(Expr::call("len", self.item(var)?))
                    }
                    _ => Some(expr.clone()),
                }
            }
            Expr::Call(_, parts) if is_total(expr) => {
                // One sum for a list's items, and one for each repeat that has closed.
                let ids = draft.layout.ids(expr);
                let is_list = |id: &FieldId| {
                    (draft.field(*id).length.is_some() && !draft.field(*id).is_joined)
                        || draft.is_merged(*id)
                };
                let closed = ids
                    .iter()
                    .map(|id| draft.scope(*id).len().saturating_sub(self.path.len()))
                    .max()?;
                let sums = closed + usize::from(ids.iter().any(is_list));
                let is_plain = !ids.iter().any(is_list) || matches!(parts[0], Expr::Var(_));
                (sums > 0 && is_plain)
                    .then(|| (0..sums).fold(parts[0].clone(), |inner, _| Expr::call("sum", inner)))
            }
            Expr::Var(var) if var.base == INDEX => match self.loops.is_empty()
                && draft
                    .layout
                    .fields
                    .iter()
                    .any(|it| it.path == self.path && it.rounds.is_some())
            {
                true => Some(expr.clone()),
                false => Some(Expr::name(&draft.free_name("j")).plus(self.first)),
            },
            Expr::Var(var) => self.item(var),
            _ => expr.map(&mut |part| self.spell(part)),
        }
    }

    fn item(&mut self, var: &Var) -> Option<Expr> {
        let draft = self.draft;
        let id = draft.layout.id(&var.base)?;
        let field = draft.field(id);
        let is_text = draft.kinds[id] == Kind::Text;
        let is_grid = draft.is_merged(id) && (field.length.is_some() || is_text);
        let is_closed = !self.path.starts_with(draft.scope(id));
        let zeroth = Var {
            base: var.base.clone(),
            indices: vec![Expr::Int(0)],
        };
        let is_from_zero = draft
            .facts
            .iter()
            .flat_map(|fact| fact.claim.sides())
            .any(|side| side.vars().contains(&&zeroth));
        let (length, first) = match (&field.length, &field.rounds) {
            (Some(Count::Of(length)), _) if !is_closed => {
                (Some(length.clone()), field.first.unwrap_or(1))
            }
            (None, Some((Count::Of(count), first))) if is_closed || draft.is_merged(id) => {
                (Some(count.clone()), *first)
            }
            (None, None) if is_text && (self.offsets != (0, 0) || !var.indices.is_empty()) => {
                (Some(draft.term(id)), i128::from(!is_from_zero))
            }
            (None, _) if !is_closed => (None, 1),
            _ => return None,
        };
        let at = |indices: Vec<Expr>| {
            Some(Expr::Var(Var {
                base: var.base.clone(),
                indices,
            }))
        };
        let mut over_values = |name: &str| {
            let name = draft.free_name(name);
            self.loops.push(format!("for {name} in {}", var.base));
            Some(Expr::name(&name))
        };
        let offset = match var.indices.as_slice() {
            [] => 0,
            [index] if *index.offset().0 == Expr::name(INDEX) => index.offset().1,
            [index] if *index == Expr::name(OTHER_INDEX) => {
                return length.and_then(|_| over_values("w"));
            }
            indices if indices.len() == 1 + usize::from(is_grid) && length.is_some() => {
                return at(indices.iter().map(|index| index.plus(-first)).collect());
            }
            _ => return None,
        };
        match length {
            None if offset == self.offsets.1 || field.rounds.is_none() => at(Vec::new()),
            None => {
                (offset + 1 == self.offsets.1).then(|| Expr::call("prev", Expr::name(&var.base)))
            }
            Some(_) if !self.is_indexed && !is_closed => over_values("v"),
            Some(_) if is_grid => None,
            Some(length) => {
                let index = draft.free_name("j");
                self.loops.push(format!(
                    "for {index} in {}..{}",
                    -self.offsets.0,
                    length.plus(-1 - self.offsets.1)
                ));
                at(vec![Expr::name(&index).plus(offset)])
            }
        }
    }
}
