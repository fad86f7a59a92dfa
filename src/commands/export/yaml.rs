//! Writing YAML that judges read as we mean it.
//!
//! They read YAML 1.1, where `No`, `on` and `1_0` are not text. Rust's YAML crates write 1.2, and
//! leave those unquoted.

use serde_json::Value;

const NOT_TEXT: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// A document of `value`, without its null fields.
pub fn document(value: &Value) -> String {
    lines(value).into_iter().map(|line| line + "\n").collect()
}

fn lines(value: &Value) -> Vec<String> {
    let mut all = Vec::new();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(_, field)| !field.is_null()) {
                let inner = lines(field);
                if field.is_object() || field.is_array() {
                    all.extend((!inner.is_empty()).then(|| format!("{key}:")));
                    all.extend(inner.iter().map(|line| format!("  {line}")));
                } else {
                    all.push(format!("{key}: {}", inner[0]));
                }
            }
        }
        Value::Array(items) => {
            for (index, line) in items
                .iter()
                .flat_map(|item| lines(item).into_iter().enumerate())
            {
                all.push(format!("{} {line}", if index == 0 { '-' } else { ' ' }));
            }
        }
        Value::String(text) if is_plain(text) => all.push(text.clone()),
        // JSON's scalars are YAML's too.
        scalar => all.push(scalar.to_string()),
    }
    all
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b" _-./".contains(&byte))
        && !NOT_TEXT.contains(&text.to_ascii_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn quotes_whatever_a_judge_could_misread() {
        let value = json!({
            "name": "No", "gone": null, "empty": [],
            "cases": [{"in": "1_0", "out": "a.out"}, "a: #b"],
        });
        assert_eq!(
            super::document(&value),
            "name: \"No\"\ncases:\n  - in: \"1_0\"\n    out: a.out\n  - \"a: #b\"\n"
        );
    }
}
