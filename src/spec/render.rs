//! Writing an input as a judge would: single spaces, line feeds and a final newline.

use std::ops::Range;

use super::model::{Domain, FieldId, Gap, Item, Kind};
use super::scope::Cursor;
use super::spelling::write_integer;
use super::value::{Atoms, Value};
use super::{Format, Instance, Int};

impl Format {
    pub fn render(&self, instance: &Instance) -> Vec<u8> {
        let mut writer = Writer {
            format: self,
            cursor: Cursor::new(instance),
            out: Vec::with_capacity(256),
        };
        writer.items(&self.body);
        writer.out
    }
}

struct Writer<'a> {
    format: &'a Format,
    cursor: Cursor<'a>,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(fields) => self.line(fields),
                Item::Repeat(id, body) => {
                    (0..self.cursor.next_count(*id)).for_each(|_| self.items(body))
                }
                Item::Either(id, lines) => {
                    let branch = self.cursor.next_count(*id);
                    self.line(&lines[branch]);
                }
            }
        }
    }

    fn line(&mut self, fields: &[FieldId]) {
        let start = self.out.len();
        for id in fields {
            let value = self.cursor.next(*id);
            let is_empty = value.items().is_some_and(|items| items.len() == 0);
            if self.out.len() > start && !is_empty {
                self.out.push(b' ');
            }
            self.field(&self.format[*id].kind, value);
        }
        if !self.format[fields[0]].kind.is_block() {
            self.out.push(b'\n');
        }
    }

    fn field(&mut self, kind: &Kind, value: &Value) {
        match (kind, value) {
            (Kind::Scalar(domain), Value::Atom(atom)) => domain.write(*atom, &mut self.out),
            (Kind::Literal(word), _) => self.out.extend(word.bytes()),
            (Kind::Row(row), Value::Row(items)) => {
                self.atoms(&row.domain, items, 0..items.len(), row.gap);
                if row.gap == Gap::Newline && items.len() > 0 {
                    self.out.push(b'\n');
                }
            }
            (Kind::Grid(grid), Value::Table(table)) => {
                for row in 0..table.rows {
                    self.atoms(
                        &grid.domain,
                        &table.cells,
                        row * table.cols..(row + 1) * table.cols,
                        grid.gap,
                    );
                    self.out.push(b'\n');
                }
            }
            (Kind::Cell(cell), Value::Cell(row, col)) => self.pair(*row, *col, cell.base),
            (Kind::Graph(graph), Value::Edges(edges)) => {
                for edge in edges {
                    self.pair(edge.from, edge.to, graph.base);
                    if let Some(domain) = &graph.weight {
                        self.out.push(b' ');
                        domain.write(edge.weight, &mut self.out);
                    }
                    self.out.push(b'\n');
                }
            }
            _ => unreachable!("a value has the kind of its field"),
        }
    }

    fn pair(&mut self, first: usize, second: usize, base: Int) {
        write_integer(first as Int + base, &mut self.out);
        self.out.push(b' ');
        write_integer(second as Int + base, &mut self.out);
    }

    fn atoms(&mut self, domain: &Domain, items: &Atoms, range: Range<usize>, gap: Gap) {
        let between = match gap {
            Gap::None => None,
            Gap::Space => Some(b' '),
            Gap::Newline => Some(b'\n'),
        };
        if let (Domain::Symbol(symbols), Atoms::Narrow(indices)) = (domain, items) {
            let spelt = indices[range.clone()]
                .iter()
                .map(|index| symbols[usize::from(*index)]);
            match between {
                None => self.out.extend(spelt),
                Some(between) => self.out.extend(spelt.flat_map(|symbol| [symbol, between])),
            }
        } else {
            for index in range.clone() {
                domain.write(items.get(index), &mut self.out);
                self.out.extend(between);
            }
        }
        if between.is_some() && !range.is_empty() {
            self.out.pop();
        }
    }
}
