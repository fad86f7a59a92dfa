//! A task in the `italy_yaml` format of CMS.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::base::text::escape_block;
use crate::base::{Blob, Context, Error, Result, interrupt};
use crate::commands::export::contents::Contents;
use crate::commands::export::solutions::{Program, Unfiled, solutions};
use crate::commands::export::source::{Language, Script};
use crate::commands::export::{Package, checker, interactor};
use crate::compare::Protocol;
use crate::exec::Source;
use crate::exec::interaction::Wiring;
use crate::problem::Problem;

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
    let count = subtasks.iter().map(|subtask| subtask.tests.len()).sum();
    let (mut plan, mut public) = (String::new(), Vec::new());
    let mut numbers = numbers_in_order(count).into_iter().enumerate();
    for (subtask, points) in subtasks.iter().zip(points) {
        plan += &format!("# ST: {points}\n");
        for (index, (line, number)) in subtask.tests.iter().zip(numbers.by_ref()) {
            let test = &contents.tests[*index];
            package.add(format!("input/input{number}.txt"), &test.input);
            package.add(format!("output/output{number}.txt"), &test.answer);
            plan += &format!("#COPY: input/input{line}.txt\n");
            public.extend(test.is_sample.then(|| number.to_string()));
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
        "infile": problem.setup.input_file.as_deref().unwrap_or_default(),
        "outfile": problem.setup.output_file.as_deref().unwrap_or_default(),
        "user_io": problem.interactor.as_ref().map(|_| if problem.solution_wiring == Wiring::Standard { "std_io" } else { "fifo_io" }),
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
    add_checker(problem, package)?;
    add_solutions(problem, package)?;
    if problem.format.is_some() || !problem.validators.is_empty() {
        package.note("CMS has no place for an input validator");
    }
    Ok(())
}

/// CMS deals cases to subtasks in the order of their names as text, where `1000` comes before `101`.
fn numbers_in_order(count: usize) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..count).collect();
    numbers.sort_by_cached_key(|number| format!("{number:03}"));
    numbers
}

fn add_checker(problem: &Problem, package: &mut Package) -> Result<()> {
    let (name, own) = match &problem.interactor {
        Some(interactor) => ("manager", Some(interactor)),
        None => ("checker", problem.checker.as_ref()),
    };
    // That of a CMS task is an executable already.
    if let Some(Source::File(path)) = own.map(|it| &it.source)
        && problem.checker_protocol == Protocol::Cms
        && path.is_file()
        && path.extension().is_none()
    {
        package.add_executable(&format!("check/{name}"), Blob::open(path)?);
        return Ok(());
    }
    let script = match interactor::own(problem, Protocol::Cms)? {
        Some(manager) => Some(manager),
        None => checker::unless_default(problem, Protocol::Cms, package)?,
    };
    if let Some(script) = script {
        let executable = executable(&script, name, package)?;
        package.add_executable(&format!("check/{name}"), executable);
    }
    Ok(())
}

fn add_solutions(problem: &Problem, package: &mut Package) -> Result<()> {
    let linked = if problem.interactor.is_some() {
        "stub"
    } else {
        "grader"
    };
    for grader in &problem.setup.graders {
        let name = match grader.extension().and_then(|it| it.to_str()) {
            None => {
                package.note(format!(
                    "{} is left out: CMS takes each grader as one file",
                    grader.display()
                ));
                continue;
            }
            Some("h" | "hpp") => grader
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            Some(extension) => format!("{linked}.{extension}"),
        };
        package.add_copy(&format!("sol/{name}"), grader)?;
    }
    if problem.submissions.is_empty() {
        return Ok(());
    }
    package.note("CMS does not record what each solution in sol/ must get");
    for (index, filed) in solutions(problem, Unfiled::Kept, package)?
        .into_iter()
        .enumerate()
    {
        let name = match &filed.program {
            Program::Script(script) if index == 0 && filed.folder == "accepted" => {
                format!("solution.{}", script.extension)
            }
            _ => format!("{}-{}", filed.folder, filed.name),
        };
        match filed.program {
            Program::Script(script) => package.add_text(format!("sol/{name}"), &script.text),
            Program::Folder(path) => package.note(format!(
                "{} is left out: CMS takes one file",
                path.display()
            )),
        }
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
fn executable(script: &Script, name: &str, package: &mut Package) -> Result<Blob> {
    let compiler = match script.language {
        Language::C => "gcc",
        Language::Cpp => "g++",
        Language::Python => {
            package.note(format!(
                "check/{name} is a script, so the workers need python3"
            ));
            return Ok(format!("#!/usr/bin/env python3\n{}", script.text)
                .as_str()
                .into());
        }
        Language::Other if script.text.starts_with("#!") => return Ok(script.text.as_str().into()),
        Language::Other => {
            return Err(Error::Input(format!(
                "the {name} {} cannot be exported: that of CMS must be in C, C++ or Python, or a script with a #! line",
                script.name()
            )));
        }
    };
    let source = format!("{name}.{}", script.extension);
    let failed = || format!("cannot build the static {name} that CMS needs with {compiler}");
    let scratch = tempfile::tempdir().or_judge(failed)?;
    fs::write(scratch.path().join(&source), &script.text).or_judge(failed)?;
    let built = Command::new(compiler)
        .args(["-O2", "-static", "-s", "-o", name, &source, "-lm"])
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
        "check/{name} is built for {}; for other workers, rebuild it from check/{source}",
        std::env::consts::ARCH
    ));
    Blob::open(&scratch.path().join(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn cases_are_numbered_so_that_their_names_sort_in_order() {
        assert_eq!(super::numbers_in_order(1000), (0..1000).collect::<Vec<_>>());
        assert_eq!(
            super::numbers_in_order(1002)[99..104],
            [99, 100, 1000, 1001, 101]
        );
    }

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
