//! What could be on the routes: a *stop* for each window of each mode, and the times between stops.

use std::ops::Range;

use crate::plan::bound::Bounds;
use crate::plan::constraint::{Constraints, Lane, LaneKind, Occupant, Position, Travel};
use crate::plan::problem::Problem;
use crate::plan::room::Extent;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Intervals, Span, Ticks};

/// A task has no more stops than this in each mode.
const MOST_STOPS: usize = 256;
/// On a time step, the positions of a stop are worked out beforehand if it has no more steps than this,
/// as long as all stops have no more than so many.
const MOST_STEPS: Ticks = 512;
const MOST_SAMPLES: usize = 1 << 22;
const UNSAMPLED: u32 = u32::MAX;

/// One window of one mode. Its times are those of the hold, with setup and teardown.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub starts: Span,
    pub length: Ticks,
    /// What it earns, less `late` for each tick by which it starts after `due`.
    pub price: f64,
    late: f64,
    due: Ticks,
    setup: Ticks,
    pub task: u32,
    pub route: u32,
    mode: u32,
    /// Where its positions begin among the samples, one for each time step from its first start.
    samples: u32,
    /// Its holds in its resource's lanes of states and of positions.
    state: Option<Occupant>,
    track: Option<Occupant>,
}

impl Stop {
    #[inline]
    pub fn price_at(&self, start: Ticks) -> f64 {
        self.price - self.late * (start - self.due).max(0) as f64
    }
}

/// What the stops of one resource have in common.
#[derive(Default)]
struct Way<'p> {
    states: Option<&'p Lane>,
    travel: Option<&'p Travel>,
    /// For each number of time steps, the square of the farthest that it can go in them.
    reach: Vec<f64>,
}

pub(super) struct Network<'p> {
    problem: &'p Problem,
    pub stops: Vec<Stop>,
    /// By task.
    pub stops_of: Vec<Range<u32>>,
    /// By route, which is a resource.
    pub windows: Vec<Intervals<u32>>,
    ways: Vec<Way<'p>>,
    samples: Vec<Position>,
    /// The mean price of a task, but for what being mandatory adds; and the mean loss for ending a typical
    /// run later.
    pub mean_price: f64,
    pub mean_delay: f64,
}

/// Each of a mode's holds, as its resource, setup and teardown.
fn holds(problem: &Problem, mode: usize) -> impl Iterator<Item = (usize, Ticks, Ticks)> {
    // Every rule is named here, so that a new one cannot be passed over.
    let Constraints {
        cumulative,
        reservoir: _, // The schedule judges these two.
        flow: _,
        temporal: _, // A task that has links stays where it is.
        sequence,
    } = &problem.constraints;
    let visits = sequence
        .visits(mode)
        .iter()
        .map(|it| (sequence.lanes()[it.lane].resource, it.setup, it.teardown));
    visits.chain(
        cumulative.needs[mode]
            .iter()
            .map(|it| (it.resource, it.setup, it.teardown)),
    )
}

/// By task, whether each of its modes is a fixed time on one resource, which it has to itself, and
/// whether it loses nothing by being early.
pub(super) fn routed(problem: &Problem, bounds: &Bounds) -> Vec<bool> {
    let sequence = &problem.constraints.sequence;
    let capacities = Vec::from_iter(
        problem
            .resources()
            .iter()
            .map(|it| it.steps_from(0).map(|it| it.value).max()),
    );
    let is_plain = |mode: usize| {
        let (shape, own) = (problem.modes[mode], holds(problem, mode).next());
        let moves = sequence
            .visits(mode)
            .iter()
            .any(|it| matches!(sequence.lanes()[it.lane].kind, LaneKind::Motion(_)));
        shape.shortest == shape.longest
            && holds(problem, mode).all(|it| Some(it) == own)
            && (moves
                || problem
                    .needs(mode)
                    .iter()
                    .any(|it| Some(it.level.saturating_mul(2)) > capacities[it.resource]))
            && problem.preferences.get(mode).is_none_or(|it| it.early == 0)
    };
    let is_routed = |task: usize| {
        bounds.wanted(problem, task).is_some()
            && !problem.tasks[task].is_needed
            && problem.links(task).next().is_none()
            && problem.modes_of(task).all(is_plain)
    };
    (0..problem.tasks.len()).map(is_routed).collect()
}

