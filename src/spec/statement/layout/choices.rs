//! The search among the readings that a statement allows.

use super::{FieldId, Layout, fit};
use crate::spec::statement::page::Page;
use std::collections::VecDeque;

/// For one search.
const MAX_READINGS: usize = 700;

/// More than a description may have.
const MAX_FIELDS: usize = 300;

/// How far a search strays from what the words most likely mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Likely,
    Thorough,
    /// Also tries sizes that the statement does not give.
    Guessing,
}

/// One way through the ambiguities of a statement. Option 0 is always the likeliest.
#[derive(Default)]
pub struct Choices {
    picks: Vec<usize>,
    /// How many options each choice had, and the first field that it could change.
    offered: Vec<(usize, FieldId)>,
    /// The first field that the choices being made can change.
    pub(super) first_field: FieldId,
    /// Whether a reading may have sizes that the statement does not give.
    pub(super) may_guess: bool,
}

impl Choices {
    pub(super) fn pick(&mut self, options: usize) -> usize {
        self.offered.push((options, self.first_field));
        self.picks.get(self.offered.len() - 1).copied().unwrap_or(0)
    }

    /// Whether to depart from the likelier reading.
    pub(super) fn departs(&mut self) -> bool {
        self.pick(2) == 1
    }

    pub(super) fn among<T>(&mut self, mut options: Vec<T>) -> Option<T> {
        let at = self.pick(options.len());
        (at < options.len()).then(|| options.swap_remove(at))
    }
}

/// Tries readings in order of how many times they depart from the likeliest. A reading is given up
/// after a few departures in a row that get no further into the samples.
pub(super) fn first_fitting(
    page: &Page,
    search: Search,
    read: impl Fn(&mut Choices) -> Option<Layout>,
) -> Option<Layout> {
    let patience = if search == Search::Likely { 2 } else { 3 };
    let mut queue = VecDeque::from([(Vec::new(), None, 0)]);
    for _ in 0..MAX_READINGS {
        let (picks, best, stalls) = queue.pop_front()?;
        let mut choices = Choices {
            picks,
            may_guess: search == Search::Guessing,
            ..Choices::default()
        };
        let layout =
            read(&mut choices).filter(|layout| (1..MAX_FIELDS).contains(&layout.fields.len()));
        let fitted = layout.map(|layout| fit::fitted(layout, &page.samples, choices.may_guess));
        let (lines, reached) = match fitted {
            Some(Ok(layout)) => return Some(layout),
            Some(Err(misfit)) => (Some(misfit.lines), misfit.fields),
            None => (Some(0), MAX_FIELDS),
        };
        let stalls = if lines > best { 0 } else { stalls + 1 };
        let later = choices.offered.iter().enumerate().skip(choices.picks.len());
        // A choice about lines that the samples never got to cannot mend the misfit.
        let later = later.filter(|(_, (_, first_field))| *first_field <= reached);
        for (at, (options, _)) in later.filter(|_| stalls < patience) {
            for option in (1..*options).take(MAX_READINGS.saturating_sub(queue.len())) {
                let mut picks = choices.picks.clone();
                picks.resize(at, 0);
                picks.push(option);
                queue.push_back((picks, best.max(lines), stalls));
            }
        }
    }
    None
}
