//! What the lines of a layout are: strings, lists, grids, cells, graphs and kinds of query.
//!
//! `recognise` goes through the layout, with the tests of `grids`, `graphs` and `queries`. It collects
//! the integers in a `table`, from which `relative_bounds` finds those that bound one another.

mod graphs;
pub mod grids;
mod queries;
mod recognise;
pub mod relative_bounds;
pub mod table;

use super::layout::{Size, Slot};
use super::sample::Token;
use graphs::Edges;
use grids::{CellPair, Grid};
use table::{Scope, Table, Tokens};

/// A line or a block of the description to be written.
pub enum Element<'a> {
    /// The pieces of a line, each with the place where it starts.
    Line(Scope, Vec<(Slot, Piece<'a>)>),
    Repeat(Size, Vec<Element<'a>>),
    /// Lines that each open with a literal.
    Either(Vec<Element<'a>>),
}

/// One field, with the tokens that it had in the samples.
pub enum Piece<'a> {
    /// Its values are in the table.
    Integer,
    Literal(Token<'a>),
    /// A real, a word, or a string whose length is not stated.
    Other(Vec<Token<'a>>),
    String(Size, Vec<Token<'a>>),
    List {
        len: Size,
        items: Tokens<'a>,
        vertical: bool,
    },
    /// An index into the structure's grids.
    Grid(usize),
    Cell(CellPair),
    Graph(Edges<'a>),
}

pub struct Structure<'a> {
    pub table: Table,
    pub grids: Vec<Grid<'a>>,
    pub elements: Vec<Element<'a>>,
    /// Counts that could be read in another way too, so that shrinking must not change them.
    pub ambiguous: Vec<Slot>,
}
