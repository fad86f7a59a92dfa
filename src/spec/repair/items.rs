//! Meeting rules on single items, such as `all(a[i] != a[i + 1] for …)`, one position after another.

use std::collections::{BTreeMap, HashMap};

use crate::spec::expr::{Expr, Op};
use crate::spec::model::Kind;
use crate::spec::rng::Rng;
use crate::spec::scope::Scope;
use crate::spec::solve::{RangeConstraint, Rule, Unknown};
use crate::spec::value::{Atoms, FieldId, Int, Span, Value};

/// Bounds the memory that a rule on all pairs of items can take.
const MAX_RULES: usize = 3_000_000;

/// Changes the latest value of `id` towards meeting `conditions`.
pub fn repair<'f>(scope: &mut Scope<'f>, id: FieldId, conditions: &[&'f Expr], rng: &mut Rng) {
    let (mut rules, mut quotas) = (Vec::new(), BTreeMap::new());
    let mut classify = |rule: Rule<'f>| {
        let context = rule.context(scope);
        // Each rule is solved for the last item that it reads, since the earlier ones are settled by
        // then.
        let mut last = None;
        rule.condition.walk(&mut |node| {
            if let Expr::Item(field, indices) = node
                && *field == id
            {
                last = last.max(context.position(id, indices));
            }
        });
        let is_count = |node: &Expr| matches!(node, Expr::Occurrences(field, _) if *field == id);
        if rules.len() + quotas.len() == MAX_RULES {
            // Exhausting the steps stops the unrolling, and makes the generator try a smaller input.
            scope.limit_steps(-1);
        } else if let Some(position) = last {
            rules.push((position, rule));
        } else if let Some(RangeConstraint {
            quantity: Expr::Occurrences(_, item),
            wanted,
            is_excluded: false,
        }) = RangeConstraint::of(rule.condition, is_count, context)
            && let Some(item) = context.eval(item)
        {
            quotas
                .entry(item)
                .and_modify(|quota: &mut Span| *quota = quota.within(wanted))
                .or_insert(wanted);
        }
    };
    for condition in conditions {
        Rule::new(condition).split(
            scope,
            id,
            true,
            &mut |rule| match witness(scope, rule, rng) {
                Some(witness) => witness.split(scope, id, true, &mut classify),
                None => classify(rule),
            },
        );
    }
    rules.sort_by_key(|(position, _)| *position);
    meet_quotas(scope, id, &quotas, rng);
    try_sorting(scope, id, &rules);
    solve_in_order(scope, id, &rules, rng);
}

/// For an `any` that fails, its condition at a random step: making that true is enough.
fn witness<'f>(scope: &Scope<'_>, mut rule: Rule<'f>, rng: &mut Rng) -> Option<Rule<'f>> {
    let context = rule.context(scope);
    let Expr::Loop(any) = rule.condition else {
        return None;
    };
    if any.combine != Op::Or || context.holds(rule.condition) {
        return None;
    }
    let (low, high) = context
        .range(any)
        .filter(|range| !range.is_empty())?
        .into_inner();
    rule.variables[any.variable] = rng.within(Span::new(low.into(), high.into())) as i64;
    rule.condition = &any.body;
    Some(witness(scope, rule, rng).unwrap_or(rule))
}

/// Sorts a list, rising or falling, if that repairs most of the broken rules. Solved item by item, a
/// rule such as `a[i] >= a[i + 1]` would make most items equal.
fn try_sorting(scope: &mut Scope<'_>, id: FieldId, rules: &[(usize, Rule<'_>)]) -> Option<()> {
    let broken = |scope: &Scope<'_>| {
        rules
            .iter()
            .filter(|(_, rule)| !rule.context(scope).holds(rule.condition))
            .count()
    };
    let Kind::Row(row) = &scope.format[id].kind else {
        return None;
    };
    let before = broken(scope);
    if before < 2 || row.balanced || row.parents.is_some() {
        return None;
    }
    let original = scope.value(id)?.clone();
    let mut items: Vec<_> = original.items()?.iter().collect();
    items.sort_unstable();
    for _ in 0..2 {
        *scope.latest_mut(id)? = Value::Row(items.iter().copied().collect());
        if broken(scope) <= before / 4 {
            return Some(());
        }
        items.reverse();
    }
    *scope.latest_mut(id)? = original;
    None
}

