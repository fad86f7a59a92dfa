//! The parts of an input that an invariant can be about, each as a plain table of integers.

use crate::spec::model::{Domain, FieldId, Item, Kind, Role};
use crate::spec::value::Value;
use crate::spec::{Format, Instance, Int};

/// A part of an input that an invariant can be about.
#[derive(Debug, Clone)]
pub enum Subject {
    /// A list, a string, a grid or a graph.
    Field(FieldId),
    /// An integer that is not the size of anything.
    Integer(FieldId),
    /// A repeat and one or two of its integers, viewed with a row for each round.
    Rounds(FieldId, Vec<FieldId>),
    /// A grid, and two `cell` fields on it: the start and the goal.
    Route(FieldId, FieldId, FieldId),
}

/// A subject's values as a table, row by row. A symbol is its byte, and an edge is a row of two
/// vertices.
#[derive(Clone)]
pub struct View {
    pub items: Vec<Int>,
    pub cols: usize,
    /// The indices of the start and the goal: the cells of a route, or else the first and the last item.
    pub ends: (usize, usize),
}

impl View {
    fn new(items: Vec<Int>, cols: usize) -> Self {
        Self {
            ends: (0, items.len().saturating_sub(1)),
            items,
            cols: cols.max(1),
        }
    }

    pub fn rows(&self) -> std::slice::Chunks<'_, Int> {
        self.items.chunks(self.cols)
    }

    /// Each item with its row and column.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, Int)> {
        self.items
            .iter()
            .enumerate()
            .map(|(index, item)| (index / self.cols, index % self.cols, *item))
    }
}

impl Subject {
    pub fn all(format: &Format) -> Vec<Self> {
        let mut all = Vec::new();
        let is_integer =
            |id: &FieldId| matches!(format[*id].kind, Kind::Scalar(Domain::Int { .. }));
        for id in format.ids() {
            match &format[id].kind {
                Kind::Row(_) | Kind::Grid(_) | Kind::Graph(_) => all.push(Self::Field(id)),
                Kind::Scalar(_) if is_integer(&id) && format[id].role == Role::Plain => {
                    all.push(Self::Integer(id))
                }
                Kind::Cell(cell) if format[id].path == format[cell.grid].path => {
                    let is_start = |other: &FieldId| matches!(&format[*other].kind, Kind::Cell(other) if other.grid == cell.grid);
                    let start = format
                        .ids()
                        .find(is_start)
                        .filter(|start| *start != id && format[*start].path == format[id].path);
                    all.extend(start.map(|start| Self::Route(cell.grid, start, id)));
                }
                _ => {}
            }
        }
        let mut blocks = vec![&format.body];
        while let Some(items) = blocks.pop() {
            for item in items {
                let Item::Repeat(repeat, body) = item else {
                    continue;
                };
                blocks.push(body);
                let [Item::Line(fields)] = &body[..] else {
                    continue;
                };
                let integers: Vec<_> = fields.iter().copied().filter(is_integer).collect();
                all.extend(integers.iter().map(|id| Self::Rounds(*repeat, vec![*id])));
                all.extend(
                    integers
                        .get(..2)
                        .map(|pair| Self::Rounds(*repeat, pair.to_vec())),
                );
            }
        }
        all
    }

    pub fn name(&self, format: &Format) -> String {
        match self {
            Self::Field(id) | Self::Integer(id) | Self::Route(id, ..) => format[*id].name.clone(),
            Self::Rounds(_, fields) => {
                let names: Vec<_> = fields.iter().map(|id| format[*id].name.as_str()).collect();
                format!("{} from line to line", names.join(" "))
            }
        }
    }

    /// One view for each time that it occurs in `instance`.
    pub fn views(&self, format: &Format, instance: &Instance) -> Vec<View> {
        let atoms = |id: FieldId| instance.column(id).iter().filter_map(Value::atom);
        match self {
            Self::Field(id) => instance
                .column(*id)
                .iter()
                .map(|value| view(format[*id].kind.domain(), value))
                .collect(),
            Self::Integer(id) => vec![View::new(atoms(*id).collect(), 1)],
            Self::Rounds(repeat, fields) => {
                let rows = (0..instance.column(fields[0]).len())
                    .flat_map(|round| fields.iter().map(move |id| &instance.column(*id)[round]));
                let mut items = rows.filter_map(Value::atom);
                atoms(*repeat)
                    .map(|rounds| {
                        View::new(
                            items
                                .by_ref()
                                .take(rounds as usize * fields.len())
                                .collect(),
                            fields.len(),
                        )
                    })
                    .collect()
            }
            Self::Route(grid, start, goal) => {
                let mut views = Self::Field(*grid).views(format, instance);
                for (view, ends) in views
                    .iter_mut()
                    .zip(instance.column(*start).iter().zip(instance.column(*goal)))
                {
                    if let (Value::Cell(start_row, start_col), Value::Cell(goal_row, goal_col)) =
                        ends
                    {
                        view.ends = (
                            start_row * view.cols + start_col,
                            goal_row * view.cols + goal_col,
                        );
                    }
                }
                views
            }
        }
    }
}

fn view(domain: Option<&Domain>, value: &Value) -> View {
    let plain = |item: Int| match domain {
        Some(Domain::Symbol(symbols)) => symbols[item as usize].into(),
        _ => item,
    };
    let items = || {
        value
            .items()
            .map_or_else(Vec::new, |items| items.iter().map(plain).collect())
    };
    match value {
        Value::Edges(edges) => View::new(
            edges
                .pairs()
                .flat_map(|(from, to)| [from as Int, to as Int])
                .collect(),
            2,
        ),
        Value::Table(table) => View::new(items(), table.cols),
        _ => View::new(items(), 1),
    }
}
