//! The example submissions of a Kattis package, and what each must get.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value, json};

use super::{text, words};
use crate::base::{Blob, Result};
use crate::exec::{ProgramSetup, Source};
use crate::problem::Verdict::{self, *};
use crate::problem::load::folder::{Folder, children, has_extension, is_program, name_of};
use crate::problem::package::{PackageFormat, Submission};
use crate::problem::{Bound, Expectation, Invocation, Problem, Requirement};

const RULES: &str = "submissions/submissions.yaml";

/// One entry of `submissions.yaml`.
struct Entry {
    submissions: GlobMatcher,
    requirements: Vec<Requirement>,
    language: Option<String>,
    entry_point: Option<String>,
    is_model: bool,
}

pub fn load(folder: &mut Folder, problem: &mut Problem) -> Result<()> {
    let is_modern = folder.package.format == PackageFormat::Kattis2025;
    let entries = if is_modern {
        entries(folder)?
    } else {
        Vec::new()
    };
    let mut places = children(&folder.programs.join("submissions"))?;
    places.sort_by_key(|place| !place.ends_with("accepted"));
    // The solution that `generators.yaml` names gives the answers, whatever else is the model.
    let (named, mut model) = (problem.reference.take(), None);
    for place in places {
        let filed_as = name_of(&place);
        for path in children(&place)?.into_iter().filter(|it| is_program(it)) {
            let names = [filed_as.clone(), format!("{filed_as}/{}", name_of(&path))];
            let is_meant = |entry: &&Entry| names.iter().any(|it| entry.submissions.is_match(it));
            let matching: Vec<_> = entries.iter().filter(is_meant).collect();
            let stated = matching.iter().flat_map(|entry| entry.requirements.clone());
            let mut requirements: Vec<_> = stated.collect();
            let head = head_of(&path)?;
            if requirements.is_empty() {
                let commented = expected_results(&head).map_err(|it| folder.mistake(&path, it))?;
                requirements = legacy(&filed_as, commented, folder.package.scoring.has_points);
            }
            let expectation = Expectation {
                filed_as: filed_as.clone(),
                requirements,
            };
            let mut submission = folder.submission(&path, expectation);
            let setup = ProgramSetup {
                entry: matching.iter().find_map(|it| it.entry_point.clone()),
                language: matching
                    .iter()
                    .find_map(|it| it.language.as_deref().map(language)),
                ..ProgramSetup::default()
            };
            let first_line = head.lines().next().unwrap_or_default();
            if first_line.starts_with("#!") && first_line.contains("python2")
                || has_extension(&path, &["py2"])
                || setup.language.as_deref() == Some("python2")
            {
                submission.obstacle = Some("it is in Python 2".into());
            }
            if matching.iter().any(|entry| entry.is_model) {
                model = Some(path.clone());
            }
            problem.setup.programs.insert(path, setup);
            problem.submissions.push(submission);
        }
    }
    folder.package.names_main_solution = named.is_some() || model.is_some();
    let model = model.or_else(|| quickest_language(&problem.submissions));
    problem.reference = named.or(model.map(Invocation::file));
    if !problem.submissions.iter().any(|it| {
        it.expectation
            .as_ref()
            .is_some_and(|it| it.filed_as == "accepted")
    }) {
        folder.add_fault("submissions/accepted", "there is no accepted solution");
    }
    Ok(())
}

/// The accepted solution whose language is likeliest to be fast, and installed.
fn quickest_language(submissions: &[Submission]) -> Option<PathBuf> {
    const ORDER: [&[&str]; 3] = [&["cpp", "cc", "cxx", "c"], &["java"], &["py", "py3"]];
    let right = submissions.iter().filter(|it| it.is_accepted());
    let paths = right.filter_map(|submission| match &submission.source {
        Source::File(path) => Some(path),
        Source::Command(_) => None,
    });
    let rank = |path: &&PathBuf| {
        ORDER
            .iter()
            .take_while(|it| !has_extension(path, it))
            .count()
    };
    paths.min_by_key(rank).cloned()
}

/// Our name for a language code of the format.
fn language(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        other => other,
    }
    .into()
}

/// The start of a program's sources, where a `#!` line or DOMjudge's comment would be.
fn head_of(path: &Path) -> Result<String> {
    let sources = if path.is_dir() {
        children(path)?
    } else {
        vec![path.to_owned()]
    };
    let mut head = String::new();
    for source in sources.iter().filter(|it| it.is_file()) {
        head += &String::from_utf8_lossy(&Blob::open(source)?.head(1 << 16)?);
    }
    Ok(head)
}

/// The verdicts that DOMjudge's `@EXPECTED_RESULTS@:` comment allows.
fn expected_results(source: &str) -> Result<Vec<Verdict>, String> {
    let source = source.to_ascii_uppercase();
    let Some((_, rest)) = source.split_once("@EXPECTED_RESULTS@:") else {
        return Ok(Vec::new());
    };
    let listed = rest.lines().next().unwrap_or_default().split(',');
    let mut verdicts = Vec::new();
    for word in listed.map(|it| it.trim_matches(|it: char| !it.is_ascii_alphabetic())) {
        verdicts.extend_from_slice(match word.replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => &[Accepted],
            "WRONG-ANSWER" | "NO-OUTPUT" => &[WrongAnswer],
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
            "RUN-ERROR" | "RUN-TIME-ERROR" => &[RuntimeError, MemoryLimit],
            "OUTPUT-LIMIT" => &[OutputLimit],
            "COMPILER-ERROR" => &[CompileError],
            _ => return Err(format!("the expected result `{word}` is not supported")),
        });
    }
    Ok(verdicts)
}

