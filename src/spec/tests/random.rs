//! Random descriptions, which between them have every type with every set of its options.

use crate::spec::rng::Rng;

/// Opens every description, so that each part has sizes to use.
const HEADER: &str = "n: int(1, 9), m: int(0, 30)";

const DOMAINS: [&str; 6] = [
    "int(-9, 30)",
    "int(0, 1e18)",
    "int(0, 99, width = 2)",
    "int(1, n + 9)",
    "real(-1, 2.5, digits = 2)",
    "word('a', 'ab', 'c', 'd', 'e', 'f', 'g', 'h', 'i')",
];

/// The start of each type, and its options. `$` is a name that is new in each part, and `@` a domain.
#[rustfmt::skip]
const TYPES: [(&str, &[&str]); 24] = [
    ("grid(n, 3, int(0, 5)", &["exactly_one = 0", "at_least_one = 5"]),
    ("grid(2, n, ascii", &["sep = ','"]),
    ("permutation(n", &["sep = ', '"]),
    ("parents(n, root = -1, forest", &["base = 0"]),
    ("graph(n, m, weight = (@, @)", &["simple", "base = 0"]),
    ("list(n, @", &["distinct", "sorted", "sep = 'newline'"]),
    ("list(n, @", &["distinct", "sep = ','"]),
    ("list(int(1, 6), @", &["distinct", "sorted", "sep = '; '"]),
    ("string(n, 'a-z'", &["distinct", "sorted"]),
    ("string(int(1, 9), 'a-e'", &["distinct", "sorted"]),
    ("string(m, '()[]'", &["balanced"]),
    ("string(int(1, 9), '()'", &["balanced"]),
    ("line(int(1, 12), 'a-c.'", &["double_spaces", "outer_spaces"]),
    ("line(n, ascii", &["outer_spaces"]),
    ("parents(n, root = 0, forest", &["sep = ','"]),
    ("graph(n, m, reaches_all", &["directed", "simple", "acyclic", "ordered"]),
    ("graph(n, m, reaches_last", &["directed", "simple", "acyclic", "ordered", "bipartite"]),
    ("permutation(n", &["base = 0", "sep = 'newline'"]),
    ("parents(n", &["any_order", "root = -1", "base = 0", "sep = 'newline'"]),
    ("grid(n, 3, '.#SE'", &["sep = ' '", "exactly_one = 'SE'", "at_least_one = '.'"]),
    ("grid(2, n, @", &["sep = ','"]),
    ("tree(n", &["ordered", "rooted", "max_degree = 3", "base = 0", "weight = (@, int(1, 5))"]),
    ("graph(n, m, weight = @", &["strongly_connected", "simple", "base = 0"]),
    ("graph(n, m, functional", &["connected", "no_loops", "no_repeats"]),
];

const GRAPH_OPTIONS: [&str; 9] = [
    "connected",
    "no_loops",
    "no_repeats",
    "directed",
    "acyclic",
    "ordered",
    "bipartite",
    "min_degree = 1",
    "max_degree = 3",
];

