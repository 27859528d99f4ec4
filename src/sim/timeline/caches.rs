//! What a timeline keeps so that a question or a disturbance need not look at every task.
//!
//! Each is built when it is first needed, and from then on follows every change of a task. They
//! hold nothing of their own, so a copy or a restored timeline begins without them.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use super::{Phase, Timeline, loads::Loads, order::Mark};
use crate::{
    event::Time,
    plan::revise::{LivePlan, Standing},
    scenario::{Decimal, Edge, Scenario, TaskId},
};

#[derive(Debug, Default)]
pub(super) struct Caches {
    /// Every event that is still to be delivered, in order.
    agenda: Option<BTreeSet<Mark>>,
    /// With the tasks that may have changed since it was last used.
    plan: Option<(Box<LivePlan>, Vec<TaskId>)>,
    pub loads: RefCell<Option<Loads>>,
    /// Where setups begin and teardowns end: on the clock, exactly, and whose.
    boundaries: RefCell<Option<BTreeSet<(Time, Decimal, TaskId)>>>,
}

impl Clone for Caches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Timeline {
    /// Changes which events of a task are pending, and nothing of its placement.
    #[inline]
    pub(super) fn changing_events(&mut self, task: TaskId, change: impl FnOnce(&mut Self)) {
        let Some(mut agenda) = self.caches.agenda.take() else {
            return change(self);
        };
        self.all_marks(task)
            .for_each(|mark| _ = agenda.remove(&mark));
        change(self);
        agenda.extend(self.all_marks(task));
        self.caches.agenda = Some(agenda);
    }

    /// Changes a task in any way.
    pub(super) fn changing(&mut self, task: TaskId, now: Time, change: impl FnOnce(&mut Self)) {
        self.rebase_gauges(task, now);
        self.count_task(task, now, -1);
        self.changing_events(task, change);
        self.count_task(task, now, 1);
        self.note_standing(task);
    }

    /// Has the live plan look again at where a task stands.
    #[inline]
    pub(super) fn note_standing(&mut self, task: TaskId) {
        if let Some((_, changed)) = &mut self.caches.plan {
            changed.push(task);
        }
    }

    fn count_task(&self, task: TaskId, now: Time, sign: i128) {
        if let Some(loads) = &mut *self.caches.loads.borrow_mut() {
            loads.count_run(self, task, now, sign);
            loads.count_margins(self, task, sign);
        }
        if let Some(all) = &mut *self.caches.boundaries.borrow_mut() {
            for boundary in self.boundaries_on_clock(task) {
                let _ = if sign > 0 {
                    all.insert(boundary)
                } else {
                    all.remove(&boundary)
                };
            }
        }
    }

    /// The pending events from `time` on, in order.
    pub(super) fn agenda(&mut self, time: Time) -> impl Iterator<Item = &Mark> {
        if self.caches.agenda.is_none() {
            let tasks = self.scenario.task_ids();
            self.caches.agenda = Some(tasks.flat_map(|it| self.all_marks(it)).collect());
        }
        (self.caches.agenda.get_or_insert_default()).range(Mark::first_at(time)..)
    }

    /// For a change to the events of all tasks.
    pub(super) fn forget_agenda(&mut self) {
        self.caches.agenda = None;
    }

    /// For a change to the scenario's rules.
    pub(super) fn forget_plan(&mut self) {
        self.caches.plan = None;
        self.caches.loads.take();
    }

    /// The live plan, up to date, with its scenario and the present.
    pub(super) fn live(&mut self, now: Time) -> (&mut LivePlan, &Arc<Scenario>, Decimal) {
        let present = self.present_for_planning(now);
        let (mut plan, mut changed) = self.caches.plan.take().unwrap_or_else(|| {
            (
                LivePlan::new(&self.scenario, self.standings()).into(),
                Vec::new(),
            )
        });
        for task in changed.drain(..) {
            plan.set(task, self.standing(task), present);
        }
        plan.measure(&self.scenario, &self.measurements(), present);
        let (plan, _) = self.caches.plan.insert((plan, changed));
        (plan, &self.scenario, present)
    }

    pub fn standings(&self) -> Vec<Standing> {
        self.scenario
            .task_ids()
            .map(|it| self.standing(it))
            .collect()
    }

    fn standing(&self, task: TaskId) -> Standing {
        let cue = &self.cues[task.index()];
        match (cue.phase, self.placement(task)) {
            (Phase::Dropped, _) => Standing::Dropped,
            (Phase::Waiting, run) | (_, run @ None) => Standing::Waiting(run),
            (_, Some(run)) if cue.ending == Phase::Failed => Standing::Failed(run),
            (_, Some(run)) => Standing::Fixed(run),
        }
    }

    fn boundaries_on_clock(&self, task: TaskId) -> impl Iterator<Item = (Time, Decimal, TaskId)> {
        let sides = [Edge::Start, Edge::End].into_iter();
        let times = sides.flat_map(move |side| self.boundaries(task, side));
        times.map(move |(_, time)| (self.on_clock(time).unwrap_or(Time::MAX), time, task))
    }

    /// The next time at which a setup begins or a teardown ends. Those change a load, though they
    /// need not be events.
    #[inline]
    pub fn next_margin_boundary(&self, now: Time) -> Option<Time> {
        let mut all = self.caches.boundaries.borrow_mut();
        let all = all.get_or_insert_with(|| {
            let tasks = self.scenario.task_ids();
            tasks.flat_map(|it| self.boundaries_on_clock(it)).collect()
        });
        loop {
            let &(time, exact, _) = all.first()?;
            if time > now && exact > self.latest {
                return Some(time);
            }
            all.pop_first();
        }
    }
}
