//! Seeded properties of reading, generating and editing, over descriptions that use every type.

pub mod random;
pub mod rules;

use std::collections::BTreeSet;
use std::ops::Range;

use super::edit::{Cut, CutMode};
use super::generate::Scale;
use super::rng::Rng;
use super::{Format, Instance};

const DESCRIPTIONS: [&str; 16] = [
    "k: int(0, 30)\nw: int(1, 60), h: int(1, 60)\nb: grid(h, w, \"01\", sep = \" \")\nrequire b[0][0] == \"0\" and b[h-1][w-1] == \"0\"",
    "r: int(1, 30), c: int(1, 30)\ng: grid(r, c, \".X\")\ns: cell(g, on = \".\"), t: cell(g, on = \".\", base = 1)\nrequire s != t",
    "n: int(1, 30), m: int(1, 30)\ng: grid(n, m, \".#01a-fA-F\", exactly_one = \"0\", at_least_one = \"1\")",
    "m: int(2, 40), n: int(2, 40)\ng: grid(n, m, int(-1, 1))\nrequire count(g, -1) < n * m",
    "t: int(1, 100)\nrepeat t {\n n: int(2, 2000)\n a: list(n, int(-1e9, 1e9))\n e: tree(n)\n}\nrequire sum(n) <= 2000",
    "n: int(1, 60), m: int(0, 2000)\ng: graph(n, m, connected, simple, weight = int(1, 1e9))",
    "n: int(2, 60), m: int(1, 500)\ng: graph(n, m, directed, acyclic, simple, base = 0)",
    "n: int(1, 60), m: int(0, 100)\ng: graph(n, m)\ns: int(1, n), t: int(1, n)",
    "n: int(1, 60), m: int(0, 100)\ng: graph(n, m, acyclic)",
    "n: int(1, 500)\np: permutation(n)\nup: parents(n)\nd: list(n, int(0, 600), distinct, sorted, sep = \"newline\")",
    "n: int(1, 300), q: int(1, 300)\ns: string(n, \"a-z\")\nrepeat q {\n either {\n \"1\", l: int(1, n), r: int(l, n)\n \"2\", at: int(1, n), w: word(\"up\", \"down\")\n }\n}",
    "t: int(1, 50)\nrepeat t {\n s: string(int(1, 900), \"()\")\n}\nrequire sum(len(s)) <= 900",
    "x: real(-1.5, 1000, digits = 3), big: int(-9223372036854775808, 18446744073709551615)",
    "n: int(1, 999), s: int(1, 1e6)\nrequire n % 2 == 1 and n <= s\na: list(n, int(1, 1e6))\nrequire sum(a) == s",
    "k: int(1, 1e4), n: int(1, 1e4), m: int(1, 1e4)\nrequire k <= n and n * m <= 1e4\ng: grid(n, m, int(0, 1e9))",
    "t: int(1, 20)\nrepeat t {\n n: int(1, 50), m: int(1, 50)\n repeat n {\n  c: int(0, m), a: list(c, int(1, m), distinct)\n }\n}\nrequire sum(n * m) <= 2500",
];

fn drawn(format: &Format, count: u64) -> impl Iterator<Item = Instance> {
    (0..count).map(|index| {
        let mut rng = Rng::new(1, index);
        format
            .draw(Scale::at(index, &mut rng), &mut rng)
            .unwrap()
            .instance
    })
}

fn each_format() -> impl Iterator<Item = (&'static str, Format)> {
    DESCRIPTIONS
        .into_iter()
        .map(|text| (text, Format::parse(text).unwrap()))
}

#[test]
fn generated_inputs_are_valid_round_trip_and_reach_every_bound() {
    for (text, format) in each_format() {
        let mut reached = BTreeSet::new();
        for instance in drawn(&format, 700) {
            let bytes = format.render(&instance);
            let read = format.read(&bytes).unwrap_or_else(|error| {
                panic!("{text}\n{}\n{error}", String::from_utf8_lossy(&bytes))
            });
            assert_eq!(read, instance, "{text}");
            assert_eq!(format.check_layout(&bytes, &read), Ok(()), "{text}");
            reached.extend(format.reached(&instance));
        }
        let missed: Vec<_> = format
            .bounds()
            .into_iter()
            .filter(|bound| !reached.contains(bound))
            .map(|bound| format.describe_bound(bound))
            .collect();
        assert!(missed.is_empty(), "{text}\n{missed:?}");
    }
}

