//! The first stage: a page in HTML, Markdown or copied text becomes sections and samples.

mod flattened;
mod html;
mod katex;
mod pasted;
mod tex;

use std::sync::LazyLock;

use pulldown_cmark::{Options, Parser};
use regex_lite::Regex;

use super::phrases::{self, Heading};

/// Private characters that enclose a formula, and text in a typewriter font.
pub const MATH: char = '\u{e000}';
pub const MATH_END: char = '\u{e001}';
pub const CODE: char = '\u{e002}';
pub const CODE_END: char = '\u{e003}';

/// In bytes, outside the samples. Far more than any statement has.
const MAX_PROSE: usize = 128 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Block {
    Text(String),
    Pre(String),
    /// A line of copied text, which may turn out to be either of the others.
    Line(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Debug, Default)]
pub struct Page {
    pub title: Option<String>,
    /// All that comes before the input section, which is where the limits are.
    pub head: String,
    pub legend: Vec<Block>,
    pub input: Vec<Block>,
    pub constraints: Vec<Block>,
    pub output: Vec<Block>,
    pub notes: Vec<Block>,
    pub samples: Vec<Sample>,
    pub has_interaction: bool,
    /// Whether the text was copied in a way that turns 10^5 into 105.
    pub is_flattened: bool,
    /// Whether there was too much prose to read.
    pub is_too_long: bool,
}

impl Block {
    pub fn text(&self) -> &str {
        let (Self::Text(text) | Self::Pre(text) | Self::Line(text)) = self;
        text
    }
}

/// The text as a person would quote it.
pub fn unmarked(text: &str) -> String {
    let shown = |symbol| match symbol {
        MATH | MATH_END => None,
        CODE | CODE_END => Some('`'),
        '｛' => Some('{'),
        '｝' => Some('}'),
        '\u{fffc}' => Some('□'),
        other => Some(other),
    };
    let text: String = text.chars().filter_map(shown).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// One spelling for the signs that pages write in several ways.
fn folded(text: &str) -> String {
    let fold = |symbol: char| match symbol {
        '\u{200b}' | '\u{feff}' | '\u{2061}'..='\u{2063}' => None,
        '\n' => Some('\n'),
        _ if symbol.is_whitespace() => Some(' '),
        '≦' | '⩽' => Some('≤'),
        '≧' | '⩾' => Some('≥'),
        '−' | '‐' | '‑' => Some('-'),
        '·' | '⋅' | '∙' | '∗' => Some('×'),
        '⋯' | '‥' => Some('…'),
        '∣' => Some('|'),
        '、' => Some(','),
        '．' => Some('。'),
        '〜' | '∼' => Some('~'),
        '’' | '‘' => Some('\''),
        '“' | '”' | '«' | '»' | '「' | '」' => Some('"'),
        'ℎ' => Some('h'),
        '！'..='ｚ' | '～' => char::from_u32(symbol as u32 - 0xfee0),
        // The mathematical alphabets, which MathJax uses for italics.
        '\u{1d400}'..='\u{1d6a3}' => {
            let letter = ((symbol as u32 - 0x1d400) % 52) as u8;
            Some(char::from(
                letter + if letter < 26 { b'A' } else { b'a' - 26 },
            ))
        }
        _ => Some(symbol),
    };
    let mut out = String::new();
    let mut raised = false;
    for symbol in text.chars().filter_map(fold) {
        let digit = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|known| known == symbol);
        if digit.is_some() && !raised {
            out.push('^');
        }
        raised = digit.is_some();
        out.push(digit.map_or(symbol, |digit| char::from(b'0' + digit as u8)));
    }
    out
}

fn heading(block: &Block) -> Option<Heading> {
    match block {
        Block::Pre(_) => None,
        _ if block.text().trim().len() > 60 => None,
        _ => phrases::heading(&unmarked(&folded(block.text()))),
    }
}

fn blocks(source: &str) -> (Vec<Block>, Option<String>) {
    let is_markdown = source.lines().any(|line| {
        let title = line.trim_matches(['#', '*', ' ']);
        line.starts_with("```")
            || (line.starts_with(['#', '*']) && heading(&Block::Text(title.into())).is_some())
    });
    let has_tags = ["</p>", "</div>", "</pre>"]
        .iter()
        .any(|tag| source.contains(tag));
    if has_tags && (!is_markdown || source.trim_start().starts_with('<')) {
        html::blocks(source)
    } else if is_markdown {
        let options = Options::ENABLE_MATH | Options::ENABLE_TABLES;
        // To Markdown, `\(` is an escaped bracket.
        let source = (source.replace("$$$", "$").replace("\\(", "$")).replace("\\)", "$");
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&source, options));
        html::blocks(&html)
    } else if katex::is_copy(source) {
        let lines = katex::restored(source);
        (
            lines
                .lines()
                .map(|line| Block::Line(line.to_owned()))
                .collect(),
            None,
        )
    } else {
        (pasted::blocks(source), None)
    }
}

