//! Each strategy by itself, on the kind of bug that it is for. Functions stand in for the programs.

use std::sync::Arc;

use super::Subject;
use super::constants::Constants;
use super::draft::Draft;
use super::mutate::Mutation;
use super::recipe::{Observation, Planner, Recipe, Token};
use super::shape::Size;
use super::strategies::answers::RareAnswers;
use super::strategies::attacks::{self, Attacks};
use super::strategies::boundaries::Boundaries;
use super::strategies::repeats::Repeats;
use super::strategies::sizes::DangerousSizes;
use super::strategies::slowest::Slowest;
use super::strategies::values::DangerousValues;
use crate::exec::Start;
use crate::exec::fake::prints;
use crate::judge::Judge;
use crate::judge::testing::{sum, text};
use crate::search::driver::{Budget, Driver};
use crate::search::shrink::Task;
use crate::search::stress::{SearchOptions, search};
use crate::search::{Origin, Outcome};
use crate::spec::model::FieldId;
use crate::spec::rng::Rng;
use crate::spec::{Format, Int};

fn subject<'a>(format: &'a Format, code: &str) -> Subject<'a> {
    let mut constants = Constants::default();
    constants.read(code);
    Subject::new(format, constants)
}

fn format(description: &str) -> Format {
    Format::parse(description).unwrap()
}

/// Whether `planner` reaches an input that `is_failure` within `most` inputs.
fn finds(
    mut planner: impl Planner,
    (description, code): (&str, &str),
    most: usize,
    answer: impl Fn(&[Int]) -> Int,
    is_failure: impl Fn(&[Int]) -> bool,
) -> bool {
    let (format, rng, mut tried) = (format(description), &mut Rng::new(1, 0), 0);
    let subject = subject(&format, code);
    while tried < most {
        let mut observed = Vec::new();
        for recipe in planner.plan(&subject, rng) {
            let made = recipe
                .make(&subject, rng)
                .map(|(made, _)| format.render(&made));
            let instance = format.read(made.as_ref().unwrap()).unwrap();
            let numbers: Vec<_> = Token::all(&made.unwrap())
                .filter_map(Token::number)
                .collect();
            if is_failure(&numbers) {
                return true;
            }
            observed.push(Some(Observation {
                draft: Some(Arc::new(Draft::of(&subject, &instance))),
                answer: vec![Token::Number(answer(&numbers))],
                cost: 500 + 10 * numbers.len() as u64,
                ..Observation::default()
            }));
        }
        tried += observed.len().max(1);
        planner.observe(&subject, observed, rng);
    }
    false
}

const LIST: &str = "n: int(1, 1000)\na: list(n, int(1, 1e9))";

#[test]
fn a_constant_is_tried_as_a_value_and_as_a_product() {
    let task = (LIST, "const int NONE = 424242424; x %= 999999937;");
    assert!(finds(
        DangerousValues,
        task,
        200,
        |_| 0,
        |it| it.contains(&424_242_424)
    ));
    let is_inverse = |pair: &[Int]| pair[0] > 9 && pair[0] * pair[1] % 999_999_937 == 1;
    assert!(finds(
        DangerousValues,
        task,
        600,
        |_| 0,
        |it| it[1..].windows(2).any(is_inverse)
    ));
}

#[test]
fn several_numbers_take_the_values_that_a_branch_tests_for() {
    let description = "a: int(1, 500), b: int(1, 9), c: int(1, 99), d: int(1, 99)";
    let task = (description, "if a == 20 && b == 7 && c == 63 && d == 31 {");
    assert!(finds(
        DangerousValues,
        task,
        3000,
        |_| 0,
        |it| it == [20, 7, 63, 31]
    ));
}

#[test]
fn a_size_fills_whole_blocks() {
    assert!(finds(
        DangerousSizes,
        (LIST, "BLOCK = 317"),
        400,
        |_| 0,
        |it| it[0] == 634
    ));
}

#[test]
fn a_test_comes_again_with_one_value_changed() {
    let task = (
        "t: int(1, 50)\nrepeat t { n: int(1, 1e12), k: int(1, 1e9) }",
        "",
    );
    let is_square = |n: Int| n > 1 << 30 && n.isqrt().pow(2) == n;
    let is_stale = |it: &[Int]| it[0] == it[2] && it[1] != it[3] && is_square(it[0]);
    assert!(finds(
        Repeats,
        task,
        500,
        |_| 0,
        |it| it[1..].windows(4).step_by(2).any(is_stale)
    ));
}

