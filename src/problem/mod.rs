//! A problem: its input description, limits, comparison rule and the jury's programs.

mod builtin;
pub mod cases;
pub mod drawing;
mod expectation;
mod invocation;
mod load;
mod method;
pub mod package;
pub mod scoring;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use crate::base::{Error, Result, files};
use crate::compare::{Protocol, Rule};
use crate::exec::Source;
use crate::exec::interaction::Wiring;
use crate::spec::Format;
pub use builtin::Builtin;
use cases::{Case, CaseFlags, Content};
pub use expectation::{Bound, Expectation, Requirement};
pub use invocation::Invocation;
pub use load::statement;
pub use method::Method;
use package::{Package, PackageFormat, Recipe, Submission};
use scoring::{Aggregation, Member, Scoring, TestGroup};
pub use verdict::Verdict;

pub const FILE_NAME: &str = "problem.toml";

#[derive(Debug, Clone)]
pub struct Problem {
    /// A built-in's name, or that of the problem file's folder.
    pub name: String,
    pub title: String,
    pub origin: Origin,
    pub time_limit: Duration,
    pub memory_limit: ByteSize,
    pub output_limit: Option<ByteSize>,
    /// Nothing if a generator stands in for the description, or if there is no problem at all.
    pub format: Option<Format>,
    /// Whether the description was guessed from samples, and nobody has compared it with the statement.
    pub is_guessed: bool,
    /// Whether `--where` has narrowed the description, so that some valid inputs do not fit it.
    pub is_restricted: bool,
    /// Sentences of the statement that the description may not hold, so that an input may be invalid.
    pub unread: Vec<String>,
    /// Whether an answer that differs from the expected one may be right too.
    pub has_several_answers: bool,
    /// Whether the statement calls it interactive, so that it cannot be judged without an interactor.
    pub needs_interactor: bool,
    /// An input with this answer is invalid.
    pub never_answer: Option<String>,
    pub reference: Option<Invocation>,
    pub model: Option<Invocation>,
    pub generator: Option<Invocation>,
    /// An input must pass them all.
    pub validators: Vec<Invocation>,
    pub checker: Option<Invocation>,
    /// The program that talks to the solution.
    pub interactor: Option<Invocation>,
    /// How a solution reaches the interactor. In CMS that may be by two named pipes.
    pub solution_wiring: Wiring,
    /// How many times a solution may be run on one case, each time on an input that the checker wrote.
    pub passes: u32,
    /// How the checker and the interactor are called.
    pub checker_protocol: Protocol,
    /// How its programs are built, and which files they read and write.
    pub setup: crate::exec::Setup,
    pub rule: Rule,
    pub method: Option<Method>,
    pub groups: Vec<Group>,
    /// The cases that `gen` adds to those that it chooses.
    pub listed: Vec<ListedCase>,
    /// A Markdown file.
    pub statement: Option<PathBuf>,
    /// For an input that is none of the problem's own cases.
    pub flags: CaseFlags,
    pub submissions: Vec<Submission>,
    pub package: Option<Arc<Package>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Builtin(&'static Builtin),
    File(PathBuf),
    /// A judge's package, by the folder or zip that was named.
    Package(PathBuf),
    /// Flags alone say what there is to know.
    Flags,
}

/// A subtask.
#[derive(Debug, Clone)]
pub struct Group {
    /// Letters, digits and underscores.
    pub name: String,
    pub points: u32,
    /// The problem's description with its tighter constraints added.
    pub format: Format,
}

/// A `[[case]]` of a problem file.
#[derive(Debug, Clone)]
pub struct ListedCase {
    /// Safe in a file's name.
    pub name: String,
    pub input: ListedInput,
    /// The index of a group that must allow it.
    pub group: Option<usize>,
}

#[derive(Debug, Clone)]
pub enum ListedInput {
    /// What this prints.
    Command(Invocation),
    File(PathBuf),
    Text(String),
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            name: "problem".into(),
            title: "Problem".into(),
            origin: Origin::Flags,
            time_limit: Duration::from_secs(2),
            memory_limit: ByteSize::mib(256),
            is_guessed: false,
            format: None,
            is_restricted: false,
            unread: Vec::new(),
            has_several_answers: false,
            needs_interactor: false,
            never_answer: None,
            reference: None,
            model: None,
            generator: None,
            validators: Vec::new(),
            interactor: None,
            solution_wiring: Wiring::Standard,
            passes: 1,
            output_limit: None,
            flags: CaseFlags::default(),
            submissions: Vec::new(),
            package: None,
            checker: None,
            checker_protocol: Protocol::default(),
            setup: Default::default(),
            rule: Rule::default(),
            method: None,
            groups: Vec::new(),
            listed: Vec::new(),
            statement: None,
        }
    }
}

impl Problem {
    /// Gives a problem that only flags describe the name of the folder that its cases belong to.
    pub fn titled_by(mut self, cases: Option<&Path>) -> Self {
        const GENERIC: [&str; 6] = ["cases", "data", "tests", "test", "samples", "secret"];
        let folder = std::path::absolute(self.case_folder(cases)).unwrap_or_default();
        let mut names = folder
            .ancestors()
            .filter_map(|folder| folder.file_name()?.to_str());
        if let (Origin::Flags, Some(name)) = (&self.origin, names.find(|it| !GENERIC.contains(it)))
        {
            self.title = name.into();
        }
        self
    }