/// The constructs that are not one type.
pub const RULES: [&str; 42] = [
    "$: grid(n, 3, int(0, 2))\n$c: cell($, on = 1), $d: cell($)\nrequire $[$d] != 2 and $c.row <= $d.row and not $c.col > 2",
    "$: list(n, int(-20, 20))\n$k: int(0, abs(min($)) + max(sum($), 0) / 2)\nrequire max($) < 2 ^ 4 and $k not in (7, 8)",
    "$k: int(1, 3), $: string(n, 'abc')\nrequire all(index(c) < $k for c in $) and min(index(c) for c in $) < 3",
    "repeat n { $: int(1, 3) }\nrequire count($ == 1) <= 5 and all($ < 3)",
    "let $[] = 0\nrepeat n { $x: int(1, 4), $y: word('a', 'b', 'c')\n$[$x, $y] += 1\nrequire $[$x, $y] < 3 }",
    "repeat m { either {\n'1', $: int(0, 9)\nrequire n > 1\n'2', $: int(0, 5) } }\nrequire sum($) <= 40",
    "inline n { either { '?'\n'0', $y: @\nelse $: int(-1, 2) } }",
    "let $w = 0\nrepeat n as $i { $: string(int(1, 9), 'ab')\nrequire $i == 1 or len($) == $w\n$w = len($) }",
    "$: @, 'to', $b: @",
    "$: grid(n, n, '.#')\n$c: cell($, on = '.'), $d: cell($, base = 1)",
    "repeat m { $: int(1, n + 9), $v: int(1, n + 9)\nrequire $ < $v and unique($, $v) }",
    "repeat n { $: string(int(1, 2), 'ab1')\nrequire unique($) }",
    "repeat m { $: int(1, 1e9), $r: int($, 1e9)\nrequire prev($r) < $ }",
    "repeat m { $: int(-5, 5)\nrequire prev($) >= $ }",
    "repeat n as $i { $: list($i, @) }",
    "repeat n as $i { $: int(1, 12)\nrequire $ != $i and unique($) }\nrequire max($) > 1 and $[0] != 7",
    "repeat n { $: int(1, 3) }\nrequire any($ == 2)",
    "$: list(n, int(1, 3))\nrequire all($[i] != $[i + 1] for i in 0..n - 2)",
    "$: list(m, int(1, 1e9))\nrequire all($[i] >= $[i + 1] for i in 0..m - 2)",
    "$: list(n, int(2, 1e9), distinct)\nrequire all(prime(x) for x in $)",
    "$: list(n, int(1, 1e9))\n$b: list(n, int(1, 1e9))\nrequire all($[i] <= $b[i] and $b[i] % 1000 == 0 for i in 0..n - 1)",
    "$: permutation(n + 1)\nrequire all($[i] != i + 1 for i in 0..n)",
    "$: list(n, int(1, 50))\n$b: list(m, int(1, 50))\n$c: int(1, 50)\nrequire distinct($, $b, $c)",
    "$: list(2 * n, int(1, n))\nrequire all(count($, v) == 2 for v in 1..n)",
    "$: list(n, int(-99, 99))\n$x: int(-99, 99)\nrequire any(v > 90 for v in $) and $x in $",
    "$: grid(n, n, int(0, 9))\nrequire all($[i][j] == $[j][i] for i in 0..n - 1 for j in 0..i) and all($[i][i] == 0 for i in 0..n - 1)",
    "$: grid(n, 2, int(1, 2 * n))\nrequire distinct($)",
    "$: tree(n, weight = (int(1, 99), int(1, 99)))\nrequire all($[i][2] < $[i][3] or $[i][0] == 1 for i in 0..n - 2)",
    "$: int(2, 1e18), $b: int(1, 1e9), $c: int(1, 1e4)\nrequire prime($) and $b % 1000 == 7 and $c in (5, 500, 5000)",
    "$: int(1, 1e6), $b: int(1, 1e6), $c: int(2, 1e6)\nrequire gcd($, $b) == 1 and ($, $b) != (1, 1) and if $ > 1 then $ % $c == 0",
    "$: string(n, 'abc'), $t: string(n, 'abc')\nrequire $ != $t and $ != 'a' and $t[0] in 'bc' and sum(if c == 'a' then 1 else 0 for c in $) < 9",
    "$: real(0, 9, digits = 1), $b: real(-9, 9, digits = 3)\nrequire 0.5 < $ < $b",
    "$: int(0, 23, width = 2) + ':' + $m: int(0, 59, width = 2) + $w: word('am', 'pm'), $d: int(1, if $ == 2 then 28 else 31)",
    "'[' + $: list(int(1, 5), @, sep = ',') + ']' + $s: string(int(1, 3), 'xy') + $k: int(-9, 9)",
    "$: int(0, 3), inline $ { $x: @, $s: string(int(1, 3), 'a-z') }, 'end'",
    "inline int(1, 5) { either { '+' + $: int(1, 9)\n'-' } }",
    "inline int(0, 5) until '0' { $: int(0, 3) }",
    "repeat int(0, 6) until '0 0' { $: int(0, 2), $b: int(0, 2)\n$c: list($b, int(0, 1)) }",
    "let $ = 0\nrepeat m { either {\n'push', $x: @\n$ += 1\n'pop', $k: int(1, $)\n$ -= $k\n'top'\nrequire $ > 0 } }",
    "let $[] = 0\nrepeat m { either {\n'1', $x: int(1, 1e9)\n$[$x] += 1\n'2', $y: int(1, 1e9)\nrequire $[$y] > 0\n$[$y] -= 1 } }",
    "repeat n { either {\n'a', $: int(1, 99)\nrequire unique($)\n'b', $k: int(0, 2)\nrepeat $k { $y: @ } } }",
    "repeat n { $: int(1, 9)\n$a: list($, int(0, 9)) }\nrequire sum($) <= 20 and sum($a) <= 100",
];

/// Every type with every set of its options, and every rule.
pub fn parts() -> Vec<String> {
    let with_options = |(start, options): (&str, &[&str])| {
        let chosen = |set: usize| {
            options
                .iter()
                .enumerate()
                .filter(move |(index, _)| set >> index & 1 == 1)
        };
        let spelt = |set| {
            chosen(set)
                .map(|(_, option)| format!(", {option}"))
                .collect::<String>()
        };
        (0..1 << options.len())
            .map(|set| format!("$: {start}{})", spelt(set)))
            .collect::<Vec<_>>()
    };
    let types = TYPES
        .into_iter()
        .chain([("graph(n, m", &GRAPH_OPTIONS[..])]);
    types
        .flat_map(with_options)
        .chain(RULES.map(String::from))
        .collect()
}

/// A description with `part`, at times after a second part, and at times repeated as tests.
pub fn description(part: &str, rng: &mut Rng) -> String {
    let named = |part: &str, name: &str, rng: &mut Rng| {
        part.replace('$', name).replace('@', rng.pick(&DOMAINS))
    };
    let before = match rng.percent(25) {
        true => named(rng.pick(&RULES), "p", rng),
        false => String::new(),
    };
    let test = format!("{HEADER}\n{before}\n{}", named(part, "q", rng));
    match rng.below(8) {
        0 => format!("t: int(1, 3)\nrepeat t {{\n{test}\n}}\nrequire sum(n) <= 15"),
        1 => format!("repeat int(1, 3) until end {{\n{test}\n}}"),
        2 => format!("repeat int(1, 3) until '0' {{\n{test}\n}}"),
        _ => test,
    }
}

#[test]
fn the_parts_use_every_type_option_and_function_of_the_manual() {
    let manual = include_str!("../../../docs/problem-file.md");
    let (language, _) = manual.split_once("| The statement says |").unwrap();
    let rows: String = language
        .lines()
        .filter(|line| line.starts_with('|'))
        .collect();
    // A name that is called, is given a value, or stands alone in backticks.
    let names = regex_lite::Regex::new(r"([a-z_]{3,})(?:\(| = )|`([a-z_]{3,})`").unwrap();
    let used = [parts().concat(), DOMAINS.concat()].concat();
    let mut count = 0;
    for found in names.captures_iter(&rows) {
        let name = found.get(1).or(found.get(2)).unwrap().as_str();
        assert!(used.contains(name), "no random description uses `{name}`");
        count += 1;
    }
    assert!(count > 50, "the manual's tables have moved");
}
