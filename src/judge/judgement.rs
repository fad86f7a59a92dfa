//! The verdict on one run, with what explains it.

use super::Verdict;
use crate::base::Blob;
use crate::compare::{Difference, Score};
use crate::exec::interaction::Transcript;
use crate::exec::{CrashKind, Ending, Executor, Limits, Resource, Run, Usage};
use crate::oracle::{Comparison, TestCase};

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The cause in words, on one escaped line. For an accepted run, at most its score.
    pub detail: String,
    /// What tells one crash from another: the signal, or the exception and its place.
    pub signature: Option<String>,
    /// Where a wrong answer parts from the right one, unless a checker ruled.
    pub difference: Option<Box<Difference>>,
    /// What a checker awarded, where that is not simply all or nothing.
    pub score: Option<Score>,
    /// What it and the interactor sent, once the failure is to be shown.
    pub transcript: Option<Transcript>,
    /// Whether other runs on the same input ended differently.
    pub is_erratic: bool,
    pub usage: Usage,
    pub stdout: Blob,
    /// The end of standard error, or what the compiler said. Not escaped.
    pub stderr: Vec<u8>,
}

impl Judgement {
    /// A verdict that no run led to.
    pub fn new(verdict: Verdict, detail: String) -> Self {
        Self {
            verdict,
            detail,
            signature: None,
            difference: None,
            score: None,
            transcript: None,
            is_erratic: false,
            usage: Usage::default(),
            stdout: "".into(),
            stderr: Vec::new(),
        }
    }

    /// Judges how `run` ended, whatever it printed. A run that ended well is `Unchecked`.
    pub(super) fn of_run(program: &dyn Executor, limits: Limits, run: &Run) -> Self {
        let Limits {
            cpu,
            wall,
            memory,
            output,
        } = limits;
        let mut signature = None;
        let (verdict, detail) = match run.ending {
            Ending::Exited(0) => (Verdict::Unchecked, Verdict::Unchecked.words().into()),
            Ending::Exceeded(Resource::Cpu) => (
                Verdict::TimeLimit,
                format!("used more than {cpu:?} of processor time"),
            ),
            Ending::Exceeded(Resource::Wall) => (
                Verdict::TimeLimit,
                format!("still not done after {wall:?}, mostly asleep or waiting"),
            ),
            Ending::Exceeded(Resource::Memory) => (
                Verdict::MemoryLimit,
                format!("used more than {memory}, counting its stack"),
            ),
            Ending::Exceeded(Resource::Output) => {
                (Verdict::OutputLimit, format!("printed more than {output}"))
            }
            Ending::Exceeded(Resource::Processes) => (
                Verdict::RuntimeError,
                "started too many processes or threads".into(),
            ),
            Ending::Exited(_) | Ending::Signalled(_) => {
                let crash = program.crash(run);
                match crash.kind {
                    CrashKind::OutOfMemory => (
                        Verdict::MemoryLimit,
                        format!("asked for more than {memory}"),
                    ),
                    CrashKind::Unavailable => (Verdict::NotJudged, crash.cause),
                    CrashKind::Bug => {
                        signature = Some(crash.signature);
                        (Verdict::RuntimeError, crash.cause)
                    }
                }
            }
        };
        Self {
            signature,
            usage: run.usage,
            stdout: run.stdout.clone(),
            stderr: run.stderr.clone(),
            ..Self::new(verdict, detail)
        }
    }

    /// Judges a run that ended well by its output.
    pub(super) fn compared(self, comparison: Comparison, case: &TestCase) -> Self {
        let verdict = match (comparison.is_accepted, case.peer_answer()) {
            _ if comparison.is_undecided => Verdict::Unchecked,
            (true, None) => Verdict::Accepted,
            (false, None) => Verdict::WrongAnswer,
            (true, Some(_)) => return self,
            (false, Some(_)) => Verdict::Disagrees,
        };
        Self {
            verdict,
            detail: comparison.detail,
            difference: comparison.difference,
            score: comparison.score,
            ..self
        }
    }

    /// Whether both runs seem to show the same bug.
    pub fn fails_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.signature == other.signature
    }
}
