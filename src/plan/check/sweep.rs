//! A sweep over the instants at which a load or a level moves.

use crate::scenario::TaskId;

/// At a time, a task or else the scenario moves a sum by an amount. Shifts sort field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shift {
    pub time: i128,
    pub amount: i128,
    pub task: Option<TaskId>,
    pub has_started: bool,
}

/// Each instant at which a running sum moves further out of 0 to `capacity`, with the sum and the
/// task that pushed hardest. There are none if the tasks that have started do that by themselves.
pub(super) fn breaches(
    mut shifts: Vec<Shift>,
    initial: i128,
    capacity: i128,
) -> Vec<(i128, i128, Option<TaskId>)> {
    shifts.sort_unstable();
    let started: Vec<Shift> = shifts.iter().copied().filter(|it| it.has_started).collect();
    match sweep(&started, initial, capacity).is_empty() {
        true => sweep(&shifts, initial, capacity),
        false => Vec::new(),
    }
}

fn sweep(shifts: &[Shift], mut sum: i128, capacity: i128) -> Vec<(i128, i128, Option<TaskId>)> {
    let mut found = Vec::new();
    for instant in shifts.chunk_by(|a, b| a.time == b.time) {
        let before = sum;
        sum += instant.iter().map(|shift| shift.amount).sum::<i128>();
        if sum > capacity.max(before) {
            found.push((instant[0].time, sum, instant[instant.len() - 1].task));
        } else if sum < before.min(0) {
            found.push((instant[0].time, sum, instant[0].task));
        }
    }
    found
}
