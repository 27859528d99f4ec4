//! Which literal to decide next: the one that has been in most conflicts lately (VSIDS).

use foldhash::HashMap;

use super::project::Project;
use super::trail::{Literal, Trail, View};
use crate::plan::time::Ticks;

/// What a conflict counts for against the next.
const DECAY: f64 = 0.95;
/// Activities are scaled down before they pass this.
const LARGEST: f64 = 1e100;
/// The place of an atom that is not in the heap.
const OUT: usize = usize::MAX;

/// What a solver likes to decide.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    /// Bounds on starts as much as the orders of pairs.
    Even,
    Orders,
}

/// The bounds of one variable that lie close together, so that a finer unit of time changes little.
struct Atom {
    /// The last of them to be in a conflict, as it was true then.
    literal: Literal,
    activity: f64,
    place: usize,
}

pub(super) struct Activities {
    atoms: Vec<Atom>,
    /// By a variable, and its bound without so many bits.
    ids: HashMap<(View, Ticks), usize>,
    blur: u32,
    /// The most active first.
    heap: Vec<usize>,
    /// Those that have been taken out of it, each with the level at which it was no longer open.
    closed: Vec<(u32, usize)>,
    increment: f64,
    /// The variables before this one are times, and a conflict counts so much for their bounds.
    first_order: usize,
    time_weight: f64,
}

impl Activities {
    pub fn new(project: &Project, focus: Focus) -> Self {
        Self {
            atoms: Vec::new(),
            ids: HashMap::default(),
            blur: project.blur,
            heap: Vec::new(),
            closed: Vec::new(),
            increment: 1.0,
            first_order: project.domains.len(),
            time_weight: match focus {
                Focus::Even => 1.0,
                Focus::Orders => 0.1,
            },
        }
    }

    pub fn bump(&mut self, literal: Literal) {
        let Literal { view, bound } = if literal.view.is_negated() {
            !literal
        } else {
            literal
        };
        let id = *self
            .ids
            .entry((view, bound >> self.blur))
            .or_insert(self.atoms.len());
        if id == self.atoms.len() {
            let (activity, place) = (0.0, OUT);
            self.atoms.push(Atom {
                literal,
                activity,
                place,
            });
        }
        self.atoms[id].literal = literal;
        self.atoms[id].activity += match view.variable() < self.first_order {
            true => self.increment * self.time_weight,
            false => self.increment,
        };
        self.raise(id);
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > LARGEST {
            // Subnormal numbers are slow, and may trap in a host.
            let scaled = |it: f64| if it < 1.0 { 0.0 } else { it / LARGEST };
            (self.atoms.iter_mut()).for_each(|it| it.activity = scaled(it.activity));
            self.increment /= LARGEST;
        }
    }

    /// The most active literal that is open, for the next decision.
    pub fn choose(&mut self, trail: &Trail, work: &mut u64) -> Option<Literal> {
        loop {
            let id = *self.heap.first()?;
            if trail.is_open(self.atoms[id].literal) {
                return Some(self.atoms[id].literal);
            }
            self.remove_first();
            let literal = self.atoms[id].literal;
            // One that is closed for good never comes back.
            let cause = trail.cause(if trail.is_true(literal) {
                literal
            } else {
                !literal
            });
            if trail.entries[cause].level > 0 {
                self.closed.push((trail.level(), id));
            }
            *work += 30;
        }
    }

    pub fn backtrack(&mut self, level: u32) {
        while let Some((_, id)) = self.closed.pop_if(|it| it.0 > level) {
            self.raise(id);
        }
    }

    /// Moves an atom up the heap as far as it belongs, from the end if it was out.
    fn raise(&mut self, id: usize) {
        let Atom {
            activity,
            mut place,
            ..
        } = self.atoms[id];
        if place == OUT {
            place = self.heap.len();
            self.heap.push(id);
        }
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(id, place);
    }

    fn remove_first(&mut self) {
        self.atoms[self.heap.swap_remove(0)].place = OUT;
        let Some(&id) = self.heap.first() else { return };
        let (activity, mut place) = (self.atoms[id].activity, 0);
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.activity_at(right) > self.activity_at(left) {
                right
            } else {
                left
            };
            if self.activity_at(child) <= activity {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(id, place);
    }

    fn activity_at(&self, place: usize) -> f64 {
        self.atoms[self.heap[place]].activity
    }

    fn put(&mut self, id: usize, place: usize) {
        (self.heap[place], self.atoms[id].place) = (id, place);
    }
}
