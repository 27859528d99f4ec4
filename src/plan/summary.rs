//! A plan's figures, and how far from the best possible they can be.

use std::fmt;
use std::sync::Arc;

use super::bound::Bounds;
use super::check;
use super::compile::Compiled;
use super::grid::scaled;
use super::objective::Worth;
use super::schedule::Schedule;
use super::source::Source;
use super::time::Span;
use crate::scenario::{Decimal, ResourceId, Scenario, StoreId};

/// The text of a summary lists this many of the busiest resources.
const RESOURCES_SHOWN: usize = 50;

/// And this many of the first spans in which a store is out of range.
const EXCURSIONS_SHOWN: usize = 10;

/// What a plan achieves. Plans rank by how little their stores are out of range, then by mandatory
/// tasks placed, then value, then tasks placed, then the earlier makespan. `Display` gives a few
/// lines for a person to read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many mandatory tasks are placed.
    pub mandatory_placed: usize,
    /// How many the scenario has.
    pub mandatory_total: usize,
    /// No plan places more, unless by leaving a store out of range. Where it is `mandatory_placed`, it
    /// is proved that the rest cannot join.
    pub mandatory_bound: usize,
    /// What the placed tasks earn.
    pub value: f64,
    /// How many tasks are placed.
    pub tasks_placed: usize,
    /// How many the scenario has.
    pub tasks_total: usize,
    /// How many are proved to fit in no plan.
    pub tasks_infeasible: usize,
    /// When the last task ends, relative to the epoch.
    pub makespan: Decimal,
    /// No plan has a greater value, unless by leaving out a mandatory task or a store out of range.
    pub value_bound: f64,
    /// No plan that ranks as high in all else has a shorter makespan. It is known only when every
    /// task that can fit is placed at its best.
    pub makespan_bound: Option<Decimal>,
    /// How far the plan is from its bound, as a share of the larger of the two: in makespan where
    /// that has a bound, and else in value.
    pub gap: f64,
    /// Whether it is proved that no plan ranks higher.
    pub optimal: bool,
    /// Each resource's use, in the order of definition.
    pub resources: Vec<ResourceUse>,
    /// The step of the grid on which time was planned.
    pub grid_step: Decimal,
    /// Whether some of the scenario's times had to be rounded to that grid.
    pub rounded: bool,
    /// The effort that gives this plan again, with the same seed and starting plan. A plan that
    /// was loaded has none.
    pub effort: Option<u64>,
    /// How many tasks differ from the plan that it was made from, if it was mended, or made with
    /// pinned rows or a change cost.
    pub tasks_changed: Option<usize>,
    /// Where and when stores are out of range, in the order of time. Only a scenario with a
    /// `store_flow` can have such a plan.
    pub out_of_range: Vec<Excursion>,
    /// The first of those in words, which need the scenario.
    excursion_texts: Vec<String>,
    /// The date of the makespan, if the epoch has one.
    finish_date: Option<String>,
}

/// A span in which a store is below its floor or above its capacity. Times are relative to the epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excursion {
    /// Which store.
    pub store: StoreId,
    /// When its level passes the limit, rounded down to a millisecond or a finer step of the plan.
    pub from: Decimal,
    /// When it is back, rounded up. If it never is, the horizon, or else when the last flow or task ends.
    pub to: Decimal,
    /// The level that is farthest from the limit.
    pub worst: Decimal,
}

impl Excursion {
    fn text(&self, scenario: &Scenario) -> String {
        let (store, worst) = (&scenario.stores[self.store], self.worst);
        let [from, to] = [self.from, self.to].map(|time| scenario.instant_text(time));
        let (side, limit, way) = match worst <= store.floor {
            true => ("below its floor", store.floor, "down"),
            false => ("above its capacity", store.capacity, "up"),
        };
        let name = &store.name;
        format!("{name} is {side} of {limit} from {from} to {to}, {way} to {worst}")
    }
}

/// How much of one resource a plan uses, setup and teardown included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceUse {
    /// Which resource.
    pub resource: ResourceId,
    /// The sum over its holds of demand times length.
    pub held: f64,
    /// That as a share of what was available from 0 until the plan's last run or hold ends.
    pub share: f64,
    name: Arc<str>,
}

