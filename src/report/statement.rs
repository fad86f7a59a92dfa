//! What `init --statement` tells the user about a statement that it has read.

use crate::base::text::{counted, escape_block, escape_line};
use crate::spec::statement::Statement;

pub fn text(statement: &Statement, file: &str, was_there: bool) -> String {
    let mut text =
        (statement.description.as_ref()).map_or_else(String::new, |it| escape_block(it) + "\n");
    text += &format!(
        "{} {} and {}.\n",
        if was_there { "Completed" } else { "Wrote" },
        escape_line(file),
        counted(statement.samples.len(), "sample")
    );
    if statement.is_interactive {
        text += "The problem is interactive. To judge it, name an `interactor` and describe the input that it reads.\n";
    } else if statement.description.is_none() {
        text +=
            "No description of the input was found. Write one as `input`, or name a `generator`.\n";
    }
    if statement.several_answers.is_some() {
        text += "Several answers may be right, so a different one is not called wrong. Name a `checker`, or remove `several_answers` if only one is.\n";
    }
    if !statement.unread.is_empty() {
        text += "Not understood, so counterexamples are not trusted until you settle `unread` in the file:\n";
        text.extend(
            statement
                .unread
                .iter()
                .map(|sentence| format!("  - {}\n", escape_line(sentence))),
        );
    }
    text
}
