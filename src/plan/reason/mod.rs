//! Why a task is not in a plan, in words that say what to change.
//!
//! This finds out which run of the task to ask about, and speaks of windows. Each rule says what it
//! has against a run.

mod links;
mod windows;

use std::cell::Cell;
use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::bound::{Bounds, Obstacle};
use super::compile::Compiled;
use super::constraint::{Attempt, Constraint, Demand, Reservoir, Temporal};
use super::outcome::Outcome;
use super::problem::{Mode, Problem};
use super::room::{Opening, Room};
use super::schedule::Schedule;
use super::slot::{Limits, Slot, SoftRules};
use super::source::{NAMED, Source};
use super::time::{DAWN, FOREVER, Span, Ticks};
use super::{greedy, network};
use crate::scenario::Scenario;

/// What is known of why a task that now fits was left out.
pub(super) enum History {
    Unknown,
    /// A repair gave it up for the sake of some store.
    Repair,
    /// A store kept it out at its turn in the greedy order. For a task that has several, this has
    /// which.
    Greedy(HashMap<usize, Vec<usize>>),
}

impl History {
    /// Takes the turns of a greedy plan again.
    pub fn of_greedy(plan: &Schedule) -> Self {
        let (problem, mut blamed) = (plan.problem(), HashMap::default());
        let is_unclear =
            |task: usize| plan.slot(task).is_none() && stores_of(problem, task).len() > 1;
        if (0..problem.tasks.len()).any(is_unclear) {
            let mut schedule = Schedule::new(problem);
            for task in greedy::order(problem, 0) {
                let options = Options {
                    task,
                    modes: problem.modes_of(task),
                    limits: &|_| Limits::NONE,
                };
                if is_unclear(task)
                    && let Some(slot) = options.refused_by_stores(&schedule)
                {
                    let stores = problem.constraints.reservoir.breaches_by(
                        &schedule.states().reservoir,
                        task,
                        slot.run,
                    );
                    let flows = problem
                        .constraints
                        .flow
                        .breaches_by(&schedule.states().flow, slot);
                    blamed.insert(task, stores.chain(flows).map(|it| it.0).collect());
                }
                schedule.set(task, plan.slot(task));
            }
        }
        Self::Greedy(blamed)
    }
}

/// The runs that an unplaced task is asked about.
struct Options<'a> {
    task: usize,
    modes: Range<usize>,
    /// By mode.
    limits: &'a dyn Fn(usize) -> Limits,
}

impl Options<'_> {
    fn first_run(&self, schedule: &Schedule, soft: SoftRules) -> Option<Slot> {
        self.modes.clone().find_map(|mode| {
            let horizon = (soft != SoftRules::Ignored).then_some(FOREVER);
            let limits = schedule.narrow(
                self.task,
                Limits {
                    soft,
                    ..(self.limits)(mode)
                },
                horizon,
            )?;
            schedule
                .room()
                .first_opening(self.task, mode, limits)
                .map(shortest)
        })
    }

    /// A run that the hard rules allow: one that a single store is against, if there is any.
    fn refused_by_stores(&self, schedule: &Schedule) -> Option<Slot> {
        let first = self.first_run(schedule, SoftRules::Ignored)?;
        let stores = stores_of(schedule.problem(), self.task);
        let mut waivers = stores
            .iter()
            .filter(|_| stores.len() > 1)
            .map(|&it| SoftRules::KeptBut(it as u32));
        Some(
            waivers
                .find_map(|soft| self.first_run(schedule, soft))
                .unwrap_or(first),
        )
    }
}

/// Explains what one schedule leaves out.
pub(super) struct Reasons<'a> {
    compiled: &'a Compiled,
    source: Source<'a>,
    problem: &'a Problem,
    schedule: &'a Schedule<'a>,
    /// Nothing can begin before this.
    now: Ticks,
    history: History,
    /// What is left for all searches for cycles of lags.
    steps: Cell<usize>,
}

