//! Running small faulty variants of a right solution on the cases.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::edits::{Edit, Language, edits};
use super::witness::Witnesses;
use crate::base::text::{counted, decode, escape_line};
use crate::base::{Blob, Error, Result, workers};
use crate::exec::Start;
use crate::judge::{Judge, Solution, Verdict};
use crate::oracle::TestCase;
use crate::problem::cases::Case;

const MAX_SOURCE: ByteSize = ByteSize::kib(256);
/// The part of the time after which no more mutants are built, so that survivors can be stressed.
const BUILDING_SHARE: f64 = 0.7;

/// A right solution, and the faults that can be put into it.
pub struct Subject {
    path: PathBuf,
    text: String,
    edits: Vec<Edit>,
}

pub struct Mutation {
    pub solution: String,
    /// How the solution itself fails, if it does; there are then no mutants. One escaped line.
    pub flaw: Option<String>,
    /// In the order of the source.
    pub mutants: Vec<Mutant>,
}

pub struct Mutant {
    pub kind: &'static str,
    /// From one.
    pub line: usize,
    /// The lines that the edit touches, as they were and as they are. Not escaped.
    pub before: String,
    pub after: String,
    pub fate: Fate,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    /// By the case of this name.
    Killed(String, Verdict),
    /// It passes every case, and fails on the witness of this index.
    Gap(usize, Verdict),
    /// It passes every case, and no input was found that it fails on.
    NotDistinguished,
    DoesNotCompile,
    /// The time ran out first.
    NotTried,
}

impl Fate {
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

/// A case that is ready to run many times.
struct Trial {
    name: String,
    case: TestCase,
    /// What the original took.
    cost: OnceLock<Duration>,
    kills: AtomicU32,
}

impl Subject {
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

    fn mutant(&self, edit: &Edit, fate: Fate) -> Mutant {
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
            fate,
        }
    }
}

impl Mutation {
    pub(super) fn of(
        judge: &Judge,
        subject: &Subject,
        cases: &[Case],
        witnesses: &mut Witnesses<'_>,
        time: Duration,
    ) -> Result<Self> {
        let solution = subject.path.display().to_string();
        judge.events().stage(&format!("Judging {solution}"), None);
        // Built as the mutants will be, so that they cannot all fail for a reason that it would share.
        let original = judge.build_edited(&subject.path, &subject.text)?;
        let trials = match trials(judge, &original, cases)? {
            Ok(trials) => trials,
            Err(flaw) => {
                return Ok(Self {
                    solution,
                    flaw: Some(flaw),
                    mutants: Vec::new(),
                });
            }
        };

        let (started, count) = (Instant::now(), subject.edits.len());
        judge.events().stage(
            &format!("Trying {}", counted(count, "mutant")),
            Some(count as u64),
        );
        // If the time runs out, the likeliest gaps were tried, and from all over the source.
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by_key(|index| (subject.edits[*index].kind, index.reverse_bits()));
        let attempt = |&index: &usize| {
            if started.elapsed() > time.mul_f64(BUILDING_SHARE) {
                return Ok((index, Fate::NotTried, None));
            }
            let edit = &subject.edits[index];
            let mut mutant = judge.build_edited(&subject.path, &edit.applied(&subject.text))?;
            mutant.name = format!(
                "a mutant of line {}",
                subject.mutant(edit, Fate::NotTried).line
            );
            let fate = fate(judge, &mutant, &trials, started + time)?;
            judge.events().advance(1);
            Ok((
                index,
                fate.clone(),
                (fate == Fate::NotDistinguished).then_some(mutant),
            ))
        };
        let mut tried = workers::map(&order, attempt)?;
        tried.sort_by_key(|(index, ..)| *index);

        let mut mutants: Vec<_> = tried
            .iter()
            .map(|(index, fate, _)| subject.mutant(&subject.edits[*index], fate.clone()))
            .collect();
        let (indices, survivors): (Vec<_>, Vec<_>) = tried
            .into_iter()
            .filter_map(|(index, _, survivor)| Some((index, survivor?)))
            .unzip();
        let proofs = witnesses.against(&survivors, time.saturating_sub(started.elapsed()))?;
        // A witness against the solution itself says nothing about any one mutant.
        if let Some((witness, verdict)) = witnesses.known_against(&original)? {
            let flaw = format!(
                "it passes the cases, but gets {verdict} on new input {}",
                witness + 1
            );
            return Ok(Self {
                solution,
                flaw: Some(flaw),
                mutants: Vec::new(),
            });
        }
        for (index, proof) in indices.into_iter().zip(proofs) {
            if let Some((witness, verdict)) = proof {
                mutants[index].fate = Fate::Gap(witness, verdict);
            }
        }
        Ok(Self {
            solution,
            flaw: None,
            mutants,
        })
    }

    pub fn gaps(&self) -> impl Iterator<Item = &Mutant> {
        self.mutants
            .iter()
            .filter(|mutant| matches!(mutant.fate, Fate::Gap(..)))
    }
}

/// The cases with what the original takes on each, or else how it fails.
fn trials(
    judge: &Judge,
    original: &Solution,
    cases: &[Case],
) -> Result<Result<Vec<Trial>, String>> {
    if let Err(judgement) = original.program()
        && judgement.verdict == Verdict::CompileError
    {
        return Ok(Err(format!("it does not compile: {}", judgement.detail)));
    }
    let trials = workers::map(cases, |case| match judge.oracle.verify(case)? {
        Ok(verified) => Ok(Trial {
            name: case.name.clone(),
            case: judge.oracle.open(&verified)?,
            cost: OnceLock::new(),
            kills: AtomicU32::new(0),
        }),
        Err(invalid) => Err(Error::Input(invalid.in_file(case.label()))),
    })?;
    let flaw = judge.matrix(
        trials.len(),
        Start::Cold,
        |index| Ok(Some((original.clone(), trials[index].case.clone()))),
        |index, judgement| {
            let (trial, verdict, detail) = (&trials[index], judgement.verdict, judgement.detail);
            trial.cost.get_or_init(|| judgement.usage.cpu);
            let name = escape_line(&trial.name);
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
    Ok(flaw.map_or(Ok(trials), Err))
}

/// Runs the cases that have killed the most first, and of those the smallest.
fn fate(judge: &Judge, mutant: &Solution, trials: &[Trial], deadline: Instant) -> Result<Fate> {
    if mutant.program().is_err() {
        return Ok(Fate::DoesNotCompile);
    }
    let mut order: Vec<_> = trials.iter().collect();
    order
        .sort_by_cached_key(|trial| (Reverse(trial.kills.load(Relaxed)), trial.case.input().len()));
    let fate = judge.matrix(
        order.len(),
        Start::Cold,
        |index| {
            // Many mutants never end, and waiting out the real limit on each would take most of the time.
            let cost = order[index].cost.get().copied().unwrap_or_default();
            let mut hurried = mutant.clone();
            hurried.limits.cpu = (cost * 10 + Duration::from_millis(200)).min(mutant.limits.cpu);
            Ok(Some((hurried, order[index].case.clone())))
        },
        |index, judgement| {
            Ok(if judgement.verdict.is_failure() {
                order[index].kills.fetch_add(1, Relaxed);
                Break(Fate::Killed(order[index].name.clone(), judgement.verdict))
            } else if Instant::now() > deadline && index + 1 < order.len() {
                Break(Fate::NotTried)
            } else {
                Continue(())
            })
        },
    )?;
    Ok(fate.unwrap_or(Fate::NotDistinguished))
}
