//! The level of a store that flows: exact, linear between events, and perhaps clamped at one limit.
//!
//! A store that clamps at the bottom is kept upside down, so that within this module a clamp is
//! always at the top. A stretch of events then takes a level `x` to `min(x + sum, cap)`. The events
//! are kept in chunks that know that map and their extremes, so a change or a query costs about the
//! square root of their number.

mod fit;
mod range;
#[cfg(test)]
mod tests;

pub(in crate::plan) use fit::first_true;
pub(in crate::plan) use range::Stray;

use super::span::{FOREVER, Span, Ticks};
use crate::scenario::Clamp;

/// A level, in steps of its store's flow grid.
pub(in crate::plan) type Volume = i128;

const SMALLEST_CHUNK_LIMIT: usize = 24;
/// Above every level, and can still be added to.
const UNBOUNDED: Volume = 5 * 10_i128.pow(37);

/// All that a run does to one store.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::plan) struct Effect {
    pub at_start: Volume,
    pub at_end: Volume,
    /// For each tick of the run.
    pub rate: i64,
}

impl Effect {
    #[inline]
    pub fn times(self, sign: i64) -> Self {
        match sign < 0 {
            true => Self {
                at_start: -self.at_start,
                at_end: -self.at_end,
                rate: -self.rate,
            },
            false => self,
        }
    }

    /// What it adds at the start, during a run of `length`, and at the end.
    #[inline]
    pub fn parts(self, length: Ticks) -> [Volume; 3] {
        [self.at_start, flowed(self.rate, length), self.at_end]
    }

    /// Whether some part of it fills the store or, if not `fills`, drains it.
    pub fn moves(self, fills: bool) -> bool {
        self.parts(1).iter().any(|&it| it != 0 && (it > 0) == fills)
    }
}

#[inline]
fn flowed(rate: i64, length: Ticks) -> Volume {
    Volume::from(rate) * Volume::from(length)
}

/// An instant at which the level jumps, or its rate changes.
#[derive(Clone, Copy, Debug)]
struct Event {
    time: Ticks,
    /// From then on.
    rate: i64,
    jump: Volume,
}

/// The same, with the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::plan) struct Corner {
    pub time: Ticks,
    pub before: Volume,
    pub after: Volume,
    /// What is added at this instant, and in each tick from then on, before any clamp.
    pub jump: Volume,
    pub rate: i64,
}

/// What some events do to the level `x` before them. It ends at `min(x + sum, cap)`, and is lowest at
/// `min(x + dip, dip_cap)`. With no clamp it is highest at `x + peak`.
#[derive(Clone, Copy, Debug)]
struct Transfer {
    sum: Volume,
    cap: Volume,
    dip: Volume,
    dip_cap: Volume,
    peak: Volume,
}

impl Transfer {
    const NONE: Self = Self {
        sum: 0,
        cap: UNBOUNDED,
        dip: 0,
        dip_cap: UNBOUNDED,
        peak: 0,
    };

    #[inline]
    fn add(&mut self, amount: Volume, ceiling: Volume) {
        (self.sum, self.cap) = (self.sum + amount, ceiling.min(self.cap + amount));
        (self.dip, self.dip_cap) = (self.dip.min(self.sum), self.dip_cap.min(self.cap));
        self.peak = self.peak.max(self.sum);
    }

    #[inline]
    fn last(&self, level: Volume) -> Volume {
        self.cap.min(level + self.sum)
    }

    #[inline]
    fn lowest(&self, level: Volume) -> Volume {
        self.dip_cap.min(level + self.dip)
    }
}

/// From just before its first event to just before the next chunk's.
#[derive(Clone, Debug)]
struct Chunk {
    /// Never empty. The first stays, even when it no longer changes anything.
    events: Vec<Event>,
    from: Ticks,
    /// The level as it begins.
    first: Volume,
    transfer: Transfer,
}

impl Chunk {
    fn new(events: Vec<Event>) -> Self {
        Self {
            from: events[0].time,
            events,
            first: 0,
            transfer: Transfer::NONE,
        }
    }
}

