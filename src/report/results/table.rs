//! Solutions by cases, in whichever layout fits the screen.

use super::failure::failure;
use crate::base::text::{counted, escape_line};
use crate::commands::suite::{Build, Cell, Row, Table};
use crate::judge::Verdict;
use crate::report::phrases::{self, Tone, mebibytes, milliseconds};
use crate::report::terminal::{
    BAD, BOLD, DIM, DOUBTFUL, GOOD, aligned, paragraphs, style_of, styled, width,
};

/// With more cases than this, those that passed get no line of their own.
const LISTED: usize = 60;
/// How many runs are shown in detail for a lone solution, and for a whole table.
const DETAILED_ALONE: usize = 3;
const DETAILED: usize = 8;

/// Styled, escaped and ending in a newline. `columns` is the screen's width.
pub fn table(table: &Table, columns: usize) -> String {
    let mut blocks = vec![match &table.rows[..] {
        [] => return "Nothing falls to this shard.\n".into(),
        [row] => list(table, row),
        _ => side_by_side(table, columns).unwrap_or_else(|| strips(table, columns)),
    }];
    blocks.extend(details(table));
    blocks.extend(passing_stderr(table));
    blocks.push(super::scores::table(table, columns));
    blocks.push(standings(table));
    paragraphs(&blocks)
}

fn measures(cell: &Cell) -> [String; 3] {
    let verdict = styled(style_of(cell.verdict), cell.verdict);
    match cell.verdict {
        Verdict::CompileError | Verdict::NotJudged => [verdict, String::new(), String::new()],
        _ => [
            verdict,
            milliseconds(cell.usage.cpu),
            mebibytes(cell.usage.memory),
        ],
    }
}

/// A line for each case of one solution.
fn list(table: &Table, row: &Row) -> Vec<String> {
    if !matches!(row.build, Build::Ready { .. }) {
        return Vec::new();
    }
    let total = row.judged().count();
    let listed = row
        .judged()
        .filter(|(_, cell)| total <= LISTED || cell.verdict != Verdict::Accepted);
    let line = |(case, cell): (usize, &Cell)| {
        let name = escape_line(&table.cases[case].name);
        [
            &[name][..],
            &measures(cell),
            std::slice::from_ref(&cell.detail),
        ]
        .concat()
    };
    let mut lines = aligned(
        &listed.take(LISTED).map(line).collect::<Vec<_>>(),
        |column| matches!(column, 2 | 3),
    );
    if (1..total).contains(&lines.len()) {
        let rest = counted(total - lines.len(), "more case");
        lines.push(styled(
            DIM,
            format!("{rest}; --json and --html list them all"),
        ));
    }
    lines
}

/// Every run with its time and memory. The columns are the solutions if that fits, or else the cases.
/// `None` if neither does.
fn side_by_side(table: &Table, columns: usize) -> Option<Vec<String>> {
    let is_judged = |case: &usize| table.rows.iter().any(|row| row.cells[*case].is_some());
    let cases: Vec<_> = (0..table.cases.len()).filter(is_judged).collect();
    if cases.len() > LISTED {
        return None;
    }
    let case_names: Vec<_> = cases
        .iter()
        .map(|case| escape_line(&table.cases[*case].name))
        .collect();
    let solutions: Vec<_> = table
        .rows
        .iter()
        .map(|row| escape_line(&row.solution))
        .collect();
    let cell = |row: usize, case: usize| table.rows[row].cells[cases[case]].as_ref();
    let fits = |lines: &Vec<String>| lines.iter().all(|line| width(line) <= columns);
    let by_case = Some(grid(&case_names, &solutions, |case, row| cell(row, case)));
    by_case
        .filter(fits)
        .or_else(|| Some(grid(&solutions, &case_names, cell)).filter(fits))
}

fn grid<'a>(
    down: &[String],
    across: &[String],
    cell: impl Fn(usize, usize) -> Option<&'a Cell>,
) -> Vec<String> {
    let mut lines = vec![vec![String::new()]];
    lines.extend(down.iter().map(|name| vec![name.clone()]));
    for (x, name) in across.iter().enumerate() {
        let cells: Vec<_> = (0..down.len())
            .map(|y| cell(y, x).map(measures).unwrap_or_default().to_vec())
            .collect();
        let column =
            std::iter::once(styled(BOLD, name)).chain(aligned(&cells, |column| column > 0));
        for (line, cell) in lines.iter_mut().zip(column) {
            line.push(format!(" {cell}"));
        }
    }
    aligned(&lines, |_| false)
}

/// The cases' numbers and names, as many to a line as fit.
fn legend(table: &Table, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (number, case) in (1..).zip(&table.cases) {
        let entry = format!(
            "{} {}",
            styled(DIM, format!("{number}:")),
            escape_line(&case.name)
        );
        match lines.last_mut() {
            Some(line) if width(line) + 2 + width(&entry) <= columns => {
                *line += &format!("  {entry}")
            }
            _ => lines.push(entry),
        }
    }
    lines
}

