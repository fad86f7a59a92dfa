//! A layout says which integers count which lines and tokens. It says nothing about the values.
//!
//! `search` finds the layouts that fit the samples, by extending the partial ones of `draft`.

mod draft;
pub mod search;

use super::sample::{Line, Token, integer};
use crate::spec::{Int, MAX_VALUES};

/// The most kinds of query in one block.
pub const MAX_KINDS: usize = 8;

/// A token's place: the number of its node, and its position on the line. Ordered as in the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub node: usize,
    pub position: usize,
}

/// A number of lines, tokens or symbols: a constant, or a function of earlier integers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    Fixed(usize),
    Of(Slot, Formula),
    Product(Slot, Slot),
}

/// How a size follows from an integer `n`: `n`, `n - 1`, `n + 1`, `2 * n` or `2 ^ n`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Formula {
    Same,
    OneLess,
    OneMore,
    Double,
    PowerOfTwo,
}

/// How many tokens a line has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// This many tokens.
    Tuple(usize),
    /// `lead` single tokens, then `len` more.
    List { lead: usize, len: Size },
    /// The first token is the kind of a query, and decides how many follow.
    Keyed,
}

/// A part of a layout. The `usize` of a line or a block is its number, from zero in the order of the
/// input.
#[derive(Debug, Clone)]
pub enum Node {
    Line(usize, Shape),
    /// A counted run of lines of one shape.
    Block(usize, Size, Shape),
    Repeat(Size, Vec<Node>),
}

impl Slot {
    /// The first token of the node `node`.
    pub fn first(node: usize) -> Self {
        Self { node, position: 0 }
    }

    /// The token before this one on its line.
    pub fn previous(self) -> Option<Self> {
        let position = self.position.checked_sub(1)?;
        Some(Self { position, ..self })
    }
}

impl Size {
    pub fn eval(self, value: impl Fn(Slot) -> Option<Int>) -> Option<usize> {
        let size = match self {
            Self::Fixed(size) => return Some(size),
            Self::Of(slot, Formula::Same) => value(slot)?,
            Self::Of(slot, Formula::OneLess) => value(slot)? - 1,
            Self::Of(slot, Formula::OneMore) => value(slot)? + 1,
            Self::Of(slot, Formula::Double) => value(slot)? * 2,
            Self::Of(slot, Formula::PowerOfTwo) => {
                Int::checked_pow(2, value(slot)?.try_into().ok()?)?
            }
            Self::Product(first, second) => value(first)?.checked_mul(value(second)?)?,
        };
        usize::try_from(size)
            .ok()
            .filter(|size| *size <= MAX_VALUES)
    }

    pub fn slots(self) -> impl Iterator<Item = Slot> {
        match self {
            Self::Fixed(_) => [None, None],
            Self::Of(slot, _) => [Some(slot), None],
            Self::Product(first, second) => [Some(first), Some(second)],
        }
        .into_iter()
        .flatten()
    }

    pub fn spell<'a>(self, name: impl Fn(Slot) -> &'a str) -> String {
        match self {
            Self::Fixed(size) => size.to_string(),
            Self::Of(slot, Formula::Same) => name(slot).into(),
            Self::Of(slot, Formula::OneLess) => format!("{} - 1", name(slot)),
            Self::Of(slot, Formula::OneMore) => format!("{} + 1", name(slot)),
            Self::Of(slot, Formula::Double) => format!("2 * {}", name(slot)),
            Self::Of(slot, Formula::PowerOfTwo) => format!("2 ^ {}", name(slot)),
            Self::Product(first, second) => format!("{} * {}", name(first), name(second)),
        }
    }
}

impl Shape {
    /// Whether all the lines of the block `id` must have one width, as they need not if each states its
    /// own length.
    pub fn has_fixed_width(self, id: usize) -> bool {
        match self {
            Self::Tuple(_) => true,
            Self::List { len, .. } => len.slots().all(|slot| slot.node != id),
            Self::Keyed => false,
        }
    }
}

impl Node {
    /// Calls `visit` on this node and on every one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::Repeat(_, body) = self {
            body.iter().for_each(|node| node.walk(visit));
        }
    }

    /// The integers that this node and those inside it take their sizes from.
    pub fn counts(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.walk(&mut |node| {
            if let Self::Block(_, size, _) | Self::Repeat(size, _) = node {
                slots.extend(size.slots());
            }
            if let Self::Line(_, Shape::List { len, .. })
            | Self::Block(_, _, Shape::List { len, .. }) = node
            {
                slots.extend(len.slots());
            }
        });
        slots
    }
}

/// A layout's nodes without their order, for finding layouts that differ only in that.
pub fn parts(layout: &[Node]) -> Vec<(Option<Size>, Option<Shape>)> {
    let mut parts = Vec::new();
    let mut add = |node: &Node| {
        parts.push(match *node {
            Node::Line(_, shape) => (None, Some(shape)),
            Node::Block(_, size, shape) => (Some(size), Some(shape)),
            Node::Repeat(size, _) => (Some(size), None),
        })
    };
    layout.iter().for_each(|node| node.walk(&mut add));
    parts.sort_unstable();
    parts
}

