//! Inputs of known shapes for the solvers' tests and benchmark.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

pub type Walls = Vec<Vec<bool>>;

pub const WALK: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    /// Each cell is a wall with this probability.
    Random(f64),
    /// One corridor that winds along the rows, between walls this thick.
    Snake(usize),
    /// The same along the columns.
    UprightSnake(usize),
    /// Corridors that turn at every cell, along the diagonals.
    Stairs,
    /// Corridors with one way between any two cells.
    Maze,
}

impl Shape {
    pub fn walls(self, rows: usize, cols: usize, rng: &mut impl Rng) -> Walls {
        let snake = |across: usize, along: usize, length: usize, thickness: usize| {
            let gap = [length - 1, 0][across / (thickness + 1) % 2];
            !across.is_multiple_of(thickness + 1) && along != gap
        };
        let mut wall = |row, col| match self {
            Self::Random(density) => rng.random_bool(density),
            Self::Snake(thickness) => snake(row, col, cols, thickness),
            Self::UprightSnake(thickness) => snake(col, row, rows, thickness),
            Self::Stairs => {
                let band = (row + col) / 3;
                let is_end = [row == 0 || col == cols - 1, col == 0 || row == rows - 1][band % 2];
                (row + col) % 3 == 2 && !is_end
            }
            Self::Maze => true,
        };
        let mut walls: Walls = (0..rows)
            .map(|row| (0..cols).map(|col| wall(row, col)).collect())
            .collect();
        if let Self::Maze = self {
            carve(&mut walls, rng);
        }
        walls
    }
}

/// Digs depth first between the cells whose row and column are even.
fn carve(walls: &mut Walls, rng: &mut impl Rng) {
    walls[0][0] = false;
    let mut trail = vec![(0_usize, 0_usize)];
    while let Some(&(row, col)) = trail.last() {
        let mut ways = vec![
            (row, col + 2),
            (row + 2, col),
            (row, col.wrapping_sub(2)),
            (row.wrapping_sub(2), col),
        ];
        ways.retain(|&(row, col)| walls.get(row).and_then(|line| line.get(col)) == Some(&true));
        if let Some(&(to_row, to_col)) = ways.choose(rng) {
            walls[to_row][to_col] = false;
            walls[(row + to_row) / 2][(col + to_col) / 2] = false;
            trail.push((to_row, to_col));
        } else {
            trail.pop();
        }
    }
}

pub fn monkey(mut walls: Walls, jumps: usize) -> String {
    let (rows, cols) = (walls.len(), walls[0].len());
    walls[0][0] = false;
    walls[rows - 1][cols - 1] = false;
    format!(
        "{jumps}\n{cols} {rows}\n{}",
        render(&walls, ["0", "1"], " ")
    )
}

/// `poses` are the start and the goal: a cell counted from 0, and the number of a facing.
pub fn robot(mut walls: Walls, poses: [((usize, usize), u8); 2]) -> String {
    let poses = poses.map(|((row, col), facing)| {
        walls[row][col] = false;
        format!("{} {} {facing}\n", row + 1, col + 1)
    });
    let grid = render(&walls, ["0", "1"], " ");
    format!(
        "{} {}\n{grid}{}",
        walls.len(),
        walls[0].len(),
        poses.concat()
    )
}

pub fn mazemaker(mut walls: Walls, (row, col): (usize, usize), moves: &[(i32, i32)]) -> String {
    walls[row][col] = false;
    let (rows, cols): (Vec<_>, Vec<_>) = moves
        .iter()
        .map(|(rows, cols)| (rows.to_string(), cols.to_string()))
        .unzip();
    format!(
        "{} {}\n{}{row} {col}\n{}\n{}\n{}\n",
        walls.len(),
        walls[0].len(),
        render(&walls, [".", "X"], ""),
        moves.len(),
        rows.join(" "),
        cols.join(" "),
    )
}

fn render(walls: &Walls, symbols: [&str; 2], gap: &str) -> String {
    let line = |line: &Vec<bool>| {
        let cells: Vec<_> = line
            .iter()
            .map(|&wall| symbols[usize::from(wall)])
            .collect();
        cells.join(gap) + "\n"
    };
    walls.iter().map(line).collect()
}
