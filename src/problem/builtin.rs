//! What a built-in problem offers beyond its problem file. `builtin/` holds the implementations.

use std::fmt;
use std::path::Path;

use include_dir::Dir;

use super::cases::{Case, CaseFlags, Content};
use super::drawing::Drawing;
use super::{Origin, Problem};
use crate::exec::Function;
use crate::spec::generate::{Drawn, Scale, Unmet};
use crate::spec::rng::Rng;
use crate::spec::{Format, Instance};

/// A problem that ships in the binary.
pub trait Builtin: Sync {
    /// Its name, and then its numbers on public judges.
    fn names(&self) -> &'static [&'static str];
    fn problem_file(&self) -> &'static str;
    /// In Markdown.
    fn statement(&self) -> &'static str;
    /// A standalone C++ solution.
    fn accepted(&self) -> &'static str;
    /// Its folder in `cases/`, which holds the samples.
    fn cases(&self) -> &'static Dir<'static>;
    fn fast(&self) -> Function;
    fn naive(&self) -> Function;
    /// A clean input with an optimal route drawn on it.
    fn picture(&self, input: &[u8]) -> Option<Drawing>;
    /// An input from a family that knows the problem's rules, and the name of that family.
    fn draw(&self, rows: usize, cols: usize, rng: &mut Rng) -> (Vec<u8>, String);
    fn rules(&self, format: &Format, instance: &Instance) -> Option<Box<dyn Rules>>;

    fn name(&self) -> &'static str {
        self.names()[0]
    }

    /// The statement's examples.
    fn samples(&self) -> Vec<Case> {
        let sample = |number: u32| {
            let name = format!("sample-{number}");
            let file = |extension| {
                let file = self.cases().get_file(format!("{name}.{extension}"))?;
                Some(Content::Embedded(file.contents()))
            };
            Some(Case {
                input: file("in")?,
                answer: file("out"),
                name,
                flags: CaseFlags::default(),
            })
        };
        (1..).map_while(sample).collect()
    }
}

impl fmt::Debug for dyn Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for dyn Builtin {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for dyn Builtin {}

/// One input of a built-in problem, which can be solved again with a rule changed.
pub trait Rules {
    fn work(&self) -> Work;
    /// For each changed rule in a fixed order, whether the answer changes with it.
    /// Those that `is_asked` leaves out may be given as false.
    fn probes(&self, is_asked: &dyn Fn(usize) -> bool) -> Vec<bool>;
}

/// How hard a plain breadth-first search has to work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    pub states: usize,
    pub longest_queue: usize,
}

impl Problem {
    pub fn of(builtin: &'static dyn Builtin) -> Self {
        let problem = Self::parse(builtin.problem_file(), Path::new(builtin.name()))
            .expect("the embedded problem files are valid");
        Self {
            name: builtin.name().into(),
            origin: Origin::Builtin(builtin),
            ..problem
        }
    }

    pub fn builtin(&self) -> Option<&'static dyn Builtin> {
        match self.origin {
            Origin::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// An input under `format`, which is the problem's description or a narrower one.
    pub fn draw(&self, format: &Format, scale: Scale, rng: &mut Rng) -> Result<Drawn, Unmet> {
        const TRIES: usize = 4;
        let builtin = self.builtin().filter(|_| {
            scale != Scale::Least && rng.percent(if scale == Scale::Most { 60 } else { 88 })
        });
        let special = |builtin: &dyn Builtin| {
            let (rows, cols) = format.draw_sides(scale, rng)?;
            let (input, family) = builtin.draw(rows, cols, rng);
            Some(Drawn {
                instance: format.read(&input).ok()?,
                family,
            })
        };
        match builtin.into_iter().cycle().take(TRIES).find_map(special) {
            Some(drawn) => Ok(drawn),
            None => format.draw(scale, rng),
        }
    }

    fn rules(&self, instance: &Instance) -> Option<Box<dyn Rules>> {
        self.builtin()?.rules(self.format.as_ref()?, instance)
    }

    /// The numbers of the changed rules that change the answer. None for a user's problem.
    pub fn probes(&self, instance: &Instance) -> Vec<usize> {
        let probes = self
            .rules(instance)
            .map(|rules| rules.probes(&|_| true))
            .unwrap_or_default();
        (0..probes.len()).filter(|number| probes[*number]).collect()
    }

    /// Whether [`Self::probes`] would hold `rule`, at a part of the cost.
    pub fn hinges_on(&self, instance: &Instance, rule: usize) -> bool {
        self.rules(instance)
            .is_some_and(|rules| rules.probes(&|number| number == rule).get(rule) == Some(&true))
    }

    pub fn work(&self, instance: &Instance) -> Option<Work> {
        self.rules(instance).map(|rules| rules.work())
    }
}
