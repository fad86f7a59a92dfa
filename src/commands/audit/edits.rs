//! Mutation operators: the small faults that can be put into a source, found in its syntax tree.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::{Node, Parser};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Also used for C.
    Cpp,
    Java,
    Python,
}

/// A kind of fault. They are tried in this order, which puts first those that weak data misses most
/// often.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// An array's size, or a large constant such as an infinity, made smaller.
    Bound,
    /// `long long` or `long` made `int`.
    Width,
    Comparison,
    Condition,
    /// `break` for `continue`, and the reverse.
    Jump,
    Constant,
    Arithmetic,
}

/// The replacement of the bytes `at` by the text `with`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub kind: Kind,
    pub at: Range<usize>,
    pub with: String,
}

/// Calls that do not affect the answer, so that changing their arguments would give no fault.
const TUNING: [&str; 7] = [
    "sync_with_stdio",
    ".tie",
    "setrecursionlimit",
    "stack_size",
    "exit",
    "assert",
    "setvbuf",
];

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "c" | "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }

    fn truth(self, value: bool) -> &'static str {
        let spellings = match self {
            Self::Cpp => ["0", "1"],
            Self::Java => ["false", "true"],
            Self::Python => ["False", "True"],
        };
        spellings[usize::from(value)]
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Comparison => "comparison",
            Self::Condition => "condition",
            Self::Constant => "constant",
            Self::Bound => "bound",
            Self::Arithmetic => "arithmetic",
            Self::Width => "width",
            Self::Jump => "jump",
        }
    }
}

impl Edit {
    pub fn applied(&self, source: &str) -> String {
        [&source[..self.at.start], &self.with, &source[self.at.end..]].concat()
    }
}

/// Every distinct edit of `source`, in source order.
pub fn edits(source: &str, language: Language) -> Vec<Edit> {
    let grammar = match language {
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser
        .set_language(&grammar.into())
        .expect("the grammars suit this version of tree-sitter");
    let tree = parser
        .parse(source, None)
        .expect("a parse that is never cancelled gives a tree");
    let mut finder = Finder {
        source,
        language,
        found: Vec::new(),
    };
    let mut pending = vec![(tree.root_node(), false)];
    while let Some((node, is_size)) = pending.pop() {
        if !finder.is_inert(node) {
            finder.visit(node, is_size);
            let size = node
                .child_by_field_name("size")
                .filter(|_| node.kind() == "array_declarator");
            let sizes = |child| is_size || node.kind() == "dimensions_expr" || Some(child) == size;
            pending.extend(
                node.named_children(&mut node.walk())
                    .map(|child| (child, sizes(child))),
            );
        }
    }
    let mut seen = HashSet::new();
    finder.found.retain(|edit| {
        source[edit.at.clone()] != edit.with && seen.insert((edit.at.clone(), edit.with.clone()))
    });
    finder.found.sort_by_key(|edit| edit.at.start);
    finder.found
}

struct Finder<'a> {
    source: &'a str,
    language: Language,
    found: Vec<Edit>,
}

