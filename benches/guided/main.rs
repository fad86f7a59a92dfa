//! Which hard bugs `stress` finds, how soon and by which strategy, and whether it blames a right solution.
//!
//! `cargo bench --bench guided -- [FOLDER] [--time 30s] [--seed 1] [--only NAME] [--wrong-only]`
//!
//! The folder has a subfolder for each task, with a `problem.toml`, solutions named `wrong*` and
//! solutions named `right*`.

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/guided/tasks"))]
    folder: PathBuf,
    #[arg(long, default_value = "30s")]
    time: String,
    #[arg(long, default_value = "1")]
    seed: String,
    /// Only the tasks whose names contain this.
    #[arg(long, default_value = "")]
    only: String,
    /// Skip the right solutions, each of which takes the whole time.
    #[arg(long)]
    wrong_only: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Tally {
    failed: usize,
    all: usize,
}

fn main() {
    let arguments = Arguments::parse();
    let (mut wrong, mut right) = (Tally::default(), Tally::default());
    println!("| Solution | Verdict | Seconds | Inputs | Strategy |\n|---|---|--:|--:|---|");
    for entry in WalkDir::new(&arguments.folder)
        .min_depth(2)
        .max_depth(2)
        .sort_by_file_name()
    {
        let path = entry.expect("a readable folder of tasks").into_path();
        let name = path
            .strip_prefix(&arguments.folder)
            .unwrap_or(&path)
            .display()
            .to_string();
        let tally = match path.file_name().unwrap_or_default().to_string_lossy() {
            _ if !name.contains(&arguments.only) => continue,
            file if file.starts_with("wrong") => &mut wrong,
            file if file.starts_with("right") && !arguments.wrong_only => &mut right,
            _ => continue,
        };
        let report = stress(&path, &arguments);
        let failure = &report["failures"][0];
        let text = |key: &str, otherwise| failure[key].as_str().unwrap_or(otherwise);
        println!(
            "| {name} | {} | {:.1} | {} | {} |",
            text("verdict", "passed"),
            report["seconds"].as_f64().unwrap_or_default(),
            report["tried"],
            text("strategy", ""),
        );
        tally.all += 1;
        tally.failed += usize::from(failure["input"].is_string());
    }
    println!("\nFound {} of {}.", wrong.failed, wrong.all);
    println!("False alarms: {} of {}.", right.failed, right.all);
}

/// The JSON report of one search, which starts without saved cases and leaves none.
fn stress(solution: &Path, arguments: &Arguments) -> Value {
    let cases = TempDir::new().expect("a temporary folder");
    let output = Command::new(env!("CARGO_BIN_EXE_disprove"))
        .args([
            "stress",
            "--json",
            "--no-shrink",
            "--time",
            &arguments.time,
            "--seed",
            &arguments.seed,
        ])
        .arg(solution)
        .arg("-p")
        .arg(solution.with_file_name("problem.toml"))
        .arg("--cases")
        .arg(cases.path())
        // Cargo's search path would slow every start of a dynamically linked program.
        .env_remove("LD_LIBRARY_PATH")
        .output()
        .expect("disprove starts");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{}: {errors}",
        solution.display()
    );
    serde_json::from_slice(&output.stdout).expect("a JSON report")
}
