//! Writing a structure as a description: names, types and requirements, line by line.
//!
//! `numbers` chooses the bounds of integers, and `lists` and `grids` write those types.

mod grids;
mod lists;
pub mod numbers;

use std::collections::{BTreeMap, BTreeSet};

use super::Bounds;
use super::layout::{Size, Slot};
use super::sample::{Token, constant, integers};
use super::structure::table::{Runs, Scope, Table, Tokens, Usage};
use super::structure::{Element, Piece, Structure};
use super::words::{alphabet, is_real, quoted, real, vocabulary, word};
use crate::spec::Int;
use crate::spec::model::Span;
use numbers::{Range, Ranges, widened};

pub struct Writer<'a> {
    pub structure: &'a Structure<'a>,
    pub table: &'a Table,
    pub bounds: Bounds,
    pub ranges: Ranges<'a>,
    /// The names of the grids written so far.
    pub grids: Vec<String>,
    /// The latest `cell` on each grid: its name, and its row and column.
    pub cells: BTreeMap<usize, (String, Slot, Slot)>,
    used_names: BTreeSet<String>,
    text: String,
    depth: usize,
    /// What a person should check about the current line.
    to_check: Vec<String>,
    /// The `require` lines to write after the current line.
    requirements: Vec<String>,
}

pub fn describe(structure: &Structure, bounds: Bounds) -> Option<String> {
    let mut writer = Writer {
        structure,
        table: &structure.table,
        bounds,
        ranges: Ranges::new(&structure.table, bounds),
        grids: Vec::new(),
        cells: BTreeMap::new(),
        used_names: BTreeSet::new(),
        text: String::new(),
        depth: 0,
        to_check: Vec::new(),
        requirements: Vec::new(),
    };
    writer.elements(&structure.elements)?;
    Some(writer.text)
}

