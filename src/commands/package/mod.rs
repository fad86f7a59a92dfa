//! Working with a judge's package: getting it ready to judge with, and verifying it.

mod grader;
mod missing;
mod time_limit;
mod verify;

use std::sync::Arc;

use walkdir::WalkDir;

use super::suite::{SuiteOptions, Table};
use crate::base::{Error, Result, Shard};
use crate::exec::Source;
use crate::judge::Judge;
use crate::problem::package::Submission;
use crate::problem::{Invocation, Problem};
pub use time_limit::settle_time_limit;
pub use verify::verify;

/// Makes the tests that the problem's package leaves out, and builds its grader.
pub fn prepare(judge: &mut Judge) -> Result<()> {
    mark_unknown_languages(judge);
    let oracle = &mut judge.oracle;
    let Some(package) = oracle.problem.package.clone() else {
        return Ok(());
    };
    missing::make_missing_tests(oracle, &package)?;
    if let (Some(program), Some(package)) = (oracle.jury.grader.take(), &mut oracle.problem.package)
    {
        let grader = grader::grader(program)?;
        Arc::make_mut(package).scoring.grader = Some(grader);
    }
    Ok(())
}

/// Marks the problem's own solutions that are in a language which is not in the table.
fn mark_unknown_languages(judge: &mut Judge) {
    let mut submissions = std::mem::take(&mut judge.oracle.problem.submissions);
    for submission in &mut submissions {
        if let Source::File(path) = &submission.source {
            let mut files = WalkDir::new(path).follow_links(true).into_iter().flatten();
            let is_script = path.is_file()
                && path
                    .extension()
                    .is_some_and(|it| it == "sh" || it == "bash");
            if !path.exists() {
                submission.obstacle = Some("its file is missing".into());
            } else if !is_script && !files.any(|file| judge.builder().is_source(file.path())) {
                submission
                    .obstacle
                    .get_or_insert("its language is not in the table of languages".into());
            }
        }
    }
    judge.oracle.problem.submissions = submissions;
}

/// Judges the problem's own solutions, in place of those in `options`. If the time limit follows
/// from some of them, those go first.
pub fn judge_own(judge: &mut Judge, options: SuiteOptions<'_>) -> Result<Table> {
    let mut rest = judge.problem().submissions.clone();
    let is_whole = options.shard == Shard::WHOLE
        && options.only.is_none()
        && judge.problem().package.as_ref().is_some_and(|it| {
            it.cases
                .iter()
                .map(|case| &case.input)
                .eq(options.cases.iter().map(|case| &case.input))
        });
    let first = match is_whole {
        true => time_limit::derive(judge, options.keeps_stderr)?,
        false => settle_time_limit(judge).map(|()| None)?,
    };
    let first = first.map_or_else(Vec::new, |table| table.rows);
    rest.retain(|it| first.iter().all(|row| row.solution != it.name));
    let mut table = SuiteOptions {
        submissions: &rest,
        ..options
    }
    .run(judge)?;
    table.rows.splice(0..0, first);
    Ok(table)
}

/// Gives each of `named` that is one of the problem's own solutions what the problem says of it.
pub fn recognise(problem: &Problem, named: &mut [Submission]) {
    let real = |submission: &Submission| dunce::canonicalize(&submission.name).ok();
    for submission in named {
        let place = real(submission);
        if let Some(own) = problem
            .submissions
            .iter()
            .find(|own| place.is_some() && real(own) == place)
        {
            *submission = Submission {
                name: submission.name.clone(),
                ..own.clone()
            };
        }
    }
}

/// Makes sure that a package's answers come from none of the solutions `named`, if another can give them.
pub fn choose_reference(problem: &mut Problem, named: &[Source]) {
    let real = |source: &Source| match source {
        Source::File(path) => dunce::canonicalize(path).ok(),
        Source::Command(_) => None,
    };
    let is_named =
        |source: &Source| real(source).is_some() && named.iter().any(|it| real(it) == real(source));
    let mut others = problem
        .submissions
        .iter()
        .filter(|it| it.is_accepted() && !is_named(&it.source));
    if problem.package.is_some()
        && problem
            .reference
            .as_ref()
            .is_some_and(|it| is_named(&it.source))
        && let Some(other) = others.next()
    {
        problem.reference = Some(Invocation {
            source: other.source.clone(),
            args: Vec::new(),
        });
    }
}

/// The package's accepted solutions, apart from the one that gives the answers.
pub fn other_accepted(judge: &Judge) -> Result<Vec<Source>> {
    let problem = judge.problem();
    let reference = problem.reference.as_ref().map(|it| &it.source);
    let accepted = problem.submissions.iter().filter(|it| it.is_accepted());
    let others: Vec<_> = (accepted.map(|it| it.source.clone()))
        .filter(|source| Some(source) != reference)
        .collect();
    if others.is_empty() {
        return Err(Error::Input(
            "which solution? The package has no second accepted one to compare with its first"
                .into(),
        ));
    }
    Ok(others)
}
