//! Finding out what a draw governs, by running the generator with that draw lower by one.

use std::sync::Arc;

use super::sequence::Sequence;
use super::shrinker::Shrinker;
use crate::base::Result;
use crate::exec::choices::{Draw, Kind};

/// In a miniature, the numbers that may be sizes become this, twice this, and so on, in their order.
const STEP: i64 = 8;
/// A site that draws more often than this is no size of the whole input.
const MAX_SIZES: usize = 64;

pub struct Probe {
    /// The run that was changed, and the position of the draw in it.
    pub model: Arc<Sequence>,
    pub position: usize,
    pub lowered: Sequence,
}

impl Shrinker<'_> {
    /// Probes the best run's draw at `position`. Nothing, if the generator then fails.
    pub fn probe(&mut self, mut position: usize) -> Result<Option<Probe>> {
        let model = if self.is_large() {
            let site = self.best.draws[position].site;
            let Some(model) = self.miniature()?.filter(|it| it.sites.contains_key(&site)) else {
                return Ok(None);
            };
            position = model.positions(site)[0];
            model
        } else {
            Arc::clone(&self.best)
        };
        self.replays += 1;
        let lowered = self.nudged(&model, position, -1)?;
        Ok(lowered.map(|lowered| Probe {
            model,
            position,
            lowered,
        }))
    }

    /// A quick run that has the sites of a large one. It need not be valid, and is never judged.
    pub fn miniature(&mut self) -> Result<Option<Arc<Sequence>>> {
        if self.miniature.is_none() {
            let may_be_size = |draw: &Draw| {
                matches!(draw.site.kind(), Kind::Integer | Kind::Constant) && draw.value > STEP
            };
            let rare = (self.best.sites.values()).filter(|positions| positions.len() <= MAX_SIZES);
            let mut draws: Vec<_> = rare.flatten().map(|&at| self.best.draws[at]).collect();
            let firsts = draws.chunk_by(|a, b| a.site == b.site).map(|it| it[0]);
            let mut sizes: Vec<_> = firsts.filter(may_be_size).map(|it| it.value).collect();
            sizes.sort_unstable();
            sizes.dedup();
            for draw in draws.iter_mut().filter(|draw| may_be_size(draw)) {
                let rank = sizes.partition_point(|&size| size < draw.value) as i64;
                draw.value = draw.value.min(STEP * (rank + 1));
            }
            self.miniature = Some(self.replay_freely(&draws)?.map(Arc::new));
        }
        Ok(self.miniature.clone().flatten())
    }

    /// `run` again, with the draw at `position` changed by `step`, even if that is below its range.
    pub fn nudged(&self, run: &Sequence, position: usize, step: i64) -> Result<Option<Sequence>> {
        let mut draws = run.draws.clone();
        draws[position].value = draws[position].value.saturating_add(step);
        self.replay_freely(&draws)
    }

    /// Replays `draws`, of which any may be below its range.
    fn replay_freely(&self, draws: &[Draw]) -> Result<Option<Sequence>> {
        let mut tape = self.tape(draws);
        let below = draws.iter().filter(|draw| draw.value < draw.low);
        tape.floors.extend(below.map(|draw| (draw.site, 0)));
        self.replay(&tape)
    }
}
