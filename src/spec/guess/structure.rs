//! Recognising the lines of a layout as strings, lists, grids, cells, graphs and kinds of query.

use super::graphs::Edges;
use super::grids::{Board, Place};
use super::layout::{Form, Node, Shape, Size, Slot};
use super::sample::{Line, Token, constant, few, integers};
use super::table::{Column, Runs, Scope, Table, Tokens, Usage, owners};
use super::words::{is_real, vocabulary};
use crate::spec::Int;

pub enum Step<'a> {
    /// The pieces of a line, each with the place where it starts.
    Line(Scope, Vec<(Slot, Piece<'a>)>),
    Repeat(Size, Vec<Step<'a>>),
    /// Lines that each open with a literal.
    Either(Vec<Step<'a>>),
}

pub enum Piece<'a> {
    /// Its values are in the table.
    Integer,
    Literal(Token<'a>),
    /// A real, a word, or a string whose length is not stated.
    Other(Vec<Token<'a>>),
    String(Size, Vec<Token<'a>>),
    List {
        len: Size,
        items: Tokens<'a>,
        vertical: bool,
    },
    /// An index into the structure's boards.
    Grid(usize),
    Cell(Place),
    Graph(Edges<'a>),
}

pub struct Structure<'a> {
    pub table: Table,
    pub boards: Vec<Board<'a>>,
    pub steps: Vec<Step<'a>>,
    /// Counts that may count something else as well, and so are best left as they are.
    pub ambiguous: Vec<Slot>,
}

pub struct Recogniser<'a, 'b> {
    pub table: Table,
    boards: Vec<Board<'a>>,
    pub taken: &'b [Vec<Line<'a>>],
    /// The integers that the layout takes sizes from.
    counts: Vec<Slot>,
}

impl<'a> Structure<'a> {
    pub fn new(layout: &[Node], taken: &[Vec<Line<'a>>], samples: usize) -> Option<Self> {
        let counts = layout.iter().flat_map(Node::counts).collect();
        let mut recogniser = Recogniser {
            table: Table::new(samples),
            boards: Vec::new(),
            taken,
            counts,
        };
        let steps = recogniser.steps(layout, Scope::WHOLE)?;
        let steps = recogniser.with_one_test(steps);
        let ambiguous = recogniser
            .counts
            .iter()
            .copied()
            .filter(|slot| recogniser.is_ambiguous(*slot, layout))
            .collect();
        Some(Self {
            table: recogniser.table,
            boards: recogniser.boards,
            steps,
            ambiguous,
        })
    }
}

pub fn column<'a>(lines: &[Line<'a>], position: usize) -> Vec<Token<'a>> {
    lines.iter().map(|line| line[position]).collect()
}

impl<'a> Recogniser<'a, '_> {
    fn steps(&mut self, nodes: &[Node], scope: Scope) -> Option<Vec<Step<'a>>> {
        let step = |node: &Node| match *node {
            Node::Line(id, shape) => self.line(
                Slot {
                    node: id,
                    position: 0,
                },
                shape,
                &self.taken[id],
                scope,
            ),
            Node::Block(id, size, shape) => self.block(
                Slot {
                    node: id,
                    position: 0,
                },
                size,
                shape,
                scope,
            ),
            Node::Repeat(size, ref body) => {
                let inside = self.open(size, scope)?;
                let is_whole_input = scope == Scope::WHOLE && nodes.len() == 2;
                self.table.promote(
                    size,
                    if is_whole_input {
                        Usage::Tests
                    } else {
                        Usage::Lines
                    },
                );
                Some(Step::Repeat(size, self.steps(body, inside)?))
            }
        };
        nodes.iter().map(step).collect()
    }

    /// A first line that is always 1 is the number of tests.
    fn with_one_test(&mut self, mut steps: Vec<Step<'a>>) -> Vec<Step<'a>> {
        let first = Slot {
            node: 0,
            position: 0,
        };
        let is_one = |column: &Column| {
            column.alone
                && column.usage == Usage::Plain
                && column.values.len() > 2
                && constant(&column.values) == Some(&1)
        };
        if steps.len() > 1 && self.table.columns.get(&first).is_some_and(is_one) {
            let (count, body) = (Size::Of(first, Form::Same), steps.split_off(1));
            self.table.promote(count, Usage::Tests);
            steps.push(Step::Repeat(count, body));
        }
        steps
    }

    /// Whether a count is always 2 or 3, with lines after it that are as likely pairs or triples as lists.
    fn is_ambiguous(&self, slot: Slot, layout: &[Node]) -> bool {
        let Some(&count @ 2..=3) = constant(&self.table.columns[&slot].values) else {
            return false;
        };
        let own = Size::Of(slot, Form::Same);
        let (mut alike, mut is_length, mut is_square) = (0, false, false);
        let mut visit = |node: &Node| {
            let (Node::Line(id, shape) | Node::Block(id, _, shape)) = *node else {
                return;
            };
            if id > slot.node
                && self.taken[id].iter().all(|line| line.len() as Int == count)
                && self.counts.iter().all(|slot| slot.node != id)
            {
                alike += if matches!(node, Node::Block(..)) {
                    2
                } else {
                    1
                };
                is_length |= shape == Shape::List { lead: 0, len: own };
                is_square |= matches!(node, Node::Block(_, size, _) if *size == own);
            }
        };
        layout.iter().for_each(|node| node.walk(&mut visit));
        is_square || (is_length && alike > 1)
    }

    fn open(&mut self, count: Size, scope: Scope) -> Option<Scope> {
        let owners = owners(&self.table.sizes(count, scope)?);
        Some(self.table.open(scope, owners, Some(count)))
    }

    pub fn line(
        &mut self,
        start: Slot,
        shape: Shape,
        lines: &[Line<'a>],
        scope: Scope,
    ) -> Option<Step<'a>> {
        let (Shape::Tuple(lead) | Shape::List { lead, .. }) = shape else {
            return None;
        };
        let slot = |position: usize| Slot {
            position: start.position + position,
            ..start
        };
        let mut pieces = Vec::new();
        for position in 0..lead {
            let piece = self.single(
                slot(position),
                column(lines, position),
                scope,
                shape == Shape::Tuple(1),
            );
            pieces.push((slot(position), piece));
            if let [.., (row, Piece::Integer), (col, Piece::Integer)] = pieces[..]
                && !self.counts.contains(&row)
                && !self.counts.contains(&col)
                && let Some(place) = Place::find(&self.table, &self.boards, row, col)
            {
                self.table
                    .promote(Size::Product(row, col), Usage::Coordinate);
                pieces.truncate(pieces.len() - 2);
                pieces.push((row, Piece::Cell(place)));
            }
        }
        if let Shape::List { len, .. } = shape {
            self.table.promote(len, Usage::Length);
            let items = Runs {
                items: lines
                    .iter()
                    .flat_map(|line| &line[lead..])
                    .copied()
                    .collect(),
                lengths: lines.iter().map(|line| line.len() - lead).collect(),
            };
            pieces.push((
                slot(lead),
                Piece::List {
                    len,
                    items,
                    vertical: false,
                },
            ));
        }
        Some(Step::Line(scope, pieces))
    }

    fn single(
        &mut self,
        slot: Slot,
        tokens: Vec<Token<'a>>,
        scope: Scope,
        alone: bool,
    ) -> Piece<'a> {
        let counts = self.counts.contains(&slot);
        if !counts && let Some(len) = self.length(slot, &tokens, |round| round, scope, None) {
            return match self.one_row(len, scope).filter(|_| alone) {
                Some(rows) => {
                    let cells = tokens.iter().flat_map(|token| token.chunks(1)).collect();
                    self.grid(rows, len, cells, false, scope)
                        .unwrap_or(Piece::String(len, tokens))
                }
                None => {
                    self.table.promote(len, Usage::Length);
                    Piece::String(len, tokens)
                }
            };
        }
        match integers(&tokens).filter(|_| counts || !is_binary(&tokens)) {
            Some(values) => {
                self.table.columns.insert(
                    slot,
                    Column {
                        scope,
                        values,
                        usage: Usage::Plain,
                        alone,
                    },
                );
                Piece::Integer
            }
            None => Piece::Other(tokens),
        }
    }

    /// The size that gives the length of each of `tokens`, whose rounds in `scope` are given by `round`.
    fn length(
        &self,
        place: Slot,
        tokens: &[Token],
        round: impl Fn(usize) -> usize,
        scope: Scope,
        rows: Option<Size>,
    ) -> Option<Size> {
        let fixed = constant(tokens.iter().map(|token| token.len()));
        let digits = few(tokens.iter().flat_map(|token| token.iter()), 3);
        // Short numbers and keywords have the length of some small integer by accident.
        let is_accident = match fixed {
            _ if is_real(tokens) => true,
            Some(1) => true,
            Some(2..=3) => digits.is_none() && integers(tokens).is_some(),
            _ => false,
        };
        let mut slots = self.table.visible(place, scope);
        slots.retain(|slot| !is_accident && (fixed.is_none() || !self.table.repeats(*slot, scope)));
        let is_used = |slot: &Slot| {
            self.table.usage(*slot).counts() || rows == Some(Size::Of(*slot, Form::Same))
        };
        slots.sort_by_key(|slot| (is_used(slot), std::cmp::Reverse(slot.node)));
        let forms: &[Form] = match fixed {
            Some(_) => &[Form::Same],
            None => &[
                Form::Same,
                Form::OneLess,
                Form::OneMore,
                Form::Double,
                Form::PowerOfTwo,
            ],
        };
        let mut sizes = forms
            .iter()
            .flat_map(|form| slots.iter().map(|slot| Size::Of(*slot, *form)));
        sizes.find(|size| {
            tokens.iter().enumerate().all(|(index, token)| {
                self.table.size(*size, scope, round(index)) == Some(token.len())
            })
        })
    }

    /// In a few samples, `1 7` above a string of seven is more likely a grid than a coincidence.
    fn one_row(&self, cols: Size, scope: Scope) -> Option<Size> {
        let Size::Of(cols, Form::Same) = cols else {
            return None;
        };
        let rows = Slot {
            position: 0,
            ..cols
        };
        let column = self.table.columns.get(&rows)?;
        (cols.position == 1
            && column.scope == scope
            && column.usage == Usage::Plain
            && column.values.len() < 3
            && column.values.iter().all(|value| *value == 1))
        .then_some(Size::Of(rows, Form::Same))
    }

    fn grid(
        &mut self,
        rows: Size,
        cols: Size,
        items: Vec<Token<'a>>,
        spaced: bool,
        scope: Scope,
    ) -> Option<Piece<'a>> {
        let sides: Vec<_> = self
            .table
            .sizes(rows, scope)?
            .into_iter()
            .zip(self.table.sizes(cols, scope)?)
            .collect();
        let cells = Runs {
            items,
            lengths: sides.iter().map(|(rows, cols)| rows * cols).collect(),
        };
        self.table.promote(rows, Usage::Rows);
        self.table.promote(cols, Usage::Cols);
        self.boards.push(Board {
            scope,
            rows,
            cols,
            sides,
            cells,
            spaced,
        });
        Some(Piece::Grid(self.boards.len() - 1))
    }

    fn block(&mut self, start: Slot, size: Size, shape: Shape, scope: Scope) -> Option<Step<'a>> {
        let lines = &self.taken[start.node];
        if let Some(piece) = self.whole(start, size, shape, scope) {
            return Some(Step::Line(scope, vec![(start, piece)]));
        }
        self.table.promote(size, Usage::Lines);
        let inside = self.open(size, scope)?;
        let body = match shape {
            Shape::Keyed => self.either(start, inside)?,
            Shape::Tuple(2..) if self.has_kinds(start, inside) => self.either(start, inside)?,
            _ => self.line(start, shape, lines, inside)?,
        };
        Some(Step::Repeat(size, vec![body]))
    }

    /// The one field that a block of lines is, if it is one.
    fn whole(&mut self, start: Slot, size: Size, shape: Shape, scope: Scope) -> Option<Piece<'a>> {
        let lines = &self.taken[start.node];
        let lengths = self.table.sizes(size, scope)?;
        match shape {
            Shape::List { lead: 0, len } => self.grid(size, len, lines.concat(), true, scope),
            Shape::Tuple(1) => {
                let (items, rounds) = (lines.concat(), owners(&lengths));
                let is_number =
                    is_real(&items) || (integers(&items).is_some() && !is_binary(&items));
                let fixed = constant(items.iter().map(|row| row.len()))
                    .filter(|len| *len > 1 && !is_number && vocabulary(&items).is_none());
                if let Some(cols) = self
                    .length(start, &items, |index| rounds[index], scope, Some(size))
                    .or(fixed.map(Size::Fixed))
                {
                    return self.grid(
                        size,
                        cols,
                        items.iter().flat_map(|row| row.chunks(1)).collect(),
                        false,
                        scope,
                    );
                }
                is_number.then(|| {
                    self.table.promote(size, Usage::Length);
                    Piece::List {
                        len: size,
                        items: Runs { items, lengths },
                        vertical: true,
                    }
                })
            }
            Shape::Tuple(2 | 3) => {
                let edges = Edges::find(
                    &self.table,
                    start,
                    size,
                    &Runs {
                        items: lines.clone(),
                        lengths,
                    },
                    scope,
                )?;
                self.table.promote(edges.count, Usage::Edges);
                self.table
                    .promote(Size::Of(edges.vertices, Form::Same), Usage::Vertices);
                Some(Piece::Graph(edges))
            }
            _ => None,
        }
    }
}

/// Numbers that only ever have the digits 0 and 1 are strings of bits.
fn is_binary(tokens: &[Token]) -> bool {
    let bits = || tokens.iter().flat_map(|token| token.iter());
    let is_round = |token: &Token| token[1..].iter().all(|digit| *digit == b'0');
    bits().all(|digit| matches!(digit, b'0' | b'1'))
        && tokens
            .iter()
            .any(|token| token.len() > 2 && !is_round(token))
}
