//! The fourth stage: sentences become facts about the fields, or are found not to be understood.

mod claims;
mod comparisons;
mod conditions;
mod cues;
mod digits;
mod inferred;
mod legend;
mod marks;
mod names;
mod reader;
mod subjects;
mod values;

use std::collections::BTreeSet;

use super::formula::{Comparison, Expr, Op};
use super::layout::{Count, FieldId, Layout, Node};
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
    /// The values of the list differ, apart from this one, which marks a blank.
    DistinctBut(FieldId, i128),
    /// No two rounds have the same values in all of these fields.
    Unique(Vec<FieldId>),
    Is(FieldId, Cue),
    Decimals(FieldId, i128),
    /// The symbol occurs exactly once, or at least once.
    Occurs(FieldId, String, Cue),
    /// The comparison holds of at least one item.
    Any(Comparison),
    /// The text uses only so many symbols from the start of its alphabet.
    FirstSymbols(FieldId, Expr),
    /// The text has this symbol at the end that the cue names.
    End(FieldId, String, Cue),
    /// Every item on the grid's main diagonal has this value.
    Diagonal(FieldId, Expr),
    /// Each number of the range occurs in the list as often as the cue says.
    Covers(FieldId, Expr, Cue),
    /// A repeat that runs to a sentinel or to the end has at most so many rounds.
    MostRounds(i128),
    Graph(Cue),
    /// The most or the least edges at a vertex.
    Degree(Cue, i128),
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
    facts.unread.extend(misread(layout, sentences, &facts.all));
    without_misnomers(&mut facts.all);
    legend::read(&names, sentences, &mut facts);
    let unread = facts.unread.iter();
    facts
        .all
        .extend(unread.flat_map(|id| marks::read(&names, *id)));
    facts.all.extend(inferred::lengths(layout, &facts.all));
    facts.all.extend(inferred::references(layout));
    facts.all.extend(inferred::twins(layout, &facts.all));
    facts.all.extend(inferred::permutations(&names));
    digits::as_alphabets(layout, &mut facts.all);
    digits::as_bounds(layout, &mut facts.all);
    facts.all.sort_by_key(|fact| fact.weight);
    facts.all = merged(std::mem::take(&mut facts.all));
    facts
}

/// The sentences whose reading shows that it is not what they meant.
fn misread(layout: &Layout, sentences: &[Sentence], facts: &[Fact]) -> Vec<usize> {
    let is_empty = |fact: &&Fact| {
        fact.weight == Weight::Firm
            && matches!(&fact.claim, Claim::Compare(it) if it.op == Op::AtMost && it.left == it.right)
    };
    let mut ids: Vec<_> = facts
        .iter()
        .filter(is_empty)
        .flat_map(|it| it.sentences.clone())
        .collect();
    // Lines that run to the end, though nothing says so, more likely have a count that was missed.
    if let [_, .., Node::Repeat(last)] = &layout.body[..]
        && last.count == Count::Unstated
        && !sentences.iter().any(|it| it.has(Cue::Terminator))
    {
        ids.extend(layout.used.last());
    }
    ids
}

/// Authors call a number positive in the very sentence whose bounds let it be 0.
fn without_misnomers(facts: &mut Vec<Fact>) {
    let from_zero = |fact: &Fact, op: Op| match &fact.claim {
        Claim::Compare(it) if it.left == Expr::Int(0) && it.op == op => {
            Some((it.right.clone(), fact.sentences.clone()))
        }
        _ => None,
    };
    let allowed: Vec<_> = facts
        .iter()
        .filter_map(|it| from_zero(it, Op::AtMost))
        .collect();
    facts.retain(|fact| from_zero(fact, Op::Less).is_none_or(|it| !allowed.contains(&it)));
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
