//! A resource's free capacity over time, as a list of breakpoints.
//!
//! Costs depend on the number of breakpoints near the time in question, never on the length of the
//! horizon. The list is cut into short chunks, so that an insertion moves little.

use super::span::{Amount, DAWN, FOREVER, Span, Ticks};
use super::steps::{Scan, Step, Stretch, join_step, split_step, step_at};

const CHUNK_LIMIT: usize = 128;

#[derive(Clone, Debug)]
pub(in crate::plan) struct Profile {
    /// None is empty, and the first begins at `DAWN`.
    chunks: Vec<Vec<Step>>,
    /// Where each chunk but the first begins.
    seams: Vec<Ticks>,
}

impl Profile {
    /// Nothing is free until the first of `steps`, whose times rise.
    pub fn new(steps: impl Iterator<Item = Step>) -> Self {
        let mut chunk = vec![Step {
            time: DAWN,
            value: 0,
        }];
        let (mut chunks, mut seams) = (Vec::new(), Vec::new());
        for step in steps {
            if chunk.len() == CHUNK_LIMIT / 2 {
                chunks.push(std::mem::take(&mut chunk));
                seams.push(step.time);
            }
            chunk.push(step);
        }
        chunks.push(chunk);
        Self { chunks, seams }
    }

    pub fn steps(&self) -> usize {
        self.chunks.iter().map(Vec::len).sum()
    }

    fn chunk_at(&self, time: Ticks) -> usize {
        self.seams.partition_point(|&seam| seam <= time)
    }

    pub fn at(&self, time: Ticks) -> Amount {
        let steps = &self.chunks[self.chunk_at(time)];
        steps[step_at(steps, time)].value
    }

    /// Whether `span` has few enough steps to look at them all.
    pub fn is_sparse(&self, span: Span) -> bool {
        let last_seam = self.seams.get(self.chunk_at(span.from) + 1);
        last_seam.is_none_or(|&seam| seam >= span.to)
    }

    /// From when it no longer changes.
    pub fn last_change(&self) -> Ticks {
        let last = self.chunks.last().and_then(|steps| steps.last());
        last.map_or(DAWN, |step| step.time)
    }

    /// The steps from `time` on, the first of them beginning exactly there.
    pub fn steps_from(&self, time: Ticks) -> impl Iterator<Item = Step> {
        let chunk = self.chunk_at(time);
        let first = &self.chunks[chunk];
        let later = self.chunks[chunk + 1..].iter().flatten();
        let steps = first[step_at(first, time)..].iter().chain(later);
        steps.map(move |step| Step {
            time: step.time.max(time),
            value: step.value,
        })
    }

    /// The stretches of constant free capacity that make up `span`.
    pub fn pieces(&self, span: Span) -> impl Iterator<Item = (Span, Amount)> {
        let ends = self.steps_from(span.from).skip(1).map(|step| step.time);
        (self.steps_from(span.from).zip(ends.chain([FOREVER])))
            .take_while(move |(step, _)| step.time < span.to)
            .map(move |(step, end)| (Span::new(step.time, end.min(span.to)), step.value))
    }

    /// The integral of the free capacity over `span`.
    pub fn area(&self, span: Span) -> i128 {
        let area = |(piece, free): (Span, Amount)| piece.length() as i128 * free.max(0) as i128;
        self.pieces(span).map(area).sum()
    }

    /// For how long within `span` less than `level` is free.
    pub fn shortage(&self, level: Amount, span: Span) -> Ticks {
        let (mut total, mut until) = (0, span.to);
        for steps in self.chunks[..=self.chunk_at(span.to)].iter().rev() {
            for step in steps[..=step_at(steps, until)].iter().rev() {
                total += Ticks::from(step.value < level) * (until - step.time.max(span.from));
                if step.time <= span.from {
                    return total;
                }
                until = step.time;
            }
        }
        total
    }

    /// The first stretch as wanted throughout which `level` is free.
    #[inline]
    pub fn room(&self, level: Amount, wanted: Stretch) -> Option<Span> {
        let mut chunk = self.chunk_at(wanted.begins.from);
        let mut steps = &self.chunks[chunk][..];
        let index = step_at(steps, wanted.begins.from);
        let mut scan = Scan::new(wanted, steps[index].value >= level);
        steps = &steps[index + 1..];
        loop {
            for step in steps {
                if let Some(answer) = scan.pass(step.time, step.value >= level) {
                    return answer;
                }
            }
            chunk += 1;
            match self.chunks.get(chunk) {
                Some(next) => steps = next,
                None => return scan.end(),
            }
        }
    }

    /// Adds `amount`, which is negative for a hold, throughout `span`.
    #[inline]
    pub fn add(&mut self, span: Span, amount: Amount) {
        let mut from = span.from;
        while from < span.to {
            let chunk = self.chunk_at(from);
            let seam = self.seams.get(chunk).copied().unwrap_or(Ticks::MAX);
            let steps = &mut self.chunks[chunk];
            let covering = step_at(steps, from);
            let first = split_step(steps, covering, from);
            let mut past = first;
            while past < steps.len() && steps[past].time < span.to {
                steps[past].value += amount;
                past += 1;
            }
            if steps.get(past).map_or(seam, |step| step.time) > span.to {
                let (time, value) = (span.to, steps[past - 1].value - amount);
                steps.insert(past, Step { time, value });
            }
            join_step(steps, past);
            join_step(steps, first);
            if steps.len() > CHUNK_LIMIT {
                let tail = steps.split_off(CHUNK_LIMIT / 2);
                self.seams.insert(chunk, tail[0].time);
                self.chunks.insert(chunk + 1, tail);
            }
            from = seam;
        }
    }
}
