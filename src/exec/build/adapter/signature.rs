//! The declaration of a TopCoder method.

use std::str::FromStr;

use regex_lite::Regex;

/// A TopCoder method: `int MazeMaker.longestPath(String[] maze, int start.row, int[] move_row)`.
///
/// Each parameter is named for the field of the input description that supplies it. An adapter
/// reads one value a line; an array is its length and then its items; strings are unquoted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub class: String,
    pub method: String,
    pub returns: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub field: String,
    pub kind: Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    One(Scalar),
    Array(Scalar),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int,
    Long,
    Double,
    String,
}

impl FromStr for Signature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let whole =
            Regex::new(r"^\s*(\S.*?)\s+([A-Za-z_]\w*)\.([A-Za-z_]\w*)\s*\(([^()]*)\)\s*;?\s*$");
        let parts = whole.expect("a valid pattern").captures(text).ok_or(
            "expected a method such as `int MazeMaker.longestPath(String[] maze, int start.row)`",
        )?;
        let list = Some(parts[4].trim()).filter(|list| !list.is_empty());
        let parameters = list
            .into_iter()
            .flat_map(|list| list.split(','))
            .map(|parameter| {
                let parameter = parameter.trim();
                let (kind, field) = parameter
                    .rsplit_once(char::is_whitespace)
                    .ok_or_else(|| format!("expected a type and a field, found {parameter:?}"))?;
                Ok(Parameter {
                    field: field.into(),
                    kind: kind.parse()?,
                })
            });
        Ok(Self {
            class: parts[2].into(),
            method: parts[3].into(),
            returns: parts[1].parse()?,
            parameters: parameters.collect::<Result<_, String>>()?,
        })
    }
}

impl FromStr for Type {
    type Err = String;

    /// Takes Java's spelling or C++'s, as a statement shows either.
    fn from_str(text: &str) -> Result<Self, String> {
        let compact: String = text.split_whitespace().collect();
        let item = compact
            .strip_suffix("[]")
            .or_else(|| compact.strip_prefix("vector<")?.strip_suffix('>'));
        let scalar = match item.unwrap_or(&compact) {
            "int" => Scalar::Int,
            "long" | "longlong" => Scalar::Long,
            "double" => Scalar::Double,
            "String" | "string" => Scalar::String,
            _ => {
                return Err(format!(
                    "unknown type {text:?}: expected int, long, double or String, or an array of one"
                ));
            }
        };
        Ok(if item.is_some() {
            Self::Array(scalar)
        } else {
            Self::One(scalar)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_spellings() {
        let java: Signature = "long[] A.f(String[] maze, int start.row)".parse().unwrap();
        let cpp = "vector <long long> A.f(vector<string> maze, int start.row);".parse();
        assert_eq!(cpp.as_ref(), Ok(&java));
        assert_eq!(java.returns, Type::Array(Scalar::Long));
        assert_eq!(java.parameters[1].field, "start.row");
    }

    #[test]
    fn says_what_is_wrong() {
        let error = |text: &str| text.parse::<Signature>().unwrap_err();
        assert!(error("int f(int a)").starts_with("expected a method"));
        assert!(error("int A.f(int a,)").starts_with("expected a type and a field"));
        assert!(error("int A.f(int[][] a)").starts_with("unknown type \"int[][]\""));
    }
}
