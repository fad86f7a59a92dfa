//! The page of solutions by cases, with every failure.

use maud::{Markup, html};

use super::blocks::{self, Inputs};
use crate::base::text::{counted, escape_line};
use crate::commands::suite::{Build, Cell, Row, Table};
use crate::judge::Verdict;
use crate::problem::Problem;
use crate::report::excerpt;
use crate::report::phrases::{self, Tone, mebibytes, milliseconds};
use crate::report::results::scores;

/// Up to this many solutions each get a wide column. With more, each gets a row.
const FEW: usize = 6;

pub fn table_page(problem: &Problem, table: &Table) -> String {
    let is_judged = |case: &usize| table.rows.iter().any(|row| row.cells[*case].is_some());
    let cases: Vec<_> = (0..table.cases.len()).filter(is_judged).collect();
    let body = html! {
        p class=(if table.has_failure() { "bad" } else { "good" }) {
            (phrases::summary(table)) ", on " (counted(cases.len(), "case")) "."
        }
        (matrix(table, &cases))
        @if table.has_points { h2 { "Scores" } (score_table(table)) }
        h2 { "Solutions" }
        (standings(table))
        (failures(problem, table, &cases))
    };
    super::page(&format!("{}: test results", problem.title), body)
}

/// The id of a failure's details. It is made of numbers, so that no file name gets into a link.
fn anchor(table: &Table, row: usize, case: usize) -> String {
    match table.rows[row].build {
        Build::Ready { .. } => format!("run-{row}-{case}"),
        Build::Refused(_) | Build::Unavailable => format!("build-{row}"),
    }
}

pub fn matrix(table: &Table, cases: &[usize]) -> Markup {
    let is_wide = table.rows.len() > FEW;
    let solutions: Vec<_> = table
        .rows
        .iter()
        .map(|row| escape_line(&row.solution))
        .enumerate()
        .collect();
    let cases: Vec<_> = cases
        .iter()
        .map(|case| (*case, escape_line(&table.cases[*case].name)))
        .collect();
    let (down, across) = if is_wide {
        (&solutions, &cases)
    } else {
        (&cases, &solutions)
    };
    html! {
        div.scroll {
            table.matrix.wide[is_wide] {
                thead { tr { td {} @for (_, name) in across { th scope="col" title=(name) { span { (name) } } } } }
                tbody {
                    @for (y, name) in down {
                        tr {
                            th scope="row" title=(name) { (name) }
                            @for (x, _) in across {
                                @if is_wide { (square(table, *y, *x, true)) } @else { (square(table, *x, *y, false)) }
                            }
                        }
                    }
                }
            }
        }
        p.faint {
            @if is_wide { "The number is processor time in milliseconds. " }
            "The upper bar is time against its limit, and the lower one memory. A failure links to its details."
        }
    }
}

fn square(table: &Table, row: usize, case: usize, is_small: bool) -> Markup {
    let Some(cell) = &table.rows[row].cells[case] else {
        return html! { td {} };
    };
    let mut tip = cell.verdict.words().to_owned();
    let content = html! {
        (if is_small && cell.verdict == Verdict::Unchecked { "?" } else { cell.verdict.code() })
        @if let Build::Ready { limits, .. } = table.rows[row].build {
            small {
                @if is_small { (cell.usage.cpu.as_millis()) }
                @else { (milliseconds(cell.usage.cpu)) ", " (mebibytes(cell.usage.memory)) }
            }
            @for share in blocks::shares(cell.usage, limits) { (blocks::meter(share)) }
        }
    };
    if let Build::Ready { limits, .. } = table.rows[row].build {
        tip = format!("{tip}; {}", phrases::against(cell.usage, limits).join("; "));
    }
    html! {
        td class=(cell.verdict.code()) title=(tip) {
            @if cell.verdict.is_failure() { a href={ "#" (anchor(table, row, case)) } { (content) } } @else { div { (content) } }
        }
    }
}

fn score_table(table: &Table) -> Markup {
    html! {
        div.scroll {
            table.list {
                thead { tr {
                    th { "Solution" }
                    @for group in table.groups() {
                        th { (escape_line(&group.name)) @if let Some(points) = group.points { " (" (scores::number(points)) ")" } }
                    }
                    th { "Total" }
                } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            th scope="row" { (escape_line(&row.solution)) }
                            @for group in row.grade.columns() { td { (scores::explained(group)) } }
                            td { b { (scores::out_of(&row.grade)) } }
                        }
                    }
                }
            }
        }
    }
}

fn standings(table: &Table) -> Markup {
    html! {
        div.scroll {
            table.list {
                thead { tr { th { "Solution" } th { "Result" } th { "Most time" } th { "Most memory" } th {} } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            th scope="row" { (escape_line(&row.solution)) }
                            td class=(Tone::of(row.standing()).class()) { (phrases::score(row)) }
                            @if let Build::Ready { limits, .. } = row.build {
                                @for (share, text) in blocks::shares(row.peak(), limits).into_iter().zip(phrases::against(row.peak(), limits)) {
                                    td { (blocks::meter(share)) (text) }
                                }
                            } @else { td {} td {} }
                            td { @if let Some(remark) = phrases::against_folder(table, row) { (remark) } }
                        }
                    }
                }
            }
        }
    }
}

/// The details of every failure, grouped by case so that each input and picture appears once.
pub fn failures(problem: &Problem, table: &Table, cases: &[usize]) -> Markup {
    let mut inputs = Inputs::of(problem);
    let failures_on = |case: usize| -> Vec<(usize, &Cell)> {
        let built = table
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| matches!(row.build, Build::Ready { .. }));
        let cells = built.filter_map(|(index, row)| Some((index, row.cells[case].as_ref()?)));
        cells
            .filter(|(_, cell)| cell.verdict.is_failure())
            .collect()
    };
    html! {
        @if table.rows.iter().any(|row| row.failures().next().is_some()) { h2 { "Failures" } }
        @for (index, row) in table.rows.iter().enumerate() {
            @if let Build::Refused(message) = &row.build {
                section.case id=(anchor(table, index, 0)) { (blocks::refusal(&row.solution, message.as_bytes())) }
            }
        }
        @for &index in cases {
            @let (case, failed) = (&table.cases[index], failures_on(index));
            @if !failed.is_empty() {
                section.case {
                    h3 { (escape_line(&case.name)) " " span.faint { (escape_line(case.label())) } }
                    @let has_evidence = failed.iter().any(|(_, cell)| cell.evidence.is_some());
                    @if let Some(input) = has_evidence.then(|| case.input.open().ok()).flatten() { (inputs.show(&input)) }
                    @let answer = case.answer.as_ref().filter(|_| has_evidence).and_then(excerpt::start_of);
                    div.runs {
                        @for (row, cell) in failed {
                            div.run id=(anchor(table, row, index)) { (run(&table.rows[row], cell, answer.as_deref())) }
                        }
                    }
                }
            }
        }
    }
}

fn run(row: &Row, cell: &Cell, answer: Option<&[u8]>) -> Markup {
    html! {
        p { (blocks::verdict(cell.verdict)) " " b { (escape_line(&row.solution)) } @if !cell.is_unexpected { span.faint { " as expected" } } }
        p { (cell.detail) }
        @if let Some(evidence) = &cell.evidence { (blocks::evidence(evidence, answer)) }
        @if let Build::Ready { limits, hint } = &row.build {
            @if let Some(hint) = hint { p.doubtful { "Hint: " (escape_line(hint)) } }
            p.faint { (phrases::against(cell.usage, *limits).join(", ")) }
        }
    }
}
