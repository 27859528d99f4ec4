//! What a host may do to a timeline under way.
//!
//! Each call checks first, then makes its change, repairs the rest and records both. So the
//! timeline is valid whenever the host can look at it, and a refused call has changed nothing.

use std::{cmp::Ordering, sync::Arc};

use super::{Cause, ChangeKind, DisturbanceError, Phase, history::Disturbance};
use crate::{
    engine::EngineError,
    event::Time,
    plan::{
        Outcome, Placement, Planner,
        revise::{self, Overflow, Revision},
    },
    scenario::{Decimal, Edge, ResourceId, Store, TaskId, Window},
    sim::State,
    trace::{Change, Effect, Kind},
};

pub(super) type Result<T = ()> = std::result::Result<T, DisturbanceError>;

/// In each call, `cause` is the host's own words for the trace, and may be empty.
impl State {
    /// Ends a running task now. One whose end is due now already is left as it is.
    pub fn end_task(&mut self, task: TaskId, cause: &str) -> Result {
        self.expect(task, Phase::Running)?;
        if self.end_is_due(task) {
            return self.repair_nothing(None);
        }
        self.begin_disturbance(Cause::End(task), cause);
        self.cut_short(task, Phase::EndedEarly, "ended early", cause)
    }

    /// Fails a running task now.
    pub fn fail_task(&mut self, task: TaskId, cause: &str) -> Result {
        self.expect(task, Phase::Running)?;
        if self.end_is_due(task) && self.timeline.cues[task.index()].ending == Phase::Failed {
            return self.repair_nothing(None);
        }
        self.begin_disturbance(Cause::Fail(task), cause);
        self.cut_short(task, Phase::Failed, "failed", cause)
    }

    /// Puts off the end of a running task.
    pub fn extend_task(&mut self, task: TaskId, seconds: f64, cause: &str) -> Result {
        let extra = Time::new(seconds).map_err(EngineError::number("extension", seconds))?;
        self.expect(task, Phase::Running)?;
        if extra == Time::ZERO {
            return self.repair_nothing(None);
        }
        let extra = Decimal::try_from(extra.seconds()).expect("a time is a decimal");
        let old = self.run_of(task);
        // On the grid of planning, a task that it pushes starts at the very same time.
        let span = self.enclose(old.end, Some(old.end.plus(extra)));
        let end = span
            .and_then(|span| span.end)
            .ok_or(DisturbanceError::TooFar)?
            .max(old.end);
        let time = self.check_extension(task, old, end)?;
        let overflows = self.overflows();
        let timeline = &mut self.timeline;
        let known = timeline.windows_broken(task, old);
        let broken = timeline.windows_broken(task, Placement { end, ..old });
        timeline.set_end(task, (end, time), Phase::Finished, &mut self.engine);
        self.begin_disturbance(Cause::Extend(task), cause);
        self.add_to_history(task, ChangeKind::Extended);
        self.note(task, Kind::State, &format!("extended to {time}"), cause);
        for window in broken.iter().filter(|window| !known.contains(window)) {
            self.note(task, Kind::Warning, &format!("overruns {window}"), "");
        }
        self.repair(vec![task], &self.after(task, "was extended"), &overflows)
    }

    /// Takes out a task that has not started, for good.
    pub fn drop_task(&mut self, task: TaskId, cause: &str) -> Result {
        if self.timeline.phase(task) != Phase::Unplaced {
            self.expect(task, Phase::Waiting)?;
        }
        let matters = self.timeline.end_matters(task, Phase::Dropped);
        let overflows = matters.then(|| self.overflows());
        let outcome = Outcome::Deferred(because("dropped by the host", cause).into());
        self.timeline.assign(task, outcome, None, &mut self.engine);
        self.timeline.cues[task.index()].phase = Phase::Dropped;
        self.begin_disturbance(Cause::Drop(task), cause);
        self.add_to_history(task, ChangeKind::Dropped);
        self.note(task, Kind::State, "dropped by the host", cause);
        match overflows {
            Some(known) => self.repair(vec![task], &self.after(task, "was dropped"), &known),
            None => self.repair_nothing(Some(task)),
        }
    }

