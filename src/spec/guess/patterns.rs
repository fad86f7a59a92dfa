//! Promises that statements make and a description cannot, each as a test of a sheet.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Walker};

use super::sample::{all_differ, constant};
use super::sheets::Sheet;
use crate::spec::Int;

/// Where this many breaches are to be expected, chance gives none once in fifty times.
const SURE: usize = 4;
/// Enough for what statements often promise and a shrinker can easily keep.
const CUSTOMARY: usize = 1;

/// How to make a sheet that keeps to a pattern only by chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// The same items in a random order.
    Shuffled,
    /// The same, but with the two ends left as they are.
    Obstacles,
    /// Random items from the sheet's own range.
    Redrawn,
}

#[derive(Debug, Clone, Copy)]
pub struct Pattern {
    pub says: &'static str,
    pub control: Control,
    /// How many scrambled copies must break it.
    pub breaches: usize,
    pub holds: fn(&Sheet) -> bool,
}

const fn shuffled(says: &'static str, holds: fn(&Sheet) -> bool) -> Pattern {
    Pattern {
        says,
        control: Control::Shuffled,
        breaches: SURE,
        holds,
    }
}

const fn redrawn(says: &'static str, holds: fn(&Sheet) -> bool) -> Pattern {
    Pattern {
        says,
        control: Control::Redrawn,
        breaches: SURE,
        holds,
    }
}

/// Of each group, only the first that holds is kept, since it implies the later ones.
pub type Groups = &'static [&'static [Pattern]];

const DESCENDING: Pattern = shuffled("never rises", |sheet| sheet.items.iter().rev().is_sorted());
const DISTINCT: Pattern = redrawn("never repeats", |sheet| all_differ(sheet.rows()));
const PARITY: &[Pattern] = &[
    redrawn("is all even", |sheet| {
        sheet.items.iter().all(|item| item % 2 == 0)
    }),
    redrawn("is all odd", |sheet| {
        sheet.items.iter().all(|item| item % 2 != 0)
    }),
    redrawn("is never 0", |sheet| !sheet.items.contains(&0)),
];
const PARENTS: &[Pattern] = &[
    shuffled("points to earlier items, from 0", |sheet| {
        sheet.cells().all(|(index, _, item)| item < index as Int)
    }),
    shuffled("points to earlier items, from 1", |sheet| {
        sheet.cells().all(|(index, _, item)| item <= index as Int)
    }),
    shuffled("never passes its place", |sheet| {
        sheet
            .cells()
            .all(|(index, _, item)| item <= index as Int + 1)
    }),
    shuffled("gives the parents in a tree, from 0", |sheet| {
        is_forest(sheet, 0)
    }),
    shuffled("gives the parents in a tree, from 1", |sheet| {
        is_forest(sheet, 1)
    }),
    shuffled("gives the parents in a tree, from 2", |sheet| {
        is_forest(sheet, 2)
    }),
    shuffled("never points to itself, from 0", |sheet| {
        points_elsewhere(sheet, 0)
    }),
    shuffled("never points to itself, from 1", |sheet| {
        points_elsewhere(sheet, 1)
    }),
];
const PALINDROME: Pattern = shuffled("reads the same backwards", |sheet| {
    sheet.items.iter().eq(sheet.items.iter().rev())
});
const RESTLESS: Pattern = shuffled("has no equal neighbours", |sheet| {
    sheet.items.windows(2).all(|pair| pair[0] != pair[1])
});
const LINKED: Pattern = Pattern {
    says: "has a way from the start to the goal",
    control: Control::Obstacles,
    breaches: CUSTOMARY,
    holds: is_linked,
};

