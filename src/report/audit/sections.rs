//! An audit's findings in words, which the terminal and the page both show. All are escaped.

use crate::base::text::{counted, escape_line};
use crate::commands::audit::{Audit, Catch, Fate, Mutation, Spread, Survey, Suspect};
use crate::commands::suite::Finding;
use crate::search::Counterexample;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

/// A sentence, and the things that it is about.
pub struct Point {
    pub tone: Tone,
    pub sentence: String,
    pub items: Vec<String>,
}

fn point(tone: Tone, sentence: String, items: impl IntoIterator<Item = String>) -> Point {
    Point {
        tone,
        sentence,
        items: items.into_iter().collect(),
    }
}

fn named(finding: &&Finding) -> String {
    format!("{}: {}", escape_line(&finding.case.name), finding.detail)
}

pub fn data(survey: &Survey) -> Vec<Point> {
    let (invalid, disputed, unchecked) = (survey.invalid(), survey.disputed(), survey.unchecked());
    let mut points = vec![match (invalid.len(), &survey.coverage) {
        (0, Some(_)) => point(Tone::Good, "Every input is valid.".into(), []),
        (0, None) => point(
            Tone::Doubtful,
            "There is no `input` description to check the inputs or their bounds against.".into(),
            [],
        ),
        (count, _) => point(
            Tone::Bad,
            format!("{}:", counted(count, "invalid input")),
            invalid.iter().map(|finding| finding.detail.clone()),
        ),
    }];
    let confirmed = survey.findings.len() - invalid.len() - disputed.len() - unchecked.len();
    if confirmed > 0 {
        points.push(point(
            Tone::Good,
            format!("{} confirmed.", counted(confirmed, "answer")),
            [],
        ));
    }
    if !disputed.is_empty() {
        points.push(point(
            Tone::Bad,
            format!("{}:", counted(disputed.len(), "wrong answer")),
            disputed.iter().map(named),
        ));
    }
    let (answerless, unconfirmed): (Vec<&Finding>, Vec<_>) = unchecked
        .iter()
        .partition(|finding| finding.case.answer.is_none());
    if !answerless.is_empty() {
        let names = answerless
            .iter()
            .map(|finding| escape_line(&finding.case.name));
        points.push(point(
            Tone::Doubtful,
            format!("{} without an answer:", counted(answerless.len(), "input")),
            names,
        ));
    }
    if let Some(first) = unconfirmed.first() {
        points.push(point(
            Tone::Doubtful,
            format!(
                "{} not confirmed: {}.",
                counted(unconfirmed.len(), "answer"),
                first.detail.replace("its answer", "them")
            ),
            [],
        ));
    }
    points.push(
        match survey.duplicates.iter().map(|set| set.len() - 1).sum() {
            0_usize => point(Tone::Good, "No input is there twice.".into(), []),
            count => point(
                Tone::Doubtful,
                format!("{}:", counted(count, "duplicate input")),
                survey
                    .duplicates
                    .iter()
                    .map(|set| escape_line(set.join(" = "))),
            ),
        },
    );
    points.extend(
        survey
            .coverage
            .as_ref()
            .filter(|coverage| coverage.bounds > 0)
            .map(|coverage| match coverage.unreached.len() {
                0 => point(
                    Tone::Good,
                    format!("Every bound is reached, {} in all.", coverage.bounds),
                    [],
                ),
                count => point(
                    Tone::Doubtful,
                    format!(
                        "{count} of {} never reached:",
                        counted(coverage.bounds, "bound")
                    ),
                    coverage.unreached.iter().map(escape_line),
                ),
            }),
    );
    if !survey.groups.is_empty() {
        let tone = if survey.groups.iter().any(|(_, count)| *count == 0) {
            Tone::Doubtful
        } else {
            Tone::Good
        };
        points.push(point(
            tone,
            "Groups:".into(),
            survey
                .groups
                .iter()
                .map(|(name, count)| format!("{name}: {}", counted(*count, "case"))),
        ));
    }
    points
}

pub fn spread(spread: &Spread) -> Option<Point> {
    let (answer, count) = spread.commonest.as_ref()?;
    let mut sentence = format!(
        "{} among {}.",
        counted(spread.distinct, "distinct answer"),
        spread.answers
    );
    if *count > 1 {
        sentence += &format!(" Always printing {answer} passes {count}.");
    }
    let is_lopsided = *count > 1 && 2 * count > spread.answers;
    Some(point(
        if is_lopsided {
            Tone::Doubtful
        } else {
            Tone::Good
        },
        sentence,
        [],
    ))
}

