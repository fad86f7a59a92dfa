//! How the groups of a Kattis package score, in the legacy format and in 2025-09.

use std::path::Path;

use serde_json::Value;

use super::settings::{GroupSettings, Metadata};
use super::{text, words};
use crate::base::Result;
use crate::problem::load::folder::Folder;
use crate::problem::package::PackageFormat;
use crate::problem::scoring::{Aggregation, Member, TestGroup, VerdictRule};

pub struct Rules<'a> {
    pub folder: &'a Folder,
    pub metadata: &'a Metadata,
}

impl Rules<'_> {
    pub fn group(
        &self,
        name: &str,
        settings: &GroupSettings,
        members: Vec<Member>,
    ) -> Result<TestGroup> {
        let mut group = TestGroup {
            name: name.into(),
            members,
            ..TestGroup::default()
        };
        let worth = match self.folder.package.format == PackageFormat::Kattis2025 {
            true => score_as_2025(&mut group, settings),
            false => self.score_as_legacy(&mut group, settings),
        };
        let worth =
            worth.map_err(|cause| self.folder.mistake(Path::new("data").join(name), cause))?;
        for member in &mut group.members {
            if let Member::Case(_, points) = member {
                *points = worth;
            }
        }
        Ok(group)
    }

    /// Sets how `group` scores, and gives what each of its own cases is worth.
    fn score_as_legacy(
        &self,
        group: &mut TestGroup,
        settings: &GroupSettings,
    ) -> Result<f64, String> {
        let overrides = &self.metadata.grading;
        let on_reject = overrides.on_reject.as_ref().or(settings.on_reject.as_ref());
        group.stops_at_failure = match on_reject.map_or("break", String::as_str) {
            "break" | "first_error" => true,
            "continue" | "grade" | "worst_error" => false,
            other => return Err(format!("`on_reject: {other}` is not supported")),
        };
        let range = overrides.range.as_ref().or(settings.range.as_ref());
        let range = range.map_or_else(Vec::new, words);
        let best = if overrides.objective.as_deref() == Some("min") {
            range.first()
        } else {
            range.last()
        };
        group.points = best
            .and_then(|best| best.parse().ok())
            .filter(|best: &f64| best.is_finite());
        let flags = settings.grader_flags.as_ref().map_or_else(Vec::new, words);
        match settings.grading.as_deref().unwrap_or("default") {
            "default" => default_grader(group, &flags)?,
            "custom" if self.folder.package.grader.is_some() => group.grader_flags = Some(flags),
            "custom" => return Err("`grading: custom` needs a program in graders/".into()),
            other => return Err(format!("`grading: {other}` is not supported")),
        }
        let rejected = overrides
            .reject_score
            .as_ref()
            .or(settings.reject_score.as_ref());
        group.reject_score = rejected.map_or(Ok(0.0), |it| number("reject_score", it))?;
        let accepted = overrides
            .accept_score
            .as_ref()
            .or(settings.accept_score.as_ref());
        accepted.map_or(Ok(1.0), |it| number("accept_score", it))
    }
}

fn default_grader(group: &mut TestGroup, flags: &[String]) -> Result<(), String> {
    group.verdict_rule = VerdictRule::WorstFailure;
    for flag in flags {
        match flag.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
            "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
            "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
            "accept_if_any_accepted" => group.accepts_any = true,
            "ignore_sample" => {
                if let [Member::Group(sample), _] = group.members.as_mut_slice() {
                    sample.is_ignored = sample.name == "sample";
                    // The range that it inherits from `data` is not what it is worth.
                    sample.points = sample.points.filter(|_| !sample.is_ignored);
                }
            }
            other => return Err(format!("the grader flag `{other}` is not supported")),
        }
    }
    Ok(())
}

/// Sets how `group` scores, and gives what each of its own cases is worth.
fn score_as_2025(group: &mut TestGroup, settings: &GroupSettings) -> Result<f64, String> {
    let (points, aggregation) = match group.name.as_str() {
        "" => {
            let secret = group.all().into_iter().find(|it| it.name == "secret");
            group.points = secret.and_then(|secret| secret.points);
            return Ok(0.0);
        }
        "sample" => (Some(0.0), "pass-fail"),
        "secret" => (Some(100.0), "sum"),
        _ => (None, "pass-fail"),
    };
    if settings.accept_score.is_some()
        || settings.grader_flags.is_some()
        || settings.grading.is_some()
    {
        return Err(
            "the legacy keys for scoring are not supported in this version of the format".into(),
        );
    }
    group.points = match &settings.max_score {
        None => points,
        Some(stated) if stated == "unbounded" => None,
        Some(stated) => Some(number("max_score", stated)?),
    };
    group.aggregation = match settings.score_aggregation.as_deref().unwrap_or(aggregation) {
        "pass-fail" => Aggregation::AllOrNothing,
        "sum" => Aggregation::Sum,
        "min" => Aggregation::Min,
        other => return Err(format!("`score_aggregation: {other}` is not supported")),
    };
    group.requires = words(&settings.require_pass);
    let shares = if group.aggregation == Aggregation::Sum {
        group.members.len()
    } else {
        1
    };
    Ok(group.points.unwrap_or(0.0) / shares as f64)
}

fn number(key: &str, value: &Value) -> Result<f64, String> {
    let number = text(value).parse().ok().filter(|it: &f64| it.is_finite());
    number.ok_or_else(|| format!("`{key}` is {value}, not a number"))
}
