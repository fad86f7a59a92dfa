//! The shrinker against generators that are Rust functions.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use super::{Lowered, Propose, Tester, shrink};
use crate::base::Result;
use crate::exec::choices::{Draw, Kind, Recording, Site, Tape};
use crate::spec::rng::Rng;

/// Does what a shim does. A generator gives `None` where a real one would crash or be stopped.
struct Source<'a> {
    tape: &'a Tape,
    taken: HashMap<Site, usize>,
    rng: Rng,
    draws: Vec<Draw>,
}

impl Source<'_> {
    fn take(&mut self, site: Site, low: i64, high: i64) -> Option<i64> {
        if low > high || self.draws.len() >= self.tape.max_draws {
            return None;
        }
        let nth = self.taken.entry(site).or_default();
        let least = self.tape.floors.get(&site).map_or(low, |&it| it.min(low));
        let value = match self.tape.queues.get(&site).and_then(|it| it.get(*nth)) {
            Some(&value) => value.clamp(least, high),
            None => low + self.rng.below((high - low + 1) as usize) as i64,
        };
        *nth += 1;
        self.draws.push(Draw {
            site,
            low,
            high,
            value,
        });
        Some(value)
    }

    fn int(&mut self, site: i64, low: i64, high: i64) -> Option<i64> {
        self.take(Site::new(site, Kind::Integer), low, high)
    }

    fn constant(&mut self, site: i64, value: i64) -> Option<i64> {
        self.take(Site::new(site, Kind::Constant), value, value)
    }

    fn line(&mut self, site: i64, count: i64, low: i64, high: i64) -> Option<String> {
        let words = (0..count).map(|_| Some(self.int(site, low, high)?.to_string()));
        Some(words.collect::<Option<Vec<_>>>()?.join(" ") + "\n")
    }
}

