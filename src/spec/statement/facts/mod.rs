//! The fourth stage: sentences become facts about the fields, or are found not to be understood.

mod claims;
mod conditions;
mod cues;
mod legend;
mod names;
mod reader;
mod subjects;
mod values;

use std::collections::BTreeSet;

use super::formula::{Comparison, Expr, Op};
use super::layout::{Count, Field, FieldId, Layout};
use super::phrases::Cue;
use super::sentence::{Section, Sentence};
use names::Names;

/// Expressions in a claim are over the description's names, as [`names`] explains. Besides the
/// functions of a description, they have `total`: the sum over all tests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Claim {
    Compare(Comparison),
    /// If all the premises hold, then all the comparisons of some option do.
    Cases {
        premises: Vec<Comparison>,
        options: Vec<Vec<Comparison>>,
    },
    /// The field is one of these words or, if `spells`, is made of them. `a-z` is a range.
    Symbols {
        field: FieldId,
        symbols: Vec<String>,
        spells: bool,
    },
    /// All values of these fields differ.
    Distinct(Vec<FieldId>),
    /// No two rounds have the same values in all of these fields.
    Unique(Vec<FieldId>),
    Is(FieldId, Cue),
    Decimals(FieldId, i128),
    /// The symbol occurs exactly once, or at least once.
    Occurs(FieldId, String, Cue),
    Graph(Cue),
    /// Some query starts with this word.
    Asked(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Stated of the input. If the description cannot hold it, its sentence is unread.
    Firm,
    /// Said in passing, perhaps of something else. It counts if the samples agree.
    Hint,
    /// From a sentence that was not understood. It only supplies a bound that is otherwise missing.
    Fallback,
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub claim: Claim,
    pub weight: Weight,
    /// The sentences that state it.
    pub sentences: Vec<usize>,
    /// The words that it came from.
    pub source: String,
}

#[derive(Debug, Default)]
pub struct Facts {
    pub all: Vec<Fact>,
    /// The sentences that may bear on the input and were not wholly understood.
    pub unread: BTreeSet<usize>,
}

pub fn read(layout: &Layout, sentences: &[Sentence]) -> Facts {
    let mut names = Names::new(layout, sentences);
    let of_input = || {
        let numbered = sentences.iter().enumerate();
        numbered.filter(|(_, it)| [Section::Input, Section::Constraints].contains(&it.section))
    };
    // A name may be used before the sentence that explains it.
    for (id, sentence) in of_input() {
        let aliases = reader::read(&names, id, sentence).aliases;
        names.aliases.extend(aliases);
    }
    let mut facts = Facts::default();
    for (id, sentence) in of_input() {
        let reading = reader::read(&names, id, sentence);
        facts.all.extend(reading.facts);
        if !reading.is_understood {
            facts.unread.insert(id);
        }
    }
    legend::read(&names, sentences, &mut facts);
    facts.all.extend(lengths(layout, &facts.all));
    facts.all.extend(references(layout));
    digits(layout, &mut facts.all);
    facts.all.sort_by_key(|fact| fact.weight);
    facts.all = merged(std::mem::take(&mut facts.all));
    facts
}

/// A value with no bounds that shares a noun with a size, as "two cities" does with "the number of
/// cities", probably numbers one of those things.
fn references(layout: &Layout) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (id, field) in layout
        .fields
        .iter()
        .enumerate()
        .filter(|(_, it)| it.is_many() && !it.is_text())
    {
        let values = || field.words().map(|word| word.parse::<u64>().ok());
        let is_size = |size: &&Field| {
            let most = size.words().filter_map(|word| word.parse().ok()).max();
            !size.is_many()
                && size.nouns.iter().any(|noun| field.nouns.contains(noun))
                && values().all(|value| value > Some(0) && value <= most)
        };
        let Some(size) = layout.fields[..id].iter().find(is_size) else {
            continue;
        };
        let (name, size) = (Expr::name(&field.name), Expr::name(&size.name));
        let bounds = [
            Expr::Int(1).compared(Op::AtMost, name.clone()),
            name.compared(Op::AtMost, size),
        ];
        let fact = |bound| Fact {
            claim: Claim::Compare(bound),
            weight: Weight::Fallback,
            sentences: Vec::new(),
            source: field.source.clone(),
        };
        facts.extend(bounds.map(fact));
    }
    facts
}

