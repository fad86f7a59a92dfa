//! Reading `problem.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::{self, Path};

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use super::diagnostic::explain;
use super::listed::{self, WrittenCase};
use crate::base::{self, files, units};
use crate::compare::{Mode, Protocol, Rule, Tolerance};
use crate::exec::Setup;
use crate::problem::{FILE_NAME, Group, Invocation, Method, Origin, Problem};
use crate::spec::{Format, ParseError};

type Result<T> = std::result::Result<T, ParseError>;
type Text = Option<Spanned<String>>;
/// Text, or a number written without quotes.
type Loose = Option<Spanned<Value>>;

const KEYS: &[&str] = &[
    "title",
    "time_limit",
    "memory_limit",
    "input",
    "unread",
    "several_answers",
    "interactive",
    "never_answer",
    "guessed",
    "reference",
    "model",
    "generator",
    "validator",
    "checker",
    "interactor",
    "passes",
    "checker_protocol",
    "compare",
    "ignore_case",
    "tolerance",
    "exact_integers",
    "method",
    "input_file",
    "output_file",
    "grader",
    "include",
    "compile_flags",
    "statement",
    "submissions",
    "group",
    "case",
];
const MAX_GROUPS: usize = 50;

#[derive(Deserialize)]
struct Written {
    title: Option<String>,
    time_limit: Loose,
    memory_limit: Loose,
    input: Text,
    #[serde(default)]
    unread: Vec<String>,
    #[serde(default)]
    several_answers: bool,
    #[serde(default)]
    interactive: bool,
    never_answer: Loose,
    #[serde(default)]
    guessed: bool,
    reference: Text,
    model: Text,
    generator: Text,
    validator: Text,
    checker: Text,
    interactor: Text,
    passes: Option<NonZeroU8>,
    #[serde(default)]
    checker_protocol: Protocol,
    #[serde(default)]
    compare: Mode,
    #[serde(default)]
    ignore_case: bool,
    tolerance: Loose,
    #[serde(default)]
    exact_integers: bool,
    method: Text,
    input_file: Text,
    output_file: Text,
    grader: Loose,
    include: Loose,
    compile_flags: Loose,
    statement: Option<String>,
    #[serde(default)]
    group: Vec<WrittenGroup>,
    #[serde(default)]
    case: Vec<Spanned<WrittenCase>>,
    submissions: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGroup {
    name: Spanned<String>,
    points: u16,
    #[serde(rename = "where")]
    condition: Text,
}

impl Problem {
    /// The problem that `text` states, as the content of the file `path`.
    pub fn parse(text: &str, path: &Path) -> base::Result<Self> {
        // Text copied from a web page has no-break spaces, which TOML refuses outside its strings.
        let text = text
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\u{a0}', " ");
        problem(&text, path)
            .map_err(|mistake| explain(&mistake, &text, &path.display().to_string()))
    }