impl Summary {
    pub(super) fn of(
        scenario: &Scenario,
        compiled: &Compiled,
        schedule: &Schedule,
        bounds: &Bounds,
        effort: Option<u64>,
    ) -> Self {
        let (tasks, time, score) = (
            &compiled.problem.tasks,
            compiled.grids.time,
            schedule.score(),
        );
        let (tally, finish) = (score.tally, score.finish.0);
        let complete = tally == bounds.complete;
        // A plan that leaves out a mandatory task may be spared its cost.
        let costs = (0..tasks.len())
            .filter(|_| tally.mandatory < bounds.complete.mandatory)
            .filter_map(|task| Some(bounds.wanted(&compiled.problem, task)?.worth.min(0)));
        let most_worth = (bounds.worth - costs.sum::<Worth>()).max(tally.worth);
        let (low, high) = match complete {
            true => (bounds.finish().into(), finish.into()),
            false => (tally.worth, most_worth),
        };
        let out_of_range = match scenario.has_store_flows() {
            true => {
                let placement = |it| Some(compiled.placement(scenario, it, schedule.slot(it)?));
                let placements = Vec::from_iter((0..tasks.len()).map(placement));
                check::excursions(scenario, &compiled.grids, &placements)
            }
            false => Vec::new(),
        };
        let shown = out_of_range.iter().take(EXCURSIONS_SHOWN);
        Self {
            excursion_texts: shown.map(|it| it.text(scenario)).collect(),
            out_of_range,
            finish_date: scenario
                .date
                .map(|_| compiled.source(scenario).time(schedule.finish())),
            mandatory_placed: tally.mandatory,
            mandatory_total: tasks.iter().filter(|task| task.reward.mandatory).count(),
            mandatory_bound: (bounds.most_mandatory(&compiled.problem, tally.mandatory))
                .max(tally.mandatory),
            value: compiled.scale.value(tally.worth),
            tasks_placed: tally.placed,
            tasks_total: tasks.len(),
            tasks_infeasible: bounds.prospects.iter().filter(|it| it.is_err()).count(),
            makespan: time.decimal(finish),
            value_bound: compiled.scale.value(most_worth),
            makespan_bound: complete.then(|| time.decimal(bounds.finish())),
            gap: ((high - low).max(0) as f64 / high.abs().max(low.abs()).max(1) as f64).min(1.0),
            optimal: bounds.are_met_by(score),
            resources: resource_use(compiled.source(scenario), schedule),
            grid_step: time.decimal(1),
            rounded: time.rounded,
            effort,
            tasks_changed: None,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (placed, infeasible) = (self.tasks_placed, self.tasks_infeasible);
        let deferred = self.tasks_total.saturating_sub(placed + infeasible);
        write!(f, "tasks      {placed} of {} placed", self.tasks_total)?;
        if placed < self.tasks_total {
            write!(f, ", {deferred} deferred, {infeasible} infeasible")?;
        }
        if let Some(changed) = self.tasks_changed {
            write!(f, "\nchanged    {changed} of {}", self.tasks_total)?;
        }
        if self.mandatory_total > 0 {
            let (placed, total) = (self.mandatory_placed, self.mandatory_total);
            write!(f, "\nmandatory  {placed} of {total} placed")?;
            match self.mandatory_bound {
                _ if placed == total => {}
                bound if bound == placed => write!(f, " (proved: no plan places more)")?,
                bound => write!(f, " (not proved the most: up to {bound} may fit)")?,
            }
        }
        for (line, text) in self.excursion_texts.iter().enumerate() {
            write!(f, "\n{:11}{text}", if line == 0 { "stores" } else { "" })?;
        }
        if let more @ 1.. = self.out_of_range.len().saturating_sub(EXCURSIONS_SHOWN) {
            write!(f, "\n{:11}and {more} more out of range", "")?;
        }
        let verdict = |bound: &dyn fmt::Display| match self.optimal {
            true => "(optimal)".into(),
            false if 0.0 < self.gap && self.gap < 5e-5 => {
                format!("(bound {bound}, gap under 0.01%)")
            }
            false => format!("(bound {bound}, gap {:.2}%)", 100.0 * self.gap),
        };
        let (value, makespan) = (self.value, self.makespan);
        match self.makespan_bound {
            Some(bound) => write!(
                f,
                "\nvalue      {value}\nmakespan   {makespan} {}",
                verdict(&bound)
            )?,
            None => write!(
                f,
                "\nvalue      {value} {}\nmakespan   {makespan}",
                verdict(&self.value_bound)
            )?,
        }
        if let Some(date) = &self.finish_date {
            write!(f, "\nfinish     {date}")?;
        }
        if self.rounded {
            write!(f, "\ntimes      rounded to steps of {}", self.grid_step)?;
        }
        if let Some(effort) = self.effort {
            write!(f, "\neffort     {effort}")?;
        }
        let mut busiest: Vec<&ResourceUse> = self.resources.iter().collect();
        busiest.sort_by(|a, b| b.share.total_cmp(&a.share));
        let mut heading = "use";
        for ResourceUse { share, name, .. } in busiest.iter().take(RESOURCES_SHOWN) {
            write!(f, "\n{heading:10}{:6.1}% {name}", 100.0 * share)?;
            heading = "";
        }
        if let Some(next) = busiest.get(RESOURCES_SHOWN) {
            let (most, more) = (100.0 * next.share, busiest.len() - RESOURCES_SHOWN);
            write!(f, "\n{heading:10}{most:6.1}% or less of {more} more")?;
        }
        Ok(())
    }
}

fn resource_use(source: Source, schedule: &Schedule) -> Vec<ResourceUse> {
    let problem = schedule.problem();
    let (mut areas, mut end) = (vec![0_i128; problem.resources().len()], schedule.finish());
    for slot in schedule.slots().iter().flatten() {
        for need in problem.needs(slot.mode) {
            let hold = need.hold(slot.run);
            let area = i128::from(need.amount) * i128::from(hold.length());
            areas[need.resource] = areas[need.resource].saturating_add(area);
            end = end.max(hold.to);
        }
    }
    let of_resource = |resource: ResourceId| {
        let index = resource.index();
        let available = problem.resources()[index].area(Span::new(0, end));
        let places = source.grids.resources[index].places + source.grids.time.places;
        ResourceUse {
            resource,
            name: source.resource(index).name.clone(),
            held: scaled(areas[index], places),
            share: areas[index] as f64 / available.max(1) as f64,
        }
    };
    source.scenario.resource_ids().map(of_resource).collect()
}
