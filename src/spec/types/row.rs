//! A row of items: `list`, `string`, `line` and `permutation`.

use std::collections::HashSet;

use super::{Declaring, Edges, Type, brackets};
use crate::base::text::{counted, escape_line};
use crate::spec::cutter::Cutter;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::model::{Domain, Field, Format, Gap, Kind, Length, MAX_VALUES, Role, Row};
use crate::spec::reader::{self, Reader};
use crate::spec::syntax::{Mistake, Parser, Result};
use crate::spec::value::{Atoms, FieldId, Int, Span, Value};

pub(super) fn list(parser: &mut Parser<'_>, field: &mut Declaring<'_>) -> Result<Kind> {
    let (start, length) = (parser.tokens.position(), parser.length(1)?);
    parser.tokens.expect(",")?;
    let domain = parser.domain()?;
    let arguments = parser.arguments(&["distinct", "sorted"], &["sep"])?;
    let gap = arguments.gap(&[Gap::Space, Gap::Newline], &domain)?;
    if gap == Gap::Newline && matches!(length, Length::Free(..)) {
        return Err(Mistake::new(
            parser.tokens.since(start),
            "nothing says where these lines end",
        )
        .help("use `repeat int(1, 100) until end { … }`"));
    }
    let (distinct, sorted) = (arguments.has("distinct"), arguments.has("sorted"));
    Ok(Row {
        distinct,
        sorted,
        ..Row::plain(length, domain, gap)
    }
    .declared(field))
}

pub(super) fn string(parser: &mut Parser<'_>, field: &mut Declaring<'_>) -> Result<Kind> {
    let (start, length) = (parser.tokens.position(), parser.length(1)?);
    parser.tokens.expect(",")?;
    let domain = parser.symbols(false)?;
    let arguments = parser.arguments(&["distinct", "sorted", "balanced"], &[])?;
    let [distinct, sorted, balanced] =
        ["distinct", "sorted", "balanced"].map(|flag| arguments.has(flag));
    if balanced && (distinct || sorted || domain.span().count() % 2 == 1) {
        return Err(Mistake::new(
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
        ..Row::plain(length, domain, Gap::None)
    }
    .declared(field))
}

/// A string that may have spaces inside. Where they may stand is left to implied requirements.
pub(super) fn line(parser: &mut Parser<'_>, field: &mut Declaring<'_>) -> Result<Kind> {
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
        ..Row::plain(length, domain, Gap::None)
    }))
}

pub(super) fn permutation(parser: &mut Parser<'_>, _: &mut Declaring<'_>) -> Result<Kind> {
    let count = parser.size(Role::Length)?;
    let arguments = parser.arguments(&[], &["base", "sep"])?;
    let base = arguments.small("base", 1, 1)?;
    let highest = Op::Add.of(count.clone(), Expr::Number(base - 1));
    let domain = Domain::integers(Expr::Number(base), highest, &parser.format.fields);
    let gap = arguments.gap(&[Gap::Space, Gap::Newline], &domain)?;
    Ok(Kind::Row(Row {
        distinct: true,
        ..Row::plain(Length::Exact(count), domain, gap)
    }))
}

impl Row {
    pub(super) fn plain(length: Length, domain: Domain, gap: Gap) -> Self {
        Self {
            length,
            domain,
            gap,
            distinct: false,
            sorted: false,
            balanced: false,
            outer_spaces: false,
            parents: None,
        }
    }

