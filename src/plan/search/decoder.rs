//! Turns an activity list into a schedule: serial schedule generation, and then forward-backward
//! improvement, which pushes all tasks to the end and back again to close gaps.

use std::cmp::Reverse;

use super::construction::waits_to_be_needed;
use super::insertion::Inserter;
use super::workers::Workers;
use crate::plan::constraint::Constraint;
use crate::plan::costs;
use crate::plan::objective::Score;
use crate::plan::problem::Problem;
use crate::plan::room::Extent;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;
use crate::plan::supply;
use crate::plan::time::{FOREVER, Ticks};

/// Pushing a task looks at all that it could pass, which is too slow for more than this.
const MOST_PUSHED: usize = 2000;

pub(super) trait Decoder {
    /// `list` has every task after those that it has to follow, and is left in the order of time.
    /// `None` if time ran out.
    fn decode(&mut self, list: &mut Vec<u32>, workers: &Workers) -> Option<Score>;

    /// The work of all its schedules, in about the time of a search for room.
    fn work(&self) -> u64;

    /// A slot of the last schedule.
    fn slot(&self, task: usize) -> Option<Slot>;
}

/// The decoder for any problem.
pub(super) struct SerialDecoder<'p> {
    schedule: Schedule<'p>,
    inserter: Inserter,
    /// If it is not, every task fits in any order, and none need wait to be needed.
    is_tight: bool,
}

impl<'p> SerialDecoder<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        Self {
            schedule: Schedule::new(problem),
            inserter: Inserter::new(problem),
            is_tight: problem.is_tight(),
        }
    }
}

impl Decoder for SerialDecoder<'_> {
    fn decode(&mut self, list: &mut Vec<u32>, workers: &Workers) -> Option<Score> {
        let Self {
            schedule,
            inserter,
            is_tight,
        } = self;
        schedule.clear();
        let problem = schedule.problem();
        // A task that a soft rule held up may fit once the others are placed.
        for pass in 0..2 {
            inserter.reset();
            let mut has_skipped = false;
            for batch in list.chunks(256) {
                workers.in_time()?;
                for task in batch.iter().map(|&task| task as usize) {
                    match pass == 0 && *is_tight && waits_to_be_needed(problem, task) {
                        true => has_skipped = true,
                        false => inserter.insert(schedule, task),
                    }
                }
            }
            if !has_skipped && !problem.constraints.may_be_violated() {
                break;
            }
        }
        supply::keep_in_range(schedule);
        costs::drop_losses(schedule);
        if list.len() <= MOST_PUSHED {
            let finish = schedule.finish();
            inserter.work += list.len() as u64 + 6 * schedule.tally().placed as u64;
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
            let needed = problem.needed_predecessors(task as usize);
            let ready = needed.map(|it| times[it]).max().unwrap_or(0);
            times[task as usize] = schedule.slot(task as usize).map_or(ready, |s| s.run.from);
        }
        list.sort_by_key(|&task| times[task as usize]);
        let valid = schedule.is_feasible();
        Some(if valid {
            schedule.score()
        } else {
            Score::WORST
        })
    }

    fn work(&self) -> u64 {
        self.inserter.work
    }

    fn slot(&self, task: usize) -> Option<Slot> {
        self.schedule.slot(task)
    }
}

/// Unplaced tasks come last, as their successors are unplaced too.
fn time(schedule: &Schedule, task: u32, edge: impl Fn(Slot) -> Ticks) -> Ticks {
    schedule.slot(task as usize).map_or(Ticks::MAX, edge)
}

/// Moves tasks earlier where nothing else has to change for that, unless they are too many.
pub(super) fn close_gaps(schedule: &mut Schedule) {
    if schedule.slots().len() <= MOST_PUSHED {
        let mut list: Vec<u32> = (0..schedule.slots().len() as u32).collect();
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
    // The first opening is of no use if a store does not allow it.
    let problem = schedule.problem();
    let has_changes = problem.uses_stores(task);
    let within_stores = has_changes.then(|| schedule.narrow(task, limits, Some(FOREVER)));
    let limits = within_stores.flatten().unwrap_or(limits);
    schedule
        .room()
        .openings(task, old.mode, limits, extent, |opening| {
            let fits = (opening.shortest..=opening.longest).contains(&length);
            if fits {
                new = finish.map_or(opening.earliest(length), |_| opening.latest(length));
            }
            finish.is_some() || !fits
        });
    let loses = problem.has_preferences() && problem.worth(task, new) < problem.worth(task, old);
    schedule.move_if_harmless(task, old, if loses { old } else { new });
}

#[test]
fn a_task_that_a_store_holds_back_moves_as_early_as_the_store_allows() {
    use crate::plan::{compile::Compiled, time::Span};

    let text = "store yard capacity 5\n task ship duration 10\n change ship yard 5 at end
        task train duration 3\n change train yard -5 at start";
    let problem = Compiled::from_text(text).problem;
    let slot = |mode, from, to| {
        Some(Slot {
            mode,
            run: Span::new(from, to),
        })
    };
    let mut schedule = Schedule::with(&problem, &[slot(0, 0, 10), slot(1, 900, 903)]);
    close_gaps(&mut schedule);
    assert_eq!(schedule.slot(1), slot(1, 10, 13));
}
