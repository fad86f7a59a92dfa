//! Laying a TopCoder method's arguments out as the problem's input.

use std::collections::HashMap;

use crate::problem::Problem;
use crate::problem::cases::import::Literal;
use crate::spec::Format;
use crate::spec::expr::Expr;
use crate::spec::model::{FieldId, Item, Kind, Length, Separator};

/// The text is read back like any other, so its whitespace need not be exact.
/// Without a description, it is a value a line and each array after its length.
pub fn laid_out(problem: &Problem, arguments: &[Literal]) -> Result<String, String> {
    let (Some(format), Some(method)) = (&problem.format, &problem.method) else {
        return Ok(arguments.iter().map(Literal::flat).collect());
    };
    let parameters = &method.signature.parameters;
    if parameters.len() != arguments.len() {
        return Err(format!(
            "the method takes {} arguments, and this has {}",
            parameters.len(),
            arguments.len()
        ));
    }
    let mut texts = HashMap::new();
    for (parameter, argument) in parameters.iter().zip(arguments) {
        let kind = format.named(&parameter.field).map(|id| &format[id].kind);
        let mut size = |length: &Expr, value: usize| {
            if let Expr::Field(id) = length {
                texts
                    .entry(format[*id].name.as_str())
                    .or_insert_with(|| value.to_string());
            }
        };
        let text = match (argument, kind) {
            (Literal::Array(rows), Some(Kind::Grid(grid))) => {
                size(&grid.rows, rows.len());
                size(
                    &grid.cols,
                    rows.first().map_or(0, |row| items(row, grid.sep)),
                );
                rows.join("\n")
            }
            (_, Some(Kind::Row(row))) => {
                let text = match argument {
                    Literal::One(string) => string.clone(),
                    Literal::Array(list) => list.join(&match row.sep {
                        Separator::Newline => "\n".into(),
                        Separator::Mark(mark, _) => char::from(mark).to_string(),
                        Separator::None | Separator::Space => " ".into(),
                    }),
                };
                if let Length::Exact(length) = &row.length {
                    size(length, items(&text, row.sep));
                }
                text
            }
            (Literal::One(value), _) => value.clone(),
            (Literal::Array(_), _) => {
                return Err(format!("`{}` is one value, not an array", parameter.field));
            }
        };
        texts.insert(&parameter.field, text);
    }
    let line = |item: &Item| match item {
        Item::Line(fields) => {
            let texts: Result<Vec<_>, _> = fields
                .iter()
                .map(|id| text_of(format, *id, &texts))
                .collect();
            Ok(texts?.join(" ") + "\n")
        }
        Item::Repeat(..) | Item::Either(..) => {
            Err("a method's arguments cannot fill a repeat or a choice".to_owned())
        }
    };
    format.body.iter().map(line).collect()
}

fn items(text: &str, gap: Separator) -> usize {
    match gap {
        Separator::None => text.chars().count(),
        Separator::Space | Separator::Newline => text.split_whitespace().count(),
        Separator::Mark(mark, _) => text.split(char::from(mark)).count(),
    }
}

fn text_of(format: &Format, id: FieldId, texts: &HashMap<&str, String>) -> Result<String, String> {
    let name = &format[id].name;
    let given = |part: &str| {
        let text = texts.get(format!("{name}{part}").as_str());
        text.cloned()
            .ok_or_else(|| format!("no argument of the method gives `{name}{part}`"))
    };
    match &format[id].kind {
        Kind::Literal(word) => Ok(word.clone()),
        Kind::Counter(_) => Ok(String::new()),
        Kind::Cell(_) => Ok(format!("{} {}", given(".row")?, given(".col")?)),
        _ => given(""),
    }
}
