//! Instrumenting Python and Java by wrapping expressions in calls that record and return them.

use std::collections::HashMap;

use tree_sitter::{Node, Parser};

/// Code that is nested more deeply than this is copied as it is.
const MAX_DEPTH: usize = 200;
/// `Trace.java` has room for this many.
const MAX_SITES: usize = 4096;
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// The text to put before and after a node.
type Wrapper = (String, &'static str);

pub fn python(source: &str) -> Option<String> {
    let language = tree_sitter_python::LANGUAGE.into();
    let mut text = Rewriter::apply(source, &language, Rewriter::python)?;
    // Imports from `__future__` must stay first.
    let start = text.rfind("from __future__ ").map_or(Some(0), |import| {
        text[import..].find('\n').map(|end| import + end + 1)
    })?;
    text.insert_str(start, include_str!("trace.py"));
    Some(text)
}

pub fn java(source: &str) -> Option<String> {
    let language = tree_sitter_java::LANGUAGE.into();
    Some(Rewriter::apply(source, &language, Rewriter::java)? + include_str!("Trace.java"))
}

struct Rewriter<'s> {
    source: &'s str,
    /// Gives a node's wrappers, outermost first, from the node and its parent.
    rule: fn(&mut Self, Node<'_>, Node<'_>) -> Vec<Wrapper>,
    /// The numbers of the nodes that are sites.
    sites: HashMap<usize, usize>,
    text: String,
    copied: usize,
}

impl<'s> Rewriter<'s> {
    fn apply(
        source: &'s str,
        language: &tree_sitter::Language,
        rule: fn(&mut Self, Node<'_>, Node<'_>) -> Vec<Wrapper>,
    ) -> Option<String> {
        let mut parser = Parser::new();
        parser.set_language(language).ok()?;
        let tree = parser.parse(source, None)?;
        let mut rewriter = Self {
            source,
            rule,
            sites: HashMap::new(),
            text: String::new(),
            copied: 0,
        };
        rewriter.children(tree.root_node(), 0);
        rewriter.copy_to(source.len());
        Some(rewriter.text)
    }

    fn children(&mut self, parent: Node<'_>, depth: usize) {
        for node in parent.children(&mut parent.walk()) {
            // A node adds at most four sites, and each takes two numbers.
            let has_room = 2 * (self.sites.len() + 4) < MAX_SITES;
            let wrappers = match has_room {
                true => (self.rule)(self, node, parent),
                false => Vec::new(),
            };
            self.copy_to(node.start_byte());
            self.text.extend(wrappers.iter().map(|it| it.0.as_str()));
            if depth < MAX_DEPTH && !node.is_error() && node.kind() != "string" {
                self.children(node, depth + 1);
            }
            self.copy_to(node.end_byte());
            self.text.extend(wrappers.iter().rev().map(|it| it.1));
        }
    }

    fn copy_to(&mut self, end: usize) {
        if end > self.copied {
            self.text += &self.source[self.copied..end];
            self.copied = end;
        }
    }

    fn text_of(&self, node: Node<'_>) -> &'s str {
        &self.source[node.byte_range()]
    }

    /// An even number, since a condition uses the next one for when it holds.
    fn site(&mut self, node: Node<'_>) -> usize {
        let next = 2 * self.sites.len();
        *self.sites.entry(node.id()).or_insert(next)
    }

    /// Wraps `node` in a call of `function` for the site at `place`.
    fn call(&mut self, function: &str, place: Node<'_>) -> Wrapper {
        (format!("{function}({}, (", self.site(place)), "))")
    }

    /// In `a < b < c`, the middle is the right of one comparison and the left of the next.
    fn operand(&mut self, node: Node<'_>, [left, right]: [&str; 2]) -> Vec<Wrapper> {
        [(node.next_sibling(), left), (node.prev_sibling(), right)]
            .into_iter()
            .filter_map(|(sign, function)| {
                let sign = sign.filter(|sign| COMPARISONS.contains(&sign.kind()))?;
                Some(self.call(function, sign))
            })
            .collect()
    }

    fn python(&mut self, node: Node<'_>, parent: Node<'_>) -> Vec<Wrapper> {
        if !node.is_named() || node.is_extra() {
            return Vec::new();
        }
        let after = node.prev_sibling().map(|before| before.kind());
        let mut wrappers = match (parent.kind(), after) {
            (_, Some("if" | "elif" | "while")) => vec![self.call(" _trace_if", node)],
            ("for_statement" | "for_in_clause", Some("in")) => vec![self.call(" _trace_for", node)],
            ("comparison_operator", _) => self.operand(node, [" _trace_left", " _trace_right"]),
            _ => Vec::new(),
        };
        if let Some(sign) = operator(node, "binary_operator", "%") {
            wrappers.push(self.call(" _trace_remainder", sign));
        }
        wrappers
    }

    fn java(&mut self, node: Node<'_>, parent: Node<'_>) -> Vec<Wrapper> {
        let name = |node: Node<'_>| Some(self.text_of(node.child_by_field_name("name")?));
        let is_entry =
            parent.kind() == "method_declaration" && matches!(name(parent), Some("main" | "run"));
        let is_exit = parent.kind() == "argument_list"
            && node.is_named()
            && (parent.parent()).is_some_and(|call| self.text_of(call).starts_with("System.exit"));
        // Only what names a variable is wrapped, since a constant expression has to stay one.
        let varies = |node| self.text_of(node).contains(char::is_lowercase);
        let is_product = varies(node);
        let is_compared = parent.kind() == "binary_expression"
            && node.is_named()
            && !node.is_extra()
            && varies(parent)
            && !self.text_of(parent).contains("null");
        let mut wrappers = match (node.kind(), parent.kind()) {
            ("block", _) if is_entry => vec![("{ try ".into(), " finally { Trace$.print(0); } }")],
            ("field_access", _) if self.text_of(node) == "System.out" => {
                vec![("Trace$.sink(".into(), ")")]
            }
            _ if is_exit => vec![("Trace$.print(".into(), ")")],
            _ if is_compared => self.operand(node, [" Trace$.left", " Trace$.right"]),
            _ => Vec::new(),
        };
        if parent.kind() == "block" && node.prev_sibling().is_some_and(|it| it.kind() == "{") {
            let count = format!("Trace$.block({});", self.site(parent));
            wrappers.insert(0, (count, ""));
        }
        if let Some(sign) = operator(node, "binary_expression", "*").filter(|_| is_product) {
            wrappers.push(self.call(" Trace$.product", sign));
        }
        wrappers
    }
}

/// The operator of `node`, if it is of this kind and the operator is `sign`.
fn operator<'t>(node: Node<'t>, kind: &str, sign: &str) -> Option<Node<'t>> {
    let found = node.child_by_field_name("operator")?;
    (node.kind() == kind && found.kind() == sign).then_some(found)
}
