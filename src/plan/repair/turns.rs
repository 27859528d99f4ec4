//! The order in which a repair takes tasks: by intended start, predecessors first, and then by
//! definition. A task's turn is found without looking at tasks that have nothing to do with it.
//! A pinned task goes as soon as its predecessors have, so that no other takes its place.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::plan::constraint::Link;
use crate::plan::problem::Problem;
use crate::plan::slot::Slots;
use crate::plan::time::{DAWN, Ticks};

/// Turns compare field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    start: Ticks,
    /// The task itself, unless it has to wait for one of the same start that is defined later.
    leader: usize,
    /// Its place among those that wait for that leader.
    place: usize,
    pub task: usize,
}

pub(super) struct Turns<'a> {
    problem: &'a Problem,
    intended: &'a Slots,
    /// The turns of tasks that are linked to others of the same start.
    tied: RefCell<HashMap<usize, Turn>>,
}

impl<'a> Turns<'a> {
    pub fn new(problem: &'a Problem, intended: &'a Slots) -> Self {
        Self {
            problem,
            intended,
            tied: RefCell::default(),
        }
    }

    /// The start by which a task is ordered.
    fn start(problem: &Problem, intended: &Slots, task: usize) -> Option<Ticks> {
        let own = intended[task]?.run.from;
        if !problem.tasks[task].is_pinned {
            return Some(own);
        }
        let needed = problem.needed_predecessors(task);
        let starts = needed.filter_map(|it| Some(intended[it]?.run.from));
        Some(starts.fold(DAWN, Ticks::max).min(own))
    }

    /// `None` for a task that the repair may not move.
    pub fn of(&self, task: usize) -> Option<Turn> {
        let (problem, intended) = (self.problem, self.intended);
        let start = Self::start(problem, intended, task)?;
        let ties = |link: &&Link| {
            link.is_required && Self::start(problem, intended, link.task) == Some(start)
        };
        let mut turn = Turn {
            start,
            leader: task,
            place: 0,
            task,
        };
        if !problem.predecessors(task).iter().any(|link| ties(&link)) {
            return Some(turn);
        }
        let mut tied = self.tied.borrow_mut();
        if !tied.contains_key(&task) {
            let (mut group, mut open) = (BTreeSet::from([task]), vec![task]);
            while let Some(task) = open.pop() {
                let links = (problem.predecessors(task).iter()).chain(problem.successors(task));
                open.extend(
                    links
                        .filter(ties)
                        .map(|it| it.task)
                        .filter(|&it| group.insert(it)),
                );
            }
            let group = Vec::from_iter(group);
            let place = |task| group.binary_search(&task).ok();
            turn.leader = 0;
            for task in problem.order_among(group.clone(), place, |task| task) {
                (turn.leader, turn.place) = match task >= turn.leader {
                    true => (task, 0),
                    false => (turn.leader, turn.place + 1),
                };
                tied.insert(task, Turn { task, ..turn });
            }
        }
        tied.get(&task).copied()
    }
}

#[test]
fn turns_are_those_of_a_topological_sort_of_all_tasks() {
    use crate::plan::{compile::Compiled, slot::Slot, time::Span};
    use crate::testing::{Generator, seeds};

    for seed in seeds(200) {
        let mut random = Generator::new(seed);
        // Links lead along `chain`, whose first half starts at 0 and the rest at 1.
        let mut chain: Vec<usize> = (0..14).collect();
        chain.sort_by_cached_key(|_| random.below(1000));
        let mut text = String::from_iter((0..14).map(|it| format!("task t{it} duration 0\n")));
        let mut intended = vec![None; chain.len()];
        for (place, &task) in chain.iter().enumerate() {
            let run = Span::new(place as Ticks / 7, place as Ticks / 7);
            intended[task] = Some(Slot { mode: task, run });
            for before in chain[..place].iter().filter(|_| random.chance(0.2)) {
                text += &format!("precedence t{before} t{task}\n");
            }
        }
        let problem = Compiled::from_text(&text).problem;
        let turns = Turns::new(&problem, &intended);
        chain.sort_by_cached_key(|&task| turns.of(task));
        assert_eq!(
            chain,
            problem.order_by(|task| intended[task].map(|it| it.run.from))
        );
    }
}
