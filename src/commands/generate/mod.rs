//! Judge data: a few cases, chosen from many candidates so that wrong solutions cannot pass.

mod climb;
mod features;
mod kill;
mod pool;
mod store;

use rayon::prelude::*;

use crate::base::files::sha256;
use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Error, Result};
use crate::problem::Builtin;
use crate::problem::cases::Case;
use crate::search::trials::{Answer, Trials, with_input};
use crate::spec::Format;
pub use kill::Kill;
use pool::{Pool, Summary};
pub use store::{Earlier, Manifest};

pub const MAX_COUNT: usize = 1000;

pub struct Set {
    pub seed: u64,
    pub entries: Vec<Entry>,
    pub kills: Vec<Kill>,
}

pub struct Entry {
    /// What it provokes. Its name is its number and then this.
    label: String,
    family: String,
    index: Option<u64>,
    pub input: Blob,
    pub answer: Blob,
    hash: String,
    is_cross_checked: bool,
    groups: Vec<String>,
}

impl Entry {
    fn new(
        label: String,
        family: String,
        index: Option<u64>,
        input: Blob,
        answer: Blob,
    ) -> Result<Self> {
        Ok(Self {
            hash: sha256(&input.bytes()?),
            label,
            family,
            index,
            input,
            answer,
            is_cross_checked: false,
            groups: Vec::new(),
        })
    }
}

impl Set {
    /// At most `count` cases: the samples, and then an even share for each group.
    pub fn generate(trials: &Trials<'_>, stored: &[Case], seed: u64, count: usize) -> Result<Self> {
        let problem = &trials.judge.problem;
        let mut set = Self {
            seed,
            entries: Vec::new(),
            kills: Vec::new(),
        };
        let mut formats: Vec<_> = problem
            .groups
            .iter()
            .map(|group| Some(&group.format))
            .collect();
        if formats.is_empty() {
            formats.push(problem.format.as_ref());
        }
        if count < formats.len() {
            return Err(Error::Input(format!(
                "--count {count} is too few for {}",
                counted(formats.len(), "group")
            )));
        }
        let is_sample = |case: &&Case| {
            ["sample", "example"]
                .iter()
                .any(|word| case.name.to_lowercase().starts_with(word))
        };
        let samples = problem.builtin().map_or_else(
            || stored.iter().filter(is_sample).cloned().collect(),
            Builtin::samples,
        );
        for (number, case) in (1..).zip(
            samples
                .iter()
                .take((count - formats.len()).min(count.div_ceil(2))),
        ) {
            set.add_sample(trials, case, number)?;
        }
        trials.check_generator(seed)?;
        for (done, format) in formats.iter().enumerate() {
            let share = (count - set.entries.len()) / (formats.len() - done);
            set.add_group(
                &Pool {
                    trials,
                    format: *format,
                    seed,
                },
                share,
            )?;
        }
        Ok(set)
    }

    /// Unless the set has that input already.
    fn add(&mut self, entry: Entry) {
        if !self.has(&entry.hash) {
            self.entries.push(entry);
        }
    }

    fn has(&self, hash: &str) -> bool {
        self.entries.iter().any(|entry| entry.hash == hash)
    }

    fn add_sample(&mut self, trials: &Trials<'_>, case: &Case, number: usize) -> Result<()> {
        let (judge, label) = (trials.judge, escape_line(case.label()));
        let admitted = judge
            .admit(&case.input.open()?)?
            .map_err(|invalid| Error::Input(invalid.in_file(case.label())))?;
        let answer = match trials.answer(&admitted.input, admitted.instance.as_ref())? {
            Answer::Known(answer) => answer,
            Answer::Failed(error) => return Err(with_input(&error, &admitted.input)),
            Answer::Beyond | Answer::Forbidden => {
                return Err(Error::Judge(format!(
                    "{label}: the reference does not finish this sample"
                )));
            }
        };
        if let Some(stated) = &case.answer {
            let ruling = judge.judge_output(&admitted.input, &stated.open()?, &answer)?;
            if ruling.verdict.is_failure() {
                return Err(Error::Judge(format!(
                    "{} fails the sample {label}: {}",
                    judge.jury.quickest()?,
                    ruling.detail
                )));
            }
        }
        self.add(Entry::new(
            format!("sample-{number}"),
            "sample".into(),
            None,
            admitted.input,
            answer,
        )?);
        Ok(())
    }

