//! What a predicate such as "is even" claims of its subjects.

use super::Claim;
use super::names::Names;
use crate::spec::statement::formula::{Expr, Op, Var};
use crate::spec::statement::layout::{Count, Field, FieldId, INDEX};
use crate::spec::statement::phrases::Cue;

pub const GRAPH_CUES: [Cue; 10] = [
    Cue::Bipartite,
    Cue::ReachesAll,
    Cue::ReachesLast,
    Cue::Tree,
    Cue::Connected,
    Cue::Simple,
    Cue::NoLoops,
    Cue::NoRepeats,
    Cue::Directed,
    Cue::Acyclic,
];

#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub members: Vec<Expr>,
    /// Whether the members go together, as the x and y of a point do.
    pub is_tuple: bool,
    /// Whether it is one list, where a repeat has many.
    pub is_row: bool,
}

#[derive(Debug, Clone)]
pub struct Predicate {
    /// `Is` for an equality, `Consists` for an alphabet and `Or` for one of several words.
    pub cue: Cue,
    pub values: Vec<Expr>,
    /// Whether it stands among words that only describe a value.
    pub in_gloss: bool,
    /// Whether it is said of at least one item, and not of all.
    pub is_of_some: bool,
    /// The functions through which it speaks of the subject, the innermost first.
    pub measures: Vec<&'static str>,
}

impl Subject {
    /// The subject with `s_1, s_2, s_3` as one member, if there are just three of s.
    fn as_whole(&self, names: &Names) -> Self {
        let ids: Vec<_> = self
            .members
            .iter()
            .flat_map(|it| names.layout.ids(it))
            .collect();
        let field = ids.first().map(|id| &names.layout.fields[*id]);
        let all = Count::Of(Expr::Int(ids.len() as i128));
        let is_whole = |field: &&Field| {
            let count = (field.rounds.as_ref().map(|(count, _)| count)).or(field.length.as_ref());
            ids.len() > 1 && ids.iter().all(|id| *id == ids[0]) && count == Some(&all)
        };
        match field.filter(is_whole) {
            Some(field) => Self {
                members: vec![Expr::name(&field.name)],
                ..self.clone()
            },
            None => self.clone(),
        }
    }
}

impl Predicate {
    /// Whether it can be said of a field, for a sentence that does not name its subject.
    pub fn suits(&self, field: &Field) -> bool {
        match self.cue {
            _ if self.measures.contains(&"len") => {
                let is_summed = self.measures.len() > 1 && field.length.is_some();
                field.is_text() || field.var.is_none() || is_summed
            }
            Cue::Consists
            | Cue::Balanced
            | Cue::FirstLower
            | Cue::FirstUpper
            | Cue::StartsWith
            | Cue::StartsUpper
            | Cue::GoesOnLower
            | Cue::EndsWith
            | Cue::SameLength
            | Cue::Exactly
            | Cue::AtLeastOf
            | Cue::AtMostOf => field.is_text(),
            Cue::EachTwice | Cue::EachPresent | Cue::EachAtMostOnce => {
                field.is_many() && !field.is_text()
            }
            Cue::NeighboursDiffer | Cue::Palindrome => field.is_many() || field.is_text(),
            Cue::Symmetric | Cue::ZeroDiagonal => {
                field.rounds.is_some() && (field.length.is_some() || field.is_text())
            }
            _ if self.is_of_some => field.is_many() || field.is_text(),
            Cue::Or if self.in_gloss => {
                field.is_text() || (field.var.is_none() && field.noun.is_none())
            }
            Cue::Or => field.is_text() || self.values.iter().all(|it| matches!(it, Expr::Int(_))),
            Cue::Distinct
            | Cue::Permutation
            | Cue::Increasing
            | Cue::NonDecreasing
            | Cue::Decreasing
            | Cue::NonIncreasing => field.is_many() || field.var.is_none(),
            _ => true,
        }
    }
}

