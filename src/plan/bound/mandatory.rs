//! How many mandatory tasks must be left out, though each would fit by itself: because their lags
//! and windows contradict each other, or a resource or a store cannot serve them all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::flow::Supplies;
use super::{Bounds, Load, Prospect, disjoint_sum};
use crate::plan::network;
use crate::plan::problem::Problem;
use crate::plan::propagation::Propagation;
use crate::plan::time::{FOREVER, Profile, Span, Ticks};

/// An overloaded stretch of time is sought among this many tasks that are due before its end.
const LOOK_BACK: usize = 32;

/// At least so many of these tasks are left out.
type Loss = (usize, Vec<usize>);

pub(super) fn certain_loss(problem: &Problem, bounds: &Bounds) -> usize {
    let counts =
        |task: usize| problem.tasks[task].reward.mandatory && bounds.prospects[task].is_ok();
    let mut wanted = Vec::from_iter((0..problem.tasks.len()).map(counts));
    let mut losses = shortages(problem, bounds, &wanted);
    for (supply, mut demands) in Supplies::of(problem).demands(problem, bounds) {
        demands.retain(|it| wanted[it.0]);
        let late = fewest_late(demands.iter().map(|it| (it.1, supply)));
        losses.push((late, demands.into_iter().map(|it| it.0).collect()));
    }
    for (profile, mut loads) in problem.resources().iter().zip(bounds.loads(problem)) {
        loads.retain(|(load, _)| wanted[load.task]);
        losses.extend(overloads(profile, &loads));
    }
    if problem.constraints.temporal.can_hold_back() {
        let cycles = network::cycles(problem, &wanted);
        losses.extend(cycles.into_iter().map(|tasks| (1, tasks)));
    }
    problem.add_ancestors(&mut wanted);
    let contradictions = Propagation::of(problem, &wanted, FOREVER).contradictions;
    losses.extend(contradictions.into_iter().map(|tasks| (1, tasks)));
    losses.retain(|loss| loss.0 > 0);
    losses.sort_by_key(|(count, tasks)| (Reverse(*count), tasks.len()));
    disjoint_sum(problem, losses.iter())
}

/// The fewest of some demands that have to go (Moore and Hodgson, 1968). Each is a size, and the
/// supply up to its deadline. They come in the order of those.
fn fewest_late(demands: impl Iterator<Item = (i128, i128)>) -> usize {
    let (mut kept, mut total, mut late) = (BinaryHeap::new(), 0_i128, 0);
    for (size, supply) in demands {
        kept.push(size);
        total = total.saturating_add(size);
        if total > supply {
            total -= kept.pop().unwrap_or(0);
            late += 1;
        }
    }
    late
}

/// A change to a store, or work for a resource. For that, time is measured by how much the resource
/// can do up to then.
#[derive(Clone, Copy)]
struct Job {
    task: usize,
    release: i128,
    deadline: i128,
    size: i128,
}

/// By amount times time, and for tasks too large to overlap by time alone.
fn overloads(profile: &Profile, loads: &[(Load, Prospect)]) -> Vec<Loss> {
    let capacity = profile
        .steps_from(0)
        .map(|step| step.value)
        .max()
        .unwrap_or(0);
    let mut losses = Vec::new();
    for is_serial in [false, true].into_iter().filter(|_| loads.len() > 1) {
        let rate = |amount: i64| i128::from(amount.clamp(0, if is_serial { 1 } else { i64::MAX }));
        let mut total = 0;
        let pieces = Vec::from_iter(profile.pieces(Span::ALWAYS).map(|(piece, free)| {
            let before = total;
            total += rate(free) * i128::from(piece.length());
            (piece.from, before, rate(free))
        }));
        let supply = |time: Ticks| {
            let (from, before, rate) = pieces[pieces.partition_point(|it| it.0 <= time).max(1) - 1];
            before + rate * i128::from((time - from).max(0))
        };
        let counted = loads
            .iter()
            .filter(|(load, _)| !is_serial || 2 * load.amount > capacity);
        let mut jobs = Vec::from_iter(counted.map(|(load, prospect)| Job {
            task: load.task,
            release: supply(load.hull(prospect).from),
            deadline: supply(load.hull(prospect).to),
            size: rate(load.amount) * i128::from(load.held),
        }));
        jobs.sort_unstable_by_key(|job| (job.deadline, job.task));
        losses.push(loss_among(&jobs));
        // Each deadline in turn may close an overloaded stretch. The next is sought among later jobs.
        let (mut unblamed, mut past) = (0, 0);
        for due_together in jobs.chunk_by(|a, b| a.deadline == b.deadline) {
            let first = unblamed.max(usize::saturating_sub(past, LOOK_BACK));
            past += due_together.len();
            if let Some(loss) = overloaded_stretch(&jobs[first..past]) {
                losses.push(loss);
                unblamed = past;
            }
        }
    }
    losses
}

