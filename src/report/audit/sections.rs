//! An audit's findings as sentences, which the terminal and the page both show. All are escaped.

use crate::base::text::{counted, escape_line};
use crate::commands::audit::{
    Audit, Detection, Histogram, MutantStatus, Mutation, Survey, WrongSolutions,
};
use crate::commands::suite::Finding;
use crate::report::phrases::Tone::{self, Bad, Doubtful, Good};
use crate::report::phrases::UNTRUSTED;
use crate::search::Counterexample;

/// A sentence, and a list of the things that it is about.
pub struct Remark {
    pub tone: Tone,
    pub sentence: String,
    pub items: Vec<String>,
}

impl Tone {
    fn says(self, sentence: impl Into<String>) -> Remark {
        Remark {
            tone: self,
            sentence: sentence.into(),
            items: Vec::new(),
        }
    }
}

impl Remark {
    fn listing(mut self, items: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        self.items.extend(items.into_iter().map(escape_line));
        self
    }
}

/// What the cases show by themselves.
pub fn data(survey: &Survey) -> Vec<Remark> {
    let mut remarks = validity(survey);
    let duplicates: usize = survey.duplicates.iter().map(|set| set.len() - 1).sum();
    let sets = survey.duplicates.iter().map(|set| set.join(" = "));
    remarks.push(match duplicates {
        0 => Good.says("No input is there twice."),
        count => Doubtful
            .says(counted(count, "duplicate input") + ":")
            .listing(sets),
    });
    if let Some(coverage) = survey.coverage.as_ref().filter(|it| it.bounds > 0) {
        let bounds = counted(coverage.bounds, "bound");
        remarks.push(match coverage.unreached.len() {
            0 => Good.says(format!(
                "Every bound is reached, {} in all.",
                coverage.bounds
            )),
            count => Doubtful
                .says(format!("{count} of {bounds} never reached:"))
                .listing(&coverage.unreached),
        });
    }
    if !survey.groups.is_empty() {
        let has_empty = survey.groups.iter().any(|(_, count)| *count == 0);
        let size = |(name, count): &(String, usize)| format!("{name}: {}", counted(*count, "case"));
        let tone = if has_empty { Doubtful } else { Good };
        remarks.push(tone.says("Groups:").listing(survey.groups.iter().map(size)));
    }
    remarks
}

/// Whether the inputs are valid and the answers right.
fn validity(survey: &Survey) -> Vec<Remark> {
    let (invalid, disputed, unchecked) = (survey.invalid(), survey.disputed(), survey.unchecked());
    let details = invalid.iter().map(|finding| &finding.detail);
    let mut remarks = vec![match (invalid.len(), &survey.coverage) {
        (0, Some(_)) => Good.says("Every input is valid."),
        (0, None) => Doubtful
            .says("There is no `input` description to check the inputs or their bounds against."),
        (count, _) => Bad
            .says(counted(count, "invalid input") + ":")
            .listing(details),
    }];
    let confirmed = survey.findings.len() - invalid.len() - disputed.len() - unchecked.len();
    if confirmed > 0 {
        remarks.push(Good.says(counted(confirmed, "answer") + " confirmed."));
    }
    if !disputed.is_empty() {
        let named = |finding: &&Finding| format!("{}: {}", finding.case.name, finding.detail);
        let sentence = counted(disputed.len(), "wrong answer") + ":";
        remarks.push(Bad.says(sentence).listing(disputed.iter().map(named)));
    }
    let (answerless, unconfirmed): (Vec<&Finding>, Vec<_>) = unchecked
        .iter()
        .partition(|finding| finding.case.answer.is_none());
    if !answerless.is_empty() {
        let names = answerless.iter().map(|finding| &finding.case.name);
        let sentence = counted(answerless.len(), "input") + " without an answer:";
        remarks.push(Doubtful.says(sentence).listing(names));
    }
    if let Some(first) = unconfirmed.first() {
        let answers = counted(unconfirmed.len(), "answer");
        let cause = first.detail.replace("its answer", "them");
        remarks.push(Doubtful.says(format!("{answers} not confirmed: {cause}.")));
    }
    remarks
}

