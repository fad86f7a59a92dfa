//! The phrases of each language, loaded from the files beside this one. `en.toml` explains their form.

mod meanings;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, OnceLock};

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::{Anchored, Input, MatchKind};
use regex_lite::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::formula::{Expr, Piece};
pub use meanings::{Cue, Heading, OPENERS, Signal};

#[derive(Deserialize)]
struct File {
    spaced: bool,
    endings: Vec<String>,
    #[serde(default)]
    counters: Vec<String>,
    #[serde(default)]
    given_starts: Vec<String>,
    #[serde(default)]
    given_ends: Vec<String>,
    #[serde(default)]
    rewordings: Vec<Rewording>,
    head: HashMap<String, String>,
    numbers: HashMap<String, i64>,
    ordinals: HashMap<String, i64>,
    macros: toml::Table,
    headings: toml::Table,
    alphabets: toml::Table,
    cues: toml::Table,
    signals: toml::Table,
}

#[derive(Deserialize)]
struct Rewording {
    /// Only a sentence with this word is searched, which spares compiling most patterns.
    word: String,
    from: String,
    to: String,
}

/// A letter with any index, and the spaces and marks around a formula.
const VARIABLE: &str = r"\b[A-Za-z](?:_\{[^{}]+\}|_\w|\[\w+\])?";
const EDGE: &str = "[ \u{e000}-\u{e003}]*";

/// Finds the longest phrase that starts at a position.
pub struct Matcher<T> {
    automaton: DFA,
    cache: Mutex<Cache>,
    meanings: Vec<Vec<T>>,
}

pub struct Language {
    file: File,
    rewordings: Vec<OnceLock<Regex>>,
    headings: OnceLock<Matcher<Heading>>,
    alphabets: OnceLock<Matcher<String>>,
    cues: OnceLock<Matcher<Cue>>,
    /// One for each signal, since a phrase may give several.
    signals: OnceLock<Vec<Matcher<Signal>>>,
}

/// The symbol that stands for each kind of formula in the text that phrases are matched against.
const PLACEHOLDERS: [(&str, char); 11] = [
    ("other_number", 'Ⓝ'),
    ("name", 'Ⓥ'),
    ("expression", 'Ⓔ'),
    ("other_literal", 'Ⓛ'),
    ("sequence", 'Ⓢ'),
    ("range", 'Ⓖ'),
    ("tuple", 'Ⓣ'),
    ("relation", 'Ⓡ'),
    ("plain_zero", '⓪'),
    ("one", '①'),
    ("literal_zero", '⓿'),
];

/// The names that match any of several placeholders.
const CLASSES: [(&str, &str); 3] = [
    ("<number>", "[<plain_zero><one><other_number>]"),
    ("<literal>", "[<literal_zero><other_literal>]"),
    ("<zero>", "[<plain_zero><literal_zero>]"),
];

static LANGUAGES: LazyLock<[Language; 3]> = LazyLock::new(|| {
    [
        include_str!("en.toml"),
        include_str!("ko.toml"),
        include_str!("ja.toml"),
    ]
    .map(|text| toml::from_str(text).expect("the phrase files are valid"))
    .map(|file: File| Language {
        rewordings: vec![OnceLock::new(); file.rewordings.len()],
        file,
        headings: OnceLock::new(),
        alphabets: OnceLock::new(),
        cues: OnceLock::new(),
        signals: OnceLock::new(),
    })
});

pub fn placeholder(piece: &Piece) -> Option<char> {
    let at = match piece {
        Piece::Word(_) | Piece::Sign(_) => return None,
        Piece::Value(Expr::Var(_)) => 1,
        Piece::Value(Expr::Literal(text)) if text == "0" => 10,
        Piece::Value(Expr::Literal(_)) => 3,
        Piece::Value(Expr::Sequence { .. }) => 4,
        Piece::Value(Expr::Range(..)) => 5,
        Piece::Value(Expr::Tuple(_) | Expr::Set(_)) => 6,
        Piece::Value(Expr::Int(0)) => 8,
        Piece::Value(Expr::Int(1)) => 9,
        Piece::Value(value) if value.vars().is_empty() => 0,
        Piece::Value(_) => 2,
        Piece::Relation(_) => 7,
    };
    Some(PLACEHOLDERS[at].1)
}

