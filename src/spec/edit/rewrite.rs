//! Going through an input in order, applying cuts and fitting every value to the bounds that it now has.

use super::cut::{Band, Cut, Manner, without_children, without_vertices};
use crate::spec::expr::{Expr, Lookup};
use crate::spec::model::{Cell, Domain, FieldId, Graph, Grid, Item, Kind, Length, Role, Row};
use crate::spec::repair::repair;
use crate::spec::rng::Rng;
use crate::spec::scope::{Cursor, Scope};
use crate::spec::value::{Atoms, Edge, Table, Value};
use crate::spec::{Format, Instance, Int};

/// An edit may pad an input, but only a small one and not by much.
const MAX_PADDING: usize = 10_000;

pub fn rewrite(format: &Format, old: &Instance, cuts: &[Cut]) -> Option<Instance> {
    let mut rewriter = Rewriter {
        scope: Scope::new(format),
        cursor: Cursor::new(old),
        cuts,
        bands: vec![None; format.fields.len()],
    };
    rewriter.items(&format.body)?;
    Some(rewriter.scope.finish())
}

struct Rewriter<'a> {
    scope: Scope<'a>,
    cursor: Cursor<'a>,
    cuts: &'a [Cut],
    /// For each grid, the rows and the columns that its latest value lost.
    bands: Vec<Option<(Band, Band)>>,
}

