//! Rewriting a C or C++ generator so that its draws go through `shim.h`.

use std::collections::BTreeSet;

use regex_lite::Captures;

use super::tokens::{Tokens, is_name};
use crate::exec::pattern;

const ENGINES: [&str; 8] = [
    "mt19937",
    "mt19937_64",
    "default_random_engine",
    "minstd_rand",
    "minstd_rand0",
    "ranlux24",
    "ranlux48",
    "random_device",
];
const DISTRIBUTIONS: [&str; 3] = [
    "uniform_int_distribution",
    "uniform_real_distribution",
    "bernoulli_distribution",
];

/// Calls are told apart by their return addresses, which other levels of optimisation copy or merge.
pub const FLAGS: [&str; 2] = ["-Og", "-fno-omit-frame-pointer"];

/// `text` with the shim before it, but after a first `<bits/stdc++.h>`, which may be precompiled.
pub fn with_shim(text: &str) -> String {
    let header = pattern(r#"^\s*#\s*include\s*[<"]bits/stdc\+\+\.h[>"].*\n"#).find(text);
    let (before, after) = text.split_at(header.map_or(0, |found| found.end()));
    format!("{before}{}{after}", include_str!("shim.h"))
}

/// The variables that hold one of the standard library's engines.
pub fn engines(text: &str) -> BTreeSet<String> {
    let types = ENGINES.join("|");
    let declaration = pattern(&format!(
        r"\b(?:{types})\b[ \t&]*([A-Za-z_]\w*)|\bauto\s+(\w+)\s*=\s*(?:std::)?(?:{types})\b"
    ));
    (declaration.captures_iter(text))
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()))
        .collect()
}

pub fn intercept(tokens: &mut Tokens<'_>, engines: &BTreeSet<String>) {
    // A function of the generator's own may have a library function's name.
    let own: BTreeSet<_> = (0..tokens.len())
        .filter(|&at| tokens.at(at + 1) == "(" && is_declaration(tokens, at))
        .map(|at| {
            (
                tokens.at(at),
                tokens.at(at + 2) == ")" || tokens.at(at + 2) == "void",
            )
        })
        .collect();
    for at in 0..tokens.len() {
        let (name, start) = (tokens.at(at), tokens.qualified(at, "std ::"));
        if matches!(tokens.before(start, 1), "." | "->" | "::") {
            continue;
        }
        let is_draw = tokens.reads(at + 1, "( )") && !own.contains(&(name, true));
        match name {
            "rand" if is_draw => draw(tokens, start, at + 3, "0", "RAND_MAX"),
            "random" | "lrand48" if is_draw => draw(tokens, start, at + 3, "0", "2147483647"),
            _ if is_draw && engines.contains(name) => {
                let (least, most) = (format!("{name}.min()"), format!("{name}.max()"));
                draw(tokens, start, at + 3, &least, &most);
            }
            "shuffle" | "random_shuffle"
                if tokens.at(at + 1) == "(" && !own.contains(&(name, false)) =>
            {
                let qualifier = if start < at { "std::" } else { "" };
                let opening = format!("DISPROVE_SHUFFLE({at}, {qualifier}{name}, ");
                tokens.replace(start..at + 2, &opening);
            }
            _ if DISTRIBUTIONS.contains(&name) => {
                tokens.replace(start..at + 1, &format!("std::disprove_{name}"));
            }
            _ => {}
        }
    }
}

fn is_declaration(tokens: &Tokens<'_>, at: usize) -> bool {
    let before = tokens.before(at, 1);
    is_name(before)
        && !matches!(before, "return" | "else" | "do")
        && tokens.before(at, 2) != "define"
}

/// Wraps the call in `start..end`, with the `% n` after it if there is one: that is its real range.
fn draw(tokens: &mut Tokens<'_>, start: usize, end: usize, least: &str, most: &str) {
    let is_left_operand = !matches!(tokens.before(start, 1), "*" | "/" | "%" | "~" | "!" | ")");
    let modulus_end = (tokens.operand_end(end + 1))
        .filter(|_| tokens.at(end) == "%" && (is_left_operand || follows_header(tokens, start)));
    match modulus_end {
        Some(modulus_end) => {
            let low = tokens.addend(start..modulus_end);
            tokens.replace(end..end + 1, ",");
            let opening = format!("DISPROVE_MOD({start}, {low}, {most}, ");
            tokens.wrap(start..modulus_end, &opening);
        }
        None => tokens.wrap(
            start..end,
            &format!("DISPROVE_RAW({start}, {least}, {most}, "),
        ),
    }
}

