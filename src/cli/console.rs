//! Standard output for results; standard error for progress, notices and errors.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::base::text::{escape_block, escape_line};
use crate::base::{Error, Event, Events, Result};

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clear_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

/// Prints styled text, whose styles are dropped for a pipe or under `NO_COLOR`.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

/// Prints data, such as an answer, exactly as it is.
pub fn print_raw(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

/// Prints `object` with the schema's number as its first field.
pub fn print_json(object: Value) -> Result<()> {
    let mut whole = serde_json::Map::from_iter([("schema".to_owned(), 1.into())]);
    if let Value::Object(fields) = object {
        whole.extend(fields);
    }
    print_raw(format!("{}\n", Value::Object(whole)).as_bytes())
}

/// A reader that has gone, like `head`, changes neither the work nor the exit code.
fn write(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    clear_progress();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Judge(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// The terminal's columns and rows, or those of a usual one.
pub fn screen() -> (usize, usize) {
    terminal_size::terminal_size_of(io::stdout()).map_or((100, 40), |(width, height)| {
        (width.0.into(), height.0.into())
    })
}

pub fn error(error: &Error) {
    clear_progress();
    labelled("error", AnsiColor::Red.on_default(), &error.to_string());
}

/// One plain line on standard error.
pub fn status(text: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", escape_line(text));
}

fn labelled(label: &str, style: Style, text: &str) {
    let style = style.bold();
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        escape_block(text)
    );
}

/// Progress as a bar on a terminal, and as plain lines elsewhere.
pub fn events() -> Events {
    let is_terminal =
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    Events::new(move |event| match event {
        Event::Notice(text) => {
            let say = || labelled("warning", AnsiColor::Yellow.on_default(), text);
            bar().as_ref().map_or_else(say, |bar| bar.suspend(say));
        }
        Event::Stage { label, total } if is_terminal => {
            clear_progress();
            *bar() = Some(progress(label, total));
        }
        Event::Stage { label, .. } => status(label),
        Event::Remark(text) => bar()
            .iter()
            .for_each(|bar| bar.set_prefix(escape_line(text))),
        Event::Advance(steps) => bar().iter().for_each(|bar| bar.inc(steps)),
    })
}

fn progress(label: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{msg} [{bar:30}] {percent}% {elapsed}",
        ),
        None => (
            ProgressBar::new_spinner(),
            "{msg} {spinner} {elapsed} {prefix}",
        ),
    };
    bar.set_style(
        ProgressStyle::with_template(template)
            .expect("the template is valid")
            .progress_chars("=> "),
    );
    bar.set_message(escape_line(label));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
