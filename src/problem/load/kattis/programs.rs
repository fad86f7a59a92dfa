//! The validators, grader and included files of a Kattis package.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::settings::Constant;
use super::{Kind, METADATA, text};
use crate::base::{Context, Result};
use crate::exec::Source;
use crate::problem::load::folder::{
    Folder, children, has_extension, is_program, stem_of, write_once,
};
use crate::problem::package::cache_folder;
use crate::problem::{Invocation, Problem};

const INPUT_VALIDATORS: [&str; 2] = ["input_validators", "input_format_validators"];
const OUTPUT_VALIDATORS: [&str; 2] = ["output_validators", "output_validator"];

/// Sets the jury's programs, and gives the names of the input validators. One that takes no flags has none.
pub fn jury(
    folder: &mut Folder,
    kind: &Kind,
    is_legacy: bool,
    problem: &mut Problem,
) -> Result<Vec<Option<String>>> {
    let mut checkers = programs_in(&folder.programs.join(OUTPUT_VALIDATORS[0]))?;
    let single = folder.programs.join(OUTPUT_VALIDATORS[1]);
    checkers.extend(single.is_dir().then(|| innermost(single)).transpose()?);
    let checker = match checkers.as_slice() {
        [] if kind.is_interactive => {
            return Err(folder.mistake(METADATA, "the problem is interactive, but the package has no output validator to be its interactor"));
        }
        [] if kind.has_checker => {
            return Err(folder.mistake(
                METADATA,
                "it asks for a custom output validator, but the package has none",
            ));
        }
        [] => None,
        [unused, ..] if is_legacy && !kind.has_checker => {
            folder.add_fault(
                unused,
                "it is not used, as problem.yaml lacks `validation: custom`",
            );
            None
        }
        [only] => Some(Invocation::file(only)),
        [_, second, ..] => return Err(folder.unsupported(second, "a second output validator")),
    };
    match kind.is_interactive {
        true => problem.interactor = checker,
        false => problem.checker = checker,
    }
    let graders = programs_in(&folder.programs.join("graders"))?;
    folder.package.grader = graders.first().map(Invocation::file);
    if folder.path("static_validator").exists() {
        return Err(folder.unsupported("static_validator", "a static validator"));
    }
    if folder.path("answer_validators").exists() {
        folder.leave_unverified("answer_validators", "answer validators are not run");
    }
    problem.setup.graders = children(&folder.programs.join("include"))?;
    let names = input_validators(folder, problem)?;
    // Solutions get PyPy, as on Kattis. A validator is started once for each case, and PyPy starts slowly.
    for validator in &problem.validators {
        if let Source::File(path) = &validator.source
            && has_extension(path, &["py"])
        {
            problem
                .setup
                .programs
                .entry(path.clone())
                .or_default()
                .language = Some("python".into());
        }
    }
    Ok(names)
}

fn input_validators(folder: &mut Folder, problem: &mut Problem) -> Result<Vec<Option<String>>> {
    let mut names = Vec::new();
    for place in INPUT_VALIDATORS {
        for path in programs_in(&folder.programs.join(place))? {
            let is_script = has_extension(&path, &["ctd", "viva"]);
            let validator = if is_script {
                checktestdata(&path)
            } else {
                Some(Invocation::file(&path))
            };
            let Some(validator) = validator else {
                let cause = match has_extension(&path, &["ctd"]) {
                    true => "it is not run, as neither checktestdata nor pyctd is installed",
                    false => "VIVA validators are not run",
                };
                folder.leave_unverified(&path, cause);
                folder.package.lacks_validator = true;
                continue;
            };
            // A program is named for the file or folder directly in `input_validators`.
            let named = path
                .ancestors()
                .find(|it| it.parent().is_some_and(|it| it.ends_with(place)));
            names.push(named.filter(|_| !is_script).map(stem_of));
            problem.validators.push(validator);
        }
    }
    if problem.validators.is_empty() && !folder.package.lacks_validator {
        folder.add_fault(INPUT_VALIDATORS[0], "there is no input validator");
    }
    Ok(names)
}

fn checktestdata(script: &Path) -> Option<Invocation> {
    let mut tools = ["checktestdata", "pyctd"].into_iter();
    let tool = tools.find(|tool| which::which(tool).is_ok());
    let script = path::absolute(script)
        .ok()
        .filter(|it| has_extension(it, &["ctd"]))?;
    Some(Invocation {
        source: Source::Command(vec![tool?.into()]),
        args: vec![script.to_string_lossy().into_owned()],
    })
}

fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let programs = children(folder)?.into_iter().filter(|it| is_program(it));
    programs.map(innermost).collect()
}

/// A folder that holds nothing but one source file or folder stands for that.
fn innermost(path: PathBuf) -> Result<PathBuf> {
    match children(&path)?.as_slice() {
        [only] if is_program(only) && !(only.is_dir() && only.is_symlink()) => {
            innermost(only.clone())
        }
        _ => Ok(path),
    }
}

/// Each `{{name}}` of the package, with its value.
pub struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn of(constants: &BTreeMap<String, Constant>) -> Self {
        let mut replacements = Vec::new();
        for (name, constant) in constants {
            let variants = match constant {
                Value::Object(variants) => variants.clone(),
                scalar => [("value".to_owned(), scalar.clone())].into_iter().collect(),
            };
            for (variant, value) in variants {
                replacements.push((format!("{{{{{name}.{variant}}}}}"), text(&value)));
                replacements.extend(
                    (variant == "value").then(|| (format!("{{{{{name}}}}}"), text(&value))),
                );
            }
        }
        Self(replacements)
    }

    pub fn applied(&self, text: &str) -> String {
        let replace = |text: String, (from, to): &(String, String)| text.replace(from, to);
        self.0.iter().fold(text.to_owned(), replace)
    }

    /// `settings` as the text of a YAML file, with the constants in it replaced.
    pub fn applied_to(&self, settings: &Value) -> String {
        self.applied(&settings.to_string())
    }

    /// Copies the programs and the groups' settings to the cache, with the constants replaced.
    pub fn substitute(&self, folder: &mut Folder) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let copy = cache_folder(folder.fingerprint("constants", &[], &[]).as_bytes())?;
        let others = ["include", "submissions", "graders", "generators", "data"];
        for place in [&INPUT_VALIDATORS[..], &OUTPUT_VALIDATORS, &others].concat() {
            for entry in WalkDir::new(folder.path(place))
                .follow_links(true)
                .into_iter()
                .flatten()
            {
                let path = entry.path();
                let is_data = place == "data" || has_extension(path, &["in", "ans"]);
                if !path.is_file() || is_data && !has_extension(path, &["yaml"]) {
                    continue;
                }
                let mut content = fs::read(path).or_input(|| path.display())?;
                if let Ok(text) = str::from_utf8(&content) {
                    content = self.applied(text).into_bytes();
                }
                let target = copy.join(path.strip_prefix(folder.root()).unwrap_or(path));
                write_once(&target, &content)?;
                // A `build` or `run` script must stay executable.
                let permissions = fs::metadata(path)
                    .or_input(|| path.display())?
                    .permissions();
                fs::set_permissions(&target, permissions).or_judge(|| target.display())?;
            }
        }
        folder.programs = copy;
        Ok(())
    }
}
