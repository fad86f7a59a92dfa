//! BAPCtools' `generators/generators.yaml`, for a package that leaves its test data out.
//!
//! The file is turned into a `data` folder in the cache, which is then read like any other. A file
//! that a program has to make is only planned here, and an empty input holds its place.

mod entry;

use std::collections::HashMap;
use std::fs;
use std::ops::RangeFrom;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde_json::{Map, Value, json};

use super::programs::Constants;
use super::settings::Yaml;
use super::{text, words};
use crate::base::{Context, Error, Result};
use crate::exec::ProgramSetup;
use crate::problem::load::folder::{Folder, MAX_CASES, write_once};
use crate::problem::package::{Generation, Maker, cache_folder};
use crate::problem::{Invocation, Problem};
use entry::{MAX_COUNT, counts, entries, is_case, is_known, numbered, numbered_cases, seed};

pub const FILE: &str = "generators/generators.yaml";
/// A generator may write its input under this name, with other files beside it, and not print it.
const WRITTEN: &str = "testcase";
/// The files of a case that bear on judging.
const EXTENSIONS: [&str; 4] = ["in", "ans", "out", "yaml"];
const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// The `data` folder that the file describes.
pub struct Plan {
    pub data: PathBuf,
    /// How to make the input and the answer of a case, where they are not there. The key is its input.
    pub makers: HashMap<PathBuf, [Option<Maker>; 2]>,
}

#[derive(Clone, Default)]
struct Inherited {
    solution: Option<Invocation>,
    salt: String,
    retries: usize,
}

#[derive(Clone, Default)]
struct PlannedCase {
    name: String,
    /// The contents of its stored files, by their extensions.
    files: HashMap<&'static str, Vec<u8>>,
    makers: [Option<Maker>; 2],
}

struct Planner<'a> {
    folder: &'a mut Folder,
    problem: &'a mut Problem,
    constants: &'a Constants,
    /// The files of each generator that is given by a name.
    programs: &'a Value,
    plan: Plan,
    /// The cases of every entry so far, by its key, for `include`.
    known: HashMap<String, Vec<Vec<PlannedCase>>>,
    /// Cases in lists are numbered through the whole file, to this width.
    numbers: (RangeFrom<usize>, usize),
    has_match: bool,
}

pub fn plan(folder: &mut Folder, constants: &Constants, problem: &mut Problem) -> Result<Plan> {
    let root: Option<Yaml> = folder.yaml(&folder.path(FILE))?;
    let root = root.map_or(Value::Null, Yaml::into_value);
    let cache = cache_folder(folder.fingerprint("generators", &[], &[]).as_bytes())?;
    let mut planner = Planner {
        folder,
        problem,
        constants,
        programs: &root["generators"],
        plan: Plan {
            data: cache.join("data"),
            makers: HashMap::new(),
        },
        known: HashMap::new(),
        numbers: (1.., numbered_cases(&root).to_string().len()),
        has_match: false,
    };
    planner.group(Path::new(""), &root, &Inherited::default())?;
    if planner.has_match {
        (planner.folder).leave_unverified(FILE, "the patterns under `match` are not looked for");
    }
    Ok(planner.plan)
}

