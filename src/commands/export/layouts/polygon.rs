//! A full Polygon package, as Polygon builds one and other judges import it.

use maud::{Markup, html};

use crate::base::{Error, Result};
use crate::commands::export::contents::Contents;
use crate::commands::export::solutions::{Program, Unfiled, solutions};
use crate::commands::export::source::{Language, Script};
use crate::commands::export::validator::{self, Convention};
use crate::commands::export::{Package, checker, interactor};
use crate::compare::Protocol;

const STATEMENT: &str = "statements/.html/english/problem.html";

/// A test, and the index of its group: Polygon gives it no more than one.
struct Slot {
    test: usize,
    group: Option<usize>,
}

pub fn lay_out(contents: &Contents<'_>, package: &mut Package) -> Result<()> {
    let problem = contents.problem;
    let (slots, dependencies) = slots(contents);
    for (slot, number) in slots.iter().zip(1..) {
        let test = &contents.tests[slot.test];
        package.add(format!("tests/{number:02}"), &test.input);
        package.add(format!("tests/{number:02}.a"), &test.answer);
    }
    package.add_text(STATEMENT, &contents.statement.html());
    contents.statement.note_gaps(package);

    let checker = checker::adapted(problem, Protocol::Testlib, package)?
        .unwrap_or_else(|| checker::of_rule(problem.rule, Protocol::Testlib));
    let validator = validator::input_validators(problem, Convention::Testlib, package)?.pop();
    let interactor = interactor::own(problem, Protocol::Testlib)?;
    // Importers look for the checker in either place.
    package.add_text(
        format!("check.{}", checker.extension),
        &checker.without_testlib(),
    );
    // Importers swap in a testlib.h that speaks their own judge's protocol, so it must be a file.
    let header = [Some(&checker), interactor.as_ref(), validator.as_ref()]
        .into_iter()
        .flatten()
        .find_map(|it| it.testlib.clone());
    if let Some(header) = &header {
        package.add_text("files/testlib.h", header);
        package.add_text("testlib.h", header);
    }
    let interactor = interactor.map(|script| {
        let element = source(
            format!("files/interactor.{}", script.extension),
            &script,
            package,
        );
        element.ok_or_else(|| {
            Error::Input(
                "the interactor cannot be exported: Polygon does not know its language".into(),
            )
        })
    });
    let interactor = interactor.transpose()?;
    let checker = source(
        format!("files/check.{}", checker.extension),
        &checker,
        package,
    )
    .ok_or_else(|| {
        Error::Input(format!(
            "the checker {} cannot be exported: Polygon does not know its language",
            checker.name()
        ))
    })?;
    let validator =
        validator.and_then(|script| source(format!("files/{}", script.name()), &script, package));
    let mut filed = Vec::new();
    for solution in solutions(problem, Unfiled::LeftOut, package)? {
        let tag = if filed.is_empty() && solution.tag == "accepted" {
            "main"
        } else {
            solution.tag
        };
        match &solution.program {
            Program::Script(script) => {
                filed.extend(
                    source(format!("solutions/{}", solution.name), script, package)
                        .map(|it| (tag, it)),
                );
            }
            Program::Folder(path) => package.note(format!(
                "{} is left out: Polygon takes one file",
                path.display()
            )),
        }
    }
    if !filed.iter().any(|(tag, _)| *tag == "main") {
        package.note("there is no main solution, which Polygon needs");
    }
    let named = |file: &Option<String>| file.clone().unwrap_or_default();

    let is_first = |index: usize, same: &dyn Fn(&Slot, &Slot) -> bool| {
        !slots[..index]
            .iter()
            .any(|earlier| same(earlier, &slots[index]))
    };
    let document = html! {
        problem revision="1" short-name=(contents.id) {
            names { name language="english" value=(contents.title) {} }
            statements { statement charset="UTF-8" language="english" mathjax="true" path=(STATEMENT) type="text/html" {} }
            judging input-file=(named(&problem.setup.input_file)) output-file=(named(&problem.setup.output_file)) {
                testset name="tests" {
                    time-limit { (problem.time_limit.as_millis()) }
                    memory-limit { (problem.memory_limit.as_u64()) }
                    test-count { (slots.len()) }
                    input-path-pattern { "tests/%02d" }
                    answer-path-pattern { "tests/%02d.a" }
                    tests {
                        @for (index, slot) in slots.iter().enumerate() {
                            @let group = slot.group.map(|group| &contents.groups[group]);
                            @let is_sample = contents.tests[slot.test].is_sample && is_first(index, &|a, b| a.test == b.test);
                            // A group's points are the sum of its tests', given only if all of them pass.
                            @let points = group.map(|group| if is_first(index, &|a, b| a.group == b.group) { group.points } else { 0 });
                            test method="manual" sample=[is_sample.then_some("true")] group=[group.map(|group| &group.name)] points=[points] {}
                        }
                    }
                    @if contents.is_scored {
                        groups {
                            @for (group, needed) in contents.groups.iter().zip(&dependencies) {
                                group feedback-policy="icpc" name=(group.name) points=(group.points) points-policy="complete-group" {
                                    @if !needed.is_empty() {
                                        dependencies { @for other in needed { dependency group=(contents.groups[*other].name) {} } }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if header.is_some() { files { resources { file path="files/testlib.h" type="h.g++" {} } } }
            assets {
                checker type="testlib" { (checker) }
                @if let Some(source) = interactor { interactor { (source) } }
                @if let Some(source) = validator { validators { validator { (source) } } }
                @if !filed.is_empty() { solutions { @for (tag, source) in &filed { solution tag=(tag) { (source) } } } }
            }
        }
    };
    // Text and attributes are escaped, so `><` only ever stands between tags.
    let lines = document.into_string().replace("><", ">\n<");
    package.add_text(
        "problem.xml",
        &format!("<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n{lines}\n"),
    );
    Ok(())
}

/// The tests in order, and the groups that each group depends on. A group depends on each earlier
/// one that lies strictly inside it, and has its own copy of any other case that it shares.
fn slots(contents: &Contents<'_>) -> (Vec<Slot>, Vec<Vec<usize>>) {
    let groups = if contents.is_scored {
        contents.groups.as_slice()
    } else {
        &[]
    };
    let has = |group: usize, test: &usize| groups[group].tests.binary_search(test).is_ok();
    let ungrouped =
        (0..contents.tests.len()).filter(|test| !(0..groups.len()).any(|group| has(group, test)));
    let (mut slots, mut dependencies): (Vec<_>, Vec<_>) = (
        ungrouped.map(|test| Slot { test, group: None }).collect(),
        Vec::new(),
    );
    for (index, group) in groups.iter().enumerate() {
        let own = |needed: &[usize]| -> Vec<usize> {
            group
                .tests
                .iter()
                .copied()
                .filter(|test| !needed.iter().any(|other| has(*other, test)))
                .collect()
        };
        let mut needed: Vec<_> = (0..index)
            .filter(|other| groups[*other].tests.iter().all(|test| has(index, test)))
            .collect();
        // Its points need a test to carry them.
        if own(&needed).is_empty() {
            needed.clear();
        }
        slots.extend(own(&needed).into_iter().map(|test| Slot {
            test,
            group: Some(index),
        }));
        dependencies.push(needed);
    }
    (slots, dependencies)
}

/// Adds a program and gives its element, unless Polygon has no such language.
fn source(path: String, script: &Script, package: &mut Package) -> Option<Markup> {
    let language = match (script.language, script.extension.as_str()) {
        (Language::C, _) => "c.gcc",
        // The validator needs 128-bit integers, which the 32-bit compilers lack.
        (Language::Cpp, _) => "cpp.gcc13-64-winlibs-g++20",
        (Language::Python, _) => "python.3",
        (_, "java") => "java21",
        (_, "kt") => "kotlin",
        (_, "rs") => "rust",
        (_, "go") => "go",
        _ => {
            package.note(format!(
                "{} is left out: Polygon does not know its language",
                script.name()
            ));
            return None;
        }
    };
    let is_jury = path.starts_with("files/");
    package.add_text(
        &path,
        &if is_jury {
            script.without_testlib()
        } else {
            script.text.clone()
        },
    );
    Some(
        html! { (maud::PreEscaped("<source path=\"")) (path) (maud::PreEscaped("\" type=\"")) (language) (maud::PreEscaped("\"/>")) },
    )
}