/// Whether the parenthesis before `start` closes a macro's parameters, and so is no cast.
fn follows_header(tokens: &Tokens<'_>, start: usize) -> bool {
    let opening = tokens.partner(start.wrapping_sub(1));
    opening.is_some_and(|opening| tokens.before(opening, 2) == "define")
}

/// testlib's header with the methods of `rnd` wrapped, or nothing if `text` is another file.
/// Its patterns, `any`, `distinct` and `partition` all draw through these.
pub fn testlib(text: &str) -> Option<String> {
    let start = text
        .find("class random_t {")
        .or(text.find("class random_t\n"))?;
    let end = start + text[start..].find("\n};")?;
    let integer = pattern(
        r"\b(int|long long) (w?next)\(((?:int|long long) (?:n|from, (?:int|long long) to)(, int type)?)\)\s*\{",
    );
    let class = integer.replace_all(&text[start..end], |found: &Captures<'_>| {
        let (kind, name, parameters) = (&found[1], &found[2], &found[3]);
        let (range, arguments) = match parameters.contains("from") {
            true => ("from, to", "from, to"),
            false => ("0, n - 1", "n"),
        };
        let weight = found.get(4).map_or("", |_| ", type");
        format!(
            "{} return ({kind})disprove_choose(0, DISPROVE_INTEGER, {range}, \
             DISPROVE_QUIETLY({kind}, real_{name}({arguments}{weight}))); }} \
             {kind} real_{name}({parameters}) {{",
            &found[0]
        )
    });
    let class = pattern(r"\bdouble next\(\)\s*\{").replace(
        &class,
        "$0 return disprove_real(0, 0, 1, DISPROVE_QUIETLY(double, real_next())); } \
         double real_next() {",
    );
    let class = pattern(r"std::vector<E> perm\(T size, E first\)\s*\{").replace(
        &class,
        "$0 std::vector<E> items(size); for (E &item : items) item = first++; \
         disprove_shuffle(0, items.begin(), items.end(), [&](disprove_place begin, disprove_place) { \
         for (int item : real_perm(size, 0)) *begin++ = item; }); return items; } \
         template <typename T, typename E> std::vector<E> real_perm(T size, E first) {",
    );
    Some([&text[..start], &class, &text[end..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::build::Syntax;

    fn rewritten(text: &str) -> String {
        let mut tokens = Tokens::new(text, Syntax::Cpp);
        intercept(&mut tokens, &engines(text));
        pattern(r"DISPROVE_(\w+)\(\d+, ")
            .replace_all(&tokens.into_text(), "$1(")
            .into_owned()
    }

    #[test]
    fn a_remainder_gives_the_range() {
        assert_eq!(
            rewritten("n = 5 + rand() % (int)v.size();"),
            "n = 5 + MOD(5, RAND_MAX, rand() , (int)v.size());"
        );
        assert_eq!(
            rewritten("mt19937 g; x = g() % 21 - 10;"),
            "mt19937 g; x = MOD(-10, g.max(), g() , 21) - 10;"
        );
    }

    #[test]
    fn a_low_end_that_is_only_part_of_a_sum_is_not_taken() {
        assert_eq!(
            rewritten("m = n - 1 + rand() % 5;"),
            "m = n - 1 + MOD(0, RAND_MAX, rand() , 5);"
        );
    }

    #[test]
    fn a_remainder_of_a_product_is_not_the_draws_range() {
        assert_eq!(
            rewritten("x = 2 * rand() % 7;"),
            "x = 2 * RAW(0, RAND_MAX, rand()) % 7;"
        );
    }

    #[test]
    fn the_generators_own_functions_are_left_alone() {
        let text = "int rand() { return 4; } void shuffle(int *a); x = rand() % 7; shuffle(a);";
        assert_eq!(rewritten(text), text);
    }
}
