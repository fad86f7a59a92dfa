//! Changing a parsed input so that everything that depends on the change follows.
//!
//! The result may be invalid, so the caller must write it out and read it back.

mod atoms;
mod chance;
mod rewrite;

pub use super::cutter::{Cut, CutMode, Place};
pub(super) use atoms::visit;

use super::model::{Field, Format, Kind, Length, Role};
use super::value::{Atoms, Instance, Int, Value};

/// What shrinking minimises. The fields are compared in this order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub cells: usize,
    pub elements: usize,
    /// The digits after the point in all the reals.
    pub decimals: usize,
    /// The sum of the magnitudes of all the atoms. A symbol counts as its index in the alphabet.
    pub weight: u128,
}

/// Something that can be made shorter: a size, or a row or a repeat whose length the input does not state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    pub place: Place,
    pub role: Role,
    pub len: usize,
    /// The least length that its range allows.
    pub least: usize,
}

impl Size {
    /// The size without regard to values.
    pub fn shape(self) -> (usize, usize) {
        (self.cells, self.elements)
    }
}

impl Format {
    pub fn size(&self, instance: &Instance) -> Size {
        let mut size = Size::default();
        let columns = self.fields.iter().zip(&instance.columns);
        for (field, value) in
            columns.flat_map(|(field, column)| std::iter::repeat(field).zip(column))
        {
            match value {
                Value::Table(table) => size.cells += table.cells.len(),
                Value::Row(items) => size.elements += items.len(),
                Value::Edges(edges) => size.elements += edges.rows,
                Value::Atom(_) if matches!(field.kind, Kind::Counter(_)) => {}
                Value::Atom(_) | Value::Cell(..) => size.elements += 1,
            }
            atoms::visit(value, &mut |atom| size.weight += atom.unsigned_abs());
            if field.one() > 1 {
                atoms::visit(value, &mut |atom| {
                    size.decimals += field.units().take_while(|unit| atom % unit != 0).count()
                });
            }
        }
        size
    }

    /// Counts of tests come first, since cutting one removes the axes inside it.
    pub fn axes(&self, instance: &Instance) -> Vec<Axis> {
        let mut axes = Vec::new();
        for field in self.ids() {
            let Field { kind, role, .. } = &self[field];
            let (role, least) = match (kind, kind.length()) {
                (Kind::Scalar(domain), _) if *role != Role::Plain => (*role, domain.span().low),
                (_, Some(Length::Free(low, _))) => {
                    (Role::Length.max(*role), low.span(&self.fields).low)
                }
                _ => continue,
            };
            for (occurrence, value) in instance.column(field).iter().enumerate() {
                let len = value
                    .items()
                    .map(Atoms::len)
                    .or_else(|| value.atom()?.try_into().ok());
                let (place, least) = (Place { field, occurrence }, least.max(0) as usize);
                axes.extend(len.map(|len| Axis {
                    place,
                    role,
                    len,
                    least,
                }));
            }
        }
        axes.sort_by_key(|axis| axis.role != Role::Tests);
        axes
    }

    /// The input with these axes set to these lengths, cut or padded at their ends.
    pub fn resized(&self, instance: &Instance, lengths: &[(Place, usize)]) -> Option<Instance> {
        let (mut changed, mut cuts) = (instance.clone(), Vec::new());
        for (place, len) in lengths {
            match &mut changed.columns[place.field.0][place.occurrence] {
                Value::Row(items) => {
                    *items = items
                        .iter()
                        .chain(std::iter::repeat(0))
                        .take(*len)
                        .collect()
                }
                // A repeat's value says how many rounds are stored, so it changes only by a cut.
                Value::Atom(rounds) if matches!(self[place.field].kind, Kind::Repeat(_)) => cuts
                    .push(Cut {
                        place: *place,
                        start: *len,
                        count: (*rounds as usize).checked_sub(*len)?,
                        mode: CutMode::Drop,
                    }),
                value => *value = Value::Atom(*len as Int),
            }
        }
        self.cut(&changed, &cuts)
    }
}