/// The language of a text, by its script.
pub fn language(text: &str) -> &'static Language {
    let script = text.chars().find_map(|symbol| match symbol {
        '가'..='힣' => Some(1),
        '\u{3040}'..='\u{9fff}' => Some(2),
        _ => None,
    });
    &LANGUAGES[script.unwrap_or(0)]
}

pub fn heading(text: &str) -> Option<Heading> {
    let text = text
        .trim_matches([':', '#', '*', '[', ']', ' '])
        .to_lowercase()
        + " ";
    let language = language(&text);
    let matcher = language
        .headings
        .get_or_init(|| language.matcher(&language.file.headings, ""));
    let (heading, end) = matcher.longest(&text, 0)?;
    (end + 1 >= text.len()).then_some(heading[0])
}

/// What the head of a page gives for a key of `[head]`, such as a limit in that unit.
pub fn in_head(head: &str, key: &str) -> Option<String> {
    let head = head.to_lowercase();
    LANGUAGES.iter().find_map(|language| {
        let pattern = Regex::new(language.file.head.get(key)?);
        Some(
            pattern
                .expect("the phrase files are valid")
                .captures(&head)?[1]
                .to_owned(),
        )
    })
}

impl Language {
    /// Whether a phrase is made of whole words.
    pub fn is_spaced(&self) -> bool {
        self.file.spaced
    }

    pub fn number(&self, word: &str) -> Option<i128> {
        self.file.numbers.get(word).map(|value| i128::from(*value))
    }

