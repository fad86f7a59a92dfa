//! The loop on in-process solvers: the real ones agree, and a planted bug is found, shrunk and saved.

use std::collections::BTreeMap;

use super::{Plan, search};
use crate::base::{Events, Shard};
use crate::builtin;
use crate::judge::{Judge, Settings};
use crate::problem::{Builtin, Problem};
use crate::search::trials::{Authority, Trials};

fn judge(builtin: &'static dyn Builtin, condition: &str) -> Judge {
    let mut problem = Problem::of(builtin);
    problem.restrict(condition).unwrap();
    Judge::new(problem, Settings::default(), Events::default()).unwrap()
}

fn plan(count: u64) -> Plan<'static> {
    Plan {
        saved: &[],
        seed: 11,
        count: Some(count),
        time: None,
        shard: Shard::WHOLE,
    }
}

#[test]
fn the_two_solvers_agree_on_generated_inputs() {
    for (builtin, condition) in [
        (builtin::named("monkey").unwrap(), "w * h <= 2000"),
        (builtin::named("robot").unwrap(), "rows > 0"),
        (builtin::named("mazemaker").unwrap(), "rows > 0"),
    ] {
        let judge = judge(builtin, condition);
        let fast = judge.enter_function("fast".into(), builtin.fast());
        let search = search(
            &Trials::with(&judge, Authority::Reference),
            &[fast],
            plan(1500),
        )
        .unwrap();
        assert_eq!(search.tried, 1500, "{:?}", search.hits);
    }
}

#[test]
fn generated_inputs_are_valid_reach_every_bound_and_have_varied_answers() {
    for builtin in builtin::ALL {
        let judge = judge(builtin, "1 > 0");
        let (trials, format) = (Trials::new(&judge), judge.problem.described().unwrap());
        let (mut answers, mut missed) = (BTreeMap::<i64, usize>::new(), format.bounds());
        for index in 0..1000 {
            let trial = trials.at(3, index).unwrap();
            let admitted = judge.admit(&trial.input).unwrap().unwrap();
            assert_eq!(admitted.input.bytes(), trial.input.bytes());
            let reached = format.reached(&admitted.instance.unwrap());
            missed.retain(|bound| !reached.contains(bound));
            *answers
                .entry(
                    str::from_utf8(&trial.answer.unwrap().bytes().unwrap())
                        .unwrap()
                        .trim()
                        .parse()
                        .unwrap(),
                )
                .or_default() += 1;
        }
        assert_eq!(missed, []);
        assert!(
            answers.values().all(|count| *count < 330),
            "{builtin:?}: {answers:?}"
        );
        assert!(
            answers.keys().any(|answer| *answer > 1000),
            "{builtin:?}: {answers:?}"
        );
    }
}

#[test]
fn a_planted_bug_is_shrunk_and_saved() {
    /// Takes every budget for zero.
    fn never_jumps(input: &[u8]) -> Result<Vec<u8>, String> {
        let first_line = input
            .iter()
            .position(|byte| *byte == b'\n')
            .ok_or("no line")?;
        builtin::named("monkey").unwrap().fast()(&[b"0", &input[first_line..]].concat())
    }
    let judge = judge(builtin::named("monkey").unwrap(), "k >= 0");
    let (trials, planted) = (
        Trials::with(&judge, Authority::Reference),
        judge.enter_function("planted".into(), never_jumps),
    );
    let hit = search(&trials, std::slice::from_ref(&planted), plan(1000))
        .unwrap()
        .hits
        .remove(0)
        .unwrap();
    let mut failure = hit.conclude(&trials, &planted, 0, true).unwrap();
    let folder = tempfile::tempdir().unwrap();
    failure.save(folder.path()).unwrap();
    let saved = failure.saved.unwrap();
    let input = std::fs::read_to_string(&saved).unwrap();
    assert!(
        ["1\n3 2\n0 0 0\n0 0 0\n", "1\n2 3\n0 0\n0 0\n0 0\n"].contains(&input.as_str()),
        "{input}"
    );
    assert_eq!(
        std::fs::read_to_string(saved.with_extension("out")).unwrap(),
        "1\n"
    );
}
