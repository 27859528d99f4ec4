//! Activity lists: orders of the tasks in which each comes after its predecessors. This makes them
//! by biased random sampling, two-point crossover and shift mutation.

use super::rng::Rng;
use crate::plan::constraint::Link;
use crate::plan::problem::Problem;
use crate::plan::time::{Span, Ticks};

/// The least and the greatest share of a list that a crossing stretch covers.
const STRETCH: (f64, f64) = (0.1, 0.6);
/// How often the stretch comes from the mother, and not the rest.
const INNER_CROSSING: f64 = 0.6;
/// A child has up to this many tasks moved at random.
const MOST_SHIFTS: usize = 3;

pub(super) struct Breeder<'p> {
    problem: &'p Problem,
    /// By task, the longest path from its start to the finish.
    tails: Vec<Ticks>,
}

impl<'p> Breeder<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let tails = problem.tails();
        Self { problem, tails }
    }

    pub fn tasks(&self) -> usize {
        self.tails.len()
    }

    /// A list in which urgent tasks tend to come first.
    pub fn founder(&self, rng: &mut Rng) -> Vec<u32> {
        let longest = self.tails.iter().copied().max().unwrap_or(0);
        let noise = Span::new(0, rng.within(Span::new(0, longest)));
        let urgency =
            |task| self.problem.window_hull(task).to - self.tails[task] + rng.within(noise);
        let order = self.problem.order_by(urgency);
        order.into_iter().map(|task| task as u32).collect()
    }

    /// Cuts the father's list in three, and puts the middle part or the other two in the mother's
    /// order.
    pub fn child(&self, father: &[u32], mother: &[u32], rng: &mut Rng) -> Vec<u32> {
        let count = father.len();
        let length = (count as f64 * (STRETCH.0 + (STRETCH.1 - STRETCH.0) * rng.unit())) as usize;
        let from = rng.below(count - length + 1);
        let (to, mut parts) = (from + length, vec![0_u8; count]);
        for (place, &task) in father.iter().enumerate() {
            parts[task as usize] = u8::from(place >= from) + u8::from(place >= to);
        }
        let (mut list, mut next) = (vec![0; count], [0, from, to]);
        for &task in mother {
            let place = &mut next[usize::from(parts[task as usize])];
            list[*place] = task;
            *place += 1;
        }
        if rng.chance(INNER_CROSSING) {
            list[..from].copy_from_slice(&father[..from]);
            list[to..].copy_from_slice(&father[to..]);
        } else {
            list[from..to].copy_from_slice(&father[from..to]);
        }
        for _ in 0..rng.below(MOST_SHIFTS + 1) {
            self.shift(&mut list, rng);
        }
        list
    }

    /// Moves one task to anywhere between its last predecessor and its first successor.
    fn shift(&self, list: &mut [u32], rng: &mut Rng) {
        let place = rng.below(list.len());
        let task = list[place] as usize;
        if rng.chance(0.5) {
            let free = passable(self.problem.predecessors(task), list[..place].iter().rev());
            list[place - free + rng.below(free)..=place].rotate_right(1);
        } else {
            let free = passable(self.problem.successors(task), list[place + 1..].iter());
            list[place..=place + free - rng.below(free)].rotate_left(1);
        }
    }
}

/// How many of `tasks` come before the first that one of `links` keeps in order.
fn passable<'a>(links: &[Link], tasks: impl Iterator<Item = &'a u32>) -> usize {
    let unlinked = |&&task: &&u32| {
        !(links.iter()).any(|link| link.task == task as usize && link.keeps_order())
    };
    tasks.take_while(unlinked).count()
}
