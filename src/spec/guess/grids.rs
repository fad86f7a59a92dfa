//! What never varies in a grid, and the pairs of integers that point into one.

use super::layout::{Size, Slot};
use super::numbers::HANDFUL;
use super::sample::{Token, constant, few};
use super::table::{Runs, Scope, Table, Tokens};
use crate::spec::Int;

/// Grids of more different values than this hold quantities, not kinds of cell.
const MAX_KINDS: usize = 40;

pub struct Board<'a> {
    pub scope: Scope,
    pub rows: Size,
    pub cols: Size,
    /// Rows and columns in each round.
    pub sides: Vec<(usize, usize)>,
    pub cells: Tokens<'a>,
    pub spaced: bool,
}

/// Two integers that are a row and a column of a board.
pub struct Place {
    pub board: usize,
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

impl<'a> Board<'a> {
    /// Whether its cells are best described by an alphabet.
    pub fn has_symbols(&self) -> bool {
        let cells = || self.cells.items.iter();
        let is_digit = |cell: &Token| cell[0].is_ascii_digit();
        !self.spaced
            || (cells().all(|cell| cell.len() == 1)
                && (!cells().all(is_digit) || few(cells(), 3).is_some()))
    }

    /// How unlikely it is, in nats, that cells picked at random in these rounds are all among `values`.
    pub fn surprise(&self, values: &[Token], rounds: impl IntoIterator<Item = usize>) -> f64 {
        let share = |cells: &[Token]| {
            cells.iter().filter(|cell| values.contains(cell)).count() as f64 / cells.len() as f64
        };
        let shares: Vec<_> = self.cells.iter().map(share).collect();
        rounds.into_iter().map(|round| -shares[round].ln()).sum()
    }

    /// The corners that hold the same value in every round: whether each is in the last row and in the last column.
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

impl Place {
    /// The cell that two neighbours on a line are, in the latest board that they can see.
    pub fn find(table: &Table, boards: &[Board], row: Slot, col: Slot) -> Option<Self> {
        let scope = table.columns[&row].scope;
        let board = boards
            .iter()
            .rposition(|board| table.encloses(board.scope, scope))?;
        let spreads = |slot: Slot, side: fn(&(usize, usize)) -> usize| {
            let values = &table.columns[&slot].values;
            let shortest = boards[board].sides.iter().map(side).min().unwrap_or(0) as Int;
            values.len() <= HANDFUL
                || values.iter().all(|value| *value <= 1)
                || values.iter().any(|value| 4 * (value + 1) >= 3 * shortest)
        };
        let is_spread = spreads(row, |sides| sides.0) && spreads(col, |sides| sides.1);
        Self::fitting(table, boards, board, row, col).filter(|_| is_spread)
    }

    /// The base under which the pair is always inside `board`; of two, that with fewer values under it.
    pub fn fitting(
        table: &Table,
        boards: &[Board],
        board: usize,
        row: Slot,
        col: Slot,
    ) -> Option<Self> {
        let variety = |place: Self| {
            Some((
                few(place.under(table, boards)?, MAX_KINDS)
                    .map_or(MAX_KINDS, |values| values.len()),
                place,
            ))
        };
        let fitting = [1, 0].into_iter().filter_map(|base| {
            variety(Self {
                board,
                row,
                col,
                base,
            })
        });
        fitting
            .min_by_key(|(variety, _)| *variety)
            .map(|(_, place)| place)
    }

    /// The board's round in each round of the pair.
    pub fn rounds(&self, table: &Table, boards: &[Board]) -> Vec<usize> {
        let scope = table.columns[&self.row].scope;
        (0..table.rounds(scope))
            .map(|round| table.round_in(boards[self.board].scope, scope, round))
            .collect()
    }

    /// The cell under it in each round, if it is always inside.
    pub fn under<'a>(&self, table: &Table, boards: &[Board<'a>]) -> Option<Vec<Token<'a>>> {
        let board = &boards[self.board];
        let grids: Vec<_> = board.cells.iter().collect();
        let index = |slot: Slot, round: usize, side: usize| {
            usize::try_from(table.columns[&slot].values[round] - self.base)
                .ok()
                .filter(|index| *index < side)
        };
        let cell = |(round, grid): (usize, usize)| {
            let (rows, cols) = board.sides[grid];
            Some(grids[grid][index(self.row, round, rows)? * cols + index(self.col, round, cols)?])
        };
        self.rounds(table, boards)
            .into_iter()
            .enumerate()
            .map(cell)
            .collect()
    }
}

/// The values whose number keeps to a quota in every run, with how unlikely that is by chance, in nats.
pub fn quotas<T: Ord + Copy>(runs: &Runs<T>) -> Vec<(T, Quota, f64)> {
    // Among many different values, only the least is special often enough: the root of a tree.
    let values = few(runs.items.iter().copied(), MAX_KINDS)
        .unwrap_or_else(|| Vec::from_iter(runs.items.iter().copied().min()));
    let quota = |value: T| {
        let counts: Vec<_> = runs
            .iter()
            .map(|run| run.iter().filter(|item| **item == value).count())
            .collect();
        let share = counts.iter().sum::<usize>() as f64 / runs.items.len() as f64;
        let none = |len: f64| (1.0 - share).powf(len);
        let one = |len: f64| len * share * none((len - 1.0).max(0.0));
        let surprise = |chance: &dyn Fn(f64) -> f64| {
            runs.lengths
                .iter()
                .map(|len| -chance(*len as f64).ln())
                .sum::<f64>()
        };
        let (quota, surprise) = match (*counts.iter().min()?, *counts.iter().max()?) {
            _ if share == 1.0 => return None,
            (1, 1) => (Quota::Exactly(1), surprise(&one)),
            (least, most) if least == most && counts.len() > HANDFUL => {
                (Quota::Exactly(least), counts.len() as f64)
            }
            (1.., _) => (Quota::AtLeastOne, surprise(&|len| 1.0 - none(len))),
            (_, 1) => (Quota::AtMostOne, surprise(&|len| none(len) + one(len))),
            _ => return None,
        };
        Some((value, quota, surprise))
    };
    values.into_iter().filter_map(quota).collect()
}