/// The default is that of no store, and may not be asked anything.
#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct FlowLevel {
    /// -1 if it is kept upside down, and else 1.
    sign: i64,
    /// Its range, and the level at which it clamps or else `UNBOUNDED`, all as they are kept.
    low: Volume,
    high: Volume,
    ceiling: Volume,
    /// The first begins at the origin, before which nothing is known. The last rate is 0.
    chunks: Vec<Chunk>,
}

impl FlowLevel {
    /// At `initial` from time 0 on, but for some `flows`, each a rate in a span that ends.
    pub fn new(
        [floor, capacity]: [Volume; 2],
        clamp: Option<Clamp>,
        initial: Volume,
        flows: impl Iterator<Item = (Span, i64)>,
    ) -> Self {
        let (sign, low, high) = match clamp {
            Some(Clamp::Bottom) => (-1, -capacity, -floor),
            _ => (1, floor, capacity),
        };
        let ceiling = clamp.map_or(UNBOUNDED, |_| high);
        let bends =
            flows.flat_map(|(span, rate)| [(span.from, sign * rate), (span.to, -sign * rate)]);
        let mut bends = Vec::from_iter(bends.chain([(0, 0)]));
        bends.sort_unstable();
        let mut rate = 0;
        let events = bends.chunk_by(|a, b| a.0 == b.0).map(|together| {
            rate += together.iter().map(|it| it.1).sum::<i64>();
            Event {
                time: together[0].0,
                rate,
                jump: 0,
            }
        });
        let empty = Self {
            sign,
            low,
            high,
            ceiling,
            chunks: Vec::new(),
        };
        empty.with(Volume::from(sign) * initial, &Vec::from_iter(events))
    }

    /// The same store with other events, and the level before them as it is kept.
    fn with(&self, first: Volume, events: &[Event]) -> Self {
        let size = (SMALLEST_CHUNK_LIMIT / 2).max(events.len().isqrt());
        let chunks = events
            .chunks(size)
            .map(|it| Chunk::new(it.to_vec()))
            .collect();
        let mut level = Self { chunks, ..*self };
        level.chunks[0].first = first.min(self.ceiling);
        level.refresh(0, level.chunks.len() - 1);
        level
    }

    /// A level as it is kept, from one as it is, or the other way round.
    #[inline]
    fn turned(&self, level: Volume) -> Volume {
        if self.sign < 0 { -level } else { level }
    }

    /// The floor and the capacity.
    pub fn limits(&self) -> [Volume; 2] {
        if self.sign < 0 {
            [-self.high, -self.low]
        } else {
            [self.low, self.high]
        }
    }

    pub fn clamp(&self) -> Option<Clamp> {
        self.is_clamped().then_some(if self.sign < 0 {
            Clamp::Bottom
        } else {
            Clamp::Top
        })
    }

    fn is_clamped(&self) -> bool {
        self.ceiling < UNBOUNDED
    }

    /// Nothing is known of the level before this.
    pub fn origin(&self) -> Ticks {
        self.chunks[0].from
    }

    /// From when it no longer changes.
    pub fn last_change(&self) -> Ticks {
        let events = &self.chunks[self.chunks.len() - 1].events;
        events[events.len() - 1].time
    }

    #[inline]
    fn chunk_at(&self, time: Ticks) -> usize {
        self.chunks[1..].partition_point(|chunk| chunk.from <= time)
    }

    /// When a chunk ends. The last does so at its last event.
    #[inline]
    fn end_of(&self, chunk: usize) -> Ticks {
        self.chunks
            .get(chunk + 1)
            .map_or_else(|| self.last_change(), |next| next.from)
    }

    /// Has the level be this just before the changes at `time`, and forgets all that is earlier.
    pub fn restart(&mut self, time: Ticks, level: Volume) {
        let events = Vec::from_iter(self.walk(time.max(self.origin())).map(event_of));
        *self = self.with(self.turned(level), &events);
    }

