//! `disprove init`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Status, console, flags};
use crate::base::files::{self, Creation};
use crate::base::text::{counted, escape_block, escape_line};
use crate::base::{Error, Result};
use crate::problem::FILE_NAME;
use crate::problem::cases;
use crate::spec::guess::{self, Bounds, MAX_BYTES, MAX_SAMPLES};

const TEMPLATE: &str = include_str!("init.toml");
/// The template's last key, which an inferred description replaces.
const INPUT_KEY: &str = "\n# One line";

/// Write a problem file, inferred from samples if given
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove init --from sample-1.in sample-2.in")]
pub struct Init {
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
        let samples = self.samples()?;
        let input = (!samples.is_empty())
            .then(|| description(&samples))
            .transpose()?;
        let content = input.as_ref().map_or_else(
            || TEMPLATE.to_owned(),
            |input| problem_file(input, samples.len()),
        );
        let path = (self.out != Path::new("-")).then(|| {
            if self.out.is_dir() {
                self.out.join(FILE_NAME)
            } else {
                self.out.clone()
            }
        });
        if let Some(path) = &path
            && files::create(path, content.as_bytes())? == Creation::AlreadyExists
        {
            return Err(Error::Input(format!(
                "{}: already exists, and was left as it is; name another file with --out",
                path.display()
            )));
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

    /// The content of each sample, with what errors should call it.
    fn samples(&self) -> Result<Vec<(Vec<u8>, String)>> {
        let (mut samples, mut size) = (Vec::new(), 0);
        let mut add = |(input, name): (crate::base::Blob, String)| {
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
    // A string in three single quotes has no escapes, so symbols such as `\` stay as they are.
    let string = match (
        input.contains('\\') || input.contains("\"\"\""),
        input.contains("'''"),
    ) {
        (false, _) => format!("\"\"\"\n{input}\"\"\""),
        (true, false) => format!("'''\n{input}'''"),
        (true, true) => toml::Value::from(input).to_string(),
    };
    format!(
        "{keys}\n# Inferred from {}, so a guess. Compare the lines marked `check` with the statement.\ninput = {string}\n",
        counted(samples, "sample")
    )
}
