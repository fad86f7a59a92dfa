//! Pairing inputs with answers in text that was pasted from a post, a forum or a statement.

use super::lines::{self, Kind, Label, Line, Role, Section};
use super::{Example, Found, Input, IsValid, Remark, joined};

/// How many lines at the start of a stretch of data may turn out not to belong to the input.
const STRAY_LINES: usize = 64;

type Lines<'a> = &'a [Line<'a>];

pub fn read(text: &str, is_valid: Option<IsValid>) -> Found {
    let (preamble, sections) = lines::sections(text);
    let bodies = || std::iter::once(&preamble).chain(sections.iter().map(|section| &section.body));
    let is_data = |line: &Line| line.kind == Kind::Data;
    let mut reader = Reader {
        is_valid,
        is_double_spaced: !bodies().any(|body| body.windows(2).any(|two| two.iter().all(is_data))),
        saw_long_answer: false,
        open: None,
        found: Found {
            other_lines: bodies().map(|body| filled(body)).sum(),
            ..Found::default()
        },
    };
    let is_followed = |Section { label, body }: &Section| {
        let next = body
            .iter()
            .skip(1)
            .find(|line| !matches!(line.kind, Kind::Blank | Kind::Fence));
        label.is_inline && label.role == Role::Answer && next.is_some_and(is_data)
    };
    if last_data(&preamble).is_empty() && !sections.is_empty() && sections.iter().all(is_followed) {
        reader.answers_first(&sections);
    } else {
        reader.inputs_first(&preamble, &sections);
    }
    reader.close();
    reader.found
}

struct Reader<'a> {
    is_valid: Option<IsValid<'a>>,
    /// Some blogs put a blank line after every line, and then blank lines mean nothing.
    is_double_spaced: bool,
    saw_long_answer: bool,
    open: Option<Open<'a>>,
    found: Found,
}

/// An input whose outputs are still being read.
struct Open<'a> {
    line: usize,
    input: Lines<'a>,
    is_labelled: bool,
    outputs: Vec<(Role, Lines<'a>)>,
}

