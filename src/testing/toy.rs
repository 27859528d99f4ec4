//! A small scenario as plain data, and its text.

use std::fmt;
use std::ops::Range;

use crate::scenario::Decimal;

/// Times are whole numbers of so many places, which hold whatever a host or a planner gives.
pub const PLACES: i32 = 24;
pub type Time = i128;
pub const SECOND: Time = 10_i128.pow(PLACES as u32);

pub type Span = Range<Time>;

#[derive(Clone, Copy)]
pub struct Need {
    pub resource: usize,
    pub amount: i64,
    pub setup: Time,
    pub teardown: Time,
}

/// What a task, or one of its options, asks for.
#[derive(Clone, Default)]
pub struct Terms {
    pub duration: Time,
    pub windows: Vec<Span>,
    pub needs: Vec<Need>,
}

#[derive(Clone, Default)]
pub struct Task {
    pub terms: Terms,
    pub options: Vec<Terms>,
    pub min: Option<Time>,
    pub priority: i64,
    pub mandatory: bool,
    /// Its start, and perhaps its end and its option. It is then mandatory.
    pub pin: Option<(Time, Option<Time>, Option<usize>)>,
    pub needs_option: bool,
    /// The amount by which the store changes, and whether at the end.
    pub changes: Vec<(i64, bool)>,
    /// Predecessors, which come earlier, with their lags and maximum lags.
    pub links: Vec<(usize, Time, Option<Time>)>,
}

#[derive(Clone, Default)]
pub struct Resource {
    pub capacity: i64,
    pub windows: Vec<Span>,
    pub outages: Vec<Span>,
}

/// `Display` gives its scenario text.
#[derive(Clone, Default)]
pub struct Toy {
    pub epoch: Time,
    pub counts_tasks: bool,
    pub is_dated: bool,
    pub time_step: Option<Time>,
    /// The scenario's own horizon.
    pub deadline: Option<Time>,
    pub resources: Vec<Resource>,
    /// Of its one store.
    pub capacity: i64,
    pub initial: i64,
    pub tasks: Vec<Task>,
    /// Some best plan has ended by this time.
    pub horizon: Time,
}

pub fn seconds(time: Time) -> Decimal {
    Decimal::from_wide_grid(time, PLACES)
}

fn keyed(key: &str, time: Option<Time>) -> String {
    time.map_or(String::new(), |time| format!(" {key} {}", seconds(time)))
}

fn span_lines(beginning: &str, spans: &[Span]) -> String {
    let line = |it: &Span| format!("{beginning} {} {}\n", seconds(it.start), seconds(it.end));
    spans.iter().map(line).collect()
}

impl Terms {
    fn text(&self, [window, require]: [&str; 2], owner: &str) -> String {
        let mut text = span_lines(&format!("{window} {owner}"), &self.windows);
        for &Need {
            resource,
            amount,
            setup,
            teardown,
        } in &self.needs
        {
            let margins = keyed("setup", Some(setup)) + &keyed("teardown", Some(teardown));
            text += &format!("{require} {owner} r{resource} {amount}{margins}\n");
        }
        text
    }
}

impl Task {
    /// Its statements, as the task of this number.
    pub fn text(&self, t: usize) -> String {
        let lengths = keyed("duration", Some(self.terms.duration)) + &keyed("min", self.min);
        let mut text = format!("task t{t}{lengths}\n");
        text += &format!("task_priority t{t} {}\n", self.priority);
        text += &format!("task_mandatory t{t} {}\n", self.mandatory);
        text += &self
            .terms
            .text(["task_window", "require"], &format!("t{t}"));
        for (o, option) in self.options.iter().enumerate() {
            let duration = Some(option.duration).filter(|_| self.min.is_none());
            text += &format!("option t{t} o{o}{}\n", keyed("duration", duration));
            text += &option.text(["option_window", "option_require"], &format!("t{t} o{o}"));
        }
        if let Some((start, end, option)) = self.pin {
            let option = option.map_or(String::new(), |it| format!(" option o{it}"));
            text += &format!("pin t{t} {}{}{option}\n", seconds(start), keyed("end", end));
        }
        if self.needs_option {
            text += &format!("task_needs t{t} option\n");
        }
        for &(amount, at_end) in &self.changes {
            let edge = if at_end { "end" } else { "start" };
            text += &format!("change t{t} s {amount} at {edge}\n");
        }
        for &(before, lag, max_lag) in &self.links {
            let lags = keyed("lag", Some(lag)) + &keyed("max_lag", max_lag);
            text += &format!("precedence t{before} t{t}{lags}\n");
        }
        text
    }
}

impl fmt::Display for Toy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objective = if self.counts_tasks { "tasks" } else { "time" };
        let date = if self.is_dated {
            " 2027-03-01T00:00Z"
        } else {
            ""
        };
        writeln!(
            f,
            "epoch {}{date}\nobjective {objective}",
            seconds(self.epoch)
        )?;
        writeln!(
            f,
            "{}\n{}",
            keyed("time_step", self.time_step),
            keyed("horizon", self.deadline)
        )?;
        writeln!(
            f,
            "store s capacity {} initial {}",
            self.capacity, self.initial
        )?;
        for (r, resource) in self.resources.iter().enumerate() {
            writeln!(f, "resource r{r} capacity {}", resource.capacity)?;
            f.write_str(&span_lines(&format!("window r{r}"), &resource.windows))?;
            f.write_str(&span_lines(&format!("outage r{r}"), &resource.outages))?;
        }
        (self.tasks.iter().enumerate()).try_for_each(|(t, task)| f.write_str(&task.text(t)))
    }
}
