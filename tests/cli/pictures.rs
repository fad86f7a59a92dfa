//! `show`: every drawn route is read back from the text and replayed against the rules.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Desk, repo};

type Cell = (i64, i64);

/// A picture at full detail, as a reader sees it.
struct Drawn {
    labels: BTreeMap<Cell, String>,
    /// Each move's words, without its number.
    moves: Vec<String>,
}

impl Drawn {
    fn read(text: &str, rows: i64, base: i64) -> Self {
        let grid = text.lines().skip(2).take(rows as usize);
        let mut labels = BTreeMap::new();
        for (row, line) in (base..).zip(grid) {
            let mut words = line.split_whitespace();
            assert_eq!(words.next(), Some(row.to_string().as_str()), "{text}");
            labels.extend(
                (base..)
                    .zip(words)
                    .map(|(col, label)| ((row, col), label.into())),
            );
        }
        let items = text
            .lines()
            .skip(2 + rows as usize)
            .flat_map(|line| line.split("   "));
        let numbered = (1..).zip(items.filter_map(|item| item.split_once(": ")));
        let moves = numbered.map(|(expected, (number, words))| {
            assert_eq!(number.parse(), Ok(expected), "{text}");
            words.to_owned()
        });
        Self {
            labels,
            moves: moves.collect(),
        }
    }

    fn with_label(&self, wanted: impl Fn(&str) -> bool) -> Vec<Cell> {
        let found = self.labels.iter().filter(|(_, label)| wanted(label));
        found.map(|(cell, _)| *cell).collect()
    }
}

/// The `(row,column)` that a move's words end with.
fn destination(words: &str) -> Cell {
    let (_, pair) = words.trim_end_matches(')').rsplit_once('(').unwrap();
    let (row, col) = pair.split_once(',').unwrap();
    (row.parse().unwrap(), col.parse().unwrap())
}

fn numbers<const N: usize>(line: &str) -> [i64; N] {
    list(line).try_into().unwrap()
}

fn list(line: &str) -> Vec<i64> {
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}

/// Checks that exactly the input's blocked cells are drawn as walls, and gives the free ones.
fn free_cells(drawn: &Drawn, lines: &[&str], base: i64) -> Vec<Cell> {
    let (mut free, mut blocked) = (Vec::new(), Vec::new());
    for (row, line) in (base..).zip(lines) {
        for (col, symbol) in (base..).zip(line.replace(' ', "").chars()) {
            match symbol {
                '0' | '.' => free.push((row, col)),
                _ => blocked.push((row, col)),
            }
        }
    }
    assert_eq!(drawn.with_label(|label| label.starts_with('#')), blocked);
    assert_eq!(drawn.labels.len(), free.len() + blocked.len());
    free
}

/// Calls `replay` with the lines, the picture and the answer of every stored case and of `more`.
fn for_each_case(problem: &str, more: &[(String, i64)], replay: fn(&[&str], &str, i64)) {
    let desk = Desk::new();
    let mut cases = more.to_vec();
    for entry in fs::read_dir(repo(&format!("cases/{problem}"))).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "in") {
            let answer = fs::read_to_string(path.with_extension("out")).unwrap();
            cases.push((
                fs::read_to_string(path).unwrap(),
                answer.trim().parse().unwrap(),
            ));
        }
    }
    assert!(cases.len() > 10);
    for (input, answer) in cases {
        let ran = desk
            .write("a.in", &input)
            .run(&format!("show -p {problem} a.in"));
        let text = ran.exits(0).stdout;
        println!("{text}");
        replay(&input.lines().collect::<Vec<_>>(), &text, answer);
    }
}

fn open_floor(side: usize) -> String {
    (vec!["0"; side].join(" ") + "\n").repeat(side)
}

fn largest_monkey() -> String {
    format!("30\n200 200\n{}", open_floor(200))
}