    fn declared(self, field: &mut Declaring<'_>) -> Kind {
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

    /// The first item that breaks one of the options, and how.
    fn fault(&self, items: &Atoms) -> Option<(usize, &'static str)> {
        if let Some(parents) = self.parents {
            return parents.fault(items);
        }
        if self.balanced {
            return brackets::unmatched(items).map(|index| (index, "has no matching bracket"));
        }
        let mut seen = HashSet::new();
        let mut items = items
            .iter()
            .enumerate()
            .take_while(|_| self.distinct || self.sorted);
        let mut before = Int::MIN;
        items.find_map(|(index, item)| match std::mem::replace(&mut before, item) {
            _ if self.distinct && !seen.insert(item) => Some((index, "repeats an earlier item")),
            before if self.sorted && item < before => {
                Some((index, "is less than the item before it"))
            }
            _ => None,
        })
    }

    fn lengths(&self, drawer: &Drawer<'_>, id: FieldId) -> Span {
        let mut lengths = drawer.scope.lengths(&self.length);
        if let Length::Free(..) = self.length {
            lengths = drawer.allowed_lengths(id, lengths);
            if self.distinct {
                lengths.high = lengths.high.min(drawer.scope.span(&self.domain).count());
            }
        }
        if self.balanced {
            lengths = Span::new(
                lengths.low + lengths.low % 2,
                lengths.high - lengths.high % 2,
            );
        }
        lengths
    }

    fn draw_len(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<usize> {
        let lengths = self.lengths(drawer, id);
        let len = match lengths.count() {
            ..1 => return Err(drawer.unmet(id, "a length that is allowed")),
            1 => lengths.low,
            _ => drawer.size(id, Role::Length, lengths),
        };
        drawer.claim(id, len)?;
        Ok((if self.balanced { len + len % 2 } else { len }) as usize)
    }

    /// At times, copies a part of an earlier row, perhaps changed. Random rows would rarely
    /// contain one another or be anagrams.
    fn echo(
        &self,
        drawer: &mut Drawer<'_>,
        id: FieldId,
        len: usize,
        span: Span,
    ) -> Option<Vec<Int>> {
        let format = drawer.scope.format;
        let is_like = |other: &FieldId| matches!(&format[*other].kind, Kind::Row(earlier) if earlier.domain.is_like(&self.domain));
        let source = (0..=id.0)
            .rev()
            .map(FieldId)
            .filter(is_like)
            .find_map(|other| drawer.scope.value(other)?.items());
        let source = source.filter(|items| items.len() > 0 && !self.distinct)?;
        if matches!(drawer.scale, draw::Scale::Least | draw::Scale::Most) || !drawer.rng.percent(25)
        {
            return None;
        }
        let spare = source.len().saturating_sub(len);
        let any = drawer.rng.between(0, spare);
        let start = drawer.rng.pick(&[0, spare, any]);
        let mut items: Vec<_> = (start..start + len)
            .map(|at| span.nearest(source.get(at % source.len())))
            .collect();
        match drawer.rng.below(6) {
            0 => items.reverse(),
            1 => drawer.rng.shuffle(&mut items),
            2 => {
                items[drawer.rng.below(len)] =
                    span.nearest(source.get(drawer.rng.below(source.len())))
            }
            _ => {}
        }
        drawer.note(Some("echo"));
        Some(items)
    }
}

/// Makes the items differ while they keep their order, if `span` has that many values.
fn spread_out(items: &mut [Int], span: Span) -> Option<()> {
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|at| items[*at]);
    let mut least = span.low;
    for (after, at) in (0..items.len() as Int).rev().zip(order) {
        items[at] = items[at].max(least).min(span.high - after);
        least = items[at] + 1;
    }
    (span.count() >= items.len() as Int).then_some(())
}

impl Type for Row {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        let (name, lengths) = (&field.name, reader.scope.lengths(&self.length));
        if lengths.is_empty() {
            return Err(reader.flaw(format!("the length of {name} is outside 0..={MAX_VALUES}")));
        }
        let fewest = lengths.low as usize;
        reader.claim(name, fewest)?;
        let mut items = Atoms::with_capacity(fewest.min(reader.scanner.rest().len()));
        if lengths.high == 0 {
            return Ok(Value::Row(items));
        }
        // Where each item has a line of its own, the number of that line.
        let mut lines = Vec::new();
        if self.gap == Gap::Newline {
            for index in 0..fewest {
                items.push(reader.scalar(&self.domain, &format_args!("{name}[{index}]"))?);
                lines.push(reader.scanner.token_line);
            }
        } else {
            reader.scanner.skip_lines();
            match self.outer_spaces {
                true => {
                    let line = reader.scanner.whole_line();
                    reader.symbols(line, name, &self.domain, lengths, &mut items)?
                }
                false => reader.run(name, &self.domain, lengths, self.gap, &mut items)?,
            }
            reader.claim(name, items.len() - fewest)?;
        }
        if let Some((index, fault)) = self.fault(&items) {
            let item = escape_line(self.domain.spell(items.get(index)));
            let mut flaw = reader.flaw(format!("{name}[{index}] is {item}, which {fault}"));
            flaw.line = lines.get(index).copied().unwrap_or(flaw.line);
            flaw.column = 1;
            return Err(flaw);
        }
        if field.ends_line || self.gap == Gap::Newline {
            reader.end_line(&format_args!(
                "after the {} of {name}",
                counted(items.len(), "item")
            ))?;
        }
        Ok(Value::Row(items))
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let items = value.items().expect("a row has items");
        self.domain.write_run(items, 0..items.len(), self.gap, out);
        if self.gap == Gap::Newline && items.len() > 0 {
            out.push(b'\n');
        }
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<Value> {
        let len = self.draw_len(drawer, id)?;
        if len == 0 {
            return Ok(Value::Row(Atoms::with_capacity(0)));
        }
        let mut span = drawer.span(id, &self.domain)?;
        for (term, budget) in drawer.budgets(id) {
            if let Expr::Fold(Fold::Sum, _) = term {
                span.high = span.nearest(budget.high / len as Int);
            }
        }
        let mut items = match self.parents {
            Some(parents) => parents.draw(drawer, len),
            None if self.distinct && span.count() < len as Int => {
                return Err(drawer.unmet(id, "enough different values"));
            }
            None => match self.echo(drawer, id, len, span) {
                Some(items) => items,
                None => drawer.sequence(id, &self.domain, len, span, self.distinct),
            },
        };
        if self.domain.has_space() {
            // The space is the alphabet's last symbol, which most spreads would seldom pick.
            let chance = drawer.rng.pick(&[0, 10, 20, 40]);
            items
                .iter_mut()
                .filter(|_| drawer.rng.percent(chance))
                .for_each(|item| *item = span.high);
        }
        if self.sorted {
            items.sort_unstable();
        }
        if self.balanced {
            brackets::balance(&mut items);
        }
        Ok(Value::Row(items.into_iter().collect()))
    }

