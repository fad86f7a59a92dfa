//! The `require` line for a fact that no bound or option holds, and where that line goes.

use super::Draft;
use super::kinds::Kind;
use super::speller::{Speller, is_total};
use crate::spec::statement::facts::Claim;
use crate::spec::statement::formula::{Expr, Op, listed, quoted};
use crate::spec::statement::layout::{Count, FieldId, INDEX};
use crate::spec::statement::phrases::Cue;

/// A requirement goes in the block at `path`, once the field `after` has been read.
pub struct Requirement {
    pub path: Vec<usize>,
    pub after: FieldId,
    pub text: String,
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
    pub(super) fn scope(&self, id: FieldId) -> &[usize] {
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

    /// The index of the last row, if the field is written as a grid.
    fn last_row(&self, id: FieldId) -> Option<Expr> {
        match &self.field(id).rounds {
            Some((Count::Of(rows), _)) if self.is_merged(id) => Some(rows.plus(-1)),
            _ => None,
        }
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
        let about = |id: FieldId, text: String| {
            Some(Requirement {
                text,
                ..of_fields("", &[id])?
            })
        };
        let is_in_rounds = |id: &FieldId| {
            self.field(*id).rounds.is_some()
                && !self.is_merged(*id)
                && (self.field(*id).length.is_none() || self.field(*id).is_joined)
        };
        let is_in_test =
            |id: &FieldId| self.field(*id).path.len() == 1 && !self.field(*id).is_many();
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
            Claim::Unique(ids) if ids.iter().all(is_in_rounds) || ids.iter().all(is_in_test) => {
                of_fields("unique", ids)
            }
            Claim::DistinctBut(id, blank) if !is_in_rounds(id) => {
                let (list, value) = (name(id), self.free_name("v"));
                let text = format!(
                    "all({value} == {blank} or count({list}, {value}) == 1 for {value} in {list})"
                );
                about(*id, text)
            }
            Claim::Is(id, cue @ (Cue::StartsUpper | Cue::GoesOnLower)) if !self.is_merged(*id) => {
                let (text, at) = (name(id), self.free_name("j"));
                about(
                    *id,
                    match cue {
                        Cue::StartsUpper => format!("{text}[0] <= \"Z\""),
                        _ => format!("all({text}[{at}] >= \"a\" for {at} in 1..len({text}) - 1)"),
                    },
                )
            }
            Claim::Is(id, Cue::Prime) => {
                self.spelt(&[&name(id)], |values| format!("prime({})", values[0]))
            }
            Claim::Is(id, Cue::NoLeadingZero) => {
                let name = name(id);
                about(*id, format!("len({name}) == 1 or {name}[0] != \"0\""))
            }
            Claim::Occurs(id, symbol, cue) => {
                let sign = if *cue == Cue::Exactly { "==" } else { ">=" };
                let text = format!("count({}, {}) {sign} 1", name(id), quoted(symbol));
                about(*id, text).filter(|_| !is_in_rounds(id))
            }
            Claim::Any(comparison) => {
                let mut all = self.requirement(&Claim::Compare(comparison.clone()))?;
                all.text = match all.text.strip_prefix("all(") {
                    Some(rest) => format!("any({rest}"),
                    None => {
                        self.field(all.after).rounds.as_ref().and(all.path.pop())?;
                        format!("any({})", all.text)
                    }
                };
                Some(all)
            }
            Claim::FirstSymbols(id, count) if self.is_known(count, *id) => {
                let symbol = self.free_name("c");
                about(
                    *id,
                    format!(
                        "all(index({symbol}) < {count} for {symbol} in {})",
                        name(id)
                    ),
                )
            }
            Claim::End(id, symbol, cue) if !self.is_merged(*id) && symbol.len() == 1 => {
                let name = name(id);
                let at = match cue {
                    Cue::StartsWith => Expr::Int(0),
                    _ => Expr::call("len", name.clone()).plus(-1),
                };
                about(*id, format!("{name}[{at}] == {}", quoted(symbol)))
            }
            Claim::Covers(id, range, cue) if !is_in_rounds(id) => {
                let value = self.free_name("v");
                let times = match cue {
                    Cue::EachTwice => "== 2",
                    Cue::EachAtMostOnce => "<= 1",
                    _ => ">= 1",
                };
                about(
                    *id,
                    format!(
                        "all(count({}, {value}) {times} for {value} in {range})",
                        name(id)
                    ),
                )
            }
            Claim::Is(id, Cue::Palindrome) if !self.is_merged(*id) => {
                let (name, at) = (name(id), self.free_name("j"));
                let last = format!("len({name}) - 1");
                about(
                    *id,
                    format!("all({name}[{at}] == {name}[{last} - {at}] for {at} in 0..{last})"),
                )
            }
            Claim::Is(id, Cue::Symmetric) => {
                let (grid, last) = (name(id), self.last_row(*id)?);
                let [row, column] = ["r", "c"].map(|it| self.free_name(it));
                let mirrored = format!("{grid}[{row}][{column}] == {grid}[{column}][{row}]");
                about(
                    *id,
                    format!("all({mirrored} for {row} in 0..{last} for {column} in 0..{row})"),
                )
            }
            Claim::Diagonal(id, value) => {
                let (grid, last, row) = (name(id), self.last_row(*id)?, self.free_name("r"));
                let value = match value {
                    Expr::Int(digit) if self.kinds[*id] == Kind::Text => {
                        Expr::Literal(digit.to_string())
                    }
                    other => other.clone(),
                };
                about(
                    *id,
                    format!("all({grid}[{row}][{row}] == {value} for {row} in 0..{last})"),
                )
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
