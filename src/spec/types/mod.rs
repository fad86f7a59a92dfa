//! The types that a field can have. Each file or folder holds one: how it is declared, read, written,
//! drawn and cut.
//!
//! A new type adds its data to `model::Kind`, a file here, a line each to `of` and `DECLARATIONS`, and
//! its reading to the exported validator.

mod cell;
pub mod counter;
mod graph;
mod grid;
mod row;
mod scalar;

use super::cutter::Cutter;
use super::draw::{self, Drawer};
use super::expr::Expr;
use super::model::{Check, Field, Format, Kind};
use super::reader::{self, Reader};
use super::syntax::{self, Parser, Token};
use super::value::{FieldId, Value};

pub trait Type {
    /// Reads one value, and checks all that the type itself promises.
    fn read(&self, reader: &mut Reader<'_>, field: &Field) -> reader::Result<Value>;

    /// Writes the value without the whitespace around it, unless it takes whole lines.
    fn write(&self, value: &Value, out: &mut Vec<u8>);

    /// Draws a random value that keeps all that the type itself promises.
    fn draw(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<Value>;

    /// The valid value nearest to the one that the drawer's guide suggests. On `None`, a random one is
    /// drawn instead.
    fn fit(&self, _drawer: &mut Drawer<'_>, _id: FieldId) -> Option<Value> {
        None
    }

    /// `old` without what the cuts remove, and fitted to its new sizes and bounds.
    fn cut(&self, cutter: &mut Cutter<'_>, id: FieldId, old: &Value) -> Option<Value>;

    /// Whether a value whose items were changed to meet requirements still keeps the type's own promises.
    fn survives_repair(&self, _value: &Value) -> bool {
        true
    }

    /// Whether only the end of the line shows where it ends.
    fn takes_rest_of_line(&self) -> bool {
        false
    }

    /// What decides whether `+` may join it to a neighbour without a space. `None` if it never may.
    fn boundary(&self, _format: &Format) -> Option<Boundary<'_>> {
        None
    }
}

/// The bytes that a value's text may start with, and those after it that would be read as more of it.
pub struct Boundary<'a> {
    pub starts_with: Box<dyn Fn(u8) -> bool + 'a>,
    pub continues_with: Box<dyn Fn(u8) -> bool + 'a>,
}

pub fn of(kind: &Kind) -> &dyn Type {
    match kind {
        Kind::Scalar(domain) => domain,
        Kind::Literal(word) => word,
        Kind::Row(row) => row,
        Kind::Grid(grid) => grid,
        Kind::Cell(cell) => cell,
        Kind::Graph(graph) => graph,
        Kind::Counter(assignment) => assignment,
        Kind::Repeat(_) | Kind::Either => unreachable!("a block is not a value of a line"),
    }
}

/// Parses the arguments of a type, after its `(`.
type Declare = fn(&mut Parser<'_>, &mut Declaration<'_>) -> syntax::Result<Kind>;

/// Every type but `int`, `real` and `word`: its name, the example that its errors show, and its parser.
const DECLARATIONS: [(&str, &str, Declare); 9] = [
    ("string", "string(n, \"a-z\")", row::declare::string),
    ("line", "line(int(1, 100), \"a-z\")", row::declare::line),
    ("list", "list(n, int(1, 100))", row::declare::list),
    ("permutation", "permutation(n)", row::declare::permutation),
    ("parents", "parents(n)", row::parents::declare),
    ("grid", "grid(rows, cols, \".#\")", grid::declare),
    ("cell", "cell(board, on = \".\", base = 1)", cell::declare),
    ("tree", "tree(n)", graph::tree),
    ("graph", "graph(n, m, connected, simple)", graph::graph),
];

/// The field that is being declared, and the requirements that its type implies.
pub struct Declaration<'a> {
    id: FieldId,
    name: &'a str,
    implied: Vec<Check>,
}

impl Declaration<'_> {
    fn imply(&mut self, condition: Expr, text: String) {
        self.implied.push(Check { condition, text });
    }
}

/// Parses the type after `name:`, and adds the field.
pub fn declare(parser: &mut Parser<'_>, name: &Token<'_>) -> syntax::Result<FieldId> {
    let mut field = Declaration {
        id: parser.next_id(),
        name: name.text,
        implied: Vec::new(),
    };
    let (written, domains) = (parser.tokens.peek().text, Parser::domain_names());
    let kind = match DECLARATIONS.iter().find(|(name, ..)| *name == written) {
        Some((_, example, declare)) => {
            parser.call(example, |parser| declare(parser, &mut field))?
        }
        None if domains.contains(&written) => Kind::Scalar(parser.domain()?),
        None => {
            let known: Vec<_> = domains
                .into_iter()
                .chain(DECLARATIONS.map(|(name, ..)| name))
                .collect();
            return Err(parser.tokens.unexpected("a type").suggest(written, &known));
        }
    };
    let id = parser.add(name.at.clone(), name.text.into(), kind)?;
    scalar::leave_room(parser, id);
    field
        .implied
        .into_iter()
        .try_for_each(|check| parser.attach(check.condition, &check.text, name.at.clone()))?;
    Ok(id)
}
