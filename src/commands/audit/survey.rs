//! What the cases show by themselves: validity, duplicates, bounds reached and the spread of answers.

use std::collections::{BTreeSet, HashMap};

use super::Histogram;
use super::histogram::Summary;
use crate::base::text::tokens;
use crate::base::{Blob, Result, files, interrupt};
use crate::commands::suite::{self, Finding, Outcome};
use crate::oracle::{Layout, Oracle};
use crate::problem::cases::{self, Case};
use crate::spec::Bound;

pub struct Survey {
    /// One for each case.
    pub findings: Vec<Finding>,
    /// The names in each set of cases that have the same input, apart from whitespace.
    pub duplicates: Vec<Vec<String>>,
    /// `None` without a description.
    pub coverage: Option<Coverage>,
    /// Each group's name, and how many valid cases it allows.
    pub groups: Vec<(String, usize)>,
    pub histogram: Histogram,
}

pub struct Coverage {
    pub bounds: usize,
    /// The bounds that no case reaches, in words.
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
            histogram: Histogram::of(&answers),
        })
    }

    /// The cases to run faulty programs on. One with an invalid input or a wrong answer would fail right
    /// solutions too, so it is left out.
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

/// A hash of the tokens, so that whitespace makes no difference.
fn fingerprint(text: &Blob) -> Result<String> {
    let mut spaced = Vec::new();
    for token in tokens(&text.bytes()?) {
        spaced.extend(token);
        spaced.push(b' ');
    }
    Ok(files::sha256(&spaced))
}
