//! Facts that no sentence states outright, but that the words and the samples suggest together.

use super::names::Names;
use super::{Claim, Fact, Weight};
use crate::spec::statement::formula::{Expr, Op};
use crate::spec::statement::layout::{Count, Field, Layout};
use crate::spec::statement::phrases::Cue;

/// A value with no bounds that never passes a size in the samples probably numbers the things which
/// that size counts, the more so if they share a noun, as "two cities" and "the number of cities" do.
pub fn references(layout: &Layout) -> Vec<Fact> {
    /// Fewer values may stay below a size by chance.
    const CONVINCING: usize = 6;
    let has_edges = layout.fields.iter().any(|field| field.is_of_edge);
    let mut facts = Vec::new();
    let numbered = layout.fields.iter().enumerate();
    for (id, field) in numbered.filter(|(id, it)| !it.is_text() && !layout.is_size(*id)) {
        let values = || field.words().map(|word| word.parse::<u64>().ok());
        let holds_all = |size: &&Field| {
            let most = size.words().filter_map(|word| word.parse().ok()).max();
            !size.is_many() && values().all(|value| value > Some(0) && value <= most)
        };
        let mut sizes = layout.fields[usize::from(layout.has_tests()).min(id)..id].iter();
        let shares_noun = |size: &&Field| size.nouns.iter().any(|it| field.nouns.contains(it));
        let by_noun = sizes.clone().filter(shares_noun).find(holds_all);
        let first = sizes.next().filter(holds_all);
        // Queries after a list are likely to name its places.
        let is_query =
            field.rounds.is_some() && layout.fields[..id].iter().any(|it| it.length.is_some());
        let is_likely =
            has_edges || is_query || values().count() >= CONVINCING && field.length.is_some();
        let by_noun = by_noun.filter(|_| field.is_many() || has_edges);
        let Some(size) = by_noun.or(first.filter(|_| is_likely)) else {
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

/// On a page about permutations, a list with no bounds is one if the samples agree.
pub fn permutations(names: &Names) -> Vec<Fact> {
    let Some(sentence) = names.sentences.iter().find(|it| it.has(Cue::Permutation)) else {
        return Vec::new();
    };
    let numbered = names.layout.fields.iter().enumerate();
    let bare =
        numbered.filter(|(_, it)| it.length.is_some() && !it.is_text() && !names.is_compared(it));
    let is_permuted =
        |words: &Vec<String>| (1..=words.len()).all(|it| words.contains(&it.to_string()));
    bare.filter(|(_, field)| {
        field
            .seen
            .iter()
            .all(|it| it.len() < 1000 && is_permuted(it))
    })
    .map(|(id, _)| Fact {
        claim: Claim::Is(id, Cue::Permutation),
        weight: Weight::Hint,
        sentences: Vec::new(),
        source: sentence.text.clone(),
    })
    .collect()
}

/// Where the statement gives a string no length, the number that is its length in every sample.
pub fn lengths(layout: &Layout, stated: &[Fact]) -> Vec<Fact> {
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
            && (field.is_text()
                || field.var.as_ref().is_none_or(|var| var.indices.len() > 1)
                || field
                    .words()
                    .any(|word| word.len() > 1 && word.starts_with('0')));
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
            .or_else(|| square(field))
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

/// The side of a board whose fixed number of rows is also their length in the samples.
fn square(field: &Field) -> Option<Expr> {
    let (Count::Of(rows @ Expr::Int(side @ 3..)), _) = field.rounds.as_ref()? else {
        return None;
    };
    (field.words().all(|word| word.len() as i128 == *side)).then(|| rows.clone())
}

/// What is said of one value and not of its like, as of two strings or of the x in two kinds of query.
pub fn twins(layout: &Layout, stated: &[Fact]) -> Vec<Fact> {
    let is_like = |field: &Field, other: &Field| {
        let [base, others] = [field, other].map(|it| it.var.as_ref().map(|var| &var.base));
        let shape = |it: &Field| (it.is_text(), it.length.is_some(), it.is_many());
        (field.is_text() && other.is_text()) || (shape(field) == shape(other) && base == others)
    };
    let mut facts = Vec::new();
    for (id, field) in layout.fields.iter().enumerate() {
        let likes = (0..id).rev().chain(id + 1..layout.fields.len());
        let mut likes =
            likes.filter(|it| is_like(field, &layout.fields[*it]) && !layout.is_size(*it));
        let Some(like) = likes.next().filter(|_| !layout.is_size(id)) else {
            continue;
        };
        let (name, other) = (
            Expr::name(&field.name),
            Expr::name(&layout.fields[like].name),
        );
        let renamed = |side: &Expr| match side {
            _ if *side == other => Some(name.clone()),
            Expr::Call(function, parts)
                if parts[..] == [other.clone()] && ["len", "abs"].contains(&function.as_str()) =>
            {
                Some(Expr::call(function, name.clone()))
            }
            _ => layout
                .ids(side)
                .iter()
                .all(|it| *it < id.min(like))
                .then(|| side.clone()),
        };
        let copy = |fact: &Fact| {
            let claim = match &fact.claim {
                Claim::Symbols {
                    field,
                    symbols,
                    spells,
                } if *field == like => Claim::Symbols {
                    field: id,
                    symbols: symbols.clone(),
                    spells: *spells,
                },
                Claim::Compare(it) if it.op != Op::Unequal => fact
                    .claim
                    .map(&mut |side| renamed(side))
                    .filter(|it| *it != fact.claim)?,
                _ => return None,
            };
            Some(Fact {
                claim,
                weight: Weight::Fallback,
                sentences: Vec::new(),
                source: fact.source.clone(),
            })
        };
        let firm = stated.iter().filter(|fact| fact.weight != Weight::Fallback);
        facts.extend(firm.filter_map(copy));
    }
    facts
}
