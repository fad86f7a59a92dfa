//! Telling what each line of a post is: a label, data, or prose.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Blank,
    /// Opens or closes a Markdown code block.
    Fence,
    Data,
    /// A sentence or code. Under a sample's label it is data all the same.
    Prose,
    /// A title or a rule, which is never part of a case.
    Heading,
}

/// What a label announces. Of an input's outputs, the later kind here is the better answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// What somebody's wrong program printed.
    WrongOutput,
    /// The answer, unless it stands beside one that is called so.
    Output,
    Answer,
}

#[derive(Debug, Clone, Copy)]
pub struct Label {
    pub line: usize,
    pub role: Role,
    /// Whether it says that this is a sample. A bare `Input` may head a statement's prose instead.
    pub is_sample: bool,
    /// Whether its value is on its own line, as in `답: 3`.
    pub is_inline: bool,
}

/// A label with all the lines up to the next.
pub struct Section<'a> {
    pub label: Label,
    pub body: Vec<Line<'a>>,
}

/// How far from a line's start, or from the label before, a label is looked for, in bytes.
const LABEL_REACH: usize = 200;

const WRONG: &str = "오답|(?:내|제|나의|잘못된|틀린|실제|현재|코드|실행) ?(?:코드 ?)?(?:답|출력|결과)값?\
    |(?:my|your|wrong|actual|received|program)(?: (?:answer|output|result))?|got|wa";
const ANSWER: &str = "(?:올바른|예상|기대|정답) ?(?:답|출력|결과)값?|정답|답|기[대댓] ?값\
    |(?:expected|correct|right)(?: (?:answer|output|result))?|answer|ans";
const OUTPUT: &str = "출력값?|결과값?|出力|输出|output|stdout|result|out|[-=]+>|→";
const INPUT: &str = "입력값?|入力|输入|input|stdin|in";
const SAMPLE: &str = "예제|예시|sample|example|test|样例|例|예";

/// Groups: 1 and 6 the word for a sample, 2 to 5 the role, 7 a number, 8 a colon.
fn label_pattern() -> String {
    let marks = r"[ \t*_`\])>】]*";
    format!(
        r"(?i)(?:({SAMPLE}) ?)?(?:({WRONG})|({ANSWER})|({OUTPUT})|({INPUT}))(?: ?({SAMPLE}))?(?:( ?#?\d+)?{marks}(:|：|$|복사$|copy$){marks})?"
    )
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static FIRST_LABEL: LazyLock<Regex> =
    LazyLock::new(|| compile(&format!(r"^[ \t#*_`>/\[(<【•-]*?{}", label_pattern())));
static LATER_LABEL: LazyLock<Regex> =
    LazyLock::new(|| compile(&format!(r"[ \t,/(]+{}", label_pattern())));
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?i)^[#*\[< ]*(?:(?:examples?|ex|samples?|tc|notes?|explanation|hints?|constraints|반례|예제|예시|힌트|노트|출처|설명|알고리즘 분류) ?#?\d*|(?:test ?case|test|case) ?#?\d+)[*\]>:.) ]*$|^(?:#\d+|\d+\))$|^(?:/\*|\*/)$",
    )
});

/// The lines before the first label, and a section for each label.
pub fn sections(text: &str) -> (Vec<Line<'_>>, Vec<Section<'_>>) {
    let texts: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut preamble = Vec::new();
    let mut sections: Vec<Section> = Vec::new();
    let mut context = Context::default();
    for (index, &text) in texts.iter().enumerate() {
        let (text, labelled) = split(index + 1, text, context);
        let body = sections
            .last_mut()
            .map_or(&mut preamble, |last| &mut last.body);
        // The button beside a judge's sample is copied with it.
        let is_button = matches!(text.trim(), "Copy" | "복사") && body.len() < 2;
        if !is_button && (labelled.is_empty() || !text.is_empty()) {
            let neighbours =
                [index.checked_sub(1), Some(index + 1)].map(|at| texts.get(at?).copied());
            body.push(Line {
                number: index + 1,
                text,
                kind: kind(text, neighbours),
            });
        }
        let line = texts[index];
        if labelled
            .first()
            .is_some_and(|first| first.label.role == Role::Input && !first.label.is_inline)
        {
            context.counts_inputs = line.contains(|next: char| next.is_ascii_digit());
        }
        if !line.is_empty() {
            context.follows_numbers = !line.contains(char::is_alphabetic)
                && line.ends_with(|last: char| last.is_ascii_digit());
        }
        sections.extend(labelled);
    }
    (preamble, sections)
}

/// What the lines above tell about a label.
#[derive(Clone, Copy, Default)]
struct Context {
    /// After `Input 3`, the number in `Output 3` is no answer.
    counts_inputs: bool,
    /// After a row of numbers, `answer = 3` is no code.
    follows_numbers: bool,
}

/// The part of a line before any label, and its labels: an answer may follow its input's last row.
fn split(number: usize, text: &str, context: Context) -> (&str, Vec<Section<'_>>) {
    let is_word = |next: char| next.is_alphabetic() || next == '>' || next == '→';
    let Some(word) = text.find(is_word) else {
        return (text, Vec::new());
    };
    if word < LABEL_REACH {
        let sections = labelled(number, text, context);
        if !sections.is_empty() {
            return ("", sections);
        }
    }
    let (row, rest) = text.split_at(word);
    let row = row.trim_end_matches([' ', '/', '(', ',']);
    if row.len() < word && row.ends_with(|last: char| last.is_ascii_digit()) {
        let sections = labelled(number, rest, context);
        if sections
            .first()
            .is_some_and(|first| first.label.is_inline && first.label.role != Role::Input)
            && rest.contains(':')
        {
            return (row, sections);
        }
    }
    (text, Vec::new())
}

