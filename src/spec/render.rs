//! Writing an input as a judge would: single spaces, line feeds and a final newline.

use super::model::{Field, Format, Until};
use super::scope::{Cursor, Step};
use super::types;
use super::value::{Instance, Value};

impl Format {
    pub fn render(&self, instance: &Instance) -> Vec<u8> {
        let mut out = Vec::with_capacity(256);
        Cursor::new(instance).walk(&self.body, &mut |step| match step {
            Step::Field(id, value) => write_field(&self[id], value, &mut out),
            Step::EndRepeat(id) => spaced(&self[id], &mut out, |out| {
                if let Some(Until::Sentinel(words)) = &self.repeat(id).until {
                    out.extend(words.join(" ").bytes());
                }
            }),
            _ => {}
        });
        out
    }
}

pub fn write_field(field: &Field, value: &Value, out: &mut Vec<u8>) {
    spaced(field, out, |out| types::of(&field.kind).write(value, out));
}

/// Puts the separating space and the line feed around what `write` writes. An empty value gets no space.
fn spaced(field: &Field, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    if !field.joins_previous && out.last().is_some_and(|last| *last != b'\n') {
        out.push(b' ');
    }
    let spaced = out.len();
    write(out);
    if out.len() == spaced {
        out.truncate(start);
    }
    if field.ends_line {
        out.push(b'\n');
    }
}
