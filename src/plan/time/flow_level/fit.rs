//! When a run may start without taking a level out of range, or farther out.
//!
//! A *cell* is a stretch of starts over which neither edge of the run passes an event. Within one,
//! every level is the least of some linear functions of the start. So the depth of the run's breach is
//! convex there, and the starts that fit are one interval, which bisection finds exactly.

use super::{Corner, Effect, FlowLevel, Volume, flowed};
use crate::plan::time::{FOREVER, Span, Ticks};

/// What a run would do wrong.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::plan) struct Breach {
    /// By how much, at most, it takes the level farther out of range. It is 0 if the run fits.
    pub depth: Volume,
    /// Whether the store is then too full, and when it is.
    pub overflows: bool,
    pub time: Ticks,
    /// A time as late as is cheaply known at which the level is farther out.
    last: Ticks,
}

impl FlowLevel {
    /// What adding a run would do wrong, if anything.
    pub fn breach_by(&self, run: Span, effect: Effect) -> Option<Breach> {
        let breach = self.breach(run, effect.times(self.sign));
        (breach.depth > 0).then_some(Breach {
            overflows: breach.overflows == (self.sign > 0),
            ..breach
        })
    }

    /// Notes a level with the run, `new`, and without it.
    #[inline]
    fn compare(&self, breach: &mut Breach, time: Ticks, old: Volume, new: Volume) {
        let (below, above) = (self.low.min(old) - new, new - self.high.max(old));
        if below > 0 || above > 0 {
            breach.last = time;
            if below.max(above) > breach.depth {
                (breach.depth, breach.overflows, breach.time) = (below.max(above), above > 0, time);
            }
        }
    }

    /// The same, where all is as it is kept.
    fn breach(&self, run: Span, effect: Effect) -> Breach {
        let mut breach = Breach::default();
        let mut corners = self.walk(run.from).peekable();
        let mut last = corners.next().expect("a walk has a first corner");
        let jump = |time: Ticks| {
            effect.at_start * Volume::from(time == run.from)
                + effect.at_end * Volume::from(time == run.to)
        };
        let mut new = self.ceiling.min(last.before + last.jump + jump(run.from));
        self.compare(&mut breach, run.from, last.after, new);
        while last.time < run.to {
            // A level that is on its way back into range must not be slowed.
            let is_slowed = self.excess(last.after).signum() * Volume::from(effect.rate) > 0;
            if is_slowed && self.excess(new).abs() >= self.excess(last.after).abs() {
                self.compare(
                    &mut breach,
                    last.time,
                    last.after,
                    last.after + self.excess(last.after).signum(),
                );
            }
            let next = corners.next_if(|it| it.time <= run.to).unwrap_or_else(|| {
                let level = self
                    .ceiling
                    .min(last.after + flowed(last.rate, run.to - last.time));
                Corner {
                    time: run.to,
                    before: level,
                    after: level,
                    jump: 0,
                    rate: last.rate,
                }
            });
            new = self.pass(
                &mut breach,
                new + flowed(last.rate + effect.rate, next.time - last.time),
                &next,
                jump(next.time),
            );
            last = next;
        }
        self.follow(&mut breach, last, new);
        breach
    }

    /// Takes a level with the run through a corner, at which the run adds `jump`.
    #[inline]
    fn pass(&self, breach: &mut Breach, level: Volume, corner: &Corner, jump: Volume) -> Volume {
        let before = self.ceiling.min(level);
        self.compare(breach, corner.time, corner.before, before);
        if corner.jump == 0 && jump == 0 {
            return before;
        }
        let after = self.ceiling.min(before + corner.jump + jump);
        self.compare(breach, corner.time, corner.after, after);
        after
    }

    /// Follows the level `new` from the end of a run, until it can do no more harm. A chunk in which it
    /// stays in range is passed over whole.
    fn follow(&self, breach: &mut Breach, mut last: Corner, mut new: Volume) {
        let is_harmless = |old, new| new == old || (new > old && self.is_clamped());
        let first = self.chunk_at(last.time);
        let passed = self.chunks[first]
            .events
            .partition_point(|it| it.time <= last.time);
        for (index, chunk) in self.chunks.iter().enumerate().skip(first) {
            if is_harmless(last.after, new) {
                return;
            }
            if index > first {
                let [lowest, highest] = self.extremes(chunk, new);
                if self.low <= lowest && highest <= self.high {
                    (last.time, last.after) =
                        (self.end_of(index), chunk.transfer.last(chunk.first));
                    new = chunk.transfer.last(new);
                    continue;
                }
            }
            for event in &chunk.events[if index == first { passed } else { 0 }..] {
                let flow = flowed(last.rate, event.time - last.time);
                last = self.corner(last.after + flow, event);
                new = self.pass(breach, new + flow, &last, 0);
            }
            let flow = flowed(last.rate, self.end_of(index) - last.time);
            (last.time, last.after) = (self.end_of(index), self.ceiling.min(last.after + flow));
            new = self.ceiling.min(new + flow);
        }
    }

