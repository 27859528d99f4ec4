//! Setups and teardowns as events, for a host that asks for them.
//!
//! They follow from the tasks' placements, and change nothing else: the plan, its repairs and the
//! trace are the same with them as without. Each setup that is announced is followed by its task's
//! start, or else by its cancellation.

use std::collections::BTreeMap;

use super::{Phase, Timeline, order::Mark};
use crate::{
    engine::{Engine, EngineError},
    event::{EventId, Time},
    scenario::{Decimal, Edge, ResourceId, TaskId},
};

pub(crate) const SETUP_START: i32 = -5;
pub(crate) const TEARDOWN_END: i32 = -6;
pub(crate) const SETUP_CANCELLED: i32 = -7;

/// Where a setup begins or a teardown ends: the resource, and the exact time.
pub(super) type Boundary = (ResourceId, Decimal);

/// An event that has yet to be delivered.
#[derive(Clone, Copy, Debug)]
pub(super) struct MarginEvent {
    pub kind: i32,
    pub boundary: Boundary,
    pub time: Time,
    /// None until it is queued.
    pub id: EventId,
}

/// The setups and teardowns of one task.
#[derive(Clone, Debug, Default)]
pub(super) struct TaskMargins {
    pub pending: Vec<MarginEvent>,
    /// The setups that have been announced, until the task starts.
    pub begun: Vec<Boundary>,
}

/// Only tasks that have something pending or begun are listed.
pub(super) type MarginEvents = BTreeMap<TaskId, TaskMargins>;

impl Timeline {
    /// Queues the setups and teardowns that are under way or to come, or withdraws them.
    pub fn announce_margins(&mut self, on: bool, engine: &mut Engine) -> Result<(), EngineError> {
        self.forget_agenda();
        if !on {
            let tasks = self.margin_events.take().into_iter().flatten();
            for event in tasks.flat_map(|(_, margins)| margins.pending) {
                engine.queue.cancel(event.id);
            }
        } else if self.margin_events.is_none() {
            self.margin_events = Some(MarginEvents::new());
            for task in self.scenario.task_ids() {
                self.update_margin_events(task, engine);
            }
            let marks = self
                .scenario
                .task_ids()
                .flat_map(|it| self.margin_marks(it));
            self.requeue_instants(&marks.map(|mark| mark.time).collect(), engine)?;
        }
        Ok(())
    }

    /// Brings a task's events in line with its placement. The caller queues them.
    pub(super) fn update_margin_events(&mut self, task: TaskId, engine: &mut Engine) {
        let Some(all) = &mut self.margin_events else {
            return;
        };
        let TaskMargins { mut pending, begun } = all.remove(&task).unwrap_or_default();
        for stale in pending.extract_if(.., |event| event.kind != SETUP_CANCELLED) {
            engine.queue.cancel(stale.id);
        }
        let now = engine.now();
        let [start, end] = self.cues[task.index()].times;
        let setups = self.boundaries(task, Edge::Start);
        let (begun, abandoned): (Vec<_>, _) = begun.into_iter().partition(|it| setups.contains(it));
        let mut add = |kind, boundary, time| {
            pending.push(MarginEvent {
                kind,
                boundary,
                time,
                id: EventId::default(),
            });
        };
        for boundary in abandoned {
            add(SETUP_CANCELLED, boundary, now);
        }
        if self.phase(task) == Phase::Waiting {
            for setup in setups.into_iter().filter(|it| !begun.contains(it)) {
                add(SETUP_START, setup, self.due(setup.1, now).min(start));
            }
        }
        for teardown in self.boundaries(task, Edge::End) {
            let time = self.due(teardown.1, now).max(end);
            if time > now || matches!(self.phase(task), Phase::Waiting | Phase::Running) {
                add(TEARDOWN_END, teardown, time);
            }
        }
        if !(pending.is_empty() && begun.is_empty()) {
            let all = self.margin_events.get_or_insert_default();
            all.insert(task, TaskMargins { pending, begun });
        }
    }

    /// Where a task's setups begin, or where its teardowns end.
    pub(super) fn boundaries(&self, task: TaskId, side: Edge) -> Vec<Boundary> {
        let Some(run) = self.placement(task) else {
            return Vec::new();
        };
        let boundaries = self.holds(task).filter_map(|hold| {
            let (margin, time) = match side {
                Edge::Start => (hold.setup, run.start.minus(hold.setup)),
                Edge::End => (hold.teardown, run.end.plus(hold.teardown)),
            };
            (!margin.is_zero()).then_some((hold.resource, time.max(Decimal::ZERO)))
        });
        let mut boundaries: Vec<_> = boundaries.collect();
        boundaries.sort_unstable();
        boundaries.dedup();
        boundaries
    }

    /// An exact time on the clock, or now if it has been reached.
    fn due(&self, exact: Decimal, now: Time) -> Time {
        match exact <= self.latest {
            true => now,
            false => self.on_clock(exact).unwrap_or(Time::MAX).max(now),
        }
    }

    pub(super) fn margin_marks(&self, task: TaskId) -> impl Iterator<Item = Mark> {
        let margins = self.margin_events.as_ref().and_then(|all| all.get(&task));
        let pending = margins.into_iter().flat_map(|it| &it.pending).enumerate();
        pending.map(move |(index, event)| Mark::of_margin(task, index, event))
    }

    pub(super) fn margin_event(&mut self, task: TaskId, index: usize) -> &mut MarginEvent {
        let margins = self.margin_events.as_mut().and_then(|it| it.get_mut(&task));
        &mut margins.expect("a mark has its event").pending[index]
    }

    /// Takes note that one of a task's events is being delivered, be it a margin's or an edge's.
    pub(super) fn pass_margin(&mut self, task: TaskId, id: EventId) {
        let Some(all) = &mut self.margin_events else {
            return;
        };
        let Some(margins) = all.get_mut(&task) else {
            return;
        };
        match margins.pending.extract_if(.., |it| it.id == id).next() {
            Some(event) if event.kind == SETUP_START => margins.begun.push(event.boundary),
            Some(_) => {}
            None => margins.begun.clear(),
        }
        if margins.pending.is_empty() && margins.begun.is_empty() {
            all.remove(&task);
        }
    }
}
