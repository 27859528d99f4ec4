//! Amending the scenario of a run. Like any disturbance, it is checked before anything is changed.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Cause, ChangeKind, DisturbanceError, Phase,
    disturbance::{Result, because, widened},
};
use crate::{
    event::Time,
    plan::{Outcome, Placement},
    scenario::{Amendment, Edge, Present, ResourceId, Scenario, TaskId, Window},
    sim::State,
    trace::Kind,
};

const WHY: &str = "the scenario was amended";

impl State {
    /// Takes scenario text about the future, whole or not at all, and repairs the plan.
    pub fn amend(&mut self, text: &str, cause: &str) -> Result {
        let now = self.engine.now();
        let amendment = self.read_amendment(text)?;
        let known = self.overflows();
        let overruns = self.overruns();
        let first = self.timeline.cues.len();
        let old = std::mem::replace(&mut self.timeline.scenario, amendment.scenario.into());
        self.timeline.make_cues();
        self.timeline.refit_gauges(now);
        self.timeline.forget_plan();

        self.record(
            Kind::State,
            &because("amended", cause),
            amendment.tasks.len() as f64,
        );
        self.begin_disturbance(Cause::Amend, cause);
        for &task in &amendment.tasks {
            self.add_to_history(task, ChangeKind::Amended);
        }
        let added = self.note_added(first);
        let mut failed = Vec::new();
        for &(resource, outage) in &amendment.outages {
            failed.extend(self.fail_in_outage(resource, outage));
        }
        for (task, window) in self.overruns().difference(&overruns) {
            self.note(*task, Kind::Warning, &format!("overruns {window}"), WHY);
        }

        let mut wanted = [&amendment.tasks[..], &added].concat();
        wanted.retain(|&it| self.timeline.phase(it) != Phase::Dropped);
        let pin = |&task: &TaskId| {
            let run = newly_pinned(
                &self.timeline.scenario,
                &old,
                task,
                self.timeline.outcome(task),
            );
            Some((task, run?))
        };
        let pins = Vec::from_iter(wanted.iter().filter_map(pin));
        let (plan, scenario, present) = self.timeline.live(now);
        let revision = plan.repair_and_place(scenario, present, &wanted, &pins);
        self.adopt(revision, failed, WHY, &known)?;
        self.warn_of_deferred(&added);
        Ok(())
    }

    fn read_amendment(&mut self, text: &str) -> Result<Amendment> {
        let now = self.engine.now();
        let present = self.timeline.present(now);
        let around = self.enclose(present, Some(present)).map(widened);
        let around = around.ok_or(DisturbanceError::TooFar)?;
        let timeline = &self.timeline;
        let has_started = |task| {
            !matches!(
                timeline.phase(task),
                Phase::Unplaced | Phase::Waiting | Phase::Dropped
            )
        };
        let present = Present {
            time: around.start,
            cut: around.end.unwrap_or(present),
            has_started: &has_started,
        };
        let amendment = timeline.scenario.amended(text, &present)?;
        if !self.timeline.live(now).0.could_plan(&amendment.scenario) {
            return Err(DisturbanceError::TooFar);
        }
        let old = Arc::clone(&self.timeline.scenario);
        for (id, resource) in old.resource_ids().zip(&amendment.scenario.resources) {
            let added = &resource.capacities[old.resources[id].capacities.len()..];
            if let Some(capacity) = self.timeline.exceeded(id, added, None, now) {
                return Err(DisturbanceError::Capacity {
                    resource: resource.name.as_ref().into(),
                    start: old.epoch.sum_to_f64(capacity.span.start),
                });
            }
        }
        Ok(amendment)
    }

    /// The windows that running tasks lie outside.
    fn overruns(&self) -> BTreeSet<(TaskId, String)> {
        let broken = |task| {
            let windows = self.timeline.windows_broken(task, self.run_of(task));
            windows.into_iter().map(move |it| (task, it))
        };
        self.timeline.running().flat_map(broken).collect()
    }

    /// Has the running tasks fail that would hold a resource when an outage begins.
    fn fail_in_outage(&mut self, resource: ResourceId, outage: Window) -> Vec<TaskId> {
        let timeline = &self.timeline;
        let clock = timeline.on_clock(outage.start).unwrap_or(Time::MAX);
        let begins = clock.max(self.engine.now());
        let is_hit = |&task: &TaskId| {
            timeline.holds(task).any(|it| it.resource == resource)
                && timeline.cues[task.index()].times[Edge::End as usize] > begins
        };
        let hit = Vec::from_iter(timeline.running().filter(is_hit));
        let why = format!("{} is out", timeline.scenario.resource_name(resource));
        self.fail_at(&hit, (outage.start.max(timeline.latest), begins), &why);
        hit
    }
}

/// Where a task would run under a pin that it has gained. It keeps its option if the pin names none.
fn newly_pinned(
    new: &Scenario,
    old: &Scenario,
    id: TaskId,
    outcome: &Outcome,
) -> Option<Placement> {
    let task = &new.tasks[id];
    let was = old.tasks.get(id.index()).and_then(|it| it.pin.as_deref());
    let pin = task.pin.as_deref().filter(|&pin| Some(pin) != was)?;
    let kept = outcome.placement().and_then(|it| it.option);
    let option = pin.option.or(kept).or(task.options.ids().next());
    let duration = option.and_then(|it| task.options[it].duration);
    let full = pin.start.plus(duration.unwrap_or(task.duration));
    Some(Placement {
        option,
        start: pin.start,
        end: pin.end.unwrap_or(full),
    })
}
