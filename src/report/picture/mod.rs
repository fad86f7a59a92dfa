//! Pictures of an input's grids, with an optimal route for a built-in problem.

mod flow;
mod grids;
mod svg;
#[cfg(test)]
mod tests;
mod text;

use crate::problem::Problem;
use crate::problem::drawing::Drawing;
use crate::spec::value::Value;
use crate::spec::{Format, Instance};

/// Grids with more cells than this between them are not drawn.
pub const MAX_CELLS: usize = 2_000_000;

/// One drawing for each grid, and at least one.
#[derive(Debug, Clone)]
pub struct Picture(Vec<Drawing>);

/// `None` if the input is invalid, has no grid with a cell in it, or is past [`MAX_CELLS`].
pub fn draw(problem: &Problem, input: &[u8]) -> Option<Picture> {
    let format = problem.format.as_ref()?;
    let instance = format.read(input).ok()?;
    if !(1..=MAX_CELLS).contains(&cells(format, &instance)) {
        return None;
    }
    let Some(builtin) = problem.builtin() else {
        return Some(Picture(grids::draw(format, &instance)));
    };
    Some(Picture(vec![(builtin.picture)(&format.render(&instance))?]))
}

/// How many cells there are to draw.
pub fn cells(format: &Format, instance: &Instance) -> usize {
    let in_field = |id| match instance.column(id).first() {
        Some(Value::Table(table)) => table.cells.len(),
        _ => 0,
    };
    format.ids().map(in_field).sum()
}

impl Picture {
    /// Styled and escaped lines that fit the box, in as much detail as it allows. They can be read
    /// without colour.
    pub fn text(&self, columns: usize, rows: usize) -> String {
        text::render(&self.0, columns, rows)
    }

    /// One `<svg>` element with no ids, styles or scripts: a file as it is, or part of a page.
    pub fn svg(&self) -> String {
        svg::render(&self.0)
    }
}
