//! Giving a TopCoder class the `main` that it lacks.
//!
//! An adapter prints the returned value and nothing else. As on TopCoder, what the method prints
//! itself is only for its author to read, so it goes to standard error.

mod signature;

use regex_lite::Captures;

use super::syntax::{Syntax, line_breaks, pattern};
use super::unit::Unit;
pub use signature::{Parameter, Scalar, Signature, Type};

/// What remains to be done to a unit once its source is adapted.
pub enum Adapter {
    /// The adapter follows the source, and has its `main`.
    Cpp,
    /// The adapter is a class that follows the source.
    Java,
    /// The adapter is this script, which loads the source.
    Python(String),
}

impl Adapter {
    pub fn attach(self, unit: &mut Unit) {
        match self {
            Self::Cpp => {}
            Self::Java => {
                let class = unit.main.rfind('.').map_or(0, |dot| dot + 1);
                unit.main.replace_range(class.., "DisproveAdapter");
            }
            Self::Python(script) => {
                let name = unit.entry.file_name().unwrap_or_default().to_string_lossy();
                // A JSON string is a Python one too.
                let script =
                    script.replacen("SOURCE", &serde_json::Value::from(name).to_string(), 1);
                unit.add_source("disprove_adapter.py", &script);
                unit.entry.set_file_name("disprove_adapter.py");
            }
        }
    }
}

/// The source as it runs through an adapter, if it has the method's class and reads no input itself.
/// A `main` that reads nothing is only a demonstration, and is not run.
pub fn adapt(text: &str, syntax: Syntax, method: &Signature) -> Option<(String, Adapter)> {
    let template = match syntax {
        Syntax::Cpp => include_str!("adapter.cpp"),
        Syntax::Java => include_str!("Adapter.java"),
        Syntax::Python => include_str!("adapter.py"),
        _ => return None,
    };
    let text = without_cuts(text);
    let code = syntax.without_comments(&text);
    let class = pattern(&format!(r"\b(?:class|struct)\s+{}\b", method.class));
    if !class.is_match(&code) || (syntax.has_main(&code) && syntax.reads_input(&code)) {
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
    Some(match syntax {
        Syntax::Python => (text, Adapter::Python(adapter)),
        Syntax::Java => (format!("{text}\n\n{adapter}"), Adapter::Java),
        _ => {
            let text = pattern(r"\bmain(\s*\()").replace_all(&text, "dp_demonstration$1");
            (format!("{text}\n\n{adapter}"), Adapter::Cpp)
        }
    })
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
        (_, Type::One(_)) => format!("one({python})"),
        (_, Type::Array(_)) => format!("many({python})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_class_that_reads_no_input_is_adapted() {
        let method = "int A.f(int n)".parse().unwrap();
        let is_adapted = |text| adapt(text, Syntax::Cpp, &method).is_some();
        assert!(is_adapted("class A {}; // int main() { cin >> n; }"));
        assert!(is_adapted(
            "class A {};\n// BEGIN CUT HERE\nint main() { cin >> n; }\n// END CUT HERE"
        ));
        assert!(is_adapted("class A {}; int main() { cout << A().f(1); }"));
        assert!(!is_adapted("class A {}; int main() { cin >> n; }"));
        assert!(!is_adapted("class AB {};"));
    }
}
