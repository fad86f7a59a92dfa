//! The `require` line for a fact that no bound or option holds, and where that line goes.

use super::Draft;
use super::kinds::Kind;
use crate::spec::statement::facts::Claim;
use crate::spec::statement::formula::{Expr, Op, Var, listed, quoted};
use crate::spec::statement::layout::{Count, FieldId, INDEX, OTHER_INDEX};
use crate::spec::statement::phrases::Cue;

/// A requirement goes in the block at `path`, once the field `after` has been read.
pub struct Requirement {
    pub path: Vec<usize>,
    pub after: FieldId,
    pub text: String,
}

/// Spells the values of one claim, and collects the loops that they need.
struct Speller<'a> {
    draft: &'a Draft<'a>,
    path: &'a [usize],
    /// Whether items must be picked by their index.
    is_indexed: bool,
    offsets: (i128, i128),
    /// The first index of the lists, as the statement counts.
    first: i128,
    loops: Vec<String>,
}

fn is_total(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(function, _) if function == "sum" || function == "total")
}

impl Draft<'_> {
    /// A name that no field has.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.layout.id(&name).is_some() {
            name.push('_');
        }
        name
    }

    /// The block in which the description declares the field.
    fn scope(&self, id: FieldId) -> &[usize] {
        let path = &self.field(id).path;
        &path[..path.len() - usize::from(self.is_merged(id))]
    }

    /// The innermost block that the expression can be stated in.
    fn needed_scope(&self, expr: &Expr) -> Vec<usize> {
        let mut inner = expr
            .parts()
            .into_iter()
            .map(|part| self.needed_scope(part))
            .collect::<Vec<_>>();
        let ids = self.layout.ids(expr);
        let is_listed = |id: &FieldId| self.field(*id).length.is_some() || self.is_merged(*id);
        match expr {
            Expr::Call(function, _) if function == "total" && self.layout.has_tests() => {
                return Vec::new();
            }
            // The sum of a list stands beside it, and any other sum after its repeat.
            Expr::Call(..) if is_total(expr) => {
                let is_in_rounds =
                    |id: &FieldId| self.field(*id).rounds.is_some() && !self.is_merged(*id);
                if !ids.iter().any(is_listed) || ids.iter().all(is_in_rounds) {
                    inner[0].pop();
                }
            }
            Expr::Var(var) => {
                for id in &ids {
                    let is_picked = var
                        .indices
                        .iter()
                        .any(|index| index.vars().iter().all(|it| it.base != INDEX));
                    let leaves = is_picked
                        && self.field(*id).name == var.base
                        && !is_listed(id)
                        && self.field(*id).rounds.is_some();
                    let scope = self.scope(*id);
                    inner.push(scope[..scope.len() - usize::from(leaves)].to_vec());
                }
            }
            _ => {}
        }
        inner
            .into_iter()
            .max_by_key(|path| (path.len(), path.clone()))
            .unwrap_or_default()
    }

    pub(super) fn requirement(&self, claim: &Claim) -> Option<Requirement> {
        let name = |id: &FieldId| Expr::name(&self.field(*id).name);
        let of_fields = |function: &str, ids: &[FieldId]| {
            let after = *ids.iter().max()?;
            let text = format!("{function}({})", listed(ids.iter().map(name), ", "));
            let is_visible = |id: &FieldId| {
                self.scope(after).starts_with(self.scope(*id))
                    && !self.graphs.iter().any(|it| it.fields.contains(id))
            };
            ids.iter().all(is_visible).then(|| Requirement {
                path: self.scope(after).to_vec(),
                after,
                text,
            })
        };
        let is_in_rounds = |id: &FieldId| {
            self.field(*id).rounds.is_some()
                && !self.is_merged(*id)
                && (self.field(*id).length.is_none() || self.field(*id).is_joined)
        };
        match claim {
            Claim::Distinct(ids) if ids.len() == 1 && is_in_rounds(&ids[0]) => {
                of_fields("unique", ids)
            }
            Claim::Distinct(ids)
                if ids.iter().any(|id| {
                    self.field(*id).rounds.is_some()
                        && self.field(*id).length.is_some()
                        && !self.is_merged(*id)
                }) =>
            {
                None
            }
            Claim::Distinct(ids) => of_fields("distinct", ids),
            Claim::Unique(ids) if ids.iter().all(is_in_rounds) => of_fields("unique", ids),
            Claim::Is(id, Cue::Prime) => {
                self.spelt(&[&name(id)], |values| format!("prime({})", values[0]))
            }
            Claim::Is(id, Cue::NoLeadingZero) => {
                let name = name(id);
                Some(Requirement {
                    text: format!("len({name}) == 1 or {name}[0] != \"0\""),
                    ..of_fields("", &[*id])?
                })
            }
            Claim::Occurs(id, symbol, cue) => {
                let sign = if *cue == Cue::Exactly { "==" } else { ">=" };
                let text = format!("count({}, {}) {sign} 1", name(id), quoted(symbol));
                (!is_in_rounds(id)).then_some(Requirement {
                    text,
                    ..of_fields("", &[*id])?
                })
            }
            Claim::Symbols { field, .. } => {
                let options = listed(self.options(*field)?.1, ", ");
                self.spelt(&[&name(field)], |values| {
                    format!("{} in ({options})", values[0])
                })
            }
            Claim::Compare(_) | Claim::Cases { .. } => {
                // A description compares texts only for equality.
                let is_text = |side: &Expr| matches!(side, Expr::Var(var) if self.layout.id(&var.base).is_some_and(|id| matches!(self.kinds[id], Kind::Text | Kind::Digits)));
                if claim.comparisons().iter().any(|it| {
                    [Op::Less, Op::AtMost].contains(&it.op)
                        && (is_text(&it.left) || is_text(&it.right))
                }) {
                    return None;
                }
                self.spelt(&claim.sides(), |values| {
                    let mut values = values.iter().cloned();
                    match claim.map(&mut |_| values.next()) {
                        Some(Claim::Cases { premises, options }) => {
                            let options = listed(
                                options.iter().map(|option| listed(option, " and ")),
                                " or ",
                            );
                            if premises.is_empty() {
                                options
                            } else {
                                format!("if {} then {options}", listed(premises, " and "))
                            }
                        }
                        other => listed(other.iter().flat_map(Claim::comparisons), ""),
                    }
                })
            }
            _ => None,
        }
    }

    fn spelt(&self, sides: &[&Expr], write: impl Fn(&[Expr]) -> String) -> Option<Requirement> {
        let all = Expr::Tuple(sides.iter().copied().cloned().collect());
        let ids = self.layout.ids(&all);
        let after = *ids.iter().max()?;
        if self
            .graphs
            .iter()
            .any(|graph| ids.iter().any(|id| graph.fields.contains(id)))
        {
            return None;
        }
        let mut path = self.needed_scope(&all);
        while !self.scope(after).starts_with(&path) {
            path.pop();
        }
        let vars = all.vars();
        let offsets = vars
            .iter()
            .flat_map(|var| &var.indices)
            .map(Expr::offset)
            .filter(|(base, _)| **base == Expr::name(INDEX));
        let offsets: Vec<_> = offsets.map(|(_, offset)| offset).chain([0]).collect();
        let mut lists: Vec<_> = vars
            .iter()
            .filter(|var| var.indices.is_empty())
            .filter_map(|var| self.layout.id(&var.base))
            .collect();
        lists.retain(|id| self.field(*id).length.is_some() || self.is_merged(*id));
        lists.dedup();
        let field = self.field(after);
        let mut speller = Speller {
            draft: self,
            path: &path,
            is_indexed: offsets.len() > 1
                || lists.len() > 1
                || vars.iter().any(|var| var.base == INDEX),
            offsets: (*offsets.iter().min()?, *offsets.iter().max()?),
            first: field
                .first
                .or(field.rounds.as_ref().map(|(_, first)| *first))
                .unwrap_or(1),
            loops: Vec::new(),
        };
        let values: Vec<_> = sides
            .iter()
            .map(|side| speller.spell(side))
            .collect::<Option<_>>()?;
        speller.loops.dedup();
        let text = match speller.loops.as_slice() {
            [] => write(&values),
            [first, second] if first.split(' ').nth(1) == second.split(' ').nth(1) => return None,
            loops => format!("all({} {})", write(&values), loops.join(" ")),
        };
        Some(Requirement { path, after, text })
    }
}

impl Speller<'_> {
    fn spell(&mut self, expr: &Expr) -> Option<Expr> {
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
                    .then(|| expr.clone())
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
