//! A shape is a recipe for an input that can be made at any size: a pattern for each field.
//!
//! The search tries shapes where runs are cheap, and makes the promising ones at the real bounds.

pub mod hashing;
pub mod network;
pub mod quicksort;
pub mod sequence;

use std::collections::VecDeque;

use super::Subject;
use crate::spec::generate::{Class, Guide, Outline, Request, Scale, Spread};
use crate::spec::model::{FieldId, Role, Span};
use crate::spec::rng::Rng;
use crate::spec::{Instance, Int};
use network::Network;
use sequence::{Sequence, Values};

/// Scaling down leaves a size at least this, so that small ones keep their meaning.
const SMALL: Int = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    /// One for each field.
    pub patterns: Vec<Pattern>,
}

/// How one field is filled. Its class decides which of these apply.
#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    pub extent: Extent,
    /// Nothing leaves the values to the ordinary generator.
    pub sequence: Option<Sequence>,
    /// For a tree or a graph, and for a column of vertices with the column after it.
    pub network: Option<Network>,
    pub seed: u64,
}

/// How much a size takes of what the input's [`Size`] allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// One part in so many.
    Share(Int),
    Root,
    Exact(Int),
    /// So many times the size before it, as edges are to vertices.
    Times(Int),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    /// Every size is at most this.
    UpTo(Int),
    /// Lengths and areas are their bounds divided by this.
    Reduced(Int),
}

impl Size {
    pub const FULL: Self = Self::Reduced(1);
}

impl Pattern {
    fn any(subject: &Subject, outline: &Outline, rng: &mut Rng) -> Self {
        use Extent::*;
        let few = Exact(rng.between(1, 3) as Int);
        let extent = match outline.class {
            Class::Size(Role::Tests) => {
                rng.weighted(&[(7, Exact(1)), (1, few), (1, Root), (2, Share(1))])
            }
            Class::Size(Role::Edges) => {
                rng.pick(&[Times(1), Times(2), Times(2), Times(3), Share(1)])
            }
            _ => rng.weighted(&[(14, Share(1)), (3, Share(2)), (1, Root), (1, few)]),
        };
        let is_free = rng.percent(if outline.class == Class::Table { 75 } else { 8 });
        let is_network = outline.class != Class::Number || rng.percent(35);
        Self {
            extent,
            sequence: (!is_free).then(|| Sequence::any(&subject.constants, rng)),
            network: (is_network && subject.may_be_network(outline.field))
                .then(|| Network::any(rng)),
            seed: rng.below(1 << 30) as u64,
        }
    }
}

impl Shape {
    pub fn any(subject: &Subject, rng: &mut Rng) -> Self {
        let pattern = |outline| Pattern::any(subject, outline, rng);
        Self {
            patterns: subject.outlines.iter().map(pattern).collect(),
        }
    }

    /// One test with every size at its greatest, and uniformly random values.
    pub fn uniform(subject: &Subject, rng: &mut Rng) -> Self {
        let pattern = |outline: &Outline| Pattern {
            extent: match outline.class {
                Class::Size(Role::Tests) => Extent::Exact(1),
                _ => Extent::Share(1),
            },
            sequence: Some(Values::Spread(Spread::Uniform).into()),
            network: None,
            seed: rng.below(1 << 30) as u64,
        };
        Self {
            patterns: subject.outlines.iter().map(pattern).collect(),
        }
    }

    /// The shape with one or two traits changed.
    pub fn varied(&self, subject: &Subject, rng: &mut Rng) -> Self {
        let mut varied = self.clone();
        let weighted = |outline: &Outline| {
            let weight = match outline.class {
                Class::Fixed | Class::Repeat => 1,
                Class::Size(_) | Class::Cell => 20,
                Class::Edges { .. } | Class::Parents => 200,
                _ => 60,
            };
            (weight, outline.field.0)
        };
        let fields: Vec<_> = subject.outlines.iter().map(weighted).collect();
        for _ in 0..rng.pick(&[1, 1, 2]).min(fields.len()) {
            let field = rng.weighted(&fields);
            let other = Pattern::any(subject, &subject.outlines[field], rng);
            let own = &mut varied.patterns[field];
            match (&mut own.network, &mut own.sequence, other.clone()) {
                (
                    Some(own),
                    _,
                    Pattern {
                        network: Some(other),
                        ..
                    },
                ) => own.cross(other, rng),
                (
                    None,
                    Some(own),
                    Pattern {
                        network: None,
                        sequence: Some(other),
                        ..
                    },
                ) => own.cross(other, rng),
                _ => *own = other.clone(),
            }
            own.extent = other.extent;
        }
        varied
    }

    /// An input of this shape, and the shape in words. Nothing if the requirements rule it out.
    pub fn make(&self, subject: &Subject, size: Size) -> Option<(Instance, String)> {
        let mut maker = Maker {
            shape: self,
            subject,
            size,
            last_size: 1,
            words_taken: 0,
            columns: vec![Column::default(); self.patterns.len()],
        };
        let scale = match size {
            Size::UpTo(..=SMALL) => Scale::UpTo(4),
            _ => Scale::Full,
        };
        let instance = subject
            .format
            .draw_guided(&mut maker, scale, &mut Rng::new(0, 0))?;
        let names = subject
            .outlines
            .iter()
            .zip(maker.columns)
            .filter_map(|(outline, column)| Some(format!("{}: {}", outline.name, column.name?)));
        Some((instance, names.collect::<Vec<_>>().join("; ")))
    }
}

struct Maker<'a> {
    shape: &'a Shape,
    subject: &'a Subject<'a>,
    size: Size,
    last_size: Int,
    words_taken: usize,
    columns: Vec<Column>,
}

