//! The search and the shrinker, on fake programs and on the built-ins' solvers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::driver::{Budget, Driver};
use super::generation::Inputs;
use super::stress::{SearchOptions, search};
use super::{Counterexample, Origin, Outcome, shrink};
use crate::base::{Events, Result, Shard};
use crate::builtin;
use crate::exec::fake::{FakeCall, after, ends, prints};
use crate::exec::{Built, Ending, Run, Start};
use crate::judge::testing::{DIGITS, jury, sum, text};
use crate::judge::{Judge, Settings, Solution, Verdict};
use crate::oracle::{Authority, Layout};
use crate::problem::Problem;

fn options(count: u64) -> SearchOptions<'static> {
    let (count, time) = (Some(count), None);
    SearchOptions::new(11, Budget { count, time })
}

fn searched<'a>(judge: &'a Judge, solutions: &'a [Solution], count: u64) -> Result<Driver<'a>> {
    let mut driver = Driver::new(judge, solutions);
    search(&mut driver, options(count)).map(|()| driver)
}

fn shrunk(judge: &Judge, solution: &Solution, mut found: Counterexample) -> Counterexample {
    let task = shrink::Task {
        judge,
        solution,
        seed: 0,
        deadline: None,
    };
    task.run(&mut found).unwrap();
    found
}

fn found_and_shrunk(judge: &Judge, solution: Solution) -> Counterexample {
    let solutions = [solution];
    let found = searched(judge, &solutions, 1000).unwrap().take_failure();
    shrunk(judge, &solutions[0], found.unwrap())
}

/// Wrong when the list has a 7 right after a 3.
fn misses_a_pair(call: &FakeCall) -> Run {
    match call.numbers()[1..].windows(2).any(|pair| pair == [3, 7]) {
        true => prints(0),
        false => sum(call),
    }
}

fn with_generator(behaviour: impl Fn(&FakeCall) -> Run + Send + Sync + 'static) -> Judge {
    let mut judge = Judge::fake("");
    judge.oracle.jury.generator = jury("generator", behaviour);
    judge
}

#[test]
fn one_worker_and_eight_find_and_shrink_alike() {
    let result = |workers| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build();
        pool.unwrap().install(|| {
            let judge = Judge::fake(DIGITS);
            let found = found_and_shrunk(&judge, judge.fake_solution(misses_a_pair));
            (text(found.case.input()), found.origin, found.shrinking.runs)
        })
    };
    let alone = result(1);
    assert_eq!(alone.0, "2\n3 7\n");
    assert_eq!(alone, result(8));
}

#[test]
fn a_search_goes_on_for_the_solutions_that_have_not_failed() {
    let judge = Judge::fake(DIGITS);
    let unavailable = judge.solution("b.kt".into(), Built::Unavailable("no kotlinc".into()));
    let solutions = [
        judge.fake_solution(misses_a_pair),
        unavailable,
        judge.fake_solution(sum),
    ];
    let driver = searched(&judge, &solutions, 600).unwrap();
    let outcomes = &driver.outcomes[..];
    assert!(matches!(
        outcomes,
        [Outcome::Failed(_), Outcome::NotRun(_), Outcome::Passed]
    ));
    assert_eq!(driver.statistics.tried, 600);
}

#[test]
fn shards_split_the_cases_between_them() {
    let seen = Arc::new(AtomicU64::new(0));
    let mut judge = with_generator(|call| prints(format!("1 {}", call.args[0])));
    let noted = seen.clone();
    judge
        .oracle
        .jury
        .validators
        .extend(jury("validator", move |call| {
            noted.fetch_or(1 << (call.numbers()[1] % 64), Relaxed);
            prints("")
        }));
    let solutions = [judge.fake_solution(sum)];
    let tried = ["1/3", "2/3", "3/3"].map(|shard| {
        let (mut driver, shard) = (
            Driver::new(&judge, &solutions),
            shard.parse::<Shard>().unwrap(),
        );
        search(
            &mut driver,
            SearchOptions {
                shard,
                ..options(64)
            },
        )
        .unwrap();
        driver.statistics.tried
    });
    assert_eq!((tried, seen.load(Relaxed)), ([22, 21, 21], u64::MAX));
}

