//! The groups of an export. Each is worth its points only if all of its tests pass.

use std::collections::HashSet;

use super::Package;
use super::contents::Test;
use crate::base::text::counted;
use crate::problem::Problem;
use crate::problem::cases::Case;
use crate::problem::scoring::{Aggregation, Member, TestGroup};

#[derive(Clone, Default)]
pub struct Subtask {
    pub name: String,
    pub points: u32,
    /// Indices of tests.
    pub tests: Vec<usize>,
    /// The arguments that a Kattis package gives its validators in this group.
    pub validator_args: Option<Vec<String>>,
}

/// The groups of a problem, before it is known which tests are in them.
pub struct Groups<'a> {
    problem: &'a Problem,
    /// A package's innermost groups, each with the names of its cases and of those that it requires.
    packaged: Vec<(&'a TestGroup, HashSet<&'a str>)>,
}

impl<'a> Groups<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let mut packaged = Vec::new();
        if let Some(scoring) = problem.package.as_ref().map(|it| &it.scoring) {
            let is_innermost =
                |group: &&TestGroup| group.all().len() == 1 && group.name != "sample";
            for group in scoring.root.all().into_iter().filter(is_innermost) {
                let needed = scoring.required_by(group).into_iter().chain([group]);
                packaged.push((group, needed.flat_map(TestGroup::cases).collect()));
            }
            if packaged.len() == 1 && !scoring.has_points {
                packaged.clear();
            }
        }
        Self { problem, packaged }
    }

    pub fn have_points(&self) -> bool {
        let package = self.problem.package.as_ref();
        package.map_or(!self.problem.groups.is_empty(), |it| it.scoring.has_points)
    }

    /// For each group, whether it holds `case`, whose clean input is `input`.
    pub fn holding(&self, case: &Case, input: &[u8]) -> Vec<bool> {
        let described = self.problem.groups.iter();
        let packaged = self.packaged.iter();
        described
            .map(|group| group.format.read(input).is_ok())
            .chain(packaged.map(|(_, cases)| cases.contains(case.name.as_str())))
            .collect()
    }

    pub fn subtasks(&self, tests: &[Test], package: &mut Package) -> Vec<Subtask> {
        let those = |wanted: &dyn Fn(&Test) -> bool| -> Vec<usize> {
            (0..tests.len())
                .filter(|index| wanted(&tests[*index]))
                .collect()
        };
        let described = self.problem.groups.iter().map(|group| Subtask {
            name: group.name.clone(),
            points: group.points,
            ..Subtask::default()
        });
        let packaged = self
            .packaged
            .iter()
            .map(|(group, _)| self.converted(group, package));
        let mut subtasks: Vec<_> = described.chain(packaged).collect();
        let mut names = HashSet::new();
        for (index, subtask) in subtasks.iter_mut().enumerate() {
            subtask.tests = those(&|test| test.groups[index]);
            while !names.insert(subtask.name.clone()) {
                subtask.name.push('_');
            }
        }
        let rest = those(&|test| !test.is_sample && !test.groups.contains(&true));
        if !subtasks.is_empty() && !rest.is_empty() {
            // No other group can have a hyphen in its name.
            let name = "no-group";
            package.note(format!(
                "`{name}`, worth no points, holds {} that no group allows",
                counted(rest.len(), "case")
            ));
            subtasks.push(Subtask {
                name: name.into(),
                tests: rest,
                ..Subtask::default()
            });
        }
        subtasks
    }

    fn converted(&self, group: &TestGroup, package: &mut Package) -> Subtask {
        let last = group.name.rsplit('/').next().filter(|it| !it.is_empty());
        let name = last
            .unwrap_or("all")
            .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let worth = group.members.iter().map(|member| match member {
            Member::Case(_, points) => *points,
            Member::Group(_) => 0.0,
        });
        let points = group.points.unwrap_or(match group.aggregation {
            Aggregation::Sum => worth.sum(),
            _ => worth.fold(0.0, f64::max),
        });
        let is_whole = group.grader_flags.is_none()
            && (group.members.len() == 1
                || matches!(
                    group.aggregation,
                    Aggregation::Min | Aggregation::Product | Aggregation::AllOrNothing
                ));
        let rounded = points.round().clamp(0.0, f64::from(u16::MAX));
        if self.have_points() && (!is_whole && points != 0.0 || rounded != points) {
            package.note(format!(
                "the group `{name}` is scored in another way: it gives {rounded} points if all its cases pass, and else none"
            ));
        }
        Subtask {
            name,
            points: rounded as u32,
            tests: Vec::new(),
            validator_args: validator_args(self.problem, &group.name),
        }
    }
}

/// The arguments that a Kattis package gives its validators in the group `name`.
pub fn validator_args(problem: &Problem, name: &str) -> Option<Vec<String>> {
    let flags = problem.package.as_ref()?.group_flags.get(name)?;
    let mut each = flags.validators.iter();
    Some(
        each.find(|args| !args.is_empty())
            .cloned()
            .unwrap_or_default(),
    )
}
