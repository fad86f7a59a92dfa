//! A task in the `italy_yaml` format of CMS.

use std::path::PathBuf;

use regex_lite::Regex;
use serde_json::{Map, Value};

use super::folder::{
    Folder, MAX_CASES, Supply, blank_problem, children, has_extension, is_program, read_text,
    stem_of,
};
use crate::base::Result;
use crate::compare::Protocol;
use crate::exec::interaction::Wiring;
use crate::problem::cases::CaseFlags;
use crate::problem::package::PackageFormat;
use crate::problem::scoring::{Aggregation, Scoring, TestGroup};
use crate::problem::{Expectation, Invocation, Problem, Requirement};

const TASK: &str = "task.yaml";
const GEN: &str = "gen/GEN";

/// The keys that are read here, and those that have no bearing on judging.
const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile outfile n_input \
    total_value score_type score_type_parameters num_processes user_io public_testcases risultati \
    primary_language feedback_level score_mode score_precision version max_submission_number \
    max_user_test_number min_submission_interval min_user_test_interval difficulty syllabuslevel";

/// `task.yaml`.
struct Task(Map<String, Value>);

impl Task {
    /// The value of the first of `keys` that has one, as text.
    fn get(&self, keys: &[&str]) -> Option<String> {
        let value = keys
            .iter()
            .filter_map(|key| self.0.get(*key))
            .find(|it| !it.is_null())?;
        Some(
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from),
        )
    }

    fn number<T: std::str::FromStr>(&self, folder: &Folder, key: &str) -> Result<Option<T>> {
        let parse = |it: String| {
            it.parse()
                .map_err(|_| folder.mistake(TASK, format!("`{key}` is `{it}`, not a number")))
        };
        self.get(&[key]).map(parse).transpose()
    }
}

/// A line of `gen/GEN` that stands for a case.
enum Line {
    Copy(String),
    Arguments(Vec<String>),
}

#[derive(Default)]
struct Plan {
    lines: Vec<Line>,
    /// The points of each subtask, and its number of cases.
    subtasks: Vec<(f64, usize)>,
}

pub fn load(folder: &mut Folder) -> Result<Problem> {
    folder.package.format = PackageFormat::Cms;
    let task = Task(folder.yaml(&folder.path(TASK))?);
    if task.0.is_empty() {
        return Err(folder.mistake(TASK, "it is empty"));
    }
    for (key, value) in &task.0 {
        let is_off = value.is_null()
            || *value == false
            || *value == "no"
            || *value == "False"
            || *value == "";
        let is_known = KEYS.split_whitespace().any(|it| it == key) || key.starts_with("token_");
        if !is_known && !is_off {
            return Err(folder.unsupported(TASK, format!("`{key}`")));
        }
    }
    let mut problem = blank_problem();
    problem.title = task.get(&["title", "nome"]).unwrap_or_default();
    // To CMS, a limit that is absent is no limit.
    let (time, memory) = (
        task.get(&["time_limit", "timeout"]),
        task.get(&["memory_limit", "memlimit"]),
    );
    problem.time_limit = folder.seconds(TASK, "time_limit", time.as_deref().unwrap_or("60"))?;
    problem.memory_limit =
        folder.size(TASK, "memory_limit", memory.as_deref().unwrap_or("4096"))?;
    problem.checker_protocol = Protocol::Cms;
    problem.setup.compile_flags.extend("-DEVAL".parse());
    programs(folder, &task, &mut problem)?;
    let plan = plan(folder)?;
    cases(folder, &task, &plan, &problem)?;
    folder.package.scoring = Scoring {
        root: scoring(folder, &task, &plan)?,
        has_points: true,
        ..Scoring::default()
    };
    Ok(problem)
}

/// The program in `places` with one of the names `stems`. Its source is preferred, since the executable
/// that CMS runs may be for another kind of machine.
fn program(folder: &Folder, places: &[&str], stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut found = Vec::new();
    for place in places {
        found.extend(children(&folder.path(place))?);
    }
    found.retain(|it| it.is_file() && stems.contains(&stem_of(it).as_str()));
    let source = found.iter().find(|it| is_program(it));
    let executable = found.iter().find(|it| it.extension().is_none());
    Ok(source.or(executable).cloned())
}

