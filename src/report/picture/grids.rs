//! Drawings of any described problem's grids, with its `cell` fields marked.

use std::collections::BTreeMap;

use crate::base::text::{counted, escape_line};
use crate::problem::drawing::{Cell, Drawing, Role};
use crate::spec::model::{Domain, Field, Kind};
use crate::spec::value::{FieldId, Table, Value};
use crate::spec::{Format, Instance, Int};

/// A grid that allows more values than this holds quantities, not kinds of cell.
const MAX_KINDS: Int = 32;
/// A kind of cell this rare is a landmark, such as a start, and stays visible in a reduced picture.
const LANDMARK_ONE_IN: usize = 200;
/// The glyph of a value that takes more than one character.
const LONG_VALUE: char = '+';

/// A drawing of each grid that has a cell. Of a grid inside a repeat, it shows the first round.
pub fn draw(format: &Format, instance: &Instance) -> Vec<Drawing> {
    let draw = |id| match (&format[id].kind, instance.column(id).first()?) {
        (Kind::Grid(grid), Value::Table(table)) if table.cells.len() > 0 => {
            let mut drawing = drawing(&format[id], &grid.domain, table);
            mark_cells(&mut drawing, format, instance, id, |cell| {
                grid.domain.spell(table.at(cell.row, cell.col))
            });
            Some(drawing)
        }
        _ => None,
    };
    format.ids().filter_map(draw).collect()
}

fn drawing(field: &Field, domain: &Domain, table: &Table) -> Drawing {
    let Table { rows, cols, .. } = *table;
    let cells: Vec<_> = table.cells.iter().map(|cell| domain.spell(cell)).collect();
    let roles = match domain.span().count() <= MAX_KINDS {
        true => roles(&cells, &domain.spell(domain.span().nearest(0))),
        false => BTreeMap::new(),
    };
    let square = |value: &String| {
        let role = roles.get(value.as_str()).copied().unwrap_or(Role::Free);
        let label = escape_line(value);
        let glyph = match label.as_bytes() {
            &[byte] => char::from(byte),
            _ => LONG_VALUE,
        };
        role.square(label, glyph)
    };
    let mut drawing = Drawing {
        headline: format!(
            "{}{}: {}, {}.",
            if field.path.is_empty() {
                ""
            } else {
                "The first "
            },
            escape_line(&field.name),
            counted(rows, "row"),
            counted(cols, "column"),
        ),
        rows,
        cols,
        base: 0,
        squares: cells.iter().map(square).collect(),
        key: Vec::new(),
        legs: Vec::new(),
        moves: Vec::new(),
    };
    if drawing.squares.iter().any(|square| square.label.len() > 1) {
        drawing
            .key
            .push((Role::Free.square("", LONG_VALUE), "a longer value".into()));
    }
    drawing
}

/// Marks each `cell` field of `grid`. Rows and columns are numbered as the first of those is.
fn mark_cells(
    drawing: &mut Drawing,
    format: &Format,
    instance: &Instance,
    grid: FieldId,
    value_at: impl Fn(Cell) -> String,
) {
    let mut base = None;
    for id in format.ids() {
        // The first value of a cell in an inner block may belong to a later round of the grid.
        if let (Kind::Cell(cell), Some(&Value::Cell(row, col))) =
            (&format[id].kind, instance.column(id).first())
            && cell.grid == grid
            && row < drawing.rows
            && col < drawing.cols
        {
            drawing.base = *base.get_or_insert(cell.base as usize);
            let cell = Cell { row, col };
            mark(drawing, &format[id].name, cell, &value_at(cell));
        }
    }
}

/// The role of each value but the simplest. The commonest is taken for the walls, and very rare ones for
/// landmarks.
fn roles<'a>(cells: &'a [String], simplest: &str) -> BTreeMap<&'a str, Role> {
    let mut counts = BTreeMap::new();
    for value in cells.iter().filter(|value| *value != simplest) {
        *counts.entry(value.as_str()).or_insert(0_usize) += 1;
    }
    let wall = counts
        .iter()
        .max_by_key(|(_, count)| **count)
        .map(|(value, _)| *value);
    let role = |(value, count)| match count {
        _ if count * LANDMARK_ONE_IN <= cells.len() => (value, Role::Landmark),
        _ if Some(value) == wall => (value, Role::Wall),
        _ => (value, Role::Other),
    };
    counts.into_iter().map(role).collect()
}

/// Puts a letter that is not yet in use on `cell`: the name's own initial if possible.
fn mark(drawing: &mut Drawing, name: &str, cell: Cell, under: &str) {
    let initial = name.chars().take(1).filter(char::is_ascii_alphabetic);
    let in_use = || {
        drawing
            .squares
            .iter()
            .chain(drawing.key.iter().map(|(sample, _)| sample))
    };
    let letter = (initial
        .map(|letter| letter.to_ascii_uppercase())
        .chain('A'..='Z'))
    .find(|&letter| in_use().all(|square| square.glyph != letter))
    .unwrap_or('@');
    let has_start = drawing.key.iter().any(|(it, _)| it.role == Role::Start);
    let role = if has_start { Role::Goal } else { Role::Start };
    let meaning = format!(
        "{} {}, on {}",
        escape_line(name),
        drawing.place(cell),
        escape_line(under)
    );
    drawing.key.push((role.symbol(letter), meaning));
    let square = drawing.at(cell);
    match square.role {
        Role::Start | Role::Goal => square.label.push(letter),
        _ => *square = role.symbol(letter),
    }
}
