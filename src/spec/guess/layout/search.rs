//! Finding the simplest layouts that fit every sample.
//!
//! A cheapest-first search extends a layout one node at a time, through all the samples at once.
//! The body of a repeat is built on its first round, and tried on the other rounds when it closes.

use std::collections::{BTreeMap, HashMap};

use super::draft::{Draft, Frame, shapes};
use super::{Formula, Node, QueryWidths, Shape, Size, Slot};
use crate::spec::guess::sample::{Line, constant};

/// The search's budget, in about lines matched. It bounds both time and memory, and unlike a clock it
/// gives the same result on every machine.
pub const WORK: usize = 25_000_000;
const MAX_NODES: usize = 32;
const MAX_OPEN_REPEATS: usize = 2;
/// The most lines in a block that no integer counts.
const MAX_UNCOUNTED: usize = 1000;
/// How many drafts that end at the same lines are extended. The rest cost more, and would continue
/// alike.
const MAX_ALTERNATIVES: usize = 8;
/// A layout that costs this much more than the best is still offered, in case the values favour it.
const MARGIN: usize = 12;

/// The result of matching a node against every sample.
struct Match<'a> {
    at: Vec<usize>,
    first: Vec<Line<'a>>,
    /// The width of its lines, if they all have one.
    width: Option<usize>,
    lines: usize,
    kinds: usize,
}

struct Search<'a> {
    samples: &'a [Vec<Line<'a>>],
    /// For each line of each sample, how many lines from it on have its width.
    runs: Vec<Vec<usize>>,
    /// The drafts still to extend, keyed by cost and then by the order in which they were made.
    queue: BTreeMap<(usize, usize), Draft<'a>>,
    work: usize,
}

/// The layouts that fit, the simplest first.
pub fn layouts<'a>(samples: &'a [Vec<Line<'a>>], mut budget: usize) -> Vec<Vec<Node>> {
    let runs = |lines: &Vec<Line>| {
        lines
            .chunk_by(|a, b| a.len() == b.len())
            .flat_map(|run| (1..=run.len()).rev())
            .collect()
    };
    let mut search = Search {
        samples,
        runs: samples.iter().map(runs).collect(),
        queue: BTreeMap::new(),
        work: 0,
    };
    let whole = Frame {
        count: Size::Fixed(1),
        nodes: Vec::new(),
        active: (0..samples.len()).collect(),
    };
    search.offer(Draft {
        cost: 0,
        frames: vec![whole],
        at: vec![0; samples.len()],
        first: Vec::new(),
    });
    let (mut found, mut ceiling) = (Vec::new(), usize::MAX);
    let mut alternatives: HashMap<_, usize> = HashMap::new();
    while let Some((_, mut draft)) = search.queue.pop_first()
        && draft.cost <= ceiling
        && search.work < budget
    {
        let open: Vec<_> = draft.frames.iter().map(|frame| frame.count).collect();
        let earlier = alternatives.entry((draft.at.clone(), open)).or_default();
        *earlier += 1;
        if *earlier > MAX_ALTERNATIVES {
            continue;
        }
        if draft.frames.len() == 1 && samples.iter().map(Vec::len).eq(draft.at.iter().copied()) {
            ceiling = ceiling.min(draft.cost + MARGIN);
            budget = budget.min(search.work * 3 / 2 + WORK / 10);
            found.push(draft.frames.remove(0).nodes);
        } else {
            search.extend(&draft);
        }
    }
    found
}

impl<'a> Search<'a> {
    /// How many lines in a row, from the line `at` on, have one width.
    fn run(&self, sample: usize, at: usize) -> usize {
        self.runs[sample].get(at).copied().unwrap_or(0)
    }

    fn offer(&mut self, draft: Draft<'a>) {
        self.work += 400 + 8 * self.samples.len();
        self.queue.insert((draft.cost, self.work), draft);
    }

