//! Translating an input description into a standalone C++ validator.
//!
//! It accepts just what `validate --strict` does. `runtime.hpp` reads each type; what is generated
//! here only calls it, line by line of the description.

use super::translate::Variant;
use super::{Convention, literal};
use crate::problem::Group;
use crate::spec::Format;
use crate::spec::model::{Domain, FieldId, Item, Kind, Until};

pub fn source(format: &Format, groups: &[Group], convention: Convention) -> String {
    let (valid, invalid) = convention.codes();
    format!(
        "// An input validator, written by disprove from the problem's description, which is at the end.\n\
         // It reads standard input. `--group NAME` adds that group's constraints.\n\
         const int VALID = {valid}, INVALID = {invalid};\n\n{}\n// ---- The description ----\n\n{}",
        include_str!("runtime.hpp"),
        reading(format, groups)
    )
}

/// The description's variables, and the function `read_input`.
pub(super) fn reading(format: &Format, groups: &[Group]) -> String {
    let mut writer = Writer {
        format,
        groups,
        out: String::new(),
        depth: 0,
    };
    writer.declarations();
    writer.out.push('\n');
    writer.block("void read_input()", |writer| writer.items(&format.body));
    writer.out
}

struct Writer<'a> {
    format: &'a Format,
    groups: &'a [Group],
    out: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn put(&mut self, line: impl AsRef<str>) {
        self.out += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.put(format!("{head} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.put("}");
    }

    fn plain(&self) -> Variant<'a> {
        Variant {
            format: self.format,
            group: None,
        }
    }

    fn variants(&self) -> Vec<Variant<'a>> {
        let of_group = |group: &'a Group| Variant {
            format: &group.format,
            group: Some((&group.name, self.format)),
        };
        [self.plain()]
            .into_iter()
            .chain(self.groups.iter().map(of_group))
            .collect()
    }

    /// Whether the scalar `id` has a value in every round of a repeat, which expressions can look back at.
    fn has_column(&self, id: FieldId) -> bool {
        matches!(self.format[id].kind, Kind::Scalar(_)) && self.format.repeat_of(id).is_some()
    }

    fn declarations(&mut self) {
        for id in self.format.ids() {
            let sort = match self.format[id].kind {
                Kind::Scalar(_) | Kind::Repeat(_) => "Num",
                Kind::Row(_) | Kind::Grid(_) | Kind::Graph(_) => "Items",
                Kind::Cell(_) => "Cell",
                Kind::Counter(_) if self.format.counters.contains(&id) => "Counter",
                Kind::Literal(_) | Kind::Counter(_) | Kind::Either => continue,
            };
            self.put(format!("{sort} {};", self.plain().variable(id)));
            if self.has_column(id) {
                self.put(format!("Items {};", self.plain().column(id)));
            }
        }
        for variant in self.variants() {
            for index in variant.own(|format| format.totals.len()) {
                self.put(format!("Num {};", variant.total(index)));
            }
            for index in variant.own(|format| format.keys.len()) {
                self.put(format!("Seen {};", variant.seen(index)));
            }
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(fields) => fields.iter().for_each(|id| self.field(*id)),
                Item::Repeat(id, body) => self.repeat(*id, body),
                Item::Either(id, branches) => self.either(*id, branches),
            }
        }
    }

    fn field(&mut self, id: FieldId) {
        let (field, plain) = (&self.format[id], self.plain());
        let is_joined = field.joins_previous || field.joins_next;
        if is_joined {
            self.put(format!(
                "join({}, {});",
                field.joins_previous, field.joins_next
            ));
        }
        self.put(plain.reading(id) + ";");
        if is_joined {
            self.put("join(false, false);");
        }
        if self.has_column(id) {
            self.put(format!(
                "{}.all.push_back({}.value);",
                plain.column(id),
                plain.variable(id)
            ));
        }
        self.remember(id);
        self.finish(id);
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) {
        let (format, plain) = (self.format, self.plain());
        let (repeat, name, round) = (
            format.repeat(id),
            literal(&format[id].name),
            plain.variable(id),
        );
        for inside in format
            .ids()
            .filter(|inside| format.repeat_of(*inside) == Some(id))
        {
            if self.has_column(inside) {
                self.put(format!("{} = Items();", plain.column(inside)));
            }
        }
        self.remember(id);
        let is_over = match &repeat.until {
            None => format!("{round}.value == rounds.most"),
            Some(Until::EndOfInput) => "position == input.size()".into(),
            Some(Until::EndOfLine) => format!("{round}.value > 0 && !at(\" \")"),
            Some(Until::Sentinel(words)) => format!(
                "take_sentinel({}, {})",
                literal(words.join(" ")),
                repeat.inline
            ),
        };
        self.put(format!("{round} = Num(0);"));
        let head = format!(
            "for (Lengths rounds = {}; next_round({name}, rounds, {round}, {is_over});)",
            plain.lengths(&name, &repeat.rounds)
        );
        self.block(&head, |writer| {
            writer.items(body);
            for variant in writer.variants() {
                for index in variant
                    .own(|format| format.keys.len())
                    .filter(|index| variant.format.keys[*index].repeat == id)
                {
                    let key = variant.key(&variant.format.keys[index].parts);
                    writer.put(format!("{}.end_round({key});", variant.seen(index)));
                }
            }
        });
        self.finish(id);
    }

    fn either(&mut self, id: FieldId, branches: &[Vec<Item>]) {
        self.remember(id);
        let openers = || self.format.openers(id);
        let words = self.plain().domain(&Domain::Word(
            openers().map(|opener| opener.name.clone()).collect(),
        ));
        let head = format!(
            "switch (branch({words}, {}, {}))",
            openers().any(|opener| opener.joins_next),
            openers().count() < branches.len()
        );
        self.block(&head, |writer| {
            for (index, branch) in branches.iter().enumerate() {
                writer.block(&format!("case {index}:"), |writer| {
                    writer.items(branch);
                    writer.put("break;");
                });
            }
        });
        self.finish(id);
    }

    /// Brings the sums and the keys up to date, now that `id` has a value or, as a block, begins.
    fn remember(&mut self, id: FieldId) {
        for variant in self.variants() {
            for index in variant.own(|format| format.totals.len()) {
                let total = &variant.format.totals[index];
                let name = variant.total(total.sum);
                if total.repeat == id {
                    self.put(format!("{name} = Num(0);"));
                } else if total.after == id {
                    self.put(format!("{name} = {name} + {};", variant.expr(&total.term)));
                }
            }
            for index in variant.own(|format| format.keys.len()) {
                let (key, name) = (&variant.format.keys[index], variant.seen(index));
                if key.repeat == id {
                    self.put(format!("{name} = Seen();"));
                } else if key.after == id {
                    self.put(format!("{name}.is_due = true;"));
                }
            }
        }
    }

    /// Checks the requirements on a field or a block that is complete, and reads any line feed after it.
    fn finish(&mut self, id: FieldId) {
        for variant in self.variants() {
            let guard = variant.group.map_or(String::new(), |(group, _)| {
                format!("if (group == {}) ", literal(group))
            });
            for check in &variant.format[id].checks[variant.own(|format| format[id].checks.len())] {
                self.put(format!(
                    "{guard}require({}, {});",
                    variant.expr(&check.condition),
                    literal(&check.text)
                ));
            }
        }
        if self.format[id].ends_line {
            self.put("end_line();");
        }
    }
}
