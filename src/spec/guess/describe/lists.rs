//! Describing a list: a permutation, a tree's parents, or items that may be sorted or distinct.

use super::Writer;
use crate::spec::Int;
use crate::spec::guess::Bounds;
use crate::spec::guess::layout::{Formula, Size, Slot};
use crate::spec::guess::sample::{FEW, all_differ, constant, integers};
use crate::spec::guess::structure::grids::{Quota, quotas};
use crate::spec::guess::structure::table::{Runs, Scope, Tokens};
use crate::spec::guess::words::quoted;

impl Writer<'_> {
    pub fn list(
        &mut self,
        place: Slot,
        scope: Scope,
        len: Size,
        tokens: &Tokens,
        vertical: bool,
    ) -> Option<(String, String)> {
        let (size, sep) = (
            self.size(len),
            if vertical { ", sep = \"newline\"" } else { "" },
        );
        let Some(runs) = integers(&tokens.items).map(|values| tokens.with(values)) else {
            let name = self.name(&["a", "b", "c"]);
            let items = self.items(&name, place, scope, tokens)?;
            self.require_quotas(&name, tokens, quoted);
            return Some((name, format!("list({size}, {items}{sep})")));
        };
        let base = (*runs.items.iter().min()?).clamp(0, 1);
        let from = if base == 0 { ", base = 0" } else { "" };
        // A list of `len` random indices is a permutation about once in e to the `len` times.
        let is_permutation = |run: &[Int]| {
            run.iter()
                .all(|item| (0..run.len() as Int).contains(&(item - base)))
                && all_differ(run)
        };
        let surprisal = runs
            .lengths
            .iter()
            .map(|len| len.saturating_sub(1) as f64)
            .sum::<f64>();
        if surprisal >= self.bounds.min_surprisal()
            && runs.iter().all(is_permutation)
            && !runs.iter().all(<[Int]>::is_sorted)
        {
            return Some((self.name(&["p"]), format!("permutation({size}{from}{sep})")));
        }
        let is_parents = |run: &[Int]| {
            run.iter()
                .zip(0..)
                .all(|(item, index)| (0..=index).contains(&(item - base)))
        };
        if let Size::Of(vertices, Formula::OneLess) = len
            && runs.iter().all(is_parents)
            && constant(&runs.items).is_none()
        {
            return Some((
                self.name(&["parent"]),
                format!("parents({}{from}{sep})", self.ranges.names[&vertices]),
            ));
        }
        let name = self.name(&["a", "b", "c"]);
        let range = self.ranges.items(place, scope, &runs);
        let choices = range
            .index_of
            .map(|count| self.table.values(count, scope).collect());
        let flags = self.order(&runs, choices, true);
        let items = self.checked(&name, range);
        if !flags.contains("distinct") {
            self.require_quotas(&name, &runs, |value| Some(value.to_string()));
        }
        self.require_sum(&name, place, scope, &runs);
        Some((name, format!("list({size}, {items}{flags}{sep})")))
    }

    /// The options `distinct` and `sorted` where they hold, each after a comma. `choices` is how many
    /// values each run could have drawn from, if that is known.
    pub fn order(&self, runs: &Runs<Int>, choices: Option<Vec<Int>>, are_numbers: bool) -> String {
        let (low, high) = (runs.items.iter().min(), runs.items.iter().max());
        let range = high.zip(low).map_or(1, |(high, low)| high - low + 1);
        let choices = |run: usize| {
            choices
                .as_ref()
                .map_or(range, |choices| choices[run].max(1)) as f64
        };
        let pairs = runs
            .lengths
            .iter()
            .map(|len| (len * len.saturating_sub(1) / 2) as f64);
        let collisions: f64 = pairs
            .enumerate()
            .map(|(run, pairs)| pairs / choices(run))
            .sum();
        // Numbers from a wide range differ whether or not they must. To be safe, a shrinker assumes that
        // they must.
        let is_assumed = are_numbers && self.bounds == Bounds::Seen && collisions > 0.0;
        let is_significant = runs.lengths.len() > 2 && collisions >= self.bounds.min_surprisal();
        let distinct = (is_assumed || is_significant) && runs.iter().all(all_differ);
        let rises = runs
            .iter()
            .map(|run| run.windows(2).filter(|pair| pair[0] < pair[1]).count())
            .sum::<usize>();
        let sorted = rises as f64 * 0.7 >= self.bounds.min_surprisal()
            && runs.iter().all(<[Int]>::is_sorted);
        [(distinct, ", distinct"), (sorted, ", sorted")]
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, flag)| flag)
            .collect()
    }

    pub fn require_quotas<T: Ord + Copy>(
        &mut self,
        name: &str,
        runs: &Runs<T>,
        spell: impl Fn(T) -> Option<String>,
    ) {
        for (value, quota, surprisal) in quotas(runs) {
            // The surprisal is discounted, since every value is tested and items are seldom independent.
            if let Some(value) = spell(value).filter(|_| runs.lengths.len() > FEW) {
                self.require(&quota.condition(name, &value), surprisal / 3.0);
            }
        }
    }

    /// Requires the list's sum, if it never varies or equals an earlier integer.
    fn require_sum(&mut self, name: &str, place: Slot, scope: Scope, runs: &Runs<Int>) {
        let sums: Vec<Int> = runs.iter().map(|run| run.iter().sum()).collect();
        let stated = self
            .table
            .visible(place, scope)
            .into_iter()
            .find(|slot| self.table.values(*slot, scope).eq(sums.iter().copied()));
        let total = stated
            .map(|slot| self.ranges.names[&slot].clone())
            .or(constant(&sums).map(Int::to_string));
        if let Some(total) = total.filter(|_| constant(&runs.items).is_none()) {
            self.require(&format!("sum({name}) == {total}"), sums.len() as f64 - 1.0);
        }
    }
}

impl Quota {
    pub fn condition(self, name: &str, value: &str) -> String {
        match self {
            Self::Exactly(count) => format!("count({name}, {value}) == {count}"),
            Self::AtLeastOne => format!("count({name}, {value}) >= 1"),
            Self::AtMostOne => format!("count({name}, {value}) <= 1"),
        }
    }
}
