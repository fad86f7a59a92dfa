//! What `gen` wrote.

use std::path::Path;

use bytesize::ByteSize;
use serde_json::{Value, json};

use crate::base::Result;
use crate::base::text::{counted, escape_line};
use crate::commands::generate::{Kill, Manifest, Set};
use crate::report::excerpt;
use crate::report::terminal::{BAD, DIM, GOOD, aligned, styled};

pub fn text(set: &Set, manifest: &Manifest, folder: &Path) -> Result<String> {
    let groups = if manifest.groups.is_empty() {
        ""
    } else {
        "groups"
    };
    let titles = ["case", "size", "answer", "cross-checked", groups];
    let mut rows = vec![titles.map(|title| styled(DIM, title)).to_vec()];
    for (entry, record) in set.entries.iter().zip(&manifest.cases) {
        let answer = excerpt::head(&entry.answer.head(24)?, 1).concat();
        let is_checked = if record.cross_checked { "yes" } else { "no" };
        rows.push(vec![
            escape_line(&record.name),
            ByteSize::b(entry.case.input().len()).to_string(),
            answer,
            is_checked.into(),
            escape_line(record.groups.join(" ")),
        ]);
    }
    let mut lines = aligned(&rows, |column| column == 1);
    lines.push(String::new());
    for kill in &set.kills {
        let outcome = match outcome(kill, manifest) {
            Some((verdict, case)) => format!("{} on {}", styled(GOOD, verdict), escape_line(case)),
            None => styled(BAD, "could not be broken"),
        };
        let wins = match kill.by.is_some() && !kill.wins.is_empty() {
            true => format!(", but still passes {}", escape_line(kill.wins.join(", "))),
            false => String::new(),
        };
        lines.push(format!("{}: {outcome}{wins}", escape_line(&kill.solution)));
    }
    let checked = manifest
        .cases
        .iter()
        .filter(|record| record.cross_checked)
        .count();
    lines.push(format!(
        "Wrote {} to {} with seed {}; the reference cross-checked {checked}.",
        counted(manifest.cases.len(), "case"),
        escape_line(folder.display().to_string()),
        manifest.seed
    ));
    Ok(lines.join("\n") + "\n")
}

pub fn json(set: &Set, manifest: &Manifest, folder: &Path) -> Value {
    let kill = |kill: &Kill| {
        let (verdict, case) = outcome(kill, manifest).unzip();
        json!({ "solution": kill.solution, "verdict": verdict, "case": case, "wins": kill.wins })
    };
    json!({ "out": folder.to_string_lossy(), "seed": manifest.seed, "cases": manifest.cases, "kills": set.kills.iter().map(kill).collect::<Vec<_>>() })
}

/// The verdict's code, and the name of the case that gives it.
fn outcome<'m>(kill: &Kill, manifest: &'m Manifest) -> Option<(&'static str, &'m str)> {
    let (verdict, hash) = kill.by.as_ref()?;
    Some((
        verdict.code(),
        &manifest
            .cases
            .iter()
            .find(|record| record.hash == *hash)?
            .name,
    ))
}
