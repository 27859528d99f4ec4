//! A resource's positions over time, and how long it takes to travel between them.
//!
//! A target may move faster than the resource, so the starts that are late enough need not be one
//! stretch. They are found by conservative advancement: each step is as long as the target's greatest
//! speed proves safe.

use crate::plan::grid::{Grids, scaled};
use crate::plan::time::{FOREVER, Span, Ticks, first_true};
use crate::scenario::{self, Metric, Motion};

pub(in crate::plan) type Position = [f64; 3];

/// Positions that are nearer than this are the same.
const SAME_PLACE: f64 = 1e-9;
/// A travel time that passes a step of the grid by less than this share, and by less than so many
/// seconds, does so only by rounding.
const NOISE: f64 = 1e-13;
const MOST_NOISE: f64 = 1e-7;
/// After so many steps, a stretch that fits is ended early, and one that does not is passed faster.
const MOST_STEPS: usize = 200;
/// One that has then covered less than one in so many of the times is passed over. On a run's fine grid,
/// such slivers could follow each other without end.
const MOST_STRETCHES: Ticks = 10_000;

#[derive(Clone, Debug)]
struct Track {
    /// Each with its time in seconds, rising.
    waypoints: Box<[(f64, Position)]>,
    /// It moves no farther than this in a tick.
    pace: f64,
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Travel {
    /// These three are in seconds.
    speed: f64,
    acceleration: Option<f64>,
    settle: f64,
    metric: Metric,
    ticks_per_second: f64,
    /// Times are rounded up to a multiple of this.
    step: Ticks,
    tracks: Vec<Track>,
    /// The least and the greatest of each coordinate.
    corners: [Position; 2],
    longest: Ticks,
    is_static: bool,
}

impl Travel {
    pub(super) fn new(motion: Motion, grids: &Grids) -> Self {
        let Motion {
            speed,
            acceleration,
            settle,
            metric,
        } = motion;
        Self {
            speed: speed.per_second().max(f64::MIN_POSITIVE),
            acceleration: acceleration.map(|it| it.to_f64().max(f64::MIN_POSITIVE)),
            settle: settle.to_f64(),
            metric,
            ticks_per_second: scaled(1, -grids.time.places).max(f64::MIN_POSITIVE),
            step: grids.travel_step,
            tracks: Vec::new(),
            corners: [[f64::MAX; 3], [f64::MIN; 3]],
            longest: 0,
            is_static: true,
        }
    }

    /// Gives its number.
    pub(super) fn add_track(&mut self, track: &scenario::Track) -> u32 {
        let waypoints: Box<[(f64, Position)]> = (track.waypoints.iter())
            .map(|it| {
                (
                    it.time.unwrap_or_default().to_f64(),
                    it.coordinates.map(|it| it.to_f64()),
                )
            })
            .collect();
        let mut speed = 0.0_f64;
        for pair in waypoints.windows(2) {
            let [(from, here), (to, there)] = [pair[0], pair[1]];
            let way = match self.metric {
                Metric::Distance => length(minus(there, here)),
                Metric::Angle => {
                    (length(minus(there, here)) / nearest_approach(here, there)).to_degrees()
                }
            };
            speed = speed.max(way / (to - from));
        }
        let [least, greatest] = &mut self.corners;
        for (_, position) in &waypoints {
            (0..3).for_each(|it| {
                (least[it], greatest[it]) =
                    (least[it].min(position[it]), greatest[it].max(position[it]))
            });
        }
        let farthest = match self.metric {
            Metric::Distance => length(minus(*greatest, *least)),
            Metric::Angle => 180.0,
        };
        self.longest = self.time(farthest * (1.0 + NOISE));
        self.is_static &= speed == 0.0;
        self.tracks.push(Track {
            waypoints,
            pace: speed / self.ticks_per_second,
        });
        self.tracks.len() as u32 - 1
    }

    /// No travel takes longer.
    pub fn longest(&self) -> Ticks {
        self.longest
    }

