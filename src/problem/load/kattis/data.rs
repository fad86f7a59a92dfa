//! The `data` folder of a Kattis package: its cases, their flags and their groups.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::generators::{self, Plan};
use super::groups::Rules;
use super::settings::{GroupSettings, Metadata};
use super::{Kind, words};
use crate::base::{Result, units};
use crate::compare::{Mode, Rule, Tolerance};
use crate::problem::Problem;
use crate::problem::cases::{Case, CaseFlags, Content};
use crate::problem::load::folder::{Folder, Supply, children, has_extension, name_of, stem_of};
use crate::problem::package::{Maker, PackageFormat, SelfTest};
use crate::problem::scoring::{Member, Scoring, TestGroup};

/// A link to a folder above itself would otherwise be followed for ever.
const MAX_DEPTH: usize = 16;

struct Reader<'a> {
    folder: &'a mut Folder,
    metadata: &'a Metadata,
    /// For each input validator that takes flags, its name.
    validators: &'a [Option<String>],
    has_checker: bool,
    needs_answers: bool,
    is_modern: bool,
    /// The cases so far, by the files that they are links to.
    linked: HashMap<[PathBuf; 2], usize>,
    /// What stands in for the package's `data` folder, if its tests are generated.
    plan: Option<Plan>,
}

pub fn has_secret_cases(folder: &Folder) -> bool {
    let walk = WalkDir::new(folder.path("data/secret")).follow_links(true);
    (walk.into_iter().flatten()).any(|it| has_extension(it.path(), &["in"]))
}

pub fn load(
    folder: &mut Folder,
    metadata: &Metadata,
    kind: &Kind,
    validators: &[Option<String>],
    plan: Option<Plan>,
    problem: &mut Problem,
) -> Result<()> {
    let mut reader = Reader {
        has_checker: problem.checker.is_some() || problem.interactor.is_some(),
        needs_answers: !kind.is_interactive,
        is_modern: folder.package.format == PackageFormat::Kattis2025,
        linked: HashMap::new(),
        plan,
        folder,
        metadata,
        validators,
    };
    let (settings, _) = reader.settings("", &GroupSettings::default())?;
    let mut members = Vec::new();
    for name in ["sample", "secret"] {
        members.extend(reader.members_of(name, &settings)?);
    }
    let has_secret = |member: &Member| matches!(member, Member::Group(it) if it.name == "secret");
    if !members.iter().any(has_secret) {
        (reader.folder).add_fault("data/secret", "there are no secret cases");
    }
    let root = reader.group("", &settings, members)?;
    for (name, gives_output, must_pass) in [
        ("invalid_input", false, false),
        ("invalid_output", true, false),
        ("valid_output", true, true),
    ] {
        reader.self_tests(name, &settings, gives_output, must_pass)?;
    }
    let package = &mut folder.package;
    package.scoring = Scoring {
        root,
        has_points: kind.is_scored,
        minimises: metadata.grading.objective.as_deref() == Some("min"),
        grader: None,
    };
    // The last case's rule is the problem's, and only a case with another keeps its own.
    problem.rule = package
        .cases
        .last()
        .and_then(|case| case.flags.rule)
        .unwrap_or_default();
    for case in &mut package.cases {
        case.flags.rule = case.flags.rule.filter(|rule| *rule != problem.rule);
    }
    Ok(())
}

