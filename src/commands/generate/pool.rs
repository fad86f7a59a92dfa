//! The candidates for one group of cases, and the choice among them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::features::{self, Class, Feature};
use crate::base::files::sha256;
use crate::base::{Result, interrupt};
use crate::problem::Work;
use crate::search::trials::{Trial, Trials};
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;
use crate::spec::{Format, Int};

/// How many candidates there are for each case: many where an in-process solver makes them cheap.
const RICH: u64 = 75;
const POOR: u64 = 6;

pub struct Pool<'a> {
    pub trials: &'a Trials<'a>,
    /// The group's description. Nothing if there is only a generator.
    pub format: Option<&'a Format>,
    pub seed: u64,
}

/// What is kept of a candidate. Its input is made again from its index, so memory does not follow the pool's size.
#[derive(Debug, Clone)]
pub struct Summary {
    pub index: u64,
    pub hash: String,
    pub bytes: u64,
    pub class: Class,
    pub answer: Option<Int>,
    pub work: Work,
    answer_hash: String,
    family: String,
    features: Vec<Feature>,
}

impl Pool<'_> {
    /// Nothing for a generator's input that lies outside the group.
    pub fn trial(&self, index: u64) -> Result<Option<Trial>> {
        let Some(format) = self
            .format
            .filter(|_| self.trials.judge.jury.generator.is_none())
        else {
            let trial = self.trials.at(self.seed, index)?;
            let fits = self.format.is_none_or(|format| {
                trial
                    .input
                    .bytes()
                    .is_ok_and(|input| format.read(&input).is_ok())
            });
            return Ok(fits.then_some(trial));
        };
        let mut rng = Rng::new(self.seed, index);
        let (small, part) = (
            Scale::UpTo(rng.between(2, 14) as u32),
            Scale::Part(rng.between(10, 90) as u32),
        );
        let scale = match (index, index % 20) {
            (0, _) => Scale::Least,
            (_, 1) => Scale::Most,
            (_, 2 | 9 | 16) => Scale::Full,
            (_, 3 | 7 | 11 | 15 | 19) => part,
            _ => small,
        };
        self.trials.drawn(format, scale, &mut rng).map(Some)
    }

    /// Distinct candidates that have answers, for a set of `count` cases. Also how many had no answer.
    pub fn survey(&self, count: usize) -> Result<(Vec<Summary>, usize)> {
        let events = &self.trials.judge.events;
        let each = if self.trials.judge.jury.quickest()?.is_in_process() {
            RICH
        } else {
            POOR
        };
        let size = (each * count.clamp(10, 60) as u64).max(2 * count as u64);
        events.stage("Surveying candidates", Some(size));
        // In batches, so that a slow reference has shown its limit before many large inputs are asked of it.
        let mut surveyed = Vec::new();
        for start in (0..size).step_by(200) {
            let batch: Vec<_> = (start..size.min(start + 200))
                .into_par_iter()
                .map(|index| self.summary(index).inspect(|_| events.advance(1)))
                .collect();
            surveyed.extend(
                batch
                    .into_iter()
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten(),
            );
        }
        let unanswered = surveyed.iter().filter(|summary| summary.is_none()).count();
        let mut seen = HashSet::new();
        let mut all: Vec<_> = surveyed
            .into_iter()
            .flatten()
            .filter(|summary| seen.insert(summary.hash.clone()))
            .collect();
        compare(&mut all);
        Ok((all, unanswered))
    }

    /// Nothing for a candidate outside the group, and an empty one for one without an answer.
    fn summary(&self, index: u64) -> Result<Option<Option<Summary>>> {
        interrupt::check()?;
        let Some(trial) = self.trial(index)? else {
            return Ok(None);
        };
        let Some(answer) = &trial.answer else {
            return Ok(Some(None));
        };
        // Counting the work is a whole naive search, which only the largest inputs are worth.
        let is_weighed = matches!(index % 20, 1 | 2);
        Ok(Some(Some(Summary {
            index,
            hash: sha256(&trial.input.bytes()?),
            bytes: trial.input.len(),
            class: Class::Tiny,
            answer: features::number(answer),
            work: trial
                .instance
                .as_ref()
                .filter(|_| is_weighed)
                .and_then(|instance| self.trials.judge.problem.work(instance))
                .unwrap_or_default(),
            answer_hash: sha256(&answer.bytes()?),
            features: features::of(self.trials, self.format, &trial, answer)?,
            family: trial.family,
        })))
    }
}

/// Adds what can only be said of a candidate beside the others.
fn compare(all: &mut [Summary]) {
    let mut answers = BTreeMap::<String, usize>::new();
    all.iter()
        .for_each(|summary| *answers.entry(summary.answer_hash.clone()).or_default() += 1);
    let commonest = answers
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(hash, _)| hash);
    let most = all.iter().map(|summary| summary.bytes).max().unwrap_or(0);
    for summary in all {
        summary.class = Class::of(summary.bytes, most);
        // A name is its shapes with hyphens between, and each of those is to be covered.
        let shape = summary
            .family
            .split('-')
            .next()
            .unwrap_or_default()
            .to_owned();
        summary.features.push(Feature::Family(shape.clone()));
        // A large input whose answer is the usual one, or next to nothing, may be settled at its first step.
        if Some(&summary.answer_hash) != commonest.as_ref() && summary.answer != Some(-1) {
            let bounds: Vec<_> = summary
                .features
                .iter()
                .filter_map(|feature| {
                    if let Feature::Bound(bound) = feature {
                        Some(*bound)
                    } else {
                        None
                    }
                })
                .collect();
            summary
                .features
                .extend(bounds.iter().enumerate().flat_map(|(at, one)| {
                    bounds[at..]
                        .iter()
                        .take(24)
                        .map(|other| Feature::Bounds(*one, *other))
                }));
            summary
                .features
                .push(Feature::FamilyAt(shape, summary.class));
        }
    }
}

/// Greedily adds to `chosen`, up to `count`, the candidates that cover the most that is not covered yet.
pub fn choose<'s>(all: &'s [Summary], chosen: &mut Vec<&'s Summary>, count: usize) {
    let mut numbers = BTreeMap::<&Feature, usize>::new();
    let mut number = |feature| {
        let next = numbers.len();
        *numbers.entry(feature).or_insert(next)
    };
    let numbered: Vec<Vec<usize>> = all
        .iter()
        .map(|summary| summary.features.iter().map(&mut number).collect())
        .collect();
    let mut worths = vec![0; numbers.len()];
    numbers
        .iter()
        .for_each(|(feature, number)| worths[*number] = feature.worth());
    let (mut counted, mut taken, mut answers) = (0, HashSet::new(), BTreeMap::<&str, u64>::new());
    loop {
        for summary in &chosen[counted..] {
            summary
                .features
                .iter()
                .for_each(|feature| worths[numbers[feature]] /= 3);
            *answers.entry(&summary.answer_hash).or_default() += 1;
            taken.insert(summary.index);
        }
        counted = chosen.len();
        let gain = |(summary, features): &(&Summary, &Vec<usize>)| {
            let repeats = answers
                .get(summary.answer_hash.as_str())
                .copied()
                .unwrap_or(0);
            (
                features.iter().map(|number| worths[*number]).sum::<u64>() * 4 / (4 + repeats),
                Reverse(summary.index),
            )
        };
        match all
            .iter()
            .zip(&numbered)
            .filter(|(summary, _)| !taken.contains(&summary.index))
            .max_by_key(gain)
        {
            Some((best, _)) if chosen.len() < count => chosen.push(best),
            _ => return,
        }
    }
}
