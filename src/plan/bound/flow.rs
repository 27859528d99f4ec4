//! What a store that flows can give, or take, in all: its own room, and what every task could add to
//! that. A store that is out of range with no task placed may be so in the best plan too, and proves
//! nothing.

use super::{Bounds, Obstacle};
use crate::plan::problem::Problem;
use crate::plan::time::Volume;
use crate::scenario::Clamp;

/// A store, and whether it is its room to be filled that is meant, and not its contents.
type Side = (usize, bool);

/// The most that tasks can use up of each side that binds.
pub(super) struct Supplies(Vec<[Option<Volume>; 2]>);

impl Supplies {
    pub fn of(problem: &Problem) -> Self {
        let mut supplies = vec![[None; 2]; problem.initial.flow.levels.len()];
        for &store in problem.constraints.flow.stores() {
            let level = &problem.initial.flow.levels[store];
            let ([floor, capacity], [least, most]) = (level.limits(), level.unclamped_extremes());
            let binds = |clamp| level.clamp() != Some(clamp) && level.is_in_range();
            supplies[store] = [
                binds(Clamp::Bottom).then_some(most - floor),
                binds(Clamp::Top).then_some(capacity - least),
            ];
        }
        for task in (0..problem.tasks.len()).filter(|&it| problem.has_flows(it)) {
            for (side @ (store, fills), _) in sides(problem, task) {
                if let Some(supply) = &mut supplies[store][usize::from(!fills)] {
                    *supply = supply.saturating_add(
                        uses(problem, task, side).map(|it| it.1).max().unwrap_or(0),
                    );
                }
            }
        }
        Self(supplies)
    }

    /// A store that cannot serve a task, even if it serves no other.
    pub fn obstacle(&self, problem: &Problem, task: usize) -> Option<Obstacle> {
        self.0.first()?;
        let is_short = |&((store, fills), least): &(Side, Volume)| {
            !problem.constraints.flow.is_driven(store)
                && self.0[store][usize::from(fills)].is_some_and(|it| it < least)
        };
        let ((store, overflows), _) = sides(problem, task).find(is_short)?;
        Some(Obstacle::Store { store, overflows })
    }

    /// For each side that binds: its supply, and the tasks that use it in every mode, with the least.
    pub fn demands(
        &self,
        problem: &Problem,
        bounds: &Bounds,
    ) -> Vec<(Volume, Vec<(usize, Volume)>)> {
        let mut demands = vec![[Vec::new(), Vec::new()]; self.0.len()];
        for task in (0..problem.tasks.len())
            .filter(|&it| !self.0.is_empty() && bounds.wanted(problem, it).is_some())
        {
            for ((store, fills), least) in sides(problem, task).filter(|it| it.1 > 0) {
                demands[store][usize::from(fills)].push((task, least));
            }
        }
        let pairs = self.0.iter().flatten().zip(demands.into_iter().flatten());
        pairs
            .filter_map(|(supply, demands)| Some(((*supply)?, demands)))
            .collect()
    }
}

/// By mode, the least and the most by which a task moves a store's level one way.
fn uses(
    problem: &Problem,
    task: usize,
    (store, fills): Side,
) -> impl Iterator<Item = (Volume, Volume)> {
    problem.modes_of(task).map(move |mode| {
        let (effects, shape) = (problem.constraints.flow.effects(mode), problem.modes[mode]);
        let effect = effects
            .iter()
            .find(|it| it.0 == store)
            .map(|it| it.1)
            .unwrap_or_default();
        let effect = effect.times(if fills { 1 } else { -1 });
        let sum = |length| effect.parts(length).iter().map(|&it| it.max(0)).sum();
        (sum(shape.shortest), sum(shape.longest))
    })
}

/// Each side that a task uses in some mode, with the least that it uses in any.
fn sides(problem: &Problem, task: usize) -> impl Iterator<Item = (Side, Volume)> {
    let effects = problem.flow_effects(task);
    let all = effects.flat_map(|&(store, effect)| {
        [false, true].map(|fills| effect.moves(fills).then_some((store, fills)))
    });
    let distinct = std::collections::BTreeSet::from_iter(all.flatten());
    distinct.into_iter().map(move |side| {
        (
            side,
            uses(problem, task, side).map(|it| it.0).min().unwrap_or(0),
        )
    })
}
