//! Random scenarios in small whole numbers, with every kind of rule.

use std::fmt;

use crate::plan::problem::Span;
use crate::plan::search::Dice;

#[derive(Clone, Copy)]
pub struct Need {
    pub resource: usize,
    pub amount: i64,
    pub setup: i64,
    pub teardown: i64,
}

/// What a task, or one of its options, asks for.
#[derive(Default)]
pub struct Terms {
    pub duration: i64,
    pub windows: Vec<Span>,
    pub needs: Vec<Need>,
}

#[derive(Default)]
pub struct Task {
    pub terms: Terms,
    pub options: Vec<Terms>,
    pub min: Option<i64>,
    pub priority: i64,
    pub mandatory: bool,
    /// The amount by which the store changes, and whether at the end.
    pub changes: Vec<(i64, bool)>,
    /// Predecessors, with their lags and maximum lags.
    pub links: Vec<(usize, i64, Option<i64>)>,
}

#[derive(Default)]
pub struct Resource {
    pub capacity: i64,
    pub windows: Vec<Span>,
    pub outages: Vec<Span>,
}

/// `Display` gives its scenario text.
#[derive(Default)]
pub struct Toy {
    pub counts_tasks: bool,
    pub resources: Vec<Resource>,
    pub capacity: i64,
    pub initial: i64,
    pub tasks: Vec<Task>,
    /// Some best plan has ended by this time.
    pub horizon: i64,
}

struct Maker(Dice);

impl Maker {
    fn number(&mut self, least: i64, most: i64) -> i64 {
        self.0.within(Span::new(least, most))
    }

    /// Mostly zero.
    fn rarely(&mut self, most: i64) -> i64 {
        i64::from(self.0.chance(0.3)) * self.number(1, most)
    }

    fn several<T>(&mut self, chances: &[f64], mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = chances.iter().filter(|&&p| self.0.chance(p)).count();
        (0..count).map(|_| make(self)).collect()
    }

    fn spans(&mut self, chances: &[f64], within: Span, lengths: (i64, i64)) -> Vec<Span> {
        self.several(chances, |maker| {
            let from = maker.0.within(within);
            Span::new(from, from + maker.number(lengths.0, lengths.1))
        })
    }

    fn terms(&mut self, windows: &[f64], near: i64) -> Terms {
        Terms {
            duration: self.number(1, 4) * i64::from(self.0.chance(0.9)),
            windows: self.spans(windows, Span::new(near, near + 4), (2, 7)),
            needs: self.several(&[0.8, 0.3], |maker| Need {
                resource: maker.0.below(2),
                amount: 1 + maker.rarely(2) - i64::from(maker.0.chance(0.05)),
                setup: maker.rarely(2),
                teardown: maker.rarely(2),
            }),
        }
    }

    fn task(&mut self, index: usize, near: i64) -> Task {
        let terms = self.terms(&[1.0, 0.3], near);
        let min = (terms.duration > 1 && self.0.chance(0.3)).then(|| self.number(1, 2));
        let mut options = self.several(&[0.3, 0.3], |maker| maker.terms(&[0.4], near));
        for option in options.iter_mut().filter(|_| min.is_some()) {
            option.duration = terms.duration;
        }
        let mut links = Vec::new();
        for before in index.saturating_sub(3)..index {
            if self.0.chance(0.15) {
                let lag = self.rarely(2);
                links.push((
                    before,
                    lag,
                    self.0.chance(0.4).then(|| lag + self.rarely(3)),
                ));
            }
        }
        Task {
            terms,
            options,
            min,
            priority: self.number(0, 5),
            mandatory: self.0.chance(0.2),
            changes: self.several(&[0.3, 0.1], |m| (m.number(-3, 3), m.0.chance(0.5))),
            links,
        }
    }
}

