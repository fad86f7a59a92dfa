//! Packaging a problem and its cases in the layout that a judge loads.

mod checker;
mod contents;
mod groups;
mod interactor;
mod layouts;
mod package;
mod solutions;
mod source;
mod statement;
mod validator;
mod yaml;

use std::fmt;

use clap::ValueEnum;

use crate::base::{Error, Result};
use crate::judge::Judge;
use crate::problem::cases::Case;
use contents::Contents;
use layouts::kattis::Dialect;
pub use package::{Destination, Package};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// The legacy problem package format, which Kattis installs
    Kattis,
    /// Version 2025-09 of that format, which BAPCtools reads
    #[value(name = "kattis-2025")]
    Kattis2025,
    /// The legacy format with DOMjudge's additions
    Domjudge,
    /// A folder of DMOJ's judge, with init.yml
    Dmoj,
    /// Hydro's import format
    Hydro,
    /// The italy_yaml format of CMS
    Cms,
    /// A Polygon package, with problem.xml
    Polygon,
    /// Numbered .in and .out files
    Zip,
}

/// What the Kattis formats ask for, and a problem file does not say.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub pass_fail: bool,
    pub license: Option<License>,
    pub rights_owner: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum License {
    #[default]
    Permission,
    Educational,
    CcBySa,
    CcBy,
    Cc0,
    PublicDomain,
    Unknown,
}

/// A package, ready to be written.
pub struct Export {
    pub package: Package,
    pub cases: usize,
    pub samples: usize,
}

/// Checks `cases`, and lays them out for `target` with all else that it can hold of the problem.
pub fn export(
    judge: &Judge,
    cases: &[Case],
    target: Target,
    destination: &Destination,
    options: &Options,
) -> Result<Export> {
    let mut package = Package::default();
    let mut contents = Contents::gather(judge, cases, &mut package)?;
    if let Some(group) = contents
        .groups
        .iter()
        .find(|group| group.tests.is_empty() && target != Target::Zip)
    {
        return Err(Error::Input(format!(
            "no case is in the group `{}`, so its points would be free; `disprove gen` writes cases for every group",
            group.name
        )));
    }
    note_what_is_lost(&contents, target, &mut package)?;
    if options.pass_fail {
        contents.is_scored = false;
    }
    let mut kattis = |dialect| {
        layouts::kattis::lay_out(&mut contents, dialect, destination, options, &mut package)
    };
    match target {
        Target::Kattis => kattis(Dialect::Legacy)?,
        Target::Kattis2025 => kattis(Dialect::V2025)?,
        Target::Domjudge => kattis(Dialect::Domjudge)?,
        Target::Dmoj => layouts::dmoj::lay_out(&contents, &mut package)?,
        Target::Hydro => layouts::hydro::lay_out(&contents, &mut package)?,
        Target::Cms => layouts::cms::lay_out(&contents, &mut package)?,
        Target::Polygon => layouts::polygon::lay_out(&contents, &mut package)?,
        Target::Zip => layouts::numbered::lay_out(&contents, &mut package),
    }
    package.is_wrapped = matches!(
        target,
        Target::Kattis | Target::Kattis2025 | Target::Hydro | Target::Cms
    );
    Ok(Export {
        package,
        cases: contents.tests.len(),
        samples: contents.tests.iter().filter(|test| test.is_sample).count(),
    })
}

/// Names the settings that `target` has no place for. One without which verdicts would change is an error.
fn note_what_is_lost(contents: &Contents<'_>, target: Target, package: &mut Package) -> Result<()> {
    use Target::*;
    let (problem, setup) = (contents.problem, &contents.problem.setup);
    let is_kattis = matches!(target, Kattis | Kattis2025 | Domjudge);
    let refuse = |what: &str| {
        Err(Error::Input(format!(
            "the {target} format cannot hold {what}, so nothing was written"
        )))
    };
    if problem.passes > 1 && !matches!(target, Kattis2025 | Domjudge | Zip) {
        return refuse("a problem with several passes");
    }
    if !problem.flags.checker.is_empty() && !is_kattis && target != Zip {
        return refuse("the checker's flags");
    }
    let names_files = setup.input_file.is_some() || setup.output_file.is_some();
    let has_solutions = !problem.submissions.is_empty();
    let from = problem.package.as_ref();
    for (is_lost, note) in [
        (
            names_files && !matches!(target, Polygon | Cms),
            "solutions must use the standard streams there, and not named files",
        ),
        (
            !setup.graders.is_empty() && !is_kattis && target != Cms,
            "the graders are left out; add them on the judge",
        ),
        (
            has_solutions && !is_kattis && !matches!(target, Polygon | Cms),
            "the filed solutions are left out",
        ),
        (
            problem.interactor.is_some() && target == Zip,
            "the interactor is left out",
        ),
        (
            from.is_some_and(|it| it.lacks_validator),
            "a validator that could not be run here is left out",
        ),
        (
            from.is_some_and(|it| it.self_tests.iter().any(|test| !test.must_pass)),
            "the tests of the validators and the checker are left out",
        ),
    ] {
        if is_lost {
            package.note(note);
        }
    }
    Ok(())
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().expect("no target is hidden");
        f.write_str(value.get_name())
    }
}