impl<'p> Network<'p> {
    /// `rest` has just the tasks that stay where they are.
    pub fn new(rest: &Schedule<'p>, is_routed: &[bool]) -> Self {
        let problem = rest.problem();
        let routed = || (0..is_routed.len()).filter(|&it| is_routed[it]);
        let (count, length) = (routed().count() as f64, problem.typical_length() as f64);
        let total: f64 = routed()
            .map(|it| problem.tasks[it].reward.price(0.0).full.abs())
            .sum();
        let preference = |task: usize| problem.preferences.get(problem.modes_of(task).start);
        let delay = length
            * routed()
                .filter_map(preference)
                .map(|it| it.late as f64)
                .sum::<f64>();
        let mut network = Self {
            problem,
            stops: Vec::new(),
            stops_of: vec![0..0; is_routed.len()],
            windows: Vec::new(),
            ways: problem.resources().iter().map(|_| Way::default()).collect(),
            samples: Vec::new(),
            mean_price: total / count,
            mean_delay: delay / count,
        };
        for task in routed() {
            let first = network.stops.len() as u32;
            problem.modes_of(task).for_each(|mode| {
                network.add_stops(rest, task, mode, 2.0 * (total + delay * 4.0 * count))
            });
            network.stops_of[task] = first..network.stops.len() as u32;
        }
        let mut windows = vec![Vec::new(); network.ways.len()];
        for (index, stop) in (0..).zip(&network.stops) {
            // A stop of no length, too, has to overlap something.
            windows[stop.route as usize].push((
                Span::new(stop.starts.from, stop.starts.to + stop.length + 1),
                index,
            ));
        }
        windows.iter_mut().for_each(|it| it.sort_unstable());
        network.windows = windows.into_iter().map(Intervals::fixed).collect();
        network
    }

    fn add_stops(&mut self, rest: &Schedule<'p>, task: usize, mode: usize, mandatory: f64) {
        let (problem, sequence) = (self.problem, &self.problem.constraints.sequence);
        let (visits, length, step) = (
            sequence.visits(mode),
            problem.modes[mode].longest,
            problem.step,
        );
        let (route, setup, teardown) = holds(problem, mode)
            .next()
            .expect("a mode on a route has a hold");
        let (reward, preference) = (
            &problem.tasks[task].reward,
            problem.preferences.get(mode).copied().unwrap_or_default(),
        );
        let on_time = Slot {
            mode,
            run: Span::new(preference.due - length, preference.due),
        };
        let mut stop = Stop {
            starts: Span::ALWAYS,
            length: setup + length + teardown,
            price: reward.price(mandatory).full - problem.loss(task, on_time),
            late: preference.late as f64,
            due: on_time.run.from - setup,
            setup,
            task: task as u32,
            route: route as u32,
            mode: mode as u32,
            samples: UNSAMPLED,
            state: None,
            track: None,
        };
        let way = &mut self.ways[route];
        for visit in visits {
            match &sequence.lanes()[visit.lane] {
                Lane {
                    kind: LaneKind::Motion(travel),
                    ..
                } => (way.travel, stop.track) = (Some(travel), Some(visit.occupant)),
                lane => (way.states, stop.state) = (Some(lane), Some(visit.occupant)),
            }
        }
        let is_on_step = step > 1 && setup % step == 0 && teardown % step == 0;
        let sampled = way
            .travel
            .zip(stop.track)
            .filter(|it| is_on_step && it.0.longest() / step < 8 * MOST_STEPS);
        if let Some((travel, _)) = sampled.filter(|_| way.reach.is_empty()) {
            way.reach = (0..=travel.longest() / step + 1)
                .map(|steps| travel.squared_reach(steps * step))
                .collect();
        }
        let most = self.stops.len() + MOST_STOPS;
        rest.room()
            .openings(task, mode, Limits::NONE, Extent::Whole, |opening| {
                let starts = opening.starts(length);
                stop.starts = Span::new(starts.from - setup, starts.to.min(FOREVER / 2) - setup);
                let steps = (stop.starts.length() + stop.length) / step;
                stop.samples = UNSAMPLED;
                if let Some((travel, track)) =
                    sampled.filter(|_| steps < MOST_STEPS && self.samples.len() < MOST_SAMPLES)
                {
                    stop.samples = self.samples.len() as u32;
                    (self.samples).extend(
                        (0..=steps)
                            .map(|it| travel.point(track.what, stop.starts.from + it * step)),
                    );
                }
                self.stops.push(stop);
                self.stops.len() < most
            });
    }

