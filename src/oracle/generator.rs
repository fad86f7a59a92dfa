//! Running the user's generator: where its seed goes, and whether it follows that seed.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::sync::Arc;

use super::replay::Choices;
use super::{JuryProgram, Oracle};
use crate::base::files::sha256;
use crate::base::{Blob, Error, Result};
use crate::exec::{Builder, Source, Start};
use crate::problem::Invocation;

const SEED: &str = "{seed}";

/// The generator's seed for one case of a run. It fits a signed 32-bit integer, as `atoi` needs,
/// and the run with seed 0 counts 1, 2, 3.
pub fn generator_seed(seed: u64, index: u64) -> u64 {
    const PRIME: u64 = (1 << 31) - 1;
    (seed % PRIME * 10_000_019 + index % PRIME) % PRIME + 1
}

fn uses_testlib(source: &Source) -> bool {
    let calls_it = |text: Vec<u8>| memchr::memmem::find(&text, b"registerGen").is_some();
    matches!(source, Source::File(path) if fs::read(path).is_ok_and(calls_it))
}

impl JuryProgram {
    /// Makes it a generator: puts `{seed}` among its arguments, unless the user has.
    pub(super) fn seeded(mut self, builder: &Arc<Builder>) -> Self {
        self.choices = Choices::new(builder);
        let first = self.first_own_arg();
        if let Some(invocation) = &mut self.invocation
            && !invocation.args.iter().any(|arg| arg.contains(SEED))
        {
            // testlib hashes all arguments into its seed, and the first ones are the generator's own.
            let place = match uses_testlib(&invocation.source) {
                true => invocation.args.len(),
                false => first,
            };
            invocation.args.insert(place, SEED.into());
        }
        self
    }

    /// As a generator: its arguments for `seed`.
    pub fn generator_args(&self, seed: u64) -> Vec<String> {
        match &self.invocation {
            Some(invocation) => {
                let filled = |arg: &String| arg.replace(SEED, &seed.to_string());
                invocation.args.iter().map(filled).collect()
            }
            None => vec![seed.to_string()],
        }
    }

    /// As a generator: its output for `seed`.
    pub fn generate(&self, seed: u64, start: Start) -> Result<Blob> {
        if self.is_reseeded()
            && let Some(output) = self.reseeded_output(seed)?
        {
            return Ok(output);
        }
        let args: Vec<OsString> = (self.generator_args(seed).into_iter().map(Into::into)).collect();
        self.reply(&"".into(), &args, Self::PATIENCE, start)?
            .required()
            .map_err(|error| Error::Judge(format!("with the seed {seed}, {error}")))
    }

    /// As a generator: the program and its arguments that print the output for `seed`.
    pub fn generator_command(&self, seed: u64) -> Option<Invocation> {
        let invocation = self.invocation.as_ref().filter(|_| !self.is_reseeded())?;
        Some(Invocation {
            source: invocation.source.clone(),
            args: self.generator_args(seed),
        })
    }
}

impl Oracle {
    /// Seeds a generator that ignores its seed from outside, or else warns of it. One whose output
    /// changes with warm starts is started cold.
    pub fn check_generator(&self, seed: u64) -> Result<()> {
        const REPEATS: usize = 8;
        const SEEDS: u64 = 20;
        let Some(generator) = &self.jury.generator else {
            return Ok(());
        };
        let output = |index, start| {
            let output = generator.generate(generator_seed(seed, index), start)?;
            Ok(sha256(&output.bytes()?))
        };
        let first = output(0, Start::Cold)?;
        let repeats_cold =
            || Ok(first == output(0, Start::Cold)? && first == output(0, Start::Cold)?);
        let mut is_constant = false;
        if first == output(0, Start::Warm)? {
            let mut others = (1..SEEDS).map(|index| output(index, Start::Warm));
            is_constant = others
                .find(|it| !matches!(it, Ok(it) if *it == first))
                .transpose()?
                .is_none();
            // With a seed from `time(0)`, the output changes whenever the second does.
            if !is_constant && first == output(0, Start::Warm)? {
                return Ok(());
            }
        } else if repeats_cold()? {
            return generator.stay_cold();
        }
        if generator.try_reseeding()? {
            self.events.notice(format!(
                "{generator} ignores its seed, so its random choices are seeded from outside"
            ));
            return Ok(());
        }
        if is_constant && repeats_cold()? {
            self.events.notice(format!("{generator} ignores its seed: {SEEDS} seeds gave the same input. The seed is its first argument"));
            return Ok(());
        }
        self.events.notice(format!("{generator} ignores its seed: one seed gave two inputs, so --seed cannot repeat this run"));
        // A seed from the clock differs on every warm start too. One from an address does not.
        let warm = (0..REPEATS).map(|_| output(0, Start::Warm));
        if generator.executor()?.is_warm() && warm.collect::<Result<HashSet<_>>>()?.len() < REPEATS
        {
            generator.stay_cold()?;
        }
        Ok(())
    }
}
