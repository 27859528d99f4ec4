//! Why a task is not in a plan, in words that say what to change.

use std::cell::OnceCell;
use std::fmt::Write;

use super::Outcome;
use super::bound::{Bounds, Obstacle};
use super::model::Model;
use super::problem::{FOREVER, Need, Slot, Span, Ticks};
use super::profile::Stretch;
use super::schedule::{Limits, Schedule};

/// A reason names this many options, and this many rivals for each.
const NAMED: usize = 3;

/// One resource's holds, in order of their beginnings.
#[derive(Default)]
struct Holders {
    holds: Vec<(Span, usize)>,
    /// The latest end among the holds up to each.
    reaches: Vec<Ticks>,
}

/// Explains what one schedule leaves out.
pub(super) struct Reasons<'a> {
    model: &'a Model<'a>,
    schedule: &'a Schedule<'a>,
    empty: Schedule<'a>,
    /// The runs of failed tasks, which hold resources but are not placed.
    failed: &'a [(usize, Slot)],
    /// Nothing can begin before this.
    now: Ticks,
    holders: OnceCell<Vec<Holders>>,
}

impl<'a> Reasons<'a> {
    pub fn new(model: &'a Model<'a>, schedule: &'a Schedule<'a>) -> Self {
        Self {
            model,
            schedule,
            empty: Schedule::new(&model.problem),
            failed: &[],
            now: 0,
            holders: OnceCell::new(),
        }
    }

    /// For a plan that is under way.
    pub fn at(self, now: Ticks, failed: &'a [(usize, Slot)]) -> Self {
        Self {
            now,
            failed,
            ..self
        }
    }

    pub fn outcome(&self, task: usize, bounds: &Bounds) -> Outcome {
        match (self.schedule.slots[task], bounds.prospects[task]) {
            (Some(slot), _) => Outcome::Placed(self.model.placement(task, slot)),
            (None, Ok(_)) => Outcome::Deferred(self.deferred(task, self.now).into()),
            (None, Err(obstacle)) => {
                Outcome::Infeasible(self.infeasible(task, obstacle, bounds).into())
            }
        }
    }

    fn infeasible(&self, task: usize, obstacle: Obstacle, bounds: &Bounds) -> String {
        let problem = &self.model.problem;
        match obstacle {
            Obstacle::Predecessor(before) => {
                format!("its predecessor {} can never be placed", self.name(before))
            }
            Obstacle::Store { store, overflows } => {
                let (breach, help) = match overflows {
                    true => (self.overflow(store), "drains"),
                    false => (self.underflow(store), "fills"),
                };
                format!("{breach} even if every task that {help} it ran first")
            }
            Obstacle::Room => self.by_option(task, |mode| {
                self.alone(task, mode).unwrap_or_else(|| {
                    let starts = bounds.limits(problem, task).unwrap_or(Limits::NONE).starts;
                    let ends = |before: usize| bounds.prospects[before].ok().map(|p| p.ends);
                    self.squeezed(task, mode, starts, ends)
                })
            }),
        }
    }

