//! Styles for the terminal, and aligning styled text by the width that it takes there.

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::judge::Verdict;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

const GAP: &str = "  ";

pub fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Unchecked | Verdict::NotJudged => DOUBTFUL,
        _ => BAD,
    }
}

pub fn width(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// A line for each row. The columns for which `is_number` holds are aligned to the right.
pub fn aligned(rows: &[Vec<String>], is_number: impl Fn(usize) -> bool) -> Vec<String> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(cell).max(*widest);
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .filter(|(_, (_, widest))| **widest > 0);
        let padded = cells.map(|(column, (cell, widest))| {
            let padding = " ".repeat(widest - width(cell));
            if is_number(column) {
                padding + cell
            } else {
                format!("{cell}{padding}")
            }
        });
        padded.collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// The blocks of lines that are not empty, with a blank line between them and a line feed at the end.
pub fn paragraphs(blocks: &[Vec<String>]) -> String {
    let blocks = blocks.iter().filter(|lines| !lines.is_empty());
    let texts: Vec<_> = blocks.map(|lines| lines.join("\n") + "\n").collect();
    texts.join("\n")
}
