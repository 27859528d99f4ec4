//! Step functions as sorted lists, and the search along one for a stretch of time.

use super::span::{Amount, FOREVER, Span, Ticks};

/// A value that holds from `time` until the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::plan) struct Step {
    pub time: Ticks,
    pub value: Amount,
}

/// The place of the step that is in force at `time`.
pub(super) fn step_at(steps: &[Step], time: Ticks) -> usize {
    steps.partition_point(|step| step.time <= time).max(1) - 1
}

/// Makes a step begin at `time`, which step `index` covers, and returns its place.
pub(super) fn split_step(steps: &mut Vec<Step>, index: usize, time: Ticks) -> usize {
    let step = steps[index];
    if step.time == time {
        return index;
    }
    steps.insert(index + 1, Step { time, ..step });
    index + 1
}

/// Removes step `index` if it changes nothing.
pub(super) fn join_step(steps: &mut Vec<Step>, index: usize) {
    if (1..steps.len()).contains(&index) && steps[index - 1].value == steps[index].value {
        steps.remove(index);
    }
}

/// A request for a stretch of time.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Stretch {
    /// The earliest and the latest that it may begin.
    pub begins: Span,
    /// How long it has to be.
    pub least: Ticks,
    /// Beyond this length its true end is of no interest.
    pub ample: Ticks,
}

impl Stretch {
    pub fn exactly(span: Span) -> Self {
        Self {
            begins: Span::new(span.from, span.from),
            least: span.length(),
            ample: span.length(),
        }
    }
}

/// A scan along steps in time order, toward the first stretch in which a test holds throughout.
pub(super) struct Scan {
    wanted: Stretch,
    since: Option<Ticks>,
}

impl Scan {
    pub fn new(wanted: Stretch, holds: bool) -> Self {
        let since = holds.then_some(wanted.begins.from);
        Self { wanted, since }
    }

    /// Passes a step. Returns the answer, which may be "none", once it is known.
    #[inline]
    pub fn pass(&mut self, time: Ticks, holds: bool) -> Option<Option<Span>> {
        if let Some(from) = self.since {
            let enough = if holds {
                self.wanted.ample
            } else {
                self.wanted.least
            };
            if time - from >= enough {
                return Some(Some(Span { from, to: time }));
            }
            if holds {
                return None;
            }
        }
        self.since = holds.then_some(time);
        (time > self.wanted.begins.to).then_some(None)
    }

    /// The answer after the last step.
    pub fn end(self) -> Option<Span> {
        self.since.map(|from| Span { from, to: FOREVER })
    }
}
