//! One solution's row of the table while its runs come in, in any order.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::Break;
use std::time::Duration;

use super::{Build, Cell, Row, must_fail};
use crate::base::Result;
use crate::base::text::escape_line;
use crate::exec::Start;
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::oracle::Verified;
use crate::problem::cases::Case;
use crate::problem::package::{PackageFormat, Submission};
use crate::problem::scoring::{Outcome, Scoring};
use crate::problem::{Bound, Expectation};

/// How many of a solution's failures are run again for their transcripts.
const TRANSCRIPTS: usize = 3;
/// With no more cases than this, starting a server costs more than it saves.
const TOO_FEW_FOR_WARM: usize = 8;

/// What all the rows of a table share.
pub struct Columns<'a> {
    pub judge: &'a Judge,
    pub scoring: &'a Scoring,
    pub cases: &'a [Case],
    /// Nothing for a case that is invalid or in another shard.
    pub verified: &'a [Option<Verified<'a>>],
    /// The index of each case by its name.
    pub indices: HashMap<&'a str, usize>,
    /// The case with the longest input. It is likely to be the slowest, so it always runs cold.
    pub largest: Option<usize>,
    /// How many failures of a row keep their diff and standard error.
    pub kept_evidence: usize,
    pub keeps_stderr: bool,
}

pub struct Filling<'a> {
    columns: &'a Columns<'a>,
    submission: &'a Submission,
    solution: Solution,
    start: Start,
    cells: Vec<Option<Cell>>,
    with_evidence: BTreeSet<usize>,
    /// A filed solution is spared the cases that its judge would skip after a failure, which saves
    /// most of the timeouts. Nothing for any other solution: it is run on them all.
    skipping: Option<Skipping>,
}

#[derive(Default)]
struct Skipping {
    /// For each case, whether the judge would still run it. Empty until the first failure.
    is_needed: Vec<bool>,
    /// Whether its first timeout ends the row, though the groups would go on.
    stops_at_timeout: bool,
    /// Finding that out means grading the whole row. So after each failure that spared no case,
    /// twice as many failures go by before the next try.
    interval: usize,
    failures: usize,
}

impl Columns<'_> {
    pub fn run(&self, solution: &Solution, case: usize, start: Start) -> Result<Judgement> {
        let verified = self.verified[case].as_ref();
        let case = (self.judge.oracle).open(verified.expect("only valid cases are run"))?;
        let cell = |_| Ok(Some((solution.clone(), case.clone())));
        let judgement = (self.judge).matrix(1, start, cell, |_, it| Ok(Break(it)))?;
        Ok(judgement.expect("the one cell is judged"))
    }
}

impl<'a> Filling<'a> {
    pub fn new(
        columns: &'a Columns<'a>,
        submission: &'a Submission,
        mut solution: Solution,
    ) -> Self {
        let package = columns.judge.problem().package.as_ref();
        // One run then gives the verdict and also shows whether the time limit has its margin.
        if let Some(margins) = package.and_then(|it| it.margins)
            && submission.bounds(Bound::Upper).next().is_some()
        {
            solution.leeway = solution.leeway.max(margins.too_slow);
        }
        // A warm failure is repeated cold, so a warm start only pays where failures are rare.
        let starts_warm = package.is_some()
            && (submission.expectation.as_ref()).is_some_and(|it| !it.demands_failure())
            && solution.gains_from_warm_start()
            && columns.cases.len() > TOO_FEW_FOR_WARM;
        let can_stop = (columns.scoring.root.all().iter()).any(|group| group.stops_at_failure);
        // The format of 2025 stops no group, but its tools do stop. We go on only while that is cheap.
        let stops_at_timeout = package.is_some_and(|it| it.format == PackageFormat::Kattis2025)
            && !columns.scoring.has_points
            && (submission.expectation.as_ref()).is_some_and(Expectation::is_settled_by_timeout);
        let is_spared = stops_at_timeout || can_stop && submission.expectation.is_some();
        Self {
            columns,
            submission,
            solution,
            start: if starts_warm {
                Start::Warm
            } else {
                Start::Cold
            },
            cells: vec![None; columns.cases.len()],
            with_evidence: BTreeSet::new(),
            skipping: is_spared.then(|| Skipping {
                stops_at_timeout,
                ..Skipping::default()
            }),
        }
    }

