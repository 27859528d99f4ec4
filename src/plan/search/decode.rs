//! Turns a list of tasks into a schedule: each in turn as early as it fits, then all pushed to the
//! end and back again, which closes gaps.

use std::cmp::Reverse;

use super::crew::Crew;
use crate::plan::greedy::Filler;
use crate::plan::problem::{Problem, Score, Slot, Ticks};
use crate::plan::schedule::{Extent, Schedule};

/// Pushing a task looks at all that it could pass, which is too slow for more than this.
const MOST_PUSHED: usize = 2000;

pub(super) trait Decoder {
    /// `list` has every task after its predecessors, and is left in the order of time.
    /// `None` if time ran out.
    fn decode(&mut self, list: &mut Vec<u32>, crew: &Crew) -> Option<Score>;

    /// A slot of the last schedule.
    fn slot(&self, task: usize) -> Option<Slot>;
}

/// The decoder for any problem.
pub(super) struct Serial<'p>(Schedule<'p>);

impl<'p> Serial<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        Self(Schedule::new(problem))
    }
}

impl Decoder for Serial<'_> {
    fn decode(&mut self, list: &mut Vec<u32>, crew: &Crew) -> Option<Score> {
        let schedule = &mut self.0;
        schedule.clear();
        let problem = schedule.problem;
        let mut filler = Filler::default();
        // A task that a store held up may fit once the others are placed.
        for _ in 0..if problem.changes.all().is_empty() {
            1
        } else {
            2
        } {
            for batch in list.chunks(256) {
                crew.in_time()?;
                for &task in batch {
                    filler.place(schedule, task as usize);
                }
            }
        }
        if list.len() <= MOST_PUSHED {
            let finish = schedule.finish();
            list.reverse();
            list.sort_by_key(|&task| Reverse(time(schedule, task, |slot| slot.run.to)));
            for &task in list.iter() {
                push(schedule, task as usize, Some(finish));
            }
            list.reverse();
            push_early(schedule, list);
        }
        // An unplaced task goes where it could have started, so that it gets another chance.
        let mut times = vec![0; list.len()];
        for &task in list.iter() {
            let links = problem.predecessors[task as usize].iter();
            let ready = links.map(|link| times[link.task]).max().unwrap_or(0);
            times[task as usize] = schedule.slots[task as usize].map_or(ready, |s| s.run.from);
        }
        list.sort_by_key(|&task| times[task as usize]);
        let valid = schedule.stores_are_in_range();
        Some(if valid {
            schedule.score()
        } else {
            Score::WORST
        })
    }

    fn slot(&self, task: usize) -> Option<Slot> {
        self.0.slots[task]
    }
}

/// Unplaced tasks come last, as their successors are unplaced too.
fn time(schedule: &Schedule, task: u32, edge: impl Fn(Slot) -> Ticks) -> Ticks {
    schedule.slots[task as usize].map_or(Ticks::MAX, edge)
}

/// Moves tasks earlier where nothing else has to change for that, unless they are too many.
pub(super) fn close_gaps(schedule: &mut Schedule) {
    if schedule.slots.len() <= MOST_PUSHED {
        let mut list: Vec<u32> = (0..schedule.slots.len() as u32).collect();
        push_early(schedule, &mut list);
    }
}

/// Sorts `list` by start, and moves each task in turn as early as the others let it.
fn push_early(schedule: &mut Schedule, list: &mut [u32]) {
    list.sort_by_key(|&task| time(schedule, task, |slot| slot.run.from));
    for &task in list.iter() {
        push(schedule, task as usize, None);
    }
}

/// Moves a placed task as late as it can go up to `finish`, or else as early. It earns no less.
fn push(schedule: &mut Schedule, task: usize, finish: Option<Ticks>) {
    let Some(old) = schedule.set(task, None) else {
        return;
    };
    let (mut new, length) = (old, old.run.length());
    let limits = schedule.beside_placed(task);
    let (limits, extent) = match finish {
        Some(finish) => (
            limits.starting_from(old.run.from).ending_by(finish),
            Extent::Whole,
        ),
        None => (limits.ending_by(old.run.to), Extent::Enough),
    };
    schedule.openings(task, old.mode, limits, extent, |opening| {
        let fits = (opening.shortest..=opening.longest).contains(&length);
        if fits {
            new = finish.map_or(opening.earliest(length), |_| opening.latest(length));
        }
        finish.is_some() || !fits
    });
    schedule.set(task, Some(new));
    if new != old && !schedule.problem.changes[task].is_empty() && !schedule.stores_are_in_range() {
        schedule.set(task, Some(old));
    }
}
