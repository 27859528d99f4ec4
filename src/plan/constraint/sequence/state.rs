//! A resource's states, numbered, and the times between them.

use std::sync::Arc;

use foldhash::HashMap;

use crate::plan::grid::Grid;
use crate::plan::time::Ticks;
use crate::scenario::{ANY_STATE, Transitions};

#[derive(Clone, Debug)]
struct State {
    name: Arc<str>,
    /// The time from it to any state, and from any to it, if that was given.
    leaving: Option<Ticks>,
    entering: Option<Ticks>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Changeovers {
    states: Vec<State>,
    numbers: HashMap<Arc<str>, u32>,
    pairs: HashMap<(u32, u32), Ticks>,
    /// From any state to any other.
    default: Ticks,
    initial: Option<u32>,
    longest: Ticks,
    is_uniform: bool,
}

impl Changeovers {
    pub fn new(transitions: &Transitions, grid: Grid) -> Self {
        let mut all = Self {
            is_uniform: true,
            ..Self::default()
        };
        for (from, to, time) in transitions.iter() {
            let time = grid.nearest(time);
            let mut number = |name: &str| (name != ANY_STATE).then(|| all.number(name));
            let pair = (number(from), number(to));
            match pair {
                (Some(from), Some(to)) => _ = all.pairs.insert((from, to), time),
                (Some(from), None) => all.states[from as usize].leaving = Some(time),
                (None, Some(to)) => all.states[to as usize].entering = Some(time),
                (None, None) => all.default = time,
            }
            all.longest = all.longest.max(time);
            all.is_uniform &= pair == (None, None);
        }
        all.initial = transitions.initial.as_ref().map(|name| all.number(name));
        all
    }

    /// Gives a state its number, unless it has one.
    pub fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let (name, number) = (Arc::<str>::from(name), self.states.len() as u32);
        self.numbers.insert(Arc::clone(&name), number);
        self.states.push(State {
            name,
            leaving: None,
            entering: None,
        });
        number
    }

    pub fn name(&self, state: u32) -> &str {
        &self.states[state as usize].name
    }

    /// From one state to another.
    #[inline]
    pub fn time(&self, from: u32, to: u32) -> Ticks {
        let given = self.pairs.get(&(from, to)).copied();
        (given
            .or(self.states[from as usize].leaving)
            .or(self.states[to as usize].entering))
        .unwrap_or(self.default)
    }

    /// `None` if there is no initial state, or it is this one.
    pub fn time_from_initial(&self, state: u32) -> Option<Ticks> {
        self.initial
            .filter(|&it| it != state)
            .map(|it| self.time(it, state))
    }

    pub fn longest(&self) -> Ticks {
        self.longest
    }

    /// Whether every change takes as long, so that no detour is quicker.
    pub fn are_uniform(&self) -> bool {
        self.is_uniform
    }
}