/// A line for each solution and a letter for each case, in as many blocks as the screen needs.
fn strips(table: &Table, columns: usize) -> Vec<String> {
    const GROUP: usize = 10;
    let names: Vec<_> = table
        .rows
        .iter()
        .map(|row| escape_line(&row.solution))
        .collect();
    let room = columns.saturating_sub(names.iter().map(|name| width(name)).max().unwrap_or(0));
    let groups = (room / (GROUP + 2)).max(2);
    let cases: Vec<_> = (0..table.cases.len()).collect();
    let mut lines = Vec::new();
    for block in cases.chunks(groups * GROUP) {
        let is_clean = |row: &Row| {
            block
                .iter()
                .flat_map(|case| &row.cells[*case])
                .all(|cell| cell.verdict == Verdict::Accepted)
        };
        if cases.len() > 4 * groups * GROUP && table.rows.iter().all(is_clean) {
            continue;
        }
        let numbers = block.chunks(GROUP).map(|group| styled(DIM, group[0] + 1));
        let mut rows = vec![
            std::iter::once(styled(DIM, "from case"))
                .chain(numbers)
                .collect::<Vec<_>>(),
        ];
        for (name, row) in names.iter().zip(&table.rows) {
            let letters = block.chunks(GROUP).map(|group| {
                group
                    .iter()
                    .map(|case| letter(row.cells[*case].as_ref()))
                    .collect()
            });
            rows.push(std::iter::once(name.clone()).chain(letters).collect());
        }
        lines.extend(aligned(&rows, |_| false));
    }
    if !lines.is_empty() {
        lines.push(styled(
            DIM,
            ". AC  W WA  T TLE  M MLE  O OLE  R RE  C CE  U UNCHECKED  N NOT_JUDGED",
        ));
    }
    if cases.len() <= LISTED {
        lines.extend(legend(table, columns));
    }
    lines
}

fn letter(cell: Option<&Cell>) -> String {
    match cell.map(|cell| cell.verdict) {
        None => " ".into(),
        Some(Verdict::Accepted) => styled(GOOD, '.'),
        Some(verdict) => styled(style_of(verdict), &verdict.code()[..1]),
    }
}

/// The first runs that went wrong. For a lone solution, also the outputs that nothing could check.
fn details(table: &Table) -> Vec<Vec<String>> {
    let is_alone = table.rows.len() == 1;
    let mut blocks = Vec::new();
    for row in &table.rows {
        let most = if is_alone && matches!(row.build, Build::Ready { .. }) {
            DETAILED_ALONE
        } else {
            1
        };
        let wrong = row.failures().filter(|(_, cell)| cell.is_unexpected);
        let unchecked = row.judged().filter(|(_, cell)| {
            is_alone && cell.verdict == Verdict::Unchecked && cell.evidence.is_some()
        });
        blocks.extend(
            wrong
                .chain(unchecked)
                .take(most)
                .map(|(case, _)| failure(row, case, &table.cases[case])),
        );
    }
    if blocks.len() > DETAILED {
        let rest = counted(blocks.len() - DETAILED, "more failing solution");
        blocks.truncate(DETAILED);
        blocks.push(vec![styled(
            DIM,
            format!("{rest}; --html shows every failure"),
        )]);
    }
    blocks
}

/// What the runs that passed wrote to standard error, where that was asked for.
fn passing_stderr(table: &Table) -> impl Iterator<Item = Vec<String>> {
    table.rows.iter().flat_map(|row| {
        let is_shown = |cell: &Cell| cell.verdict == Verdict::Accepted && cell.evidence.is_some();
        let shown = row.judged().filter(move |(_, cell)| is_shown(cell));
        shown.map(|(case, _)| failure(row, case, &table.cases[case]))
    })
}

/// A line for each solution: its score, its peak time and memory, and a remark.
fn standings(table: &Table) -> Vec<String> {
    let line = |row: &Row| {
        let [time, memory] = match &row.build {
            Build::Ready { limits, .. } => phrases::against(row.peak(), *limits),
            Build::Refused(_) | Build::Unavailable => Default::default(),
        };
        let first = row
            .failures()
            .next()
            .filter(|_| table.rows.len() > 1 && !time.is_empty());
        let first =
            first.map(|(case, _)| format!("first fails {}", escape_line(&table.cases[case].name)));
        let remark = phrases::against_folder(table, row)
            .or(first)
            .unwrap_or_default();
        vec![
            escape_line(&row.solution),
            styled(Tone::of(row.standing()).style(), phrases::score(row)),
            time,
            memory,
            remark,
        ]
    };
    let mut lines = aligned(&table.rows.iter().map(line).collect::<Vec<_>>(), |column| {
        matches!(column, 2 | 3)
    });
    for row in table
        .rows
        .iter()
        .filter(|row| row.failures().next().is_some())
    {
        if let Build::Ready {
            hint: Some(hint), ..
        } = &row.build
        {
            lines.push(format!(
                "{} {}",
                styled(DOUBTFUL, "hint:"),
                escape_line(hint)
            ));
        }
    }
    if table.rows.len() > 1 {
        lines.push(styled(
            if table.has_failure() { BAD } else { GOOD },
            phrases::summary(table),
        ));
    }
    lines
}