impl<'a> Reasons<'a> {
    /// The schedule must be indexed, unless it has every task.
    pub fn new(
        scenario: &'a Scenario,
        compiled: &'a Compiled,
        schedule: &'a Schedule<'a>,
        now: Ticks,
        history: History,
    ) -> Self {
        Self {
            compiled,
            source: compiled.source(scenario),
            problem: &compiled.problem,
            schedule,
            now,
            history,
            steps: Cell::new(network::ample_steps(&compiled.problem)),
        }
    }

    pub fn outcome(&self, task: usize, bounds: &Bounds) -> Outcome {
        match (self.schedule.slot(task), bounds.prospects[task]) {
            (Some(slot), _) => {
                Outcome::Placed(self.compiled.placement(self.source.scenario, task, slot))
            }
            (None, Ok(_)) => {
                Outcome::Deferred(self.deferred(task, self.problem.modes_of(task), self.now))
            }
            (None, Err(obstacle)) => {
                Outcome::Infeasible(self.with_pin(task, self.infeasible(task, obstacle, bounds)))
            }
        }
    }

    /// A pin is why no other time is spoken of.
    fn with_pin(&self, task: usize, reason: String) -> Box<str> {
        match &self.source.task(task).pin {
            Some(pin) => format!(
                "pinned at {}: {reason}",
                self.source.scenario.instant_text(pin.start)
            )
            .into(),
            None => reason.into(),
        }
    }

    fn infeasible(&self, task: usize, obstacle: Obstacle, bounds: &Bounds) -> String {
        match obstacle {
            Obstacle::Predecessor(before) => {
                let name = &self.source.task(before).name;
                format!("its predecessor {name} can never be placed")
            }
            Obstacle::Store { store, overflows } => {
                let breach = Reservoir::limit_passed(self.source, store, overflows);
                let help = if overflows { "drains" } else { "fills" };
                format!("it would take {breach} even if every task that {help} it ran first")
            }
            Obstacle::Room => self.by_option(task, self.problem.modes_of(task), |mode| {
                self.alone(task, mode).unwrap_or_else(|| {
                    let edges = |other, edge| bounds.edge(self.problem, other, edge);
                    let demands = self.problem.constraints.temporal.demands(task, edges);
                    let needed = demands.filter(|it| it.is_second && it.link.is_required);
                    self.squeezed(mode, 0, &Vec::from_iter(needed))
                })
            }),
        }
    }

    /// Why an unplaced task has no room in any of these modes to start from `earliest` on.
    pub fn deferred(&self, task: usize, modes: Range<usize>, earliest: Ticks) -> Box<str> {
        self.with_pin(task, self.lack_of_room(task, modes, earliest))
    }

    fn lack_of_room(&self, task: usize, modes: Range<usize>, earliest: Ticks) -> String {
        let (schedule, empty) = (self.schedule, Room::empty(self.problem));
        if let Some(reason) = self.ask_rules(task, None) {
            return reason;
        }
        if let Some(reason) = links::contradiction(self.source, schedule, task, &self.steps) {
            return reason;
        }
        let linked = schedule.beside_placed(task);
        let ready = |mode| earliest.max(self.now + self.problem.setup(mode));
        let limits = |mode| linked.starting_from(ready(mode));
        let options = Options {
            task,
            modes: modes.clone(),
            limits: &limits,
        };
        // Where the hard rules leave room, a soft one is to blame.
        if let Some(slot) = options.refused_by_stores(schedule) {
            if let Some(slot) = options.first_run(schedule, SoftRules::Kept) {
                return self.passed_over(task, slot);
            }
            let last_start = slot.run.from;
            let breaches = self.ask_rules(task, Some(&Attempt { slot, last_start }));
            return format!("{}, and no later start helps", breaches.unwrap_or_default());
        }
        self.by_option(task, modes.clone(), |mode| {
            let (limits, unlinked) = (limits(mode), Limits::NONE.starting_from(ready(mode)));
            let demands = Vec::from_iter(
                self.problem
                    .constraints
                    .temporal
                    .demands(task, schedule.edges()),
            );
            let fits = |room: Room, limits| room.first_opening(task, mode, limits).is_some();
            if let Some(first) = empty.first_opening(task, mode, limits) {
                let crowd = self.crowded_out(task, shortest(first), limits);
                // That a task follows its predecessors goes without saying.
                let is_plain = demands.iter().all(|it| it.link.is_precedence());
                let is_confined = !is_plain && fits(schedule.room(), unlinked);
                return match Temporal::explain_demands(self.source, &demands) {
                    Some(demands) if is_confined => format!("{demands}; then {crowd}"),
                    _ => crowd,
                };
            }
            self.alone(task, mode).unwrap_or_else(|| {
                if !fits(empty, linked) {
                    return self.squeezed(mode, 0, &demands);
                }
                if fits(empty, unlinked) {
                    return self.squeezed(mode, ready(mode), &demands);
                }
                let from = self.source.time(limits.starts.from);
                format!("from {from} on, {}", self.no_window(mode, limits.starts))
            })
        })
    }

