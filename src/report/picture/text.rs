//! A picture for the terminal. It is drawn in ASCII, which has the same width in every locale.
//!
//! Each cell gets its label if those fit, or else one character, or else a block of cells shares one.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::flow;
use crate::base::text::counted;
use crate::problem::drawing::{Drawing, Role, Square};

/// A drawing after the first is left out rather than squeezed into fewer rows than this.
const MIN_ROWS: usize = 6;
/// The glyph of a block that is between a quarter and three quarters walls.
const MIXED: char = '.';

pub fn render(drawings: &[Drawing], columns: usize, rows: usize) -> String {
    let shown = drawings.len().min(rows / MIN_ROWS).max(1);
    let mut lines = Vec::new();
    for (done, drawing) in drawings[..shown].iter().enumerate() {
        if done > 0 {
            lines.push(String::new());
        }
        let share = (rows - lines.len()) / (shown - done);
        lines.extend(fit(drawing, columns, share));
    }
    lines
        .iter()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

/// How cells become characters.
#[derive(Clone, Copy)]
enum Scale {
    Labels {
        width: usize,
    },
    /// Each glyph stands for a block of cells, and is `pitch` characters from the next.
    Glyphs {
        rows: usize,
        cols: usize,
        pitch: usize,
    },
}

/// The lines of one drawing, at the finest scale that fits the box.
fn fit(drawing: &Drawing, columns: usize, rows: usize) -> Vec<String> {
    let mut lines = flow::sentence(&drawing.headline, columns);
    lines.truncate(rows);
    let room = rows - lines.len();
    let across = columns.saturating_sub(gutter(drawing));
    let key = |scale| flow::list(&key(drawing, scale), columns, usize::MAX);
    // The rows left for the grid, between the ruler and the key.
    let room_for_grid = |scale| room.saturating_sub(1 + key(scale).len());

    let width = drawing
        .squares
        .iter()
        .map(|square| square.label.width())
        .max()
        .unwrap_or(1);
    let labels = Scale::Labels { width };
    let scale = if (width + 1) * drawing.cols - 1 <= across && drawing.rows <= room_for_grid(labels)
    {
        Some(labels)
    } else {
        // Without labels, only the list of moves shows their order, so keep room for it.
        let words = flow::list(&drawing.moves, columns, room / 4).len();
        let longest_key = Scale::Glyphs {
            rows: drawing.rows + 1,
            cols: drawing.cols,
            pitch: 1,
        };
        let down = match room_for_grid(Scale::Glyphs {
            rows: 1,
            cols: 1,
            pitch: 1,
        }) {
            down if down >= drawing.rows && across >= drawing.cols => down,
            _ => room_for_grid(longest_key).saturating_sub(words),
        };
        reduced(drawing, across, down)
    };
    if let Some(scale) = scale {
        lines.extend(grid(drawing, scale, across));
        lines.extend(key(scale));
    }
    lines.extend(flow::list(&drawing.moves, columns, rows - lines.len()));
    lines
}

/// The finest scale without labels that fits, if there is any room at all.
fn reduced(drawing: &Drawing, across: usize, down: usize) -> Option<Scale> {
    if across == 0 || down == 0 {
        return None;
    }
    let (rows, cols) = (drawing.rows.div_ceil(down), drawing.cols.div_ceil(across));
    let pitch = if 2 * drawing.cols - 1 <= across { 2 } else { 1 };
    Some(Scale::Glyphs { rows, cols, pitch })
}

/// The width of the rows' numbers and the space after them.
fn gutter(drawing: &Drawing) -> usize {
    drawing.number(drawing.rows - 1).to_string().len() + 2
}

fn key(drawing: &Drawing, scale: Scale) -> Vec<String> {
    let entry = |(sample, meaning): &(Square, String)| match scale {
        Scale::Labels { .. } if sample.label.is_empty() => None,
        Scale::Labels { .. } => Some(format!("{} {meaning}", sample.label)),
        Scale::Glyphs { rows, cols, .. } if rows * cols > 1 && sample.glyph == MIXED => None,
        Scale::Glyphs { .. } => Some(format!("{} {meaning}", sample.glyph)),
    };
    let mut entries: Vec<_> = drawing.key.iter().filter_map(entry).collect();
    if let Scale::Glyphs { rows, cols, .. } = scale
        && rows * cols > 1
    {
        if drawing
            .squares
            .iter()
            .any(|square| square.role == Role::Wall)
        {
            entries.push(format!("{MIXED} mixed"));
        }
        let (rows, cols) = (counted(rows, "row"), counted(cols, "column"));
        entries.push(format!("(a character is {rows} by {cols})"));
    }
    entries
}

/// The ruler and the rows.
fn grid(drawing: &Drawing, scale: Scale, across: usize) -> Vec<String> {
    let (rows, cols, pitch) = match scale {
        Scale::Labels { width } => (1, 1, width + 1),
        Scale::Glyphs { rows, cols, pitch } => (rows, cols, pitch),
    };
    let (dim, gutter) = (Style::new().dimmed(), gutter(drawing));
    let ruler = ruler(drawing, cols, pitch, across);
    let mut lines = vec![format!("{:gutter$}{dim}{ruler}{dim:#}", "")];
    for (index, band) in drawing.squares.chunks(rows * drawing.cols).enumerate() {
        let mut line = format!(
            "{dim}{:>1$}{dim:#}  ",
            drawing.number(index * rows),
            gutter - 2
        );
        for left in (0..drawing.cols).step_by(cols) {
            let (role, text) = match scale {
                Scale::Labels { width } => (band[left].role, label(&band[left], width)),
                Scale::Glyphs {
                    rows: 1, cols: 1, ..
                } => (band[left].role, band[left].glyph.into()),
                Scale::Glyphs { .. } => {
                    let part = left..drawing.cols.min(left + cols);
                    let block = band
                        .chunks(drawing.cols)
                        .flat_map(|line| &line[part.clone()]);
                    let (role, glyph) = summary(&block.collect::<Vec<_>>());
                    (role, glyph.into())
                }
            };
            let (style, padding) = (style(role), pitch - text.width());
            let _ = write!(line, "{style}{text}{style:#}{:padding$}", "");
        }
        lines.push(line);
    }
    lines
}

/// Numbers every column if they fit, else those at round intervals.
fn ruler(drawing: &Drawing, cols: usize, pitch: usize, across: usize) -> String {
    let digits = drawing.number(drawing.cols - 1).to_string().len();
    let needed = (digits + 1).div_ceil(pitch);
    let every = if needed == 1 {
        1
    } else {
        needed.next_multiple_of(5)
    };
    let mut ruler = String::new();
    for place in (0..drawing.cols.div_ceil(cols)).step_by(every) {
        let number = drawing.number(place * cols).to_string();
        if place * pitch + number.len() <= across {
            let _ = write!(ruler, "{:1$}{number}", "", place * pitch - ruler.len());
        }
    }
    ruler
}

/// Walls fill their width, so that they stand out without colour.
fn label(square: &Square, width: usize) -> String {
    match square.label.as_str() {
        "#" => "#".repeat(width),
        label => label.into(),
    }
}

/// The most important square of a block, or else what the block mostly is.
fn summary(block: &[&Square]) -> (Role, char) {
    let important = block
        .iter()
        .max_by_key(|square| square.role)
        .expect("a block has cells");
    if !important.role.is_background() {
        return (important.role, important.glyph);
    }
    let walls = block
        .iter()
        .filter(|square| square.role == Role::Wall)
        .count();
    let shown = match 4 * walls / block.len() {
        0 => block
            .iter()
            .filter(|square| square.role != Role::Wall)
            .max_by_key(|square| square.role),
        1 | 2 => None,
        _ => Some(important),
    };
    match shown {
        None => (Role::Wall, MIXED),
        // Open ground is left blank, which also lets the route stand out.
        Some(square) if square.glyph == MIXED => (square.role, ' '),
        Some(square) => (square.role, square.glyph),
    }
}

fn style(role: Role) -> Style {
    match role {
        Role::Free | Role::Other => Style::new(),
        Role::Wall => Style::new().dimmed(),
        Role::Reached => AnsiColor::Cyan.on_default(),
        Role::Route => AnsiColor::Cyan.on_default().bold(),
        Role::Jump | Role::Landmark => AnsiColor::Yellow.on_default().bold(),
        Role::Missed => AnsiColor::Red.on_default().bold(),
        Role::Goal => AnsiColor::Magenta.on_default().bold(),
        Role::Start => AnsiColor::Green.on_default().bold(),
    }
}
