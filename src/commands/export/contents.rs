//! What goes into a package of any format: checked, tidied cases and the groups that they fall in.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Package;
use super::groups::{Groups, Subtask};
use super::statement::Statement;
use crate::base::text::{counted, tokens, without_bom};
use crate::base::{Blob, Error, Result, files, workers};
use crate::compare::{Mode, identical};
use crate::judge::Judge;
use crate::oracle::Layout;
use crate::problem::Problem;
use crate::problem::cases::Case;

/// How many refused cases an error lists.
const LISTED: usize = 10;
/// A larger file waits on disk for the package to be written.
const MAX_HELD: usize = 4 << 20;

pub struct Contents<'a> {
    pub problem: &'a Problem,
    /// Lower-case letters and digits.
    pub id: String,
    /// On one line.
    pub title: String,
    pub statement: Statement,
    /// Samples first, and no input twice.
    pub tests: Vec<Test>,
    /// If there are any, every test but a sample is in at least one.
    pub groups: Vec<Subtask>,
    /// Whether the groups' points count.
    pub is_scored: bool,
}

pub struct Test {
    /// Safe in a file name of any judge, but maybe not unique.
    pub name: String,
    pub is_sample: bool,
    pub input: Blob,
    pub answer: Blob,
    /// How many tokens each line of the answer has.
    pub answer_lines: Vec<u32>,
    hash: String,
    /// Whether each of the problem's groups holds it.
    pub groups: Vec<bool>,
}

impl<'a> Contents<'a> {
    pub fn gather(judge: &'a Judge, cases: &[Case], package: &mut Package) -> Result<Self> {
        let problem = judge.problem();
        let differs =
            |case: &&Case| case.flags.rule.is_some() || case.flags.checker != problem.flags.checker;
        if let Some(case) = cases
            .iter()
            .find(differs)
            .filter(|_| problem.package.is_some())
        {
            return Err(Error::Input(format!(
                "{} is checked with other flags than the last case, which export does not support",
                case.label()
            )));
        }
        let groups = Groups::of(problem);
        let mut tests = distinct(judge, checked(judge, cases, &groups)?, package)?;
        tests.sort_by_key(|test| !test.is_sample);
        let id: String = problem
            .name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect();
        let words = problem
            .title
            .split(|character: char| character.is_whitespace() || character.is_control());
        let title = words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let id = if id.is_empty() {
            Problem::default().name
        } else {
            id.to_lowercase()
        };
        let title = if title.is_empty() { id.clone() } else { title };
        Ok(Self {
            problem,
            statement: Statement::of(problem, &title)?,
            groups: groups.subtasks(&tests, package),
            is_scored: groups.have_points(),
            id,
            title,
            tests,
        })
    }

    /// The groups if their points count, and else one group of everything for 100 points.
    pub fn subtasks(&self) -> Vec<Subtask> {
        if self.is_scored {
            return self.groups.clone();
        }
        vec![Subtask {
            name: "all".into(),
            points: 100,
            tests: (0..self.tests.len()).collect(),
            validator_args: None,
        }]
    }

    /// A number from one for the test at `index`, padded so that text sorts as the numbers do.
    pub fn number(&self, index: usize) -> String {
        let width = self.tests.len().to_string().len().max(2);
        format!("{:0width$}", index + 1)
    }

    pub fn memory_mib(&self) -> u64 {
        self.problem.memory_limit.as_u64().div_ceil(1 << 20)
    }

    /// Whether some answer has several tokens, so that how a judge treats their gaps matters.
    pub fn has_long_answers(&self) -> bool {
        self.tests
            .iter()
            .any(|test| test.answer_lines.iter().sum::<u32>() > 1)
    }
}

/// Every case as a test, unless any is unfit for a judge.
fn checked<'c>(judge: &Judge, cases: &'c [Case], groups: &Groups) -> Result<Vec<(&'c Case, Test)>> {
    judge.events().stage(
        &format!("Checking {}", counted(cases.len(), "case")),
        Some(cases.len() as u64),
    );
    let results = workers::map(cases, |case| {
        test(judge, case, groups).inspect(|_| judge.events().advance(1))
    })?;
    let (mut tests, mut faults) = (Vec::new(), Vec::new());
    for (case, result) in cases.iter().zip(results) {
        match result {
            Ok(test) => tests.push((case, test)),
            Err(fault) => faults.push(fault),
        }
    }
    if faults.is_empty() {
        return Ok(tests);
    }
    let heading = format!(
        "{} cannot go to a judge, so nothing was written:",
        counted(faults.len(), "case")
    );
    if faults.len() > LISTED {
        let more = format!("and {} more", faults.len() - LISTED);
        faults.splice(LISTED.., [more]);
    }
    Err(Error::Input(format!(
        "{heading}\n  {}",
        faults.join("\n  ")
    )))
}

