//! `disprove listen`.

use std::path::PathBuf;

use serde_json::json;

use super::{Status, console};
use crate::base::text::{counted, escape_line};
use crate::base::{Result, interrupt};
use crate::commands::listen::{ListenOptions, Saved, Server, listen};

/// Take problems and contests from the Competitive Companion browser extension
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove listen --out contest\n\n\
    Then press the extension's button on a problem's or a contest's page. Each problem gets a folder with \
    its limits and samples, in which `disprove test a.cpp` works.")]
pub struct Listen {
    /// The port on this computer [default: the first free one that the extension sends to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Where to make the problems' folders
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
    /// Print one JSON object for each problem
    #[arg(long)]
    json: bool,
}

impl Listen {
    pub fn run(&self) -> Result<Status> {
        interrupt::catch()?;
        let server = Server::bind(self.port)?;
        console::status(&format!(
            "Listening on localhost:{} for Competitive Companion. Ctrl-C stops.",
            server.port
        ));
        let options = ListenOptions {
            out: &self.out,
            once: self.once,
        };
        listen(&server, &options, &console::events(), |saved| {
            self.report(saved)
        })?;
        Ok(Status::Passed)
    }

    fn report(&self, saved: &Saved) -> Result<()> {
        let folder = saved.folder.strip_prefix(".").unwrap_or(&saved.folder);
        let folder = folder.display().to_string();
        if self.json {
            return console::print_json(json!({
                "folder": folder,
                "title": saved.details.title,
                "url": saved.details.url,
                "samples": saved.samples,
                "interactive": saved.details.is_interactive,
                "new": saved.is_new,
            }));
        }
        let outcome = match (saved.is_new, saved.details.is_interactive) {
            (false, _) => "already there, and left as it is".into(),
            (true, true) => "interactive, so it needs an interactor and cases of yours".into(),
            (true, false) => counted(saved.samples, "sample"),
        };
        console::print(&format!("{}: {outcome}\n", escape_line(folder)))
    }
}