    /// The first stretch of `starts` at all of which a run of `length` fits. More may follow at once.
    pub fn first_fit(&self, effect: Effect, length: Ticks, starts: Span) -> Option<Span> {
        let effect = effect.times(self.sign);
        let starts = starts.and(Span::new(self.origin(), FOREVER));
        if self.is_clamped() && !effect.moves(false) {
            return Some(starts).filter(|it| it.length() >= 0);
        }
        // If so, a later start does nothing for the level after both runs have ended.
        let is_regular = !(self.is_clamped() && effect.moves(true));
        let breach = |start: Ticks| self.breach(Span::new(start, start + length), effect);
        let mut start = starts.from;
        let first = loop {
            (start <= starts.to).then_some(())?;
            let Breach { depth, last, .. } = breach(start);
            if depth == 0 {
                break start;
            }
            (start <= self.last_change()).then_some(())?;
            if is_regular && last - length > start {
                start = last - length;
                continue;
            }
            let (cell, rates) = self.cell(start, length);
            let cell = cell.and(starts);
            let most_gain = flowed(rates.saturating_add(effect.rate.abs()), cell.length());
            if depth <= most_gain
                && let Some(first) = first_zero(cell, |it| breach(it).depth)
            {
                break first;
            }
            start = cell.to + 1;
        };
        let calm = self.calm_until(first, effect.parts(length));
        if calm == FOREVER || first > self.last_change() {
            return Some(Span::new(first, starts.to));
        }
        // While the level is calm, only what follows the run can stand in its way.
        let calm = if is_regular { calm - length - 1 } else { first };
        let last = self.cell(first, length).0.to.max(calm).min(starts.to);
        let is_past = |start| breach(start).depth > 0;
        Some(Span::new(
            first,
            match last > first && is_past(last) {
                true => first_true(Span::new(first, last), is_past) - 1,
                false => last,
            },
        ))
    }

    /// The cell from `start` on, and the sum of the sizes of the rates at the run's edges.
    fn cell(&self, start: Ticks, length: Ticks) -> (Span, i64) {
        let (mut last, mut rates) = (FOREVER, 0_i64);
        for time in [start, start + length] {
            let index = self.chunk_at(time);
            let events = &self.chunks[index].events;
            let place = events.partition_point(|it| it.time <= time);
            let next = events
                .get(place)
                .map(|it| it.time)
                .or(self.chunks.get(index + 1).map(|it| it.from));
            let room = match events[place - 1].time == time {
                true => 0,
                false => next.map_or(FOREVER - start, |next| next - time - 1),
            };
            (last, rates) = (
                last.min(start + room),
                rates.saturating_add(events[place - 1].rate.abs()),
            );
        }
        (Span::new(start, last), rates)
    }

    /// A time up to which, from `time` on, the level has room for all these parts of an effect.
    fn calm_until(&self, time: Ticks, parts: [Volume; 3]) -> Ticks {
        let least = self.low - parts.iter().map(|&it| it.min(0)).sum::<Volume>();
        let fills = parts.iter().map(|&it| it.max(0)).sum::<Volume>();
        let most = if self.is_clamped() {
            self.high
        } else {
            self.high - fills
        };
        let is_calm = |[a, b]: [Volume; 2]| least <= a.min(b) && a.max(b) <= most;
        let mut calm = time;
        for (index, chunk) in self.chunks.iter().enumerate().skip(self.chunk_at(time)) {
            let end = self.end_of(index);
            if !is_calm(self.extremes(chunk, chunk.first)) {
                for corner in self.walk(calm).take_while(|it| it.time <= end.max(time)) {
                    if !is_calm([corner.before, corner.after]) {
                        return calm;
                    }
                    calm = corner.time;
                }
            }
            calm = calm.max(end);
        }
        FOREVER
    }
}

/// The first time of `span` for which a test holds that, once it holds, does so to the end. Both ends
/// are included, and the last is not tested.
pub(in crate::plan) fn first_true(mut span: Span, mut holds: impl FnMut(Ticks) -> bool) -> Ticks {
    while span.from < span.to {
        let middle = span.from + span.length() / 2;
        match holds(middle) {
            true => span.to = middle,
            false => span.from = middle + 1,
        }
    }
    span.from
}

/// The first zero of a convex function that is never negative, and is above zero at first.
fn first_zero(span: Span, value: impl Fn(Ticks) -> Volume) -> Option<Ticks> {
    if span.length() == 0 {
        return None;
    }
    if value(span.to) == 0 {
        return Some(first_true(span, |it| value(it) == 0));
    }
    let has_stopped_falling = |time| value(time + 1) >= value(time);
    if has_stopped_falling(span.from) || !has_stopped_falling(span.to - 1) {
        return None;
    }
    Some(first_true(span, has_stopped_falling)).filter(|&least| value(least) == 0)
}
