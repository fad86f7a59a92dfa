//! Finds the fields that a statement's variables stand for.
//!
//! In the result, a bare name means every value of the field. An index is kept only where it picks
//! one item, or another item than the current one.

use crate::spec::statement::formula::{Comparison, Expr, Op, Var};
use crate::spec::statement::layout::{Field, INDEX, Layout, OTHER_INDEX};
use crate::spec::statement::phrases::Cue;
use crate::spec::statement::sentence::{Section, Sentence, Token};

/// A name that is in many kinds of query multiplies the readings of a formula.
const MAX_READINGS: usize = 64;

pub struct Names<'a> {
    pub layout: &'a Layout,
    pub sentences: &'a [Sentence],
    /// The letters that the statement uses as indices.
    indices: Vec<String>,
    /// Variables that are not in the input, such as the n of "a string of length n".
    pub aliases: Vec<(String, Expr)>,
}

/// The word that a number or a literal is in the input.
fn word(value: &Expr) -> String {
    match value {
        Expr::Literal(text) => text.split(' ').next().unwrap_or_default().to_owned(),
        other => other.to_string(),
    }
}

fn comparisons<'a>(
    sentences: impl Iterator<Item = &'a Sentence>,
) -> impl Iterator<Item = &'a Comparison> {
    sentences
        .flat_map(|it| &it.tokens)
        .flat_map(|token| match token {
            Token::Relation(comparisons, _) => comparisons.as_slice(),
            _ => &[],
        })
}

impl<'a> Names<'a> {
    pub fn new(layout: &'a Layout, sentences: &'a [Sentence]) -> Self {
        let items = comparisons(sentences.iter())
            .flat_map(|it| [&it.left, &it.right])
            .filter(|side| matches!(side, Expr::Var(_)));
        let of_input = sentences
            .iter()
            .filter(|it| it.section == Section::Constraints);
        let cells = of_input
            .flat_map(|it| &it.tokens)
            .filter_map(|token| match token {
                Token::Value(cell @ Expr::Var(var)) if var.indices.len() == 2 => Some(cell),
                _ => None,
            });
        let letters = items
            .chain(cells)
            .flat_map(Expr::vars)
            .flat_map(|var| &var.indices)
            .flat_map(Expr::vars)
            .map(|it| it.base.clone());
        // The h of a single value `x_h` is part of its name.
        let is_in_name = |letter: &String| {
            let singles = layout.fields.iter().filter(|field| field.length.is_none());
            let mut vars = singles.flat_map(|field| &field.var);
            vars.any(|var| var.indices == [Expr::name(letter)])
        };
        // An n that is not in the input is a length.
        let indices = letters
            .filter(|it| it.starts_with(char::is_lowercase) && it != "n" && it != "m")
            .filter(|it| !is_in_name(it))
            .collect();
        let length = |field: &Field| {
            let name = field.counted_by.as_ref()?.to_string();
            Some((name, Expr::call("len", Expr::name(&field.name))))
        };
        Self {
            layout,
            sentences,
            indices,
            aliases: layout.fields.iter().filter_map(length).collect(),
        }
    }

    /// Whether some formula outside the legend compares the field with anything.
    pub fn is_compared(&self, field: &Field) -> bool {
        let sentences = self
            .sentences
            .iter()
            .filter(|it| [Section::Input, Section::Constraints].contains(&it.section));
        let mut vars = comparisons(sentences)
            .flat_map(|it| [&it.left, &it.right])
            .flat_map(Expr::vars);
        vars.any(|var| field.var.as_ref().is_some_and(|own| own.base == var.base))
    }

    /// The word that starts the kind of query which a sentence calls by this word or number.
    pub fn kind_word(&self, value: &Expr) -> Option<String> {
        let (kinds, word) = (self.layout.kinds(), word(value));
        let by_place = || {
            kinds
                .get(usize::try_from(value.constant()? - 1).ok()?)
                .filter(|it| it.parse::<u32>().is_err())
        };
        kinds
            .iter()
            .find(|known| **known == word)
            .or_else(by_place)
            .cloned()
    }

