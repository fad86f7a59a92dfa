//! The solutions that go into a package: the filed ones, and one that is known to be right.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Package;
use super::source::Script;
use crate::base::Result;
use crate::exec::Source;
use crate::problem::{Invocation, Problem};

pub struct Filed {
    /// The folder that the Kattis formats file it under.
    pub folder: &'static str,
    /// The tag that Polygon gives it.
    pub tag: &'static str,
    /// Unlike that of any other solution.
    pub name: String,
    pub program: Program,
}

pub enum Program {
    Script(Script),
    /// Several sources, which only the Kattis formats take.
    Folder(PathBuf),
}

/// What becomes of a solution that fits no folder or tag of the formats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unfiled {
    LeftOut,
    /// In the folder `other`, for a format that demands nothing of its solutions.
    Kept,
}

/// For each thing that a solution may be filed as, its Kattis folder and its Polygon tag.
const FILINGS: [(&[&str], &str, &str); 8] = [
    (&["accepted", "main", "official"], "accepted", "accepted"),
    (
        &["wrong_answer", "wrong-answer", "presentation-error"],
        "wrong_answer",
        "wrong-answer",
    ),
    (
        &["time_limit_exceeded", "time-limit-exceeded"],
        "time_limit_exceeded",
        "time-limit-exceeded",
    ),
    (
        &["run_time_error", "runtime_error"],
        "run_time_error",
        "rejected",
    ),
    (
        &["memory_limit_exceeded", "memory-limit-exceeded"],
        "run_time_error",
        "memory-limit-exceeded",
    ),
    (&["partially_accepted"], "partially_accepted", "rejected"),
    (
        &[
            "brute_force",
            "time-limit-exceeded-or-memory-limit-exceeded",
        ],
        "brute_force",
        "rejected",
    ),
    (
        &["rejected", "output_limit_exceeded"],
        "rejected",
        "rejected",
    ),
];

/// All that can be shipped. The first is the main one, if its folder is `accepted`.
pub fn solutions(problem: &Problem, unfiled: Unfiled, package: &mut Package) -> Result<Vec<Filed>> {
    let main = problem.model.as_ref().or(problem.reference.as_ref());
    let mut all = Vec::new();
    let mut filed: Vec<_> = problem.submissions.iter().collect();
    filed.sort_by_key(|it| {
        (
            !it.is_accepted(),
            Some(&it.source) != main.map(|main| &main.source),
        )
    });
    let has_accepted = filed.first().is_some_and(|it| it.is_accepted());
    let is_main_filed = main.is_some_and(|main| filed.iter().any(|it| it.source == main.source));
    if !has_accepted || problem.model.is_some() && !is_main_filed {
        let script = accepted(problem, package)?;
        all.extend(script.map(|script| ("accepted", "accepted", Program::Script(script))));
    }
    for submission in filed {
        let filed_as = submission
            .expectation
            .as_ref()
            .map_or("", |it| &it.filed_as);
        let filing = FILINGS
            .iter()
            .find(|it| it.0.contains(&filed_as))
            .map(|it| (it.1, it.2));
        let filing = filing.or((unfiled == Unfiled::Kept).then_some(("other", "rejected")));
        let invocation = Invocation {
            source: submission.source.clone(),
            args: Vec::new(),
        };
        let program = match (&submission.source, Script::read(&invocation, problem)?) {
            _ if filing.is_none() => Err("the format cannot say what it must get".into()),
            (Source::File(path), _)
                if problem
                    .setup
                    .programs
                    .get(path)
                    .is_some_and(|it| !it.graders.is_empty()) =>
            {
                Err("it needs a grader of its own".into())
            }
            (_, Ok(script)) => Ok(Program::Script(script)),
            (Source::File(path), Err(_)) if path.is_dir() => Ok(Program::Folder(path.clone())),
            (_, Err(cause)) => Err(cause),
        };
        match program {
            Ok(program) => all.extend(filing.map(|(folder, tag)| (folder, tag, program))),
            Err(cause) => package.note(format!("{} is left out: {cause}", submission.name)),
        }
    }
    let mut taken = HashSet::new();
    let named = all.into_iter().map(|(folder, tag, program)| {
        let (stem, extension) = match &program {
            Program::Script(script) => (script.stem.clone(), format!(".{}", script.extension)),
            Program::Folder(path) => (super::source::safe_stem(path), String::new()),
        };
        let mut name = format!("{stem}{extension}");
        for number in 2.. {
            if taken.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{stem}_{number}{extension}");
        }
        Filed {
            folder,
            tag,
            name,
            program,
        }
    });
    Ok(named.collect())
}

/// The solution that a judge can check the package with: the model, or else the reference.
fn accepted(problem: &Problem, package: &mut Package) -> Result<Option<Script>> {
    let script = match (
        problem.model.as_ref().or(problem.reference.as_ref()),
        problem.builtin(),
    ) {
        (Some(solution), _) => Script::read(solution, problem)?,
        (None, Some(builtin)) => Ok(Script::cpp("accepted", builtin.accepted.into())),
        (None, None) => Err("the problem names no `model` or `reference`".into()),
    };
    match &script {
        Err(cause) => package.note(format!("there is no accepted solution: {cause}")),
        Ok(_) if problem.model.is_none() && problem.reference.is_some() => package.note(
            "the accepted solution is the reference; name a `model` if that is too slow for the time limit",
        ),
        Ok(_) => {}
    }
    Ok(script.ok())
}
