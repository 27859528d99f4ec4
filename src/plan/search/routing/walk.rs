//! The moves on routes, and the schedule that is kept in step with them.
//!
//! Moves know nothing of stores. The schedule takes them on in batches, and a batch that breaks one of
//! its rules is taken back. Batches grow while none does, so stores that seldom bind cost next to nothing.

use super::network::Network;
use super::routes::{Call, Routes};
use crate::plan::schedule::Schedule;
use crate::plan::search::rng::Rng;
use crate::plan::search::workers::Workers;
use crate::plan::slot::Slot;
use crate::plan::time::{FOREVER, Span, Ticks};

/// A move takes out up to so many neighbours, and tries up to so many newcomers.
const MOST_REMOVED: usize = 3;
const MOST_NEWCOMERS: usize = 24;
/// Stops are tried by their price for their time, times a factor from 1 less this to 1.
const NOISE: f64 = 0.7;
/// The chance that one is passed over, which lets a task leave to spare a store for another.
const BLINK: f64 = 0.05;
/// The most moves in a batch, and the work of a change to the schedule.
const LARGEST_BATCH: usize = 4096;
const WORK_PER_CHANGE: u64 = 25;

pub(super) struct Walk<'p> {
    /// As the routes were after the last batch.
    pub schedule: Schedule<'p>,
    routes: Routes<'p>,
    is_routed: Vec<bool>,
    rng: Rng,
    /// Of a run. It stands for the change before each, too.
    typical_length: f64,
    /// How many moves are kept before the schedule is asked.
    batch: usize,
    /// The stops that a move tries, each with its urgency. Only kept to save allocations.
    queue: Vec<(f64, u32)>,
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
            typical_length: best.problem().typical_length() as f64,
            batch: 1,
            queue: Vec::new(),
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

    /// Makes moves for so much work, at a temperature that goes from one to the other, in mean weights.
    /// `None` if time ran out.
    pub fn run(&mut self, work: u64, [first, last]: [f64; 2], workers: &Workers) -> Option<()> {
        let (begun, mut kept) = (self.routes.work, 0);
        while self.routes.work < begun + work && !self.routes.network.stops.is_empty() {
            workers.in_time()?;
            let progress = (self.routes.work - begun) as f64 / work as f64;
            let temperature = self.routes.network.mean_price * (first + (last - first) * progress);
            for _ in 0..64 {
                let (mark, least) = (self.routes.mark(), temperature * libm::log(self.rng.unit()));
                match self.attempt(least) {
                    Some(()) => kept += 1,
                    None => self.routes.undo(mark),
                }
                if kept >= self.batch {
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
    fn attempt(&mut self, least: f64) -> Option<()> {
        let (mut gain, time) = self.ruin()?;
        self.queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, index) in &self.queue {
            let stop = self.routes.stop(index);
            let (price, task) = (stop.price, stop.task as usize);
            if self.routes.call_of[task].is_none()
                && !self.rng.chance(BLINK)
                && self.routes.insert(index, time)
            {
                gain += price;
            }
        }
        (gain >= least).then_some(())
    }

    /// Takes out some neighbours near a random stop, and queues what could take their place or theirs
    /// elsewhere. Gives what that gains, and about when it is.
    fn ruin(&mut self) -> Option<(f64, Ticks)> {
        let (routes, rng) = (&mut self.routes, &mut self.rng);
        routes.work += 4;
        let stop = *routes.stop(rng.below(routes.network.stops.len()) as u32);
        let (route, calls) = (stop.route as usize, &routes.calls[stop.route as usize]);
        let last_start = stop.starts.to.min(
            calls
                .last()
                .map_or(0, |&it| routes.end(it))
                .max(stop.starts.from),
        );
        let time = rng.within(Span::new(stop.starts.from, last_start + stop.length));
        let count = 1 + rng.below(MOST_REMOVED);
        let first = calls
            .partition_point(|it| it.start <= time)
            .saturating_sub(rng.below(count + 1));
        let places = first..calls.len().min(first + count);
        let before = first.checked_sub(1).map_or(0, |it| routes.end(calls[it]));
        let after = calls
            .get(places.end)
            .map_or(FOREVER, |it| routes.stop(it.stop).starts.to + 1);
        let mut gain = 0.0;
        self.queue.clear();
        for call in &calls[places.clone()] {
            let stop = routes.stop(call.stop);
            gain -= stop.price;
            self.queue.extend(
                routes.network.stops_of[stop.task as usize]
                    .clone()
                    .map(|it| (0.0, it)),
            );
        }
        let (own, mut seen) = (self.queue.len(), 0);
        for (_, &index) in routes.network.windows[route].overlapping(Span::new(before, after)) {
            let stop = routes.stop(index);
            if routes.call_of[stop.task as usize].is_none()
                && stop.starts.to >= before
                && stop.starts.from + stop.length < after
            {
                // Each has the same chance of being among those that are tried.
                seen += 1;
                match self.queue.len() - own < MOST_NEWCOMERS {
                    true => self.queue.push((0.0, index)),
                    false => self
                        .queue
                        .get_mut(own + rng.below(seen))
                        .into_iter()
                        .for_each(|it| it.1 = index),
                }
            }
        }
        routes.work += seen as u64;
        let typical = self.typical_length;
        for (urgency, index) in &mut self.queue {
            let stop = routes.stop(*index);
            *urgency = stop.price / (stop.length as f64 + typical) * (1.0 - NOISE * rng.unit());
        }
        routes.remove(route, places)?;
        Some((gain, time))
    }
}

fn slot_of(routes: &Routes, task: usize) -> Option<Slot> {
    routes.call_of[task].map(|it| routes.network.slot(it.stop, it.start))
}
