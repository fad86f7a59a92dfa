//! Taking problems from the Competitive Companion browser extension.

mod folder;
mod http;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::text::counted;
use crate::base::{Context, Events, Result, interrupt};
use crate::problem::cases::import::{self, Batch};
pub use folder::{Saved, keep_details};
pub use http::Server;
use http::Status;

/// How long `--once` waits for the next problem of a contest. The extension never sends one again.
const CONTEST_PATIENCE: Duration = Duration::from_secs(30);

pub struct ListenOptions<'a> {
    pub out: &'a Path,
    /// Stop after one problem, or one whole contest.
    pub once: bool,
}

/// Gives each problem that arrives a folder, and tells `on_saved` of it.
pub fn listen(
    server: &Server,
    options: &ListenOptions<'_>,
    events: &Events,
    mut on_saved: impl FnMut(&Saved) -> Result<()>,
) -> Result<()> {
    fs::create_dir_all(options.out).or_input(|| options.out.display())?;
    let mut contests = Contests::default();
    let mut last_arrival = Instant::now();
    loop {
        interrupt::check()?;
        let Some(request) = server.next(events) else {
            if options.once && contests.missing() > 0 && last_arrival.elapsed() > CONTEST_PATIENCE {
                let missing = counted(contests.missing(), "problem");
                events.notice(format!("{missing} of the contest never arrived"));
                return Ok(());
            }
            continue;
        };
        let found = match import::read_companion(&request.body) {
            Ok(found) => found,
            Err(cause) => {
                events.notice(format!("refused a request: {cause:.200}"));
                request.answer(Status::BadRequest);
                continue;
            }
        };
        let saved = folder::save(&found, options.out);
        request.answer(match saved {
            Ok(_) => Status::Ok,
            Err(_) => Status::InternalServerError,
        });
        let saved = saved?;
        for remark in found.doubts.iter().chain(&found.left_out) {
            let folder = saved.folder.display();
            events.notice(format!("{folder}, {}: {}", remark.place, remark.text));
        }
        on_saved(&saved)?;
        last_arrival = Instant::now();
        contests.count(found.details.batch);
        if options.once && contests.missing() == 0 {
            return Ok(());
        }
    }
}

/// How many problems of each contest are still to come.
#[derive(Default)]
struct Contests(HashMap<String, u64>);

impl Contests {
    fn count(&mut self, batch: Option<Batch>) {
        if let Some(Batch { id, size }) = batch {
            let left = self.0.entry(id).or_insert(size);
            *left = left.saturating_sub(1);
        }
    }

    fn missing(&self) -> u64 {
        self.0.values().copied().fold(0, u64::saturating_add)
    }
}
