//! `audit`: how strong a set of cases is.
//!
//! `survey` checks the cases themselves. `wrong` runs known wrong solutions on them, and `mutation` runs
//! faulty variants of a right one. `survivors` then looks for inputs that break whatever passed.

mod edits;
mod histogram;
mod mutation;
mod survey;
mod survivors;
mod wrong;

use std::path::Path;
use std::time::Duration;

use crate::base::Result;
use crate::commands::suite::Finding;
use crate::judge::Judge;
use crate::oracle::Layout;
use crate::problem::cases::{Case, save_assuming};
use crate::problem::package::Submission;
use crate::search::Counterexample;
pub use histogram::Histogram;
pub use mutation::{Mutant, MutantStatus, Mutation, Original};
pub use survey::Survey;
use survivors::SurvivorSearch;
pub use wrong::{Detection, WrongSolutions};

pub struct AuditOptions<'a> {
    pub cases: &'a [Case],
    pub layout: Layout,
    pub wrong: &'a [Submission],
    /// The solution to mutate.
    pub original: Option<&'a Original>,
    /// The time for running mutants, and for searching for inputs that break the survivors.
    pub time: Duration,
    pub seed: u64,
}

pub struct Audit {
    pub survey: Survey,
    pub wrong: Option<WrongSolutions>,
    pub mutation: Option<Mutation>,
    /// Inputs that break programs which pass every case.
    pub new_inputs: Vec<Counterexample>,
    /// Why no such input could be searched for, if that is so.
    pub search_obstacle: Option<&'static str>,
}

impl AuditOptions<'_> {
    pub fn run(&self, judge: &Judge) -> Result<Audit> {
        judge.oracle.jury.build()?;
        let survey = Survey::of(&judge.oracle, self.cases, self.layout)?;
        let usable = survey.usable();
        let mut search = SurvivorSearch::new(judge, self.seed);
        let mut time = self.time;
        let mut wrong = None;
        if !self.wrong.is_empty() {
            // Mutants need far more time than the search against a few wrong solutions does.
            let share = if self.original.is_some() {
                time / 4
            } else {
                time
            };
            let (found, spent) =
                WrongSolutions::of(judge, self.wrong, &usable, &mut search, share)?;
            (wrong, time) = (Some(found), time.saturating_sub(spent));
        }
        let mutation = self
            .original
            .map(|original| Mutation::of(judge, original, &usable, &mut search, time))
            .transpose()?;
        Ok(Audit {
            survey,
            wrong,
            mutation,
            search_obstacle: search.obstacle(),
            new_inputs: search.found,
        })
    }
}

impl Audit {
    pub fn has_failure(&self) -> bool {
        let is_bad = |finding: &Finding| finding.outcome.is_failure();
        let has_survivor = |wrong: &WrongSolutions| wrong.caught() < wrong.detections.len();
        let has_gap = |it: &Mutation| it.failure.is_some() || it.gaps().next().is_some();
        self.survey.findings.iter().any(is_bad)
            || self.wrong.as_ref().is_some_and(has_survivor)
            || self.mutation.as_ref().is_some_and(has_gap)
    }

    /// Adds every new input to the cases in `folder`. One whose validity rests on a guess is marked
    /// untrusted.
    pub fn save(&mut self, folder: &Path) -> Result<()> {
        for found in &mut self.new_inputs {
            let (input, answer) = (found.case.input(), found.case.answer());
            found.saved = Some(save_assuming(
                folder,
                "gap",
                input,
                answer,
                &found.assumptions,
            )?);
        }
        Ok(())
    }
}
