//! Making inputs from a description, in the shapes that break programs.
//!
//! Fields are drawn in order. Common requirements are met by construction: a number's range is
//! narrowed first, and a row or a grid is repaired afterwards. Whatever is still broken is drawn
//! again, a bounded number of times: the field, then its round, then the whole input.

mod edges;
pub mod mask;
mod narrow;
mod numbers;
pub mod patterns;
mod scale;
mod sizes;
mod tables;
mod values;

use std::collections::BTreeMap;

use super::expr::Expr;
use super::model::{Domain, Field, FieldId, Item, Kind, Span};
use super::repair::repair;
use super::rng::Rng;
use super::scope::Scope;
use super::value::Value;
use super::{Format, Instance, Int};
use numbers::Spread;
pub use scale::Scale;

const FIELD_TRIES: usize = 24;
const ROUND_TRIES: usize = 8;
const INPUT_TRIES: usize = 400;
/// How many values may be drawn for one input in all, so that giving up takes bounded time.
const EFFORT: Int = 40_000_000;

#[derive(Debug, Clone)]
pub struct Drawn {
    pub instance: Instance,
    /// What it provokes, such as `snake`.
    pub family: String,
}

/// The requirement that no try could meet.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("cannot generate an input with {0}")]
pub struct Unmet(String);

type Result<T> = std::result::Result<T, Unmet>;

impl Format {
    pub fn draw(&self, scale: Scale, rng: &mut Rng) -> Result<Drawn> {
        let mut obstacles = BTreeMap::<Unmet, usize>::new();
        let mut effort = EFFORT;
        for attempt in 0..INPUT_TRIES {
            // The requirements may rule this scale out, so later tries roam.
            let scale = if attempt < 20 {
                scale
            } else {
                Scale::at(rng.between(1, 47) as u64, rng)
            };
            let mut drawer = Drawer::new(self, scale, attempt, effort, rng);
            match drawer.items(&self.body) {
                Ok(()) => {
                    return Ok(Drawn {
                        family: if drawer.notes.is_empty() {
                            "random".into()
                        } else {
                            drawer.notes.join("-")
                        },
                        instance: drawer.scope.finish(),
                    });
                }
                Err(obstacle) => *obstacles.entry(obstacle).or_default() += 1,
            }
            effort = drawer.effort;
            if effort < 0 {
                break;
            }
        }
        Err(obstacles
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .expect("there was a try")
            .0)
    }

    /// The rows and columns of the first grid, for a family that fills it in its own way.
    pub fn draw_sides(&self, scale: Scale, rng: &mut Rng) -> Option<(usize, usize)> {
        let mut drawer = Drawer::new(self, scale, 0, EFFORT, rng);
        for id in self.ids() {
            match &self[id].kind {
                Kind::Grid(grid) => {
                    return Some((
                        drawer.scope.count(&grid.rows)?,
                        drawer.scope.count(&grid.cols)?,
                    ));
                }
                _ => drawer.field(id).ok()?,
            }
        }
        None
    }
}

struct Drawer<'a> {
    scope: Scope<'a>,
    rng: &'a mut Rng,
    scale: Scale,
    /// How many more values the input should hold at most.
    room: Int,
    /// How far past the room it may go before the try is given up.
    overdraft: Int,
    effort: Int,
    /// The spread that all fields share, since many bugs need every value small or every value high.
    mood: Option<Spread>,
    /// Each field keeps its spread through the rounds of a repeat.
    spreads: Vec<Option<Spread>>,
    /// Whether a round may spend all of a bounded sum, and not only its share.
    is_greedy: bool,
    /// The repeats that are under way, and their rounds from the current one on.
    rounds_left: Vec<(FieldId, Int)>,
    notes: Vec<&'static str>,
}

