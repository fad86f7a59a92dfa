//! A single value (`int`, `real` or `word`), and a fixed word in quotes.

use super::{Boundary, Type};
use crate::spec::cutter::Cutter;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::Op;
use crate::spec::model::{Domain, Field, Format, Kind, Role};
use crate::spec::reader::{self, Reader};
use crate::spec::rng::Rng;
use crate::spec::solve::{Rule, Unknown};
use crate::spec::syntax::Parser;
use crate::spec::value::{FieldId, Int, Span, Value};

/// Asks the generator to keep the range of `id` from being empty, as `int(l + 1, n)` is when `l` is `n`.
pub fn leave_room(parser: &mut Parser<'_>, id: FieldId) {
    if let Kind::Scalar(Domain::Int { low, high, .. }) = &parser.format[id].kind {
        let fields = &parser.format.fields;
        if low.span(fields).high > high.span(fields).low {
            parser.leave_room(id, Op::AtMost.of(low.clone(), high.clone()));
        }
    }
}

impl Type for Domain {
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value> {
        reader.scalar(self, &field.name).map(Value::Atom)
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        Domain::write(self, value.atom().expect("a scalar is an atom"), out);
    }

    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<Value> {
        let role = drawer.scope.format[id].role;
        let whole = drawer.span(id, self)?;
        // If no value meets the comparisons, draw any: the failing check then names the requirement.
        let span = Some(drawer.allowed(id, whole))
            .filter(|span| !span.is_empty())
            .unwrap_or(whole);
        let paced = drawer.paced(id, span);
        let (start, usual) = match role {
            Role::Plain => match drawer.guided_number(id, paced) {
                Some(guided) => (span.nearest(guided), paced),
                None => (
                    drawer.spread_within(id, self).draw(paced, drawer.rng),
                    paced,
                ),
            },
            _ => {
                let guided = drawer.guided_size(id, role, paced);
                let size = guided.unwrap_or_else(|| drawer.size(id, role, paced));
                (size, Span::new(span.low, span.nearest(2 * size + 32)))
            }
        };
        let mut unknown = Unknown::scalar(&drawer.scope, id);
        // With `require any(t == 3)` and no such round so far, the last round must be one.
        let overdue = drawer.budgets(id).into_iter().filter(|(term, budget)| {
            budget.low == 1 && term.span(&drawer.scope.format.fields) == Span::new(0, 1)
        });
        unknown
            .rules
            .extend(overdue.map(|(term, _)| Rule::new(term)));
        let found = unknown.solve(start, span, usual, drawer.rng, |_| true);
        Ok(Value::Atom(found.unwrap_or(start)))
    }

    fn cut(&self, cutter: &mut Cutter<'_>, id: FieldId, old: &Value) -> Option<Value> {
        let (old, span) = (old.atom()?, cutter.scope.span(self));
        let value = match cutter.cut_on(|field| field == id) {
            Some(cut) => old - cut.count as Int,
            None if cutter.scope.format[id].role == Role::Plain => cutter.fitter(self)(old),
            None => span.nearest(old),
        };
        // A cut may break a requirement such as `k <= n` or `u != v`. Try the values close by, then
        // halves, and only then the solver.
        let unknown = Unknown::scalar(&cutter.scope, id);
        let halves = std::iter::successors(Some(value), |value| {
            Some(value / 2).filter(|half| half != value)
        });
        let mut nearby = [0, -1, 1, -2, 2]
            .into_iter()
            .map(|step| value + step)
            .chain(halves);
        let found = nearby
            .find(|value| span.contains(*value) && unknown.allows(*value))
            .or_else(|| {
                let span = Some(unknown.narrow(span)).filter(|span| !span.is_empty())?;
                let start = span.nearest(value);
                unknown.solve(
                    start,
                    span,
                    Span::new(span.low, start),
                    &mut Rng::new(0, 0),
                    |_| true,
                )
            });
        Some(Value::Atom(found.unwrap_or(value)))
    }

    fn boundary(&self, _: &Format) -> Option<Boundary<'_>> {
        Some(Boundary {
            starts_with: Box::new(|byte| self.may_start_with(byte)),
            continues_with: Box::new(|byte| self.may_continue_with(byte)),
        })
    }
}

/// The text of a `Kind::Literal`.
impl Type for String {
    fn read(&self, reader: &mut Reader<'_>, _: &Field) -> reader::Result<Value> {
        reader
            .scalar(&Domain::Word(vec![self.clone()]), &"the word")
            .map(Value::Atom)
    }

    fn write(&self, _: &Value, out: &mut Vec<u8>) {
        out.extend(self.bytes());
    }

    fn draw(&self, _: &mut Drawer<'_>, _: FieldId) -> draw::Result<Value> {
        Ok(Value::Atom(0))
    }

    fn cut(&self, _: &mut Cutter<'_>, _: FieldId, old: &Value) -> Option<Value> {
        Some(old.clone())
    }

    fn boundary(&self, _: &Format) -> Option<Boundary<'_>> {
        Some(Boundary {
            starts_with: Box::new(|byte| self.as_bytes()[0] == byte),
            continues_with: Box::new(|_| false),
        })
    }
}
