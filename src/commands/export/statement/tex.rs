//! Markdown as LaTeX.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

pub fn body(events: Parser<'_>) -> String {
    let mut out = String::new();
    let (mut is_verbatim, mut is_first_cell) = (false, false);
    for event in events {
        let piece: String = match event {
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => escaped(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\newline\n".into(),
            Event::Start(Tag::List(first)) => format!("\n\\begin{{{}}}\n", list(first.is_some())),
            Event::End(TagEnd::List(is_ordered)) => format!("\\end{{{}}}\n\n", list(is_ordered)),
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
            }
            Event::Start(tag) => match tag {
                Tag::Heading {
                    level: HeadingLevel::H1 | HeadingLevel::H2,
                    ..
                } => "\\section*{",
                Tag::Heading { .. } => "\\subsection*{",
                Tag::Emphasis => "\\emph{",
                Tag::Strong => "\\textbf{",
                Tag::Item => "\\item{} ",
                Tag::BlockQuote(_) => "\\begin{quote}\n",
                Tag::CodeBlock(_) => {
                    is_verbatim = true;
                    "\\begin{verbatim}\n"
                }
                Tag::TableHead | Tag::TableRow => {
                    is_first_cell = true;
                    // The braces keep a bracket in the first cell from being an argument of `\\`.
                    "{}"
                }
                Tag::TableCell if !std::mem::take(&mut is_first_cell) => " & ",
                _ => "",
            }
            .into(),
            Event::End(tag) => match tag {
                TagEnd::Heading(_) => "}\n\n",
                TagEnd::Emphasis | TagEnd::Strong => "}",
                TagEnd::Paragraph => "\n\n",
                TagEnd::Item => "\n",
                TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
                TagEnd::CodeBlock => {
                    is_verbatim = false;
                    "\\end{verbatim}\n\n"
                }
                TagEnd::TableHead => " \\\\ \\hline\n",
                TagEnd::TableRow => " \\\\\n",
                TagEnd::Table => "\\end{tabular}\n\n",
                _ => "",
            }
            .into(),
            _ => continue,
        };
        out += &piece;
    }
    out.trim_end().into()
}

fn list(is_ordered: bool) -> &'static str {
    if is_ordered { "enumerate" } else { "itemize" }
}

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in text.chars() {
        out += match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => {
                out.extend(['\\', character]);
                continue;
            }
            '\\' => r"\textbackslash{}",
            '^' => r"\textasciicircum{}",
            '~' => r"\textasciitilde{}",
            '<' => r"\textless{}",
            '>' => r"\textgreater{}",
            '≤' => r"\(\le\)",
            '≥' => r"\(\ge\)",
            '≠' => r"\(\ne\)",
            '−' => r"\(-\)",
            _ => {
                out.push(character);
                continue;
            }
        };
    }
    out
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::Options;

    use super::*;

    #[test]
    fn keeps_formulas_and_escapes_text() {
        let markdown = "## Input\n\n50% of `a_i` ≤ $10^9$\n\n1. *x*\n\n```\n#.\n```\n";
        assert_eq!(
            body(Parser::new_ext(markdown, Options::ENABLE_MATH)),
            "\\section*{Input}\n\n50\\% of \\texttt{a\\_i} \\(\\le\\) $10^9$\n\n\n\\begin{enumerate}\n\\item{} \\emph{x}\n\
             \\end{enumerate}\n\n\\begin{verbatim}\n#.\n\\end{verbatim}"
        );
    }
}
