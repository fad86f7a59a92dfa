//! Drawing a grid's walls together with the fields around it, so that they suit one another.
//!
//! The description does not say what its fields mean, so their types are taken as hints. A small number
//! before the grid may be an allowance of jumps or broken walls, cells after it may be the ends of a
//! route, and two lists of signed numbers may be moves. A wrong guess only gives another valid input.

mod mask;
mod moves;
mod patterns;
mod trail;

use super::{Drawer, Scale};
use crate::spec::model::{Domain, Kind, Role};
use crate::spec::outline::{Class, Outline};
use crate::spec::rng::Rng;
use crate::spec::value::{FieldId, Int};
use mask::{Mask, Move, Place, STEPS};
use moves::{MoveLimits, Tour};
use patterns::Pattern;

/// A number that can be greater than this is not taken for an allowance.
const MOST_ALLOWANCE: Int = 1000;
/// Finding what the moves reach takes about cells times moves. They are planned up to this product.
const MOST_TOUR_WORK: usize = 1 << 22;

pub struct Walls {
    pub mask: Mask,
    /// Free cells for a start and a goal, unless those are left to chance.
    pub ends: Vec<Place>,
}

impl Drawer<'_> {
    /// The walls of `grid`. `has_marks` says whether it holds symbols that occur once, such as a start.
    /// Values are planned for the cells and the moves that follow it.
    pub fn walls(&mut self, grid: FieldId, (rows, cols): (usize, usize), has_marks: bool) -> Walls {
        self.planned.clear();
        let format = self.scope.format;
        let stands_on_grid =
            |id: &FieldId| matches!(&format[*id].kind, Kind::Cell(cell) if cell.grid == grid);
        let cells: Vec<_> = format.ids().filter(stands_on_grid).collect();
        let is_planned = rows * cols > 0 && self.scale != Scale::Least && self.rng.percent(88);
        let walls = match self.move_fields(grid).filter(|_| is_planned) {
            Some(fields) => self.tour(&fields, rows, cols),
            None => self.patterned(
                grid,
                rows,
                cols,
                is_planned && (has_marks || !cells.is_empty()),
            ),
        };
        for (cell, (row, col)) in cells.into_iter().zip(&walls.ends) {
            self.plan(cell, vec![*row as Int, *col as Int]);
        }
        walls
    }

    fn patterned(&mut self, grid: FieldId, rows: usize, cols: usize, has_ends: bool) -> Walls {
        let pattern = Pattern::any(rows * cols, self.allowance(grid), self.rng);
        self.note(Some(pattern.name()));
        let mut mask = pattern.draw(rows, cols, self.rng);
        if has_ends || self.rng.percent(20) {
            mask = mask.mirrored(self.rng.flip(), self.rng.flip());
        }
        let ends = match has_ends {
            true => joined_ends(&mut mask, self.rng).into(),
            false => Vec::new(),
        };
        Walls { mask, ends }
    }

    /// The last number before `grid` that decides no size and is never large.
    fn allowance(&self, grid: FieldId) -> Option<usize> {
        let format = self.scope.format;
        let is_allowance = |id: &FieldId| match &format[*id].kind {
            Kind::Scalar(Domain::Int { span, .. }) => {
                format[*id].role == Role::Plain && span.low >= 0 && span.high <= MOST_ALLOWANCE
            }
            _ => false,
        };
        let field = format
            .ids()
            .rev()
            .filter(|id| *id < grid)
            .find(is_allowance)?;
        self.scope.value(field)?.atom()?.try_into().ok()
    }

    /// Two neighbouring lists or columns after `grid` that have one length and may be negative or positive.
    fn move_fields(&self, grid: FieldId) -> Option<[Outline; 2]> {
        let format = self.scope.format;
        let is_signed = |id: usize| matches!(format.fields[id].kind.domain(), Some(Domain::Int { span, .. }) if span.low < 0 && span.high > 0);
        let pairs =
            (grid.0 + 2..format.fields.len()).filter(|id| is_signed(id - 1) && is_signed(*id));
        let mut pairs = pairs.map(|id| [id - 1, id].map(|id| format.outline(FieldId(id))));
        pairs.find(|[downs, rights]| {
            let is_many = match downs.class {
                Class::Number => downs.path.len() > format[grid].path.len(),
                class => class == Class::Items,
            };
            is_many
                && (downs.class, &downs.path, downs.counted_by)
                    == (rights.class, &rights.path, rights.counted_by)
        })
    }

    fn tour(&mut self, [downs, rights]: &[Outline; 2], rows: usize, cols: usize) -> Walls {
        let is_column = downs.class == Class::Number;
        let counted = match downs.path.last() {
            Some(block) if is_column => &self.scope.format.outline(block.owner),
            _ => downs,
        };
        let limits = MoveLimits {
            count: (counted.most_items as usize).min(MOST_TOUR_WORK / (rows * cols)),
            reach: downs.span.high.min(-downs.span.low).min(1 << 30) as usize,
        };
        let tour = Tour::any(rows, cols, limits, self.rng);
        self.note(Some(tour.name));
        if let Some(size) = counted.counted_by.or(is_column.then_some(counted.field)) {
            self.plan(size, vec![tour.moves.len() as Int]);
        }
        let parts: [fn(&Move) -> Int; 2] = [|step| step.0 as Int, |step| step.1 as Int];
        for (field, part) in [downs.field, rights.field].into_iter().zip(parts) {
            let changes = tour.moves.iter().map(part);
            match is_column {
                true => changes.for_each(|change| self.plan(field, vec![change])),
                false => self.plan(field, changes.collect()),
            }
        }
        let goal = tour.mask.reach(tour.start, &tour.moves).pop();
        Walls {
            ends: [tour.start].into_iter().chain(goal).collect(),
            mask: tour.mask,
        }
    }
}

