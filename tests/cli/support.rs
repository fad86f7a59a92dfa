//! Running the real binary in a scratch folder.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A path in this repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Whether `program` is installed. If not, says that the test is skipped; in CI that is a failure.
pub fn have(program: &str) -> bool {
    if which::which(program).is_ok() {
        return true;
    }
    let required = std::env::var("DISPROVE_TEST_REQUIRE").unwrap_or_default();
    assert!(
        !required.split(' ').any(|name| name == program),
        "{program} is required"
    );
    // Written directly, since the test runner hides `eprintln!` from a passing test.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("skipped {test}: {program} is not installed\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    false
}

/// A user's working folder.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// A folder that holds a copy of what `tests/fixtures/NAME` does, under `place`.
    pub fn with_fixture(name: &str, place: &str) -> Self {
        let (desk, from) = (Self::new(), repo(&format!("tests/fixtures/{name}")));
        for entry in walkdir::WalkDir::new(&from) {
            let file = entry.unwrap().into_path();
            if file.is_file() {
                let target = Path::new(place).join(file.strip_prefix(&from).unwrap());
                desk.write(target.to_str().unwrap(), fs::read(&file).unwrap());
            }
        }
        desk
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, to run in this folder with a build cache that all tests share.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_disprove"));
        command
            .current_dir(self.0.path())
            .env(
                "DISPROVE_CACHE",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
            )
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a command line, split as a shell would.
    pub fn run(&self, line: &str) -> Ran {
        self.run_args(shlex::split(line).unwrap())
    }

    pub fn run_args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(self.command().args(args))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(found, "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }
}