    /// Why an unplaced task has no room to start from `earliest` on.
    pub fn deferred(&self, task: usize, earliest: Ticks) -> String {
        let (problem, schedule) = (&self.model.problem, self.schedule);
        let Some(linked) = schedule.after_predecessors(task) else {
            let links = problem.predecessors[task].iter().map(|link| link.task);
            let missing = links.filter(|&before| schedule.slots[before].is_none());
            return format!("it must follow {}, not placed", self.list(missing));
        };
        let limits = |mode| {
            let ready = self.now + problem.lead(mode);
            linked.starting_from(earliest.max(ready))
        };
        let room = |mode| schedule.first_opening(task, mode, limits(mode));
        if let Some(first) = problem.modes_of(task).find_map(room) {
            let stocked = |mode| {
                let limits = schedule.within_stores(task, limits(mode), FOREVER)?;
                schedule.first_opening(task, mode, limits)
            };
            let free = problem.modes_of(task).find_map(stocked);
            let slot = free.map_or(first.earliest(first.shortest), |o| o.earliest(o.shortest));
            return self.store_trouble(task, slot.run, free.is_some());
        }
        self.by_option(task, |mode| {
            let limits = limits(mode);
            if let Some(first) = self.empty.first_opening(task, mode, limits) {
                return self.rivals(mode, first.earliest(first.shortest).run, limits);
            }
            self.alone(task, mode).unwrap_or_else(|| {
                if self.empty.first_opening(task, mode, linked).is_none() {
                    let end = |slot: Slot| Span::new(slot.run.to, slot.run.to);
                    let ends = |before: usize| schedule.slots[before].map(end);
                    return self.squeezed(task, mode, linked.starts, ends);
                }
                let from = self.time(limits.starts.from);
                match self.unavailable(mode, limits) {
                    Some(cause) => format!("from {from} on, {cause}"),
                    None => format!("from {from} on, no window has room for it"),
                }
            })
        })
    }

    /// Joins the reasons of a task's first few options.
    fn by_option(&self, task: usize, reason: impl Fn(usize) -> String) -> String {
        let (problem, options) = (&self.model.problem, &self.model.task(task).options);
        let mut parts = Vec::new();
        for mode in problem.modes_of(task).take(NAMED) {
            parts.push(match options.get(problem.modes[mode].origin) {
                Some(option) => format!("option {}: {}", option.name, reason(mode)),
                None => reason(mode),
            });
        }
        match problem.modes_of(task).len().saturating_sub(NAMED) {
            0 => {}
            1 => parts.push("1 more option has no room either".into()),
            more => parts.push(format!("{more} more options have no room either")),
        }
        parts.join("; ")
    }

    /// Why a mode would not fit even as the only task, if it would not.
    fn alone(&self, task: usize, mode: usize) -> Option<String> {
        if self.empty.first_opening(task, mode, Limits::NONE).is_some() {
            return None;
        }
        let problem = &self.model.problem;
        let shortest = problem.modes[mode].shortest;
        for need in problem.needs[mode].iter().rev() {
            let resource = self.model.resource(need.resource);
            let grid = self.model.grids.resources[need.resource];
            if need.level > grid.nearest(resource.capacity) && held_for(need, shortest) > 0 {
                let (name, capacity) = (&resource.name, resource.capacity);
                let demand = match need.level {
                    FOREVER.. => "more".into(),
                    level => grid.decimal(level).to_string(),
                };
                return Some(format!(
                    "it needs {demand} of {name}, whose capacity is {capacity}"
                ));
            }
        }
        let windows = problem.windows[mode].iter();
        let Some(widest) = windows.min_by_key(|window| -window.length()) else {
            return Some("its windows and the task's never overlap".into());
        };
        if widest.length() < shortest {
            let (window, needed) = (self.span(*widest), self.time(shortest));
            return Some(format!(
                "its longest window, {window}, is shorter than the {needed} that it needs"
            ));
        }
        Some(self.unavailable(mode, Limits::NONE).unwrap_or_else(|| {
            let name = |need: &Need| &*self.model.resource(need.resource).name;
            let held = problem.needs[mode].iter().filter(|need| need.amount > 0);
            let names: Vec<&str> = held.map(name).collect();
            let (names, needed) = (names.join(" and "), self.time(shortest));
            format!("{names} are never available together for {needed} within its windows")
        }))
    }

