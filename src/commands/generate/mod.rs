//! Judge data: a few cases, chosen from many candidates so that wrong solutions cannot pass.

mod climb;
mod features;
mod kill;
mod listed;
mod pool;
mod store;

use std::path::Path;
use std::time::Duration;

use super::suite;
use crate::base::files::sha256;
use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Error, Result, workers};
use crate::exec::Source;
use crate::judge::Judge;
use crate::oracle::{Authority, Oracle, TestCase, with_input};
use crate::problem::cases::{self, Case, Content};
use crate::search::Origin;
use crate::search::driver::Proposal;
use crate::search::generation::Inputs;
use crate::spec::Format;
pub use kill::Kill;
use pool::{Pool, Summary};
use store::Earlier;
pub use store::Manifest;

pub const MAX_COUNT: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub struct GenerateOptions<'a> {
    pub out: &'a Path,
    /// The folder of samples and hand-written cases, if not the problem's own.
    pub cases: Option<&'a Path>,
    pub count: usize,
    pub seed: u64,
    /// Solutions that the set must break, and how long to search for one case that does.
    pub kill: &'a [Source],
    pub time: Duration,
}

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
    pub case: TestCase,
    pub answer: Blob,
    hash: String,
    is_cross_checked: bool,
    groups: Vec<String>,
}

/// Makes a set of cases and writes it out.
pub fn generate(judge: &mut Judge, options: GenerateOptions<'_>) -> Result<(Set, Manifest)> {
    if !judge.oracle.can_generate()
        && (judge.problem().listed.is_empty() || !options.kill.is_empty())
    {
        return Err(judge.oracle.nothing_generates());
    }
    Earlier::in_folder(options.out)?;
    judge.oracle.jury.quickest()?;
    judge.oracle.authority = Authority::Model;
    let solutions = judge.build_with_jury(&suite::sources(options.kill, judge)?)?;
    let mut set = Set::choose(judge, options)?;
    set.kill(judge, &solutions, options.time)?;
    set.cross_check(&judge.oracle)?;
    let manifest = set.manifest(judge.problem())?;
    set.store(&manifest, options.out)?;
    Ok((set, manifest))
}

/// The description of each group, or of the whole problem if it has no groups.
fn group_formats(oracle: &Oracle) -> Vec<Option<&Format>> {
    match &oracle.problem.groups[..] {
        [] => vec![oracle.problem.format.as_ref()],
        groups => groups.iter().map(|group| Some(&group.format)).collect(),
    }
}

impl Set {
    /// The samples, the hand-written cases, and then an even share of what is left for each group.
    fn choose(judge: &Judge, options: GenerateOptions<'_>) -> Result<Self> {
        let (oracle, GenerateOptions { seed, count, .. }) = (&judge.oracle, options);
        let formats = group_formats(oracle);
        if count < formats.len() {
            return Err(Error::Input(format!(
                "--count {count} is too few for {}",
                counted(formats.len(), "group")
            )));
        }
        let mut set = Self {
            seed,
            entries: Vec::new(),
            kills: Vec::new(),
        };
        set.add_stored(
            oracle,
            options,
            (count - formats.len()).min(count.div_ceil(2)),
        )?;
        set.add_listed(oracle)?;
        if !oracle.can_generate() {
            return Ok(set);
        }
        let inputs = |within| Inputs {
            oracle,
            seed,
            within,
        };
        inputs(None).check_jury()?;
        for (done, format) in formats.iter().enumerate() {
            let share = count.saturating_sub(set.entries.len()) / (formats.len() - done);
            set.add_group(judge, inputs(*format), share.max(1))?;
        }
        Ok(set)
    }

    /// Adds `case` with its answer, unless the set has that input already. Returns its hash.
    fn add(
        &mut self,
        oracle: &Oracle,
        label: &str,
        Proposal { case, origin }: Proposal,
    ) -> Result<String> {
        let case = oracle.insist_on_answer(case.without_instance())?;
        let input = case.input().bytes()?;
        let hash = sha256(&input);
        // Every other kind of input has been read against the description already.
        let is_drawn = matches!(
            origin,
            Origin::Generated {
                generator_seed: None,
                ..
            }
        );
        let (label, family, index) = match origin {
            Origin::Generated { index, family, .. } => {
                (format!("{label}-{family}"), family, Some(index))
            }
            Origin::Guided { strategy, .. } => {
                let family = strategy.replace(' ', "-");
                (format!("{label}-{family}"), family, None)
            }
            _ if is_sample(label) => (label.into(), "sample".into(), None),
            _ => (label.into(), "hand-written".into(), None),
        };
        let groups = oracle.problem.groups.iter();
        let groups = groups.filter(|group| group.format.read(&input).is_ok());
        let groups: Vec<_> = groups.map(|group| group.name.clone()).collect();
        if let Some(format) = &oracle.problem.format
            && is_drawn
            && groups.is_empty()
            && let Err(flaw) = format.read(&input)
        {
            let error = Error::Judge(format!("a generated input is invalid in line {flaw}"));
            return Err(with_input(&error, case.input()));
        }
        if !self.has(&hash) {
            self.entries.push(Entry {
                label,
                family,
                index,
                answer: case.answer().expect("the oracle insisted on one").clone(),
                case: case.clone(),
                hash: hash.clone(),
                is_cross_checked: false,
                groups,
            });
        }
        Ok(hash)
    }

