//! A plain breadth-first search that remembers how it got everywhere, for drawing routes.

/// States in the order reached, each with the place of the one it was reached from.
pub struct Tree<S>(Vec<(S, usize)>);

impl<S: Copy> Tree<S> {
    /// Reaches all that it can. `admit` sees each candidate, and lets through only the new ones.
    pub fn grow<I: IntoIterator<Item = S>>(
        start: S,
        moves: impl Fn(S) -> I,
        mut admit: impl FnMut(S) -> bool,
    ) -> Self {
        admit(start);
        let mut nodes = vec![(start, 0)];
        let mut from = 0;
        while let Some(&(state, _)) = nodes.get(from) {
            let fresh = moves(state).into_iter().filter(|&next| admit(next));
            nodes.extend(fresh.map(|next| (next, from)));
            from += 1;
        }
        Self(nodes)
    }

    /// Each state with its distance from the start, nearest first.
    pub fn distances(&self) -> Vec<(S, u32)> {
        let mut distances = Vec::with_capacity(self.0.len());
        for &(state, from) in &self.0 {
            let distance = distances.get(from).map_or(0, |&(_, before)| before + 1);
            distances.push((state, distance));
        }
        distances
    }

    /// The states from the start to the nearest one that is `wanted`, both included.
    pub fn route_to(&self, wanted: impl Fn(S) -> bool) -> Option<Vec<S>> {
        let last = self.0.iter().position(|&(state, _)| wanted(state))?;
        let places = std::iter::successors(Some(last), |&at| (at > 0).then(|| self.0[at].1));
        let mut route: Vec<_> = places.map(|at| self.0[at].0).collect();
        route.reverse();
        Some(route)
    }
}
