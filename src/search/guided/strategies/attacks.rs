//! The classic attacks: on polynomial hashes, hash tables, quicksort, and tree and path algorithms.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;

use crate::search::guided::Subject;
use crate::search::guided::recipe::{Planner, Recipe};
use crate::search::guided::shape::hashing::{self, Collision, Polynomial};
use crate::search::guided::shape::network::{Link, Listing, Network, Piece, Weights};
use crate::search::guided::shape::quicksort::Quicksort;
use crate::search::guided::shape::sequence::{Anchor, Sequence, Values};
use crate::search::guided::shape::{Extent, Shape, Size};
use crate::spec::Int;
use crate::spec::generate::{Class, Order, Outline};
use crate::spec::model::Role;
use crate::spec::rng::Rng;

/// Inputs at full size in one batch.
const BATCH: usize = 2;
/// With fewer items than this, even quadratic work is quick.
const MANY: Int = 5000;

#[derive(Default)]
pub struct Attacks {
    /// Nothing before the first batch, since finding collisions takes a while.
    batches: Option<VecDeque<Vec<Recipe>>>,
}

impl Planner for Attacks {
    fn name(&self) -> &'static str {
        "classic attacks"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        let batches = self.batches.get_or_insert_with(|| {
            let mut kinds = [
                floods(subject, rng),
                networks(subject, rng),
                sorts(subject, rng),
            ]
            .map(Vec::into_iter);
            // The kinds take turns, as each has its likeliest attacks first.
            let turn = || {
                Some(Vec::from_iter(kinds.iter_mut().filter_map(Iterator::next)))
                    .filter(|it| !it.is_empty())
            };
            let full: Vec<_> = std::iter::from_fn(turn)
                .flatten()
                .map(|shape| Recipe::shaped(shape, Size::FULL))
                .collect();
            let collisions = collisions(subject, rng);
            (collisions.chunks(16 * BATCH).chain(full.chunks(BATCH)))
                .map(<[_]>::to_vec)
                .collect()
        });
        batches.pop_front().unwrap_or_default()
    }
}

/// The attacks that show at any size.
pub fn scalable(subject: &Subject, rng: &mut Rng) -> Vec<Shape> {
    [networks(subject, rng), sorts(subject, rng)].concat()
}

/// Whether the field gives many numbers.
fn is_sequence(outline: &Outline) -> bool {
    (outline.is_column() || outline.class == Class::Items) && outline.symbols.is_empty()
}

/// A random input, but for `sequence` in each of the fields that are wanted.
fn filled(
    subject: &Subject,
    is_wanted: impl Fn(&Outline) -> bool,
    sequence: &Sequence,
    rng: &mut Rng,
) -> Shape {
    let mut shape = Shape::uniform(subject, rng);
    for field in subject.fields(is_wanted) {
        shape.patterns[field.0].sequence = Some(sequence.clone());
    }
    shape
}

fn sorts(subject: &Subject, rng: &mut Rng) -> Vec<Shape> {
    let is_sortable = |it: &Outline| is_sequence(it) && it.span.count() >= MANY / 5;
    if subject.longest < MANY || subject.fields(is_sortable).is_empty() {
        return Vec::new();
    }
    let counting = Values::Steps {
        from: Anchor::Low,
        step: 1,
        period: usize::MAX,
    };
    let plain = [Order::Peak, Order::Ascending, Order::Descending].map(|order| Sequence {
        order,
        ..counting.clone().into()
    });
    let killers = Quicksort::all()
        .into_iter()
        .map(|sort| Values::Killer(sort).into());
    killers
        .chain(plain)
        .map(|it| filled(subject, is_sortable, &it, rng))
        .collect()
}