    fn add_group(&mut self, pool: &Pool<'_>, count: usize) -> Result<()> {
        let (trials, seed) = (pool.trials, self.seed);
        let (mut all, unanswered) = pool.survey(count)?;
        if unanswered > 0 {
            trials.judge.events.notice("the largest inputs are left out, since the reference does not finish them; name a fast `model`");
        }
        if all.is_empty() {
            return Err(Error::Judge("no candidate has an answer: the reference finishes none, or the generator makes none for a group".into()));
        }
        all.retain(|summary| !self.has(&summary.hash));
        let mut records = records(&all);
        records.truncate(count);
        let mut chosen: Vec<_> = records.iter().map(|(_, summary)| *summary).collect();
        pool::choose(&all, &mut chosen, count);
        chosen.sort_by_key(|summary| (summary.bytes, summary.index));
        trials
            .judge
            .events
            .stage("Searching for the largest answer", None);
        let entry = |summary: &&Summary| {
            let record = records
                .iter()
                .find(|(_, holder)| holder.index == summary.index)
                .map(|(title, _)| *title);
            let Some(mut trial) = pool.trial(summary.index)? else {
                return Ok(None);
            };
            if let (Some(LARGEST_ANSWER), Some(format)) = (record, pool.format) {
                trial = climb::climb(trials, format, trial, seed)?;
            }
            let label = format!(
                "{}-{}",
                record.unwrap_or(summary.class.name()),
                trial.family
            );
            trial
                .answer
                .map(|answer| {
                    Entry::new(
                        label,
                        trial.family,
                        Some(summary.index),
                        trial.input,
                        answer,
                    )
                })
                .transpose()
        };
        let entries: Vec<_> = chosen.par_iter().map(entry).collect::<Result<_>>()?;
        entries
            .into_iter()
            .flatten()
            .for_each(|entry| self.add(entry));
        Ok(())
    }

    /// Finds each case's groups, and has the reference check the model's answers wherever it finishes.
    pub fn verify(&mut self, trials: &Trials<'_>) -> Result<()> {
        let (problem, jury) = (&trials.judge.problem, &trials.judge.jury);
        trials.judge.events.stage(
            "Cross-checking the answers",
            Some(self.entries.len() as u64),
        );
        let mut by_size: Vec<_> = self.entries.iter_mut().collect();
        by_size.sort_by_key(|entry| entry.input.len());
        by_size.into_iter().par_bridge().try_for_each(|entry| {
            let input = entry.input.bytes()?;
            let read = |format: &Format| format.read(&input);
            let instance = problem
                .format
                .as_ref()
                .map(read)
                .transpose()
                .map_err(|flaw| {
                    with_input(
                        &Error::Judge(format!("a generated input is invalid in line {flaw}")),
                        &entry.input,
                    )
                })?;
            entry.groups = problem
                .groups
                .iter()
                .filter(|group| read(&group.format).is_ok())
                .map(|group| group.name.clone())
                .collect();
            // Without a model, the reference only repeats its own answer cold.
            entry.is_cross_checked =
                trials.cross_check(&entry.input, instance.as_ref(), &entry.answer)?
                    && jury.model.is_some();
            trials.judge.events.advance(1);
            Ok(())
        })
    }
}

const LARGEST_ANSWER: &str = "largest-answer";

/// The candidates that hold a record, each under its first title.
fn records(all: &[Summary]) -> Vec<(&'static str, &Summary)> {
    let holder = |measure: fn(&Summary) -> Option<i128>| {
        all.iter()
            .rev()
            .filter(|summary| measure(summary).is_some())
            .max_by_key(|summary| measure(summary))
    };
    let mut records: Vec<(_, &Summary)> = Vec::new();
    for (title, holder) in [
        (LARGEST_ANSWER, holder(|summary| summary.answer)),
        (
            "smallest",
            holder(|summary| Some(-i128::from(summary.bytes))),
        ),
        (
            "most-work",
            holder(|summary| Some(summary.work.states as i128).filter(|states| *states > 0)),
        ),
        (
            "widest-search",
            holder(|summary| {
                Some(summary.work.longest_queue as i128).filter(|longest| *longest > 0)
            }),
        ),
        ("largest", holder(|summary| Some(summary.bytes.into()))),
        (
            "lowest-answer",
            holder(|summary| {
                summary
                    .answer
                    .filter(|answer| *answer < -1)
                    .map(i128::saturating_neg)
            }),
        ),
    ] {
        records.extend(
            holder
                .filter(|holder| records.iter().all(|(_, other)| other.index != holder.index))
                .map(|holder| (title, holder)),
        );
    }
    records
}
