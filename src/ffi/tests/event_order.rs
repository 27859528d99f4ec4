//! The engine beside an ordered map, under random emits, cancels, peeks, limits and ways to run.

use std::{cell::RefCell, collections::BTreeMap};

use super::*;
use crate::random::Streams;

/// Each event's key is its place in `issued`, and so its place in the order of scheduling.
#[derive(Default)]
struct Oracle {
    pending: BTreeMap<(u64, i64), i64>,
    issued: Vec<((u64, i64), i64)>,
    now: f64,
    executed: i64,
    limits: (f64, i64),
    horizon: f64,
    rng: Option<Streams>,
}

impl Oracle {
    fn below(&mut self, bound: usize) -> i64 {
        let stream = self.rng.as_mut().unwrap().default_stream();
        stream.integer(0, bound as i64 - 1).unwrap()
    }

    fn delay(&mut self) -> f64 {
        [0.0, 1.0, 1e-3, 100.0][self.below(4) as usize] * self.below(50) as f64
    }

    /// Why the next event cannot run, if it cannot.
    fn obstacle(&self) -> Option<i32> {
        match self.pending.keys().next().map(|key| f64::from_bits(key.0)) {
            None => Some(CUESIM_STOP_EMPTY),
            Some(time) if time > self.horizon => Some(CUESIM_STOP_REACHED),
            Some(time) if time > self.limits.0 => Some(CUESIM_STOP_TIME_LIMIT),
            _ => (self.executed >= self.limits.1).then_some(CUESIM_STOP_EVENT_LIMIT),
        }
    }

    /// What a host and a handler may both do.
    fn act_at_random(&mut self, engine: *mut cuesim_engine) {
        match self.below(8) {
            0..4 => {
                let (key, delay) = (self.issued.len() as i64, self.delay());
                let sent = message(key, &[7; 40][..key as usize % 3 * 20]);
                let id = output(|id| cuesim_emit(engine, (&sent).into(), delay, id));
                let place = ((self.now + delay).to_bits(), key);
                self.pending.insert(place, id);
                self.issued.push((place, id));
            }
            4 | 5 if !self.issued.is_empty() => {
                let pick = self.below(self.issued.len()) as usize;
                let (place, id) = self.issued[pick];
                let status = self
                    .pending
                    .remove(&place)
                    .map_or(CUESIM_ERROR_NOT_PENDING, |_| CUESIM_OK);
                assert_eq!(cuesim_cancel(engine, id), status);
            }
            _ => {
                let next = output(|out| cuesim_engine_peek(engine, out));
                assert_eq!(next.id, self.pending.values().next().copied().unwrap_or(0));
            }
        }
    }

    fn set_limits(&mut self, engine: *mut cuesim_engine) {
        self.limits = (self.now + self.delay(), self.executed + self.below(300));
        assert_eq!(
            cuesim_engine_set_time_limit(engine, self.limits.0),
            CUESIM_OK
        );
        assert_eq!(
            cuesim_engine_set_event_limit(engine, self.limits.1),
            CUESIM_OK
        );
    }
}

extern "C" fn handle(
    engine: *mut cuesim_engine,
    event: *const cuesim_event,
    oracle: *mut c_void,
) -> i32 {
    // SAFETY: both outlast the call.
    let (event, mut oracle) = unsafe { (*event, (*oracle.cast::<RefCell<Oracle>>()).borrow_mut()) };
    assert_eq!(oracle.obstacle(), None);
    let delivered = ((event.time.to_bits(), event.key), event.id);
    assert_eq!(oracle.pending.pop_first(), Some(delivered));
    assert_eq!(event.size, event.key % 3 * 20);
    (oracle.now, oracle.executed) = (event.time, oracle.executed + 1);
    (0..oracle.below(4)).for_each(|_| oracle.act_at_random(engine));
    0
}

#[test]
fn engine_agrees_with_an_ordered_map() {
    for seed in 0..40 {
        let cell = RefCell::new(Oracle {
            rng: Some(Streams::new(seed)),
            ..Oracle::default()
        });
        let engine = engine_with(Some(handle), (&raw const cell).cast_mut().cast());
        cell.borrow_mut().set_limits(engine);
        for _ in 0..200 {
            let mut oracle = cell.borrow_mut();
            (0..oracle.below(seed as usize + 2)).for_each(|_| oracle.act_at_random(engine));
            if oracle.below(3) == 0 {
                oracle.set_limits(engine);
            }
            let (way, count, goal) = (
                oracle.below(3),
                oracle.below(9),
                oracle.now + oracle.delay(),
            );
            oracle.horizon = if way == 0 { goal } else { f64::INFINITY };
            let before = oracle.executed;
            drop(oracle);
            let outcome = output(|out| match way {
                0 => cuesim_engine_advance_to(engine, goal, out),
                1 => cuesim_engine_run_events(engine, count, out),
                _ => cuesim_engine_run(engine, out),
            });
            let mut oracle = cell.borrow_mut();
            let reason = match (way, oracle.obstacle()) {
                (0, Some(CUESIM_STOP_EMPTY | CUESIM_STOP_REACHED)) if goal > oracle.limits.0 => {
                    CUESIM_STOP_TIME_LIMIT
                }
                (0, Some(CUESIM_STOP_EMPTY | CUESIM_STOP_REACHED)) => {
                    oracle.now = goal;
                    CUESIM_STOP_REACHED
                }
                (1, _) if oracle.executed - before == count => CUESIM_STOP_REACHED,
                (_, obstacle) => obstacle.expect("a run stops only for a reason"),
            };
            assert_eq!((outcome.reason, outcome.time), (reason, oracle.now));
            assert_eq!(outcome.executed, oracle.executed - before);
            assert_eq!(outcome.pending, oracle.pending.len() as i64);
        }
        assert_eq!(cuesim_engine_free(engine), CUESIM_OK);
    }
}
