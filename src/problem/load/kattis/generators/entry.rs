//! What BAPCtools makes of the entries of `generators.yaml`: their kinds, order, names and seeds.

use serde_json::{Map, Value};
use sha2::{Digest, Sha512};

/// The most cases that one `count` makes, and the most `retries`.
pub const MAX_COUNT: usize = 100;
/// An entry with one of these is a case, and any other is a folder. `input` is the old `generate`.
const CASE_KEYS: &str = "generate input copy count match in ans out yaml interaction hint desc \
    in.statement ans.statement in.download ans.download";
const INHERITED_KEYS: &str = "solution random_salt retries visualizer";

/// Whether a case may have this key.
pub fn is_known(key: &str) -> bool {
    is_listed(key, CASE_KEYS) || is_listed(key, INHERITED_KEYS)
}

fn is_listed(key: &str, keys: &str) -> bool {
    keys.split_whitespace().any(|it| it == key)
}

pub fn is_case(entry: &Value) -> bool {
    let has_case_key = |keys: &Map<_, _>| keys.keys().any(|it: &String| is_listed(it, CASE_KEYS));
    entry.as_object().is_none_or(has_case_key)
}

/// The keys and values under `data`, in the order that they are numbered in.
pub fn entries(group: &Value) -> Vec<(&str, &Value)> {
    let data = &group["data"];
    let maps = data
        .as_array()
        .map_or(std::slice::from_ref(data), Vec::as_slice);
    let all = maps.iter().filter_map(Value::as_object).flatten();
    let mut all: Vec<_> = all.map(|(key, entry)| (key.as_str(), entry)).collect();
    if data.is_object() {
        // At the top, what others include comes first.
        all.sort_by_key(|(key, _)| {
            let top = ["sample", "secret", "invalid_output", "invalid_answer"];
            let is_top = data.get("sample").or(data.get("secret")).is_some();
            (
                top.iter().take_while(|it| is_top && *it != key).count(),
                *key,
            )
        });
    }
    all
}

pub fn numbered_cases(group: &Value) -> usize {
    let count = |(_, entry): (&str, &Value)| match is_case(entry) {
        true if group["data"].is_array() => counts(entry).map_or(1, |it| it.len()),
        true => 0,
        false => numbered_cases(entry),
    };
    entries(group).into_iter().map(count).sum()
}

/// The values of `{count}`, one for each case that `entry` makes. Nothing if `count` is malformed.
pub fn counts(entry: &Value) -> Option<Vec<i64>> {
    let range = |low: i64, high: i64| (low..=high).take(MAX_COUNT + 1).collect();
    let counts: Vec<_> = match &entry["count"] {
        Value::Null => vec![1],
        Value::Array(items) => items.iter().map(Value::as_i64).collect::<Option<_>>()?,
        Value::String(ends) => {
            let (low, high) = ends.split_once("..=")?;
            range(low.parse().ok()?, high.parse().ok()?)
        }
        number => range(1, number.as_i64()?),
    };
    (1..=MAX_COUNT).contains(&counts.len()).then_some(counts)
}

/// The value of `{seed}`: the SHA-512 of the salted command, modulo 2³¹.
pub fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let index = match count {
        1 => String::new(),
        _ => format!(":{}", i128::from(count) - 1),
    };
    let hash = Sha512::digest(format!("{salt}{index}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % (1 << 31)
}

pub fn numbered(number: usize, width: usize, key: &str) -> String {
    match key {
        "" => format!("{number:0width$}"),
        _ => format!("{number:0width$}-{key}"),
    }
}
