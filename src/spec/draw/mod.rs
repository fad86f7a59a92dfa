//! The tools that types draw their values with: the input's budget of values, the spread of each
//! field, and taking back a try that failed.

pub mod grids;
pub mod guide;
mod narrow;
pub mod numbers;
mod scale;
mod sizes;
pub mod trees;

use std::collections::{BTreeMap, VecDeque};

use super::expr::Expr;
use super::model::{Domain, Format};
use super::rng::Rng;
use super::scope::Scope;
use super::value::{FieldId, Int, Span};
use numbers::{Order, Spread};
pub use scale::Scale;

/// The requirement that no try could meet.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("cannot generate an input with {0}")]
pub struct Unmet(pub(super) String);

pub type Result<T> = std::result::Result<T, Unmet>;

pub struct Drawer<'a> {
    pub scope: Scope<'a>,
    pub rng: &'a mut Rng,
    pub scale: Scale,
    /// How many more values the input should hold at most.
    room: Int,
    /// How far past the room it may go before the try is given up.
    overdraft: Int,
    /// How many more values may be drawn, counting the tries that were taken back.
    pub effort: Int,
    /// The spread that all fields share, since many bugs need every value small or every value high.
    shared_spread: Option<Spread>,
    /// Each field keeps its spread through the rounds of a repeat.
    pub spreads: Vec<Option<Spread>>,
    /// Whether a round may spend all of a bounded sum, and not only its share.
    is_greedy: bool,
    /// The repeats that are under way, and their rounds from the current one on.
    pub rounds_left: Vec<(FieldId, Int)>,
    /// The names of the first shapes that were drawn, which name the input's family.
    pub notes: Vec<&'static str>,
    /// Set where drawing alone cannot make sure that the input is valid, so that it is read back.
    pub is_doubtful: bool,
    pub guide: Option<&'a mut dyn guide::Guide>,
    /// The atoms of values that were chosen along with an earlier field. They come before the guide's.
    planned: BTreeMap<FieldId, VecDeque<Vec<Int>>>,
    /// Whether a try has been taken back. The guide would suggest the same again, so it is not asked.
    is_retry: bool,
}

impl<'a> Drawer<'a> {
    pub fn new(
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
        let shared_spread = match scale {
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
            shared_spread,
            spreads: vec![None; format.fields.len()],
            rounds_left: Vec::new(),
            notes: Vec::new(),
            is_doubtful: false,
            guide: None,
            planned: BTreeMap::new(),
            is_retry: false,
        }
    }

    /// The guide's sizes have the whole room, whatever the scale.
    pub fn guided_by(self, guide: &'a mut dyn guide::Guide) -> Self {
        Self {
            guide: Some(guide),
            room: Scale::Full.room(),
            ..self
        }
    }

    pub fn note(&mut self, shape: Option<&'static str>) {
        let is_first_round = self.rounds_left.is_empty() || self.notes.is_empty();
        self.notes.extend(
            shape.filter(|shape| {
                is_first_round && self.notes.len() < 2 && !self.notes.contains(shape)
            }),
        );
    }

    /// Accounts for `values` more, before they are allocated.
    pub fn claim(&mut self, id: FieldId, values: Int) -> Result<()> {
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

    pub fn unmet(&self, id: FieldId, what: &str) -> Unmet {
        Unmet(format!("{what} for `{}`", self.scope.format[id].name))
    }

    pub fn count(&self, id: FieldId, count: &Expr) -> Result<usize> {
        self.scope
            .count(count)
            .ok_or_else(|| self.unmet(id, "a size that is neither negative nor past the limit"))
    }

    pub fn span(&self, id: FieldId, domain: &Domain) -> Result<Span> {
        Some(self.scope.span(domain))
            .filter(|span| !span.is_empty())
            .ok_or_else(|| self.unmet(id, "a range that is not empty"))
    }

    pub fn check(&self, id: FieldId) -> Result<()> {
        self.scope
            .broken_check(id)
            .map_or(Ok(()), |check| Err(Unmet(check.text.clone())))
    }

    /// Whether this try has run out of effort, or of steps for its requirements.
    pub fn is_spent(&self) -> bool {
        self.effort < 0 || self.scope.steps_left() < 0
    }

    /// Calls `draw` until it succeeds, taking back each try that fails.
    pub fn persist(
        &mut self,
        tries: usize,
        mut draw: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let (mark, room, notes) = (self.scope.mark(), self.room, self.notes.len());
        let mut attempt = 0;
        loop {
            let was_retry = self.is_retry;
            self.is_retry |= attempt > 0;
            let drawn = draw(self, attempt);
            self.is_retry = was_retry;
            let Err(unmet) = drawn else {
                return Ok(());
            };
            attempt += 1;
            // A large value that failed twice is not worth more tries at this size.
            let is_costly = attempt >= 2 && room - self.room > 10_000;
            self.scope.go_back(&mark);
            self.room = room;
            self.notes.truncate(notes);
            if attempt == tries || is_costly || self.is_spent() {
                return Err(unmet);
            }
        }
    }

    pub fn spread(&mut self, id: FieldId) -> Spread {
        *self.spreads[id.0]
            .get_or_insert_with(|| self.shared_spread.unwrap_or_else(|| Spread::any(self.rng)))
    }

    /// An index or a word has no small or high values, so it gets a spread of its own and not the shared one.
    pub fn spread_within(&mut self, id: FieldId, domain: &Domain) -> Spread {
        let is_choice = match domain {
            Domain::Int {
                low, high, span, ..
            } => span.count() <= 4 || !matches!((low, high), (Expr::Number(_), Expr::Number(_))),
            Domain::Word(_) => true,
            Domain::Real { .. } | Domain::Symbol(_) => false,
        };
        if is_choice
            && !matches!(self.scale, Scale::Least | Scale::Most)
            && self.spreads[id.0].is_none()
        {
            self.spreads[id.0] = Some(if self.rng.percent(60) {
                Spread::Uniform
            } else {
                Spread::any(self.rng)
            });
        }
        match (self.spread(id), domain) {
            (Spread::Small(reach), Domain::Real { digits, .. }) => {
                Spread::Small(reach * Int::pow(10, *digits))
            }
            (Spread::Round, Domain::Real { digits, .. }) if *digits > 0 => {
                Spread::Steps(Int::pow(10, *digits) / 2)
            }
            // Borders, periods and matches are common only over two or three symbols.
            (Spread::Small(reach), Domain::Symbol(_)) => Spread::Small(reach.isqrt()),
            (spread, _) => spread,
        }
    }

    /// `len` values of `span`, in one of the orders that break programs.
    pub fn sequence(
        &mut self,
        id: FieldId,
        domain: &Domain,
        len: usize,
        span: Span,
        distinct: bool,
    ) -> Vec<Int> {
        let (spread, order) = (
            self.spread_within(id, domain),
            Order::any(distinct, self.rng),
        );
        let mut items = if distinct {
            spread.distinct(len, span, self.rng)
        } else {
            (0..len).map(|_| spread.draw(span, self.rng)).collect()
        };
        order.arrange(&mut items, self.rng);
        self.note(order.name().or(spread.name()));
        items
    }
}
