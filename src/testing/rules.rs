//! Adds random flows, states, motion, spacings and their like to a scenario.

use super::generator::Generator;
use super::toy::{
    ANY, Change, Link, LinkKind, Motion, Resource, SECOND, Store, Task, Terms, Time, Toy, Track,
};
use crate::scenario::Clamp;

const STATES: [char; 3] = ['a', 'b', 'c'];

/// A kind of rule that a scenario has only if it is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// A further store, with a floor and perhaps a clamp, which tasks and options change and make flow.
    Flows,
    /// Another such, which also flows by itself.
    StoreFlows,
    Capacities,
    States,
    Motion,
    /// Precedences between any edges, with lags that may be negative or missing.
    Lags,
    Spacings,
    /// Due times, priorities of options, and negative priorities.
    Preferences,
}

impl Rule {
    pub const ALL: [Self; 8] = [
        Self::Flows,
        Self::StoreFlows,
        Self::Capacities,
        Self::States,
        Self::Motion,
        Self::Lags,
        Self::Spacings,
        Self::Preferences,
    ];
}

impl Generator {
    /// About three kinds of rule.
    pub fn rules(&mut self) -> Vec<Rule> {
        let sure = Rule::ALL[self.below(Rule::ALL.len())];
        let all = Rule::ALL.into_iter();
        all.filter(|&it| it == sure || self.chance(0.3)).collect()
    }

    /// Gives a scenario and its tasks these rules.
    pub fn add_rules(&mut self, toy: &mut Toy, rules: &[Rule]) {
        let last = (toy.horizon / SECOND) as i64;
        for rule in rules {
            match rule {
                Rule::Flows => toy.stores.push(self.store(&[], last)),
                Rule::StoreFlows => toy.stores.push(self.store(&[1.0, 0.5, 0.3], last)),
                _ => {
                    (toy.resources.iter_mut()).for_each(|it| self.add_to_resource(it, *rule, last))
                }
            }
        }
        toy.rules = rules.into();
        let mut tasks = std::mem::take(&mut toy.tasks);
        for (index, task) in tasks.iter_mut().enumerate() {
            self.add_task_rules(toy, task, index);
        }
        toy.tasks = tasks;
    }

    /// Gives the task of this number the rules that its scenario has.
    pub fn add_task_rules(&mut self, toy: &Toy, task: &mut Task, index: usize) {
        let near = index as i64 / 4 * 4;
        let held = Vec::from_iter(task.terms.needs.iter().map(|it| it.resource));
        self.add_to_terms(toy, &mut task.terms, &[], near);
        for option in &mut task.options {
            self.add_to_terms(toy, option, &held, near);
        }
        for rule in &toy.rules {
            match rule {
                Rule::Lags => self.add_lags(task, index),
                Rule::Spacings => self.add_spacings(task, index),
                Rule::Preferences => self.add_preferences(task, near),
                _ => {}
            }
        }
    }

    fn store(&mut self, flows: &[f64], last: i64) -> Store {
        let floor = self.number(0..=2);
        let capacity = floor + self.number(2..=10);
        let flows = self.several(flows, |it| {
            let start = it.seconds(0..=last - 1);
            let span = start..start + it.seconds(1..=6);
            (it.number(-2..=2), span)
        });
        Store {
            capacity,
            initial: self.number(floor..=capacity),
            floor,
            clamp: [None, Some(Clamp::Top), Some(Clamp::Bottom)][self.below(3)],
            flows,
            measurements: Vec::new(),
        }
    }

    fn add_to_resource(&mut self, resource: &mut Resource, rule: Rule, last: i64) {
        match rule {
            Rule::Capacities => {
                for span in self.spans(&[0.8, 0.5, 0.3], 0..=last, 1..=6) {
                    let amount = self.number(0..=resource.capacity + 2);
                    resource.capacities.push((amount, span));
                }
            }
            Rule::States => {
                resource.initial = self.chance(0.4).then(|| self.state());
                let names = || STATES.into_iter().chain([ANY]);
                for (old, new) in names().flat_map(|old| names().map(move |new| (old, new))) {
                    if self.chance(0.3) {
                        resource.transitions.push((old, new, self.seconds(0..=4)));
                    }
                }
            }
            Rule::Motion if self.chance(0.8) => {
                let by_angle = self.chance(0.4);
                let scale = if by_angle { 30 } else { 1 };
                resource.motion = Some(Motion {
                    speed: scale * self.number(1..=3),
                    acceleration: self.chance(0.5).then(|| scale * self.number(1..=4)),
                    settle: self.rarely(1),
                    by_angle,
                });
            }
            _ => {}
        }
    }

