//! A plan under way, kept in integers between disturbances so that each costs only what it moves.
//!
//! It is only a cache. One that is made afresh from the same standings answers just the same.

use std::collections::BTreeSet;

use super::rounding::RunSurvey;
use super::run::{Run, no_later_than};
use super::standing::{Revision, Standing};
use super::trajectory::Measurement;
use crate::plan::constraint::Breach;
use crate::plan::greedy::{self, Filler};
use crate::plan::grid::trusted;
use crate::plan::lists::distinct;
use crate::plan::outcome::{Outcome, Placement};
use crate::plan::reason::{History, Reasons};
use crate::plan::repair::Precision;
use crate::plan::schedule::Schedule;
use crate::plan::time::{Span, Step, Stray};
use crate::scenario::{Decimal, ResourceId, Scenario, StoreId, TaskId, Window};

/// A store goes further out of its range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overflow {
    pub store: StoreId,
    /// When it is furthest out, and its level then.
    pub time: Decimal,
    pub level: Decimal,
    /// When it leaves its range, and when it is back. For a store that only jumps, both are `time`.
    pub from: Decimal,
    pub until: Decimal,
}

impl Overflow {
    pub fn at(store: StoreId, time: Decimal, level: Decimal) -> Self {
        Self {
            store,
            time,
            level,
            from: time,
            until: time,
        }
    }

    /// Whether it has an instant in common with one of `others`, which are by store and then by time.
    pub fn is_among(&self, others: &[Self]) -> bool {
        let next = others.partition_point(|it| (it.store, it.until) < (self.store, self.from));
        (others.get(next)).is_some_and(|it| it.store == self.store && it.from <= self.until)
    }
}

#[derive(Debug)]
pub(crate) struct LivePlan {
    /// By task.
    standings: Vec<Standing>,
    /// The last of each store that has had one, by store.
    measured: Vec<(StoreId, Measurement)>,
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
            measured: Vec::new(),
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

    /// See [`RunSurvey::could_plan`].
    pub fn could_plan(&self, other: &Scenario) -> bool {
        self.survey.could_plan(other)
    }