#[test]
fn a_rare_answer_is_followed_to_larger_sizes() {
    let has_no_triangle = |input: &[Int]| {
        let mut sides = input[1..].to_vec();
        sides.sort_unstable();
        sides.windows(3).all(|it| it[0] + it[1] <= it[2])
    };
    let is_large = |input: &[Int]| input[0] > 36 && has_no_triangle(input);
    assert!(finds(
        RareAnswers::default(),
        (LIST, ""),
        3000,
        |it| has_no_triangle(it).into(),
        is_large
    ));
}

#[test]
fn a_count_that_is_zero_modulo_a_small_prime_is_met() {
    let task = (
        "n: int(1, 60), w: int(1, 300)\na: list(n, int(1, 99))",
        "ways % 211",
    );
    let subsets = |input: &[Int]| {
        let mut ways = vec![0; input[1] as usize + 1];
        ways[0] = 1;
        for weight in input[2..].iter().map(|it| *it as usize) {
            (weight..ways.len())
                .rev()
                .for_each(|sum| ways[sum] += ways[sum - weight]);
        }
        ways[input[1] as usize]
    };
    let is_hidden = |input: &[Int]| subsets(input) > 0 && subsets(input) % 211 == 0;
    assert!(finds(
        RareAnswers::default(),
        task,
        2500,
        |it| subsets(it) % 211,
        is_hidden
    ));
}

#[test]
fn two_columns_of_vertices_are_filled_as_a_graph() {
    let task = (
        "n: int(2, 99), m: int(1, 200)\nrepeat m { u: int(1, n), v: int(1, n) }",
        "",
    );
    let has_hub =
        |input: &[Int]| input[0] == 99 && input[2..].iter().filter(|it| **it == 50).count() > 90;
    assert!(finds(Attacks::default(), task, 8, |_| 0, has_hub));
}

#[test]
fn a_counted_search_is_the_same_on_any_number_of_workers() {
    let judge = Judge::fake("input = \"n: int(1, 3)\\na: list(n, int(1, 1e12))\"");
    let is_square = |it: &i64| *it > 1 << 32 && it % 2 == 1 && it.isqrt().pow(2) == *it;
    let solutions = [judge.fake_solution(move |call| {
        match call.numbers().iter().filter(|it| is_square(it)).count() {
            0 => sum(call),
            _ => prints(0),
        }
    })];
    let found = [1, 3].map(|workers| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build();
        let mut driver = Driver::new(&judge, &solutions);
        let options = SearchOptions::new(
            5,
            Budget {
                count: Some(4000),
                time: None,
            },
        );
        pool.unwrap()
            .install(|| search(&mut driver, options))
            .unwrap();
        let found = driver.take_failure().unwrap();
        (
            driver.statistics.tried,
            text(found.case.input()),
            found.origin.strategy(),
        )
    });
    assert_eq!(found[0], found[1]);
    assert_ne!(found[0].2, Some("random"));
}

#[test]
fn a_large_failure_gives_way_to_a_small_one_with_larger_values() {
    let judge = Judge::fake("input = \"n: int(1, 9999)\\na: list(n, int(1, 1e9))\"");
    // Cuts cannot help: the large input fails for a reason that no part of it has.
    let solution = judge.fake_solution(|call| match &call.numbers()[..] {
        [3000, ..] => prints(0),
        [_, items @ ..]
            if items
                .iter()
                .any(|it| *it > 1 << 20 && it % 2 == 1 && it.isqrt().pow(2) == *it) =>
        {
            prints(0)
        }
        _ => sum(call),
    });
    let case = judge.valid(&format!("3000\n{}", "1 ".repeat(3000)));
    let judgement = judge.judge(&solution, &case, Start::Cold).unwrap();
    let mut found = Outcome::of(&case, &Origin::Given, judgement)
        .into_counterexample()
        .unwrap();
    let task = Task {
        judge: &judge,
        solution: &solution,
        seed: 0,
        deadline: None,
    };
    task.run(&mut found).unwrap();
    assert!(text(found.case.input()).starts_with("1\n"));
}

#[test]
fn bisection_finds_where_an_answer_steps_and_a_slope_where_it_is_zero() {
    let task = ("x: int(1, 1e18), y: int(1, 1e9)", "r % 1000003");
    let root = |x: Int| (7 * x + 3).isqrt();
    let steps = |it: &[Int]| it[0] > 1 << 55 && root(it[0]) < root(it[0] + 1);
    assert!(finds(
        Boundaries::default(),
        task,
        1500,
        |it| root(it[0]),
        steps
    ));
    let hash = |it: &[Int]| (5 * it[0] + 11 * it[1] + 2) % 1_000_003;
    assert!(finds(Boundaries::default(), task, 200, hash, |it| hash(it) == 0));
}

