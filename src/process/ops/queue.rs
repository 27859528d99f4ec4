//! Adding queues, and putting and taking their items.
//!
//! Items, takers and putters are each served by priority, then by arrival.

use crate::{
    engine::Engine,
    event::{Time, Timed},
    hint::require,
    process::{
        Processes,
        error::ProcessError,
        ids::{QueueId, index},
        queue::Queue,
        usage::{Statistics, Usage},
        wait::Waiter,
        wait_queue::Rank,
    },
};

impl Processes {
    pub fn add_queue(
        &mut self,
        engine: &Engine,
        name: &str,
        capacity: i64,
    ) -> Result<QueueId, ProcessError> {
        let capacity = usize::try_from(capacity).map_err(|_| ProcessError::Capacity(capacity))?;
        if self.queues.contains_key(name) {
            return Err(ProcessError::NameTaken {
                noun: "queue",
                name: name.into(),
            });
        }
        let (items, keys, takers, selectors, putters) = Default::default();
        let statistics = Statistics::new(engine.now());
        self.queues.insert(
            name.into(),
            Queue {
                capacity,
                items,
                keys,
                takers,
                selectors,
                putters,
                statistics,
            },
        );
        Ok(QueueId(self.queues.len() as i32))
    }

    pub fn find_queue(&self, name: &str) -> Option<QueueId> {
        self.queues
            .get_index_of(name)
            .map(|place| QueueId(place as i32 + 1))
    }

    #[inline(always)]
    pub(super) fn named_queue(&self, id: QueueId) -> Result<(&str, &Queue), ProcessError> {
        let found = self
            .queues
            .get_index(index(id.0))
            .map(|(name, queue)| (&**name, queue));
        found.ok_or_else(|| ProcessError::NoSuch {
            noun: "queue",
            id: id.0.into(),
        })
    }

    pub(super) fn check_queue(&self, id: QueueId) -> Result<(), ProcessError> {
        self.named_queue(id).map(drop)
    }

    pub(super) fn queue(&mut self, id: QueueId) -> &mut Queue {
        &mut self.queues[index(id.0)]
    }

    pub fn queue_usage(&self, engine: &Engine, id: QueueId) -> Result<Usage, ProcessError> {
        Ok(self.named_queue(id)?.1.statistics.read(engine.now()))
    }

    /// Whether `put` can be called. If not, a process has to wait for room.
    #[inline(always)]
    pub fn has_room(&self, id: QueueId) -> Result<bool, ProcessError> {
        Ok(self.named_queue(id)?.1.has_room())
    }

    #[inline(always)]
    pub fn put(&mut self, engine: &mut Engine, id: QueueId, priority: i32, item: Timed) {
        let rank = self.next_rank(priority);
        let queue = self.queue(id);
        if queue.has_only_takers()
            && let Some((_, taker)) = queue.takers.pop()
        {
            queue.statistics.serve(item.time, engine.now());
            queue.measure(engine.now());
            self.hand_to(engine, taker, rank, item);
            return self.settle(engine);
        }
        queue.items.join(rank, item);
        if queue.waiting() > 0 || queue.keys.is_kept() {
            queue.notice(rank);
            self.serve_and_settle(engine, id);
        } else {
            queue.measure(engine.now());
        }
    }

    /// As `put`, if nobody waits and the item has a place ready at the end. Only then does it call
    /// `item`. It neither allocates nor panics.
    #[inline(always)]
    pub fn try_put_fast(
        &mut self,
        id: QueueId,
        priority: i32,
        now: Time,
        item: impl FnOnce() -> Timed,
    ) -> Option<()> {
        let (_, queue) = self.queues.get_index_mut(index(id.0))?;
        let level = queue.items.len() + 1;
        require(queue.is_quiet())?;
        require(!queue.keys.is_kept() && level <= queue.capacity)?;
        require(queue.items.can_append(priority))?;
        let rank = Rank::new(priority, self.arrivals + 1);
        queue.items.append(rank, item());
        queue.statistics.set_level(now, level as i64);
        self.arrivals = rank.arrival;
        Some(())
    }

