//! A walk on routes, and the schedule that is kept in step with them.
//!
//! Moves know nothing of stores. The schedule takes them on in batches, and a batch that breaks one of
//! its rules is taken back. Batches grow while none does, so stores that seldom bind cost next to nothing.

use super::network::Network;
use super::recreation::Recreation;
use super::reorder;
use super::routes::{Call, Routes};
use crate::plan::schedule::Schedule;
use crate::plan::search::rng::Rng;
use crate::plan::search::workers::Workers;
use crate::plan::slot::Slot;
use crate::plan::time::Ticks;

/// Where lateness counts, the share of moves by ruin and recreate. The others reorder.
const RECREATING: f64 = 0.1;
/// In the search for an earlier finish, a route costs this power of its own finish.
const POWER: i32 = 8;
/// Where time counts, the unit of temperature is so many typical runs.
const RUNS: f64 = 2.0;
/// The most moves and the most changes in a batch, and the work of a change to the schedule.
const LARGEST_BATCH: usize = 4096;
const LONGEST_JOURNAL: usize = 100_000;
const WORK_PER_CHANGE: u64 = 25;

pub(super) struct Walk<'p> {
    /// As the routes were after the last batch.
    pub schedule: Schedule<'p>,
    routes: Routes<'p>,
    is_routed: Vec<bool>,
    rng: Rng,
    recreation: Recreation,
    /// How many moves are kept before the schedule is asked.
    batch: usize,
}

impl<'p> Walk<'p> {
    pub fn new(best: &Schedule<'p>, is_routed: &[bool], rng: Rng) -> Self {
        let staying = best
            .slots()
            .iter()
            .zip(is_routed)
            .map(|(slot, &it)| slot.filter(|_| !it));
        let schedule = Schedule::with(best.problem(), &Vec::from_iter(staying));
        let routes = Routes::new(Network::new(&schedule, is_routed));
        let mut walk = Self {
            schedule,
            routes,
            is_routed: is_routed.to_vec(),
            rng,
            recreation: Recreation::new(best.problem()),
            batch: 1,
        };
        walk.adopt(best);
        walk
    }

    /// Whether the tasks that stay where they are lie as in this plan.
    pub fn has_the_rest_of(&self, plan: &Schedule) -> bool {
        (0..self.is_routed.len())
            .all(|task| self.is_routed[task] || self.schedule.slot(task) == plan.slot(task))
    }

    /// Goes on from such a plan, less any task that has no stop.
    pub fn adopt(&mut self, plan: &Schedule) {
        let call = |task: usize| self.routes.network.stop_at(task, plan.slot(task)?);
        let calls = Vec::from_iter(
            (0..self.is_routed.len())
                .filter_map(call)
                .map(|(stop, start)| Call { stop, start }),
        );
        self.routes.reset(calls.into_iter());
        for task in (0..self.is_routed.len()).filter(|&it| self.is_routed[it]) {
            self.schedule.set(task, slot_of(&self.routes, task));
        }
    }

    /// Makes moves for so much work, at a temperature that goes from one to the other. Given the `finish`
    /// of a plan that has all that it can, it looks for an earlier one. `None` if time ran out.
    pub fn run(
        &mut self,
        work: u64,
        [first, last]: [f64; 2],
        finish: Option<Ticks>,
        workers: &Workers,
    ) -> Option<()> {
        let Network {
            mean_price,
            mean_delay,
            ..
        } = self.routes.network;
        let unit = match finish {
            Some(_) => RUNS * self.schedule.problem().typical_length() as f64,
            None => mean_price.max(RUNS * mean_delay),
        };
        let (begun, mut kept) = (self.routes.work, 0);
        while self.routes.work < begun + work && !self.routes.network.stops.is_empty() {
            workers.in_time()?;
            let progress = (self.routes.work - begun) as f64 / work as f64;
            let temperature = unit * (first + (last - first) * progress);
            for _ in 0..64 {
                let (mark, least) = (self.routes.mark(), temperature * libm::log(self.rng.unit()));
                match self.attempt(least, finish) {
                    Some(()) => kept += 1,
                    None => self.routes.undo(mark),
                }
                if kept >= self.batch || self.routes.mark() > LONGEST_JOURNAL {
                    self.settle();
                    kept = 0;
                }
            }
        }
        self.settle();
        Some(())
    }

    /// Has the schedule take on the batch, or else takes that back.
    fn settle(&mut self) {
        let (excursion, mut changes) = (self.schedule.excursion(), Vec::new());
        for task in self.routes.changed() {
            let new = slot_of(&self.routes, task);
            if self.schedule.slot(task) != new {
                changes.push((task, self.schedule.set(task, new)));
            }
        }
        self.routes.work += WORK_PER_CHANGE * changes.len() as u64;
        if self.schedule.is_within(excursion) {
            self.batch = (self.batch + 1 + self.batch / 4).min(LARGEST_BATCH);
        } else {
            self.batch = self.batch.div_ceil(8);
            self.routes.undo(0);
            changes
                .into_iter()
                .for_each(|(task, old)| _ = self.schedule.set(task, old));
        }
        self.routes.keep();
    }

    /// `None` if the move does not gain `least`, which is negative.
    fn attempt(&mut self, least: f64, finish: Option<Ticks>) -> Option<()> {
        self.routes.gain = 0.0;
        let is_timed = finish.is_some() || self.routes.network.mean_delay > 0.0;
        if !is_timed || (finish.is_none() && self.rng.chance(RECREATING)) {
            self.recreation.attempt(&mut self.routes, &mut self.rng)?;
            return (self.routes.gain >= least).then_some(());
        }
        let finishes = reorder::attempt(&mut self.routes, &mut self.rng)?;
        let Some(finish) = finish else {
            return (self.routes.gain >= least).then_some(());
        };
        // A high power has the longest route count most, and yet lets the others make room for its tasks.
        let cost = |end: Ticks| {
            (end as f64 / finish as f64).powi(POWER) * finish as f64 / f64::from(POWER)
        };
        let saved: f64 = finishes
            .iter()
            .map(|&[old, new]| cost(old) - cost(new))
            .sum();
        (self.routes.gain > -0.1 && saved >= least).then_some(())
    }
}

fn slot_of(routes: &Routes, task: usize) -> Option<Slot> {
    routes.call_of[task].map(|it| routes.network.slot(it.stop, it.start))
}