impl Rewriter<'_> {
    /// The cut on the latest value of a field that `applies` to.
    fn cut_on(&self, applies: impl Fn(FieldId) -> bool) -> Option<Cut> {
        self.cuts.iter().copied().find(|cut| {
            applies(cut.place.field)
                && self.cursor.taken(cut.place.field) == cut.place.occurrence + 1
        })
    }

    /// What goes when `old` items become the `new` number that `size` gives: the cut's band, or else the last ones.
    fn band(&self, size: &Expr, old: usize, new: usize) -> Option<Band> {
        let start = self
            .cut_on(|field| size.mentions(field))
            .map_or(new, |cut| cut.start.min(new));
        (new <= old + MAX_PADDING).then_some(Band {
            start,
            count: old.saturating_sub(new),
        })
    }

    /// Fits values to a domain.
    fn fitter(&self, domain: &Domain) -> impl Fn(Int) -> Int + use<> {
        let span = self.scope.span(domain);
        let cut = match domain {
            Domain::Int { high, .. } => self
                .cut_on(|field| high.mentions(field))
                .filter(|cut| cut.manner == Manner::Follow),
            _ => None,
        };
        let base = domain.span().low.clamp(0, 1);
        move |value| match (cut, usize::try_from(value - base)) {
            (Some(Cut { start, count, .. }), Ok(at)) => {
                span.nearest(Band { start, count }.shift(at) as Int + base)
            }
            _ => span.nearest(value),
        }
    }

    fn items(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Line(fields) => fields.iter().try_for_each(|id| self.field(*id))?,
                Item::Either(id, lines) => {
                    let branch = self.cursor.next_count(*id);
                    self.scope.push(*id, Value::Atom(branch as Int));
                    lines[branch].iter().try_for_each(|id| self.field(*id))?;
                }
                Item::Repeat(id, body) => self.repeat(*id, body)?,
            }
        }
        Some(())
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) -> Option<()> {
        let Kind::Repeat { count, .. } = &self.scope.format[id].kind else {
            unreachable!("a repeat's field is a repeat")
        };
        let (old, new) = (self.cursor.next_count(id), self.scope.count(count)?);
        let band = self.band(count, old, new).filter(|_| old > 0 || new == 0)?;
        self.scope.push(id, Value::Atom(new as Int));
        for round in 0..old {
            if band.holds(round) {
                self.cursor.skip(body);
                continue;
            }
            // More rounds than there were are copies of the last.
            for _ in 0..if round + 1 == old {
                new.saturating_sub(old)
            } else {
                0
            } {
                let before = self.cursor.clone();
                self.items(body)?;
                self.cursor = before;
            }
            self.items(body)?;
        }
        Some(())
    }

    fn field(&mut self, id: FieldId) -> Option<()> {
        let old = self.cursor.next(id);
        let new = match (&self.scope.format[id].kind, old) {
            (Kind::Scalar(domain), Value::Atom(atom)) => {
                Value::Atom(self.scalar(id, domain, *atom))
            }
            (Kind::Row(row), Value::Row(items)) => Value::Row(self.row(id, row, items)?),
            (Kind::Grid(grid), Value::Table(table)) => Value::Table(self.table(id, grid, table)?),
            (Kind::Cell(cell), Value::Cell(row, col)) => self.cell(cell, *row, *col)?,
            (Kind::Graph(graph), Value::Edges(edges)) => Value::Edges(self.edges(graph, edges)?),
            _ => old.clone(),
        };
        self.scope.push(id, new);
        if !self.scope.format[id].checks.is_empty() {
            repair(&mut self.scope, id, &mut Rng::new(0, 0));
        }
        Some(())
    }

    fn scalar(&self, id: FieldId, domain: &Domain, old: Int) -> Int {
        let span = self.scope.span(domain);
        let value = match self.cut_on(|field| field == id) {
            Some(cut) => old - cut.count as Int,
            None if self.scope.format[id].role == Role::Plain => self.fitter(domain)(old),
            None => span.nearest(old),
        };
        // A cut may break a requirement such as `k <= n` or `u != v`, which a value close by or a lower one meets.
        let lower = std::iter::successors(Some(value), |value| {
            Some(value / 2).filter(|half| half != value)
        });
        let mut nearby = [0, -1, 1, -2, 2]
            .into_iter()
            .map(|step| value + step)
            .chain(lower)
            .filter(|value| span.contains(*value));
        nearby
            .find(|value| self.scope.would_meet_checks(id, *value))
            .unwrap_or(value)
    }

    fn row(&self, id: FieldId, row: &Row, old: &Atoms) -> Option<Atoms> {
        let (len, band) = match &row.length {
            Length::Exact(size) => self
                .scope
                .count(size)
                .and_then(|len| Some((len, self.band(size, old.len(), len)?)))?,
            Length::Free(..) => {
                let band =
                    self.cut_on(|field| field == id)
                        .map_or(Band { start: 0, count: 0 }, |cut| Band {
                            start: cut.start,
                            count: cut.count,
                        });
                (
                    self.scope
                        .lengths(&row.length)
                        .nearest(old.len().checked_sub(band.count)? as Int)
                        .try_into()
                        .ok()?,
                    band,
                )
            }
        };
        let span = self.scope.span(&row.domain);
        if row.parents {
            let parents: Vec<_> = old
                .iter()
                .map(|parent| (parent - span.low) as usize)
                .collect();
            let kept = without_children(
                &parents,
                if band.start == len {
                    Band {
                        start: len + 1,
                        ..band
                    }
                } else {
                    band
                },
            );
            return Some(
                kept.into_iter()
                    .chain(std::iter::repeat(0))
                    .take(len)
                    .map(|parent| span.low + parent as Int)
                    .collect(),
            );
        }
        let kept = (0..old.len())
            .filter(|at| !band.holds(*at))
            .map(|at| old.get(at));
        let padding = old
            .iter()
            .max()
            .map_or(span.nearest(0), |last| last + Int::from(row.distinct));
        let mut items: Vec<_> = kept
            .chain((0..).map(|more| padding + more * Int::from(row.distinct)))
            .take(len)
            .collect();
        if !row.distinct {
            return Some(items.into_iter().map(self.fitter(&row.domain)).collect());
        }
        // Distinct items that no longer fit keep their order, as a permutation must.
        if items.iter().any(|item| !span.contains(*item)) {
            let mut sorted = items.clone();
            sorted.sort_unstable();
            items.iter_mut().for_each(|item| {
                *item = span.nearest(span.low + sorted.partition_point(|other| other < item) as Int)
            });
        }
        Some(items.into_iter().collect())
    }

    fn table(&mut self, id: FieldId, grid: &Grid, old: &Table) -> Option<Table> {
        let (rows, cols) = (self.scope.count(&grid.rows)?, self.scope.count(&grid.cols)?);
        let (lost_rows, lost_cols) = (
            self.band(&grid.rows, old.rows, rows)?,
            self.band(&grid.cols, old.cols, cols)?,
        );
        if rows * cols > old.cells.len() + MAX_PADDING {
            return None;
        }
        self.bands[id.0] = Some((lost_rows, lost_cols));
        let fit = self.fitter(&grid.domain);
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
        self.carry_rare(id, old, &mut table);
        Some(table)
    }

    /// A symbol that must occur and was cut away, such as a start, moves to the edge of the cut.
    fn carry_rare(&self, id: FieldId, old: &Table, new: &mut Table) {
        let Some((lost_rows, lost_cols)) = self.bands[id.0].filter(|_| new.cells.len() > 0) else {
            return;
        };
        let mut counted = Vec::new();
        for check in &self.scope.format[id].checks {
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

    fn cell(&mut self, cell: &Cell, row: usize, col: usize) -> Option<Value> {
        let (lost_rows, lost_cols) = self.bands[cell.grid.0]?;
        let Some(Value::Table(table)) = self.scope.latest_mut(cell.grid) else {
            return None;
        };
        let (row, col) = (
            lost_rows.shift(row).min(table.rows.checked_sub(1)?),
            lost_cols.shift(col).min(table.cols.checked_sub(1)?),
        );
        if !cell.may_stand_on(table.at(row, col)) {
            table.cells.set(row * table.cols + col, cell.on[0]);
        }
        Some(Value::Cell(row, col))
    }

    fn edges(&mut self, graph: &Graph, old: &[Edge]) -> Option<Vec<Edge>> {
        let (vertices, mut count) = (
            self.scope.count(&graph.vertices)?,
            self.scope.count(&graph.edges)?,
        );
        let cut = self.cut_on(|field| graph.vertices.mentions(field));
        let used = old
            .iter()
            .map(|edge| edge.from.max(edge.to) + 1)
            .max()
            .unwrap_or(0)
            .max(vertices + cut.map_or(0, |cut| cut.count));
        let band = self.band(&graph.vertices, used, vertices)?;
        let mut edges = without_vertices(
            graph,
            used,
            old,
            band,
            cut.map_or(Manner::Follow, |cut| cut.manner),
        );
        // The edges that went with their vertices come off the stated number.
        if let (Some(_), Expr::Field(stated)) = (cut, &graph.edges)
            && !graph.vertices.mentions(*stated)
            && self.scope.value(*stated).is_some()
        {
            count = edges.len();
            *self.scope.latest_mut(*stated)? = Value::Atom(count as Int);
        }
        let lost = self.band(&graph.edges, edges.len(), count)?;
        edges.drain(lost.start.min(edges.len())..(lost.start + lost.count).min(edges.len()));
        edges.resize(
            count,
            Edge {
                from: 0,
                to: 0,
                weight: 0,
            },
        );
        if let Some(domain) = &graph.weight {
            let fit = self.fitter(domain);
            edges
                .iter_mut()
                .for_each(|edge| edge.weight = fit(edge.weight));
        }
        Some(edges)
    }
}