fn test(judge: &Judge, case: &Case, groups: &Groups) -> Result<Result<Test, String>> {
    let (oracle, problem) = (&judge.oracle, judge.problem());
    let valid = match oracle.stored(case, Layout::Lenient)? {
        Ok(valid) => valid,
        Err(invalid) => return Ok(Err(invalid.in_file(case.label()))),
    };
    // A reference may be too slow for the large cases; the stored answer then speaks for it.
    if problem.never_answer.is_some()
        && oracle.jury.model.is_some()
        && let Some(invalid) = oracle.validate(valid.input(), Layout::Lenient)?
    {
        return Ok(Err(invalid.in_file(case.label())));
    }
    let answer = match valid.answer() {
        Some(answer) => tidy_answer(problem, &answer.bytes()?),
        None if problem.interactor.is_some() => Vec::new(),
        None => return Ok(Err(format!("{}: it has no answer", case.label()))),
    };
    let input = match valid.instance() {
        Some(_) => valid.input().bytes()?.into_owned(),
        None => with_plain_lines(&valid.input().bytes()?),
    };
    let words = || {
        case.name
            .split(|character: char| !character.is_alphabetic())
    };
    Ok(Ok(Test {
        name: safe_name(&case.name),
        is_sample: words().any(|word| {
            ["sample", "samples", "example", "examples"]
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
        }),
        answer_lines: lines(&answer)
            .map(|line| tokens(line).count() as u32)
            .collect(),
        hash: files::sha256(&input),
        groups: groups.holding(case, &input),
        input: held(input)?,
        answer: held(answer)?,
    }))
}

fn held(bytes: Vec<u8>) -> Result<Blob> {
    if bytes.len() > MAX_HELD {
        Blob::drain(bytes.as_slice(), "a case")
    } else {
        Ok(bytes.into())
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

/// Without a byte-order mark, and with a line feed alone at the end of each line.
fn with_plain_lines(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len() + 1);
    for line in lines(&without_bom(text)) {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        plain.extend(line.strip_suffix(b"\r").unwrap_or(line));
        plain.push(b'\n');
    }
    plain
}

/// Judges forgive less than we do, so whatever our rule ignores is put in its usual form.
fn tidy_answer(problem: &Problem, answer: &[u8]) -> Vec<u8> {
    if problem.checker.is_some() || problem.interactor.is_some() {
        return with_plain_lines(answer);
    }
    if problem.rule.mode == Mode::Exact {
        return answer.to_vec();
    }
    let mut tidy = Vec::with_capacity(answer.len() + 1);
    for line in lines(without_bom(answer).trim_ascii_end()) {
        tidy.extend(tokens(line).collect::<Vec<_>>().join(&b' '));
        tidy.push(b'\n');
    }
    tidy
}

/// The letters and digits of a case's name, without its folder and the number that ordered it.
fn safe_name(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name);
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let words = words.skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let mut safe = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    safe.truncate(60);
    safe
}

fn distinct(judge: &Judge, all: Vec<(&Case, Test)>, package: &mut Package) -> Result<Vec<Test>> {
    let (mut tests, mut seen) = (Vec::<Test>::new(), HashMap::new());
    for (case, test) in all {
        let (first, index) = match seen.entry(test.hash.clone()) {
            Entry::Occupied(earlier) => *earlier.get(),
            Entry::Vacant(place) => {
                place.insert((case, tests.len()));
                tests.push(test);
                continue;
            }
        };
        let kept = &mut tests[index];
        let oracle = &judge.oracle;
        if !identical(&kept.answer, &test.answer)?
            && !(oracle.compare_files(&kept.input, &kept.answer, &test.answer, &case.flags)?)
                .is_accepted
        {
            return Err(Error::Input(format!(
                "{} and {} are the same input with different answers, so nothing was written",
                first.label(),
                case.label()
            )));
        }
        kept.is_sample |= test.is_sample;
        for (holds, holds_repeat) in kept.groups.iter_mut().zip(test.groups) {
            *holds |= holds_repeat;
        }
        package.note(format!(
            "{} is left out: it repeats {}",
            case.name, first.name
        ));
    }
    Ok(tests)
}
