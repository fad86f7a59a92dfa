//! Describing a grid with its promises, and the cells on it.

use super::Bounds;
use super::describe::Writer;
use super::grids::{Board, Place, Quota, quotas};
use super::layout::Slot;
use super::numbers::HANDFUL;
use super::sample::{Token, constant, few, integer};
use super::table::Usage;
use super::words::{census, is_real, quoted, symbols_of};
use crate::spec::Int;

/// A value of `board` as an expression spells it. Reals have no place in expressions.
fn spell(board: &Board, value: Token) -> Option<String> {
    let cells = &board.cells.items;
    match integer(value) {
        Some(number)
            if !board.has_symbols() && cells.iter().all(|cell| integer(cell).is_some()) =>
        {
            Some(number.to_string())
        }
        _ if is_real(cells) => None,
        _ => quoted(value),
    }
}

impl Writer<'_> {
    pub fn grid(&mut self, place: Slot, index: usize) -> Option<(String, String)> {
        let board = &self.structure.boards[index];
        let name = self.name(&["board"]);
        self.boards.push(name.clone());
        let (rows, cols) = (self.size(board.rows), self.size(board.cols));
        let has_symbols = board.has_symbols();
        let mut arguments = vec![rows.clone(), cols.clone()];
        arguments.push(match has_symbols {
            true => self.alphabet(&name, &board.cells.items)?,
            false => self.items(&name, place, board.scope, &board.cells)?,
        });
        arguments.extend((has_symbols && board.spaced).then(|| "sep = \" \"".into()));
        let corners = board.corners();
        let (mut once, mut present) = (Vec::new(), Vec::new());
        for (value, quota) in self.quotas(board) {
            match quota {
                Quota::AtLeastOne if corners.iter().any(|(.., corner)| *corner == value) => {}
                Quota::Exactly(1) if has_symbols => once.push(value[0]),
                Quota::AtLeastOne if has_symbols => present.push(value[0]),
                _ => self.require(
                    &quota.condition(&name, &spell(board, value)?),
                    f64::INFINITY,
                ),
            }
        }
        for (argument, symbols) in [("exactly_one", once), ("at_least_one", present)] {
            if !symbols.is_empty() {
                arguments.push(format!("{argument} = {}", symbols_of(&symbols)?));
            }
        }
        let simplest = census(&board.cells.items)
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
            let Some(spelt) = spell(board, value) else {
                continue;
            };
            let condition = format!(
                "{name}[{}][{}] == {spelt}",
                last(bottom, &rows),
                last(right, &cols)
            );
            let surprise = board.surprise(&[value], 0..board.sides.len());
            match are_ends && bottom == right {
                true => self.require_customary(&condition, surprise),
                false => self.require(&condition, surprise),
            }
        }
        for slot in self.table.visible(place, board.scope) {
            self.standing(slot);
        }
        Some((name, format!("grid({})", arguments.join(", "))))
    }

    fn quotas<'a>(&self, board: &Board<'a>) -> Vec<(Token<'a>, Quota)> {
        let mut found = if is_real(&board.cells.items) {
            Vec::new()
        } else {
            quotas(&board.cells)
        };
        let is_handful = self.bounds == Bounds::Guessed && board.sides.len() <= HANDFUL;
        let mut commonest = census(&board.cells.items);
        commonest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        // In a statement's samples, a few lone symbols among the floor and the walls are a start and a goal.
        let are_marks = board.has_symbols()
            && commonest.get(1).is_some_and(|(_, count)| *count > 1)
            && found
                .iter()
                .filter(|(_, quota, _)| *quota == Quota::Exactly(1))
                .count()
                <= 3;
        found.retain(|(value, quota, surprise)| match quota {
            Quota::Exactly(1) if is_handful => {
                are_marks
                    && commonest
                        .iter()
                        .take(2)
                        .all(|(symbol, _)| *symbol != value[0])
            }
            _ => !is_handful && *surprise >= self.bounds.evidence(),
        });
        found
            .into_iter()
            .map(|(value, quota, _)| (value, quota))
            .collect()
    }

    pub fn cell(&mut self, place: &Place) -> Option<(String, String)> {
        let (table, boards) = (self.table, &self.structure.boards);
        let (board, scope) = (&boards[place.board], table.columns[&place.row].scope);
        let name = self.name(if scope == board.scope {
            &["start", "goal", "spot"]
        } else {
            &["from", "to", "spot"]
        });
        let mut arguments = vec![self.boards[place.board].clone()];
        arguments.extend(self.footing(place).map(|on| format!("on = {on}")));
        arguments.extend((place.base == 1).then(|| "base = 1".into()));
        let values = |slot| table.values(slot, scope);
        let luck = table.rounds(scope) as f64 * 0.4;
        for (part, slot, side) in [
            ("row", place.row, board.rows),
            ("col", place.col, board.cols),
        ] {
            let sides = table.sizes(side, scope)?;
            let gaps = || {
                values(slot)
                    .zip(&sides)
                    .map(|(value, side)| *side as Int - value)
            };
            let is_last = constant(gaps()) == Some(1 - place.base);
            match (constant(values(slot)), self.size(side)) {
                (_, side) if is_last && place.base == 1 => {
                    self.require(&format!("{name}.{part} == {side}"), luck)
                }
                (_, side) if is_last => self.require(&format!("{name}.{part} == {side} - 1"), luck),
                (Some(fixed), _) => self.require(&format!("{name}.{part} == {fixed}"), luck),
                _ => {}
            }
        }
        let mut ordered = vec![(
            (format!("{name}.row"), place.row),
            (format!("{name}.col"), place.col),
        )];
        let before = self
            .cells
            .insert(place.board, (name.clone(), place.row, place.col));
        if let Some((other, row, col)) =
            before.filter(|(_, row, _)| table.columns[row].scope == scope)
        {
            if values(row)
                .zip(values(col))
                .zip(values(place.row).zip(values(place.col)))
                .all(|(a, b)| a != b)
            {
                let areas = place
                    .rounds(table, boards)
                    .into_iter()
                    .map(|round| board.cells.lengths[round] as f64);
                self.require_customary(&format!("{other} != {name}"), areas.map(f64::recip).sum());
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
                self.require(&format!("{first} <= {second}"), luck);
            }
        }
        Some((name, format!("cell({})", arguments.join(", "))))
    }

    /// The values that `place` keeps to, if those are not all of them.
    fn footing(&self, place: &Place) -> Option<String> {
        let (boards, board) = (&self.structure.boards, &self.structure.boards[place.board]);
        let under = few(
            place.under(self.table, boards)?,
            if board.has_symbols() { 20 } else { 1 },
        )?;
        let surprise = board.surprise(&under, place.rounds(self.table, boards));
        match under[..] {
            [one]
                if surprise > 0.0
                    && (board.has_symbols() || surprise >= self.bounds.evidence()) =>
            {
                spell(board, one)
            }
            _ if surprise >= self.bounds.evidence() => symbols_of(&under.concat()),
            _ => None,
        }
    }

    /// A pair that ends at `slot` and points into the latest grid without being a `cell`, as when
    /// it comes before the grid or has its column first.
    pub fn standing(&mut self, slot: Slot) -> Option<()> {
        let (table, boards) = (self.table, &self.structure.boards);
        let (index, before) = (
            self.boards.len().checked_sub(1)?,
            Slot {
                position: slot.position.checked_sub(1)?,
                ..slot
            },
        );
        let is_plain = |slot| {
            table.columns.get(&slot).is_some_and(|column| {
                column.usage == Usage::Plain && table.encloses(boards[index].scope, column.scope)
            })
        };
        if !is_plain(before) || !is_plain(slot) {
            return None;
        }
        let condition = |(row, col)| {
            let place = Place::fitting(table, boards, index, row, col)?;
            let value = constant(place.under(table, boards)?)?;
            let subscript = |slot| {
                format!(
                    "[{}{}]",
                    self.ranges.names[&slot],
                    if place.base == 1 { " - 1" } else { "" }
                )
            };
            let condition = format!(
                "{}{}{} == {}",
                self.boards[index],
                subscript(row),
                subscript(col),
                spell(&boards[index], value)?
            );
            Some((
                condition,
                boards[index].surprise(&[value], place.rounds(table, boards)),
            ))
        };
        let (condition, surprise) = [(before, slot), (slot, before)]
            .into_iter()
            .find_map(condition)?;
        self.require(&condition, surprise);
        Some(())
    }
}
