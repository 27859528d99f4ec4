//! Giving a resource back, and with it their places to the tasks that were dropped.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use super::{
    Cause, ChangeKind, DisturbanceError, Phase, Timeline,
    disturbance::{Result, because, widened},
};
use crate::{
    plan::Placement,
    scenario::{Decimal, ResourceId, TaskId, Window, Windows},
    sim::State,
    trace::Kind,
};

impl State {
    /// Ends the outage of a resource that is under way, if one is, and repairs the plan with the
    /// dropped tasks back in it.
    pub fn end_outage(&mut self, resource: ResourceId, cause: &str) -> Result {
        let now = self.engine.now();
        let present = self.timeline.present(now);
        let around = self.enclose(present, Some(present)).map(widened);
        let cut = around.and_then(|it| it.end);
        let cut = cut.ok_or(DisturbanceError::TooFar)?;
        let Some(outages) = self.timeline.outages_cut_at(resource, cut) else {
            self.timeline.dropped.clear();
            return Ok(());
        };
        let known = self.overflows();
        Arc::make_mut(&mut self.timeline.scenario).resources[resource].outages = outages;
        self.timeline.forget_plan();

        let why = format!("{} is back", self.timeline.scenario.resource_name(resource));
        let id = (resource.index() + 1) as f64;
        self.record(Kind::State, &because(&why, cause), id);
        self.begin_disturbance(Cause::Outage(resource), cause);
        let lost = self.timeline.lost_places(present);
        let tasks = Vec::from_iter(lost.iter().map(|&(task, _)| task));
        let (plan, scenario, present) = self.timeline.live(now);
        let revision = plan.repair_and_place(scenario, present, &tasks, &lost);
        self.adopt(revision, Vec::new(), &why, &known)
    }
}

impl Timeline {
    /// A resource's outages, were the one that is under way to end at `cut`. `None` if none is.
    fn outages_cut_at(&self, resource: ResourceId, cut: Decimal) -> Option<Windows> {
        let mut spans = self.scenario.resources[resource].outages.to_vec();
        let is_under_way = |it: &&mut Window| it.start <= cut && it.end.is_none_or(|end| cut < end);
        spans.iter_mut().find(is_under_way)?.end = Some(cut);
        spans.retain(|it| it.end != Some(it.start));
        // Those of the first scenario may have been joined to the part that is cut off.
        spans.extend_from_slice(&self.original.scenario().resources[resource].outages);
        let mut outages = Windows::default();
        spans.into_iter().for_each(|it| _ = outages.insert(it));
        Some(outages)
    }

    /// The tasks that repairs have dropped, each with the place from which it should try again.
    fn lost_places(&self, present: Decimal) -> Vec<(TaskId, Placement)> {
        let mut lost = BTreeMap::new();
        if let Some(history) = &self.history {
            let Ok(()) = history.replay::<Infallible>(&self.original, self.cues.len(), |change| {
                if change.kind == ChangeKind::Unplaced {
                    let is_by_choice = change.disturbance.cause == Cause::Replan;
                    lost.insert(change.task, change.old.filter(|_| !is_by_choice));
                }
                Ok(())
            });
        }
        lost.retain(|&task, _| self.phase(task) == Phase::Unplaced);
        let place = |(task, run)| Some((task, self.without_missed_setup(task, run?, present)));
        lost.into_iter().filter_map(place).collect()
    }

    /// A repair takes a setup that lies across the present to be under way, but that of a dropped task
    /// is not. So such a run is moved back into the past, from where it has to set up afresh.
    fn without_missed_setup(&self, task: TaskId, run: Placement, present: Decimal) -> Placement {
        let holds = self.scenario.tasks[task].way(run.option).requirements();
        let setup = holds.map(|it| it.setup).max().unwrap_or_default();
        let start = run.start.minus(setup);
        if start < present && present <= run.start {
            let end = run.end.minus(setup);
            return Placement { start, end, ..run };
        }
        run
    }
}
