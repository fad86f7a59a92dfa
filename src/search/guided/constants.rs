//! The numbers that a program's source mentions, in any language.
//!
//! The source is only split into tokens. Arithmetic on literals and on names that were given a
//! constant is worked out, so `1e9 + 7`, `1 << 20`, `10**9 + 7` and `4 * MAXN` all count.

use std::collections::{BTreeSet, HashMap};

use logos::Logos;

use super::arithmetic::is_prime;
use crate::spec::Int;

/// A source with tables in it has thousands of numbers. The first ones are kept.
const MOST: usize = 300;
const MAX_NESTING: usize = 16;
/// Words that convert a number and leave its value alone.
const CASTS: [&str; 9] = [
    "int", "long", "ll", "LL", "unsigned", "ull", "double", "float", "int64_t",
];

#[derive(Debug, Clone, Default)]
pub struct Constants {
    /// Every magnitude above 1, each once, in the order of the source.
    pub numbers: Vec<Int>,
    /// Those that something is divided by, and then the large primes.
    pub moduli: Vec<Int>,
    /// Those that something is multiplied by.
    pub factors: Vec<Int>,
    /// Those that something is tested for equality with, 0 and 1 included.
    pub compared: Vec<Int>,
    divisors: Vec<Int>,
    names: BTreeSet<String>,
}

#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"\s+")]
enum Token<'s> {
    #[regex(r"[0-9]([0-9a-zA-Z_]|'[0-9]|\.[0-9]*|[eE]\+[0-9])*")]
    Number(&'s str),
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Name(&'s str),
    #[regex(r#""([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'"#)]
    Text,
    #[regex(r"\*\*|<<|[-+*/%=!<>:]=|//|[-+*/%&=(){}\[\],;<>:.^|!~?]")]
    Sign(&'s str),
}

impl Constants {
    /// Adds those of `code`, which has no comments.
    pub fn read(&mut self, code: &str) {
        let tokens = without_casts(Token::lexer(code).flatten().collect());
        let mut known = HashMap::new();
        for (at, token) in tokens.iter().enumerate() {
            if let Token::Name(name) = token {
                self.names.insert((*name).into());
            }
            let mut reader = Reader {
                tokens: &tokens,
                known: &known,
                at,
            };
            let Some(operand) = reader.operand(0) else {
                continue;
            };
            let after = tokens.get(reader.at);
            let whole = reader.operations(operand, 0, 0);
            let before = &tokens[..at];
            let is_test =
                |it: &Token<'_>| matches!(it, Token::Sign("==" | "!=") | Token::Name("case"));
            if before
                .last()
                .into_iter()
                .chain(tokens.get(reader.at))
                .any(is_test)
            {
                add(&mut self.compared, whole);
            }
            let assigned = reader.assignments(before, whole);
            match (before.last(), after) {
                (Some(Token::Sign("%" | "%=")), _) if operand > 1 => {
                    add(&mut self.moduli, operand);
                    add(&mut self.divisors, operand);
                }
                (Some(Token::Sign("*" | "*=")), _) | (_, Some(Token::Sign("*"))) if operand > 1 => {
                    add(&mut self.factors, operand);
                }
                _ => {}
            }
            if let [.., Token::Name("define"), Token::Name(name)]
            | [
                ..,
                Token::Name(name),
                Token::Sign(":"),
                Token::Name(_),
                Token::Sign("="),
            ] = before
                && whole.unsigned_abs() > 1
            {
                known.insert(*name, whole);
            }
            known.extend(assigned);
            self.keep(operand);
            self.keep(whole);
            // `memset` repeats its byte through each item.
            if let [.., Token::Name("memset"), _, _, Token::Sign(",")] = before
                && (1..256).contains(&whole)
            {
                self.keep(whole * 0x0101_0101);
                self.keep(whole * 0x0101_0101_0101_0101);
            }
        }
        self.moduli.sort_by_key(|it| !self.divisors.contains(it));
    }

    /// Whether some name in the source contains one of `parts`.
    pub fn mentions(&self, parts: &[&str]) -> bool {
        (self.names.iter()).any(|name| parts.iter().any(|part| name.contains(part)))
    }

    fn keep(&mut self, number: Int) {
        let size = number.saturating_abs();
        if (2..=1 << 64).contains(&size)
            && self.numbers.len() < MOST
            && !self.numbers.contains(&size)
        {
            self.numbers.push(size);
            if size > 1000 && is_prime(size) {
                add(&mut self.moduli, size);
            }
        }
    }
}

fn add(list: &mut Vec<Int>, item: Int) {
    if list.len() < MOST && !list.contains(&item) {
        list.push(item);
    }
}

/// Turns `(long long) 1e9` into `1e9`, and `int(1e9)` into `(1e9)`.
fn without_casts(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut kept = Vec::with_capacity(tokens.len());
    for token in tokens {
        match (token, kept.last()) {
            (Token::Name(name), _) if CASTS.contains(&name) => {}
            (Token::Sign(")"), Some(Token::Sign("("))) => drop(kept.pop()),
            _ => kept.push(token),
        }
    }
    kept
}

type Operator = fn(Int, Int) -> Option<Int>;

/// Reads the longest constant expression that starts at a token.
struct Reader<'a> {
    tokens: &'a [Token<'a>],
    known: &'a HashMap<&'a str, Int>,
    at: usize,
}

