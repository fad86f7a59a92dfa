//! Counters: `let size = 0`, `let seen[] = 0`, and changes such as `seen[x] += 1`.
//!
//! Each is a field without text. The scope makes the change when the field gets its value.

use super::Type;
use crate::spec::cutter::Cutter;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Assignment, Field, Kind};
use crate::spec::reader::{self, Reader};
use crate::spec::syntax::{self, ParseError, Parser};
use crate::spec::value::{FieldId, Value};

/// Parses a line that declares or changes a counter, if the next line is one.
pub fn declare(parser: &mut Parser<'_>) -> syntax::Result<Option<FieldId>> {
    let next = parser.tokens.peek().text;
    let (name, counter, keys, value) = if parser.tokens.at_keyword("let") {
        parser.tokens.take();
        let name = parser.new_name()?;
        let has_keys = parser.tokens.eat("[");
        if has_keys {
            parser.tokens.expect("]")?;
        }
        parser.tokens.expect("=")?;
        let (counter, value) = (parser.format.counters.len(), parser.bound()?);
        parser.format.counters.push(parser.next_id());
        parser.key_counts.push((!has_keys).then_some(0));
        (name, counter, None, value)
    } else if let Some(counter) = parser
        .find_counter(next)
        .filter(|_| parser.tokens.at_keyword(next))
    {
        let name = parser.tokens.take();
        let keys = parser.keys(counter, name.at.clone())?;
        let current = Expr::Counter(counter, keys.clone());
        if !current.fields().into_iter().all(|id| parser.is_visible(id)) {
            return Err(ParseError::new(
                parser.tokens.since(name.at.start),
                "a key belongs to a block that has ended",
            ));
        }
        let value = match () {
            () if parser.tokens.eat("+=") => Op::Add.of(current, parser.bound()?),
            () if parser.tokens.eat("-=") => Op::Subtract.of(current, parser.bound()?),
            () if parser.tokens.eat("=") => parser.bound()?,
            () => return Err(parser.tokens.unexpected("`=`, `+=` or `-=`")),
        };
        (name, counter, Some(keys), value)
    } else {
        return Ok(None);
    };
    let kind = Kind::Counter(Assignment {
        counter,
        keys,
        value,
    });
    parser.add(name.at, name.text.into(), kind).map(Some)
}

impl Type for Assignment {
    fn read(&self, _: &mut Reader<'_>, _: &Field) -> reader::Result<Value> {
        Ok(Value::Atom(0))
    }

    fn write(&self, _: &Value, _: &mut Vec<u8>) {}

    fn draw(&self, _: &mut Drawer<'_>, _: FieldId) -> draw::Result<Value> {
        Ok(Value::Atom(0))
    }

    fn cut(&self, _: &mut Cutter<'_>, _: FieldId, old: &Value) -> Option<Value> {
        Some(old.clone())
    }
}
