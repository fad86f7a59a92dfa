//! Rewriting a Java or JavaScript generator so that its draws go through its shim.

use super::tokens::Tokens;

pub fn intercept_java(tokens: &mut Tokens<'_>) {
    scale_fractions(tokens, "DisproveChoices.scaled");
    for at in 0..tokens.len() {
        if tokens.statement(at).any(|it| it == "import") {
            continue;
        }
        let start = (tokens.qualified(at, "java . util ."))
            .min(tokens.qualified(at, "java . util . concurrent ."));
        let closing = tokens.partner(at + 1).filter(|_| tokens.at(at + 1) == "(");
        match (tokens.at(at), closing) {
            ("Random", _) if tokens.before(start, 1) == "new" => {
                tokens.replace(start..at + 1, "DisproveRandom");
            }
            ("ThreadLocalRandom", _) => tokens.replace(start..at + 1, "DisproveRandom"),
            ("SplittableRandom", _) => tokens.replace(start..at + 1, "DisproveSplittableRandom"),
            ("Collections", _) if tokens.reads(at + 1, ". shuffle") => {
                tokens.replace(start..at + 1, "DisproveChoices");
            }
            ("Math", _) if tokens.reads(at + 1, ". random") && scaling(tokens, at).is_none() => {
                tokens.replace(at..at + 1, "DisproveChoices");
            }
            ("nextInt" | "nextLong", Some(closing)) if has_one_argument(tokens, at + 1) => {
                let low = tokens.addend(at.saturating_sub(2)..closing + 1);
                tokens.append(at + 1, &format!("DisproveChoices.adding({low}, "));
                tokens.append(closing, ")");
            }
            ("exit", Some(closing)) if tokens.before(at, 2) == "System" => {
                tokens.append(at + 1, "DisproveChoices.finish(");
                tokens.append(closing, ")");
            }
            ("main", Some(closing)) if tokens.before(at, 1) == "void" => {
                let body = (closing..tokens.len()).find(|&it| tokens.at(it) == "{");
                if let Some((body, end)) = body.and_then(|it| Some((it, tokens.partner(it)?))) {
                    tokens.append(body, " try {");
                    tokens.append(end, " finally { DisproveChoices.finish(); } }");
                }
            }
            _ => {}
        }
    }
}

pub fn intercept_javascript(tokens: &mut Tokens<'_>) {
    scale_fractions(tokens, "disproveChoices.below");
}

fn has_one_argument(tokens: &Tokens<'_>, opening: usize) -> bool {
    let inside = opening + 1..tokens.partner(opening).unwrap_or(0);
    let is_separator = |at: usize| tokens.at(at) == "," && tokens.parent(at) == Some(opening);
    !inside.is_empty() && !inside.into_iter().any(is_separator)
}

/// Turns each `Math.random() * n` that is rounded down or up into `function(low, n)`, a draw of a whole number.
fn scale_fractions(tokens: &mut Tokens<'_>, function: &str) {
    for at in 0..tokens.len() {
        if let Some((low, end)) = scaling(tokens, at) {
            let is_rounded_up = tokens.before(at, 2) == "ceil";
            tokens.replace(at..at + 6, &format!("{function}({low}, "));
            tokens.append(end - 1, if is_rounded_up { ") + 1" } else { ")" });
        }
    }
}

/// If such a product starts at `at`: what is added to it, and where it ends.
fn scaling(tokens: &Tokens<'_>, at: usize) -> Option<(String, usize)> {
    let end = (tokens.operand_end(at + 6)).filter(|_| tokens.reads(at, "Math . random ( ) *"))?;
    let opening = tokens.parent(at)?;
    let closing = tokens.partner(opening)?;
    let rounding = [
        "Math . floor",
        "Math . ceil",
        "Math . trunc",
        "( int )",
        "( long )",
        "~ ~",
        "parseInt",
    ]
    .iter()
    .map(|words| tokens.qualified(opening, words))
    .find(|&start| start < opening);
    if (opening + 1, closing) == (at, end) {
        let (start, after) = match rounding {
            Some(start) => (start, closing + 1),
            None if tokens.reads(closing + 1, "| 0") => (opening, closing + 3),
            None => return None,
        };
        return Some((tokens.addend(start..after), end));
    }
    if tokens.reads(end, "| 0") && matches!(tokens.before(at, 1), "(" | "[" | "=" | "=>") {
        return Some(("0".into(), end));
    }
    let low = tokens.addend(at..end);
    let is_whole_sum = tokens.before(at, 1) == "(" || end == closing;
    (tokens.before(opening, 1) == "floor" && is_whole_sum && low != "0").then_some((low, end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::build::Syntax;

    fn rewritten(text: &str) -> String {
        let mut tokens = Tokens::new(text, Syntax::JavaScript);
        scale_fractions(&mut tokens, "f");
        tokens.into_text().replace(' ', "")
    }

    #[test]
    fn only_a_product_that_is_rounded_down_or_up_is_a_whole_draw() {
        assert_eq!(
            rewritten("x = a + Math.floor(Math.random() * (b - a + 1));"),
            "x=a+Math.floor(f(a,(b-a+1)));"
        );
        assert_eq!(
            rewritten("x = Math.floor(Math.random() * s.length + 1)"),
            "x=Math.floor(f(1,s.length)+1)"
        );
        assert_eq!(
            rewritten("x = Math.ceil(Math.random() * 9)"),
            "x=Math.ceil(f(0,9)+1)"
        );
        for kept in [
            "x=(Math.random()*9).toFixed(2)",
            "x=Math.floor(Math.random()*9*n)",
        ] {
            assert_eq!(rewritten(kept), kept);
        }
    }
}
