//! Judges' packages and interaction: `cargo bench --bench packages [-- FOLDER...]`.
//!
//! With no argument it times 100,000 exchanges with an interactor against bare pipes, which needs
//! `cc`. With the folder of a contest it times `check` against `verifyproblem` on every Kattis
//! package in it, both on all cores, and lists the verdicts and scores on which they differ.
//!
//! `DISPROVE` names another binary to measure. The build cache starts empty unless
//! `DISPROVE_CACHE` names one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};
use std::time::Instant;
use std::{env, fs, io, thread};

use regex_lite::Regex;
use serde_json::Value;
use walkdir::WalkDir;

const EXCHANGES: u32 = 100_000;
const ROUNDS: usize = 9;
/// How many times as long as over bare pipes the exchanges may take.
const MAX_SLOWDOWN: f64 = 1.5;
/// How many times as fast as `verifyproblem` a whole contest must be checked.
const MIN_SPEED_UP: f64 = 3.0;

/// Each solution's verdict and score, by its path below `submissions`.
type Verdicts = BTreeMap<String, String>;

fn main() -> ExitCode {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let folders: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let is_met = match folders.is_empty() {
        true => exchanges(scratch.path()),
        false => contest(&folders, scratch.path()),
    };
    ExitCode::from(u8::from(!is_met))
}

fn disprove(scratch: &Path) -> Command {
    let binary = env::var_os("DISPROVE").unwrap_or(env!("CARGO_BIN_EXE_disprove").into());
    let cache = env::var_os("DISPROVE_CACHE").unwrap_or(scratch.join("cache").into());
    let mut command = Command::new(binary);
    command.env("DISPROVE_CACHE", cache);
    command
}

/// The seconds that `command` takes, and what it prints.
fn timed(command: &mut Command) -> (f64, Output) {
    let started = Instant::now();
    // Cargo's search path would slow every start of a dynamically linked program.
    let output = command.env_remove("LD_LIBRARY_PATH").output();
    (started.elapsed().as_secs_f64(), output.expect("it starts"))
}

fn exchanges(scratch: &Path) -> bool {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/packages");
    let [echo, interactor] = ["echo", "interactor"].map(|name| {
        let (source, program) = (sources.join(name).with_extension("c"), scratch.join(name));
        let (_, built) = timed(
            Command::new("cc")
                .args(["-O2", "-o"])
                .args([&program, &source]),
        );
        assert!(built.status.success(), "{built:?}");
        program
    });
    let input = scratch.join("cases/1.in");
    fs::create_dir(scratch.join("cases")).expect("a new folder");
    fs::write(&input, format!("{EXCHANGES}\n")).expect("a new file");
    let ours = || {
        let mut test = disprove(scratch);
        test.current_dir(scratch).args(["test", "./echo"]);
        let (seconds, ran) =
            timed(test.args(["--interactor", "./interactor", "--time-limit", "60"]));
        assert!(ran.status.success(), "{ran:?}");
        seconds
    };
    let bare = || -> io::Result<f64> {
        let started = Instant::now();
        let ((questions, asked), (replies, replied)) = (io::pipe()?, io::pipe()?);
        let mut solution = Command::new(&echo)
            .stdin(questions)
            .stdout(replied)
            .spawn()?;
        let mut jury = Command::new(&interactor)
            .arg(&input)
            .stdin(replies)
            .stdout(asked)
            .spawn()?;
        assert!(jury.wait()?.success() && solution.wait()?.success());
        Ok(started.elapsed().as_secs_f64())
    };
    let round = |_| (ours(), bare().expect("two programs and their pipes"));
    let (ours, bare): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
    let [ours, bare] = [ours, bare].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let ratio = ours / bare;
    println!("{EXCHANGES} exchanges: {ours:.3} s, and {bare:.3} s over bare pipes");
    println!("{ratio:.2} times as long (target: at most {MAX_SLOWDOWN})");
    ratio <= MAX_SLOWDOWN
}

fn contest(folders: &[String], scratch: &Path) -> bool {
    if which::which("verifyproblem").is_err() {
        println!("verifyproblem is not installed; `pip install problemtools` brings it");
        return false;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let jobs = ["-j".to_owned(), cores.to_string()];
    let (mut our_total, mut their_total) = (0.0, 0.0);
    println!(
        "{:<24}{:>10}{:>16}{:>8}{:>11}",
        "", "check, s", "verifyproblem", "ratio", "solutions"
    );
    for package in folders.iter().flat_map(packages_in) {
        let mut check = disprove(scratch);
        let (ours, checked) = timed(check.arg("check").arg(&package).arg("--json").args(&jobs));
        // Its other parts typeset the statement and feed junk to the validators, which `check` does not.
        let mut verify = Command::new("verifyproblem");
        verify.arg(&package).args(&jobs);
        let (theirs, verified) = timed(verify.args(["-p", "data", "submissions"]));
        let (our_verdicts, their_verdicts) = (our_verdicts(&checked), their_verdicts(&verified));
        let name = package.file_name().unwrap_or_default().to_string_lossy();
        let (ratio, count) = (theirs / ours, their_verdicts.len());
        println!("{name:<24}{ours:>10.1}{theirs:>16.1}{ratio:>8.2}{count:>11}");
        for (solution, theirs) in &their_verdicts {
            let ours = our_verdicts.get(solution).map_or("nothing", String::as_str);
            if ours != theirs {
                println!("  {solution}: {ours}, but {theirs} from verifyproblem");
            }
        }
        (our_total, their_total) = (our_total + ours, their_total + theirs);
    }
    let ratio = their_total / our_total;
    println!(
        "{:<24}{our_total:>10.1}{their_total:>16.1}{ratio:>8.2}  (target: {MIN_SPEED_UP})",
        "in all"
    );
    ratio >= MIN_SPEED_UP
}

fn packages_in(folder: &String) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).max_depth(2).sort_by_file_name();
    let folders = walk.into_iter().flatten().map(|entry| entry.into_path());
    folders
        .filter(|it| it.join("problem.yaml").is_file())
        .collect()
}

/// `verifyproblem` shows a score only for an accepted solution, and rounds it.
fn described(verdict: &str, score: Option<f64>) -> String {
    match score.filter(|_| verdict == "AC") {
        Some(score) => format!("AC {score:.0}"),
        None => verdict.replace("RTE", "RE"),
    }
}

fn our_verdicts(checked: &Output) -> Verdicts {
    let report: Value = serde_json::from_slice(&checked.stdout).unwrap_or_default();
    let verdict = |row: &Value| {
        let (_, name) = row["solution"].as_str()?.split_once("submissions/")?;
        let verdict = described(row["verdict"].as_str()?, row["score"].as_f64());
        Some((name.to_owned(), verdict))
    };
    let rows = report["solutions"].as_array().into_iter().flatten();
    rows.filter_map(verdict).collect()
}

fn their_verdicts(verified: &Output) -> Verdicts {
    let line = r"(\w+/\S+) \(.*\) (?:OK:|OK with extra time:|got|was fully accepted:) ([A-Z]+)(?: \(([\d.]+)\))?";
    let printed = String::from_utf8_lossy(&verified.stdout);
    let line = Regex::new(line).expect("a valid pattern");
    let verdicts = line.captures_iter(&printed).map(|found| {
        let score = found.get(3).and_then(|it| it.as_str().parse().ok());
        (found[1].to_owned(), described(&found[2], score))
    });
    verdicts.collect()
}
