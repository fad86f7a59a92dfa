//! A Kattis time limit: deriving it from the filed solutions, and checking its margins.

use std::fs;
use std::ops::ControlFlow::Break;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::text::escape_line;
use crate::base::{Result, files, units};
use crate::commands::suite::{Build, Row, SuiteOptions, Table};
use crate::exec::Start;
use crate::judge::{Judge, Verdict};
use crate::problem::package::{Margins, Submission, cache_folder};
use crate::problem::{Bound, Requirement};

/// The limit when no solution that it should follow from can be run. It is DOMjudge's default.
const FALLBACK: Duration = Duration::from_secs(10);

/// The margins, if the limit is to be derived: neither the package nor the user states one.
fn deriving(judge: &Judge) -> Option<Margins> {
    let margins = judge.problem().package.as_ref()?.margins?;
    (margins.derived_in_steps_of.is_some() && !judge.has_time_limit_flag()).then_some(margins)
}

/// Where a derived limit is kept until the package changes.
fn record(judge: &Judge) -> Result<PathBuf> {
    let package = judge.problem().package.iter();
    let fingerprint: String = package.map(|it| it.fingerprint.as_str()).collect();
    Ok(cache_folder(fingerprint.as_bytes())?.join("time-limit"))
}

/// Gives a package that states no time limit the one derived earlier, or else derives it.
pub fn settle_time_limit(judge: &mut Judge) -> Result<()> {
    if deriving(judge).is_none() {
        return Ok(());
    }
    let recorded = fs::read_to_string(record(judge)?).ok();
    match recorded.and_then(|text| units::duration(&text).ok()) {
        Some(limit) => judge.oracle.problem.time_limit = limit,
        None => drop(derive(judge, false)?),
    }
    Ok(())
}

/// Judges the solutions that bound the time limit from below, and sets it. Nothing if it is stated.
pub fn derive(judge: &mut Judge, keeps_stderr: bool) -> Result<Option<Table>> {
    let Some(margins) = deriving(judge) else {
        return Ok(None);
    };
    let mut bounding = judge.problem().submissions.clone();
    bounding.retain(|it| it.bounds(Bound::Lower).next().is_some());
    // One that may time out on some cases is run only on the others, as the limit is a long one so far.
    let (whole, partly): (Vec<_>, Vec<_>) = (bounding.into_iter())
        .partition(|it| it.bounds(Bound::Lower).any(|rule| rule.scope.is_none()));
    let cases = judge.problem().cases(None)?;
    let mut table = SuiteOptions {
        keeps_stderr,
        ..SuiteOptions::new(&whole, &cases)
    }
    .run(judge)?;
    let mut slowest = slowest_run(&whole, &table).map(|(time, _)| time);
    for submission in partly.chunks(1) {
        let mut covered = cases.clone();
        covered.retain(|case| {
            submission[0]
                .bounds(Bound::Lower)
                .any(|it| it.covers(&case.name))
        });
        let table = SuiteOptions::new(submission, &covered).run(judge)?;
        slowest = slowest.max(slowest_run(submission, &table).map(|(time, _)| time));
    }
    let limit = match slowest.and_then(|time| margins.derive(time).zip(Some(time))) {
        Some((limit, time)) => {
            judge.events().remark(&format!(
                "The time limit is {limit:?}, derived from a slowest run of {:.2}s.",
                time.as_secs_f64()
            ));
            files::replace(&record(judge)?, limit.as_secs_f64().to_string().as_bytes())?;
            limit
        }
        None => {
            judge.events().notice(format!(
                "the package states no time limit, and no accepted solution can be run to derive one; using {FALLBACK:?}"
            ));
            FALLBACK
        }
    };
    judge.oracle.problem.time_limit = limit;
    for row in &mut table.rows {
        if let Build::Ready { limits, .. } = &mut row.build {
            limits.cpu = limit;
        }
    }
    Ok(Some(table))
}

fn row_of<'a>(submission: &Submission, table: &'a Table) -> Option<&'a Row> {
    let row = table
        .rows
        .iter()
        .find(|row| row.solution == submission.name);
    row.filter(|row| matches!(row.build, Build::Ready { .. }) && row.obstacle().is_none())
}

