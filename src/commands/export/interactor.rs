//! The interactor of an export, where the judge speaks its protocol or can be made to.

use super::source::{Language, Script};
use super::{Package, checker};
use crate::base::{Error, Result};
use crate::compare::Protocol;
use crate::problem::Problem;

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the interactor cannot be exported: {cause}"))
}

/// The problem's interactor, for a judge that speaks `protocol`.
pub fn own(problem: &Problem, protocol: Protocol) -> Result<Option<Script>> {
    let Some(interactor) = &problem.interactor else {
        return Ok(None);
    };
    if problem.checker_protocol != protocol {
        return Err(refusal(format!(
            "it speaks the {} protocol, and this judge the {} one",
            checker::constant(problem.checker_protocol).to_lowercase(),
            checker::constant(protocol).to_lowercase()
        )));
    }
    Script::read(interactor, problem)?
        .map(Some)
        .map_err(refusal)
}

/// The testlib interactor, for a judge that runs no checker after it.
pub fn alone(problem: &Problem, package: &mut Package) -> Result<Option<Script>> {
    let script = own(problem, Protocol::Testlib)?;
    if let (Some(script), Some(checker)) = (&script, &problem.checker) {
        let own_text = script.without_testlib();
        let mut words = own_text.split(|it: char| !it.is_alphanumeric());
        if script.testlib.is_none() || words.any(|word| word == "tout") {
            return Err(refusal(
                "the checker rules on what it writes, and this judge runs none after an interactor",
            ));
        }
        package.note(format!(
            "the checker {checker} is left out, as the interactor writes nothing for it"
        ));
    }
    Ok(script)
}

/// Adds a Kattis output validator in `folder` that runs the testlib interactor, and then its checker.
pub fn add_as_kattis(problem: &Problem, folder: &str, package: &mut Package) -> Result<()> {
    let programs = [
        ("interactor", own(problem, Protocol::Testlib)?),
        ("checker", checker::own(problem)?),
    ];
    let (mut build, mut commands) = (String::from("#!/bin/sh\nset -e\n"), Vec::new());
    for (stem, script) in programs {
        let Some(script) = script else {
            commands.push(format!("{stem}() {{ :; }}"));
            continue;
        };
        let name = format!("{stem}.{}", script.extension);
        package.add_text(format!("{folder}/{name}"), &script.text);
        let command = match script.language {
            Language::Python => format!("python3 \"$here/{name}\""),
            Language::C | Language::Cpp => {
                let compiler = if script.language == Language::C {
                    "cc"
                } else {
                    "c++"
                };
                build += &format!("{compiler} -O2 -o {stem} {name} -lm\n");
                format!("\"$here/{stem}\"")
            }
            Language::Other => return Err(refusal(format!("{name} is not in C, C++ or Python"))),
        };
        commands.push(format!("{stem}() {{ {command} \"$@\"; }}"));
    }
    let run = include_str!("interactor.sh").replace("# PROGRAMS", &commands.join("\n"));
    package.add_executable(&format!("{folder}/build"), build.as_str().into());
    package.add_executable(&format!("{folder}/run"), run.as_str().into());
    package.note("a `run` script adapts the interactor from the testlib protocol, and gives no partial scores");
    Ok(())
}