    /// The description, for a command that cannot do without one.
    pub fn described(&self) -> Result<&Format> {
        self.format.as_ref().ok_or_else(|| {
            Error::Input(
                "this needs a problem file with an `input` description; `disprove init` writes one"
                    .into(),
            )
        })
    }

    /// Where cases are read and saved: `given` by `--cases`, or else the problem's own folder.
    pub fn case_folder(&self, given: Option<&Path>) -> PathBuf {
        match (given, &self.origin) {
            (Some(given), _) => given.to_owned(),
            (None, Origin::Builtin(builtin)) => Path::new("cases").join(builtin.name()),
            (None, Origin::File(path)) if files::parent(path) != Path::new(".") => {
                files::parent(path).join("cases")
            }
            (None, Origin::Package(_)) => Path::new("cases").join(&self.name),
            (None, _) => "cases".into(),
        }
    }

    /// The cases of [`Self::case_folder`], which need not exist. Without `given`, a built-in's samples come
    /// first, and a package has only its own cases.
    pub fn cases(&self, given: Option<&Path>) -> Result<Vec<Case>> {
        if let Some(cases) = self.package_cases(given) {
            return Ok(cases);
        }
        let folder = self.case_folder(given);
        let stored = if folder.exists() {
            cases::discover(&folder)?
        } else {
            Vec::new()
        };
        let mut all = self
            .builtin()
            .filter(|_| given.is_none())
            .map_or_else(Vec::new, Builtin::samples);
        all.retain(|sample| stored.iter().all(|case| case.name != sample.name));
        all.extend(stored);
        Ok(all)
    }

    /// The package's own cases, or those of them that are in the folder `given`, if any are.
    fn package_cases(&self, given: Option<&Path>) -> Option<Vec<Case>> {
        let mut cases = self.package.as_ref()?.cases.clone();
        let Some(given) = given else {
            return Some(cases);
        };
        let given = given.canonicalize().ok()?;
        cases.retain(|case| match &case.input {
            Content::File(path) => {
                (files::parent(path).canonicalize()).is_ok_and(|folder| folder.starts_with(&given))
            }
            Content::Embedded(_) => false,
        });
        (!cases.is_empty()).then_some(cases)
    }

    /// How results on `cases` add up. A described group holds every case that it allows.
    pub fn scoring(&self, cases: &[Case]) -> Result<Scoring> {
        if let Some(package) = self.package.as_ref().filter(|_| self.owns_all(cases)) {
            return Ok(package.scoring.clone());
        }
        if self.groups.is_empty() {
            return Ok(Scoring::pass_fail(cases.iter().map(|it| it.name.clone())));
        }
        let empty = |group: &Group| TestGroup {
            name: group.name.clone(),
            points: Some(group.points.into()),
            // A checker's partial score on one case limits the whole group.
            aggregation: Aggregation::Min,
            ..TestGroup::default()
        };
        let mut groups: Vec<_> = self.groups.iter().map(empty).collect();
        let mut ungrouped = Vec::new();
        for case in cases {
            let input = case.input.open()?;
            let (input, mut is_grouped) = (input.bytes()?, false);
            for (group, scored) in self.groups.iter().zip(&mut groups) {
                if group.format.read(&input).is_ok() {
                    let member = Member::Case(case.name.clone(), group.points.into());
                    scored.members.push(member);
                    is_grouped = true;
                }
            }
            ungrouped.extend((!is_grouped).then(|| Member::Case(case.name.clone(), 0.0)));
        }
        let mut root = TestGroup::of_groups(groups);
        root.members.extend(ungrouped);
        Ok(Scoring {
            root,
            has_points: true,
            ..Scoring::default()
        })
    }

    pub fn package_format(&self) -> Option<PackageFormat> {
        self.package.as_ref().map(|package| package.format)
    }

    /// The generator commands that the problem file or the package lists, each for one case.
    pub fn listed_commands(&self) -> impl Iterator<Item = &Invocation> {
        let listed = self.listed.iter().filter_map(|case| match &case.input {
            ListedInput::Command(command) => Some(command),
            ListedInput::File(_) | ListedInput::Text(_) => None,
        });
        let recipes = self.package.iter().flat_map(|package| &package.recipes);
        listed.chain(recipes.filter_map(Recipe::generator))
    }

    /// Whether `case` is one of a package's own tests.
    pub fn owns(&self, case: &Case) -> bool {
        let package = self.package.as_ref();
        package.and_then(|it| it.inputs.get(&case.name)) == Some(&case.input)
    }

    pub fn owns_all(&self, cases: &[Case]) -> bool {
        cases.iter().all(|case| self.owns(case))
    }

    /// Changes the comparison rule, and those that single cases have in its place.
    pub fn change_rules(&mut self, change: impl Fn(&mut Rule)) {
        change(&mut self.rule);
        let cases = (self.package.iter_mut()).flat_map(|package| &mut Arc::make_mut(package).cases);
        let flags = cases.map(|case| &mut case.flags).chain([&mut self.flags]);
        flags
            .filter_map(|flags| flags.rule.as_mut())
            .for_each(change);
    }

    /// Whether a validator that exits with `code` has accepted its input.
    pub fn validator_accepts(&self, validator: &Invocation, code: i32) -> bool {
        let is_kattis = self
            .package
            .as_ref()
            .is_some_and(|it| it.format.is_kattis());
        // Checktestdata is a command, and does not follow the convention of Kattis.
        code == 42 || code == 0 && !(is_kattis && matches!(validator.source, Source::File(_)))
    }
}
