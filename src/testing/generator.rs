//! Random scenarios of windows, options, resources, precedences and one store. `rules` adds the rest.

use std::ops::RangeInclusive;

use super::toy::{Change, Link, Need, Resource, SECOND, Span, Store, Task, Terms, Time, Toy};
use crate::random::Streams;

const RESOURCES: usize = 2;

/// How tasks are drawn. A list of chances gives one thing for each that comes true.
struct Shape {
    longest: i64,
    windows: &'static [f64],
    window_lengths: RangeInclusive<i64>,
    changes: &'static [f64],
    /// The chance that a duration is not whole.
    fraction: f64,
}

/// Whole numbers and short windows, so that every plan can be listed.
const TIGHT: Shape = Shape {
    longest: 4,
    windows: &[1.0, 0.3],
    window_lengths: 2..=7,
    changes: &[0.3, 0.1],
    fraction: 0.0,
};

/// With room for a repair to move tasks, and numbers that have to be rounded.
const LOOSE: Shape = Shape {
    longest: 7,
    windows: &[0.5, 0.1],
    window_lengths: 4..=30,
    changes: &[0.5, 0.4],
    fraction: 0.25,
};

pub struct Generator(Streams);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Streams::new(seed as i64))
    }

    /// From 0 to 1, which is left out.
    pub fn unit(&mut self) -> f64 {
        self.0.default_stream().unit()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.unit() * bound as f64) as usize
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    pub fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i64
    }

    pub(super) fn seconds(&mut self, range: RangeInclusive<i64>) -> Time {
        Time::from(self.number(range)) * SECOND
    }

    /// Mostly zero.
    pub(super) fn rarely(&mut self, most: i64) -> Time {
        Time::from(self.chance(0.3)) * self.seconds(1..=most)
    }

    pub(super) fn several<T>(
        &mut self,
        chances: &[f64],
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let count = chances.iter().filter(|&&it| self.chance(it)).count();
        (0..count).map(|_| make(self)).collect()
    }

    pub(super) fn spans(
        &mut self,
        chances: &[f64],
        starts: RangeInclusive<i64>,
        lengths: RangeInclusive<i64>,
    ) -> Vec<Span> {
        self.several(chances, |this| {
            let start = this.seconds(starts.clone());
            start..start + this.seconds(lengths.clone())
        })
    }

    fn terms(&mut self, shape: &Shape, windows: &[f64], near: i64) -> Terms {
        const TENTH: Time = SECOND / 10;
        // The last has more digits than a double holds.
        let fractions = [
            TENTH,
            TENTH,
            TENTH,
            SECOND / 8_000_000,
            3_333_333_333_333_335 * 10_i128.pow(8),
        ];
        let fraction = Time::from(self.chance(shape.fraction)) * fractions[self.below(5)];
        Terms {
            duration: self.seconds(1..=shape.longest) * Time::from(self.chance(0.9)) + fraction,
            windows: self.spans(windows, near..=near + 4, shape.window_lengths.clone()),
            needs: self.several(&[0.8, 0.3], |this| {
                let resource = this.below(RESOURCES);
                // Now and then it is nothing, or more than there may be.
                let odd = i64::from(this.chance(0.1)) - i64::from(this.chance(0.05));
                Need {
                    resource,
                    amount: this.number(1..=resource as i64 + 1) + odd,
                    setup: this.rarely(2),
                    teardown: this.rarely(2),
                    state: None,
                }
            }),
            ..Terms::default()
        }
    }

    /// The task of this number, whose windows lie about that many seconds in.
    fn task(&mut self, shape: &Shape, index: usize) -> Task {
        let near = index as i64 / 4 * 4;
        let terms = self.terms(shape, shape.windows, near);
        let min = (terms.duration >= 2 * SECOND && self.chance(0.3)).then(|| self.seconds(1..=2));
        let mut options = self.several(&[0.3, 0.3], |this| this.terms(shape, &[0.4], near));
        for option in options.iter_mut().filter(|_| min.is_some()) {
            option.duration = terms.duration;
        }
        let mut links = Vec::new();
        for before in index.saturating_sub(3)..index {
            if self.chance(0.15) {
                let lag = self.rarely(2);
                let max_lag = self.chance(0.4).then(|| lag + self.rarely(3));
                links.push(Link::after(before, lag, max_lag));
            }
        }
        let (priority, mandatory) = (self.number(0..=5), self.chance(0.2));
        let changes = self.several(shape.changes, |it| Change {
            store: 0,
            amount: it.number(-3..=3),
            at_end: it.chance(0.5),
        });
        Task {
            terms: Terms { changes, ..terms },
            options,
            min,
            priority,
            mandatory,
            links,
            ..Task::default()
        }
    }

    fn scenario(&mut self, shape: &Shape, count: usize) -> Toy {
        let horizon = (count as i64 - 1) / 4 * 4 + 4 + shape.window_lengths.end();
        let resource = |index: usize| Resource {
            capacity: index as i64 + self.number(1..=2),
            windows: self.spans(&[0.2, 0.2], 0..=4, horizon / 2..=horizon),
            outages: self.spans(&[0.3], 0..=horizon, 1..=2),
            ..Resource::default()
        };
        let (resources, capacity) = ((0..RESOURCES).map(resource).collect(), self.number(1..=6));
        Toy {
            epoch: 0,
            counts_tasks: self.chance(0.3),
            resources,
            stores: vec![Store {
                capacity,
                initial: self.number(0..=capacity),
                ..Store::default()
            }],
            tasks: (0..count).map(|index| self.task(shape, index)).collect(),
            horizon: Time::from(horizon) * SECOND,
            ..Toy::default()
        }
    }

    /// Gives a scenario a date, and perhaps a time step, a horizon, pins, and tasks that need options.
    pub fn add_timing(&mut self, toy: &mut Toy) {
        toy.is_dated = true;
        toy.time_step = self.chance(0.6).then(|| self.seconds(2..=3));
        toy.deadline = self.chance(0.4).then(|| toy.horizon - self.seconds(0..=6));
        for task in &mut toy.tasks {
            self.add_task_timing(task, toy.time_step);
        }
    }

    pub fn add_task_timing(&mut self, task: &mut Task, step: Option<Time>) {
        let on_step = |time: Time| step.map_or(time, |step| time - time % step);
        if task.min.is_none() {
            let terms = task.options.iter_mut().chain([&mut task.terms]);
            terms.for_each(|it| it.duration = on_step(it.duration + step.unwrap_or(0) / 2));
        }
        task.needs_option = self.chance(0.1);
        if self.chance(0.15) {
            let opens = task.terms.windows.first().map_or(0, |it| it.start);
            let start = on_step(opens + self.seconds(0..=3));
            let end = self
                .chance(0.4)
                .then(|| on_step(start + task.min.unwrap_or(task.terms.duration)));
            let option = Some(self.below(3)).filter(|&it| it < task.options.len());
            (task.pin, task.mandatory) = (Some((start, end, option)), true);
        }
    }

    /// A scenario to be run and disturbed, from an epoch that a double may hold only roughly.
    pub fn for_a_run(&mut self, count: usize) -> Toy {
        Toy {
            epoch: [0, SECOND / 10, 1_500_000_000 * SECOND][self.below(3)],
            ..self.scenario(&LOOSE, count)
        }
    }

    /// One more task for that.
    pub fn task_for_a_run(&mut self, index: usize) -> Task {
        self.task(&LOOSE, index)
    }
}

