//! The grids of an input with the cells that point into them, as plain data to draw.

use super::model::{Format, Kind};
use super::value::{Instance, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub name: String,
    /// Row by row, as the input spells them.
    pub cells: Vec<Vec<String>>,
    /// The spelling of the simplest value, which usually stands for a free cell.
    pub simplest: String,
    /// Each `cell` field on this grid: its name, then its row and column from zero.
    pub marks: Vec<(String, usize, usize)>,
}

impl Format {
    /// One board for each grid; of a grid inside a repeat, the first round's.
    pub fn boards(&self, instance: &Instance) -> Vec<Board> {
        let first = |id| instance.column(id).first();
        let board = |id| {
            let (Kind::Grid(grid), Some(Value::Table(table))) = (&self[id].kind, first(id)) else {
                return None;
            };
            let marks = self
                .ids()
                .filter_map(|mark| match (&self[mark].kind, first(mark)) {
                    (Kind::Cell(cell), Some(&Value::Cell(row, col)))
                        if cell.grid == id && row < table.rows && col < table.cols =>
                    {
                        Some((self[mark].name.clone(), row, col))
                    }
                    _ => None,
                });
            let spell_row = |row| {
                (0..table.cols)
                    .map(|col| grid.domain.spell(table.at(row, col)))
                    .collect()
            };
            Some(Board {
                name: self[id].name.clone(),
                cells: (0..table.rows).map(spell_row).collect(),
                simplest: grid.domain.spell(grid.domain.span().nearest(0)),
                marks: marks.collect(),
            })
        };
        self.ids().filter_map(board).collect()
    }
}