    /// For a task that has room in this slot.
    fn passed_over(&self, task: usize, slot: Slot) -> String {
        let modes = self
            .problem
            .modes_of(task)
            .filter(|_| self.problem.has_preferences());
        let runs = modes.filter_map(|mode| {
            let limits = self.schedule.limits(task)?.starting_from(self.now);
            self.schedule.room().best(task, mode, limits)
        });
        if let Some(best) = runs
            .max_by_key(|&it| self.problem.worth(task, it))
            .filter(|&it| self.problem.is_a_loss(task, it))
        {
            let (cost, start) = (
                self.compiled.scale.value(-self.problem.worth(task, best)),
                self.source.time(best.run.from),
            );
            return format!(
                "it would cost more than it earns: {cost} more at best, started at {start}"
            );
        }
        let own = || stores_of(self.problem, task).into_vec();
        let (stores, joint): (Vec<usize>, _) = match &self.history {
            History::Unknown => (Vec::new(), ""),
            History::Repair => (own(), " or "),
            History::Greedy(blamed) => (blamed.get(&task).cloned().unwrap_or_else(own), " and "),
        };
        let names = Vec::from_iter(
            stores
                .into_iter()
                .map(|store| &*self.source.store(store).name),
        );
        let (names, start) = (names.join(joint), self.source.time(slot.run.from));
        match names.is_empty() {
            true => format!("it was left out, but would fit at {start}"),
            false => format!(
                "the level of {names} ruled it out at its turn; it would now fit at {start}"
            ),
        }
    }

    fn ask_rules(&self, task: usize, attempt: Option<&Attempt>) -> Option<String> {
        let (states, slots) = (self.schedule.states(), self.schedule.slots());
        (self.problem.constraints).explain(states, slots, self.source, task, attempt)
    }

    /// Joins the reasons of the first few modes.
    fn by_option(
        &self,
        task: usize,
        modes: Range<usize>,
        reason: impl Fn(usize) -> String,
    ) -> String {
        let (options, pin) = (&self.source.task(task).options, &self.source.task(task).pin);
        let pinned = pin
            .as_ref()
            .and_then(|pin| pin.option)
            .map(|it| self.compiled.mode(task, Some(it)));
        let modes = pinned.map_or(modes, |mode| mode..mode + 1);
        let mut parts = Vec::new();
        // Where not all can be named, those that have no window at all say least.
        let says_little =
            |mode: &usize| modes.len() > NAMED && self.problem.windows[*mode].is_empty();
        let telling = modes.clone().filter(|it| !says_little(it));
        for mode in telling.chain(modes.clone().filter(says_little)).take(NAMED) {
            parts.push(match options.get(self.problem.modes[mode].origin) {
                Some(option) => format!("option {}: {}", option.name, reason(mode)),
                None => reason(mode),
            });
        }
        match modes.len().saturating_sub(NAMED) {
            0 => {}
            1 => parts.push("1 more option has no room either".into()),
            more => parts.push(format!("{more} more options have no room either")),
        }
        parts.join("; ")
    }