impl<'a> Finder<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn field(&self, node: Node<'_>, name: &str) -> &'a str {
        node.child_by_field_name(name)
            .map_or("", |child| self.text(child))
    }

    fn replace(&mut self, kind: Kind, node: Node<'_>, with: impl Into<String>) {
        self.found.push(Edit {
            kind,
            at: node.byte_range(),
            with: with.into(),
        });
    }

    /// Whether to skip `node`, because no edit inside it could be a fault that cases are meant to catch.
    fn is_inert(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "assert_statement" | "static_assert_declaration" => true,
            // Code that only runs on the author's machine, as under `#ifdef LOCAL` or
            // `#ifndef ONLINE_JUDGE`.
            "preproc_ifdef" => {
                let is_negated = node
                    .child(0)
                    .is_some_and(|directive| directive.kind() == "#ifndef");
                node.child_by_field_name("alternative").is_none()
                    && is_negated == (self.field(node, "name") == "ONLINE_JUDGE")
            }
            "call_expression" | "call" => {
                let function = self.field(node, "function").replace("->", ".");
                TUNING.iter().any(|name| function.ends_with(name))
            }
            "comparison_operator" => self.text(node).starts_with("__name__"),
            // The exit code: a `return` in `main` itself, and not in a lambda there.
            "return_statement" if self.language == Language::Cpp => {
                std::iter::successors(node.parent(), Node::parent)
                    .find(|outer| {
                        matches!(outer.kind(), "function_definition" | "lambda_expression")
                    })
                    .and_then(|function| function.child_by_field_name("declarator"))
                    .is_some_and(|declarator| self.field(declarator, "declarator") == "main")
            }
            _ => false,
        }
    }

    /// Adds the edits of `node` itself. `is_size` is true inside the size of an array.
    fn visit(&mut self, node: Node<'_>, is_size: bool) {
        let text = self.text(node);
        match node.kind() {
            "number_literal"
            | "decimal_integer_literal"
            | "integer"
            | "float"
            | "decimal_floating_point_literal" => self.number(node, text, is_size),
            "preproc_arg" => self.number(node, text.split_whitespace().next().unwrap_or(""), false),
            _ if is_size => {}
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "assignment_expression"
            | "augmented_assignment" => self.binary(node),
            "comparison_operator" => node
                .children_by_field_name("operators", &mut node.walk())
                .for_each(|operator| self.operator(operator)),
            "if_statement" | "elif_clause" | "conditional_expression" | "ternary_expression" => {
                self.branch(node)
            }
            "true" | "false" => self.replace(
                Kind::Constant,
                node,
                self.language.truth(node.kind() == "false"),
            ),
            "break_statement" => {
                self.replace(Kind::Jump, node, text.replacen("break", "continue", 1))
            }
            "continue_statement" => {
                self.replace(Kind::Jump, node, text.replacen("continue", "break", 1))
            }
            "identifier"
                if matches!(text, "min" | "max")
                    && self.source[node.end_byte()..].starts_with('(') =>
            {
                self.replace(
                    Kind::Arithmetic,
                    node,
                    if text == "min" { "max" } else { "min" },
                )
            }
            "sized_type_specifier" | "integral_type" | "primitive_type" | "type_identifier"
                if text
                    .split_whitespace()
                    .any(|word| matches!(word, "long" | "int64_t" | "ll"))
                    && !text.contains("double") =>
            {
                self.replace(Kind::Width, node, "int")
            }
            _ => {}
        }
    }

    fn binary(&mut self, node: Node<'_>) {
        let Some(operator) = node.child_by_field_name("operator") else {
            return;
        };
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        match self.text(operator) {
            "&&" | "||" | "and" | "or" => {
                // In `a && b && c`, the edits of `a && b` already drop `a` and `b`, one at a time.
                if node
                    .child_by_field_name("left")
                    .is_none_or(|inner| self.field(inner, "operator") != self.text(operator))
                {
                    self.replace(Kind::Condition, node, right);
                }
                self.replace(Kind::Condition, node, left);
            }
            "%" => self.replace(Kind::Arithmetic, node, left),
            // Adding text, or repeating a list, is not arithmetic.
            _ if [left, right]
                .iter()
                .any(|side| side.starts_with(['"', '['])) => {}
            _ => self.operator(operator),
        }
    }

    fn operator(&mut self, operator: Node<'_>) {
        let (kind, with) = match self.text(operator) {
            "<" => (Kind::Comparison, "<="),
            "<=" => (Kind::Comparison, "<"),
            ">" => (Kind::Comparison, ">="),
            ">=" => (Kind::Comparison, ">"),
            "==" => (Kind::Comparison, "!="),
            "!=" => (Kind::Comparison, "=="),
            // The spaces keep `a+-b` from becoming `a--b`.
            "+" if self.source[operator.end_byte()..].starts_with('-') => (Kind::Arithmetic, "- "),
            "+" => (Kind::Arithmetic, "-"),
            "-" | "*" => (Kind::Arithmetic, "+"),
            "+=" | "-=" | "|=" => (Kind::Arithmetic, "="),
            _ => return,
        };
        self.replace(kind, operator, with);
    }

    /// Replaces the condition of a branch by false, and by true.
    fn branch(&mut self, node: Node<'_>) {
        let Some(condition) = node.child_by_field_name("condition") else {
            return;
        };
        let text = self.text(condition);
        if text.starts_with("__name__") {
            return;
        }
        for truth in [false, true].map(|value| self.language.truth(value)) {
            let needs_brackets = self.language != Language::Python && node.kind() == "if_statement";
            self.replace(
                Kind::Condition,
                condition,
                if needs_brackets {
                    format!("({truth})")
                } else {
                    truth.into()
                },
            );
        }
    }

    fn number(&mut self, node: Node<'_>, text: &str, is_size: bool) {
        let start = node.start_byte();
        let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
        let parsed = digits.replace(['\'', '_'], "").parse::<f64>().ok();
        let is_plain =
            |value: &f64| value.fract() == 0.0 && value.abs() < 2e18 && !digits.contains('.');
        let Some(value) = parsed.filter(is_plain).map(|value| value as i64) else {
            return;
        };
        let power = node
            .parent()
            .filter(|outer| matches!(self.field(*outer, "operator"), "**" | "<<"));
        let is_exponent =
            power.is_some_and(|power| power.child_by_field_name("right") == Some(node));
        let (kind, values) = match value {
            // As in `10**18` and `1 << 30`.
            6.. if is_exponent => (Kind::Bound, vec![value - 1, value / 3]),
            // A larger array is never a fault.
            _ if is_size => (Kind::Bound, vec![value - 1, value / 2]),
            1_000_000.. => (Kind::Bound, vec![value / 10, value.isqrt() / 10]),
            50.. => (Kind::Bound, vec![value - 1, value / 2]),
            // In a table such as `dx[]`, one wrong value is enough to show whether the cases use that
            // entry.
            _ if is_in_table(node) => (Kind::Constant, vec![value + 1]),
            _ => (Kind::Constant, vec![value - 1, value + 1]),
        };
        for value in values.into_iter().filter(|value| !is_size || *value > 0) {
            // After a minus sign, another would make a decrement.
            let with = if value < 0 && self.source[..start].ends_with('-') {
                format!(" {value}")
            } else {
                value.to_string()
            };
            self.found.push(Edit {
                kind,
                at: start..start + digits.len(),
                with,
            });
        }
    }
}