    /// Names a resource that is closed in every window that is long enough, if there is one.
    fn unavailable(&self, mode: usize, limits: Limits) -> Option<String> {
        let problem = &self.model.problem;
        let shortest = problem.modes[mode].shortest;
        let starts = |w: &Span| Span::new(w.from, w.to - shortest).and(limits.starts);
        let windows = problem.windows[mode].iter().map(starts);
        let usable = windows.filter(|starts| starts.length() >= 0);
        usable.clone().next()?;
        let closed = |need: &&Need| {
            (usable.clone()).all(|starts| !has_room(&self.empty, need, starts, shortest))
        };
        let need = problem.needs[mode].iter().find(closed)?;
        let name = &self.model.resource(need.resource).name;
        let held = self.time(held_for(need, shortest));
        let margins = match need.setup + need.teardown {
            0 => "",
            _ => ", setup and teardown included,",
        };
        Some(format!(
            "{name} is never available for {held}{margins} in any of its windows"
        ))
    }

    /// Names the predecessors that confine a mode's start to `starts`, where it has no room.
    fn squeezed(
        &self,
        task: usize,
        mode: usize,
        starts: Span,
        ends: impl Fn(usize) -> Option<Span>,
    ) -> String {
        let links = self.model.problem.predecessors[task].iter();
        let mut links = links.filter_map(|link| Some((link, ends(link.task)?)));
        let mut demands = Vec::new();
        if let Some((link, _)) = (links.clone()).find(|(l, ends)| ends.from + l.lag == starts.from)
        {
            let (time, name) = (self.time(starts.from), self.name(link.task));
            demands.push(format!("no earlier than {time} to follow {name}"));
        }
        let binding = links.find(|(link, ends)| ends.to + link.max_lag == starts.to);
        if let Some((link, _)) = binding.filter(|_| starts.to < FOREVER) {
            let (time, name) = (self.time(starts.to), self.name(link.task));
            demands.push(format!("by {time} to keep the maximum lag after {name}"));
        }
        let limits = Limits {
            starts,
            ..Limits::NONE
        };
        let cause = self.unavailable(mode, limits);
        let cause = cause.unwrap_or_else(|| "no window has room for it".into());
        format!("it must start {}; then {cause}", demands.join(" and "))
    }

    /// Names who holds the resources in the window of `run`, a run that would fit if alone.
    fn rivals(&self, mode: usize, run: Span, limits: Limits) -> String {
        let problem = &self.model.problem;
        let windows = &problem.windows[mode];
        let place = windows.partition_point(|window| window.to < run.to);
        let window = windows[place];
        let starts = Span::new(run.from, limits.starts.to.min(window.to - run.length()));
        let lacking = |starts: Span| {
            let lacks = move |need: &&Need| !has_room(self.schedule, need, starts, run.length());
            problem.needs[mode].iter().filter(lacks)
        };
        // If no one resource is to blame, each is where the others have room.
        let mut blamed: Vec<&Need> = lacking(starts).take(1).collect();
        let searched = Span::new(starts.from, starts.to + run.length());
        if blamed.is_empty() {
            blamed.extend(problem.needs[mode].iter().filter(|need| need.amount > 0));
        }
        let held = |need: &Need| {
            let mut rivals = self
                .holders_of(need.resource, need.hold(searched))
                .peekable();
            rivals.peek()?;
            let name = &self.model.resource(need.resource).name;
            Some(format!("{name} is held by {}", self.list(rivals)))
        };
        let parts: Vec<String> = blamed.into_iter().filter_map(held).take(NAMED).collect();
        let mut text = format!("{} {}", parts.join(" and "), self.during(searched));
        match windows.len() - place - 1 {
            0 => {}
            1 => text.push_str(", and its later window has no room"),
            later => write!(text, ", and its {later} later windows have no room")
                .expect("a string takes any text"),
        }
        text
    }

