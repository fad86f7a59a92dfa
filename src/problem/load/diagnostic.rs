//! Showing a mistake under the line that holds it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::base::Error;
use crate::base::text::Position;
use crate::spec::ParseError;

/// `name:line:column: cause`, then the line, a caret and any suggestion.
pub fn explain(mistake: &ParseError, source: &str, name: &str) -> Error {
    // At the end of the text, the last line that holds anything is the one to show.
    let source = source.trim_end_matches('\n');
    let start = source.floor_char_boundary(mistake.at.start);
    let end = source.ceil_char_boundary(mistake.at.end).max(start);
    let position = Position::of(source.as_bytes(), start);
    // A caret under a line's end would otherwise drag the next line in.
    let end = source[start..end]
        .find('\n')
        .map_or(end, |newline| start + newline);
    let snippet = Snippet::source(source).annotation(AnnotationKind::Primary.span(start..end));
    let title = format!("{name}:{position}: {}", brief(&mistake.message));
    let help = mistake
        .help
        .iter()
        .map(|help| Level::HELP.message(brief(help)));
    let report = Level::ERROR
        .no_name()
        .primary_title(title)
        .element(snippet)
        .elements(help);
    Error::Input(Renderer::plain().render(&[report]))
}

/// A message may quote a word of any length.
fn brief(message: &str) -> String {
    match message.char_indices().nth(300) {
        Some((cut, _)) => format!("{}…", &message[..cut]),
        None => message.to_owned(),
    }
}