pub fn catch(audit: &Audit, catch: &Catch) -> Vec<Point> {
    let rows = || catch.table.rows.iter().zip(&catch.suspects);
    let (caught, all) = (catch.caught(), catch.suspects.len());
    let tone = if caught == all { Tone::Good } else { Tone::Bad };
    let mut points = vec![point(
        tone,
        format!("{caught} of {} caught.", counted(all, "wrong solution")),
        [],
    )];
    let survivors = rows().filter_map(|(row, suspect)| {
        let outcome = match (suspect, audit.unsearched) {
            (Suspect::Caught(_), _) => return None,
            (Suspect::Refused, _) => "does not compile".into(),
            (Suspect::Survived(Some(witness)), _) => {
                format!("survives, but fails on new input {}", witness + 1)
            }
            (Suspect::Survived(None), None) => {
                "survives, and no input was found that breaks it".into()
            }
            (Suspect::Survived(None), Some(_)) => "survives".to_owned(),
        };
        Some(format!("{} {outcome}", escape_line(&row.solution)))
    });
    points[0].items.extend(survivors);
    if caught > 0 {
        let catches = |case: &usize| {
            catch
                .suspects
                .iter()
                .filter_map(Suspect::catchers)
                .filter(|cases| cases.contains(case))
                .count()
        };
        let cases = catch.subset.iter().map(|case| {
            format!(
                "{} catches {}",
                escape_line(&catch.table.cases[*case].name),
                catches(case)
            )
        });
        let verb = if catch.subset.len() == 1 {
            "catches"
        } else {
            "catch"
        };
        points.push(point(
            Tone::Good,
            format!(
                "{} alone {verb} as many:",
                counted(catch.subset.len(), "case")
            ),
            cases,
        ));
    }
    points
}

pub fn mutation(audit: &Audit, mutation: &Mutation) -> Vec<Point> {
    let name = escape_line(&mutation.solution);
    let mut points: Vec<_> = mutation
        .flaw
        .iter()
        .map(|flaw| {
            point(
                Tone::Bad,
                format!("{name} is not a right solution: {flaw}"),
                [],
            )
        })
        .collect();
    if mutation.mutants.is_empty() {
        return points;
    }
    let count = |wanted: fn(&Fate) -> bool| {
        mutation
            .mutants
            .iter()
            .filter(|mutant| wanted(&mutant.fate))
            .count()
    };
    let (gaps, undistinguished) = (
        mutation.gaps().count(),
        count(|fate| *fate == Fate::NotDistinguished),
    );
    let (unbuilt, untried) = (
        count(|fate| *fate == Fate::DoesNotCompile),
        count(|fate| *fate == Fate::NotTried),
    );
    let sentence = format!(
        "{} of {name}: {} killed, {}, {undistinguished} not distinguished{}.",
        counted(mutation.mutants.len(), "mutant"),
        count(|fate| matches!(fate, Fate::Killed(..))),
        counted(gaps, "gap"),
        if unbuilt > 0 {
            format!(", {unbuilt} not compiling")
        } else {
            String::new()
        }
    );
    points.push(point(
        if gaps > 0 { Tone::Bad } else { Tone::Good },
        sentence,
        [],
    ));
    if untried > 0 {
        points.push(point(
            Tone::Doubtful,
            format!("The time ran out with {untried} not tried; --time gives more."),
            [],
        ));
    }
    if let Some(cause) = audit.unsearched.filter(|_| undistinguished > 0) {
        points.push(point(
            Tone::Doubtful,
            format!("The survivors were not stressed: {cause}."),
            [],
        ));
    }
    points
}

/// Where a witness is saved, or how to save it.
pub fn keeping(witnesses: &[Counterexample], folder: &str) -> Option<String> {
    let (count, folder) = (counted(witnesses.len(), "new input"), escape_line(folder));
    Some(match witnesses.first()?.saved {
        Some(_) => format!("Saved {count} in {folder}."),
        None => format!("Run again with --save to add {count} to {folder}."),
    })
}
