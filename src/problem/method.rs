//! A TopCoder method, and the fields of the input that supply its arguments.

use crate::exec::{Parameter, Scalar, Signature, Type};
use crate::spec::model::{Domain, FieldId, Kind, Separator};
use crate::spec::value::{Atoms, Value};
use crate::spec::{Format, Instance, Int};

#[derive(Debug, Clone)]
pub struct Method {
    pub signature: Signature,
    supplies: Vec<(FieldId, Part)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    Row,
    Col,
}

impl Method {
    pub(super) fn new(signature: Signature, format: &Format) -> Result<Self, String> {
        let supplies = signature
            .parameters
            .iter()
            .map(|parameter| supply(parameter, format))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            signature,
            supplies,
        })
    }

    /// What an adapter reads in place of the input: one value a line, an array after its length.
    pub fn arguments(&self, format: &Format, instance: &Instance) -> Vec<u8> {
        let mut lines = Vec::new();
        for (id, part) in &self.supplies {
            let kind = &format[*id].kind;
            let spell = |atom: Int| {
                kind.domain()
                    .map_or_else(String::new, |domain| domain.spell(atom))
            };
            let joined = |items: &Atoms, start: usize, len: usize, gap: Separator| {
                let spelt: Vec<_> = (start..start + len)
                    .map(|index| spell(items.get(index)))
                    .collect();
                spelt.join(if gap == Separator::None { "" } else { " " })
            };
            match (kind, &instance.column(*id)[0]) {
                (Kind::Cell(cell), Value::Cell(row, col)) => lines.push(
                    (*if *part == Part::Row { row } else { col } as Int + cell.base).to_string(),
                ),
                (Kind::Row(row), Value::Row(items)) if row.sep == Separator::None => {
                    lines.push(joined(items, 0, items.len(), row.sep))
                }
                (Kind::Grid(grid), Value::Table(table)) => {
                    lines.push(table.rows.to_string());
                    lines.extend(
                        (0..table.rows).map(|row| {
                            joined(&table.cells, row * table.cols, table.cols, grid.sep)
                        }),
                    );
                }
                (_, Value::Row(items)) => {
                    lines.push(items.len().to_string());
                    lines.extend(items.iter().map(spell));
                }
                (_, value) => lines.extend(value.atom().map(spell)),
            }
        }
        lines
            .into_iter()
            .flat_map(|line| (line + "\n").into_bytes())
            .collect()
    }
}

fn supply(parameter: &Parameter, format: &Format) -> Result<(FieldId, Part), String> {
    let (name, part) = match parameter.field.rsplit_once('.') {
        Some((name, "row")) => (name, Part::Row),
        Some((name, "col")) => (name, Part::Col),
        _ => (parameter.field.as_str(), Part::Whole),
    };
    let id = format.named(name).filter(|id| format[*id].path.is_empty());
    let id = id.ok_or_else(|| format!("no field outside a repeat is called `{name}`"))?;
    let holds = |scalar: Scalar, domain: &Domain| match (scalar, domain) {
        (Scalar::Int, Domain::Int { span, .. }) => {
            span.low >= i32::MIN.into() && span.high <= i32::MAX.into()
        }
        (Scalar::Long, Domain::Int { span, .. }) => span.high <= i64::MAX.into(),
        (Scalar::Double, Domain::Int { .. } | Domain::Real { .. }) | (Scalar::String, _) => true,
        _ => false,
    };
    let fits = match (parameter.kind, &format[id].kind, part) {
        (Type::One(Scalar::Int | Scalar::Long), Kind::Cell(_), Part::Row | Part::Col) => true,
        (Type::One(scalar), Kind::Scalar(domain), Part::Whole) => holds(scalar, domain),
        (Type::One(Scalar::String), Kind::Row(row), Part::Whole) => row.sep == Separator::None,
        (Type::Array(scalar), Kind::Row(row), Part::Whole) => {
            row.sep != Separator::None && holds(scalar, &row.domain)
        }
        (Type::Array(Scalar::String), Kind::Grid(_), Part::Whole) => true,
        _ => false,
    };
    if fits {
        Ok((id, part))
    } else {
        Err(format!(
            "the type of the parameter `{}` cannot hold that field",
            parameter.field
        ))
    }
}
