//! Mutation testing: running small faulty variants of a right solution on the cases.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::edits::{Edit, Language, edits};
use super::survivors::SurvivorSearch;
use crate::base::text::{counted, decode, escape_line};
use crate::base::{Blob, Error, Result, workers};
use crate::exec::Start;
use crate::judge::{Judge, Solution, Verdict};
use crate::oracle::TestCase;
use crate::problem::cases::Case;

const MAX_SOURCE: ByteSize = ByteSize::kib(256);
/// After this share of the time no more mutants are built, which leaves the rest for stressing
/// survivors.
const BUILDING_SHARE: f64 = 0.7;

/// A right solution, and the faults that can be put into it.
pub struct Original {
    path: PathBuf,
    text: String,
    edits: Vec<Edit>,
}

pub struct Mutation {
    pub solution: String,
    /// How the solution itself fails, as one escaped line. If it does, there are no mutants.
    pub failure: Option<String>,
    /// In the order of the source.
    pub mutants: Vec<Mutant>,
}

pub struct Mutant {
    pub kind: &'static str,
    /// The line of the edit, counted from one.
    pub line: usize,
    /// The lines that the edit touches, as they were and as they are. Not escaped.
    pub before: String,
    pub after: String,
    pub status: MutantStatus,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MutantStatus {
    /// It fails the case with this name.
    Killed(String, Verdict),
    /// It passes every case, but fails on the new input with this index.
    Gap(usize, Verdict),
    /// It passes every case, and no input was found that it fails on.
    NotDistinguished,
    DoesNotCompile,
    /// The time ran out first.
    NotTried,
}

impl MutantStatus {
    pub fn words(&self) -> &'static str {
        match self {
            Self::Killed(..) => "killed",
            Self::Gap(..) => "gap",
            Self::NotDistinguished => "not distinguished",
            Self::DoesNotCompile => "does not compile",
            Self::NotTried => "not tried",
        }
    }
}

/// A case, with what has been learnt about it for running mutants quickly.
struct TimedCase {
    name: String,
    case: TestCase,
    /// The processor time of the original solution.
    cost: OnceLock<Duration>,
    kills: AtomicU32,
}

impl Original {
    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |cause: &str| Error::Input(format!("{}: {cause}", path.display()));
        let source = Blob::open(path)?;
        let language = path
            .extension()
            .and_then(|extension| Language::of_extension(extension.to_str()?));
        let language = language
            .ok_or_else(|| refuse("--mutate takes a C, C++, Java or Python source file"))?;
        if source.len() > MAX_SOURCE.as_u64() {
            return Err(refuse(&format!(
                "larger than the limit of {MAX_SOURCE} for --mutate"
            )));
        }
        let text = decode(&source.bytes()?).replace("\r\n", "\n");
        let edits = edits(&text, language);
        if edits.is_empty() {
            return Err(refuse(
                "it has no comparison, constant or condition to change",
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            text,
            edits,
        })
    }

    fn mutant(&self, edit: &Edit, status: MutantStatus) -> Mutant {
        let text = &self.text;
        let start = text[..edit.at.start].rfind('\n').map_or(0, |end| end + 1);
        let end = text[edit.at.end..]
            .find('\n')
            .map_or(text.len(), |end| edit.at.end + end);
        let joined = |lines: &str| lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Mutant {
            kind: edit.kind.name(),
            line: text[..start].matches('\n').count() + 1,
            before: joined(&text[start..end]),
            after: joined(
                &[
                    &text[start..edit.at.start],
                    &edit.with,
                    &text[edit.at.end..end],
                ]
                .concat(),
            ),
            status,
        }
    }
}

