//! Ruin and recreate: takes a few neighbours off a route, and inserts what fits.

use super::routes::Routes;
use crate::plan::problem::Problem;
use crate::plan::search::rng::Rng;
use crate::plan::time::{FOREVER, Span, Ticks};

/// A move takes out up to so many neighbours, and tries up to so many newcomers.
const MOST_REMOVED: usize = 3;
const MOST_NEWCOMERS: usize = 24;
/// Stops are tried by their price for their time, times a factor from 1 less this to 1.
const NOISE: f64 = 0.7;
/// The chance that one is passed over, which lets a task leave to spare a store for another.
const BLINK: f64 = 0.05;

pub(super) struct Recreation {
    /// Of a run. It stands for the change before each, too.
    typical_length: f64,
    /// The stops that a move tries, each with its urgency. Only kept to save allocations.
    queue: Vec<(f64, u32)>,
}

impl Recreation {
    pub fn new(problem: &Problem) -> Self {
        Self {
            typical_length: problem.typical_length() as f64,
            queue: Vec::new(),
        }
    }

    /// `None` if it has left a route wrong.
    pub fn attempt(&mut self, routes: &mut Routes, rng: &mut Rng) -> Option<()> {
        let time = self.ruin(routes, rng)?;
        for (urgency, index) in &mut self.queue {
            let stop = routes.stop(*index);
            *urgency = stop.price / (stop.length as f64 + self.typical_length)
                * (1.0 - NOISE * rng.unit());
        }
        self.queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, index) in &self.queue {
            if routes.call_of[routes.stop(index).task as usize].is_none() && !rng.chance(BLINK) {
                routes.insert(index, time);
            }
        }
        Some(())
    }

    /// Takes out some neighbours near a random stop, and queues their own stops and those that could take
    /// their place. Gives about when that is.
    fn ruin(&mut self, routes: &mut Routes, rng: &mut Rng) -> Option<Ticks> {
        let (index, time) = routes.draw(rng);
        let route = routes.stop(index).route as usize;
        let (calls, count) = (&routes.calls[route], 1 + rng.below(MOST_REMOVED));
        let first = calls
            .partition_point(|it| it.start <= time)
            .saturating_sub(rng.below(count + 1));
        let places = first..calls.len().min(first + count);
        let before = first.checked_sub(1).map_or(0, |it| routes.end(calls[it]));
        let after = calls
            .get(places.end)
            .map_or(FOREVER, |it| routes.stop(it.stop).starts.to + 1);
        let own = calls[places.clone()]
            .iter()
            .flat_map(|it| routes.network.stops_of[routes.stop(it.stop).task as usize].clone());
        self.queue.clear();
        self.queue.extend(own.map(|it| (0.0, it)));
        let (own, mut seen, mut work) = (self.queue.len(), 0, 0);
        for (_, &index) in routes.network.windows[route].overlapping(Span::new(before, after)) {
            let stop = routes.stop(index);
            work += 1;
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
        routes.work += work / 2;
        routes.remove(route, places).map(|()| time)
    }
}
