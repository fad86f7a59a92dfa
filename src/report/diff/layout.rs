//! Choosing and pairing the lines that show a difference, for both the terminal and the page.

use bytesize::ByteSize;
use similar::{Algorithm, DiffTag};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::text::{counted, escape_line};
use crate::compare::{Difference, Excerpt, Line, Mode};

/// About how many rows are shown after the lines of context.
const ROWS: usize = 6;
/// The most columns that a row's text takes.
const WIDTH: usize = 64;

pub struct Layout {
    pub rows: Vec<Row>,
    /// A sentence on what the rows leave out.
    pub left_out: Option<String>,
}

pub struct Row {
    pub side: Side,
    /// The line number, which is left out if both outputs are one line.
    pub number: Option<u64>,
    /// Escaped text: before the difference, the difference, and after it.
    pub parts: [String; 3],
    /// Whether to put carets under the difference. They are needless if the whole row differs.
    pub pointed_at: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Expected,
    Actual,
}

impl Side {
    pub fn label(self) -> &'static str {
        match self {
            Self::Both => "",
            Self::Expected => "expected",
            Self::Actual => "actual",
        }
    }
}

/// A line of each excerpt, by index, to be shown together. A missing or an extra line has no partner.
#[derive(Clone, Copy)]
struct Pairing {
    expected: Option<usize>,
    actual: Option<usize>,
    same: bool,
}

impl Layout {
    pub fn of(difference: &Difference) -> Self {
        let Difference {
            expected, actual, ..
        } = difference;
        let context = match difference.rule.mode {
            Mode::Tokens => &[][..],
            _ if expected.lines.is_empty() => &actual.before,
            _ => &expected.before,
        };
        let mut rows: Vec<_> = context
            .iter()
            .map(|line| Row::plain(Side::Both, line))
            .collect();
        let mut last_shown = [expected, actual].map(|excerpt| {
            excerpt
                .lines
                .first()
                .map_or(excerpt.total_lines, |line| line.number - 1)
        });
        let sides = [(Side::Expected, expected), (Side::Actual, actual)];
        for (step, pairing) in pair(difference).into_iter().enumerate() {
            if rows.len() >= context.len() + ROWS {
                break;
            }
            // After a missing or an extra line, both outputs still get a labelled row.
            let is_labelled = |side| rows.iter().any(|row| row.side == side);
            let is_shared =
                pairing.same && is_labelled(Side::Expected) && is_labelled(Side::Actual);
            for (at, index) in [pairing.expected, pairing.actual].into_iter().enumerate() {
                let (side, excerpt) = sides[at];
                let Some(index) = index else {
                    if step == 0 && excerpt.lines.is_empty() {
                        rows.push(Row::ended(side, excerpt));
                    }
                    continue;
                };
                let line = &excerpt.lines[index];
                last_shown[at] = line.number;
                match side {
                    Side::Actual if is_shared => {}
                    _ if is_shared => rows.push(Row::plain(Side::Both, line)),
                    _ if step == 0 => rows.push(Row::marked(side, excerpt)),
                    _ => rows.push(Row::plain(side, line)),
                }
            }
            if step == 0 && pairing.expected.is_some() && pairing.actual.is_some() {
                let [.., wanted, got] = &mut rows[..] else {
                    continue;
                };
                let is_all_marked = |row: &Row| row.parts[0].is_empty() && row.parts[2].is_empty();
                got.pointed_at = !is_all_marked(wanted) || !is_all_marked(got);
            }
        }
        if expected.total_lines.max(actual.total_lines) <= 1 {
            rows.iter_mut().for_each(|row| row.number = None);
        }
        Self {
            rows,
            left_out: left_out(difference, last_shown),
        }
    }
}