/// Keys that all fall into one bucket.
fn floods(subject: &Subject, rng: &mut Rng) -> Vec<Shape> {
    let is_key = |it: &Outline| is_sequence(it) && it.span.high >= 10 * MANY;
    let highest = subject
        .fields(is_key)
        .iter()
        .map(|it| subject.outlines[it.0].span.high)
        .max();
    let (Some(high), true) = (highest, subject.longest >= MANY) else {
        return Vec::new();
    };
    let (constants, most) = (&subject.constants, subject.longest);
    let multiples = |step: Int, keys: Int| Values::Steps {
        from: Anchor::Simplest(1),
        step,
        period: keys as usize,
    };
    // A table has a bucket count only while it holds between about half as many keys and as many.
    let growing = |counts: [Int; 12]| {
        let reached = counts
            .into_iter()
            .rev()
            .filter(move |count| most.min(high / count) > count / 2 + count / 30);
        reached.take(2).map(move |count| multiples(count, count))
    };
    let room = constants
        .numbers
        .iter()
        .copied()
        .filter(|_| constants.mentions(&["reserve", "rehash"]));
    let reserved = room
        .chain([most, 2 * most])
        .filter_map(hashing::reserved_buckets)
        .take(4);
    // Equal values make the sums of prefixes multiples.
    let sums = hashing::GNU_GROWTH
        .into_iter()
        .rfind(|count| *count < most.min(high));
    let library = growing(hashing::GNU_GROWTH)
        .chain(reserved.map(|count| multiples(count, most)))
        .chain(sums.map(|count| multiples(count, 1)))
        .chain(growing(hashing::LLVM_GROWTH));

    let moduli = constants
        .moduli
        .iter()
        .copied()
        .filter(|it| (100..high / 100).contains(it));
    let odd = constants
        .factors
        .iter()
        .filter(|it| **it > 1 << 24 && **it % 2 == 1);
    let scrambled = odd
        .map(|it| hashing::clustering_step(*it, if *it >> 32 == 0 { 32 } else { 64 }, high / MANY));
    let masked = [
        1 << (high / MANY).ilog2().min(20),
        1 << (high / MANY / 8).ilog2().min(32),
    ];
    let own = moduli
        .take(3)
        .chain(scrambled.take(2))
        .chain(masked)
        .map(|step| multiples(step, most));
    let python = [false, true].map(|is_set| Values::PythonFlood { is_set });

    let all: Vec<_> = match constants.mentions(&["unordered_"]) {
        true => library.chain(own).collect(),
        false => python
            .into_iter()
            .chain(own)
            .chain(library.take(1))
            .collect(),
    };
    all.into_iter()
        .map(|it| filled(subject, is_key, &it.into(), rng))
        .collect()
}

fn networks(subject: &Subject, rng: &mut Rng) -> Vec<Shape> {
    use {Listing::*, Piece::*, Weights::*};
    let fields = subject.fields(|it| subject.may_be_network(it.field));
    let graph = |link, weights, tree_weights, listing| Network {
        links: vec![(link, weights)],
        tree_weights,
        listing,
        ..Network::tree([Path])
    };
    let caterpillar = |joint| {
        Network::tree([Chain {
            parents: vec![0, 0],
            joint,
        }])
    };
    let path = |labels, listing, is_turned| Network {
        labels,
        listing,
        is_turned,
        ..Network::tree([Path])
    };
    let trees = [
        caterpillar(2),
        Network::tree([Leaves, Leaves]),
        caterpillar(1),
        path(Forward, Forward, false),
        path(Forward, Forward, true),
        path(Forward, Backward, false),
        path(Forward, Backward, true),
        path(Shuffled, Shuffled, false),
        Network::tree([Path, Leaves]),
        Network::tree([Leaves]),
        Network {
            is_turned: true,
            ..Network::tree([Leaves])
        },
        Network::tree([Chain {
            parents: vec![0, 1, 1, 1, 0],
            joint: 5,
        }]),
        Network::tree([Fan]),
    ];
    // Each makes a queue or a heap meet the same vertices again and again, at ever shorter distances.
    let graphs = [
        graph(Link::Hub(0), Rising(3), Low, Backward),
        graph(Link::Hub(1), Falling(3), Low, Forward),
        graph(Link::Skip(10), Small, Weights::Random, Shuffled),
        graph(Link::Grid, Weights::Random, Small, Shuffled),
        graph(Link::Hub(0), Rising(3), Low, Forward),
        graph(Link::Skip(2), High, Low, Backward),
    ];
    // A graph has a size for its vertices and another for its edges.
    let has_links = subject
        .fields(|it| matches!(it.class, Class::Size(Role::Length | Role::Edges)))
        .len()
        > 1;
    let all = graphs.into_iter().filter(|_| has_links).chain(trees);
    let shape = |network: Network| {
        let mut shape = Shape::uniform(subject, rng);
        for field in &fields {
            shape.patterns[field.0].network = Some(network.clone());
        }
        let sizes =
            subject.fields(|it| it.class.is_length() || it.class == Class::Size(Role::Edges));
        // Two edges for each vertex have to fit.
        if let ([vertices, edges, ..], false) = (&sizes[..], network.links.is_empty()) {
            let [vertex_bound, edge_bound] =
                [vertices, edges].map(|it| subject.outlines[it.0].span.high);
            shape.patterns[vertices.0].extent =
                Extent::Share(if edge_bound < 2 * vertex_bound - 3 {
                    2
                } else {
                    1
                });
            shape.patterns[edges.0].extent = Extent::Times(2);
        }
        shape
    };
    all.filter(|_| !fields.is_empty()).map(shape).collect()
}

