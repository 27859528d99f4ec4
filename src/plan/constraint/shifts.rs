//! Who moves a store's level when, and who could. Both rules of stores look for culprits here.

use std::collections::BTreeSet;

use crate::plan::slot::Slots;
use crate::plan::time::{DAWN, Span, Ticks};

/// So many unplaced tasks are tried as suppliers.
const SUPPLIERS_TRIED: usize = 64;

/// One move of a level by a placed task, or the beginning of one. Shifts sort field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::plan) struct Shift {
    pub store: usize,
    pub fills: bool,
    pub time: Ticks,
    pub task: usize,
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Shifts(BTreeSet<Shift>);

impl Shifts {
    pub fn new(shifts: impl Iterator<Item = Shift>) -> Self {
        Self(shifts.collect())
    }

    /// Adds them with `sign` 1, and removes them with -1.
    #[inline(never)]
    pub fn update(&mut self, shifts: impl Iterator<Item = Shift>, sign: i64) {
        for shift in shifts {
            match sign > 0 {
                true => self.0.insert(shift),
                false => self.0.remove(&shift),
            };
        }
    }

    /// Those in one direction up to `time`, the latest first.
    pub fn up_to(&self, store: usize, fills: bool, time: Ticks) -> impl Iterator<Item = Shift> {
        self.within(store, fills, Span::new(DAWN, time)).rev()
    }

    /// Those in one direction after `time`, the earliest first.
    pub fn after(&self, store: usize, fills: bool, time: Ticks) -> impl Iterator<Item = Shift> {
        self.within(store, fills, Span::new(time + 1, Ticks::MAX))
    }

    fn within(
        &self,
        store: usize,
        fills: bool,
        times: Span,
    ) -> impl DoubleEndedIterator<Item = Shift> {
        let bound = |time, task| Shift {
            store,
            fills,
            time,
            task,
        };
        self.0
            .range(bound(times.from, 0)..=bound(times.to, usize::MAX))
            .copied()
    }
}

/// By store, the tasks that could drain it and those that could fill it, each by when its window opens.
pub(in crate::plan) struct Suppliers(Vec<[Vec<(Ticks, usize)>; 2]>);

impl Suppliers {
    /// The time of each shift is when its task's window opens.
    pub fn new(stores: usize, shifts: impl Iterator<Item = Shift>) -> Self {
        let mut all = vec![[Vec::new(), Vec::new()]; stores];
        shifts.for_each(|it| all[it.store][usize::from(it.fills)].push((it.time, it.task)));
        all.iter_mut().flatten().for_each(|it| it.sort_unstable());
        Self(all)
    }

    /// Some unplaced ones whose windows have opened by `time`, the latest first.
    pub fn unplaced(
        &self,
        store: usize,
        fills: bool,
        time: Ticks,
        slots: &Slots,
    ) -> impl Iterator<Item = usize> {
        let all = &self.0[store][usize::from(fills)];
        let open = all[..all.partition_point(|it| it.0 <= time)].iter().rev();
        open.take(SUPPLIERS_TRIED)
            .map(|it| it.1)
            .filter(|&task| slots[task].is_none())
    }
}
