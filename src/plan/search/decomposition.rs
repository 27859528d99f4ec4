//! Time-window decomposition: cuts a schedule into pieces that can be searched at once, each
//! unaware of the others.
//!
//! Pieces share no instant of any resource, leave the stores as they found them, and have no
//! precedence between their free tasks. Tasks across a cut stay where they are.

use super::rng::Rng;
use crate::plan::bound::Bounds;
use crate::plan::constraint::{Constraint, Constraints, Zone};
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::time::{FOREVER, Span, Ticks};

/// About this many tasks make a share.
pub(super) const SHARE: usize = 100;
/// Moves slow down as a piece grows, so a larger one frees only this many of its tasks.
const LARGEST_PIECE: usize = 4 * SHARE;

pub(super) struct Piece {
    pub zone: Zone,
    /// The free tasks, rising.
    pub tasks: Vec<usize>,
    /// The budgets of which it may spend all that is left.
    pub budgets: Vec<usize>,
}

impl Piece {
    /// Keeps two runs of tasks, since neighbours in a file tend to be related.
    fn trim(&mut self, rng: &mut Rng) {
        if self.tasks.len() > LARGEST_PIECE {
            let (count, half) = (self.tasks.len(), LARGEST_PIECE / 2);
            self.tasks.rotate_left(rng.below(count));
            self.tasks
                .drain(half..half + rng.below(count - LARGEST_PIECE));
            self.tasks.truncate(LARGEST_PIECE);
            self.tasks.sort_unstable();
        }
    }
}

/// Shares of about equal size. The cuts begin at a random offset, so one share has both the
/// first piece and the last. There are fewer than `wanted` if too many tasks would be cut.
pub(super) fn shares(
    schedule: &Schedule,
    bounds: &Bounds,
    wanted: usize,
    rng: &mut Rng,
) -> Vec<Vec<Piece>> {
    let possible = (0..schedule.slots().len()).filter(|&task| bounds.prospects[task].is_ok());
    let mut count = wanted;
    if count > 1 {
        let finish = schedule.finish();
        let place = |task| (task, extent(schedule, task, finish, rng));
        let extents: Vec<(usize, Span)> = possible.clone().map(place).collect();
        let mut times: Vec<Ticks> = extents.iter().map(|(_, span)| span.from).collect();
        times.sort_unstable();
        while count > 1 && count <= times.len() {
            let offset = rng.below(times.len() / count);
            let cuts = (0..count).map(|cut| times[offset + cut * times.len() / count]);
            let mut pieces = pieces(schedule, &extents, &cuts.collect::<Vec<_>>());
            let sizes = pieces.iter().map(|piece| piece.tasks.len());
            if 2 * sizes.sum::<usize>() >= times.len() {
                pieces.iter_mut().for_each(|piece| piece.trim(rng));
                share_out_budgets(schedule, &mut pieces, rng);
                let last = pieces.pop();
                let mut shares: Vec<_> = pieces.into_iter().map(|piece| vec![piece]).collect();
                shares[0].extend(last);
                return shares;
            }
            count /= 2;
        }
    }
    let (zone, tasks) = (Zone::ALWAYS, possible.collect());
    let mut whole = Piece {
        zone,
        tasks,
        budgets: Vec::new(),
    };
    whole.trim(rng);
    vec![vec![whole]]
}

/// Whether pieces have to be searched one after another. A change of state or a slew may cross any cut,
/// and a level that flows is seldom left exactly as it was found.
pub(super) fn take_turns(problem: &Problem) -> bool {
    problem.constraints.sequence.may_be_violated() || problem.constraints.flow.may_be_violated()
}

/// The time that a task takes up with all its holds, or an instant at which it might be placed.
fn extent(schedule: &Schedule, task: usize, finish: Ticks, rng: &mut Rng) -> Span {
    let problem = schedule.problem();
    if let Some(slot) = schedule.slot(task) {
        let holds = problem.needs(slot.mode).iter().map(|n| n.hold(slot.run));
        let visits = problem.constraints.sequence.visits(slot.mode).iter();
        return holds
            .chain(visits.map(|it| it.hold(slot.run)))
            .fold(slot.run, Span::hull);
    }
    let modes = problem.modes_of(task);
    let windows = &problem.windows[modes.start + rng.below(modes.len())];
    let window = rng
        .pick(windows)
        .copied()
        .unwrap_or(problem.window_hull(task));
    let time = rng.within(window.and(Span::new(0, finish)));
    Span::new(time, time)
}

fn pieces(schedule: &Schedule, extents: &[(usize, Span)], cuts: &[Ticks]) -> Vec<Piece> {
    let problem = schedule.problem();
    // A new rule has to say here why pieces cannot break it between them.
    let Constraints {
        cumulative: _, // Each extent holds its task's setups and teardowns.
        reservoir: _,  // Each zone balances the stores.
        temporal,
        sequence: _, // With either of these, pieces take turns.
        flow: _,
    } = &problem.constraints;
    let ends = cuts.iter().map(|cut| cut - 1).chain([FOREVER]);
    let piece = |(&from, to): (&Ticks, Ticks)| Piece {
        zone: Zone {
            span: Span::new(from, to),
            holds_setups: true,
            balances_stores: !take_turns(problem),
        },
        tasks: Vec::new(),
        budgets: Vec::new(),
    };
    let mut pieces: Vec<Piece> = [0].iter().chain(cuts).zip(ends).map(piece).collect();
    let mut homes = vec![None; problem.tasks.len()];
    for &(task, extent) in extents {
        let home = cuts.partition_point(|&cut| cut <= extent.from);
        let mut links = (temporal.predecessors[task].iter()).chain(&temporal.successors[task]);
        let apart = links.any(|link| homes[link.task].is_some_and(|other| other != home));
        if extent.from >= 0 && extent.to <= pieces[home].zone.span.to && !apart {
            homes[task] = Some(home);
            pieces[home].tasks.push(task);
        }
    }
    pieces
}

/// Gives what is left of each budget to the piece of one of the tasks that draw on it.
fn share_out_budgets(schedule: &Schedule, pieces: &mut [Piece], rng: &mut Rng) {
    let problem = schedule.problem();
    // By store: how many of its tasks have been seen, and the piece of one of them.
    let mut owners = vec![(0, 0); problem.stores().len()];
    for (place, piece) in pieces.iter().enumerate() {
        for change in piece.tasks.iter().flat_map(|&task| problem.changes(task)) {
            let (seen, owner) = &mut owners[change.store];
            if problem.constraints.reservoir.is_budget(change.store) {
                *seen += 1;
                if rng.below(*seen) == 0 {
                    *owner = place;
                }
            }
        }
    }
    for (store, (_, owner)) in owners.into_iter().enumerate().filter(|(_, it)| it.0 > 0) {
        pieces[owner].budgets.push(store);
    }
}
