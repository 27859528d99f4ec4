//! A lag that is out of its bounds costs by how much. A missing predecessor costs a typical run.

use super::Temporal;
use crate::plan::constraint::penalty::{Penalty, Scale};
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Curve, Span, Ticks};

/// What a tick of error costs, against a tick of a typical overload.
const DEARNESS: f64 = 2.0;

/// A link, by its second task and its place among that one's predecessors.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct BrokenLink {
    second: usize,
    place: usize,
    /// By how much, if both tasks are placed.
    error: Option<Ticks>,
}

pub(in crate::plan) struct Weights {
    /// By task, for all the links that lead to it.
    tasks: Vec<f64>,
    scale: Scale,
}

impl Temporal {
    fn broken(&self, slots: &Slots, second: usize, place: usize) -> Option<BrokenLink> {
        let (link, run) = (&self.predecessors[second][place], slots[second]?.run);
        let error = match slots[link.task] {
            Some(first) => Some(Some(link.error(first.run, run).abs()).filter(|&it| it > 0)?),
            None => link.is_required.then_some(None)?,
        };
        Some(BrokenLink {
            second,
            place,
            error,
        })
    }
}

impl Penalty for Temporal {
    type Weights = Weights;
    type Violation = BrokenLink;

    fn weights(&self, (): &(), windows: &[Span], scale: Scale) -> Weights {
        let tasks = vec![1.0; windows.len()];
        Weights { tasks, scale }
    }

    fn violations(&self, (): &(), slots: &Slots, visit: &mut impl FnMut(BrokenLink, Ticks)) {
        for (second, slot) in slots.iter().enumerate() {
            for place in 0..self.predecessors[second].len() {
                if let Some((broken, slot)) = self.broken(slots, second, place).zip(*slot) {
                    visit(broken, slot.run.from);
                }
            }
        }
    }

    fn culprits(
        &self,
        (): &(),
        _: &Weights,
        slots: &Slots,
        BrokenLink { second, place, .. }: BrokenLink,
        culprits: &mut Vec<usize>,
    ) {
        if self.broken(slots, second, place).is_some() {
            culprits.extend([self.predecessors[second][place].task, second]);
        }
    }

    fn add_cost(
        &self,
        (): &(),
        weights: &Weights,
        slots: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    ) {
        let absence = weights.scale.length as f64;
        let member = |task: usize| group.iter().find(|it| it.0 == task);
        for &(task, Slot { run, .. }) in group {
            let weight = DEARNESS * weights.tasks[task];
            for link in &self.predecessors[task] {
                match (slots[link.task], member(link.task)) {
                    (Some(first), _) => curve.add_distance(link.offsets(first.run, run), weight),
                    (None, Some((_, first))) => {
                        curve.add(weight * link.error(first.run, run).abs() as f64)
                    }
                    (None, None) => curve.add(weight * absence * f64::from(link.is_required)),
                }
            }
            for link in &self.successors[task] {
                if let Some(second) = slots[link.task] {
                    let (slack, weight) = (
                        link.offsets(run, second.run),
                        DEARNESS * weights.tasks[link.task],
                    );
                    curve.add_distance(Span::new(-slack.to, -slack.from), weight);
                    curve.add(-weight * absence * f64::from(link.is_required));
                }
            }
        }
    }

    fn raise(&self, weights: &mut Weights, BrokenLink { second, error, .. }: BrokenLink) {
        weights.tasks[second] += error.map_or(1.0, |it| weights.scale.rise(it));
    }

    fn decay(&self, weights: &mut Weights, kept: f64) {
        (weights.tasks.iter_mut()).for_each(|it| *it = 1.0 + (*it - 1.0) * kept);
    }
}
