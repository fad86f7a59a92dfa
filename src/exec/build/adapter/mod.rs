//! Giving a TopCoder class the `main` that it lacks.
//!
//! An adapter prints the returned value and nothing else. As on TopCoder, what the method prints
//! itself is only for its author to read, so it goes to standard error.

mod signature;

use regex_lite::Captures;

use super::syntax::{Syntax, line_breaks, pattern};
pub use signature::{Parameter, Scalar, Signature, Type};

/// The source with an adapter after it, if it has the method's class and no `main` of its own.
pub fn adapt(text: &str, syntax: Syntax, method: &Signature) -> Option<String> {
    let (template, main) = match syntax {
        Syntax::Cpp => (include_str!("adapter.cpp"), r"\bmain\s*\("),
        Syntax::Java => (include_str!("Adapter.java"), r"\bvoid\s+main\s*\("),
        Syntax::Python => (
            include_str!("adapter.py"),
            r"__main__|\binput\s*\(|\bstdin\b|\bopen\s*\(\s*0",
        ),
        _ => return None,
    };
    let text = without_cuts(text);
    let code = syntax.without_comments(&text);
    let class = pattern(&format!(r"\b(?:class|struct)\s+{}\b", method.class));
    if !class.is_match(&code) || pattern(main).is_match(&code) {
        return None;
    }
    let kinds = method.parameters.iter().map(|parameter| parameter.kind);
    let arguments: Vec<_> = kinds.map(|kind| argument(kind, syntax)).collect();
    let adapter = template
        .replace("ARGUMENTS", &arguments.join(", "))
        .replace(
            "CLASS().METHOD",
            &format!("{}().{}", method.class, method.method),
        )
        .replace(
            "CLASS())->METHOD",
            &format!("{}())->{}", method.class, method.method),
        );
    Some(format!("{text}\n\n{adapter}"))
}

/// Editor plug-ins put their test code between these marks, and leave it out when submitting.
fn without_cuts(text: &str) -> String {
    let cut = pattern(r"(?s)(?://|#)[ \t]*(?:BEGIN CUT HERE.*?END CUT HERE|CUT begin.*?CUT end)");
    cut.replace_all(text, |found: &Captures<'_>| line_breaks(&found[0]))
        .into_owned()
}

/// The expression that reads an argument, or in C++ its type.
fn argument(kind: Type, syntax: Syntax) -> String {
    let (Type::One(scalar) | Type::Array(scalar)) = kind;
    let (cpp, java, python) = match scalar {
        Scalar::Int => ("int", "Int", "int"),
        Scalar::Long => ("long long", "Long", "int"),
        Scalar::Double => ("double", "Double", "float"),
        Scalar::String => ("std::string", "String", "str"),
    };
    match (syntax, kind) {
        (Syntax::Cpp, Type::One(_)) => cpp.into(),
        (Syntax::Cpp, Type::Array(_)) => format!("std::vector<{cpp}>"),
        (Syntax::Java, Type::One(_)) => format!("next{java}()"),
        (Syntax::Java, Type::Array(_)) => format!("next{java}s()"),
        (_, Type::One(_)) => format!("one(builtins.{python})"),
        (_, Type::Array(_)) => format!("many(builtins.{python})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_class_without_a_main_is_adapted() {
        let method = "int A.f(int n)".parse().unwrap();
        let is_adapted = |text| adapt(text, Syntax::Cpp, &method).is_some();
        assert!(is_adapted("class A {}; // int main() {}"));
        assert!(is_adapted(
            "class A {};\n// BEGIN CUT HERE\nint main() {}\n// END CUT HERE"
        ));
        assert!(!is_adapted("class A {}; int main() {}"));
        assert!(!is_adapted("class AB {};"));
    }
}