    /// Whether no target moves, so that no detour is quicker.
    pub fn is_static(&self) -> bool {
        self.is_static
    }

    /// Whether one target stays where it is.
    pub fn is_still(&self, track: u32) -> bool {
        self.tracks[track as usize].pace == 0.0
    }

    #[inline]
    pub fn position(&self, track: u32, time: Ticks) -> Position {
        let waypoints = &*self.tracks[track as usize].waypoints;
        if let [(_, only)] = waypoints {
            return *only;
        }
        let time = time as f64 / self.ticks_per_second;
        let next = waypoints.partition_point(|it| it.0 <= time);
        let Some(&[(from, here), (to, there)]) = waypoints.get(next.wrapping_sub(1)..next + 1)
        else {
            return waypoints[next.saturating_sub(1)].1;
        };
        let share = (time - from) / (to - from);
        [0, 1, 2].map(|it| here[it] + (there[it] - here[it]) * share)
    }

    #[inline]
    fn distance(&self, here: Position, there: Position) -> f64 {
        match self.metric {
            Metric::Distance => length(minus(here, there)),
            Metric::Angle => {
                let ([a, b, c], [x, y, z]) = (unit(here), unit(there));
                let sine = length([b * z - c * y, c * x - a * z, a * y - b * x]);
                libm::atan2(sine, a * x + b * y + c * z).to_degrees()
            }
        }
    }

    /// To go so far, and to settle.
    #[inline]
    fn time(&self, distance: f64) -> Ticks {
        let moving = match self.acceleration {
            _ if distance < SAME_PLACE => return 0,
            Some(rate) if distance * rate <= self.speed * self.speed => {
                2.0 * libm::sqrt(distance / rate)
            }
            rate => distance / self.speed + rate.map_or(0.0, |rate| self.speed / rate),
        };
        let seconds = moving + self.settle;
        let steps = (seconds - (seconds * NOISE).min(MOST_NOISE)) * self.ticks_per_second
            / self.step as f64;
        // Rounding up by hand saves a call.
        let whole = steps as Ticks;
        (whole.saturating_add(Ticks::from((whole as f64) < steps)))
            .saturating_mul(self.step)
            .min(FOREVER / 2)
    }

    #[inline]
    pub fn time_between(&self, here: Position, there: Position) -> Ticks {
        self.time(self.distance(here, there))
    }

    /// A position as a point in space, where a direction lies on the unit sphere.
    pub fn point(&self, track: u32, time: Ticks) -> Position {
        match self.metric {
            Metric::Distance => self.position(track, time),
            Metric::Angle => unit(self.position(track, time)),
        }
    }

    /// Two such points are within reach in `time` if the square of their distance is at most this.
    pub fn squared_reach(&self, time: Ticks) -> f64 {
        if time >= self.longest {
            return f64::MAX;
        }
        // Positive doubles sort as their bits do.
        let bits = Span::new(0, f64::MAX.sqrt().to_bits() as i64);
        let too_far = first_true(bits, |it| self.time(f64::from_bits(it as u64)) > time);
        let reach = f64::from_bits(too_far as u64 - 1) * (1.0 - NOISE / 4.0);
        let chord = match self.metric {
            Metric::Distance => reach,
            Metric::Angle => 2.0 * libm::sin(reach.to_radians() / 2.0),
        };
        chord * chord
    }

    /// The first stretch of `starts` at which a track can be reached from the end of another's hold.
    /// None of them is before that end.
    pub fn starts_after(
        &self,
        (other, end): (u32, Ticks),
        track: u32,
        starts: Span,
    ) -> Option<Span> {
        let certain = end + self.longest;
        if starts.from >= certain {
            return Some(starts);
        }
        let here = self.position(other, end);
        if self.is_still(track) {
            let first = end + self.time_between(here, self.position(track, 0));
            return Some(starts.and(Span::new(first, FOREVER))).filter(|it| it.length() >= 0);
        }
        let found = self.first_stretch(
            here,
            track,
            |time| time - end,
            starts.and(Span::new(end, certain)),
        )?;
        Some(Span::new(
            found.from,
            if found.to == certain {
                starts.to
            } else {
                found.to
            },
        ))
    }

