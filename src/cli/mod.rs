//! Arguments and exit codes. The only layer that prints.

mod audit;
mod check;
mod console;
mod diff;
mod export;
mod flags;
mod generate;
mod import;
mod init;
mod listen;
mod problems;
mod search;
mod setup;
mod show;
mod shrink;
mod solve;
mod stress;
mod test;
mod validate;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use crate::base::text::counted;
use crate::base::{Error, Result};

/// Finds, shrinks and saves the input that breaks a competitive-programming solution
#[derive(Debug, Parser)]
#[command(name = "disprove", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  disprove stress a.cpp -p monkey\n\nExit codes: 0 all passed, 1 something failed, 2 bad usage or input, 3 could not judge, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    Stress(Box<stress::Stress>),
    Shrink(Box<shrink::Shrink>),
    Test(Box<test::Test>),
    Check(Box<check::Check>),
    Solve(Box<solve::Solve>),
    Validate(Box<validate::Validate>),
    Audit(Box<audit::Audit>),
    Export(Box<export::Export>),
    #[command(name = "gen")]
    Generate(Box<generate::Generate>),
    Show(show::Show),
    Diff(Box<diff::Diff>),
    Init(init::Init),
    Import(Box<import::Import>),
    Listen(listen::Listen),
    Problems(problems::Problems),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  disprove completions bash > ~/.local/share/bash-completion/completions/disprove"
    )]
    Completions {
        shell: Shell,
    },
}

/// How a command that ran to its end came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed,
    Failed,
}

impl Status {
    fn and(self, passed: bool) -> Self {
        if passed { self } else { Self::Failed }
    }

    /// A solution that could not be judged outranks a failure, since the results are not complete.
    fn of_solutions(has_failed: bool, not_judged: usize) -> Result<Self> {
        if not_judged > 0 {
            let solutions = counted(not_judged, "solution");
            return Err(Error::Judge(format!(
                "{solutions} could not be judged on this machine"
            )));
        }
        Ok(Self::Passed.and(!has_failed))
    }
}

impl Command {
    fn run(&mut self) -> Result<Status> {
        match self {
            Self::Stress(command) => command.run(),
            Self::Shrink(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Init(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Listen(command) => command.run(),
            Self::Problems(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "disprove", &mut script);
                console::print_raw(&script).map(|()| Status::Passed)
            }
        }
    }
}

/// Builds only the chosen command's arguments, unless help or an error has to show the others.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|_| {
        let mut whole = Cli::command();
        whole.build();
        Cli::from_arg_matches(&whole.get_matches()).unwrap_or_else(|error| error.exit())
    })
}

/// Runs the `disprove` command with this process's arguments.
///
/// Call it first thing in `main`: the program starts copies of itself as helpers.
pub fn run() -> ExitCode {
    if let Some(code) = crate::exec::serve_if_helper() {
        return code;
    }
    let result = parse().command.run();
    if let Err(error) = &result {
        console::error(error);
    }
    ExitCode::from(match result {
        Ok(Status::Passed) => 0,
        Ok(Status::Failed) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Judge(_)) => 3,
        Err(Error::Interrupted) => 130,
    })
}
