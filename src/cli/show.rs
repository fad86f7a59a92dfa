//! `disprove show`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::flags::{self, ProblemFlag};
use super::{Status, console};
use crate::base::{Error, Result, files};
use crate::oracle::Invalid;
use crate::report::picture;

/// Draw an input's grid; for a built-in problem, with an optimal route
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  disprove show -p robot cases/robot/sample-1.in --svg robot.svg"
)]
pub struct Show {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Also write the picture to this file as an image
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Fit the text into this many columns [default: the terminal's; no limit in a pipe]
    #[arg(long, value_name = "COLUMNS")]
    width: Option<NonZeroUsize>,
    /// Fit the text into this many lines [default: three screens; no limit in a pipe]
    #[arg(long, value_name = "LINES")]
    height: Option<NonZeroUsize>,
}

impl Show {
    pub fn run(&self) -> Result<Status> {
        let problem = self.problem.require()?;
        let format = problem.described()?;
        let (input, name) = flags::read_input(self.file.as_deref())?;
        let input = input.bytes()?;
        let instance = format
            .read(&input)
            .map_err(|flaw| Error::Input(Invalid::from(flaw).in_file(&name)))?;
        let picture = picture::draw(&problem, &input).ok_or_else(|| {
            Error::Input(match picture::cells(format, &instance) {
                0 => format!("{name}: nothing to draw, since the input has no grid"),
                cells => format!(
                    "{name}: {cells} cells are too many to draw; the limit is {}",
                    picture::MAX_CELLS
                ),
            })
        })?;
        if let Some(path) = &self.svg {
            if self
                .file
                .as_ref()
                .is_some_and(|file| is_same_file(file, path))
            {
                return Err(Error::Input(format!(
                    "--svg would replace the input, {name}"
                )));
            }
            files::replace(path, picture.svg().as_bytes())?;
        }
        let (columns, rows) = match console::screen() {
            (columns, rows) if io::stdout().is_terminal() => (columns, 3 * rows),
            _ => (usize::MAX, usize::MAX),
        };
        let or = |given: Option<NonZeroUsize>, default| given.map_or(default, NonZeroUsize::get);
        console::print(&picture.text(or(self.width, columns), or(self.height, rows)))?;
        Ok(Status::Passed)
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
