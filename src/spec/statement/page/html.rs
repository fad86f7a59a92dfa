//! HTML to paragraphs and preformatted blocks, with formulas and literals marked.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::{Block, CODE, CODE_END, MATH, MATH_END};

/// Elements nested deeper than this are merged with their parent, which bounds the recursion.
const MAX_DEPTH: usize = 120;
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
const BREAKING: &str = "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 section article table tr td th center blockquote";
const SKIPPED: &str = "head style button nav select textarea noscript svg iframe template del s";
/// Typeset copies of a formula whose source stands beside them.
const TYPESET: &str = "MathJax MathJax_Preview MathJax_Display MathJax_SVG MathJax_CHTML katex-html mjx-copytext btn-copy btn-pre input-output-copier";
/// Stands for a picture, which in old statements is often a formula.
const PICTURE: &str = "\u{fffc}";

#[derive(Default)]
struct Element {
    name: String,
    class: String,
    children: Vec<Node>,
}

enum Node {
    Text(String),
    Element(Element),
}

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

impl Element {
    fn has_class(&self, classes: &str) -> bool {
        self.class.split(' ').any(|class| among(classes, class))
    }

    fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    fn find(&self, wanted: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        if wanted(self) {
            return Some(self);
        }
        self.elements().find_map(|child| child.find(wanted))
    }

    fn text(&self) -> String {
        let of = |child: &Node| match child {
            Node::Text(text) => text.clone(),
            Node::Element(element) => element.text(),
        };
        self.children.iter().map(of).collect()
    }

    /// MathML as TeX.
    fn tex(&self) -> String {
        if let Some(source) = self.find(&|element| element.name == "annotation") {
            return source.text();
        }
        let parts: Vec<_> = self.elements().map(Self::tex).collect();
        match (self.name.as_str(), parts.as_slice()) {
            ("mtext", _) => format!("\\text{{{}}}", self.text()),
            (_, []) => self.text(),
            ("msub" | "munder", [base, low]) => format!("{base}_{{{low}}}"),
            ("msup", [base, high]) => format!("{base}^{{{high}}}"),
            ("msubsup" | "munderover", [base, low, high]) => format!("{base}_{{{low}}}^{{{high}}}"),
            ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
            ("msqrt", _) => format!("\\sqrt{{{}}}", parts.concat()),
            _ => parts.concat(),
        }
    }
}

fn tree(html: &str) -> Element {
    fn close(open: &mut Vec<Element>, depth: usize) {
        while open.len() > depth {
            let element = open.pop().expect("the stack is deeper than the root");
            let last = open.len() - 1;
            open[last].children.push(Node::Element(element));
        }
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut open = vec![Element::default()];
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let depth = open.len();
        match token {
            Token::StartTag(tag) if depth < MAX_DEPTH => {
                let name = text(&tag.name);
                let key: &[u8] = if name == "script" { b"type" } else { b"class" };
                let class = tag.attributes.get(key).map(|value| text(value));
                let is_empty = tag.self_closing || among(VOID, &name);
                open.push(Element {
                    name,
                    class: class.unwrap_or_default(),
                    children: Vec::new(),
                });
                if is_empty {
                    close(&mut open, depth);
                }
            }
            Token::EndTag(tag) => {
                let name = text(&tag.name);
                if let Some(at) = open[1..].iter().rposition(|element| element.name == name) {
                    close(&mut open, at + 1);
                }
            }
            Token::String(content) => open[depth - 1].children.push(Node::Text(text(&content))),
            _ => {}
        }
    }
    close(&mut open, 1);
    open.swap_remove(0)
}

#[derive(Default)]
struct Writer {
    blocks: Vec<Block>,
    text: String,
    in_pre: bool,
    in_math: bool,
    /// Whether the page has an English version, beside which the Japanese one says nothing new.
    has_english: bool,
}

impl Writer {
    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.blocks.push(Block::Text(text));
        }
    }

    fn children(&mut self, element: &Element) {
        for child in &element.children {
            match child {
                Node::Text(text) => self.text += text,
                Node::Element(element) => self.element(element),
            }
        }
    }

    fn wrapped(&mut self, before: &str, element: &Element, after: &str) {
        self.text += before;
        self.children(element);
        self.text += after;
    }

    fn formula(&mut self, write: impl FnOnce(&mut Self)) {
        if self.in_math {
            return write(self);
        }
        self.text.push(MATH);
        self.in_math = true;
        write(self);
        self.in_math = false;
        self.text.push(MATH_END);
    }

    fn element(&mut self, element: &Element) {
        let name = element.name.as_str();
        // These label the names of the input and output files.
        let is_label = element.has_class("input-file output-file");
        if is_label
            || among(SKIPPED, name)
            || element.has_class(TYPESET)
            || (self.has_english && element.has_class("lang-ja"))
        {
            return;
        }
        match name {
            "script" if element.class.starts_with("math/tex") => {
                self.formula(|writer| writer.text += &element.text());
            }
            "script" => {}
            "math" => self.formula(|writer| writer.text += &element.tex()),
            "img" if !self.text.trim().is_empty() => self.text += PICTURE,
            "pre" if !self.in_pre => self.preformatted(element),
            "sub" => self.wrapped("_{", element, "}"),
            "sup" => self.wrapped("^{", element, "}"),
            _ if name == "var" || element.has_class("tex-span math") => {
                self.formula(|writer| writer.children(element));
            }
            _ if !self.in_pre
                && (among("code tt kbd samp", name) || element.has_class("tex-font-style-tt")) =>
            {
                self.wrapped(&CODE.to_string(), element, &CODE_END.to_string());
            }
            _ if among(BREAKING, name) && self.in_pre => {
                self.children(element);
                if name == "br" || !self.text.ends_with('\n') {
                    self.text.push('\n');
                }
            }
            _ if among(BREAKING, name) && !self.in_math => {
                self.end_paragraph();
                self.children(element);
                self.end_paragraph();
            }
            _ => self.children(element),
        }
    }

    fn preformatted(&mut self, element: &Element) {
        self.end_paragraph();
        // A Markdown fence may say which sample it holds, as in "```input1".
        let label = element.elements().find_map(|code| {
            let language = code.class.strip_prefix("language-")?;
            ["input", "output"]
                .into_iter()
                .find(|side| language.starts_with(side))
        });
        if let Some(side) = label {
            self.blocks.push(Block::Text(format!("Sample {side}")));
        }
        self.in_pre = true;
        self.children(element);
        self.in_pre = false;
        self.blocks.push(Block::Pre(std::mem::take(&mut self.text)));
    }
}

/// The page's blocks and its title.
pub fn blocks(html: &str) -> (Vec<Block>, Option<String>) {
    let root = tree(html);
    let english = root.find(&|element| element.has_class("lang-en"));
    let mut writer = Writer {
        has_english: english.is_some_and(|part| part.find(&|it| it.name == "pre").is_some()),
        ..Writer::default()
    };
    // Codeforces has no heading between its menus and the statement.
    let header = root.find(&|element| element.has_class("problem-statement"));
    writer.children(header.unwrap_or(&root));
    writer.end_paragraph();
    let title = header
        .and_then(|header| header.find(&|element| element.has_class("title")))
        .or_else(|| root.find(&|element| element.name == "title"))
        .or_else(|| root.find(&|element| element.name == "h1"));
    (writer.blocks, title.map(Element::text))
}
