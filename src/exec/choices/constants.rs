//! Turning numbers in a generator's source, such as `n = 200000`, into choices with one value.
//!
//! The shrinker may then lower those that only count things, and the generator's own code still
//! builds the input. A number that is left alone here merely makes the result larger.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::tokens::{Tokens, is_name};
use crate::exec::build::Syntax;

const COUNTS: RangeInclusive<i64> = 2..=100_000_000;
const PRINTERS: [&str; 5] = ["print", "println", "printf", "log", "push"];

/// How a number is used.
#[derive(PartialEq)]
enum Use {
    /// It is given a name, as in `n = 8`.
    Named,
    /// It ends a loop or is printed, as in `range(8)` and `print(8)`.
    Counted,
    Other,
}

/// Wraps each such number as `function(name, number)`.
pub fn wrap(tokens: &mut Tokens<'_>, syntax: Syntax, function: &str) {
    let (mut numbers, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let number = tokens.number(at);
        let end = number.map_or(at + 1, |(_, end)| end);
        if let Some((value, _)) = number.filter(|(value, _)| COUNTS.contains(value)) {
            numbers.push((value, at..end, use_of(tokens, syntax, at..end)));
        }
        at = end;
    }
    // Unnamed numbers of one value change together, so one that cannot change holds back the rest.
    let fixed: BTreeSet<_> = (numbers.iter())
        .filter(|(_, _, used)| *used == Use::Other)
        .map(|(value, ..)| *value)
        .collect();
    for (value, span, used) in numbers {
        let name = match used {
            Use::Named => *COUNTS.end() + 1 + span.start as i64,
            Use::Counted if !fixed.contains(&value) => value,
            _ => continue,
        };
        let spans = if syntax.is_c() && is_needed_at_compile_time(tokens, syntax, span.start) {
            uses_at_run_time(tokens, syntax, span.start).unwrap_or_default()
        } else {
            vec![span]
        };
        for span in spans {
            tokens.wrap(span, &format!("{function}({name}, "));
        }
    }
}

fn use_of(tokens: &Tokens<'_>, syntax: Syntax, span: Range<usize>) -> Use {
    let (before, after) = (tokens.before(span.start, 1), tokens.at(span.end));
    let is_whole = matches!(after, ";" | "," | ")" | "\n" | "");
    let bracket = tokens.parent(span.start).filter(|&it| tokens.at(it) != "{");
    let callee = bracket.map(|it| tokens.before(it, 1));
    let is_in_tuple = syntax == Syntax::Python && tokens.statement(span.start).any(|it| it == "=");
    match (before, callee) {
        ("=", None) if is_whole => Use::Named,
        (",", None) if is_whole && is_in_tuple => Use::Named,
        _ if is_whole && tokens.before(span.start, 2) == "define" => Use::Named,
        ("=", Some(_)) if is_whole => Use::Counted,
        ("<" | "<=", Some("for")) if after == ";" => Use::Counted,
        ("(", Some("range")) if after == ")" => Use::Counted,
        ("(" | ",", Some(callee)) if is_whole && PRINTERS.contains(&callee) => Use::Counted,
        ("<<", None) if after == "<<" => Use::Counted,
        _ => Use::Other,
    }
}

/// Whether C or C++ may need the value of the statement that holds `index` before the program runs.
fn is_needed_at_compile_time(tokens: &Tokens<'_>, syntax: Syntax, index: usize) -> bool {
    let marks = ["const", "constexpr", "define", "static"];
    tokens.statement(index).any(|it| marks.contains(&it))
        || (syntax == Syntax::C && tokens.parent(index).is_none())
}

/// The uses of the constant whose value starts at `index`, apart from sizes of arrays and templates.
/// Nothing if another constant is derived from it, since that one could not follow.
fn uses_at_run_time(
    tokens: &Tokens<'_>,
    syntax: Syntax,
    index: usize,
) -> Option<Vec<Range<usize>>> {
    let name = tokens.before(index, 1 + usize::from(tokens.before(index, 1) == "="));
    let is_constant = (tokens.statement(index)).any(|it| it.starts_with("const") || it == "define");
    if !is_name(name) || !is_constant {
        return None;
    }
    let mut uses = Vec::new();
    for at in (index..tokens.len()).filter(|&at| tokens.at(at) == name) {
        let is_size = tokens.at(at + 1) == ">"
            || tokens.parent(at).is_some_and(|bracket| {
                let is_declared = is_name(tokens.before(bracket, 2));
                tokens.at(bracket) == "[" && (is_declared || tokens.parent(bracket).is_none())
            });
        if is_size {
            continue;
        }
        if is_needed_at_compile_time(tokens, syntax, at) {
            return None;
        }
        uses.push(at..at + 1);
    }
    Some(uses)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::pattern;

    fn wrapped(text: &str, syntax: Syntax) -> String {
        let mut tokens = Tokens::new(text, syntax);
        wrap(&mut tokens, syntax, "K");
        pattern(r"K\(\d+, ")
            .replace_all(&tokens.into_text(), "K(")
            .into_owned()
    }

    #[test]
    fn names_loops_and_prints_are_wrapped() {
        assert_eq!(
            wrapped("n, q = 2*10**5, int(1e5) # 9\nx = 7 + y", Syntax::Python),
            "n, q = K(2*10**5), K(int(1e5)) # 9\nx = 7 + y"
        );
        assert_eq!(
            wrapped("print(8)\nfor _ in range(8): f()", Syntax::Python),
            "print(K(8))\nfor _ in range(K(8)): f()"
        );
    }

    #[test]
    fn a_number_that_is_also_used_in_another_way_stays() {
        let text = "print(8)\nfor _ in range(8): print(randint(1, 8))";
        assert_eq!(wrapped(text, Syntax::Python), text);
    }

    #[test]
    fn a_compile_time_constant_changes_only_where_it_is_used() {
        assert_eq!(
            wrapped(
                "#define N 50\nint a[N + 1]; void f() { a[N - 1] = N; }",
                Syntax::C
            ),
            "#define N 50\nint a[N + 1]; void f() { a[K(N) - 1] = K(N); }"
        );
        let derived = "const int N = 50, M = N - 1; void f() { g(N, M); }";
        assert_eq!(wrapped(derived, Syntax::Cpp), derived);
    }
}