#[test]
fn the_monkeys_route_obeys_the_rules() {
    for_each_case(
        "monkey",
        &[(largest_monkey(), 338)],
        |lines, text, answer| {
            let ([mut jumps], [cols, rows]) = (numbers(lines[0]), numbers(lines[1]));
            let drawn = Drawn::read(text, rows, 0);
            let free = free_cells(&drawn, &lines[2..], 0);
            let (mut at, goal) = ((0, 0), (rows - 1, cols - 1));
            assert_eq!(drawn.labels[&at], "S");
            if answer == -1 {
                assert!(text.starts_with("No route") && drawn.moves.is_empty());
                return assert_eq!(drawn.labels[&goal], "G");
            }
            for (number, words) in (1..).zip(&drawn.moves) {
                let to = destination(words);
                let (verb, star) = match ((to.0 - at.0).abs(), (to.1 - at.1).abs()) {
                    (0, 1) | (1, 0) => ("step", ""),
                    (1, 2) | (2, 1) => ("jump", "*"),
                    _ => panic!("{words} is no move from {at:?}"),
                };
                jumps -= star.len() as i64;
                assert!(words.starts_with(verb) && jumps >= 0 && free.binary_search(&to).is_ok());
                assert_eq!(drawn.labels[&to], format!("{number}{star}"));
                at = to;
            }
            assert_eq!((at, drawn.moves.len() as i64), (goal, answer));
        },
    );
}

#[test]
fn the_robots_commands_obey_the_rules() {
    /// Clockwise: each facing's number, name, arrow and way.
    const COMPASS: [(i64, &str, char, Cell); 4] = [
        (4, "north", '^', (-1, 0)),
        (1, "east", '>', (0, 1)),
        (3, "south", 'v', (1, 0)),
        (2, "west", '<', (0, -1)),
    ];
    let largest = format!("100 100\n{}100 100 2\n1 1 4\n", open_floor(100));
    for_each_case("robot", &[(largest, 67)], |lines, text, answer| {
        let [size, floor @ .., start, goal] = lines else {
            panic!()
        };
        let drawn = Drawn::read(text, numbers::<2>(size)[0], 1);
        let free = free_cells(&drawn, floor, 1);
        let [(mut at, mut facing), goal] = [start, goal].map(|line| {
            let [row, col, facing] = numbers(line);
            (
                (row, col),
                COMPASS.iter().position(|way| way.0 == facing).unwrap(),
            )
        });
        assert_eq!(drawn.labels[&at], format!("S{}", COMPASS[facing].2));
        for (number, words) in (1..).zip(&drawn.moves) {
            match words.split(' ').collect::<Vec<_>>()[..] {
                ["turn", side @ ("left" | "right"), "to", "face", name] => {
                    facing = (facing + if side == "right" { 1 } else { 3 }) % 4;
                    assert_eq!(name, COMPASS[facing].1);
                }
                ["go", cells @ ("1" | "2" | "3"), "to", _] => {
                    let (_, _, arrow, way) = COMPASS[facing];
                    for _ in 0..cells.parse().unwrap() {
                        at = (at.0 + way.0, at.1 + way.1);
                        assert!(
                            free.binary_search(&at).is_ok() && drawn.labels[&at].ends_with(arrow)
                        );
                    }
                    assert_eq!(destination(words), at);
                    assert_eq!(drawn.labels[&at], format!("{number}{arrow}"));
                }
                _ => panic!("{words} is no command"),
            }
        }
        assert_eq!(((at, facing), drawn.moves.len() as i64), (goal, answer));
    });
}

