//! The validators that a package holds, and what they leave unchecked.

mod answers;
mod input;
#[cfg(test)]
mod tests;
mod translate;

use super::Package;
use super::source::{Language, Script};
use crate::base::Result;
use crate::problem::Problem;
use crate::problem::package::PackageFormat;
pub use answers::answer_validator;

/// How a validator says that an input is valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// 42, and 43 for an invalid one.
    Kattis,
    /// 0, and 3 for an invalid one.
    Testlib,
}

/// The validator that follows from the description, and then the user's own. Only the Kattis
/// formats hold more than one.
pub fn input_validators(
    problem: &Problem,
    convention: Convention,
    package: &mut Package,
) -> Result<Vec<Script>> {
    let mut all: Vec<_> = problem
        .format
        .iter()
        .map(|format| {
            Script::cpp(
                "validator",
                input::source(format, &problem.groups, convention),
            )
        })
        .collect();
    for (own, number) in problem.validators.iter().zip(1..) {
        // Polygon's flags only name a group, and a validator does without them.
        let needs_flags = problem.package.as_ref().is_some_and(|it| {
            let is_carried = it.format.is_kattis() && convention == Convention::Kattis;
            let has_flags = it
                .cases
                .iter()
                .any(|case| !case.flags.of_validator(number - 1).is_empty());
            has_flags && !is_carried && it.format != PackageFormat::Polygon
        });
        let script = if convention == Convention::Testlib && !all.is_empty() {
            Err("this format holds one validator".into())
        } else if needs_flags {
            Err("this format cannot pass it its flags".into())
        } else {
            Script::read(own, problem)?.and_then(|script| adapted(script, convention))
        };
        match script {
            Ok(script) => all.push(Script {
                stem: format!(
                    "own_validator{}",
                    if number == 1 {
                        String::new()
                    } else {
                        number.to_string()
                    }
                ),
                ..script
            }),
            Err(cause) => package.note(format!("the validator {own} is left out: {cause}")),
        }
    }
    if all.is_empty() {
        package.note("there is no input validator: an `input` description would give one");
    } else if let Some(never) = &problem.never_answer {
        package.note(format!("no input here has the answer {never}, but the exported validator cannot check that promise"));
    }
    Ok(all)
}

/// The user's validator accepts with 0 or 42, and a judge takes only one of them.
fn adapted(script: Script, convention: Convention) -> Result<Script, String> {
    if convention == Convention::Testlib && script.text.contains("registerValidation") {
        return Ok(script);
    }
    let (valid, invalid) = convention.codes();
    let text = match script.language {
        Language::C | Language::Cpp => format!(
            "#define DISPROVE_VALID {valid}\n#define DISPROVE_INVALID {invalid}\n{}\n{}",
            include_str!("adapter.h"),
            script.text
        ),
        Language::Python => format!(
            "#!/usr/bin/env python3\nVALID, INVALID = {valid}, {invalid}\nSOURCE = {}\n{}",
            script.python_literal(),
            include_str!("adapter.py")
        ),
        Language::Other => {
            return Err("only C, C++ and Python can be adapted to the judge's exit codes".into());
        }
    };
    Ok(Script { text, ..script })
}

impl Convention {
    fn codes(self) -> (u8, u8) {
        match self {
            Self::Kattis => (42, 43),
            Self::Testlib => (0, 3),
        }
    }
}

/// A C++ string literal. Octal escapes cannot run on into the next character, as hexadecimal ones do.
fn literal(text: impl AsRef<[u8]>) -> String {
    let spell = |byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(*byte)),
        b' '..=b'~' => char::from(*byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!(
        "\"{}\"",
        text.as_ref().iter().map(spell).collect::<String>()
    )
}