type Generator = fn(&mut Source<'_>) -> Option<String>;

#[derive(Default)]
struct Found {
    pending: String,
    best: String,
    in_range: String,
    lowered: Vec<Lowered>,
}

struct Solution {
    fails: fn(&[i64]) -> bool,
    /// How many candidates past the first failure are proposed, as other workers would.
    ahead: usize,
    found: Mutex<Found>,
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().flat_map(str::parse).collect()
}

impl Tester for Solution {
    fn first_failure(&self, count: usize, propose: &Propose<'_>) -> Result<Option<usize>> {
        for number in 0..count {
            let Some((input, _)) = propose(number)? else {
                continue;
            };
            let input = String::from_utf8_lossy(&input.bytes()?).into_owned();
            if (self.fails)(&numbers(&input)) {
                for later in (number + 1..count).take(self.ahead) {
                    propose(later)?;
                }
                self.found.lock().unwrap().pending = input;
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    fn accept(&self, lowered: Vec<Lowered>) {
        let mut found = self.found.lock().unwrap();
        found.best = found.pending.clone();
        if lowered.is_empty() {
            found.in_range = found.pending.clone();
        }
        found.lowered = lowered;
    }

    fn is_spent(&self) -> bool {
        false
    }
}

fn shrunk_with(ahead: usize, generator: Generator, fails: fn(&[i64]) -> bool) -> Found {
    let replay = |tape: &Tape| {
        let (taken, rng) = (HashMap::new(), Rng::new(tape.seed.into(), 0));
        let mut source = Source {
            tape,
            taken,
            rng,
            draws: Vec::new(),
        };
        Ok(generator(&mut source).map(|text| Recording {
            output: text.into_bytes().into(),
            draws: source.draws,
        }))
    };
    let failing = |seed| {
        let tape = Tape {
            seed,
            max_draws: usize::MAX,
            ..Tape::default()
        };
        let run = replay(&tape).unwrap().unwrap();
        let is_failure = fails(&numbers(&String::from_utf8_lossy(
            &run.output.bytes().unwrap(),
        )));
        is_failure.then_some((seed, run))
    };
    let (seed, original) = (1..1000).find_map(failing).unwrap();
    let solution = Solution {
        fails,
        ahead,
        found: Mutex::default(),
    };
    shrink(&replay, &solution, original, seed, false).unwrap();
    solution.found.into_inner().unwrap()
}

fn shrunk(generator: Generator, fails: fn(&[i64]) -> bool) -> String {
    shrunk_with(0, generator, fails).best
}

fn eight_tests(source: &mut Source<'_>) -> Option<String> {
    let tests = source.constant(1, 8)?;
    let mut text = format!("{tests}\n");
    for _ in 0..tests {
        let n = source.int(2, 10, 20)?;
        text += &format!("{n}\n{}", source.line(3, n, 1, 100)?);
    }
    Some(text)
}

#[test]
fn eight_tests_come_down_to_the_one_value_that_fails() {
    let found = shrunk_with(0, eight_tests, |it| it.contains(&77));
    assert_eq!(found.best, "1\n1\n77\n");
    assert_eq!(
        found.lowered,
        [Lowered { value: 1, low: 8 }, Lowered { value: 1, low: 10 }]
    );
    assert_eq!(numbers(&found.in_range).len(), 1 + 8 * 11);
}

#[test]
fn workers_that_run_ahead_do_not_change_the_result() {
    let fails = |it: &[i64]| it.iter().sum::<i64>() % 7 == 3 && it.len() > 6;
    let result = |ahead| shrunk_with(ahead, eight_tests, fails).best;
    assert_eq!(result(0), result(7));
}

#[test]
fn a_low_minimum_is_taken_for_the_statements() {
    let polygon: Generator = |source| {
        let n = source.int(1, 3, 9)?;
        let corners: Option<String> = (0..n).map(|_| source.line(2, 2, 0, 9)).collect();
        Some(format!("{n}\n{}", corners?))
    };
    assert_eq!(shrunk(polygon, |_| true), "3\n0 0\n0 0\n0 0\n");
}

#[test]
fn a_value_stays_in_its_range_and_below_a_count_that_always_exceeded_it() {
    let generator: Generator = |source| {
        let (n, k, year) = (
            source.int(1, 10, 20)?,
            source.int(2, 1, 10)?,
            source.int(3, 1990, 2030)?,
        );
        Some(format!("{n} {k} {year}\n{}", source.line(4, n, 1, 9)?))
    };
    assert_eq!(shrunk(generator, |it| it[1] > 2), "3 3 1990\n1 1 1\n");
}

#[test]
fn a_graph_keeps_the_edges_of_the_tree_that_it_starts_with() {
    let generator: Generator = |source| {
        let (n, m) = (source.int(1, 5, 8)?, source.int(2, 8, 10)?);
        let mut edges = BTreeSet::new();
        for child in 2..=n {
            edges.insert((source.int(3, 1, child - 1)?, child));
        }
        while (edges.len() as i64) < m {
            let (from, to) = (source.int(4, 1, n)?, source.int(5, 1, n)?);
            edges.extend((from < to).then_some((from, to)));
        }
        let edges: String = edges
            .iter()
            .map(|(from, to)| format!("{from} {to}\n"))
            .collect();
        Some(format!("{n} {m}\n{edges}"))
    };
    let graph = numbers(&shrunk(generator, |it| it[0] > 3));
    assert_eq!((&graph[..2], graph.len()), (&[4, 3][..], 8));
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let generator: Generator = |source| {
        let (rows, cols) = (source.int(1, 5, 9)?, source.int(2, 5, 9)?);
        let grid: Option<String> = (0..rows).map(|_| source.line(3, cols, 10, 60)).collect();
        Some(format!("{rows} {cols}\n{}", grid?))
    };
    let has_descent = |it: &[i64]| {
        (2..it.len() - it[1] as usize).any(|at| it[at] > 50 && it[at + it[1] as usize] < 20)
    };
    assert_eq!(shrunk(generator, has_descent), "2 1\n51\n10\n");
}

#[test]
fn values_from_a_wide_range_stay_distinct() {
    let generator: Generator = |source| {
        let n = source.int(1, 1, 9)?;
        Some(format!("{n}\n{}", source.line(2, n, 1, 1_000_000_000)?))
    };
    let values = numbers(&shrunk(generator, |it| it[0] > 2)).split_off(1);
    assert_eq!(BTreeSet::from_iter(values), [1, 2, 3].into());
}

#[test]
fn values_that_are_scaled_from_raw_bits_stay_distinct() {
    let generator: Generator = |source| {
        let n = source.int(1, 2, 9)?;
        let mut value = || source.take(Site::new(2, Kind::Bits), 0, 1 << 40);
        let values = (0..n).map(|_| Some(format!("{}\n", value()? % 1_000_000_000 + 1)));
        Some(format!("{n}\n{}", values.collect::<Option<String>>()?))
    };
    let values = numbers(&shrunk(generator, |_| true)).split_off(1);
    assert_eq!(BTreeSet::from_iter(values), [1, 2].into());
}

#[test]
fn a_maze_keeps_room_for_its_start_and_its_goal() {
    let generator: Generator = |source| {
        let n = source.int(1, 5, 9)? as usize;
        let cells = (0..n).map(|_| Some(['.', '#'][source.int(2, 0, 1)? as usize]));
        let mut cells: Vec<_> = cells.collect::<Option<_>>()?;
        (cells[0], cells[n - 1]) = ('S', 'T');
        Some(format!("{n}\n{}\n", String::from_iter(cells)))
    };
    assert_eq!(shrunk(generator, |_| true), "2\nST\n");
}

#[test]
fn a_value_that_never_reached_a_count_stays_below_it() {
    let generator: Generator = |source| {
        let (n, k) = (source.int(1, 10, 20)?, source.int(2, 1, 5)?);
        Some(format!("{n} {k}\n{}", source.line(3, n, 1, 9)?))
    };
    assert_eq!(shrunk(generator, |it| it[1] > 2), "4 3\n1 1 1 1\n");
}

#[test]
fn a_rare_value_is_found_in_a_large_run() {
    let generator: Generator = |source| {
        let n = source.int(1, 20_000, 21_000)?;
        Some(format!("{n}\n{}", source.line(2, n, 1, 19_000)?))
    };
    assert_eq!(
        shrunk(generator, |it| it[1..].contains(&12_345)),
        "1\n12345\n"
    );
}

#[test]
fn a_constant_that_is_part_of_the_format_stays() {
    let board: Generator = |source| {
        let side = source.constant(1, 8)?;
        (0..side).map(|_| source.line(2, side, 0, 1)).collect()
    };
    assert_eq!(numbers(&shrunk(board, |_| true)), [0; 64]);
}

#[test]
fn a_large_run_tells_its_sizes_from_numbers_that_only_equal_them() {
    let generator: Generator = |source| {
        let (n, most, k) = (
            source.constant(1, 6000)?,
            source.constant(2, 6000)?,
            source.int(3, 20, 20)?,
        );
        Some(format!("{k} {n}\n{}", source.line(4, n, 1, most)?))
    };
    assert_eq!(
        shrunk(generator, |it| it.contains(&1)),
        "20 21\n".to_owned() + &["1"; 21].join(" ") + "\n"
    );
}

#[test]
fn a_large_run_that_redraws_some_rounds_shrinks() {
    let generator: Generator = |source| {
        let (n, m) = (source.constant(1, 300)?, source.constant(2, 4000)?);
        let mut edges = BTreeSet::new();
        while (edges.len() as i64) < m {
            let (from, to) = (source.int(3, 1, n)?, source.int(4, 1, n)?);
            edges.extend((from < to).then_some((from, to)));
        }
        let edges: String = edges
            .iter()
            .map(|(from, to)| format!("{from} {to}\n"))
            .collect();
        Some(format!("{n} {m}\n{edges}"))
    };
    assert_eq!(
        numbers(&shrunk(generator, |it| it[1] > 2)),
        [3, 3, 1, 2, 1, 3, 2, 3]
    );
}
