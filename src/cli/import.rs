//! `disprove import`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::{self, JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::text::{counted, escape_line};
use crate::base::{Error, Result, interrupt};
use crate::builtin;
use crate::commands::listen::keep_details;
use crate::commands::suite::{self, Fate, Imported};
use crate::problem::Problem;
use crate::problem::cases::import::{self, Found, IsValid};

/// Turn pasted examples or another tool's file into cases
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove import post.txt -p monkey\n\n\
    It reads posts whose answers are marked `답:`, `정답 :`, `answer:` or `Output`; statements with \
    `예제 입력 1` or `Sample Input 1`; TopCoder's examples; Competitive Companion JSON; and cph's .prob files.")]
pub struct Import {
    /// The text or JSON to read [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Where to save the cases [default: the problem's own folder, or cases/]
    #[arg(long, value_name = "DIR", alias = "out")]
    cases: Option<PathBuf>,
    /// Say what would be saved, and save nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jury: JuryFlags,
}

impl Import {
    pub fn run(&self) -> Result<Status> {
        let problem = self.problem.find()?;
        let (text, name) = flags::read_input(self.file.as_deref())?;
        let format = problem.as_ref().and_then(|problem| problem.format.as_ref());
        let is_valid = format.map(|format| |input: &str| format.read(input.as_bytes()).is_ok());
        let found = import::read(&text, &name, is_valid.as_ref().map(|test| test as IsValid))?;
        let mut problem = problem.or_else(|| asked_for(&found)).unwrap_or_default();
        self.jury.apply(&mut problem);
        let folder = problem.case_folder(self.cases.as_deref());

        interrupt::catch()?;
        let oracle = RunFlags::default().cold().judge(problem)?.oracle;
        let imported = suite::import(&oracle, &found.examples, &folder, self.dry_run)?;
        let doubts = found.doubts.iter().map(|doubt| (&doubt.place, &doubt.text));
        let on_answers = imported
            .iter()
            .flat_map(|one| one.warnings.iter().map(move |text| (&one.place, text)));
        let warnings: Vec<_> = doubts
            .chain(on_answers)
            .map(|(place, text)| format!("{place}: {text}"))
            .collect();
        for warning in &warnings {
            oracle.events.notice(format!("{name}, {warning}"));
        }
        if !self.dry_run
            && !imported.is_empty()
            && let Some(file) =
                keep_details(&found.details, &oracle.problem, &folder, &oracle.events)?
        {
            console::status(&format!("Wrote the limits to {}", file.display()));
        }
        self.report(&found, &imported, &warnings, &folder)?;

        match &imported[..] {
            [] => Err(Error::Input(format!(
                "{name}: no examples found; mark each answer with `answer:`, `Output` or `답:` after its input"
            ))),
            all if all.iter().all(|one| matches!(one.fate, Fate::Invalid(_))) => {
                Err(Error::Input(format!(
                    "{name}: no example is a valid input of {}",
                    oracle.problem.name
                )))
            }
            _ => Ok(Status::Passed),
        }
    }

    fn report(
        &self,
        found: &Found,
        imported: &[Imported],
        warnings: &[String],
        folder: &Path,
    ) -> Result<()> {
        let mut saved = Vec::new();
        let mut left_out: Vec<_> = found
            .left_out
            .iter()
            .map(|remark| (&remark.place, remark.text.clone()))
            .collect();
        for Imported { place, fate, .. } in imported {
            match fate {
                Fate::Saved(path) => {
                    saved.push((place, path.as_ref().map(|path| path.display().to_string())))
                }
                Fate::Duplicate(twin) => {
                    left_out.push((place, format!("a duplicate of {}", escape_line(twin))))
                }
                Fate::Invalid(why) => left_out.push((place, format!("invalid: {why}"))),
            }
        }
        left_out.sort_by(|a, b| natord::compare(a.0, b.0));
        if self.json {
            let saved: Vec<_> = saved
                .iter()
                .map(|(place, file)| json!({ "place": place, "file": file }))
                .collect();
            let left_out: Vec<_> = left_out
                .iter()
                .map(|(place, why)| json!({ "place": place, "reason": why }))
                .collect();
            return console::print_json(
                json!({ "saved": saved, "left_out": left_out, "warnings": warnings, "other_lines": found.other_lines }),
            );
        }
        let mut lines = Vec::new();
        for (place, file) in &saved {
            lines.push(format!(
                "{place}: {}",
                file.as_ref()
                    .map_or_else(|| "a new case".into(), escape_line)
            ));
        }
        lines.extend(
            left_out
                .iter()
                .map(|(place, why)| format!("left out {place}: {why}")),
        );
        if found.other_lines > 0 {
            lines.push(format!(
                "left out {} of other text",
                counted(found.other_lines, "line")
            ));
        }
        let did = if self.dry_run { "Would save" } else { "Saved" };
        lines.push(format!(
            "{did} {} in {}\n",
            counted(saved.len(), "case"),
            escape_line(folder.display().to_string())
        ));
        console::print(&lines.join("\n"))
    }
}

/// The built-in problem whose class a TopCoder statement names.
fn asked_for(found: &Found) -> Option<Problem> {
    let class = found.class.as_ref()?;
    let mut builtins = builtin::ALL.into_iter().map(Problem::of);
    builtins.find(|problem| {
        problem
            .method
            .as_ref()
            .is_some_and(|method| method.signature.class == *class)
    })
}
