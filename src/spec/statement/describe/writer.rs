//! Writes the lines of a description, each with the words that it came from.

use super::requirements::Requirement;
use super::types::UNSTATED_COUNT;
use super::{Description, Draft};
use crate::spec::statement::facts::{Claim, Weight};
use crate::spec::statement::formula::{Expr, listed, quoted};
use crate::spec::statement::layout::{Count, FieldId, INDEX, Node, Repeat, Slot};
use crate::spec::statement::phrases::Cue;

/// Comments start in this column, where the line is short enough.
const COMMENT_COLUMN: usize = 44;
const MAX_COMMENT: usize = 200;

struct Line {
    /// The block that it is in.
    path: Vec<usize>,
    /// The last field that has been read by the end of this line.
    read_to: Option<FieldId>,
    text: String,
    sources: Vec<String>,
}

impl Draft<'_> {
    pub(super) fn write(mut self) -> Option<Description> {
        let mut lines = Vec::new();
        self.nodes(&self.layout.body, &[], &mut lines)?;
        let mut unread = Vec::new();
        for (at, fact) in self.facts.iter().enumerate() {
            // That edges have a direction does not limit them.
            if self.placed.contains(&at)
                || fact.weight == Weight::Fallback
                || fact.claim == Claim::Graph(Cue::Directed)
            {
                continue;
            }
            let is_placed = self
                .requirement(&fact.claim)
                .is_some_and(|it| insert(&mut lines, it, &fact.source));
            if !is_placed && fact.weight == Weight::Firm {
                unread.extend(&fact.sentences);
            }
        }
        let index = self.free_name("i");
        let text = (0..lines.len())
            .map(|at| self.finished(&lines, at, &index))
            .collect();
        Some(Description {
            text,
            unread: unread.into_iter().collect(),
            guesses: self.guesses,
        })
    }

    fn finished(&self, lines: &[Line], at: usize, index: &str) -> String {
        let line = &lines[at];
        // Outside quotes, the sign of the index is in no other use.
        let with_index = |text: &str, name: &str| {
            let parts = text.split('"').enumerate();
            listed(
                parts.map(|(nth, part)| {
                    if nth % 2 == 0 {
                        part.replace(INDEX, name)
                    } else {
                        part.to_owned()
                    }
                }),
                "\"",
            )
        };
        let mut text = with_index(&line.text, index);
        if let Some(head) = text
            .strip_suffix(" {")
            .filter(|_| text.starts_with("repeat"))
        {
            let body = lines[at + 1..]
                .iter()
                .take_while(|inner| inner.path.len() > line.path.len());
            if body.into_iter().any(|inner| {
                inner.path.len() == line.path.len() + 1 && with_index(&inner.text, "") != inner.text
            }) {
                text = format!("{head} as {index} {{");
            }
        }
        let text = "  ".repeat(line.path.len()) + &text;
        let mut sources: Vec<&str> = Vec::new();
        for source in &line.sources {
            if !line
                .sources
                .iter()
                .any(|other| other != source && other.contains(source))
                && !sources.contains(&source.as_str())
            {
                sources.push(source);
            }
        }
        sources.sort_by_key(|source| !source.starts_with("check:"));
        let mut comment: String = sources
            .join("; ")
            .chars()
            .filter(|it| !it.is_control())
            .collect();
        if let Some((end, _)) = comment.char_indices().nth(MAX_COMMENT) {
            comment.replace_range(end.., "…");
        }
        if comment.is_empty() {
            text + "\n"
        } else {
            format!("{text:COMMENT_COLUMN$}  # {comment}\n")
        }
    }

    fn push(&mut self, lines: &mut Vec<Line>, path: &[usize], text: String, fields: &[FieldId]) {
        let mut sources = std::mem::take(&mut self.sources);
        if sources.iter().all(|source| source.starts_with("check:")) {
            sources.extend(fields.first().map(|id| self.field(*id).source.clone()));
        }
        let read_to = fields
            .last()
            .copied()
            .or(lines.last().and_then(|line| line.read_to));
        lines.push(Line {
            path: path.to_vec(),
            read_to,
            text,
            sources,
        });
    }

    fn line(&mut self, slots: &[Slot], path: &[usize], lines: &mut Vec<Line>) -> Option<()> {
        let parts = slots.iter().map(|slot| match slot {
            Slot::Word(word) => Some(quoted(word)),
            Slot::Field(id) => self.declaration(*id),
        });
        let text = parts.collect::<Option<Vec<_>>>()?.join(", ");
        self.push(
            lines,
            path,
            text,
            &slots.iter().filter_map(Slot::field).collect::<Vec<_>>(),
        );
        Some(())
    }

    fn nodes(&mut self, nodes: &[Node], path: &[usize], lines: &mut Vec<Line>) -> Option<()> {
        for (at, node) in nodes.iter().enumerate() {
            let inner = [path, &[at]].concat();
            match node {
                Node::Line(slots) => self.line(slots, path, lines)?,
                Node::Either(kinds) => {
                    self.push(lines, path, "either {".into(), &[]);
                    for (kind, slots) in kinds.iter().enumerate() {
                        let branch = [&inner[..], &[kind]].concat();
                        self.line(slots, &branch, lines)?;
                        if let Some(counter) = self.counter(slots) {
                            self.push(lines, &branch, format!("{counter} += 1"), &[]);
                        }
                    }
                    self.push(lines, path, "}".into(), &[]);
                }
                Node::Repeat(repeat) => self.repeat(repeat, &inner, lines)?,
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat, inner: &[usize], lines: &mut Vec<Line>) -> Option<()> {
        let path = &inner[..inner.len() - 1];
        if let [Node::Line(slots)] = repeat.body.as_slice()
            && let Some(id) = slots[0].field().filter(|id| self.is_merged(*id))
        {
            let Some(nth) = self.graphs.iter().position(|graph| graph.fields[0] == id) else {
                return self.line(slots, path, lines);
            };
            let graph = self.graphs[nth].clone();
            let name = self.free_name(&if nth == 0 {
                "edges".to_owned()
            } else {
                format!("edges{}", nth + 1)
            });
            let text = format!("{name}: {}", self.graph_type(&graph));
            self.push(lines, path, text, &graph.fields);
            return Some(());
        }
        let inside = self
            .layout
            .fields
            .iter()
            .filter(|field| field.path.starts_with(inner));
        let most = inside
            .map(|field| field.seen.len())
            .fold(UNSTATED_COUNT, usize::max);
        let stated = match repeat.count {
            Count::Of(_) => None,
            _ => self.take(|claim| match claim {
                Claim::MostRounds(rounds) => Some(*rounds),
                _ => None,
            }),
        };
        let most = Expr::Int(stated.unwrap_or(most as i128));
        let count = match &repeat.count {
            Count::Of(count) => count.to_string(),
            Count::Unstated => format!("int(1, {most}) until end"),
            Count::Until(last) => format!("int(1, {most}) until {}", quoted(last)),
        };
        let kinds = if let [Node::Either(kinds)] = repeat.body.as_slice() {
            kinds.as_slice()
        } else {
            &[]
        };
        let counters: Vec<_> = kinds
            .iter()
            .filter_map(|slots| Some((self.counter(slots)?, slots)))
            .collect();
        for (counter, _) in &counters {
            self.push(lines, path, format!("let {counter} = 0"), &[]);
        }
        self.push(lines, path, format!("repeat {count} {{"), &[]);
        let start = lines.len();
        self.nodes(&repeat.body, inner, lines)?;
        // A description counts rounds from 1, whatever the statement does.
        if repeat.first != 1 {
            let index = format!("({})", Expr::name(INDEX).plus(repeat.first - 1));
            let own = lines[start..]
                .iter_mut()
                .filter(|line| line.path == inner && !line.text.contains('"'));
            own.for_each(|line| line.text = line.text.replace(INDEX, &index));
        }
        self.push(lines, path, "}".into(), &[]);
        for (counter, slots) in counters {
            self.take(|claim| matches!((claim, &slots[0]), (Claim::Asked(asked), Slot::Word(word)) if asked == word).then_some(()));
            self.push(lines, path, format!("require {counter} > 0"), &[]);
        }
        Some(())
    }

    /// The name that counts a kind of query, if there must be one of that kind.
    fn counter(&self, kind: &[Slot]) -> Option<String> {
        let Slot::Word(word) = &kind[0] else {
            return None;
        };
        let name = format!(
            "kind_{}",
            word.replace(|it: char| !it.is_ascii_alphanumeric(), "")
        );
        self.states(&Claim::Asked(word.clone()))
            .then(|| self.free_name(&name))
    }
}

/// Puts the requirement after the first line of its block by which its fields have been read.
fn insert(lines: &mut Vec<Line>, requirement: Requirement, source: &str) -> bool {
    let Requirement { path, after, text } = requirement;
    let text = format!("require {text}");
    let is_ready =
        |line: &Line| line.path == path && line.read_to >= Some(after) && !line.text.ends_with('{');
    let Some(at) = lines.iter().position(is_ready) else {
        return false;
    };
    let at = at
        + 1
        + lines[at + 1..]
            .iter()
            .take_while(|line| line.text.starts_with("require"))
            .count();
    lines.insert(
        at,
        Line {
            path,
            read_to: Some(after),
            text,
            sources: vec![source.to_owned()],
        },
    );
    true
}
