//! What a strategy asks for, and what it learns from each run.
//!
//! Strategies only plan and observe. They run no program and read no clock, so the same
//! observations always lead to the same inputs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::Subject;
use super::draft::Draft;
use super::mutate::Mutation;
use super::shape::{Shape, Size};
use super::tracers::Tracing;
use crate::exec::Trace;
use crate::spec::rng::Rng;
use crate::spec::{Instance, Int};

pub trait Planner: Sync {
    /// As the report names it.
    fn name(&self) -> &'static str;

    /// The next batch. If it is empty, the strategy has nothing more to try.
    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe>;

    /// Whether what it has seen earns it a larger share of the budget.
    fn is_promising(&self) -> bool {
        false
    }

    /// Gets an item for each recipe of the batch: nothing if it gave no valid input.
    fn observe(&mut self, _: &Subject, _: Vec<Option<Observation>>, _: &mut Rng) {}
}

#[derive(Debug, Clone)]
pub struct Recipe {
    pub base: Base,
    pub mutations: Vec<Mutation>,
    /// Whose instrumented builds run on it too.
    pub tracing: Tracing,
    /// Kinds of answer that are only a step towards rare ones. A slow solution is spared most such inputs.
    pub common: Kinds,
}

/// A set of what [`Token::kind`] gives, as bits.
#[derive(Debug, Clone, Copy, Default)]
pub struct Kinds(pub u32);

impl Kinds {
    pub fn holds(self, token: Token) -> bool {
        self.0 >> token.kind() & 1 == 1
    }
}

#[derive(Debug, Clone)]
pub enum Base {
    Shape(Shape, Size),
    Draft(Arc<Draft>),
}

#[derive(Debug, Clone, Default)]
pub struct Observation {
    /// Nothing if the input is too large to be worth mutating.
    pub draft: Option<Arc<Draft>>,
    /// The answer's first tokens.
    pub answer: Vec<Token>,
    /// One for each instrumented program, the solutions' first.
    pub traces: Vec<Option<Trace>>,
    /// The slowest solution's processor time. Nothing in a search that must not depend on timing.
    pub time: Option<Duration>,
    /// What trying it took in all, in microseconds: measured, or else estimated from counts.
    pub cost: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token {
    /// Its whole part.
    Number(Int),
    /// A hash of it.
    Word(u64),
}

impl Recipe {
    pub fn shaped(shape: Shape, size: Size) -> Self {
        Self {
            base: Base::Shape(shape, size),
            mutations: Vec::new(),
            tracing: Tracing::Nobody,
            common: Kinds::default(),
        }
    }

    pub fn mutated(draft: &Arc<Draft>, mutations: Vec<Mutation>) -> Self {
        Self {
            base: Base::Draft(Arc::clone(draft)),
            mutations,
            tracing: Tracing::Nobody,
            common: Kinds::default(),
        }
    }

    /// A random shape with no size above one of `sizes`.
    pub fn small(subject: &Subject, sizes: &[Int], rng: &mut Rng) -> Self {
        Self::shaped(Shape::any(subject, rng), Size::UpTo(rng.pick(sizes)))
    }

    pub fn then(self, mutations: Vec<Mutation>) -> Self {
        Self { mutations, ..self }
    }

    pub fn traced(self) -> Self {
        Self {
            tracing: Tracing::Everybody,
            ..self
        }
    }

    /// The input, and its shape in words if it has kept one.
    pub fn make(&self, subject: &Subject, rng: &mut Rng) -> Option<(Instance, String)> {
        let mut draft = match &self.base {
            Base::Shape(shape, size) if self.mutations.is_empty() => {
                return shape.make(subject, *size);
            }
            Base::Shape(shape, size) => Draft::of(subject, &shape.make(subject, *size)?.0),
            Base::Draft(draft) => Draft::clone(draft),
        };
        for mutation in &self.mutations {
            mutation.apply(&mut draft, subject, rng);
        }
        Some((draft.settle(subject, rng)?, String::new()))
    }
}

impl Observation {
    /// Each trace with its program's number.
    pub fn traces(&self) -> impl Iterator<Item = (usize, &Trace)> {
        let numbered = self.traces.iter().enumerate();
        numbered.filter_map(|(program, trace)| Some((program, trace.as_ref()?)))
    }

    /// The greatest magnitude in the answer.
    pub fn largest(&self) -> Option<Int> {
        self.answer
            .iter()
            .filter_map(|token| Some(token.number()?.abs()))
            .max()
    }
}

impl Token {
    pub fn all(output: &[u8]) -> impl Iterator<Item = Self> {
        let words = output
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        words.map(|word| {
            let text = String::from_utf8_lossy(word);
            let number = text
                .split('.')
                .next()
                .and_then(|whole| whole.parse::<Int>().ok());
            match number.filter(|number| number.unsigned_abs() < 1 << 100) {
                Some(number) => Self::Number(number),
                None => Self::Word(key(word)),
            }
        })
    }

    /// A number below 32. It tells -1, 0, 1 and the signs of other numbers apart, and words well enough to
    /// tell Yes from No.
    pub fn kind(self) -> u32 {
        match self {
            Self::Number(number) => (number.clamp(-2, 2) + 2) as u32,
            Self::Word(hash) => 5 + (hash % 23) as u32,
        }
    }

    pub fn number(self) -> Option<Int> {
        match self {
            Self::Number(number) => Some(number),
            Self::Word(_) => None,
        }
    }
}

/// A hash that is the same in every run.
pub fn key(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
