//! The problem package format of Kattis and the ICPC, in its three dialects.

mod data;

use serde_json::json;
use uuid::Uuid;

use crate::base::Result;
use crate::commands::export::contents::Contents;
use crate::commands::export::solutions::{Program, Unfiled, solutions};
use crate::commands::export::validator::{self, Convention};
use crate::commands::export::{Destination, License, Options, Package, checker, interactor};
use crate::compare::{Mode, Protocol, Rule, Tolerance};
use crate::exec::Source;
use crate::problem::package::PackageFormat;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Legacy,
    V2025,
    /// Legacy, with a time limit and without points.
    Domjudge,
}

pub fn lay_out(
    contents: &mut Contents<'_>,
    dialect: Dialect,
    destination: &Destination,
    options: &Options,
    package: &mut Package,
) -> Result<()> {
    if dialect == Dialect::Domjudge && std::mem::take(&mut contents.is_scored) {
        package.note("DOMjudge passes or fails a solution as a whole, so the groups and their points are left out");
    }
    if dialect != Dialect::Domjudge {
        if !destination
            .name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        {
            package.note(format!(
                "a package's name must be lower-case letters and digits: rename `{}`",
                destination.name
            ));
        }
        if !contents.tests.iter().any(|test| test.is_sample) {
            let shortest = contents
                .tests
                .iter_mut()
                .min_by_key(|test| test.input.len());
            shortest.expect("there is a case").is_sample = true;
            package
                .note("no case is named `sample`, so the shortest is shown to contestants as one");
        }
    }
    let mut layout = Layout {
        contents,
        dialect,
        package,
        flags: Vec::new(),
        has_checker: false,
    };
    layout.programs()?;
    layout.statement()?;
    layout.metadata(options);
    layout.data();
    Ok(())
}

struct Layout<'a> {
    contents: &'a Contents<'a>,
    dialect: Dialect,
    package: &'a mut Package,
    /// For the output validator.
    flags: Vec<String>,
    has_checker: bool,
}

