//! A layout says which integers count which lines and tokens, and nothing about the values.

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    Fixed(usize),
    Of(Slot, Form),
    Product(Slot, Slot),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Same,
    OneLess,
    OneMore,
    Double,
    PowerOfTwo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// This many tokens.
    Tuple(usize),
    /// `lead` tokens, then a counted run of them.
    List { lead: usize, len: Size },
    /// The first token decides how many follow.
    Keyed,
}

/// Lines and blocks are numbered in order, from zero.
#[derive(Debug, Clone)]
pub enum Node {
    Line(usize, Shape),
    /// A counted run of lines of one shape.
    Block(usize, Size, Shape),
    Repeat(Size, Vec<Node>),
}

impl Size {
    pub fn eval(self, value: impl Fn(Slot) -> Option<Int>) -> Option<usize> {
        let size = match self {
            Self::Fixed(size) => return Some(size),
            Self::Of(slot, Form::Same) => value(slot)?,
            Self::Of(slot, Form::OneLess) => value(slot)? - 1,
            Self::Of(slot, Form::OneMore) => value(slot)? + 1,
            Self::Of(slot, Form::Double) => value(slot)? * 2,
            Self::Of(slot, Form::PowerOfTwo) => Int::checked_pow(2, value(slot)?.try_into().ok()?)?,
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
            Self::Of(slot, Form::Same) => name(slot).into(),
            Self::Of(slot, Form::OneLess) => format!("{} - 1", name(slot)),
            Self::Of(slot, Form::OneMore) => format!("{} + 1", name(slot)),
            Self::Of(slot, Form::Double) => format!("2 * {}", name(slot)),
            Self::Of(slot, Form::PowerOfTwo) => format!("2 ^ {}", name(slot)),
            Self::Product(first, second) => format!("{} * {}", name(first), name(second)),
        }
    }
}

impl Shape {
    /// Whether all the lines of a block `id` of this shape have one width.
    pub fn is_rigid(self, id: usize) -> bool {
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

/// What a layout is made of, whatever the order.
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

/// Follows a layout through one sample.
pub struct Walker<'a, F> {
    pub lines: &'a [Line<'a>],
    pub at: usize,
    /// The line that each node took last.
    pub latest: Vec<Line<'a>>,
    /// Hears of each line and the node that takes it, and may refuse it.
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

    /// A count of things that take a line each, so that none can keep us long.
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

/// The width that each first token has given its line so far, by node.
#[derive(Default)]
pub struct Kinds<'a>(Vec<(usize, Token<'a>, usize)>);

impl<'a> Kinds<'a> {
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

/// For each node, the lines that it takes in all the samples.
pub fn collect<'a>(layout: &[Node], samples: &'a [Vec<Line<'a>>]) -> Option<Vec<Vec<Line<'a>>>> {
    let mut taken: Vec<Vec<Line>> = Vec::new();
    let mut kinds = Kinds::default();
    for lines in samples {
        let on_line = |id: usize, shape, line| {
            taken.resize_with(taken.len().max(id + 1), Vec::new);
            taken[id].push(line);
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
    Some(taken)
}

/// How many bits it takes to say what sort of token stands at each place of a layout, given the
/// lines of its nodes. A layout that mixes unlike things, such as lengths and strings, takes more.
pub fn disorder(layout: &[Node], taken: &[Vec<Line>]) -> f64 {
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
        for (position, token) in taken[*id].iter().flat_map(|line| line.iter().enumerate()) {
            let sort = token.len().min(LENGTHS) - 1 + LENGTHS * usize::from(is_numeral(token));
            seen[position.min(apart)][sort] += 1.0;
        }
        for sorts in seen {
            let total: f64 = sorts.iter().sum();
            // Numbers among words are telling even in one short sample.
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
