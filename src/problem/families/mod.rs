//! Drawing a problem's inputs. The built-in problems add families that know their rules, such as a
//! budget that just suffices, which no description of the input could suggest.

mod mazemaker;
mod monkey;
mod robot;

use super::{Builtin, Problem};
use crate::spec::Format;
use crate::spec::generate::mask::Mask;
use crate::spec::generate::{Drawn, Scale, Unmet};
use crate::spec::rng::Rng;

/// An input, and the name of its family.
type Made = (Vec<u8>, String);

impl Problem {
    /// An input under `format`, which is the problem's description or a narrower one.
    pub fn draw(&self, format: &Format, scale: Scale, rng: &mut Rng) -> Result<Drawn, Unmet> {
        const TRIES: usize = 4;
        let builtin = self.builtin().filter(|_| {
            scale != Scale::Least && rng.percent(if scale == Scale::Most { 60 } else { 88 })
        });
        let special = |builtin: Builtin| {
            let (rows, cols) = format.draw_sides(scale, rng)?;
            let (input, family) = match builtin {
                Builtin::Monkey => monkey::draw(rows, cols, rng),
                Builtin::Robot => robot::draw(rows, cols, rng),
                Builtin::MazeMaker => mazemaker::draw(rows, cols, rng),
            };
            Some(Drawn {
                instance: format.read(&input).ok()?,
                family,
            })
        };
        match builtin.into_iter().cycle().take(TRIES).find_map(special) {
            Some(drawn) => Ok(drawn),
            None => format.draw(scale, rng),
        }
    }
}

/// Appends rows of `0` and `1` with spaces between.
fn write_spaced(mask: &Mask, input: &mut Vec<u8>) {
    for row in mask.walls.chunks(mask.cols) {
        input.extend(
            row.iter()
                .flat_map(|is_wall| [b'0' + u8::from(*is_wall), b' ']),
        );
        input.pop();
        input.push(b'\n');
    }
}
