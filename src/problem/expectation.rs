//! What a setter says that a filed solution must get, and whether it did.

use std::ops::RangeInclusive;
use std::path::Path;

use globset::GlobMatcher;

use super::Verdict::{self, *};
use super::scoring::Grade;

pub const FAILURES: &[Verdict] = &[
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
];

#[derive(Debug, Clone, Default)]
pub struct Expectation {
    /// The folder or tag that it is filed under, such as `wrong_answer`.
    pub filed_as: String,
    pub requirements: Vec<Requirement>,
}

/// An empty list of verdicts demands nothing.
#[derive(Debug, Clone, Default)]
pub struct Requirement {
    /// The cases and groups that it is about, if not all.
    pub scope: Option<GlobMatcher>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// The verdict of the whole must be one of these.
    pub overall: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    /// Whether the score must not be the best one.
    pub is_partial: bool,
    /// Whether failed cases can leave the whole accepted, as they can where groups have points.
    pub is_lenient: bool,
    /// How its running time bears on the time limit.
    pub bound: Option<Bound>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// The limit must be well above its time.
    Lower,
    /// The limit must be well below its time.
    Upper,
}

impl Requirement {
    /// Some case must get one of `required`; the others pass or get one of `tolerated`.
    pub fn failing(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        Self {
            permitted: [&[Accepted], required, tolerated].concat(),
            required: required.into(),
            ..Self::default()
        }
    }

    /// Whether it is about the case `name`, or about a group that holds it.
    pub fn covers(&self, name: &str) -> bool {
        let scope = self.scope.as_ref();
        scope.is_none_or(|scope| Path::new(name).ancestors().any(|path| scope.is_match(path)))
    }

    fn permits(&self, name: &str, verdict: Verdict) -> bool {
        let is_listed = self.permitted.is_empty() || self.permitted.contains(&verdict);
        verdict == Unchecked || is_listed || !self.covers(name)
    }

    fn unmet(&self, verdicts: &[(&str, Verdict)], grade: &Grade) -> Option<String> {
        let mut covered = verdicts.iter().filter(|(name, _)| self.covers(name));
        if let Some((name, verdict)) = covered.clone().find(|it| !self.permits(it.0, it.1)) {
            return Some(format!("got {verdict} on {name}"));
        }
        if !self.required.is_empty() && !covered.any(|it| self.required.contains(&it.1)) {
            let place = self.scope.as_ref();
            let place = place.map_or(String::new(), |scope| format!(" of {}", scope.glob()));
            return Some(format!("no case{place} gives {}", either(&self.required)));
        }
        let is_wrong = |verdict: &Verdict| !self.overall.contains(verdict) && *verdict != Unchecked;
        if let Some(verdict) = grade
            .verdict
            .filter(|it| !self.overall.is_empty() && is_wrong(it))
        {
            return Some(format!("got {verdict}, not {}", either(&self.overall)));
        }
        if self.is_partial && grade.verdict == Some(Accepted) && grade.score == grade.points {
            return Some("was fully accepted".into());
        }
        let range = self.score.as_ref()?;
        let graded = match &self.scope {
            Some(scope) => {
                let all = grade.all().into_iter();
                all.filter(|group| scope.is_match(&group.name)).collect()
            }
            None => vec![grade],
        };
        graded.into_iter().find_map(|group| {
            // Setters write a score with a few decimals.
            let (low, high) = (range.start(), range.end());
            let score = group
                .score
                .filter(|it| *it < low - 1e-6 || *it > high + 1e-6)?;
            let place = self.scope.as_ref();
            let place = place.map_or(String::new(), |_| format!(" on {}", group.name));
            Some(match low == high {
                true => format!("scored {score}{place}, not {low}"),
                false => format!("scored {score}{place}, not from {low} to {high}"),
            })
        })
    }
}

impl Expectation {
    pub fn new(filed_as: &str, requirement: Requirement) -> Self {
        Self {
            filed_as: filed_as.into(),
            requirements: vec![requirement],
        }
    }

    /// What a folder with this name means outside any package. As in the Kattis package format, too
    /// much memory is a crash and too much output is wrong.
    pub fn of_folder(name: &str) -> Option<Self> {
        const WRONG: &[Verdict] = &[WrongAnswer, OutputLimit];
        let name = name.to_lowercase().replace(['-', ' '], "_");
        let (required, tolerated): (&[Verdict], &[Verdict]) = match name.as_str() {
            "accepted" => (&[], &[]),
            "wrong_answer" => (WRONG, &[]),
            "time_limit_exceeded" => (&[TimeLimit], WRONG),
            "run_time_error" | "runtime_error" => (&[RuntimeError, MemoryLimit], FAILURES),
            "memory_limit_exceeded" => (&[MemoryLimit], FAILURES),
            "output_limit_exceeded" => (&[OutputLimit], FAILURES),
            "compile_error" => (&[CompileError], &[]),
            "brute_force" => (&[TimeLimit, MemoryLimit, RuntimeError], &[]),
            "rejected" | "partially_accepted" => (FAILURES, &[]),
            _ => return None,
        };
        Some(Self::new(&name, Requirement::failing(required, tolerated)))
    }

