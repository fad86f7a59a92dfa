//! The layout that a format block draws, with dots for the items and lines that it leaves out.

use super::forms::Form;
use super::{Choices, Count, Field, INDEX, Layout, Node, Repeat, Slot, extent, span};
use crate::spec::statement::formula::{self, Expr, Piece, Var};
use crate::spec::statement::page::{Block, MATH, MATH_END, Page, unmarked};
use crate::spec::statement::phrases::Cue;

/// The most lines in one round of a repeat.
const MAX_PERIOD: usize = 4;
const MAX_LINES: usize = 100;

/// A line of a block. A line of dots has no values.
pub struct Row {
    values: Vec<Expr>,
    source: String,
}

/// The rows of each format block, or none if one is not a format.
pub fn parse(page: &Page) -> Vec<Vec<Row>> {
    let blocks = page
        .input
        .iter()
        .filter(|block| matches!(block, Block::Pre(_)));
    let rows = |block: &Block| {
        let lines = block
            .text()
            .lines()
            .filter(|line| !unmarked(line).is_empty());
        let mut rows: Vec<Row> = lines.take(MAX_LINES).map(row).collect::<Option<_>>()?;
        rows.dedup_by(|next, row| next.values.is_empty() && row.values.is_empty());
        Some(rows)
    };
    blocks.map_while(rows).collect()
}

fn row(line: &str) -> Option<Row> {
    let text = format!("{MATH}{}", line.replace([MATH, MATH_END], ""));
    let mut values: Vec<Expr> = Vec::new();
    let mut is_joined = true;
    for placed in formula::pieces(&text.chars().take(500).collect::<Vec<_>>()) {
        let value = match placed.piece {
            Piece::Value(
                value @ (Expr::Var(_) | Expr::Sequence { .. } | Expr::Int(_) | Expr::Literal(_)),
            ) => value,
            Piece::Sign('…' | '⋮' | ':' | '.' | '︙' | '・' | '×') if values.is_empty() => {
                continue;
            }
            _ => return None,
        };
        is_joined &= values.is_empty() || !placed.after_space;
        values.push(value);
    }
    // `a_{1,1} a_{1,2} a_{1,3}` is a list, though it has no dots.
    if let [Expr::Var(first), _, .., Expr::Var(last)] = values.as_slice()
        && (is_joined
            || values.len() > 8
            || first.indices.len() > 1
            || first.indices == [Expr::Int(11)])
        && values.iter().all(|value| base(value) == first.base)
        && extent(first, last).is_some_and(|(_, length)| length == Expr::Int(values.len() as i128))
    {
        values = vec![Expr::Sequence {
            first: first.clone(),
            last: last.clone(),
            is_joined,
        }];
    }
    Some(Row {
        values,
        source: unmarked(line),
    })
}

fn base(value: &Expr) -> &str {
    value.vars().first().map_or("", |var| &var.base)
}

impl Row {
    fn bases(&self) -> Vec<&str> {
        let mut bases: Vec<_> = self.values.iter().map(base).collect();
        bases.dedup();
        bases
    }

    fn is_like(&self, other: &Self) -> bool {
        self.indexed().is_some() && other.indexed().is_some() && self.bases() == other.bases()
    }

    fn indexed(&self) -> Option<&Var> {
        self.values.iter().find_map(|value| match value {
            Expr::Var(var) | Expr::Sequence { first: var, .. } => {
                (!var.indices.is_empty()).then_some(var)
            }
            _ => None,
        })
    }

    /// The number of the row's round, which is the first or the last of its indices.
    fn index(&self, is_last: bool) -> Option<Expr> {
        let var = self.indexed()?;
        let index = if is_last {
            var.indices.last()?
        } else {
            &var.indices[0]
        };
        let is_list = matches!(self.values[0], Expr::Sequence { .. });
        Some(match index {
            // In `a_{21}`, the final 1 is the column.
            Expr::Int(both @ 10..) if is_list && var.indices.len() == 1 => Expr::Int(both / 10),
            index => index.clone(),
        })
    }

    /// Whether it stands for lines that are drawn elsewhere, as `query_1` does.
    fn is_placeholder(&self) -> bool {
        matches!(self.values.as_slice(), [Expr::Var(var)] if var.base.len() > 2 || var.base == "Q")
    }
}

/// The length and the period of the repeat that starts at the first row.
fn repeat_at(rows: &[Row]) -> Option<(usize, usize)> {
    (1..=MAX_PERIOD).find_map(|period| {
        let round = rows.get(..period)?;
        let (mut length, mut rounds, mut has_dots) = (0, 0, false);
        loop {
            let next = rows.get(length..length + period);
            if next.is_some_and(|next| next.iter().zip(round).all(|(row, like)| row.is_like(like)))
            {
                length += period;
                rounds += 1;
            } else if rounds > 0
                && !has_dots
                && rows.get(length).is_some_and(|row| row.values.is_empty())
            {
                length += 1;
                has_dots = true;
            } else {
                break;
            }
        }
        let has_list = round[0]
            .values
            .iter()
            .any(|value| matches!(value, Expr::Sequence { .. }));
        let is_numbered = || rows[length - period].index(false) == Some(Expr::Int(rounds));
        let is_repeat = rounds > 1 && (has_dots || ((rounds > 2 || has_list) && is_numbered()));
        (is_repeat && !rows[length - 1].values.is_empty()).then_some((length, period))
    })
}

struct Builder<'a> {
    layout: Layout,
    /// The blocks that are still to be used.
    blocks: &'a [Vec<Row>],
    forms: &'a [Vec<Form>],
    choices: &'a mut Choices,
}

