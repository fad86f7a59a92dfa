//! Whether a counterexample is known to be valid, and if not, what its validity rests on.

use std::fmt;

use super::choices::Lowered;
use super::{Counterexample, Origin, Structure};
use crate::base::Result;
use crate::base::text::escape_line;
use crate::compare::identical;
use crate::oracle::{Oracle, TestCase};

/// Something that must be true for an input to be valid, and that nothing has confirmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assumption {
    /// A sentence of the statement that the description leaves out.
    Unread(String),
    GuessedDescription,
    InferredStructure,
    Lowered(Lowered),
    /// The input that was shrunk was not trusted either.
    UntrustedOriginal,
}

/// One escaped line.
impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unread(sentence) => write!(
                f,
                "the input obeys this unread sentence: \"{}\"",
                escape_line(sentence)
            ),
            Self::GuessedDescription => {
                f.write_str("the description, which was guessed from samples, is right")
            }
            Self::InferredStructure => f.write_str(
                "the inferred structure, which is a guess, holds all of the statement's rules",
            ),
            Self::Lowered(Lowered { value, low }) => write!(
                f,
                "the statement allows {value} for a count that the generator never takes below {low}, and the other values with it"
            ),
            Self::UntrustedOriginal => {
                f.write_str("the untrusted case that it comes from is valid")
            }
        }
    }
}

impl Counterexample {
    /// The smallest failing input that is valid on the word of the user or of their generator.
    pub fn vouched_case(&self, oracle: &Oracle) -> Option<&TestCase> {
        let is_vouched = match self.origin {
            Origin::Generated { generator_seed, .. } => {
                generator_seed.is_some() || oracle.problem.format.is_none()
            }
            Origin::Saved | Origin::Given => true,
            Origin::Guided { .. } | Origin::GivenUntrusted | Origin::Edited => false,
        };
        (self.shrinking.printed.as_ref()).or(is_vouched.then_some(&self.original))
    }

    /// What the validity of the present case rests on.
    pub fn doubts(&self, oracle: &Oracle) -> Result<Vec<Assumption>> {
        let vouched = self.vouched_case(oracle);
        let is_vouched =
            vouched.map_or(Ok(false), |it| identical(it.input(), self.case.input()))?;
        let mut assumptions = Vec::new();
        if !is_vouched && !oracle.knows_all_rules() {
            match &self.shrinking.structure {
                Structure::Choices(lowered) => {
                    assumptions.extend(lowered.iter().copied().map(Assumption::Lowered))
                }
                Structure::Inferred(_) => assumptions.push(Assumption::InferredStructure),
                _ => {}
            }
            if assumptions.is_empty() {
                assumptions.extend(
                    oracle
                        .problem
                        .unread
                        .iter()
                        .cloned()
                        .map(Assumption::Unread),
                );
                assumptions.extend(
                    oracle
                        .problem
                        .is_guessed
                        .then_some(Assumption::GuessedDescription),
                );
            }
            assumptions.extend(
                (self.origin == Origin::GivenUntrusted).then_some(Assumption::UntrustedOriginal),
            );
            assumptions.dedup();
        }
        Ok(assumptions)
    }

    pub fn is_trusted(&self) -> bool {
        self.assumptions.is_empty()
    }
}
