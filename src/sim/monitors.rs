//! What watches a run from between its events, when asked: the trace of facilities, the end of the
//! warm-up, and the search for deadlocks.
//!
//! None of them queues an event, so a model runs the same with them as without.

use std::collections::BTreeSet;

use super::{Level, State, Stop};
use crate::{
    event::Time,
    process::{Facility, Gauges, ProcessError, ProcessSlot},
    snapshot,
    trace::Kind,
};

/// The ends of the labels of a facility's [`Gauges`].
const GAUGES: [&str; 3] = ["level", "waiting", "capacity"];

#[derive(Debug, Default)]
pub(crate) struct Monitors {
    /// The facilities in the trace, each with what was last recorded.
    traced: Vec<(Facility, Gauges)>,
    /// The end of the warm-up, until it has come.
    warm_up: Option<Time>,
    fails_on_deadlock: bool,
    /// The cycles that the last search found, so that each is told only once.
    known_cycles: BTreeSet<String>,
    /// When a cycle was last told.
    told_at: Option<Time>,
    /// Whether the run loop has been asked to pause between events.
    is_active: bool,
}

impl State {
    fn update_monitors(&mut self) {
        let monitors = &mut self.monitors;
        let is_active =
            !monitors.traced.is_empty() || monitors.warm_up.is_some() || monitors.fails_on_deadlock;
        if std::mem::replace(&mut monitors.is_active, is_active) != is_active {
            self.processes.pause_between_events(is_active);
        }
    }

    /// Records a facility's gauges now, and whenever an event has changed them.
    pub fn trace_facility(&mut self, facility: Facility) -> Result<(), ProcessError> {
        self.processes.facility_name(facility)?;
        if self.monitors.traced.iter().all(|(it, _)| *it != facility) {
            self.monitors.traced.push((facility, Gauges::default()));
        }
        self.update_monitors();
        self.record_gauges();
        Ok(())
    }

    pub fn record_gauges(&mut self) {
        for (facility, recorded) in &mut self.monitors.traced {
            let gauges = self.processes.gauges(*facility);
            let before = std::mem::replace(recorded, gauges);
            for place in (0..GAUGES.len()).filter(|&place| gauges[place] != before[place]) {
                let (noun, name) = self.processes.stored_name(*facility);
                let label = self
                    .trace
                    .label(&format!("{noun} {name} {}", GAUGES[place]));
                let (now, value) = (
                    self.engine.now().seconds(),
                    gauges[place].unwrap_or_default(),
                );
                self.trace.push(now, Kind::State, label, value);
            }
        }
    }

    /// Leaves what comes before `end`, which is not past, out of the statistics of labels and of facilities.
    pub fn set_warm_up(&mut self, end: Time) -> Result<(), crate::trace::Error> {
        self.trace.set_warm_up(end.seconds())?;
        self.monitors.warm_up = Some(end);
        self.forget_warm_up(self.engine.now());
        Ok(())
    }

    /// If the warm-up is under way, drops the facilities' statistics of it as far as `time`.
    fn forget_warm_up(&mut self, time: Time) {
        if let Some(end) = self.monitors.warm_up {
            self.processes.reset_usage_at(end.min(time));
            self.monitors.warm_up = (time < end).then_some(end);
            self.update_monitors();
        }
    }

    pub fn set_fail_on_deadlock(&mut self, fails: bool) {
        self.monitors.fails_on_deadlock = fails;
        self.monitors.known_cycles.clear();
        self.processes.suspect_all();
        self.update_monitors();
    }

    /// A line for each deadlock, and one more that counts the processes stuck. Empty if there is none.
    pub fn deadlock_report(&self) -> Vec<String> {
        let is_stalled = self.engine.queue.len() == 0 && !self.processes.in_run;
        let (mut lines, stuck) = self.processes.deadlocks(&self.engine, is_stalled);
        if !lines.is_empty() {
            lines.push(format!("processes that can never go on: {stuck}"));
        }
        lines
    }

