//! From the results of single cases to the verdicts and scores of groups, by any judge's rules.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Verdict;
use crate::base::{Error, Result};
use crate::compare::Score;

/// What one solution got on one case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    pub verdict: Verdict,
    /// What the checker awarded, if it said.
    pub score: Option<Score>,
}

/// Gives the outcome of the case with this name, or nothing if it was not run.
pub type Outcomes<'a> = &'a dyn Fn(&str) -> Option<Outcome>;

/// How the cases of a problem add up to a verdict and a score.
#[derive(Debug, Clone, Default)]
pub struct Scoring {
    pub root: TestGroup,
    /// False for a problem that is passed or failed as a whole.
    pub has_points: bool,
    /// Whether the lowest score is the best.
    pub minimises: bool,
    /// Set once the package's own grader has been built.
    pub grader: Option<Grader>,
}

/// From a group's `grader_flags` and its members' results to its own.
#[derive(Clone)]
pub struct Grader {
    ask: Arc<GradeFn>,
    /// Its first failure. The grades that rest on that are unknown.
    failure: Arc<OnceLock<Error>>,
}

type GradeFn = dyn Fn(&[String], &[Graded]) -> Result<Graded> + Send + Sync;

impl Grader {
    pub fn new(ask: Arc<GradeFn>) -> Self {
        Self {
            ask,
            failure: Arc::default(),
        }
    }
}

/// A verdict with its score.
pub type Graded = (Verdict, f64);

impl fmt::Debug for Grader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Grader")
    }
}

#[derive(Debug, Clone, Default)]
pub struct TestGroup {
    pub name: String,
    /// In the order of judging.
    pub members: Vec<Member>,
    /// The best score, if it is known.
    pub points: Option<f64>,
    pub aggregation: Aggregation,
    pub verdict_rule: VerdictRule,
    /// Whether one accepted member makes the group accepted.
    pub accepts_any: bool,
    /// Whether the members after the first failed one are left out.
    pub stops_at_failure: bool,
    /// Whether it is left out of its parent's verdict and score, as samples often are.
    pub is_ignored: bool,
    /// What a failed case earns.
    pub reject_score: f64,
    /// The groups whose every case must pass for this one to score.
    pub requires: Vec<String>,
    /// If there are any, the package's grader takes the place of the aggregation and the verdict rule.
    pub grader_flags: Option<Vec<String>>,
}

#[derive(Debug, Clone)]
pub enum Member {
    /// A case by its name, with what it earns if accepted.
    Case(String, f64),
    Group(TestGroup),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's points, times the share of them that each member earned.
    Product,
    /// The group's points if every member is accepted, and else none.
    AllOrNothing,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    /// A crash outranks a timeout, which outranks a wrong answer.
    WorstFailure,
    AlwaysAccept,
}

/// What one solution got on a group, or on the whole problem.
#[derive(Debug, Clone, PartialEq)]
pub struct Grade {
    pub name: String,
    /// Nothing if it depends on a case that was not run.
    pub verdict: Option<Verdict>,
    /// Nothing if the problem has no points, or it depends on a case that was not run or not checked.
    pub score: Option<f64>,
    /// The best score, if it is known.
    pub points: Option<f64>,
    /// The required group whose failure cost this one its score.
    pub blocked_by: Option<String>,
    pub groups: Vec<Grade>,
}

/// A member's part in the grade of its group.
type Part = (Option<Verdict>, Option<f64>);

impl Scoring {
    /// No points, and the verdict of the first case that fails.
    pub fn pass_fail(cases: impl IntoIterator<Item = String>) -> Self {
        Self {
            root: TestGroup::of_cases("", cases, 0.0),
            ..Self::default()
        }
    }

    /// Asks only for the outcomes that the judge itself would: none after a group has stopped.
    pub fn grade(&self, outcomes: Outcomes<'_>) -> Grade {
        let mut grade = self.grade_group(&self.root, outcomes);
        if !self.has_points {
            grade.forget_scores();
        }
        grade
    }

