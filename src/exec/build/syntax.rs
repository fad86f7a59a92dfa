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

    /// Whether its compiler is given every source. Otherwise the entry pulls in the rest.
    pub(super) fn links_sources(self) -> bool {
        matches!(
            self,
            Self::C | Self::Cpp | Self::Go | Self::Java | Self::Kotlin
        )
    }

    /// Whether `code`, which has no comments, is a program by itself. A script is if it reads input.
    pub(super) fn has_main(self, code: &str) -> bool {
        let main = match self {
            Self::Python | Self::JavaScript => return self.reads_input(code),
            Self::Java => r"\bvoid\s+main\s*\(",
            _ => r"(?:^|[^\w.>:])main\s*\(",
        };
        pattern(main).is_match(code)
    }

    pub(super) fn reads_input(self, code: &str) -> bool {
        let reading = match self {
            Self::Python => {
                r"\binput\s*\(|=\s*input\b|\b(?:stdin|fileinput)\b|\b(?:open|read|FileIO)\s*\(\s*0"
            }
            Self::JavaScript => r"\bstdin\b|\breadFileSync\b",
            Self::Java => r"\b(?:System|FileDescriptor)\s*\.\s*in\b|stdin",
            _ => r"\b(?:w?cin|stdin|STDIN_FILENO|scanf\w*|getchar\w*|gets)\b|\bread\s*\(\s*0",
        };
        pattern(reading).is_match(code)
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