    /// Why a mode would not fit even as the only task, if it would not.
    fn alone(&self, task: usize, mode: usize) -> Option<String> {
        let (problem, source, empty) = (self.problem, self.source, Room::empty(self.problem));
        if empty.first_opening(task, mode, Limits::NONE).is_some() {
            return None;
        }
        if (empty.off_step().first_opening(task, mode, Limits::NONE)).is_some() {
            return Some(format!(
                "it has room only off the time step of {}",
                source.length(problem.step)
            ));
        }
        let (resources, length) = (
            &problem.constraints.cumulative,
            problem.modes[mode].shortest,
        );
        if let Some(excess) = resources.explain_excess(source, mode, length) {
            return Some(excess);
        }
        if let Some(reason) = windows::explain(source, source.task(task), &problem.modes[mode]) {
            return Some(reason);
        }
        let last_start = problem.windows[mode]
            .last()
            .map_or(0, |it| it.to - length)
            .min(problem.modes[mode].last_start);
        let closed = self.closed_resource(mode, Span::ALWAYS);
        let sequence = &problem.constraints.sequence;
        let closed = closed.or_else(|| sequence.explain_alone(source, mode, last_start));
        // Its resources may have room only before a first change of state is over.
        let closed = closed.or_else(|| {
            sequence
                .explain_alone(source, mode, DAWN)
                .map(|it| format!("{it}, and no later window has room"))
        });
        Some(closed.unwrap_or_else(|| resources.explain_mismatch(source, mode, length)))
    }

    /// Names a resource that is closed in every window that is long enough, if there is one.
    fn closed_resource(&self, mode: usize, starts: Span) -> Option<String> {
        let (problem, length) = (self.problem, self.problem.modes[mode].shortest);
        let windows = problem.windows[mode].iter();
        let usable = windows.map(|window| Span::new(window.from, window.to - length).and(starts));
        let usable = usable.filter(|starts| starts.length() >= 0);
        usable.clone().next()?;
        let (rule, empty) = (&problem.constraints.cumulative, &problem.initial.cumulative);
        rule.explain_closure(empty, self.source, (mode, length), usable)
    }

    /// Why a mode cannot start within `starts`, even alone.
    fn no_window(&self, mode: usize, starts: Span) -> String {
        let closed = self.closed_resource(mode, starts);
        let by = self
            .source
            .scenario
            .horizon
            .map_or("", |_| " by the horizon");
        closed.unwrap_or_else(|| format!("no window has room for it{by}"))
    }

    /// Names the links that confine a mode to where it has no room, from `earliest` on.
    fn squeezed(&self, mode: usize, earliest: Ticks, demands: &[Demand]) -> String {
        let limits = (demands.iter()).fold(Limits::NONE, |all, it| all.and(it.limits));
        let Mode {
            shortest, longest, ..
        } = self.problem.modes[mode];
        let starts =
            Span::new(limits.ends.from - longest, limits.ends.to - shortest).and(limits.starts);
        let since = match earliest > starts.from {
            true => format!("from {} on, ", self.source.time(earliest)),
            false => String::new(),
        };
        let lack = self.no_window(mode, starts.and(Span::new(earliest, FOREVER)));
        match Temporal::explain_demands(self.source, demands) {
            Some(demands) => format!("{demands}; then {since}{lack}"),
            None => format!("{since}{lack}"),
        }
    }

    /// Why the other tasks leave no room in the window of a slot that would fit if alone.
    fn crowded_out(&self, task: usize, slot: Slot, limits: Limits) -> String {
        let windows = &self.problem.windows[slot.mode];
        let place = windows.partition_point(|window| window.to < slot.run.to);
        let last_end = windows[place].to.min(limits.ends.to);
        let attempt = Attempt {
            slot,
            last_start: limits.starts.to.min(last_end - slot.run.length()),
        };
        let mut text = self.ask_rules(task, Some(&attempt)).unwrap_or_default();
        match windows.len() - place - 1 {
            0 => {}
            1 => text.push_str(", and its later window has no room"),
            later => write!(text, ", and its {later} later windows have no room")
                .expect("a string takes any text"),
        }
        text
    }
}

/// The stores that a task changes in any mode, rising.
fn stores_of(problem: &Problem, task: usize) -> SmallVec<[usize; 4]> {
    let mut stores = SmallVec::from_iter(problem.changes(task).iter().map(|it| it.store));
    if problem.constraints.flow.may_be_violated() {
        stores.extend(problem.flow_effects(task).map(|it| it.0));
        stores.sort_unstable();
        stores.dedup();
    }
    stores
}

fn shortest(opening: Opening) -> Slot {
    opening.earliest(opening.shortest)
}