/// A line that starts with a label may hold more, as `출력: 5, 정답: 4` does.
fn labelled(number: usize, text: &str, context: Context) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let (mut next, mut rest) = (FIRST_LABEL.captures(text), text);
    while let Some(found) = next {
        let roles = [Role::WrongOutput, Role::Answer, Role::Output, Role::Input];
        let Some((word, role)) = (2..)
            .zip(roles)
            .find_map(|(at, role)| Some((found.get(at)?, role)))
        else {
            break;
        };
        let is_sample = found.get(1).or(found.get(6)).is_some();
        let has_colon = found
            .get(8)
            .is_some_and(|end| matches!(end.as_str(), ":" | "："));
        // In `답 3` the number is the answer; in `예제 출력 3` and `Input 3` it counts the samples.
        let is_counter = role == Role::Input || context.counts_inputs;
        let is_numbered = is_sample || has_colon || is_counter;
        let end = match found.get(7) {
            Some(digits) if !is_numbered => digits.start(),
            _ => found.get(0).map_or(0, |all| all.end()),
        };
        rest = &rest[end..];
        next = LATER_LABEL
            .captures(&rest[..rest.floor_char_boundary(LABEL_REACH)])
            .filter(|later| later.get(8).is_some_and(|end| !end.is_empty()));
        let until = next.as_ref().and_then(|later| later.get(0));
        let mut value = rest[..until.map_or(rest.len(), |later| later.start())].trim();
        if found.get(8).is_none() {
            value = value.trim_start_matches(['은', '는', ' ']);
            if context.follows_numbers {
                value = value.trim_start_matches(['=', ' ']);
            }
            if role == Role::Input || without_comment(value).parse::<i128>().is_err() {
                break;
            }
        }
        if role != Role::Input {
            value = without_comment(value);
        }
        // Alone on a line, a short word is more likely data than a label.
        if !has_colon && value.is_empty() && !is_sample && is_short_word(word.as_str()) {
            break;
        }
        let line = (!value.is_empty()).then(|| Line {
            number,
            text: value,
            kind: if is_prose(value) {
                Kind::Prose
            } else {
                Kind::Data
            },
        });
        sections.push(Section {
            label: Label {
                line: number,
                role,
                is_sample,
                is_inline: line.is_some(),
            },
            body: line.into_iter().collect(),
        });
    }
    sections
}

fn is_short_word(word: &str) -> bool {
    let is_known = ["input", "output", "answer", "expected"]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known));
    word.is_ascii() && !word.contains(' ') && !is_known
}

/// `3` from `3입니다`, `3 (not 4)`, `3 // note` or `**3**`.
fn without_comment(value: &str) -> &str {
    let value = value.trim_matches(['`', ' ']);
    if !value
        .trim_start_matches('-')
        .starts_with(|first: char| first.is_ascii_digit())
    {
        return value;
    }
    let ends = [
        value.find(|next: char| !next.is_ascii()),
        value.find(" ("),
        value.find("//"),
        value.find(" <-"),
    ];
    let value = &value[..ends.into_iter().flatten().min().unwrap_or(value.len())];
    let bare = value.trim_end_matches(['*', '`', ',', '.', ')', ']', ' ']);
    if bare.parse::<f64>().is_ok() {
        bare
    } else {
        value.trim_end()
    }
}

fn kind(text: &str, neighbours: [Option<&str>; 2]) -> Kind {
    let text = text.trim();
    // A grid's row may be all dashes too, but then it is as long as the row beside it.
    let is_rule = || {
        text.len() >= 3
            && ['-', '=', '_', '~']
                .iter()
                .any(|&mark| text.chars().all(|next| next == mark))
            && neighbours
                .iter()
                .flatten()
                .all(|other| other.trim().len() != text.len())
    };
    match text {
        "" => Kind::Blank,
        _ if text.starts_with("```") => Kind::Fence,
        _ if text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b' ') =>
        {
            Kind::Data
        }
        _ if is_rule() || text.len() < 40 && HEADING.is_match(text) => Kind::Heading,
        _ if is_prose(text) => Kind::Prose,
        _ => Kind::Data,
    }
}

fn is_prose(text: &str) -> bool {
    const COMMON: [&str; 20] = [
        "the", "this", "these", "that", "is", "are", "of", "and", "for", "with", "it", "my",
        "your", "here", "try", "you", "another", "thanks", "import", "return",
    ];
    let is_word =
        |word: &&str| word.len() > 1 && word.chars().all(|next| next.is_ascii_alphabetic());
    let words = || text.split([' ', ',', '.', ':', '!', '?']).filter(is_word);
    let is_common = |word: &str| {
        COMMON
            .iter()
            .any(|common| word.eq_ignore_ascii_case(common))
    };
    let ends_a_clause = text
        .strip_suffix(['.', ':', '!', '?'])
        .is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_lowercase()));
    text.chars()
        .any(|next| next.is_alphabetic() && !next.is_ascii())
        || text.contains("://")
        || text.starts_with("#include")
        || text.ends_with(';') && text.contains(char::is_alphabetic)
        || text.ends_with(") {")
        || text == "}"
        || text.contains(' ') && words().count() > 1 && (ends_a_clause || words().any(is_common))
}
