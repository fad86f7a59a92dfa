//! `1.in`, `1.out` and so on, which nearly every judge can take.

use crate::commands::export::Package;
use crate::commands::export::contents::Contents;
use crate::compare::Rule;

pub fn lay_out(contents: &Contents<'_>, package: &mut Package) {
    add_tests(contents, "", package);
    let problem = contents.problem;
    package.note(format!(
        "only the cases are here; set the limits on the judge: {:?} and {} MiB",
        problem.time_limit,
        contents.memory_mib()
    ));
    if let Some(checker) = &problem.checker {
        package.note(format!("the checker {checker} is left out"));
    } else if problem.rule != Rule::default() {
        package.note("the comparison rule is left out");
    }
    for group in &contents.groups {
        let numbers: Vec<_> = group
            .tests
            .iter()
            .map(|index| (index + 1).to_string())
            .collect();
        package.note(format!(
            "the group `{}` is left out; it is worth {} and has the cases {}",
            group.name,
            group.points,
            numbers.join(" ")
        ));
    }
}

/// The names of the input and the answer of the test at `index`.
pub fn names(index: usize) -> [String; 2] {
    ["in", "out"].map(|extension| format!("{}.{extension}", index + 1))
}

pub fn add_tests(contents: &Contents<'_>, folder: &str, package: &mut Package) {
    for (index, test) in contents.tests.iter().enumerate() {
        let [input, answer] = names(index);
        package.add(format!("{folder}{input}"), &test.input);
        package.add(format!("{folder}{answer}"), &test.answer);
    }
}