/// How varied the answers are. `None` if no case has one.
pub fn answers(histogram: &Histogram) -> Option<Remark> {
    let (answer, count) = histogram.commonest.as_ref()?;
    let distinct = counted(histogram.distinct, "distinct answer");
    let mut sentence = format!("{distinct} among {}.", histogram.answers);
    if *count > 1 {
        sentence += &format!(" Always printing {answer} passes {count}.");
    }
    let is_lopsided = *count > 1 && 2 * count > histogram.answers;
    Some(if is_lopsided { Doubtful } else { Good }.says(sentence))
}

/// Which wrong solutions the cases catch, and a few cases that would do as well.
pub fn wrong(audit: &Audit, wrong: &WrongSolutions) -> Vec<Remark> {
    let rows = wrong.table.rows.iter().zip(&wrong.detections);
    let survivors = rows.filter_map(|(row, detection)| {
        let outcome = match (detection, audit.search_obstacle) {
            (Detection::Caught(_), _) => return None,
            (Detection::DoesNotCompile, _) => "does not compile".into(),
            (Detection::Survived(Some(input)), _) => {
                format!("survives, but fails on new input {}", input + 1)
            }
            (Detection::Survived(None), None) => {
                "survives, and no input was found that breaks it".into()
            }
            (Detection::Survived(None), Some(_)) => "survives".into(),
        };
        Some(format!("{} {outcome}", row.solution))
    });
    let (caught, all) = (wrong.caught(), wrong.detections.len());
    let tone = if caught == all { Good } else { Bad };
    let sentence = format!("{caught} of {} caught.", counted(all, "wrong solution"));
    let mut remarks = vec![tone.says(sentence).listing(survivors)];
    if caught > 0 {
        let catches = |case: &usize| {
            let catchers = wrong.detections.iter().filter_map(Detection::catchers);
            let count = catchers.filter(|cases| cases.contains(case)).count();
            format!("{} catches {count}", wrong.table.cases[*case].name)
        };
        let sentence = match wrong.subset.len() {
            1 => "1 case alone catches as many:".into(),
            count => format!("{count} cases alone catch as many:"),
        };
        remarks.push(
            Good.says(sentence)
                .listing(wrong.subset.iter().map(catches)),
        );
    }
    remarks
}

/// How the mutants fared.
pub fn mutation(audit: &Audit, mutation: &Mutation) -> Vec<Remark> {
    let name = escape_line(&mutation.solution);
    if let Some(failure) = &mutation.failure {
        return vec![Bad.says(format!("{name} is not a right solution: {failure}"))];
    }
    let statuses = || mutation.mutants.iter().map(|mutant| &mutant.status);
    let count = |wanted: MutantStatus| statuses().filter(|status| **status == wanted).count();
    let (gaps, undistinguished) = (
        mutation.gaps().count(),
        count(MutantStatus::NotDistinguished),
    );
    let mut sentence = format!(
        "{} of {name}: {} killed, {}, {undistinguished} not distinguished",
        counted(mutation.mutants.len(), "mutant"),
        statuses()
            .filter(|status| matches!(status, MutantStatus::Killed(..)))
            .count(),
        counted(gaps, "gap"),
    );
    if let unbuilt @ 1.. = count(MutantStatus::DoesNotCompile) {
        sentence += &format!(", {unbuilt} not compiling");
    }
    let mut remarks = vec![if gaps > 0 { Bad } else { Good }.says(sentence + ".")];
    if let untried @ 1.. = count(MutantStatus::NotTried) {
        remarks.push(Doubtful.says(format!(
            "The time ran out with {untried} not tried; --time gives more."
        )));
    }
    if let Some(cause) = audit.search_obstacle.filter(|_| undistinguished > 0) {
        remarks.push(Doubtful.says(format!("The survivors were not stressed: {cause}.")));
    }
    remarks
}

/// What a new input's validity rests on. `None` if it is trusted.
pub fn caution(input: &Counterexample) -> Option<Remark> {
    let assumptions = input.assumptions.iter().map(ToString::to_string);
    (!input.is_trusted()).then(|| {
        Doubtful
            .says(format!("Caution: {UNTRUSTED}"))
            .listing(assumptions)
    })
}

/// Where the new inputs are saved, or how to save them. `None` if there are none.
pub fn saving(inputs: &[Counterexample], folder: &str) -> Option<String> {
    let (count, folder) = (counted(inputs.len(), "new input"), escape_line(folder));
    Some(match inputs.first()?.saved {
        Some(_) => format!("Saved {count} in {folder}."),
        None => format!("Run again with --save to add {count} to {folder}."),
    })
}