/// The claim as one about at least one item.
pub fn of_some(names: &Names, claim: Claim) -> Option<Claim> {
    match claim {
        Claim::Compare(comparison) => Some(Claim::Any(comparison)),
        Claim::Symbols {
            field,
            symbols,
            spells: false,
        } => {
            let ([symbol], of) = (&symbols[..], &names.layout.fields[field]) else {
                return None;
            };
            Some(match symbol.parse().ok().filter(|_| !of.is_text()) {
                Some(number) => {
                    Claim::Any(Expr::name(&of.name).compared(Op::Equal, Expr::Int(number)))
                }
                None => Claim::Occurs(field, symbol.clone(), Cue::AtLeastOf),
            })
        }
        _ => None,
    }
}

pub(super) fn field_of(names: &Names, expr: &Expr) -> Option<FieldId> {
    match expr {
        Expr::Var(var) if var.indices.is_empty() => names.layout.id(&var.base),
        _ => None,
    }
}

pub(super) fn symbols(field: FieldId, values: &[Expr], spells: bool) -> Option<Claim> {
    let symbol = |value: &Expr| match value {
        Expr::Literal(text) => Some(text.clone()),
        number => Some(number.constant()?.to_string()),
    };
    Some(Claim::Symbols {
        field,
        symbols: values.iter().map(symbol).collect::<Option<_>>()?,
        spells,
    })
}

/// Whether the field is a length, such as a rope's, so that "the length" is its value.
fn is_length_itself(names: &Names, field: &Field, sentence: usize) -> bool {
    let names_length = |id: usize| {
        let sentence = &names.sentences[id];
        sentence.is_head_final && sentence.has(Cue::Length) && !sentence.has(Cue::LengthOf)
    };
    let introduced = field.mentions.first().map(|(id, _)| *id);
    let mut said = names.sentences[sentence]
        .tokens
        .iter()
        .skip_while(|it| !it.is(&[Cue::Length]));
    field.var.is_none()
        && !field.is_text()
        && names_length(sentence)
        && introduced.is_some_and(|id| match id == sentence {
            true => !said.any(|it| it.is(&[Cue::AtMost, Cue::Below, Cue::Between])),
            false => names_length(id) || said.any(|it| it.is(&[Cue::Integer])),
        })
}

