//! How strong a set of cases is: what it covers, and which faulty programs get past it.

mod edits;
mod mutation;
mod spread;
mod survey;
mod witness;
mod wrong;

use std::path::Path;
use std::time::Duration;

use crate::base::Result;
use crate::judge::Judge;
use crate::oracle::Layout;
use crate::problem::cases::Case;
use crate::problem::package::Submission;
use crate::search::Counterexample;
pub use mutation::{Fate, Mutant, Mutation, Subject};
pub use spread::Spread;
pub use survey::Survey;
use witness::Witnesses;
pub use wrong::{Catch, Suspect};

pub struct AuditOptions<'a> {
    pub cases: &'a [Case],
    pub layout: Layout,
    pub wrong: &'a [Submission],
    pub subject: Option<&'a Subject>,
    /// For the mutants, and for the search for inputs that break whatever survives.
    pub time: Duration,
    pub seed: u64,
}

pub struct Audit {
    pub survey: Survey,
    pub catch: Option<Catch>,
    pub mutation: Option<Mutation>,
    /// Inputs that break programs which the cases let through.
    pub witnesses: Vec<Counterexample>,
    /// Why no such input was looked for, if none was.
    pub unsearched: Option<&'static str>,
}

impl AuditOptions<'_> {
    pub fn run(&self, judge: &Judge) -> Result<Audit> {
        judge.oracle.jury.build()?;
        let survey = Survey::of(&judge.oracle, self.cases, self.layout)?;
        let usable = survey.usable();
        let mut witnesses = Witnesses::new(judge, self.seed);
        let mut time = self.time;
        let mut catch = None;
        if !self.wrong.is_empty() {
            // Mutants need far more time than a few survivors do.
            let share = if self.subject.is_some() {
                time / 4
            } else {
                time
            };
            let (found, spent) = Catch::of(judge, self.wrong, &usable, &mut witnesses, share)?;
            (catch, time) = (Some(found), time.saturating_sub(spent));
        }
        let mutation = self
            .subject
            .map(|subject| Mutation::of(judge, subject, &usable, &mut witnesses, time))
            .transpose()?;
        Ok(Audit {
            survey,
            catch,
            mutation,
            unsearched: witnesses.obstacle(),
            witnesses: witnesses.found,
        })
    }
}

impl Audit {
    pub fn has_failure(&self) -> bool {
        self.survey
            .findings
            .iter()
            .any(|finding| finding.outcome.is_failure())
            || self
                .catch
                .as_ref()
                .is_some_and(|catch| catch.caught() < catch.suspects.len())
            || self
                .mutation
                .as_ref()
                .is_some_and(|mutation| mutation.flaw.is_some() || mutation.gaps().next().is_some())
    }

    /// Adds every witness to the cases in `folder`.
    pub fn save(&mut self, folder: &Path) -> Result<()> {
        for witness in &mut self.witnesses {
            witness.saved = Some(crate::problem::cases::save(
                folder,
                "gap",
                witness.case.input(),
                witness.case.answer(),
            )?);
        }
        Ok(())
    }
}
