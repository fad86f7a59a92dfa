//! Filling a grid with symbols or numbers, and placing cells on it.

use super::Drawer;
use super::numbers::Spread;
use super::patterns::Pattern;
use crate::spec::Int;
use crate::spec::expr::{Expr, Lookup};
use crate::spec::model::{Cell, Domain, FieldId, Span};
use crate::spec::repair::Demand;
use crate::spec::value::{Atoms, Table, Value};

/// A range with more values than this is numbers, not an alphabet.
const ALPHABET: Int = 4;

impl Drawer<'_> {
    pub(super) fn table(
        &mut self,
        id: FieldId,
        domain: &Domain,
        span: Span,
        rows: usize,
        cols: usize,
    ) -> Table {
        let is_alphabet =
            matches!(domain, Domain::Symbol(_) | Domain::Word(_)) || span.count() <= ALPHABET;
        if !is_alphabet && self.rng.percent(70) {
            return Table {
                rows,
                cols,
                cells: self
                    .sequence(id, rows * cols, span, false)
                    .into_iter()
                    .collect(),
            };
        }
        let pattern = Pattern::any(rows * cols, self.rng);
        self.note(Some(pattern.name()));
        let mut mask = pattern.draw(rows, cols, self.rng);
        if self.rng.percent(25) {
            mask = mask.mirrored(self.rng.flip(), self.rng.flip());
        }
        let mut palette = if is_alphabet {
            self.common_values(id, span)
        } else {
            vec![
                span.nearest(0),
                span.high,
                span.low,
                Spread::Uniform.draw(span, self.rng),
            ]
        };
        // The description does not say which symbol is the wall, though it is usually the second.
        if self.rng.percent(25) {
            self.rng.shuffle(&mut palette);
        } else if palette.len() > 2 && self.rng.percent(30) {
            self.rng.shuffle(&mut palette[1..]);
        }
        let (free, wall) = (palette[0], palette[1 % palette.len()]);
        let mut cells: Atoms = mask
            .walls
            .iter()
            .map(|is_wall| if *is_wall { wall } else { free })
            .collect();
        let mut others = palette.split_off(palette.len().min(2));
        if !others.is_empty() && cells.len() > 0 {
            self.rng.shuffle(&mut others);
            others.truncate(self.rng.between(1, 2 * others.len()));
            let spares_walls = self.rng.flip();
            for _ in 0..=self.rng.magnitude(cells.len() as Int) {
                let at = self.rng.below(cells.len());
                if !(spares_walls && mask.walls[at]) {
                    cells.set(at, self.rng.pick(&others));
                }
            }
        }
        Table { rows, cols, cells }
    }

    /// The values, simplest first, apart from those that may only occur a few times: repair places these.
    fn common_values(&self, id: FieldId, span: Span) -> Vec<Int> {
        let demands = self.scope.format[id].checks.iter().filter_map(|check| {
            Demand::of(
                &check.condition,
                |node| node.field() == Some(id),
                &self.scope,
            )
        });
        let rare: Vec<Int> = demands
            .flat_map(|demand| match demand.figure {
                Expr::Count(_, values) if !demand.avoid && demand.wanted.high <= 2 => {
                    values.clone()
                }
                _ => Vec::new(),
            })
            .collect();
        let mut values: Vec<_> = (span.low..=span.high)
            .filter(|value| !rare.contains(value))
            .collect();
        values.sort_by_key(|value| value.abs());
        if values.is_empty() {
            vec![span.nearest(0)]
        } else {
            values
        }
    }

    /// Nothing if the grid has no place for it.
    pub(super) fn cell(&mut self, id: FieldId, cell: &Cell) -> Option<Value> {
        let format = self.scope.format;
        let table = self.scope.table(cell.grid);
        let len = table.cells.len();
        let earlier =
            (cell.grid.0..id.0)
                .rev()
                .find_map(|other| match self.scope.value(FieldId(other)) {
                    Some(Value::Cell(row, col))
                        if format[FieldId(other)].path == format[id].path =>
                    {
                        Some(row * table.cols + col)
                    }
                    _ => None,
                });
        let any = self.rng.below(len);
        let (from, is_backward) = self.rng.weighted(&[
            (10, (any, false)),
            (3, (0, false)),
            (3, (len.checked_sub(1)?, true)),
            (1, (earlier.unwrap_or(any) % len, false)),
        ]);
        let mut onward = (0..len).map(|step| {
            if is_backward {
                from - step
            } else {
                (from + step) % len
            }
        });
        let at = onward.find(|at| cell.may_stand_on(table.cells.get(*at)))?;
        Some(Value::Cell(at / table.cols, at % table.cols))
    }
}