    /// The kinds of query that a sentence is about, if the layout has them.
    pub fn kind(&self, sentence: usize) -> Option<Vec<String>> {
        let kinds = self.sentences[sentence]
            .tokens
            .iter()
            .filter_map(|token| match token {
                Token::Cue(Cue::Kind, values) => {
                    Some(values.iter().map(|value| self.kind_word(value)))
                }
                _ => None,
            });
        kinds
            .flatten()
            .collect::<Option<Vec<_>>>()
            .filter(|words| !words.is_empty())
    }

    /// The kind of query that heads the list which the sentence is in: "For a query of type 1:".
    fn heading(&self, sentence: usize) -> Option<String> {
        let is_item = |it: &&Sentence| it.section == Section::Constraints;
        let mut earlier = self.sentences[..=sentence].iter().rev().take_while(is_item);
        match &earlier.find(|it| it.has(Cue::Kind))?.tokens[..] {
            [Token::Cue(Cue::Kind, values), Token::Cue(Cue::Gloss, _)] if values.len() == 1 => {
                self.kind_word(&values[0])
            }
            _ => None,
        }
    }

    /// Whether the variable only numbers the items.
    pub fn is_index(&self, var: &Var) -> bool {
        let is_field = self
            .layout
            .fields
            .iter()
            .any(|field| field.var.as_ref() == Some(var));
        var.indices.is_empty()
            && !is_field
            && (["i", "j", "k"].contains(&var.base.as_str()) || self.indices.contains(&var.base))
    }

    /// Whether the comparison only says which items are meant, as `1 ≤ i < j ≤ n` does.
    pub fn is_quantifier(&self, comparison: &Comparison) -> bool {
        let sides = [&comparison.left, &comparison.right];
        let mut vars = sides.iter().flat_map(|side| side.vars());
        let is_of_indices = |side: &&Expr| {
            let vars = side.vars();
            matches!(side, Expr::Var(_) | Expr::Tuple(_))
                && !vars.is_empty()
                && vars.iter().all(|var| self.is_index(var))
        };
        (comparison.op != Op::Equal || matches!(comparison.right, Expr::Range(..) | Expr::Int(1)))
            && sides.iter().any(is_of_indices)
            // `j ≤ K_i` gives the length of row i.
            && (vars.all(|var| var.indices.is_empty()) || self.is_row_length(comparison))
    }

    /// Whether what stands below the variable is part of its name, as in `S_X`.
    fn has_label(&self, var: &Var) -> bool {
        let mut letters = var.indices.iter().flat_map(Expr::vars);
        (self.layout.fields.iter()).any(|it| !it.is_many() && it.var.as_ref() == Some(var))
            && !letters.any(|it| self.is_index(it) || it.base == "i")
    }

    fn is_row_length(&self, comparison: &Comparison) -> bool {
        let is_size = |(id, field): (usize, &Field)| {
            let is_named =
                |own: &Var| matches!(&comparison.right, Expr::Var(var) if var.base == own.base);
            field.var.as_ref().is_some_and(is_named) && self.layout.is_size(id)
        };
        comparison.left == Expr::name("j") && self.layout.fields.iter().enumerate().any(is_size)
    }