/// Matches a layout against the lines of one sample.
pub struct Walker<'a, F> {
    pub lines: &'a [Line<'a>],
    /// The index of the next line.
    pub at: usize,
    /// The line that each node matched last, which is where sizes are read from.
    pub latest: Vec<Line<'a>>,
    /// Called with each node's number and shape and the line that it matches. `None` stops the match.
    pub on_line: F,
}

impl<'a, F: FnMut(usize, Shape, Line<'a>) -> Option<()>> Walker<'a, F> {
    pub fn size(&self, size: Size) -> Option<usize> {
        size.eval(|slot| integer(self.latest.get(slot.node)?.get(slot.position)?))
    }

    pub fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(id, shape) => self.line(*id, *shape),
            Node::Block(id, size, shape) => {
                (0..self.rounds(*size)?).try_for_each(|_| self.line(*id, *shape))
            }
            Node::Repeat(size, body) => (0..self.rounds(*size)?).try_for_each(|_| self.nodes(body)),
        })
    }

    /// A size that counts lines or rounds. One above the number of lines left is refused, which bounds
    /// the work.
    pub fn rounds(&self, size: Size) -> Option<usize> {
        self.size(size)
            .filter(|rounds| *rounds <= self.lines.len() - self.at)
    }

    fn line(&mut self, id: usize, shape: Shape) -> Option<()> {
        if matches!(shape, Shape::List { lead: 0, len } if self.size(len) == Some(0)) {
            return (self.on_line)(id, shape, &[]);
        }
        let line = *self.lines.get(self.at)?;
        self.at += 1;
        if self.latest.len() <= id {
            self.latest.resize(id + 1, &[]);
        }
        self.latest[id] = line;
        let fits = match shape {
            Shape::Tuple(width) => line.len() == width,
            Shape::List { lead, len } => line.len() == lead + self.size(len)?,
            Shape::Keyed => true,
        };
        fits.then(|| (self.on_line)(id, shape, line))?
    }
}

/// For the keyed lines seen so far: the node, the first token, and the width that this token implies.
#[derive(Default)]
pub struct QueryWidths<'a>(Vec<(usize, Token<'a>, usize)>);

impl<'a> QueryWidths<'a> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Refuses a keyed line that contradicts an earlier one, or whose number is too large to name a kind.
    pub fn note(&mut self, id: usize, shape: Shape, line: Line<'a>) -> Option<()> {
        if shape != Shape::Keyed {
            return Some(());
        }
        let of_node = || self.0.iter().filter(|(node, ..)| *node == id);
        match of_node().find(|(_, key, _)| *key == line[0]) {
            Some((.., width)) => (*width == line.len()).then_some(()),
            None if of_node().count() == MAX_KINDS
                || integer(line[0]).is_some_and(|key| key.abs() > 9) =>
            {
                None
            }
            None => {
                self.0.push((id, line[0], line.len()));
                Some(())
            }
        }
    }
}

/// For each node, the lines that it matches in all the samples. `None` if a sample does not fit.
pub fn collect<'a>(layout: &[Node], samples: &'a [Vec<Line<'a>>]) -> Option<Vec<Vec<Line<'a>>>> {
    let mut node_lines: Vec<Vec<Line>> = Vec::new();
    let mut kinds = QueryWidths::default();
    for lines in samples {
        let on_line = |id: usize, shape, line| {
            node_lines.resize_with(node_lines.len().max(id + 1), Vec::new);
            node_lines[id].push(line);
            kinds.note(id, shape, line)
        };
        Walker {
            lines,
            at: 0,
            latest: Vec::new(),
            on_line,
        }
        .nodes(layout)?;
    }
    Some(node_lines)
}

/// The entropy, in bits, of the kind of token at each position of a layout, where a kind is a length and
/// whether it is a number. It is high for a layout that puts unlike things, such as lengths and strings,
/// in one column.
pub fn entropy(layout: &[Node], node_lines: &[Vec<Line>]) -> f64 {
    const LENGTHS: usize = 12;
    let mut bits = 0.0;
    let mut measure = |node: &Node| {
        let (Node::Line(id, shape) | Node::Block(id, _, shape)) = node else {
            return;
        };
        let apart = match shape {
            Shape::Tuple(width) | Shape::List { lead: width, .. } => *width,
            Shape::Keyed => 1,
        };
        let mut seen = vec![[0.0; 2 * LENGTHS]; apart + 1];
        for (position, token) in node_lines[*id]
            .iter()
            .flat_map(|line| line.iter().enumerate())
        {
            let sort = token.len().min(LENGTHS) - 1 + LENGTHS * usize::from(is_numeral(token));
            seen[position.min(apart)][sort] += 1.0;
        }
        for sorts in seen {
            let total: f64 = sorts.iter().sum();
            // A column that mixes numbers and words is suspect even if it is too short for much entropy.
            if sorts
                .chunks(LENGTHS)
                .all(|class| class.iter().any(|count| *count > 0.0))
            {
                bits += 12.0;
            }
            let occurring = sorts.iter().filter(|count| **count > 0.0);
            bits += occurring
                .map(|count| 1.0 + count * f64::log2(total / count))
                .sum::<f64>();
        }
    };
    layout.iter().for_each(|node| node.walk(&mut measure));
    bits
}

fn is_numeral(token: Token) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits
        .splitn(2, |byte| *byte == b'.')
        .all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit))
}