#[test]
fn a_mazes_distances_and_route_obey_the_rules() {
    let maze = (".".repeat(50) + "\n").repeat(50);
    let chain = format!("50 50\n{maze}0 0\n2\n0 1\n1 -49\n");
    for_each_case("mazemaker", &[(chain, 2499)], |lines, text, answer| {
        let [size, maze @ .., start, _, rows, cols] = lines else {
            panic!()
        };
        let drawn = Drawn::read(text, numbers::<2>(size)[0], 0);
        let moves: Vec<Cell> = list(rows).into_iter().zip(list(cols)).collect();
        let mut at = numbers::<2>(start).into();
        let distance = |cell: Cell| match drawn.labels.get(&cell)?.as_str() {
            "S" => Some(0),
            label => label.trim_end_matches(['*', '!']).parse::<i64>().ok(),
        };
        // Only the true distances are each one more than the least that leads to them.
        assert_eq!(drawn.with_label(|label| label == "S"), [at]);
        let free = free_cells(&drawn, maze, 0);
        for &cell in free.iter().filter(|cell| **cell != at) {
            let before = moves
                .iter()
                .filter_map(|by| distance((cell.0 - by.0, cell.1 - by.1)));
            assert_eq!(
                distance(cell),
                before.min().map(|least| least + 1),
                "{cell:?}"
            );
        }
        assert_eq!(
            drawn.with_label(|label| label == "?").is_empty(),
            answer != -1
        );
        if answer == -1 {
            return;
        }
        for (number, words) in (1..).zip(&drawn.moves) {
            let to = destination(words);
            let by = (to.0 - at.0, to.1 - at.1);
            assert!(moves.contains(&by) && words.starts_with(&format!("by ({},{})", by.0, by.1)));
            let mark = if number == answer { '!' } else { '*' };
            assert_eq!(drawn.labels[&to], format!("{number}{mark}"));
            at = to;
        }
        assert_eq!(drawn.moves.len() as i64, answer);
        assert_eq!(free.into_iter().filter_map(distance).max(), Some(answer));
    });
}

#[test]
fn the_largest_board_is_reduced_to_the_size_asked_for() {
    let desk = Desk::new();
    desk.write("a.in", largest_monkey());
    let ran = desk
        .run("show -p monkey a.in --width 80 --height 24")
        .exits(0);
    let text = ran
        .says("338 moves")
        .says("a character is")
        .says("more")
        .stdout;
    assert!(text.lines().count() <= 24 && text.lines().all(|line| line.len() <= 80));
    let grid: Vec<_> = text
        .lines()
        .skip(2)
        .take_while(|line| !line.contains("start"))
        .collect();
    assert!(
        grid[0].contains('S') && grid[grid.len() - 1].ends_with('G'),
        "{text}"
    );
}

const OWN_PROBLEM: &str = r#"input = """
n: int(1, 9), m: int(1, 9)
map: grid(n, m, ".<&S")
start: cell(map, base = 1), stop: cell(map, base = 1)
""""#;

#[test]
fn any_grid_is_drawn_with_its_cells_marked() {
    let desk = Desk::new();
    desk.write("problem.toml", OWN_PROBLEM)
        .write("a.in", "2 3\n.<S\n&<.\n1 1 2 3\n");
    let expected = "\
map: 2 rows, 3 columns.
   1 2 3
1  A < S
2  & < B
A start (1,1), on .   B stop (2,3), on .
";
    assert_eq!(desk.run("show a.in --svg a.svg").exits(0).stdout, expected);
    let image = desk.read("a.svg");
    let image = roxmltree::Document::parse(&image).unwrap();
    let texts: Vec<_> = image.descendants().filter_map(|node| node.text()).collect();
    for text in ["<", "&", "S", "A", "B", "stop (2,3), on ."] {
        assert!(texts.contains(&text), "no {text} in {texts:?}");
    }
}

#[test]
fn the_image_has_the_routes_numbers_and_words() {
    let desk = Desk::new();
    desk.write("a.in", "1\n4 2\r\n0 1 0 0\r\n0 1 0 0");
    desk.run("show -p monkey a.in --svg out/a.svg").exits(0);
    let image = desk.read("out/a.svg");
    assert!(
        roxmltree::Document::parse(&image)
            .unwrap()
            .root_element()
            .has_tag_name("svg")
    );
    for part in [">1*<", ">2<", "1: jump to (1,2)", "stroke-dasharray"] {
        assert!(image.contains(part), "no {part} in {image}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_the_reason() {
    let desk = Desk::new();
    desk.write("bad.in", "31\n1 1\n0\n")
        .write("good.in", "3\n1 1\n0\n");
    desk.run("show -p monkey bad.in")
        .exits(2)
        .says("bad.in:1:1: k is 31");
    desk.run("show -p monkey good.in --svg ./good.in")
        .exits(2)
        .says("would replace the input");
    desk.write("problem.toml", r#"input = "a: list(1, int(0, 9))""#)
        .write("a.in", "3\n");
    desk.run("show a.in --svg a.svg").exits(2).says("no grid");
    assert!(!desk.path("a.svg").exists());
}