    /// Each thing that the expression can mean in this sentence. None means that it is not understood.
    pub fn resolve(&self, expr: &Expr, sentence: usize) -> Vec<Expr> {
        let expr = &whole_lists(expr);
        let mut vars = expr.vars();
        let free = |var: &&Var| var.indices.last().map(|index| index.offset().0.clone());
        let current = vars
            .iter()
            .filter(|var| !self.has_label(var))
            .filter_map(free)
            .find(|index| matches!(index, Expr::Var(_)));
        let mut readings: Vec<Vec<(&Var, Expr)>> = vec![Vec::new()];
        vars.dedup();
        for var in vars {
            let meanings = self.meanings(var, sentence, current.as_ref());
            let extended = readings.iter().flat_map(|reading| {
                meanings
                    .iter()
                    .map(move |meaning| [&reading[..], &[(var, meaning.clone())]].concat())
            });
            readings = extended.take(MAX_READINGS).collect();
        }
        let mut all: Vec<_> = readings
            .iter()
            .filter_map(|reading| substituted(expr, reading))
            .collect();
        // The l of one kind of query is not compared with the r of another.
        if all.iter().any(|expr| self.is_one_scope(expr)) {
            all.retain(|expr| self.is_one_scope(expr));
        }
        all.dedup();
        all
    }

    fn is_one_scope(&self, expr: &Expr) -> bool {
        let paths: Vec<_> = self
            .layout
            .ids(expr)
            .into_iter()
            .map(|id| &self.layout.fields[id].path)
            .collect();
        paths
            .iter()
            .all(|a| paths.iter().all(|b| a.starts_with(b) || b.starts_with(a)))
    }

    fn meanings(&self, var: &Var, sentence: usize, current: Option<&Expr>) -> Vec<Expr> {
        // In `a_i < i`, the i is the index even if a query has a value of that name.
        if *var == Var::plain("i") && current == Some(&Expr::name("i")) {
            return vec![Expr::name(INDEX)];
        }
        let named = |matches: &dyn Fn(&Var) -> bool| -> Vec<&Field> {
            let mut fields: Vec<_> = self
                .layout
                .fields
                .iter()
                .filter(|it| it.var.as_ref().is_some_and(matches))
                .collect();
            if let Some(kinds) = self.kind(sentence) {
                fields.retain(|field| field.kind.as_ref().is_none_or(|kind| kinds.contains(kind)));
            }
            let is_headed =
                |field: &&Field| field.kind.is_some() && field.kind == self.heading(sentence);
            if fields.iter().any(is_headed) {
                fields.retain(is_headed);
            }
            let is_here = |field: &&Field| field.mentions.iter().any(|(id, _)| *id == sentence);
            if fields.iter().any(is_here) {
                fields.retain(is_here);
            }
            fields
        };
        let same = named(&|known| known == var);
        let is_generic = var
            .indices
            .iter()
            .any(|index| matches!(index, Expr::Var(it) if self.is_index(it)));
        if !same.is_empty() && (!is_generic || matches!(var.indices[..], [_, Expr::Int(_)])) {
            return same.iter().map(|field| Expr::name(&field.name)).collect();
        }
        let alias = self
            .aliases
            .iter()
            .find(|(name, _)| *name == var.base)
            .map(|(_, meaning)| meaning);
        let mut fields = named(&|known| known.base == var.base);
        match alias {
            Some(Expr::Var(other)) => fields.extend(
                self.layout
                    .id(&other.base)
                    .map(|id| &self.layout.fields[id]),
            ),
            Some(meaning) => return vec![meaning.clone()],
            None if self.is_index(var) => return vec![Expr::name(INDEX)],
            None if fields.is_empty() => {
                fields = named(&|known| known.base.eq_ignore_ascii_case(&var.base))
            }
            None => {}
        }
        // An indexed name means the list, where a single value has the same letter.
        if !var.indices.is_empty()
            && fields
                .iter()
                .any(|field| field.var.as_ref().is_some_and(|it| !it.indices.is_empty()))
        {
            fields.retain(|field| {
                field.length.is_some()
                    || field.var.as_ref().is_some_and(|it| !it.indices.is_empty())
            });
        }
        if fields.is_empty() {
            return self.product(var, sentence).into_iter().collect();
        }
        let items = fields
            .iter()
            .map(|field| self.item(field, var, sentence, current));
        items.collect::<Option<_>>().unwrap_or_default()
    }