/// How many lines of copied text are the answer. After a blank line, it goes on only with more of the same.
fn answer_length(lines: &[&str]) -> usize {
    let is_alike = |line: &str| {
        let word = line.split(' ').next();
        line.split(' ').all(|it| it.parse::<f64>().is_ok()) || word == lines[0].split(' ').next()
    };
    let ends = |at: &usize| {
        lines[*at].trim().is_empty() && !lines.get(at + 1).is_some_and(|it| is_alike(it.trim()))
    };
    (0..lines.len()).find(ends).unwrap_or(lines.len())
}

/// The sample that a section starts with, and the blocks that follow it.
fn sample(blocks: &[Block], is_answer: bool) -> (Option<String>, &[Block]) {
    let is_data = |block: &Block| match block {
        Block::Line(line) => {
            let is_note = line.contains(MATH)
                || (pasted::is_prose(line) && line.trim_end().ends_with(['.', '。', ':']));
            !(is_answer && is_note)
        }
        _ => false,
    };
    let is_blank = |block: &Block| block.text().trim().is_empty();
    let blocks = &blocks[blocks
        .iter()
        .take_while(|block| is_blank(block) && is_data(block))
        .count()..];
    let (text, used) = match blocks
        .iter()
        .position(|block| matches!(block, Block::Pre(_)))
    {
        Some(at) => (blocks[at].text().replace([MATH, MATH_END], ""), at + 1),
        None => {
            let lines: Vec<_> = blocks
                .iter()
                .take_while(|it| is_data(it))
                .map(Block::text)
                .collect();
            let lines = &lines[..if is_answer {
                answer_length(&lines)
            } else {
                lines.len()
            }];
            (lines.join("\n"), lines.len())
        }
    };
    // Archives that turn HTML into Markdown leave these inside code blocks.
    static SPAN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<span class="tex-[a-z-]+">([^<]*)</span>"#).expect("a valid pattern")
    });
    let text = SPAN.replace_all(&text, "$1").into_owned();
    let entities = [
        ("\u{a0}", " "),
        ("&nbsp;", " "),
        ("<br>", ""),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    let text = (entities.iter()).fold(text, |text, (entity, symbol)| text.replace(entity, symbol));
    let lines: Vec<_> = text
        .trim_matches('\n')
        .trim_end()
        .lines()
        .map(str::trim_end)
        .collect();
    ((used > 0).then(|| lines.join("\n") + "\n"), &blocks[used..])
}

impl Page {
    pub fn new(source: &str) -> Self {
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let (blocks, title) = blocks(&source.replace([MATH, MATH_END, CODE, CODE_END], ""));
        // A copy from which the formulas could be taken whole needs no more repair.
        let is_pasted = matches!(blocks.first(), Some(Block::Line(_))) && !katex::is_copy(&source);
        let mut sections = vec![(Heading::Legend, Vec::new())];
        for block in blocks {
            let last = sections.len() - 1;
            match heading(&block) {
                // The heading above was the label of a stream.
                Some(Heading::Stream) if sections[last].1.is_empty() && last > 0 => {
                    sections.truncate(last)
                }
                Some(Heading::Button | Heading::Stream) => {}
                Some(heading) => sections.push((heading, Vec::new())),
                None => sections[last].1.push(block),
            }
        }
        let mut page = Self {
            title: title
                .map(|title| unmarked(&title))
                .filter(|title| !title.is_empty()),
            ..Self::default()
        };
        page.file(sections);
        let prose = [
            &page.legend,
            &page.input,
            &page.constraints,
            &page.output,
            &page.notes,
        ];
        let length: usize = prose
            .into_iter()
            .flatten()
            .map(|block| block.text().len())
            .sum();
        if length > MAX_PROSE {
            page.is_too_long = true;
            return page;
        }
        page.tidy(is_pasted, is_pasted && pasted::is_doubled(&folded(&source)));
        page
    }

