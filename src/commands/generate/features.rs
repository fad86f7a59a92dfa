//! What an input is good for, as a set of features that the chosen cases should cover between them.

use crate::base::{Blob, Result};
use crate::compare::identical;
use crate::oracle::{Oracle, TestCase};
use crate::spec::edit::{Cut, CutMode};
use crate::spec::model::{FieldId, Kind, Role, Span};
use crate::spec::{Bound, Format, Instance, Int};

/// Changing an input and solving it again is affordable up to this many bytes, in process and not.
const PROBED_IN_PROCESS: u64 = 1 << 20;
const PROBED: u64 = 1 << 14;
/// A number with at most this many values is a choice, such as a direction, and is tried with each.
const CHOICES: Int = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Tiny,
    Small,
    Medium,
    Large,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Bound(Bound),
    /// Two bounds at once, and an answer other than the commonest. The two may be the same.
    Bounds(Bound, Bound),
    Family(String),
    FamilyAt(String, Class),
    /// Small numbers as they are, and others by sign and number of binary digits.
    Answer(Int),
    Word(Vec<u8>),
    /// The answer changes when this number goes one up or down. Whether the number is at an end of its range.
    Nudge(FieldId, Int, bool),
    /// The answer changes without the first or the last along this axis. Whether the axis has its full length.
    Edge(FieldId, bool, bool),
    /// This number is a limit at its upper bound, and all of it is needed: one less changes the answer.
    Binds(FieldId),
    FamilyBinds(String, FieldId),
    /// How far the answer moves, up to 2, with each other value of this choice. In ascending order.
    /// Ties and near ties between the choices are rare, and are where a shortcut in a solution shows.
    Response(FieldId, Vec<Int>),
}

impl Class {
    /// By the number of digits of its size, against that of the largest input.
    pub fn of(bytes: u64, most: u64) -> Self {
        match bytes {
            _ if 2 * bytes >= most && bytes > 64 => Self::Large,
            ..=64 => Self::Tiny,
            _ if bytes * bytes <= 64 * most => Self::Small,
            _ => Self::Medium,
        }
    }

    pub fn name(self) -> &'static str {
        ["tiny", "small", "medium", "large"][self as usize]
    }
}

impl Feature {
    /// What the first case with it is worth. Each further one is worth a third of the one before.
    pub fn worth(&self) -> u64 {
        match self {
            Self::Bound(_) | Self::Nudge(..) | Self::Edge(..) => 2700,
            Self::Answer(-1..=2) | Self::Response(..) | Self::Binds(_) => 2700,
            Self::Family(_) | Self::FamilyBinds(..) | Self::Answer(_) | Self::Word(_) => 900,
            Self::Bounds(one, other) if one == other => 900,
            Self::FamilyAt(_, Class::Large) => 500,
            Self::Bounds(..) | Self::FamilyAt(..) => 100,
        }
    }
}

/// The answer's first word, if that is an integer.
pub fn number(answer: &Blob) -> Option<Int> {
    str::from_utf8(&answer.head(64).ok()?)
        .ok()?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// The features that do not depend on the other candidates. Unless it `is_thorough`, a large input is not
/// solved again without its edges, since that takes most of the time and a few such inputs are enough.
pub fn of(
    oracle: &Oracle,
    format: Option<&Format>,
    case: &TestCase,
    answer: &Blob,
    is_thorough: bool,
) -> Result<Vec<Feature>> {
    let mut features = vec![match number(answer) {
        Some(small @ -1..=2) => Feature::Answer(small),
        Some(number) => {
            Feature::Answer(number.signum() * Int::from(2 + number.unsigned_abs().ilog2()))
        }
        None => Feature::Word(answer.head(3)?.into_owned()),
    }];
    let (Some(format), Some(instance)) = (format, case.instance()) else {
        return Ok(features);
    };
    features.extend(format.reached(instance).into_iter().map(Feature::Bound));
    let is_in_process = oracle.jury.quickest()?.is_in_process();
    if case.input().len()
        > if is_in_process {
            PROBED_IN_PROCESS
        } else {
            PROBED
        }
    {
        return Ok(features);
    }
    // The answer of a changed input, if that is valid and its answer is another.
    let other_answer = |changed: &Instance| -> Result<Option<Blob>> {
        if let Ok(changed) = format.read(&format.render(changed))
            && let Some(changed) = oracle.drawn(changed)?.valid()
            && let Some(other) = changed.answer()
        {
            return Ok((!identical(other, answer)?).then(|| other.clone()));
        }
        Ok(None)
    };
    for field in format.plain_fields() {
        let (Kind::Scalar(domain), &[value]) = (&format[field].kind, &instance.atoms(field)[..])
        else {
            continue;
        };
        let (span, mut moves) = (domain.span(), Vec::new());
        let is_choice = span.count() <= CHOICES;
        let tried = if is_choice {
            span
        } else {
            span.within(Span::new(value - 1, value + 1))
        };
        for other in (tried.low..=tried.high).filter(|other| *other != value) {
            let mut changed = instance.clone();
            changed.set_atoms(field, &[other]);
            let (step, changed) = (other - value, other_answer(&changed)?);
            if changed.is_some() && step.abs() == 1 {
                features.push(Feature::Nudge(field, step, !span.contains(value - step)));
                features
                    .extend((!is_choice && value == span.high).then_some(Feature::Binds(field)));
            }
            moves.push(
                changed.map_or(0, |changed| match number(&changed).zip(number(answer)) {
                    Some((new, old)) => new.saturating_sub(old).clamp(-2, 2),
                    None => 2,
                }),
            );
        }
        moves.sort_unstable();
        features.extend(is_choice.then_some(Feature::Response(field, moves)));
    }
    if is_thorough || case.input().len() <= PROBED {
        for (feature, changed) in without_edges(format, instance) {
            features.extend(other_answer(&changed)?.map(|_| feature));
        }
    }
    Ok(features)
}

/// The input without the first and without the last along each axis.
fn without_edges(format: &Format, instance: &Instance) -> Vec<(Feature, Instance)> {
    let mut changes = Vec::new();
    for axis in format.axes(instance).into_iter().filter(|axis| {
        axis.place.occurrence == 0 && axis.role != Role::Tests && axis.len > axis.least
    }) {
        let field = axis.place.field;
        let is_full = format[field]
            .kind
            .domain()
            .is_some_and(|domain| domain.span().high == axis.len as Int);
        for start in [0, axis.len - 1] {
            let cut = format.cut(
                instance,
                &[Cut {
                    place: axis.place,
                    start,
                    count: 1,
                    mode: CutMode::Follow,
                }],
            );
            changes.extend(cut.map(|changed| (Feature::Edge(field, start == 0, is_full), changed)));
        }
    }
    changes
}
