//! An input as plain numbers that can be changed freely. Drawing it again makes it valid.

use std::ops::Range;

use super::Subject;
use crate::spec::generate::{Class, Guide, Request, Scale};
use crate::spec::model::{Block, FieldId, Span};
use crate::spec::rng::Rng;
use crate::spec::{Instance, Int};

#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    /// For each field, the atoms of each of its values.
    pub columns: Vec<Vec<Vec<Int>>>,
}

/// One atom of a draft.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub field: FieldId,
    pub occurrence: usize,
    pub at: usize,
}

impl Guide for &Draft {
    /// A field that is needed more often than before starts its values again.
    fn atoms(&mut self, request: &Request, _: &mut Rng) -> Option<Vec<Int>> {
        let column = &self.columns[request.field.0];
        Some(column[request.occurrence.checked_rem(column.len())?].clone())
    }
}

impl Draft {
    pub fn of(subject: &Subject, instance: &Instance) -> Self {
        Self {
            columns: subject.format.columns(instance),
        }
    }

    /// The nearest input that meets the description.
    pub fn settle(&self, subject: &Subject, rng: &mut Rng) -> Option<Instance> {
        subject.format.draw_guided(&mut &*self, Scale::UpTo(4), rng)
    }

    /// How many atoms it has.
    pub fn size(&self) -> usize {
        self.columns.iter().flatten().map(Vec::len).sum()
    }

    pub fn get(&self, spot: Spot) -> Option<Int> {
        self.columns[spot.field.0]
            .get(spot.occurrence)?
            .get(spot.at)
            .copied()
    }

    pub fn atom(&mut self, spot: Spot) -> &mut Int {
        &mut self.columns[spot.field.0][spot.occurrence][spot.at]
    }

    pub fn spots(&self, field: FieldId) -> impl Iterator<Item = Spot> + '_ {
        let values = self.columns[field.0].iter().enumerate();
        values.flat_map(move |(occurrence, atoms)| {
            (0..atoms.len()).map(move |at| Spot {
                field,
                occurrence,
                at,
            })
        })
    }

    /// A random atom that decides no size. Each field is as likely as any other.
    pub fn any_spot(&self, subject: &Subject, rng: &mut Rng) -> Option<Spot> {
        let fields = subject.fields(|it| it.holds_values() && !self.columns[it.field.0].is_empty());
        let field = *fields.get(rng.below(fields.len()))?;
        let occurrence = rng.below(self.columns[field.0].len());
        let len = self.columns[field.0][occurrence].len();
        (len > 0).then(|| Spot {
            field,
            occurrence,
            at: rng.below(len),
        })
    }

    /// About the values that the atom can have.
    pub fn span(&self, subject: &Subject, spot: Spot) -> Span {
        let outline = &subject.outlines[spot.field.0];
        let atoms = &self.columns[spot.field.0][spot.occurrence];
        let up_to = |most: Option<&Int>| Span::new(0, most.map_or(0, |most| *most.max(&0)) + 1);
        match (outline.class, outline.bounded_by) {
            (Class::Edges { width }, _) if spot.at % width < 2 => {
                up_to(atoms.chunks(width).flat_map(|edge| &edge[..2]).max())
            }
            (Class::Cell, _) => Span::new(0, 2 * atoms[spot.at].max(0) + 4),
            (_, Some(size)) => {
                let amount = |atoms: &Vec<Int>| match subject.outlines[size.0].class {
                    Class::Size(_) => atoms[0],
                    _ => atoms.len() as Int,
                };
                let most = self.columns[size.0].iter().map(amount).max();
                Span::new(outline.span.low, outline.span.nearest(most.unwrap_or(0)))
            }
            _ => outline.span,
        }
    }

    /// Adds `change` to the size that counts the items of this value of `field`.
    pub fn recount(&mut self, subject: &Subject, field: FieldId, occurrence: usize, change: Int) {
        if let Some(size) = subject.outlines[field.0].counted_by {
            let sizes = &mut self.columns[size.0];
            let at = occurrence.min(sizes.len().saturating_sub(1));
            sizes
                .get_mut(at)
                .into_iter()
                .flatten()
                .for_each(|size| *size += change);
        }
    }

    /// The rounds of all the runs of `repeat`, numbered from the input's start, for each run.
    pub fn rounds(&self, repeat: FieldId) -> Vec<Range<usize>> {
        let ranges = self.columns[repeat.0].iter().scan(0, |end, count| {
            let start = *end;
            *end += count[0].max(0) as usize;
            Some(start..*end)
        });
        ranges.collect()
    }

    /// Which of the values of `field` lie in these rounds of `repeat`. Nothing if it is outside the repeat.
    pub fn within(
        &self,
        subject: &Subject,
        field: FieldId,
        repeat: FieldId,
        rounds: Range<usize>,
    ) -> Option<Range<usize>> {
        let path = &subject.outlines[field.0].path;
        let depth = path.iter().position(|block| block.owner == repeat)?;
        let inward = |place: usize, block: &Block| -> usize {
            let before = self.columns[block.owner.0].iter().take(place);
            match subject.outlines[block.owner.0].class {
                Class::Branch => before.filter(|it| it[0] == block.branch as Int).count(),
                _ => before.map(|count| count[0].max(0) as usize).sum(),
            }
        };
        let [start, end] = [rounds.start, rounds.end].map(|round| {
            let place = path[depth + 1..].iter().fold(round, inward);
            place.min(self.columns[field.0].len())
        });
        Some(start..end)
    }

    /// Replaces the rounds `old` of one run of `repeat` with copies of the rounds `new`.
    pub fn replace_rounds(
        &mut self,
        subject: &Subject,
        repeat: FieldId,
        run: usize,
        old: Range<usize>,
        new: &[usize],
    ) {
        let change = |field: FieldId| {
            let values = |round: &usize| self.within(subject, field, repeat, *round..round + 1);
            let copies =
                (new.iter().filter_map(values)).flat_map(|values| &self.columns[field.0][values]);
            let copies: Vec<_> = copies.cloned().collect();
            Some((
                field,
                self.within(subject, field, repeat, old.clone())?,
                copies,
            ))
        };
        let changes: Vec<_> = subject.format.ids().filter_map(change).collect();
        for (field, values, copies) in changes {
            self.columns[field.0].splice(values, copies);
        }
        let more = new.len() as Int - old.len() as Int;
        self.columns[repeat.0][run][0] += more;
        self.recount(subject, repeat, run, more);
    }
}