    fn grade_group(&self, group: &TestGroup, outcomes: Outcomes<'_>) -> Grade {
        let (mut parts, mut groups) = (Vec::<Part>::new(), Vec::new());
        let mut has_stopped = false;
        for member in &group.members {
            let part = match member {
                Member::Case(..) if has_stopped => continue,
                Member::Case(name, points) => group.part_of_case(outcomes(name), *points),
                Member::Group(inner) => {
                    let grade =
                        self.grade_group(inner, if has_stopped { &|_| None } else { outcomes });
                    let part = (grade.verdict, grade.score);
                    groups.push(grade);
                    // A failed sample that stops the judging is all that there is to grade.
                    let stops = group.stops_at_failure && part.0.is_some_and(Verdict::is_failure);
                    if inner.is_ignored && !stops || has_stopped {
                        continue;
                    }
                    part
                }
            };
            has_stopped = group.stops_at_failure && part.0.is_some_and(Verdict::is_failure);
            parts.push(part);
        }
        let (verdict, score) = match &group.grader_flags {
            Some(flags) => self.ask_grader(flags, &parts).unzip(),
            None => (group.verdict(&parts), group.score(&parts)),
        };
        let mut grade = Grade {
            name: group.name.clone(),
            verdict,
            score,
            points: group.points,
            blocked_by: None,
            groups,
        };
        for required in self.required_by(group) {
            let verdicts = required.cases().into_iter();
            let verdicts: Vec<_> = verdicts.map(|name| Some(outcomes(name)?.verdict)).collect();
            if verdicts.iter().flatten().any(|it| it.is_failure()) {
                (grade.score, grade.blocked_by) = (Some(0.0), Some(required.name.clone()));
                break;
            }
            if verdicts.iter().any(|it| *it != Some(Verdict::Accepted)) {
                grade.score = grade.score.filter(|score| *score == 0.0);
            }
        }
        grade
    }

    fn ask_grader(&self, flags: &[String], parts: &[Part]) -> Option<Graded> {
        let known: Option<Vec<_>> = parts.iter().map(|part| part.0.zip(part.1)).collect();
        let grader = self.grader.as_ref()?;
        let graded = (grader.ask)(flags, &known?);
        graded.map_err(|error| grader.failure.set(error)).ok()
    }

    /// An error if the package's grader has failed.
    pub fn check_grader(&self) -> Result<()> {
        let failure = self.grader.as_ref().and_then(|it| it.failure.get());
        failure.cloned().map_or(Ok(()), Err)
    }

    /// The groups that `group` requires, directly or through others.
    pub fn required_by<'a>(&'a self, group: &'a TestGroup) -> Vec<&'a TestGroup> {
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        let mut waiting: Vec<_> = group.requires.iter().rev().collect();
        while let Some(name) = waiting.pop() {
            if let Some(required) = self.root.find(name).filter(|_| seen.insert(name)) {
                waiting.extend(&required.requires);
                found.push(required);
            }
        }
        found
    }

    /// The first group that is required but does not exist.
    pub fn missing_requirement(&self) -> Option<&str> {
        let groups = self.root.all().into_iter();
        groups
            .flat_map(|group| &group.requires)
            .find(|name| self.root.find(name).is_none())
            .map(String::as_str)
    }
}

impl TestGroup {
    /// The sum of cases that are each worth `points`.
    pub fn of_cases(name: &str, cases: impl IntoIterator<Item = String>, points: f64) -> Self {
        let members = cases.into_iter().map(|case| Member::Case(case, points));
        Self {
            name: name.into(),
            members: members.collect(),
            ..Self::default()
        }
    }

    /// The sum of `groups`.
    pub fn of_groups(groups: Vec<Self>) -> Self {
        Self {
            points: groups.iter().map(|group| group.points).sum(),
            members: groups.into_iter().map(Member::Group).collect(),
            ..Self::default()
        }
    }

