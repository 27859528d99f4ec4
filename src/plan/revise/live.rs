//! A plan under way, kept in integers between disturbances so that each costs only what it moves.
//!
//! It is only a cache. One that is made afresh from the same standings answers just the same.

use super::rounding::RunSurvey;
use super::run::{Run, distinct};
use super::standing::{Revision, Standing};
use crate::plan::constraint::Breach;
use crate::plan::greedy::{self, Filler};
use crate::plan::outcome::Outcome;
use crate::plan::reason::{History, Reasons};
use crate::plan::time::{Span, Step};
use crate::scenario::{Decimal, ResourceId, Scenario, StoreId, TaskId, Window};

/// A store goes further out of its range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overflow {
    pub store: StoreId,
    pub time: Decimal,
    pub level: Decimal,
}

#[derive(Debug)]
pub(crate) struct LivePlan {
    /// By task.
    standings: Vec<Standing>,
    survey: RunSurvey,
    /// `None` until it is needed, and whenever its grids no longer serve.
    run: Option<Run>,
    /// For added tasks. It starts afresh whenever a task has moved.
    filler: Filler,
}

impl LivePlan {
    pub fn new(scenario: &Scenario, standings: Vec<Standing>) -> Self {
        Self {
            survey: RunSurvey::of(scenario, &standings),
            standings,
            run: None,
            filler: Filler::default(),
        }
    }

    /// See [`RunSurvey::enclose`].
    pub fn enclose(&self, from: Decimal, to: Option<Decimal>) -> Option<Window> {
        self.survey.enclose(from, to)
    }

    /// See [`RunSurvey::has_room_for`].
    pub fn has_room_for(&self, other: &Scenario, first: usize) -> bool {
        self.survey.has_room_for(other, first)
    }

    /// Takes note of where a task stands.
    pub fn set(&mut self, task: TaskId, standing: Standing, now: Decimal) {
        if self.standings[task.index()] == standing {
            return;
        }
        let old = self.record(task.index(), standing);
        // A task that has only started has no new times.
        if old.placement() != standing.placement() {
            self.check_grid(now);
        }
        if (self.run.as_mut()).is_some_and(|run| run.change(task.index(), old, standing)) {
            self.filler = Filler::default();
        }
    }

    fn record(&mut self, task: usize, standing: Standing) -> Standing {
        let old = std::mem::replace(&mut self.standings[task], standing);
        self.survey.count_task(old, -1);
        self.survey.count_task(standing, 1);
        old
    }

    /// Gives up the run if its time grid is no longer the right one.
    fn check_grid(&mut self, now: Decimal) {
        let [_, grid] = self.survey.time_grids(now);
        self.run
            .take_if(|run| run.compiled.grids.time.places != grid.places);
    }

    fn run(&mut self, scenario: &Scenario, now: Decimal) -> &mut Run {
        self.check_grid(now);
        self.run.get_or_insert_with(|| {
            let [_, grid] = self.survey.time_grids(now);
            self.filler = Filler::default();
            Run::new(
                scenario,
                self.survey.surveys.grids_with(grid),
                &self.standings,
            )
        })
    }

    /// Takes note of a new outage, which has `joined` the `old` ones that it meets.
    pub fn add_outage(
        &mut self,
        resource: ResourceId,
        old: &[Window],
        joined: Window,
        new: Window,
        now: Decimal,
    ) {
        self.survey.count_outages(old, -1);
        self.survey.count_outages(&[joined], 1);
        self.check_grid(now);
        if let Some(run) = &mut self.run {
            let time = run.compiled.grids.time;
            run.take_out(
                resource.index(),
                Span::new(time.nearest(new.start), time.limit(new.end)),
            );
        }
    }

    /// Takes on the tasks that the scenario has gained, as unplaced.
    fn add_new_tasks(&mut self, scenario: &Scenario, now: Decimal) {
        for id in (self.standings.len()..scenario.tasks.len()).map(|it| TaskId(it as u32)) {
            let surveys = &mut self.survey.surveys;
            surveys.add_task(scenario, id);
            (self.run).take_if(|run| !surveys.agree_on(&scenario.tasks[id], &run.compiled.grids));
            self.standings.push(Standing::Waiting(None));
        }
        self.check_grid(now);
        if let Some(run) = &mut self.run {
            run.add_new_tasks(scenario);
        }
    }