    /// Queues every draft that is one step longer: by a line, by a block, or by opening or closing a
    /// repeat.
    fn extend(&mut self, draft: &Draft<'a>) {
        self.work += 1000 + 20 * self.samples.len();
        self.close(draft);
        if draft.first.len() == MAX_NODES {
            return;
        }
        let sizes = draft.sizes();
        self.add(draft, None, &sizes);
        for &(size, cost) in &sizes {
            // Lines of one width can be split into blocks in many ways, so the unusual sizes cost more.
            let penalty = match size {
                _ if size.slots().any(|slot| draft.is_open(slot)) => 24,
                Size::Of(slot, Formula::Same | Formula::OneLess) if draft.counts_lines(slot) => 6,
                Size::Of(_, Formula::Same | Formula::OneLess) => 0,
                _ => 16,
            };
            self.add(draft, Some((size, cost + 4 + penalty)), &sizes);
            self.open(draft, size, cost + 6);
        }
        let runs = draft
            .frame()
            .active
            .iter()
            .map(|sample| self.run(*sample, draft.at[*sample]));
        if let Some(run @ 4..=MAX_UNCOUNTED) = runs.min() {
            self.add(draft, Some((Size::Fixed(run), 45)), &sizes);
        }
    }

    /// Queues a draft for each shape that fits the next line or, given a size and its cost, the next
    /// `block` of lines.
    fn add(&mut self, draft: &Draft<'a>, block: Option<(Size, usize)>, sizes: &[(Size, usize)]) {
        let id = draft.first.len();
        let has_line = |sample: &&usize| {
            let left = self.samples[**sample].len() - draft.at[**sample];
            let wanted = block.map_or(Some(1), |(size, _)| draft.size(size, **sample));
            wanted.is_some_and(|wanted| (1..=left).contains(&wanted))
        };
        let Some(&probe) = draft.frame().active.iter().find(has_line) else {
            return;
        };
        let line = self.samples[probe][draft.at[probe]];
        let leaves_run = |size, sample: usize| {
            draft.size(size, sample) > Some(self.run(sample, draft.at[sample]))
        };
        let is_ragged = block.is_some_and(|(size, _)| {
            draft
                .frame()
                .active
                .iter()
                .any(|sample| leaves_run(size, *sample))
        });
        self.work += sizes.len() + self.samples.len();
        for (shape, cost) in shapes(line, id, sizes, |size| draft.size(size, probe)) {
            let node = match block {
                _ if shape == Shape::Keyed && !is_ragged => continue,
                Some((size, _)) => Node::Block(id, size, shape),
                None => Node::Line(id, shape),
            };
            let Some(matched) = self.try_node(draft, &node) else {
                continue;
            };
            let counts_lines = |slot| {
                draft.is_open(slot)
                    || block.is_some_and(|(size, _)| size.slots().any(|count| count == slot))
            };
            // Shapes that could fit by chance cost more. For example, short lines of one width match any
            // small integer.
            let penalty = match (shape, matched.width) {
                (Shape::Keyed, Some(_)) => continue,
                (Shape::Tuple(_), _) if block.is_none() => {
                    10 * draft.run_of(shape).saturating_sub(1)
                }
                // If there are few lines for each first token, their widths agree by chance.
                (Shape::Keyed, None) => 12 * matched.kinds.saturating_sub(matched.lines / 4),
                (Shape::List { lead: 1.., len }, Some(_))
                    if len.slots().any(|slot| slot.node != id) =>
                {
                    20
                }
                (Shape::List { lead: 1.., .. }, Some(..=3)) | (Shape::List { .. }, Some(..=1)) => 6,
                (Shape::List { len, .. }, Some(..=3)) if !matches!(len, Size::Of(slot, Formula::Same) if !counts_lines(slot)) => {
                    8
                }
                (
                    Shape::List {
                        len: Size::Of(Slot { position: 2.., .. }, _),
                        ..
                    },
                    Some(..=3),
                ) if block.is_none() => 8,
                (Shape::List { lead: 1.., len }, None)
                    if len.slots().any(|slot| slot.node != id) =>
                {
                    // Unless it never varies, the first token is more likely one more item of the list.
                    let leads = matched.first.iter().filter_map(|line| line.first());
                    if constant(leads).is_some() { 0 } else { 10 }
                }
                (Shape::List { len, .. }, _) if block.is_some_and(|(rows, _)| rows == len) => 2,
                (Shape::List { .. }, Some(_))
                    if matches!(block, Some((Size::Of(_, Formula::OneLess), _))) =>
                {
                    10
                }
                _ => 0,
            };
            let mut next = draft.with(
                node,
                cost + penalty + block.map_or(0, |(_, cost)| cost),
                matched.at,
            );
            next.first.push(matched.first.into());
            self.offer(next);
        }
    }