impl Layout<'_> {
    fn is_legacy(&self) -> bool {
        self.dialect != Dialect::V2025
    }

    /// DOMjudge has no use for groups, but a validator's flags may depend on them.
    fn has_groups(&self) -> bool {
        let mut groups = self.contents.groups.iter();
        groups.any(|group| self.dialect != Dialect::Domjudge || group.validator_args.is_some())
    }

    fn programs(&mut self) -> Result<()> {
        let problem = self.contents.problem;
        for script in validator::input_validators(problem, Convention::Kattis, self.package)? {
            self.package.add_text(
                format!("input_validators/{}/{}", script.stem, script.name()),
                &script.text,
            );
        }
        self.solutions()?;
        self.has_checker = self.output_validator()?;
        if self.has_checker {
            self.flags = problem.flags.checker.clone();
            return Ok(());
        }
        self.flags = flags(problem.rule);
        if problem.rule.mode == Mode::Lines && self.contents.has_long_answers() {
            self.package
                .note("this judge compares tokens wherever the lines break, which is more lenient");
        }
        if !self.is_legacy() {
            let script = validator::answer_validator(&self.contents.tests)?;
            self.package
                .add_text(format!("answer_validators/{}", script.name()), &script.text);
        }
        Ok(())
    }

    fn solutions(&mut self) -> Result<()> {
        for filed in solutions(self.contents.problem, Unfiled::LeftOut, self.package)? {
            let folder = match filed.folder {
                "partially_accepted" if !self.is_legacy() || !self.contents.is_scored => "rejected",
                // The legacy format accepts a solution that wins any points.
                "wrong_answer" | "time_limit_exceeded" | "run_time_error" if self.rescored() => {
                    "rejected"
                }
                other => other,
            };
            let path = format!("submissions/{folder}/{}", filed.name);
            match filed.program {
                Program::Script(script) => self.package.add_text(path, &script.text),
                Program::Folder(from) => self.package.add_copy(&path, &from)?,
            }
        }
        for grader in &self.contents.problem.setup.graders {
            let name = grader.file_name().unwrap_or_default().to_string_lossy();
            let language = match grader.extension().and_then(|it| it.to_str()) {
                None => String::new(),
                Some("py") => "python3/".into(),
                Some("cc" | "h" | "hpp") => "cpp/".into(),
                Some(other) => format!("{other}/"),
            };
            self.package
                .add_copy(&format!("include/{language}{name}"), grader)?;
        }
        Ok(())
    }

    /// Whether solutions that were filed by their failures are about to be judged by their points.
    fn rescored(&self) -> bool {
        let from = self.contents.problem.package.as_ref().map(|it| it.format);
        self.is_legacy() && self.contents.is_scored && from != Some(PackageFormat::Kattis)
    }

    /// Adds the checker or the interactor, and says whether there is one.
    fn output_validator(&mut self) -> Result<bool> {
        let problem = self.contents.problem;
        let folder = if self.is_legacy() {
            "output_validators/checker"
        } else {
            "output_validator"
        };
        let own = problem.interactor.as_ref().or(problem.checker.as_ref());
        let script = match (own.map(|it| &it.source), problem.checker_protocol) {
            (Some(Source::File(path)), Protocol::Kattis) if path.is_dir() => {
                return self.package.add_copy(folder, path).map(|()| true);
            }
            (_, Protocol::Testlib) if problem.interactor.is_some() => {
                return interactor::add_as_kattis(problem, folder, self.package).map(|()| true);
            }
            _ if problem.interactor.is_some() => interactor::own(problem, Protocol::Kattis)?,
            (Some(_), _) => checker::adapted(problem, Protocol::Kattis, self.package)?,
            // The default output validator applies a tolerance to integers too.
            (None, _) => (problem.rule.exact_integers && problem.rule.tolerance.is_some())
                .then(|| checker::of_rule(problem.rule, Protocol::Kattis)),
        };
        if let Some(script) = &script {
            self.package
                .add_text(format!("{folder}/{}", script.name()), &script.text);
        }
        Ok(script.is_some())
    }

    fn statement(&mut self) -> Result<()> {
        let statement = &self.contents.statement;
        let folder = if self.is_legacy() {
            "problem_statement"
        } else {
            "statement"
        };
        let from = self
            .contents
            .problem
            .package
            .iter()
            .filter(|it| it.format.is_kattis());
        let mut own =
            from.flat_map(|it| ["problem_statement", "statement"].map(|name| it.root.join(name)));
        if let Some(own) = own.find(|it| it.is_dir()) {
            return self.package.add_copy(folder, &own);
        }
        statement.note_gaps(self.package);
        self.package
            .add_text(format!("{folder}/problem.en.tex"), &statement.tex());
        if self.dialect == Dialect::Domjudge {
            self.package.add_text("problem.html", &statement.html());
        }
        Ok(())
    }

    fn metadata(&mut self, options: &Options) {
        let (contents, problem) = (self.contents, self.contents.problem);
        let license = options.license.unwrap_or_default();
        let author = if problem.builtin().is_some() {
            "The disprove authors"
        } else {
            "The problem's author"
        };
        let owner = options.rights_owner.as_deref().unwrap_or(author);
        if options.license.is_none()
            && options.rights_owner.is_none()
            && problem.builtin().is_none()
        {
            self.package.note(format!("the license is `permission` and its owner \"{owner}\"; see --license and --rights-owner"));
        }
        // A problem keeps its identity when its data changes.
        let identity = format!("disprove:{}:{}", problem.name, contents.title);
        let longest = contents
            .tests
            .iter()
            .map(|test| test.answer.len())
            .max()
            .unwrap_or(0);
        let (legacy, seconds) = (self.is_legacy(), problem.time_limit.as_secs_f64());
        let manner = [
            (problem.interactor.is_some(), "interactive"),
            (problem.passes > 1, "multi-pass"),
        ];
        let manner = manner
            .into_iter()
            .filter_map(|(is_so, word)| is_so.then_some(word));
        let scoring = contents.is_scored.then_some("scoring").into_iter();
        let kinds: Vec<_> = scoring.chain(manner.clone().filter(|_| !legacy)).collect();
        let validation: Vec<_> = ["custom"].into_iter().chain(manner).collect();
        let stated_output = problem.output_limit.filter(|_| {
            problem
                .package
                .as_ref()
                .is_some_and(|it| it.format.is_kattis())
        });
        let metadata = json!({
            "problem_format_version": (!legacy).then_some("2025-09"),
            "type": if let [only] = kinds[..] { json!(only) } else { json!(kinds) },
            "name": contents.title,
            "uuid": Uuid::new_v5(&Uuid::NAMESPACE_URL, identity.as_bytes()).to_string(),
            "license": spelling(license),
            "rights_owner": (license != License::PublicDomain).then_some(owner),
            "limits": {
                "time_limit": (!legacy).then_some(seconds),
                // The limit must be a multiple of this, which is otherwise a second.
                "time_resolution": (!legacy && seconds.fract() != 0.0).then_some(seconds),
                "memory": contents.memory_mib(),
                // The usual 8 MiB must leave an answer as much room again.
                "output": (longest > 4 << 20).then(|| (2 * longest).div_ceil(1 << 20)).max(stated_output.map(|it| it.as_u64() >> 20)),
                "validation_passes": (problem.passes > 1).then_some(problem.passes),
            },
            "validation": (legacy && self.has_checker).then(|| validation.join(" ")),
            "validator_flags": (legacy && !self.flags.is_empty()).then(|| self.flags.join(" ")),
            "grading": { "show_test_data_groups": (legacy && contents.is_scored).then_some(true) },
        });
        self.package.add_yaml("problem.yaml", &metadata);
        match self.dialect {
            Dialect::Legacy => {
                self.package.add_text(".timelimit", &format!("{seconds}\n"));
                self.package.note(format!(
                    "this format has no time limit, and Kattis derives one from the accepted solution; {:?} is only in .timelimit",
                    problem.time_limit
                ));
            }
            Dialect::Domjudge => self
                .package
                .add_text("domjudge-problem.ini", &format!("timelimit = {seconds}\n")),
            Dialect::V2025 if contents.is_scored => self
                .package
                .note("BAPCtools refuses a problem with points; --pass-fail leaves them out"),
            Dialect::V2025 => {}
        }
    }
}

/// The default output validator ignores case and spacing unless it is told otherwise.
fn flags(rule: Rule) -> Vec<String> {
    let mut flags = Vec::new();
    flags.extend((!rule.ignore_case).then(|| "case_sensitive".into()));
    flags.extend((rule.mode == Mode::Exact).then(|| "space_change_sensitive".into()));
    let errors = match rule.tolerance {
        None => Vec::new(),
        Some(Tolerance { absolute, relative }) if absolute == relative => vec![("", absolute)],
        Some(Tolerance { absolute, relative }) => {
            vec![("absolute_", absolute), ("relative_", relative)]
        }
    };
    for (kind, error) in errors {
        flags.extend([format!("float_{kind}tolerance"), format!("{error:e}")]);
    }
    flags
}

fn spelling(license: License) -> &'static str {
    match license {
        License::Permission => "permission",
        License::Educational => "educational",
        License::CcBySa => "cc by-sa",
        License::CcBy => "cc by",
        License::Cc0 => "cc0",
        License::PublicDomain => "public domain",
        License::Unknown => "unknown",
    }
}