/// Pairs the lines by position or, if the outputs differ in length, by a diff.
fn pair(difference: &Difference) -> Vec<Pairing> {
    let Difference {
        expected,
        actual,
        rule,
        ..
    } = difference;
    // A line that was cut cannot be compared, and in token mode lines mean nothing.
    let comparable = |excerpt: &Excerpt| match rule.mode {
        Mode::Tokens => 0,
        _ => excerpt
            .lines
            .iter()
            .take_while(|line| line.is_whole())
            .count(),
    };
    let is_partial = |excerpt: &Excerpt| comparable(excerpt) < excerpt.lines.len();
    let limit = if is_partial(expected) || is_partial(actual) {
        comparable(expected).min(comparable(actual)).max(1)
    } else {
        usize::MAX
    };
    let [old, new] =
        [expected, actual].map(|excerpt| &excerpt.lines[..limit.min(excerpt.lines.len())]);
    let matches = |wanted: &Line, got: &Line| rule.accepts(&wanted.bytes, &got.bytes);
    let by_position = |old: std::ops::Range<usize>, new: std::ops::Range<usize>| {
        (0..old.len().max(new.len()))
            .map(move |step| (old.clone().nth(step), new.clone().nth(step)))
    };

    let mut indices: Vec<_> = by_position(0..old.len(), 0..new.len()).collect();
    if expected.total_lines != actual.total_lines && limit > 1 {
        let class = |line: &Line| old.iter().position(|wanted| matches(wanted, line));
        let [old, new] = [old, new].map(|lines| lines.iter().map(class).collect::<Vec<_>>());
        let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        if operations
            .first()
            .is_some_and(|first| first.tag() != DiffTag::Equal)
        {
            let pairs = operations
                .iter()
                .flat_map(|step| by_position(step.old_range(), step.new_range()));
            indices = pairs.collect();
        }
    }
    let pairing = |(step, (expected, actual)): (usize, (Option<usize>, Option<usize>))| Pairing {
        expected,
        actual,
        same: step > 0
            && expected
                .zip(actual)
                .is_some_and(|(wanted, got)| matches(&old[wanted], &new[got])),
    };
    indices.into_iter().enumerate().map(pairing).collect()
}

/// A note on what the rows do not show. `last_shown` is the last line number shown of each output.
fn left_out(difference: &Difference, last_shown: [u64; 2]) -> Option<String> {
    let excerpts = [&difference.expected, &difference.actual];
    let mut notes = Vec::new();
    let firsts = excerpts.map(|excerpt| excerpt.lines.first());
    if firsts.iter().flatten().any(|line| line.len > WIDTH as u64) {
        let [expected, actual] = firsts.map(|line| ByteSize(line.map_or(0, |line| line.len)));
        notes.push(format!(
            "part of a long line ({expected} expected, {actual} actual)"
        ));
    }
    let [expected, actual] =
        [0, 1].map(|at| excerpts[at].total_lines.saturating_sub(last_shown[at]));
    if expected + actual > 0 {
        notes.push(format!(
            "{} expected, {actual} actual",
            counted(expected, "more line")
        ));
    }
    (!notes.is_empty()).then(|| format!("left out: {}", notes.join("; ")))
}

impl Row {
    fn new(side: Side, number: Option<u64>, parts: [String; 3]) -> Self {
        Self {
            side,
            number,
            parts,
            pointed_at: false,
        }
    }

    fn plain(side: Side, line: &Line) -> Self {
        let text = keep_start(&escape_line(&line.bytes), WIDTH, line.cut_after);
        Self::new(
            side,
            Some(line.number),
            [text, String::new(), String::new()],
        )
    }

    fn ended(side: Side, excerpt: &Excerpt) -> Self {
        let text = match excerpt.total_lines {
            0 => "(no output)",
            _ => "(end of output)",
        };
        Self::new(side, None, [text, "", ""].map(String::from))
    }

    /// The first line of `excerpt`, shortened around the difference.
    fn marked(side: Side, excerpt: &Excerpt) -> Self {
        let (line, mark) = (&excerpt.lines[0], &excerpt.mark);
        let mut parts = [0..mark.start, mark.clone(), mark.end..line.bytes.len()]
            .map(|part| escape_line(&line.bytes[part]));
        if !line.is_whole() || parts.concat().width() > WIDTH {
            let [before, marked, after] = &parts;
            let before = keep_end(before, WIDTH / 2, line.cut_before);
            let room = WIDTH - before.width();
            parts = if marked.width() >= room || after.is_empty() {
                [
                    before,
                    keep_start(marked, room, line.cut_after || !after.is_empty()),
                    String::new(),
                ]
            } else {
                [
                    before,
                    marked.clone(),
                    keep_start(after, room - marked.width(), line.cut_after),
                ]
            };
        }
        Self::new(side, Some(line.number), parts)
    }
}

fn keep_start(text: &str, width: usize, goes_on: bool) -> String {
    fit(text.chars(), width, goes_on || text.width() > width).collect()
}

fn keep_end(text: &str, width: usize, goes_on: bool) -> String {
    let backwards: Vec<_> =
        fit(text.chars().rev(), width, goes_on || text.width() > width).collect();
    backwards.into_iter().rev().collect()
}

/// The characters that fit in `width` columns, the last of them an ellipsis if the text is `cut`.
fn fit(
    characters: impl Iterator<Item = char>,
    width: usize,
    cut: bool,
) -> impl Iterator<Item = char> {
    let mut used = usize::from(cut);
    let fitting = characters.take_while(move |character| {
        used += character.width().unwrap_or(0);
        used <= width
    });
    fitting.chain(cut.then_some('…'))
}