    /// Puts each section's blocks where they belong.
    fn file(&mut self, sections: Vec<(Heading, Vec<Block>)>) {
        let mut in_examples = false;
        let (mut previous, mut legends) = (Heading::Legend, 0);
        for (heading, blocks) in sections {
            if self.input.is_empty() {
                self.head
                    .extend(blocks.iter().flat_map(|block| [block.text(), " "]));
            }
            // Among the examples, "Input" heads a sample.
            let heading = match heading {
                Heading::Input if in_examples || !self.output.is_empty() => Heading::SampleInput,
                Heading::Output if !self.samples.is_empty() => Heading::SampleOutput,
                // A table of subtasks has a column of constraints.
                Heading::Constraints if previous == Heading::Other && !self.output.is_empty() => {
                    Heading::Other
                }
                other => other,
            };
            previous = heading;
            legends += usize::from(
                heading == Heading::Legend
                    && blocks
                        .iter()
                        .any(|it| pasted::is_prose(it.text()) && it.text().len() > 80),
            );
            match heading {
                // What came before the statement's own heading was the site's menu.
                Heading::Legend if self.input.is_empty() && legends > 1 => {
                    self.legend.extend(blocks)
                }
                Heading::Legend if self.input.is_empty() => self.legend = blocks,
                Heading::Input => self.input.extend(blocks),
                Heading::Constraints => self.constraints.extend(blocks),
                Heading::Output => self.output.extend(blocks),
                Heading::Interaction => self.has_interaction |= !blocks.is_empty(),
                Heading::Examples => in_examples = true,
                Heading::SampleInput => {
                    let input = sample(&blocks, false).0;
                    self.samples.extend(input.map(|input| Sample {
                        input,
                        answer: None,
                    }));
                }
                Heading::SampleOutput => {
                    let (answer, rest) = sample(&blocks, true);
                    if let Some(open) = self.samples.iter_mut().find(|it| it.answer.is_none()) {
                        open.answer = answer;
                    }
                    self.notes.extend_from_slice(rest);
                }
                Heading::Notes if self.input.is_empty() => self.legend.extend(blocks),
                Heading::Notes => self.notes.extend(blocks),
                Heading::Legend | Heading::Other | Heading::Button | Heading::Stream => {}
            }
        }
        self.head = unmarked(&folded(&self.head));
    }

    /// Brings the prose to one notation.
    fn tidy(&mut self, is_pasted: bool, is_doubled: bool) {
        let single = |block: &Block| match is_doubled {
            true => pasted::undoubled(&folded(block.text())),
            false => folded(block.text()),
        };
        let of_input = self.input.iter().chain(&self.constraints);
        let of_input: String = of_input.map(|block| single(block) + "\n").collect();
        self.is_flattened = is_pasted && flattened::is_flattened(&of_input);
        let indexed = self
            .is_flattened
            .then(|| flattened::Indexed::new(&of_input));
        for blocks in [
            &mut self.legend,
            &mut self.input,
            &mut self.constraints,
            &mut self.output,
            &mut self.notes,
        ] {
            blocks.retain(|block| !block.text().trim().is_empty());
            for block in blocks {
                let mut text = single(block);
                if matches!(block, Block::Line(_)) {
                    text = pasted::with_symbols_marked(text.strip_prefix("* ").unwrap_or(&text));
                }
                if let Some(indexed) = &indexed {
                    text = indexed.restored(&text);
                }
                let text = folded(&tex::plain(&text));
                *block = match block {
                    Block::Pre(_) => Block::Pre(text),
                    Block::Text(_) => Block::Text(text.replace('\n', " ").trim().to_owned()),
                    Block::Line(_) => Block::Line(text),
                };
            }
        }
        // In copied text, a run of lines without words is the format.
        for block in std::mem::take(&mut self.input) {
            let is_format = |line: &str| !pasted::is_prose(line) && !line.contains(['≤', '<']);
            match (block, self.input.last_mut()) {
                (Block::Line(line), Some(Block::Pre(format))) if is_format(&line) => {
                    *format += &format!("\n{line}");
                }
                (Block::Line(line), _) if is_format(&line) => self.input.push(Block::Pre(line)),
                (block, _) => self.input.push(block),
            }
        }
        // Some archives repeat the input and output sections at the end of the legend.
        let (input, output) = (&self.input, &self.output);
        (self.legend).retain(|block| !input.contains(block) && !output.contains(block));
    }
}
