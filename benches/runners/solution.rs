//! A contestant's monkey solution.

use std::collections::VecDeque;

const DR: [i32; 12] = [0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2];
const DC: [i32; 12] = [1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<i32> = text.split_whitespace().flat_map(str::parse).collect();
    let (k, w, h, wall) = (all[0], all[1], all[2], &all[3..]);
    let mut least = vec![k + 1; wall.len()];
    let mut todo = VecDeque::from([(0, 0, 0, 0)]);
    while let Some((r, c, jumps, steps)) = todo.pop_front() {
        if (r, c) == (h - 1, w - 1) {
            return println!("{steps}");
        }
        for m in 0..12 {
            let (nr, nc, nj) = (r + DR[m], c + DC[m], jumps + i32::from(m >= 4));
            let at = (nr * w + nc) as usize;
            if (0..h).contains(&nr) && (0..w).contains(&nc) && wall[at] == 0 && nj < least[at] {
                least[at] = nj;
                todo.push_back((nr, nc, nj, steps + 1));
            }
        }
    }
    println!("-1");
}
