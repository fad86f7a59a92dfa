//! Breaking words and lists into lines of a given width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const LIST_GAP: &str = "   ";
/// Longer lines are hard to read, however much room there is.
const MAX_COLUMNS: usize = 140;

pub fn sentence(text: &str, columns: usize) -> Vec<String> {
    let lines = fill(text.split(' '), " ", columns, usize::MAX);
    lines.into_iter().map(|(line, _)| line).collect()
}

/// Items side by side. If they need more than `rows` lines, the last says how many are left out.
pub fn list(items: &[String], columns: usize, rows: usize) -> Vec<String> {
    let mut lines = fill(items.iter().map(String::as_str), LIST_GAP, columns, rows);
    let shown = |lines: &[(String, usize)]| lines.iter().map(|(_, items)| items).sum::<usize>();
    if shown(&lines) < items.len() && lines.pop().is_some() {
        let left_out = items.len() - shown(&lines);
        lines.push((cut(&format!("... and {left_out} more"), columns), 0));
    }
    lines.into_iter().map(|(line, _)| line).collect()
}

/// Up to `rows` lines, each with the number of items in it.
fn fill<'a>(
    items: impl Iterator<Item = &'a str>,
    gap: &str,
    columns: usize,
    rows: usize,
) -> Vec<(String, usize)> {
    let mut lines: Vec<(String, usize)> = Vec::new();
    let (columns, mut width) = (columns.min(MAX_COLUMNS), 0);
    for item in items {
        width += gap.len() + item.width();
        if let Some((line, count)) = lines.last_mut().filter(|_| width <= columns) {
            line.extend([gap, item]);
            *count += 1;
        } else if lines.len() < rows {
            lines.push((cut(item, columns), 1));
            width = item.width();
        } else {
            break;
        }
    }
    lines
}

/// Shortens `text` to `columns`. Dots mark the cut, so that part of a number is not taken for the whole.
fn cut(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mark = ".".repeat(columns.min(3));
    let mut width = mark.len();
    let fits = |character: &char| {
        width += character.width().unwrap_or(0);
        width <= columns
    };
    text.chars().take_while(fits).chain(mark.chars()).collect()
}