#[test]
fn the_shape_with_the_largest_answer_is_made_at_full_size() {
    let task = ("n: int(2, 2000)\na: list(n, int(1, 1e9))", "");
    // The product of the lengths of the first run and the last, if they are two.
    let answer = |it: &[Int]| {
        let runs: Vec<_> = it[1..].chunk_by(Int::eq).map(<[_]>::len).collect();
        (runs[0] * runs[1..].last().unwrap_or(&0)) as Int
    };
    assert!(finds(
        Slowest::new(Vec::new()),
        task,
        600,
        answer,
        |it| answer(it) > 900_000
    ));
}

#[test]
fn a_hash_is_attacked_with_its_own_constants() {
    for base in [37, 972_663_749] {
        let code = format!("B = {base}; h = (h * B + x) % 1000003");
        let task = ("n: int(1, 100)\na: list(n, int(1, 26))", code.as_str());
        let hash = |word: &[Int]| {
            word.iter()
                .fold(0, |hash, it| (hash * base + it) % 1_000_003)
        };
        let collides = |it: &[Int]| {
            let (first, second) = it[1..].split_at(it[0] as usize / 2);
            first != second && hash(first) == hash(second)
        };
        assert!(
            finds(Attacks::default(), task, 40, |_| 0, collides),
            "{base}"
        );
    }
}

#[test]
fn a_copied_round_takes_its_nested_values_along() {
    let format = format(
        "t: int(1, 9)\nrepeat t {\nq: int(1, 9)\nrepeat q {\neither {\n\"a\", x: int(1, 9)\n\"b\"\n}\n}\n}",
    );
    let subject = subject(&format, "");
    let mut draft = Draft::of(&subject, &format.read(b"2 2 a 1 b 3 b a 2 a 3").unwrap());
    draft.replace_rounds(&subject, FieldId(1), 0, 0..0, &[1]);
    let settled = draft.settle(&subject, &mut Rng::new(0, 0)).unwrap();
    assert_eq!(
        settled,
        format.read(b"3 3 b a 2 a 3 2 a 1 b 3 b a 2 a 3").unwrap()
    );
}

/// Inputs are read back before they are used, so a miss here costs only time.
#[test]
fn nearly_every_shape_and_mutation_is_valid() {
    for description in [
        "a: int(-9e18, 9e18), b: int(0, 18e18), x: real(-1, 1)",
        "n: int(0, 50)\np: permutation(n)\nb: list(n, int(-60, 60), distinct, sorted)",
        "n: int(1, 50)\np: parents(n)\nt: tree(n, weight = int(-5, 5))",
        "n: int(2, 50), m: int(0, 99)\ng: graph(n, m, connected, simple)",
        "n: int(2, 50), m: int(0, 99)\ng: graph(n, m, directed, acyclic, weight = int(1, 9))",
        "h: int(1, 9), w: int(1, 9)\ng: grid(h, w, \".#S\", exactly_one = \"S\")\nc: cell(g, on = \"S\")",
        "t: int(1, 99)\nrepeat t {\ns: string(int(1, 99), \"a-z\")\n}\nrequire sum(len(s)) <= 200",
        "n: int(2, 50), q: int(0, 50)\nrepeat q {\neither {\n\"u\", l: int(1, n), r: int(l, n)\n\"v\", w: word(\"x\", \"y\")\n}\n}",
    ] {
        let format = format(description);
        let (subject, rng) = (
            subject(&format, "x % 1000000007 + (1 << 64) * 7"),
            &mut Rng::new(2, 0),
        );
        let attacks = attacks::scalable(&subject, rng).into_iter();
        let mut recipes: Vec<_> = attacks
            .map(|shape| Recipe::shaped(shape, Size::FULL))
            .collect();
        recipes.extend(
            DangerousSizes
                .plan(&subject, rng)
                .into_iter()
                .chain(Repeats.plan(&subject, rng)),
        );
        recipes.extend(
            (0..150).map(|_| Recipe::small(&subject, &[3, 20], rng).then(Mutation::several(rng))),
        );
        let mut is_valid = |recipe: &&Recipe| {
            (recipe.make(&subject, rng))
                .is_some_and(|(made, _)| format.read(&format.render(&made)).is_ok())
        };
        let valid = recipes.iter().filter(&mut is_valid).count();
        assert!(
            10 * valid >= 9 * recipes.len(),
            "{valid} of {}: {description}",
            recipes.len()
        );
    }
}
