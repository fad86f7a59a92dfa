//! Shrinking a generator's random choices, tried on the generators of `benches/generators`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Desk, Ran, have, repo};

#[derive(Deserialize)]
struct Generator {
    file: String,
    generator: String,
    read: String,
    valid: String,
    right: String,
    wrong: String,
    smallest: String,
}

fn generators() -> BTreeMap<String, Generator> {
    let read = |name| fs::read_to_string(repo(&format!("benches/generators/{name}.toml"))).unwrap();
    toml::from_str(&["python", "native", "managed"].map(read).concat()).unwrap()
}

impl Generator {
    /// A folder with the generator, `right.py`, `wrong.py` and `valid.py`.
    fn desk(&self) -> Desk {
        let desk = Desk::new();
        let prelude = fs::read_to_string(repo("benches/generators/prelude.py")).unwrap();
        let program = |end: String| format!("{prelude}\n{}\n{end}\n", self.read);
        let is_valid = format!("assert ({}) and next(tokens, None) is None", self.valid);
        desk.write(&self.file, &self.generator)
            .write("right.py", program(format!("print({})", self.right)))
            .write("wrong.py", program(format!("print({})", self.wrong)))
            .write("valid.py", program(is_valid));
        desk
    }
}

/// The failure of `wrong.py`. The budgets are wide enough for a busy machine.
fn failure(desk: &Desk, flags: &str) -> Value {
    let line = format!(
        "stress wrong.py --reference right.py --seed 1 -n 5000 --shrink-time 10m --json {flags}"
    );
    desk.run(&line).exits(1).json()["failures"][0].take()
}

fn python(desk: &Desk, program: &str, input: &str) -> Ran {
    let input = File::open(desk.write("input.txt", input).path("input.txt")).unwrap();
    Ran::of(Command::new("python3").arg(desk.path(program)).stdin(input))
}

/// Shrinks one of the benchmark's failures, which must end valid and small.
fn shrinks_well(name: &str, flags: &str) -> (Desk, Value) {
    let generator = &generators()[name];
    let desk = generator.desk();
    let failure = failure(&desk, &format!("--gen {} {flags}", generator.file));
    let input = failure["input"].as_str().unwrap();
    assert!(failure["inferred"].is_null(), "{failure}");
    assert!(input.len() <= 2 * generator.smallest.len(), "{input}");
    python(&desk, "valid.py", input).exits(0);
    (desk, failure)
}

#[test]
fn a_clock_time_stays_one_and_the_generators_own_failure_is_saved_too() {
    let (desk, failure) = shrinks_well("clock-times", "");
    assert_eq!(
        (&failure["input"], &failure["trusted"]),
        (&"1\n12:00\n".into(), &false.into())
    );
    let assumed = "the statement allows 1 for a count that the generator never takes below 5, and the other values with it";
    assert_eq!(failure["assumed"][0], assumed);
    let printed = desk.read(failure["original_saved"].as_str().unwrap());
    assert_eq!((printed.len(), &printed[..2]), (2 + 5 * 6, "5\n"));

    // This is right for every input that the generator prints.
    let needs_five = desk.read("right.py") + "assert n >= 5\n";
    desk.write("five.py", needs_five);
    desk.run("test five.py --cases cases")
        .exits(0)
        .says("may be invalid and does not count");
    desk.run("stress five.py --gen gen.py --reference right.py -n 3")
        .exits(0);
    desk.run("test wrong.py --cases cases").exits(1);
    let mark = failure["saved"]
        .as_str()
        .unwrap()
        .replace(".in", ".untrusted");
    assert!(desk.read(&mark).contains(assumed));
    fs::remove_file(desk.path(mark)).unwrap();
    desk.run("test five.py --cases cases").exits(1);
}

#[test]
fn a_validator_vouches_for_a_count_below_the_generators_range() {
    let (_, failure) = shrinks_well("equal-lengths", "--validator valid.py");
    assert_eq!(
        (&failure["input"], &failure["trusted"]),
        (&"G\nT\n".into(), &true.into())
    );
}

#[test]
fn a_generator_that_is_seeded_from_the_clock_follows_the_seed_at_any_number_of_workers() {
    let [one, many] = ["-j 1", "-j 4"].map(|jobs| shrinks_well("palindrome", jobs).1);
    for field in ["input", "index", "original_bytes", "shrink_runs"] {
        assert_eq!(one[field], many[field], "{field}");
    }
}

#[test]
fn the_standard_librarys_distributions_are_intercepted() {
    shrinks_well("triangle-sides", "");
}

#[test]
fn javas_random_is_intercepted() {
    if have("javac") {
        shrinks_well("never-overdrawn", "");
    }
}

