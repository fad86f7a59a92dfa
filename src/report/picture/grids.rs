//! Drawings of any described problem's grids, with its `cell` fields marked.

use std::collections::BTreeMap;

use crate::base::text::{counted, escape_line};
use crate::problem::drawing::Cell;
use crate::problem::drawing::{Drawing, Role};
use crate::spec::model::Kind;
use crate::spec::{Board, Format, Instance, Int};

/// A grid that allows more values than this holds quantities, not kinds of cell.
const MAX_KINDS: Int = 32;
/// A kind of cell this rare is a landmark, such as a start, and stays visible in a reduced picture.
const LANDMARK_ONE_IN: usize = 200;
/// The glyph of a value that takes more than one character.
const LONG_VALUE: char = '+';

pub fn draw(format: &Format, instance: &Instance) -> Vec<Drawing> {
    let mut boards = format.boards(instance);
    boards.retain(|board| board.cells.iter().any(|row| !row.is_empty()));
    boards.iter().map(|board| drawing(format, board)).collect()
}

fn drawing(format: &Format, board: &Board) -> Drawing {
    let (rows, cols) = (board.cells.len(), board.cells[0].len());
    let field = |name: &str| format.named(name).map(|id| &format[id]);
    let base = board
        .marks
        .first()
        .and_then(|(name, ..)| match &field(name)?.kind {
            Kind::Cell(cell) => Some(cell.base as usize),
            _ => None,
        });
    let is_repeated = field(&board.name).is_some_and(|field| !field.path.is_empty());
    let domain = field(&board.name).and_then(|field| field.kind.domain());
    let roles = match domain.is_some_and(|domain| domain.span().count() <= MAX_KINDS) {
        true => roles(board),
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
            if is_repeated { "The first " } else { "" },
            escape_line(&board.name),
            counted(rows, "row"),
            counted(cols, "column"),
        ),
        rows,
        cols,
        base: base.unwrap_or(0),
        squares: board.cells.iter().flatten().map(square).collect(),
        key: Vec::new(),
        legs: Vec::new(),
        moves: Vec::new(),
    };
    if drawing.squares.iter().any(|square| square.label.len() > 1) {
        drawing
            .key
            .push((Role::Free.square("", LONG_VALUE), "a longer value".into()));
    }
    for (name, row, col) in &board.marks {
        mark(
            &mut drawing,
            name,
            Cell {
                row: *row,
                col: *col,
            },
            &board.cells[*row][*col],
        );
    }
    drawing
}

/// The role of each value but the simplest. The commonest is taken for the walls, and very rare ones for
/// landmarks.
fn roles(board: &Board) -> BTreeMap<&str, Role> {
    let mut counts = BTreeMap::new();
    for value in board
        .cells
        .iter()
        .flatten()
        .filter(|value| **value != board.simplest)
    {
        *counts.entry(value.as_str()).or_insert(0_usize) += 1;
    }
    let cells = board.cells.len() * board.cells[0].len();
    let wall = counts
        .iter()
        .max_by_key(|(_, count)| **count)
        .map(|(value, _)| *value);
    let role = |(value, count)| match count {
        _ if count * LANDMARK_ONE_IN <= cells => (value, Role::Landmark),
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
    let role = match drawing
        .key
        .iter()
        .any(|(sample, _)| sample.role == Role::Start)
    {
        true => Role::Goal,
        false => Role::Start,
    };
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
