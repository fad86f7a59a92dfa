//! TeX to plain notation: `1 \le a_i \le 2 \cdot 10^5` becomes `1 ≤ a_i ≤ 2 × 10^5`.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{CODE, CODE_END, MATH, MATH_END};

const MAX_DEPTH: usize = 20;
/// Each replacement, with the commands that it stands for.
const SYMBOLS: &[(&str, &str)] = &[
    ("±", "pm"),
    ("⇒", "Rightarrow implies Longrightarrow"),
    ("→", "to rightarrow"),
    (" and ", "land wedge"),
    (" or ", "lor vee"),
    (" for all ", "forall"),
    ("≤", "le leq leqq leqslant"),
    ("≥", "ge geq geqq geqslant"),
    ("<", "lt"),
    (">", "gt"),
    ("≠", "ne neq"),
    ("×", "times cdot ast"),
    ("/", "div"),
    ("%", "bmod mod pmod"),
    ("≡", "equiv"),
    ("…", "dots ldots cdots dotsc dotsb dotsm ddots"),
    ("⋮", "vdots"),
    ("∈", "in"),
    ("∑", "sum Sigma"),
    ("|", "vert lvert rvert mid |"),
    ("⌊", "lfloor"),
    ("⌋", "rfloor"),
    ("⌈", "lceil"),
    ("⌉", "rceil"),
    ("｛", "{ lbrace"),
    ("｝", "} rbrace"),
    ("l", "ell"),
    ("~", "sim"),
    (" ", ", ; : > quad qquad space enspace thinspace \\"),
    (
        "",
        "! left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits nolimits rm it bf tt small",
    ),
];
const STYLES: &str = "text textrm textit textbf mathrm mathit mathbf mathsf operatorname boldsymbol bm mbox underline";

/// Marks the formulas that `$`, `$$$` or `\(` enclose, and turns all TeX into plain notation.
pub fn plain(text: &str) -> String {
    static DELIMITED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\$+([^$\u{e000}-\u{e003}]+)\$+|\\\((.+?)\\\)|\\\[(.+?)\\\]")
            .expect("the pattern is valid")
    });
    let marked = if text.contains(['$', '\\']) {
        DELIMITED.replace_all(text, format!("{MATH}$1$2$3{MATH_END}"))
    } else {
        text.into()
    };
    let mut plain = String::new();
    convert(&mut marked.chars().peekable(), &mut plain, 0);
    // Braces that only set a name's font, and a number or a name split over two formulas.
    static LOOSE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{ *([A-Za-z]{2,}) *\}( ?_)|(\d)\u{e001} +\u{e000}(\d{3}\b)")
            .expect("the pattern is valid")
    });
    let plain = plain.replace(&format!("{MATH_END}{MATH}_"), "_");
    let plain = LOOSE.replace_all(&plain, "$1$2$3$4");
    let plain = LOOSE.replace_all(&plain, "$1$2$3$4");
    // Some authors write delimiters inside a `var` element too.
    plain
        .replace(&format!("{MATH}{MATH}"), &MATH.to_string())
        .replace(&format!("{MATH_END}{MATH_END}"), &MATH_END.to_string())
        .replace("{,}", ",")
        .replace(" not =", "≠")
        .replace(" not  =", "≠")
}

/// Converts to the end of the text or, at a depth, to the brace that ends the group.
fn convert(chars: &mut Peekable<Chars>, out: &mut String, depth: usize) {
    let (mut in_code, mut in_math, mut braces) = (false, depth > 0, 0);
    while let Some(symbol) = chars.next() {
        match symbol {
            CODE | CODE_END => in_code = symbol == CODE,
            MATH | MATH_END => in_math = symbol == MATH,
            _ if in_code && !in_math => {}
            '\\' => {
                command(chars, out, depth);
                continue;
            }
            '~' if in_math => {
                out.push(' ');
                continue;
            }
            '{' => braces += 1,
            '}' if braces == 0 && depth > 0 => return,
            '}' => braces -= 1,
            _ => {}
        }
        out.push(symbol);
    }
}

fn argument(chars: &mut Peekable<Chars>, depth: usize) -> String {
    while chars.next_if_eq(&' ').is_some() {}
    let mut text = String::new();
    match chars.next_if(|symbol| *symbol != MATH_END) {
        Some('{') if depth < MAX_DEPTH => convert(chars, &mut text, depth + 1),
        other => text.extend(other),
    }
    text
}

fn command(chars: &mut Peekable<Chars>, out: &mut String, depth: usize) {
    let mut name: String =
        std::iter::from_fn(|| chars.next_if(char::is_ascii_alphabetic)).collect();
    if name.is_empty() {
        name.extend(chars.next_if(|symbol| *symbol != MATH_END));
    }
    let among = |names: &str| names.split(' ').any(|known| known == name);
    let mut next = || argument(chars, depth);
    if let Some((symbol, _)) = SYMBOLS.iter().find(|(_, names)| among(names)) {
        *out += symbol;
    } else if among("frac dfrac tfrac") {
        *out += &format!("{{{{{}}}/{{{}}}}}", next(), next());
    } else if among("texttt mathtt") {
        *out += &format!("{CODE}{}{CODE_END}", next());
    } else if among("hspace vspace phantom color textcolor") {
        next();
        out.push(' ');
    } else if among(STYLES) {
        *out += &next();
    } else if name.len() > 1 {
        *out += &format!(" {name} ");
    } else {
        *out += &name;
    }
}