    /// The slot of a stop whose hold begins at `start`.
    pub fn slot(&self, stop: u32, start: Ticks) -> Slot {
        let stop = &self.stops[stop as usize];
        let (mode, start) = (stop.mode as usize, start + stop.setup);
        Slot {
            mode,
            run: Span::new(start, start + self.problem.modes[mode].longest),
        }
    }

    /// The other way round. `None` if no stop has that slot.
    pub fn stop_at(&self, task: usize, slot: Slot) -> Option<(u32, Ticks)> {
        self.stops_of[task].clone().find_map(|index| {
            let stop = &self.stops[index as usize];
            let start = slot.run.from - stop.setup;
            (stop.mode as usize == slot.mode
                && (stop.starts.from..=stop.starts.to).contains(&start))
            .then_some((index, start))
        })
    }

    /// The first start of a stop from `earliest` on, just after another that starts at `start`. All
    /// three are on the time step, but for setups.
    #[inline]
    pub fn next_start(
        &self,
        (last, start): (&Stop, Ticks),
        stop: &Stop,
        earliest: Ticks,
    ) -> Option<Ticks> {
        let (way, end, step) = (
            &self.ways[stop.route as usize],
            start + last.length,
            self.problem.step,
        );
        let mut starts = Span::new(earliest.max(end), stop.starts.to);
        if let (Some(lane), Some(old), Some(new)) = (way.states, last.state, stop.state)
            && !lane.are_alike(old, new)
        {
            starts.from = starts.from.max(end + lane.change((old, end), (new, end)));
        }
        (starts.from <= starts.to).then_some(())?;
        if last.samples == UNSAMPLED || stop.samples == UNSAMPLED {
            return self.next_start_by_search((last, end), stop, starts);
        }
        // Counts of steps are small, and dividing such is the quicker.
        let steps = |ticks: Ticks| ((ticks as f64 + 0.5) / step as f64) as usize;
        let here = self.samples[last.samples as usize + steps(end - last.starts.from)];
        let (first, past) = (
            steps(starts.from - stop.starts.from + step - 1),
            steps(stop.starts.length()) + 1,
        );
        let time = |place: usize| stop.starts.from + place as Ticks * step;
        let reaches = way
            .reach
            .get(steps(time(first) - end)..)
            .unwrap_or_default()
            .iter();
        let samples = self.samples[stop.samples as usize..][..past].get(first..)?;
        let too_far = samples.iter().zip(reaches).take_while(|&(there, &reach)| {
            (0..3)
                .map(|it| (here[it] - there[it]) * (here[it] - there[it]))
                .sum::<f64>()
                > reach
        });
        Some(first + too_far.count())
            .filter(|&place| place < past)
            .map(time)
    }

    fn next_start_by_search(
        &self,
        (last, end): (&Stop, Ticks),
        stop: &Stop,
        mut starts: Span,
    ) -> Option<Ticks> {
        let (travel, step) = (self.ways[stop.route as usize].travel, self.problem.step);
        loop {
            let reached = match (travel, last.track, stop.track) {
                (Some(travel), Some(old), Some(new)) => {
                    travel.starts_after((old.what, end), new.what, starts)?
                }
                _ => starts,
            };
            starts.from = reached.from
                + if step == 1 {
                    0
                } else {
                    (stop.starts.from - reached.from).rem_euclid(step)
                };
            if starts.from <= reached.to {
                return Some(starts.from);
            }
            (starts.from <= starts.to).then_some(())?;
        }
    }
}
