//! The third stage: which values stand on which lines, from a format block or from prose.
//!
//! Where the words allow several readings, a reader asks [`Choices`] which to take. The first
//! reading that fits every sample is the layout.

mod block;
mod choices;
mod clauses;
mod fit;
mod forms;
mod groups;
mod lines;
mod prose;
mod scanner;

use choices::{Choices, Search, first_fitting};

use super::formula::{Expr, Var};
use super::page::Page;
use super::phrases::Cue;
use super::sentence::Sentence;
pub use groups::counted;

/// Stands in an expression for the index of the current round or item, as the statement counts it.
pub const INDEX: &str = "#";
/// Stands for the index of any other item.
pub const OTHER_INDEX: &str = "##";

pub type FieldId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Count {
    /// In terms of the names of earlier fields.
    Of(Expr),
    /// To the end of the line or of the input.
    Unstated,
    /// To a line with this text.
    Until(String),
}

#[derive(Debug, Clone, Default)]
pub struct Field {
    /// Its name in the description, which no other field has.
    pub name: String,
    /// How the statement writes it, if it does.
    pub var: Option<Var>,
    /// How many items it has, if it is a list.
    pub length: Option<Count>,
    /// What the statement calls a length that the input does not give.
    pub counted_by: Option<Expr>,
    /// The index of a list's first item, where the statement gives it.
    pub first: Option<i128>,
    /// Whether the items are symbols with no spaces between them.
    pub is_joined: bool,
    /// Whether it is a text that runs to the end of its line, spaces and all.
    pub is_line: bool,
    /// What the statement calls it: an integer, a string and so on.
    pub noun: Option<Cue>,
    /// The words that introduce it.
    pub source: String,
    /// The sentence that introduces it, and the tokens there that stand for it.
    pub mentions: Vec<(usize, usize)>,
    /// The nouns by which later sentences may refer to it.
    pub nouns: Vec<String>,
    /// The word that starts its kind of query, if it is in one.
    pub kind: Option<String>,
    /// The earlier fields whose value is its length throughout the samples.
    pub sized_by: Vec<FieldId>,
    /// Whether its line is said to be an edge.
    pub is_of_edge: bool,
    /// Whether only the samples say how many values there are.
    pub is_guessed: bool,
    /// Its words in the samples: one list for each time that it occurs.
    pub seen: Vec<Vec<String>>,
    /// The positions of the repeats and kinds of query that it is in, the outermost first.
    pub path: Vec<usize>,
    /// The count and the first index of the innermost repeat, unless that is one of tests.
    pub rounds: Option<(Count, i128)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Slot {
    Word(String),
    Field(FieldId),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    Line(Vec<Slot>),
    Repeat(Repeat),
    /// One of several lines, each of which starts with a word of its own.
    Either(Vec<Vec<Slot>>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repeat {
    pub count: Count,
    /// The index of the first round.
    pub first: i128,
    pub is_tests: bool,
    pub body: Vec<Node>,
}

#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// In the order of the input.
    pub fields: Vec<Field>,
    pub body: Vec<Node>,
    /// The sentences that describe lines.
    pub used: Vec<usize>,
}

impl Repeat {
    fn node(count: Count, body: Vec<Node>) -> Node {
        Node::Repeat(Self {
            count,
            first: 1,
            is_tests: false,
            body,
        })
    }

    fn tests(count: Count, body: Vec<Node>) -> Node {
        Node::Repeat(Self {
            count,
            first: 1,
            is_tests: true,
            body,
        })
    }
}

impl Slot {
    pub fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(id) => Some(*id),
            Self::Word(_) => None,
        }
    }
}

impl Field {
    /// Whether one test has several of it.
    pub fn is_many(&self) -> bool {
        self.length.is_some() || self.rounds.is_some()
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.seen.iter().flatten().map(String::as_str)
    }

