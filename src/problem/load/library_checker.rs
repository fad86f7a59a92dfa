//! A problem of Library Checker, as `info.toml` describes it. All its tests are generated.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use bytesize::ByteSize;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Value;

use super::diagnostic::explain;
use super::folder::{
    Folder, MAX_CASES, Supply, blank_problem, has_extension, read_text, stem_of, write_once,
};
use crate::base::Result;
use crate::exec::ProgramSetup;
use crate::problem::Verdict::{self, *};
use crate::problem::cases::CaseFlags;
use crate::problem::package::{PackageFormat, cache_folder};
use crate::problem::scoring::Scoring;
use crate::problem::{Expectation, Invocation, Problem, Requirement};
use crate::spec::ParseError;

const INFO: &str = "info.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Info {
    #[serde(default)]
    title: String,
    timelimit: f64,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, Value>,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(rename = "forum")]
    _forum: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Solution {
    name: String,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
    // The judge's own tool ignores these two.
    #[serde(rename = "number")]
    _number: u16,
    #[serde(rename = "wrong")]
    _wrong: bool,
}

pub fn load(folder: &mut Folder) -> Result<Problem> {
    folder.package.format = PackageFormat::LibraryChecker;
    let text = read_text(&folder.path(INFO))?
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ");
    let info: Info = toml::from_str(&text).map_err(|error| {
        let message = error
            .message()
            .replace("unknown field", "unsupported setting");
        let mistake = ParseError::new(error.span().unwrap_or(0..0), message);
        explain(&mistake, &text, &folder.shown(&folder.path(INFO)))
    })?;
    let mut problem = blank_problem();
    problem.title = info.title.clone();
    problem.time_limit = folder.seconds(INFO, "timelimit", info.timelimit)?;
    problem.memory_limit = ByteSize::gib(1);
    let program = |named: &Option<String>, usual| {
        folder
            .inside(INFO, named.as_deref().unwrap_or(usual))
            .map(Invocation::file)
    };
    problem.checker = Some(program(&info.checker, "checker.cpp")?);
    problem.validators = vec![program(&info.verifier, "verifier.cpp")?];
    problem.reference = Some(program(&None, "sol/correct.cpp")?);
    problem.setup.include = include_folders(folder, &info)?;
    let correct = Solution {
        name: "correct.cpp".into(),
        ..Solution::default()
    };
    let listed = info.solutions.iter().filter(|it| it.name != correct.name);
    for solution in [&correct].into_iter().chain(listed) {
        let path = folder.inside(INFO, &format!("sol/{}", solution.name))?;
        problem
            .submissions
            .push(folder.submission(&path, expectation(folder, solution)?));
        if solution.function {
            let setup = ProgramSetup {
                graders: vec![folder.path("grader")],
                ..ProgramSetup::default()
            };
            problem.setup.programs.insert(path, setup);
        }
    }
    cases(folder, &info)?;
    folder.package.scoring = Scoring::pass_fail(folder.case_names());
    Ok(problem)
}

/// Where `params.h`, and the headers that all problems share, are found.
fn include_folders(folder: &Folder, info: &Info) -> Result<Vec<PathBuf>> {
    let mut header = String::new();
    for (name, value) in &info.params {
        header += &match value {
            Value::Integer(number) => format!("#define {name} (long long){number}\n"),
            Value::Float(number) => format!("#define {name} {number:?}\n"),
            Value::String(text) => format!("#define {name} \"{text}\"\n"),
            _ => {
                return Err(folder.unsupported(INFO, format!("the type of the parameter `{name}`")));
            }
        };
    }
    // Sources ask for both `params.h` and `../params.h`, and a confined compiler reads only these folders.
    let outer = cache_folder(header.as_bytes())?;
    let inner = outer.join("gen");
    write_once(&outer.join("params.h"), header.as_bytes())?;
    write_once(&inner.join("params.h"), header.as_bytes())?;
    let root = folder.root().canonicalize().unwrap_or_default();
    let mut shared = root.ancestors().take(4).map(|above| above.join("common"));
    Ok([inner, outer]
        .into_iter()
        .chain(shared.find(|it| it.is_dir()))
        .collect())
}

fn expectation(folder: &Folder, solution: &Solution) -> Result<Expectation> {
    const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit];
    let (filed_as, required): (_, &[Verdict]) = match solution.expect.as_str() {
        "" | "AC" => ("accepted", &[]),
        "WA" => ("wrong_answer", &[WrongAnswer]),
        "RE" => ("run_time_error", CRASHES),
        "TLE" => ("time_limit_exceeded", &[TimeLimit]),
        other => return Err(folder.unsupported(INFO, format!("`expect = \"{other}\"`"))),
    };
    let allowed = [
        (solution.allow_wa, &[WrongAnswer][..]),
        (solution.allow_re, CRASHES),
        (solution.allow_tle, &[TimeLimit]),
    ];
    let tolerated: Vec<_> = allowed
        .iter()
        .filter(|it| it.0)
        .flat_map(|it| it.1)
        .copied()
        .collect();
    let filed_as = if required.is_empty() && !tolerated.is_empty() {
        "may_fail"
    } else {
        filed_as
    };
    Ok(Expectation::new(
        filed_as,
        Requirement::failing(required, &tolerated),
    ))
}

fn cases(folder: &mut Folder, info: &Info) -> Result<()> {
    if info
        .tests
        .iter()
        .map(|it| usize::from(it.number))
        .sum::<usize>()
        > MAX_CASES
    {
        return Err(folder.mistake(INFO, format!("there are more than {MAX_CASES} cases")));
    }
    for tests in &info.tests {
        let source = folder.inside(INFO, &format!("gen/{}", tests.name))?;
        for index in 0..tests.number {
            let name = format!("{}_{index:02}", stem_of(&source));
            let input = match has_extension(&source, &["in"]) {
                true => Supply::Stored(source.with_file_name(format!("{name}.in"))),
                false => Supply::generated(&source, vec![index.to_string()], None),
            };
            folder.add_case(name, input, Some(Supply::SOLVED), CaseFlags::default());
        }
    }
    let file = folder.path("hash.json");
    if file.exists() {
        let hashes = serde_json::from_str::<HashMap<String, String>>(&read_text(&file)?);
        let mut hashes = hashes.map_err(|error| folder.mistake(&file, error))?;
        let package = &mut folder.package;
        for recipe in &mut package.recipes {
            let extension = if recipe.makes_input() { "in" } else { "out" };
            recipe.sha256 =
                hashes.remove(&format!("{}.{extension}", package.cases[recipe.case].name));
        }
    }
    Ok(())
}