#[derive(Default, Clone)]
struct Column {
    /// A number in a repeat is one item of a sequence. These are the ones still to come.
    coming: VecDeque<Int>,
    round: usize,
    name: Option<String>,
}

impl Guide for Maker<'_> {
    fn atoms(&mut self, request: &Request, rng: &mut Rng) -> Option<Vec<Int>> {
        let at = request.field.0;
        let (pattern, outline) = (&self.shape.patterns[at], &self.subject.outlines[at]);
        if request.occurrence == 0 {
            // The ordinary generator then makes the same choices for this field at every size.
            *rng = Rng::new(pattern.seed, 0);
        }
        match outline.class {
            Class::Size(role) => Some(vec![self.size(
                request,
                role,
                request.span,
                outline.span.high,
            )]),
            Class::Repeat => Some(vec![self.size(
                request,
                Role::Length,
                request.span,
                outline.most_items,
            )]),
            Class::Number | Class::Branch => self
                .next_in_column(request, rng)
                .map(|atom| vec![request.span.nearest(atom)]),
            Class::Items | Class::Table => {
                let len = match request.lengths {
                    Span { low, high } if low == high => low,
                    lengths => self.size(request, Role::Length, lengths, lengths.high),
                };
                self.words_taken += 1;
                self.sequence(request.field, len as usize, request.span, rng)
            }
            Class::Parents => {
                let network = pattern.network.as_ref()?;
                self.columns[at].name = Some(network.name(false));
                let parents = network.parents(request.vertices, rng);
                Some(
                    parents
                        .into_iter()
                        .map(|parent| request.span.low + parent as Int)
                        .collect(),
                )
            }
            Class::Edges { width } => {
                let edges = self.edges(
                    request.field,
                    request.vertices,
                    request.lengths.low as usize,
                    request.span,
                    rng,
                )?;
                let widened = |edge: [Int; 3]| (0..width).map(move |at| edge[at.min(2)]);
                Some(edges.into_iter().flat_map(widened).collect())
            }
            Class::Cell | Class::Fixed => None,
        }
    }
}

impl Maker<'_> {
    /// A size in `span`, for a field that is never above `bound`.
    fn size(&mut self, request: &Request, role: Role, span: Span, bound: Int) -> Int {
        let (own, whole) = match self.size {
            Size::UpTo(most) if role == Role::Side => (most.min(SMALL).max(most.isqrt()), most),
            Size::UpTo(most) => (most, most),
            Size::Reduced(1) => (bound, Int::MAX),
            Size::Reduced(by) => {
                let own = bound / if role == Role::Side { by.isqrt() } else { by };
                (own.max(SMALL), self.subject.longest / by)
            }
        };
        let top = own.min(span.high).min((whole / request.copies).max(SMALL));
        let size = span.nearest(match self.shape.patterns[request.field.0].extent {
            Extent::Share(parts) => top / parts,
            Extent::Root => top.max(0).isqrt(),
            Extent::Exact(size) => size,
            Extent::Times(times) => self.last_size * times,
        });
        self.last_size = size;
        if request.copies == 1 && role != Role::Plain && span.low < span.high {
            self.columns[request.field.0].name = Some(size.to_string());
        }
        size
    }

    fn sequence(
        &mut self,
        field: FieldId,
        len: usize,
        span: Span,
        rng: &mut Rng,
    ) -> Option<Vec<Int>> {
        let sequence = self.shape.patterns[field.0].sequence.as_ref()?;
        let column = &mut self.columns[field.0];
        if len > 1
            && column
                .name
                .as_ref()
                .is_none_or(|name| name.starts_with(char::is_numeric))
        {
            column.name = sequence.name();
        }
        Some(sequence.make(len, span, self.words_taken, &self.subject.constants, rng))
    }

    fn edges(
        &mut self,
        field: FieldId,
        vertices: usize,
        count: usize,
        weights: Span,
        rng: &mut Rng,
    ) -> Option<Vec<[Int; 3]>> {
        let network = self.shape.patterns[field.0].network.as_ref()?;
        self.columns[field.0].name = Some(network.name(count > vertices));
        Some(network.edges(vertices, count, weights, rng))
    }

    fn next_in_column(&mut self, request: &Request, rng: &mut Rng) -> Option<Int> {
        let (at, left) = (request.field.0, request.rounds - request.round);
        let outlines = &self.subject.outlines;
        let column = &mut self.columns[at];
        let is_new_repeat = std::mem::replace(&mut column.round, request.round) > request.round;
        if is_new_repeat || column.coming.is_empty() {
            // A bound that another column sets changes from round to round, so the widest is used.
            let mut span = outlines[at].span;
            if request.rounds == 1 {
                span = request.span;
            } else if outlines[at].bounded_by.is_some() {
                span.high = request.span.high.max(span.low);
            }
            let weights = outlines
                .get(at + 2)
                .filter(|next| next.class == Class::Number && next.path == outlines[at].path);
            let vertices = span.count().min(left as Int + 1) as usize;
            match self.edges(
                request.field,
                vertices,
                left,
                weights.map_or(span, |it| it.span),
                rng,
            ) {
                Some(edges) => {
                    for (place, base) in [span.low, span.low]
                        .into_iter()
                        .chain(weights.map(|_| 0))
                        .enumerate()
                    {
                        let column = &mut self.columns[at + place];
                        column.coming = edges.iter().map(|edge| base + edge[place]).collect();
                        column.round = request.round;
                    }
                }
                None => {
                    self.columns[at].coming = self.sequence(request.field, left, span, rng)?.into()
                }
            }
        }
        self.columns[at].coming.pop_front()
    }
}