    fn has(&self, hash: &str) -> bool {
        self.entries.iter().any(|entry| entry.hash == hash)
    }

    /// Adds at most `most_samples` samples, and every other stored case that `gen` did not write.
    fn add_stored(
        &mut self,
        oracle: &Oracle,
        options: GenerateOptions<'_>,
        most_samples: usize,
    ) -> Result<()> {
        let problem = &oracle.problem;
        let (samples, others): (Vec<_>, Vec<_>) = match problem.builtin() {
            Some(builtin) => (builtin.samples(), Vec::new()),
            None => (problem.cases(options.cases)?.into_iter()).partition(|it| is_sample(&it.name)),
        };
        for (number, sample) in (1..).zip(samples.iter().take(most_samples)) {
            self.add(
                oracle,
                &format!("sample-{number}"),
                checked(oracle, sample)?,
            )?;
        }
        let (out, mut earlier) = (
            options.out.canonicalize().ok(),
            store::EarlierSets::default(),
        );
        for case in others.iter().filter(|case| !oracle.doubts(case)) {
            let Content::File(path) = &case.input else {
                continue;
            };
            let is_in_out = (out.as_ref().zip(path.canonicalize().ok()))
                .is_some_and(|(out, path)| path.starts_with(out));
            if is_in_out || earlier.wrote(path) {
                continue;
            }
            match checked(oracle, case) {
                Ok(proposal) => {
                    drop(self.add(oracle, &case.name.replace(['/', '\\', '.'], "-"), proposal)?)
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => oracle
                    .events
                    .notice(format!("leaving out a stored case: {error}")),
            }
        }
        Ok(())
    }

    fn add_group(&mut self, judge: &Judge, inputs: Inputs<'_>, count: usize) -> Result<()> {
        let mut all = Pool::survey(judge, inputs, count)?;
        if all.is_empty() {
            return Err(Error::Judge("no candidate has an answer: the reference finishes none, or the generator makes none for a group".into()));
        }
        all.retain(|summary| !self.has(&summary.hash));
        let mut records = records(&all);
        records.truncate(count);
        let mut chosen: Vec<_> = records.iter().map(|(_, summary)| *summary).collect();
        pool::choose(&all, &mut chosen, count);
        chosen.sort_by_key(|summary| (summary.bytes, summary.index));
        judge
            .events()
            .stage("Searching for the largest answer", None);
        let remade = workers::map(&chosen, |summary| {
            let record = records.iter().find(|(_, it)| it.index == summary.index);
            let label = record.map_or(summary.class.name(), |(title, _)| *title);
            let Some(mut proposal) = pool::candidate(inputs, summary.index)?.valid() else {
                return Ok(None);
            };
            if label == LARGEST_ANSWER {
                proposal.case = climb::climb(judge, inputs, proposal.case)?;
            }
            proposal.case = proposal.case.without_instance();
            Ok(proposal
                .case
                .answer()
                .is_some()
                .then_some((label, proposal)))
        })?;
        for (label, proposal) in remade.into_iter().flatten() {
            self.add(&judge.oracle, label, proposal)?;
        }
        Ok(())
    }

    /// Has the reference check the model's answers wherever it finishes.
    fn cross_check(&mut self, oracle: &Oracle) -> Result<()> {
        let count = self.entries.len();
        oracle
            .events
            .stage("Cross-checking the answers", Some(count as u64));
        // The smallest go first, so that the reference's limit is learnt before it is far exceeded.
        let mut by_size: Vec<_> = self.entries.iter_mut().collect();
        by_size.sort_by_key(|entry| entry.case.input().len());
        let confirmed = workers::map(&by_size, |entry| {
            (oracle.cross_check(&entry.case)).inspect(|_| oracle.events.advance(1))
        })?;
        for (entry, is_confirmed) in by_size.into_iter().zip(confirmed) {
            // Without a model, the reference only repeats its own answer cold.
            entry.is_cross_checked = is_confirmed && oracle.jury.model.is_some();
        }
        Ok(())
    }
}

fn is_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("sample") || name.starts_with("example")
}

/// A stored case with its own answer, which the jury's solver must agree with.
fn checked(oracle: &Oracle, stored: &Case) -> Result<Proposal> {
    let (label, origin) = (stored.label(), Origin::Saved);
    let solved = oracle.case(&stored.input.open()?)?.required(&label)?;
    let Some(answer) = solved.answer() else {
        let label = escape_line(label);
        return Err(Error::Judge(format!(
            "{label}: the reference does not finish this case"
        )));
    };
    let Some(stated) = &stored.answer else {
        return Ok(Proposal {
            case: solved,
            origin,
        });
    };
    let stated = cases::clean(&stated.open()?)?;
    let comparison = oracle.compare(&solved, &stated, answer)?;
    if !comparison.is_accepted {
        let (solver, label) = (oracle.jury.quickest()?, escape_line(label));
        let kind = if is_sample(&stored.name) {
            "sample"
        } else {
            "case"
        };
        return Err(Error::Judge(format!(
            "{solver} fails the {kind} {label}: {}",
            comparison.detail
        )));
    }
    let case = oracle.restated(solved, stated)?;
    let case = case.map_err(|invalid| Error::Input(invalid.in_file(label)))?;
    Ok(Proposal { case, origin })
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
