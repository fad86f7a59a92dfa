//! Each judge's rules for verdicts and scores, on made-up outcomes.

use super::*;

/// A case is named for its outcome.
fn outcome(name: &str) -> Option<Outcome> {
    let (verdict, score) = match name {
        "ac" => (Verdict::Accepted, None),
        "wa" => (Verdict::WrongAnswer, None),
        "tle" => (Verdict::TimeLimit, None),
        "half" => (Verdict::WrongAnswer, Some(Score::Share(0.5))),
        "seven" => (Verdict::Accepted, Some(Score::Points(7.0))),
        "unchecked" => (Verdict::Unchecked, None),
        _ => return None,
    };
    Some(Outcome { verdict, score })
}

fn group(name: &str, cases: &str, aggregation: Aggregation) -> TestGroup {
    TestGroup {
        points: Some(20.0),
        aggregation,
        ..TestGroup::of_cases(name, cases.split(' ').map(String::from), 20.0)
    }
}

fn grade(root: TestGroup) -> Grade {
    let scoring = Scoring {
        root,
        has_points: true,
        ..Scoring::default()
    };
    scoring.grade(&outcome)
}

#[test]
fn aggregates_as_each_judge_does() {
    use Aggregation::*;
    for (cases, aggregation, score) in [
        ("ac wa half seven", Sum, Some(37.0)),
        ("ac wa", Average, Some(10.0)),
        ("ac half", Min, Some(10.0)),
        ("wa seven", Max, Some(7.0)),
        ("half ac half", Product, Some(5.0)),
        ("ac ac", AllOrNothing, Some(20.0)),
        ("ac half", AllOrNothing, Some(0.0)),
        ("wa not-run", AllOrNothing, Some(0.0)),
        ("ac not-run", AllOrNothing, None),
        ("ac unchecked", Sum, None),
    ] {
        assert_eq!(grade(group("", cases, aggregation)).score, score, "{cases}");
    }
}

#[test]
fn a_group_that_stops_counts_nothing_after_its_first_failure() {
    let with = |stops_at_failure| {
        let graded = grade(TestGroup {
            stops_at_failure,
            verdict_rule: VerdictRule::WorstFailure,
            ..group("", "ac wa tle ac", Aggregation::Sum)
        });
        (graded.verdict.unwrap(), graded.score.unwrap())
    };
    assert_eq!(with(true), (Verdict::WrongAnswer, 20.0));
    assert_eq!(with(false), (Verdict::TimeLimit, 40.0));
}

#[test]
fn a_failed_sample_counts_if_it_stops_the_judging() {
    let with = |stops_at_failure| {
        let sample = TestGroup {
            is_ignored: true,
            ..group("sample", "wa", Aggregation::Sum)
        };
        let graded = grade(TestGroup {
            stops_at_failure,
            ..TestGroup::of_groups(vec![sample, group("secret", "ac", Aggregation::Sum)])
        });
        (graded.verdict.unwrap(), graded.score.unwrap())
    };
    assert_eq!(with(true), (Verdict::WrongAnswer, 0.0));
    assert_eq!(with(false), (Verdict::Accepted, 20.0));
}

#[test]
fn one_accepted_group_can_accept_the_whole_and_samples_can_be_ignored() {
    let sample = TestGroup {
        is_ignored: true,
        ..group("sample", "ac", Aggregation::Sum)
    };
    let with = |second| {
        let groups = [("a", "tle"), ("b", second)];
        let groups = groups.map(|(name, cases)| group(name, cases, Aggregation::Min));
        let [a, b] = groups;
        let graded = grade(TestGroup {
            accepts_any: true,
            ..TestGroup::of_groups(vec![sample.clone(), a, b])
        });
        (graded.verdict.unwrap(), graded.score.unwrap())
    };
    assert_eq!(with("ac"), (Verdict::Accepted, 20.0));
    assert_eq!(with("wa"), (Verdict::TimeLimit, 0.0));
}

#[test]
fn requirements_are_transitive_and_may_form_a_cycle() {
    let groups = [("a", "wa", "c"), ("b", "ac", "a"), ("c", "ac", "b")];
    let groups = groups.map(|(name, cases, required)| TestGroup {
        requires: vec![required.into()],
        ..group(name, cases, Aggregation::AllOrNothing)
    });
    let graded = grade(TestGroup::of_groups(groups.into()));
    assert_eq!((graded.score, graded.points), (Some(0.0), Some(60.0)));
    assert_eq!(graded.columns()[2].blocked_by.as_deref(), Some("a"));
}
