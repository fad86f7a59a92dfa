//! A checker in the judge's protocol: the user's own, adapted if need be, or one for the comparison rule.

use super::Package;
use super::source::{Language, Script};
use crate::base::{Error, Result};
use crate::compare::{Mode, Protocol, Rule, Tolerance};
use crate::problem::Problem;

/// The problem's own checker, if it has one. A package without it would give wrong verdicts, so one
/// that cannot be shipped is an error.
pub fn own(problem: &Problem) -> Result<Option<Script>> {
    let Some(checker) = &problem.checker else {
        return Ok(None);
    };
    let script = Script::read(checker, problem)?;
    script
        .map(Some)
        .map_err(|cause| Error::Input(format!("the checker cannot be exported: {cause}")))
}

/// The problem's own checker, speaking the protocol `to`.
pub fn adapted(problem: &Problem, to: Protocol, package: &mut Package) -> Result<Option<Script>> {
    let (from, Some(script)) = (problem.checker_protocol, own(problem)?) else {
        return Ok(None);
    };
    if script.language == Language::Other && !["java", "sh"].contains(&script.extension.as_str()) {
        package.note(format!(
            "few judges can build a checker in the language of {}",
            script.name()
        ));
    }
    if from == to {
        return Ok(Some(script));
    }
    with_adapter(script, from, to, package).map(Some)
}

/// `script`, which speaks the protocol `from`, with its rulings read as we do and given in `to`.
pub fn with_adapter(
    script: Script,
    from: Protocol,
    to: Protocol,
    package: &mut Package,
) -> Result<Script> {
    let (from, to) = (constant(from), constant(to));
    let text = match script.language {
        Language::C | Language::Cpp => format!(
            "#define DISPROVE_FROM DISPROVE_{from}\n#define DISPROVE_TO DISPROVE_{to}\n{}\n{}",
            include_str!("adapter.h"),
            script.text
        ),
        Language::Python => format!(
            "#!/usr/bin/env python3\nFROM, TO = \"{from}\", \"{to}\"\nSOURCE = {}\n{}",
            script.python_literal(),
            include_str!("adapter.py")
        ),
        Language::Other => {
            return Err(Error::Input(format!(
                "the checker {} speaks the {} protocol and this judge the {} one; only C, C++ and Python can be adapted",
                script.name(),
                from.to_lowercase(),
                to.to_lowercase()
            )));
        }
    };
    let needs = if script.language == Language::Python {
        ""
    } else {
        ", which needs Linux with the GNU C library"
    };
    package.note(format!(
        "the checker has an adapter from the {} protocol to the {} one{needs}; it gives no partial scores",
        from.to_lowercase(),
        to.to_lowercase()
    ));
    Ok(Script { text, ..script })
}

/// The problem's own checker, or else one for its rule unless the judge's default comparison is that rule.
pub fn unless_default(
    problem: &Problem,
    to: Protocol,
    package: &mut Package,
) -> Result<Option<Script>> {
    let own = adapted(problem, to, package)?;
    Ok(own.or_else(|| (problem.rule != Rule::default()).then(|| of_rule(problem.rule, to))))
}

/// A standalone checker that compares as `rule` does.
pub fn of_rule(rule: Rule, protocol: Protocol) -> Script {
    let tolerance = rule.tolerance.unwrap_or(Tolerance::either(-1.0));
    let mode = match rule.mode {
        Mode::Lines => "LINES",
        Mode::Tokens => "TOKENS",
        Mode::Exact => "EXACT",
    };
    let text = format!(
        "// A checker, written by disprove from the problem's comparison rule.\n\
         enum Protocol {{ AS_TESTLIB, AS_KATTIS, AS_CMS }};\n\
         #ifdef CMS // CMS defines this when it imports a Polygon package.\n\
         const Protocol PROTOCOL = AS_CMS;\n\
         #else\n\
         const Protocol PROTOCOL = AS_{};\n\
         #endif\n\
         const enum {{ LINES, TOKENS, EXACT }} MODE = {mode};\n\
         const bool IGNORE_CASE = {};\n\
         // The errors allowed in numbers. If they are negative, numbers are text.\n\
         const long double ABSOLUTE = {:e}L, RELATIVE = {:e}L;\n\
         const bool EXACT_INTEGERS = {};\n\n{}",
        constant(protocol),
        rule.ignore_case,
        tolerance.absolute,
        tolerance.relative,
        rule.exact_integers,
        include_str!("rule.cpp")
    );
    Script::cpp("checker", text)
}

pub fn constant(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Testlib => "TESTLIB",
        Protocol::Kattis => "KATTIS",
        Protocol::Cms => "CMS",
    }
}
