//! `grid(rows, cols, …)`: rows of symbols, numbers or words.

use super::{Declaration, Type};
use crate::base::text::counted;
use crate::spec::cutter::{Band, Cutter, MAX_PADDING};
use crate::spec::draw::grids::Walls;
use crate::spec::draw::numbers::Spread;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Check, Domain, Field, Grid, Kind, Role, Separator};
use crate::spec::reader::{self, Reader};
use crate::spec::solve::RangeConstraint;
use crate::spec::syntax::{Parser, Result, TokenKind};
use crate::spec::value::{Atoms, FieldId, Int, Span, Table, Value};

/// A range of at most this many integers is drawn like an alphabet, as walls and free cells.
const MAX_ALPHABET: Int = 4;

pub(super) fn declare(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let rows = parser.size(Role::Side)?;
    parser.tokens.expect(",")?;
    let cols = parser.size(Role::Side)?;
    parser.tokens.expect(",")?;
    let (domain, seps): (_, &[_]) = match parser.tokens.peek() {
        next if next.kind == TokenKind::Text || next.text == "ascii" => {
            (parser.symbols(false)?, &[Separator::None, Separator::Space])
        }
        _ => (parser.domain()?, &[Separator::Space]),
    };
    let arguments = parser.arguments(&[], &["sep", "exactly_one", "at_least_one"])?;
    let name = field.name;
    for (argument, op) in [("exactly_one", Op::Equal), ("at_least_one", Op::AtMost)] {
        let values = arguments
            .term(argument)
            .map(|term| parser.values_of(&domain, term));
        for value in values.transpose()?.into_iter().flatten() {
            let text = format!(
                "{} \"{}\" in {name}",
                argument.replace('_', " "),
                domain.spell(value)
            );
            field.imply(op.of(Expr::ONE, Expr::Count(field.id, vec![value])), text);
        }
    }
    if field.implied.len() > 1 {
        let (needed, cells) = (
            Expr::Number(field.implied.len() as Int),
            Op::Multiply.of(rows.clone(), cols.clone()),
        );
        field.imply(
            Op::AtMost.of(needed, cells),
            format!("room in {name} for the symbols that must occur"),
        );
    }
    Ok(Kind::Grid(Grid {
        rows,
        cols,
        sep: arguments.sep(seps, &domain)?,
        domain,
    }))
}

impl Type for Grid {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        let name = &field.name;
        let (rows, cols) = (
            reader.count(name, &self.rows)?,
            reader.count(name, &self.cols)?,
        );
        reader.claim(name, rows.saturating_mul(cols.max(1)))?;
        reader.start_line(&format_args!("before the first row of {name}"))?;
        let mut cells = Atoms::with_capacity((rows * cols).min(reader.scanner.rest().len()));
        let indices = self
            .domain
            .symbol_indices()
            .filter(|_| matches!(self.sep, Separator::None | Separator::Space));
        for row in 0..if cols == 0 { 0 } else { rows } {
            reader.scanner.skip_lines();
            if let (Some(indices), Atoms::Narrow(cells)) = (&indices, &mut cells)
                && let Some(len) = clean_row(reader.scanner.rest(), cols, self.sep, indices, cells)
            {
                reader.scanner.take(len);
            } else {
                let width = Span::new(cols as Int, cols as Int);
                reader.run(
                    &format_args!("{name}[{row}]"),
                    &self.domain,
                    width,
                    self.sep,
                    &mut cells,
                )?;
            }
            reader.end_line(&format_args!(
                "after the {} of {name}[{row}]",
                counted(cols, "cell")
            ))?;
        }
        Ok(Value::Table(Table { rows, cols, cells }))
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let Value::Table(Table { rows, cols, cells }) = value else {
            unreachable!("a grid is a table")
        };
        for row in 0..*rows {
            self.domain
                .write_run(cells, row * cols..(row + 1) * cols, self.sep, out);
            out.push(b'\n');
        }
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<Value> {
        let (rows, cols) = (drawer.count(id, &self.rows)?, drawer.count(id, &self.cols)?);
        drawer.claim(id, rows as Int * cols.max(1) as Int)?;
        let span = drawer.span(id, &self.domain)?;
        let is_alphabet = matches!(self.domain, Domain::Symbol(_) | Domain::Word(_))
            || span.count() <= MAX_ALPHABET;
        let cells = match is_alphabet || drawer.rng.percent(30) {
            true => patterned(drawer, id, (rows, cols), span, is_alphabet),
            false => drawer
                .sequence(id, &self.domain, rows * cols, span, false)
                .into_iter()
                .collect(),
        };
        Ok(Value::Table(Table { rows, cols, cells }))
    }

    fn fit(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        let (rows, cols) = (
            drawer.scope.count(&self.rows)?,
            drawer.scope.count(&self.cols)?,
        );
        let (area, span) = (rows as Int * cols as Int, drawer.scope.span(&self.domain));
        let cells = drawer
            .guided_items(id, span, Span::new(area, area))?
            .into_iter()
            .collect();
        Some(Value::Table(Table { rows, cols, cells }))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, id: FieldId, old: &Value) -> Option<Value> {
        let Value::Table(old) = old else { return None };
        let (rows, cols) = (
            cutter.scope.count(&self.rows)?,
            cutter.scope.count(&self.cols)?,
        );
        let (lost_rows, lost_cols) = (
            cutter.band(&self.rows, old.rows, rows)?,
            cutter.band(&self.cols, old.cols, cols)?,
        );
        if rows * cols > old.cells.len() + MAX_PADDING {
            return None;
        }
        cutter.bands[id.0] = Some((lost_rows, lost_cols));
        let fit = cutter.fitter(&self.domain);
        let source = |at: usize, band: Band| if at < band.start { at } else { at + band.count };
        let cell = |(row, col): (usize, usize)| {
            fit(if row < old.rows && col < old.cols {
                old.at(row, col)
            } else {
                0
            })
        };
        let places = (0..rows).flat_map(|row| {
            (0..cols).map(move |col| (source(row, lost_rows), source(col, lost_cols)))
        });
        let mut table = Table {
            rows,
            cols,
            cells: places.map(cell).collect(),
        };
        restore_required(
            &cutter.scope.format[id].checks,
            (lost_rows, lost_cols),
            old,
            &mut table,
        );
        Some(Value::Table(table))
    }
}

