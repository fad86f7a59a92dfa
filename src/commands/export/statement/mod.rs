//! A problem's statement, in the forms that judges want.

mod pdf;
mod tex;

use maud::{DOCTYPE, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::Package;
use super::contents::Contents;
use crate::base::text::decode;
use crate::base::{Blob, Result};
use crate::problem::Problem;

pub struct Statement {
    title: String,
    /// Markdown, without the title. Empty if the problem has no statement.
    body: String,
    is_from_package: bool,
}

impl Statement {
    pub fn of(problem: &Problem, title: &str) -> Result<Self> {
        let text = match (&problem.statement, problem.builtin()) {
            (Some(path), _) => decode(&Blob::open(path)?.bytes()?).replace("\r\n", "\n"),
            (None, Some(builtin)) => builtin.statement.into(),
            (None, None) => String::new(),
        };
        // Every judge shows the title by itself.
        let start = match Parser::new(&text).into_offset_iter().next() {
            Some((
                Event::Start(Tag::Heading {
                    level: HeadingLevel::H1,
                    ..
                }),
                heading,
            )) => heading.end,
            _ => 0,
        };
        Ok(Self {
            title: title.into(),
            is_from_package: problem.package.is_some(),
            body: text[start..].trim_matches('\n').into(),
        })
    }

    /// Names what a reader of the package will miss.
    pub fn note_gaps(&self, package: &mut Package) {
        if self.body.is_empty() && self.is_from_package {
            package.note("the statement is only a title: that of the package is not converted");
        } else if self.body.is_empty() {
            package.note("the statement is only a title: name a Markdown file as `statement` in the problem file");
        }
        if self
            .events()
            .any(|event| matches!(event, Event::Start(Tag::Image { .. })))
        {
            package.note("the statement's images are left out");
        }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.body, Options::ENABLE_MATH | Options::ENABLE_TABLES)
    }

    /// With whatever looks like a tag escaped, so that `vector<int>` and `<script>` stay text.
    pub fn markdown(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (event, place) in self.events().into_offset_iter() {
            if matches!(event, Event::Html(_) | Event::InlineHtml(_)) && place.start >= copied {
                text += &self.body[copied..place.start];
                text += &self.body[place.clone()].replace('<', "&lt;");
                copied = place.end;
            }
        }
        format!("{text}{}\n", &self.body[copied..])
    }

    /// A whole page. Formulas keep their dollar signs, for a judge's MathJax.
    pub fn html(&self) -> String {
        let mut body = String::new();
        let events = self.events().map(|event| match event {
            Event::InlineMath(formula) => Event::Text(format!("${formula}$").into()),
            Event::DisplayMath(formula) => Event::Text(format!("$${formula}$$").into()),
            Event::Html(tags) | Event::InlineHtml(tags) => Event::Text(tags),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) if runs_code(&dest_url) => Event::Start(Tag::Link {
                link_type,
                dest_url: "".into(),
                title,
                id,
            }),
            other => other,
        });
        pulldown_cmark::html::push_html(&mut body, events);
        let page = html! {
            (DOCTYPE)
            html {
                head { meta charset="utf-8"; title { (self.title) } }
                body { h1 { (self.title) } (PreEscaped(body)) }
            }
        };
        page.into_string() + "\n"
    }

    /// For the Kattis formats.
    pub fn tex(&self) -> String {
        format!(
            "\\problemname{{{}}}\n\n{}\n",
            tex::escaped(&self.title),
            tex::body(self.events())
        )
    }

    /// With the limits and the samples, which a judge that wants a PDF does not add.
    pub fn pdf(&self, contents: &Contents<'_>) -> Result<Vec<u8>> {
        let mut document = pdf::Document::default();
        document.heading(&self.title);
        document.paragraph(&format!(
            "Time limit: {:?}. Memory limit: {} MiB.",
            contents.problem.time_limit,
            contents.memory_mib()
        ));
        document.markdown(self.events());
        for (test, number) in contents.tests.iter().filter(|test| test.is_sample).zip(1..) {
            for (part, text) in [("input", &test.input), ("output", &test.answer)] {
                document.heading(&format!("Sample {part} {number}"));
                document.paragraph(&decode(&text.head(pdf::MAX_SAMPLE)?));
            }
        }
        Ok(document.finish(&self.title))
    }
}

/// Whether a link has a scheme other than those of the web and of mail, such as `javascript:`.
fn runs_code(address: &str) -> bool {
    let scheme = address
        .split_once(':')
        .map(|(scheme, _)| scheme.to_lowercase());
    scheme.is_some_and(|it| {
        !it.contains(['/', '#', '?']) && !["http", "https", "mailto"].contains(&it.as_str())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_looks_like_a_tag_stays_text() {
        let statement = Statement {
            title: "T".into(),
            body: "A vector<int> and `a<b>`. [x](javascript:go())\n\n<script>go()</script>".into(),
            is_from_package: false,
        };
        let (html, markdown) = (statement.html(), statement.markdown());
        assert!(html.contains("vector&lt;int&gt;") && html.contains("<p>&lt;script&gt;"));
        assert!(!html.contains("<script") && !html.contains("javascript"));
        assert!(markdown.contains("vector&lt;int> and `a<b>`") && !markdown.contains("<script"));
    }
}