impl<'a> Drawer<'a> {
    fn new(
        format: &'a Format,
        scale: Scale,
        attempt: usize,
        effort: Int,
        rng: &'a mut Rng,
    ) -> Self {
        let (small, high) = (
            Some(Spread::Small(rng.pick(&[1, 2, 3, 5, 9, 20]))),
            Some(Spread::High(rng.pick(&[0, 2, 1000]))),
        );
        let mood = match scale {
            Scale::Least if attempt == 0 => Some(Spread::Low(0)),
            Scale::Most if attempt == 0 => Some(Spread::High(0)),
            _ if scale.is_small() => rng.weighted(&[(11, small), (1, high), (8, None)]),
            _ => rng.weighted(&[(2, small), (2, high), (8, None)]),
        };
        let overdraft = if attempt < 10 {
            scale.room()
        } else {
            2 * Scale::Full.room()
        };
        Self {
            scope: Scope::new(format),
            is_greedy: rng.percent(20),
            rng,
            scale,
            room: scale.room(),
            overdraft,
            effort,
            mood,
            spreads: vec![None; format.fields.len()],
            rounds_left: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn note(&mut self, shape: Option<&'static str>) {
        let is_first_round = self.rounds_left.is_empty() || self.notes.is_empty();
        self.notes.extend(
            shape.filter(|shape| {
                is_first_round && self.notes.len() < 2 && !self.notes.contains(shape)
            }),
        );
    }

    /// Accounts for `values` more, before they are allocated.
    fn claim(&mut self, id: FieldId, values: Int) -> Result<()> {
        self.room -= values;
        self.effort -= values.min(self.overdraft) + 1;
        if self.room < -self.overdraft || self.effort < 0 {
            return Err(self.unmet(
                id,
                "a size within the generator's limit of 10,000,000 values",
            ));
        }
        Ok(())
    }

    fn unmet(&self, id: FieldId, what: &str) -> Unmet {
        Unmet(format!("{what} for `{}`", self.scope.format[id].name))
    }

    fn count(&self, id: FieldId, count: &Expr) -> Result<usize> {
        self.scope
            .count(count)
            .ok_or_else(|| self.unmet(id, "a size that is neither negative nor past the limit"))
    }

    fn span(&self, id: FieldId, domain: &Domain) -> Result<Span> {
        Some(self.scope.span(domain))
            .filter(|span| !span.is_empty())
            .ok_or_else(|| self.unmet(id, "a range that is not empty"))
    }

    fn check(&self, id: FieldId) -> Result<()> {
        self.scope
            .broken_check(id)
            .map_or(Ok(()), |check| Err(Unmet(check.text.clone())))
    }

    /// Calls `draw` until it succeeds, taking back each try that fails.
    fn persist(
        &mut self,
        tries: usize,
        mut draw: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let (mark, room, notes) = (self.scope.mark(), self.room, self.notes.len());
        let mut attempt = 0;
        loop {
            let result = draw(self, attempt);
            attempt += 1;
            // A large value that failed twice is not worth more tries at this size.
            if result.is_ok()
                || attempt == tries
                || self.effort < 0
                || (attempt >= 2 && room - self.room > 10_000)
            {
                return result;
            }
            self.scope.go_back(&mark);
            self.room = room;
            self.notes.truncate(notes);
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        for item in items {
            match item {
                Item::Line(fields) => fields.iter().try_for_each(|id| self.field(*id))?,
                Item::Repeat(id, body) => self.repeat(*id, body)?,
                Item::Either(id, lines) => {
                    // A line with no weight in the spread still turns up now and then.
                    let spread = if self.rng.percent(70) {
                        Spread::Uniform
                    } else {
                        self.spread(*id)
                    };
                    let branch = spread.draw(Span::new(0, lines.len() as Int - 1), self.rng);
                    self.scope.push(*id, Value::Atom(branch));
                    lines[branch as usize]
                        .iter()
                        .try_for_each(|id| self.field(*id))?;
                }
            }
        }
        Ok(())
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) -> Result<()> {
        let format = self.scope.format;
        let Kind::Repeat { count, last } = &format[id].kind else {
            unreachable!("a repeat's field is a repeat")
        };
        let rounds = self.count(id, count)? as Int;
        let holds_tests = format.fields[id.0..=last.0]
            .iter()
            .any(Field::decides_a_size);
        self.scope.push(id, Value::Atom(rounds));
        for left in (1..=rounds).rev() {
            if holds_tests {
                self.spreads[id.0..=last.0].fill(None);
            }
            self.rounds_left.push((id, left));
            let round = self.persist(ROUND_TRIES, |drawer, attempt| {
                if attempt > 0 {
                    drawer.spreads[id.0..=last.0].fill(Some(if attempt % 2 == 1 {
                        Spread::Uniform
                    } else {
                        Spread::Magnitudes
                    }));
                }
                drawer.items(body)
            });
            self.rounds_left.pop();
            round?;
        }
        self.check(id)
    }

    fn field(&mut self, id: FieldId) -> Result<()> {
        if self.scope.format[id].checks.is_empty() {
            return self.try_field(id, 0);
        }
        self.persist(FIELD_TRIES, |drawer, attempt| drawer.try_field(id, attempt))
    }

    fn try_field(&mut self, id: FieldId, attempt: usize) -> Result<()> {
        if attempt > 0 {
            self.spreads[id.0] = Some(Spread::any(self.rng));
        }
        self.claim(id, 1)?;
        let value = match &self.scope.format[id].kind {
            Kind::Scalar(domain) => Value::Atom(self.scalar(id, domain)?),
            Kind::Literal(_) => Value::Atom(0),
            Kind::Row(row) => Value::Row(self.row(id, row)?.into_iter().collect()),
            Kind::Grid(grid) => {
                let (rows, cols) = (self.count(id, &grid.rows)?, self.count(id, &grid.cols)?);
                self.claim(id, rows as Int * cols.max(1) as Int)?;
                Value::Table(self.table(id, &grid.domain, self.span(id, &grid.domain)?, rows, cols))
            }
            Kind::Cell(cell) => self
                .cell(id, cell)
                .ok_or_else(|| self.unmet(id, "a place to stand"))?,
            Kind::Graph(graph) => Value::Edges(self.graph(id, graph)?),
            Kind::Repeat { .. } | Kind::Either => unreachable!("a block is not part of a line"),
        };
        self.scope.push(id, value);
        repair(&mut self.scope, id, self.rng);
        self.check(id)?;
        self.scope.keeps_order(id).then_some(()).ok_or_else(|| {
            self.unmet(
                id,
                "distinct or sorted items that meet the requirements too",
            )
        })
    }
}
