//! Parses one expression from lexemes. Every method leaves the position unchanged when it fails.

use super::expr::{Expr, Var};
use super::lexer::{FUNCTIONS, Kind, Lexeme};

/// Bounds the recursion, and with it the backtracking.
const MAX_DEPTH: usize = 10;
const MAX_TERMS: usize = 40;

pub struct Parser<'a> {
    pub lexemes: &'a [Lexeme],
    pub at: usize,
    /// Whether a relation's sign has been read, after which a space may stand for a product.
    pub in_chain: bool,
    depth: usize,
    in_bars: bool,
}

impl<'a> Parser<'a> {
    pub fn new(lexemes: &'a [Lexeme]) -> Self {
        Self {
            lexemes,
            at: 0,
            in_chain: false,
            depth: 0,
            in_bars: false,
        }
    }

    pub fn peek(&self) -> Option<&'a Kind> {
        self.lexemes.get(self.at).map(|lexeme| &lexeme.kind)
    }

    pub fn take(&mut self, signs: &str) -> Option<char> {
        let sign = match self.peek()? {
            Kind::Sign(sign) if signs.contains(*sign) => *sign,
            _ => return None,
        };
        self.at += 1;
        Some(sign)
    }

    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    /// Whether the next lexeme touches the one before it, within one formula.
    pub fn touches(&self) -> bool {
        let pair = self.lexemes.get(self.at.wrapping_sub(1)..=self.at);
        pair.is_some_and(|pair| !pair[1].after_space && pair[0].formula == pair[1].formula)
    }

    pub fn expression(&mut self) -> Option<Expr> {
        let mut sum = self.product()?;
        for _ in 0..MAX_TERMS {
            // `a_1 + a_2 + … + a_n` is the sum of a list.
            if let Some(last) = self.attempt(|parser| {
                parser.take("+")?;
                parser.take("…")?;
                parser.take("+");
                parser.product()
            }) {
                sum = Expr::call("sum", any_item(&last));
            } else if let Some((sign, term)) =
                self.attempt(|it| Some((it.take("+-")?, it.product()?)))
            {
                sum = sum.binary(sign, term);
            } else {
                break;
            }
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.signed()?;
        for _ in 0..MAX_TERMS {
            let explicit = self.attempt(|it| Some((it.take("×/%")?, it.signed()?)));
            let Some((sign, factor)) = explicit.or_else(|| Some(('×', self.implied(&product)?)))
            else {
                break;
            };
            product = match (sign, whole(&product, &factor)) {
                ('/' | '%', _) => product.binary(sign, factor),
                (_, whole) => whole.unwrap_or_else(|| product.binary('*', factor)),
            };
        }
        Some(product)
    }

    /// A factor written without a sign, as in `2n` and `n(n - 1)`, but not in `s_1s_2`.
    fn implied(&mut self, left: &Expr) -> Option<Expr> {
        let in_formula = self.lexemes.get(self.at)?.formula.is_some();
        let may_follow = match self.peek()? {
            Kind::Name(_) => true,
            Kind::Sign('(') => in_formula || matches!(left, Expr::Var(_)),
            _ => false,
        };
        let is_spaced = self.in_chain
            && in_formula
            && self.lexemes[self.at - 1].formula == self.lexemes[self.at].formula;
        if !may_follow || !(self.touches() || is_spaced) || matches!(left, Expr::Literal(_)) {
            return None;
        }
        self.attempt(|parser| {
            parser.power().filter(|factor| match (left, factor) {
                (Expr::Var(left), Expr::Var(right)) => left.base != right.base,
                (_, factor) => !matches!(factor, Expr::Tuple(_)),
            })
        })
    }

    fn signed(&mut self) -> Option<Expr> {
        self.attempt(|parser| match parser.take("-+±") {
            Some('±') => {
                let size = parser.power()?.constant()?;
                Some(Expr::Set(vec![Expr::Int(-size), Expr::Int(size)]))
            }
            Some('-') => Some(match parser.power()? {
                Expr::Int(value) => Expr::Int(-value),
                Expr::Decimal(text) => Expr::Decimal(format!("-{text}")),
                other => Expr::Negative(Box::new(other)),
            }),
            _ => parser.power(),
        })
    }

    fn power(&mut self) -> Option<Expr> {
        let base = self.primary()?;
        let exponent = self.attempt(|parser| {
            parser.take("^")?;
            let is_negative = parser.take("-").is_some();
            let exponent = parser.primary()?;
            Some(if is_negative {
                Expr::Negative(Box::new(exponent))
            } else {
                exponent
            })
        });
        Some(match exponent {
            Some(exponent) => base.binary('^', exponent),
            None => base,
        })
    }

    fn primary(&mut self) -> Option<Expr> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let parsed = self.attempt(|parser| {
            let kind = parser.peek()?;
            parser.at += 1;
            match kind {
                Kind::Number(text) => {
                    Some(text.parse().map_or(Expr::Decimal(text.clone()), Expr::Int))
                }
                Kind::Literal(text) => Some(Expr::Literal(text.clone())),
                Kind::Name(name) => parser.named(name),
                Kind::Sign(sign) => parser.enclosed(*sign),
                Kind::Word(_) => None,
            }
        });
        self.depth -= 1;
        parsed
    }

    fn enclosed(&mut self, opening: char) -> Option<Expr> {
        let single = |items: Vec<Expr>| <[Expr; 1]>::try_from(items).map(|[only]| only);
        match opening {
            '(' => Some(single(self.items(")")?).unwrap_or_else(Expr::Tuple)),
            '{' => Some(single(self.items("}")?).unwrap_or_else(Expr::Set)),
            '｛' => Some(single(self.items("｝")?).unwrap_or_else(Expr::Set)),
            '[' => match <[Expr; 2]>::try_from(self.items("]")?) {
                Ok([low, high]) => Some(Expr::Range(Box::new(low), Box::new(high))),
                Err(items) => Some(single(items).unwrap_or_else(Expr::Tuple)),
            },
            '⌊' => Some(Expr::Call("floor".into(), self.items("⌋")?)),
            '⌈' => Some(Expr::Call("ceil".into(), self.items("⌉")?)),
            '|' if !self.in_bars => {
                self.in_bars = true;
                let inner = self.items("|");
                self.in_bars = false;
                Some(Expr::Call("abs".into(), inner?))
            }
            '∑' => self.summation(),
            _ => None,
        }
    }

    /// A sum over a whole list. One with other limits is not understood.
    fn summation(&mut self) -> Option<Expr> {
        while self.take("_^").is_some() {
            let from_start = self.attempt(|parser| {
                parser.take("{")?;
                let (first, sign) = (parser.primary()?, parser.take("=≤")?);
                let second = parser.primary()?;
                let from = if sign == '=' { second } else { first };
                if sign == '≤' {
                    parser.take("≤<")?;
                    parser.expression()?;
                }
                parser
                    .take("}")
                    .filter(|_| matches!(from, Expr::Int(0 | 1)))
            });
            if from_start.is_none() {
                self.at += usize::from(matches!(self.peek()?, Kind::Name(_)));
                if self.lexemes[self.at - 1].kind == Kind::Sign('_')
                    || self.peek() == Some(&Kind::Sign('{'))
                {
                    self.primary()?;
                }
            }
        }
        Some(Expr::call("sum", self.product()?))
    }

    fn items(&mut self, closing: &str) -> Option<Vec<Expr>> {
        let mut items = vec![self.item()?];
        while self.take(",;").is_some() {
            items.push(self.item()?);
        }
        self.take(closing)?;
        Some(items)
    }

    fn named(&mut self, name: &str) -> Option<Expr> {
        if FUNCTIONS.contains(&name)
            && let Some(arguments) = self.attempt(|it| it.take("(｛").and_then(|_| it.items(")｝")))
        {
            return Some(Expr::Call(name.to_owned(), arguments));
        }
        let mut var = Var::plain(name);
        while self.touches() && self.take("'").is_some() {
            var.base.push('\'');
        }
        while let Some(indices) = self.attempt(Self::indices) {
            var.indices.extend(indices);
        }
        Some(Expr::Var(var))
    }

    fn indices(&mut self) -> Option<Vec<Expr>> {
        let (start, touches) = (self.at, self.touches());
        let indices = match self.peek()? {
            Kind::Number(digits) if touches => {
                self.at += 1;
                vec![Expr::Int(digits.parse().ok()?)]
            }
            Kind::Sign('[') if touches => self.take("[").and_then(|_| self.items("]"))?,
            _ => {
                self.take("_")?;
                self.at += 1;
                match &self.lexemes.get(self.at - 1)?.kind {
                    Kind::Sign('{') => self.items("}")?,
                    Kind::Name(name) => vec![Expr::name(name)],
                    Kind::Number(digits) => vec![Expr::Int(digits.parse().ok()?)],
                    _ => return None,
                }
            }
        };
        // Two indices may be written without a comma: `a_{ij}`, `a_{1W}`, `a_{H1}`.
        Some(match indices.as_slice() {
            [Expr::Binary(row, '*', column)] if **row == Expr::Int(1) => {
                vec![Expr::Int(1), (**column).clone()]
            }
            [Expr::Var(Var { base, indices })] if indices.is_empty() && base.len() == 2 => {
                vec![Expr::name(&base[..1]), Expr::name(&base[1..])]
            }
            [Expr::Var(Var { base, indices })]
                if matches!(indices[..], [Expr::Int(_)])
                    && !self.lexemes[start..self.at]
                        .iter()
                        .skip(1)
                        .any(|it| it.kind == Kind::Sign('_')) =>
            {
                vec![Expr::name(base), indices[0].clone()]
            }
            _ => indices,
        })
    }

    /// An expression, or several with dots among them.
    pub fn item(&mut self) -> Option<Expr> {
        let first = self.expression()?;
        if !matches!(&first, Expr::Var(Var { indices, .. }) if !indices.is_empty())
            && !matches!(first, Expr::Int(_) | Expr::Tuple(_))
        {
            return Some(first);
        }
        Some(
            self.attempt(|parser| parser.dotted(&first))
                .unwrap_or(first),
        )
    }

    fn dotted(&mut self, first: &Expr) -> Option<Expr> {
        let is_alike = |item: &Expr| match (first, item) {
            (Expr::Var(first), Expr::Var(item)) => {
                first.base == item.base && !item.indices.is_empty()
            }
            (Expr::Tuple(_), item) => matches!(item, Expr::Tuple(_)),
            (Expr::Int(_), item) => item.vars().iter().all(|var| var.indices.is_empty()),
            _ => false,
        };
        let (mut last, mut has_dots, mut is_joined) = (None, false, self.touches());
        for _ in 0..MAX_TERMS {
            let start = self.at;
            let has_comma = self.take(",").is_some();
            is_joined &= !has_comma;
            if self.take("…").is_some() {
                (has_dots, last) = (true, None);
                continue;
            }
            // After the dots, a second item is the last one only if it continues the first.
            let continues = |item: &Expr| match (&last, item) {
                (Some(Expr::Var(before)), Expr::Var(item)) if has_dots => {
                    before
                        .indices
                        .last()
                        .is_some_and(|index| index.offset().1 < 0)
                        && before.indices.len() == item.indices.len()
                }
                (Some(before), _) if has_dots => before.offset().1 < 0 && before.plus(1) == *item,
                _ => true,
            };
            match self
                .expression()
                .filter(|item| is_alike(item) && continues(item))
            {
                Some(item) => last = Some(item),
                None => {
                    self.at = start;
                    break;
                }
            }
        }
        match (first.clone(), last.filter(|_| has_dots)?) {
            (Expr::Var(first), Expr::Var(last)) => Some(Expr::Sequence {
                first,
                last,
                is_joined,
            }),
            (_, last @ Expr::Tuple(_)) => Some(any_item(&last)),
            (low, high) => Some(Expr::Range(Box::new(low), Box::new(high))),
        }
    }
}

/// `1.5 × 10^5` as an integer.
fn whole(decimal: &Expr, factor: &Expr) -> Option<Expr> {
    let Expr::Decimal(text) = decimal else {
        return None;
    };
    let scale = 10_i128.checked_pow(text.split_once('.')?.1.len().try_into().ok()?)?;
    let scaled = text
        .replace('.', "")
        .parse::<i128>()
        .ok()?
        .checked_mul(factor.constant()?)?;
    (scaled % scale == 0).then_some(Expr::Int(scaled / scale))
}

/// The expression with each indexed variable standing for any item of its list.
pub fn any_item(expr: &Expr) -> Expr {
    match expr {
        Expr::Var(var) if !var.indices.is_empty() => Expr::Var(var.any_item()),
        _ => expr
            .map(&mut |part| Some(any_item(part)))
            .unwrap_or_else(|| expr.clone()),
    }
}