fn programs(folder: &Folder, task: &Task, problem: &mut Problem) -> Result<()> {
    let find = |places, stems| Ok(program(folder, places, stems)?.map(Invocation::file));
    problem.interactor = find(&["check", "cor"], &["manager"])?;
    problem
        .validators
        .extend(find(&["gen"], &["validator", "valida"])?);
    let linked = if problem.interactor.is_some() {
        "stub"
    } else {
        "grader"
    };
    let sources = children(&folder.path("sol"))?;
    let is_linked = sources
        .iter()
        .any(|it| stem_of(it) == linked && is_program(it));
    for path in sources.iter().filter(|it| it.is_file()) {
        let stem = stem_of(path);
        if is_linked && (stem == linked && is_program(path) || has_extension(path, &["h", "hpp"])) {
            problem.setup.graders.push(path.clone());
        } else if is_program(path)
            && !["grader", "stub"].contains(&stem.as_str())
            && !stem.starts_with("template")
        {
            // Only the official solution is known to be right: the format files no scores.
            let is_official = ["solution", "soluzione"].contains(&stem.as_str());
            let expectation = match is_official {
                true => Expectation::new("official", Requirement::failing(&[], &[])),
                false => Expectation::default(),
            };
            problem
                .submissions
                .push(folder.submission(path, expectation));
            if is_official {
                problem.reference.get_or_insert(Invocation::file(path));
            }
        }
    }
    if problem.interactor.is_none() {
        problem.checker = find(&["check", "cor"], &["checker", "correttore"])?;
        let file = |key, usual: &str| match task.0.contains_key(key) {
            true => task.get(&[key]).filter(|name| !name.is_empty()),
            false => Some(usual.into()),
        };
        problem.setup.input_file = file("infile", "input.txt");
        problem.setup.output_file = file("outfile", "output.txt");
        return Ok(());
    }
    if task
        .number(folder, "num_processes")?
        .is_some_and(|count: u32| count != 1)
    {
        return Err(folder.unsupported(TASK, "`num_processes` other than 1"));
    }
    let has_named_pipes = match task.get(&["user_io"]).as_deref() {
        None => is_linked,
        Some("fifo_io") => true,
        Some("std_io") => false,
        Some(other) => return Err(folder.unsupported(TASK, format!("`user_io: {other}`"))),
    };
    if has_named_pipes {
        let mut sources = problem.setup.graders.clone();
        sources.extend(children(&folder.path("check"))?);
        sources.extend(children(&folder.path("cor"))?);
        let mut texts = sources
            .iter()
            .filter(|it| is_program(it))
            .flat_map(|it| read_text(it));
        problem.solution_wiring = match texts.any(|text| writes_first_argument(&text)) {
            true => Wiring::ReversedPaths,
            false => Wiring::Paths,
        };
    }
    Ok(())
}

/// Whether a stub or a manager opens its first argument to write to it. CMS once passed the pipes in
/// that order. Such tasks still work there, since a FIFO has no direction, but our pipes have one.
fn writes_first_argument(source: &str) -> bool {
    let opening = r#"argv\[1\]\s*,\s*(?:["']w|O_WRONLY)|(?:ofstream\s+\w+|OutputStream|Writer)\s*\(\s*(?:argv\[1\]|args\[0\])"#;
    Regex::new(opening)
        .expect("a valid pattern")
        .is_match(source)
}

fn plan(folder: &Folder) -> Result<Plan> {
    let mut plan = Plan::default();
    if !folder.path(GEN).exists() {
        return Ok(plan);
    }
    let text = read_text(&folder.path(GEN))?.replace("\r\n", "\n");
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let mistake = |cause| folder.mistake(format!("{GEN}:{number}"), cause);
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (arguments, comment) = (arguments.trim(), comment.trim());
        if let Some(points) = comment.strip_prefix("ST:") {
            if plan.subtasks.is_empty() && !plan.lines.is_empty() || !arguments.is_empty() {
                return Err(mistake("a case comes before its subtask"));
            }
            let points = points.trim().parse::<u16>();
            plan.subtasks.push((
                points
                    .map_err(|_| mistake("expected the subtask's points"))?
                    .into(),
                0,
            ));
            continue;
        }
        plan.lines.push(match comment.strip_prefix("COPY:") {
            Some(file) => Line::Copy(file.trim().into()),
            None if arguments.is_empty() => continue,
            None => Line::Arguments(arguments.split_whitespace().map(String::from).collect()),
        });
        if let Some((_, count)) = plan.subtasks.last_mut() {
            *count += 1;
        }
    }
    Ok(plan)
}