    /// Adds the requirement of `--where` to the description.
    pub fn restrict(&mut self, condition: &str) -> base::Result<()> {
        self.is_restricted = true;
        let restricted = self.described()?.restricted(condition);
        self.format = Some(restricted.map_err(|mistake| explain(&mistake, condition, "--where"))?);
        Ok(())
    }
}

fn problem(text: &str, path: &Path) -> Result<Problem> {
    let written = written(text)?;
    let folder = files::parent(path);
    let program = |given: &Text| {
        given
            .as_ref()
            .map(|given| checked(given, |text| Invocation::parse(text, folder)))
            .transpose()
    };
    let format = written
        .input
        .as_ref()
        .map(|input| Format::parse(input.get_ref()).map_err(|mistake| within(text, input, mistake)))
        .transpose()?;
    let described = |needing: &Spanned<String>| {
        format
            .as_ref()
            .ok_or_else(|| ParseError::new(needing.span(), "this needs an `input` description"))
    };
    let method = written.method.as_ref().map(|method| {
        let format = described(method)?;
        checked(method, |signature| Method::new(signature.parse()?, format))
    });
    let mut groups = Vec::new();
    for group in &written.group {
        groups.push(self::group(text, group, described(&group.name)?, &groups)?);
    }
    let setup = setup(&written, folder)?;
    let listed = written
        .case
        .iter()
        .map(|case| listed::case(case, &groups, folder));
    let listed = listed.collect::<Result<_>>()?;
    let submissions = (written.submissions.as_ref())
        .map(|place| checked(place, |place| listed::submissions(&folder.join(place))));
    let (name, usual) = (name_of(path), Problem::default());
    Ok(Problem {
        title: written.title.unwrap_or_else(|| name.clone()),
        name,
        origin: Origin::File(path.to_owned()),
        time_limit: loose(&written.time_limit, units::duration)?.unwrap_or(usual.time_limit),
        memory_limit: loose(&written.memory_limit, units::size)?.unwrap_or(usual.memory_limit),
        is_guessed: written.guessed,
        is_restricted: false,
        unread: written.unread.clone(),
        has_several_answers: written.several_answers,
        needs_interactor: written.interactive,
        never_answer: loose(&written.never_answer, |answer| Ok(answer.to_owned()))?,
        reference: program(&written.reference)?,
        model: program(&written.model)?,
        generator: program(&written.generator)?,
        validators: program(&written.validator)?.into_iter().collect(),
        interactor: program(&written.interactor)?,
        passes: written.passes.map_or(1, NonZeroU8::get).into(),
        checker: program(&written.checker)?,
        checker_protocol: written.checker_protocol,
        rule: Rule {
            mode: written.compare,
            ignore_case: written.ignore_case,
            tolerance: loose(&written.tolerance, units::tolerance)?.map(Tolerance::either),
            exact_integers: written.exact_integers,
        },
        method: method.transpose()?,
        setup,
        groups,
        listed,
        submissions: submissions.transpose()?.unwrap_or_default(),
        statement: written.statement.map(|statement| folder.join(statement)),
        format,
        ..usual
    })
}

fn setup(written: &Written, folder: &Path) -> Result<Setup> {
    let name = |given: &Text, check| {
        given
            .as_ref()
            .map(|given| checked(given, check))
            .transpose()
    };
    let path = |name: &str| Ok(folder.join(name));
    Ok(Setup {
        input_file: name(&written.input_file, Setup::input_name as fn(&str) -> _)?,
        output_file: name(&written.output_file, Setup::output_name)?,
        graders: each(&written.grader, path)?,
        include: each(&written.include, path)?,
        compile_flags: each(&written.compile_flags, str::parse)?,
        ..Setup::default()
    })
}

/// Parses a string, or each of a list of strings.
fn each<T>(
    given: &Loose,
    parse: impl Fn(&str) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    let Some(given) = given else {
        return Ok(Vec::new());
    };
    let value = given.get_ref();
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let parsed = items.iter().map(|item| {
        parse(
            item.as_str()
                .ok_or("expected text in quotes, or a list of such texts")?,
        )
    });
    parsed
        .collect::<std::result::Result<_, _>>()
        .map_err(|cause| ParseError::new(given.span(), cause))
}

fn written(text: &str) -> Result<Written> {
    let mistake =
        |error: toml::de::Error| ParseError::new(error.span().unwrap_or(0..0), error.message());
    let keys: BTreeMap<Spanned<String>, IgnoredAny> = toml::from_str(text).map_err(|error| {
        mistake(error)
            .help("a problem file is TOML: `key = \"text\"`, with `\"\"\"` around several lines")
    })?;
    if let Some(key) = keys
        .keys()
        .find(|key| !KEYS.contains(&key.get_ref().as_str()))
    {
        return Err(ParseError::new(
            key.span(),
            format!("a problem file has no key `{}`", key.get_ref()),
        )
        .suggest(key.get_ref(), KEYS));
    }
    if keys.is_empty() {
        return Err(ParseError::new(0..0, "the problem file is empty")
            .help("describe the input, as in `input = \"n: int(1, 100)\"`"));
    }
    toml::from_str(text).map_err(|error| with_suggestion(mistake(error)))
}

/// Helps with a key or a choice that is unknown. The message quotes it, and then the known ones.
fn with_suggestion(mistake: ParseError) -> ParseError {
    let message = mistake.message.clone();
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    match &quoted[..] {
        [key, ..] if message.starts_with("unknown field") && KEYS.contains(key) => {
            mistake.help("move it above the first `[[group]]` or `[[case]]`")
        }
        [word, known @ ..] if message.starts_with("unknown") => mistake.suggest(word, known),
        _ => mistake,
    }
}

fn group(text: &str, written: &WrittenGroup, format: &Format, earlier: &[Group]) -> Result<Group> {
    let name = checked(&written.name, |name| match name {
        _ if earlier.len() == MAX_GROUPS => {
            Err(format!("this is past the limit of {MAX_GROUPS} groups"))
        }
        _ if earlier.iter().any(|group| group.name == name) => {
            Err("an earlier group has this name".into())
        }
        "sample" | "secret" => Err("judges reserve this name".into()),
        _ if (1..=40).contains(&name.len())
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') =>
        {
            Ok(name.to_owned())
        }
        _ => Err("a group's name is 1 to 40 ASCII letters, digits and underscores".into()),
    })?;
    let format = match &written.condition {
        Some(condition) => format
            .restricted(condition.get_ref())
            .map_err(|mistake| within(text, condition, mistake))?,
        None => format.clone(),
    };
    Ok(Group {
        name,
        points: written.points.into(),

        format,
    })
}

fn checked<T>(
    given: &Spanned<String>,
    parse: impl FnOnce(&str) -> std::result::Result<T, String>,
) -> Result<T> {
    parse(given.get_ref()).map_err(|cause| ParseError::new(given.span(), cause))
}

fn loose<T>(
    given: &Loose,
    parse: impl FnOnce(&str) -> std::result::Result<T, String>,
) -> Result<Option<T>> {
    let Some(given) = given else { return Ok(None) };
    let text = match given.get_ref() {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => {
            return Err(ParseError::new(
                given.span(),
                "expected a number, or text in quotes",
            ));
        }
    };
    checked(&Spanned::new(given.span(), text), parse).map(Some)
}

/// Moves a mistake in the content of `string` to its place in the file.
fn within(text: &str, string: &Spanned<String>, mistake: ParseError) -> ParseError {
    let place = |offset| string.span().start + raw_offset(&text[string.span()], offset);
    ParseError {
        at: place(mistake.at.start)..place(mistake.at.end),
        ..mistake
    }
}

/// Where the byte at `offset` of a TOML string's content is written in `raw`, the string with its quotes.
fn raw_offset(raw: &str, offset: usize) -> usize {
    let mut rest = match raw.strip_prefix("\"\"\"").or(raw.strip_prefix("'''")) {
        Some(lines) => lines.strip_prefix('\n').unwrap_or(lines),
        None => raw.get(1..).unwrap_or_default(),
    };
    let mut passed = 0;
    while let Some(character) = rest.chars().next() {
        let code = |digits: usize| {
            let code = rest
                .get(2..2 + digits)
                .and_then(|code| u32::from_str_radix(code, 16).ok());
            (
                2 + digits,
                code.and_then(char::from_u32).map_or(1, char::len_utf8),
            )
        };
        let (written, meant) = match rest.as_bytes() {
            _ if raw.starts_with('\'') || character != '\\' => {
                (character.len_utf8(), character.len_utf8())
            }
            [_, b'x', ..] => code(2),
            [_, b'u', ..] => code(4),
            [_, b'U', ..] => code(8),
            [_, b' ' | b'\t' | b'\n', ..] => (rest.len() - rest[1..].trim_ascii_start().len(), 0),
            _ => (2, 1),
        };
        passed += meant;
        if passed > offset {
            break;
        }
        rest = rest.get(written..).unwrap_or_default();
    }
    raw.len() - rest.len()
}

fn name_of(path: &Path) -> String {
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let name = if whole.ends_with(FILE_NAME) {
        files::parent(&whole).file_name()
    } else {
        whole.file_stem()
    };
    name.map_or_else(
        || Problem::default().name,
        |name| name.to_string_lossy().into_owned(),
    )
}
