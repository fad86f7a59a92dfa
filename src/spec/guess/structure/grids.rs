//! What a grid has in common across the samples, and the pairs of integers that point into one.

use super::table::{Runs, Scope, Table, Tokens};
use crate::spec::Int;
use crate::spec::guess::layout::{Size, Slot};
use crate::spec::guess::sample::{FEW, Token, constant, distinct_up_to};

/// Grids of more different values than this hold quantities, not kinds of cell.
const MAX_KINDS: usize = 40;

/// A block of lines that has been recognised as a grid.
pub struct Grid<'a> {
    pub scope: Scope,
    pub rows: Size,
    pub cols: Size,
    /// Rows and columns in each round.
    pub sides: Vec<(usize, usize)>,
    pub cells: Tokens<'a>,
    /// Whether spaces separate the cells of a row.
    pub spaced: bool,
}

/// Two integers that are a row and a column of the grid with the index `grid`.
pub struct CellPair {
    pub grid: usize,
    pub row: Slot,
    pub col: Slot,
    pub base: Int,
}

/// How often one value occurs in every grid or list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quota {
    Exactly(usize),
    AtLeastOne,
    AtMostOne,
}

impl<'a> Grid<'a> {
    /// Whether its cells are best described by an alphabet.
    pub fn has_symbols(&self) -> bool {
        let cells = || self.cells.items.iter();
        let is_digit = |cell: &Token| cell[0].is_ascii_digit();
        !self.spaced
            || (cells().all(|cell| cell.len() == 1)
                && (!cells().all(is_digit) || distinct_up_to(cells(), 3).is_some()))
    }

    /// The surprisal of a random cell being among `values` in each of these rounds.
    pub fn surprisal(&self, values: &[Token], rounds: impl IntoIterator<Item = usize>) -> f64 {
        let share = |cells: &[Token]| {
            cells.iter().filter(|cell| values.contains(cell)).count() as f64 / cells.len() as f64
        };
        let shares: Vec<_> = self.cells.iter().map(share).collect();
        rounds.into_iter().map(|round| -shares[round].ln()).sum()
    }

    /// The corners that hold the same value in every round, as `(is_bottom, is_right, value)`.
    pub fn corners(&self) -> Vec<(bool, bool, Token<'a>)> {
        let corner = |(bottom, right): (bool, bool)| {
            let cells = self
                .cells
                .iter()
                .zip(&self.sides)
                .map(|(cells, (rows, cols))| {
                    let (row, col) = (
                        rows.checked_sub(1)? * usize::from(bottom),
                        cols.checked_sub(1)? * usize::from(right),
                    );
                    Some(cells[row * cols + col])
                });
            Some((bottom, right, constant(cells)??))
        };
        let varies = constant(&self.cells.items).is_none();
        [(false, false), (false, true), (true, false), (true, true)]
            .into_iter()
            .filter(|_| varies)
            .filter_map(corner)
            .collect()
    }
}

impl CellPair {
    /// Takes two neighbouring integers for a cell of the latest grid in scope, if they always lie inside
    /// it and range over most of it.
    pub fn find(table: &Table, grids: &[Grid], row: Slot, col: Slot) -> Option<Self> {
        let scope = table.columns[&row].scope;
        let grid = grids
            .iter()
            .rposition(|grid| table.encloses(grid.scope, scope))?;
        let ranges_widely = |slot: Slot, side: fn(&(usize, usize)) -> usize| {
            let values = &table.columns[&slot].values;
            let shortest = grids[grid].sides.iter().map(side).min().unwrap_or(0) as Int;
            values.len() <= FEW
                || values.iter().all(|value| *value <= 1)
                || values.iter().any(|value| 4 * (value + 1) >= 3 * shortest)
        };
        let is_spread = ranges_widely(row, |sides| sides.0) && ranges_widely(col, |sides| sides.1);
        Self::fitting(table, grids, grid, row, col).filter(|_| is_spread)
    }

    /// The pair as a cell of the grid, if it is always inside when counted from 0 or from 1. If both
    /// fit, takes the base at which it points to fewer distinct values, since a start is usually on a
    /// free cell.
    pub fn fitting(
        table: &Table,
        grids: &[Grid],
        grid: usize,
        row: Slot,
        col: Slot,
    ) -> Option<Self> {
        let variety = |place: Self| {
            Some((
                distinct_up_to(place.values_at(table, grids)?, MAX_KINDS)
                    .map_or(MAX_KINDS, |values| values.len()),
                place,
            ))
        };
        let fitting = [1, 0].into_iter().filter_map(|base| {
            variety(Self {
                grid,
                row,
                col,
                base,
            })
        });
        fitting
            .min_by_key(|(variety, _)| *variety)
            .map(|(_, place)| place)
    }

    /// For each round of the pair, the round of the grid that it points into.
    pub fn rounds(&self, table: &Table, grids: &[Grid]) -> Vec<usize> {
        let scope = table.columns[&self.row].scope;
        (0..table.rounds(scope))
            .map(|round| table.round_in(grids[self.grid].scope, scope, round))
            .collect()
    }

    /// The grid's value at this cell in each round. `None` if it is ever outside the grid.
    pub fn values_at<'a>(&self, table: &Table, grids: &[Grid<'a>]) -> Option<Vec<Token<'a>>> {
        let grid = &grids[self.grid];
        let cells: Vec<_> = grid.cells.iter().collect();
        let index = |slot: Slot, round: usize, side: usize| {
            usize::try_from(table.columns[&slot].values[round] - self.base)
                .ok()
                .filter(|index| *index < side)
        };
        let cell = |(round, round_of_grid): (usize, usize)| {
            let (rows, cols) = grid.sides[round_of_grid];
            Some(
                cells[round_of_grid]
                    [index(self.row, round, rows)? * cols + index(self.col, round, cols)?],
            )
        };
        self.rounds(table, grids)
            .into_iter()
            .enumerate()
            .map(cell)
            .collect()
    }
}

/// The values whose number of occurrences keeps to a quota in every run, each with the surprisal of
/// that.
pub fn quotas<T: Ord + Copy>(runs: &Runs<T>) -> Vec<(T, Quota, f64)> {
    // Among many distinct values only the least is tested, as it may mark the root of a tree.
    let values = distinct_up_to(runs.items.iter().copied(), MAX_KINDS)
        .unwrap_or_else(|| Vec::from_iter(runs.items.iter().copied().min()));
    let quota = |value: T| {
        let counts: Vec<_> = runs
            .iter()
            .map(|run| run.iter().filter(|item| **item == value).count())
            .collect();
        let share = counts.iter().sum::<usize>() as f64 / runs.items.len() as f64;
        let none = |len: f64| (1.0 - share).powf(len);
        let one = |len: f64| len * share * none((len - 1.0).max(0.0));
        let surprisal = |chance: &dyn Fn(f64) -> f64| {
            runs.lengths
                .iter()
                .map(|len| -chance(*len as f64).ln())
                .sum::<f64>()
        };
        let (quota, surprisal) = match (*counts.iter().min()?, *counts.iter().max()?) {
            _ if share == 1.0 => return None,
            (1, 1) => (Quota::Exactly(1), surprisal(&one)),
            (least, most) if least == most && counts.len() > FEW => {
                (Quota::Exactly(least), counts.len() as f64)
            }
            (1.., _) => (Quota::AtLeastOne, surprisal(&|len| 1.0 - none(len))),
            (_, 1) => (Quota::AtMostOne, surprisal(&|len| none(len) + one(len))),
            _ => return None,
        };
        Some((value, quota, surprisal))
    };
    values.into_iter().filter_map(quota).collect()
}
