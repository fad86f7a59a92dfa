//! A problem file and samples from a statement. Nothing that is already on disk is lost.

use std::path::{Path, PathBuf};

use super::folder::read_text;
use crate::base::files::{self, Creation};
use crate::base::text::{decode, escape_line, tokens};
use crate::base::{Blob, Context, Error, Result};
use crate::problem::{Problem, cases};
use crate::spec::statement::{MAX_BYTES, Statement};

/// The most that the large judges usually allow.
const GENEROUS_MEMORY: &str = "1GiB";

/// What [`write`] did with the problem file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Created,
    /// It had this statement's samples and no description, and was given the keys that it lacked.
    Completed,
    /// It is this problem's and has a description, so it was left as it is.
    Kept,
    /// It is some other problem's, so nothing was written.
    Foreign,
}

/// Reads the statement that errors call `name`.
pub fn read(source: &Blob, name: &str) -> Result<Statement> {
    if source.len() > MAX_BYTES.as_u64() {
        return Err(Error::Input(format!(
            "{name}: a statement may have at most {MAX_BYTES}"
        )));
    }
    let bytes = source.bytes()?;
    if bytes.starts_with(b"%PDF") {
        return Err(Error::Input(format!(
            "{name}: a PDF cannot be read; copy its text into a file"
        )));
    }
    Statement::read(&decode(&bytes)).or_input(|| name)
}

/// A description as a TOML string, spelt so that a person can edit it.
pub fn input_string(input: &str) -> String {
    // A string in three single quotes has no escapes, so symbols such as `\` stay as they are.
    match (
        input.contains('\\') || input.contains("\"\"\""),
        input.contains("'''"),
    ) {
        (false, _) => format!("\"\"\"\n{input}\"\"\""),
        (true, false) => format!("'''\n{input}'''"),
        (true, true) => toml::Value::from(input).to_string(),
    }
}

/// The text of a problem file: `existing`, followed by the keys that it lacks.
pub fn problem_file(statement: &Statement, existing: &str) -> String {
    let known: toml::Table = existing.parse().unwrap_or_default();
    let mut text = existing.trim_end().to_owned();
    text += if text.is_empty() { "" } else { "\n\n" };
    let mut add = |comment: &str, key: &str, value: Option<String>| {
        if let Some(value) = value.filter(|_| !known.contains_key(key)) {
            text += &format!("{comment}{key} = {value}\n");
        }
    };
    let string = |text: &str| toml::Value::from(text).to_string();
    let flag = |is_set: bool| is_set.then(|| "true".to_owned());
    add("", "title", statement.title.as_deref().map(string));
    add(
        "",
        "time_limit",
        statement.time_limit.as_deref().map(string),
    );
    // The default would fail solutions that a generous judge accepts.
    let (comment, memory_limit) = match &statement.memory_limit {
        Some(stated) => ("", stated.as_str()),
        None => ("# The page gives no memory limit.\n", GENEROUS_MEMORY),
    };
    add(comment, "memory_limit", Some(string(memory_limit)));
    add("", "tolerance", statement.tolerance.clone());
    add("", "ignore_case", flag(statement.ignores_case));
    if let Some(sentence) = &statement.several_answers {
        let comment = format!(
            "\n# {}\n# A different answer is not called wrong until a checker is named.\n# If only one answer is right, remove this key instead.\n# checker = \"check.py\"\n",
            escape_line(sentence)
        );
        add(&comment, "several_answers", flag(true));
    }
    add(
        "\n# Name a program that plays the judge's side.\n# interactor = \"interactor.cpp\"\n",
        "interactive",
        flag(statement.is_interactive),
    );
    let comment = match known.contains_key("reference") {
        true => "\n",
        false => "\n# reference = \"brute.py\"       # a trusted solution, which may be slow\n\n",
    };
    add(
        comment,
        "input",
        statement.description.as_deref().map(input_string),
    );
    let quoted = statement
        .unread
        .iter()
        .map(|sentence| format!("#   {}\n", escape_line(sentence)));
    let comment = format!(
        "\n# These sentences were not understood, so `input` may allow what they forbid:\n{}\
         # Counterexamples are not trusted until you state each in `input` or a `validator`, and remove it here.\n",
        quoted.collect::<String>()
    );
    let unread: String = statement
        .unread
        .iter()
        .map(|sentence| format!("  {},\n", string(sentence)))
        .collect();
    add(
        &comment,
        "unread",
        (!unread.is_empty()).then(|| format!("[\n{unread}]")),
    );
    text
}

/// Whether the problem's own cases include a sample of the statement.
fn has_sample(problem: &Problem, statement: &Statement) -> Result<bool> {
    let longest = statement
        .samples
        .iter()
        .map(|sample| sample.input.len() as u64)
        .max()
        .unwrap_or(0);
    for case in problem.cases(None)? {
        let input = case.input.open()?;
        if input.len() <= 4 * longest {
            let input = input.bytes()?;
            if (statement.samples.iter())
                .any(|sample| tokens(sample.input.as_bytes()).eq(tokens(&input)))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Writes the problem file `path`, and the samples in `cases` beside it.
pub fn write(statement: &Statement, path: &Path) -> Result<Outcome> {
    let text = problem_file(statement, "");
    let problem = Problem::parse(&text, path)?;
    let outcome = match files::create(path, text.as_bytes())? {
        Creation::Created => Outcome::Created,
        Creation::AlreadyExists => complete(statement, path, &text)?,
    };
    if matches!(outcome, Outcome::Created | Outcome::Completed) {
        for (number, sample) in (1..).zip(&statement.samples) {
            let blob = |text: &String| Blob::from(text.clone().into_bytes());
            let answer = sample.answer.as_ref().map(blob);
            cases::save_sample(
                &problem.case_folder(None),
                number,
                &blob(&sample.input),
                answer.as_ref(),
            )?;
        }
    }
    Ok(outcome)
}

fn complete(statement: &Statement, path: &Path, fresh: &str) -> Result<Outcome> {
    let existing = read_text(path)?;
    if existing == fresh {
        return Ok(Outcome::Kept);
    }
    let Ok(problem) = Problem::parse(&existing, path) else {
        return Ok(Outcome::Foreign);
    };
    if !has_sample(&problem, statement)? {
        return Ok(Outcome::Foreign);
    }
    if problem.format.is_some() || problem.generator.is_some() || !problem.unread.is_empty() {
        return Ok(Outcome::Kept);
    }
    let text = problem_file(statement, &existing);
    Problem::parse(&text, path)?;
    files::replace(path, text.as_bytes())?;
    Ok(Outcome::Completed)
}

/// A saved page in the folder of the problem file `path` whose samples are among the problem's cases.
pub fn beside(problem: &Problem, path: &Path) -> Option<(PathBuf, Statement)> {
    let is_page = |path: &PathBuf| {
        path.extension().is_some_and(|it| {
            ["html", "htm", "md", "txt"]
                .iter()
                .any(|known| it == *known)
        })
    };
    let entries = files::parent(path).read_dir().ok()?;
    let mut pages: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(is_page)
        .filter(|it| it.is_file())
        .collect();
    pages.sort();
    pages.into_iter().find_map(|page| {
        let statement = read(&Blob::open(&page).ok()?, "").ok()?;
        has_sample(problem, &statement)
            .ok()?
            .then_some((page, statement))
    })
}
