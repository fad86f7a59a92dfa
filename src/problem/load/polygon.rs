//! A package that Polygon has built, as `problem.xml` describes it.

use std::path::PathBuf;
use std::str::FromStr;

use roxmltree::{Document, Node};

use super::folder::{Folder, MAX_CASES, Supply, blank_problem, read_text, stem_of};
use crate::base::{Error, Result, files};
use crate::compare::{FullScore, Mode};
use crate::exec::Setup;
use crate::problem::Verdict::*;
use crate::problem::cases::{Case, CaseFlags, Content};
use crate::problem::expectation::FAILURES;
use crate::problem::package::{PackageFormat, SelfTest};
use crate::problem::scoring::{Aggregation, Member, Scoring, TestGroup};
use crate::problem::{Expectation, Invocation, Problem, Requirement};

const FILE: &str = "problem.xml";

struct Reader<'a> {
    folder: &'a mut Folder,
    root: Node<'a, 'a>,
    problem: Problem,
}

/// The elements at `path` below `node`, such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        let children = nodes.into_iter().flat_map(|node| node.children());
        children.filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

/// An attribute that is there and not empty.
fn stated<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attribute(name).filter(|value| !value.is_empty())
}

pub fn load(folder: &mut Folder) -> Result<Problem> {
    folder.package.format = PackageFormat::Polygon;
    let text = read_text(&folder.path(FILE))?.replace('\u{a0}', " ");
    let document =
        Document::parse(text.trim_start()).map_err(|error| folder.mistake(FILE, error))?;
    let mut reader = Reader {
        folder,
        root: document.root_element(),
        problem: blank_problem(),
    };
    let names = all(reader.root, "names/name");
    let english = names
        .iter()
        .find(|it| it.attribute("language") == Some("english"));
    let title = english
        .or(names.first())
        .and_then(|it| it.attribute("value"));
    reader.problem.title = title.unwrap_or_default().into();
    reader.problem.rule.mode = Mode::Tokens;
    reader.programs()?;
    reader.solutions()?;
    reader.judging()?;
    Ok(reader.problem)
}

impl<'a> Reader<'a> {
    fn mistake(&self, node: Node, cause: impl std::fmt::Display) -> Error {
        let line = node.document().text_pos_at(node.range().start).row;
        self.folder.mistake(format!("{FILE}:{line}"), cause)
    }

    fn child(&self, node: Node<'a, 'a>, tag: &str) -> Result<Node<'a, 'a>> {
        first(node, tag).ok_or_else(|| self.mistake(node, format!("<{tag}> is missing")))
    }