fn cases(folder: &mut Folder, task: &Task, plan: &Plan, problem: &Problem) -> Result<()> {
    let count = task.number(folder, "n_input")?.unwrap_or(plan.lines.len());
    if count > MAX_CASES {
        return Err(folder.mistake(TASK, format!("there are more than {MAX_CASES} cases")));
    }
    if !plan.lines.is_empty()
        && count != plan.lines.len()
        && !task.0.contains_key("score_type_parameters")
    {
        return Err(folder.mistake(
            TASK,
            format!(
                "`n_input` is {count}, but {GEN} lists {} cases",
                plan.lines.len()
            ),
        ));
    }
    let generator = program(folder, &["gen"], &["generator", "generatore"])?;
    let numbered = plan.subtasks.iter().zip(1..);
    let mut subtasks = numbered.flat_map(|((_, count), number)| vec![number; *count]);
    for index in 0..count {
        let (input, answer) = (
            folder.path(format!("input/input{index}.txt")),
            folder.path(format!("output/output{index}.txt")),
        );
        let input = match (plan.lines.get(index), &generator) {
            _ if input.exists() => Supply::Stored(input),
            (Some(Line::Copy(file)), _) => Supply::Stored(folder.inside(GEN, file)?),
            (Some(Line::Arguments(args)), Some(generator)) => {
                Supply::generated(generator, args.clone(), None)
            }
            _ => return Err(folder.mistake(input, "it is missing, and no generator makes it")),
        };
        let answer = match answer.exists() {
            true => Some(Supply::Stored(answer)),
            false => problem.interactor.is_none().then_some(Supply::SOLVED),
        };
        // A validator takes the input's path, and the number of its subtask.
        let subtask: usize = subtasks.next().unwrap_or(0);
        let flags = CaseFlags {
            validators: vec![vec!["/dev/stdin".into(), subtask.to_string()]],
            ..CaseFlags::default()
        };
        folder.add_case(format!("{index:03}"), input, answer, flags);
    }
    Ok(())
}

fn scoring(folder: &Folder, task: &Task, plan: &Plan) -> Result<TestGroup> {
    // CMS deals the cases out in the order of their names as text, where 1000 comes before 101.
    let mut names = folder.case_names();
    names.sort();
    let each_worth = |points: f64| TestGroup {
        points: Some((points * names.len() as f64 * 1e9).round() / 1e9),
        ..TestGroup::of_cases("", names.clone(), points)
    };
    let is_overridden = ["score_type", "score_type_parameters", "n_input"]
        .iter()
        .all(|key| task.0.contains_key(*key));
    let malformed = || folder.mistake(TASK, "`score_type_parameters` does not suit the score type");
    let (aggregation, subtasks) = match task
        .get(&["score_type"])
        .filter(|_| is_overridden)
        .as_deref()
    {
        None if plan.subtasks.is_empty() => {
            let total = task.number(folder, "total_value")?.unwrap_or(100.0);
            return Ok(each_worth(total / names.len().max(1) as f64));
        }
        None => (Aggregation::Min, serde_json::json!(plan.subtasks)),
        Some("Sum") => {
            return Ok(each_worth(
                task.0["score_type_parameters"]
                    .as_f64()
                    .ok_or_else(malformed)?,
            ));
        }
        Some("GroupMin") => (Aggregation::Min, task.0["score_type_parameters"].clone()),
        Some("GroupMul") => (
            Aggregation::Product,
            task.0["score_type_parameters"].clone(),
        ),
        Some(other) => return Err(folder.unsupported(TASK, format!("`score_type: {other}`"))),
    };
    let (mut groups, mut rest) = (Vec::new(), names.iter().cloned());
    for (subtask, number) in subtasks.as_array().ok_or_else(malformed)?.iter().zip(1..) {
        let points = subtask[0].as_f64().ok_or_else(malformed)?;
        let cases: Vec<_> = match &subtask[1] {
            Value::String(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})"))
                    .map_err(|it| folder.mistake(TASK, it))?;
                names
                    .iter()
                    .filter(|name| pattern.is_match(name))
                    .cloned()
                    .collect()
            }
            count => rest
                .by_ref()
                .take(count.as_u64().ok_or_else(malformed)? as usize)
                .collect(),
        };
        groups.push(TestGroup {
            points: Some(points),
            aggregation,
            ..TestGroup::of_cases(&format!("subtask{number}"), cases, points)
        });
    }
    Ok(TestGroup::of_groups(groups))
}
