//! Parsing the arguments of `list`, `string`, `line` and `permutation`.

use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::model::{Domain, Kind, Length, Role, Row, Separator};
use crate::spec::syntax::{ParseError, Parser, Result};
use crate::spec::types::Declaration;

pub fn list(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let (start, length) = (parser.tokens.position(), parser.length(1)?);
    parser.tokens.expect(",")?;
    let domain = parser.domain()?;
    let arguments = parser.arguments(&["distinct", "sorted"], &["sep"])?;
    let sep = arguments.sep(&[Separator::Space, Separator::Newline], &domain)?;
    if sep == Separator::Newline && matches!(length, Length::Free(..)) {
        return Err(ParseError::new(
            parser.tokens.since(start),
            "nothing says where these lines end",
        )
        .help("use `repeat int(1, 100) until end { … }`"));
    }
    let (distinct, sorted) = (arguments.has("distinct"), arguments.has("sorted"));
    Ok(Row {
        distinct,
        sorted,
        ..Row::plain(length, domain, sep)
    }
    .declared(field))
}

pub fn string(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let (start, length) = (parser.tokens.position(), parser.length(1)?);
    parser.tokens.expect(",")?;
    let domain = parser.symbols(false)?;
    let arguments = parser.arguments(&["distinct", "sorted", "balanced"], &[])?;
    let [distinct, sorted, balanced] =
        ["distinct", "sorted", "balanced"].map(|flag| arguments.has(flag));
    if balanced && (distinct || sorted || domain.span().count() % 2 == 1) {
        return Err(ParseError::new(
            parser.tokens.since(start),
            "a balanced string is made of pairs of brackets, and has no other option",
        )
        .help("for example, `string(n, \"()[]\", balanced)`"));
    }
    if let (true, Length::Exact(len)) = (balanced, &length) {
        let is_even = Op::Remainder.of(len.clone(), Expr::Number(2)).negated();
        field.imply(
            is_even,
            format!("an even length for {} to be balanced", field.name),
        );
    }
    Ok(Row {
        distinct,
        sorted,
        balanced,
        ..Row::plain(length, domain, Separator::None)
    }
    .declared(field))
}

/// A string that may have spaces inside. The rules on where they may stand become implied requirements.
pub fn line(parser: &mut Parser<'_>, field: &mut Declaration<'_>) -> Result<Kind> {
    let length = parser.length(1)?;
    parser.tokens.expect(",")?;
    let domain = parser.symbols(true)?;
    let (id, name, space) = (field.id, field.name, Expr::Number(domain.span().high));
    let is_visible = |index: Expr| Op::Unequal.of(Expr::Item(id, vec![index]), space.clone());
    let (len, index) = (Expr::Fold(Fold::Len, id), Expr::Variable(0));
    let last = Op::Subtract.of(len.clone(), Expr::ONE);
    let arguments = parser.arguments(&["double_spaces", "outer_spaces"], &[])?;
    let outer_spaces = arguments.has("outer_spaces");
    if outer_spaces {
        field.imply(
            Expr::over(Op::Or, 0, len, is_visible(index.clone())),
            format!("more than spaces in {name}"),
        );
    } else {
        let ends = Op::And.of(is_visible(Expr::ZERO), is_visible(last.clone()));
        field.imply(
            Expr::over(Op::And, 0, Op::Min.of(len, Expr::ONE), ends),
            format!("no space at an end of {name}"),
        );
    }
    if !arguments.has("double_spaces") {
        let is_single = Op::Or.of(
            is_visible(index.clone()),
            is_visible(Op::Add.of(index, Expr::ONE)),
        );
        field.imply(
            Expr::over(Op::And, 0, last, is_single),
            format!("no two spaces together in {name}"),
        );
    }
    Ok(Kind::Row(Row {
        outer_spaces,
        ..Row::plain(length, domain, Separator::None)
    }))
}

pub fn permutation(parser: &mut Parser<'_>, _: &mut Declaration<'_>) -> Result<Kind> {
    let count = parser.size(Role::Length)?;
    let arguments = parser.arguments(&[], &["base", "sep"])?;
    let base = arguments.small("base", 1, 1)?;
    let highest = Op::Add.of(count.clone(), Expr::Number(base - 1));
    let domain = Domain::integers(Expr::Number(base), highest, &parser.format.fields);
    let sep = arguments.sep(&[Separator::Space, Separator::Newline], &domain)?;
    Ok(Kind::Row(Row {
        distinct: true,
        ..Row::plain(Length::Exact(count), domain, sep)
    }))
}

impl Row {
    pub(super) fn plain(length: Length, domain: Domain, sep: Separator) -> Self {
        Self {
            length,
            domain,
            sep,
            distinct: false,
            sorted: false,
            balanced: false,
            outer_spaces: false,
            parents: None,
        }
    }

    /// The finished type. A `distinct` row implies that its domain has enough values.
    fn declared(self, field: &mut Declaration<'_>) -> Kind {
        if let (true, Length::Exact(count)) = (self.distinct, &self.length) {
            let choices = match &self.domain {
                Domain::Int { low, high, .. } => {
                    Op::Add.of(Op::Subtract.of(high.clone(), low.clone()), Expr::ONE)
                }
                other => Expr::Number(other.span().count()),
            };
            field.imply(
                Op::AtMost.of(count.clone(), choices),
                format!("enough values for {} to be distinct", field.name),
            );
        }
        Kind::Row(self)
    }
}
