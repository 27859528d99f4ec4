//! A small scenario as plain data, and its text.

use std::fmt;
use std::ops::Range;
use std::slice::from_ref;

use super::rules::Rule;
use crate::scenario::{Clamp, Decimal};

/// Times are whole numbers of so many places, which hold whatever a host or a planner gives.
pub const PLACES: i32 = 24;
pub type Time = i128;
pub const SECOND: Time = 10_i128.pow(PLACES as u32);

pub type Span = Range<Time>;

/// Levels have as many places, so that a whole rate times a time is a level.
pub type Level = i128;
pub const UNIT: Level = SECOND;

/// Stands for any state in a transition.
pub const ANY: char = '*';

#[derive(Clone, Copy, Default)]
pub struct Need {
    pub resource: usize,
    pub amount: i64,
    pub setup: Time,
    pub teardown: Time,
    pub state: Option<char>,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub store: usize,
    pub amount: i64,
    pub at_end: bool,
}

/// Where a resource must be: in one place, or in each at its time. Those times rise.
#[derive(Clone)]
pub struct Track {
    pub resource: usize,
    pub points: Vec<(Time, [i64; 3])>,
}

/// A link between a task and one that comes earlier in the file.
#[derive(Clone, Copy)]
pub struct Link {
    pub other: usize,
    pub kind: LinkKind,
    /// Whether it is from the first task's end, and whether it is to the second's.
    pub ends: [bool; 2],
    pub lag: Option<Time>,
    pub max_lag: Option<Time>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    Precedence,
    SpacingFrom,
    /// The other task is the second.
    SpacingTo,
}

impl Link {
    /// A precedence from the other's end to this task's start.
    pub fn after(other: usize, lag: Time, max_lag: Option<Time>) -> Self {
        Self {
            other,
            kind: LinkKind::Precedence,
            ends: [true, false],
            lag: Some(lag),
            max_lag,
        }
    }

    /// The first task and the second, if it is a link of `task`.
    pub fn tasks(self, task: usize) -> [usize; 2] {
        match self.kind {
            LinkKind::SpacingTo => [task, self.other],
            _ => [self.other, task],
        }
    }
}

/// What a task, or one of its options, asks for.
#[derive(Clone, Default)]
pub struct Terms {
    pub duration: Time,
    pub windows: Vec<Span>,
    pub needs: Vec<Need>,
    pub changes: Vec<Change>,
    /// Each store, and its change in a second.
    pub flows: Vec<(usize, i64)>,
    pub tracks: Vec<Track>,
    /// Only an option has one.
    pub factor: Option<i64>,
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
    /// The time, and the value lost in a second of being late and of being early.
    pub due: Option<(Time, i64, i64)>,
    pub links: Vec<Link>,
}

#[derive(Clone, Default)]
pub struct Resource {
    pub capacity: i64,
    pub windows: Vec<Span>,
    pub outages: Vec<Span>,
    pub capacities: Vec<(i64, Span)>,
    pub initial: Option<char>,
    pub transitions: Vec<(char, char, Time)>,
    pub motion: Option<Motion>,
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub speed: i64,
    pub acceleration: Option<i64>,
    pub settle: Time,
    pub by_angle: bool,
}

#[derive(Clone, Default)]
pub struct Store {
    pub capacity: i64,
    pub initial: i64,
    pub floor: i64,
    pub clamp: Option<Clamp>,
    /// Each change in a second, and its span.
    pub flows: Vec<(i64, Span)>,
    /// What a host has told a run, in order. They are no part of the text.
    pub measurements: Vec<Measurement>,
}

#[derive(Clone)]
pub struct Measurement {
    pub time: Time,
    pub level: Level,
    /// By task, how many of its start and its end had happened. Changes at any other edge of that
    /// instant come after the measurement. A task that is not listed had not started.
    pub edges_passed: Vec<usize>,
}

impl Store {
    /// Whether it may be out of range in every plan.
    pub fn is_driven(&self) -> bool {
        !self.flows.is_empty() || !self.measurements.is_empty()
    }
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
    /// They are named `s`, `s1`, `s2` and so on.
    pub stores: Vec<Store>,
    pub tasks: Vec<Task>,
    /// Some best plan has ended by this time.
    pub horizon: Time,
    /// The further rules that its tasks are drawn with.
    pub rules: Vec<Rule>,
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

pub fn store_name(store: usize) -> String {
    match store {
        0 => "s".into(),
        _ => format!("s{store}"),
    }
}

/// The same rate, in a unit that depends on it.
fn rate(each_second: i64) -> String {
    match each_second.rem_euclid(3) {
        0 => format!("{}/h", each_second * 3600),
        1 => each_second.to_string(),
        _ => format!("{}/min", each_second * 60),
    }
}

fn edge(is_end: bool) -> &'static str {
    if is_end { "end" } else { "start" }
}

