//! A wait's life: begun, decided, woken by an event, and collected by its process.
//!
//! A wait is decided once. One that is not met leaves every wait queue, and gives back the units
//! and items that it had gathered.

use std::mem;

use crate::{
    engine::Engine,
    event::{Event, EventId, Time, Timed},
    process::{
        Processes, WAKE,
        condition::{Condition, Test, WaitResult},
        container::Transfer,
        error::ProcessError,
        ids::{Facility, ProcessSlot, WaitId},
        selection::Selector,
        topics::Topic,
        wait::{Begun, Clause, Stage, WHOLE, WaitMode, Waiter},
        wait_queue::Rank,
    },
};

impl Processes {
    /// Checks a wait of the running process, so that `begin` cannot fail.
    #[inline(always)]
    pub fn check(
        &self,
        engine: &Engine,
        conditions: &[Condition],
    ) -> Result<ProcessSlot, ProcessError> {
        let Some(slot) = self.current else {
            return Err(ProcessError::Outside);
        };
        conditions
            .iter()
            .try_for_each(|condition| match *condition {
                Condition::Event(pattern) => pattern.check(engine),
                Condition::Process(id) if self.find(id)? == Some(slot) => {
                    Err(ProcessError::JoinsItself)
                }
                Condition::Units { pool, units, .. } => self.check_units(pool, units),
                Condition::Item { queue, .. }
                | Condition::Room { queue, .. }
                | Condition::Selected { queue, .. } => self.check_queue(queue),
                Condition::Signal(signal) | Condition::Predicate { signal, .. } => {
                    self.named_signal(signal).map(drop)
                }
                _ => Ok(()),
            })?;
        Ok(slot)
    }

    /// Begins a checked wait. With no conditions and [`WaitMode::Any`], it is a sleep. `message` is
    /// the item of a [`Condition::Room`].
    #[inline(always)]
    pub fn begin(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        (conditions, mode): (&[Condition], WaitMode),
        deadline: Option<Time>,
        message: Option<Timed>,
    ) -> Begun {
        let id = self.open(engine, slot);
        if let [condition @ Condition::Item { queue, priority }] = *conditions
            && self.queue(queue).has_only_takers()
            && !self.slots[slot.0].is_cancelled()
        {
            // The commonest wait but a sleep. Nothing can meet it yet, so nothing has to be settled.
            let (rank, wait) = (self.next_rank(priority), &mut self.waits[id.0]);
            (wait.missing, wait.is_joint) = (1, false);
            wait.clauses.reserve_exact(1);
            wait.clauses.push(Clause::new(condition, rank));
            let queue = self.queue(queue);
            queue.takers.join(
                rank,
                Waiter {
                    wait: id,
                    clause: 0,
                },
            );
            queue.measure(engine.now());
        } else if !conditions.is_empty() || mode == WaitMode::All {
            self.add_clauses(engine, id, conditions, mode, message);
        }
        if self.slots[slot.0].has_pending_interruption()
            && self.deliver_pending_interruption(engine, id)
        {
            return Begun::Abandoned;
        }
        if self.waits[id.0].stage == Stage::Over {
            return Begun::Over(id);
        }
        self.waits[id.0].stage = Stage::Waiting;
        self.suspects.add(slot, self.live.len());
        if let Some(time) = deadline {
            self.waits[id.0].timer = self.set_timer(
                engine,
                time,
                Waiter {
                    wait: id,
                    clause: WHOLE,
                },
            );
        }
        Begun::Waiting(id)
    }

    /// As `begin`, for a wait whose filters and predicates `test` decides.
    pub fn begin_with(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        wanted: (&[Condition], WaitMode),
        deadline: Option<Time>,
        test: Test,
    ) -> Begun {
        self.test = Some(test);
        let begun = self.begin(engine, slot, wanted, deadline, None);
        self.test = None;
        begun
    }

    pub(super) fn opening_test(&self) -> Test {
        (self.test.clone()).expect("a wait with a filter or a predicate has a test")
    }

    #[inline(always)]
    pub(super) fn open(&mut self, engine: &Engine, slot: ProcessSlot) -> WaitId {
        let id = WaitId(self.waits.claim());
        let wait = &mut self.waits[id.0];
        (wait.slot, wait.stage, wait.result) = (slot, Stage::Opening, None);
        (wait.timer, wait.since) = (EventId::default(), engine.now());
        self.slots[slot.0].waits.push(id);
        id
    }