    /// Logs the deadlocks that have not been told yet, and gives them.
    fn new_deadlocks(&mut self, is_stalled: bool) -> Option<String> {
        // A cycle that is broken and closes again within its instant reads the same, and is new.
        if self.monitors.told_at == Some(self.engine.now())
            && !self.monitors.known_cycles.is_empty()
        {
            self.processes.suspect_all();
        }
        (self
            .processes
            .may_have_new_deadlock(&self.engine, is_stalled))
        .then_some(())?;
        let (mut cycles, _) = self.processes.deadlocks(&self.engine, is_stalled);
        let known = std::mem::replace(
            &mut self.monitors.known_cycles,
            cycles.iter().cloned().collect(),
        );
        cycles.retain(|cycle| !known.contains(cycle));
        if !cycles.is_empty() {
            self.monitors.told_at = Some(self.engine.now());
        }
        cycles
            .iter()
            .for_each(|cycle| self.log(Level::Warning, cycle));
        (!cycles.is_empty()).then(|| cycles.join("\n"))
    }

    /// The run loop's pause before it takes an event. Gives a deadlock that is to fail the run.
    #[cold]
    pub(super) fn between_events(&mut self) -> Option<String> {
        self.processes.close_instant(&mut self.engine);
        self.record_gauges();
        if self.monitors.fails_on_deadlock
            && let Some(deadlock) = self.new_deadlocks(false)
        {
            return Some(deadlock);
        }
        if let Some(end) = self.monitors.warm_up
            && self.engine.due().is_ok_and(|(time, _)| time >= end)
        {
            self.forget_warm_up(end);
        }
        None
    }

    /// Whether `after_run` has anything to do.
    #[inline(always)]
    pub(super) fn is_monitored(&self) -> bool {
        self.monitors.is_active || self.log.shows(Level::Warning)
    }

    /// As `between_events`, once a running call has set the clock for the last time.
    #[cold]
    pub(super) fn after_run(&mut self, reason: Stop) -> Option<String> {
        self.record_gauges();
        self.forget_warm_up(self.engine.now());
        let fails = self.monitors.fails_on_deadlock;
        let searches = reason != Stop::Failed && (fails || self.log.shows(Level::Warning));
        (searches.then(|| self.new_deadlocks(reason == Stop::Stalled))?).filter(|_| fails)
    }

    /// Keeps the result of a process that is about to be finished, and records its failure as a
    /// warning. True if it has failed with nobody waiting for it, which is to stop the run.
    #[inline(always)]
    pub fn conclude_process(&mut self, slot: ProcessSlot) -> bool {
        self.processes.has_details(slot) && self.conclude_with_details(slot)
    }

    #[inline(never)]
    fn conclude_with_details(&mut self, slot: ProcessSlot) -> bool {
        let Some(is_told) = self.processes.conclude(&mut self.engine, slot) else {
            return false;
        };
        let id = self.processes.id(slot);
        let cause = self.processes.failure(id).unwrap_or_default();
        let text = match self.processes.name(id) {
            "" => format!("a process failed: {cause}"),
            name => format!("process {name:?} failed: {cause}"),
        };
        // A label lasts for good, and each process may have a name of its own.
        if self.trace.turns_away(Kind::Warning, &text) {
            self.log(Level::Warning, &text);
        } else {
            self.record(Kind::Warning, &text, id.0 as f64);
        }
        !is_told
    }

    /// `None` if the model uses nothing that this section holds.
    pub(super) fn usage_snapshot(&self) -> Option<snapshot::Usage<'_>> {
        let traced = self.monitors.traced.iter();
        let usage = snapshot::Usage {
            traced: Vec::from_iter(
                traced.map(|&(it, gauges)| (self.processes.stored_name(it), gauges)),
            ),
            warm_up: self.monitors.warm_up.map(Time::seconds),
            fails_on_deadlock: self.monitors.fails_on_deadlock,
            ..self.processes.usage_snapshot()
        };
        (!usage.is_empty()).then_some(usage)
    }

    /// Adds that section to a state that has been restored without it. `None` if it does not fit.
    pub(super) fn with_usage(mut self, stored: Option<&snapshot::Usage>) -> Option<Self> {
        let Some(stored) = stored else {
            return Some(self);
        };
        self.processes.restore_usage(stored, &self.engine)?;
        for &(name, gauges) in &stored.traced {
            gauges
                .iter()
                .flatten()
                .all(|&it| Time::new(it).is_ok())
                .then_some(())?;
            self.monitors
                .traced
                .push((self.processes.find_stored(name)?, gauges));
        }
        self.monitors.warm_up = stored
            .warm_up
            .map(|it| self.engine.at(it))
            .transpose()
            .ok()?;
        self.set_fail_on_deadlock(stored.fails_on_deadlock);
        Some(self)
    }
}