    fn try_node(&mut self, draft: &Draft<'a>, node: &Node) -> Option<Match<'a>> {
        let (mut at, mut first) = (draft.at.clone(), vec![&[][..]; self.samples.len()]);
        let (mut narrowest, mut widest, mut lines) = (usize::MAX, 0, 0);
        let mut kinds = QueryWidths::default();
        for &sample in draft.frame().active.iter() {
            self.work += 10;
            let run = self.run(sample, at[sample]);
            let on_line = |id, shape, line: Line<'a>| {
                self.work += 1;
                first[sample] = line;
                lines += 1;
                (narrowest, widest) = (narrowest.min(line.len()), widest.max(line.len()));
                (self.work < WORK).then(|| kinds.note(id, shape, line))?
            };
            let mut walker = draft.walker(sample, &self.samples[sample], on_line);
            match *node {
                // All the lines must be as wide as the first, so match that one and look up the length
                // of its run.
                Node::Block(id, size, shape) if shape.has_fixed_width(id) => {
                    let rounds = walker.rounds(size)?;
                    walker.nodes(&[Node::Block(id, Size::Fixed(rounds.min(1)), shape)])?;
                    if walker.at > at[sample] {
                        walker.at += (rounds <= run).then_some(rounds - 1)?;
                    }
                }
                _ => walker.nodes(std::slice::from_ref(node))?,
            }
            at[sample] = walker.at;
        }
        (widest > 0).then_some(Match {
            at,
            first,
            width: (narrowest == widest).then_some(widest),
            lines,
            kinds: kinds.count(),
        })
    }

    /// Queues a draft that opens a repeat of `count` rounds.
    fn open(&mut self, draft: &Draft<'a>, count: Size, cost: usize) {
        let Size::Of(slot, formula @ (Formula::Same | Formula::OneLess)) = count else {
            return;
        };
        // A repeat is not tested until it closes, so each way in which it differs from a count of tests
        // costs more.
        let oddities = [
            formula != Formula::Same,
            slot.node + 1 < draft.first.len(),
            slot.node > 0,
            draft.frames.len() > 1,
            draft.counts_lines(slot),
        ];
        let rounds = |sample: &usize| draft.size(count, *sample);
        let has_room = |sample: &usize| {
            rounds(sample)
                .is_some_and(|rounds| rounds <= self.samples[*sample].len() - draft.at[*sample])
        };
        let active = &draft.frame().active;
        if draft.frames.len() > MAX_OPEN_REPEATS
            || draft.frame().nodes.is_empty()
            || draft.is_open(slot)
            || !active.iter().all(has_room)
            || active.iter().all(|sample| rounds(sample) < Some(2))
        {
            return;
        }
        let active = active
            .iter()
            .copied()
            .filter(|sample| rounds(sample) > Some(0))
            .collect();
        let mut next = draft.clone();
        next.cost += cost + 8 * oddities.into_iter().filter(|penalty| *penalty).count();
        next.frames.push(Frame {
            count,
            nodes: Vec::new(),
            active,
        });
        self.offer(next);
    }

    /// Ends the innermost repeat, if its body fits the later rounds too.
    fn close(&mut self, draft: &Draft<'a>) -> Option<()> {
        let frame = draft.frame();
        // A repeat of a single line is found as a block.
        if draft.frames.len() == 1 || frame.nodes.len() < 2 {
            return None;
        }
        let mut at = draft.at.clone();
        let mut kinds = QueryWidths::default();
        for &sample in frame.active.iter() {
            let on_line = |id, shape, line| {
                self.work += 2;
                (self.work < WORK).then(|| kinds.note(id, shape, line))?
            };
            let mut walker = draft.walker(sample, &self.samples[sample], on_line);
            (1..walker.size(frame.count)?).try_for_each(|_| walker.nodes(&frame.nodes))?;
            at[sample] = walker.at;
        }
        let mut outside = draft.clone();
        let Frame { count, nodes, .. } = outside.frames.pop()?;
        self.offer(outside.with(Node::Repeat(count, nodes), 0, at));
        Some(())
    }
}
