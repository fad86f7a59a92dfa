//! The candidates for one group of cases, and the choice among them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::features::{self, Class, Feature};
use crate::base::Result;
use crate::base::files::sha256;
use crate::judge::Judge;
use crate::search::Origin;
use crate::search::driver::{Attempt, Budget, Driver, Proposal, Strategy};
use crate::search::generation::{Generated, Inputs};
use crate::spec::Int;
use crate::spec::generate::Scale;

/// How many candidates there are for each case: many where an in-process solver makes them cheap.
const RICH: u64 = 75;
const POOR: u64 = 6;

/// Batches are short, so that a slow reference shows its limit before it is asked many large inputs.
const BATCH: u64 = 200;

/// The strategy that surveys a group's candidates.
pub struct Pool<'a> {
    inputs: Inputs<'a>,
    /// The index of this batch's first candidate, and of the next one's.
    batch: Range<u64>,
    summaries: Vec<Summary>,
}

/// What is kept of a candidate. Its input is made again from its index, so memory does not follow the pool's size.
#[derive(Debug, Clone)]
pub struct Summary {
    pub index: u64,
    pub hash: String,
    pub bytes: u64,
    pub class: Class,
    pub answer: Option<Int>,
    answer_hash: String,
    family: String,
    features: Vec<Feature>,
}

/// The candidate at `index`. Most are small, and a few in every twenty are large.
pub fn candidate(inputs: Inputs<'_>, index: u64) -> Result<Generated> {
    inputs.at_scale(index, |rng| {
        let small = Scale::UpTo(rng.between(2, 14) as u32);
        let part = Scale::Part(rng.between(10, 90) as u32);
        match (index, index % 20) {
            (0, _) => Scale::Least,
            (_, 1) => Scale::Most,
            (_, 2 | 9 | 16) => Scale::Full,
            (_, 3 | 7 | 11 | 15 | 19) => part,
            _ => small,
        }
    })
}

impl<'a> Pool<'a> {
    /// Distinct candidates that have answers, for a set of `count` cases.
    pub fn survey(judge: &Judge, inputs: Inputs<'a>, count: usize) -> Result<Vec<Summary>> {
        let is_cheap = judge.oracle.jury.quickest()?.is_in_process();
        let each = if is_cheap { RICH } else { POOR };
        let mut driver = Driver::new(judge, &[]);
        driver.limit(Budget {
            count: Some((each * count.clamp(10, 60) as u64).max(2 * count as u64)),
            time: None,
        });
        driver.show_progress("Surveying candidates");
        let mut pool = Self {
            inputs,
            batch: 0..0,
            summaries: Vec::new(),
        };
        driver.run(&mut pool)?;
        let (mut all, mut seen) = (pool.summaries, HashSet::new());
        all.retain(|summary| seen.insert(summary.hash.clone()));
        compare(&mut all);
        Ok(all)
    }
}

impl Strategy for Pool<'_> {
    type Feedback = Option<Summary>;

    fn next_batch(&mut self) -> Result<u64> {
        self.batch = self.batch.end..self.batch.end + BATCH;
        Ok(BATCH)
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        match candidate(self.inputs, self.batch.start + index)? {
            Generated::Valid(proposal) if proposal.case.answer().is_some() => Ok(Some(proposal)),
            Generated::Outside => Ok(None),
            Generated::Unknown if self.inputs.oracle.may_draw_invalid() => {
                self.inputs.oracle.events.notice("inputs on which the reference fails are left out, since they may break a rule that `input` lacks");
                Ok(None)
            }
            Generated::Valid(_) | Generated::Unknown => {
                self.inputs.oracle.events.notice("the largest inputs are left out, since the reference does not finish them; name a fast `model`");
                Ok(None)
            }
        }
    }

    fn inspect(&self, Attempt { case, origin, .. }: &Attempt) -> Result<Option<Summary>> {
        let (Some(answer), Origin::Generated { index, family, .. }) = (case.answer(), origin)
        else {
            return Ok(None);
        };
        let is_thorough = matches!(index % 20, 1 | 2);
        Ok(Some(Summary {
            index: *index,
            hash: sha256(&case.input().bytes()?),
            bytes: case.input().len(),
            class: Class::Tiny,
            answer: features::number(answer),
            answer_hash: sha256(&answer.bytes()?),
            features: features::of(
                self.inputs.oracle,
                self.inputs.within,
                case,
                answer,
                is_thorough,
            )?,
            family: family.clone(),
        }))
    }

    fn observe(&mut self, summaries: Vec<Option<Summary>>) {
        self.summaries.extend(summaries.into_iter().flatten());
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
            let (mut bounds, mut binding) = (Vec::new(), Vec::new());
            for feature in &summary.features {
                match feature {
                    Feature::Bound(bound) => bounds.push(*bound),
                    Feature::Binds(field) => {
                        binding.push(Feature::FamilyBinds(shape.clone(), *field))
                    }
                    _ => {}
                }
            }
            let pairs = bounds.iter().enumerate().flat_map(|(at, one)| {
                let others = bounds[at..].iter().take(24);
                others.map(|other| Feature::Bounds(*one, *other))
            });
            summary.features.extend(pairs.chain(binding));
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
