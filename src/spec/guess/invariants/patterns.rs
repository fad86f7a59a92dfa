//! Patterns that statements often promise, each as a test of a view.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Walker};

use super::views::View;
use crate::spec::Int;
use crate::spec::guess::sample::{all_differ, constant};

/// If four scrambled copies break a pattern, the samples had about one chance in fifty of all keeping
/// it.
const SURE: usize = 4;
/// One broken copy is enough for what statements often promise, and a shrinker can easily keep.
const USUAL: usize = 1;

/// How to make a copy of a view that has the pattern only by chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scramble {
    /// The same items in a random order.
    Shuffled,
    /// As `Shuffled`, but the start and the goal keep their values.
    ShuffledBetweenEnds,
    /// Random items from the view's own range.
    Redrawn,
}

#[derive(Debug, Clone, Copy)]
pub struct Pattern {
    /// What is said of a subject that has it, such as `never rises`.
    pub wording: &'static str,
    pub scramble: Scramble,
    /// How many scrambled copies must break it.
    pub min_violations: usize,
    pub holds: fn(&View) -> bool,
}

const fn shuffled(wording: &'static str, holds: fn(&View) -> bool) -> Pattern {
    Pattern {
        wording,
        scramble: Scramble::Shuffled,
        min_violations: SURE,
        holds,
    }
}

const fn redrawn(wording: &'static str, holds: fn(&View) -> bool) -> Pattern {
    Pattern {
        wording,
        scramble: Scramble::Redrawn,
        min_violations: SURE,
        holds,
    }
}

/// Of each group, only the first that holds is kept, since it implies the later ones.
pub type Groups = &'static [&'static [Pattern]];

const DESCENDING: Pattern = shuffled("never rises", |view| view.items.iter().rev().is_sorted());
const DISTINCT: Pattern = redrawn("never repeats", |view| all_differ(view.rows()));
const PARITY: &[Pattern] = &[
    redrawn("is all even", |view| {
        view.items.iter().all(|item| item % 2 == 0)
    }),
    redrawn("is all odd", |view| {
        view.items.iter().all(|item| item % 2 != 0)
    }),
    redrawn("is never 0", |view| !view.items.contains(&0)),
];
const PARENTS: &[Pattern] = &[
    shuffled("points to earlier items, from 0", |view| {
        view.cells().all(|(index, _, item)| item < index as Int)
    }),
    shuffled("points to earlier items, from 1", |view| {
        view.cells().all(|(index, _, item)| item <= index as Int)
    }),
    shuffled("never passes its place", |view| {
        view.cells()
            .all(|(index, _, item)| item <= index as Int + 1)
    }),
    shuffled("gives the parents in a tree, from 0", |view| {
        is_forest(view, 0)
    }),
    shuffled("gives the parents in a tree, from 1", |view| {
        is_forest(view, 1)
    }),
    shuffled("gives the parents in a tree, from 2", |view| {
        is_forest(view, 2)
    }),
    shuffled("never points to itself, from 0", |view| {
        points_elsewhere(view, 0)
    }),
    shuffled("never points to itself, from 1", |view| {
        points_elsewhere(view, 1)
    }),
];
const PALINDROME: Pattern = shuffled("reads the same backwards", |view| {
    view.items.iter().eq(view.items.iter().rev())
});
const NO_EQUAL_NEIGHBOURS: Pattern = shuffled("has no equal neighbours", |view| {
    view.items.windows(2).all(|pair| pair[0] != pair[1])
});
const HAS_PATH: Pattern = Pattern {
    wording: "has a way from the start to the goal",
    scramble: Scramble::ShuffledBetweenEnds,
    min_violations: USUAL,
    holds: has_path,
};

