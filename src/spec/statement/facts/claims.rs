//! What a relation, or a predicate such as "is even" together with its subjects, claims.

use super::Claim;
use super::names::Names;
use crate::spec::statement::formula::{Comparison, Expr, Op, Var};
use crate::spec::statement::layout::{Field, FieldId, INDEX, OTHER_INDEX};
use crate::spec::statement::phrases::Cue;

pub const GRAPH_CUES: [Cue; 7] = [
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
    /// The functions through which it speaks of the subject, the innermost first.
    pub measures: Vec<&'static str>,
}

impl Predicate {
    /// Whether it can be said of a field, for a sentence that does not name its subject.
    pub fn suits(&self, field: &Field) -> bool {
        match self.cue {
            _ if self.measures.contains(&"len") => field.is_text() || field.var.is_none(),
            Cue::Consists
            | Cue::Balanced
            | Cue::SameLength
            | Cue::Exactly
            | Cue::AtLeastOf
            | Cue::AtMostOf => field.is_text(),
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

/// The claims of a comparison as the statement writes it. None means that it is not understood.
pub fn of_comparison(
    names: &Names,
    comparison: &Comparison,
    sentence: usize,
) -> Option<Vec<Claim>> {
    // `a_{i,j} ≠ a_{i,k}` is about one row.
    if let (Expr::Var(left), Op::Unequal, Expr::Var(right)) =
        (&comparison.left, comparison.op, &comparison.right)
        && let ([row, Expr::Var(_)], [same, Expr::Var(_)]) = (&left.indices[..], &right.indices[..])
        && left.base == right.base
        && row == same
    {
        let field = field_of(names, names.resolve(&comparison.left, sentence).first()?)?;
        return Some(vec![Claim::Is(field, Cue::Distinct)]);
    }
    // In `s_i ∈ {R, P, S}` the letters are symbols.
    if let (Op::In, Expr::Set(values)) = (comparison.op, &comparison.right) {
        let symbol = |value: &Expr| match value {
            Expr::Var(var) if names.resolve(value, sentence).is_empty() || var.base.len() == 1 => {
                Expr::Literal(var.base.clone())
            }
            other => other.clone(),
        };
        let values: Vec<_> = values.iter().map(symbol).collect();
        let claim = |left: &Expr| symbols(field_of(names, left)?, &values, false);
        let claims = names
            .resolve(&comparison.left, sentence)
            .iter()
            .map(claim)
            .collect::<Option<Vec<_>>>();
        return claims.filter(|claims| !claims.is_empty());
    }
    let both = Expr::Tuple(vec![comparison.left.clone(), comparison.right.clone()]);
    let mut claims = Vec::new();
    for reading in names.resolve(&both, sentence) {
        let [left, right] = reading.parts()[..] else {
            return None;
        };
        let is_other = |var: &&Var| var.indices == [Expr::name(OTHER_INDEX)];
        let compare = |left: &Expr, op, right: &Expr| {
            Claim::Compare(left.clone().compared(op, right.clone()))
        };
        match (comparison.op, right) {
            (Op::Unequal, _)
                if right.vars().iter().all(is_other)
                    && names.layout.ids(left) == names.layout.ids(right) =>
            {
                let ids = names.layout.ids(left);
                claims.push(if ids.len() == 1 {
                    Claim::Distinct(ids)
                } else {
                    Claim::Unique(ids)
                });
            }
            (Op::In | Op::Equal, Expr::Range(low, high)) => {
                claims.extend([
                    compare(low, Op::AtMost, left),
                    compare(left, Op::AtMost, high),
                ]);
            }
            // `A = (A_1, …, A_N)` only names the list.
            (Op::Equal, _) if left == right => {}
            (Op::Unequal, _)
                if names.layout.ids(left) > names.layout.ids(right) && !right.vars().is_empty() =>
            {
                claims.push(compare(right, Op::Unequal, left));
            }
            (Op::In, Expr::Tuple(values)) if values.len() > 2 => {
                claims.push(symbols(field_of(names, left)?, values, false)?)
            }
            _ => claims.push(compare(left, comparison.op, right)),
        }
        claims.dedup();
    }
    (!names.resolve(&both, sentence).is_empty()).then_some(claims)
}

fn field_of(names: &Names, expr: &Expr) -> Option<FieldId> {
    match expr {
        Expr::Var(var) if var.indices.is_empty() => names.layout.id(&var.base),
        _ => None,
    }
}

fn symbols(field: FieldId, values: &[Expr], spells: bool) -> Option<Claim> {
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
        Cue::SameLength => {
            let length = |it: &Expr| Expr::call("len", it.clone());
            let pairs = subject.members.windows(2);
            let claims = pairs
                .map(|pair| Claim::Compare(length(&pair[0]).compared(Op::Equal, length(&pair[1]))));
            return (subject.members.len() > 1).then(|| claims.collect());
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
                let mut times = Expr::Int(1);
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