#[test]
fn most_cuts_give_a_valid_smaller_input() {
    for (text, format) in each_format() {
        let (mut tried, mut good) = (0, 0);
        for (index, instance) in (0..).zip(drawn(&format, 40)) {
            let mut rng = Rng::new(2, index);
            for axis in format
                .axes(&instance)
                .into_iter()
                .filter(|axis| axis.len > axis.least)
                .take(4)
            {
                let count = rng.between(1, axis.len - axis.least);
                let cut = Cut {
                    place: axis.place,
                    start: rng.between(0, axis.len - count),
                    count,
                    mode: rng.pick(&[CutMode::Follow, CutMode::Drop]),
                };
                let read = format
                    .cut(&instance, &[cut])
                    .and_then(|cut| format.read(&format.render(&cut)).ok());
                tried += 1;
                good += usize::from(
                    read.is_some_and(|read| format.size(&read) < format.size(&instance)),
                );
            }
        }
        assert!(2 * good >= tried, "{text}\n{good} of {tried}");
    }
}

/// What is generated validates, reading then writing changes nothing, and an edit either gives a
/// valid input or one that the reader refuses. Every part must also shrink by cuts in some description.
#[test]
fn a_real_is_sometimes_halfway_between_whole_numbers() {
    let format = Format::parse("x: real(0, 1000, digits = 6)").unwrap();
    assert!(drawn(&format, 300).any(|it| format.render(&it).ends_with(b".500000\n")));
}

#[test]
fn random_descriptions_generate_read_and_shrink_valid_inputs() {
    for (seed, part) in (0..).zip(random::parts()) {
        let rng = &mut Rng::new(3, seed);
        let text = random::description(&part, rng);
        let format = Format::parse(&text).unwrap_or_else(|error| panic!("{text}\n{error:?}"));
        let (mut cuts, mut good) = (0, 0);
        for scale in [Scale::Least, Scale::UpTo(4), Scale::UpTo(7), Scale::Full] {
            let drawn = format
                .draw(scale, rng)
                .unwrap_or_else(|unmet| panic!("{text}\n{unmet}"))
                .instance;
            let bytes = format.render(&drawn);
            let context = format!("{text}\n{}", String::from_utf8_lossy(&bytes));
            assert_eq!(format.read(&bytes).as_ref(), Ok(&drawn), "{context}");
            assert_eq!(format.check_layout(&bytes, &drawn), Ok(()), "{context}");
            format.reached(&drawn);
            let mut edits = vec![
                format.randomly_saturated(&drawn, rng),
                format.randomly_trimmed(&drawn, rng),
            ];
            for axis in format
                .axes(&drawn)
                .into_iter()
                .filter(|axis| axis.len > axis.least)
            {
                // Until one has worked, every single position is tried.
                for start in (0..axis.len).filter(|start| good == 0 || *start == axis.len / 2) {
                    let mode = rng.pick(&[CutMode::Follow, CutMode::Drop]);
                    edits.push(format.cut(
                        &drawn,
                        &[Cut {
                            place: axis.place,
                            start,
                            count: 1,
                            mode,
                        }],
                    ));
                }
                edits.push(format.resized(&drawn, &[(axis.place, axis.least)]));
                cuts += 1;
            }
            for read in edits
                .into_iter()
                .flatten()
                .filter_map(|edited| format.read(&format.render(&edited)).ok())
            {
                assert_eq!(
                    format.read(&format.render(&read)).as_ref(),
                    Ok(&read),
                    "{context}"
                );
                good += usize::from(format.size(&read) < format.size(&drawn));
            }
        }
        assert!(
            good > 0 || cuts == 0,
            "no cut gave a valid smaller input:\n{text}"
        );
    }
}