    /// Whether it is expected to fail, and then to be spared some cases.
    pub fn will_stop(&self) -> bool {
        self.skipping.is_some() && must_fail(self.submission)
    }

    /// What to run on `case` and how, unless the judge would skip it.
    pub fn wanted(&self, case: usize) -> Option<(Solution, Start)> {
        let is_largest = self.columns.largest == Some(case);
        let start = if is_largest { Start::Cold } else { self.start };
        (self.needs(case)).then(|| (self.solution.clone(), start))
    }

    fn needs(&self, case: usize) -> bool {
        (self.skipping.as_ref()).is_none_or(|it| it.is_needed.get(case) != Some(&false))
    }

    fn outcome(&self, case: &str) -> Option<Outcome> {
        let &Cell { verdict, score, .. } = self.cells[*self.columns.indices.get(case)?].as_ref()?;
        Some(Outcome { verdict, score })
    }

    /// For each case, whether grading asks for its outcome, given those that are known.
    fn needed(&self) -> Vec<bool> {
        let is_asked = RefCell::new(vec![false; self.cells.len()]);
        self.columns.scoring.grade(&|name| {
            is_asked.borrow_mut()[*self.columns.indices.get(name)?] = true;
            self.outcome(name)
        });
        let mut is_needed = is_asked.into_inner();
        let is_timeout = |it: &Option<Cell>| {
            it.as_ref()
                .is_some_and(|it| it.verdict == Verdict::TimeLimit)
        };
        if self.skipping.as_ref().is_some_and(|it| it.stops_at_timeout)
            && let Some(first) = self.cells.iter().position(is_timeout)
        {
            is_needed[first + 1..].fill(false);
        }
        is_needed
    }

    pub fn add(&mut self, case: usize, judgement: Judgement) -> Result<()> {
        let (columns, verdict) = (self.columns, judgement.verdict);
        let filed = self.submission.expectation.as_ref();
        let is_expected = filed.is_some_and(|it| it.permits(&columns.cases[case].name, verdict));
        let is_unexpected = verdict.is_failure() && !is_expected;
        self.cells[case] = Some(Cell::of(judgement, is_unexpected, columns.keeps_stderr)?);
        if verdict.is_failure() {
            self.with_evidence.insert(case);
            self.note_failure(verdict);
        }
        // Evidence stays with the first cases, whichever finished first.
        let dropped = if verdict == Verdict::Unchecked && case >= columns.kept_evidence {
            Some(case)
        } else if self.with_evidence.len() > columns.kept_evidence {
            self.with_evidence.pop_last()
        } else {
            None
        };
        if let Some(cell) = dropped.and_then(|case| self.cells[case].as_mut()) {
            cell.evidence = None;
        }
        Ok(())
    }

    fn note_failure(&mut self, verdict: Verdict) {
        let is_due = self.skipping.as_mut().is_some_and(|skipping| {
            skipping.failures += 1;
            skipping.failures >= skipping.interval || verdict == Verdict::TimeLimit
        });
        let is_needed = is_due.then(|| self.needed());
        if let Some((is_needed, skipping)) = is_needed.zip(self.skipping.as_mut()) {
            skipping.interval = match is_needed == skipping.is_needed {
                true => 2 * skipping.failures,
                false => 0,
            };
            (skipping.is_needed, skipping.failures) = (is_needed, 0);
        }
    }

    /// Completes the row. Only with `has_all_cases` can a solution be held to failing somewhere.
    pub fn finish(&mut self, has_all_cases: bool) -> Result<Row> {
        if self.start == Start::Warm {
            self.repeat_slowest_cold()?;
        }
        self.excuse_untrusted();
        self.drop_needless();
        self.add_transcripts()?;
        let grade = self.columns.scoring.grade(&|name| self.outcome(name));
        self.columns.scoring.check_grader()?;
        let judged = self.columns.cases.iter().zip(&self.cells);
        let verdicts =
            judged.filter_map(|(case, cell)| Some((case.name.as_str(), cell.as_ref()?.verdict)));
        let expectation = self.submission.expectation.clone();
        let filed = expectation.as_ref().filter(|_| has_all_cases);
        Ok(Row {
            solution: self.solution.name.clone(),
            unmet: filed.and_then(|filed| filed.unmet(&verdicts.collect::<Vec<_>>(), &grade)),
            expectation,
            grade,
            build: Build::of(&self.solution),
            cells: std::mem::take(&mut self.cells),
        })
    }

