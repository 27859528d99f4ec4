//! Taking chosen items from anywhere in a queue, and looking at its items.
//!
//! A new taker gets the first item that it accepts, and a new item goes to the first taker who
//! accepts it. The other items keep their order. Where the capacity is 0, the items within reach
//! are those that putters are waiting to hand over.

use crate::{
    engine::Engine,
    event::Timed,
    process::{
        Processes,
        error::ProcessError,
        ids::{QueueId, index},
        selection::Selector,
        wait::Waiter,
        wait_queue::Rank,
    },
};

impl Processes {
    /// A queue's items, the first to leave first.
    pub fn items(&self, id: QueueId) -> Result<impl Iterator<Item = &Timed>, ProcessError> {
        Ok(self.named_queue(id)?.1.items.in_turn().map(|(_, it)| it))
    }

    /// Takes the first item that has the key, if one is given, and that `accepts` does.
    pub fn try_select(
        &mut self,
        engine: &mut Engine,
        id: QueueId,
        key: Option<i64>,
        accepts: impl FnMut(&Timed) -> bool,
    ) -> Result<Option<Timed>, ProcessError> {
        self.check_queue(id)?;
        let item = (self.find_item(id, key, accepts)).map(|rank| self.take_out(engine, id, rank));
        self.serve_and_settle(engine, id);
        Ok(item)
    }

    /// Whether the queue's capacity is 0 and selectors wait there. An item that finds no room can
    /// then be `put` all the same, if it `is_awaited`.
    #[inline]
    pub fn has_selectors_at_hand(&self, id: QueueId) -> bool {
        let queue = &self.queues[index(id.0)];
        queue.capacity == 0 && queue.selectors.len() > 0
    }

    pub fn is_awaited(&self, id: QueueId, item: &Timed) -> bool {
        self.queues[index(id.0)]
            .selectors
            .first_for(item, None)
            .is_some()
    }

    /// Gives a new taker the first item that it accepts, or else lets it wait.
    pub(super) fn select(&mut self, engine: &mut Engine, id: QueueId, selector: Selector) {
        let rank = self.clause(selector.waiter).rank;
        match self.find_item(id, selector.key, |item| selector.accepts(item)) {
            Some(item) => self.hand_over(engine, id, item, selector.waiter),
            None => self.queue(id).selectors.join(rank, selector),
        }
    }

    /// Gives a fresh item to the first selector who accepts it, or to a plain taker who is ahead.
    #[inline(never)]
    pub(super) fn offer(&mut self, engine: &mut Engine, id: QueueId, rank: Rank) {
        let queue = &self.queues[index(id.0)];
        let with_putter = || queue.putters.get(rank).map(|putter| self.unsent(*putter));
        let Some(item) = queue.items.get(rank).or_else(with_putter) else {
            return;
        };
        let plain = queue.takers.first().map(|(rank, _)| rank);
        let taker = match queue.selectors.first_for(item, plain) {
            Some((key, rank)) => self.queue(id).selectors.leave(key, rank),
            None => self.queue(id).takers.pop().map(|(_, taker)| taker),
        };
        if let Some(taker) = taker {
            self.hand_over(engine, id, rank, taker);
        }
    }

    fn find_item(
        &mut self,
        id: QueueId,
        key: Option<i64>,
        mut accepts: impl FnMut(&Timed) -> bool,
    ) -> Option<Rank> {
        let queue = self.queue(id);
        let queued = match key {
            Some(key) => queue.keys.find(&queue.items, key, &mut accepts),
            None => (queue.items.in_turn()).find_map(|(rank, item)| accepts(item).then_some(rank)),
        };
        if queued.is_some() || queue.capacity > 0 {
            return queued;
        }
        self.queues[index(id.0)]
            .putters
            .in_turn()
            .find_map(|(rank, &putter)| {
                let item = self.unsent(putter);
                (key.is_none_or(|key| key == item.event.key) && accepts(item)).then_some(rank)
            })
    }

    fn unsent(&self, putter: Waiter) -> &Timed {
        let clause = &self.waits[putter.wait.0].clauses[putter.clause as usize];
        clause.message.as_ref().expect("a put has its item")
    }

    fn take_out(&mut self, engine: &mut Engine, id: QueueId, rank: Rank) -> Timed {
        if let Some(putter) = self.queue(id).putters.leave(rank) {
            self.admit(engine, id, rank, putter);
        }
        let queue = self.queue(id);
        let item = queue.items.leave(rank).expect("the item is within reach");
        queue.statistics.serve(item.time, engine.now());
        item
    }

    fn hand_over(&mut self, engine: &mut Engine, id: QueueId, rank: Rank, taker: Waiter) {
        let item = self.take_out(engine, id, rank);
        let clause = self.clause(taker);
        (clause.rank, clause.message) = (rank, Some(item));
        self.meet(engine, taker);
    }
}