/// A description, an input, the index of an axis, the band to cut, and the result. A `;` stands for a line feed.
#[rustfmt::skip]
const CUTS: [(&str, &str, usize, Range<usize>, &str); 6] = [
    ("n: int(1, 9);t: tree(n);v: int(1, n)", "4;1 2;2 3;3 4;4;", 0, 1..2, "3;1 2;2 3;3;"),
    ("n: int(1, 9);p: permutation(n)", "4;4 1 2 3;", 0, 1..3, "2;2 1;"),
    ("n: int(1, 9);p: parents(n)", "5;1 2 3 3;", 0, 2..3, "4;1 2 2;"),
    ("n: int(1, 9), m: int(0, 9);g: graph(n, m, simple)", "3 3;1 2;2 3;1 3;", 0, 1..2, "2 1;1 2;"),
    ("r: int(1, 9), c: int(1, 9);g: grid(r, c, '.#');s: cell(g, on = '.')", "2 3;.#.;##.;1 2;", 1, 0..1, "2 2;#.;#.;1 1;"),
    ("t: int(1, 9);repeat t { n: int(1, 9);a: list(n, int(0, 9)) }", "3;1;5;2;6 7;1;8;", 0, 0..1, "2;2;6 7;1;8;"),
];

#[test]
fn a_cut_takes_along_whatever_refers_to_its_axis() {
    let lines = |text: &str| text.replace(';', "\n");
    for (text, input, axis, band, expected) in CUTS {
        let format = Format::parse(&lines(text)).unwrap();
        let instance = format.read(lines(input).as_bytes()).unwrap();
        let cut = Cut {
            place: format.axes(&instance)[axis].place,
            start: band.start,
            count: band.len(),
            mode: CutMode::Follow,
        };
        let found = format.render(&format.cut(&instance, &[cut]).unwrap());
        assert_eq!(String::from_utf8(found).unwrap(), lines(expected), "{text}");
    }
}

#[test]
fn a_requirement_that_cannot_be_met_is_named() {
    for (text, name) in [
        (
            "n: int(1, 300)\na: list(n, int(1, 9))\nrequire sum(a) == 0",
            "`sum(a) == 0`",
        ),
        ("n: int(1, 10)\nrequire n > 20", "`n > 20`"),
        ("n: int(5, 9)\na: list(n, int(1, 3), distinct)", "distinct"),
    ] {
        let unmet = Format::parse(text)
            .unwrap()
            .draw(Scale::UpTo(4), &mut Rng::new(0, 0))
            .unwrap_err();
        assert!(unmet.to_string().contains(name), "{unmet}");
    }
}

#[test]
fn a_bad_input_is_explained_by_line_field_value_and_range() {
    let format = Format::parse(DESCRIPTIONS[0]).unwrap();
    let error = |input: &str| format.read(input.as_bytes()).unwrap_err().to_string();
    assert_eq!(error("31\n1 1\n0\n"), "1: k is 31, expected 0..=30");
    assert_eq!(
        error("0\n1 1000000000\n0\n"),
        "2: h is 1000000000, expected 1..=60"
    );
    assert_eq!(
        error("0\n2 2\n0 0\n0 2\n"),
        "4: b[1][1] is \"2\", expected one symbol of \"01\""
    );
    assert_eq!(
        error("0\n2 1\n0\n0\n"),
        "3: b[0][1] is missing: the line ends here, expected one symbol of \"01\""
    );
    assert_eq!(
        error("0\n1 1\n0\n7\n"),
        "4: unexpected \"7\" after the end of the input"
    );
}

#[test]
fn whitespace_and_marks_make_no_difference() {
    let format = Format::parse(DESCRIPTIONS[0]).unwrap();
    let clean = format.read(b"1\n2 2\n0 1\n0 0\n").unwrap();
    for messy in [
        "\u{feff}1\r\n2 2\r\n0 1\r\n0 0",
        "\n 1 \n\n2\t2\n0\u{a0}1  \n\n0 0\n\n\n",
        "1\r2 2\r0 1\r0 0\r",
    ] {
        assert_eq!(
            format.read(messy.as_bytes()).as_ref(),
            Ok(&clean),
            "{messy:?}"
        );
        assert!(format.check_layout(messy.as_bytes(), &clean).is_err());
    }
}
