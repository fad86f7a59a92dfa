//! A layout under construction, and the cost of each size and shape that could come next.
//!
//! The search prefers the cheapest layout. A line costs 10 and each single token on it 3, so a count
//! that explains several tokens pays for itself. Every other cost says, on that scale, how much rarer a
//! form is in real problems than the usual one.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{Formula, Node, Shape, Size, Slot, Walker};
use crate::spec::Int;
use crate::spec::guess::sample::{Line, constant, integer};

/// The most tokens on a line that no integer counts.
const MAX_TUPLE: usize = 12;
/// The most single tokens before a list on its line.
const MAX_LEAD: usize = 3;
/// How many of the latest integers may count something.
const MAX_COUNTS: usize = 8;

#[derive(Clone)]
pub struct Draft<'a> {
    pub cost: usize,
    /// The whole input, then each repeat that is still open.
    pub frames: Vec<Frame>,
    /// For each sample, the index of its next line.
    pub at: Vec<usize>,
    /// For each node, one line that it matched in each sample, in the first round of every open repeat.
    pub first: Vec<Rc<[Line<'a>]>>,
}

/// The whole input or an open repeat, with the nodes that it has so far.
#[derive(Clone)]
pub struct Frame {
    pub count: Size,
    pub nodes: Vec<Node>,
    /// The samples in which it has at least one round.
    pub active: Rc<[usize]>,
}

impl<'a> Draft<'a> {
    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("the whole input is a frame")
    }

    pub fn value(&self, slot: Slot, sample: usize) -> Option<Int> {
        integer(self.first.get(slot.node)?[sample].get(slot.position)?)
    }

    pub fn size(&self, size: Size, sample: usize) -> Option<usize> {
        size.eval(|slot| self.value(slot, sample))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.frames.iter().flat_map(|frame| &frame.nodes)
    }

    /// Whether `slot` counts the rounds of a repeat that is still open.
    pub fn is_open(&self, slot: Slot) -> bool {
        self.frames
            .iter()
            .any(|frame| frame.count.slots().any(|count| count == slot))
    }

    /// How many nodes in a row, at the end of the current frame, have this shape.
    pub fn run_of(&self, shape: Shape) -> usize {
        let has_it = |node: &&Node| matches!(node, Node::Line(_, other) | Node::Block(_, _, other) if *other == shape);
        self.frame().nodes.iter().rev().take_while(has_it).count()
    }

    /// Whether `slot` already counts a block or a closed repeat.
    pub fn counts_lines(&self, slot: Slot) -> bool {
        let counts = |node: &Node| matches!(node, Node::Block(_, Size::Of(count, _), _) | Node::Repeat(Size::Of(count, _), _) if *count == slot);
        self.nodes().any(counts)
    }

    /// Each size that could come next, with its cost. If several integers are equal in every sample, the
    /// cheapest is the first on the latest line that does not count anything yet.
    pub fn sizes(&self) -> Vec<(Size, usize)> {
        let active = &self.frame().active;
        let values = |slot| active.iter().map(move |sample| self.value(slot, *sample));
        let mut slots = Vec::new();
        for node in self.nodes() {
            if let &Node::Line(node, Shape::Tuple(width) | Shape::List { lead: width, .. }) = node {
                slots.extend((0..width).map(|position| Slot { node, position }));
            }
        }
        let used: Vec<_> = self.nodes().flat_map(Node::counts).collect();
        let is_used = |slot: &Slot| used.contains(slot) || self.is_open(*slot);
        slots.retain(|slot| {
            active
                .iter()
                .all(|sample| self.size(Size::Of(*slot, Formula::Same), *sample).is_some())
        });
        slots.sort_by_key(|slot| (Reverse(slot.node), slot.position));
        slots.truncate(MAX_COUNTS);
        slots.sort_by_key(is_used);
        let mut sizes = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            let equals = slots[..index]
                .iter()
                .filter(|equal| values(**equal).eq(values(*slot)));
            let cost = equals.count() + usize::from(is_used(slot));
            // If the integer is the same in every sample, some formula is likely to fit by chance.
            let formula_cost = cost
                + if constant(values(*slot)).is_some() {
                    16
                } else {
                    7
                };
            sizes.push((Size::Of(*slot, Formula::Same), cost));
            sizes.push((Size::Of(*slot, Formula::OneLess), cost + 4));
            sizes.extend(
                [Formula::OneMore, Formula::Double, Formula::PowerOfTwo]
                    .map(|formula| (Size::Of(*slot, formula), formula_cost)),
            );
            let partners = slots
                .iter()
                .filter(|other| other.node == slot.node && *other >= slot);
            sizes.extend(partners.map(|other| (Size::Product(*slot, *other), formula_cost + 2)));
        }
        sizes
    }

    /// A walker that continues the draft on one sample, whose lines are `lines`.
    pub fn walker<F>(&self, sample: usize, lines: &'a [Line<'a>], on_line: F) -> Walker<'a, F> {
        Walker {
            lines,
            at: self.at[sample],
            latest: self.first.iter().map(|first| first[sample]).collect(),
            on_line,
        }
    }

    /// A copy with one more node, after which the samples continue at the lines `at`.
    pub fn with(&self, node: Node, cost: usize, at: Vec<usize>) -> Self {
        let mut next = Self {
            cost: self.cost + cost,
            frames: self.frames.clone(),
            at,
            first: self.first.clone(),
        };
        next.frames
            .last_mut()
            .expect("the whole input is a frame")
            .nodes
            .push(node);
        next
    }
}

/// The shapes that `line` could have as the first of node `id`, with their costs.
pub fn shapes(
    line: Line,
    id: usize,
    sizes: &[(Size, usize)],
    value: impl Fn(Size) -> Option<usize>,
) -> Vec<(Shape, usize)> {
    let width = line.len();
    let mut shapes = vec![(Shape::Keyed, 30)];
    shapes.extend((width <= MAX_TUPLE).then_some((Shape::Tuple(width), 10 + 3 * width)));
    let mut list = |lead: usize, len, cost: usize| {
        shapes.push((Shape::List { lead, len }, 12 + 3 * lead + cost))
    };
    if width > 4 {
        list(0, Size::Fixed(width), 20);
    }
    for &(len, cost) in sizes {
        match value(len) {
            // An empty list has no line in this sample, so `line` does not rule the shape out.
            Some(items) if items == 0 || items == width => list(0, len, cost),
            Some(items) if items < width && width - items <= MAX_LEAD => {
                list(width - items, len, cost + 4)
            }
            _ => {}
        }
    }
    for lead in 1..=MAX_LEAD.min(width) {
        for position in
            (0..lead).filter(|position| integer(line[*position]) == Some((width - lead) as Int))
        {
            list(
                lead,
                Size::Of(Slot { node: id, position }, Formula::Same),
                0,
            );
        }
    }
    shapes
}