    /// A judge starts every run cold, which takes longer. So the slowest warm run is repeated cold if
    /// it might then be the slowest of all, and so are the next while they come near the limit.
    fn repeat_slowest_cold(&mut self) -> Result<()> {
        let cells = self.cells.iter().enumerate();
        let mut passed: Vec<_> = cells
            .filter_map(|(case, cell)| Some((case, cell.as_ref()?)))
            .filter(|(case, cell)| cell.verdict.is_pass() && Some(*case) != self.columns.largest)
            .map(|(case, cell)| (case, cell.usage.cpu))
            .collect();
        passed.sort_by_key(|(_, time)| Reverse(*time));
        let largest = (self.columns.largest).and_then(|case| self.cells[case].as_ref());
        let mut cold_time = largest.map_or(Duration::ZERO, |cell| cell.usage.cpu);
        let limit = self.solution.limits.cpu;
        for (nth, (case, warm_time)) in passed.into_iter().enumerate() {
            let may_be_slowest = nth == 0 && warm_time > cold_time / 2;
            if !may_be_slowest && cold_time < limit / 2 && warm_time < limit / 3 {
                break;
            }
            if self.needs(case) {
                let judgement = self.columns.run(&self.solution, case, Start::Cold)?;
                cold_time = judgement.usage.cpu;
                self.add(case, judgement)?;
            }
        }
        Ok(())
    }

    /// An untrusted case may be invalid, so a failure on it stands only if a trusted case gets the
    /// same verdict.
    fn excuse_untrusted(&mut self) {
        let (oracle, cases) = (&self.columns.judge.oracle, self.columns.cases);
        let judged = self.cells.iter_mut().zip(cases);
        let (doubted, trusted): (Vec<_>, Vec<_>) = judged
            .filter_map(|(cell, case)| Some((cell.as_mut()?, case)))
            .filter(|(cell, _)| cell.verdict.is_failure() && cell.verdict != Verdict::CompileError)
            .partition(|(_, case)| oracle.doubts(case));
        for (cell, case) in doubted {
            if trusted.iter().all(|(it, _)| it.verdict != cell.verdict) {
                cell.detail = format!(
                    "{} on an untrusted case: {}",
                    cell.verdict.words(),
                    cell.detail
                );
                (cell.verdict, cell.is_unexpected) = (Verdict::Unchecked, false);
                (cell.score, cell.evidence) = (None, None);
                oracle.events.notice(format!(
                    "{} fails {}, which may be invalid and does not count; the .untrusted file beside it says why",
                    self.solution.title(),
                    escape_line(case.label())
                ));
            }
        }
    }

    /// Other workers may have run ahead of a failure, and the table must not depend on that.
    fn drop_needless(&mut self) {
        if self.skipping.is_some() && !self.with_evidence.is_empty() {
            for (case, is_needed) in self.needed().into_iter().enumerate() {
                self.cells[case].take_if(|_| !is_needed);
            }
        }
    }

    fn add_transcripts(&mut self) -> Result<()> {
        let judge = self.columns.judge;
        let cells = self.cells.iter_mut().zip(self.columns.verified);
        let cells = cells.filter_map(|(cell, case)| cell.as_mut().zip(case.as_ref()));
        let shown = cells.filter(|(cell, _)| cell.is_unexpected && judge.oracle.has_dialogue());
        for (cell, case) in shown.take(TRANSCRIPTS) {
            if let Some(evidence) = &mut cell.evidence {
                let case = judge.oracle.open(case)?;
                evidence.transcript = judge.transcript(&self.solution, &case, cell.verdict)?;
            }
        }
        Ok(())
    }
}
