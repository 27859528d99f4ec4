//! Profiles, levels and the interval index against plain arrays, at sizes that need many chunks.

use super::{Band, Curve, DAWN, FOREVER, Intervals, Level, Profile, Span, Step, Stretch, Ticks};
use crate::testing::{Generator, seeds};

/// Nothing changes from here on.
const END: Ticks = 1500;

fn span(random: &mut Generator) -> Span {
    let longest = [4, 4, 4, 400][random.below(4)];
    let from = random.number(0..=END - longest - 2);
    Span::new(from, from + random.number(1..=longest))
}

fn stretch(random: &mut Generator) -> Stretch {
    Stretch {
        begins: span(random),
        least: random.number(1..=6),
        ample: FOREVER,
    }
}

/// The first stretch as wanted in which `holds`, to its true end.
fn first_stretch(wanted: Stretch, holds: impl Fn(Ticks) -> bool) -> Option<Span> {
    let mut starts = wanted.begins.from..=wanted.begins.to;
    let from = starts.find(|&from| (from..from + wanted.least).all(|it| holds(it.min(END))))?;
    Some(Span::new(
        from,
        (from..=END).find(|&it| !holds(it)).unwrap_or(FOREVER),
    ))
}

#[test]
fn profile_agrees_with_an_array() {
    for seed in seeds(3) {
        let mut random = Generator::new(seed);
        let mut profile = Profile::new([Step { time: 0, value: 9 }].into_iter());
        let mut free = vec![9; END as usize + 1];
        for _ in 0..1200 {
            let (held, amount) = (span(&mut random), random.number(-1..=1));
            profile.add(held, amount);
            (held.from..held.to).for_each(|time| free[time as usize] += amount);
            let (wanted, at) = (stretch(&mut random), |time: Ticks| free[time as usize]);
            let (asked, level) = (
                wanted.begins,
                at(wanted.begins.from) + random.number(-1..=2),
            );
            assert_eq!(
                profile.room(level, wanted),
                first_stretch(wanted, |it| at(it) >= level)
            );
            let values = (asked.from..asked.to).map(at);
            assert_eq!(
                profile.area(asked),
                values.clone().map(|it| i128::from(it.max(0))).sum()
            );
            assert_eq!(
                profile.shortage(level, asked),
                values.filter(|&it| it < level).count() as i64
            );
        }
        assert!(!profile.is_sparse(Span::new(0, END)), "too few chunks");
    }
}

#[test]
fn level_agrees_with_an_array() {
    const CAPACITY: i64 = 40;
    for seed in seeds(3) {
        let mut random = Generator::new(seed);
        let mut level = Level::new(CAPACITY, 20, [].into_iter());
        let mut levels = vec![20; END as usize + 1];
        for _ in 0..1000 {
            let (time, amount) = (random.number(0..=END), random.number(-2..=2));
            level.add(time, amount);
            levels[time as usize..]
                .iter_mut()
                .for_each(|it| *it += amount);
            let (wanted, at) = (stretch(&mut random), |time: Ticks| levels[time as usize]);
            let time = wanted.begins.from;
            let (low, high) = (
                at(time) - random.number(-1..=12),
                at(time) + random.number(0..=12),
            );
            let (band, holds) = (Band { low, high }, |time| (low..=high).contains(&at(time)));
            assert_eq!(level.at(time), at(time));
            assert_eq!(level.room(band, wanted), first_stretch(wanted, holds));
            let first = level
                .first_outside(band, time)
                .map(|step| step.time.max(time));
            assert_eq!(first, (time..=END).find(|&it| !holds(it)));
            let (extremes, later) = (level.extremes_from(time), (time..=END).map(at));
            assert_eq!(Some(extremes.low), later.clone().min());
            assert_eq!(Some(extremes.high), later.max());
            let last = (0..=END).rfind(|&it| !holds(it));
            let settled = match last {
                Some(END) => FOREVER,
                Some(last) => last + 1,
                None if (low..=high).contains(&20) => DAWN,
                None => 0,
            };
            assert_eq!(level.settles(band, FOREVER), settled);
            let (mut lost, mut spilt) = (0, 0);
            for time in 0..=END {
                let excess = at(time) - lost - (at(time) - lost).clamp(0, CAPACITY);
                (lost, spilt) = (lost + excess, spilt + excess.abs());
            }
            assert_eq!(level.spill(), spilt);
            let worsens =
                |&it: &Ticks| at(it) > CAPACITY.max(at(it - 1)) || at(it) < at(it - 1).min(0);
            let breaches = level.breaches(time).into_iter().map(|step| step.time);
            assert!(
                breaches
                    .filter(|&it| it > time)
                    .eq((time + 1..=END).filter(worsens))
            );
        }
        assert!(level.steps_from(DAWN).count() > 400, "too few blocks");
    }
}

#[test]
fn interval_index_agrees_with_a_scan() {
    for seed in seeds(3) {
        let mut random = Generator::new(seed);
        let (mut index, mut all) = (Intervals::new(Vec::new()), Vec::new());
        // It grows to hundreds, and then shrinks to nothing.
        for item in 0..2000 {
            if all.is_empty() || random.chance(if item < 900 { 0.8 } else { 0.2 }) {
                let span = span(&mut random);
                index.insert(span, item);
                all.insert(all.partition_point(|&it| it < (span, item)), (span, item));
            } else {
                let (span, item) = all.remove(random.below(all.len()));
                index.remove(span, item);
            }
            let asked = span(&mut random);
            let expected = all.iter().filter(|it| it.0.overlaps(asked));
            let expected: Vec<_> = expected.map(|(span, item)| (*span, item)).collect();
            assert_eq!(Vec::from_iter(index.overlapping(asked)), expected);
            assert_eq!(
                Vec::from_iter(Intervals::fixed(all.clone()).overlapping(asked)),
                expected
            );
        }
    }
}

#[test]
fn curve_agrees_with_a_sum_at_every_shift() {
    for seed in seeds(100) {
        let mut random = Generator::new(seed);
        let values = Vec::from_iter((0..20).map(|_| random.number(0..=3) as f64));
        let steps = || (0..).step_by(3).zip(values.iter().copied());
        let sum =
            |from: Ticks, to: Ticks| (from..to).map(|it| values[it as usize / 3]).sum::<f64>();
        let (hold, edge) = (
            Span::new(15, random.number(16..=40)),
            random.number(10..=40),
        );
        let slack = Span::new(random.number(-14..=0), random.number(0..=14));
        let cost = |shift: Ticks| {
            let distance = (shift - shift.clamp(slack.from, slack.to)).abs() as f64;
            7.0 + sum(hold.from + shift, hold.to + shift) + sum(edge + shift, 60) + 2.0 * distance
        };
        let mut curve = Curve::default();
        curve.reset(Span::new(-10, 10), 60);
        curve.add(7.0);
        curve.add_integral(hold, steps());
        curve.add_integral_until(edge, 60, steps());
        curve.add_distance(slack, 2.0);
        let allowed = [
            Span::new(-10, random.number(-10..=0)),
            Span::new(random.number(1..=10), 10),
        ];
        let shifts = Vec::from_iter(allowed.iter().flat_map(|it| it.from..=it.to));
        let mut least = f64::INFINITY;
        curve.for_each_corner(&allowed, |shift, value| {
            assert!(shifts.contains(&shift));
            assert_eq!(value, cost(shift));
            least = least.min(value);
        });
        assert_eq!(
            least,
            shifts.into_iter().map(cost).fold(f64::INFINITY, f64::min)
        );
    }
}
