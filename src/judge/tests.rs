//! The oracle's rules and the verdict rules, on fake programs.

use super::testing::{DIGITS, jury, sum, text};
use super::{Judge, Verdict};
use crate::base::Error;
use crate::exec::fake::{after, ends, prints};
use crate::exec::{Built, Ending, Resource, Start};
use crate::oracle::{Admission, Authority, JuryProgram, Layout};

fn admit(judge: &Judge, input: &str) -> Admission {
    judge.oracle.case(&input.into()).unwrap()
}

#[test]
fn an_input_is_laid_out_and_answered() {
    let case = Judge::fake(DIGITS).valid("\u{feff}2\r\n 3\t4");
    assert_eq!(text(case.input()), "2\n3 4\n");
    assert_eq!(text(case.answer().unwrap()), "7\n");
}

#[test]
fn the_bytes_that_are_judged_are_the_same_when_they_are_read_again() {
    let judge = Judge::fake("");
    for printed in ["1 2\r\n", "1 2\r\r\n", "\u{feff}\u{feff}1\u{a0}2\n"] {
        assert_eq!(text(judge.valid(printed).input()), "1 2\n");
    }
    let exact = Judge::fake("compare = 'exact'");
    assert_eq!(text(exact.valid("1 2\r\n").input()), "1 2\r\n");
}

#[test]
fn a_strict_layout_allows_no_other_whitespace() {
    let oracle = Judge::fake(DIGITS).oracle;
    let line = |input: &str, layout| {
        oracle
            .validate(&input.into(), layout)
            .unwrap()
            .map(|it| it.line)
    };
    assert_eq!(line("2\n3  4\n", Layout::Lenient), None);
    assert_eq!(line("2\n3  4\n", Layout::Strict), Some(Some(2)));
}

#[test]
fn the_reference_never_sees_what_a_validator_rejects() {
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.reference = jury("reference", |_| unreachable!());
    let accepts = jury("validator", |_| prints(""));
    let rejects = jury("validator", |_| ends(Ending::Exited(1), "debug\nodd\n"));
    judge.oracle.jury.validators = accepts.into_iter().chain(rejects).collect();
    let Admission::Invalid(invalid) = admit(&judge, "1\n1\n") else {
        panic!("it was admitted");
    };
    assert_eq!(invalid.message, "the validator rejects it: odd");
}

#[test]
fn without_an_answer_an_input_is_not_known_to_respect_never_answer() {
    let slow = || {
        jury("reference", |call| {
            after(100 * call.numbers()[0] as u64, sum(call))
        })
    };
    let large = format!("20\n{}", "1 ".repeat(20));
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.reference = slow();
    assert!(judge.valid(&large).answer().is_none());

    let mut judge = Judge::fake(&format!("never_answer = '3'\n{DIGITS}"));
    judge.oracle.jury.reference = slow();
    assert!(matches!(admit(&judge, &large), Admission::Unknown(None)));
    assert!(matches!(admit(&judge, "1 3"), Admission::Invalid(_)));
    judge.oracle.jury.model = jury("model", sum);
    assert_eq!(text(judge.valid(&large).answer().unwrap()), "20\n");
}

#[test]
fn a_model_that_the_reference_disputes_is_the_jurys_fault() {
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.model = jury("model", |_| prints(0));
    judge.oracle.authority = Authority::Model;
    let confirmed = (judge.oracle).confirm(&judge.valid("1 1"), JuryProgram::PATIENCE);
    let Err(Error::Judge(cause)) = confirmed else {
        panic!("{confirmed:?}");
    };
    assert!(cause.starts_with("the reference disagrees with the model"));
}

#[test]
fn each_ending_has_its_verdict() {
    let judge = Judge::fake(DIGITS);
    let no_numpy =
        "Traceback (most recent call last):\nModuleNotFoundError: No module named 'numpy'\n";
    for (run, verdict) in [
        (prints(7), Verdict::Accepted),
        (prints(8), Verdict::WrongAnswer),
        (after(2000, prints(7)), Verdict::Accepted),
        (after(2001, prints(7)), Verdict::TimeLimit),
        (
            ends(Ending::Exceeded(Resource::Wall), ""),
            Verdict::TimeLimit,
        ),
        (
            ends(Ending::Exceeded(Resource::Memory), ""),
            Verdict::MemoryLimit,
        ),
        (
            ends(Ending::Exceeded(Resource::Output), ""),
            Verdict::OutputLimit,
        ),
        (ends(Ending::Exited(3), ""), Verdict::RuntimeError),
        (ends(Ending::Exited(1), no_numpy), Verdict::NotJudged),
    ] {
        let solution = judge.fake_solution(move |_| run.clone());
        let judgement = judge.judge(&solution, &judge.valid("2 3 4"), Start::Cold);
        assert_eq!(judgement.unwrap().verdict, verdict);
    }
    for (built, verdict) in [
        (Built::Refused("error".into()), Verdict::CompileError),
        (Built::Unavailable("no kotlinc".into()), Verdict::NotJudged),
    ] {
        let solution = judge.solution("a".into(), built);
        let judgement = judge.judge(&solution, &judge.valid("1 1"), Start::Cold);
        assert_eq!(judgement.unwrap().verdict, verdict);
    }
}

#[test]
fn a_failure_that_only_a_warm_start_shows_is_not_reported() {
    let judge = Judge::fake(DIGITS);
    let solution = judge.fake_solution(|call| if call.is_warm { prints(0) } else { sum(call) });
    let judgement = judge.screen(&solution, &judge.valid("1 1"), false).unwrap();
    assert_eq!(judgement.verdict, Verdict::Accepted);
    assert!(!solution.is_warm() && !judgement.is_erratic);
}

#[test]
fn a_solution_that_disagrees_with_itself_is_called_erratic() {
    let (mut judge, runs) = (Judge::fake(DIGITS), std::sync::atomic::AtomicU32::new(2));
    let notices = judge.listen();
    let solution = judge
        .fake_solution(move |_| prints(runs.fetch_add(1, std::sync::atomic::Ordering::Relaxed)));
    let judgement = judge.screen(&solution, &judge.valid("1 1"), false).unwrap();
    assert_eq!(judgement.verdict, Verdict::WrongAnswer);
    assert!(judgement.is_erratic && notices.contain("non-deterministic"));
}

#[test]
fn without_a_reference_a_different_output_is_only_a_disagreement() {
    let mut judge = Judge::fake(DIGITS);
    judge.oracle.jury.reference = None;
    let solutions = [judge.fake_solution(sum), judge.fake_solution(|_| prints(1))];
    judge.compare_with_one_of(&solutions);
    let verdict = |input| {
        let case = judge.valid(input);
        assert!(case.answer().is_none());
        judge
            .judge(&solutions[1], &case, Start::Cold)
            .unwrap()
            .verdict
    };
    assert_eq!(
        [verdict("1 1"), verdict("1 2")],
        [Verdict::Unchecked, Verdict::Disagrees]
    );
}