impl Mutation {
    pub(super) fn of(
        judge: &Judge,
        source: &Original,
        cases: &[Case],
        search: &mut SurvivorSearch<'_>,
        time: Duration,
    ) -> Result<Self> {
        let solution = source.path.display().to_string();
        judge.events().stage(&format!("Judging {solution}"), None);
        // Build it just as the mutants will be. If that way of building fails, it shows here, and not as
        // every mutant failing.
        let original = judge.build_edited(&source.path, &source.text)?;
        let failing = |failure| Self {
            solution: solution.clone(),
            failure: Some(failure),
            mutants: Vec::new(),
        };
        let timed_cases = match time_original(judge, &original, cases)? {
            Ok(timed_cases) => timed_cases,
            Err(failure) => return Ok(failing(failure)),
        };

        let (started, count) = (Instant::now(), source.edits.len());
        judge.events().stage(
            &format!("Trying {}", counted(count, "mutant")),
            Some(count as u64),
        );
        // The time may run out, so the likeliest gaps go first. Reversing the bits of the index spreads
        // each kind over the whole source.
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by_key(|index| (source.edits[*index].kind, index.reverse_bits()));
        let attempt = |&index: &usize| {
            if started.elapsed() > time.mul_f64(BUILDING_SHARE) {
                return Ok((index, MutantStatus::NotTried, None));
            }
            let edit = &source.edits[index];
            let mut mutant = judge.build_edited(&source.path, &edit.applied(&source.text))?;
            mutant.name = format!(
                "a mutant of line {}",
                source.mutant(edit, MutantStatus::NotTried).line
            );
            let status = run_mutant(judge, &mutant, &timed_cases, started + time)?;
            judge.events().advance(1);
            let survivor = (status == MutantStatus::NotDistinguished).then_some(mutant);
            Ok((index, status, survivor))
        };
        let mut tried = workers::map(&order, attempt)?;
        tried.sort_by_key(|(index, ..)| *index);

        let mut mutants: Vec<_> = tried
            .iter()
            .map(|(index, status, _)| source.mutant(&source.edits[*index], status.clone()))
            .collect();
        let (indices, survivors): (Vec<_>, Vec<_>) = tried
            .into_iter()
            .filter_map(|(index, _, survivor)| Some((index, survivor?)))
            .unzip();
        let kills = search.against(&survivors, time.saturating_sub(started.elapsed()))?;
        // If the solution itself fails on a new input, that input says nothing about a mutant.
        if let Some((new_input, verdict)) = search.known_against(&original)? {
            let failure = format!(
                "it passes the cases, but gets {verdict} on new input {}",
                new_input + 1
            );
            return Ok(failing(failure));
        }
        for (index, kill) in indices.into_iter().zip(kills) {
            if let Some((new_input, verdict)) = kill {
                mutants[index].status = MutantStatus::Gap(new_input, verdict);
            }
        }
        Ok(Self {
            solution,
            failure: None,
            mutants,
        })
    }

    pub fn gaps(&self) -> impl Iterator<Item = &Mutant> {
        self.mutants
            .iter()
            .filter(|mutant| matches!(mutant.status, MutantStatus::Gap(..)))
    }
}

/// Runs the original solution on the cases. Returns them with its times, or else says how it fails.
fn time_original(
    judge: &Judge,
    original: &Solution,
    cases: &[Case],
) -> Result<Result<Vec<TimedCase>, String>> {
    if let Err(judgement) = original.program()
        && judgement.verdict == Verdict::CompileError
    {
        return Ok(Err(format!("it does not compile: {}", judgement.detail)));
    }
    let timed_cases = workers::map(cases, |case| match judge.oracle.verify(case)? {
        Ok(verified) => Ok(TimedCase {
            name: case.name.clone(),
            case: judge.oracle.open(&verified)?,
            cost: OnceLock::new(),
            kills: AtomicU32::new(0),
        }),
        Err(invalid) => Err(Error::Input(invalid.in_file(case.label()))),
    })?;
    let failure = judge.matrix(
        timed_cases.len(),
        Start::Cold,
        |index| Ok(Some((original.clone(), timed_cases[index].case.clone()))),
        |index, judgement| {
            let (timed, verdict, detail) =
                (&timed_cases[index], judgement.verdict, judgement.detail);
            timed.cost.get_or_init(|| judgement.usage.cpu);
            let name = escape_line(&timed.name);
            match verdict {
                Verdict::Accepted | Verdict::Unchecked => Ok(Continue(())),
                Verdict::NotJudged => Err(Error::Judge(format!(
                    "cannot judge {}: {detail}",
                    original.name
                ))),
                _ => Ok(Break(format!("it gets {verdict} on {name}: {detail}"))),
            }
        },
    )?;
    Ok(failure.map_or(Ok(timed_cases), Err))
}

/// Runs a mutant until a case kills it. The cases that have killed the most go first, and of those the
/// smallest.
fn run_mutant(
    judge: &Judge,
    mutant: &Solution,
    timed_cases: &[TimedCase],
    deadline: Instant,
) -> Result<MutantStatus> {
    if mutant.program().is_err() {
        return Ok(MutantStatus::DoesNotCompile);
    }
    let mut order: Vec<_> = timed_cases.iter().collect();
    order
        .sort_by_cached_key(|timed| (Reverse(timed.kills.load(Relaxed)), timed.case.input().len()));
    let status = judge.matrix(
        order.len(),
        Start::Cold,
        |index| {
            // Many mutants never end, and waiting out the real limit on each would take most of the time.
            let cost = order[index].cost.get().copied().unwrap_or_default();
            let mut limited = mutant.clone();
            limited.limits.cpu = (cost * 10 + Duration::from_millis(200)).min(mutant.limits.cpu);
            Ok(Some((limited, order[index].case.clone())))
        },
        |index, judgement| {
            Ok(if judgement.verdict.is_failure() {
                order[index].kills.fetch_add(1, Relaxed);
                Break(MutantStatus::Killed(
                    order[index].name.clone(),
                    judgement.verdict,
                ))
            } else if Instant::now() > deadline && index + 1 < order.len() {
                Break(MutantStatus::NotTried)
            } else {
                Continue(())
            })
        },
    )?;
    Ok(status.unwrap_or(MutantStatus::NotDistinguished))
}