pub const LIST: Groups = &[
    &[DESCENDING, NO_EQUAL_NEIGHBOURS, PALINDROME],
    PARITY,
    PARENTS,
];
pub const STRING: Groups = &[
    &[DESCENDING, NO_EQUAL_NEIGHBOURS, PALINDROME],
    &[
        shuffled("is balanced", is_balanced),
        Pattern {
            min_violations: USUAL,
            ..shuffled("has no leading zero", |view| {
                view.items.first() != Some(&b'0'.into())
            })
        },
    ],
];
pub const COLUMN: Groups = &[
    &[
        shuffled("never falls", |view| view.items.is_sorted()),
        DESCENDING,
    ],
    &[DISTINCT],
    PARENTS,
];
pub const PAIRS: Groups = &[&[DISTINCT]];
pub const INTEGER: Groups = &[&[PARITY[2]]];
pub const ROUTE: Groups = &[&[HAS_PATH]];
pub const GRID: Groups = &[
    &[shuffled("is symmetric", |view| {
        view.cells()
            .all(|(row, col, item)| view.items.get(col * view.cols + row) == Some(&item))
    })],
    &[shuffled("has one value on its diagonal", |view| {
        is_uniform(view, |row, col| row == col)
    })],
    &[
        shuffled("has one value on its border", |view| {
            is_uniform(view, |row, col| {
                row == 0 || col == 0 || row + 1 == view.rows().len() || col + 1 == view.cols
            })
        }),
        Pattern {
            wording: "has a way from corner to corner",
            min_violations: SURE,
            ..HAS_PATH
        },
    ],
    &[redrawn("has no value twice", |view| {
        all_differ(&view.items)
    })],
    &[shuffled("has sorted rows", |view| {
        view.rows().all(<[Int]>::is_sorted)
    })],
];
pub const LOOPLESS: Groups = &[&[redrawn("has no loops", |view| {
    view.rows().all(|edge| edge[0] != edge[1])
})]];
pub const GRAPH: Groups = &[
    &[
        shuffled("has the lower vertex first", |view| {
            view.rows().all(|edge| edge[0] < edge[1])
        }),
        shuffled("has the higher vertex first", |view| {
            view.rows().all(|edge| edge[0] > edge[1])
        }),
        shuffled("leads from the first vertex to all others", reaches_all),
    ],
    &[
        shuffled("has each vertex second at most once", |view| {
            all_differ(view.rows().map(|edge| edge[1]))
        }),
        shuffled("has each vertex first at most once", |view| {
            all_differ(view.rows().map(|edge| edge[0]))
        }),
    ],
];

fn is_uniform(view: &View, is_among: impl Fn(usize, usize) -> bool) -> bool {
    view.items.is_empty()
        || constant(
            view.cells()
                .filter(|(row, col, _)| is_among(*row, *col))
                .map(|(.., item)| item),
        )
        .is_some()
}

fn points_elsewhere(view: &View, base: Int) -> bool {
    let places = base..view.items.len() as Int + base;
    view.cells()
        .all(|(index, _, item)| places.contains(&item) && item != index as Int + base)
}

fn is_balanced(view: &View) -> bool {
    let mut open = Vec::new();
    for item in &view.items {
        match *item as u8 {
            b'(' => open.push(b')'),
            b'[' => open.push(b']'),
            b'{' => open.push(b'}'),
            close @ (b')' | b']' | b'}') if open.pop() != Some(close) => return false,
            _ => {}
        }
    }
    open.is_empty()
}

/// Whether no cycle forms when the first item is the parent of vertex `first`, and so on.
fn is_forest(view: &View, first: Int) -> bool {
    let outside = view.items.len();
    let mut parts = UnionFind::new(outside + 1);
    let fits = view
        .items
        .iter()
        .all(|parent| (-1..outside as Int + first).contains(parent));
    fits && view.cells().all(|(vertex, _, parent)| {
        parts.union(vertex, usize::try_from(parent - first).unwrap_or(outside))
    })
}

/// Whether a path of steps up, down, left and right leads from the start to the goal, over cells with
/// the start's value.
fn has_path(view: &View) -> bool {
    let (start, goal) = view.ends;
    let is_free = |index: usize| index == goal || view.items[index] == view.items[start];
    let mut parts = UnionFind::new(view.items.len().max(1));
    for index in (0..view.items.len()).filter(|index| is_free(*index)) {
        let neighbours = [
            index.checked_sub(view.cols),
            (index % view.cols > 0).then(|| index - 1),
        ];
        for neighbour in neighbours
            .into_iter()
            .flatten()
            .filter(|neighbour| is_free(*neighbour))
        {
            parts.union(index, neighbour);
        }
    }
    parts.equiv(start, goal)
}

/// Whether a directed path leads from the first vertex to every other.
fn reaches_all(view: &View) -> bool {
    let graph =
        DiGraph::<(), ()>::from_edges(view.rows().map(|edge| (edge[0] as u32, edge[1] as u32)));
    graph.node_count() == 0
        || Dfs::new(&graph, NodeIndex::new(0)).iter(&graph).count() == graph.node_count()
}
