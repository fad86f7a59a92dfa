//! What the generator families of the built-in problems share. A family knows its problem's rules,
//! such as a budget that just suffices, which no description of the input could suggest.

use crate::spec::generate::mask::Mask;

/// An input, and the name of its family.
pub type Made = (Vec<u8>, String);

/// Appends rows of `0` and `1` with spaces between.
pub fn write_spaced(mask: &Mask, input: &mut Vec<u8>) {
    for row in mask.walls.chunks(mask.cols) {
        input.extend(
            row.iter()
                .flat_map(|is_wall| [b'0' + u8::from(*is_wall), b' ']),
        );
        input.pop();
        input.push(b'\n');
    }
}
