//! A task in the `italy_yaml` format of CMS.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::base::text::escape_block;
use crate::base::{Blob, Context, Error, Result, interrupt};
use crate::commands::export::contents::Contents;
use crate::commands::export::source::{Language, Script};
use crate::commands::export::{Package, checker};
use crate::compare::Protocol;

pub fn lay_out(contents: &Contents<'_>, package: &mut Package) -> Result<()> {
    let (problem, subtasks) = (contents.problem, contents.subtasks());
    let given: Vec<_> = subtasks.iter().map(|subtask| subtask.points).collect();
    let points = out_of_100(&given);
    if points != given {
        package.note(format!(
            "CMS wants points that add up to 100, so the groups' {given:?} became {points:?}"
        ));
    }
    // A subtask is a run of consecutive cases, so a case in several is there once for each.
    let (mut plan, mut public, mut count) = (String::new(), Vec::new(), 0);
    for (subtask, points) in subtasks.iter().zip(points) {
        plan += &format!("# ST: {points}\n");
        for test in subtask.tests.iter().map(|index| &contents.tests[*index]) {
            package.add(format!("input/input{count}.txt"), &test.input);
            package.add(format!("output/output{count}.txt"), &test.answer);
            plan += &format!("#COPY: input/input{count}.txt\n");
            public.extend(test.is_sample.then(|| count.to_string()));
            count += 1;
        }
    }
    package.add_text("gen/GEN", &plan);
    let task = json!({
        "name": contents.id,
        "title": contents.title,
        "n_input": count,
        "time_limit": problem.time_limit.as_secs_f64(),
        "memory_limit": contents.memory_mib(),
        "score_mode": "max",
        "token_mode": "disabled",
        // Unless these are empty, solutions must use input.txt and output.txt.
        "infile": "",
        "outfile": "",
        "primary_language": "en",
        "public_testcases": public.join(", "),
    });
    package.add_yaml("task.yaml", &task);
    package.add(
        "statement/statement.pdf",
        &contents.statement.pdf(contents)?.into(),
    );
    contents.statement.note_gaps(package);
    package.note("statement/statement.pdf is plain text, with formulas as they were typed");
    if let Some(script) = checker::unless_default(problem, Protocol::Cms, package)? {
        let executable = executable(&script, package)?;
        package.add_executable("check/checker", executable);
    }
    if problem.format.is_some() || !problem.validators.is_empty() {
        package.note("CMS has no place for an input validator");
    }
    Ok(())
}

/// In the same proportions, as nearly as whole numbers allow.
fn out_of_100(points: &[u32]) -> Vec<u32> {
    let total: u32 = points.iter().sum();
    if total == 0 {
        return out_of_100(&vec![1; points.len()]);
    }
    let (mut so_far, mut handed_out) = (0, 0);
    let share = |points: &u32| {
        so_far += points;
        let due = (so_far * 100 + total / 2) / total;
        due - std::mem::replace(&mut handed_out, due)
    };
    points.iter().map(share).collect()
}

/// CMS compiles no checker, and silently compares by itself if it finds only a source.
fn executable(script: &Script, package: &mut Package) -> Result<Blob> {
    let compiler = match script.language {
        Language::C => "gcc",
        Language::Cpp => "g++",
        Language::Python => {
            package.note("check/checker is a script, so the workers need python3");
            return Ok(format!("#!/usr/bin/env python3\n{}", script.text)
                .as_str()
                .into());
        }
        Language::Other if script.text.starts_with("#!") => return Ok(script.text.as_str().into()),
        Language::Other => {
            return Err(Error::Input(format!(
                "the checker {} cannot be exported: that of CMS must be in C, C++ or Python, or a script with a #! line",
                script.name()
            )));
        }
    };
    let source = format!("checker.{}", script.extension);
    let failed = || format!("cannot build the static checker that CMS needs with {compiler}");
    let scratch = tempfile::tempdir().or_judge(failed)?;
    fs::write(scratch.path().join(&source), &script.text).or_judge(failed)?;
    let built = Command::new(compiler)
        .args(["-O2", "-static", "-s", "-o", "checker", &source, "-lm"])
        .current_dir(&scratch)
        .stdin(Stdio::null())
        .output()
        .or_judge(failed)?;
    interrupt::check()?;
    if !built.status.success() {
        return Err(Error::Judge(format!(
            "{}:\n{}",
            failed(),
            escape_block(built.stderr.trim_ascii_end())
        )));
    }
    package.add_text(format!("check/{source}"), &script.text);
    package.note(format!(
        "check/checker is built for {}; for other workers, rebuild it from check/{source}",
        std::env::consts::ARCH
    ));
    Blob::open(&scratch.path().join("checker"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_always_add_up_to_100() {
        for (given, scaled) in [
            (&[30, 70][..], &[30, 70][..]),
            (&[1, 1, 1], &[33, 34, 33]),
            (&[0, 500, 1500], &[0, 25, 75]),
            (&[0, 0], &[50, 50]),
        ] {
            assert_eq!(super::out_of_100(given), scaled);
        }
    }
}