/// The slowest finished run of those that the limit must be well above, with its solution's name.
fn slowest_run<'a>(submissions: &'a [Submission], table: &Table) -> Option<(Duration, &'a str)> {
    let slowest = |submission: &'a Submission| {
        let runs = row_of(submission, table)?.judged().filter(|(case, cell)| {
            let name = &table.cases[*case].name;
            cell.verdict != Verdict::TimeLimit
                && submission.bounds(Bound::Lower).any(|it| it.covers(name))
        });
        Some((
            runs.map(|(_, cell)| cell.usage.cpu).max()?,
            submission.name.as_str(),
        ))
    };
    submissions.iter().filter_map(slowest).max()
}

/// Each way in which the time limit is too close to the time of a filed solution.
pub fn missed_margins(judge: &Judge, table: &Table) -> Result<Vec<String>> {
    let problem = judge.problem();
    let margins = problem.package.as_ref().and_then(|it| it.margins);
    let Some(margins) = margins.filter(|_| !judge.has_time_limit_flag()) else {
        return Ok(Vec::new());
    };
    let (limit, mut missed) = (problem.time_limit, Vec::new());
    let mut miss = |name: &str, time: Duration, need: String| {
        let (name, time) = (escape_line(name), time.as_secs_f64());
        missed.push(format!(
            "{name} takes {time:.2}s, and the time limit of {limit:?} {need}"
        ));
    };
    // A derived limit has this margin by its making, even if a later run is a little slower.
    if let Some((time, name)) = slowest_run(&problem.submissions, table)
        && margins.derived_in_steps_of.is_none()
        && time.mul_f64(margins.accepted) > limit
    {
        miss(
            name,
            time,
            format!("should be at least {} times that", margins.accepted),
        );
    }
    let extended = limit.mul_f64(margins.too_slow);
    for submission in &problem.submissions {
        for rule in submission.bounds(Bound::Upper) {
            if let Some(time) = time_below(extended, judge, submission, rule, table)? {
                miss(
                    &submission.name,
                    time,
                    format!("should be exceeded {} times over", margins.too_slow),
                );
            }
        }
    }
    Ok(missed)
}

/// The time of a solution that exceeds the limit, unless it also exceeds the limit `extended`.
fn time_below(
    extended: Duration,
    judge: &Judge,
    submission: &Submission,
    rule: &Requirement,
    table: &Table,
) -> Result<Option<Duration>> {
    let Some(row) = row_of(submission, table) else {
        return Ok(None);
    };
    let is_slow = |case: usize| {
        row.cells[case]
            .as_ref()
            .map(|cell| cell.verdict == Verdict::TimeLimit)
    };
    let covered = (0..table.cases.len()).filter(|case| rule.covers(&table.cases[*case].name));
    // The cases on which it timed out come first, and then those that were never run.
    let mut suspects: Vec<_> = covered
        .filter(|case| is_slow(*case) != Some(false))
        .collect();
    suspects.sort_by_key(|case| is_slow(*case).is_none());
    let has_shown_it = |case: &usize| {
        row.cells[*case]
            .as_ref()
            .is_some_and(|it| it.usage.cpu >= extended)
    };
    if suspects.first().is_none_or(|case| is_slow(*case).is_none())
        || suspects.iter().any(has_shown_it)
    {
        return Ok(None);
    }
    let solution = judge.build(&submission.source)?.with_time_limit(extended);
    let mut slowest = Duration::ZERO;
    // One at a time, since the first is likely to settle it.
    for case in suspects {
        let open = |_| {
            let verified = judge.oracle.verify(&table.cases[case])?.ok();
            verified
                .map(|it| Ok((solution.clone(), judge.oracle.open(&it)?)))
                .transpose()
        };
        let run = judge.matrix(1, Start::Cold, open, |_, judgement| {
            Ok(Break((judgement.verdict, judgement.usage.cpu)))
        })?;
        match run {
            Some((Verdict::TimeLimit, _)) => return Ok(None),
            Some((_, time)) => slowest = slowest.max(time),
            None => {}
        }
    }
    Ok(Some(slowest))
}
