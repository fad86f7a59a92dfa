//! The solvers against the naive ones, on seeded inputs of many shapes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::mazemaker::solver as mazemaker;
use super::monkey::solver as monkey;
use super::robot::solver as robot;
use super::shapes::{self, Shape, Walls};

type Rng = Xoshiro256PlusPlus;
type Solver = fn(&[u8]) -> Result<Vec<u8>, String>;

/// Sides are drawn up to the first number, for as many cases as the second.
fn sizes(max_side: usize, full_size_cases: usize) -> [(usize, usize); 4] {
    [
        (4, 2000),
        (12, 2000),
        (40, 300),
        (max_side, full_size_cases),
    ]
}

/// Mostly uniform, but often the largest allowed or next to a multiple of a word's size.
fn side(rng: &mut Rng, max: usize) -> usize {
    let edge = [1, 2, 7, 8, 9, 16, 17, 62, 63, 64, 65, 126, 128, 129].choose(rng);
    match rng.random_range(0..4) {
        0 => max,
        1 => max.min(*edge.unwrap()),
        _ => rng.random_range(1..=max),
    }
}

fn walls(rng: &mut Rng, max_side: usize) -> Walls {
    let shape = match rng.random_range(0..9) {
        0 => Shape::Snake(rng.random_range(1..=2)),
        1 => Shape::UprightSnake(rng.random_range(1..=2)),
        2 => Shape::Maze,
        3 => Shape::Stairs,
        _ => Shape::Random(rng.random_range(0.0..0.65)),
    };
    shape.walls(side(rng, max_side), side(rng, max_side), rng)
}

fn any_cell(rng: &mut Rng, walls: &Walls) -> (usize, usize) {
    (
        rng.random_range(0..walls.len()),
        rng.random_range(0..walls[0].len()),
    )
}

/// Draws an input whose sides are at most the given number.
type Input = fn(&mut Rng, usize) -> String;

/// For each of [`super::ALL`], how to draw an input and the longest side allowed.
pub const INPUTS: [(Input, usize); 3] = [
    (monkey_input, 200),
    (robot_input, 100),
    (mazemaker_input, 50),
];

fn monkey_input(rng: &mut Rng, max_side: usize) -> String {
    let most_jumps = *[2, max_side.min(30) / 2, 30].choose(rng).unwrap();
    shapes::monkey(walls(rng, max_side), rng.random_range(0..=most_jumps))
}

fn robot_input(rng: &mut Rng, max_side: usize) -> String {
    let walls = walls(rng, max_side);
    let poses = [(); 2].map(|()| (any_cell(rng, &walls), rng.random_range(1..=4)));
    shapes::robot(walls, poses)
}

fn mazemaker_input(rng: &mut Rng, max_side: usize) -> String {
    let mut walls = walls(rng, max_side);
    while walls.iter().flatten().filter(|&&wall| !wall).count() < 2 {
        walls = self::walls(rng, max_side);
    }
    let longest = *[1, 3, max_side as i32, 50].choose(rng).unwrap();
    let mut moves = shapes::WALK[..rng.random_range(0..8).min(4)].to_vec();
    let most = *[2, 8, 46].choose(rng).unwrap();
    for _ in 0..rng.random_range(usize::from(moves.is_empty())..=most) {
        moves.push(
            [(); 2]
                .map(|()| rng.random_range(-longest..=longest))
                .into(),
        );
    }
    let start = any_cell(rng, &walls);
    shapes::mazemaker(walls, start, &moves)
}

fn assert_agree(fast: Solver, naive: Solver, input: Input, sizes: [(usize, usize); 4]) {
    let mut rng = Rng::seed_from_u64(1);
    // Largest first, so that the small cases meet buffers that have been used.
    for (max_side, cases) in sizes.into_iter().rev() {
        for _ in 0..cases {
            let input = input(&mut rng, max_side);
            let answer = String::from_utf8(fast(input.as_bytes()).expect(&input)).unwrap();
            let expected = String::from_utf8(naive(input.as_bytes()).expect(&input)).unwrap();
            assert_eq!(answer, expected, "on\n{input}");
        }
    }
}

#[test]
fn monkey_agrees_with_the_naive_solver() {
    assert_agree(
        monkey::solve,
        disprove_brute::monkey::solve,
        monkey_input,
        sizes(200, 120),
    );
}

#[test]
fn robot_agrees_with_the_naive_solver() {
    assert_agree(
        robot::solve,
        disprove_brute::robot::solve,
        robot_input,
        sizes(100, 300),
    );
}

#[test]
fn mazemaker_agrees_with_the_naive_solver() {
    assert_agree(
        mazemaker::solve,
        disprove_brute::mazemaker::solve,
        mazemaker_input,
        sizes(50, 1000),
    );
}

const EXAMPLES: [(Solver, &str, &str); 3] = [
    (monkey::solve, "1\n4 2\n0 1 0 0\n0 1 0 0\n", "2\n"),
    (robot::solve, "2 3\n0 0 0\n1 1 0\n1 1 2\n2 3 3\n", "5\n"),
    (mazemaker::solve, "2 2\n..\nX.\n1 1\n2\n-1 0\n0 -1\n", "2\n"),
];

#[test]
fn spacing_makes_no_difference() {
    for (solve, input, answer) in EXAMPLES {
        for spaced in [
            input.replace('\n', " \r\n\n"),
            input.replace(' ', " \t"),
            input.replace('\n', " "),
            input.replace('\n', "\r").replace(' ', "\x0b\x0c"),
            format!("\n {}", input.trim_end()),
        ] {
            assert_eq!(solve(spaced.as_bytes()), Ok(answer.into()), "{spaced:?}");
        }
    }
}

#[test]
fn short_long_and_out_of_range_inputs_are_refused() {
    for (solve, input, _) in EXAMPLES {
        for length in 0..input.trim_end().len() {
            assert!(solve(&input.as_bytes()[..length]).is_err(), "{length}");
        }
        for bad in [
            format!("{input}0"),
            format!("99999999999{input}"),
            format!("-{input}"),
        ] {
            assert!(solve(bad.as_bytes()).is_err(), "{bad:?}");
        }
    }
}

#[test]
fn a_damaged_input_spoils_no_later_answer() {
    for (solve, input, answer) in EXAMPLES {
        for at in 0..input.len() {
            for byte in *b"0129- X.\xff" {
                let mut damaged = input.as_bytes().to_vec();
                damaged[at] = byte;
                let _ = solve(&damaged);
                assert_eq!(solve(input.as_bytes()), Ok(answer.into()));
            }
        }
    }
}
