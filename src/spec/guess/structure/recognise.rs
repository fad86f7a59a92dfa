//! Going through a layout, and deciding from the tokens what field each line or block is.

use super::graphs::Edges;
use super::grids::{CellPair, Grid};
use super::table::{Column, Runs, Scope, Table, Usage, owners};
use super::{Element, Piece, Structure};
use crate::spec::Int;
use crate::spec::guess::layout::{Formula, Node, Shape, Size, Slot};
use crate::spec::guess::sample::{Line, Token, constant, distinct_up_to, integers};
use crate::spec::guess::words::{is_real, vocabulary};

/// Turns the nodes of a layout into elements.
pub struct Recogniser<'a, 'b> {
    pub table: Table,
    grids: Vec<Grid<'a>>,
    /// For each node, the lines that it matched.
    pub node_lines: &'b [Vec<Line<'a>>],
    /// The integers that the layout takes sizes from.
    counts: Vec<Slot>,
}

impl<'a> Structure<'a> {
    pub fn new(layout: &[Node], node_lines: &[Vec<Line<'a>>], samples: usize) -> Option<Self> {
        let counts = layout.iter().flat_map(Node::counts).collect();
        let mut recogniser = Recogniser {
            table: Table::new(samples),
            grids: Vec::new(),
            node_lines,
            counts,
        };
        let elements = recogniser.elements(layout, Scope::WHOLE)?;
        let elements = recogniser.with_one_test(elements);
        let ambiguous = recogniser
            .counts
            .iter()
            .copied()
            .filter(|slot| recogniser.is_ambiguous(*slot, layout))
            .collect();
        Some(Self {
            table: recogniser.table,
            grids: recogniser.grids,
            elements,
            ambiguous,
        })
    }
}

pub fn column<'a>(lines: &[Line<'a>], position: usize) -> Vec<Token<'a>> {
    lines.iter().map(|line| line[position]).collect()
}

