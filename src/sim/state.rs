//! All that decides a simulation's future, apart from the host's own code.

use std::sync::Arc;

use super::{
    ALARM, EngineError, Level, Log, SETUP_CANCELLED, SETUP_START, TASK_END, TASK_START,
    TEARDOWN_END, alarm::Alarms, monitors::Monitors, timeline::Timeline,
};
use crate::{
    engine::Engine,
    event::{ComponentId, Event, Timed},
    plan::Plan,
    process::Processes,
    random::Streams,
    scenario::{Edge, TaskId},
    trace::{Change, Kind, Layout, Trace},
};

#[derive(Debug)]
pub(crate) struct State {
    pub engine: Engine,
    pub timeline: Timeline,
    pub alarms: Alarms,
    pub processes: Processes,
    pub monitors: Monitors,
    pub log: Log,
    pub trace: Trace,
    pub streams: Streams,
    /// Events that nothing took.
    pub unhandled: u64,
    /// A block of the host's own, for checkpoints to carry.
    pub host_data: Arc<[u8]>,
}

impl State {
    pub fn new(plan: Option<&Plan>, seed: i64) -> Result<Self, EngineError> {
        let (timeline, engine) = Timeline::begin(plan)?;
        Ok(Self {
            engine,
            timeline,
            alarms: Alarms::default(),
            processes: Processes::default(),
            monitors: Monitors::default(),
            log: Log::default(),
            trace: Trace::default(),
            streams: Streams::new(seed),
            unhandled: 0,
            host_data: Arc::default(),
        })
    }

    /// Does the library's own part of delivering one of its events, before any handler runs.
    #[inline(never)]
    pub(super) fn take_note(&mut self, delivery: &Timed) {
        let event = &delivery.event;
        if event.kind == ALARM {
            return self
                .alarms
                .schedule_next(&mut self.engine, delivery.id, event);
        }
        self.timeline.prefetch(&self.engine.queue);
        let task = TaskId(event.task as u32 - 1);
        let (edge, kind) = match event.kind {
            TASK_START => (Some(Edge::Start), Some(Kind::Start)),
            TASK_END => (Some(Edge::End), Some(Kind::End)),
            _ => (None, None),
        };
        self.timeline
            .pass(task, delivery.id, edge, self.engine.now());
        let Some(kind) = kind else { return };
        let label = self.trace.label(self.timeline.scenario().task_name(task));
        let now = self.engine.now().seconds();
        self.trace.push(now, kind, label, event.task.into());
    }

    /// Says whether setups and teardowns are to be events.
    pub fn announce_margins(&mut self, on: bool) -> Result<(), EngineError> {
        self.timeline.announce_margins(on, &mut self.engine)
    }

    /// Adds a record of the engine's own, at the present time. The value must be finite.
    pub fn record(&mut self, kind: Kind, label: &str, value: f64) {
        if kind == Kind::Warning {
            self.log(Level::Warning, label);
        }
        let label = self.trace.label(label);
        self.trace
            .push_own(self.engine.now().seconds(), kind, label, value);
    }

    /// Records all the changes of one repair, in the order of their tasks' ids, and logs those that
    /// are warnings. `why` is what led to the repair.
    pub fn record_changes(&mut self, why: &str, changes: &[Change]) {
        for change in changes.iter().filter(|it| it.kind() == Kind::Warning) {
            self.log(Level::Warning, change.text(why));
        }
        let (now, epoch) = (self.engine.now().seconds(), self.timeline.scenario().epoch);
        self.trace.record_changes(now, epoch, why, changes);
    }

    /// Warns of an event that has no handler, unless it needs none.
    #[cold]
    pub fn note_unhandled(&mut self, event: &Event) {
        if event.task == 0 && !self.engine.components.is_polled(event.target) {
            self.unhandled += 1;
            let subject = self.subject(event.kind, event.target, event.task);
            self.record(
                Kind::Warning,
                &format!("no handler for {subject}"),
                event.kind.into(),
            );
        }
    }

    /// Whom an event is for, in words.
    pub fn subject(&self, kind: i32, target: ComponentId, task: i32) -> String {
        if let Ok(name) = self.engine.components.name(target) {
            return format!("component {name:?}");
        }
        let edge = match kind {
            TASK_START => "start",
            SETUP_START => "setup",
            SETUP_CANCELLED => "cancelled setup",
            TEARDOWN_END => "teardown",
            _ => "end",
        };
        format!(
            "the {edge} of task {:?}",
            self.timeline
                .scenario()
                .tasks
                .get(task as usize - 1)
                .map_or("", |task| &task.name)
        )
    }

    /// The time, the running component, and the running process if it has a name, for messages.
    pub fn whereabouts(&self) -> String {
        let (now, processes) = (self.engine.now(), &self.processes);
        let Ok(component) = self.engine.components.name(self.engine.running) else {
            return format!("at time {now}");
        };
        match processes.current.map(|slot| processes.id(slot)) {
            Some(id) if !processes.name(id).is_empty() => {
                format!(
                    "at time {now}, in {} of component {component:?}",
                    processes.describe(id)
                )
            }
            _ => format!("at time {now}, in component {component:?}"),
        }
    }

    /// What an export needs to know of the timeline.
    pub fn layout(&self) -> Layout {
        let scenario = self.timeline.scenario();
        let held = |task| {
            let holds = self.timeline.requirements(task);
            let mut resources: Vec<_> = holds.map(|hold| hold.resource.index()).collect();
            resources.sort_unstable();
            resources.dedup();
            resources
        };
        Layout {
            epoch: scenario.epoch.to_f64(),
            name: scenario.name.clone(),
            resources: scenario
                .resources
                .iter()
                .map(|it| it.name.to_string())
                .collect(),
            task_resources: scenario.task_ids().map(held).collect(),
        }
    }
}
