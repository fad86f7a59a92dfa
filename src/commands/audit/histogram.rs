//! A histogram of the answers. Data with few distinct answers lets a solution that guesses pass.

use std::collections::{BTreeMap, HashMap};

use crate::base::text::escape_line;

/// Up to this many distinct answers each get a bar.
const BARS: usize = 10;
/// The most characters of an answer that a label shows.
const LABEL: usize = 24;

#[derive(Debug, Default)]
pub struct Histogram {
    pub answers: usize,
    pub distinct: usize,
    /// The most frequent answer, and how often it comes.
    pub commonest: Option<(String, usize)>,
    /// Each bar's escaped label, and its height.
    pub bars: Vec<(String, usize)>,
}

/// As much of one answer as the histogram needs.
pub(super) struct Summary {
    fingerprint: String,
    label: String,
    number: Option<f64>,
}

impl Summary {
    /// How many bytes from the start of an answer [`Self::of`] needs.
    pub const HEAD: usize = 256;

    pub fn of(fingerprint: String, head: &[u8]) -> Self {
        let text = String::from_utf8_lossy(head)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let is_whole = head.len() < Self::HEAD;
        let number = text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite() && is_whole);
        let mut label = escape_line(text.chars().take(LABEL).collect::<String>());
        if text.chars().count() > LABEL {
            label.push('…');
        }
        Self {
            fingerprint,
            label: if label.is_empty() {
                "(empty)".into()
            } else {
                label
            },
            number,
        }
    }
}

impl Histogram {
    /// The height of the tallest bar.
    pub fn tallest(&self) -> usize {
        self.bars.iter().map(|(_, count)| *count).max().unwrap_or(1)
    }

    pub(super) fn of(answers: &[Summary]) -> Self {
        let mut counts = HashMap::new();
        for answer in answers {
            counts.entry(&answer.fingerprint).or_insert((answer, 0)).1 += 1;
        }
        let mut counts: Vec<(&Summary, usize)> = counts.into_values().collect();
        counts.sort_by(|a, b| {
            b.1.cmp(&a.1)
                .then_with(|| natord::compare(&a.0.label, &b.0.label))
        });
        let bar = |(answer, count): &(&Summary, usize)| (answer.label.clone(), *count);
        let (mut numbers, words): (Vec<_>, Vec<_>) = counts
            .iter()
            .copied()
            .partition(|(answer, _)| answer.number.is_some());
        numbers.sort_by(|a, b| {
            a.0.number
                .partial_cmp(&b.0.number)
                .expect("every number is finite")
        });
        let mut bars = if numbers.len() <= BARS {
            numbers.iter().map(bar).collect()
        } else {
            ranges(&numbers)
        };
        let (named, others) = words.split_at(words.len().min(BARS));
        bars.extend(named.iter().map(bar));
        if !others.is_empty() {
            bars.push((
                "(others)".into(),
                others.iter().map(|(_, count)| count).sum(),
            ));
        }
        Self {
            answers: answers.len(),
            distinct: counts.len(),
            commonest: counts.first().map(bar),
            bars,
        }
    }
}

/// Groups sorted numbers into bars on a logarithmic scale, whose base grows until the bars are few
/// enough. Answers span orders of magnitude, and small ones often mean something of their own, such as
/// -1 for "impossible".
fn ranges(sorted: &[(&Summary, usize)]) -> Vec<(String, usize)> {
    let mut base = 2_f64;
    loop {
        let mut classes = BTreeMap::<i32, (&Summary, &Summary, usize)>::new();
        for (answer, count) in sorted {
            let number = answer.number.unwrap_or_default();
            // The offset keeps the class positive: no double is below 2 to the power of -1074.
            let size = if number == 0.0 {
                0
            } else {
                2000 + number.abs().log(base).floor() as i32
            };
            let class = classes
                .entry(if number < 0.0 { -size } else { size })
                .or_insert((answer, answer, 0));
            (class.1, class.2) = (answer, class.2 + count);
        }
        if classes.len() <= BARS {
            let label = |low: &Summary, high: &Summary| match low.label == high.label {
                true => low.label.clone(),
                false => format!("{} to {}", low.label, high.label),
            };
            return classes
                .into_values()
                .map(|(low, high, count)| (label(low, high), count))
                .collect();
        }
        base *= base.min(4.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bars(answers: &str) -> String {
        let answers: Vec<_> = answers
            .split(',')
            .map(|answer| Summary::of(answer.into(), answer.as_bytes()))
            .collect();
        let bars: Vec<_> = Histogram::of(&answers)
            .bars
            .iter()
            .map(|(label, count)| format!("{label}:{count}"))
            .collect();
        bars.join(",")
    }

    #[test]
    fn few_answers_get_a_bar_each_and_many_share_ranges() {
        assert_eq!(
            bars("10,NO,-1,2,NO,-1,nan,"),
            "-1:2,2:1,10:1,NO:2,(empty):1,nan:1"
        );
        assert_eq!(
            bars("-1,-1,0,1,2,3,4,5,6,7,9,900"),
            "-1:2,0:1,1:1,2 to 3:2,4 to 7:4,9:1,900:1"
        );
        let vast: Vec<_> = (-300..300)
            .map(|power| format!("1e{power},-1e{power}"))
            .collect();
        assert!(bars(&vast.join(",")).split(',').count() <= BARS);
    }
}
