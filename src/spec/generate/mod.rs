//! Making inputs from a description, in the shapes that break programs.
//!
//! Fields are drawn in order. Common requirements are met by construction: a number is solved for,
//! and a row or a grid is repaired afterwards. Whatever is still broken is drawn again, a bounded
//! number of times: the field, then its round, then the whole input.

use std::collections::BTreeMap;

pub use super::draw::guide::{Guide, Request};
pub use super::draw::numbers::{Order, Spread};
use super::draw::{Drawer, Result};
pub use super::draw::{Scale, Unmet};
use super::expr::Expr;
use super::model::{Domain, Field, Format, Item, Kind, Length, Until};
pub use super::outline::{Class, Outline};
use super::render::write_field;
use super::repair::repair;
use super::rng::Rng;
use super::types;
use super::value::{FieldId, Instance, Int, Span, Value};

const FIELD_TRIES: usize = 24;
/// Fewer, since each try at a number already runs the solver.
const NUMBER_TRIES: usize = 3;
const ROUND_TRIES: usize = 32;
const INPUT_TRIES: usize = 400;
/// How many values may be drawn for one input in all, so that giving up takes bounded time.
const EFFORT: Int = 40_000_000;

#[derive(Debug, Clone)]
pub struct Drawn {
    pub instance: Instance,
    /// The name of its pattern, such as `snake`.
    pub family: String,
}

impl Format {
    /// A valid input of about the size `scale`. The error names the requirement that failed most often.
    pub fn draw(&self, mut scale: Scale, rng: &mut Rng) -> Result<Drawn> {
        let mut obstacles = BTreeMap::<Unmet, usize>::new();
        let mut effort = EFFORT;
        for attempt in 0..INPUT_TRIES {
            // The requirements may rule this scale out, so later tries take random ones.
            if attempt >= 20 {
                scale = Scale::at(rng.between(1, 47) as u64, rng);
            } else if attempt == 3 && scale == Scale::Least {
                scale = Scale::UpTo(2);
            }
            let mut drawer = Drawer::new(self, scale, attempt, effort, rng);
            let steps = 200_000 + 4 * scale.room() as i64;
            drawer.scope.limit_steps(steps);
            let drawn = drawer.items(&self.body);
            let steps_left = drawer.scope.steps_left();
            effort = drawer.effort - Int::from(steps - steps_left.max(0)) / 4;
            if steps_left < 0 {
                scale = scale.lowered();
            }
            match drawn.and_then(|()| drawer.finish()) {
                Ok(drawn) => return Ok(drawn),
                Err(obstacle) => *obstacles.entry(obstacle).or_default() += 1,
            }
            if effort < 0 {
                break;
            }
        }
        let commonest = obstacles.into_iter().max_by_key(|(_, count)| *count);
        Err(commonest.expect("there was a try").0)
    }

    /// An input with the values that `guide` suggests, as far as the description allows. What it leaves
    /// to chance is drawn at `scale`. There is one try, and the caller must read the result back.
    pub fn draw_guided(
        &self,
        guide: &mut dyn Guide,
        scale: Scale,
        rng: &mut Rng,
    ) -> Option<Instance> {
        let mut drawer = Drawer::new(self, scale, 0, EFFORT / 4, rng).guided_by(guide);
        drawer.scope.limit_steps(200_000 + 4 * scale.room() as i64);
        drawer.items(&self.body).ok()?;
        Some(drawer.scope.finish())
    }
}

