//! What a search tried. Finding no failure means little without this.

use std::time::Duration;

use bytesize::ByteSize;

use super::StressReport;
use crate::base::text::{counted, escape_line};
use crate::commands::stress::Finding;
use crate::oracle::Authority;
use crate::search::Statistics;
use crate::search::driver::Proposal;

impl StressReport<'_> {
    /// Sentences on how many inputs the search tried, and on the kinds of bug that it could not have
    /// found.
    pub(super) fn summary(&self) -> Vec<String> {
        let Some(statistics) = &self.findings.statistics else {
            return Vec::new();
        };
        let distinct = statistics.distinct().filter(|it| *it < statistics.tried);
        let mut lines = vec![format!(
            "Tried {}{} and {} in {:.1} s, with seed {}.",
            counted(statistics.tried, "generated case"),
            distinct.map_or_else(String::new, |count| format!(" ({count} distinct)")),
            counted(statistics.replayed, "saved one"),
            statistics.time.as_secs_f64(),
            self.findings.seed
        )];
        if statistics.tried > 0 {
            let kinds = match statistics.families.len() {
                0 | 1 => String::new(),
                count => format!(", of {count} kinds"),
            };
            let largest = ByteSize::b(statistics.largest_bytes);
            lines.push(format!("The inputs were up to {largest}{kinds}."));
        }
        lines.extend(self.slowest(statistics));
        if !self.has_reference() {
            let shown = match self.judge.oracle.authority {
                Authority::Peer => "disagreements, crashes",
                _ => "crashes",
            };
            lines.push(format!(
                "With no reference, the answers to generated cases went unchecked: only {shown} and exceeded limits could show. Pass --reference to check them."
            ));
        } else if let unchecked @ 1.. = statistics.unchecked {
            lines.push(format!(
                "{unchecked} were too large for the reference, and could only show a crash or a timeout."
            ));
        }
        let problem = self.judge.problem();
        if problem.has_several_answers && problem.checker.is_none() {
            lines.push("Several answers are right, so wrong ones went unnoticed. Pass --checker to check them.".into());
        }
        if statistics.skipped > 0 {
            lines.push(format!(
                "{} passed over, to leave a slow solution time for small ones; -n runs every case.",
                counted(statistics.skipped, "large case")
            ));
        }
        if statistics.unknown > 0 && self.judge.oracle.may_draw_invalid() {
            lines.push(format!(
                "{} passed over: the reference failed on them, so they may break a rule that `input` lacks.",
                counted(statistics.unknown, "case")
            ));
        } else if statistics.unknown > 0 {
            lines.push(format!(
                "{} passed over: without an answer, they may break `never_answer`. A fast `model` would answer them.",
                counted(statistics.unknown, "large case")
            ));
        }
        if statistics.was_cut_off {
            lines.push("A run was still going well after the time was up, and was stopped without a verdict. It may be a timeout.".into());
        }
        if self.has_survivor() {
            lines.push("That is evidence, not proof; a longer --time tries more.".into());
        }
        lines
    }

    /// For each solution that passed, the input that took it longest, unless even that was quick.
    fn slowest(&self, statistics: &Statistics) -> Vec<String> {
        let extremes = statistics.extremes();
        let line = |(result, slowest): (&Finding, &Option<(Duration, Proposal)>)| {
            let (time, Proposal { case, origin }) =
                slowest.as_ref().filter(|_| result.verdict().is_none())?;
            let percent = Some(100.0 * time.div_duration_f64(result.solution.limits.cpu))
                .filter(|it| *it >= 1.0)?;
            let shape = origin
                .shape()
                .map(|shape| format!(" ({})", escape_line(shape)));
            Some(format!(
                "The slowest input for {} took {:.2} s, {percent:.0}% of the limit: {}{}.",
                result.solution.title(),
                time.as_secs_f64(),
                ByteSize::b(case.input().len()),
                shape.unwrap_or_default()
            ))
        };
        self.findings
            .results
            .iter()
            .zip(&extremes.slowest)
            .filter_map(line)
            .collect()
    }
}