fn solve_in_order(
    scope: &mut Scope<'_>,
    id: FieldId,
    rules: &[(usize, Rule<'_>)],
    rng: &mut Rng,
) -> Option<()> {
    let kind = &scope.format[id].kind;
    // In a distinct list, an item that takes another's value swaps places with it.
    let is_distinct = matches!(kind, Kind::Row(row) if row.distinct);
    let mut holders: HashMap<Int, usize> = scope
        .cells(id)?
        .iter()
        .zip(0..)
        .take_while(|_| is_distinct)
        .collect();
    let stays_close = rng.flip();
    for group in rules.chunk_by(|a, b| a.0 == b.0) {
        let position = group[0].0;
        let old = scope.cells(id)?.get(position);
        let rules = group.iter().map(|(_, rule)| *rule).collect();
        let unknown = Unknown {
            scope,
            field: id,
            position: Some(position),
            rules,
        };
        if unknown.allows(old) {
            continue;
        }
        let span = Some(unknown.narrow(scope.span(kind.domain_at(position)?)))
            .filter(|span| !span.is_empty())?;
        let start = if stays_close || span.contains(old) {
            span.nearest(old)
        } else {
            rng.within(span)
        };
        let is_unsettled = |value: Int| holders.get(&value).is_none_or(|holder| *holder > position);
        let new = unknown
            .solve(start, span, span, rng, is_unsettled)
            .or_else(|| is_distinct.then(|| unknown.solve(start, span, span, rng, |_| true))?)?;
        scope.set_cell(id, position, new);
        if is_distinct {
            holders.remove(&old);
            if let Some(holder) = holders.insert(new, position) {
                scope.set_cell(id, holder, old);
                holders.insert(old, holder);
            }
        }
    }
    Some(())
}

/// Brings the number of times that each value occurs into its range.
fn meet_quotas(
    scope: &mut Scope<'_>,
    id: FieldId,
    quotas: &BTreeMap<Int, Span>,
    rng: &mut Rng,
) -> Option<()> {
    let len = scope
        .cells(id)
        .map(Atoms::len)
        .filter(|_| !quotas.is_empty())?;
    let span = scope.span(scope.format[id].kind.domain()?);
    let count = |scope: &Scope<'_>, item: Int| scope.occurrences(id, item).unwrap_or(0) as Int;
    let quota = |item: Int| quotas.get(&item).copied().unwrap_or(Span::new(0, Int::MAX));
    let lacking = quotas.iter().filter(|(item, _)| span.contains(**item));
    let mut lacking: Vec<Int> = lacking
        .flat_map(|(item, quota)| (count(scope, *item)..quota.low).map(|_| *item))
        .take(len)
        .collect();
    let mut positions: Vec<_> = (0..len).collect();
    rng.shuffle(&mut lacking);
    rng.shuffle(&mut positions);
    // The first pass replaces items that occur too often. The second replaces any that can be spared.
    for is_surplus_only in [true, false] {
        for position in &positions {
            let item = scope.cells(id)?.get(*position);
            let new = match (count(scope, item), quota(item)) {
                (occurs, quota_of_item) if occurs > quota_of_item.high => {
                    lacking.pop().or_else(|| {
                        (0..32)
                            .map(|_| rng.within(span))
                            .find(|other| count(scope, *other) < quota(*other).high)
                    })
                }
                (occurs, quota) if occurs > quota.low && !is_surplus_only => lacking.pop(),
                _ => None,
            };
            new.into_iter()
                .for_each(|new| scope.set_cell(id, *position, new));
        }
    }
    Some(())
}