    /// The level from `span` on, as far as the runs within that span can matter to it. What follows is
    /// summed up by its extremes, unless some of it is out of range.
    pub fn cut(&self, span: Span) -> Self {
        let from = span.from.max(self.origin());
        let is_summed =
            (from..self.last_change()).contains(&span.to) && self.first_stray(from).is_none();
        let kept = self
            .walk(from)
            .take_while(|it| !is_summed || it.time <= span.to);
        let mut events = Vec::from_iter(kept.map(event_of));
        if is_summed {
            let ([dip, peak], time) = (self.swing_from(span.to + 1), span.to + 1);
            events.push(Event {
                time,
                rate: 0,
                jump: dip,
            });
            if !self.is_clamped() {
                // A fault that lasts a while is the easier for a search to see.
                events.push(Event {
                    time: time + span.length() / 8 + 1,
                    rate: 0,
                    jump: peak - dip,
                });
            }
        }
        self.with(self.corner_at(from).0.before, &events)
    }

    /// The lowest and the highest that the level would be, did it never clamp.
    pub fn unclamped_extremes(&self) -> [Volume; 2] {
        let [a, b] = self
            .swing_from(self.origin())
            .map(|it| self.turned(self.chunks[0].first + it));
        [a.min(b), a.max(b)]
    }

    /// The least and the greatest sum of all that is added from just before `time` on.
    fn swing_from(&self, time: Ticks) -> [Volume; 2] {
        let chunk = self.chunk_at(time);
        let (mut near, mut last) = (Transfer::NONE, (time, 0));
        for corner in self
            .walk(time)
            .take_while(|it| self.chunk_at(it.time) == chunk)
        {
            near.add(flowed(last.1, corner.time - last.0), UNBOUNDED);
            near.add(corner.jump, UNBOUNDED);
            last = (corner.time, corner.rate);
        }
        near.add(flowed(last.1, self.end_of(chunk) - last.0), UNBOUNDED);
        for Chunk { transfer, .. } in &self.chunks[chunk + 1..] {
            (near.dip, near.peak) = (
                near.dip.min(near.sum + transfer.dip),
                near.peak.max(near.sum + transfer.peak),
            );
            near.sum += transfer.sum;
        }
        [near.dip, near.peak]
    }

    /// The corner at `time`, which need be no event's, with the chunk and the place of the next event.
    #[inline]
    fn corner_at(&self, time: Ticks) -> (Corner, usize, usize) {
        let index = self.chunk_at(time);
        let chunk = &self.chunks[index];
        let (mut level, mut last, mut rate, mut place) = (chunk.first, chunk.from.min(time), 0, 0);
        while let Some(event) = chunk.events.get(place).filter(|it| it.time < time) {
            level = self.ceiling.min(level + flowed(rate, event.time - last));
            level = self.ceiling.min(level + event.jump);
            (last, rate, place) = (event.time, event.rate, place + 1);
        }
        let own = chunk.events.get(place).filter(|it| it.time == time);
        let event = own.copied().unwrap_or(Event {
            time,
            rate,
            jump: 0,
        });
        let corner = self.corner(level + flowed(rate, time - last), &event);
        (corner, index, place + usize::from(own.is_some()))
    }

    /// At an event, given the level that flows would bring but for the clamp.
    #[inline]
    fn corner(&self, level: Volume, &Event { time, rate, jump }: &Event) -> Corner {
        let before = self.ceiling.min(level);
        Corner {
            time,
            before,
            after: self.ceiling.min(before + jump),
            jump,
            rate,
        }
    }

    /// The corner at `time` and those of all later events, as they are kept.
    #[inline]
    fn walk(&self, time: Ticks) -> impl Iterator<Item = Corner> {
        let (first, chunk, place) = self.corner_at(time);
        let later = self.chunks[chunk + 1..].iter().flat_map(|it| &it.events);
        let events = self.chunks[chunk].events[place..].iter().chain(later);
        std::iter::once(first).chain(events.scan(first, |last, event| {
            *last = self.corner(
                last.after + flowed(last.rate, event.time - last.time),
                event,
            );
            Some(*last)
        }))
    }

