//! The pieces that pages are made of. Each escapes what it is given.

use maud::{Markup, PreEscaped, html};

use crate::base::Blob;
use crate::base::text::escape_line;
use crate::commands::suite::Evidence;
use crate::compare::Difference;
use crate::exec::{Limits, Usage};
use crate::judge::Verdict;
use crate::problem::Problem;
use crate::report::diff::{Layout, Side};
use crate::report::excerpt;
use crate::report::picture;

/// Of a longer input only the start is shown, since nobody would copy it from a page.
const INPUT_LINES: usize = 100;
const EXCERPT_LINES: usize = 20;
/// The largest input that is drawn, and the most that all of a page's pictures may take.
const MAX_DRAWN: u64 = 1 << 20;
const PICTURE_BYTES: usize = 12 << 20;

pub fn verdict(verdict: Verdict) -> Markup {
    html! { span class={ "verdict " (verdict.code()) } title=(verdict.words()) { (verdict.code()) } }
}

/// A bar that is full when `share` is 1, and red beyond that.
pub fn meter(share: f64) -> Markup {
    let percent = (100.0 * share).clamp(0.0, 100.0).round();
    html! { span.meter.over[share > 1.0] { i style={ "width:" (percent) "%" } {} } }
}

/// The shares of the time and the memory limit.
pub fn shares(usage: Usage, limits: Limits) -> [f64; 2] {
    [
        usage.cpu.div_duration_f64(limits.cpu),
        usage.memory.as_mib() / limits.memory.as_mib(),
    ]
}

/// Lines that are already escaped for a terminal, under a small heading.
pub fn titled(title: &str, lines: &[String]) -> Markup {
    html! {
        h4 { (title) }
        // HTML drops a line feed straight after `<pre>`, so an extra one keeps an empty first line.
        @if lines.is_empty() { p.faint { "none" } } @else { pre { "\n" (lines.join("\n")) } }
    }
}

fn difference(difference: &Difference) -> Markup {
    let layout = Layout::of(difference);
    html! {
        table.diff {
            @for row in &layout.rows {
                @let [before, marked, after] = &row.parts;
                tr class=[(row.side != Side::Both).then(|| row.side.label())] {
                    th { (row.side.label()) }
                    td.number { @if let Some(number) = row.number { (number) } }
                    td { (before) @if !marked.is_empty() { mark { (marked) } } (after) }
                }
            }
        }
        @if let Some(note) = &layout.left_out { p.faint { (note) } }
    }
}

/// The diff, or the output beside the start of `answer`, and the end of standard error.
pub fn evidence(evidence: &Evidence, answer: Option<&[u8]>) -> Markup {
    html! {
        @if let Some(found) = &evidence.difference { (difference(found)) }
        @if let Some(transcript) = &evidence.transcript {
            (titled("Transcript (> from the solution, < to it)", &excerpt::transcript(transcript, INPUT_LINES)))
        } @else if let Some(output) = &evidence.output {
            @if let Some(answer) = answer { (titled("The jury's answer", &excerpt::head(answer, EXCERPT_LINES))) }
            (titled("Output", &excerpt::head(output, EXCERPT_LINES)))
        }
        @if !evidence.stderr.trim_ascii().is_empty() {
            (titled("Standard error", &excerpt::tail(&evidence.stderr, EXCERPT_LINES)))
        }
    }
}

/// What a compiler said, under the solution's name.
pub fn refusal(solution: &str, message: &[u8]) -> Markup {
    html! {
        p { (verdict(Verdict::CompileError)) " " b { (escape_line(solution)) } }
        (titled("The compiler", &excerpt::head(message, 2 * EXCERPT_LINES)))
    }
}

/// Shows the inputs of one page, and stops drawing pictures before the page gets too large to open.
pub struct Inputs<'a> {
    problem: &'a Problem,
    room: usize,
}

impl<'a> Inputs<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self {
            problem,
            room: PICTURE_BYTES,
        }
    }

    /// The input as text, beside its picture if it has one.
    pub fn show(&mut self, input: &Blob) -> Markup {
        let bytes = (input.len() <= MAX_DRAWN)
            .then(|| input.bytes().ok())
            .flatten();
        let drawn = bytes
            .filter(|_| self.room > 0)
            .and_then(|bytes| picture::draw(self.problem, &bytes));
        let svg = drawn.map(|picture| picture.svg());
        let is_left_out = self.room == 0;
        self.room = self
            .room
            .saturating_sub(svg.as_ref().map_or(0, String::len));
        html! {
            div.beside {
                div {
                    @if let Some(lines) = excerpt::whole(input, INPUT_LINES) {
                        h4 { "Input" }
                        pre.input { "\n" (lines.join("\n")) "\n" }
                    } @else {
                        @let start = input.head(1 << 13).unwrap_or_default();
                        (titled(&format!("The start of the input ({} in all)", bytesize::ByteSize(input.len())), &excerpt::head(&start, 8)))
                    }
                }
                @if let Some(svg) = svg { div { (PreEscaped(svg)) } }
                @if is_left_out { p.faint { "The page has no room for more pictures; " code { "disprove show" } " draws this one." } }
            }
        }
    }
}