    fn fit(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Value> {
        let (mut lengths, span) = (self.lengths(drawer, id), drawer.scope.span(&self.domain));
        if lengths.count() > 1 {
            lengths = drawer.roomy(id, Role::Length, lengths);
        }
        let mut items = match self.parents {
            Some(parents) => parents.fit(drawer, id, lengths.low as usize)?,
            None => drawer.guided_items(id, span, lengths)?,
        };
        if self.distinct {
            spread_out(&mut items, span)?;
        }
        if self.sorted {
            items.sort_unstable();
        }
        if self.balanced {
            items.truncate(items.len() & !1);
            brackets::balance(&mut items);
        }
        Some(Value::Row(items.into_iter().collect()))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, id: FieldId, old: &Value) -> Option<Value> {
        let old = old.items()?;
        let (len, band) = cutter.resize(id, &self.length, old.len())?;
        if let Some(parents) = self.parents {
            return Some(Value::Row(
                parents.cut(old, len, band).into_iter().collect(),
            ));
        }
        let span = cutter.scope.span(&self.domain);
        let kept = (0..old.len())
            .filter(|at| !band.holds(*at))
            .map(|at| old.get(at));
        let step = Int::from(self.distinct);
        let padding = old.iter().max().map_or(span.nearest(0), |last| last + step);
        let mut items: Vec<_> = kept
            .chain((0..).map(|more| padding + more * step))
            .take(len)
            .collect();
        if !self.distinct {
            items = items.into_iter().map(cutter.fitter(&self.domain)).collect();
        } else if items.iter().any(|item| !span.contains(*item)) {
            // Distinct items that no longer fit are replaced by their ranks, which keeps a permutation one.
            let mut sorted = items.clone();
            sorted.sort_unstable();
            let rank = |item: Int| sorted.partition_point(|other| *other < item) as Int;
            items
                .iter_mut()
                .for_each(|item| *item = span.nearest(span.low + rank(*item)));
        }
        if self.balanced {
            // Where the length is free, a cut of one bracket takes another with it.
            items.truncate(
                len - if matches!(self.length, Length::Free(..)) {
                    len % 2
                } else {
                    0
                },
            );
            brackets::balance(&mut items);
        }
        Some(Value::Row(items.into_iter().collect()))
    }

    fn survives_repair(&self, value: &Value) -> bool {
        value
            .items()
            .is_some_and(|items| self.fault(items).is_none())
    }

    fn takes_rest_of_line(&self) -> bool {
        self.domain.has_space()
            || (self.gap == Gap::Space && matches!(self.length, Length::Free(..)))
    }

    fn edges(&self, format: &Format) -> Option<Edges<'_>> {
        let is_free = matches!(self.length, Length::Free(..));
        let continues_with = move |byte| match self.gap {
            Gap::Mark(mark, _) => self.domain.may_continue_with(byte) || (is_free && byte == mark),
            _ => is_free && self.domain.may_start_with(byte),
        };
        let is_never_empty = self.length.bounds().0.span(&format.fields).low > 0;
        (is_never_empty && matches!(self.gap, Gap::None | Gap::Mark(..))).then(|| Edges {
            starts_with: Box::new(|byte| self.domain.may_start_with(byte)),
            continues_with: Box::new(continues_with),
        })
    }
}
