//! The plan as events: one start and one end for each placed task.
//!
//! A timeline begins as a copy of a plan, and is from then on its engine's own. Its times stay
//! exact decimals, relative to the epoch; the queue gets each with the epoch added, rounded once.

mod amendment;
mod breach;
mod caches;
mod disturbance;
mod error;
mod gauge;
mod history;
mod loads;
mod margins;
mod measurement;
mod order;
mod outlook;
mod recovery;
mod revision;
mod snapshot;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fmt, slice, sync::Arc};

use prefetch_index::prefetch_index;

use crate::{
    engine::{Engine, EngineError},
    event::{Event, EventId, Queue, Time},
    plan::{Outcome, Placement, Plan},
    scenario::{Decimal, Edge, OptionId, Requirement, Scenario, TaskId},
};
use caches::Caches;
pub use error::DisturbanceError;
use gauge::Gauge;
pub(crate) use history::{Cause, ChangeKind, History};
use margins::MarginEvents;
pub(crate) use margins::{SETUP_CANCELLED, SETUP_START, TEARDOWN_END};
use order::{Mark, Subject};

pub(crate) const TASK_START: i32 = -1;
pub(crate) const TASK_END: i32 = -2;

/// So many stay in the cache.
const FEW_TASKS: usize = 4096;
/// How many events ahead a task's entries are fetched, and its name.
const LOOKAHEAD: (usize, usize) = (6, 3);

/// Where a task stands in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The current plan has no room for it.
    Unplaced = 1,
    /// Its start is queued.
    Waiting = 2,
    /// Its start has been delivered, and its end has not.
    Running = 3,
    /// It ran to its end.
    Finished = 4,
    /// The host ended it before its time.
    EndedEarly = 5,
    /// The host or an outage failed it. Its successors do not run.
    Failed = 6,
    /// The host took it out before it started.
    Dropped = 7,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unplaced => "unplaced",
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::EndedEarly => "ended early",
            Self::Failed => "failed",
            Self::Dropped => "dropped",
        })
    }
}

/// One task's part in the run.
#[derive(Clone, Copy, Debug)]
struct Cue {
    phase: Phase,
    /// The phase that its end leads to, which is that event's key.
    ending: Phase,
    /// By edge: its placement on the clock, and the events last queued for it.
    times: [Time; 2],
    events: [EventId; 2],
}

impl Cue {
    const UNPLACED: Self = Self {
        phase: Phase::Unplaced,
        ending: Phase::Finished,
        times: [Time::ZERO; 2],
        events: [EventId(0); 2],
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    original: Plan,
    /// The original's, with the host's additions and amendments.
    scenario: Arc<Scenario>,
    /// By task, as are `cues`: what has been executed, and what is planned for the rest.
    outcomes: Vec<Outcome>,
    cues: Vec<Cue>,
    running: BTreeSet<TaskId>,
    /// The latest exact time that is known to have been reached, as by the delivery of an edge.
    /// The exact times of one instant may differ a little.
    latest: Decimal,
    /// The tasks that lost their places in the latest disturbance or replan, in the order of their ids.
    dropped: Vec<TaskId>,
    /// `None` if the run goes on from a checkpoint that had none.
    history: Option<History>,
    /// By store, the sum of the changes so far. Where there is a gauge, that has the level.
    levels: Vec<Decimal>,
    /// By store, or empty while none has one.
    gauges: Vec<Option<Box<Gauge>>>,
    /// `None` unless the host has asked for them.
    margin_events: Option<MarginEvents>,
    caches: Caches,
}

impl Timeline {
    /// A plan's timeline, and an engine at its epoch with its limits and its events.
    pub fn begin(plan: Option<&Plan>) -> Result<(Self, Engine), EngineError> {
        let nothing = || Plan::from_outcomes(Arc::default(), Vec::new());
        let original = plan.cloned().unwrap_or_else(nothing);
        let scenario = original.scenario_with_pins();
        let mut timeline = Self {
            outcomes: original.outcomes().to_vec(),
            cues: vec![Cue::UNPLACED; scenario.tasks.len()],
            running: BTreeSet::new(),
            latest: Decimal::ZERO,
            dropped: Vec::new(),
            history: Some(History::default()),
            levels: scenario.stores.iter().map(|store| store.initial).collect(),
            gauges: Vec::new(),
            caches: Caches::default(),
            margin_events: None,
            original,
            scenario: Arc::clone(&scenario),
        };
        let limit = scenario.time_limit.map(|limit| Time::new(limit.to_f64()));
        let limit = limit.and_then(Result::ok).unwrap_or(Time::MAX);
        let mut engine = Engine::new(timeline.on_clock(Decimal::ZERO)?, limit);
        engine.set_event_limit(scenario.event_limit.unwrap_or(u64::MAX));
        for task in scenario.task_ids() {
            if let Some(placement) = timeline.placement(task) {
                let times = timeline.run_on_clock(placement)?;
                let cue = &mut timeline.cues[task.index()];
                (cue.phase, cue.times) = (Phase::Waiting, times);
            }
        }
        timeline.fit_gauges(0, engine.now());
        timeline.enqueue(timeline.pending_marks().collect(), &mut engine)?;
        Ok((timeline, engine))
    }

    /// The plan that the engine was made from. Without one, it is of an empty scenario.
    pub fn original(&self) -> &Plan {
        &self.original
    }