    fn text(&self, node: Node<'a, 'a>, tag: &str) -> Result<&'a str> {
        Ok(self.child(node, tag)?.text().unwrap_or_default().trim())
    }

    fn number<T: FromStr>(&self, node: Node, name: &str) -> Result<Option<T>> {
        let parse = |value: &str| {
            let number = value
                .parse()
                .ok()
                .filter(|_| value.starts_with(|it: char| it.is_ascii_digit()));
            number.ok_or_else(|| self.mistake(node, format!("`{name}` is `{value}`, not a number")))
        };
        stated(node, name).map(parse).transpose()
    }

    /// The source file of a program's element.
    fn source(&self, node: Node<'a, 'a>) -> Result<PathBuf> {
        let source = self.child(node, "source")?;
        self.folder
            .inside(FILE, source.attribute("path").unwrap_or_default())
    }

    fn program(&self, path: &str) -> Result<Option<Invocation>> {
        let source = first(self.root, path).map(|node| self.source(node));
        Ok(source.transpose()?.map(Invocation::file))
    }

    /// The file of test `number`, from a pattern such as `tests/%02d.a`.
    fn numbered(&self, testset: Node<'a, 'a>, tag: &str, number: usize) -> Result<PathBuf> {
        let pattern = self.text(testset, tag)?;
        let filled = pattern.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some(format!("{before}{number:0width$}{after}"))
        });
        let filled = filled.ok_or_else(|| {
            self.mistake(testset, format!("`{pattern}` has no place for a number"))
        })?;
        self.folder.inside(FILE, &filled)
    }

    fn programs(&mut self) -> Result<()> {
        self.problem.checker = self.program("assets/checker")?;
        self.problem.interactor = self.program("assets/interactor")?;
        if let Some(checker) = first(self.root, "assets/checker") {
            if let Some(kind) = stated(checker, "type").filter(|kind| *kind != "testlib") {
                return Err(self.mistake(
                    checker,
                    format!("a checker of type `{kind}` is not supported"),
                ));
            }
            self.self_tests(checker, true)?;
        }
        for validator in all(self.root, "assets/validators/validator") {
            self.problem
                .validators
                .push(Invocation::file(self.source(validator)?));
            self.self_tests(validator, false)?;
        }
        if let Some(scorer) = first(self.root, "assets/scorer") {
            return Err(self.mistake(scorer, "a scorer is not supported"));
        }
        for resource in all(self.root, "files/resources/file") {
            let path = self
                .folder
                .inside(FILE, resource.attribute("path").unwrap_or_default())?;
            let include = &mut self.problem.setup.include;
            if !include.iter().any(|it| it == files::parent(&path)) && path.exists() {
                include.push(files::parent(&path).to_owned());
            }
            if all(resource, "assets/asset")
                .iter()
                .any(|it| it.attribute("name") == Some("solution"))
            {
                self.problem.setup.graders.push(path);
            }
        }
        Ok(())
    }

    /// The tests that a validator or the checker has of itself.
    fn self_tests(&mut self, program: Node<'a, 'a>, is_checker: bool) -> Result<()> {
        let Some(testset) = first(program, "testset") else {
            return Ok(());
        };
        for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
            let file = |tag| {
                is_checker
                    .then(|| self.numbered(testset, tag, number))
                    .transpose()
            };
            let (answer, output) = (file("answer-path-pattern")?, file("output-path-pattern")?);
            let input = self.numbered(testset, "input-path-pattern", number)?;
            let must_pass = match test.attribute("verdict").unwrap_or_default() {
                "ok" | "valid" if input.exists() => true,
                "invalid" | "wrong-answer" | "presentation-error" if input.exists() => false,
                _ => {
                    self.folder
                        .leave_unverified(input, "this test of a jury's program is not run");
                    continue;
                }
            };
            let case = Case {
                name: self.folder.shown(&input),
                input: Content::File(input),
                answer: answer.map(Content::File),
                flags: self.flags(stated(test, "testset"), stated(test, "group")),
            };
            self.folder.package.self_tests.push(SelfTest {
                case,
                output,
                must_pass,
            });
        }
        Ok(())
    }

    fn flags(&self, testset: Option<&str>, group: Option<&str>) -> CaseFlags {
        let named = [("--testset", testset), ("--group", group)].into_iter();
        let args = named.filter_map(|(flag, value)| Some([flag.into(), value?.into()]));
        CaseFlags {
            validators: vec![args.flatten().collect(); self.problem.validators.len()],
            ..CaseFlags::default()
        }
    }

    fn solutions(&mut self) -> Result<()> {
        for solution in all(self.root, "assets/solutions/solution") {
            let tag = solution.attribute("tag").unwrap_or_default();
            let requirement = match tag {
                "main" | "accepted" => Requirement::failing(&[], &[]),
                "rejected" => Requirement::failing(FAILURES, &[]),
                "wrong-answer" | "presentation-error" => Requirement::failing(&[WrongAnswer], &[]),
                "time-limit-exceeded" => Requirement::failing(&[TimeLimit], &[]),
                "time-limit-exceeded-or-accepted" => Requirement::failing(&[], &[TimeLimit]),
                "memory-limit-exceeded" => Requirement::failing(&[MemoryLimit], &[]),
                "time-limit-exceeded-or-memory-limit-exceeded" => {
                    Requirement::failing(&[TimeLimit, MemoryLimit], &[])
                }
                "failed" | "runtime-error" => Requirement::default(),
                "do-not-run" => continue,
                other => {
                    return Err(
                        self.mistake(solution, format!("the tag `{other}` is not supported"))
                    );
                }
            };
            let path = self.source(solution)?;
            if first(solution, "extra-tags/extra-tag").is_some() {
                self.folder
                    .leave_unverified(&path, "its tags for single groups are not verified");
            }
            let mut submission = self
                .folder
                .submission(&path, Expectation::new(tag, requirement));
            let language = self
                .child(solution, "source")?
                .attribute("type")
                .unwrap_or_default();
            if ["python.2", "python.pypy2"].contains(&language) {
                submission.obstacle = Some("it is in Python 2".into());
            }
            if tag == "main" {
                self.problem.reference = Some(Invocation::file(path));
            }
            self.problem.submissions.push(submission);
        }
        if self.problem.reference.is_none() {
            self.folder
                .add_fault(FILE, "no solution has the tag `main`");
        }
        Ok(())
    }

    fn judging(&mut self) -> Result<()> {
        let judging = self.child(self.root, "judging")?;
        if self
            .number(judging, "run-count")?
            .is_some_and(|count: u32| count > 1)
        {
            return Err(self.mistake(judging, "`run-count` above 1 is not supported"));
        }
        let file = |name| stated(judging, name).filter(|it| !["stdin", "stdout"].contains(it));
        self.problem.setup.input_file = file("input-file").map(String::from);
        self.problem.setup.output_file = file("output-file").map(String::from);
        let (judged, others): (Vec<_>, Vec<_>) = all(judging, "testset")
            .into_iter()
            .partition(|it| it.attribute("name") == Some("tests"));
        let testset = *judged
            .first()
            .ok_or_else(|| self.mistake(judging, "there is no testset named `tests`"))?;
        for other in others {
            let name = other.attribute("name").unwrap_or_default();
            self.folder
                .leave_unverified(FILE, format!("the testset `{name}` is not run"));
        }
        let (time, memory) = (
            self.text(testset, "time-limit")?,
            self.text(testset, "memory-limit")?,
        );
        self.problem.time_limit = self
            .folder
            .seconds(FILE, "time-limit", format!("{time}ms"))?;
        self.problem.memory_limit = self
            .folder
            .size(FILE, "memory-limit", format!("{memory}B"))?;
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
        self.tests(testset, is_percent)
    }

    fn tests(&mut self, testset: Node<'a, 'a>, is_percent: bool) -> Result<()> {
        let tests = all(testset, "tests/test");
        if tests.len() > MAX_CASES {
            return Err(self.mistake(testset, format!("there are more than {MAX_CASES} tests")));
        }
        let mut groups = self.groups(testset)?;
        let (mut ungrouped, mut has_points) =
            (Vec::new(), groups.iter().any(|it| it.points > Some(0.0)));
        for (test, number) in tests.into_iter().zip(1..) {
            let input = self.numbered(testset, "input-path-pattern", number)?;
            let answer = self.numbered(testset, "answer-path-pattern", number)?;
            let (points, group) = (self.number::<f64>(test, "points")?, stated(test, "group"));
            let is_sample = test.attribute("sample") == Some("true");
            let name = format!("{number:02}{}", if is_sample { "-sample" } else { "" });
            let member = Member::Case(name.clone(), points.unwrap_or(0.0));
            match group.map(|name| (name, groups.iter_mut().find(|it| it.name == name))) {
                Some((_, Some(group))) => group.members.push(member),
                Some((name, None)) => groups.push(TestGroup {
                    name: name.into(),
                    members: vec![member],
                    ..TestGroup::default()
                }),
                None => ungrouped.push(member),
            }
            has_points |= points > Some(0.0);
            let flags = CaseFlags {
                full_score: if is_percent { Some(100.0) } else { points }.map(FullScore),
                ..self.flags(Some("tests"), group)
            };
            let input = if input.exists() {
                Supply::Stored(input)
            } else {
                self.generated(test, number)?
            };
            let answer = if answer.exists() {
                Supply::Stored(answer)
            } else {
                Supply::SOLVED
            };
            self.folder.add_case(name, input, Some(answer), flags);
        }
        let worth = |members: &[Member]| -> f64 {
            let each = members.iter().map(|it| {
                if let Member::Case(_, points) = it {
                    *points
                } else {
                    0.0
                }
            });
            each.sum()
        };
        for group in &mut groups {
            let sum = worth(&group.members);
            group.points = Some(group.points.filter(|_| sum == 0.0).unwrap_or(sum));
        }
        let mut root = TestGroup::of_groups(groups);
        root.points = root.points.map(|points| points + worth(&ungrouped));
        root.members.splice(0..0, ungrouped);
        self.folder.package.scoring = Scoring {
            root,
            has_points,
            ..Scoring::default()
        };
        Ok(())
    }

    fn groups(&self, testset: Node<'a, 'a>) -> Result<Vec<TestGroup>> {
        let group = |node: Node<'a, 'a>| {
            let required = all(node, "dependencies/dependency").into_iter();
            Ok(TestGroup {
                name: node.attribute("name").unwrap_or_default().into(),
                points: self.number(node, "points")?,
                aggregation: match node.attribute("points-policy").unwrap_or("each-test") {
                    "complete-group" => Aggregation::AllOrNothing,
                    "each-test" => Aggregation::Sum,
                    other => {
                        return Err(self.mistake(
                            node,
                            format!("the points policy `{other}` is not supported"),
                        ));
                    }
                },
                requires: required
                    .filter_map(|it| Some(it.attribute("group")?.into()))
                    .collect(),
                ..TestGroup::default()
            })
        };
        all(testset, "groups/group")
            .into_iter()
            .map(group)
            .collect()
    }

    /// How to make the input of a test that the package leaves out.
    fn generated(&self, test: Node, number: usize) -> Result<Supply> {
        let missing = |cause: &str| {
            self.mistake(
                test,
                format!("the input of test {number} is missing, and {cause}"),
            )
        };
        // A generator that makes several tests writes each to a file of its own.
        let file = stated(test, "from-file")
            .map(Setup::output_name)
            .transpose();
        let file = file.map_err(|cause| self.mistake(test, format!("`from-file`: {cause}")))?;
        let words = stated(test, "cmd")
            .and_then(shlex::split)
            .unwrap_or_default();
        let (name, args) = words
            .split_first()
            .ok_or_else(|| missing("no command makes it"))?;
        for executable in all(self.root, "files/executables/executable") {
            let source = self.source(executable)?;
            if stem_of(&source) == *name {
                return Ok(Supply::generated(source, args.into(), file));
            }
        }
        Err(missing(&format!("the package has no generator `{name}`")))
    }
}