    /// Adds the tasks that scenario text defines, each in the best room that the others leave, and
    /// gives the first.
    pub fn add_tasks(&mut self, text: &str) -> Result<TaskId> {
        let (now, first) = (self.engine.now(), self.timeline.cues.len());
        let addition = self.timeline.scenario.try_adding(text)?;
        let addition = addition.ok_or(DisturbanceError::NotNewTasks)?;
        let (plan, ..) = self.timeline.live(now);
        if !plan.has_room_for(&addition.trial, addition.first) {
            return Err(DisturbanceError::TooFar);
        }
        let overflows = self.overflows();
        let timeline = &mut self.timeline;
        Arc::make_mut(&mut timeline.scenario).add(&addition);
        timeline.make_cues();
        timeline.fit_gauges(first, now);
        let (plan, scenario, present) = timeline.live(now);
        let revision = plan.repair(scenario, present);
        self.begin_disturbance(Cause::Add(TaskId(first as u32)), "");
        let added = self.note_added(first);
        self.adopt(revision, Vec::new(), "a task was added", &overflows)?;
        self.warn_of_deferred(&added);
        Ok(TaskId(first as u32))
    }

    /// Records the tasks from `first` on as added, and gives them.
    pub(super) fn note_added(&mut self, first: usize) -> Vec<TaskId> {
        let added = Vec::from_iter((first as u32..self.timeline.cues.len() as u32).map(TaskId));
        for &task in &added {
            self.add_to_history(task, ChangeKind::Added);
            self.note(task, Kind::State, "added", "");
        }
        added
    }

    pub(super) fn warn_of_deferred(&mut self, added: &[TaskId]) {
        for &task in added {
            if let Outcome::Deferred(reason) = self.timeline.outcome(task) {
                let remark = Change::remark(self.timeline.scenario.is_mandatory(task));
                self.note(
                    task,
                    Kind::Warning,
                    "deferred",
                    &format!("{reason}{remark}"),
                );
            }
        }
    }

    /// Takes a resource out between two absolute times. What is running on it fails at the first.
    pub fn declare_outage(
        &mut self,
        resource: ResourceId,
        [start, end]: [f64; 2],
        cause: &str,
    ) -> Result {
        let (begins, ends) = (self.engine.at(start)?, self.engine.bound("end", end)?);
        if ends <= begins {
            return Err(DisturbanceError::EmptyOutage { start, end });
        }
        let from = self.timeline.present(begins);
        let to = (ends < Time::MAX).then(|| self.timeline.present(ends));
        let span = self.enclose(from, to).map(widened);
        let span = span.ok_or(DisturbanceError::TooFar)?;
        if span.end.is_some_and(|end| end <= span.start) {
            return Err(DisturbanceError::EmptyOutage { start, end });
        }
        let overflows = self.overflows();
        let timeline = &mut self.timeline;
        let outages = &mut Arc::make_mut(&mut timeline.scenario).resources[resource].outages;
        let (met, joined) = outages.insert(span);
        let (plan, scenario, present) = timeline.live(self.engine.now());
        plan.add_outage(resource, &met, joined, span, present);
        let mut hit = plan.holders(scenario, present, resource, [from; 2]);
        hit.retain(|&task| {
            let cue = &timeline.cues[task.index()];
            cue.phase == Phase::Running && cue.times[Edge::End as usize] > begins
        });
        let why = format!("{} is out", timeline.scenario.resource_name(resource));
        let until = to.map_or("on".into(), |_| format!("to {ends}"));
        let label = because(&format!("{why} from {begins} {until}"), cause);
        self.record(Kind::State, &label, (resource.index() + 1) as f64);
        self.begin_disturbance(Cause::Outage(resource), cause);
        self.fail_at(&hit, (from, begins), &why);
        self.repair(hit, &why, &overflows)
    }

    /// Has running tasks fail at a time, which is given from the epoch and on the clock.
    pub(super) fn fail_at(&mut self, tasks: &[TaskId], (time, clock): (Decimal, Time), why: &str) {
        for &task in tasks {
            let end = time.min(self.run_of(task).end);
            (self.timeline).set_end(task, (end, clock), Phase::Failed, &mut self.engine);
            self.add_to_history(task, ChangeKind::Failed);
            self.note(task, Kind::State, &format!("fails at {clock}"), why);
        }
    }