impl<'a> Recogniser<'a, '_> {
    fn elements(&mut self, nodes: &[Node], scope: Scope) -> Option<Vec<Element<'a>>> {
        let element = |node: &Node| match *node {
            Node::Line(id, shape) => self.line(Slot::first(id), shape, &self.node_lines[id], scope),
            Node::Block(id, size, shape) => self.block(Slot::first(id), size, shape, scope),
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
                Some(Element::Repeat(size, self.elements(body, inside)?))
            }
        };
        nodes.iter().map(element).collect()
    }

    /// Takes a first line that is always 1 for the number of tests, and wraps the rest in a repeat.
    fn with_one_test(&mut self, mut elements: Vec<Element<'a>>) -> Vec<Element<'a>> {
        let first = Slot::first(0);
        let is_one = |column: &Column| {
            column.alone
                && column.usage == Usage::Plain
                && column.values.len() > 2
                && constant(&column.values) == Some(&1)
        };
        if elements.len() > 1 && self.table.columns.get(&first).is_some_and(is_one) {
            let (count, body) = (Size::Of(first, Formula::Same), elements.split_off(1));
            self.table.promote(count, Usage::Tests);
            elements.push(Element::Repeat(count, body));
        }
        elements
    }

    /// Whether a count is always 2 or 3, and is followed by lines of that width. Those could be lists
    /// that it counts, or fixed pairs or triples.
    fn is_ambiguous(&self, slot: Slot, layout: &[Node]) -> bool {
        let Some(&count @ 2..=3) = constant(&self.table.columns[&slot].values) else {
            return false;
        };
        let own = Size::Of(slot, Formula::Same);
        let (mut alike, mut is_length, mut is_square) = (0, false, false);
        let mut visit = |node: &Node| {
            let (Node::Line(id, shape) | Node::Block(id, _, shape)) = *node else {
                return;
            };
            if id > slot.node
                && self.node_lines[id]
                    .iter()
                    .all(|line| line.len() as Int == count)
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

    /// A new scope inside `scope`, with `count` rounds in each of its rounds.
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
    ) -> Option<Element<'a>> {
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
                && let Some(place) = CellPair::find(&self.table, &self.grids, row, col)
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
        Some(Element::Line(scope, pieces))
    }

    /// The field that one position of a line is: an integer, a string of stated length, or something
    /// else.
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

    /// The size that equals the length of every one of `tokens`, if there is one. `round` maps a token's
    /// index to its round in `scope`. `rows` is tried last, since it already counts something.
    fn length(
        &self,
        place: Slot,
        tokens: &[Token],
        round: impl Fn(usize) -> usize,
        scope: Scope,
        rows: Option<Size>,
    ) -> Option<Size> {
        let fixed = constant(tokens.iter().map(|token| token.len()));
        let digits = distinct_up_to(tokens.iter().flat_map(|token| token.iter()), 3);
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
            self.table.usage(*slot).counts() || rows == Some(Size::Of(*slot, Formula::Same))
        };
        slots.sort_by_key(|slot| (is_used(slot), std::cmp::Reverse(slot.node)));
        let formulas: &[Formula] = match fixed {
            Some(_) => &[Formula::Same],
            None => &[
                Formula::Same,
                Formula::OneLess,
                Formula::OneMore,
                Formula::Double,
                Formula::PowerOfTwo,
            ],
        };
        let mut sizes = formulas
            .iter()
            .flat_map(|formula| slots.iter().map(|slot| Size::Of(*slot, *formula)));
        sizes.find(|size| {
            tokens.iter().enumerate().all(|(index, token)| {
                self.table.size(*size, scope, round(index)) == Some(token.len())
            })
        })
    }

    /// The size that gives the rows, if a lone string of length `cols` is a grid of one row. With few
    /// samples, `1 7` above a string of seven symbols is more likely that than a coincidence.
    fn one_row(&self, cols: Size, scope: Scope) -> Option<Size> {
        let Size::Of(cols, Formula::Same) = cols else {
            return None;
        };
        let rows = Slot::first(cols.node);
        let column = self.table.columns.get(&rows)?;
        (cols.position == 1
            && column.scope == scope
            && column.usage == Usage::Plain
            && column.values.len() < 3
            && column.values.iter().all(|value| *value == 1))
        .then_some(Size::Of(rows, Formula::Same))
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
        self.grids.push(Grid {
            scope,
            rows,
            cols,
            sides,
            cells,
            spaced,
        });
        Some(Piece::Grid(self.grids.len() - 1))
    }

    fn block(
        &mut self,
        start: Slot,
        size: Size,
        shape: Shape,
        scope: Scope,
    ) -> Option<Element<'a>> {
        let lines = &self.node_lines[start.node];
        if let Some(piece) = self.single_field(start, size, shape, scope) {
            return Some(Element::Line(scope, vec![(start, piece)]));
        }
        self.table.promote(size, Usage::Lines);
        let inside = self.open(size, scope)?;
        let body = match shape {
            Shape::Keyed => self.either(start, inside)?,
            Shape::Tuple(2..) if self.has_kinds(start, inside) => self.either(start, inside)?,
            _ => self.line(start, shape, lines, inside)?,
        };
        Some(Element::Repeat(size, vec![body]))
    }

    /// The block as a single field, if it is a grid, a graph or a list with an item on each line.
    fn single_field(
        &mut self,
        start: Slot,
        size: Size,
        shape: Shape,
        scope: Scope,
    ) -> Option<Piece<'a>> {
        let lines = &self.node_lines[start.node];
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
                    .promote(Size::Of(edges.vertices, Formula::Same), Usage::Vertices);
                Some(Piece::Graph(edges))
            }
            _ => None,
        }
    }
}

/// Whether these numbers are rather strings of bits: they have only the digits 0 and 1, and are not just
/// powers of ten.
fn is_binary(tokens: &[Token]) -> bool {
    let bits = || tokens.iter().flat_map(|token| token.iter());
    let is_round = |token: &Token| token[1..].iter().all(|digit| *digit == b'0');
    bits().all(|digit| matches!(digit, b'0' | b'1'))
        && tokens
            .iter()
            .any(|token| token.len() > 2 && !is_round(token))
}