/// Turns `1 ≤ a_i ≤ 9` into an alphabet, for digits that are written without spaces.
fn digits(layout: &Layout, facts: &mut [Fact]) {
    for (id, field) in layout
        .fields
        .iter()
        .enumerate()
        .filter(|(_, field)| field.is_joined)
    {
        let name = Expr::name(&field.name);
        let find = |is_low: bool| {
            facts
                .iter()
                .enumerate()
                .find_map(|(at, fact)| match &fact.claim {
                    Claim::Compare(Comparison {
                        left,
                        op: Op::AtMost,
                        right,
                    }) => match if is_low { (left, right) } else { (right, left) } {
                        (Expr::Int(digit @ 0..10), item) if *item == name => Some((at, *digit)),
                        _ => None,
                    },
                    _ => None,
                })
        };
        if let (Some((first, low)), Some((second, high))) = (find(true), find(false)) {
            for at in [first, second] {
                facts[at].claim = Claim::Symbols {
                    field: id,
                    symbols: vec![format!("{low}-{high}")],
                    spells: true,
                };
            }
        }
    }
}

/// Where the statement gives a string no length, the number that is its length in every sample.
fn lengths(layout: &Layout, stated: &[Fact]) -> Vec<Fact> {
    let of = |field: &Field| {
        let name = Expr::name(&field.name);
        let length = Expr::call("len", name.clone());
        let terms = [&name, &length, &Expr::call("abs", name.clone())];
        let firm = stated.iter().filter(|fact| fact.weight == Weight::Firm);
        let is_limited = firm
            .flat_map(|fact| fact.claim.comparisons())
            .any(|it| terms.contains(&&it.left));
        let is_word = field.length.is_none()
            && field.words().any(|word| word.len() > 1)
            && (field.is_text() || field.var.is_none());
        // A grid's rows are as long as the size that does not count them.
        let counts =
            |size: &Expr| matches!(&field.rounds, Some((Count::Of(count), _)) if count == size);
        let sizes = field
            .sized_by
            .iter()
            .map(|id| &layout.fields[*id])
            .filter(|size| field.path.starts_with(&size.path) && !size.is_text());
        let size = sizes
            .rev()
            .map(|size| Expr::name(&size.name))
            .min_by_key(counts)
            .filter(|_| is_word && !is_limited)?;
        let claim = Claim::Compare(length.compared(Op::Equal, size));
        Some(Fact {
            claim,
            weight: Weight::Hint,
            sentences: Vec::new(),
            source: field.source.clone(),
        })
    };
    layout.fields.iter().filter_map(of).collect()
}

/// Joins what is said of a field's symbols, which statements often list one to a sentence.
fn merged(facts: Vec<Fact>) -> Vec<Fact> {
    let mut all: Vec<Fact> = Vec::new();
    for fact in facts {
        let earlier = all
            .iter_mut()
            .find(|other| match (&other.claim, &fact.claim) {
                (Claim::Symbols { field, .. }, Claim::Symbols { field: same, .. }) => field == same,
                (claim, same) => claim == same,
            });
        let Some(earlier) = earlier else {
            all.push(fact);
            continue;
        };
        if earlier.weight != fact.weight {
            continue;
        }
        earlier.sentences.extend(fact.sentences);
        if let (
            Claim::Symbols {
                symbols, spells, ..
            },
            Claim::Symbols {
                symbols: more,
                spells: also,
                ..
            },
        ) = (&mut earlier.claim, fact.claim)
        {
            *spells |= also;
            for symbol in more {
                if !symbols.contains(&symbol) {
                    symbols.push(symbol);
                }
            }
        }
    }
    all
}

impl Claim {
    pub fn comparisons(&self) -> Vec<&Comparison> {
        match self {
            Self::Compare(comparison) => vec![comparison],
            Self::Cases { premises, options } => {
                premises.iter().chain(options.iter().flatten()).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn sides(&self) -> Vec<&Expr> {
        self.comparisons()
            .into_iter()
            .flat_map(|it| [&it.left, &it.right])
            .collect()
    }

    /// The claim with both sides of each comparison changed.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Option<Self> {
        let mut all = |comparisons: &[Comparison]| -> Option<Vec<Comparison>> {
            comparisons
                .iter()
                .map(|it| Some(change(&it.left)?.compared(it.op, change(&it.right)?)))
                .collect()
        };
        Some(match self {
            Self::Compare(comparison) => {
                Self::Compare(all(std::slice::from_ref(comparison))?.pop()?)
            }
            Self::Cases { premises, options } => Self::Cases {
                premises: all(premises)?,
                options: options
                    .iter()
                    .map(|option| all(option))
                    .collect::<Option<_>>()?,
            },
            other => other.clone(),
        })
    }
}