    /// Itself and every group below it, in order.
    pub fn all(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Case(..) => Vec::new(),
            Member::Group(group) => group.all(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The names of the cases in and below it, in order.
    pub fn cases(&self) -> Vec<&str> {
        let names = self.members.iter().flat_map(|member| match member {
            Member::Case(name, _) => vec![name.as_str()],
            Member::Group(group) => group.cases(),
        });
        names.collect()
    }

    fn find(&self, name: &str) -> Option<&Self> {
        self.all().into_iter().find(|group| group.name == name)
    }

    fn part_of_case(&self, outcome: Option<Outcome>, points: f64) -> Part {
        let score = outcome.and_then(|outcome| match (outcome.verdict, outcome.score) {
            (Verdict::Unchecked | Verdict::NotJudged, _) => None,
            (_, Some(score)) => Some(score.out_of(points)),
            (Verdict::Accepted, None) => Some(points),
            (_, None) => Some(self.reject_score),
        });
        (outcome.map(|outcome| outcome.verdict), score)
    }

    fn verdict(&self, parts: &[Part]) -> Option<Verdict> {
        use Verdict::*;
        const WORST_FIRST: [Verdict; 6] = [
            CompileError,
            RuntimeError,
            MemoryLimit,
            TimeLimit,
            OutputLimit,
            WrongAnswer,
        ];
        let known = || parts.iter().filter_map(|part| part.0);
        let has = |verdict: Verdict| known().any(|it| it == verdict);
        let is_whole = known().count() == parts.len();
        let failure = match self.verdict_rule {
            _ if has(NotJudged) => return Some(NotJudged),
            _ if has(CompileError) => return Some(CompileError),
            _ if self.accepts_any && has(Accepted) => return Some(Accepted),
            _ if self.accepts_any && !is_whole => return None,
            VerdictRule::AlwaysAccept => return is_whole.then_some(Accepted),
            VerdictRule::FirstFailure => known().find(|verdict| verdict.is_failure()),
            VerdictRule::WorstFailure => WORST_FIRST.into_iter().find(|verdict| has(*verdict)),
        };
        failure.or(is_whole.then_some(if has(Unchecked) { Unchecked } else { Accepted }))
    }

    fn score(&self, parts: &[Part]) -> Option<f64> {
        let points = self.points.unwrap_or(0.0);
        let has_failure = parts.iter().any(|it| it.0.is_some_and(Verdict::is_failure));
        if self.aggregation == Aggregation::AllOrNothing && has_failure {
            return Some(0.0);
        }
        let scores: Vec<f64> = parts.iter().map(|part| part.1).collect::<Option<_>>()?;
        let each = scores.iter().copied();
        let score = match self.aggregation {
            _ if scores.is_empty() => 0.0,
            Aggregation::Sum => each.sum(),
            Aggregation::Average => each.sum::<f64>() / scores.len() as f64,
            Aggregation::Min => each.fold(f64::INFINITY, f64::min),
            Aggregation::Max => each.fold(f64::NEG_INFINITY, f64::max),
            Aggregation::Product if points == 0.0 => 0.0,
            Aggregation::Product => points * each.map(|score| score / points).product::<f64>(),
            Aggregation::AllOrNothing => points,
        };
        // Thirds of 100 must add up to 100, and no judge shows more decimals. Adding 0 turns -0 into 0.
        Some((score * 1e9).round() / 1e9 + 0.0)
    }
}

impl Grade {
    fn forget_scores(&mut self) {
        (self.score, self.points) = (None, None);
        self.groups.iter_mut().for_each(Self::forget_scores);
    }

    /// Itself and every grade below it, in order.
    pub fn all(&self) -> Vec<&Self> {
        let below = self.groups.iter().flat_map(Self::all);
        [self].into_iter().chain(below).collect()
    }

    /// The innermost groups, which are the columns of a score table. None if there are no groups.
    pub fn columns(&self) -> Vec<&Self> {
        let below = self.all().into_iter().skip(1);
        below.filter(|grade| grade.groups.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests;
