//! What a problem file lists besides its settings: single cases, and a folder of filed solutions.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::folder::{children, is_program, name_of, stem_of};
use crate::exec::Source;
use crate::problem::package::Submission;
use crate::problem::{Expectation, Group, Invocation, ListedCase, ListedInput};
use crate::spec::ParseError;

/// A `[[case]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenCase {
    name: Option<String>,
    group: Option<Spanned<String>>,
    generator: Option<Spanned<String>>,
    file: Option<String>,
    input: Option<String>,
}

pub fn case(
    written: &Spanned<WrittenCase>,
    groups: &[Group],
    folder: &Path,
) -> Result<ListedCase, ParseError> {
    let case = written.get_ref();
    let (input, usual_name) = match (&case.generator, &case.file, &case.input) {
        (Some(command), None, None) => {
            let parsed = Invocation::parse(command.get_ref(), folder);
            let parsed = parsed.map_err(|cause| ParseError::new(command.span(), cause))?;
            (ListedInput::Command(parsed), command.get_ref().clone())
        }
        (None, Some(file), None) => (
            ListedInput::File(folder.join(file)),
            stem_of(Path::new(file)),
        ),
        (None, None, Some(text)) => (
            ListedInput::Text(format!("{}\n", text.trim_end_matches('\n'))),
            "hand".into(),
        ),
        _ => {
            return Err(ParseError::new(
                written.span(),
                "a case needs exactly one of `generator`, `file` and `input`",
            ));
        }
    };
    let group = case.group.as_ref().map(|name| {
        let known: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let unknown = || {
            ParseError::new(name.span(), "no group has this name").suggest(name.get_ref(), &known)
        };
        known
            .iter()
            .position(|it| it == name.get_ref())
            .ok_or_else(unknown)
    });
    // The name becomes part of a file's.
    let name = case.name.clone().unwrap_or(usual_name);
    let words = name
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let name: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(50)
        .collect();
    Ok(ListedCase {
        name: if name.is_empty() { "hand".into() } else { name },
        input,
        group: group.transpose()?,
    })
}

/// The solutions in the folders of `root`, such as `accepted/` and `wrong_answer/`. A folder there is one program.
pub fn submissions(root: &Path) -> Result<Vec<Submission>, String> {
    if !root.is_dir() {
        return Err(format!("{} is not a folder", root.display()));
    }
    let list = |folder: &Path| children(folder).map_err(|error| error.to_string());
    let mut found = Vec::new();
    for place in list(root)? {
        let inside = if place.is_dir() {
            list(&place)?
        } else {
            vec![place.clone()]
        };
        found.extend(inside.into_iter().filter(|it| is_program(it)).map(|path| {
            Submission {
                name: path
                    .strip_prefix(".")
                    .unwrap_or(&path)
                    .display()
                    .to_string(),
                source: Source::File(path),
                expectation: Expectation::of_folder(&name_of(&place)),
                obstacle: None,
            }
        }));
    }
    Ok(found)
}
