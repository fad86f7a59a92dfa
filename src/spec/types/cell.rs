//! `cell(board)`: a row and a column of an earlier grid.

use super::{Declaration, Type};
use crate::spec::cutter::Cutter;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Cell, Field, Kind};
use crate::spec::reader::{self, Reader, quoted};
use crate::spec::spelling::write_integer;
use crate::spec::syntax::{ParseError, Parser, Result, Typed};
use crate::spec::value::{FieldId, Int, Span, Table, Value};

pub(super) fn declare(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let term = parser.expression()?;
    let grid = match term.typed {
        Typed::Items(id)
            if matches!(parser.format[id].kind, Kind::Grid(_)) && parser.is_visible(id) =>
        {
            id
        }
        _ => {
            return Err(ParseError::new(
                term.at,
                "expected the name of a grid in this block or one around it",
            ));
        }
    };
    let arguments = parser.arguments(&[], &["on", "base"])?;
    let on = arguments
        .term("on")
        .map(|term| parser.values_of(parser.domain_of(grid), term));
    let on = on.transpose()?.unwrap_or_default();
    // A cell inside a repeat may never occur, and then the grid needs no allowed cell.
    if !on.is_empty() && parser.format[grid].path == parser.path {
        let text = format!(
            "a cell in {} for {} to stand on",
            parser.format[grid].name, field.name
        );
        field.imply(
            Op::AtMost.of(Expr::ONE, Expr::Count(grid, on.clone())),
            text,
        );
    }
    Ok(Kind::Cell(Cell {
        grid,
        on,
        base: arguments.small("base", 0, 1)?,
    }))
}

impl Type for Cell {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        let name = &field.name;
        let Table { rows, cols, .. } = *reader.scope.table(self.grid);
        reader.scanner.skip_lines();
        let row = reader.index(rows, self.base, &format_args!("{name}.row"))?;
        reader.scanner.skip_lines();
        let col = reader.index(cols, self.base, &format_args!("{name}.col"))?;
        let under = reader.scope.table(self.grid).at(row, col);
        if !self.may_stand_on(under)
            && let Some(domain) = reader.scope.format[self.grid].kind.domain()
        {
            let spelt = |value: &Int| quoted(domain.spell(*value).as_bytes());
            let allowed = Vec::from_iter(self.on.iter().map(spelt)).join(" or ");
            let (row, col) = (row as Int + self.base, col as Int + self.base);
            return Err(reader.error(format!(
                "{name} is {row} {col}, a {} cell, expected a {allowed} cell",
                spelt(&under)
            )));
        }
        Ok(Value::Cell(row, col))
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let Value::Cell(row, col) = value else {
            unreachable!("a cell is a row and a column")
        };
        write_integer(*row as Int + self.base, out);
        out.push(b' ');
        write_integer(*col as Int + self.base, out);
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<Value> {
        self.place(drawer, id)
            .ok_or_else(|| drawer.unmet(id, "a place to stand"))
    }

    fn fit(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        let [row, col] = drawer
            .ask(id, Span::WIDEST, Span::new(2, 2), 0)?
            .try_into()
            .ok()?;
        let table = drawer.scope.table(self.grid);
        let below = |at: Int, len: usize| Some(at.clamp(0, len.checked_sub(1)? as Int) as usize);
        let (row, col) = (below(row, table.rows)?, below(col, table.cols)?);
        self.may_stand_on(table.at(row, col))
            .then_some(Value::Cell(row, col))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, _: FieldId, old: &Value) -> Option<Value> {
        let &Value::Cell(row, col) = old else {
            return None;
        };
        let (lost_rows, lost_cols) = cutter.bands[self.grid.0]?;
        let Some(Value::Table(table)) = cutter.scope.latest_mut(self.grid) else {
            return None;
        };
        let (row, col) = (
            lost_rows.shift(row).min(table.rows.checked_sub(1)?),
            lost_cols.shift(col).min(table.cols.checked_sub(1)?),
        );
        if !self.may_stand_on(table.at(row, col)) {
            table.cells.set(row * table.cols + col, self.on[0]);
        }
        Some(Value::Cell(row, col))
    }
}

impl Cell {
    /// Picks an allowed cell: a random one, the first, the last, or the same as an earlier `cell` field.
    /// `None` if the grid has none.
    fn place(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        let format = drawer.scope.format;
        let table = drawer.scope.table(self.grid);
        let len = table.cells.len();
        let earlier =
            (self.grid.0..id.0)
                .rev()
                .find_map(|other| match drawer.scope.value(FieldId(other)) {
                    Some(Value::Cell(row, col))
                        if format[FieldId(other)].path == format[id].path =>
                    {
                        Some(row * table.cols + col)
                    }
                    _ => None,
                });
        let any = drawer.rng.below(len);
        let (from, is_backward) = drawer.rng.weighted(&[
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
        let at = onward.find(|at| self.may_stand_on(table.cells.get(*at)))?;
        Some(Value::Cell(at / table.cols, at % table.cols))
    }
}