/// As if `jobs`, which are in the order of their deadlines, were all released with the first.
fn loss_among(jobs: &[Job]) -> Loss {
    let release = jobs.iter().map(|job| job.release).min().unwrap_or(0);
    let late = fewest_late(jobs.iter().map(|job| (job.size, job.deadline - release)));
    (late, jobs.iter().map(|job| job.task).collect())
}

/// The loss in the stretch up to the last deadline that is most overloaded, if any is.
fn overloaded_stretch(jobs: &[Job]) -> Option<Loss> {
    let (deadline, mut latest_first, mut total) = (jobs.last()?.deadline, jobs.to_vec(), 0_i128);
    latest_first.sort_unstable_by_key(|job| Reverse(job.release));
    let excesses = latest_first.iter().map(|job| {
        total = total.saturating_add(job.size);
        (total - (deadline - job.release), job.release)
    });
    let (_, release) = excesses.max().filter(|&(excess, _)| excess > 0)?;
    Some(loss_among(&Vec::from_iter(
        jobs.iter().copied().filter(|job| job.release >= release),
    )))
}

/// For each store and each limit: the wanted tasks' changes toward it as late as they can come,
/// against all changes away from it as early as they can.
fn shortages(problem: &Problem, bounds: &Bounds, wanted: &[bool]) -> Vec<Loss> {
    // By store, and by whether they fill it.
    let mut changes = vec![[Vec::new(), Vec::new()]; problem.stores().len()];
    for (task, prospect) in bounds.prospects.iter().enumerate() {
        for (change, prospect) in problem.changes(task).iter().zip(prospect.iter().cycle()) {
            for fills in [false, true] {
                let amounts = [change.at_start, change.at_end]
                    .into_iter()
                    .filter(|&it| (it > 0) == fills);
                let size: i128 = amounts.map(|it| i128::from(it).abs()).sum();
                let (release, deadline) = (prospect.first_start.into(), prospect.ends.to.into());
                let entry = Job {
                    task,
                    release,
                    deadline,
                    size,
                };
                changes[change.store][usize::from(fills)].extend((size > 0).then_some(entry));
            }
        }
    }
    let mut losses = Vec::new();
    for (store, [drains, fills]) in problem.stores().iter().zip(&changes) {
        let levels = store.extremes_from(0);
        for (toward, away, room) in [
            (drains, fills, levels.high),
            (fills, drains, store.capacity - levels.low),
        ] {
            let mut demands = Vec::from_iter(toward.iter().filter(|it| wanted[it.task]));
            let mut supplies = Vec::from_iter(away.iter());
            demands.sort_unstable_by_key(|it| it.deadline);
            supplies.sort_unstable_by_key(|it| Reverse(it.release));
            let mut supply = i128::from(room.max(0));
            let late = fewest_late(demands.iter().map(|demand| {
                while let Some(more) = supplies.pop_if(|it| it.release <= demand.deadline) {
                    supply += more.size;
                }
                (demand.size, supply)
            }));
            losses.push((late, demands.into_iter().map(|it| it.task).collect()));
        }
    }
    losses
}
