//! `parents(n)`: a rooted tree as a list of each vertex's parent. It is a row, with these rules added.

use petgraph::unionfind::UnionFind;

use crate::spec::cutter::Band;
use crate::spec::draw::Drawer;
use crate::spec::draw::trees::Tree;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Domain, Kind, Length, Parents, Role, Row, Separator};
use crate::spec::syntax::{ParseError, Parser, Result};
use crate::spec::types::Declaration;
use crate::spec::value::{Atoms, FieldId, Int, Span};

pub fn declare(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let (start, vertices) = (parser.tokens.position(), parser.size(Role::Length)?);
    let arguments = parser.arguments(&["any_order", "forest"], &["base", "sep", "root"])?;
    let base = arguments.small("base", 1, 1)?;
    let root = arguments.term("root").map(|term| {
        let mark = term
            .clone()
            .number()?
            .constant()
            .filter(|mark| (-1..base).contains(mark));
        mark.ok_or_else(|| {
            ParseError::new(
                term.at.clone(),
                "the root's parent is -1, or 0 if the vertices count from 1",
            )
        })
    });
    let (root, forest) = (root.transpose()?, arguments.has("forest"));
    if forest && root.is_none() {
        return Err(ParseError::new(
            parser.tokens.since(start),
            "a forest needs a mark for its roots",
        )
        .help("add `root = -1`"));
    }
    let highest = Op::Add.of(vertices.clone(), Expr::Number(base - 1));
    let domain = Domain::integers(
        Expr::Number(root.unwrap_or(base)),
        highest,
        &parser.format.fields,
    );
    let length = match root {
        Some(_) => {
            field.imply(
                Op::AtMost.of(Expr::ONE, vertices.clone()),
                format!("a root for {}", field.name),
            );
            vertices
        }
        None => Op::Subtract.of(vertices, Expr::ONE),
    };
    let any_order = root.is_some() || arguments.has("any_order");
    let sep = arguments.sep(&[Separator::Space, Separator::Newline], &domain)?;
    Ok(Kind::Row(Row {
        parents: Some(Parents {
            base,
            any_order,
            root,
            forest,
        }),
        ..Row::plain(Length::Exact(length), domain, sep)
    }))
}

impl Parents {
    /// 1 if the root is the first vertex and has no item, and else 0.
    fn skipped(self) -> usize {
        usize::from(self.root.is_none())
    }

    /// The parent of every vertex, from zero.
    fn of_vertices(self, items: &Atoms) -> Vec<Option<usize>> {
        let parents = items
            .iter()
            .map(|item| usize::try_from(item - self.base).ok());
        std::iter::repeat_n(None, self.skipped())
            .chain(parents)
            .collect()
    }

    fn items(self, parents: &[Option<usize>]) -> Vec<Int> {
        let item = |parent: &Option<usize>| {
            parent.map_or(self.root.unwrap_or(self.base), |parent| {
                parent as Int + self.base
            })
        };
        parents.iter().skip(self.skipped()).map(item).collect()
    }

    /// The first item that keeps `items`, which are in range, from being a tree, and why.
    pub(super) fn violation(self, items: &Atoms) -> Option<(usize, &'static str)> {
        let parents = self.of_vertices(items);
        let (mut parts, mut has_root) = (UnionFind::new(parents.len()), false);
        // Without a cycle there is a root, so only a second one needs looking for.
        items
            .iter()
            .zip(&parents[self.skipped()..])
            .enumerate()
            .find_map(|(index, (item, parent))| {
                let child = index + self.skipped();
                let violation = match *parent {
                    None if Some(item) != self.root => "is not a vertex",
                    None if std::mem::replace(&mut has_root, true) && !self.forest => {
                        "marks a second root"
                    }
                    Some(parent) if parent >= child && !self.any_order => {
                        "is not lower than its child"
                    }
                    Some(parent) if !parts.union(parent, child) => "closes a cycle",
                    _ => return None,
                };
                Some((index, violation))
            })
    }

    pub(super) fn draw(self, drawer: &mut Drawer<'_>, len: usize) -> Vec<Int> {
        let (tree, vertices) = (Tree::any(drawer.rng), len + self.skipped());
        drawer.note(Some(tree.name()));
        let mut labels: Vec<_> = (0..vertices).collect();
        if self.any_order {
            let movable = &mut labels[self.skipped()..];
            match drawer.rng.below(5) {
                0 => {}
                1 => movable.reverse(),
                _ => drawer.rng.shuffle(movable),
            }
        }
        let mut parents = vec![None; vertices];
        let roots = if self.forest {
            drawer.rng.pick(&[0, 5, 25, 60])
        } else {
            0
        };
        for (parent, child) in tree.parents(vertices, drawer.rng).into_iter().zip(1..) {
            parents[labels[child]] =
                Some(labels[parent]).filter(|_| roots == 0 || !drawer.rng.percent(roots));
        }
        self.items(&parents)
    }

    /// Makes `len` items from the guide's suggestion, which may leave out the root's. If they do not
    /// form a tree, the first vertex becomes the root and each parent is made lower than its child.
    pub(super) fn fit(self, drawer: &mut Drawer<'_>, id: FieldId, len: usize) -> Option<Vec<Int>> {
        let vertices = len + self.skipped();
        let span = Span::new(self.base, self.base + vertices as Int - 1);
        let mut items = drawer.ask(id, span, Span::new(len as Int, len as Int), vertices)?;
        drawer.claim(id, len as Int).ok()?;
        if let Some(root) = self.root.filter(|root| !items.contains(root)) {
            items.insert(0, root);
        }
        items.resize(len, span.high);
        for item in items.iter_mut().filter(|item| Some(**item) != self.root) {
            *item = span.nearest(*item);
        }
        if self.violation(&items.iter().copied().collect()).is_some() {
            for (item, child) in items.iter_mut().zip(self.skipped() as Int..) {
                let lower = Span::new(self.base, self.base + child - 1).nearest(*item);
                *item = self.root.filter(|_| child == 0).unwrap_or(lower);
            }
        }
        Some(items)
    }

    /// `len` items for the tree without the vertices of `band`. Children pass to their nearest ancestor that stays.
    pub(super) fn cut(self, old: &Atoms, len: usize, mut band: Band) -> Vec<Int> {
        if band.start == len {
            band.start += self.skipped();
        }
        let parents = self.of_vertices(old);
        let heir_of = |vertex: usize| {
            if band.holds(vertex) {
                parents[vertex]
            } else {
                Some(vertex)
            }
        };
        let mut heirs: Vec<_> = (0..parents.len()).map(heir_of).collect();
        // A vertex's heir is its nearest ancestor that stays, or itself. Pointer jumping finds them in a
        // bounded number of passes, even if an edit has made a cycle.
        for _ in 0..=band.count.max(1).ilog2() {
            heirs = heirs.iter().map(|heir| *heirs.get((*heir)?)?).collect();
        }
        let kept = (0..parents.len()).filter(|vertex| !band.holds(*vertex));
        let moved = |vertex: usize| {
            (*heirs.get(parents[vertex]?)?)
                .filter(|heir| !band.holds(*heir))
                .map(|heir| band.shift(heir))
        };
        let mut parents: Vec<_> = kept.map(moved).collect();
        parents.resize(len + self.skipped(), None);
        let root = parents
            .iter()
            .position(Option::is_none)
            .filter(|_| self.root.is_some())
            .unwrap_or(0);
        if self.forest {
            return self.items(&parents);
        }
        for (vertex, parent) in parents.iter_mut().enumerate() {
            *parent = (vertex != root).then(|| parent.unwrap_or(root));
        }
        self.items(&parents)
    }
}
