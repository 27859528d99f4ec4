//! Some tasks of a problem, each with one mode and one length, as a project with time lags: a
//! variable for each start, and one for the finish, in the largest unit of time that loses nothing.

use super::arcs::Arc;
use super::orders::{self, Order};
use super::timetable::{Hold, Resource};
use super::trail::{Literal, View};
use crate::plan::constraint::Constraints;
use crate::plan::grid::common_divisor;
use crate::plan::problem::Problem;
use crate::plan::room::{Extent, Room};
use crate::plan::slot::{Limits, Slot};
use crate::plan::survey::FARTHEST;
use crate::plan::time::{Amount, DAWN, FOREVER, Span, Ticks};

/// Beyond so many tasks, or windows and steps, a single descent would outlast a round.
const MOST_TASKS: usize = 2500;
const MOST_BREAKPOINTS: usize = 20_000;
/// Bounds count as one for their activity if they differ by less than about this share of a run.
const GRAIN: Ticks = 8;

/// A task, and the slot that it would have if it started at 0.
pub(super) type Shape = (usize, Slot);

pub(super) struct Project {
    /// Rising. A task's place here is its variable.
    pub tasks: Vec<Shape>,
    pub unit: Ticks,
    /// Whether no hold or capacity had to be rounded to the time step, which may cost some plans.
    pub is_exact: bool,
    /// By variable.
    pub domains: Vec<Span>,
    /// Between two windows, a task starts by the first or from the second on.
    pub gaps: Vec<[Literal; 2]>,
    pub arcs: Vec<Arc>,
    pub resources: Vec<Resource>,
    /// Their variables come after the finish.
    pub orders: Vec<Order>,
    /// How many low bits of a bound matter little.
    pub blur: u32,
}

/// Whether a problem has only rules that a project has too, and is small enough.
pub(super) fn can_model(problem: &Problem) -> bool {
    // Every rule is named here, so that a new one cannot be passed over.
    let Constraints {
        cumulative: _,
        reservoir,
        temporal: _,
        sequence,
        flow,
    } = &problem.constraints;
    reservoir.changes.total() == 0
        && sequence.lanes().is_empty()
        && flow.stores().is_empty()
        && !problem.has_preferences()
        && problem.tasks.len() <= MOST_TASKS
        && problem.breakpoints() <= MOST_BREAKPOINTS
}

impl Project {
    /// `tasks` must include all that they need. `None` if one has no room even alone.
    pub fn new(problem: &Problem, tasks: Vec<Shape>) -> Option<Self> {
        let starts = Vec::from_iter(tasks.iter().map(|&it| possible_starts(problem, it)));
        starts.iter().all(|it| !it.is_empty()).then_some(())?;
        let mut project = Self {
            unit: 1,
            is_exact: true,
            domains: Vec::new(),
            gaps: Vec::new(),
            arcs: arcs(problem, &tasks),
            resources: resources(problem, &tasks),
            orders: Vec::new(),
            blur: 0,
            tasks,
        };
        project.rescale(problem.step, &starts);
        let horizon = project.horizon(&starts);
        for (variable, starts) in starts.iter().enumerate() {
            let (view, unit) = (View::of(variable), project.unit);
            let scaled = |it: &Span| Span::new(it.from / unit, horizon.min(it.to / unit));
            let starts = Vec::from_iter(starts.iter().map(scaled).filter(|it| it.length() >= 0));
            project.domains.push(starts.first()?.hull(*starts.last()?));
            let gap = |two: &[Span]| [view.at_most(two[0].to), view.at_least(two[1].from)];
            project.gaps.extend(starts.windows(2).map(gap));
        }
        project.domains.push(Span::new(0, horizon));
        project.blur = (problem.typical_length() / project.unit / GRAIN)
            .max(1)
            .ilog2();
        project.orders = orders::of(&project);
        Some(project)
    }

    pub fn finish(&self) -> View {
        View::of(self.tasks.len())
    }

    /// That the first task of an order goes first.
    pub fn guard(&self, order: usize) -> Literal {
        View::of(self.domains.len() + order).at_least(1)
    }

    /// With the two of each order.
    pub fn all_arcs(&self) -> impl Iterator<Item = Arc> {
        let both = |(place, order): (usize, &Order)| order.arcs(self.guard(place));
        (self.arcs.iter().copied()).chain(self.orders.iter().enumerate().flat_map(both))
    }

    /// Changes from ticks to the greatest multiple of the time step that divides all that pushes a task,
    /// or else to the step.
    fn rescale(&mut self, step: Ticks, starts: &[Vec<Span>]) {
        let of_resources = self.resources.iter().flat_map(|resource| {
            let holds = resource
                .holds
                .iter()
                .flat_map(|it| [it.span.from, it.span.to]);
            holds.chain(resource.capacities[1..].iter().map(|it| it.0))
        });
        let divisor = |all: Ticks, time: Ticks| common_divisor(all, time.abs());
        let of_resources = of_resources.fold(0, divisor);
        let opens = starts.iter().flatten().map(|it| it.from);
        let all = opens
            .chain(self.arcs.iter().map(|it| it.lag))
            .fold(of_resources, divisor);
        let unit = if all > 0 && all % step == 0 {
            all
        } else {
            step
        };
        (self.unit, self.is_exact) = (unit, of_resources % unit == 0);
        let (down, up) = (
            |time: Ticks| time.div_euclid(unit),
            |time: Ticks| -(-time).div_euclid(unit),
        );
        self.arcs.iter_mut().for_each(|arc| arc.lag = up(arc.lag));
        for Resource { holds, capacities } in &mut self.resources {
            for Hold { span, .. } in holds {
                *span = Span::new(down(span.from), up(span.to));
            }
            *capacities = least_in_each_unit(capacities, unit);
        }
    }