impl<'a> Reader<'a> {
    fn answers_first(&mut self, sections: &'a [Section<'a>]) {
        let text = "each answer seems to come before its input, and was read so";
        self.found
            .doubts
            .push(Remark::at_line(sections[0].label.line, text));
        for Section { label, body } in sections {
            let (answer, rest) = body.split_at(1);
            let as_input = Label {
                role: Role::Input,
                is_inline: false,
                ..*label
            };
            self.begin(label.line, self.block(as_input, rest, true), false);
            self.add_output(*label, answer);
        }
    }

    fn inputs_first(&mut self, preamble: Lines<'a>, sections: &'a [Section<'a>]) {
        self.unlabelled_input(preamble, sections.first().map(|first| first.label));
        for (index, Section { label, body }) in sections.iter().enumerate() {
            let next = sections.get(index + 1).map(|next| next.label);
            if label.role == Role::Input {
                self.close();
                let input = self.block(*label, body, true);
                if !input.is_empty() || label.is_sample {
                    self.begin(label.line, input, true);
                }
            } else {
                let answer = self.answer(*label, body, next);
                self.add_output(*label, answer);
                let rest = answer.last().map_or(0, |last| {
                    body.partition_point(|line| line.number <= last.number)
                });
                self.unlabelled_input(&body[rest..], next);
            }
        }
    }

    /// The data at the end of `lines` is an input if an output follows, or if the problem takes it.
    fn unlabelled_input(&mut self, lines: Lines<'a>, next: Option<Label>) {
        let data = last_data(lines);
        let Some(first) = data.first() else { return };
        let valid = self.valid_end(data);
        if valid.is_some() || next.is_some_and(|next| next.role != Role::Input) {
            let input = valid.unwrap_or(data);
            if input.len() < data.len() {
                self.leave_out(first.number, "data before the start of an input");
            }
            self.begin(input[0].number, input, false);
        } else if data
            .iter()
            .all(|line| !line.text.contains(char::is_alphabetic))
        {
            self.leave_out(first.number, "data with no answer marked after it");
        }
    }

    /// The lines at the start of `body` that are the output which `label` announces.
    fn answer(&mut self, label: Label, body: Lines<'a>, next: Option<Label>) -> Lines<'a> {
        let is_labelled = self.open.as_ref().is_some_and(|open| open.is_labelled);
        let block = self.block(
            label,
            body,
            is_labelled && next.is_none_or(|next| next.role != label.role),
        );
        let is_fenced = body
            .iter()
            .find(|line| line.kind != Kind::Blank)
            .is_some_and(|line| line.kind == Kind::Fence);
        if block.is_empty() || is_fenced {
            return block;
        }
        let after_first = &body[body.partition_point(|line| line.number <= block[0].number)..];
        let data = last_data(after_first);
        let runs_into_data = data
            .first()
            .is_some_and(|first| first.number <= block[block.len() - 1].number);
        if !runs_into_data || is_labelled && next.is_none_or(|next| next.role == Role::Input) {
            return block;
        }
        // The next input has no label, and nothing marks where this answer ends.
        let before = |input: Lines| {
            trimmed(&block[..block.partition_point(|line| line.number < input[0].number)])
        };
        if let Some(input) = self.valid_end(data) {
            return before(input);
        }
        let has_gap =
            !self.is_double_spaced && data[data.len() - 1].number > block[block.len() - 1].number;
        let is_whole = match next {
            _ if has_gap => true,
            Some(next) if next.role != Role::Input => {
                let seen = |open: &Open| open.outputs.iter().any(|(role, _)| *role == next.role);
                let is_same_example =
                    next.role != label.role && !self.open.as_ref().is_some_and(seen);
                is_same_example && (is_labelled || !label.is_inline)
            }
            _ => !label.is_inline || self.saw_long_answer,
        };
        if is_whole {
            return block;
        }
        if !label.is_inline {
            let text = "nothing marks the end of this answer, so its first line was taken";
            self.found.doubts.push(Remark::at_line(label.line, text));
        }
        &block[..1]
    }

    /// The code block or the data that `body` starts with, up to a blank line unless it `spans_gaps`.
    fn block(&self, label: Label, body: Lines<'a>, spans_gaps: bool) -> Lines<'a> {
        let start = body.iter().position(|line| line.kind != Kind::Blank);
        let body = &body[start.unwrap_or(body.len())..];
        let Some(first) = body.first() else {
            return body;
        };
        if first.kind == Kind::Fence && (label.role == Role::Input || is_opening(body)) {
            let code = &body[1..];
            let end = code.iter().position(|line| line.kind == Kind::Fence);
            return &code[..end.unwrap_or(code.len())];
        }
        let is_whole_sample = label.is_sample && label.role == Role::Input;
        // An output that opens with `Case #1:` or `#1` has more such lines, and they are no headings.
        let counted = first
            .text
            .split_once('1')
            .map(|(start, _)| start)
            .filter(|start| {
                label.role != Role::Input
                    && start.is_ascii()
                    && !start.trim().is_empty()
                    && (first.kind != Kind::Heading
                        || body.get(1).is_some_and(|next| next.kind != Kind::Blank))
            });
        let mut is_first_paragraph = true;
        let belongs = |line: &&Line| match line.kind {
            Kind::Data => true,
            Kind::Prose | Kind::Heading
                if counted.is_some_and(|start| line.text.starts_with(start)) =>
            {
                true
            }
            Kind::Blank => {
                is_first_paragraph = false;
                spans_gaps || self.is_double_spaced
            }
            // Korean after English or numbers is the post going on.
            Kind::Prose => {
                let is_like_first = line.text.is_ascii() || first.kind == Kind::Prose;
                let may_be_words =
                    label.is_sample || label.role == Role::Input && first.kind == Kind::Data;
                is_whole_sample || may_be_words && is_first_paragraph && is_like_first
            }
            Kind::Heading => is_whole_sample,
            Kind::Fence => false,
        };
        trimmed(&body[..body.iter().take_while(belongs).count()])
    }

    /// The longest end of `data` that is a valid input.
    fn valid_end(&self, data: Lines<'a>) -> Option<Lines<'a>> {
        let is_valid = self.is_valid?;
        (0..data.len().min(STRAY_LINES))
            .map(|start| &data[start..])
            .find(|end| end[0].kind == Kind::Data && is_valid(&self.text(end, 0)))
    }

    fn begin(&mut self, line: usize, input: Lines<'a>, is_labelled: bool) {
        self.close();
        self.open = Some(Open {
            line,
            input,
            is_labelled,
            outputs: Vec::new(),
        });
    }

    fn add_output(&mut self, label: Label, output: Lines<'a>) {
        if output.is_empty() && !label.is_sample {
            return;
        }
        self.saw_long_answer |= output.len() > 1;
        match &mut self.open {
            Some(open) if open.outputs.iter().all(|(role, _)| *role != label.role) => {
                open.outputs.push((label.role, output));
            }
            _ => self.leave_out(label.line, "an answer with no input before it"),
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let outputs = open
            .outputs
            .iter()
            .filter(|(role, _)| *role != Role::WrongOutput);
        let answer = outputs
            .max_by_key(|(role, _)| *role)
            .map(|(_, lines)| *lines);
        let used = filled(open.input)
            + open
                .outputs
                .iter()
                .map(|(_, lines)| filled(lines))
                .sum::<usize>();
        self.found.other_lines = self.found.other_lines.saturating_sub(used);
        // An example that is indented as a whole is quoted; other indentation may be part of it.
        let indents = open
            .input
            .iter()
            .filter(|line| line.kind != Kind::Blank)
            .map(indent);
        let margin = indents.min().unwrap_or(0);
        self.found.examples.push(Example {
            place: format!("line {}", open.line),
            input: Input::Text(self.text(open.input, margin)),
            answer: answer.map(|answer| self.text(answer, margin)),
        });
    }

    fn leave_out(&mut self, line: usize, reason: &str) {
        self.found.left_out.push(Remark::at_line(line, reason));
    }

    fn text(&self, lines: Lines, margin: usize) -> String {
        let kept = lines
            .iter()
            .filter(|line| !self.is_double_spaced || line.kind != Kind::Blank);
        joined(kept.map(|line| &line.text[indent(line).min(margin)..]))
    }
}

/// Whether the fence that starts `lines` opens a block, and does not close the one around a label.
fn is_opening(lines: Lines) -> bool {
    lines.get(1).is_some_and(|line| line.kind != Kind::Blank)
}

/// The last stretch of data in `lines`, unless more than a remark or two follows it.
fn last_data<'a>(lines: Lines<'a>) -> Lines<'a> {
    let end = lines
        .iter()
        .rposition(|line| line.kind == Kind::Data)
        .map_or(0, |last| last + 1);
    if filled(&lines[end..]) > 2 {
        return &[];
    }
    let is_part = |line: &&Line| matches!(line.kind, Kind::Data | Kind::Blank);
    trimmed(&lines[end - lines[..end].iter().rev().take_while(is_part).count()..end])
}

fn trimmed<'a>(lines: Lines<'a>) -> Lines<'a> {
    let is_filled = |line: &Line| line.kind != Kind::Blank;
    let start = lines.iter().position(is_filled).unwrap_or(0);
    &lines[start..lines.iter().rposition(is_filled).map_or(0, |last| last + 1)]
}

fn filled(lines: Lines) -> usize {
    lines
        .iter()
        .filter(|line| !matches!(line.kind, Kind::Blank | Kind::Fence))
        .count()
}

fn indent(line: &Line) -> usize {
    line.text.len() - line.text.trim_start().len()
}
