//! A row of items: `list`, `string`, `line`, `permutation` and `parents`.

mod brackets;
pub mod declare;
mod draw;
pub mod parents;

use std::collections::HashSet;

use super::{Boundary, Type};
use crate::base::text::{counted, escape_line};
use crate::spec::cutter::Cutter;
use crate::spec::draw::{Drawer, Unmet};
use crate::spec::model::{Field, Format, Length, MAX_VALUES, Row, Separator};
use crate::spec::reader::{self, Reader};
use crate::spec::value::{Atoms, FieldId, Int, Value};

impl Row {
    /// The first item that breaks one of the options, and how.
    fn violation(&self, items: &Atoms) -> Option<(usize, &'static str)> {
        if let Some(parents) = self.parents {
            return parents.violation(items);
        }
        if self.balanced {
            return brackets::unmatched(items).map(|index| (index, "has no matching bracket"));
        }
        let mut seen = HashSet::new();
        let mut items = items
            .iter()
            .enumerate()
            .take_while(|_| self.distinct || self.sorted);
        let mut before = Int::MIN;
        items.find_map(|(index, item)| match std::mem::replace(&mut before, item) {
            _ if self.distinct && !seen.insert(item) => Some((index, "repeats an earlier item")),
            before if self.sorted && item < before => {
                Some((index, "is less than the item before it"))
            }
            _ => None,
        })
    }
}

impl Type for Row {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        let (name, lengths) = (&field.name, reader.scope.lengths(&self.length));
        if lengths.is_empty() {
            return Err(reader.error(format!("the length of {name} is outside 0..={MAX_VALUES}")));
        }
        let fewest = lengths.low as usize;
        reader.claim(name, fewest)?;
        let mut items = Atoms::with_capacity(fewest.min(reader.scanner.rest().len()));
        if lengths.high == 0 {
            return Ok(Value::Row(items));
        }
        // Where each item has a line of its own, the number of that line.
        let mut lines = Vec::new();
        if self.sep == Separator::Newline {
            for index in 0..fewest {
                items.push(reader.scalar(&self.domain, &format_args!("{name}[{index}]"))?);
                lines.push(reader.scanner.token_line);
            }
        } else {
            if self.outer_spaces {
                reader.start_line(&format_args!("before the line of {name}"))?;
                reader.scanner.skip_lines();
                let line = reader.scanner.whole_line();
                reader.symbols(line, name, &self.domain, lengths, &mut items)?;
            } else {
                reader.scanner.skip_lines();
                reader.run(name, &self.domain, lengths, self.sep, &mut items)?;
            }
            reader.claim(name, items.len() - fewest)?;
        }
        if let Some((index, violation)) = self.violation(&items) {
            let item = escape_line(self.domain.spell(items.get(index)));
            let mut error = reader.error(format!("{name}[{index}] is {item}, which {violation}"));
            error.line = lines.get(index).copied().unwrap_or(error.line);
            error.column = 1;
            return Err(error);
        }
        if field.ends_line || self.sep == Separator::Newline {
            reader.end_line(&format_args!(
                "after the {} of {name}",
                counted(items.len(), "item")
            ))?;
        }
        Ok(Value::Row(items))
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let items = value.items().expect("a row has items");
        self.domain.write_run(items, 0..items.len(), self.sep, out);
        if self.sep == Separator::Newline && items.len() > 0 {
            out.push(b'\n');
        }
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Result<Value, Unmet> {
        Ok(self.arranged(self.draw_items(drawer, id)?))
    }

    fn fit(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        Some(self.arranged(self.fit_items(drawer, id)?))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, id: FieldId, old: &Value) -> Option<Value> {
        let old = old.items()?;
        let (len, band) = cutter.resize(id, &self.length, old.len())?;
        if let Some(parents) = self.parents {
            return Some(Value::Row(
                parents.cut(old, len, band).into_iter().collect(),
            ));
        }
        let span = cutter.scope.span(&self.domain);
        let kept = (0..old.len())
            .filter(|at| !band.holds(*at))
            .map(|at| old.get(at));
        let step = Int::from(self.distinct);
        let padding = old.iter().max().map_or(span.nearest(0), |last| last + step);
        let mut items: Vec<_> = kept
            .chain((0..).map(|more| padding + more * step))
            .take(len)
            .collect();
        if !self.distinct {
            items = items.into_iter().map(cutter.fitter(&self.domain)).collect();
        } else if items.iter().any(|item| !span.contains(*item)) {
            // Distinct items that no longer fit are replaced by their ranks, which keeps a permutation one.
            let mut sorted = items.clone();
            sorted.sort_unstable();
            let rank = |item: Int| sorted.partition_point(|other| *other < item) as Int;
            items
                .iter_mut()
                .for_each(|item| *item = span.nearest(span.low + rank(*item)));
        }
        if self.balanced {
            // Where the length is free, a cut of one bracket takes another with it.
            if let Length::Free(..) = self.length {
                items.truncate(len & !1);
            }
            brackets::balance(&mut items);
        }
        Some(Value::Row(items.into_iter().collect()))
    }

    fn survives_repair(&self, value: &Value) -> bool {
        value
            .items()
            .is_some_and(|items| self.violation(items).is_none())
    }

    fn takes_rest_of_line(&self) -> bool {
        self.domain.has_space()
            || (self.sep == Separator::Space && matches!(self.length, Length::Free(..)))
    }

    fn boundary(&self, format: &Format) -> Option<Boundary<'_>> {
        let is_free = matches!(self.length, Length::Free(..));
        let continues_with = move |byte| match self.sep {
            Separator::Mark(mark, _) => {
                self.domain.may_continue_with(byte) || (is_free && byte == mark)
            }
            _ => is_free && self.domain.may_start_with(byte),
        };
        let is_never_empty = self.length.bounds().0.span(&format.fields).low > 0;
        (is_never_empty && matches!(self.sep, Separator::None | Separator::Mark(..))).then(|| {
            Boundary {
                starts_with: Box::new(|byte| self.domain.may_start_with(byte)),
                continues_with: Box::new(continues_with),
            }
        })
    }
}
