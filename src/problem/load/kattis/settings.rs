//! The YAML files of a Kattis package, with the keys of every version. Any other key is refused.
//!
//! A key whose name starts with an underscore here has no bearing on judging.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

type Ignored = Option<IgnoredAny>;

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Metadata {
    pub problem_format_version: Option<String>,
    #[serde(rename = "type")]
    pub kind: Value,
    pub name: Value,
    pub validation: Value,
    pub validator_flags: Value,
    #[serde(deserialize_with = "or_default")]
    pub limits: Limits,
    #[serde(alias = "scoring", deserialize_with = "or_default")]
    pub grading: Grading,
    pub languages: Value,
    #[serde(deserialize_with = "or_default")]
    pub constants: BTreeMap<String, Constant>,
    /// BAPCtools' own key. If false, an answer is only a hint for the checker.
    pub ans_is_output: Option<bool>,
    #[serde(rename = "verified")]
    _verified: Ignored,
    #[serde(rename = "comment")]
    _comment: Ignored,
    #[serde(rename = "uuid")]
    _uuid: Ignored,
    #[serde(rename = "version")]
    _version: Ignored,
    #[serde(rename = "author")]
    _author: Ignored,
    #[serde(rename = "credits")]
    _credits: Ignored,
    #[serde(rename = "source")]
    _source: Ignored,
    #[serde(rename = "source_url")]
    _source_url: Ignored,
    #[serde(rename = "license")]
    _license: Ignored,
    #[serde(rename = "rights_owner")]
    _rights_owner: Ignored,
    #[serde(rename = "embargo_until")]
    _embargo_until: Ignored,
    #[serde(rename = "keywords")]
    _keywords: Ignored,
    /// A solution may always write in its own scratch folder.
    #[serde(rename = "allow_file_writing")]
    _allow_file_writing: Ignored,
}

/// A value, or its variants by name.
pub type Constant = Value;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub time_limit: Option<f64>,
    pub time_resolution: Option<f64>,
    pub time_multiplier: Option<f64>,
    pub time_safety_margin: Option<f64>,
    #[serde(deserialize_with = "or_default")]
    pub time_multipliers: Multipliers,
    pub memory: Option<f64>,
    pub output: Option<f64>,
    pub code: Option<f64>,
    pub validation_passes: Option<u32>,
    // The rest are the least resources that a judge must give to compilers and validators.
    #[serde(rename = "compilation_time")]
    _compilation_time: Ignored,
    #[serde(rename = "compilation_memory")]
    _compilation_memory: Ignored,
    #[serde(rename = "validation_time")]
    _validation_time: Ignored,
    #[serde(rename = "validation_memory")]
    _validation_memory: Ignored,
    #[serde(rename = "generator_time")]
    _generator_time: Ignored,
    #[serde(rename = "visualizer_time")]
    _visualizer_time: Ignored,
    #[serde(rename = "validation_output")]
    _validation_output: Ignored,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Multipliers {
    pub ac_to_time_limit: Option<f64>,
    pub time_limit_to_tle: Option<f64>,
}

/// The last four keys are older than the legacy format, and override those of every group.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grading {
    pub objective: Option<String>,
    #[serde(rename = "show_test_data_groups")]
    _show_test_data_groups: Ignored,
    pub on_reject: Option<String>,
    pub accept_score: Option<Value>,
    pub reject_score: Option<Value>,
    pub range: Option<Value>,
}

/// `testdata.yaml`, `test_group.yaml`, or the YAML file of one case.
#[derive(Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Value>,
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Value>,
    pub accept_score: Option<Value>,
    pub reject_score: Option<Value>,
    pub range: Option<Value>,
    pub max_score: Option<Value>,
    pub score_aggregation: Option<String>,
    pub require_pass: Value,
    pub args: Value,
    #[serde(rename = "answer_validator_args")]
    _answer_validator_args: Ignored,
    #[serde(rename = "input_visualizer_args")]
    _input_visualizer_args: Ignored,
    #[serde(rename = "output_visualizer_args")]
    _output_visualizer_args: Ignored,
    #[serde(rename = "full_feedback")]
    _full_feedback: Ignored,
    #[serde(rename = "hint")]
    _hint: Ignored,
    #[serde(rename = "description")]
    _description: Ignored,
}

impl GroupSettings {
    /// With each key that it lacks taken from `parent`. The scoring keys of 2025-09 are not inherited.
    pub fn inheriting(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range.or(parent.range),
            ..self
        }
    }
}

/// Any YAML. Unlike a [`Value`] it allows the key `~`, which stands for an empty name.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Yaml {
    List(Vec<Yaml>),
    Map(BTreeMap<Option<Key>, Yaml>),
    Scalar(Value),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(untagged)]
pub enum Key {
    Text(String),
    Number(i64),
}

impl Yaml {
    pub fn into_value(self) -> Value {
        let name = |key| match key {
            Some(Key::Text(text)) => text,
            Some(Key::Number(number)) => number.to_string(),
            None => String::new(),
        };
        match self {
            Self::List(items) => items.into_iter().map(Self::into_value).collect(),
            Self::Map(map) => map
                .into_iter()
                .map(|(key, it)| (name(key), it.into_value()))
                .collect(),
            Self::Scalar(value) => value,
        }
    }
}

/// A key with nothing after it means the defaults.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