    /// What has been executed so far, and what is now planned for the rest.
    pub fn current(&self) -> Plan {
        Plan::from_outcomes(Arc::clone(&self.scenario), self.outcomes.clone())
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    pub fn phase(&self, task: TaskId) -> Phase {
        self.cues[task.index()].phase
    }

    pub fn outcome(&self, task: TaskId) -> &Outcome {
        &self.outcomes[task.index()]
    }

    pub fn placement(&self, task: TaskId) -> Option<Placement> {
        self.outcomes[task.index()].placement()
    }

    pub fn option(&self, task: TaskId) -> Option<OptionId> {
        self.placement(task)?.option
    }

    /// When a placed task starts and ends on the clock.
    pub fn times(&self, task: TaskId) -> Option<[Time; 2]> {
        self.placement(task).map(|_| self.cues[task.index()].times)
    }

    /// What a task holds under its chosen option. An unplaced one has its own requirements only.
    pub fn requirements(&self, task: TaskId) -> impl Iterator<Item = &Requirement> {
        let option = self.option(task);
        let task = &self.scenario.tasks[task];
        let added = option.map(|option| &task.options[option].requirements);
        task.requirements.iter().chain(added.into_iter().flatten())
    }

    /// The running tasks, in the order of their ids.
    pub fn running(&self) -> impl Iterator<Item = TaskId> {
        self.running.iter().copied()
    }

    pub fn dropped(&self) -> &[TaskId] {
        &self.dropped
    }

    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Starts to fetch what `pass` and the trace will need of the next tasks: first the entries of
    /// each, and then its name.
    pub fn prefetch(&self, queue: &Queue) {
        if self.cues.len() <= FEW_TASKS {
            return;
        }
        let upcoming = |within| {
            queue
                .upcoming(within)
                .filter_map(|it| (it.task as usize).checked_sub(1))
        };
        for index in upcoming(LOOKAHEAD.0) {
            prefetch_index(&self.cues, index);
            prefetch_index(&self.outcomes, index);
            prefetch_index(
                slice::from_ref(&self.scenario.tasks[TaskId(index as u32)].name),
                0,
            );
        }
        for index in upcoming(LOOKAHEAD.1) {
            prefetch_index(self.scenario.task_name(TaskId(index as u32)).as_bytes(), 0);
        }
    }

    /// Takes note that one of a task's events is being delivered: an `edge`, or else a margin's.
    pub fn pass(&mut self, task: TaskId, id: EventId, edge: Option<Edge>, now: Time) {
        self.changing_events(task, |timeline| {
            timeline.pass_margin(task, id);
            edge.inspect(|&edge| timeline.pass_edge(task, edge));
        });
        if let Some(edge) = edge.filter(|_| !self.gauges.is_empty()) {
            self.pass_gauges(task, edge, now);
        }
        if edge == Some(Edge::Start) {
            self.note_standing(task);
            if let Some(loads) = &mut *self.caches.loads.borrow_mut() {
                loads.count_run(self, task, now, 1);
            }
        }
    }

    fn pass_edge(&mut self, task: TaskId, edge: Edge) {
        let cue = &mut self.cues[task.index()];
        match edge {
            Edge::Start => {
                cue.phase = Phase::Running;
                self.running.insert(task);
            }
            Edge::End => {
                cue.phase = cue.ending;
                self.running.remove(&task);
            }
        }
        if let Some(run) = self.placement(task) {
            self.latest = self.latest.max([run.start, run.end][edge as usize]);
        }
        // A failure makes no change at its end.
        if !self.levels.is_empty() && self.phase(task) != Phase::Failed {
            let changes = self.scenario.tasks[task].changes.iter();
            for change in changes.filter(|change| change.at == edge) {
                let level = &mut self.levels[change.store.index()];
                *level = level.plus(change.amount);
            }
        }
    }

    fn on_clock(&self, time: Decimal) -> Result<Time, EngineError> {
        let seconds = self.scenario.epoch.sum_to_f64(time);
        Time::new(seconds).map_err(EngineError::number("planned time", seconds))
    }

    fn run_on_clock(&self, run: Placement) -> Result<[Time; 2], EngineError> {
        Ok([self.on_clock(run.start)?, self.on_clock(run.end)?])
    }

    /// The edges of a task that are still to be delivered.
    fn marks(&self, task: TaskId) -> impl Iterator<Item = Mark> + use<> {
        let cue = &self.cues[task.index()];
        let edges: &[Edge] = match cue.phase {
            Phase::Waiting => &[Edge::Start, Edge::End],
            Phase::Running => &[Edge::End],
            _ => &[],
        };
        let (run, times) = (self.placement(task), cue.times);
        let mark = move |&edge| Some(Mark::new(task, edge, run?, times[edge as usize]));
        edges.iter().filter_map(mark)
    }

    fn pending_marks(&self) -> impl Iterator<Item = Mark> {
        self.scenario.task_ids().flat_map(|task| self.marks(task))
    }

    /// The edges of a task, and its setups and teardowns, that are still to be delivered.
    fn all_marks(&self, task: TaskId) -> impl Iterator<Item = Mark> {
        self.marks(task).chain(self.margin_marks(task))
    }

    /// Queues marks in their order, in place of any events that they had.
    fn enqueue(&mut self, mut marks: Vec<Mark>, engine: &mut Engine) -> Result<(), EngineError> {
        order::sort(&mut marks, &self.scenario);
        for mark in marks {
            let cue = &mut self.cues[mark.task.index()];
            let [start, end] = &mut cue.events;
            let (kind, key, id) = match mark.subject {
                Subject::Start => (TASK_START, 0, start),
                Subject::End => (TASK_END, cue.ending as i64, end),
                Subject::Margin(index) => {
                    let event = self.margin_event(mark.task, index as usize);
                    (event.kind, i64::from(event.boundary.0.0) + 1, &mut event.id)
                }
            };
            let event = Event {
                kind,
                key,
                task: mark.task.index() as i32 + 1,
                ..Event::default()
            };
            engine.queue.cancel(*id);
            *id = engine.schedule(mark.time, event)?;
        }
        Ok(())
    }
}
