//! Reads a problem's statement: its input description, samples, limits and rules for answers.
//!
//! The stages are `page` (sections and samples), `formula` (expressions), `sentence` (the cues that
//! `phrases` finds), `layout` (which values are on which lines), `facts` (what is said of them) and
//! `describe`. Whatever may bear on the input and is not wholly understood is kept as unread.
//! `answers` reads how outputs are compared.

mod answers;
mod describe;
mod facts;
mod formula;
mod layout;
mod page;
mod phrases;
mod sentence;
#[cfg(test)]
mod tests;

use bytesize::ByteSize;

use super::guess::{self, Bounds};
use layout::Layout;
pub use page::Sample;
use page::{Block, Page};
use phrases::Signal;
use sentence::{Section, Sentence};

/// A page saved with its scripts and styles is rarely a tenth of this.
pub const MAX_BYTES: ByteSize = ByteSize::mib(8);
/// Far more than any statement has, outside its samples.
const MAX_SENTENCES: usize = 1000;

#[derive(Debug, Clone, Default)]
pub struct Statement {
    pub title: Option<String>,
    /// With its unit, as a problem file writes it.
    pub time_limit: Option<String>,
    pub memory_limit: Option<String>,
    pub samples: Vec<Sample>,
    /// An input description that every sample meets, if one was found.
    pub description: Option<String>,
    /// The sentences that may bear on the input and that the description may not hold.
    pub unread: Vec<String>,
    pub tolerance: Option<String>,
    pub ignores_case: bool,
    /// The words by which more than one answer may be right.
    pub several_answers: Option<String>,
    pub is_interactive: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("this is not a statement: it has no section headed Input, 입력 or 入力")]
    NoInputSection,
    #[error("this statement describes an output but no input, so there is nothing to generate")]
    NoInput,
    #[error(
        "this is too long for one statement, which may have 128 KiB of prose in {MAX_SENTENCES} sentences"
    )]
    TooLong,
}

impl Statement {
    pub fn read(source: &str) -> Result<Self, Refusal> {
        let page = Page::new(source);
        if page.is_too_long {
            return Err(match page.input.is_empty() {
                true => Refusal::NoInputSection,
                false => Refusal::TooLong,
            });
        }
        let sections = [
            (&page.input, Section::Input),
            (&page.constraints, Section::Constraints),
            (&page.legend, Section::Legend),
            (&page.output, Section::Output),
            (&page.notes, Section::Notes),
        ];
        let sentences = sections
            .into_iter()
            .flat_map(|(blocks, section)| sentence::sentences(blocks, section));
        let mut sentences: Vec<_> = sentences.take(MAX_SENTENCES + 1).collect();
        let is_interactive =
            page.has_interaction || sentences.iter().any(|it| it.signals(Signal::Interactive));
        let mut of_input = sentences.iter().filter(|it| it.section == Section::Input);
        if of_input.clone().count() == 1 && of_input.all(|it| it.signals(Signal::NoInput)) {
            return Err(Refusal::NoInput);
        }
        if page.input.is_empty() && !is_interactive {
            return Err(match page.output.is_empty() {
                true => Refusal::NoInputSection,
                false => Refusal::NoInput,
            });
        }
        if sentences.len() > MAX_SENTENCES {
            return Err(Refusal::TooLong);
        }
        sentence::mark_symbols(&mut sentences, &page.samples);
        let limit = |units: [&str; 2]| {
            units
                .iter()
                .find_map(|unit| Some(phrases::in_head(&page.head, unit)? + unit))
        };
        let of_answers = || sentences.iter().filter(|it| it.section != Section::Input);
        let tolerance = answers::tolerance(&sentences);
        let mut statement = Self {
            title: page.title.clone(),
            time_limit: limit(["s", "ms"]),
            memory_limit: limit(["MiB", "KiB"]),
            ignores_case: of_answers().any(|it| it.signals(Signal::AnyCase)),
            several_answers: answers::several(&page, &sentences, tolerance.is_some()),
            tolerance,
            is_interactive,
            ..Self::default()
        };
        // The samples of an interactive problem are conversations, and its input is the interactor's.
        if !is_interactive {
            statement.describe(&page, &sentences);
            statement.samples = page.samples;
        }
        Ok(statement)
    }

    /// Whether there is a description, and nothing that bears on the input was left unread.
    pub fn is_complete(&self) -> bool {
        self.description.is_some() && self.unread.is_empty()
    }

    fn describe(&mut self, page: &Page, sentences: &[Sentence]) {
        let layout = Layout::read(page, sentences);
        let description = layout.and_then(|layout| {
            describe::describe(&layout, &facts::read(&layout, sentences), &page.samples)
        });
        if let Some(description) = description {
            self.description = Some(description.text);
            self.unread.extend(
                description
                    .unread
                    .iter()
                    .map(|id| sentences[*id].text.clone()),
            );
            self.unread.extend(description.guesses);
        } else {
            let inputs: Vec<_> = page
                .samples
                .iter()
                .map(|sample| sample.input.as_bytes())
                .collect();
            self.description =
                guess::infer_briefly(&inputs, Bounds::Guessed).map(|inferred| inferred.text);
            self.unread.push("[the input's layout was not understood, so any description is from the samples alone]".into());
            let formats = page
                .input
                .iter()
                .filter(|block| matches!(block, Block::Pre(_)));
            self.unread.extend(
                formats.map(|block| page::unmarked(&block.text().trim().replace('\n', " / "))),
            );
            let bears = |it: &&Sentence| {
                [Section::Input, Section::Constraints].contains(&it.section)
                    || it.signals(Signal::Promise)
            };
            self.unread
                .extend(sentences.iter().filter(bears).map(|it| it.text.clone()));
        }
        if page.is_flattened {
            let of_input = sentences
                .iter()
                .filter(|it| [Section::Input, Section::Constraints].contains(&it.section));
            self.unread.extend(of_input.filter_map(unclear_power));
        }
        if page.samples.is_empty() {
            self.unread
                .push("[the page has no sample to check the description against]".into());
        }
        let mut quoted = std::collections::HashSet::new();
        self.unread
            .retain(|sentence| quoted.insert(sentence.clone()));
    }
}

/// Copying turns 2^30 into 230, which unlike 105 could well be meant.
fn unclear_power(sentence: &Sentence) -> Option<String> {
    let text = &sentence.text;
    let restored = text.split_once("2^{").map(|(_, rest)| rest);
    // Nobody writes 231 - 1 for 230.
    let restored = restored
        .filter(|rest| !rest.replace(' ', "").contains("}-1"))
        .and_then(|it| it.get(..2));
    let mut numbers = text.split(|it: char| !it.is_ascii_digit());
    match (
        restored,
        numbers.find(|it| ["215", "216", "217", "218", "220"].contains(it)),
    ) {
        (Some(exponent), _) => Some(format!("{text} [2^{exponent} may be 2{exponent}]")),
        (None, number) => Some(format!("{text} [{} may be 2^{}]", number?, &number?[1..])),
    }
}
