//! What a built-in problem offers beyond its problem file. `builtin/` holds the problems.

use std::fmt;
use std::path::Path;

use include_dir::Dir;

use super::cases::{Case, CaseFlags, Content};
use super::drawing::Drawing;
use super::{Origin, Problem};
use crate::exec::Function;

/// A problem that ships in the binary.
pub struct Builtin {
    /// Its name, and then its numbers on public judges.
    pub names: &'static [&'static str],
    pub problem_file: &'static str,
    /// In Markdown.
    pub statement: &'static str,
    /// A standalone C++ solution.
    pub accepted: &'static str,
    /// Its folder in `cases/`, which holds the samples.
    pub cases: Dir<'static>,
    pub fast: Function,
    pub naive: Function,
    /// A clean input with an optimal route drawn on it.
    pub picture: fn(&[u8]) -> Option<Drawing>,
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// The statement's examples.
    pub fn samples(&self) -> Vec<Case> {
        let sample = |number: u32| {
            let name = format!("sample-{number}");
            let file = |extension| {
                let file = self.cases.get_file(format!("{name}.{extension}"))?;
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

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Builtin {}

impl Problem {
    pub fn of(builtin: &'static Builtin) -> Self {
        let problem = Self::parse(builtin.problem_file, Path::new(builtin.name()))
            .expect("the embedded problem files are valid");
        Self {
            name: builtin.name().into(),
            origin: Origin::Builtin(builtin),
            ..problem
        }
    }

    pub fn builtin(&self) -> Option<&'static Builtin> {
        match self.origin {
            Origin::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }
}
