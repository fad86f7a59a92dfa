//! What each construct accepts and refuses, and that it generates at full size.

use crate::spec::Format;
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;

/// A description, a valid input, an invalid one, and a part of the complaint. A `;` stands for a line feed.
#[rustfmt::skip]
pub const EXAMPLES: [(&str, &str, &str, &str); 45] = [
    ("repeat 2 { either { 'a', s: string(int(1, 3), 'x');'b', s: string(int(1, 3), 'y') } };require sum(len(s)) <= 4", "a xxx;b y;", "a xxx;b yy;", "the sum is 5"),
    ("repeat 2 { either { 'a', x: int(0, 9);'b', x: int(0, 9), y: int(0, 9) } };require x > 0 and x + y < 5", "a 9;b 1 3;", "a 0;b 1 3;", "1: the input must have `x > 0`"),
    ("n: int(1, 9);either { 'swap';require n > 1;'get' }", "1;get;", "1;swap;", "2: the input must have `n > 1`"),
    ("n: int(1, 9), q: int(0, 2);repeat q { a: list(n, int(1, 3), distinct) }", "9 0;", "4 1;1 2 3 3;", "repeats an earlier item"),
    ("repeat 3 { x: int(1, 2);either { 'new';require unique(x);'old' } }", "1;old;1;new;1;old;", "1;new;2;old;1;new;", "6: "),
    ("repeat 2 { either { 'a', x: int(1, 9);'b' };y: int(0, sum(x)) }", "a 5;5;b;0;", "a 5;5;b;1;", "y is 1, expected 0..=0"),
    ("k: int(1, 26), s: string(2, 'a-z');require all(index(c) < k for c in s)", "2 ab;", "2 ac;", "s[1] is c and k is 2"),
    ("e: graph(3, 2, directed, reaches_all)", "1 3;3 2;", "1 3;2 3;", "no path from 1 to 2"),
    ("e: graph(3, 1, reaches_last)", "3 1;", "1 2;", "no path from 1 to 3"),
    ("p: parents(3, root = 0, forest)", "0 3 0;", "0 3 2;", "closes a cycle"),
    ("inline 2 { either { '?';else x: int(0, 9) } }", "? 7;", "? !;", "x is \"!\""),
    ("e: graph(3, 2, ordered)", "1 2;2 3;", "1 2;3 2;", "2: e has the edge 3 2, which does not give its lower vertex first"),
    ("e: graph(2, 2, no_loops)", "1 2;1 2;", "1 2;2 2;", "is a loop"),
    ("e: graph(2, 2, no_repeats)", "1 1;1 2;", "1 2;2 1;", "repeats an earlier one"),
    ("e: graph(4, 3, bipartite)", "1 2;2 3;3 4;", "1 2;2 3;3 1;", "odd length"),
    ("e: graph(3, 3, strongly_connected)", "1 2;2 3;3 1;", "1 2;2 3;1 3;", "from every vertex to the first"),
    ("e: graph(2, 2, functional)", "1 2;2 2;", "1 2;1 1;", "second to leave"),
    ("e: graph(3, 2, min_degree = 1)", "1 2;3 3;", "1 2;1 2;", "vertex 3 degree 0, expected at least 1"),
    ("e: tree(4, max_degree = 2)", "1 2;2 3;3 4;", "1 2;1 3;1 4;", "vertex 1 degree 3, expected at most 2"),
    ("e: tree(3, rooted)", "3 2;1 3;", "1 2;3 2;", "second parent"),
    ("e: tree(2, weight = (int(1, 5), int(1, 5)));require e[0][2] < e[0][3] and e[0][0] == 2", "2 1 1 2;", "2 1 2 2;", "e[0][2] < e[0][3]"),
    ("p: parents(3, any_order)", "3 1;", "3 2;", "p[1] is 2, which closes a cycle"),
    ("p: parents(3, root = -1)", "2 -1 2;", "2 -1 -1;", "second root"),
    ("s: string(4, '()[]', balanced)", "([]);", "([)];", "s[2] is ), which has no matching bracket"),
    ("s: line(int(1, 9), 'a-z')", "ab c;", "ab  c;", "no two spaces together"),
    ("a: list(int(1, 3), int(1, 9))", "1 2;", "1 2 3 4;", "unexpected \"4\" after the 3 items of a"),
    ("a: list(2, real(0, 9), sep = ',')", "1.5,2;", "1.5 2;", "expected \",\" before a[1]"),
    ("h: int(0, 23, width = 2) + ':' + m: int(0, 59, width = 2)", "07:05;", "7:05;", "expected 2 digits in 00..=23"),
    ("'A' + x: int(0, 9)", "A1;", "A 1;", "without a space"),
    ("repeat 3 { x: int(1, 2), y: int(1, 2);require unique(x, y) }", "1 1;1 2;2 1;", "1 2;2 2;1 2;", "3: the input must have `unique(x, y)`"),
    ("repeat 2 { repeat 2 { x: int(1, 2) } };require unique(x)", "1;2;2;1;", "1;2;2;2;", "4: "),
    ("repeat 2 { l: int(1, 9), r: int(1, 9);require prev(r) < l <= r }", "1 2;3 3;", "2 1;3 3;", "1: "),
    ("repeat 2 { x: int(1, 9);require prev(x) < x }", "1;2;", "2;2;", "the previous x is 2 and x is 2"),
    ("repeat 2 as i { a: list(i, int(1, 9)) }", "1;2 3;", "1;2;", "a[1] is missing"),
    ("a: list(3, int(1, 9));require all(a[i] != a[i + 1] for i in 0..1)", "1 2 1;", "1 2 2;", "a[1] is 2 and a[2] is 2"),
    ("a: list(2, int(1, 9)), b: list(2, int(1, 9));require distinct(a, b)", "1 2 3 4;", "1 2 3 1;", "distinct(a, b)"),
    ("p: int(0, 18446744073709551615);require prime(p)", "18446744073709551557;", "3215031751;", "prime(p)"),
    ("x: int(0, 9), y: int(0, 9);require (1, 5) < (x, y) and y not in (7, 8)", "2 0;", "1 5;", "(1, 5) < (x, y)"),
    ("s: string(int(1, 3), 'a-z'), t: string(2, 'a-z');require s < t and s != 'ab'", "a ab;", "b ab;", "s < t"),
    ("repeat int(1, 2) until end { x: int(0, 9) }", "1;2;", "1;2;3;", "has more than 2 rounds, expected 1..=2"),
    ("repeat int(0, 2) until '0 0' { x: int(0, 9), y: int(0, 9) }", "0 1;0 0;", "0 1;", "the sentinel is missing"),
    ("k: int(0, 2), inline k { s: string(int(1, 2), 'ab') }, 'x'", "2 a bb x;", "2 a x;", "s[0] is \"x\""),
    ("let size = 0;repeat 2 { either { 'push';size += 1;'pop';require size > 0;size -= 1 } }", "push;pop;", "pop;push;", "1: the input must have `size > 0`, but size is 0"),
    ("repeat 2 { let used[] = 0;repeat 2 { x: int(1, 2);used[x] += 1;require used[x] == 1 } }", "1;2;1;2;", "1;2;1;1;", "4: "),
    ("let: int(0, 9), inline: int(0, 9), in: int(0, 9), if: int(0, 9);require let + inline + in < if", "1 1 1 4;", "1 1 1 3;", "if is 3"),
];