    /// Moves planned tasks later as needed, each in its turn and with its option, and defers those
    /// that no longer fit. Any that the scenario has gained then take what room is left. Returns
    /// their outcomes, and the others that changed, in the order of their ids.
    pub fn repair(&mut self, scenario: &Scenario, now: Decimal) -> Revision {
        let first_new = self.standings.len();
        self.add_new_tasks(scenario, now);
        self.run(scenario, now);
        let [coarse, fine] = self.survey.time_grids(now);
        let (run, filler) = (
            self.run.as_mut().expect("it has just been made"),
            &mut self.filler,
        );
        let (now, step) = (run.ticks(now), fine.nearest(coarse.decimal(1)));
        let (standings, mut tasks) = (&self.standings, run.repair(now, step));
        if !tasks.is_empty() {
            *filler = Filler::default();
        }
        if first_new < standings.len() {
            run.with_schedule(|compiled, schedule| {
                for task in greedy::order(&compiled.problem, first_new) {
                    filler.place(schedule, task, Some(now));
                }
            });
            let put_off = run.accept(first_new..standings.len(), now, step);
            if !put_off.is_empty() {
                *filler = Filler::default();
            }
            tasks.extend(put_off.into_iter().chain(first_new..standings.len()));
        }
        let outcomes = run.with_schedule(|compiled, schedule| {
            let reasons = Reasons::new(scenario, compiled, schedule, now, History::Repair);
            let change = |task: usize| {
                let old = standings[task].placement();
                let outcome = match (schedule.slot(task), old) {
                    (Some(slot), _) => Outcome::Placed(compiled.placement(scenario, task, slot)),
                    (None, Some(old)) => {
                        let (mode, start) =
                            (compiled.mode(task, old.option), fine.ceiling(old.start));
                        Outcome::Deferred(reasons.deferred(task, mode..mode + 1, start))
                    }
                    (None, None) => {
                        let modes = compiled.problem.modes_of(task);
                        Outcome::Deferred(reasons.deferred(task, modes, now))
                    }
                };
                (old.is_none() || outcome.placement() != old)
                    .then_some((TaskId(task as u32), outcome))
            };
            Vec::from_iter(distinct(tasks).into_iter().filter_map(change))
        });
        run.undo_corrections();
        debug_assert_eq!(run.faults(scenario, standings), []);
        for (task, outcome) in &outcomes {
            self.record(task.index(), Standing::Waiting(outcome.placement()));
        }
        let now = fine.decimal(now);
        Revision { now, outcomes }
    }

    /// The tasks, rising, that hold a resource at or next to a time from `from` to `to`.
    pub fn holders(
        &mut self,
        scenario: &Scenario,
        now: Decimal,
        resource: ResourceId,
        [from, to]: [Decimal; 2],
    ) -> Vec<TaskId> {
        let run = self.run(scenario, now);
        let span = Span::new(run.ticks(from) - 1, run.ticks(to) + 1);
        let holders = run
            .contents
            .states()
            .cumulative
            .holders(resource.index(), span);
        let mut holders: Vec<_> = holders.map(|task| TaskId(task as u32)).collect();
        holders.sort_unstable();
        holders.dedup();
        holders
    }

    /// Where stores go further out of range from `now` on, by store and then by time.
    pub fn overflows(&mut self, scenario: &Scenario, now: Decimal) -> Vec<Overflow> {
        if scenario.stores.is_empty() {
            return Vec::new();
        }
        self.run(scenario, now);
        let run = self.run.as_ref().expect("it has just been made");
        let (grids, stores) = (&run.compiled.grids, &run.contents.states().reservoir);
        let mut overflows = Vec::new();
        for (store, levels) in stores.levels.iter().enumerate() {
            for Step { time, value: level } in levels.breaches(run.ticks(now)) {
                // The host's own time may lie between two points of the grid.
                let last = stores.shifts_toward(Breach { store, time, level }).next();
                let run = last.and_then(|shift| self.standings[shift.task].placement());
                let mut edges = run.into_iter().flat_map(|run| [run.start, run.end]);
                let exact = edges.find(|&edge| grids.time.ceiling(edge) == time);
                overflows.push(Overflow {
                    store: StoreId(store as u32),
                    time: exact.unwrap_or(grids.time.decimal(time)),
                    level: grids.stores[store].decimal(level),
                });
            }
        }
        overflows
    }
}
