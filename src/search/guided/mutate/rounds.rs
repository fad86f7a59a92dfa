//! The mutations that make a test or a query come again.

use super::{MOST_ATOMS, Mutator};
use crate::spec::generate::Class;
use crate::spec::model::{FieldId, Span};

impl Mutator<'_> {
    /// A run of a repeat that has rounds, and those rounds.
    fn any_run(&mut self) -> Option<(FieldId, usize, std::ops::Range<usize>)> {
        let (repeat, run) = self.any_field(|class| class == Class::Repeat)?;
        let rounds = self.draft.rounds(repeat).swap_remove(run);
        (!rounds.is_empty()).then_some((repeat, run, rounds))
    }

    pub(super) fn again(&mut self, times: usize, is_varied: bool) -> Option<()> {
        let (repeat, run, rounds) = self.any_run()?;
        let round = self.rng.between(rounds.start, rounds.end - 1);
        let to = self.rng.pick(&[round + 1, round + 1, rounds.end]);
        let times = self.affordable(times, rounds.len());
        self.draft
            .replace_rounds(self.subject, repeat, run, to..to, &vec![round; times]);
        if is_varied && times > 0 {
            self.vary(repeat, to + times - 1);
        }
        Some(())
    }

    pub(super) fn twice(&mut self, is_varied: bool) -> Option<()> {
        let (repeat, run, rounds) = self
            .any_run()
            .filter(|_| self.draft.size() < MOST_ATOMS / 2)?;
        let doubled: Vec<_> = rounds.clone().flat_map(|round| [round; 2]).collect();
        self.draft
            .replace_rounds(self.subject, repeat, run, rounds.clone(), &doubled);
        for copy in (0..rounds.len()).filter(|_| is_varied) {
            self.vary(repeat, rounds.start + 2 * copy + 1);
        }
        Some(())
    }

    /// Changes one value in a round. A size goes down, which leaves the round before with more to clear.
    fn vary(&mut self, repeat: FieldId, round: usize) -> Option<()> {
        let fields = self.subject.fields(|it| {
            let is_size = matches!(it.class, Class::Size(_));
            let is_content = it.holds_values() && it.class != Class::Branch;
            (is_size || is_content) && it.path.iter().any(|block| block.owner == repeat)
        });
        let field = *fields.get(self.rng.below(fields.len()))?;
        let values = self
            .draft
            .within(self.subject, field, repeat, round..round + 1)?;
        let spots: Vec<_> = self
            .draft
            .spots(field)
            .filter(|spot| values.contains(&spot.occurrence))
            .collect();
        let spot = *spots.get(self.rng.below(spots.len()))?;
        let value = match self.subject.outlines[field.0].class {
            Class::Size(_) => self.draft.get(spot)? - self.rng.pick(&[1, 1, 2]),
            _ => self.other_value(spot, self.draft.span(self.subject, spot))?,
        };
        *self.draft.atom(spot) = Span::WIDEST.nearest(value);
        Some(())
    }
}
