//! A run in integers, on one set of grids: what has been executed, and what is planned for the rest.

use super::standing::Standing;
use super::trajectory::Measurement;
use crate::plan::check::{self, Entry};
use crate::plan::compile::Compiled;
use crate::plan::grid::Grids;
use crate::plan::lists::distinct;
use crate::plan::outcome::Placement;
use crate::plan::repair::{Correction, Precision, Repair, overshoot, settle};
use crate::plan::schedule::{Contents, Schedule};
use crate::plan::slot::Slot;
use crate::plan::time::{Effect, Span, Ticks, Volume};
use crate::scenario::{Decimal, Scenario, StoreId};

#[derive(Debug)]
pub(super) struct Run {
    pub compiled: Compiled,
    /// Of a schedule that is indexed, and has every task that has a placement.
    pub contents: Contents,
    /// By task, the slots of those that wait.
    intended: Vec<Option<Slot>>,
    /// Waiting tasks that may break a hard rule. The others keep them all.
    suspects: Vec<usize>,
    /// Those of the last repair, until they are undone.
    corrections: Vec<Correction>,
    /// See [`Precision`].
    pub noise: Vec<(usize, Volume)>,
}

impl Run {
    pub fn new(
        scenario: &Scenario,
        grids: Grids,
        standings: &[Standing],
        measured: &[(StoreId, Measurement)],
    ) -> Self {
        let compiled = Compiled::new(scenario, grids);
        let mut schedule = Schedule::new(&compiled.problem);
        schedule.index();
        let mut intended = vec![None; standings.len()];
        for (task, &standing) in standings.iter().enumerate() {
            let slot = slot_of(&compiled, task, standing);
            enter(&mut schedule, task, standing, slot);
            intended[task] = slot.filter(|_| standing.waits());
        }
        let mut run = Self {
            contents: schedule.detach(),
            compiled,
            intended,
            suspects: (0..standings.len()).collect(),
            corrections: Vec::new(),
            noise: Vec::new(),
        };
        run.remeasure(scenario, &[], measured);
        run
    }

    /// Starts levels afresh from `new` measurements, which are no earlier than the `old`.
    pub fn remeasure(
        &mut self,
        scenario: &Scenario,
        old: &[(StoreId, Measurement)],
        new: &[(StoreId, Measurement)],
    ) {
        self.noise.clear();
        for &(id, measurement) in new {
            let (store, old) = (id.index(), old.iter().find(|it| it.0 == id).map(|it| it.1));
            let grid = self.compiled.grids.flows[store].expect("a measured store has a flow grid");
            self.noise
                .push((store, grid.level(measurement.noise(&scenario.stores[id]))));
            if old == Some(measurement) {
                continue;
            }
            // The changes that were in the level count no more.
            old.inspect(|it| self.add_to_level(store, grid.level(it.included)));
            let time = self.ticks(measurement.time);
            for level in self.contents.flow_levels(&mut self.compiled.problem, store) {
                level.restart(time, grid.level(measurement.level));
            }
            self.add_to_level(store, -grid.level(measurement.included));
        }
    }

    /// Adds to the changes at the time of a store's last measurement.
    fn add_to_level(&mut self, store: usize, at_start: Volume) {
        for level in self.contents.flow_levels(&mut self.compiled.problem, store) {
            let origin = level.origin();
            level.add(
                Span::new(origin, origin),
                Effect {
                    at_start,
                    ..Effect::default()
                },
            );
        }
    }

    /// Moves each measured level into range where only rounding has it outside. A search would give up
    /// any value to mend that.
    pub fn remove_noise(&mut self, now: Ticks) {
        for (store, noise) in self.noise.clone() {
            let level = &self.contents.states().flow.levels[store];
            let errors = level.strays(now).map(|it| overshoot(level, &it));
            let error = errors
                .filter(|it| it.abs() <= noise)
                .max_by_key(|it| it.abs());
            self.add_to_level(store, -error.unwrap_or(0));
        }
    }

    /// The stores that flow and are not driven, but are out of range from `now` on all the same.
    pub fn stores_past_mending(&self, now: Ticks) -> Vec<usize> {
        let (flow, levels) = (
            &self.compiled.problem.constraints.flow,
            &self.contents.states().flow.levels,
        );
        let strict = flow
            .stores()
            .iter()
            .copied()
            .filter(|&it| !flow.is_driven(it));
        strict
            .filter(|&it| levels[it].first_stray(now).is_some())
            .collect()
    }

    /// The present, rounded up to the grid.
    pub fn ticks(&self, now: Decimal) -> Ticks {
        self.compiled.grids.time.ceiling(now).max(0)
    }