    /// The corner at `time`, or at the origin if that is later, and those of all later events. From
    /// one to the next the level is linear, until it meets its clamp.
    #[inline]
    pub fn corners(&self, time: Ticks) -> impl Iterator<Item = Corner> {
        self.walk(time.max(self.origin())).map(|it| Corner {
            time: it.time,
            before: self.turned(it.before),
            after: self.turned(it.after),
            jump: self.turned(it.jump),
            rate: self.sign * it.rate,
        })
    }

    /// The level just before the changes at `time`.
    pub fn level_before(&self, time: Ticks) -> Volume {
        self.turned(self.corner_at(time).0.before)
    }

    /// Adds what a run does from the origin on.
    pub fn add(&mut self, run: Span, effect: Effect) {
        let (mut effect, origin) = (effect.times(self.sign), self.origin());
        if run.to < origin {
            return;
        }
        if run.from < origin {
            effect.at_start = 0;
        }
        let run = run.and(Span::new(origin, FOREVER));
        let (first, last) = (self.chunk_at(run.from), self.chunk_at(run.to));
        let [start, end] = [
            (first, run.from, effect.at_start),
            (last, run.to, effect.at_end),
        ]
        .map(|(chunk, time, jump)| add_jump(&mut self.chunks[chunk].events, time, jump));
        for (index, chunk) in (first..).zip(&mut self.chunks[first..=last]) {
            let past = if index == last {
                end
            } else {
                chunk.events.len()
            };
            let within = &mut chunk.events[if index == first { start } else { 0 }..past];
            within
                .iter_mut()
                .for_each(|event| event.rate += effect.rate);
        }
        remove_if_idle(&mut self.chunks[last].events, end);
        if run.length() > 0 {
            remove_if_idle(&mut self.chunks[first].events, start);
        }
        let mut changed = last;
        for index in [last, first] {
            let (limit, events) = (
                SMALLEST_CHUNK_LIMIT.max(self.chunks.len()),
                &mut self.chunks[index].events,
            );
            if events.len() > limit {
                let tail = Chunk::new(events.split_off(limit / 2));
                self.chunks.insert(index + 1, tail);
                changed += 1;
            }
        }
        self.refresh(first, changed);
    }

    /// Brings all up to date after changes to the events of these chunks, and of those between.
    fn refresh(&mut self, first: usize, last: usize) {
        for index in first..self.chunks.len() {
            if index <= last {
                let (events, mut transfer) = (&self.chunks[index].events, Transfer::NONE);
                let ends = events[1..]
                    .iter()
                    .map(|it| it.time)
                    .chain([self.end_of(index)]);
                for (event, end) in events.iter().zip(ends) {
                    if event.jump != 0 {
                        transfer.add(event.jump, self.ceiling);
                    }
                    transfer.add(flowed(event.rate, end - event.time), self.ceiling);
                }
                self.chunks[index].transfer = transfer;
            }
            let level = self.chunks[index].transfer.last(self.chunks[index].first);
            let Some(next) = self.chunks.get_mut(index + 1) else {
                break;
            };
            if std::mem::replace(&mut next.first, level) == level && index >= last {
                break;
            }
        }
    }
}

fn event_of(
    Corner {
        time, rate, jump, ..
    }: Corner,
) -> Event {
    Event { time, rate, jump }
}

/// Gives the place of the event at `time`, which is not before the first.
fn add_jump(events: &mut Vec<Event>, time: Ticks, jump: Volume) -> usize {
    let place = events.partition_point(|it| it.time <= time);
    let last = &mut events[place - 1];
    if last.time == time {
        last.jump += jump;
        return place - 1;
    }
    let rate = last.rate;
    events.insert(place, Event { time, rate, jump });
    place
}

fn remove_if_idle(events: &mut Vec<Event>, place: usize) {
    if place > 0 && events[place].jump == 0 && events[place].rate == events[place - 1].rate {
        events.remove(place);
    }
}