    /// `HW` as H times W.
    fn product(&self, var: &Var, sentence: usize) -> Option<Expr> {
        let (first, second) = var
            .base
            .split_at_checked(1)
            .filter(|_| (2..=3).contains(&var.base.len()))?;
        let second = Expr::Var(Var {
            base: second.to_owned(),
            indices: var.indices.clone(),
        });
        self.resolve(&Expr::name(first).binary('*', second), sentence)
            .pop()
    }

    fn item(
        &self,
        field: &Field,
        var: &Var,
        sentence: usize,
        current: Option<&Expr>,
    ) -> Option<Expr> {
        let is_later = |index: &Expr| {
            self.layout.ids(index).into_iter().any(|id| {
                Some(id) > self.layout.id(&field.name) && self.layout.fields[id].rounds.is_some()
            })
        };
        let is_free = |index: &Expr| match index {
            Expr::Var(it) => {
                self.is_index(it)
                    || (it.indices.is_empty()
                        && (it.base == "k"
                            || it.base == "i"
                            || self.resolve(index, sentence).iter().all(is_later)))
            }
            _ => false,
        };
        let indices = match var.indices.as_slice() {
            [] => Vec::new(),
            [row, column] if is_free(row) && is_free(column) => {
                // `a_{j,i}` and `a_{i,i}` are not every item.
                let is_mirrored = *column == Expr::name("i");
                (row != column && !is_mirrored).then(Vec::new)?
            }
            // The 2 of a list `c_{2,i}` is part of its name.
            [Expr::Int(_), column]
                if is_free(column) && field.length.is_some() && field.rounds.is_none() =>
            {
                Vec::new()
            }
            [index] if is_free(index.offset().0) => match index.offset() {
                (base, 0) if Some(base) == current => Vec::new(),
                (base, offset) if Some(base) == current => vec![Expr::name(INDEX).plus(offset)],
                (_, 0) => vec![Expr::name(OTHER_INDEX)],
                _ => return None,
            },
            _ if !field.is_many()
                && !field.is_text()
                && field.words().all(|it| !it.starts_with('0') || it == "0") =>
            {
                return None;
            }
            indices => {
                let fixed = |index: &Expr| {
                    self.resolve(index, sentence)
                        .pop()
                        .filter(|it| it.vars().iter().all(|var| var.base != INDEX))
                };
                indices.iter().map(fixed).collect::<Option<_>>()?
            }
        };
        Some(Expr::Var(Var {
            base: field.name.clone(),
            indices,
        }))
    }
}

/// The expression with `a_i` for each `a_1, …, a_n` and `a_{1..n}`.
fn whole_lists(expr: &Expr) -> Expr {
    match expr {
        Expr::Sequence { last, .. } => Expr::Var(last.any_item()),
        Expr::Var(var) if matches!(var.indices[..], [Expr::Range(..)]) => Expr::Var(var.any_item()),
        _ => expr
            .map(&mut |part| Some(whole_lists(part)))
            .unwrap_or_else(|| expr.clone()),
    }
}

fn substituted(expr: &Expr, reading: &[(&Var, Expr)]) -> Option<Expr> {
    let meaning = |var: &Var| {
        reading
            .iter()
            .find(|(known, _)| *known == var)
            .map(|(_, it)| it.clone())
    };
    match expr {
        Expr::Var(var) => meaning(var),
        // A sum is over the whole list, whichever letter the rest of the formula uses for an index.
        Expr::Call(function, parts)
            if function == "sum"
                && let [Expr::Var(item)] = &parts[..]
                && let Some(Expr::Var(list)) = meaning(item)
                && list.indices == [Expr::name(OTHER_INDEX)] =>
        {
            Some(Expr::call("sum", Expr::name(&list.base)))
        }
        _ => expr.map(&mut |part| substituted(part, reading)),
    }
}