    /// Whether the statement or the samples show it to be text rather than a number.
    pub fn is_text(&self) -> bool {
        let is_number = |word: &str| {
            let digits = word.strip_prefix('-').unwrap_or(word).replacen('.', "", 1);
            !digits.is_empty() && digits.bytes().all(|symbol| symbol.is_ascii_digit())
        };
        self.is_joined
            || self.is_line
            || self.noun == Some(Cue::String)
            || (self.noun == Some(Cue::Character) && self.length.is_none())
            || !self.words().all(is_number)
    }
}

impl Layout {
    pub fn read(page: &Page, sentences: &[Sentence]) -> Option<Self> {
        let forms = forms::all(page, sentences);
        let blocks = block::parse(page);
        let clauses = clauses::all(sentences);
        let from_prose = |search| {
            first_fitting(page, search, |choices| {
                prose::layout(page, sentences, &clauses, &forms, choices)
            })
        };
        let from_block = first_fitting(page, Search::Likely, |choices| {
            block::layout(&blocks, &forms, choices)
        });
        let searches = [Search::Likely, Search::Thorough, Search::Guessing];
        let mut layout = from_block.or_else(|| searches.into_iter().find_map(from_prose))?;
        layout.locate(&layout.body.clone(), &[], None);
        Some(layout)
    }

    fn locate(&mut self, nodes: &[Node], path: &[usize], rounds: Option<&Repeat>) {
        for (at, node) in nodes.iter().enumerate() {
            let inner = [path, &[at]].concat();
            match node {
                Node::Repeat(repeat) => self.locate(&repeat.body, &inner, Some(repeat)),
                Node::Either(lines) => {
                    for (kind, slots) in lines.iter().enumerate() {
                        self.locate(
                            &[Node::Line(slots.clone())],
                            &[&inner[..], &[kind]].concat(),
                            rounds,
                        );
                    }
                }
                Node::Line(slots) => {
                    for id in slots.iter().filter_map(Slot::field) {
                        let rounds = rounds.filter(|repeat| !repeat.is_tests);
                        self.fields[id].path = path.to_vec();
                        self.fields[id].rounds =
                            rounds.map(|repeat| (repeat.count.clone(), repeat.first));
                    }
                }
            }
        }
    }

    fn repeats(&self) -> Vec<&Repeat> {
        let (mut repeats, mut blocks) = (Vec::new(), vec![&self.body]);
        while let Some(block) = blocks.pop() {
            for node in block {
                if let Node::Repeat(repeat) = node {
                    repeats.push(repeat);
                    blocks.push(&repeat.body);
                }
            }
        }
        repeats
    }

    pub fn has_tests(&self) -> bool {
        self.repeats().iter().any(|repeat| repeat.is_tests)
    }

    /// Whether the field is in the length of a list or the count of a repeat.
    pub fn is_size(&self, id: FieldId) -> bool {
        let lengths = self.fields.iter().flat_map(|field| &field.length);
        let counts = self.repeats().into_iter().map(|repeat| &repeat.count);
        (lengths.chain(counts))
            .any(|it| matches!(it, Count::Of(size) if self.ids(size).contains(&id)))
    }

    /// Whether some repeat runs to a sentinel or to the end of the input.
    pub fn has_terminator(&self) -> bool {
        self.repeats()
            .iter()
            .any(|repeat| !matches!(repeat.count, Count::Of(_)))
    }

    /// The words that start the kinds of query, in order.
    pub fn kinds(&self) -> Vec<String> {
        let nodes = self.repeats().into_iter().flat_map(|repeat| &repeat.body);
        let lines = nodes.flat_map(|node| {
            if let Node::Either(lines) = node {
                lines.as_slice()
            } else {
                &[]
            }
        });
        lines
            .filter_map(|slots| {
                if let Slot::Word(word) = &slots[0] {
                    Some(word.clone())
                } else {
                    None
                }
            })
            .collect()
    }

