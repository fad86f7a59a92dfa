//! Describing a grid with its constraints, and the cells on it.

use super::Writer;
use crate::spec::Int;
use crate::spec::guess::Bounds;
use crate::spec::guess::layout::Slot;
use crate::spec::guess::sample::{FEW, Token, constant, distinct_up_to, integer};
use crate::spec::guess::structure::grids::{CellPair, Grid, Quota, quotas};
use crate::spec::guess::structure::table::Usage;
use crate::spec::guess::words::{is_real, quoted, symbol_counts, symbols_of};

/// A value of `grid` as an expression spells it. `None` for a real.
fn spell(grid: &Grid, value: Token) -> Option<String> {
    let cells = &grid.cells.items;
    match integer(value) {
        Some(number) if !grid.has_symbols() && cells.iter().all(|cell| integer(cell).is_some()) => {
            Some(number.to_string())
        }
        _ if is_real(cells) => None,
        _ => quoted(value),
    }
}

impl Writer<'_> {
    pub fn grid(&mut self, place: Slot, index: usize) -> Option<(String, String)> {
        let grid = &self.structure.grids[index];
        let name = self.name(&["board"]);
        self.grids.push(name.clone());
        let (rows, cols) = (self.size(grid.rows), self.size(grid.cols));
        let has_symbols = grid.has_symbols();
        let mut arguments = vec![rows.clone(), cols.clone()];
        arguments.push(match has_symbols {
            true => self.alphabet(&name, &grid.cells.items)?,
            false => self.items(&name, place, grid.scope, &grid.cells)?,
        });
        arguments.extend((has_symbols && grid.spaced).then(|| "sep = \" \"".into()));
        let corners = grid.corners();
        let (mut once, mut present) = (Vec::new(), Vec::new());
        for (value, quota) in self.quotas(grid) {
            match quota {
                Quota::AtLeastOne if corners.iter().any(|(.., corner)| *corner == value) => {}
                Quota::Exactly(1) if has_symbols => once.push(value[0]),
                Quota::AtLeastOne if has_symbols => present.push(value[0]),
                _ => self.require(&quota.condition(&name, &spell(grid, value)?), f64::INFINITY),
            }
        }
        for (argument, symbols) in [("exactly_one", once), ("at_least_one", present)] {
            if !symbols.is_empty() {
                arguments.push(format!("{argument} = {}", symbols_of(&symbols)?));
            }
        }
        let simplest = symbol_counts(&grid.cells.items)
            .first()
            .map(|(symbol, _)| [*symbol]);
        let free = corners.iter().filter(|(bottom, right, value)| {
            bottom == right && simplest.is_some_and(|simplest| simplest == *value)
        });
        let are_ends = self.bounds == Bounds::Seen || free.count() == 2;
        for (bottom, right, value) in corners {
            let last = |is_last, side: &str| {
                if is_last {
                    format!("{side} - 1")
                } else {
                    "0".into()
                }
            };
            let Some(spelt) = spell(grid, value) else {
                continue;
            };
            let condition = format!(
                "{name}[{}][{}] == {spelt}",
                last(bottom, &rows),
                last(right, &cols)
            );
            let surprisal = grid.surprisal(&[value], 0..grid.sides.len());
            match are_ends && bottom == right {
                true => self.require_usual(&condition, surprisal),
                false => self.require(&condition, surprisal),
            }
        }
        for slot in self.table.visible(place, grid.scope) {
            self.require_value_at(slot);
        }
        Some((name, format!("grid({})", arguments.join(", "))))
    }

    /// The quotas of the grid that are worth requiring.
    fn quotas<'a>(&self, grid: &Grid<'a>) -> Vec<(Token<'a>, Quota)> {
        let mut found = if is_real(&grid.cells.items) {
            Vec::new()
        } else {
            quotas(&grid.cells)
        };
        let has_few_samples = self.bounds == Bounds::Guessed && grid.sides.len() <= FEW;
        let mut commonest = symbol_counts(&grid.cells.items);
        commonest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        // A statement has too few samples for statistics. But up to three symbols that occur once,
        // besides the floor and the walls, are probably marks such as a start and a goal.
        let are_marks = grid.has_symbols()
            && commonest.get(1).is_some_and(|(_, count)| *count > 1)
            && found
                .iter()
                .filter(|(_, quota, _)| *quota == Quota::Exactly(1))
                .count()
                <= 3;
        found.retain(|(value, quota, surprisal)| match quota {
            Quota::Exactly(1) if has_few_samples => {
                are_marks
                    && commonest
                        .iter()
                        .take(2)
                        .all(|(symbol, _)| *symbol != value[0])
            }
            _ => !has_few_samples && *surprisal >= self.bounds.min_surprisal(),
        });
        found
            .into_iter()
            .map(|(value, quota, _)| (value, quota))
            .collect()
    }

    pub fn cell(&mut self, place: &CellPair) -> Option<(String, String)> {
        let (table, grids) = (self.table, &self.structure.grids);
        let (grid, scope) = (&grids[place.grid], table.columns[&place.row].scope);
        let name = self.name(if scope == grid.scope {
            &["start", "goal", "spot"]
        } else {
            &["from", "to", "spot"]
        });
        let mut arguments = vec![self.grids[place.grid].clone()];
        arguments.extend(self.allowed_values(place).map(|on| format!("on = {on}")));
        arguments.extend((place.base == 1).then(|| "base = 1".into()));
        let values = |slot| table.values(slot, scope);
        let surprisal = table.rounds(scope) as f64 * 0.4;
        for (part, slot, side) in [("row", place.row, grid.rows), ("col", place.col, grid.cols)] {
            let sides = table.sizes(side, scope)?;
            let gaps = || {
                values(slot)
                    .zip(&sides)
                    .map(|(value, side)| *side as Int - value)
            };
            let is_last = constant(gaps()) == Some(1 - place.base);
            match (constant(values(slot)), self.size(side)) {
                (_, side) if is_last && place.base == 1 => {
                    self.require(&format!("{name}.{part} == {side}"), surprisal)
                }
                (_, side) if is_last => {
                    self.require(&format!("{name}.{part} == {side} - 1"), surprisal)
                }
                (Some(fixed), _) => self.require(&format!("{name}.{part} == {fixed}"), surprisal),
                _ => {}
            }
        }
        let mut ordered = vec![(
            (format!("{name}.row"), place.row),
            (format!("{name}.col"), place.col),
        )];
        let before = self
            .cells
            .insert(place.grid, (name.clone(), place.row, place.col));
        if let Some((other, row, col)) =
            before.filter(|(_, row, _)| table.columns[row].scope == scope)
        {
            if values(row)
                .zip(values(col))
                .zip(values(place.row).zip(values(place.col)))
                .all(|(a, b)| a != b)
            {
                let areas = place
                    .rounds(table, grids)
                    .into_iter()
                    .map(|round| grid.cells.lengths[round] as f64);
                self.require_usual(&format!("{other} != {name}"), areas.map(f64::recip).sum());
            }
            ordered.push((
                (format!("{other}.row"), row),
                (format!("{name}.row"), place.row),
            ));
            ordered.push((
                (format!("{other}.col"), col),
                (format!("{name}.col"), place.col),
            ));
        }
        for ((first, low), (second, high)) in ordered {
            if constant(values(low)).is_none()
                && values(low).zip(values(high)).all(|(low, high)| low <= high)
            {
                self.require(&format!("{first} <= {second}"), surprisal);
            }
        }
        Some((name, format!("cell({})", arguments.join(", "))))
    }

    /// The `on` option of a cell: the values that it always points to, unless chance explains that.
    fn allowed_values(&self, place: &CellPair) -> Option<String> {
        let (grids, grid) = (&self.structure.grids, &self.structure.grids[place.grid]);
        let under = distinct_up_to(
            place.values_at(self.table, grids)?,
            if grid.has_symbols() { 20 } else { 1 },
        )?;
        let surprisal = grid.surprisal(&under, place.rounds(self.table, grids));
        match under[..] {
            [one]
                if surprisal > 0.0
                    && (grid.has_symbols() || surprisal >= self.bounds.min_surprisal()) =>
            {
                spell(grid, one)
            }
            _ if surprisal >= self.bounds.min_surprisal() => symbols_of(&under.concat()),
            _ => None,
        }
    }

    /// Requires the grid's value at the pair of integers that ends at `slot`, if it is always the same.
    /// This is for a pair that cannot be a `cell`, as it comes before the grid or has its column first.
    pub fn require_value_at(&mut self, slot: Slot) -> Option<()> {
        let (table, grids) = (self.table, &self.structure.grids);
        let (index, before) = (self.grids.len().checked_sub(1)?, slot.previous()?);
        let is_plain = |slot| {
            table.columns.get(&slot).is_some_and(|column| {
                column.usage == Usage::Plain && table.encloses(grids[index].scope, column.scope)
            })
        };
        if !is_plain(before) || !is_plain(slot) {
            return None;
        }
        let condition = |(row, col)| {
            let place = CellPair::fitting(table, grids, index, row, col)?;
            let value = constant(place.values_at(table, grids)?)?;
            let subscript = |slot| {
                format!(
                    "[{}{}]",
                    self.ranges.names[&slot],
                    if place.base == 1 { " - 1" } else { "" }
                )
            };
            let condition = format!(
                "{}{}{} == {}",
                self.grids[index],
                subscript(row),
                subscript(col),
                spell(&grids[index], value)?
            );
            Some((
                condition,
                grids[index].surprisal(&[value], place.rounds(table, grids)),
            ))
        };
        let (condition, surprisal) = [(before, slot), (slot, before)]
            .into_iter()
            .find_map(condition)?;
        self.require(&condition, surprisal);
        Some(())
    }
}
