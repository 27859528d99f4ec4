//! A level that flows, against one that is worked out tick by tick.

use super::{Effect, FlowLevel, Volume};
use crate::plan::time::{FOREVER, Span, Ticks};
use crate::scenario::Clamp;
use crate::testing::{Generator, seeds};

const END: Ticks = 90;

#[derive(Clone)]
struct Tank {
    capacity: Volume,
    initial: Volume,
    clamp: Option<Clamp>,
    runs: Vec<(Span, Effect)>,
}

impl Tank {
    /// The level just before and just after each tick.
    fn levels(&self) -> Vec<[Volume; 2]> {
        let clamped = |level: Volume| match self.clamp {
            Some(Clamp::Top) => level.min(self.capacity),
            Some(Clamp::Bottom) => level.max(0),
            None => level,
        };
        let mut level = self.initial;
        let at = |time| {
            let (mut jump, mut rate) = (0, 0);
            for (run, effect) in &self.runs {
                jump += effect.at_start * Volume::from(run.from == time)
                    + effect.at_end * Volume::from(run.to == time);
                rate +=
                    Volume::from(effect.rate) * Volume::from((run.from..run.to).contains(&time));
            }
            let pair = [level, clamped(level + jump)];
            level = clamped(pair[1] + rate);
            pair
        };
        (0..=END + 20).map(at).collect()
    }

    fn holds(&self) -> bool {
        self.levels()
            .concat()
            .iter()
            .all(|it| (0..=self.capacity).contains(it))
    }

    fn with(&self, run: Span, effect: Effect) -> Self {
        let mut tank = self.clone();
        tank.runs.push((run, effect));
        tank
    }
}

fn draw(random: &mut Generator) -> (Span, Effect) {
    let mut part = |most: i64| random.number(-most..=most) * i64::from(random.chance(0.5));
    let effect = Effect {
        at_start: part(9).into(),
        at_end: part(9).into(),
        rate: part(3),
    };
    let start = random.number(0..=END - 8);
    (Span::new(start, start + random.number(0..=8)), effect)
}

/// With so many runs tried, of which those that break it are kept only if it need not hold.
fn tank(random: &mut Generator, tries: usize, must_hold: bool) -> (Tank, FlowLevel) {
    let (capacity, clamp) = (
        30,
        [None, Some(Clamp::Top), Some(Clamp::Bottom)][random.below(3)],
    );
    let mut tank = Tank {
        capacity,
        initial: random.number(0..=30).into(),
        clamp,
        runs: Vec::new(),
    };
    let mut level = FlowLevel::new([0, capacity], clamp, tank.initial, [].into_iter());
    for _ in 0..tries {
        let (run, effect) = draw(random);
        level.add(run, effect);
        match !must_hold || tank.with(run, effect).holds() {
            true => tank.runs.push((run, effect)),
            false => level.add(run, effect.times(-1)),
        }
    }
    (tank, level)
}

#[test]
fn levels_and_strays_are_those_of_a_walk_tick_by_tick() {
    for seed in seeds(150) {
        let (tank, level) = tank(&mut Generator::new(seed), seed as usize % 50, false);
        let strays = Vec::from_iter(level.strays(0));
        for (time, pair) in (0..).zip(tank.levels()) {
            let corner = level.corners(time).next().unwrap();
            assert_eq!([corner.before, corner.after], pair, "seed {seed}");
            let is_listed = strays
                .iter()
                .any(|it| (it.span.from..=it.span.to).contains(&time));
            assert!(
                is_listed || pair.iter().all(|it| (0..=30).contains(it)),
                "seed {seed}"
            );
        }
        let verdicts = [
            level.is_in_range(),
            strays.is_empty(),
            level.depth() == 0.0,
            level.area(|| END) == 0.0,
        ];
        assert_eq!(verdicts, [tank.holds(); 4], "seed {seed}");
    }
}

#[test]
fn the_starts_that_fit_are_all_found_and_no_others() {
    for seed in seeds(100) {
        let mut random = Generator::new(seed);
        let (tank, level) = tank(&mut random, seed as usize % 5 * 12, true);
        let (run, effect) = draw(&mut random);
        let fits = |&start: &Ticks| {
            tank.with(Span::new(start, start + run.length()), effect)
                .holds()
        };
        let (mut found, mut from) = (Vec::new(), 0);
        while let Some(starts) = level.first_fit(effect, run.length(), Span::new(from, END + 5)) {
            found.extend(starts.from..=starts.to);
            from = starts.to + 1;
        }
        assert_eq!(
            found,
            Vec::from_iter((0..=END + 5).filter(fits)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_cut_takes_the_same_runs_as_the_whole() {
    for seed in seeds(60) {
        let mut random = Generator::new(seed);
        let (tank, level) = tank(&mut random, 40, true);
        let zone = Span::new(20, 50);
        let cut = level.cut(zone);
        for (run, effect) in (0..20)
            .map(|_| draw(&mut random))
            .filter(|it| it.0.and(zone) == it.0)
        {
            assert_eq!(
                cut.breach_by(run, effect).is_none(),
                tank.with(run, effect).holds(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_area_out_of_range_counts_from_the_crossing_to_the_end() {
    let mut level = FlowLevel::new([0, 10], None, 5, [(Span::new(0, 4), -2)].into_iter());
    assert_eq!(level.area(|| 10), 0.5 * 1.5 * 3.0 + 6.0 * 3.0);
    assert_eq!(level.first_stray(0).unwrap().span, Span::new(2, FOREVER));
    level.restart(3, 2);
    assert!(level.is_in_range() && level.level_before(9) == 0);
}