#[test]
fn math_random_is_intercepted() {
    if have("node") {
        shrinks_well("divisor-chain", "");
    }
}

const COUNT: &str = "print(len(open(0).read().split()))\n";
const CAPPED_COUNT: &str = "print(min(3, len(open(0).read().split())))\n";

fn failure_of_capped_count(desk: &Desk, flags: &str) -> Value {
    desk.write("right.py", COUNT)
        .write("wrong.py", CAPPED_COUNT);
    failure(desk, flags)
}

#[test]
fn a_size_among_the_arguments_shrinks_and_one_within_the_ranges_is_trusted() {
    let desk = Desk::new();
    let generator = "import sys, random\nrandom.seed(sys.argv[1])\nn = random.randint(int(sys.argv[2]), 40)\nprint(n, *random.choices(range(9), k=n))\n";
    desk.write("gen.py", generator);
    let failure = failure_of_capped_count(&desk, "--gen 'python3 gen.py 1' --cases a");
    assert_eq!(
        (&failure["input"], &failure["trusted"]),
        (&"3 0 0 0\n".into(), &true.into())
    );
    assert!(failure["original_saved"].is_null());
    desk.write(
        "gen.py",
        generator.replace("random.randint(int(sys.argv[2]), 40)", "int(sys.argv[2])"),
    );
    let failure = failure_of_capped_count(&desk, "--gen 'gen.py 9000' --cases b");
    assert_eq!(
        (&failure["input"], &failure["trusted"]),
        (&"3 0 0 0\n".into(), &false.into())
    );
}

#[test]
fn a_generator_with_its_own_randomness_shrinks_by_a_guess_and_by_more_seeds() {
    let desk = Desk::new();
    desk.write("gen.py", "import sys\nn = int(sys.argv[1]) * 7 % 23 + 8\nprint(n)\nprint(*[(i * i + n) % 9 for i in range(n)])\n");
    let failure = failure_of_capped_count(&desk, "--gen gen.py");
    assert!(
        failure["inferred"].is_string() && failure["trusted"] == false,
        "{failure}"
    );
    assert!(failure["input"].as_str().unwrap().starts_with("3\n"));
    assert!(
        desk.read(failure["original_saved"].as_str().unwrap())
            .starts_with("8\n")
    );
}

#[test]
fn a_description_that_is_guessed_or_incomplete_vouches_for_nothing() {
    let desk = Desk::new();
    desk.write("a.in", "4\n7 20 3 15\n")
        .run("init --from a.in")
        .exits(0);
    let failure = failure_of_capped_count(&desk, "--no-shrink --cases a");
    assert!(
        failure["assumed"][0]
            .as_str()
            .unwrap()
            .contains("guessed from samples")
    );
    let guessed = desk.read("problem.toml");
    desk.write(
        "problem.toml",
        guessed.replace("guessed = true", "unread = ['n is 1 or 2.']"),
    );
    desk.run("stress wrong.py --reference right.py --no-shrink --cases b")
        .exits(1)
        .says("unread sentence: \"n is 1 or 2.\"");
    desk.run("test wrong.py --cases b").exits(0);
    desk.write("problem.toml", guessed.replace("guessed = true", ""));
    desk.run("test wrong.py --cases b").exits(1);
    assert_eq!(
        failure_of_capped_count(&desk, "--no-shrink --cases c")["trusted"],
        true
    );
}

#[test]
fn a_fraction_is_never_exactly_zero_and_a_stepped_count_keeps_its_step() {
    let python = "import math, random\nn = random.randrange(10, 31, 2)\nprint(n)\n\
        print(*[math.ceil(random.random() * 99) for _ in range(n)])\n";
    let node = "const r = Math.random();\nconsole.log(Math.ceil(r * 99));\n";
    for (tool, file, source, smallest) in [
        ("python3", "gen.py", python, "2\n1 1\n"),
        ("node", "gen.js", node, "1\n"),
    ] {
        if have("python3") && have(tool) {
            let desk = Desk::new();
            desk.write(file, source)
                .write("right.py", "print(1)")
                .write("wrong.py", "print(2)");
            assert_eq!(failure(&desk, &format!("--gen {file}"))["input"], smallest);
        }
    }
}

#[test]
fn a_rounded_fraction_is_not_shrunk_until_it_reads_as_zero() {
    if have("python3") {
        let desk = Desk::new();
        desk.write("gen.py", "import random\nprint('%.3f' % random.random())\n")
            .write("right.py", "print(1)")
            .write("wrong.py", "print(2)");
        let failure = failure(&desk, "--gen gen.py");
        let value: f64 = failure["input"].as_str().unwrap().trim().parse().unwrap();
        assert!(0.0 < value && value < 0.1, "{value}");
    }
}
