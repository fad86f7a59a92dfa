//! What a Java source must be called, and which of its classes to start.

use tree_sitter::{Node, Parser};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Classes {
    /// The file must be named for this class.
    pub public: Option<String>,
    /// As the `java` command takes it.
    pub main: String,
}

impl Classes {
    pub fn of(source: &str) -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_java::LANGUAGE.into())
            .expect("a grammar of this version");
        let tree = parser
            .parse(source, None)
            .expect("a parser with a language");
        let text = |node: Node<'_>| &source[node.byte_range()];
        let name = |node: Node<'_>| node.child_by_field_name("name").map_or("", text);
        let has = |node: Node<'_>, modifier: &str| {
            let modifiers = children(node)
                .into_iter()
                .filter(|it| it.kind() == "modifiers");
            modifiers.flat_map(children).any(|it| it.kind() == modifier)
        };

        let top = children(tree.root_node());
        let package = top
            .iter()
            .find(|node| node.kind() == "package_declaration")
            .and_then(|node| {
                children(*node)
                    .into_iter()
                    .find(|part| part.kind().ends_with("identifier"))
            });
        let types = top.iter().copied().filter(|node| is_type(*node));
        let public = types.clone().find(|node| has(*node, "public")).map(name);

        let mut mains = Vec::new();
        let mut open: Vec<_> = types.map(|node| (name(node).to_owned(), node)).collect();
        while let Some((class, node)) = open.pop() {
            let members = node
                .child_by_field_name("body")
                .map(children)
                .unwrap_or_default();
            for member in members {
                if is_type(member) {
                    open.push((format!("{class}${}", name(member)), member));
                } else if member.kind() == "method_declaration" && name(member) == "main" {
                    let takes_words = member
                        .child_by_field_name("parameters")
                        .is_some_and(|it| text(it).contains("String"));
                    let is_usual = has(member, "static") && takes_words;
                    // A judge starts `Main`. Failing that, the public class is the likeliest.
                    let rank = (
                        !is_usual,
                        class != "Main",
                        Some(&*class) != public,
                        member.start_byte(),
                    );
                    mains.push((rank, class.clone()));
                }
            }
        }
        let main = mains.into_iter().min().map(|(_, class)| class);
        let main = main.unwrap_or_else(|| public.unwrap_or("Main").to_owned());
        Self {
            public: public.map(str::to_owned),
            main: package.map_or(main.clone(), |package| {
                format!(
                    "{}.{main}",
                    text(package).split_whitespace().collect::<String>()
                )
            }),
        }
    }
}

fn is_type(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
    )
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

#[cfg(test)]
mod tests {
    use super::Classes;

    #[test]
    fn finds_the_class_with_main() {
        let classes = Classes::of(
            "package a.b; // public class No {\n public final class 풀이 { void main() {}\
             static class In { public static void main(String... a) {} } }",
        );
        assert_eq!(classes.public.unwrap(), "풀이");
        assert_eq!(classes.main, "a.b.풀이$In");
    }
}