/// Two cells that steps lead between: the same, near, random or as far apart as they can be.
fn joined_ends(mask: &mut Mask, rng: &mut Rng) -> [Place; 2] {
    // The largest of a few regions, since a dense grid has many of one cell.
    let places = [(); 3].map(|()| mask.any_place(rng));
    if places.iter().all(|place| mask.is_wall(*place)) {
        mask.set(places[0], false);
    }
    let free = places.into_iter().filter(|place| !mask.is_wall(*place));
    let regions = free.map(|place| mask.reach(place, &STEPS));
    let region = regions
        .max_by_key(Vec::len)
        .expect("one of the places is free");
    let (first, any, far) = (region[0], rng.pick(&region), region[region.len() - 1]);
    match rng.below(20) {
        0 => [any, any],
        1 => [first, rng.pick(&region[..region.len().min(12)])],
        2..10 => [far, mask.reach(far, &STEPS).pop().unwrap_or(far)],
        10..13 => [first, far],
        13..15 => [far, any],
        _ => [first, any],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Format;

    /// Of 200 inputs, how many have a route from `start` to `goal`. `moves` gets the fields `dr` and `dc`.
    fn joined(rest: &str, moves: fn(Vec<Move>) -> Vec<Move>) -> usize {
        let grid = "g: grid(12, 12, \"#.\")\nstart: cell(g, on = \".\"), goal: cell(g, on = \".\")";
        let format = Format::parse(&format!("{grid}\n{rest}")).unwrap();
        let has_route = |index: &u64| {
            let drawn = format.draw(Scale::Full, &mut Rng::new(1, *index)).unwrap();
            let instance = format.read(&format.render(&drawn.instance)).unwrap();
            let atoms = |name| {
                format
                    .named(name)
                    .map_or(Vec::new(), |id| instance.atoms(id))
            };
            let [start, goal] = ["start", "goal"]
                .map(atoms)
                .map(|it| (it[0] as usize, it[1] as usize));
            let listed = atoms("dr").into_iter().zip(atoms("dc"));
            let moves = moves(
                listed
                    .map(|(down, right)| (down as isize, right as isize))
                    .collect(),
            );
            let cells = atoms("g");
            let mask = Mask::from_fn(12, 12, |(row, col)| cells[12 * row + col] == 0);
            start != goal && mask.reach(start, &moves).contains(&goal)
        };
        (0..200).filter(has_route).count()
    }

    #[test]
    fn the_ends_of_a_route_are_mostly_joined_by_steps_or_by_the_listed_moves() {
        assert!(joined("", |_| STEPS.to_vec()) > 120);
        for moves in [
            "k: int(1, 9)\ndr: list(k, int(-99, 99))\ndc: list(k, int(-99, 99))",
            "k: int(1, 9)\nrepeat k { dr: int(-99, 99), dc: int(-99, 99) }",
        ] {
            assert!(joined(moves, |listed| listed) > 80, "{moves}");
        }
    }
}