    /// As `try_take` for a process, if nobody waits. The item goes to its inbox. It neither
    /// allocates nor panics.
    #[inline(always)]
    pub fn try_take_fast(&mut self, id: QueueId, now: Time) -> Option<&Timed> {
        let (_, queue) = self.queues.get_index_mut(index(id.0))?;
        let process = self.slots.get_mut(self.current?.0)?;
        if !queue.is_quiet() || process.is_cancelled() {
            return None;
        }
        let Queue {
            items, statistics, ..
        } = queue;
        let item = process.inbox.try_receive_fast(
            #[inline(always)]
            || {
                statistics.try_serve_fast(items.try_first_fast()?.time, now)?;
                items.pop_first_fast()
            },
        )?;
        statistics.set_level(now, items.len() as i64);
        Some(item)
    }

    /// Takes the first item, if there is one and no waiting is needed. A cancelled process gets
    /// none, so that its wait can tell it.
    #[inline(always)]
    pub fn try_take(
        &mut self,
        engine: &mut Engine,
        id: QueueId,
    ) -> Result<Option<Timed>, ProcessError> {
        self.check_queue(id)?;
        if self
            .current
            .is_some_and(|slot| self.slots[slot.0].is_cancelled())
        {
            return Ok(None);
        }
        let queue = self.queue(id);
        if !queue.is_quiet() {
            return Ok(self.take_among_waiters(engine, id));
        }
        let Some((_, item)) = queue.pop(engine.now()) else {
            return Ok(None);
        };
        queue.measure(engine.now());
        Ok(Some(item))
    }

    #[inline(never)]
    fn take_among_waiters(&mut self, engine: &mut Engine, id: QueueId) -> Option<Timed> {
        if self.queue(id).items.is_empty() {
            self.admit_putter(engine, id);
            self.settle(engine);
        }
        let (_, item) = self.queue(id).pop(engine.now())?;
        self.serve_and_settle(engine, id);
        Some(item)
    }

    #[inline(never)]
    pub(super) fn serve_and_settle(&mut self, engine: &mut Engine, id: QueueId) {
        self.serve_queue(engine, id);
        self.settle(engine);
    }

    /// Lets the first who waits for room put its item. False if nobody waits.
    fn admit_putter(&mut self, engine: &mut Engine, id: QueueId) -> bool {
        let Some((rank, putter)) = self.queue(id).putters.pop() else {
            return false;
        };
        self.admit(engine, id, rank, putter);
        true
    }

    /// Moves the item of a putter, who has left the line, into the queue.
    pub(super) fn admit(&mut self, engine: &mut Engine, id: QueueId, rank: Rank, putter: Waiter) {
        let item = self
            .clause(putter)
            .message
            .take()
            .expect("a put has its item");
        self.queue(id).items.join(
            rank,
            Timed {
                time: engine.now(),
                ..item
            },
        );
        self.queue(id).notice(rank);
        self.meet(engine, putter);
    }

    /// Gives an item to a taker, who has left the line.
    #[inline(always)]
    fn hand_to(&mut self, engine: &mut Engine, taker: Waiter, rank: Rank, item: Timed) {
        let clause = self.clause(taker);
        (clause.rank, clause.message) = (rank, Some(item));
        self.meet(engine, taker);
    }

    pub(super) fn serve_queue(&mut self, engine: &mut Engine, id: QueueId) {
        loop {
            let queue = self.queue(id);
            if let Some(fresh) = queue.selectors.fresh.pop_first() {
                self.offer(engine, id, fresh);
            } else if !queue.takers.is_empty()
                && let Some((rank, item)) = queue.pop(engine.now())
                && let Some((_, taker)) = queue.takers.pop()
            {
                self.hand_to(engine, taker, rank, item);
            } else if !(queue.has_room() && self.admit_putter(engine, id)) {
                break;
            }
        }
        self.queue(id).measure(engine.now());
    }
}