impl Reader<'_> {
    /// The names and values of `a = 2` or `a, b = 2, 3`, if `first` is the value just after such a sign.
    fn assignments<'s>(&mut self, before: &[Token<'s>], first: Int) -> Vec<(&'s str, Int)> {
        let [before @ .., Token::Sign("=" | ":=")] = before else {
            return Vec::new();
        };
        let (mut start, mut values) = (before.len().saturating_sub(1), vec![first]);
        while start >= 2
            && before[start - 1] == Token::Sign(",")
            && self.tokens.get(self.at) == Some(&Token::Sign(","))
        {
            self.at += 1;
            let Some(operand) = self.operand(0) else {
                return Vec::new();
            };
            values.push(self.operations(operand, 0, 0));
            start -= 2;
        }
        let named = |(token, value): (&Token<'s>, Int)| match token {
            Token::Name(name) if value.unsigned_abs() > 1 => Some((*name, value)),
            _ => None,
        };
        before[start..]
            .iter()
            .step_by(2)
            .zip(values)
            .filter_map(named)
            .collect()
    }

    fn operand(&mut self, depth: usize) -> Option<Int> {
        let token = *self.tokens.get(self.at).filter(|_| depth < MAX_NESTING)?;
        self.at += 1;
        match token {
            Token::Number(text) => literal(text),
            Token::Name(name) => self.known.get(name).copied(),
            Token::Sign("-") => self.operand(depth + 1)?.checked_neg(),
            Token::Sign("(") => {
                let first = self.operand(depth + 1)?;
                let value = self.operations(first, 0, depth + 1);
                self.at += 1;
                (self.tokens.get(self.at - 1) == Some(&Token::Sign(")"))).then_some(value)
            }
            Token::Text | Token::Sign(_) => None,
        }
    }

    /// Applies the operators that follow, as long as they bind more tightly than `floor`.
    fn operations(&mut self, mut value: Int, floor: u8, depth: usize) -> Int {
        for _ in 0..MAX_NESTING {
            let start = self.at;
            match self.operation(value, floor, depth) {
                Some(result) => value = result,
                None => {
                    self.at = start;
                    break;
                }
            }
        }
        value
    }

    fn operation(&mut self, left: Int, floor: u8, depth: usize) -> Option<Int> {
        let (binding, apply): (u8, Operator) = match self.tokens.get(self.at)? {
            // As in Go. In the languages where a shift binds loosely, people write the brackets.
            Token::Sign("<<") | Token::Name("shl") => (3, |a, b| a.checked_mul(power(2, b)?)),
            Token::Sign("+") => (2, Int::checked_add),
            Token::Sign("-") => (2, Int::checked_sub),
            Token::Sign("*") => (3, Int::checked_mul),
            Token::Sign("/" | "//") => (3, Int::checked_div),
            Token::Sign("**") => (4, power),
            _ => return None,
        };
        if binding <= floor {
            return None;
        }
        self.at += 1;
        let right = self.operand(depth + 1)?;
        apply(left, self.operations(right, binding, depth + 1))
    }
}

fn power(base: Int, exponent: Int) -> Option<Int> {
    base.checked_pow(exponent.try_into().ok()?)
}

/// The value of a literal such as `0x3f`, `1_000L` or `2e5`, unless it has a fraction.
fn literal(text: &str) -> Option<Int> {
    let text = text.replace(['_', '\''], "").to_ascii_lowercase();
    let text = text.split(['l', 'u', 'i', 'n']).next()?;
    match text.split_at_checked(2) {
        Some(("0x", digits)) => return Int::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => return Int::from_str_radix(digits, 2).ok(),
        _ => {}
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let scale = power(10, exponent.parse::<Int>().ok()? - fraction.len() as Int)?;
    format!("{whole}{fraction}")
        .parse::<Int>()
        .ok()?
        .checked_mul(scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: &str) -> Constants {
        let mut constants = Constants::default();
        constants.read(code);
        constants
    }

    #[test]
    fn constants_are_read_as_each_language_writes_them() {
        for (code, wanted) in [
            ("const ll P = (ll)1e9 + 9;", 1_000_000_009),
            ("P = 10**9 + 21", 1_000_000_021),
            ("INF = int(2.5e9) - 1", 2_499_999_999),
            ("static final long M = 1_000_003L;", 1_000_003),
            ("const M: u64 = (1u64 << 61) - 1; f(M * 2)", (1 << 62) - 2),
            ("#define N 70'000\nint t[4 * N + 1];", 280_001),
            ("memset(d, 0x3f, sizeof d);", 0x3f3f_3f3f),
            ("const none = -(1<<40 + 9)", (1 << 40) + 9),
            ("B, M = 31, 10**6; f(B * M)", 31_000_000),
            ("if (x == -123456) return;", 123_456),
        ] {
            assert!(read(code).numbers.contains(&wanted), "{code}");
        }
    }

    #[test]
    fn a_constant_is_known_by_its_use() {
        let constants = read("B = 57\nM = 1000\nh = (h * B + ord('a')) % M");
        assert_eq!(
            (constants.moduli, constants.factors),
            (vec![1000], vec![57])
        );
    }

    #[test]
    fn what_is_compared_is_noted() {
        let constants = read("K = 7; if a == K && 1 != b { switch c { case -3: d = 9 } }");
        assert!([7, 1, -3].iter().all(|it| constants.compared.contains(it)));
        assert!(!constants.compared.contains(&9));
    }

    #[test]
    fn huge_and_deep_expressions_are_passed_over() {
        let code = format!("{} 10**99 1<<999 1e999 7/0 0x", "(-".repeat(10_000));
        assert_eq!(read(&code).numbers, [10, 99, 999, 7]);
    }
}
