//! The benchmark's inputs: seeded families at each problem's full size.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::builtin;
use crate::builtin::shapes::{self, Shape, WALK, Walls};

type Rng = Xoshiro256PlusPlus;
type Moves = Vec<(i32, i32)>;

/// Enough different inputs that the processor cannot learn their branches by heart.
const IN_PROCESS_INPUTS: usize = 48;
const WHOLE_PROCESS_INPUTS: usize = 5;

pub struct Family {
    pub name: String,
    pub inputs: Vec<String>,
}

fn family(name: String, count: usize, mut input: impl FnMut(&mut Rng) -> String) -> Family {
    let mut rng = Rng::seed_from_u64(1);
    let inputs = (0..count).map(|_| input(&mut rng)).collect();
    Family { name, inputs }
}

fn name(shape: Shape) -> String {
    match shape {
        Shape::Random(density) => format!("density {density}"),
        Shape::Snake(1) => "snake".into(),
        Shape::Snake(thickness) => format!("snake, walls {thickness} thick"),
        Shape::UprightSnake(_) => "upright snake".into(),
        Shape::Stairs => "stairs".into(),
        Shape::Maze => "maze".into(),
    }
}

fn free_cell(walls: &Walls, rng: &mut Rng) -> (usize, usize) {
    let cells = (0..walls.len()).flat_map(|row| (0..walls[row].len()).map(move |col| (row, col)));
    let free: Vec<_> = cells.filter(|&(row, col)| !walls[row][col]).collect();
    *free.choose(rng).unwrap()
}

pub fn monkey() -> Vec<Family> {
    let densities = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5].map(Shape::Random);
    let shapes = densities.into_iter().chain([1, 2].map(Shape::Snake));
    let boards = |shape: Shape| {
        family(name(shape), WHOLE_PROCESS_INPUTS, |rng| {
            shapes::monkey(shape.walls(200, 200, rng), 30)
        })
    };
    shapes.map(boards).collect()
}

/// The start and the goal are anywhere, so long as the goal can be reached.
pub fn robot() -> Vec<Family> {
    let densities = [0.0, 0.1, 0.2, 0.3, 0.4].map(Shape::Random);
    let corridors = [
        Shape::Snake(1),
        Shape::UprightSnake(1),
        Shape::Stairs,
        Shape::Maze,
    ];
    let floors = |shape: Shape| {
        family(name(shape), IN_PROCESS_INPUTS, |rng| {
            loop {
                let walls = shape.walls(100, 100, rng);
                let poses = [(); 2].map(|()| (free_cell(&walls, rng), rng.random_range(1..=4)));
                let input = shapes::robot(walls, poses);
                if builtin::robot::solve(input.as_bytes()).unwrap() != b"-1\n" {
                    break input;
                }
            }
        })
    };
    densities.into_iter().chain(corridors).map(floors).collect()
}

pub fn mazemaker() -> Vec<Family> {
    fn random(rng: &mut Rng, count: usize, longest: i32) -> Moves {
        let mut change = || rng.random_range(-longest..=longest);
        (0..count).map(|_| (change(), change())).collect()
    }
    let mazes = |shape: Shape, called: &str, moves: fn(&mut Rng) -> Moves| {
        family(
            format!("{}, {called}", name(shape)),
            IN_PROCESS_INPUTS,
            |rng| {
                let walls = shape.walls(50, 50, rng);
                let start = free_cell(&walls, rng);
                shapes::mazemaker(walls, start, &moves(rng))
            },
        )
    };
    let [open, cluttered] = [0.0, 0.3].map(Shape::Random);
    vec![
        mazes(open, "4 steps", |_| WALK.into()),
        mazes(cluttered, "4 steps", |_| WALK.into()),
        mazes(Shape::Snake(1), "4 steps", |_| WALK.into()),
        mazes(Shape::UprightSnake(1), "4 steps", |_| WALK.into()),
        mazes(Shape::Maze, "4 steps", |_| WALK.into()),
        mazes(open, "2 moves in one chain", |_| vec![(0, 1), (1, -49)]),
        mazes(cluttered, "8 short moves", |rng| random(rng, 8, 3)),
        mazes(open, "50 short moves", |rng| random(rng, 50, 4)),
        mazes(cluttered, "50 short moves", |rng| random(rng, 50, 4)),
        mazes(cluttered, "50 moves of any length", |rng| {
            random(rng, 50, 50)
        }),
    ]
}
