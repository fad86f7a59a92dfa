//! Orders of items that make a handwritten quicksort quadratic.
//!
//! This is McIlroy's adversary: the sort runs on items that have no value yet, and an item gets the
//! lowest free value when it is looked at as a pivot. Scans jump over the items without a value, so
//! the whole simulation takes linear time.

use std::collections::VecDeque;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Quicksort {
    pivot: Pivot,
    partition: Partition,
    /// Whether the middle of an even number of items is the later one.
    rounds_up: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pivot {
    First,
    Middle,
    /// Of the first, the middle and the last item.
    Median,
    /// The same, after those three have been put in order.
    SortedMedian,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Partition {
    /// Two scans that run until they have crossed.
    Crossing,
    /// Two scans that run until they meet.
    Hoare,
    /// The pivot is swapped to the first place, and from there to its own.
    FromFirst,
    FromLast,
    /// The pivot waits before the last place, as after a sorted median.
    FromBeforeLast,
    /// Dijkstra's less, equal and greater.
    ThreeWay,
}

/// Greater than every value that has been given out.
const OPEN: usize = usize::MAX;

impl Quicksort {
    /// The common variants, each with an order of its own. The commonest come first.
    pub fn all() -> Vec<Self> {
        use {Partition::*, Pivot::*};
        let two_way = [Middle, Median, SortedMedian]
            .into_iter()
            .flat_map(|pivot| [Crossing, Hoare, FromLast, FromFirst].map(|it| (pivot, it)));
        let others = [
            (SortedMedian, FromBeforeLast),
            (Middle, ThreeWay),
            (First, ThreeWay),
        ];
        let kinds: Vec<_> = two_way.chain(others).collect();
        let mut all: Vec<Self> = Vec::new();
        for rounds_up in [false, true] {
            for (pivot, partition) in kinds.iter().copied() {
                let sort = Self {
                    pivot,
                    partition,
                    rounds_up,
                };
                if all.iter().all(|other| other.killer(40) != sort.killer(40)) {
                    all.push(sort);
                }
            }
        }
        all
    }

    pub fn name(self) -> &'static str {
        match self.pivot {
            Pivot::First => "an order that defeats quicksort with the first item as its pivot",
            Pivot::Middle => "an order that defeats quicksort with the middle item as its pivot",
            Pivot::Median | Pivot::SortedMedian => {
                "an order that defeats median-of-three quicksort"
            }
        }
    }

    /// A permutation of `0..len`.
    pub fn killer(self, len: usize) -> Vec<usize> {
        if self.partition == Partition::ThreeWay {
            return self.three_way_killer(len);
        }
        let mut array = Array {
            origins: (0..len).collect(),
            values: vec![OPEN; len],
            valued: Vec::new(),
            next_value: 0,
        };
        let mut low = 0;
        while low + 4 < len {
            low = self.split(&mut array, low, len - 1).max(low + 1);
            array.valued.retain(|at| *at >= low);
        }
        (0..len).for_each(|at| array.give_value(at));
        array.values
    }

    /// Partitions `low..=high`, and gives the start of the part with the greater items.
    fn split(self, array: &mut Array, low: usize, high: usize) -> usize {
        let middle = (low + high + usize::from(self.rounds_up)) / 2;
        let at = match self.pivot {
            Pivot::First => low,
            Pivot::Middle => middle,
            Pivot::Median | Pivot::SortedMedian => {
                let mut three = [low, middle, high];
                three.sort_by_key(|at| array.value(*at));
                array.give_value(three[0]);
                array.give_value(three[1]);
                three[1]
            }
        };
        array.give_value(at);
        let (pivot, mut at) = (array.value(at), at);
        if self.pivot == Pivot::SortedMedian {
            for (first, second) in [(low, middle), (low, high), (middle, high)] {
                if array.value(first) > array.value(second) {
                    array.swap(first, second);
                }
            }
            at = middle;
        }
        match self.partition {
            Partition::FromFirst => {
                array.swap(at, low);
                let end = array.gather(pivot, low + 1);
                array.swap(low, end - 1);
                end
            }
            Partition::FromLast | Partition::FromBeforeLast => {
                let rest = high - usize::from(self.partition == Partition::FromBeforeLast);
                array.swap(at, rest);
                let end = array.gather(pivot, low);
                array.swap(end, rest);
                end + 1
            }
            _ => array.scan(pivot, low, high, self.partition == Partition::Crossing),
        }
    }

    /// Each greater item is swapped with the last unseen one, which turns both sides of the pivot by one.
    fn three_way_killer(self, len: usize) -> Vec<usize> {
        let (mut before, mut after) = (VecDeque::new(), VecDeque::from_iter(0..len));
        let mut values = vec![0; len];
        for value in 0..len {
            let at = match self.pivot {
                Pivot::First => 0,
                _ => (len - value - usize::from(!self.rounds_up)) / 2,
            };
            while before.len() < at {
                before.extend(after.pop_front());
            }
            values[after
                .pop_front()
                .expect("the pivot is among the items left")] = value;
            if let Some(first) = before.pop_front().or_else(|| after.pop_front()) {
                after.push_back(first);
            }
            before.rotate_left(before.len().min(1));
        }
        values
    }
}

struct Array {
    /// For each place, where its item stood in the input.
    origins: Vec<usize>,
    /// In the input's order.
    values: Vec<usize>,
    /// The places in the unsorted part whose items have a value. They are few.
    valued: Vec<usize>,
    next_value: usize,
}

impl Array {
    fn value(&self, at: usize) -> usize {
        self.values[self.origins[at]]
    }

    fn give_value(&mut self, at: usize) {
        if self.value(at) == OPEN {
            self.values[self.origins[at]] = self.next_value;
            self.next_value += 1;
            self.valued.push(at);
        }
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.origins.swap(first, second);
        for at in self
            .valued
            .iter_mut()
            .filter(|at| [first, second].contains(at))
        {
            *at = first + second - *at;
        }
    }

    /// Swaps the items below `pivot` to the places from `start` on, and gives the place after them.
    fn gather(&mut self, pivot: usize, start: usize) -> usize {
        let mut lesser = self.valued.clone();
        lesser.retain(|at| *at >= start && self.value(*at) < pivot);
        lesser.sort_unstable();
        for (to, from) in (start..).zip(&lesser) {
            self.swap(to, *from);
        }
        start + lesser.len()
    }

    /// Scans from both ends, and gives the start of the part with the greater items.
    fn scan(&mut self, pivot: usize, mut up: usize, high: usize, crosses: bool) -> usize {
        // The downward scan looks at the places below this one.
        let mut end = high + 1;
        loop {
            while self.value(up) < pivot {
                up += 1;
            }
            let stops = self
                .valued
                .iter()
                .filter(|at| **at < end && self.value(**at) <= pivot);
            match stops.max().copied() {
                Some(down) if up < down || (crosses && up == down) => {
                    self.swap(up, down);
                    (up, end) = (up + 1, down);
                }
                Some(down) if !crosses => return down + 1,
                _ => return up,
            }
            if crosses && up >= end {
                return up;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Partitions the items, and gives the lengths of the first part and of what comes before the second.
    type Split = fn(&mut [usize]) -> (usize, usize);

    fn median(items: &[usize]) -> usize {
        let mut three = [0, (items.len() - 1) / 2, items.len() - 1];
        three.sort_by_key(|at| items[*at]);
        three[1]
    }

    fn lomuto(items: &mut [usize], at: usize) -> (usize, usize) {
        let (last, mut end) = (items.len() - 1, 0);
        items.swap(at, last);
        for at in 0..last {
            if items[at] < items[last] {
                items.swap(at, end);
                end += 1;
            }
        }
        items.swap(end, last);
        (end, end + 1)
    }

    fn crossing(items: &mut [usize], at: usize) -> (usize, usize) {
        let (pivot, mut up, mut end) = (items[at], 0, items.len());
        while up < end {
            up += items[up..].iter().take_while(|it| **it < pivot).count();
            end -= items[..end]
                .iter()
                .rev()
                .take_while(|it| **it > pivot)
                .count();
            if up < end {
                items.swap(up, end - 1);
                (up, end) = (up + 1, end - 1);
            }
        }
        (end, up)
    }

    fn three_way(items: &mut [usize], at: usize) -> (usize, usize) {
        let (pivot, mut less, mut at, mut end) = (items[at], 0, 0, items.len());
        while at < end {
            if items[at] > pivot {
                end -= 1;
                items.swap(at, end);
            } else {
                let is_less = items[at] < pivot;
                items.swap(if is_less { less } else { at }, at);
                (less, at) = (less + usize::from(is_less), at + 1);
            }
        }
        (less, end)
    }

    fn work(items: &mut [usize], split: Split) -> usize {
        if items.len() < 2 {
            return 0;
        }
        let (first, second) = split(items);
        items.len() + work(&mut items[..first], split) + work(&mut items[second..], split)
    }

    #[test]
    fn each_textbook_quicksort_is_quadratic_on_some_killer() {
        const LEN: usize = 200;
        let splits: [Split; 7] = [
            |items| crossing(items, (items.len() - 1) / 2),
            |items| crossing(items, items.len() / 2),
            |items| crossing(items, median(items)),
            |items| lomuto(items, (items.len() - 1) / 2),
            |items| lomuto(items, median(items)),
            |items| three_way(items, (items.len() - 1) / 2),
            |items| three_way(items, 0),
        ];
        let killers: Vec<_> = Quicksort::all().iter().map(|it| it.killer(LEN)).collect();
        for (number, split) in splits.into_iter().enumerate() {
            let most = killers.iter().map(|it| work(&mut it.clone(), split)).max();
            assert!(most > Some(LEN * LEN / 5), "{number}: {most:?}");
        }
        for mut killer in killers {
            killer.sort_unstable();
            assert!(killer.into_iter().eq(0..LEN));
        }
    }
}
