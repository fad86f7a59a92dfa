//! The flags that say how programs are built, and which files they read and write.

use std::path::PathBuf;

use clap::Args;

use crate::exec::{CompileFlags, Setup};

#[derive(Debug, Clone, Default, Args)]
pub struct SetupFlags {
    /// Also supply the input as a file of this name, for programs that open one
    #[arg(long, value_name = "NAME", value_parser = Setup::input_name)]
    input_file: Option<String>,
    /// Take a program's answer from the file of this name, if it writes one
    #[arg(long, value_name = "NAME", value_parser = Setup::output_name)]
    output_file: Option<String>,
    /// Sources and headers to build with every solution in their language; name the solutions first
    #[arg(long, value_name = "FILE", num_args = 1..)]
    grader: Vec<PathBuf>,
    /// A folder of headers or Python modules, such as the AtCoder Library
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// More flags for the C and C++ compilers, or LANGUAGE=FLAGS for one language's
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    compile_flags: Vec<CompileFlags>,
}

impl SetupFlags {
    /// Lays these flags over what a problem says. Folders and compiler flags add to the problem's.
    pub fn apply(&self, setup: &mut Setup) {
        let given = self.clone();
        setup.input_file = given.input_file.or(setup.input_file.take());
        setup.output_file = given.output_file.or(setup.output_file.take());
        if !given.grader.is_empty() {
            setup.graders = given.grader;
        }
        setup.include.splice(..0, given.include);
        setup.compile_flags.extend(given.compile_flags);
    }

    /// These flags as words of a command line.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        for (flag, name) in [
            ("--input-file", &self.input_file),
            ("--output-file", &self.output_file),
        ] {
            name.iter().for_each(|name| add(flag, name.clone()));
        }
        for folder in &self.include {
            add("--include", folder.display().to_string());
        }
        for flags in &self.compile_flags {
            add("--compile-flags", flags.to_string());
        }
        // With `=`, the flag does not take the words after it as more graders.
        words.extend(
            self.grader
                .iter()
                .map(|file| format!("--grader={}", file.display())),
        );
        words
    }
}