    /// The first stretch of `ends` from which the start of another's hold can be reached. None of them
    /// is after that start.
    pub fn ends_before(
        &self,
        track: u32,
        (other, start): (u32, Ticks),
        ends: Span,
    ) -> Option<Span> {
        let there = self.position(other, start);
        if self.is_still(track) {
            let last = start - self.time_between(self.position(track, 0), there);
            return Some(Span::new(ends.from, ends.to.min(last))).filter(|it| it.length() >= 0);
        }
        let first = ends.from.max(start - self.longest).min(ends.to);
        let found =
            self.first_stretch(there, track, |time| start - time, Span::new(first, ends.to))?;
        Some(Span::new(
            if found.from == first {
                ends.from
            } else {
                found.from
            },
            found.to,
        ))
    }

    /// The first stretch of `times` at which the `gap` is enough to travel between a place and a track.
    /// The gap rises throughout, or falls.
    fn first_stretch(
        &self,
        place: Position,
        track: u32,
        gap: impl Fn(Ticks) -> Ticks,
        times: Span,
    ) -> Option<Span> {
        let Track { waypoints, pace } = &self.tracks[track as usize];
        let [sets_off, arrives] =
            [0, waypoints.len() - 1].map(|it| waypoints[it].0 * self.ticks_per_second);
        let (mut time, mut stride, mut first, mut steps) =
            (times.from, times.length().max(1), None, 0);
        loop {
            let distance = self.distance(place, self.position(track, time));
            let fits = self.time(distance) <= gap(time);
            match first {
                Some(first) if !fits => return Some(Span::new(first, time - 1)),
                None if fits => (first, steps) = (Some(time), 0),
                _ => steps += 1,
            }
            let sliver = times.length() / MOST_STRETCHES;
            if steps == MOST_STEPS && first.is_some_and(|it| time - it < sliver) {
                (first, time) = (None, times.to.min(time + 10 * sliver));
                continue;
            }
            if time >= times.to || (fits && steps == MOST_STEPS) {
                return first.map(|first| Span::new(first, time));
            }
            let is_alike_for = |stride: Ticks| {
                let moving = arrives.min((time + stride) as f64) - sets_off.max(time as f64);
                let (drift, gaps) = (pace * moving.max(0.0), [gap(time), gap(time + stride)]);
                match fits {
                    true => self.time(distance + drift) <= gaps[0].min(gaps[1]),
                    false => self.time(distance - drift) > gaps[0].max(gaps[1]),
                }
            };
            let least = match fits {
                true => 1,
                false => self.step.saturating_mul(1 << (steps / MOST_STEPS).min(60)),
            };
            stride = stride.saturating_mul(2).min(times.to - time);
            while stride > least && !is_alike_for(stride) {
                stride = (stride / 2).max(least);
            }
            time += stride;
        }
    }
}

fn minus(a: Position, b: Position) -> Position {
    [0, 1, 2].map(|it| a[it] - b[it])
}

fn dot(a: Position, b: Position) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: Position) -> f64 {
    dot(vector, vector).sqrt()
}

/// The zero vector, through which a track may pass, stays so.
fn unit(vector: Position) -> Position {
    let scale = 1.0 / length(vector).max(f64::MIN_POSITIVE);
    vector.map(|it| it * scale)
}

/// How near to the origin a straight line from one position to another comes, but above zero.
fn nearest_approach(here: Position, there: Position) -> f64 {
    let way = minus(there, here);
    let share = (-dot(here, way) / dot(way, way).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    length([0, 1, 2].map(|it| here[it] + way[it] * share)).max(1e-100)
}
