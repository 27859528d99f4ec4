//! The routes, and changes to them that can be taken back.

use std::ops::Range;

use super::network::{Network, Stop};
use crate::plan::search::rng::Rng;
use crate::plan::time::{Span, Ticks};

/// An insertion tries no more places than this, and pushes no more stops.
const MOST_PLACES: usize = 12;
const MOST_PUSHED: usize = 24;

/// A stop that is on a route.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub stop: u32,
    pub start: Ticks,
}

/// At one place of a route, what was there and whether anything is now.
#[derive(Clone, Copy)]
struct Change {
    place: usize,
    stop: u32,
    old_start: Option<Ticks>,
    is_there: bool,
}

pub(super) struct Routes<'p> {
    pub network: Network<'p>,
    /// By route, in the order of time.
    pub calls: Vec<Vec<Call>>,
    /// By task.
    pub call_of: Vec<Option<Call>>,
    /// What the changes have gained, since its user last set it to zero.
    pub gain: f64,
    journal: Vec<Change>,
    /// A count of the times between stops that were worked out, which stands in for time.
    pub work: u64,
}

impl<'p> Routes<'p> {
    pub fn new(network: Network<'p>) -> Self {
        Self {
            calls: vec![Vec::new(); network.windows.len()],
            call_of: vec![None; network.stops_of.len()],
            network,
            gain: 0.0,
            journal: Vec::new(),
            work: 0,
        }
    }

    /// Has these calls, unchecked, in place of all.
    pub fn reset(&mut self, calls: impl Iterator<Item = Call>) {
        self.calls.iter_mut().for_each(Vec::clear);
        self.call_of.fill(None);
        for call in calls {
            let Stop { route, task, .. } = self.network.stops[call.stop as usize];
            self.calls[route as usize].push(call);
            self.call_of[task as usize] = Some(call);
        }
        let stops = &self.network.stops;
        (self.calls.iter_mut())
            .for_each(|calls| calls.sort_by_key(|it| (it.start, stops[it.stop as usize].length)));
        self.journal.clear();
    }

    #[inline]
    pub fn stop(&self, index: u32) -> &Stop {
        &self.network.stops[index as usize]
    }

    #[inline]
    pub fn end(&self, call: Call) -> Ticks {
        call.start + self.stop(call.stop).length
    }

    /// The first start of a stop from `earliest` on, after the `last` call if there is any.
    #[inline]
    fn next_start(&self, last: Option<Call>, stop: &Stop, earliest: Ticks) -> Option<Ticks> {
        last.map_or(Some(earliest), |last| {
            self.network
                .next_start((self.stop(last.stop), last.start), stop, earliest)
        })
    }

    /// Puts a stop at a place of its route with a start, or takes it from there with none.
    #[inline]
    fn write(&mut self, place: usize, stop: u32, was_there: bool, start: Option<Ticks>) {
        let Stop { route, task, .. } = *self.stop(stop);
        let (calls, call) = (
            &mut self.calls[route as usize],
            start.map(|start| Call { stop, start }),
        );
        match call {
            Some(call) if was_there => calls[place] = call,
            Some(call) => calls.insert(place, call),
            None => _ = calls.remove(place),
        }
        self.call_of[task as usize] = call;
    }

    #[inline]
    fn change(&mut self, place: usize, stop: u32, old_start: Option<Ticks>, start: Option<Ticks>) {
        let price = |start: Option<Ticks>| start.map_or(0.0, |it| self.stop(stop).price_at(it));
        self.gain += price(start) - price(old_start);
        self.write(place, stop, old_start.is_some(), start);
        self.journal.push(Change {
            place,
            stop,
            old_start,
            is_there: start.is_some(),
        });
    }