fn worded(key: &str, word: Option<impl fmt::Display>) -> String {
    word.map_or(String::new(), |word| format!(" {key} {word}"))
}

impl Terms {
    /// `prefix` begins the keywords of an option.
    fn text(&self, prefix: &str, owner: &str) -> String {
        let window = if prefix.is_empty() { "task_" } else { prefix };
        let mut text = span_lines(&format!("{window}window {owner}"), &self.windows);
        let mut line =
            |keyword, rest: String| text += &format!("{prefix}{keyword} {owner} {rest}\n");
        for need in &self.needs {
            let margins =
                keyed("setup", Some(need.setup)) + &keyed("teardown", Some(need.teardown));
            let (r, amount, state) = (need.resource, need.amount, worded("in", need.state));
            line("require", format!("r{r} {amount}{margins}{state}"));
        }
        for it in &self.changes {
            let (store, edge) = (store_name(it.store), edge(it.at_end));
            line("change", format!("{store} {} at {edge}", it.amount));
        }
        for &(store, amount) in &self.flows {
            line("flow", format!("{} {}", store_name(store), rate(amount)));
        }
        for Track { resource, points } in &self.tracks {
            for &(time, [x, y, z]) in points {
                let at = keyed("at", (points.len() > 1).then_some(time));
                line("position", format!("r{resource} {x} {y} {z}{at}"));
            }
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
        text += &self.terms.text("", &format!("t{t}"));
        for (o, option) in self.options.iter().enumerate() {
            let duration = keyed("duration", self.min.is_none().then_some(option.duration));
            let factor = worded("priority", option.factor);
            text += &format!("option t{t} o{o}{duration}{factor}\n");
            text += &option.text("option_", &format!("t{t} o{o}"));
        }
        if let Some((start, end, option)) = self.pin {
            let option = option.map_or(String::new(), |it| format!(" option o{it}"));
            text += &format!("pin t{t} {}{}{option}\n", seconds(start), keyed("end", end));
        }
        if self.needs_option {
            text += &format!("task_needs t{t} option\n");
        }
        if let Some((time, late, early)) = self.due {
            let (time, late, early) = (seconds(time), rate(late), rate(early));
            text += &format!("task_due t{t} {time} late {late} early {early}\n");
        }
        for link in &self.links {
            let keyword = match link.kind {
                LinkKind::Precedence => "precedence",
                LinkKind::SpacingFrom | LinkKind::SpacingTo => "spacing",
            };
            let ([first, second], [from, to]) = (link.tasks(t), link.ends.map(edge));
            let lag = link.lag.map_or("-inf".into(), |it| seconds(it).to_string());
            let most = keyed("max_lag", link.max_lag);
            text += &format!("{keyword} t{first} t{second} from {from} to {to} lag {lag}{most}\n");
        }
        text
    }
}

impl Resource {
    fn text(&self, r: usize) -> String {
        let initial = worded("initial", self.initial);
        let mut text = format!("resource r{r} capacity {}{initial}\n", self.capacity);
        text += &span_lines(&format!("window r{r}"), &self.windows);
        text += &span_lines(&format!("outage r{r}"), &self.outages);
        for (amount, span) in &self.capacities {
            text += &span_lines(&format!("resource_capacity r{r} {amount}"), from_ref(span));
        }
        for &(old, new, time) in &self.transitions {
            text += &format!("transition r{r} {old} {new} {}\n", seconds(time));
        }
        if let Some(it) = self.motion {
            let more = worded("acceleration", it.acceleration) + &keyed("settle", Some(it.settle));
            let by = if it.by_angle { "angle" } else { "distance" };
            text += &format!("motion r{r} speed {}{more} by {by}\n", rate(it.speed));
        }
        text
    }
}

impl Store {
    fn text(&self, name: &str) -> String {
        let clamp = self.clamp.map(|it| format!("{it:?}").to_lowercase());
        let more = worded("floor", Some(self.floor)) + &worded("clamp", clamp);
        let (capacity, initial) = (self.capacity, self.initial);
        let mut text = format!("store {name} capacity {capacity} initial {initial}{more}\n");
        for (amount, span) in &self.flows {
            let beginning = format!("store_flow {name} {}", rate(*amount));
            text += &span_lines(&beginning, from_ref(span));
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
        for (s, store) in self.stores.iter().enumerate() {
            f.write_str(&store.text(&store_name(s)))?;
        }
        for (r, resource) in self.resources.iter().enumerate() {
            f.write_str(&resource.text(r))?;
        }
        (self.tasks.iter().enumerate()).try_for_each(|(t, task)| f.write_str(&task.text(t)))
    }
}
