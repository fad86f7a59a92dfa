//! The problems that ship in the binary. Their problem files go through the ordinary loader; their
//! only privileges are in-process solvers and extra generator families.

use include_dir::{Dir, include_dir};

use crate::exec::Function;
use crate::problem::cases::{Case, Content};
use crate::solvers;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Monkey,
    Robot,
    MazeMaker,
}

/// Everything that differs between the built-in problems.
struct Parts {
    /// Its own name comes first.
    names: &'static [&'static str],
    files: Dir<'static>,
    cases: Dir<'static>,
    fast: Function,
    naive: Function,
}

static MONKEY: Parts = Parts {
    names: &["monkey", "boj1600"],
    files: include_dir!("$CARGO_MANIFEST_DIR/src/problem/builtin/monkey"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/monkey"),
    fast: solvers::monkey::solve,
    naive: disprove_brute::monkey::solve,
};

static ROBOT: Parts = Parts {
    names: &["robot", "boj1726", "jungol1006"],
    files: include_dir!("$CARGO_MANIFEST_DIR/src/problem/builtin/robot"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/robot"),
    fast: solvers::robot::solve,
    naive: disprove_brute::robot::solve,
};

static MAZEMAKER: Parts = Parts {
    names: &["mazemaker"],
    files: include_dir!("$CARGO_MANIFEST_DIR/src/problem/builtin/mazemaker"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/mazemaker"),
    fast: solvers::mazemaker::solve,
    naive: disprove_brute::mazemaker::solve,
};

impl Builtin {
    pub const ALL: [Self; 3] = [Self::Monkey, Self::Robot, Self::MazeMaker];

    fn parts(self) -> &'static Parts {
        match self {
            Self::Monkey => &MONKEY,
            Self::Robot => &ROBOT,
            Self::MazeMaker => &MAZEMAKER,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|builtin| {
            builtin
                .names()
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Its name, and then its numbers on public judges.
    pub fn names(self) -> &'static [&'static str] {
        self.parts().names
    }

    pub fn fast(self) -> Function {
        self.parts().fast
    }

    pub fn naive(self) -> Function {
        self.parts().naive
    }

    pub fn problem_file(self) -> &'static str {
        self.file("problem.toml")
    }

    /// In Markdown.
    pub fn statement(self) -> &'static str {
        self.file("statement.md")
    }

    /// A standalone C++ solution.
    pub fn accepted(self) -> &'static str {
        self.file("accepted.cpp")
    }

    fn file(self, name: &str) -> &'static str {
        let file = self.parts().files.get_file(name);
        file.and_then(|file| file.contents_utf8())
            .expect("every built-in has this file, in UTF-8")
    }

    /// The statement's examples.
    pub fn samples(self) -> Vec<Case> {
        let cases = &self.parts().cases;
        let sample = |number: u32| {
            let name = format!("sample-{number}");
            let file = |extension| {
                Some(Content::Embedded(
                    cases.get_file(format!("{name}.{extension}"))?.contents(),
                ))
            };
            Some(Case {
                input: file("in")?,
                answer: file("out"),
                name,
            })
        };
        (1..).map_while(sample).collect()
    }
}