/// Strings or lists with equal hashes: side by side in one, each on its own, or one and its reverse.
fn collisions(subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
    let texts = subject.outlines.iter().filter(|it| is_text(it));
    let Some(text) = texts.max_by_key(|it| (!it.symbols.is_empty(), it.most_items)) else {
        return Vec::new();
    };
    // Only letters that are neighbours in ASCII differ by as much as their numbers do.
    let run = text
        .symbols
        .windows(2)
        .take_while(|pair| pair[0] + 1 == pair[1])
        .count() as Int
        + 1;
    let letters = if text.symbols.is_empty() {
        text.span.count().min(26)
    } else {
        run.max(2)
    };
    let layouts = |pair: Collision| [vec![pair.concat()], pair.to_vec()];
    // Some programs give the last letter the highest power.
    let both_ways = |pair: Collision| {
        [
            pair.clone(),
            pair.map(|word| word.into_iter().rev().collect()),
        ]
        .map(layouts)
        .concat()
    };
    let mut all = [1024, 128].map(hashing::thue_morse).map(layouts).concat();
    // An even base forgets all but the last 64 letters.
    all.extend(both_ways(
        [0, 1].map(|first| [vec![first], vec![0; 64]].concat()),
    ));
    let attack = |hash: Polynomial| {
        let pairs = hash.collision(letters).into_iter().flat_map(both_ways);
        Vec::from_iter(pairs.chain(hash.false_palindrome(letters).map(|word| vec![word])))
    };
    all.extend(
        hashes(subject, text)
            .into_par_iter()
            .map(attack)
            .collect::<Vec<_>>()
            .concat(),
    );
    all.retain(|words| words[0].len() as Int <= text.most_items);
    // There are many queries, unless each holds a long word.
    let size = Size::UpTo(if text.path.is_empty() { 2000 } else { 4 });
    all.into_iter()
        .map(|words| Recipe::shaped(worded(subject, words, rng), size))
        .collect()
}

fn is_text(outline: &Outline) -> bool {
    outline.class == Class::Items && outline.span.count() > 1
}

/// The strings or lists are `words` in turn, and positions are at their ends and middles.
fn worded(subject: &Subject, words: Vec<Vec<Int>>, rng: &mut Rng) -> Shape {
    let len = words[0].len() as Int;
    let block = if words.len() == 1 { len / 2 } else { len };
    let mut shape = filled(
        subject,
        is_text,
        &Values::Words(Arc::new(words)).into(),
        rng,
    );
    for (pattern, outline) in shape.patterns.iter_mut().zip(&subject.outlines) {
        let counts = |text: &Outline| is_text(text) && text.counted_by == Some(outline.field);
        if is_text(outline) || subject.outlines.iter().any(counts) {
            pattern.extent = Extent::Exact(len);
        } else if outline.class == Class::Number {
            pattern.sequence = Some(Values::Borders(block.max(1)).into());
        }
    }
    shape
}

/// The polynomial hashes that the constants could make, the likeliest first.
fn hashes(subject: &Subject, text: &Outline) -> Vec<Polynomial> {
    let constants = &subject.constants;
    let mut moduli: Vec<_> = constants
        .moduli
        .iter()
        .copied()
        .filter(|it| (10_000..=1 << 64).contains(it))
        .take(3)
        .collect();
    // A base may be a large prime too, which only its use tells from a modulus.
    let is_base = |number: &Int| {
        let is_modulus = |it: &Int| *it > 1 << 24 && it.abs_diff(*number) <= 2;
        *number > 10
            && (constants.factors.contains(number) || !moduli.iter().take(2).any(is_modulus))
    };
    let mut bases: Vec<_> = constants.numbers.iter().copied().filter(is_base).collect();
    bases.sort_by_key(|base| {
        (
            !constants.factors.contains(base),
            base % 2 == 0,
            base % 5 == 0,
        )
    });
    bases.truncate(3);
    let hash = |base: Int, modulus: Int| Polynomial {
        base: base % modulus,
        modulus,
    };
    let mut doubles = Vec::new();
    if let [first, second, ..] = moduli[..] {
        let pairs = [(0, 1), (1, 0), (0, 0)]
            .into_iter()
            .filter_map(|(a, b)| bases.get(a).zip(bases.get(b)));
        doubles.extend(pairs.filter_map(|(a, b)| hash(*a, first).and(hash(*b, second))));
    }
    let is_string = !text.symbols.is_empty();
    moduli.extend(is_string.then_some(1 << 32));
    let singles = bases
        .iter()
        .flat_map(|base| moduli.iter().map(|modulus| hash(*base, *modulus)));
    // Java's own hash of a string.
    doubles
        .into_iter()
        .chain(singles)
        .chain(is_string.then(|| hash(31, 1 << 32)))
        .collect()
}