    #[inline(never)]
    fn add_clauses(
        &mut self,
        engine: &mut Engine,
        id: WaitId,
        conditions: &[Condition],
        mode: WaitMode,
        message: Option<Timed>,
    ) {
        let wait = &mut self.waits[id.0];
        wait.missing = if mode == WaitMode::Any {
            1
        } else {
            conditions.len() as u32
        };
        wait.is_joint = mode == WaitMode::Joint;
        wait.clauses.reserve_exact(conditions.len());
        (wait.clauses).extend(
            conditions
                .iter()
                .map(|&it| Clause::new(it, Rank::default())),
        );
        if message.is_some() {
            wait.clauses[0].message = message;
        }
        if self.slots[wait.slot.0].is_cancelled() {
            return;
        }
        if mode == WaitMode::Joint {
            return self.register_jointly(engine, id);
        }
        if conditions.is_empty() {
            self.decide(engine, id, WaitResult::Met(0));
        }
        for (clause, &condition) in (0..).zip(conditions) {
            if self.waits[id.0].stage == Stage::Opening {
                self.register(engine, Waiter { wait: id, clause }, condition);
                self.settle(engine);
            }
        }
    }

    fn register(&mut self, engine: &mut Engine, waiter: Waiter, condition: Condition) {
        let rank = self.next_rank(condition.priority());
        self.clause(waiter).rank = rank;
        match condition {
            Condition::Time(time) => {
                self.clause(waiter).timer = self.set_timer(engine, time, waiter)
            }
            Condition::Milestone { passed: true, .. } => self.meet(engine, waiter),
            Condition::Process(id) if !self.live.contains_key(&id) => {
                self.join_ended(engine, waiter, id)
            }
            Condition::Units { .. } => self.join_pool(waiter),
            Condition::Item { queue, .. } => self.queue(queue).takers.join(rank, waiter),
            Condition::Room { queue, .. } => {
                let queue = self.queue(queue);
                queue.putters.join(rank, waiter);
                if queue.capacity == 0 {
                    queue.selectors.notice(rank);
                }
            }
            Condition::Selected {
                queue,
                key,
                keyed,
                filtered,
                ..
            } => {
                let key = keyed.then_some(key);
                let filter = filtered.then(|| self.opening_test());
                self.select(
                    engine,
                    queue,
                    Selector {
                        waiter,
                        key,
                        filter,
                    },
                );
            }
            Condition::Amount {
                container,
                transfer,
                ..
            } => (self.container(container).waiters(transfer)).join(rank, waiter),
            Condition::Signal(signal) => self.await_signal(engine, signal, waiter),
            Condition::Predicate { holds: true, .. } => self.meet(engine, waiter),
            Condition::Predicate { signal, .. } => self.await_predicate(signal, waiter),
            _ => self.topics.join(self.topic(waiter), rank, waiter),
        }
        self.unsettled.extend(condition.facility());
    }

    fn unregister(&mut self, engine: &mut Engine, waiter: Waiter) {
        let &mut Clause {
            condition,
            rank,
            timer,
            ..
        } = self.clause(waiter);
        match condition {
            Condition::Time(_) => drop(engine.queue.cancel(timer)),
            Condition::Units { .. } => self.leave_pool(waiter),
            Condition::Item { queue, .. } => _ = self.queue(queue).takers.leave(rank),
            Condition::Room { queue, .. } => _ = self.queue(queue).putters.leave(rank),
            Condition::Selected {
                queue, key, keyed, ..
            } => {
                _ = self
                    .queue(queue)
                    .selectors
                    .leave(keyed.then_some(key), rank)
            }
            Condition::Amount {
                container,
                transfer,
                ..
            } => _ = self.container(container).waiters(transfer).leave(rank),
            Condition::Signal(signal) | Condition::Predicate { signal, .. } => {
                self.signal_mut(signal).waiters.remove(&rank);
                engine.queue.cancel(timer);
            }
            _ => _ = self.topics.leave(self.topic(waiter), rank),
        }
        self.unsettled.extend(condition.facility());
    }

    fn topic(&self, waiter: Waiter) -> Topic {
        let wait = &self.waits[waiter.wait.0];
        match wait.clauses[waiter.clause as usize].condition {
            Condition::Event(pattern) => Topic::Event(self.slots[wait.slot.0].component, pattern),
            Condition::Process(id) => Topic::Process(id),
            Condition::Milestone { id, .. } => Topic::Milestone(id),
            _ => Topic::EndOfInstant,
        }
    }

    pub(super) fn clause(&mut self, waiter: Waiter) -> &mut Clause {
        &mut self.waits[waiter.wait.0].clauses[waiter.clause as usize]
    }

    #[inline(always)]
    pub(super) fn set_timer(&self, engine: &mut Engine, time: Time, waiter: Waiter) -> EventId {
        let target = self.slots[self.waits[waiter.wait.0].slot.0].component;
        let key = i64::from(waiter.clause) << 32 | i64::from(waiter.wait.0);
        let event = Event {
            kind: WAKE,
            source: target,
            target,
            key,
            ..Event::default()
        };
        engine
            .schedule(time, event)
            .expect("there is memory for a wake-up")
    }

    /// Notes that a condition has been met. The caller has taken it out of its wait queue.
    pub(super) fn meet(&mut self, engine: &mut Engine, waiter: Waiter) {
        self.clause(waiter).met = true;
        let wait = &mut self.waits[waiter.wait.0];
        wait.missing -= 1;
        if wait.missing == 0 {
            self.decide(engine, waiter.wait, WaitResult::Met(waiter.clause));
        } else {
            self.suspects.add(wait.slot, self.live.len());
        }
    }

