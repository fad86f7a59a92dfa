//! What the cases show by themselves, before any faulty program runs on them.

use std::collections::{BTreeSet, HashMap};

use super::Spread;
use super::spread::Summary;
use crate::base::text::tokens;
use crate::base::{Blob, Result, files, interrupt};
use crate::commands::suite::{self, Finding, Outcome};
use crate::oracle::{Layout, Oracle};
use crate::problem::cases::{self, Case};
use crate::spec::Bound;

pub struct Survey {
    /// One for each case.
    pub findings: Vec<Finding>,
    /// The names of each set of cases that have one input, whitespace apart.
    pub duplicates: Vec<Vec<String>>,
    /// Nothing without a description.
    pub coverage: Option<Coverage>,
    /// Each group's name, and how many valid cases it allows.
    pub groups: Vec<(String, usize)>,
    pub spread: Spread,
}

pub struct Coverage {
    pub bounds: usize,
    /// Each in words.
    pub unreached: Vec<String>,
}

impl Survey {
    pub(super) fn of(oracle: &Oracle, cases: &[Case], layout: Layout) -> Result<Self> {
        let (problem, findings) = (&oracle.problem, suite::check(oracle, cases, layout)?);
        let mut groups: Vec<_> = problem
            .groups
            .iter()
            .map(|group| (group.name.clone(), 0))
            .collect();
        let (mut sets, mut set_of) = (Vec::<Vec<String>>::new(), HashMap::new());
        let (mut reached, mut answers) = (BTreeSet::<Bound>::new(), Vec::new());
        for Finding { case, outcome, .. } in &findings {
            interrupt::check()?;
            let input = cases::clean(&case.input.open()?)?;
            let set = *set_of.entry(fingerprint(&input)?).or_insert(sets.len());
            sets.resize(sets.len().max(set + 1), Vec::new());
            sets[set].push(case.name.clone());
            if matches!(outcome, Outcome::Invalid) {
                continue;
            }
            if let Some(format) = &problem.format {
                let bytes = input.bytes()?;
                reached.extend(
                    format
                        .read(&bytes)
                        .iter()
                        .flat_map(|instance| format.reached(instance)),
                );
                for (group, (_, count)) in problem.groups.iter().zip(&mut groups) {
                    *count += usize::from(group.format.read(&bytes).is_ok());
                }
            }
            if let Some(answer) = &case.answer {
                let answer = cases::clean(&answer.open()?)?;
                answers.push(Summary::of(
                    fingerprint(&answer)?,
                    &answer.head(Summary::HEAD)?,
                ));
            }
        }
        let coverage = problem.format.as_ref().map(|format| {
            let bounds = format.bounds();
            let unreached = bounds.iter().filter(|bound| !reached.contains(bound));
            Coverage {
                bounds: bounds.len(),
                unreached: unreached
                    .map(|bound| format.describe_bound(*bound))
                    .collect(),
            }
        });
        sets.retain(|set| set.len() > 1);
        Ok(Self {
            findings,
            duplicates: sets,
            coverage,
            groups,
            spread: Spread::of(&answers),
        })
    }

    /// An invalid input or a wrong answer would catch right solutions too, so neither counts.
    pub(super) fn usable(&self) -> Vec<Case> {
        let sound = self
            .findings
            .iter()
            .filter(|finding| !finding.outcome.is_failure());
        sound.map(|finding| finding.case.clone()).collect()
    }

    pub fn invalid(&self) -> Vec<&Finding> {
        self.those(|outcome| matches!(outcome, Outcome::Invalid))
    }

    pub fn disputed(&self) -> Vec<&Finding> {
        self.those(|outcome| matches!(outcome, Outcome::Disputed(_)))
    }

    pub fn unchecked(&self) -> Vec<&Finding> {
        self.those(|outcome| matches!(outcome, Outcome::Unchecked))
    }

    fn those(&self, wanted: impl Fn(&Outcome) -> bool) -> Vec<&Finding> {
        self.findings
            .iter()
            .filter(|finding| wanted(&finding.outcome))
            .collect()
    }
}

/// The same for texts with the same tokens.
fn fingerprint(text: &Blob) -> Result<String> {
    let mut spaced = Vec::new();
    for token in tokens(&text.bytes()?) {
        spaced.extend(token);
        spaced.push(b' ');
    }
    Ok(files::sha256(&spaced))
}