fn parse(text: &str) -> Format {
    Format::parse(&text.replace(';', "\n")).unwrap_or_else(|error| panic!("{text}\n{error:?}"))
}

#[test]
fn each_construct_accepts_its_input_and_names_the_fault_in_another() {
    for (text, valid, invalid, complaint) in EXAMPLES {
        let (format, valid) = (parse(text), valid.replace(';', "\n"));
        let instance = format
            .read(valid.as_bytes())
            .unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(
            format.check_layout(valid.as_bytes(), &instance),
            Ok(()),
            "{text}"
        );
        let saved_on_windows = format!("\u{feff}{}", valid.replace('\n', " \r\n"));
        assert_eq!(
            format.read(saved_on_windows.as_bytes()),
            Ok(instance),
            "{text}"
        );
        let error = format
            .read(invalid.replace(';', "\n").as_bytes())
            .expect_err(text);
        assert!(error.to_string().contains(complaint), "{text}\n{error}");
    }
}

#[test]
fn outer_spaces_are_part_of_the_line() {
    let format = parse("repeat int(1, 9) until '#' { s: line(int(1, 4), ascii, outer_spaces) }");
    let read = |input: &[u8]| format.read(input).map(|instance| format.render(&instance));
    assert_eq!(read(b" '\" \r\n\r\n a\r\n#").unwrap(), b" '\" \n a\n#\n");
    assert!(
        read(b" abc \n#\n")
            .unwrap_err()
            .message
            .contains("5 symbols")
    );
}