    /// Ends an undecided wait. If its process is suspended, a wake-up is queued for now.
    #[inline]
    pub(super) fn decide(&mut self, engine: &mut Engine, id: WaitId, result: WaitResult) {
        let (wait, is_met) = (&self.waits[id.0], matches!(result, WaitResult::Met(_)));
        // A lone take that has its item, and no timeout, leaves nothing to withdraw.
        let is_lone_take = matches!(
            wait.clauses[..],
            [Clause {
                condition: Condition::Item { .. },
                ..
            }]
        );
        if !(is_met && is_lone_take && wait.timer == EventId::default()) {
            self.withdraw(engine, id, !is_met);
        }
        let wait = &mut self.waits[id.0];
        wait.result = Some(result);
        if mem::replace(&mut wait.stage, Stage::Over) == Stage::Waiting {
            self.wake_now(engine, id);
        }
    }

    pub(super) fn wake_now(&mut self, engine: &mut Engine, id: WaitId) {
        let timer = self.set_timer(
            engine,
            engine.now(),
            Waiter {
                wait: id,
                clause: WHOLE,
            },
        );
        let wait = &mut self.waits[id.0];
        (wait.stage, wait.timer) = (Stage::Due, timer);
    }

    /// Takes a wait out of every wait queue and cancels its timers. With `give_back`, it also
    /// returns the units, items and amounts that it has gathered.
    pub(super) fn withdraw(&mut self, engine: &mut Engine, id: WaitId, give_back: bool) {
        engine.queue.cancel(mem::take(&mut self.waits[id.0].timer));
        let undecided = self.waits[id.0].result.is_none();
        for clause in 0..self.waits[id.0].clauses.len() as u32 {
            let waiter = Waiter { wait: id, clause };
            match self.clause(waiter).met {
                false if undecided => self.unregister(engine, waiter),
                true if give_back => self.give_back(waiter),
                true if undecided => self.commit(waiter),
                _ => {}
            }
        }
    }

    fn give_back(&mut self, waiter: Waiter) {
        let wait = &self.waits[waiter.wait.0];
        let (slot, is_decided) = (wait.slot, wait.result.is_some());
        let clause = self.clause(waiter);
        match (clause.condition, clause.rank) {
            (Condition::Units { pool, .. }, rank) => self.revoke(slot, pool, rank),
            (
                Condition::Amount {
                    transfer: Transfer::Put,
                    ..
                },
                _,
            ) if is_decided => return,
            (
                Condition::Amount {
                    container,
                    transfer,
                    amount,
                    ..
                },
                _,
            ) => self.undo_transfer(container, transfer, amount),
            (Condition::Item { queue, .. } | Condition::Selected { queue, .. }, rank) => {
                let item = clause.message.take().expect("a met take has its item");
                self.queue(queue).items.join(rank, item);
                self.queue(queue).notice(rank);
                self.unsettled.push(Facility::Queue(queue));
            }
            _ => return,
        }
        self.clause(waiter).met = false;
    }

    /// Whether a wait can be collected.
    pub fn is_over(&self, id: WaitId) -> bool {
        self.waits[id.0].stage == Stage::Over
    }

    /// Closes a wait that is over. What it received replaces the process's inbox. An item that
    /// found no room is handed to `unsent`.
    #[inline]
    pub fn collect(
        &mut self,
        engine: &mut Engine,
        id: WaitId,
        unsent: impl FnOnce(Timed),
    ) -> WaitResult {
        let wait = &mut self.waits[id.0];
        let process = &mut self.slots[wait.slot.0];
        process.inbox.reset(&mut engine.buffers, wait.result);
        if let [
            Clause {
                condition: Condition::Room { .. },
                message,
                ..
            },
        ] = &mut wait.clauses[..]
        {
            message.take().map(unsent);
        }
        for (place, clause) in (0..).zip(wait.clauses.drain(..)) {
            if let Some(message) = clause.message {
                process.inbox.push(place, message);
            }
        }
        let result = wait.result.expect("a wait that is over has a result");
        self.close(id);
        result
    }

    /// Closes a wait that nobody will collect. An interrupt that it had caught is passed on.
    pub fn discard(&mut self, engine: &mut Engine, id: WaitId) {
        self.withdraw(engine, id, true);
        let wait = &mut self.waits[id.0];
        wait.clauses.clear();
        let (slot, result) = (wait.slot, wait.result);
        self.close(id);
        if let Some(interruption @ (WaitResult::Interrupted(_) | WaitResult::Preempted(_))) = result
        {
            self.end_one_wait(engine, slot, interruption);
        }
        self.settle(engine);
    }

    #[inline(always)]
    pub(super) fn close(&mut self, id: WaitId) {
        let waits = &mut self.slots[self.waits[id.0].slot.0].waits;
        if waits.last() == Some(&id) {
            waits.pop();
        } else {
            waits.retain(|open| *open != id);
        }
        self.waits.vacate(id.0);
    }
}
