//! `disprove init`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Status, console, flags};
use crate::base::files::{self, Creation};
use crate::base::text::{counted, decode, escape_block, escape_line};
use crate::base::{Blob, Error, Result};
use crate::problem::FILE_NAME;
use crate::problem::cases;
use crate::problem::statement::{self, Outcome};
use crate::report;
use crate::spec::guess::{self, Bounds, MAX_BYTES, MAX_SAMPLES};

const TEMPLATE: &str = include_str!("init.toml");
/// The template's last key, which an inferred description replaces.
const INPUT_KEY: &str = "\n# One line";

/// Write a problem file: from a statement, from samples, or as a template
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove init --statement page.html\n  disprove init --from sample-1.in sample-2.in"
)]
pub struct Init {
    /// The problem's page as HTML, Markdown or copied text; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    statement: Option<PathBuf>,
    /// Inputs to infer the description from, or folders of cases; - is standard input
    #[arg(long, value_name = "SAMPLE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// The file to write, or its folder; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = FILE_NAME)]
    out: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Init {
    pub fn run(&self) -> Result<Status> {
        if let Some(page) = &self.statement {
            return self.run_on_statement(page);
        }
        let samples = self.samples()?;
        let input = (!samples.is_empty())
            .then(|| description(&samples))
            .transpose()?;
        let content = input.as_ref().map_or_else(
            || TEMPLATE.to_owned(),
            |input| problem_file(input, samples.len()),
        );
        let path = self.path();
        if let Some(path) = &path
            && files::create(path, content.as_bytes())? == Creation::AlreadyExists
        {
            return Err(already_exists(path, ""));
        }
        let file = path.map(|path| path.display().to_string());
        match (&file, &input) {
            _ if self.json => console::print_json(
                json!({ "file": file, "input": input, "samples": samples.len(), "content": content }),
            ),
            (None, _) => console::print_raw(content.as_bytes()),
            (Some(file), None) => console::print(&format!(
                "Wrote {}. Describe your input in it and name a reference, then run `disprove stress`.\n",
                escape_line(file)
            )),
            (Some(file), Some(input)) => console::print(&format!(
                "{}\nWrote {}, inferred from {}. It is a guess: compare the lines marked `check` with the statement.\n",
                escape_block(input),
                escape_line(file),
                counted(samples.len(), "sample")
            )),
        }?;
        Ok(Status::Passed)
    }

    /// The problem file, unless it goes to standard output.
    fn path(&self) -> Option<PathBuf> {
        let is_folder = self.out.is_dir()
            || self
                .out
                .to_string_lossy()
                .ends_with(std::path::is_separator);
        let path = if is_folder {
            self.out.join(FILE_NAME)
        } else {
            self.out.clone()
        };
        (self.out != Path::new("-")).then_some(path)
    }

    fn run_on_statement(&self, page: &Path) -> Result<Status> {
        let (source, name) = flags::read_input(Some(page))?;
        let read = statement::read(&source, &name)?;
        let path = self.path();
        let outcome = path
            .as_ref()
            .map(|path| statement::write(&read, path))
            .transpose()?;
        let content = match (&path, outcome) {
            (Some(path), Some(Outcome::Kept)) => return Err(already_exists(path, "")),
            (Some(path), Some(Outcome::Foreign)) => {
                return Err(already_exists(path, " without this page's samples"));
            }
            (Some(path), _) => decode(&Blob::open(path)?.bytes()?),
            (None, _) => statement::problem_file(&read, ""),
        };
        let file = path.map(|path| path.display().to_string());
        match file {
            _ if self.json => console::print_json(json!({
                "file": file,
                "input": read.description,
                "samples": read.samples.len(),
                "content": content,
                "complete": read.is_complete(),
                "unread": read.unread,
                "several_answers": read.several_answers.is_some(),
                "interactive": read.is_interactive,
            })),
            None => console::print_raw(content.as_bytes()),
            Some(file) => console::print(&report::statement::text(
                &read,
                &file,
                outcome == Some(Outcome::Completed),
            )),
        }?;
        Ok(Status::Passed)
    }

    /// The content of each sample, with what errors should call it.
    fn samples(&self) -> Result<Vec<(Vec<u8>, String)>> {
        let (mut samples, mut size) = (Vec::new(), 0);
        let mut add = |(input, name): (Blob, String)| {
            size += input.len();
            if size > MAX_BYTES.as_u64() || samples.len() == MAX_SAMPLES {
                return Err(Error::Input(format!(
                    "{name}: takes the samples past the limit of {MAX_SAMPLES} files and {MAX_BYTES} in all; give fewer or smaller ones"
                )));
            }
            let bytes = input.bytes()?.into_owned();
            if crate::spec::normalised(&bytes).trim_ascii().is_empty() {
                return Err(Error::Input(format!("{name}: the sample is empty")));
            }
            samples.push((bytes, name));
            Ok(())
        };
        for path in &self.from {
            if !path.is_dir() {
                add(flags::read_input(Some(path))?)?;
                continue;
            }
            let found = cases::discover(path)?;
            if found.is_empty() {
                return Err(Error::Input(format!(
                    "{}: no cases in this folder",
                    path.display()
                )));
            }
            for case in found {
                add((case.input.open()?, case.label()))?;
            }
        }
        Ok(samples)
    }
}

fn already_exists(path: &Path, how: &str) -> Error {
    Error::Input(format!(
        "{}: already exists{how}, and was left as it is; name another file with --out",
        path.display()
    ))
}

fn description(samples: &[(Vec<u8>, String)]) -> Result<String> {
    let inputs: Vec<_> = samples.iter().map(|(bytes, _)| bytes.as_slice()).collect();
    let of_first = |count: usize| guess::infer(&inputs[..count], Bounds::Guessed);
    if let Some(inferred) = of_first(inputs.len()) {
        return Ok(inferred.text);
    }
    let counts: Vec<_> = (1..inputs.len()).collect();
    let fitting = counts.partition_point(|count| of_first(*count).is_some());
    let cause = if fitting == 0 {
        "no description fits this sample"
    } else {
        "no description fits both this sample and those before it"
    };
    Err(Error::Input(format!(
        "{}: {cause}; `disprove init` alone writes a template to fill in",
        samples[fitting].1
    )))
}

fn problem_file(input: &str, samples: usize) -> String {
    let (keys, _) = TEMPLATE
        .split_once(INPUT_KEY)
        .expect("the template ends with its description");
    let string = statement::input_string(input);
    format!(
        "{keys}\n# Inferred from {}, so a guess. Compare the lines marked `check` with the statement,\n# and then delete `guessed`. Until then no counterexample is trusted.\nguessed = true\ninput = {string}\n",
        counted(samples, "sample")
    )
}