    /// Takes note that a task stands otherwise, and whom that may disturb. Gives whether it moved.
    pub fn change(&mut self, task: usize, old: Standing, new: Standing) -> bool {
        let [from, to] = [old, new].map(|it| slot_of(&self.compiled, task, it));
        self.intended[task] = to.filter(|_| new.waits());
        if from == to && old.has_failed() == new.has_failed() {
            return false;
        }
        let disturbed = self.with_schedule(|_, schedule| {
            match from {
                Some(slot) if old.has_failed() => schedule.apply_failed(task, slot, -1),
                _ => _ = schedule.set(task, None),
            }
            let mut disturbed = schedule.conflicts(task, to);
            if new.has_failed() {
                disturbed.extend(schedule.conflicts(task, None));
            }
            enter(schedule, task, new, to);
            disturbed
        });
        self.suspects.extend(disturbed.into_iter().chain([task]));
        true
    }

    /// Takes on the tasks that the scenario has gained, as unplaced. The grids must hold them.
    pub fn add_new_tasks(&mut self, scenario: &Scenario) {
        self.compiled.add_new_tasks(scenario);
        self.intended.resize(scenario.tasks.len(), None);
    }

    pub fn with_schedule<R>(&mut self, work: impl FnOnce(&Compiled, &mut Schedule) -> R) -> R {
        let mut schedule =
            Schedule::attach(&self.compiled.problem, std::mem::take(&mut self.contents));
        let result = work(&self.compiled, &mut schedule);
        self.contents = schedule.detach();
        result
    }

    /// Takes a resource out for a span.
    pub fn take_out(&mut self, resource: usize, span: Span) {
        (self.contents).take_out(&mut self.compiled.problem, resource, span);
        (self.suspects).extend(self.contents.states().cumulative.holders(resource, span));
    }

    /// Repairs the suspects and the stores, and gives the tasks that may have moved, rising. Where
    /// nothing can mend a level, it stays corrected until `undo_corrections`. `step` is the least by
    /// which a store puts a task off.
    pub fn repair(&mut self, now: Ticks, step: Ticks) -> Vec<usize> {
        self.undo_corrections();
        let mut schedule =
            Schedule::attach(&self.compiled.problem, std::mem::take(&mut self.contents));
        let mut repair = Repair::new(&mut schedule, &self.intended, now);
        let suspects = repair.narrow_down(distinct(std::mem::take(&mut self.suspects)));
        repair.shift(distinct(suspects));
        let noise = &self.noise;
        self.corrections = settle(&mut repair, Precision { step, noise });
        let visited = distinct(repair.visited);
        self.contents = schedule.detach();
        for &task in &visited {
            self.intended[task] = self.contents.slot(task);
        }
        visited
    }

    /// Accepts the slots that these waiting tasks have been given since a repair. A corrected level
    /// is not really there, so any task that counts on one is put off or dropped.
    pub fn accept(
        &mut self,
        tasks: impl Iterator<Item = usize>,
        now: Ticks,
        step: Ticks,
    ) -> Vec<usize> {
        for task in tasks {
            self.intended[task] = self.contents.slot(task);
        }
        self.repair(now, step)
    }

    pub fn undo_corrections(&mut self) {
        let corrections = std::mem::take(&mut self.corrections);
        self.with_schedule(|_, schedule| corrections.into_iter().for_each(|it| it.undo(schedule)));
    }

    /// What the checker has against the waiting tasks, as they now lie.
    pub fn faults(&self, scenario: &Scenario, standings: &[Standing]) -> Vec<check::Fault> {
        let entry = |(task, &standing): (usize, &Standing)| {
            let slot = match standing.has_failed() {
                true => slot_of(&self.compiled, task, standing),
                false => self.contents.slot(task),
            };
            Some(Entry {
                placement: self.compiled.placement(scenario, task, slot?),
                has_started: !standing.waits(),
                has_failed: standing.has_failed(),
            })
        };
        let entries: Vec<_> = standings.iter().enumerate().map(entry).collect();
        check::faults_in_run(scenario, &self.compiled.grids, &entries)
    }
}

fn enter(schedule: &mut Schedule, task: usize, standing: Standing, slot: Option<Slot>) {
    match slot {
        Some(slot) if standing.has_failed() => schedule.apply_failed(task, slot, 1),
        _ => _ = schedule.set(task, slot),
    }
}

/// A task's run, rounded up.
fn slot_of(compiled: &Compiled, task: usize, standing: Standing) -> Option<Slot> {
    let Placement { option, start, end } = standing.placement()?;
    let time = compiled.grids.time;
    Some(Slot {
        mode: compiled.mode(task, option),
        run: Span::new(time.ceiling(start), time.ceiling(end)),
    })
}

/// The clock may put a measurement a little after an edge that is still due.
pub(super) fn no_later_than(
    now: Decimal,
    measured: &[(StoreId, Measurement)],
) -> Vec<(StoreId, Measurement)> {
    let mut measured = measured.to_vec();
    measured
        .iter_mut()
        .for_each(|(_, it)| it.time = it.time.min(now));
    measured
}