    /// Searches afresh over all that has not started.
    pub fn replan(&mut self, planner: &Planner) -> Result {
        let now = self.timeline.present_for_planning(self.engine.now());
        let (standings, measured) = (self.timeline.standings(), self.timeline.measurements());
        let revision =
            revise::replan(planner, &self.timeline.scenario, now, &standings, &measured)?;
        let differs =
            |(task, new): &&(_, Outcome)| self.timeline.placement(*task) != new.placement();
        let count = revision.outcomes.iter().filter(differs).count();
        self.record(Kind::State, "replanned", count as f64);
        self.begin_disturbance(Cause::Replan, "");
        let overflows = self.overflows();
        self.adopt(revision, Vec::new(), "replanned", &overflows)
    }

    pub(super) fn enclose(&mut self, from: Decimal, to: Option<Decimal>) -> Option<Window> {
        let (plan, ..) = self.timeline.live(self.engine.now());
        plan.enclose(from, to)
    }

    pub(super) fn overflows(&mut self) -> Vec<Overflow> {
        self.timeline.overflows(self.engine.now())
    }

    fn expect(&self, task: TaskId, wanted: Phase) -> Result {
        match self.timeline.phase(task) {
            found if found == wanted => Ok(()),
            found => Err(DisturbanceError::Phase { found, wanted }),
        }
    }

    pub(super) fn run_of(&self, task: TaskId) -> Placement {
        let placement = self.timeline.placement(task);
        placement.expect("a running task is placed")
    }

    fn end_is_due(&self, task: TaskId) -> bool {
        self.timeline.cues[task.index()].times[Edge::End as usize] == self.engine.now()
    }

    /// Gives the new end on the clock.
    fn check_extension(&mut self, task: TaskId, old: Placement, end: Decimal) -> Result<Time> {
        let crowded = self.timeline.crowded_resource(task, old, self.engine.now());
        let shortage = (self.timeline).shortage_ahead(task, [old.end, end], self.engine.now());
        let timeline = &self.timeline;
        let name = |resource| timeline.scenario.resource_name(resource).into();
        let cue = timeline.cues[task.index()];
        if cue.ending != Phase::Finished {
            return Err(DisturbanceError::Ending);
        }
        if let Some((resource, outage)) = timeline.outage_ahead(task, old.end, end) {
            return Err(DisturbanceError::Outage {
                resource: name(resource),
                start: timeline.scenario.epoch.sum_to_f64(outage.start),
            });
        }
        if let Some(resource) = crowded {
            return Err(DisturbanceError::Crowded(name(resource)));
        }
        if let Some((resource, start)) = shortage {
            return Err(DisturbanceError::Capacity {
                resource: name(resource),
                start: timeline.scenario.epoch.sum_to_f64(start),
            });
        }
        Ok(timeline.on_clock(end)?.max(cue.times[Edge::End as usize]))
    }

    fn cut_short(&mut self, task: TaskId, ending: Phase, verb: &str, cause: &str) -> Result {
        let now = self.engine.now();
        let end = self.timeline.present(now).min(self.run_of(task).end);
        // An end that was due now has to keep its place ahead of this instant's starts.
        let matters = self.timeline.end_matters(task, ending) || self.end_is_due(task);
        let overflows = matters.then(|| self.overflows());
        (self.timeline).set_end(task, (end, now), ending, &mut self.engine);
        let kind = match ending {
            Phase::Failed => ChangeKind::Failed,
            _ => ChangeKind::EndedEarly,
        };
        self.add_to_history(task, kind);
        self.note(task, Kind::State, verb, cause);
        let Some(overflows) = overflows else {
            return self.repair_nothing(Some(task));
        };
        self.repair(vec![task], &self.after(task, verb), &overflows)
    }

    /// For a disturbance that is in no other task's way. It may have `changed` one.
    fn repair_nothing(&mut self, changed: Option<TaskId>) -> Result {
        self.timeline.dropped.clear();
        let requeued = changed.map(|task| self.timeline.requeue_alone(task, &mut self.engine));
        Ok(requeued.unwrap_or(Ok(()))?)
    }

    pub(super) fn repair(&mut self, changed: Vec<TaskId>, why: &str, known: &[Overflow]) -> Result {
        let (plan, scenario, present) = self.timeline.live(self.engine.now());
        let revision = plan.repair(scenario, present);
        self.adopt(revision, changed, why, known)
    }