impl Toy {
    /// Tasks with windows, about one for each unit of time.
    pub fn mixed(seed: u64, count: usize) -> Self {
        let mut maker = Maker(Dice::new(seed));
        let near = |index: usize| index as i64 / 4 * 4;
        let horizon = near(count - 1) + 11;
        let resource = |_| Resource {
            capacity: maker.number(1, 3),
            windows: maker.spans(&[0.2, 0.2], Span::new(0, 4), (horizon / 2, horizon)),
            outages: maker.spans(&[0.3], Span::new(0, horizon), (1, 2)),
        };
        let (resources, capacity) = ((0..2).map(resource).collect(), maker.number(1, 5));
        Self {
            counts_tasks: maker.0.chance(0.3),
            resources,
            capacity,
            initial: maker.number(0, capacity),
            tasks: (0..count).map(|i| maker.task(i, near(i))).collect(),
            horizon,
        }
    }

    /// Fixed durations up to `longest` and precedences on constant capacities: everything fits.
    pub fn project(seed: u64, count: usize, longest: i64) -> Self {
        let mut maker = Maker(Dice::new(seed));
        let mut toy = Self::default();
        toy.resources
            .resize_with(1 + maker.0.below(6), || Resource {
                capacity: 4,
                ..Resource::default()
            });
        toy.capacity = 1;
        for index in 0..count {
            let mut task = Task::default();
            task.terms.duration = maker.number(0, longest);
            for resource in 0..toy.resources.len() {
                task.terms.needs.push(Need {
                    resource,
                    amount: maker.number(0, 3),
                    setup: 0,
                    teardown: 0,
                });
            }
            for before in 0..index {
                if maker.0.chance(0.2) {
                    task.links.push((before, maker.rarely(1), None));
                }
            }
            toy.horizon += task.terms.duration + 1;
            toy.tasks.push(task);
        }
        toy
    }
}

impl Terms {
    fn write(&self, f: &mut fmt::Formatter<'_>, words: [&str; 2], owner: &str) -> fmt::Result {
        for Span { from, to } in &self.windows {
            writeln!(f, "{} {owner} {from} {to}", words[0])?;
        }
        for need in &self.needs {
            write!(f, "{} {owner} r{} {}", words[1], need.resource, need.amount)?;
            writeln!(f, " setup {} teardown {}", need.setup, need.teardown)?;
        }
        Ok(())
    }
}

impl fmt::Display for Toy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objective = if self.counts_tasks { "tasks" } else { "time" };
        writeln!(f, "objective {objective}")?;
        let (capacity, initial) = (self.capacity, self.initial);
        writeln!(f, "store s capacity {capacity} initial {initial}")?;
        for (r, resource) in self.resources.iter().enumerate() {
            writeln!(f, "resource r{r} capacity {}", resource.capacity)?;
            for (word, spans) in [("window", &resource.windows), ("outage", &resource.outages)] {
                for Span { from, to } in spans {
                    writeln!(f, "{word} r{r} {from} {to}")?;
                }
            }
        }
        let keyed = |key: &str, n: Option<i64>| n.map_or(String::new(), |n| format!(" {key} {n}"));
        for (t, task) in self.tasks.iter().enumerate() {
            let min = keyed("min", task.min);
            writeln!(f, "task t{t} duration {}{min}", task.terms.duration)?;
            writeln!(f, "task_priority t{t} {}", task.priority)?;
            writeln!(f, "task_mandatory t{t} {}", task.mandatory)?;
            (task.terms).write(f, ["task_window", "require"], &format!("t{t}"))?;
            for (o, option) in task.options.iter().enumerate() {
                let duration = Some(option.duration).filter(|_| task.min.is_none());
                writeln!(f, "option t{t} o{o}{}", keyed("duration", duration))?;
                let words = ["option_window", "option_require"];
                option.write(f, words, &format!("t{t} o{o}"))?;
            }
            for &(amount, at_end) in &task.changes {
                let edge = if at_end { "end" } else { "start" };
                writeln!(f, "change t{t} s {amount} at {edge}")?;
            }
            for &(before, lag, max_lag) in &task.links {
                let max_lag = keyed("max_lag", max_lag);
                writeln!(f, "precedence t{before} t{t} lag {lag}{max_lag}")?;
            }
        }
        Ok(())
    }
}
