//! The problem package format of Kattis and the ICPC: legacy and 2025-09, with DOMjudge's additions.

mod data;
mod generators;
mod groups;
mod programs;
mod settings;
mod submissions;

use std::time::Duration;

use serde_json::Value;

use super::folder::{Folder, blank_problem, read_text};
use crate::base::Result;
use crate::compare::Protocol;
use crate::exec::Dialect;
use crate::problem::Problem;
use crate::problem::package::{Margins, PackageFormat};
use settings::Metadata;

const METADATA: &str = "problem.yaml";
const INI: &str = "domjudge-problem.ini";

/// What `type` and `validation` say of a problem.
#[derive(Default)]
struct Kind {
    is_scored: bool,
    is_interactive: bool,
    is_multi_pass: bool,
    has_checker: bool,
}

pub fn load(folder: &mut Folder) -> Result<Problem> {
    let metadata: Metadata = folder.yaml(&folder.path(METADATA))?;
    let version = metadata.problem_format_version.as_deref();
    let is_legacy = match version.unwrap_or("legacy") {
        "legacy" | "legacy-icpc" => true,
        "2025-09" | "2023-07-draft" | "2023-07" => false,
        other => return Err(folder.unsupported(METADATA, format!("the format version `{other}`"))),
    };
    // Packages in the draft of 2023 still score and file their solutions in the legacy way.
    let has_modern_files = [
        "data/secret/test_group.yaml",
        "submissions/submissions.yaml",
    ]
    .iter()
    .any(|file| folder.path(file).exists());
    if version == Some("2025-09") || !is_legacy && has_modern_files {
        folder.package.format = PackageFormat::Kattis2025;
    }
    let kind = kind(folder, &metadata)?;
    let mut problem = blank_problem();
    problem.title = match &metadata.name {
        Value::Object(names) => names.get("en").or(names.values().next()).map(text),
        Value::Null => None,
        name => Some(text(name)),
    }
    .unwrap_or_default();
    problem.checker_protocol = Protocol::Kattis;
    problem.setup.dialect = Dialect::Kattis;
    if kind.is_multi_pass {
        problem.passes = metadata.limits.validation_passes.unwrap_or(2);
    }
    limits(folder, &metadata, is_legacy, &mut problem)?;
    let constants = programs::Constants::of(&metadata.constants);
    constants.substitute(folder)?;
    let validators = programs::jury(folder, &kind, is_legacy, &mut problem)?;
    let is_generated = folder.path(generators::FILE).exists() && !data::has_secret_cases(folder);
    let plan = is_generated.then(|| generators::plan(folder, &constants, &mut problem));
    data::load(
        folder,
        &metadata,
        &kind,
        &validators,
        plan.transpose()?,
        &mut problem,
    )?;
    folder.package.has_answers_as_outputs = metadata.ans_is_output.unwrap_or(true);
    submissions::load(folder, &mut problem)?;
    if !metadata.languages.is_null() && metadata.languages != "all" {
        folder.leave_unverified(METADATA, "`languages` is not enforced");
    }
    Ok(problem)
}

/// A scalar as it was written.
fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

/// The items of a sequence, or the words of a string.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(text).collect(),
        other => text(other).split_whitespace().map(String::from).collect(),
    }
}

fn kind(folder: &Folder, metadata: &Metadata) -> Result<Kind> {
    let mut kind = Kind::default();
    for (key, value) in [
        ("type", &metadata.kind),
        ("validation", &metadata.validation),
    ] {
        for word in words(value) {
            match (key, word.as_str()) {
                ("type", "pass-fail") | ("validation", "default" | "score") => {}
                ("type", "scoring") => kind.is_scored = true,
                ("validation", "custom") => kind.has_checker = true,
                (_, "interactive") => kind.is_interactive = true,
                (_, "multi-pass") => kind.is_multi_pass = true,
                _ => return Err(folder.unsupported(METADATA, format!("`{key}: {word}`"))),
            }
        }
    }
    kind.has_checker |= kind.is_interactive || kind.is_multi_pass;
    Ok(kind)
}

fn limits(
    folder: &mut Folder,
    metadata: &Metadata,
    is_legacy: bool,
    problem: &mut Problem,
) -> Result<()> {
    let limits = &metadata.limits;
    problem.memory_limit = folder.size(METADATA, "memory", limits.memory.unwrap_or(2048.0))?;
    problem.output_limit = Some(folder.size(METADATA, "output", limits.output.unwrap_or(8.0))?);
    let stated = stated_time_limit(folder, limits.time_limit, problem)?;
    let step = folder.seconds(
        METADATA,
        "time_resolution",
        limits.time_resolution.unwrap_or(1.0),
    )?;
    let (multipliers, usual) = (
        &limits.time_multipliers,
        if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) },
    );
    let accepted = multipliers.ac_to_time_limit.or(limits.time_multiplier);
    let too_slow = multipliers.time_limit_to_tle.or(limits.time_safety_margin);
    let margins = Margins {
        accepted: accepted.unwrap_or(usual.0),
        too_slow: too_slow.unwrap_or(usual.1),
        derived_in_steps_of: stated.is_none().then_some(step),
    };
    if ![margins.accepted, margins.too_slow]
        .iter()
        .all(|it| (1.0..=1000.0).contains(it))
    {
        return Err(folder.mistake(METADATA, "a time multiplier must be from 1 to 1000"));
    }
    problem.time_limit = stated.unwrap_or(Margins::WHILE_UNKNOWN);
    folder.package.margins = Some(margins);
    if limits.code.is_some() {
        folder.leave_unverified(METADATA, "the limit on `code` size is not enforced");
    }
    Ok(())
}

/// The time limit in `problem.yaml` or in either of DOMjudge's files, which must agree.
fn stated_time_limit(
    folder: &Folder,
    in_metadata: Option<f64>,
    problem: &mut Problem,
) -> Result<Option<Duration>> {
    let mut stated: Vec<_> = in_metadata
        .iter()
        .map(|it| (METADATA, it.to_string()))
        .collect();
    if folder.path(".timelimit").exists() {
        stated.push((".timelimit", read_text(&folder.path(".timelimit"))?));
    }
    let ini = match folder.path(INI) {
        path if path.exists() => read_text(&path)?,
        _ => String::new(),
    };
    for line in ini.split(['\n', '\r']).map(str::trim) {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let value = value.trim().trim_matches(['"', '\'']);
        match key.trim() {
            "timelimit" => stated.push((INI, value.into())),
            "name" if problem.title.is_empty() => problem.title = value.into(),
            "name" | "probid" | "externalid" | "short-name" | "color" | "points"
            | "allow_submit" | "allow_judge" => {}
            _ if line.is_empty() || line.starts_with([';', '#']) => {}
            "special_run" | "special_compare" | "special_compare_args" if value.is_empty() => {}
            other => return Err(folder.unsupported(INI, format!("`{other}`"))),
        }
    }
    let mut agreed: Option<(&str, Duration)> = None;
    for (file, seconds) in stated {
        let limit = folder.seconds(file, "time_limit", seconds)?;
        if let Some((other, earlier)) = agreed.filter(|(_, earlier)| *earlier != limit) {
            let cause = format!("the time limit is {limit:?} here, but {earlier:?} in {other}");
            return Err(folder.mistake(file, cause));
        }
        agreed = Some((file, limit));
    }
    Ok(agreed.map(|(_, limit)| limit))
}