#[test]
fn a_line_with_outer_spaces_does_not_take_in_the_field_before_it() {
    let format = parse("n: int(1, 9);s: line(int(1, 9), '0-9', outer_spaces)");
    let error = format.read(b"1 2\n").unwrap_err();
    assert_eq!(error.message, "unexpected \"2\" before the line of s");
}

/// A pass over the list for each item would be past the limit on steps.
#[test]
fn an_aggregate_is_computed_once_for_each_list() {
    let format =
        parse("repeat 2 { a: list(60000, int(1, 9));require all(2 * x > max(a) for x in a) }");
    let input = |last: &str| format!("{}9\n{}{last}\n", "5 ".repeat(59_999), "2 ".repeat(59_999));
    assert!(format.read(input("3").as_bytes()).is_ok());
    assert_eq!(format.read(input("4").as_bytes()).unwrap_err().line, 2);
}

/// Filtering random inputs would never find one of these.
#[test]
fn tight_rules_are_met_at_full_size() {
    const SIZE: i128 = 400;
    for text in [
        "repeat n { x: int(1, n);require unique(x) }",
        "repeat n { x: int(1, n);require prev(x) < x }",
        "repeat n { l: int(1, 1e9), r: int(1, 1e9);require prev(r) < l < r }",
        "repeat n { u: int(1, 40), v: int(1, 40);require u < v and unique(u, v) }",
        "a: list(n, int(1, 2));require all(a[i] != a[i + 1] for i in 0..n - 2)",
        "a: list(n, int(1, 1e9), distinct);require all(a[i] > a[i + 1] for i in 0..n - 2)",
        "a: list(n, int(1, 1e6), distinct, sorted);require all(prime(x) for x in a)",
        "a: list(n, int(1, 2 * n));b: list(n, int(1, 2 * n));require distinct(a, b)",
        "a: list(3 * n, int(1, n));require all(count(a, v) == 3 for v in 1..n)",
        "p: permutation(n);require all(p[i] != i + 1 for i in 0..n - 1)",
        "s: string(n, '()[]', balanced)",
        "s: line(n, 'a')",
        "a: string(n, 'a');repeat 400 { either { 'a', s: string(int(1, 999), 'x');'b', s: string(int(1, 999), 'y') } };require sum(len(s)) <= 999",
        "p: parents(n, root = 0)",
        "e: graph(n, n + 9, strongly_connected, simple)",
        "e: graph(n, n, connected, simple, min_degree = 2, max_degree = 2)",
        "e: graph(n, 3 * n / 2, simple, min_degree = 3, max_degree = 3)",
        "a: string(n, 'a');e: graph(40, n, simple, bipartite, connected, ordered)",
        "let have[] = 0;repeat n { either { '1', x: int(1, 1e9);have[x] += 1;'2', y: int(1, 1e9);require have[y] > 0;have[y] -= 1 } }",
    ] {
        let format = parse(&format!("n: int(1, {SIZE});{text}"));
        for seed in 0..3 {
            let drawn = format
                .draw(Scale::Full, &mut Rng::new(seed, 0))
                .expect(text)
                .instance;
            assert_eq!(
                format.read(&format.render(&drawn)).as_ref(),
                Ok(&drawn),
                "{text}"
            );
            assert_eq!(drawn.atoms(format.named("n").unwrap()), [SIZE], "{text}");
        }
    }
}

