//! Making the tests that a package leaves out. They are kept in the cache, never in the package.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Context, Error, Result, files, workers};
use crate::exec::{Start, shared_folder};
use crate::oracle::{JuryProgram, Oracle, Reply};
use crate::problem::Invocation;
use crate::problem::cases::{self, Case};
use crate::problem::package::{Generation, Maker, Package, Recipe};

/// Keys in a case's own settings that change how it is judged.
const JUDGING_KEYS: [&str; 3] = ["args", "input_validator_", "output_validator_"];

struct Missing<'a> {
    oracle: &'a Oracle,
    package: &'a Package,
}

pub fn make_missing_tests(oracle: &Oracle, package: &Package) -> Result<()> {
    let missing = Missing { oracle, package };
    missing.make_inputs()?;
    missing.make_answers()
}

impl Missing<'_> {
    fn case(&self, recipe: &Recipe) -> &Case {
        &self.package.cases[recipe.case]
    }

    fn path(&self, recipe: &Recipe) -> &Path {
        let case = self.case(recipe);
        let answer = case.answer.as_ref().filter(|_| !recipe.makes_input());
        let path = answer.unwrap_or(&case.input).path();
        path.expect("a package's cases are files")
    }

    fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        let all = self.package.recipes.iter();
        all.filter(|recipe| !self.path(recipe).exists())
    }

    fn announce(&self, count: usize, noun: &str) {
        if count > 0 {
            let label = format!("Generating {}", counted(count, noun));
            self.oracle.events.stage(&label, Some(count as u64));
        }
    }

    fn make_inputs(&self) -> Result<()> {
        // A command runs once, however many tests it makes.
        let mut commands: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for recipe in self.recipes() {
            if let Maker::Generator(generation) = &recipe.maker {
                let Invocation { source, args } = &generation.command;
                let key = (source.to_string(), args);
                commands.entry(key).or_default().push((recipe, generation));
            }
        }
        let commands: Vec<_> = commands.into_values().collect();
        self.announce(commands.iter().map(Vec::len).sum(), "input");
        // Otherwise all the workers would wait for the same program to be built.
        let generator = |it: &Generation| self.oracle.jury.listed_generator(&it.command);
        let mut generators: Vec<_> = commands.iter().map(|it| generator(it[0].1)).collect();
        generators.dedup_by(|a, b| std::ptr::eq(*a, *b));
        workers::map(&generators, |generator| generator.executor().map(drop))?;
        workers::map(&commands, |tests| {
            let ((first, generation), folder) = (tests[0], shared_folder()?);
            let printed = generate(generator(generation), generation, folder.path());
            let printed = printed.map_err(|error| error.about(self.title(first)))?;
            for (recipe, generation) in tests {
                let written = generation.file.as_ref().map(|it| folder.path().join(it));
                let input = self.input_among(recipe, written.as_deref(), &printed);
                self.keep(recipe, input)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The input that a generator has `written`, or else `printed`. An answer beside it is kept.
    fn input_among(&self, recipe: &Recipe, written: Option<&Path>, printed: &Blob) -> Result<Blob> {
        let Some(written) = written else {
            return Ok(printed.clone());
        };
        if let Some(settings) = read_written(&written.with_extension("yaml"))? {
            let settings = String::from_utf8_lossy(&settings.bytes()?).into_owned();
            let sets = |key: &&str| settings.lines().any(|line| line.starts_with(key));
            if JUDGING_KEYS.iter().any(sets) {
                let cause = "a generator that writes a test's arguments is not supported";
                return Err(Error::Input(cause.into()));
            }
        }
        let is_its_answer = |it: &&Recipe| it.case == recipe.case && !it.makes_input();
        if let Some(answer) = read_written(&written.with_extension("ans"))?
            && let Some(recipe) = self.package.recipes.iter().find(is_its_answer)
        {
            files::create(self.path(recipe), answer.reader())?;
        }
        let input = read_written(written)?.or_else(|| (printed.len() > 0).then(|| printed.clone()));
        input.ok_or_else(|| Error::Judge("its generator neither printed nor wrote it".into()))
    }

    fn make_answers(&self) -> Result<()> {
        let recipes: Vec<_> = self.recipes().collect();
        self.announce(recipes.len(), "answer");
        workers::map(&recipes, |recipe| self.keep(recipe, self.answer(recipe))).map(drop)
    }

    fn answer(&self, recipe: &Recipe) -> Result<Blob> {
        let (oracle, case) = (self.oracle, self.case(recipe));
        if oracle.has_dialogue() {
            let unanswered = Case {
                answer: None,
                ..case.clone()
            };
            let verified = oracle.verify(&unanswered)?;
            let verified = verified.map_err(|it| Error::Input(it.in_file(case.label())))?;
            let answered = oracle.insist_on_answer(oracle.open(&verified)?)?;
            return Ok(answered.answer().cloned().unwrap_or_else(|| "".into()));
        }
        let solver = match &recipe.maker {
            Maker::Solver(Some(own)) => oracle.jury.listed_generator(own),
            _ => oracle.jury.quickest()?,
        };
        let input = cases::clean(&case.input.open()?)?;
        let reply = solver.answer(&input, JuryProgram::LONG_PATIENCE, Start::Cold)?;
        reply.required()
    }

    /// Writes what was `made` to the cache, unless the package says that it should be different.
    fn keep(&self, recipe: &Recipe, made: Result<Blob>) -> Result<()> {
        let content = made.map_err(|error| error.about(self.title(recipe)))?;
        if let Some(stated) = &recipe.sha256
            && *stated != files::sha256(&content.bytes()?)
        {
            return Err(Error::Judge(format!(
                "{} came out unlike the one in hash.json, so the verdicts might not be the judge's",
                self.title(recipe)
            )));
        }
        self.oracle.events.advance(1);
        files::create(self.path(recipe), content.reader()).map(drop)
    }

    fn title(&self, recipe: &Recipe) -> String {
        let noun = if recipe.makes_input() {
            "input"
        } else {
            "answer"
        };
        let name = escape_line(&self.case(recipe).name);
        format!("the {noun} of test {name}")
    }
}

/// Runs a generator in `folder`, again with each of its retries while it fails. Gives what it printed.
fn generate(generator: &JuryProgram, generation: &Generation, folder: &Path) -> Result<Blob> {
    let mut reply = generator.run_in(folder, &generation.command.args)?;
    for args in &generation.retries {
        if !matches!(reply, Reply::Crashed(_)) {
            break;
        }
        // What a failed try has written must not pass for the next one's.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let _ = fs::remove_file(entry.path());
        }
        reply = generator.run_in(folder, args)?;
    }
    reply.required()
}

/// A file that a generator may have written. A link is passed over: it could lead to any of the user's files.
fn read_written(path: &Path) -> Result<Option<Blob>> {
    if !path.symlink_metadata().is_ok_and(|it| it.is_file()) {
        return Ok(None);
    }
    let file = File::open(path).or_judge(|| path.display())?;
    Blob::drain(file, "a generator's file").map(Some)
}