impl Planner<'_> {
    fn mistake(&self, place: &Path, cause: impl std::fmt::Display) -> Error {
        let place = Path::new("data").join(place);
        (self.folder).mistake(FILE, format!("{}: {cause}", place.display()))
    }

    /// A program that the file names, by its path in the package.
    fn program(&self, named: &str) -> Result<PathBuf> {
        let path = self.folder.inside(FILE, named)?;
        let relative = path.strip_prefix(self.folder.root()).unwrap_or(&path);
        Ok(self.folder.programs.join(relative))
    }

    fn inherit(&self, entry: &Value, parent: &Inherited) -> Result<Inherited> {
        let mut own = parent.clone();
        if let Some(solution) = entry.get("solution") {
            let named = solution.as_str().filter(|it| !it.is_empty());
            let path = named.map(|it| self.program(it.trim_start_matches('/')));
            own.solution = path.transpose()?.map(Invocation::file);
        }
        own.salt = entry.get("random_salt").map_or(own.salt, text);
        let retries = entry["retries"].as_u64();
        own.retries = retries.map_or(own.retries, |it| it.min(MAX_COUNT as u64) as usize);
        Ok(own)
    }

    /// Lays out the folder `place`, and gives every case in and below it.
    fn group(
        &mut self,
        place: &Path,
        group: &Value,
        parent: &Inherited,
    ) -> Result<Vec<PlannedCase>> {
        let inherited = self.inherit(group, parent)?;
        if place.as_os_str().is_empty() {
            self.problem.reference.clone_from(&inherited.solution);
        }
        self.write_settings(place, group)?;
        let mut all = Vec::new();
        for key in words(&group["include"]) {
            match self.known.get(&key).map(Vec::as_slice) {
                Some([cases]) => all.extend(cases.iter().cloned()),
                Some(_) => {
                    return Err(self.mistake(place, format!("`{key}` names several entries")));
                }
                None => return Err(self.mistake(place, format!("`{key}` names no earlier entry"))),
            }
        }
        all.iter()
            .try_for_each(|case| self.write_case(place, case))?;

        let (entries, is_numbered) = (entries(group), group["data"].is_array());
        let groups = entries.iter().filter(|(_, entry)| !is_case(entry)).count();
        let mut group_number = 0;
        for (key, entry) in entries {
            if key.contains(['/', '\\']) || key.starts_with('.') || key.is_empty() && !is_numbered {
                return Err(self.mistake(place, format!("`{key}` cannot name a file")));
            }
            let cases = if is_case(entry) {
                self.cases(place, key, entry, is_numbered, &inherited)?
            } else {
                group_number += 1;
                let name = match is_numbered {
                    true => numbered(group_number, groups.to_string().len(), key),
                    false => key.into(),
                };
                self.group(&place.join(name), entry, &inherited)?
            };
            all.extend(cases.iter().cloned());
            self.known.entry(key.into()).or_default().push(cases);
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }

    /// The group's settings come from the entry, or else from the package's own `data` folder.
    fn write_settings(&self, place: &Path, group: &Value) -> Result<()> {
        for name in SETTINGS_FILES {
            let stored = self.folder.programs.join("data").join(place).join(name);
            let content = match group.get(name) {
                Some(settings) => self.constants.applied_to(settings).into_bytes(),
                None if stored.exists() => fs::read(&stored).or_input(|| stored.display())?,
                None => continue,
            };
            write_once(&self.plan.data.join(place).join(name), &content)?;
        }
        Ok(())
    }

    /// Lays out the cases of one entry. There are several if it has a `count`.
    fn cases(
        &mut self,
        place: &Path,
        key: &str,
        entry: &Value,
        is_numbered: bool,
        parent: &Inherited,
    ) -> Result<Vec<PlannedCase>> {
        let entry = match entry.as_str() {
            Some(file) if file.ends_with(".in") => &json!({ "copy": file.strip_suffix(".in") }),
            Some(command) => &json!({ "generate": command }),
            None => entry,
        };
        let mut keys = entry.as_object().into_iter().flat_map(Map::keys);
        if let Some(other) = keys.find(|it| !is_known(it)) {
            return Err(self.mistake(&place.join(key), format!("`{other}` is not supported")));
        }
        let Some(counts) = counts(entry) else {
            let cause = format!("`count` must give from 1 to {MAX_COUNT} whole numbers");
            return Err(self.mistake(&place.join(key), cause));
        };
        self.has_match |= entry.get("match").is_some();
        let (inherited, mut cases) = (self.inherit(entry, parent)?, Vec::new());
        let (low, high) = (counts.iter().min(), counts.iter().max());
        let is_range = low.zip(high).map(|(a, b)| a.abs_diff(*b)) == Some(counts.len() as u64 - 1);
        let widths = counts.iter().map(|it| it.to_string().len());
        let width = widths.max().filter(|_| is_range).unwrap_or(0);
        for count in counts {
            let mut name = match is_numbered {
                true => numbered(self.numbers.0.next().unwrap_or(0), self.numbers.1, key),
                false => key.into(),
            };
            if entry.get("count").is_some() {
                name += &format!("-{count:0width$}");
            }
            let case = self.case(place, name, entry, count, &inherited)?;
            self.write_case(place, &case)?;
            cases.push(case);
        }
        Ok(cases)
    }

    fn case(
        &mut self,
        place: &Path,
        name: String,
        entry: &Value,
        count: i64,
        inherited: &Inherited,
    ) -> Result<PlannedCase> {
        let (shown, mut files) = (place.join(&name), HashMap::new());
        // An empty entry stands for a case that is stored in `data`.
        let copied = match entry.get("copy") {
            Some(named) => Some(format!("generators/{}", text(named))),
            None => (entry.is_null()).then(|| format!("data/{}", shown.display())),
        };
        for extension in EXTENSIONS {
            let stored = copied.as_ref().map(|it| format!("{it}.{extension}"));
            let stored = stored.map(|it| self.folder.inside(FILE, &it)).transpose()?;
            let content = match (entry.get(extension), stored.filter(|it| it.is_file())) {
                (Some(settings @ Value::Object(_)), _) => {
                    self.constants.applied_to(settings).into()
                }
                (Some(Value::String(it)), _) if it.is_empty() || it.ends_with('\n') => {
                    it.clone().into()
                }
                (Some(Value::String(it)), _) => format!("{it}\n").into(),
                (Some(_), _) => {
                    return Err(self.mistake(&shown, format!("`{extension}` must be in quotes")));
                }
                (None, Some(file)) => fs::read(&file).or_input(|| file.display())?,
                (None, None) => continue,
            };
            files.insert(extension, content);
        }
        let command = entry.get("generate").or(entry.get("input"));
        let generator = match command.filter(|_| !files.contains_key("in")) {
            Some(command) => Some(self.generation(&shown, &text(command), count, inherited)?),
            None => None,
        };
        // A sample may exist only to be shown in the statement.
        if generator.is_none() && !files.contains_key("in") && !place.starts_with("sample") {
            return Err(self.mistake(&shown, "nothing gives its input"));
        }
        let solver =
            (inherited.solution.clone()).filter(|it| Some(it) != self.problem.reference.as_ref());
        let is_judged = place.starts_with("sample") || place.starts_with("secret");
        let solver = (is_judged && !files.contains_key("ans")).then_some(Maker::Solver(solver));
        Ok(PlannedCase {
            name,
            files,
            makers: [generator.map(Maker::Generator), solver],
        })
    }

    fn generation(
        &mut self,
        place: &Path,
        command: &str,
        count: i64,
        inherited: &Inherited,
    ) -> Result<Generation> {
        let command = (self.constants.applied(command)).replace("{count}", &count.to_string());
        // A `#` starts no comment in these commands, so it is hidden from the splitter.
        let split = shlex::split(&command.replace('#', "\0")).unwrap_or_default();
        let Some((name, args)) = split.split_first() else {
            return Err(self.mistake(place, format!("`{command}` is not a command")));
        };
        // A generator that is given by a name starts in the first of its files.
        let mut parts = words(&self.programs[name]);
        parts.extend(parts.is_empty().then(|| name.clone()));
        let parts = parts
            .iter()
            .map(|it| self.program(&format!("generators/{it}")));
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        let path = parts.remove(0);
        let setup = ProgramSetup {
            graders: parts,
            ..ProgramSetup::default()
        };
        self.problem.setup.programs.insert(path.clone(), setup);

        let placeholder = Regex::new(r"\{seed(:[0-9]+)?\}").expect("a valid pattern");
        let first_seed = seed(&inherited.salt, count, &command) as usize;
        let args_of_try = |nth: usize| {
            let seed = ((first_seed + nth) % (1 << 31)).to_string();
            let filled = args.iter().map(|arg| placeholder.replace_all(arg, &seed));
            let filled = filled.map(|arg| arg.replace("{name}", WRITTEN).replace('\0', "#"));
            filled.collect()
        };
        Ok(Generation {
            command: Invocation {
                args: args_of_try(0),
                ..Invocation::file(path)
            },
            retries: (1..inherited.retries).map(args_of_try).collect(),
            file: Some(format!("{WRITTEN}.in")),
        })
    }

    fn write_case(&mut self, place: &Path, case: &PlannedCase) -> Result<()> {
        let file = |extension| {
            self.plan
                .data
                .join(place)
                .join(format!("{}.{extension}", case.name))
        };
        if self.plan.makers.len() >= MAX_CASES {
            return Err(self.mistake(place, format!("there are more than {MAX_CASES} cases")));
        }
        if case.makers[0].is_some() {
            write_once(&file("in"), b"")?;
        } else if !case.files.contains_key("in") {
            return Ok(());
        }
        for (extension, content) in &case.files {
            write_once(&file(extension), content)?;
        }
        let input = file("in");
        self.plan.makers.insert(input, case.makers.clone());
        Ok(())
    }
}