    /// If there is any plan, one ends by this time: once nothing opens or changes any more, idle time
    /// can be cut out.
    fn horizon(&self, starts: &[Vec<Span>]) -> Ticks {
        let holds = self.resources.iter().flat_map(|it| &it.holds);
        let setup = holds.clone().map(|it| -it.span.from).fold(0, Ticks::max);
        let mut reaches = vec![0; self.tasks.len()];
        let of_holds = holds.map(|it| (it.start, it.span.to + setup));
        for (view, reach) in self.arcs.iter().map(|it| (it.tail, it.lag)).chain(of_holds) {
            reaches[view.variable()] = reaches[view.variable()].max(reach);
        }
        let changes = self
            .resources
            .iter()
            .flat_map(|it| &it.capacities)
            .map(|it| it.0 + setup);
        let opens = starts.iter().flatten().map(|it| it.from / self.unit);
        let last = opens.chain(changes).fold(0, Ticks::max);
        (reaches.into_iter().fold(last, Ticks::saturating_add)).min(FARTHEST / self.unit)
    }
}

/// When a task could start if it were alone.
fn possible_starts(problem: &Problem, (task, slot): Shape) -> Vec<Span> {
    let (length, mut starts) = (slot.run.length(), Vec::new());
    Room::empty(problem).openings(task, slot.mode, Limits::NONE, Extent::Whole, |opening| {
        let fits = (opening.shortest..=opening.longest).contains(&length);
        starts.extend(fits.then(|| opening.starts(length).on_step(problem.step)));
        true
    });
    starts
}

/// Those of the links, and one from each task to the finish.
fn arcs(problem: &Problem, tasks: &[Shape]) -> Vec<Arc> {
    let arc = |tail, head, lag| Arc {
        tail: View::of(tail),
        head: View::of(head),
        lag,
        guard: Literal::TRUE,
    };
    let mut arcs = Vec::new();
    for (first, &(task, Slot { run, .. })) in tasks.iter().enumerate() {
        arcs.push(arc(first, tasks.len(), run.to));
        for link in problem.successors(task) {
            if let Ok(second) = tasks.binary_search_by_key(&link.task, |it| it.0) {
                let Span { from, to } = link.offsets(run, tasks[second].1.run);
                arcs.extend([arc(first, second, from), arc(second, first, -to)]);
            }
        }
    }
    arcs.retain(|arc| arc.lag > -FARTHEST);
    arcs
}

/// Those that two or more holds share.
fn resources(problem: &Problem, tasks: &[Shape]) -> Vec<Resource> {
    let mut holds = vec![Vec::new(); problem.resources().len()];
    for (variable, &(_, Slot { mode, run })) in tasks.iter().enumerate() {
        for need in problem.constraints.cumulative.holds(mode) {
            let (start, span, amount) = (View::of(variable), need.hold(run), need.amount);
            holds[need.resource].extend((span.length() > 0).then_some(Hold {
                start,
                span,
                amount,
            }));
        }
    }
    let shared = holds
        .into_iter()
        .zip(problem.resources())
        .filter(|it| it.0.len() > 1);
    Vec::from_iter(shared.map(|(mut holds, profile)| {
        holds.sort_by_key(|it| -it.amount);
        // No task can start where it would meet a closed stretch.
        let open = profile
            .steps_from(DAWN)
            .filter(|it| it.time < FARTHEST && it.value > 0);
        let mut capacities = Vec::from_iter(open.map(|it| (it.time, it.value)));
        capacities.dedup_by_key(|it| it.1);
        capacities[0].0 = DAWN;
        Resource { holds, capacities }
    }))
}

/// Capacities that change only at whole units, counted in those.
fn least_in_each_unit(capacities: &[(Ticks, Amount)], unit: Ticks) -> Vec<(Ticks, Amount)> {
    let cells = capacities[1..].iter().map(|it| it.0.div_euclid(unit));
    let mut cells = Vec::from_iter(cells.flat_map(|cell| [cell, cell + 1]));
    cells.sort_unstable();
    let least = |cell: Ticks| {
        let first = capacities.partition_point(|it| it.0 <= cell * unit) - 1;
        let within = capacities[first..]
            .iter()
            .take_while(|it| it.0 < (cell + 1) * unit);
        (cell, within.map(|it| it.1).fold(FOREVER, Amount::min))
    };
    let mut steps = Vec::from_iter(
        [capacities[0]]
            .into_iter()
            .chain(cells.into_iter().map(least)),
    );
    steps.dedup_by_key(|it| it.1);
    steps
}
