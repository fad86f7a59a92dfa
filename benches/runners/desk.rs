//! A folder with the benchmark's programs, and ways to time commands in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

pub struct Desk {
    folder: TempDir,
    /// The build that is measured.
    disprove: PathBuf,
    /// A desk for an earlier build, which then takes the place of every row's other runner.
    pub baseline: Option<Box<Desk>>,
}

impl Desk {
    pub fn new(disprove: PathBuf, baseline: Option<PathBuf>) -> Self {
        let desk = Self {
            folder: TempDir::new().expect("a temporary folder"),
            disprove: std::path::absolute(disprove).expect("a path"),
            baseline: baseline.map(|build| Box::new(Self::new(build, None))),
        };
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/runners");
        for name in [
            "generator.cpp",
            "solution.cpp",
            "solution.py",
            "solution.rs",
            "solution.go",
            "solution.js",
            "solution.kt",
            "Main.java",
            "floor.cpp",
        ] {
            fs::copy(sources.join(name), desk.path(name)).expect("the benchmark's sources");
        }
        desk.output(
            "g++ -O2 generator.cpp -o generator && g++ -O2 -c solution.cpp && g++ solution.o -o solution \
             && g++ -O2 -static floor.cpp solution.o -o floor && cp solution.cpp reference.cpp",
        );
        desk
    }

    /// This desk, and the baseline's.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.baseline.as_deref())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What a script prints. It must succeed. `$disprove` is the program under test.
    pub fn output(&self, script: &str) -> String {
        let mut shell = Command::new("bash");
        shell.args(["-c", script]).current_dir(self.folder.path());
        shell
            .env("disprove", &self.disprove)
            .env("DISPROVE_CACHE", self.path("cache"));
        // Cargo's search path would slow every start of a dynamically linked program.
        let output = shell.env_remove("LD_LIBRARY_PATH").output().expect("bash");
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{script}\n{errors}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Milliseconds for each of the `count` things that `script` does.
    pub fn time(&self, count: u32, script: &str) -> f64 {
        let started = Instant::now();
        self.output(script);
        started.elapsed().as_secs_f64() * 1e3 / f64::from(count)
    }

    /// Milliseconds a test in the loop that people write.
    pub fn shell_loop(&self, count: u32, solution: &str) -> f64 {
        let test = format!(
            "./generator $i > in; {solution} < in > out; ./solution < in > ans; cmp -s out ans"
        );
        self.time(
            count,
            &format!("for ((i = 0; i < {count}; i++)); do {test} || exit 1; done"),
        )
    }

    /// Milliseconds a test in a search of two seconds, with its start-up but without compiling.
    pub fn stress(&self, flags: &str) -> f64 {
        self.stress_for("2s", flags)
    }

    pub fn stress_for(&self, time: &str, flags: &str) -> f64 {
        let printed = self.output(&format!(
            "$disprove stress --seed 1 --time {time} --cases none --json {flags}"
        ));
        let report: Value = serde_json::from_str(&printed).expect("a JSON report");
        let number = |key: &str| report[key].as_f64().expect("a number");
        number("seconds") * 1e3 / number("tried")
    }
}