impl Drawer<'_> {
    fn finish(self) -> Result<Drawn> {
        let (format, instance) = (self.scope.format, self.scope.finish());
        if self.is_doubtful
            && format.read(&format.render(&instance)).ok().as_ref() != Some(&instance)
        {
            return Err(Unmet("as many rounds as its repeats need".into()));
        }
        let family = if self.notes.is_empty() {
            "random".into()
        } else {
            self.notes.join("-")
        };
        Ok(Drawn { instance, family })
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(fields) => fields.iter().try_for_each(|id| self.field(*id)),
            Item::Repeat(id, body) => self.repeat(*id, body),
            Item::Either(id, branches) => self.either(*id, branches),
        })
    }

    fn either(&mut self, id: FieldId, branches: &[Vec<Item>]) -> Result<()> {
        // Mostly uniform, so that a branch which the field's spread never picks still turns up.
        let spread = if self.rng.percent(70) {
            Spread::Uniform
        } else {
            self.spread(id)
        };
        let all = Span::new(0, branches.len() as Int - 1);
        let branch = all.nearest(
            self.guided_number(id, all)
                .unwrap_or_else(|| spread.draw(all, self.rng)),
        );
        self.scope.push(id, Value::Atom(branch));
        let items = &branches[branch as usize];
        self.items(items)?;
        let format = self.scope.format;
        if branch as usize + 1 == branches.len() && format.openers(id).count() < branches.len() {
            self.is_doubtful = true;
            let line = self.first_line(items);
            let mut openers = format.openers(id);
            let is_joined = format.openers(id).any(|opener| opener.joins_next);
            let first = line.split(|byte| *byte == b' ').next().unwrap_or_default();
            if openers.any(|opener| {
                first == opener.name.as_bytes()
                    || (is_joined && first.starts_with(opener.name.as_bytes()))
            }) {
                return Err(self.unmet(id, "an `else` line that opens with none of the words"));
            }
        }
        self.check(id)
    }

    fn rounds(&mut self, id: FieldId) -> Result<usize> {
        let format = self.scope.format;
        match &format.repeat(id).rounds {
            Length::Exact(count) => self.count(id, count),
            free => match self.scope.lengths(free) {
                allowed if allowed.is_empty() => {
                    Err(self.unmet(id, "a number of rounds that is allowed"))
                }
                allowed => {
                    self.is_doubtful = true;
                    let guided = self.guided_size(id, format[id].role, allowed);
                    Ok(guided.unwrap_or_else(|| self.size(id, format[id].role, allowed)) as usize)
                }
            },
        }
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) -> Result<()> {
        let format = self.scope.format;
        let inside = id.0 + 1..=format.repeat(id).last.0;
        let holds_tests = format.fields[inside.clone()]
            .iter()
            .any(Field::decides_a_size);
        let rounds = self.rounds(id)?;
        self.scope.begin_repeat(id);
        for done in 0..rounds {
            if holds_tests {
                self.spreads[inside.clone()].fill(None);
            }
            self.scope.set_round(id, done + 1);
            self.rounds_left.push((id, (rounds - done) as Int));
            let round = self.persist(ROUND_TRIES, |drawer, attempt| {
                if attempt > 0 {
                    let spread = [Spread::Magnitudes, Spread::Uniform][attempt % 2];
                    drawer.spreads[inside.clone()].fill(Some(spread));
                }
                drawer.items(body)?;
                drawer.avoid_sentinel(id, body)
            });
            self.rounds_left.pop();
            if let Err(unmet) = round {
                self.end_early(id, done).ok_or(unmet)?;
                break;
            }
            self.scope.end_round(id);
        }
        self.check(id)
    }

    /// Ends a repeat after the `done` rounds that could be drawn, as when every distinct pair is used up.
    /// The integer that counts them changes too. Gives `None` if the count cannot change.
    fn end_early(&mut self, id: FieldId, done: usize) -> Option<()> {
        let format = self.scope.format;
        let (allowed, count) = match &format.repeat(id).rounds {
            Length::Exact(Expr::Field(count)) if format[*count].path == format[id].path => {
                let Kind::Scalar(domain @ Domain::Int { .. }) = &format[*count].kind else {
                    return None;
                };
                (self.scope.span(domain), Some(*count))
            }
            Length::Exact(_) => return None,
            free => (self.scope.lengths(free), None),
        };
        if done == 0 || !allowed.contains(done as Int) || self.is_spent() {
            return None;
        }
        self.is_doubtful = true;
        self.scope.set_round(id, done);
        if let Some(count) = count {
            *self.scope.latest_mut(count)? = Value::Atom(done as Int);
        }
        Some(())
    }

    /// The text of the latest values of the fields that open `items`, without whitespace around it.
    fn first_line(&self, items: &[Item]) -> Vec<u8> {
        let mut line = Vec::new();
        if let Some(Item::Line(fields)) = items.first() {
            for (id, value) in fields
                .iter()
                .filter_map(|id| Some((id, self.scope.value(*id)?)))
            {
                write_field(&self.scope.format[*id], value, &mut line);
            }
        }
        line.trim_ascii()
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default()
            .to_vec()
    }

    /// Refuses a round that would be read as the sentinel.
    fn avoid_sentinel(&self, id: FieldId, body: &[Item]) -> Result<()> {
        let format = self.scope.format;
        let Some(Until::Sentinel(words)) = &format.repeat(id).until else {
            return Ok(());
        };
        let line = self.first_line(body);
        let mut tokens = line
            .split(|byte| *byte == b' ')
            .filter(|token| !token.is_empty());
        let is_sentinel = words
            .iter()
            .all(|word| tokens.next() == Some(word.as_bytes()))
            && (format.repeat(id).inline || tokens.next().is_none());
        match is_sentinel {
            true => Err(self.unmet(id, "a round that differs from the sentinel")),
            false => Ok(()),
        }
    }

    fn field(&mut self, id: FieldId) -> Result<()> {
        let field = &self.scope.format[id];
        let tries = match &field.kind {
            _ if field.checks.is_empty() => return self.try_field(id, 0),
            Kind::Literal(_) | Kind::Counter(_) => 1,
            Kind::Scalar(_) => NUMBER_TRIES,
            _ => FIELD_TRIES,
        };
        self.persist(tries, |drawer, attempt| drawer.try_field(id, attempt))
    }

    fn try_field(&mut self, id: FieldId, attempt: usize) -> Result<()> {
        if attempt > 0 {
            self.spreads[id.0] = Some(Spread::any(self.rng));
        }
        self.claim(id, 1)?;
        let field = &self.scope.format[id];
        let kind = types::of(&field.kind);
        let value = match self.is_guided(id).then(|| kind.fit(self, id)).flatten() {
            Some(value) => value,
            None => kind.draw(self, id)?,
        };
        self.scope.push(id, value);
        if field.checks.is_empty() {
            return Ok(());
        }
        repair(&mut self.scope, id, self.rng);
        self.check(id)?;
        match self.scope.value(id) {
            Some(value) if types::of(&field.kind).survives_repair(value) => Ok(()),
            _ => Err(self.unmet(
                id,
                "items that keep to both the type's options and the requirements",
            )),
        }
    }
}
