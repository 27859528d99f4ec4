//! Every change that disturbances have made to a task, as numbers, whatever the trace has kept.
//!
//! Only what is new is stored. Replaying the entries on the original plan gives what was there before.
//!
//! If each of N tasks in a chain overruns, there are N²/2 moves, and they take memory in proportion
//! to N. Tasks that move by the same amount are one entry, which names only the first of them. Each
//! of the others is the *follower* of the one before, as in a linked list, and a link is stored only
//! when it differs from the last time that it was used.

mod snapshot;

use std::sync::Arc;

use crate::{
    plan::{Outcome, Placement, Plan},
    scenario::{Decimal, ResourceId, StoreId, TaskId},
};

/// What the host did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    End(TaskId),
    Fail(TaskId),
    Extend(TaskId),
    Drop(TaskId),
    /// The first of the new tasks.
    Add(TaskId),
    Outage(ResourceId),
    Replan,
    Measure(StoreId),
    Amend,
}

/// What became of a task. Checkpoints hold the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    EndedEarly = 0,
    Failed = 1,
    Extended = 2,
    Dropped = 3,
    Added = 4,
    /// It has other times, or another option.
    Moved = 5,
    Placed = 6,
    Unplaced = 7,
    /// The scenario says something new of it.
    Amended = 8,
}

/// One call of the host's.
#[derive(Debug)]
pub(crate) struct Disturbance {
    /// From the epoch.
    pub time: Decimal,
    pub cause: Cause,
    /// The host's own words.
    pub note: Box<str>,
}

/// One change to one task, as a replay gives it.
pub(crate) struct TaskChange<'a> {
    /// That of its disturbance, from 1, among those that changed a task.
    pub number: i64,
    pub disturbance: &'a Disturbance,
    pub task: TaskId,
    pub kind: ChangeKind,
    pub old: Option<Placement>,
    pub new: Option<Placement>,
    /// Why there is no room for a task that has lost its place.
    pub reason: &'a str,
}

/// Clones share the entries until one of them adds to its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    entries: Arc<Vec<Entry>>,
    /// As all the entries leave them.
    followers: Arc<Followers>,
}

#[derive(Clone, Debug)]
enum Entry {
    /// What led to the entries after it.
    Disturbance(Arc<Disturbance>),
    Outcome(TaskId, ChangeKind, Arc<Outcome>),
    Link {
        task: TaskId,
        follower: TaskId,
    },
    /// `count` tasks move by so many seconds: `first`, its follower, and so on.
    Shift {
        first: TaskId,
        count: u32,
        by: Decimal,
    },
}

/// By task. At first, each is followed by the one with the next id.
#[derive(Clone, Debug, Default)]
struct Followers(Vec<TaskId>);

impl Followers {
    fn of(&self, task: TaskId) -> TaskId {
        (self.0.get(task.index()).copied()).unwrap_or(TaskId(task.0 + 1))
    }

    fn link(&mut self, task: TaskId, follower: TaskId) {
        let unlisted = self.0.len() as u32..=task.0;
        self.0.extend(unlisted.map(|it| TaskId(it + 1)));
        self.0[task.index()] = follower;
    }
}

impl History {
    /// Says what leads to the changes that come next.
    pub(super) fn begin(&mut self, disturbance: Disturbance) {
        let entries = Arc::make_mut(&mut self.entries);
        // The one before may have changed nothing.
        entries.pop_if(|it| matches!(it, Entry::Disturbance(_)));
        entries.push(Entry::Disturbance(disturbance.into()));
    }

    pub(super) fn record(&mut self, task: TaskId, kind: ChangeKind, new: Outcome) {
        self.push(Entry::Outcome(task, kind, new.into()));
    }

    /// Records what a repair or a replan has changed: each task's old placement and its new outcome.
    pub(super) fn record_revision(&mut self, changes: &[(TaskId, Option<Placement>, &Outcome)]) {
        let mut shifts = Vec::new();
        for &(task, old, outcome) in changes {
            let kind = match (old, outcome.placement()) {
                (_, None) => ChangeKind::Unplaced,
                (None, _) => ChangeKind::Placed,
                (Some(old), Some(new)) => {
                    let by = new.start.minus(old.start);
                    if shifted(old, by) == new {
                        shifts.push((by, old.start, task));
                        continue;
                    }
                    ChangeKind::Moved
                }
            };
            self.record(task, kind, outcome.clone());
        }
        // In the order of their starts, a chain's links stay the same from one repair to the next.
        shifts.sort_unstable();
        for group in shifts.chunk_by(|a, b| a.0 == b.0) {
            for pair in group.windows(2) {
                let (task, follower) = (pair[0].2, pair[1].2);
                if self.followers.of(task) != follower {
                    self.push(Entry::Link { task, follower });
                }
            }
            let ((by, _, first), count) = (group[0], group.len() as u32);
            self.push(Entry::Shift { first, count, by });
        }
    }

    fn push(&mut self, entry: Entry) {
        if let Entry::Link { task, follower } = entry {
            Arc::make_mut(&mut self.followers).link(task, follower);
        }
        Arc::make_mut(&mut self.entries).push(entry);
    }

    /// Gives each change in turn to `visit`, until that fails. `tasks` counts the added ones too.
    pub fn replay<E>(
        &self,
        original: &Plan,
        tasks: usize,
        mut visit: impl FnMut(TaskChange) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut placements = Vec::from_iter(original.outcomes().iter().map(Outcome::placement));
        placements.resize(tasks, None);
        let mut followers = Followers::default();
        let calls = (self.entries).chunk_by(|_, next| !matches!(next, Entry::Disturbance(_)));
        for (number, entries) in (1..).zip(calls) {
            let [Entry::Disturbance(disturbance), entries @ ..] = entries else {
                continue;
            };
            let mut change = |task, kind, place: &mut Option<Placement>, new, reason| {
                visit(TaskChange {
                    number,
                    disturbance,
                    task,
                    kind,
                    old: std::mem::replace(place, new),
                    new,
                    reason,
                })
            };
            for entry in entries {
                match *entry {
                    Entry::Disturbance(_) => unreachable!("it would begin a chunk"),
                    Entry::Outcome(task, kind, ref new) => {
                        let place = &mut placements[task.index()];
                        change(task, kind, place, new.placement(), new.reason())?;
                    }
                    Entry::Link { task, follower } => followers.link(task, follower),
                    Entry::Shift { first, count, by } => {
                        let chain =
                            std::iter::successors(Some(first), |&it| Some(followers.of(it)));
                        // Only in a forged checkpoint does a chain run past the last task.
                        for task in chain
                            .take(count as usize)
                            .take_while(|it| it.index() < tasks)
                        {
                            let place = &mut placements[task.index()];
                            let new = place.map(|old| shifted(old, by));
                            change(task, ChangeKind::Moved, place, new, "")?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

fn shifted(run: Placement, by: Decimal) -> Placement {
    Placement {
        start: run.start.plus(by),
        end: run.end.plus(by),
        ..run
    }
}