/// The claims of a predicate. None means that it cannot be said of this subject.
pub fn of_predicate(
    names: &Names,
    predicate: &Predicate,
    subject: &Subject,
    sentence: usize,
) -> Option<Vec<Claim>> {
    let Predicate {
        cue,
        values,
        measures,
        ..
    } = predicate;
    let subject = &subject.as_whole(names);
    let fields = || {
        subject
            .members
            .iter()
            .map(|it| field_of(names, it))
            .collect::<Option<Vec<_>>>()
    };
    match cue {
        Cue::Distinct if measures.is_empty() => {
            let fields = fields()?;
            let is_rows = |id: &FieldId| {
                names.layout.fields[*id].rounds.is_some()
                    && names.layout.fields[*id].length.is_some()
                    && !names.layout.fields[*id].is_joined
            };
            if subject.is_row && fields.iter().all(is_rows) {
                return Some(
                    fields
                        .iter()
                        .map(|id| Claim::Is(*id, Cue::Distinct))
                        .collect(),
                );
            }
            let is_plural = fields.len() > 1 || names.layout.fields[fields[0]].is_many();
            return match (is_plural, subject.is_tuple && fields.len() > 1) {
                (true, true) => Some(vec![Claim::Unique(fields)]),
                (true, false) => Some(vec![Claim::Distinct(fields)]),
                _ => (names.layout.fields[fields[0]].is_text()
                    || names.sentences[sentence].has(Cue::Character))
                .then(|| vec![Claim::Distinct(fields)]),
            };
        }
        Cue::Coprime => {
            let is_single = |id: &FieldId| names.layout.fields[*id].length.is_none();
            let divisor = Expr::Call("gcd".into(), subject.members.clone());
            let claim = Claim::Compare(divisor.compared(Op::Equal, Expr::Int(1)));
            return fields()
                .filter(|ids| ids.len() == 2 && ids.iter().all(is_single))
                .map(|_| vec![claim]);
        }
        Cue::SameLength => {
            let length = |it: &Expr| Expr::call("len", it.clone());
            let pairs = subject.members.windows(2);
            let claims = pairs
                .map(|pair| Claim::Compare(length(&pair[0]).compared(Op::Equal, length(&pair[1]))));
            if let ([member], Some([id])) = (&subject.members[..], fields().as_deref()) {
                let next = Expr::Var(Var {
                    base: member.to_string(),
                    indices: vec![Expr::name(INDEX).plus(1)],
                });
                let claim = Claim::Compare(length(&next).compared(Op::Equal, length(member)));
                return names.layout.fields[*id]
                    .rounds
                    .as_ref()
                    .map(|_| vec![claim]);
            }
            return Some(claims.collect());
        }
        _ => {}
    }
    let mut claims = Vec::new();
    for member in &subject.members {
        let id = match member {
            Expr::Call(_, parts) if *cue == Cue::Consists => field_of(names, &parts[0]),
            _ => field_of(names, member),
        };
        let field = id.map(|id| &names.layout.fields[id]);
        // A list's length is in the layout already.
        if *cue == Cue::Is
            && measures == &["len"]
            && field.is_some_and(|it| {
                it.length.is_some()
                    || (it.rounds.is_some()
                        && !it.is_text()
                        && !names.sentences[sentence].has(Cue::String))
            })
        {
            continue;
        }
        let term = measures
            .iter()
            .fold(member.clone(), |term, measure| match (*measure, &term) {
                ("len", _) if field.is_some_and(|it| is_length_itself(names, it, sentence)) => term,
                ("len", _)
                    if let Some(Field {
                        length: Some(Count::Of(length)),
                        is_joined: false,
                        ..
                    }) = field
                        && !field.is_some_and(Field::is_text) =>
                {
                    length.clone()
                }
                ("len", Expr::Call(function, parts)) if function == "abs" => {
                    Expr::Call("len".into(), parts.clone())
                }
                _ => Expr::call(measure, term),
            });
        let value = |at: usize| names.resolve(values.get(at)?, sentence).pop();
        let mut claim =
            |left: Expr, op, right: Expr| claims.push(Claim::Compare(left.compared(op, right)));
        let next = || {
            Some(Expr::Var(Var {
                base: field
                    .filter(|it| it.is_many() || it.is_text())?
                    .name
                    .clone(),
                indices: vec![Expr::name(INDEX).plus(1)],
            }))
        };
        match cue {
            Cue::AtLeast => claim(value(0)?, Op::AtMost, term),
            Cue::AtMost => claim(term, Op::AtMost, value(0)?),
            Cue::Above => claim(value(0)?, Op::Less, term),
            Cue::Below => claim(term, Op::Less, value(0)?),
            Cue::Between => {
                claim(value(0)?, Op::AtMost, term.clone());
                claim(term, Op::AtMost, value(1)?);
            }
            Cue::Is => claim(term, Op::Equal, value(0)?),
            Cue::Positive => claim(Expr::Int(0), Op::Less, term),
            Cue::NonNegative => claim(Expr::Int(0), Op::AtMost, term),
            Cue::NonZero => claim(term, Op::Unequal, value(0).unwrap_or(Expr::Int(0))),
            Cue::Even | Cue::Odd => claim(
                term.binary('%', Expr::Int(2)),
                Op::Equal,
                Expr::Int((*cue == Cue::Odd).into()),
            ),
            Cue::MultipleOf => claim(term.binary('%', value(0)?), Op::Equal, Expr::Int(0)),
            Cue::DivisorOf => claim(value(0)?.binary('%', term), Op::Equal, Expr::Int(0)),
            Cue::StartsUpper | Cue::GoesOnLower => {
                let class = if *cue == Cue::StartsUpper {
                    "A-Z"
                } else {
                    "a-z"
                };
                claims.push(symbols(id?, &[Expr::Literal(class.into())], true)?);
                claims.push(Claim::Is(id?, *cue));
            }
            Cue::NotMultipleOf => {
                for at in 0..values.len() {
                    claim(
                        term.clone().binary('%', value(at)?),
                        Op::Unequal,
                        Expr::Int(0),
                    );
                }
            }
            Cue::FirstLower | Cue::FirstUpper => {
                let first = if *cue == Cue::FirstLower { b'a' } else { b'A' };
                let count = value(0)?;
                let fixed = count.constant().filter(|it| (2..=26).contains(it));
                let last = first + fixed.unwrap_or(26) as u8 - 1;
                let range = Expr::Literal(format!("{}-{}", char::from(first), char::from(last)));
                claims.push(symbols(id?, &[range], true)?);
                claims.extend(fixed.is_none().then_some(Claim::FirstSymbols(id?, count)));
            }
            Cue::StartsWith | Cue::EndsWith => {
                let symbol = match values.last()? {
                    Expr::Literal(text) => text.clone(),
                    digit => digit.constant()?.to_string(),
                };
                claims.push(Claim::End(id?, symbol, *cue));
            }
            Cue::ZeroDiagonal => claims.push(Claim::Diagonal(id?, Expr::Int(0))),
            Cue::NeighboursDiffer => claim(term, Op::Unequal, next()?),
            Cue::EachTwice | Cue::EachPresent | Cue::EachAtMostOnce => {
                let range = match value(0)? {
                    range @ Expr::Range(..) => range,
                    low => Expr::Range(Box::new(low), Box::new(value(1)?)),
                };
                claims.push(Claim::Covers(id?, range, *cue));
            }
            Cue::Increasing => claim(term, Op::Less, next()?),
            Cue::NonDecreasing => claim(term, Op::AtMost, next()?),
            Cue::Decreasing => claim(next()?, Op::Less, term),
            Cue::NonIncreasing => claim(next()?, Op::AtMost, term),
            Cue::Consists | Cue::Or => match id {
                Some(id) => claims.push(symbols(id, values, *cue == Cue::Consists)?),
                None if *cue == Cue::Or => claim(term, Op::In, Expr::Set(values.clone())),
                None => return None,
            },
            Cue::Decimals => claims.push(Claim::Decimals(id?, value(0)?.constant()?)),
            Cue::Exactly | Cue::AtLeastOf | Cue::AtMostOf => {
                // The number of times may come after its symbol.
                let counted = values.iter().position(|it| !matches!(it, Expr::Literal(_)));
                let mut times = counted.map_or(Some(Expr::Int(1)), value)?;
                for (at, stated) in values.iter().enumerate() {
                    let Expr::Literal(symbol) = stated else {
                        times = value(at)?;
                        continue;
                    };
                    let count = Expr::Call("count".into(), vec![term.clone(), stated.clone()]);
                    claims.push(match cue {
                        Cue::Exactly | Cue::AtLeastOf if times == Expr::Int(1) => {
                            Claim::Occurs(id?, symbol.clone(), *cue)
                        }
                        Cue::Exactly => Claim::Compare(count.compared(Op::Equal, times.clone())),
                        Cue::AtLeastOf => Claim::Compare(times.clone().compared(Op::AtMost, count)),
                        _ => Claim::Compare(count.compared(Op::AtMost, times.clone())),
                    });
                }
            }
            Cue::Permutation if !field?.is_many() => return None,
            _ => claims.push(Claim::Is(id?, *cue)),
        }
    }
    Some(claims)
}
