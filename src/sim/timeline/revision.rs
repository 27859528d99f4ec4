//! Changes a timeline under way, and keeps its events in step with it.

use std::collections::BTreeSet;

use super::{Cue, Phase, Timeline};
use crate::{
    engine::{Engine, EngineError},
    event::Time,
    plan::Outcome,
    scenario::{Decimal, Edge, Link, TaskId},
};

/// A time on the clock, from the epoch: the shortest decimal that gives it.
pub(super) fn since(epoch: Decimal, time: Time) -> Decimal {
    let absolute = Decimal::try_from(time.seconds()).expect("a time is a decimal");
    absolute.minus(epoch).max(Decimal::ZERO)
}

impl Timeline {
    pub(super) fn off_clock(&self, time: Time) -> Decimal {
        since(self.scenario.epoch, time)
    }

    /// The present, from the epoch. At a start or an end it is that very time, which the clock may
    /// hold only roughly.
    pub(super) fn present(&self, now: Time) -> Decimal {
        match self.on_clock(self.latest) {
            Ok(time) if time == now => self.latest,
            _ => self.off_clock(now).max(self.latest),
        }
    }

    /// The present, though no later than any edge still due.
    pub(super) fn present_for_planning(&mut self, now: Time) -> Decimal {
        let present = self.present(now);
        let mut due = self.agenda(now).take_while(|mark| mark.time == now);
        let first = due.find(|mark| mark.is_edge());
        first.map_or(present, |mark| mark.exact.min(present))
    }

    /// The grid's present, if it can count as the clock's because no edge is due in between. The
    /// host then has no sliver of a step to take before a task that starts as soon as it can.
    pub(super) fn at_once(&mut self, present: Decimal, now: Time) -> Option<Decimal> {
        let after = |time: Time| Time::new(time.seconds().next_up()).unwrap_or(Time::MAX);
        let last = self.on_clock(present).map_or(Time::MAX, after);
        let near = self.agenda(after(now)).take_while(|mark| mark.time <= last);
        let mut edges = near.filter(|mark| mark.is_edge() && mark.time > now);
        edges.all(|mark| mark.exact > present).then_some(present)
    }

    /// Gives the tasks that the scenario has gained their cues, as unplaced.
    pub(super) fn make_cues(&mut self) {
        let count = self.scenario.tasks.len();
        self.cues.resize(count, Cue::UNPLACED);
        (self.outcomes).resize(count, Outcome::Deferred(Box::default()));
    }

    /// Moves the end of a running task. Its event is left for the caller to queue again.
    pub(super) fn set_end(
        &mut self,
        task: TaskId,
        (end, time): (Decimal, Time),
        ending: Phase,
        engine: &mut Engine,
    ) {
        self.changing(task, engine.now(), |timeline| {
            if let Outcome::Placed(run) = &mut timeline.outcomes[task.index()] {
                run.end = end;
            }
            let cue = &mut timeline.cues[task.index()];
            (cue.times[Edge::End as usize], cue.ending) = (time, ending);
            timeline.update_margin_events(task, engine);
        });
    }

    /// Gives a task that has not started another outcome, and cancels its events. An edge or a
    /// setup at the time `at_once` is due now.
    pub(super) fn assign(
        &mut self,
        task: TaskId,
        outcome: Outcome,
        at_once: Option<Decimal>,
        engine: &mut Engine,
    ) {
        for id in self.cues[task.index()].events {
            engine.queue.cancel(id);
        }
        let mut cue = Cue::UNPLACED;
        if let Some(run) = outcome.placement() {
            let on_clock = |time| match Some(time) == at_once {
                true => engine.now(),
                false => self.on_clock(time).unwrap_or(Time::MAX).max(engine.now()),
            };
            (cue.phase, cue.times) = (Phase::Waiting, [run.start, run.end].map(on_clock));
        }
        self.changing(task, engine.now(), |timeline| {
            (timeline.cues[task.index()], timeline.outcomes[task.index()]) = (cue, outcome);
            let setups = timeline.boundaries(task, Edge::Start);
            if let Some(&(_, time)) = setups.iter().find(|setup| Some(setup.1) == at_once) {
                timeline.latest = timeline.latest.max(time);
            }
            timeline.update_margin_events(task, engine);
        });
    }

    /// Queues the edges of changed tasks, and again all others of the same instants, so that those
    /// stay in order.
    pub(super) fn requeue(
        &mut self,
        changed: &[TaskId],
        engine: &mut Engine,
    ) -> Result<(), EngineError> {
        let marks = changed.iter().flat_map(|&task| self.all_marks(task));
        self.requeue_instants(&marks.map(|mark| mark.time).collect(), engine)
    }

    pub(super) fn requeue_instants(
        &mut self,
        instants: &BTreeSet<Time>,
        engine: &mut Engine,
    ) -> Result<(), EngineError> {
        let mut marks = Vec::new();
        for &time in instants {
            marks.extend(self.agenda(time).take_while(|mark| mark.time == time));
        }
        self.enqueue(marks, engine)
    }

    /// Queues the events of a changed task that is in no other's way, behind those already due.
    pub(super) fn requeue_alone(
        &mut self,
        task: TaskId,
        engine: &mut Engine,
    ) -> Result<(), EngineError> {
        self.enqueue(self.all_marks(task).collect(), engine)
    }

    /// Whether other tasks' places may depend on how and when this one ends.
    pub(super) fn end_matters(&self, task: TaskId, ending: Phase) -> bool {
        let is_early = ending == Phase::EndedEarly;
        // An earlier end can only be too soon for a successor, or too soon after a predecessor.
        let holds_back = |it: &Link| it.timing.from == Edge::End && it.timing.max_lag.is_some();
        let is_held = |it: &Link| it.timing.to == Edge::End && it.timing.lag.is_some();
        let (own, mut outgoing) = (&self.scenario.tasks[task], self.scenario.outgoing(task));
        let way = own.way(self.option(task));
        let is_in_sequence = way.states().next().is_some()
            || way
                .requirements()
                .any(|it| way.track(it.resource).is_some());
        way.changes().next().is_some()
            || way.flows().next().is_some()
            || is_in_sequence
            || outgoing.any(|it| !is_early || holds_back(it))
            || self.scenario.incoming(task).any(is_held)
    }
}