    /// Whether the word starts a kind of query or ends a repeat.
    pub fn has_word(&self, word: &str) -> bool {
        let ends = |repeat: &&Repeat| matches!(&repeat.count, Count::Until(last) if last.split(' ').any(|it| it == word));
        self.kinds().iter().any(|kind| kind == word) || self.repeats().iter().any(ends)
    }

    /// The fields that an expression over the description's names mentions.
    pub fn ids(&self, expr: &Expr) -> Vec<FieldId> {
        let vars = expr.vars().into_iter();
        let with_indices =
            vars.flat_map(|var| var.indices.iter().flat_map(Expr::vars).chain([var]));
        with_indices.filter_map(|var| self.id(&var.base)).collect()
    }

    pub fn id(&self, name: &str) -> Option<FieldId> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// Adds a field under a name that is free, and like the statement's.
    fn add(&mut self, mut field: Field, is_indexed: bool) -> FieldId {
        let usual = match (&field.length, field.noun) {
            (_, Some(Cue::String | Cue::Character)) => "s",
            (Some(_), _) => "a",
            (None, _) => "x",
        };
        let wanted = match &field.var {
            Some(var) if is_indexed || field.length.is_some() => var.base.clone(),
            Some(var) => var.to_string().replace('[', "_"),
            None => usual.to_owned(),
        };
        let wanted = wanted.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "");
        let names = (1..).map(|copy| {
            if copy == 1 {
                wanted.clone()
            } else {
                format!("{wanted}{copy}")
            }
        });
        field.name = names
            .into_iter()
            .find(|name| self.id(name).is_none())
            .unwrap_or_default();
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// A count as the statement writes it, in terms of the latest fields that it can mean.
    fn count(&self, expr: &Expr) -> Option<Expr> {
        let Expr::Var(var) = expr else {
            return expr.map(&mut |part| self.count(part));
        };
        let latest = |matches: &dyn Fn(&Var) -> bool| {
            let is_named =
                |field: &&Field| field.length.is_none() && field.var.as_ref().is_some_and(matches);
            self.fields
                .iter()
                .rfind(is_named)
                .map(|field| Expr::name(&field.name))
        };
        latest(&|known| known == var)
            .or_else(|| latest(&|known| known.base == var.base))
            .or_else(|| latest(&|known| known.base.eq_ignore_ascii_case(&var.base)))
            .or_else(|| {
                ["i", INDEX]
                    .contains(&var.base.as_str())
                    .then(|| Expr::name(INDEX))
            })
            .or_else(|| {
                // `nk` is a product.
                let (first, second) = var
                    .base
                    .split_at_checked(1)
                    .filter(|_| var.base.len() == 2)?;
                self.count(&Expr::name(first).binary('*', Expr::name(second)))
            })
    }
}

/// How many indices there are from `first` to `last`.
fn span(first: &Expr, last: &Expr) -> Expr {
    match first.constant() {
        Some(first @ -9..=9) => last.plus(1 - first),
        _ => last.clone().binary('-', first.clone()).plus(1),
    }
}

/// The index of the first item of `a_1 … a_n`, and the number of items.
fn extent(first: &Var, last: &Var) -> Option<(Option<i128>, Expr)> {
    let (from, to) = (first.indices.last()?, last.indices.last()?);
    let differs = first
        .indices
        .iter()
        .zip(&last.indices)
        .rfind(|(from, to)| from != to);
    let (from, to) = match (from.constant(), to.constant()) {
        // `a_{11} … a_{1W}` and `a_{11} … a_{13}` write two indices as one number.
        (Some(from @ 10..), Some(to @ 10..)) if from / 10 == to / 10 => {
            (Expr::Int(from % 10), Expr::Int(to % 10))
        }
        (Some(from @ 10..), _) => (Expr::Int(from % 10), to.clone()),
        _ => match differs.filter(|_| first.indices.len() == last.indices.len()) {
            Some((from, to)) => (from.clone(), to.clone()),
            None => (from.clone(), to.clone()),
        },
    };
    Some((from.constant(), span(&from, &to)))
}