    /// Whether `verdict` on the case `name` can be part of a result that meets it.
    pub fn permits(&self, name: &str, verdict: Verdict) -> bool {
        self.requirements.iter().all(|rule| {
            let must_pass = rule.overall == [Accepted] && !rule.is_partial && !rule.is_lenient;
            rule.permits(name, verdict) && !(must_pass && verdict.is_failure())
        })
    }

    /// Whether the setter holds the solution to be right on every input.
    pub fn is_accepted(&self) -> bool {
        let rules = || self.requirements.iter();
        let passes = |rule: &Requirement| {
            rule.permitted == [Accepted] || rule.overall == [Accepted] && !rule.is_partial
        };
        rules().any(|rule| rule.scope.is_none() && passes(rule))
            && rules().all(|rule| rule.required.is_empty() || rule.required.contains(&Accepted))
    }

    /// Whether the setter holds the solution to be wrong or too slow on some input.
    pub fn demands_failure(&self) -> bool {
        let only_failures =
            |verdicts: &[Verdict]| !verdicts.is_empty() && !verdicts.contains(&Accepted);
        let mut rules = self.requirements.iter();
        rules.any(|rule| {
            rule.is_partial || only_failures(&rule.required) || only_failures(&rule.overall)
        })
    }

    /// Whether a timeout on any case gives all the verdicts that it requires, or is not permitted at all.
    pub fn is_settled_by_timeout(&self) -> bool {
        let is_met = |rule: &Requirement| {
            rule.required.is_empty() || rule.scope.is_none() && rule.required.contains(&TimeLimit)
        };
        let forbids = |rule: &Requirement| rule.scope.is_none() && !rule.permits("", TimeLimit);
        self.requirements.iter().all(is_met) || self.requirements.iter().any(forbids)
    }

    /// How a solution falls short, in words that follow its name, such as `got WA on secret/2`.
    /// `verdicts` has those of all the cases that `grade` rests on.
    pub fn unmet(&self, verdicts: &[(&str, Verdict)], grade: &Grade) -> Option<String> {
        let mut rules = self.requirements.iter();
        rules.find_map(|rule| rule.unmet(verdicts, grade))
    }
}

fn either(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unmet(requirement: Requirement, verdicts: &[(&str, Verdict)]) -> String {
        let failure = verdicts.iter().map(|it| it.1).find(|it| it.is_failure());
        let grade = Grade {
            name: String::new(),
            verdict: failure.or(Some(Accepted)),
            score: Some(if failure.is_some() { 40.0 } else { 100.0 }),
            points: Some(100.0),
            blocked_by: None,
            groups: Vec::new(),
        };
        let unmet = Expectation::new("", requirement).unmet(verdicts, &grade);
        unmet.unwrap_or_default()
    }

    #[test]
    fn says_how_a_solution_falls_short() {
        let (passes, slow) = ([("a/1", Accepted)], [("a/1", Accepted), ("b/1", TimeLimit)]);
        let wrong = || Requirement::failing(&[WrongAnswer], &[]);
        assert_eq!(unmet(wrong(), &passes), "no case gives WA");
        assert_eq!(unmet(wrong(), &slow), "got TLE on b/1");
        assert!(Expectation::new("", wrong()).is_settled_by_timeout());
        let slow_and_wrong = Requirement::failing(&[WrongAnswer], &[TimeLimit]);
        assert!(!Expectation::new("", slow_and_wrong).is_settled_by_timeout());
        let only = |glob| Requirement {
            scope: Some(globset::Glob::new(glob).unwrap().compile_matcher()),
            ..Requirement::failing(&[], &[])
        };
        assert_eq!(unmet(only("a"), &slow), "");
        assert_eq!(unmet(only("{a,b}"), &slow), "got TLE on b/1");
        let partial = || Requirement {
            is_partial: true,
            score: Some(50.0..=50.0),
            ..Requirement::default()
        };
        assert_eq!(unmet(partial(), &passes), "was fully accepted");
        assert_eq!(unmet(partial(), &slow), "scored 40, not 50");
    }
}
