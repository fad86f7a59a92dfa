//! Lines left over from local testing, which make a right program fail on a judge.

use std::path::Path;

use super::syntax::pattern;
use crate::base::text::escape_line;
use crate::exec::Setup;

/// A line that opens a file by name.
#[derive(Debug, PartialEq, Eq)]
pub struct Opening {
    pub line: usize,
    pub file: String,
    pub is_output: bool,
    /// It puts the file in the place of a standard stream.
    pub is_redirection: bool,
}

/// Those that a judge's build would reach. `code` has no comments.
pub fn openings(code: &str, is_judge_defined: bool) -> Vec<Opening> {
    let call = pattern(
        r#"(?:\b(?:freopen(?:_s)?|fopen|[oO]pen|readFileSync|createReadStream|read_to_string|File|FileInputStream|FileReader|FileWriter|FileOutputStream|Paths?\.(?:get|of))|\b[io]?fstream\s+\w+)\s*[({]\s*(?:&\w+\s*,\s*|__dirname\s*\+\s*)?r?["'`]([^"'`\n]+)["'`]"#,
    );
    let writes =
        pattern(r#"\bstdout\b|ofstream|Writer|OutputStream|setOut|,\s*["'][wa][bt+]*["']"#);
    let redirects = pattern(r"\bstdin\b|\bstdout\b|\bset(?:In|Out)\b");
    let mut conditions = Conditions::default();
    let mut found = Vec::new();
    // Languages without a preprocessor ask at run time, just before they open the file.
    let mut guarded = 0..0;
    for (index, line) in code.lines().enumerate() {
        conditions.follow(line, is_judge_defined);
        if is_judge_defined && line.contains("ONLINE_JUDGE") && !line.trim_start().starts_with('#')
        {
            guarded = index..index + 4;
        }
        if guarded.contains(&index) {
            continue;
        }
        let may_open =
            line.contains(['"', '\'', '`']) && !conditions.is_local() && !line.contains("/dev/");
        for statement in line.split(';').filter(|_| may_open) {
            let Some(call) = call.captures(statement) else {
                continue;
            };
            found.push(Opening {
                line: index + 1,
                file: call[1].to_owned(),
                is_output: writes.is_match(statement),
                is_redirection: redirects.is_match(statement),
            });
        }
    }
    found
}

/// What to tell the author about the first opening that `setup` does not provide for.
pub fn advice(source: &Path, openings: &[Opening], setup: &Setup) -> Option<String> {
    let is_supplied = |opening: &Opening| {
        [&setup.input_file, &setup.output_file]
            .into_iter()
            .flatten()
            .any(|name| opening.is_of(name))
    };
    let Opening {
        line,
        file,
        is_output,
        ..
    } = openings.iter().find(|it| !is_supplied(it))?;
    let (place, name) = (
        format!("{}:{line}", source.display()),
        file.trim_start_matches("./"),
    );
    Some(escape_line(
        if *is_output && Setup::output_name(name).is_ok() {
            let name = shlex::try_quote(name).unwrap_or_default();
            format!(
                "{place} writes to the file {file}, but only standard output is judged: remove that line, or pass --output-file {name}"
            )
        } else if *is_output {
            format!(
                "{place} writes to the file {file}, but only standard output is judged: remove that line"
            )
        } else if Setup::input_name(name).is_ok() {
            let name = shlex::try_quote(name).unwrap_or_default();
            format!(
                "{place} opens {file}, which a judge does not supply: remove that line, or pass --input-file {name}"
            )
        } else {
            format!(
                "{place} opens {file}, which a judge does not supply: remove that line, or use a plain name and pass it to --input-file"
            )
        },
    ))
}

pub fn void_main(source: &Path, code: &str) -> Option<String> {
    let line = 1 + code[..pattern(r"\bvoid\s+main\s*\(").find(code)?.start()]
        .matches('\n')
        .count();
    Some(escape_line(format!(
        "{}:{line} has `void main`, which leaves the exit code to chance: make it `int main`",
        source.display()
    )))
}

impl Opening {
    pub fn is_of(&self, name: &str) -> bool {
        self.file.trim_start_matches("./") == name.trim_start_matches("./")
    }
}

/// For each open `#if`, whether a judge takes its present branch, if that is known.
#[derive(Default)]
struct Conditions(Vec<Option<bool>>);

impl Conditions {
    fn follow(&mut self, line: &str, is_judge_defined: bool) {
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim) else {
            return;
        };
        if directive.starts_with("if") {
            let is_negated = directive.starts_with("ifndef") || directive.contains('!');
            // Any other macro is one that only the author defines.
            let names_judge = directive.contains("ONLINE_JUDGE") || directive.contains("BOJ");
            let is_plain = directive.contains("def") || names_judge || directive == "if 0";
            self.0
                .push(is_plain.then_some((names_judge && is_judge_defined) != is_negated));
        } else if directive.starts_with("endif") {
            self.0.pop();
        } else if let (true, Some(Some(is_taken))) =
            (directive.starts_with("else"), self.0.last_mut())
        {
            *is_taken = !*is_taken;
        }
    }

    fn is_local(&self) -> bool {
        self.0.contains(&Some(false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(code: &str, supplied: Option<&str>) -> String {
        let setup = Setup {
            input_file: supplied.map(Into::into),
            ..Setup::default()
        };
        advice(Path::new("a"), &openings(code, true), &setup).unwrap_or_default()
    }

    #[test]
    fn names_the_line_and_the_option() {
        for line in [
            r#"freopen("in.txt", "r", stdin);"#,
            r#"ifstream fin("in.txt");"#,
            "sys.stdin = open('in.txt')",
            "fs.readFileSync('./in.txt')",
            r#"System.setIn(new FileInputStream("in.txt"));"#,
        ] {
            let hint = said(&format!("\n{line}"), None);
            assert!(
                hint.starts_with("a:2 opens") && hint.ends_with("--input-file in.txt"),
                "{hint}"
            );
            assert_eq!(said(line, Some("in.txt")), "");
        }
        assert!(said(r#"freopen("o", "w", stdout);"#, None).ends_with("--output-file o"));
    }

    #[test]
    fn ignores_what_a_judge_would_not_reach() {
        assert_eq!(said("#ifndef ONLINE_JUDGE\nfopen(\"a\")\n#endif", None), "");
        assert_eq!(
            said("#ifdef ONLINE_JUDGE\n#else\nfopen(\"a\")\n#endif", None),
            ""
        );
        assert_eq!(
            said("if 'ONLINE_JUDGE' not in os.environ:\n  open('a')", None),
            ""
        );
        assert_eq!(said("readFileSync('/dev/stdin')", None), "");
        assert_ne!(said("#ifdef LOCAL\n#endif\nfopen(\"a\")", None), "");
    }
}