impl Writer<'_> {
    fn emit(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    fn elements(&mut self, elements: &[Element]) -> Option<()> {
        elements.iter().try_for_each(|element| match element {
            Element::Line(scope, pieces) => self.line(*scope, pieces),
            Element::Repeat(count, body) => {
                self.block(&format!("repeat {}", self.size(*count)), body)
            }
            Element::Either(lines) => self.block("either", lines),
        })
    }

    fn block(&mut self, head: &str, body: &[Element]) -> Option<()> {
        self.emit(&format!("{head} {{"));
        self.depth += 1;
        self.elements(body)?;
        self.depth -= 1;
        self.emit("}");
        Some(())
    }

    fn line(&mut self, scope: Scope, pieces: &[(Slot, Piece)]) -> Option<()> {
        let fields: Option<Vec<_>> = pieces
            .iter()
            .map(|(place, piece)| self.field(*place, piece, scope))
            .collect();
        let mut line = fields?.join(", ");
        if self.bounds == Bounds::Guessed && !self.to_check.is_empty() {
            line += &format!("  # check: saw {}", self.to_check.join(", "));
        }
        self.to_check.clear();
        self.emit(&line);
        for requirement in std::mem::take(&mut self.requirements) {
            self.emit(&requirement);
        }
        Some(())
    }

    fn field(&mut self, place: Slot, piece: &Piece, scope: Scope) -> Option<String> {
        let (name, kind) = match piece {
            Piece::Literal(word) => return quoted(word),
            Piece::Integer => self.integer(place),
            Piece::Other(tokens) => self.other(tokens)?,
            Piece::String(len, tokens) => self.string(*len, tokens)?,
            Piece::List {
                len,
                items,
                vertical,
            } => self.list(place, scope, *len, items, *vertical)?,
            Piece::Grid(grid) => self.grid(place, *grid)?,
            Piece::Cell(cell) => self.cell(cell)?,
            Piece::Graph(edges) => {
                let weight = match &edges.weights {
                    Some(weights) => Some(self.items("weights", place, scope, weights)?),
                    None => None,
                };
                let kind = edges.spell(
                    &self.ranges.names[&edges.vertices],
                    &self.size(edges.count),
                    weight,
                    self.bounds,
                );
                (self.name(&["edges"]), kind)
            }
        };
        Some(format!("{name}: {kind}"))
    }

    /// The first name of `wanted` that is still free, or else the last with a number added.
    pub fn name(&mut self, wanted: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", wanted[wanted.len() - 1]));
        let mut names = wanted.iter().map(|name| (*name).to_owned()).chain(numbered);
        names
            .find(|name| self.used_names.insert(name.clone()))
            .expect("the numbers never end")
    }

    pub fn size(&self, size: Size) -> String {
        size.spell(|slot| &self.ranges.names[&slot])
    }

    /// Requires a condition that held in every sample, unless its surprisal is too low.
    pub fn require(&mut self, condition: &str, surprisal: f64) {
        if surprisal >= self.bounds.min_surprisal() {
            self.requirements.push(format!("require {condition}"));
        }
    }

    /// Requires a condition that statements often promise, even if it may have held by chance. A person
    /// gets a doubtful one as a comment.
    pub fn require_usual(&mut self, condition: &str, surprisal: f64) {
        match self.bounds {
            Bounds::Guessed if surprisal < self.bounds.min_surprisal() => {
                self.requirements
                    .push(format!("# require {condition}  # check: perhaps by chance"));
            }
            _ => self.require(condition, f64::INFINITY),
        }
    }

    /// The text of `range`, which is noted for a person to check.
    pub fn checked(&mut self, name: &str, range: Range) -> String {
        self.to_check
            .extend(range.seen.map(|seen| match seen.count() {
                1 => format!("{name} {}", seen.low),
                _ => format!("{name} {}..{}", seen.low, seen.high),
            }));
        range.text
    }

    /// The alphabet of `tokens`, which is noted for a person to check.
    pub fn alphabet(&mut self, name: &str, tokens: &[Token]) -> Option<String> {
        self.to_check
            .push(format!("{name} {}", alphabet(tokens, Bounds::Seen)?));
        alphabet(tokens, self.bounds)
    }

    /// The type of a list's items, a grid's cells or a graph's weights.
    pub fn items(
        &mut self,
        name: &str,
        place: Slot,
        scope: Scope,
        tokens: &Tokens,
    ) -> Option<String> {
        match integers(&tokens.items) {
            Some(values) => {
                let range = self.ranges.items(place, scope, &tokens.with(values));
                Some(self.checked(name, range))
            }
            None => self.real_or_word(name, &tokens.items),
        }
    }

    fn real_or_word(&mut self, name: &str, tokens: &[Token]) -> Option<String> {
        if is_real(tokens) {
            self.to_check
                .push(format!("{name} {}", real(tokens, Bounds::Seen)?));
            return real(tokens, self.bounds);
        }
        self.to_check.push(format!("only these words for {name}"));
        word(tokens)
    }

    fn integer(&mut self, slot: Slot) -> (String, String) {
        let column = &self.table.columns[&slot];
        let is_square = self
            .structure
            .grids
            .iter()
            .any(|grid| grid.rows == grid.cols && grid.rows.slots().any(|side| side == slot));
        let name = self.name(match column.usage {
            _ if is_square => &["n", "m", "side"],
            Usage::Tests => &["t"],
            Usage::Rows => &["rows"],
            Usage::Cols => &["cols"],
            Usage::Vertices | Usage::Length => &["n", "m", "len"],
            Usage::Edges => &["m"],
            Usage::Lines => &["n", "q"],
            Usage::Plain | Usage::Coordinate if column.scope == Scope::WHOLE => {
                &["k", "x", "y", "z", "v"]
            }
            Usage::Plain | Usage::Coordinate => &["x", "y", "z", "u", "v", "w"],
        });
        let is_seen = self.bounds == Bounds::Seen;
        let range = self.ranges.scalar(
            slot,
            self.equal_size(slot).filter(|_| is_seen),
            is_seen && self.structure.ambiguous.contains(&slot),
        );
        let is_free = range.seen.is_some_and(|seen| seen.count() > 1);
        self.ranges.names.insert(slot, name.clone());
        if is_free {
            self.require_arithmetic(&name, &column.values);
            self.require_different(slot, range.index_of);
            self.require_value_at(slot);
        }
        let kind = self.checked(&name, range);
        (name, kind)
    }

    /// An earlier integer that always equalled this one, if either could be the size of what follows.
    /// Keeping them equal keeps a shrunk input valid under both readings.
    fn equal_size(&self, slot: Slot) -> Option<Slot> {
        let is_side = |usage| matches!(usage, Usage::Rows | Usage::Cols);
        let is_alternative = |other: &Slot| match (self.table.usage(*other), self.table.usage(slot))
        {
            (Usage::Tests, _) | (Usage::Plain, Usage::Plain) => false,
            (Usage::Plain, _) | (_, Usage::Plain) => other.node == slot.node,
            (Usage::Vertices, Usage::Edges) => true,
            (earlier, later) => is_side(earlier) && is_side(later),
        };
        let visible = self.table.visible(slot, self.table.columns[&slot].scope);
        visible
            .into_iter()
            .filter(is_alternative)
            .find(|other| self.table.are_equal(*other, slot))
    }

    /// Requires a power of two, or a parity, that every value has.
    fn require_arithmetic(&mut self, name: &str, values: &[Int]) {
        // By chance each value has a surprisal of about 0.7. Less is counted, since every integer gets
        // this test and some would pass it by luck.
        let surprisal = values.len() as f64 * 0.3;
        if values
            .iter()
            .all(|value| *value > 0 && value.count_ones() == 1)
            && values.iter().any(|value| *value > 2)
        {
            self.require(&format!("2 ^ 63 % {name} == 0"), surprisal);
        } else if let Some(parity) = constant(values.iter().map(|value| value.rem_euclid(2))) {
            self.require(&format!("{name} % 2 == {parity}"), surprisal);
        }
    }

    /// Requires `u != v` of two neighbouring indices that were never equal.
    fn require_different(&mut self, slot: Slot, index_of: Option<Slot>) -> Option<()> {
        let before = slot.previous()?;
        let (column, name) = (&self.table.columns[&slot], self.ranges.names.get(&before)?);
        let other = self
            .table
            .columns
            .get(&before)
            .filter(|other| !other.usage.counts())?;
        let rounds = || other.values.iter().zip(&column.values);
        let counts = || self.table.values(index_of.unwrap_or(slot), column.scope);
        let are_alike = index_of.is_some()
            && other
                .values
                .iter()
                .zip(counts())
                .all(|(value, count)| *value <= count);
        if are_alike && rounds().all(|(a, b)| a != b) && rounds().any(|(a, b)| a > b) {
            let surprisal = counts().map(|count| 1.0 / count.max(1) as f64).sum();
            self.require_usual(
                &format!("{name} != {}", self.ranges.names[&slot]),
                surprisal,
            );
        }
        Some(())
    }

    /// The name and type of a real, a word, or a string whose length the input does not state.
    fn other(&mut self, tokens: &[Token]) -> Option<(String, String)> {
        if is_real(tokens) || vocabulary(tokens).is_some() {
            let name = self.name(if is_real(tokens) {
                &["x", "y", "z", "r"]
            } else {
                &["kind"]
            });
            return Some((name.clone(), self.real_or_word(&name, tokens)?));
        }
        let name = self.name(&["s"]);
        let symbols = symbols(tokens);
        let lengths: Vec<_> = symbols.lengths.iter().map(|len| *len as Int).collect();
        let seen = Span::new(*lengths.iter().min()?, *lengths.iter().max()?);
        let length = match self.bounds {
            // Nothing in the input states this length, so the statement may well fix it.
            Bounds::Seen if seen.count() == 1 => seen.high.to_string(),
            Bounds::Seen => format!("int(1, {})", seen.high),
            Bounds::Guessed => format!("int(1, {})", widened(&lengths, seen, true).high),
        };
        let length = self.checked(
            &format!("len({name})"),
            Range {
                text: length,
                seen: Some(seen),
                index_of: None,
            },
        );
        if seen.count() > 1 {
            self.require_arithmetic(&format!("len({name})"), &lengths);
        }
        let kind = self.text_of(&name, &length, &symbols)?;
        Some((name, kind))
    }

    fn string(&mut self, len: Size, tokens: &[Token]) -> Option<(String, String)> {
        let name = self.name(&["s"]);
        let kind = self.text_of(&name, &self.size(len), &symbols(tokens))?;
        Some((name, kind))
    }

    /// The text of a `string(…)` type.
    fn text_of(&mut self, name: &str, length: &str, symbols: &Tokens) -> Option<String> {
        let alphabet = self.alphabet(name, &symbols.items)?;
        self.require_quotas(name, symbols, quoted);
        let ranks: Vec<_> = symbols
            .items
            .iter()
            .map(|symbol| Int::from(symbol[0]))
            .collect();
        // `sorted` follows the alphabet's order, which is that of the bytes only within one class.
        let is_plain = symbols
            .items
            .iter()
            .all(|symbol| symbol[0].is_ascii_lowercase() || symbol[0].is_ascii_digit());
        let flags = if is_plain {
            self.order(&symbols.with(ranks), None, false)
        } else {
            String::new()
        };
        Some(format!("string({length}, {alphabet}{flags})"))
    }
}

fn symbols<'a>(tokens: &[Token<'a>]) -> Tokens<'a> {
    Runs {
        items: tokens.iter().flat_map(|token| token.chunks(1)).collect(),
        lengths: tokens.iter().map(|token| token.len()).collect(),
    }
}