pub const LIST: Groups = &[&[DESCENDING, RESTLESS, PALINDROME], PARITY, PARENTS];
pub const STRING: Groups = &[
    &[DESCENDING, RESTLESS, PALINDROME],
    &[
        shuffled("is balanced", is_balanced),
        Pattern {
            breaches: CUSTOMARY,
            ..shuffled("has no leading zero", |sheet| {
                sheet.items.first() != Some(&b'0'.into())
            })
        },
    ],
];
pub const COLUMN: Groups = &[
    &[
        shuffled("never falls", |sheet| sheet.items.is_sorted()),
        DESCENDING,
    ],
    &[DISTINCT],
    PARENTS,
];
pub const PAIRS: Groups = &[&[DISTINCT]];
pub const INTEGER: Groups = &[&[PARITY[2]]];
pub const ROUTE: Groups = &[&[LINKED]];
pub const GRID: Groups = &[
    &[shuffled("is symmetric", |sheet| {
        sheet
            .cells()
            .all(|(row, col, item)| sheet.items.get(col * sheet.cols + row) == Some(&item))
    })],
    &[shuffled("has one value on its diagonal", |sheet| {
        is_uniform(sheet, |row, col| row == col)
    })],
    &[
        shuffled("has one value on its border", |sheet| {
            is_uniform(sheet, |row, col| {
                row == 0 || col == 0 || row + 1 == sheet.rows().len() || col + 1 == sheet.cols
            })
        }),
        Pattern {
            says: "has a way from corner to corner",
            breaches: SURE,
            ..LINKED
        },
    ],
    &[redrawn("has no value twice", |sheet| {
        all_differ(&sheet.items)
    })],
    &[shuffled("has sorted rows", |sheet| {
        sheet.rows().all(<[Int]>::is_sorted)
    })],
];
pub const LOOPLESS: Groups = &[&[redrawn("has no loops", |sheet| {
    sheet.rows().all(|edge| edge[0] != edge[1])
})]];
pub const GRAPH: Groups = &[
    &[
        shuffled("has the lower vertex first", |sheet| {
            sheet.rows().all(|edge| edge[0] < edge[1])
        }),
        shuffled("has the higher vertex first", |sheet| {
            sheet.rows().all(|edge| edge[0] > edge[1])
        }),
        shuffled("leads from the first vertex to all others", spreads),
    ],
    &[
        shuffled("has each vertex second at most once", |sheet| {
            all_differ(sheet.rows().map(|edge| edge[1]))
        }),
        shuffled("has each vertex first at most once", |sheet| {
            all_differ(sheet.rows().map(|edge| edge[0]))
        }),
    ],
];

fn is_uniform(sheet: &Sheet, is_among: impl Fn(usize, usize) -> bool) -> bool {
    sheet.items.is_empty()
        || constant(
            sheet
                .cells()
                .filter(|(row, col, _)| is_among(*row, *col))
                .map(|(.., item)| item),
        )
        .is_some()
}

fn points_elsewhere(sheet: &Sheet, base: Int) -> bool {
    let places = base..sheet.items.len() as Int + base;
    sheet
        .cells()
        .all(|(index, _, item)| places.contains(&item) && item != index as Int + base)
}

fn is_balanced(sheet: &Sheet) -> bool {
    let mut open = Vec::new();
    for item in &sheet.items {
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
fn is_forest(sheet: &Sheet, first: Int) -> bool {
    let outside = sheet.items.len();
    let mut parts = UnionFind::new(outside + 1);
    let fits = sheet
        .items
        .iter()
        .all(|parent| (-1..outside as Int + first).contains(parent));
    fits && sheet.cells().all(|(vertex, _, parent)| {
        parts.union(vertex, usize::try_from(parent - first).unwrap_or(outside))
    })
}

/// Whether steps up, down, left and right over cells like the first end lead to the second.
fn is_linked(sheet: &Sheet) -> bool {
    let (start, goal) = sheet.ends;
    let is_free = |index: usize| index == goal || sheet.items[index] == sheet.items[start];
    let mut parts = UnionFind::new(sheet.items.len().max(1));
    for index in (0..sheet.items.len()).filter(|index| is_free(*index)) {
        let neighbours = [
            index.checked_sub(sheet.cols),
            (index % sheet.cols > 0).then(|| index - 1),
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

fn spreads(sheet: &Sheet) -> bool {
    let graph =
        DiGraph::<(), ()>::from_edges(sheet.rows().map(|edge| (edge[0] as u32, edge[1] as u32)));
    graph.node_count() == 0
        || Dfs::new(&graph, NodeIndex::new(0)).iter(&graph).count() == graph.node_count()
}
