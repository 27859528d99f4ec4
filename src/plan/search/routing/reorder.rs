//! Moves that change the order on routes, for when it matters how late tasks end: or-opt, which moves a
//! few neighbours together, and moving or swapping single tasks between routes.

use smallvec::{SmallVec, smallvec};

use super::routes::Routes;
use crate::plan::search::rng::Rng;
use crate::plan::time::Ticks;

/// For each route that has changed, its finish before and after.
type Finishes = SmallVec<[[Ticks; 2]; 2]>;

/// The least share of moves that stay within a route, and the share of any that swap two tasks.
const WITHIN: f64 = 0.7;
const SWAPS: f64 = 0.4;

/// `None` if it has left a route wrong, or done nothing.
pub(super) fn attempt(routes: &mut Routes, rng: &mut Rng) -> Option<Finishes> {
    let (index, time) = routes.draw(rng);
    let (route, task) = (
        routes.stop(index).route as usize,
        routes.stop(index).task as usize,
    );
    match routes.call_of[task].is_some_and(|it| it.stop == index) || rng.chance(WITHIN) {
        true => within(routes, route, rng),
        false => bring(routes, index, time, rng),
    }
}

/// From 1 to `most`, and a small one the likelier.
fn some(most: usize, rng: &mut Rng) -> usize {
    let limit = 1 + rng.below(most.max(1));
    1 + rng.below(limit)
}

fn within(routes: &mut Routes, route: usize, rng: &mut Rng) -> Option<Finishes> {
    let (count, finish) = (routes.calls[route].len(), routes.finish(route));
    (count > 1).then_some(())?;
    let distance = some(count - 1, rng);
    let first = rng.below(count - distance);
    let last = first + distance;
    if rng.chance(SWAPS) {
        let (late, early) = (routes.take(route, last), routes.take(route, first));
        routes.put(late, first);
        routes.put(early, last);
    } else {
        let moved = if rng.chance(0.5) {
            1
        } else {
            some(distance, rng)
        };
        let (from, to) = if rng.chance(0.5) {
            (first, last)
        } else {
            (last, first)
        };
        for _ in 0..moved {
            let stop = routes.take(route, from);
            routes.put(stop, to);
        }
        routes.work += moved as u64;
    }
    routes.pack(route, first..last + 1)?;
    Some(smallvec![[finish, routes.finish(route)]])
}

/// Gives a task this stop at about `time`. The task that was there may take its old place, or leave.
fn bring(routes: &mut Routes, index: u32, time: Ticks, rng: &mut Rng) -> Option<Finishes> {
    let (route, task) = (
        routes.stop(index).route as usize,
        routes.stop(index).task as usize,
    );
    let home = routes.call_of[task].map(|call| (routes.stop(call.stop).route as usize, call));
    let touched = SmallVec::<[usize; 2]>::from_iter(
        [route]
            .into_iter()
            .chain(home.map(|it| it.0).filter(|&it| it != route)),
    );
    let finishes = SmallVec::<[Ticks; 2]>::from_iter(touched.iter().map(|&it| routes.finish(it)));
    if let Some((home, call)) = home {
        let first = routes.calls[home].partition_point(|it| it.start < call.start);
        let place = first
            + routes.calls[home][first..]
                .iter()
                .position(|it| it.stop == call.stop)?;
        routes.take(home, place);
        routes.pack(home, place..place)?;
    }
    let place = routes.calls[route].partition_point(|it| it.start < time);
    let displaced =
        (place < routes.calls[route].len() && rng.chance(SWAPS)).then(|| routes.take(route, place));
    routes.put(index, place);
    routes.pack(route, place..place + 1)?;
    if let Some((displaced, (home, call))) = displaced.zip(home) {
        let stops = routes.network.stops_of[routes.stop(displaced).task as usize].clone();
        let there = rng.choose(stops.filter(|&it| routes.stop(it).route as usize == home))?;
        let place = routes.calls[home].partition_point(|it| it.start < call.start);
        routes.put(there, place);
        routes.pack(home, place..place + 1)?;
    }
    Some(
        touched
            .iter()
            .zip(finishes)
            .map(|(&it, old)| [old, routes.finish(it)])
            .collect(),
    )
}
