//! The first half of a move: force a task into a slot, and lift whatever is in its way.

use super::neighbourhood::Neighbourhood;
use crate::plan::constraint::{Constraint, Need};
use crate::plan::room::Room;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{DAWN, FOREVER, Span, Ticks};

/// One move forces no more tasks than this: its target, and those linked to it.
const MOST_FORCED: usize = 4;
/// From one resource, at most this many tasks are lifted that are only nearby.
const MOST_BYSTANDERS: usize = 4;
/// The chance of that for each.
const BYSTANDERS_LIFTED: f64 = 0.7;
/// A move that strands so many tasks is given up.
const MOST_CHANGES: usize = 64;
/// A forced task takes the least crowded of up to this many random slots.
const MOST_AIMS: usize = 3;
/// The share of those that fit between its predecessors and successors as they lie.
const AIMS_WITHIN_LINKS: f64 = 0.7;
/// The share of moves that only reshuffle a task's surroundings, and that lift bystanders.
const LOCAL_MOVES: f64 = 0.15;
const WIDE_MOVES: f64 = 0.15;

impl Neighbourhood<'_> {
    /// `None` if the move has failed.
    pub(super) fn ruin(&mut self) -> Option<()> {
        let problem = self.problem;
        let target = self.target();
        if let Some(slot) = self.lift(target)
            && self.rng.chance(LOCAL_MOVES)
        {
            self.clear(slot, true);
            return Some(());
        }
        self.forced.clear();
        self.forced.push(target);
        for turn in 0..MOST_FORCED {
            let Some(&task) = self.forced.get(turn) else {
                break;
            };
            if self.slot(task).is_some() {
                continue;
            }
            self.force(task)?;
            for link in problem.predecessors(task) {
                if self.slot(link.task).is_none() && (link.is_required || self.rng.chance(0.5)) {
                    self.forced.push(link.task);
                }
            }
            for link in problem.successors(task) {
                if self.slot(link.task).is_none() && self.rng.chance(0.5) {
                    self.forced.push(link.task);
                }
            }
        }
        Some(())
    }

    /// Any task, but more likely one that is unplaced or late.
    fn target(&mut self) -> usize {
        let count = self.problem.tasks.len();
        let task = self.rng.below(count);
        match self.slot(task) {
            Some(slot) if slot.run.to <= self.candidate.prices.due => self.rng.below(count),
            _ => task,
        }
    }

    fn force(&mut self, task: usize) -> Option<()> {
        let problem = self.problem;
        let aim = self.least_crowded_aim(task)?;
        let widely = self.rng.chance(WIDE_MOVES);
        self.clear(aim, widely);
        let mut in_the_way = std::mem::take(&mut self.in_the_way);
        let schedule = &self.candidate.schedule;
        let (temporal, slots) = (&problem.constraints.temporal, schedule.slots());
        temporal.conflicts(&(), slots, task, Some(aim), &mut |it| in_the_way.push(it));
        let lanes = &schedule.states().sequence;
        (problem.constraints.sequence)
            .conflicts(lanes, slots, task, Some(aim), &mut |it| in_the_way.push(it));
        in_the_way.drain(..).for_each(|it| _ = self.lift(it));
        self.in_the_way = in_the_way;
        // Mostly it slides until it touches something, which leaves the room in one piece.
        let mut limits = self.candidate.schedule.beside_placed(task);
        if self.exact {
            limits = limits.within(aim.run);
        }
        let slot = self.best_fit(task, aim.mode..aim.mode + 1, limits.touching(aim.run))?;
        self.candidate.set(task, Some(slot));
        Some(())
    }

    fn least_crowded_aim(&mut self, task: usize) -> Option<Slot> {
        let mut best = self.aim(task)?;
        for _ in 0..self.rng.below(MOST_AIMS) {
            let aim = self.aim(task);
            best = (aim.filter(|&aim| self.crowding(aim) < self.crowding(best))).unwrap_or(best);
        }
        Some(best)
    }

    /// A random slot that a task could have if it had the resources to itself.
    fn aim(&mut self, task: usize) -> Option<Slot> {
        let modes = self.problem.modes_of(task);
        if modes.is_empty() {
            return None;
        }
        let mode = modes.start + self.rng.below(modes.len());
        let shape = self.problem.modes[mode];
        let length = match self.rng.chance(0.5) {
            _ if self.exact => self.rng.within(Span::new(shape.shortest, shape.longest)),
            true => shape.shortest,
            false => shape.longest,
        };
        let mut limits = match self.rng.chance(AIMS_WITHIN_LINKS) {
            true => self.candidate.schedule.beside_placed(task),
            false => Limits::NONE,
        };
        let window = *self.rng.pick(&self.problem.windows[mode])?;
        limits = limits.starting_from(window.from);
        let (first, end) = (limits.starts.from, window.to.min(limits.ends.to));
        let last = (end - length).min(limits.starts.to).min(self.horizon);
        // Drawing from beyond both ends makes those likelier.
        let overhang = (last - first).max(0) / 4;
        let drawn = self
            .rng
            .within(Span::new(first - overhang, last + overhang));
        self.work += 1;
        let from = |start: Ticks| {
            Room::empty(self.problem).first_opening(task, mode, limits.starting_from(start))
        };
        let opening = from(drawn.min(last)).or_else(|| from(first))?;
        Some(opening.earliest(length.clamp(opening.shortest, opening.longest)))
    }

    /// Lifts enough tasks to make room for a slot, and if `widely`, some of their neighbours.
    fn clear(&mut self, slot: Slot, widely: bool) {
        let typical = self.typical_length as f64;
        let [before, after] =
            [(); 2].map(|()| (f64::from(widely) * self.rng.unit() * typical) as Ticks);
        for need in self.problem.needs(slot.mode) {
            let hold = need.hold(slot.run);
            let around = Span::new(hold.from - before, hold.to + after);
            let mut bystanders = if widely { MOST_BYSTANDERS } else { 0 };
            if bystanders == 0 && self.has_room(need, hold) {
                continue;
            }
            self.holders.clear();
            for claim in self.claims.on(need.resource, around) {
                let held = self.slot(claim.task).filter(|s| s.mode == claim.mode);
                let held = held.map(|slot| claim.hold(slot.run));
                if let Some(held) = held.filter(|held| held.overlaps(around)) {
                    self.holders.push((claim.task, held));
                }
            }
            while !self.holders.is_empty() {
                let drawn = self.rng.below(self.holders.len());
                let (task, held) = self.holders.swap_remove(drawn);
                if held.overlaps(hold) && !self.has_room(need, held.and(hold)) {
                    self.lift(task);
                } else if bystanders > 0 && self.rng.chance(BYSTANDERS_LIFTED) {
                    bystanders -= 1;
                    self.lift(task);
                }
            }
        }
    }

    /// The share of a slot's holds for which there is no room.
    fn crowding(&self, slot: Slot) -> f64 {
        let lack = |need: &Need| {
            let profile = &self.candidate.schedule.states().cumulative.free[need.resource];
            profile.shortage(need.level, need.hold(slot.run)) as f64
        };
        let lack: f64 = self.problem.needs(slot.mode).iter().map(lack).sum();
        lack / (slot.run.length() + 1) as f64
    }

    fn has_room(&self, need: &Need, span: Span) -> bool {
        self.candidate
            .schedule
            .states()
            .cumulative
            .has_room(need, span)
    }

    /// Lifts the tasks whose predecessors have gone. `None` if one has to stay.
    pub(super) fn drop_stranded(&mut self) -> Option<()> {
        let (problem, mut place) = (self.problem, 0);
        while let Some(&(task, _)) = self.candidate.journal.get(place) {
            place += 1;
            if self.slot(task).is_some() {
                if self.candidate.schedule.after_predecessors(task).is_none() {
                    self.lift(task);
                }
            } else if problem.tasks[task].is_needed || place > MOST_CHANGES {
                return None;
            } else {
                for link in problem.successors(task).iter().filter(|it| it.is_required) {
                    self.lift(link.task);
                }
            }
        }
        Some(())
    }

    /// Lifts one of the last tasks that pushed a store toward its first breach, if there is any.
    pub(super) fn relieve_store(&mut self) -> Option<()> {
        let (states, flow) = (
            self.candidate.schedule.states(),
            &self.problem.constraints.flow,
        );
        let (mut culprit, typical, rng) = ((FOREVER, None), self.typical_length, &mut self.rng);
        let mut weigh = |task: usize, age: Ticks| {
            if age >= 0 {
                culprit = culprit.min((((age + typical) as f64 * rng.unit()) as Ticks, Some(task)));
            }
        };
        let placed = |task: usize| self.candidate.schedule.slot(task);
        if let Some(breach) = states.reservoir.first_breach(DAWN) {
            for &(task, change) in &self.claims.changes[breach.store] {
                let edges = placed(task)
                    .into_iter()
                    .flat_map(|slot| change.edges(slot.run));
                let toward =
                    edges.filter(|&(_, amount)| amount != 0 && (amount > 0) == breach.overflows());
                toward.for_each(|(time, _)| weigh(task, breach.time - time));
            }
        } else {
            let (store, stray) = flow.first_stray(&states.flow, DAWN)?;
            for &task in &self.claims.flows[store] {
                let shifts = placed(task)
                    .into_iter()
                    .flat_map(|slot| flow.shifts(task, slot));
                let toward = shifts.filter(|it| (it.store, it.fills) == (store, stray.overflows));
                toward.for_each(|it| weigh(task, stray.worst_time - it.time));
            }
        }
        self.work += 1;
        self.lift(culprit.1?).map(drop)
    }
}