pub fn layout(blocks: &[Vec<Row>], forms: &[Vec<Form>], choices: &mut Choices) -> Option<Layout> {
    let (first, blocks) = blocks.split_first()?;
    let mut builder = Builder {
        layout: Layout::default(),
        blocks,
        forms,
        choices,
    };
    let mut body = builder.nodes(first)?;
    // A further block with no placeholder is a test case, or a query.
    if !builder.blocks.is_empty() && !builder.choices.departs() {
        let count = builder
            .layout
            .fields
            .iter()
            .rfind(|field| field.length.is_none())?;
        let count = Count::Of(Expr::name(&count.name));
        body.push(Repeat::tests(count, builder.drawn_elsewhere()?));
    }
    Some(Layout {
        body,
        ..builder.layout
    })
}

impl Builder<'_> {
    fn nodes(&mut self, mut rows: &[Row]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(row) = rows.first() {
            let Some((length, period)) = repeat_at(rows) else {
                nodes.push(self.line(row, None)?);
                rows = &rows[1..];
                continue;
            };
            let last = &rows[length - period..length];
            let by_last_index = row.index(false) == last[0].index(false);
            let (from, to) = (row.index(by_last_index)?, last[0].index(by_last_index)?);
            // Authors write `case_N` for `case_T`.
            let only = self
                .layout
                .fields
                .first()
                .filter(|_| nodes.len() == 1 && self.layout.fields.len() == 1);
            let count = self
                .layout
                .count(&span(&from, &to))
                .or(only.map(|field| Expr::name(&field.name)));
            let count = Count::Of(count?);
            let is_placeholder = row.is_placeholder() && !self.choices.departs();
            let body = match is_placeholder {
                true => self.drawn_elsewhere()?,
                false => (rows.iter().zip(last))
                    .map(|(row, last)| self.line(row, Some(last)))
                    .collect::<Option<_>>()?,
            };
            let is_tests = is_placeholder
                && nodes.len() == 1
                && !matches!(body[..], [Node::Either(_)])
                && !base(&row.values[0]).to_lowercase().starts_with("q");
            nodes.push(Node::Repeat(Repeat {
                count,
                first: from.constant()?,
                is_tests,
                body,
            }));
            rows = &rows[length..];
        }
        Some(nodes)
    }

    fn drawn_elsewhere(&mut self) -> Option<Vec<Node>> {
        let blocks = std::mem::take(&mut self.blocks);
        match blocks {
            [rows, ..] if self.forms.is_empty() != self.choices.departs() => self.nodes(rows),
            _ => Some(vec![self.layout.either(self.forms, self.choices)?]),
        }
    }

    /// A row, or the first of a repeat's rows together with the last.
    fn line(&mut self, row: &Row, last: Option<&Row>) -> Option<Node> {
        let lists = |row: &Row| {
            row.values
                .iter()
                .filter(|it| matches!(it, Expr::Sequence { .. }))
                .count()
        };
        let drawn = last.filter(|last| lists(last) > lists(row)).unwrap_or(row);
        let mut slots = Vec::new();
        for value in &drawn.values {
            let mut field = match value {
                Expr::Int(number) => {
                    slots.push(Slot::Word(number.to_string()));
                    continue;
                }
                Expr::Literal(word) => {
                    slots.push(Slot::Word(word.clone()));
                    continue;
                }
                _ => Field {
                    source: drawn.source.clone(),
                    ..self.layout.field(value)?
                },
            };
            if let Some(last) = last {
                // `x_{1,2}` becomes `x_{i,2}`.
                if let Some(index) = field.var.as_mut().and_then(|var| var.indices.first_mut()) {
                    *index = Expr::name("i");
                }
                let length = |row: &Row| {
                    let list = row.values.iter().find(|other| base(other) == base(value))?;
                    self.layout.field(list)?.length
                };
                // The rows of a triangle grow or shrink by one.
                if field.length.is_some() && length(row) != length(last) {
                    let first = match length(row) {
                        Some(Count::Of(length)) => length,
                        _ => Expr::Int(row.values.len() as i128),
                    };
                    let start = row.index(false)?.constant()?;
                    field.length = Some(Count::Of(
                        match (first.constant(), self.choices.departs()) {
                            (Some(first), false) => Expr::name(INDEX).plus(first - start),
                            _ => first.plus(start).binary('-', Expr::name(INDEX)),
                        },
                    ));
                }
            }
            field.is_joined ^= field.length.is_some() && self.choices.departs();
            slots.push(Slot::Field(self.layout.add(field, last.is_some())));
        }
        (!slots.is_empty()).then_some(Node::Line(slots))
    }
}

impl Layout {
    /// The field that a variable or a sequence stands for.
    pub(super) fn field(&self, value: &Expr) -> Option<Field> {
        match value {
            Expr::Var(var) => Some(Field {
                var: Some(var.clone()),
                ..Field::default()
            }),
            Expr::Sequence {
                first,
                last,
                is_joined,
            } => {
                let (start, length) = extent(first, last)?;
                // Only a string can have a length that the input does not give.
                if *is_joined && self.count(&length).is_none() {
                    return Some(Field {
                        var: Some(Var::plain(&last.base)),
                        noun: Some(Cue::String),
                        ..Field::default()
                    });
                }
                Some(Field {
                    var: Some(last.any_item()),
                    length: Some(Count::Of(self.count(&length)?)),
                    first: start,
                    is_joined: *is_joined,
                    ..Field::default()
                })
            }
            _ => None,
        }
    }
}