impl Toy {
    /// Tasks with short windows, about one for each second.
    pub fn mixed(seed: u64, count: usize) -> Self {
        Generator::new(seed).scenario(&TIGHT, count)
    }

    /// The same, with a time step, pins and their like.
    pub fn timed(seed: u64, count: usize) -> Self {
        let mut toy = Self::mixed(seed, count);
        Generator::new(!seed).add_timing(&mut toy);
        toy
    }

    /// Fixed durations up to `longest` and precedences on constant capacities: everything fits.
    pub fn project(seed: u64, count: usize, longest: i64) -> Self {
        let mut random = Generator::new(seed);
        let resource = Resource {
            capacity: 4,
            ..Resource::default()
        };
        let mut toy = Self {
            resources: vec![resource; 1 + random.below(6)],
            stores: vec![Store {
                capacity: 1,
                ..Store::default()
            }],
            ..Self::default()
        };
        for index in 0..count {
            let mut task = Task::default();
            task.terms.duration = random.seconds(0..=longest);
            for resource in 0..toy.resources.len() {
                task.terms.needs.push(Need {
                    resource,
                    amount: random.number(0..=3),
                    ..Need::default()
                });
            }
            for before in 0..index {
                if random.chance(0.2) {
                    task.links.push(Link::after(before, random.rarely(1), None));
                }
            }
            toy.horizon += task.terms.duration + SECOND;
            toy.tasks.push(task);
        }
        toy
    }
}