#[test]
fn sizes_that_multiply_are_drawn_to_fit() {
    let scale = Scale::Part(20);
    for text in [
        "repeat n { a: list(n, int(0, 1)) }",
        "repeat n as i { a: list(i, int(0, 1)) }",
        "repeat n { repeat n { a: list(n, int(0, 1)) } }",
        "a: list(n * n, int(0, 1))",
        "a: list(2 ^ n, int(0, 1))",
    ] {
        let format = parse(&format!("n: int(1, 1e15);{text}"));
        let values = |seed| {
            format
                .size(
                    &format
                        .draw(scale, &mut Rng::new(seed, 0))
                        .expect(text)
                        .instance,
                )
                .elements as i128
        };
        let most = (0..4).map(values).max().unwrap();
        assert!(
            scale.room() / 4 < most && most <= 2 * scale.room(),
            "{text}: {most}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn a_construct_that_could_not_be_read_back_is_refused() {
    for (text, message) in [
        ("a: int(0, 99) + b: int(0, 9)", "could be the start of this"),
        ("a: string(int(1, 9), 'a-z') + 'er'", "could be the start of this"),
        ("a: list(2, int(0, 9)) + ')'", "cannot join"),
        ("a: list(int(1, 2), int(0, 9)), b: int(0, 9)", "runs to the end of its line"),
        ("a: list(2, real(0, 9), sep = '.')", "separator"),
        ("a: int(0, 100, width = 2)", "width"),
        ("repeat int(1, 2) until end { x: int(0, 9) };y: int(0, 9)", "nothing can follow"),
        ("repeat 2 { repeat int(1, 2) until end { x: int(0, 9) } }", "outermost"),
        ("repeat until end { x: int(0, 9) }", "the fewest and the most rounds"),
        ("inline 2 { e: tree(2) }", "whole lines"),
        ("x: int(0, 9);require unique(x)", "rounds of a repeat"),
        ("repeat 2 { x: int(0, 9);require distinct(x) }", "only one value"),
        ("let a[] = 0;x: int(0, 9);a[x] += 1;a[x, x] += 1", "number of keys"),
        ("e: graph(3, 3, strongly_connected, acyclic)", "cannot be combined"),
    ] {
        let error = Format::parse(&text.replace(';', "\n")).expect_err(text);
        assert!(error.message.contains(message), "{text}\n{error:?}");
    }
}

#[test]
fn an_expression_that_would_grow_without_bound_is_refused() {
    let nested = |wrap: fn(String) -> String| (0..12).fold("x".to_owned(), |inner, _| wrap(inner));
    let choices = nested(|inner| format!("if ({inner}) in (1, 2, 3, 4, 5, 6, 7, 8) then 1 else 0"));
    let tuple = nested(|inner| format!("({inner}, x)"));
    for (condition, message) in [
        (format!("0 < {choices}"), "limit of 10000 terms"),
        (format!("{tuple} < {tuple}"), "nest too deeply"),
        (
            format!("distinct(x{})", ", x".repeat(200)),
            "limit of 20 arguments",
        ),
    ] {
        let error = Format::parse(&format!("x: int(0, 9)\nrequire {condition}")).unwrap_err();
        assert!(error.message.contains(message), "{error:?}");
    }
}

#[test]
fn a_rule_on_all_pairs_of_a_long_list_gives_shorter_lists() {
    let format = parse(
        "n: int(1, 1e6);a: list(n, int(1, 9));require all(a[i] + a[j] > 0 for i in 0..n - 1 for j in 0..i)",
    );
    let drawn = format
        .draw(Scale::Part(45), &mut Rng::new(0, 0))
        .unwrap()
        .instance;
    assert!((9..1000).contains(&drawn.atoms(format.named("n").unwrap())[0]));
}