    /// Takes on new outcomes, queues their tasks with those `changed` before, and records it all.
    pub(super) fn adopt(
        &mut self,
        revision: Revision,
        mut changed: Vec<TaskId>,
        why: &str,
        known: &[Overflow],
    ) -> Result {
        let at_once = self.timeline.at_once(revision.now, self.engine.now());
        let scenario = Arc::clone(&self.timeline.scenario);
        let (mut changes, mut revised) = (Vec::new(), Vec::new());
        self.timeline.dropped.clear();
        for &(task, ref outcome) in &revision.outcomes {
            let old = self.timeline.placement(task);
            if old == outcome.placement() {
                self.timeline.outcomes[task.index()] = outcome.clone();
                continue;
            }
            (self.timeline).assign(task, outcome.clone(), at_once, &mut self.engine);
            let times = self.timeline.cues[task.index()].times;
            let effect = match (old, outcome) {
                (_, Outcome::Deferred(reason) | Outcome::Infeasible(reason)) => {
                    self.timeline.dropped.push(task);
                    let is_mandatory = scenario.is_mandatory(task);
                    Effect::Dropped {
                        reason,
                        is_mandatory,
                    }
                }
                (None, Outcome::Placed(_)) => Effect::Placed { times },
                (Some(old), Outcome::Placed(new)) => Effect::Moved {
                    old: [old.start, old.end],
                    new: [new.start, new.end],
                    times,
                },
            };
            let name = scenario.task_name(task);
            changes.push(Change { task, name, effect });
            revised.push((task, old, outcome));
            changed.push(task);
        }
        if let Some(history) = &mut self.timeline.history {
            history.record_revision(&revised);
        }
        self.record_changes(why, &changes);
        self.warn_of_overflows(known, why);
        Ok(self.timeline.requeue(&changed, &mut self.engine)?)
    }

    fn warn_of_overflows(&mut self, known: &[Overflow], why: &str) {
        let mut overflows = self.overflows();
        overflows.retain(|it| !it.is_among(known));
        for overflow in overflows {
            let Overflow {
                store: id, level, ..
            } = overflow;
            let Store {
                name,
                floor,
                capacity,
                ..
            } = &self.timeline.scenario.stores[id];
            let [from, time] = [overflow.from, overflow.time].map(|it| {
                self.timeline
                    .on_clock(it)
                    .unwrap_or(Time::MAX)
                    .max(self.engine.now())
            });
            let since = match from < time {
                true => format!(" from {from} on"),
                false => String::new(),
            };
            let label = format!(
                "{name} goes to {level} at {time}, outside {floor} to {capacity}{since}: {why}"
            );
            self.record(Kind::Warning, &label, (id.index() + 1) as f64);
        }
    }

    /// Tells the history what leads to its next changes. `note` is the host's own words.
    pub(super) fn begin_disturbance(&mut self, cause: Cause, note: &str) {
        let (time, note) = (self.timeline.off_clock(self.engine.now()), note.into());
        if let Some(history) = &mut self.timeline.history {
            history.begin(Disturbance { time, cause, note });
        }
    }

    /// Records a change that the host itself has just made.
    pub(super) fn add_to_history(&mut self, task: TaskId, kind: ChangeKind) {
        let outcome = self.timeline.outcome(task).clone();
        if let Some(history) = &mut self.timeline.history {
            history.record(task, kind, outcome);
        }
    }

    /// The task's name and what happened to it.
    fn after(&self, task: TaskId, what: &str) -> String {
        format!("{} {what}", self.timeline.scenario.task_name(task))
    }

    pub(super) fn note(&mut self, task: TaskId, kind: Kind, what: &str, cause: &str) {
        let label = because(&self.after(task, what), cause);
        self.record(kind, &label, (task.index() + 1) as f64);
    }
}

/// The least span around this one whose ends have no more digits than a double holds. Planning
/// takes any further digit for noise, and would round it off, with those of the whole scenario.
pub(super) fn widened(span: Window) -> Window {
    let outward = |time: Decimal, way: Ordering| {
        let places = (f64::DIGITS as i32 - time.magnitude()).max(0);
        time.to_grid(places).map_or(time, |nearest| {
            let falls_short = time.cmp(&Decimal::from_grid(nearest, places)) == way;
            Decimal::from_grid(nearest + i64::from(falls_short) * way as i64, places)
        })
    };
    Window {
        start: outward(span.start, Ordering::Less),
        end: span.end.map(|end| outward(end, Ordering::Greater)),
    }
}

pub(super) fn because(what: &str, cause: &str) -> String {
    match cause {
        "" => what.into(),
        _ => format!("{what}: {cause}"),
    }
}
