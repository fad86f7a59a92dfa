//! `disprove problems`.

use std::fmt::Write;

use serde_json::json;

use super::{Status, console};
use crate::base::Result;
use crate::builtin;
use crate::problem::{Builtin, Problem};

/// List the built-in problems, or print one's statement
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove problems monkey")]
pub struct Problems {
    /// The problem whose statement, examples and problem file to print
    #[arg(value_parser = builtin)]
    name: Option<&'static Builtin>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn builtin(name: &str) -> Result<&'static Builtin, String> {
    builtin::named(name).ok_or_else(|| format!("the built-in problems are {}", builtin::list()))
}

impl Problems {
    pub fn run(&self) -> Result<Status> {
        if self.json {
            let chosen = builtin::ALL
                .into_iter()
                .filter(|builtin| self.name.is_none_or(|name| name == *builtin));
            let entry = |builtin: &'static Builtin| json!({ "name": builtin.name(), "aliases": builtin.names[1..], "statement": builtin.statement, "problem_file": builtin.problem_file });
            console::print_json(json!({ "problems": chosen.map(entry).collect::<Vec<_>>() }))?;
        } else {
            console::print(&self.name.map_or_else(|| Ok(list()), statement)?)?;
        }
        Ok(Status::Passed)
    }
}

fn list() -> String {
    let mut text = String::new();
    for builtin in builtin::ALL {
        let Problem {
            title,
            time_limit,
            memory_limit,
            ..
        } = Problem::of(builtin);
        let also = builtin.names[1..].join(", ");
        let also = if also.is_empty() {
            also
        } else {
            format!("; also {also}")
        };
        let summary = builtin.statement.split("\n\n").nth(1).unwrap_or_default();
        let _ = writeln!(
            text,
            "{}: {title} ({time_limit:?}, {memory_limit}{also})",
            builtin.name()
        );
        let _ = writeln!(text, "  {}\n", summary.replace('\n', "\n  "));
    }
    text + "`disprove problems NAME` prints a whole statement.\n"
}

fn statement(builtin: &'static Builtin) -> Result<String> {
    let mut text = builtin.statement.to_owned();
    for (number, case) in (1..).zip(builtin.samples()) {
        for (label, content) in [
            ("input", Some(&case.input)),
            ("output", case.answer.as_ref()),
        ] {
            let Some(content) = content else { continue };
            let _ = write!(
                text,
                "\n## Example {label} {number}\n\n{}",
                String::from_utf8_lossy(&content.open()?.bytes()?)
            );
        }
    }
    Ok(format!(
        "{text}\n## Problem file\n\n{}",
        builtin.problem_file
    ))
}