impl Reader<'_> {
    fn place(&self, name: &str) -> PathBuf {
        let planned = self.plan.as_ref().map(|plan| plan.data.clone());
        planned
            .unwrap_or_else(|| self.folder.path("data"))
            .join(name)
    }

    fn makers(&self, input: &Path) -> Option<&[Option<Maker>; 2]> {
        self.plan.as_ref()?.makers.get(input)
    }

    fn group(
        &self,
        name: &str,
        settings: &GroupSettings,
        members: Vec<Member>,
    ) -> Result<TestGroup> {
        let (folder, metadata) = (&*self.folder, self.metadata);
        Rules { folder, metadata }.group(name, settings, members)
    }

    /// The settings of the folder `name`, and whether it has a file of them.
    fn settings(&self, name: &str, parent: &GroupSettings) -> Result<(GroupSettings, bool)> {
        let place = match self.plan {
            Some(_) => self.place(name),
            None => self.folder.programs.join("data").join(name),
        };
        let files = ["test_group.yaml", "testdata.yaml"].map(|file| place.join(file));
        match files.iter().find(|file| file.exists()) {
            Some(file) => Ok((self.read_settings(file, parent)?, true)),
            None => Ok((GroupSettings::default().inheriting(parent), false)),
        }
    }

    fn read_settings(&self, file: &Path, parent: &GroupSettings) -> Result<GroupSettings> {
        let settings: GroupSettings = self.folder.yaml(file)?;
        if !words(&settings.args).is_empty() {
            return Err(self
                .folder
                .unsupported(file, "`args`, for the solution's command line,"));
        }
        Ok(settings.inheriting(parent))
    }

    /// What the folder `name` adds to the group around it: itself as a group, or else its cases.
    fn members_of(&mut self, name: &str, parent: &GroupSettings) -> Result<Vec<Member>> {
        let (place, depth) = (self.place(name), name.matches('/').count());
        if depth > MAX_DEPTH {
            return Err(self
                .folder
                .mistake(place, format!("folders nest more than {MAX_DEPTH} deep")));
        }
        let (settings, has_file) = self.settings(name, parent)?;
        let mut members = Vec::new();
        for path in children(&place)? {
            if path.is_dir() && has_extension(&path, &["files"]) {
                return Err(self
                    .folder
                    .unsupported(path, "a folder of files for one case"));
            } else if path.is_dir() {
                members.extend(self.members_of(&format!("{name}/{}", name_of(&path)), &settings)?);
            } else if has_extension(&path, &["in"]) {
                let case = self.case(name, &path, &settings)?;
                if case.answer.is_none() && self.needs_answers && self.plan.is_none() {
                    self.folder.add_fault(&path, "it has no .ans file");
                }
                let group_flags = self.folder.package.group_flags.entry(name.into());
                group_flags.or_insert_with(|| case.flags.clone());
                members.push(Member::Case(self.add(case, &path), 0.0));
            } else if has_extension(&path, &["ans"]) && !path.with_extension("in").exists() {
                self.folder.add_fault(&path, "it has no .in file");
            }
        }
        let is_group =
            !self.is_modern || depth == 0 || has_file && depth == 1 && name.starts_with("secret/");
        if members.is_empty() || !is_group {
            return Ok(members);
        }
        Ok(vec![Member::Group(self.group(name, &settings, members)?)])
    }

    fn case(&self, group: &str, input: &Path, settings: &GroupSettings) -> Result<Case> {
        let own = input.with_extension("yaml");
        let settings = &self.read_settings(&own, settings)?;
        let given = settings.output_validator_args.as_ref().map(words);
        let checker = [
            words(&self.metadata.validator_flags),
            given.unwrap_or_default(),
        ]
        .concat();
        let for_validator = |name: &Option<String>| match (&settings.input_validator_args, name) {
            (Some(Value::Object(by_name)), Some(name)) => {
                by_name.get(name).map(words).unwrap_or_default()
            }
            (Some(args), Some(_)) => words(args),
            _ => Vec::new(),
        };
        let mut flags = CaseFlags {
            validators: self.validators.iter().map(for_validator).collect(),
            ..CaseFlags::default()
        };
        if self.has_checker {
            flags.checker = checker;
        } else {
            let mistake = |cause| {
                let whose =
                    "in the output validator's flags, from problem.yaml or the case's group";
                self.folder.mistake(input, format!("{whose}, {cause}"))
            };
            flags.rule = Some(rule(&checker).map_err(mistake)?);
        }
        let answer = input.with_extension("ans");
        Ok(Case {
            name: format!("{group}/{}", stem_of(input)),
            input: Content::File(input.to_owned()),
            answer: answer.exists().then_some(Content::File(answer)),
            flags,
        })
    }

    /// Adds a case and gives its name. Groups often share a case through links, and it is then run
    /// once, under its first name. It must still be valid under the flags of each group.
    fn add(&mut self, case: Case, input: &Path) -> String {
        if let Some([generator, solver]) = self
            .makers(input)
            .filter(|it| it.iter().any(Option::is_some))
        {
            let input = generator
                .clone()
                .map_or(Supply::Stored(input.into()), Supply::Made);
            let stored = case.answer.as_ref().and_then(Content::path);
            let stored = stored.map(|path| Supply::Stored(path.into()));
            let answer = solver.clone().map(Supply::Made).or(stored);
            (self.folder).add_case(case.name.clone(), input, answer, case.flags);
            return case.name;
        }
        let package = &mut self.folder.package;
        let real = |content: &Content| content.path()?.canonicalize().ok();
        let files = real(&case.input).zip(case.answer.as_ref().and_then(real));
        // In 2025-09, expectations name the cases of each group.
        if let Some(files) = files.filter(|_| !self.is_modern) {
            let index = *self
                .linked
                .entry(files.into())
                .or_insert(package.cases.len());
            if let Some(first) = package.cases.get(index)
                && (&first.flags.checker, first.flags.rule)
                    == (&case.flags.checker, case.flags.rule)
            {
                let is_new = first.flags.validators != case.flags.validators;
                package.self_tests.extend(is_new.then_some(SelfTest {
                    case,
                    output: None,
                    must_pass: true,
                }));
                return first.name.clone();
            }
        }
        let name = case.name.clone();
        package.cases.push(case);
        name
    }

    fn self_tests(
        &mut self,
        name: &str,
        parent: &GroupSettings,
        gives_output: bool,
        must_pass: bool,
    ) -> Result<()> {
        let (settings, _) = self.settings(name, parent)?;
        for path in children(&self.place(name))? {
            if path.is_dir() && name.matches('/').count() < MAX_DEPTH {
                self.self_tests(
                    &format!("{name}/{}", name_of(&path)),
                    &settings,
                    gives_output,
                    must_pass,
                )?;
            } else if self.makers(&path).is_some_and(|it| it[0].is_some()) {
                let what = format!("the generated test {name}/{} is not run", stem_of(&path));
                self.folder.leave_unverified(generators::FILE, what);
            } else if has_extension(&path, &["in"]) {
                let test = SelfTest {
                    case: self.case(name, &path, &settings)?,
                    output: gives_output.then(|| path.with_extension("out")),
                    must_pass,
                };
                self.folder.package.self_tests.push(test);
            }
        }
        Ok(())
    }
}

/// How the default output validator compares under `flags`.
fn rule(flags: &[String]) -> Result<Rule, String> {
    let mut rule = Rule {
        mode: Mode::Tokens,
        ignore_case: true,
        ..Rule::default()
    };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut error = || {
            let given = units::tolerance(flags.next().unwrap_or_default());
            given.map_err(|cause| format!("after the flag `{flag}`: {cause}"))
        };
        match flag {
            "case_sensitive" => rule.ignore_case = false,
            "space_change_sensitive" => rule.mode = Mode::Exact,
            "float_tolerance" => rule.tolerance = Some(Tolerance::either(error()?)),
            "float_absolute_tolerance" => {
                rule.tolerance.get_or_insert_default().absolute = error()?
            }
            "float_relative_tolerance" => {
                rule.tolerance.get_or_insert_default().relative = error()?
            }
            other => {
                return Err(format!(
                    "the default output validator has no flag `{other}`"
                ));
            }
        }
    }
    Ok(rule)
}