    fn state(&mut self) -> char {
        STATES[self.below(STATES.len())]
    }

    /// `held` are the resources that an option's task holds.
    fn add_to_terms(&mut self, toy: &Toy, terms: &mut Terms, held: &[usize], near: i64) {
        for store in 1..toy.stores.len() {
            let flows = self.several(&[0.5, 0.1], |it| (store, it.number(-2..=2)));
            terms.flows.extend(flows);
            terms.changes.extend(self.several(&[0.25], |it| Change {
                store,
                amount: it.number(-3..=3),
                at_end: it.chance(0.5),
            }));
        }
        if toy.rules.contains(&Rule::States) {
            // A task that needs one resource in two states seldom fits.
            let state = self.state();
            for need in &mut terms.needs {
                let state = if self.chance(0.1) {
                    self.state()
                } else {
                    state
                };
                need.state = self.chance(0.7).then_some(state);
            }
        }
        for (resource, it) in toy.resources.iter().enumerate() {
            let is_held =
                held.contains(&resource) || terms.needs.iter().any(|it| it.resource == resource);
            if let Some(motion) = it.motion.filter(|_| is_held && self.chance(0.75)) {
                let points = self.points(motion.by_angle, near);
                terms.tracks.push(Track { resource, points });
            }
        }
    }

    /// Few enough that some are the same. No line between two directions passes through the origin.
    fn points(&mut self, are_directions: bool, near: i64) -> Vec<(Time, [i64; 3])> {
        let mut time = self.seconds(near..=near + 3);
        self.several(&[1.0, 0.3, 0.1], |it| {
            time += it.seconds(1..=4);
            let point = match are_directions {
                true => [it.number(-1..=1), it.number(-1..=1), 1],
                false => [it.number(-1..=2), it.number(0..=1), it.number(0..=4) / 4],
            };
            (time, point)
        })
    }

    fn link(&mut self, other: usize, kind: LinkKind) -> Link {
        let lag = self.number(-4..=2);
        Link {
            other,
            kind,
            ends: [self.chance(0.5), self.chance(0.5)],
            lag: self.chance(0.8).then_some(Time::from(lag) * SECOND),
            max_lag: self.chance(0.5).then(|| self.seconds(lag..=lag + 6)),
        }
    }

    fn add_lags(&mut self, task: &mut Task, index: usize) {
        task.links.retain(|_| self.chance(0.5));
        for other in index.saturating_sub(3)..index {
            if self.chance(0.25) {
                task.links.push(self.link(other, LinkKind::Precedence));
            }
        }
    }

    fn add_spacings(&mut self, task: &mut Task, index: usize) {
        for other in index.saturating_sub(3)..index {
            for kind in [LinkKind::SpacingFrom, LinkKind::SpacingTo] {
                if self.chance(0.25) {
                    task.links.push(self.link(other, kind));
                }
            }
        }
    }

    fn add_preferences(&mut self, task: &mut Task, near: i64) {
        if self.chance(0.25) {
            task.priority = self.number(-3..=-1);
        }
        task.due = self.chance(0.5).then(|| {
            let time = self.seconds(near..=near + 8);
            (time, self.number(0..=3), self.number(0..=3) / 2)
        });
        for option in &mut task.options {
            option.factor = self.chance(0.6).then(|| self.number(0..=3));
        }
    }
}

impl Toy {
    /// [`mixed`](Self::mixed), with these rules too. Its plans are in whole seconds: where things move,
    /// it has a time step for that.
    pub fn with_rules(seed: u64, count: usize, rules: &[Rule]) -> Self {
        Self::mixed(seed, count).and(seed, rules)
    }

    /// The same with rules drawn at random, and now and then [`timed`](Self::timed).
    pub fn physical(seed: u64, count: usize) -> Self {
        let toy = [Self::mixed, Self::mixed, Self::timed][seed as usize % 3](seed, count);
        toy.and(seed, &Generator::new(seed ^ (1 << 40)).rules())
    }

    /// With room to spare in its resources and its first store, so that the other rules decide.
    pub fn roomy(mut self) -> Self {
        self.resources.iter_mut().for_each(|it| it.capacity += 2);
        self.stores[0].initial += 20;
        self.stores[0].capacity += 40;
        self
    }

    fn and(mut self, seed: u64, rules: &[Rule]) -> Self {
        Generator::new(seed ^ (1 << 41)).add_rules(&mut self, rules);
        if rules.contains(&Rule::Motion) {
            self.time_step.get_or_insert(SECOND);
        }
        self
    }
}
