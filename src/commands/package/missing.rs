//! Making the tests that a package leaves out. They are kept in the cache, never in the package.

use std::path::Path;
use std::time::Duration;

use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Error, Result, files, workers};
use crate::exec::Start;
use crate::oracle::Oracle;
use crate::problem::cases::{self, Case};
use crate::problem::package::{Package, Recipe};

/// How long one answer may take. It happens once, so it can be generous.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn make_missing_tests(oracle: &Oracle, package: &Package) -> Result<()> {
    let is_missing = |recipe: &&Recipe| !file_of(recipe, package).exists();
    let missing = package.recipes.iter().filter(is_missing);
    let (inputs, answers): (Vec<_>, Vec<_>) = missing.partition(|it| it.generator.is_some());
    for (recipes, noun) in [(inputs, "input"), (answers, "answer")] {
        if recipes.is_empty() {
            continue;
        }
        let label = format!("Generating {}", counted(recipes.len(), noun));
        oracle.events.stage(&label, Some(recipes.len() as u64));
        // Otherwise all the workers would wait for the same program to be built.
        let commands = recipes.iter().filter_map(|it| it.generator.as_ref());
        let mut generators: Vec<_> = commands
            .map(|it| oracle.jury.listed_generator(it))
            .collect();
        generators.dedup_by(|a, b| std::ptr::eq(*a, *b));
        workers::map(&generators, |generator| generator.executor().map(drop))?;
        workers::map(&recipes, |recipe| {
            let case = &package.cases[recipe.case];
            let content = made(oracle, recipe, case).map_err(|error| match error {
                Error::Judge(cause) => Error::Judge(format!(
                    "the {noun} of test {}: {cause}",
                    escape_line(&case.name)
                )),
                error => error,
            })?;
            if let Some(stated) = &recipe.sha256
                && *stated != files::sha256(&content.bytes()?)
            {
                return Err(Error::Judge(format!(
                    "the {noun} of test {} came out unlike the one in hash.json, so the verdicts might not be the judge's",
                    escape_line(&case.name)
                )));
            }
            oracle.events.advance(1);
            files::create(file_of(recipe, package), content.reader())
        })?;
    }
    Ok(())
}

fn file_of<'a>(recipe: &Recipe, package: &'a Package) -> &'a Path {
    let case = &package.cases[recipe.case];
    let content = case.answer.as_ref().filter(|_| recipe.generator.is_none());
    let path = content.unwrap_or(&case.input).path();
    path.expect("a package's cases are files")
}

fn made(oracle: &Oracle, recipe: &Recipe, case: &Case) -> Result<Blob> {
    if let Some(command) = &recipe.generator {
        return oracle.jury.run_listed(command);
    }
    if oracle.has_dialogue() {
        let unanswered = Case {
            answer: None,
            ..case.clone()
        };
        let verified = oracle
            .verify(&unanswered)?
            .map_err(|it| Error::Input(it.in_file(case.label())))?;
        let answered = oracle.insist_on_answer(oracle.open(&verified)?)?;
        return Ok(answered.answer().cloned().unwrap_or_else(|| "".into()));
    }
    let input = cases::clean(&case.input.open()?)?;
    let reference = oracle.jury.quickest()?;
    reference.answer(&input, PATIENCE, Start::Cold)?.required()
}
