//! What the loaders make of packages, without running anything.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::compare::{Mode, Tolerance};
use crate::problem::scoring::Outcome;
use crate::problem::{Problem, Verdict};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/packages")
        .join(name)
}

/// A copy of a fixture, with `text` added to the end of `file`.
fn edited(name: &str, file: &str, text: &str) -> TempDir {
    let (from, copy) = (fixture(name), TempDir::new().unwrap());
    for entry in WalkDir::new(&from).into_iter().map(Result::unwrap) {
        let target = copy.path().join(entry.path().strip_prefix(&from).unwrap());
        match entry.path().is_dir() {
            true => fs::create_dir_all(target).unwrap(),
            false => drop(fs::copy(entry.path(), target).unwrap()),
        }
    }
    let file = copy.path().join(file);
    fs::write(&file, fs::read_to_string(&file).unwrap_or_default() + text).unwrap();
    copy
}

/// The verdict and the score of a solution that is wrong on the cases `failed` alone.
fn graded(problem: &Problem, failed: &[&str]) -> (&'static str, f64) {
    let scoring = problem.scoring(&problem.cases(None).unwrap()).unwrap();
    let grade = scoring.grade(&|name| {
        let verdict = if failed.contains(&name) {
            Verdict::WrongAnswer
        } else {
            Verdict::Accepted
        };
        Some(Outcome {
            verdict,
            score: None,
        })
    });
    (grade.verdict.unwrap().code(), grade.score.unwrap())
}

#[test]
fn each_format_scores_by_its_own_rules() {
    for (name, failed, expected) in [
        ("halves", &["sample/1"][..], ("AC", 100.0)),
        ("halves", &["secret/g2/2"], ("AC", 65.0)),
        ("halves", &["secret/g1/2", "secret/g2/1"], ("WA", 35.0)),
        ("multiple", &["secret/hard/1"], ("WA", 70.0)),
        ("multiple", &["secret/easy/1"], ("WA", 0.0)),
        ("polygon", &["03"], ("WA", 60.0)),
        ("polygon", &["01-sample"], ("WA", 0.0)),
        ("cms", &["002"], ("WA", 20.0)),
    ] {
        let problem = Problem::load(&fixture(name)).unwrap();
        assert_eq!(graded(&problem, failed), expected, "{name} {failed:?}");
    }
}

#[test]
fn a_case_has_the_flags_of_its_group_and_its_own() {
    let copy = edited(
        "halves",
        "data/secret/g1/2.yaml",
        "output_validator_flags: space_change_sensitive\n",
    );
    let problem = Problem::load(copy.path()).unwrap();
    assert_eq!(problem.rule.tolerance, Some(Tolerance::either(1e-6)));
    assert!(problem.rule.ignore_case && problem.rule.mode == Mode::Tokens);
    let cases = problem.cases(None).unwrap();
    let modes: Vec<_> = cases
        .iter()
        .map(|it| it.flags.rule.map(|rule| rule.mode))
        .collect();
    assert_eq!(modes, [None, None, Some(Mode::Exact), None, None]);
    assert_eq!(cases[1].flags.of_validator(0), ["10"]);
    assert!(cases[3].flags.of_validator(0).is_empty());
}

#[test]
fn the_time_limit_is_stated_or_else_derived() {
    let margins = |problem: &Problem| problem.package.as_ref().unwrap().margins.unwrap();
    let derived = margins(&Problem::load(&fixture("halves")).unwrap());
    assert_eq!(
        derived.derive(Duration::from_millis(410)),
        Some(Duration::from_secs(3))
    );
    assert_eq!(derived.derive(Duration::ZERO), Some(Duration::from_secs(1)));
    let stated = Problem::load(edited("halves", ".timelimit", "\u{feff}2.5\r\n").path()).unwrap();
    assert_eq!(stated.time_limit, Duration::from_millis(2500));
    assert_eq!(margins(&stated).derive(Duration::ZERO), None);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (name, file, text, named) in [
        ("halves", "problem.yaml", "libraries: gmp\n", "`libraries`"),
        (
            "halves",
            "problem.yaml",
            "validation: custom interactive\n",
            "interactor",
        ),
        (
            "halves",
            "problem.yaml",
            "problem_format_version: 2031-01\n",
            "`2031-01`",
        ),
        (
            "halves",
            "data/secret/g2/testdata.yaml",
            "output_validator_flags: fuzzy\n",
            "`fuzzy`",
        ),
        (
            "halves",
            "data/sample/testdata.yaml",
            // This goes on with the line of `grader_flags`.
            "  median\n",
            "`median`",
        ),
        (
            "halves",
            "data/sample/testdata.yaml",
            "grading: custom\n",
            "graders/",
        ),
        (
            "guess",
            "problem.yaml",
            "type: submit-answer\n",
            "`type: submit-answer`",
        ),
        ("guess", ".timelimit", "2\n", "but 2s in .timelimit"),
        (
            "guess",
            "domjudge-problem.ini",
            "special_compare = float\n",
            "`special_compare`",
        ),
        (
            "multiple",
            "data/secret/easy/test_group.yaml",
            "args: [x]\n",
            "`args`",
        ),
        (
            "multiple",
            "data/secret/easy/test_group.yaml",
            "require_pass: nowhere\n",
            "`nowhere`",
        ),
        ("cms", "task.yaml", "output_only: true\n", "`output_only`"),
        (
            "cms",
            "task.yaml",
            "score_type: GroupThreshold\nscore_type_parameters: []\n",
            "GroupThreshold",
        ),
        ("cms", "gen/GEN", "7\n", "lists 4 cases"),
        (
            "library",
            "info.toml",
            "[[solutions]]\nallow_mle = true\n",
            "`allow_mle`",
        ),
        (
            "library",
            "info.toml",
            "[[tests]]\nname = \"../../x.in\"\nnumber = 1\n",
            "outside the package",
        ),
    ] {
        let refusal = Problem::load(edited(name, file, text).path())
            .map(drop)
            .expect_err(text);
        assert!(refusal.to_string().contains(named), "{refusal}");
    }
}