    /// Takes note of the last measurement of each store that has had one.
    pub fn measure(
        &mut self,
        scenario: &Scenario,
        measured: &[(StoreId, Measurement)],
        now: Decimal,
    ) {
        let measured = no_later_than(now, measured);
        if measured == self.measured {
            return;
        }
        let old = std::mem::replace(&mut self.measured, measured);
        self.survey.count_measurements(&old, -1);
        self.survey.count_measurements(&self.measured, 1);
        self.check_grid(now);
        // A level has forgotten all that came before its last measurement.
        let mut pairs = old.iter().zip(&self.measured);
        if old.len() < self.measured.len() || pairs.any(|(old, new)| new.1.time < old.1.time) {
            self.run = None;
        }
        if let Some(run) = &mut self.run {
            run.remeasure(scenario, &old, &self.measured);
            self.filler = Filler::default();
        }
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
                &self.measured,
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
        let first = self.standings.len();
        let new = (first..scenario.tasks.len()).map(|it| TaskId(it as u32));
        // A link is compiled with the task that it leads to.
        if (new.clone().flat_map(|it| scenario.outgoing(it))).any(|it| it.after.index() < first) {
            let mut standings = std::mem::take(&mut self.standings);
            standings.resize(scenario.tasks.len(), Standing::Waiting(None));
            let old = std::mem::replace(self, Self::new(scenario, standings));
            return self.measure(scenario, &old.measured, now);
        }
        for id in new {
            let surveys = &mut self.survey.surveys;
            surveys.add_task(scenario, id);
            let task = &scenario.tasks[id];
            // These may need worth to be counted more finely.
            let has_fractions =
                task.due.is_some() || task.options.iter().any(|it| it.priority.places() > 0);
            (self.run).take_if(|run| has_fractions || !surveys.agree_on(task, &run.compiled.grids));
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
        let new = (self.standings.len()..scenario.tasks.len()).map(|it| TaskId(it as u32));
        self.repair_and_place(scenario, now, &Vec::from_iter(new), &[])
    }

    /// The same, where it is the `wanted` tasks that take what room is left if they have none, with the
    /// successors that lose their places. `pins` are where some of them are to be from now on.
    pub fn repair_and_place(
        &mut self,
        scenario: &Scenario,
        now: Decimal,
        wanted: &[TaskId],
        pins: &[(TaskId, Placement)],
    ) -> Revision {
        self.add_new_tasks(scenario, now);
        for &(task, placement) in pins {
            self.set(task, Standing::Waiting(Some(placement)), now);
        }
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
        let wanted = distinct(wanted.iter().map(|it| it.index()));
        if !wanted.is_empty() {
            let placed = run.with_schedule(|compiled, schedule| {
                let had_place =
                    |task: usize| standings[task].waits() && standings[task].placement().is_some();
                let unplaced = unplaced_from(schedule, &wanted, had_place);
                for task in greedy::order_of(&compiled.problem, unplaced.clone()) {
                    filler.place(schedule, task, Some(now));
                }
                unplaced
            });
            let put_off = run.accept(placed.iter().copied(), now, step);
            if !put_off.is_empty() {
                *filler = Filler::default();
            }
            tasks.extend(put_off.iter().chain(&placed).chain(&wanted));
        }
        let outcomes = run.with_schedule(|compiled, schedule| {
            let reasons = Reasons::new(scenario, compiled, schedule, now, History::Repair);
            let change = |task: usize| {
                let (old, is_wanted) = (
                    standings[task].placement(),
                    wanted.binary_search(&task).is_ok(),
                );
                let outcome = match (schedule.slot(task), old) {
                    (Some(slot), _) => Outcome::Placed(compiled.placement(scenario, task, slot)),
                    (None, Some(old)) if !is_wanted => {
                        let (mode, start) =
                            (compiled.mode(task, old.option), fine.ceiling(old.start));
                        Outcome::Deferred(reasons.deferred(task, mode..mode + 1, start))
                    }
                    (None, _) => {
                        let modes = compiled.problem.modes_of(task);
                        Outcome::Deferred(reasons.deferred(task, modes, now))
                    }
                };
                (is_wanted || outcome.placement() != old).then_some((TaskId(task as u32), outcome))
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
                overflows.push(Overflow::at(
                    StoreId(store as u32),
                    exact.unwrap_or(grids.time.decimal(time)),
                    grids.stores[store].decimal(level),
                ));
            }
        }
        let (noise, present) = (&run.noise, run.ticks(now));
        for &store in run.compiled.problem.constraints.flow.stores() {
            let level = &run.contents.states().flow.levels[store];
            let grid = grids.flows[store].expect("a store that flows has a flow grid");
            let strays = Precision { step: 1, noise }.strays(level, store, present);
            // A level that is only on its way back is no news.
            let goes_further =
                |it: &Stray| (it.worst_time, it.worst) != (present, level.level_before(present));
            overflows.extend(strays.filter(goes_further).map(|it| Overflow {
                store: StoreId(store as u32),
                time: grids.time.decimal(it.worst_time),
                level: trusted(grid.decimal(it.worst)),
                from: grids.time.decimal(it.span.from),
                until: grids.time.decimal(it.span.to),
            }));
        }
        overflows.sort_by_key(|it| it.store);
        overflows
    }
}

/// The unplaced ones of some tasks, and their unplaced successors that `count`, and so on; rising.
fn unplaced_from(
    schedule: &Schedule,
    tasks: &[usize],
    counts: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let (mut found, mut open) = (BTreeSet::new(), tasks.to_vec());
    while let Some(task) = open.pop() {
        if schedule.slot(task).is_none() && found.insert(task) {
            let successors = schedule.problem().successors(task).iter();
            open.extend(successors.map(|it| it.task).filter(|&it| counts(it)));
        }
    }
    found.into_iter().collect()
}