    /// The number that a word starts with, and the particle or the counter that follows it.
    pub fn leading_number<'a>(&self, word: &'a str) -> Option<(i128, &'a str)> {
        self.file.numbers.iter().find_map(|(name, value)| {
            let rest = word.strip_prefix(name)?;
            // A small number is also the start of many other words.
            (*value > 100 || self.is_counter(rest)).then_some((i128::from(*value), rest))
        })
    }

    /// The ordinals that start words of the text, each with its position.
    pub fn ordinals<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, i128)> {
        let starts = text.match_indices(' ').map(|(at, _)| at + 1);
        std::iter::once(0).chain(starts).filter_map(|at| {
            let mut ordinals = self.file.ordinals.iter();
            let (_, value) = ordinals.find(|(name, _)| text[at..].starts_with(*name))?;
            Some((at, i128::from(*value)))
        })
    }

    /// Whether the word starts with one that follows a count.
    pub fn is_counter(&self, word: &str) -> bool {
        self.file.counters.iter().any(|it| word.starts_with(it))
    }

    /// The length of the clause that presents the data, in a sentence that goes on to set the task.
    pub fn given_clause(&self, sentence: &[char]) -> Option<usize> {
        let text: String = sentence.iter().collect();
        let starts = self
            .file
            .given_starts
            .iter()
            .any(|it| text.trim_start().starts_with(it));
        let mut ends = self.file.given_ends.iter().filter(|_| starts);
        let end = ends.find_map(|it| Some(text.find(it)? + it.find(',')?))?;
        Some(text[..=end].chars().count())
    }

    /// The sentence in the wording that the formulas and phrases are written for.
    pub fn reworded(&self, mut text: String) -> String {
        for (rule, compiled) in self.file.rewordings.iter().zip(&self.rewordings) {
            if text.contains(&rule.word) {
                let pattern = compiled.get_or_init(|| {
                    let pattern = rule
                        .from
                        .replace("<variable>", VARIABLE)
                        .replace("<edge>", EDGE);
                    Regex::new(&pattern).expect("the phrase files are valid")
                });
                text = pattern.replace_all(&text, &rule.to).into_owned();
            }
        }
        text
    }

    /// A noun without its plural ending or its particle.
    pub fn stem<'a>(&self, word: &'a str) -> &'a str {
        let stems = self
            .file
            .endings
            .iter()
            .filter_map(|ending| word.strip_suffix(ending));
        stems
            .filter(|stem| !stem.is_empty())
            .min_by_key(|stem| stem.len())
            .unwrap_or(word)
    }

    pub fn alphabets(&self) -> &Matcher<String> {
        self.alphabets
            .get_or_init(|| self.matcher(&self.file.alphabets, ""))
    }

    pub fn cues(&self) -> &Matcher<Cue> {
        self.cues.get_or_init(|| self.matcher(&self.file.cues, ""))
    }

    pub fn signals(&self, text: &str) -> Vec<Signal> {
        let of = |entry: (&String, &toml::Value)| self.matcher([entry], " ");
        let matchers = self
            .signals
            .get_or_init(|| self.file.signals.iter().map(of).collect());
        let text = format!(" {text}");
        let found = matchers
            .iter()
            .filter_map(|it| it.search(&Input::new(&text).earliest(true)));
        found.map(|(signals, _)| signals[0]).collect()
    }

    /// A phrase as a regular expression. A macro may use those above it.
    fn expanded(&self, phrase: &str) -> String {
        let mut pattern = phrase.to_owned();
        for (name, text) in &self.file.macros {
            let name = format!("<{name}>");
            while pattern.contains(&name) {
                pattern =
                    pattern.replace(&name, &format!("({})", text.as_str().unwrap_or_default()));
            }
        }
        if self
            .file
            .macros
            .keys()
            .any(|name| pattern.contains(&format!("<{name}>")))
        {
            return self.expanded(&pattern);
        }
        for (name, members) in CLASSES {
            pattern = pattern.replace(name, members);
        }
        for (name, symbol) in PLACEHOLDERS {
            pattern = pattern.replace(&format!("<{name}>"), &symbol.to_string());
        }
        let pattern = format!("({pattern}) ");
        if self.is_spaced() {
            pattern
        } else {
            pattern.replace(' ', "(?: ?)")
        }
    }

    /// `before` must precede each phrase.
    fn matcher<'a, T: DeserializeOwned + Clone>(
        &self,
        table: impl IntoIterator<Item = (&'a String, &'a toml::Value)>,
        before: &str,
    ) -> Matcher<T> {
        let mut all = Vec::new();
        for (key, phrases) in table {
            let meaning = |word: &str| {
                toml::Value::from(word)
                    .try_into()
                    .expect("the key has a meaning")
            };
            let meaning: Vec<T> = key.split(' ').map(meaning).collect();
            for phrase in phrases
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(toml::Value::as_str)
            {
                all.push((
                    meaning.clone(),
                    self.expanded(&format!("{before}({phrase})")),
                ));
            }
        }
        // Of two phrases that end together the first wins, which should be the one with fewer open words.
        all.sort_by_key(|(_, pattern)| pattern.matches("]+").count());
        let (meanings, patterns): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let automaton = DFA::builder()
            .configure(
                DFA::config()
                    .match_kind(MatchKind::All)
                    .cache_capacity(16 << 20),
            )
            .build_many(&patterns)
            .expect("the phrases are valid patterns");
        Matcher {
            cache: Mutex::new(automaton.create_cache()),
            automaton,
            meanings,
        }
    }
}

impl<T> Matcher<T> {
    /// The meanings and the end of the longest phrase at `start`.
    pub fn longest(&self, text: &str, start: usize) -> Option<(&[T], usize)> {
        let input = Input::new(text).range(start..).anchored(Anchored::Yes);
        self.search(&input).filter(|(_, end)| *end > start)
    }

    fn search(&self, input: &Input) -> Option<(&[T], usize)> {
        let found = self
            .automaton
            .try_search_fwd(&mut *self.cache.lock().ok()?, input)
            .ok()??;
        Some((&self.meanings[found.pattern()], found.offset()))
    }
}
