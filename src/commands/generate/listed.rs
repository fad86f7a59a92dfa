//! The cases that a problem file lists one by one: generator commands, files and text.

use super::{Set, checked};
use crate::base::text::escape_line;
use crate::base::{Error, Result, workers};
use crate::oracle::Oracle;
use crate::problem::cases::{Case, CaseFlags, Content};
use crate::problem::{ListedCase, ListedInput};
use crate::search::Origin;
use crate::search::driver::Proposal;

impl Set {
    /// Adds them all. Unlike a case that is only found in a folder, one that is unfit is an error.
    pub(super) fn add_listed(&mut self, oracle: &Oracle) -> Result<()> {
        let listed = &oracle.problem.listed;
        let proposals = workers::map(listed, |case| proposal(oracle, case))?;
        for (case, proposal) in listed.iter().zip(proposals) {
            let hash = self.add(oracle, &case.name, proposal)?;
            let entry = self.entries.iter_mut().find(|entry| entry.hash == hash);
            if let (ListedInput::Command(_), Some(entry)) = (&case.input, entry)
                && entry.family == "hand-written"
                && entry.label == case.name
            {
                entry.family = "generator".into();
            }
        }
        Ok(())
    }
}

fn proposal(oracle: &Oracle, listed: &ListedCase) -> Result<Proposal> {
    let label = format!("the case `{}`", listed.name);
    let given = |input| -> Result<Proposal> {
        let case = oracle.case(&input)?.required(&label)?;
        Ok(Proposal {
            case,
            origin: Origin::Given,
        })
    };
    let proposal = match &listed.input {
        ListedInput::Command(command) => given(oracle.jury.run_listed(command)?)?,
        ListedInput::Text(text) => given(text.as_str().into())?,
        ListedInput::File(path) => {
            let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
            let case = Case {
                name: listed.name.clone(),
                input: Content::File(path.clone()),
                answer: answers
                    .into_iter()
                    .find(|it| it.exists() && it != path)
                    .map(Content::File),
                flags: CaseFlags::default(),
            };
            checked(oracle, &case)?
        }
    };
    if let Some(group) = listed.group.map(|index| &oracle.problem.groups[index])
        && let Err(flaw) = group.format.read(&proposal.case.input().bytes()?)
    {
        let (name, cause) = (&group.name, escape_line(flaw.to_string()));
        return Err(Error::Input(format!(
            "{label} is not in its group `{name}`, for line {cause}"
        )));
    }
    Ok(proposal)
}
