//! Adding signals, broadcasting and latching them, and testing the predicates that wait on them.
//!
//! A broadcast tests no predicate itself. It queues an event for each, at which the run loop asks
//! the model with nothing borrowed. A process whose predicate is true is resumed by that same event,
//! so nothing can make it false in between.

use crate::{
    engine::Engine,
    event::Event,
    process::{
        Processes,
        condition::{Condition, Test},
        control_block::Resumption,
        error::ProcessError,
        ids::{SignalId, WaitId, index},
        named,
        signal::{Broadcast, Signal},
        wait::Waiter,
        wait_queue::Rank,
    },
};

/// Added to the clause in a wake-up's key, this marks an event that only tests a predicate.
const RETEST: u32 = 1 << 28;

/// Whether a wake-up event only tests a predicate.
#[inline(always)]
pub(crate) fn is_retest(event: &Event) -> bool {
    (event.key >> 32) as u32 / RETEST == 1
}

/// A predicate that is due to be tested.
pub(crate) struct Retest {
    test: Test,
    waiter: Waiter,
    signal: SignalId,
    rank: Rank,
}

impl Retest {
    /// Calls the model, so the state must not be borrowed.
    pub fn holds(&self) -> bool {
        self.test.holds(self.waiter.clause)
    }
}

impl Processes {
    pub fn add_signal(&mut self, name: &str) -> Result<SignalId, ProcessError> {
        named::add(&mut self.signals, "signal", name, Signal::default()).map(SignalId)
    }

    pub fn find_signal(&self, name: &str) -> Option<SignalId> {
        named::find(&self.signals, name).map(SignalId)
    }

    pub(super) fn named_signal(&self, id: SignalId) -> Result<(&str, &Signal), ProcessError> {
        named::get(&self.signals, "signal", id.0)
    }

    pub(super) fn signal_mut(&mut self, id: SignalId) -> &mut Signal {
        &mut self.signals[index(id.0)]
    }

    /// The value of a signal that is set.
    pub fn signal_value(&self, id: SignalId) -> Result<Option<i64>, ProcessError> {
        Ok(self.named_signal(id)?.1.latched.map(|it| it.value))
    }

    /// Broadcasts a value, and keeps it for later waits.
    pub fn set_signal(
        &mut self,
        engine: &mut Engine,
        id: SignalId,
        value: i64,
    ) -> Result<(), ProcessError> {
        self.broadcast(engine, id, value)?;
        let time = engine.now();
        self.signal_mut(id).latched = Some(Broadcast { value, time });
        Ok(())
    }

    pub fn reset_signal(&mut self, id: SignalId) -> Result<(), ProcessError> {
        self.named_signal(id)?;
        self.signal_mut(id).latched = None;
        Ok(())
    }

    /// Meets each wait for the signal, and has each predicate on it tested, the oldest first.
    pub fn broadcast(
        &mut self,
        engine: &mut Engine,
        id: SignalId,
        value: i64,
    ) -> Result<(), ProcessError> {
        let ranks: Vec<_> = self.named_signal(id)?.1.waiters.keys().copied().collect();
        let time = engine.now();
        for rank in ranks {
            match self.signal_mut(id).waiters.get(&rank) {
                Some(&(waiter, None)) => {
                    self.signal_mut(id).waiters.remove(&rank);
                    self.hear(engine, waiter, Broadcast { value, time });
                }
                Some(&(waiter, Some(_))) => self.queue_retest(engine, waiter),
                // Another condition of its wait has just been met.
                None => {}
            }
        }
        self.settle(engine);
        Ok(())
    }

    pub(super) fn await_signal(&mut self, engine: &mut Engine, id: SignalId, waiter: Waiter) {
        let rank = self.clause(waiter).rank;
        let signal = self.signal_mut(id);
        match signal.latched {
            Some(broadcast) => self.hear(engine, waiter, broadcast),
            None => _ = signal.waiters.insert(rank, (waiter, None)),
        }
    }

    pub(super) fn await_predicate(&mut self, id: SignalId, waiter: Waiter) {
        let (rank, test) = (self.clause(waiter).rank, self.opening_test());
        self.signal_mut(id)
            .waiters
            .insert(rank, (waiter, Some(test)));
    }

    fn hear(&mut self, engine: &mut Engine, waiter: Waiter, broadcast: Broadcast) {
        self.clause(waiter).message = Some(broadcast.message());
        self.meet(engine, waiter);
    }

    /// One test serves all the broadcasts that come before it.
    fn queue_retest(&mut self, engine: &mut Engine, waiter: Waiter) {
        if engine.queue.get(self.clause(waiter).timer).is_none() {
            let clause = waiter.clause | RETEST;
            let timer = self.set_timer(engine, engine.now(), Waiter { clause, ..waiter });
            self.clause(waiter).timer = timer;
        }
    }

    /// The predicate that an event is to test.
    pub fn retest(&mut self, event: &Event) -> Retest {
        let waiter = Waiter {
            wait: WaitId(event.key as u32),
            clause: (event.key >> 32) as u32 - RETEST,
        };
        let clause = self.clause(waiter);
        let (Condition::Predicate { signal, .. }, rank) = (clause.condition, clause.rank) else {
            unreachable!("only predicates are tested");
        };
        let test = self.signal_mut(signal).waiters[&rank].1.clone();
        Retest {
            test: test.expect("a predicate has its test"),
            waiter,
            signal,
            rank,
        }
    }

    /// Meets a predicate that was found true, unless the model has ended its wait meanwhile.
    pub fn meet_predicate(&mut self, engine: &mut Engine, retest: &Retest) -> Option<Resumption> {
        let (waiter, _) = self
            .signal_mut(retest.signal)
            .waiters
            .remove(&retest.rank)?;
        engine.queue.cancel(self.clause(waiter).timer);
        self.meet_by_current_event(engine, waiter)
    }
}
