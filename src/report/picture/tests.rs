//! Pictures fit their boxes, and their routes give the solvers' answers.

use std::path::Path;

use anstream::adapter::strip_str;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use unicode_width::UnicodeWidthStr;

use super::draw;
use crate::builtin::{self, tests::INPUTS};
use crate::problem::Problem;
use crate::problem::drawing::Role;

fn inputs(builtin: usize, counts: [usize; 3]) -> impl Iterator<Item = String> {
    let (input, max_side) = INPUTS[builtin];
    let mut rng = Rng::seed_from_u64(2);
    let sides = [4, 14, max_side].into_iter().zip(counts);
    sides
        .flat_map(|(side, count)| vec![side; count])
        .map(move |side| input(&mut rng, side))
}

fn assert_fits(problem: &Problem, input: &str) {
    let picture = draw(problem, input.as_bytes()).expect(input);
    for (columns, rows) in [
        (0, 0),
        (1, 1),
        (5, 40),
        (80, 3),
        (20, 12),
        (43, 9),
        (80, 24),
        (400, 13),
    ] {
        let text = strip_str(&picture.text(columns, rows)).to_string();
        let fits = text.lines().count() <= rows && text.lines().all(|line| line.width() <= columns);
        assert!(fits, "{columns} by {rows}:\n{text}");
    }
    roxmltree::Document::parse(&picture.svg()).expect(input);
}

#[test]
fn a_route_is_as_long_as_the_answer() {
    for (index, builtin) in builtin::ALL.into_iter().enumerate() {
        let problem = Problem::of(builtin);
        for input in inputs(index, [300, 300, 10]) {
            let drawing = &draw(&problem, input.as_bytes()).expect(&input).0[0];
            let is_missed = drawing
                .squares
                .iter()
                .any(|square| square.role == Role::Missed);
            let drawn = if is_missed {
                -1
            } else {
                drawing.moves.len() as isize
            };
            let answer = (builtin.fast)(input.as_bytes()).unwrap();
            assert_eq!(format!("{drawn}\n").as_bytes(), answer, "on\n{input}");
        }
    }
}

#[test]
fn a_route_fits_any_box() {
    for (index, builtin) in builtin::ALL.into_iter().enumerate() {
        let problem = Problem::of(builtin);
        inputs(index, [40, 40, 6]).for_each(|input| assert_fits(&problem, &input));
    }
}

#[test]
fn several_grids_of_wide_values_fit_any_box() {
    let description = r#"input = """
        n: int(0, 30)
        empty: grid(0, n, "ab")
        heights: grid(n, n, int(-1000, 1000))
        floor: grid(n, n, "<&")
        a: cell(floor), b: cell(floor)
    """"#;
    let problem = Problem::parse(description, Path::new("problem.toml")).unwrap();
    for n in [1, 4, 30] {
        let heights = (vec!["-1000"; n].join(" ") + "\n").repeat(n);
        let floor = ("<".repeat(n - 1) + "&\n").repeat(n);
        assert_fits(&problem, &format!("{n}\n{heights}{floor}0 0 0 0\n"));
    }
}
