//! A wait queue: a priority queue that is first come, first served within a priority, and from
//! which any member can be removed.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
};

/// Removing a member that is further than this from both ends of the deque moves all to the tree,
/// so that no removal shifts many.
const SHALLOW: usize = 32;

/// A member's priority and order of arrival. Lower ranks are served first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    priority: Reverse<i32>,
    pub arrival: u64,
}

impl Rank {
    /// Ahead of every member.
    pub const FIRST: Self = Self {
        priority: Reverse(i32::MAX),
        arrival: 0,
    };

    pub fn new(priority: i32, arrival: u64) -> Self {
        Self {
            priority: Reverse(priority),
            arrival,
        }
    }

    pub fn priority(self) -> i32 {
        self.priority.0
    }
}

/// Members that arrive in the order of their ranks go in a deque, which is the usual case and
/// allocates nothing. The others go in a tree.
#[derive(Clone, Debug)]
pub(super) struct WaitQueue<T> {
    in_order: VecDeque<(Rank, T)>,
    others: BTreeMap<Rank, T>,
    /// No member of the deque has a lower priority.
    last_priority: i32,
}

impl<T> Default for WaitQueue<T> {
    fn default() -> Self {
        Self {
            in_order: VecDeque::new(),
            others: BTreeMap::new(),
            last_priority: 0,
        }
    }
}

impl<T> WaitQueue<T> {
    pub fn len(&self) -> usize {
        self.in_order.len() + self.others.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn join(&mut self, rank: Rank, member: T) {
        if self.in_order.back().is_none_or(|(last, _)| *last < rank) {
            self.append(rank, member);
        } else {
            self.others.insert(rank, member);
        }
    }

    /// Whether a newcomer of this priority is known to be last, and has a place ready.
    #[inline(always)]
    pub fn can_append(&self, priority: i32) -> bool {
        priority <= self.last_priority && self.in_order.len() < self.in_order.capacity()
    }

    /// As `join`, after `can_append`.
    #[inline(always)]
    pub fn append(&mut self, rank: Rank, member: T) {
        self.last_priority = rank.priority();
        self.in_order.push_back((rank, member));
    }

    /// The first, if all have arrived in order.
    #[inline(always)]
    pub fn try_first_fast(&self) -> Option<&T> {
        let (_, first) = self.in_order.front()?;
        self.others.is_empty().then_some(first)
    }

    /// Removes what `try_first_fast` has shown.
    #[inline(always)]
    pub fn pop_first_fast(&mut self) -> Option<T> {
        self.in_order.pop_front().map(|(_, member)| member)
    }

    pub fn first(&self) -> Option<(Rank, &T)> {
        if self.deque_leads() {
            self.in_order.front().map(|(rank, member)| (*rank, member))
        } else {
            self.others
                .first_key_value()
                .map(|(rank, member)| (*rank, member))
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Rank, T)> {
        if !self.deque_leads() {
            self.promote();
        }
        self.in_order.pop_front()
    }

    #[inline(never)]
    fn promote(&mut self) {
        if let Some(first) = self.others.pop_first() {
            self.last_priority = self.last_priority.min(first.0.priority());
            self.in_order.push_front(first);
        }
    }

    #[inline(always)]
    fn deque_leads(&self) -> bool {
        self.others.is_empty()
            || self
                .in_order
                .front()
                .is_some_and(|(first, _)| Some(first) < self.others.keys().next())
    }

    fn place_in_deque(&self, rank: Rank) -> Option<usize> {
        self.in_order
            .binary_search_by_key(&rank, |(rank, _)| *rank)
            .ok()
    }

    pub fn get(&self, rank: Rank) -> Option<&T> {
        let in_order = self
            .place_in_deque(rank)
            .map(|place| &self.in_order[place].1);
        in_order.or_else(|| self.others.get(&rank))
    }

    pub fn leave(&mut self, rank: Rank) -> Option<T> {
        self.leave_if(rank, |_| true)
    }

    /// As `leave`, for a member that passes the test.
    pub fn leave_if(&mut self, rank: Rank, test: impl FnOnce(&T) -> bool) -> Option<T> {
        let Some(place) = self.place_in_deque(rank) else {
            return test(self.others.get(&rank)?).then(|| self.others.remove(&rank))?;
        };
        test(&self.in_order[place].1).then_some(())?;
        if place.min(self.in_order.len() - place) <= SHALLOW {
            return self.in_order.remove(place).map(|(_, member)| member);
        }
        self.others.extend(self.in_order.drain(..));
        self.others.remove(&rank)
    }

    /// Everyone, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&Rank, &T)> {
        let in_order = self.in_order.iter().map(|(rank, member)| (rank, member));
        in_order.chain(&self.others)
    }

    /// Those of a lower priority, in no particular order.
    pub fn below(&self, priority: i32) -> impl Iterator<Item = &T> {
        let last_of_priority = Rank::new(priority, u64::MAX);
        let in_order = self.in_order.iter().rev();
        let in_order = in_order.take_while(move |(rank, _)| *rank > last_of_priority);
        let others = self.others.range(last_of_priority..);
        (in_order.map(|(_, member)| member)).chain(others.map(|(_, member)| member))
    }

    /// Everyone, the first to be served first.
    pub fn in_turn(&self) -> impl Iterator<Item = (Rank, &T)> {
        let (mut deque, mut tree) = (
            self.in_order.iter().peekable(),
            self.others.iter().peekable(),
        );
        std::iter::from_fn(move || {
            let leads = |(rank, _): &&(Rank, T)| tree.peek().is_none_or(|(other, _)| rank < *other);
            match deque.next_if(leads) {
                Some((rank, member)) => Some((*rank, member)),
                None => tree.next().map(|(rank, member)| (*rank, member)),
            }
        })
    }

    /// Everyone, the last to be served first.
    pub fn backwards(&mut self) -> impl Iterator<Item = (Rank, &T)> {
        self.others.extend(self.in_order.drain(..));
        self.others
            .iter()
            .rev()
            .map(|(rank, member)| (*rank, member))
    }
}

#[test]
fn wait_queue_agrees_with_an_ordered_map() {
    let mut random = crate::random::Streams::new(1);
    let mut below = |bound: u64| {
        random
            .default_stream()
            .integer(0, bound as i64 - 1)
            .unwrap() as u64
    };
    let (mut queue, mut oracle, mut issued) = (WaitQueue::default(), BTreeMap::new(), Vec::new());
    for arrival in 0..20_000 {
        match below(if arrival % 2000 < 500 { 1 } else { 3 }) {
            0 => {
                let rank = Rank::new(below(1 + arrival / 4000) as i32, arrival);
                queue.join(rank, arrival);
                oracle.insert(rank, arrival);
                issued.push(rank);
            }
            1 => assert_eq!(queue.pop(), oracle.pop_first()),
            _ => {
                let rank = issued[below(issued.len() as u64) as usize];
                assert_eq!(queue.leave(rank), oracle.remove(&rank));
            }
        }
        assert_eq!(
            queue.first().map(|(rank, _)| rank),
            oracle.keys().next().copied()
        );
    }
}