#[test]
fn a_reference_that_prints_nothing_stops_the_search() {
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.reference = jury("reference", |_| prints(""));
    for solution in [
        judge.fake_solution(|_| prints("")),
        judge.fake_solution(sum),
    ] {
        let error = searched(&judge, &[solution], 1).err().unwrap();
        assert!(error.to_string().contains("--output-file"), "{error}");
    }
    // An answer may well be empty for some inputs.
    let long_ones = |call: &FakeCall| prints("long".repeat(usize::from(call.numbers()[0] > 5)));
    judge.oracle.jury.reference = jury("reference", long_ones);
    assert!(searched(&judge, &[judge.fake_solution(long_ones)], 1).is_ok());
}

#[test]
fn a_timeout_that_a_warm_start_hides_is_found() {
    let judge = Judge::fake(DIGITS);
    let solutions = [judge.fake_solution(|call| {
        let is_slow = !call.is_warm && call.numbers()[0] == 100;
        after(if is_slow { 9000 } else { 0 }, sum(call))
    })];
    let found = searched(&judge, &solutions, 200).unwrap().take_failure();
    assert_eq!(found.unwrap().judgement.verdict, Verdict::TimeLimit);
}

#[test]
fn a_generator_that_warm_starts_freeze_runs_cold() {
    let address = AtomicU64::new(0);
    let judge = with_generator(move |call| match call.is_warm {
        true => prints("1 0"),
        false => prints(format!("1 {}", address.fetch_add(1, Relaxed))),
    });
    let solutions = [judge.fake_solution(sum)];
    let statistics = searched(&judge, &solutions, 50).unwrap().statistics;
    assert_eq!(statistics.distinct(), Some(50));
}

#[test]
fn a_constant_generator_counts_as_one_input() {
    let mut judge = with_generator(|_| prints("1 5"));
    let (notices, solutions) = (judge.listen(), [judge.fake_solution(sum)]);
    let statistics = searched(&judge, &solutions, 50).unwrap().statistics;
    assert_eq!((statistics.tried, statistics.distinct()), (50, Some(1)));
    assert!(notices.contain("ignores its seed"));
}

#[test]
fn an_input_of_unknown_validity_is_no_counterexample() {
    let mut judge = Judge::fake(&format!("never_answer = '0'\n{DIGITS}"));
    let is_long = |call: &FakeCall| call.numbers()[0] > 20;
    judge.oracle.jury.reference = jury("reference", move |call| {
        after(if is_long(call) { 9000 } else { 0 }, sum(call))
    });
    let solutions = [judge.fake_solution(move |call| match is_long(call) {
        true => ends(Ending::Exited(1), ""),
        false => sum(call),
    })];
    let driver = searched(&judge, &solutions, 200).unwrap();
    assert!(matches!(driver.outcomes[0], Outcome::Passed) && driver.statistics.unknown > 0);
}

#[test]
fn a_crash_does_not_shrink_to_another_one() {
    let judge = Judge::fake(DIGITS);
    let solution = judge.fake_solution(|call| match call.numbers()[0] {
        51.. => ends(Ending::Exited(2), ""),
        1 => ends(Ending::Exited(3), ""),
        _ => sum(call),
    });
    let case = judge.valid(&format!("60 {}", "1 ".repeat(60)));
    let judgement = judge.judge(&solution, &case, Start::Cold).unwrap();
    let found = Outcome::of(&case, &Origin::Given, judgement).into_counterexample();
    let found = shrunk(&judge, &solution, found.unwrap());
    assert!(text(found.case.input()).starts_with("51\n"));
    assert_eq!(
        found.shrinking.other_failure.unwrap(),
        "run-time error: exit code 3"
    );
}