fn is_in_table(number: Node<'_>) -> bool {
    std::iter::successors(number.parent(), Node::parent)
        .find(|outer| !outer.kind().starts_with("unary_"))
        .is_some_and(|outer| {
            matches!(
                outer.kind(),
                "initializer_list" | "array_initializer" | "list" | "tuple"
            ) && outer.named_child_count() > 1
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(source: &str, language: Language) -> String {
        let all = edits(source, language)
            .into_iter()
            .map(|edit| format!("{} → {}", &source[edit.at], edit.with));
        all.collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn finds_faults_in_code_and_not_in_types_text_or_comments() {
        let source = "#define N 100\nvector<int> v[8]; long long s; // 1 < 2\n#ifndef ONLINE_JUDGE\nint d = 1;\n#endif\n\
                      int main() { cin.tie(0); if (a < b || c) puts(\"1+1\"); return 0; }";
        assert_eq!(
            changes(source, Language::Cpp),
            "100 → 99; 100 → 50; 8 → 7; 8 → 4; long long → int; (a < b || c) → (0); (a < b || c) → (1); a < b || c → c; a < b || c → a < b; < → <="
        );
    }

    #[test]
    fn knows_java_and_python() {
        assert_eq!(
            changes("a = 2**18, [-1, 0]", Language::Python),
            "2 → 1; 2 → 3; 18 → 17; 18 → 6; 1 → 2; 0 → 1"
        );
        assert_eq!(
            changes(
                "class A { List<Long> l; void f() { int[] a = new int[4]; s += Math.min(x, 1L); while (true) break; } }",
                Language::Java
            ),
            "4 → 3; 4 → 2; += → =; min → max; 1 → 0; 1 → 2; true → false; break; → continue;"
        );
        assert_eq!(
            changes(
                "if __name__ == '__main__':\n    ok = a <= b < c and d and e % m\n",
                Language::Python
            ),
            "a <= b < c and d and e % m → a <= b < c and d; a <= b < c and d → d; a <= b < c and d → a <= b < c; <= → <; < → <=; e % m → e"
        );
    }
}
