//! The families of source text that we know how to look into.

use regex_lite::Captures;
use serde::Deserialize;

pub(super) use crate::exec::pattern;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Cpp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
    #[default]
    Other,
}

impl Syntax {
    /// Whether its compilers take GCC's flags.
    pub fn is_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// `text` with its comments dropped, and every line where it was.
    pub fn without_comments(self, text: &str) -> String {
        let tokens = match self {
            Self::Python => {
                r#"""".*?"""|'''.*?'''|#[^\n]*|(?<kept>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#
            }
            _ => r#"/\*.*?\*/|//[^\n]*|(?<kept>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#,
        };
        let dropped = |found: &Captures<'_>| match found.name("kept") {
            Some(literal) => literal.as_str().to_owned(),
            None => format!(" {}", line_breaks(&found[0])),
        };
        pattern(&format!("(?s){tokens}"))
            .replace_all(text, dropped)
            .into_owned()
    }
}

pub fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}

#[cfg(test)]
mod tests {
    use super::Syntax;

    #[test]
    fn comments_go_and_strings_stay() {
        assert_eq!(
            Syntax::C.without_comments("a/*\n*/\"//\"//b\nc"),
            "a \n\"//\" \nc"
        );
        assert_eq!(
            Syntax::Python.without_comments("'#'#b\n'''\n'''4//2"),
            "'#' \n \n4//2"
        );
    }
}
