//! A Kattis package's own grader, which turns the results in a group into the group's.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::text::escape_line;
use crate::base::{Error, Result};
use crate::exec::{Ending, Start};
use crate::judge::Verdict::{self, *};
use crate::oracle::JuryProgram;
use crate::problem::scoring::{Graded, Grader};

const CODES: [(Verdict, &str); 6] = [
    (Accepted, "AC"),
    (WrongAnswer, "WA"),
    (TimeLimit, "TLE"),
    (RuntimeError, "RTE"),
    (MemoryLimit, "RTE"),
    (OutputLimit, "OLE"),
];

/// Asks `program` once for each distinct question.
pub fn grader(program: JuryProgram) -> Result<Grader> {
    program.executor()?;
    let answers = Mutex::new(HashMap::new());
    Ok(Grader::new(Arc::new(move |flags, results| {
        let mut lines = String::new();
        for (verdict, score) in results {
            let Some((_, code)) = CODES.iter().find(|it| it.0 == *verdict) else {
                return Ok((*verdict, 0.0));
            };
            lines += &format!("{code} {score}\n");
        }
        let mut answers = answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry((flags.to_vec(), lines));
        (answer.or_insert_with_key(|(flags, lines)| ask(&program, flags, lines))).clone()
    })))
}

fn ask(program: &JuryProgram, flags: &[String], results: &str) -> Result<Graded> {
    let args: Vec<OsString> = flags.iter().map(Into::into).collect();
    let run = program.run(&results.into(), &args, JuryProgram::PATIENCE, Start::Cold)?;
    if run.ending != Ending::Exited(0) {
        return Err(program.failure(&run, JuryProgram::PATIENCE)?);
    }
    let printed = String::from_utf8_lossy(&run.stdout.head(200)?).into_owned();
    let graded = printed
        .trim()
        .split_once(char::is_whitespace)
        .and_then(|(code, score)| {
            let (verdict, _) = CODES
                .iter()
                .find(|it| it.1 == code || it.0.code() == code)?;
            Some((
                *verdict,
                score
                    .trim()
                    .parse()
                    .ok()
                    .filter(|it: &f64| it.is_finite())?,
            ))
        });
    graded.ok_or_else(|| {
        let printed = escape_line(printed.trim());
        Error::Judge(format!(
            "{program} printed `{printed}`, not a verdict and a score"
        ))
    })
}