    /// Says which store rules out `run`, in which resources are free, unless it `fits` after all.
    fn store_trouble(&self, task: usize, run: Span, fits: bool) -> String {
        let (changes, start) = (&self.model.problem.changes[task], self.time(run.from));
        for change in changes.iter().filter(|_| !fits) {
            let store = &self.schedule.stores[change.store];
            let net = change.at_start + change.at_end;
            let after = Span::new(run.to, FOREVER);
            for (span, amount) in [(run, change.at_start), (after, net)] {
                let step = store.first_outside(store.accepting(amount), span.from);
                let time = step.map_or(FOREVER, |step| step.time.max(span.from));
                if time < span.to {
                    let breach = match amount > 0 {
                        true => self.overflow(change.store),
                        false => self.underflow(change.store),
                    };
                    let time = self.time(time);
                    return format!(
                        "started at {start}, {breach} at {time}, and no later start helps"
                    );
                }
            }
        }
        match changes.first() {
            Some(change) => {
                let store = &self.model.store(change.store).name;
                format!(
                    "the level of {store} ruled it out at its turn; it would now fit at {start}"
                )
            }
            None => format!("it was left out, but would fit at {start}"),
        }
    }

    fn overflow(&self, store: usize) -> String {
        let store = self.model.store(store);
        format!("it would take {} above {}", store.name, store.capacity)
    }

    fn underflow(&self, store: usize) -> String {
        let store = self.model.store(store);
        format!("it would take {} below 0", store.name)
    }

    fn holders_of(&self, resource: usize, span: Span) -> impl Iterator<Item = usize> {
        let holders = &self.holders.get_or_init(|| self.holders())[resource];
        let first = holders.reaches.partition_point(|&end| end <= span.from);
        (holders.holds[first..].iter())
            .take_while(move |(hold, _)| hold.from < span.to)
            .filter(move |(hold, _)| hold.overlaps(span))
            .map(|&(_, task)| task)
    }

    fn holders(&self) -> Vec<Holders> {
        let problem = &self.model.problem;
        let mut all: Vec<Holders> =
            (problem.resources.iter().map(|_| Holders::default())).collect();
        let slots = self.schedule.slots.iter().enumerate();
        let placed = slots.filter_map(|(task, slot)| Some((task, (*slot)?)));
        for (task, slot) in placed.chain(self.failed.iter().copied()) {
            for need in problem.needs[slot.mode].iter().filter(|n| n.amount > 0) {
                all[need.resource].holds.push((need.hold(slot.run), task));
            }
        }
        for holders in &mut all {
            holders.holds.sort_unstable();
            let latest = |latest: &mut Ticks, (hold, _): &(Span, usize)| {
                *latest = hold.to.max(*latest);
                Some(*latest)
            };
            holders.reaches = holders.holds.iter().scan(0, latest).collect();
        }
        all
    }

    /// The first few of `tasks` by name, as in "a, b and c" or "a, b, c and others".
    fn list(&self, tasks: impl Iterator<Item = usize>) -> String {
        let mut names: Vec<&str> = Vec::new();
        for name in tasks.map(|task| self.name(task)) {
            if names.contains(&name) {
                continue;
            }
            if names.len() == NAMED {
                names.push("others");
                break;
            }
            names.push(name);
        }
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    fn name(&self, task: usize) -> &str {
        &self.model.task(task).name
    }

    fn time(&self, time: Ticks) -> String {
        self.model.grids.time.decimal(time).to_string()
    }

    fn span(&self, span: Span) -> String {
        format!("{} to {}", self.time(span.from), self.time(span.to))
    }

    fn during(&self, span: Span) -> String {
        match span.to {
            FOREVER.. => format!("from {} on", self.time(span.from)),
            _ => format!("in {}", self.span(span)),
        }
    }
}

fn held_for(need: &Need, length: Ticks) -> Ticks {
    need.setup + length + need.teardown
}

/// Whether one need can be met for a run of `length` that starts within `starts`.
fn has_room(schedule: &Schedule, need: &Need, starts: Span, length: Ticks) -> bool {
    let least = held_for(need, length);
    let wanted = Stretch {
        begins: Span::new(starts.from - need.setup, starts.to - need.setup),
        least,
        ample: least,
    };
    let profile = &schedule.resources[need.resource];
    least == 0 || profile.room(need.level, wanted).is_some()
}
