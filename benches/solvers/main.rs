//! The built-in solvers against textbook searches: `cargo bench --bench solvers [-- PROBLEM]`.
//!
//! The two sides take turns on the same inputs, must give the same answers, and are each credited
//! with their best time on each input. The monkey rows need `g++`.

#[allow(
    unused,
    reason = "the benchmark needs only the solvers and their shapes"
)]
mod builtin;
mod inputs;
#[allow(unused, reason = "the solvers need only the type of a cell")]
#[path = "../../src/problem"]
mod problem {
    pub mod drawing;
}
mod textbook;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use inputs::Family;

const ROUNDS: usize = 15;

type Solver = fn(&[u8]) -> Result<Vec<u8>, String>;

/// The least speed-ups that count as a success.
struct Target {
    mean: f64,
    each: f64,
}

const WHOLE_PROCESS: Target = Target {
    mean: 10.0,
    each: 2.0,
};
const IN_PROCESS: Target = Target {
    mean: 3.0,
    each: 1.0,
};

fn main() -> ExitCode {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let wanted = |problem: &str| chosen.is_empty() || chosen.iter().any(|word| word == problem);
    let mut met = true;
    if wanted("monkey") {
        met &= monkey();
    }
    if wanted("robot") {
        met &= in_process(
            "robot, 100×100",
            inputs::robot(),
            [textbook::robot, builtin::robot::solve],
        );
    }
    if wanted("mazemaker") {
        let sides = [textbook::mazemaker, builtin::mazemaker::solve];
        met &= in_process("mazemaker, 50×50", inputs::mazemaker(), sides);
    }
    ExitCode::from(u8::from(!met))
}

fn monkey() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let textbook = folder.path().join("textbook");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/solvers/monkey.cpp");
    let compiled = Command::new("g++")
        .args(["-O2", "-o"])
        .args([&textbook, &source])
        .status();
    assert!(compiled.expect("g++ is installed").success());
    let mut ours = Command::new(env!("CARGO_BIN_EXE_disprove"));
    ours.args(["solve", "-p", "monkey"]);
    let mut commands = [Command::new(textbook), ours];
    for command in &mut commands {
        // Cargo adds folders that the loader would search in vain at every start.
        command
            .env_remove("LD_LIBRARY_PATH")
            .stderr(Stdio::inherit());
    }

    let file = folder.path().join("input");
    let run = |side: usize, input: &str| {
        fs::write(&file, input).unwrap();
        let command = commands[side].stdin(File::open(&file).unwrap());
        let before = children_time();
        (command.output().unwrap().stdout, children_time() - before)
    };
    let title = "monkey, 200×200, K=30, whole process, CPU time";
    table(title, inputs::monkey(), WHOLE_PROCESS, run)
}

fn in_process(title: &str, families: Vec<Family>, sides: [Solver; 2]) -> bool {
    let run = |side: usize, input: &str| {
        let start = Instant::now();
        (sides[side](input.as_bytes()).unwrap(), start.elapsed())
    };
    table(&format!("{title}, in process"), families, IN_PROCESS, run)
}

/// The processor time of all finished children. Wall-clock time would flatter the shorter run on a
/// busy machine, since only that one can finish without being pre-empted.
#[allow(unsafe_code)]
fn children_time() -> Duration {
    // SAFETY: `rusage` holds only integers, so zeroes are valid, and the call writes only to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
        usage
    };
    let times = [usage.ru_utime, usage.ru_stime];
    times
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .iter()
        .sum()
}

/// Prints a row for each family, and says whether the target was met. Side 0 is the textbook's.
fn table(
    title: &str,
    families: Vec<Family>,
    target: Target,
    mut run: impl FnMut(usize, &str) -> (Vec<u8>, Duration),
) -> bool {
    println!("| {title} | Textbook, µs | disprove, µs | Speed-up |\n|---|--:|--:|--:|");
    let mut ratios = Vec::new();
    for Family { name, inputs } in &families {
        let mut best = [(); 2].map(|()| vec![Duration::MAX; inputs.len()]);
        let mut answers = vec![None; inputs.len()];
        for side in [0, 1].repeat(ROUNDS) {
            for (at, input) in inputs.iter().enumerate() {
                let (answer, time) = run(side, input);
                assert_eq!(
                    &answer,
                    answers[at].get_or_insert_with(|| answer.clone()),
                    "on\n{input}"
                );
                best[side][at] = best[side][at].min(time);
            }
        }
        let [textbook, ours] = best
            .map(|times| times.iter().sum::<Duration>().as_secs_f64() * 1e6 / times.len() as f64);
        println!(
            "| {name} | {textbook:.1} | {ours:.1} | {:.1}× |",
            textbook / ours
        );
        ratios.push(textbook / ours);
    }
    let mean = ratios
        .iter()
        .product::<f64>()
        .powf(1.0 / ratios.len() as f64);
    let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let met = mean >= target.mean && least >= target.each;
    println!(
        "\nGeometric mean {mean:.1}× (target {}×), least {least:.1}× (target {}×): {}\n",
        target.mean,
        target.each,
        if met { "met" } else { "missed" },
    );
    met
}