/// The fast path for a row of symbols written exactly as we would: appends it and gives its length
/// in bytes. Any other row is left to the slow path, which can explain it.
fn clean_row(
    rest: &[u8],
    cols: usize,
    sep: Separator,
    indices: &[u8; 256],
    cells: &mut Vec<u8>,
) -> Option<usize> {
    let len = if sep == Separator::None {
        cols
    } else {
        2 * cols - 1
    };
    let (row, start) = (rest.get(..len)?, cells.len());
    let mut odd = u8::from(!rest.get(len).is_none_or(u8::is_ascii_whitespace));
    if sep == Separator::None {
        cells.extend(row.iter().map(|symbol| indices[usize::from(*symbol)]));
    } else {
        let (pairs, last) = row.as_chunks::<2>();
        odd |= pairs.iter().fold(0, |odd, pair| odd | (pair[1] ^ b' '));
        cells.extend(pairs.iter().map(|pair| indices[usize::from(pair[0])]));
        cells.push(indices[usize::from(last[0])]);
    }
    if odd != 0 || cells[start..].contains(&Domain::NO_SYMBOL) {
        cells.truncate(start);
        return None;
    }
    Some(len)
}

/// Cells in one of the patterns of walls and free cells, with a few other values sprinkled in.
fn patterned(
    drawer: &mut Drawer<'_>,
    id: FieldId,
    (rows, cols): (usize, usize),
    span: Span,
    is_alphabet: bool,
) -> Atoms {
    let (mut palette, marks) = if is_alphabet {
        common_and_rare_values(drawer, id, span)
    } else {
        let any = Spread::Uniform.draw(span, drawer.rng);
        (vec![span.nearest(0), span.high, span.low, any], Vec::new())
    };
    let Walls { mask, ends } = drawer.walls(id, (rows, cols), !marks.is_empty());
    // The description does not say which symbol is the wall, though it is usually the second.
    if drawer.rng.percent(20) {
        drawer.rng.shuffle(&mut palette);
    } else if palette.len() > 2 && drawer.rng.percent(30) {
        drawer.rng.shuffle(&mut palette[1..]);
    }
    // A symbol that a cell must stand on is no wall.
    let ground = drawer
        .scope
        .format
        .fields
        .iter()
        .find_map(|field| match &field.kind {
            Kind::Cell(cell) if cell.grid == id => {
                palette.iter().position(|it| cell.on.contains(it))
            }
            _ => None,
        });
    if let Some(ground) = ground.filter(|_| !ends.is_empty()) {
        palette.swap(0, ground);
    }
    let (free, wall) = (palette[0], palette[1 % palette.len()]);
    let mut cells: Atoms = mask
        .walls
        .iter()
        .map(|is_wall| if *is_wall { wall } else { free })
        .collect();
    let mut others = palette.split_off(palette.len().min(2));
    if !others.is_empty() && cells.len() > 0 {
        drawer.rng.shuffle(&mut others);
        others.truncate(drawer.rng.between(1, 2 * others.len()));
        let spares_walls = drawer.rng.flip();
        for _ in 0..=drawer.rng.magnitude(cells.len() as Int) {
            let at = drawer.rng.below(cells.len());
            if !(spares_walls && mask.walls[at]) {
                cells.set(at, drawer.rng.pick(&others));
            }
        }
    }
    for (mark, (row, col)) in marks.into_iter().zip(ends) {
        cells.set(row * cols + col, mark);
    }
    cells
}

/// The values that may fill the grid, simplest first, and those that may occur only once or twice.
fn common_and_rare_values(drawer: &Drawer<'_>, id: FieldId, span: Span) -> (Vec<Int>, Vec<Int>) {
    let constraints = drawer.scope.format[id].checks.iter().filter_map(|check| {
        RangeConstraint::of(
            &check.condition,
            |node| node.field() == Some(id),
            drawer.scope.context(),
        )
    });
    let rare: Vec<Int> = constraints
        .flat_map(|constraint| match constraint.quantity {
            Expr::Count(_, values) if !constraint.is_excluded && constraint.wanted.high <= 2 => {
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
        values.push(span.nearest(0));
    }
    (values, rare)
}

/// If the cut removed the last of a symbol that a requirement counts, such as a start, puts it back at
/// the edge of the cut.
fn restore_required(
    checks: &[Check],
    (lost_rows, lost_cols): (Band, Band),
    old: &Table,
    new: &mut Table,
) {
    if new.cells.len() == 0 {
        return;
    }
    let mut counted = Vec::new();
    for check in checks {
        check.condition.walk(&mut |node| {
            if let Expr::Count(_, values) = node {
                counted.extend(values.iter().copied().filter(|value| *value != 0));
            }
        });
    }
    for value in &counted {
        let Some(at) = old
            .cells
            .iter()
            .position(|item| item == *value)
            .filter(|_| new.cells.count(&[*value]) == 0)
        else {
            continue;
        };
        let at = lost_rows.shift(at / old.cols).min(new.rows - 1) * new.cols
            + lost_cols.shift(at % old.cols).min(new.cols - 1);
        if !counted.contains(&new.cells.get(at)) {
            new.cells.set(at, *value);
        }
    }
}
