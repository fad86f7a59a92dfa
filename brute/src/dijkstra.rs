//! Dijkstra's algorithm, as in the textbook.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The distance from `start` to each of `states` states, listed by `number`; `None` if unreachable.
/// `edges` adds a state's neighbours, each with its cost.
pub(crate) fn distances<State: Copy + Ord>(
    states: usize,
    start: State,
    number: impl Fn(State) -> usize,
    edges: impl Fn(State, &mut Vec<(State, u32)>),
) -> Vec<Option<u32>> {
    let mut best = vec![None; states];
    best[number(start)] = Some(0);
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    let mut neighbours = Vec::new();
    while let Some(Reverse((distance, state))) = heap.pop() {
        if best[number(state)] != Some(distance) {
            continue;
        }
        edges(state, &mut neighbours);
        for (next, cost) in neighbours.drain(..) {
            let through_here = distance + cost;
            let known = &mut best[number(next)];
            if known.is_none_or(|old| through_here < old) {
                *known = Some(through_here);
                heap.push(Reverse((through_here, next)));
            }
        }
    }
    best
}

/// A distance as the problems print it.
pub(crate) fn answer(distance: Option<u32>) -> Vec<u8> {
    format!("{}\n", distance.map_or(-1, i64::from)).into_bytes()
}