#[test]
fn shrinking_keeps_to_what_the_validator_allows() {
    let mut judge = Judge::fake(DIGITS);
    judge
        .oracle
        .jury
        .validators
        .extend(jury("validator", |call| {
            ends(Ending::Exited(i32::from(call.numbers()[0] < 4)), "")
        }));
    let found = found_and_shrunk(&judge, judge.fake_solution(|_| prints(0)));
    assert_eq!(text(found.case.input()), "4\n1 1 1 1\n");
}

#[test]
fn two_solutions_without_a_reference_give_their_smallest_disagreement() {
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.reference = None;
    let solutions = [judge.fake_solution(sum), judge.fake_solution(misses_a_pair)];
    judge.compare_with_one_of(&solutions);
    let found = found_and_shrunk(&judge, solutions[1].clone());
    assert_eq!(found.judgement.verdict, Verdict::Disagrees);
    assert_eq!(text(found.case.input()), "2\n3 7\n");
}

fn builtin_judge(name: &str, condition: &str) -> Judge {
    let mut problem = Problem::of(builtin::named(name).unwrap());
    problem.restrict(condition).unwrap();
    Judge::new(problem, Settings::default(), Events::default()).unwrap()
}

#[test]
fn the_two_solvers_agree_on_generated_inputs() {
    for (name, condition) in [
        ("monkey", "w * h <= 2000"),
        ("robot", "rows > 0"),
        ("mazemaker", "rows > 0"),
    ] {
        let mut judge = builtin_judge(name, condition);
        judge.oracle.authority = Authority::Reference;
        let fast = Arc::new(judge.problem().builtin().unwrap().fast);
        let solutions = [judge.solution("fast".into(), Built::Ready(fast))];
        let driver = searched(&judge, &solutions, 1500).unwrap();
        assert_eq!(driver.statistics.tried, 1500, "{:?}", driver.outcomes);
    }
}

#[test]
fn generated_inputs_are_valid_reach_every_bound_and_have_varied_answers() {
    for name in builtin::ALL.map(|builtin| builtin.name()) {
        let oracle = &builtin_judge(name, "1 > 0").oracle;
        let (format, seed, within) = (oracle.problem.described().unwrap(), 3, None);
        let (mut answers, mut missed) = (BTreeMap::<i64, usize>::new(), format.bounds());
        for index in 0..1000 {
            let generated = Inputs {
                oracle,
                seed,
                within,
            }
            .at(index)
            .unwrap();
            let case = generated.valid().unwrap().case;
            let read = oracle.with_answer(case.input(), case.answer().cloned(), Layout::Strict);
            let reached = format.reached(read.unwrap().unwrap().instance().unwrap());
            missed.retain(|bound| !reached.contains(bound));
            let answer = text(case.answer().unwrap()).trim().parse().unwrap();
            *answers.entry(answer).or_default() += 1;
        }
        assert_eq!(missed, []);
        assert!(
            answers.values().all(|count| *count < 330),
            "{name}: {answers:?}"
        );
        assert!(
            answers.keys().any(|answer| *answer > 1000),
            "{name}: {answers:?}"
        );
    }
}

#[test]
fn a_planted_bug_is_shrunk_and_saved() {
    let judge = builtin_judge("monkey", "k >= 0");
    let never_jumps = judge.fake_solution(|call| {
        let input = format!("0\n{}", call.input.split_once('\n').unwrap().1);
        let answer = (builtin::named("monkey").unwrap().fast)(input.as_bytes());
        prints(String::from_utf8(answer.unwrap()).unwrap())
    });
    let (mut found, folder) = (
        found_and_shrunk(&judge, never_jumps),
        tempfile::tempdir().unwrap(),
    );
    found.save(&judge.oracle, folder.path()).unwrap();
    let saved = found.saved.unwrap();
    let input = std::fs::read_to_string(&saved).unwrap();
    let smallest = ["1\n3 2\n0 0 0\n0 0 0\n", "1\n2 3\n0 0\n0 0\n0 0\n"];
    assert!(smallest.contains(&input.as_str()), "{input}");
    let answer = std::fs::read_to_string(saved.with_extension("out"));
    assert_eq!(answer.unwrap(), "1\n");
}