/// The legacy format goes by the verdict of the whole submission alone.
fn legacy(filed_as: &str, commented: Vec<Verdict>, has_points: bool) -> Vec<Requirement> {
    let (overall, bound) = match filed_as {
        "accepted" => (vec![Accepted], Some(Bound::Lower)),
        "partially_accepted" => (vec![Accepted], None),
        "wrong_answer" => (vec![WrongAnswer], None),
        "time_limit_exceeded" => (vec![TimeLimit], Some(Bound::Upper)),
        "run_time_error" => (vec![RuntimeError, MemoryLimit], None),
        _ if !commented.is_empty() => (commented, None),
        other => {
            return Expectation::of_folder(other)
                .unwrap_or_default()
                .requirements;
        }
    };
    vec![Requirement {
        overall,
        bound,
        is_lenient: has_points,
        is_partial: filed_as == "partially_accepted",
        ..Requirement::default()
    }]
}

/// The entries of `submissions.yaml`, laid over those that the format defines.
fn entries(folder: &mut Folder) -> Result<Vec<Entry>> {
    let mut all = json!({
        "accepted": { "permitted": ["AC"] },
        "rejected": { "required": ["RTE", "TLE", "WA"] },
        "wrong_answer": { "permitted": ["AC", "WA"], "required": ["WA"] },
        "time_limit_exceeded": { "permitted": ["AC", "TLE"], "required": ["TLE"] },
        "run_time_error": { "permitted": ["AC", "RTE"], "required": ["RTE"] },
        "brute_force": { "permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"] },
    });
    let stated: Map<String, Value> = folder.yaml(&folder.path(RULES))?;
    for (pattern, keys) in stated {
        for (key, value) in keys.as_object().into_iter().flatten() {
            all[&pattern][key] = value.clone();
        }
    }
    let mut entries = Vec::new();
    for (pattern, keys) in all.as_object().into_iter().flatten() {
        let has_message = |keys: &Value| keys.get("message").is_some();
        if has_message(keys)
            || keys
                .as_object()
                .is_some_and(|it| it.values().any(has_message))
        {
            folder.leave_unverified(
                RULES,
                format!("the `message` of {pattern} is not looked for"),
            );
        }
        entries.push(
            entry(pattern, keys).map_err(|it| folder.mistake(RULES, format!("{pattern}: {it}")))?,
        );
    }
    Ok(entries)
}

fn entry(pattern: &str, keys: &Value) -> Result<Entry, String> {
    let mut requirements = vec![requirement(None, keys)?];
    for (key, value) in keys.as_object().into_iter().flatten() {
        if is_scope(key, value) {
            requirements.push(requirement(Some(glob(key)?), value)?);
        }
    }
    Ok(Entry {
        submissions: glob(pattern)?,
        requirements,
        language: keys.get("language").map(text),
        entry_point: keys.get("entrypoint").map(text),
        is_model: keys["model_solution"] == true,
    })
}

/// Whether a key names cases, and not a setting.
fn is_scope(key: &str, value: &Value) -> bool {
    value.is_object() && key != "authors"
}

fn requirement(scope: Option<GlobMatcher>, keys: &Value) -> Result<Requirement, String> {
    let mut rule = Requirement {
        scope,
        ..Requirement::default()
    };
    for (key, value) in keys.as_object().into_iter().flatten() {
        match key.as_str() {
            "permitted" => rule.permitted = verdicts(value)?,
            "required" => rule.required = verdicts(value)?,
            "score" => {
                let ends: Result<Vec<f64>, _> = words(value).iter().map(|it| it.parse()).collect();
                rule.score = match ends.as_deref() {
                    Ok([exactly]) => Some(*exactly..=*exactly),
                    Ok([low, high]) => Some(*low..=*high),
                    _ => return Err("`score` must be a number, or a list of two".into()),
                };
            }
            "use_for_time_limit" | "message" | "language" | "entrypoint" | "authors"
            | "model_solution" => {}
            _ if rule.scope.is_none() && is_scope(key, value) => {}
            other => return Err(format!("`{other}` is not supported")),
        }
    }
    match keys.get("use_for_time_limit").map(text).as_deref() {
        Some("false") => {}
        Some("lower") => {
            rule.bound = Some(Bound::Lower);
            if rule.permitted.is_empty() {
                rule.permitted = verdicts(&json!(["AC", "WA", "RTE"]))?;
            }
        }
        Some("upper") => (rule.bound, rule.required) = (Some(Bound::Upper), vec![TimeLimit]),
        None | Some("true") if rule.required == [TimeLimit] => rule.bound = Some(Bound::Upper),
        None | Some("true") => {
            let must_finish = !rule.permitted.is_empty() && !rule.permitted.contains(&TimeLimit);
            rule.bound = must_finish.then_some(Bound::Lower);
        }
        Some(other) => return Err(format!("`use_for_time_limit: {other}` is not supported")),
    }
    Ok(rule)
}

fn verdicts(listed: &Value) -> Result<Vec<Verdict>, String> {
    let mut verdicts = Vec::new();
    for code in words(listed) {
        verdicts.extend_from_slice(match code.as_str() {
            "AC" => &[Accepted],
            "WA" => &[WrongAnswer],
            "TLE" => &[TimeLimit],
            "RTE" => &[RuntimeError, MemoryLimit, OutputLimit],
            other => {
                return Err(format!(
                    "the verdict `{other}` is none of AC, WA, TLE and RTE"
                ));
            }
        });
    }
    Ok(verdicts)
}

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let pattern = pattern.replace(' ', "");
    let built = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    Ok(built.map_err(|error| error.to_string())?.compile_matcher())
}
