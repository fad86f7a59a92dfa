//! A judge whose programs are all fakes, for the tests of this layer and those above.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Judge, Settings, Solution};
use crate::base::{Event, Events};
use crate::exec::fake::{Fake, FakeCall, prints};
use crate::exec::{Built, Run};
use crate::oracle::{JuryProgram, TestCase};
use crate::problem::Problem;

/// A problem file for a list of up to 100 digits.
pub const DIGITS: &str = r#"input = """
n: int(1, 100)
a: list(n, int(1, 9))
""""#;

/// The right solution to [`DIGITS`].
pub fn sum(call: &FakeCall) -> Run {
    prints(call.numbers()[1..].iter().sum::<i64>())
}

/// A jury's program, such as `the validator`.
pub fn jury(
    job: &str,
    behaviour: impl Fn(&FakeCall) -> Run + Send + Sync + 'static,
) -> Option<JuryProgram> {
    Some(JuryProgram::ready(
        &format!("the {job}"),
        Fake::new(behaviour),
    ))
}

/// The notices that a judge has given.
#[derive(Clone, Default)]
pub struct Notices(Arc<Mutex<String>>);

impl Notices {
    pub fn contain(&self, text: &str) -> bool {
        self.0.lock().unwrap().contains(text)
    }
}

impl Judge {
    /// For the problem file `text`, with [`sum`] as its reference.
    pub fn fake(text: &str) -> Self {
        let problem = Problem::parse(
            &format!("title = 'Fake'\n{text}"),
            Path::new("problem.toml"),
        )
        .unwrap();
        let mut judge = Self::new(problem, Settings::default(), Events::default()).unwrap();
        judge.oracle.jury.reference = jury("reference", sum);
        judge
    }

    pub fn listen(&mut self) -> Notices {
        let notices = Notices::default();
        let heard = notices.clone();
        self.oracle.events = Events::new(move |event| {
            if let Event::Notice(text) = event {
                heard.0.lock().unwrap().push_str(text);
            }
        });
        notices
    }

    pub fn fake_solution(
        &self,
        behaviour: impl Fn(&FakeCall) -> Run + Send + Sync + 'static,
    ) -> Solution {
        self.solution("fake".into(), Built::Ready(Fake::new(behaviour)))
    }

    #[track_caller]
    pub fn valid(&self, input: &str) -> TestCase {
        let admission = self.oracle.case(&input.into()).unwrap();
        admission.required("input").unwrap()
    }
}

pub fn text(blob: &crate::base::Blob) -> String {
    String::from_utf8_lossy(&blob.bytes().unwrap()).into()
}