    /// The present, for `undo`.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn undo(&mut self, mark: usize) {
        while self.journal.len() > mark
            && let Some(change) = self.journal.pop()
        {
            self.write(change.place, change.stop, change.is_there, change.old_start);
        }
    }

    /// The tasks that have changed since `keep`. Some may come twice.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        self.journal
            .iter()
            .map(|it| self.stop(it.stop).task as usize)
    }

    pub fn keep(&mut self) {
        self.journal.clear();
    }

    /// Takes calls out, and moves the later ones as early as they can be. `None` if one of those can no
    /// longer be reached in time.
    pub fn remove(&mut self, route: usize, places: Range<usize>) -> Option<()> {
        for place in places.clone().rev() {
            self.take(route, place);
        }
        self.retime(route, places.start, |stop, _| stop.starts.from)
    }

    /// Takes a call out, and gives its stop. The route is wrong until it is packed.
    pub fn take(&mut self, route: usize, place: usize) -> u32 {
        let Call { stop, start } = self.calls[route][place];
        self.change(place, stop, Some(start), None);
        stop
    }

    /// Puts a stop in. The route is wrong until it is packed.
    pub fn put(&mut self, stop: u32, place: usize) {
        self.change(place, stop, None, Some(self.stop(stop).starts.from));
    }

    /// Has the calls at these places, and all that they move, start as early as they can. `None` if one
    /// cannot start in its window.
    pub fn pack(&mut self, route: usize, places: Range<usize>) -> Option<()> {
        for place in places.start..self.calls[route].len() {
            self.work += 1;
            let (call, last) = (
                self.calls[route][place],
                place.checked_sub(1).map(|it| self.calls[route][it]),
            );
            let stop = self.stop(call.stop);
            match self.next_start(last, stop, stop.starts.from)? {
                start if start != call.start => {
                    self.change(place, call.stop, Some(call.start), Some(start))
                }
                _ if place >= places.end => break,
                _ => {}
            }
        }
        Some(())
    }

    /// Any stop, and a time in its window that is not far beyond its route's end.
    pub fn draw(&mut self, rng: &mut Rng) -> (u32, Ticks) {
        self.work += 4;
        let index = rng.below(self.network.stops.len()) as u32;
        let Stop {
            starts,
            length,
            route,
            ..
        } = *self.stop(index);
        let last_start = starts.to.min(self.finish(route as usize).max(starts.from));
        (
            index,
            rng.within(Span::new(starts.from, last_start + length)),
        )
    }

    /// When a route's last hold ends.
    pub fn finish(&self, route: usize) -> Ticks {
        self.calls[route].last().map_or(0, |&it| self.end(it))
    }

    /// Gives the calls from `first` on their first starts from `earliest`, until one stays as it is.
    #[inline]
    fn retime(
        &mut self,
        route: usize,
        first: usize,
        earliest: impl Fn(&Stop, Ticks) -> Ticks,
    ) -> Option<()> {
        for place in first..self.calls[route].len() {
            self.work += 1;
            let (call, last) = (
                self.calls[route][place],
                place.checked_sub(1).map(|it| self.calls[route][it]),
            );
            let stop = self.stop(call.stop);
            let start = self.next_start(last, stop, earliest(stop, call.start))?;
            // Where moving earlier could go on for long, the rest may stay: they are not in the way.
            let may_stay = || {
                place >= first + MOST_PUSHED
                    && self.next_start(last, stop, call.start) == Some(call.start)
            };
            if start == call.start || may_stay() {
                break;
            }
            self.change(place, call.stop, Some(call.start), Some(start));
        }
        Some(())
    }

    /// Inserts a stop where it pushes the others least, at about `time` if its window is long.
    pub fn insert(&mut self, index: u32, time: Ticks) {
        let (stop, mut work) = (self.stop(index), 1);
        let calls = &self.calls[stop.route as usize];
        // Those that cannot start after it have to come before it.
        let mut first = calls.partition_point(|it| it.start < stop.starts.from);
        while first > 0
            && self.stop(calls[first - 1].stop).starts.to >= stop.starts.from + stop.length
            && work < MOST_PLACES as u64
        {
            (first, work) = (first - 1, work + 1);
        }
        if calls
            .get(first + MOST_PLACES)
            .is_some_and(|it| it.start < stop.starts.to)
        {
            first = first.max(
                calls
                    .partition_point(|it| it.start < time.min(stop.starts.to))
                    .saturating_sub(MOST_PLACES / 2),
            );
        }
        let mut best: Option<(Ticks, usize, Ticks)> = None;
        for place in first..=calls.len().min(first + MOST_PLACES) {
            let last = place.checked_sub(1).map(|it| calls[it]);
            let ready = last.map_or(stop.starts.from, |it| self.end(it).max(stop.starts.from));
            if ready > stop.starts.to {
                break;
            }
            if calls
                .get(place)
                .is_some_and(|it| self.stop(it.stop).starts.to < ready + stop.length)
            {
                continue;
            }
            work += 1;
            let Some(start) = self.next_start(last, stop, stop.starts.from) else {
                continue;
            };
            let most = best.map_or(Ticks::MAX, |it| it.0);
            if let Some(push) = self.push(
                Call { stop: index, start },
                &calls[place..],
                start - ready,
                most,
                &mut work,
            ) {
                best = Some((push, place, start));
            }
        }
        let route = stop.route as usize;
        self.work += work;
        let Some((_, place, start)) = best else {
            return;
        };
        self.change(place, index, None, Some(start));
        self.retime(route, place + 1, |_, start| start)
            .expect("the push was tried");
    }

    /// `total`, and by how much in all a call would push the `later` ones, if that is less than `most`.
    #[inline]
    fn push(
        &self,
        mut last: Call,
        later: &[Call],
        mut total: Ticks,
        most: Ticks,
        work: &mut u64,
    ) -> Option<Ticks> {
        for (count, &call) in later.iter().enumerate() {
            (total < most && count < MOST_PUSHED).then_some(())?;
            *work += 1;
            let start = self.next_start(Some(last), self.stop(call.stop), call.start)?;
            if start == call.start {
                break;
            }
            (total, last) = (
                total.saturating_add(start - call.start),
                Call { start, ..call },
            );
        }
        (total < most).then_some(total)
    }
}
