//! The functions of the expression language, and the loops that some of them take.

use std::ops::Range;

use super::term::{Term, Typed};
use super::{ParseError, Parser, Result};
use crate::spec::expr::{Expr, Fold, Loop, MAX_LOOPS, Op};
use crate::spec::model::{Domain, Key, Kind, Total};
use crate::spec::value::FieldId;

const FUNCTIONS: [&str; 14] = [
    "min", "max", "abs", "len", "sum", "count", "all", "any", "gcd", "prime", "distinct", "unique",
    "prev", "index",
];

/// `distinct` is written out as a comparison of every pair, so its size is quadratic.
const MAX_DISTINCT: usize = 20;

impl<'a> Parser<'a> {
    pub(super) fn function(&mut self) -> Result<Typed<'a>> {
        let name = self.tokens.take();
        if !FUNCTIONS.contains(&name.text) {
            return Err(
                ParseError::new(name.at, format!("there is no function `{}`", name.text))
                    .suggest(name.text, &FUNCTIONS),
            );
        }
        self.tokens.expect("(")?;
        let is_condition = matches!(name.text, "all" | "any" | "prime" | "distinct" | "unique");
        let typed = if is_condition {
            Typed::Bool
        } else {
            Typed::Number
        };
        if let Some(clauses) = self.tokens.find_for() {
            return self.comprehension(name.text, name.at, clauses).map(typed);
        }
        let start = self.tokens.index();
        let terms = self.terms(")")?;
        let at = self.tokens.since(name.at.start);
        let first = terms[0].clone();
        let result = match (name.text, &first.typed, &terms[1..]) {
            (
                "prev",
                &Typed::Number(Expr::Field(id))
                | &Typed::Real(Expr::Field(id), _)
                | &Typed::Member(Expr::Field(id), _),
                [],
            ) => {
                if self.format.repeat_of(id).is_none() {
                    return Err(ParseError::new(
                        first.at,
                        "this is not a field that every round of a repeat has",
                    )
                    .help("in an `either`, keep the last value in a counter"));
                }
                return Ok(self.typed(Expr::Previous(id), id));
            }
            ("prev", _, []) => return Err(first.type_error("the name of a single value")),
            ("index", Typed::Member(index, _), []) => index.clone(),
            ("unique", ..) => self.unique(terms, at)?,
            ("distinct", ..) => self.distinct(terms, at)?,
            ("len", Typed::Items(id), []) => Expr::Fold(Fold::Len, *id),
            ("count", Typed::Items(id), [wanted]) => self.count_in(*id, wanted)?,
            ("count", Typed::Bool(_), []) => {
                self.total(start, first, |_, term| term.condition())?
            }
            ("any", _, []) => Op::AtMost.of(
                Expr::ONE,
                self.total(start, first, |_, term| term.condition())?,
            ),
            ("all", _, []) => self
                .total(start, first, |_, term| Ok(term.condition()?.negated()))?
                .negated(),
            ("len", _, []) | ("count", _, [_]) => {
                return Err(first.type_error("a list, a string or a grid"));
            }
            ("min", Typed::Items(id), []) => self.fold(Fold::Min, *id, &first)?,
            ("max", Typed::Items(id), []) => self.fold(Fold::Max, *id, &first)?,
            ("sum", Typed::Items(id), []) if self.is_visible(*id) => {
                self.fold(Fold::Sum, *id, &first)?
            }
            ("sum", _, []) => self.total(start, first, |parser, term| match term.typed {
                Typed::Items(id) => parser.fold(Fold::Sum, id, &term),
                _ => term.number(),
            })?,
            ("abs", _, []) => Op::Distance.of(first.number()?, Expr::ZERO),
            ("prime", _, []) => Expr::Prime(Box::new(first.number()?)),
            ("min" | "max", &Typed::Number(Expr::Field(id)), []) if !self.is_visible(id) => {
                let (rounds, round) = (
                    Expr::Field(self.repeat_around(id, first.at)?),
                    self.variable(at)?,
                );
                let combine = if name.text == "min" { Op::Min } else { Op::Max };
                Expr::over(
                    combine,
                    self.loops,
                    rounds,
                    Expr::Column(id, Box::new(round)),
                )
            }
            ("min" | "max" | "gcd", _, rest @ [_, ..]) => {
                let op = match name.text {
                    "min" => Op::Min,
                    "max" => Op::Max,
                    _ => Op::Gcd,
                };
                rest.iter().try_fold(first.number()?, |all, term| {
                    Ok(op.of(all, term.clone().number()?))
                })?
            }
            _ => {
                return Err(ParseError::new(
                    at,
                    format!("`{}` does not take these arguments", name.text),
                ));
            }
        };
        Ok(typed(result))
    }

    /// The variable of a loop that would open here.
    fn variable(&self, at: Range<usize>) -> Result<Expr> {
        match self.loops {
            MAX_LOOPS => Err(ParseError::new(
                at,
                format!("loops nest past the limit of {MAX_LOOPS}"),
            )),
            depth => Ok(Expr::Variable(depth)),
        }
    }

    /// `BODY for x in … for y in …)`. The clauses, from the token `clauses` on, are parsed first, as they name the variables.
    fn comprehension(&mut self, function: &str, at: Range<usize>, clauses: usize) -> Result<Expr> {
        let (combine, takes_conditions) = match function {
            "all" => (Op::And, true),
            "any" => (Op::Or, true),
            "count" => (Op::Add, true),
            "sum" => (Op::Add, false),
            "min" => (Op::Min, false),
            "max" => (Op::Max, false),
            _ => {
                return Err(ParseError::new(at, "this function takes no `for`")
                    .help("all, any, count, sum, min and max do"));
            }
        };
        let (start, mut ranges) = (self.tokens.index(), Vec::new());
        self.tokens.seek(clauses);
        while self.tokens.eat("for") {
            let name = self.new_name()?;
            let variable = self.variable(name.at)?;
            self.tokens.expect("in")?;
            let (local, low, high) = match self.nested(Self::sum)? {
                Term {
                    typed: Typed::Items(id),
                    ..
                } => {
                    let last = Op::Subtract.of(Expr::Fold(Fold::Len, id), Expr::ONE);
                    (
                        self.typed(Expr::Item(id, vec![variable]), id),
                        Expr::ZERO,
                        last,
                    )
                }
                low => {
                    self.tokens.expect("..").map_err(|error| {
                        error.help("write `for i in 0..n - 1`, or `for x in` a list")
                    })?;
                    (
                        Typed::Number(variable),
                        low.number()?,
                        self.nested(Self::sum)?.number()?,
                    )
                }
            };
            ranges.push((low, high));
            self.locals.push((name.text, local));
            self.loops += 1;
        }
        self.tokens.expect(")")?;
        let end = self.tokens.index();
        self.tokens.seek(start);
        let body = self.expression()?;
        let mut body = if takes_conditions {
            body.condition()?
        } else {
            body.number()?
        };
        self.tokens.expect("for")?;
        self.tokens.seek(end);
        for (low, high) in ranges.into_iter().rev() {
            self.locals.pop();
            self.loops -= 1;
            body = Expr::Loop(Box::new(Loop {
                combine,
                variable: self.loops,
                low,
                high,
                body,
            }));
        }
        Ok(body)
    }

    fn unique(&mut self, terms: Vec<Term<'_>>, at: Range<usize>) -> Result<Expr> {
        let parts = self.key_parts(terms)?;
        let unique = Expr::Unique(self.format.keys.len(), parts.clone());
        let after = self
            .anchor(&unique, at.clone())?
            .filter(|_| self.loops == 0);
        let repeat = after.and_then(|after| {
            let mut owners = self.format[after]
                .path
                .iter()
                .rev()
                .map(|block| block.owner);
            owners.find(|owner| matches!(self.format[*owner].kind, Kind::Repeat(_)))
        });
        let Some((after, repeat)) = after.zip(repeat) else {
            return Err(
                ParseError::new(at, "`unique` compares the rounds of a repeat")
                    .help("for values side by side, use `distinct`"),
            );
        };
        let after = self.guarded(after);
        self.format.keys.push(Key {
            parts,
            after,
            repeat,
        });
        Ok(unique)
    }

    /// The condition that no two of these values, or of the items of these rows and grids, are equal.
    fn distinct(&mut self, mut terms: Vec<Term<'a>>, at: Range<usize>) -> Result<Expr> {
        let variable = self.variable(at.clone())?;
        if terms.len() > MAX_DISTINCT {
            return Err(ParseError::new(
                at,
                format!("this is past the limit of {MAX_DISTINCT} arguments"),
            )
            .help("describe them as a `distinct` list"));
        }
        // A list is tested against the earlier ones, so that the generator can change its items to suit them.
        terms.sort_by_key(|term| {
            if let Typed::Items(id) = term.typed {
                Some(id)
            } else {
                None
            }
        });
        let mut tests = Vec::new();
        for (index, term) in terms.iter().enumerate() {
            let Typed::Items(id) = term.typed else {
                for earlier in &terms[..index] {
                    tests.push(self.compare(Op::Unequal, earlier.clone(), term.clone())?);
                }
                continue;
            };
            let item = Term {
                typed: self.typed(Expr::Item(id, vec![variable.clone()]), id),
                at: term.at.clone(),
            };
            let mut is_alone = Op::Equal.of(self.count_in(id, &item)?, Expr::ONE);
            for earlier in &terms[..index] {
                match earlier.typed {
                    Typed::Items(other) => {
                        is_alone = Op::And.of(is_alone, self.count_in(other, &item)?.negated())
                    }
                    _ if earlier
                        .clone()
                        .number()
                        .is_ok_and(|number| number.fields().iter().any(|field| *field > id)) =>
                    {
                        tests.push(self.count_in(id, earlier)?.negated())
                    }
                    _ => {
                        is_alone = Op::And.of(
                            is_alone,
                            self.compare(Op::Unequal, earlier.clone(), item.clone())?,
                        )
                    }
                }
            }
            tests.push(Expr::over(
                Op::And,
                self.loops,
                Expr::Fold(Fold::Len, id),
                is_alone,
            ));
        }
        let all = tests.into_iter().reduce(|all, test| Op::And.of(all, test));
        all.ok_or_else(|| {
            ParseError::new(at, "there is only one value here")
                .help("to differ from round to round, use `unique`")
        })
    }

    fn fold(&self, fold: Fold, id: FieldId, term: &Term<'_>) -> Result<Expr> {
        match self.domain_of(id) {
            Domain::Int { .. } => Ok(Expr::Fold(fold, id)),
            _ => Err(
                ParseError::new(term.at.clone(), "its items are not integers")
                    .help("`count` and `len` work on any items"),
            ),
        }
    }

    /// The sum over all the rounds of a block that has ended. `argument` was parsed from the token
    /// `start` on, and `summand` turns it into the number that each round adds.
    fn total(
        &mut self,
        start: usize,
        argument: Term<'a>,
        summand: fn(&Self, Term<'a>) -> Result<Expr>,
    ) -> Result<Expr> {
        let sum = self.format.totals.len();
        let total = |parser: &Self, argument: Term<'a>| {
            let at = argument.at.clone();
            parser.term_of_sum(sum, summand(parser, argument)?, at)
        };
        let first = total(self, argument)?;
        self.format.totals.push(first.clone());
        let others = self.in_other_branches(start, &first.term, |parser| {
            let argument = parser.expression()?;
            total(parser, argument)
        });
        self.format.totals.extend(others);
        Ok(Expr::Total(sum))
    }

    /// Works out when `term` is added to the total with the index `sum`, and when that starts from zero.
    fn term_of_sum(&self, sum: usize, term: Expr, at: Range<usize>) -> Result<Total> {
        let after = self
            .anchor(&term, at.clone())?
            .filter(|id| !self.is_visible(*id) && term.mentions(*id) && self.loops == 0);
        let Some(after) = after else {
            return Err(ParseError::new(
                at,
                "there is only one of these here, so nothing to add up",
            )
            .help("use `sum` after the `}` of the repeat that holds it"));
        };
        let path = &self.format[after].path;
        let shared = path
            .iter()
            .zip(&self.path)
            .take_while(|(theirs, ours)| theirs == ours);
        let repeat = path[shared.count()].owner;
        Ok(Total {
            term,
            after,
            repeat,
            sum,
        })
    }
}
