//! Least distances between starts. Some hold always, and some only under one order of two tasks.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::trail::{Conflict, Entry, Literal, Reason, Trail, View};
use crate::plan::time::Ticks;

/// If the guard is true, the head is at least `lag` more than the tail.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub tail: View,
    pub head: View,
    pub lag: Ticks,
    pub guard: Literal,
}

pub(super) struct Arcs {
    /// Each comes twice, to carry lower bounds forward and upper bounds back. They are by tail.
    all: Vec<Arc>,
    /// By view: the arcs that leave it, and those that it guards.
    leaving: Vec<Range<usize>>,
    guarded: Vec<Vec<u32>>,
    /// How many have arcs. No path without a cycle is longer.
    variables: usize,
    /// By view, how far it has risen since its arcs were followed. The greatest rise goes first, as in
    /// Dijkstra's method, so that few views rise twice.
    rises: Vec<Ticks>,
    queue: BinaryHeap<(Ticks, View)>,
}

impl Arcs {
    pub fn new(arcs: impl Iterator<Item = Arc>, views: usize) -> Self {
        let mirrored = |arc: Arc| Arc {
            tail: arc.head.negated(),
            head: arc.tail.negated(),
            ..arc
        };
        let mut all = Vec::from_iter(arcs.flat_map(|arc| [arc, mirrored(arc)]));
        all.sort_by_key(|arc| arc.tail.index());
        let first = |view: usize| all.partition_point(|arc| arc.tail.index() < view);
        let mut guarded = vec![Vec::new(); views];
        for (place, arc) in all
            .iter()
            .enumerate()
            .filter(|it| it.1.guard != Literal::TRUE)
        {
            guarded[arc.guard.view.index()].push(place as u32);
        }
        Self {
            leaving: (0..views)
                .map(|view| first(view)..first(view + 1))
                .collect(),
            variables: all.last().map_or(0, |arc| arc.tail.variable() + 1),
            rises: vec![0; views],
            queue: BinaryHeap::new(),
            guarded,
            all,
        }
    }

    /// Follows the arcs that an entry has switched on, and queues those that leave its view.
    pub fn note(&mut self, entry: &Entry, trail: &mut Trail) -> Result<(), Conflict> {
        let Literal { view, bound } = entry.literal;
        if view.variable() < self.variables {
            let rise = &mut self.rises[view.index()];
            *rise = rise.saturating_add(bound.saturating_sub(entry.old));
            self.queue.push((*rise, view));
        }
        for &place in &self.guarded[view.index()] {
            let arc = &self.all[place as usize];
            self.follow(place, arc, trail.lower(arc.tail), trail)?;
        }
        Ok(())
    }

    pub fn forget_rises(&mut self) {
        (self.queue.drain()).for_each(|(_, view)| self.rises[view.index()] = 0);
    }

    /// Follows the arcs that leave the next view in the queue, and gives that.
    pub fn propagate_next(
        &mut self,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<Option<View>, Conflict> {
        let mut queued = std::iter::from_fn(|| self.queue.pop()).map(|it| it.1);
        let Some(view) = queued.find(|it| std::mem::take(&mut self.rises[it.index()]) > 0) else {
            return Ok(None);
        };
        let (places, bound) = (self.leaving[view.index()].clone(), trail.lower(view));
        *work += places.len() as u64;
        for (arc, place) in self.all[places.clone()].iter().zip(places) {
            self.follow(place as u32, arc, bound, trail)?;
        }
        Ok(Some(view))
    }

    #[inline(always)]
    fn follow(
        &self,
        place: u32,
        arc: &Arc,
        bound: Ticks,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let pushed = arc.head.at_least(bound + arc.lag);
        if trail.is_true(pushed) | trail.is_false(arc.guard) {
            return Ok(());
        }
        if trail.is_true(arc.guard) {
            self.check_for_cycle(arc, trail)?;
            trail.set(pushed, Reason::Arc(place))?;
        } else if trail.is_false(pushed) {
            trail.set(!arc.guard, Reason::Excluded { arc: place, bound })?;
        }
        Ok(())
    }

    /// Bounds would creep round a cycle of positive length, in steps that may be tiny. So if the head
    /// of an arc keeps rising, this looks for it among the views that have pushed the tail.
    fn check_for_cycle(&self, last: &Arc, trail: &Trail) -> Result<(), Conflict> {
        let earlier = &trail.entries[trail.latest(last.head).previous as usize];
        if earlier.level < trail.level() {
            return Ok(());
        }
        let before = |arc: &&Arc| {
            let entry = trail.latest(arc.tail);
            match entry.reason {
                Reason::Arc(place) if entry.level == trail.level() => {
                    Some(&self.all[place as usize])
                }
                _ => None,
            }
        };
        let path = std::iter::successors(Some(last), before).take(self.variables);
        match path.clone().position(|arc| arc.tail == last.head) {
            Some(end) => Err(Conflict::Among(
                path.take(end + 1).map(|arc| arc.guard).collect(),
            )),
            None => Ok(()),
        }
    }

    /// Why an arc has pushed its head to `bound`.
    pub fn explain_push(&self, arc: u32, bound: Ticks) -> [Literal; 2] {
        let arc = &self.all[arc as usize];
        [arc.tail.at_least(bound - arc.lag), arc.guard]
    }

    /// Why an arc could not hold with its tail at `bound`.
    pub fn explain_exclusion(&self, arc: u32, bound: Ticks) -> [Literal; 2] {
        let arc = &self.all[arc as usize];
        [
            arc.tail.at_least(bound),
            !arc.head.at_least(bound + arc.lag),
        ]
    }
}
