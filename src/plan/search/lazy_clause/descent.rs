//! One solver's search for an ever earlier finish, with restarts.
//!
//! Decisions agree with the best solution, the *guide*, until conflicts force them away from it
//! (Demirović, Chu and Stuckey, 2018). To finish earlier, time has to be saved somewhere, so each
//! restart has the guide's tasks from a random time on start that much sooner.

use super::activity::Focus;
use super::project::Project;
use super::solver::{Solver, State};
use super::trail::{Literal, View};
use crate::plan::search::rng::Rng;
use crate::plan::search::workers::Workers;
use crate::plan::time::{Span, Ticks};

/// The conflicts between two restarts are this times a term of Luby's sequence.
const CONFLICTS_PER_RESTART: u64 = 15;

pub(super) struct Descent {
    solver: Solver,
    pub state: State,
    /// By variable of the project, the best solution.
    pub guide: Option<Vec<Ticks>>,
    /// How much earlier it tries to finish. This doubles with success, and halves with failure.
    gain: Ticks,
    /// The guide's tasks that start after this are wanted so much earlier.
    cut: Ticks,
    /// The count of conflicts at which it restarts next.
    next_restart: u64,
    restarts: u64,
    rng: Rng,
}

impl Descent {
    pub fn new(project: &Project, focus: Focus, rng: Rng) -> Self {
        Self {
            solver: Solver::new(project, focus),
            state: State::Settled,
            guide: None,
            gain: 1,
            cut: 0,
            next_restart: 0,
            restarts: 0,
            rng,
        }
    }

    /// Takes a solution from elsewhere as its guide, if that is better.
    pub fn offer(&mut self, solution: &[Ticks]) {
        if (self.guide.as_ref()).is_none_or(|it| solution.last() < it.last()) {
            (self.guide, self.next_restart) = (Some(solution.to_vec()), 0);
        }
    }

    /// Goes on for so much work, unless it ends sooner. `None` if time ran out.
    pub fn run(&mut self, project: &Project, work: u64, workers: &Workers) -> Option<()> {
        let most_work = self.solver.work + work;
        for step in 0_u64.. {
            if self.state == State::Stuck && self.solver.trail.level() > 0 {
                self.restart(project, self.gain / 2);
            }
            if self.state != State::Settled || self.solver.work >= most_work {
                break;
            }
            if step.is_multiple_of(16) {
                workers.in_time()?;
            }
            if self.solver.conflicts >= self.next_restart {
                self.restart(project, self.gain / 2);
            } else if let Some(literal) = self.next_decision(project) {
                self.state = self.solver.decide(literal);
            } else {
                let variables = (0..project.domains.len()).map(View::of);
                self.guide = Some(variables.map(|it| self.solver.trail.lower(it)).collect());
                self.restart(project, 2 * self.gain);
            }
        }
        Some(())
    }

    /// From now on, only solutions that beat the guide count.
    fn restart(&mut self, project: &Project, gain: Ticks) {
        self.restarts += 1;
        self.next_restart = self.solver.conflicts + CONFLICTS_PER_RESTART * luby(self.restarts);
        let Some(guide) = &self.guide else {
            self.state = self.solver.restart(Literal::TRUE);
            return;
        };
        let (finish, best) = (project.finish(), guide[project.tasks.len()]);
        self.state = self.solver.restart(finish.at_most(best - 1));
        self.gain = gain
            .min((best - self.solver.trail.lower(finish)) / 2)
            .max(1);
        self.cut = self.rng.within(Span::new(0, best));
    }

    /// `None` once every start is fixed.
    fn next_decision(&mut self, project: &Project) -> Option<Literal> {
        let Solver {
            trail,
            activities,
            work,
            ..
        } = &mut self.solver;
        let (guide, count) = (self.guide.as_deref(), project.tasks.len());
        *work += 20;
        let aim = guide.map(|it| project.finish().at_most(it[count] - self.gain));
        if let Some(aim) = aim.filter(|&it| trail.is_open(it)) {
            return Some(aim);
        }
        if let Some(active) = activities.choose(trail, work) {
            return Some(self.guided(project, active));
        }
        // Serial schedule generation: the next task starts as early as it can.
        *work += 2 * count as u64;
        let open = (0..count)
            .map(View::of)
            .filter(|&it| trail.lower(it) < trail.upper(it));
        let next = open.min_by_key(|&it| {
            let guided = guide.map(|guide| guide[it.variable()]);
            (guided, trail.lower(it), trail.upper(it))
        })?;
        Some(next.at_most(trail.lower(next)))
    }

    /// The literal, unless the guide has the opposite.
    fn guided(&self, project: &Project, literal: Literal) -> Literal {
        let Some(guide) = &self.guide else {
            return literal;
        };
        let Literal { view, bound } = literal;
        let value = match guide.get(view.variable()) {
            Some(&time) if time > self.cut => time - self.gain,
            Some(&time) => time,
            None => project.orders[view.variable() - guide.len()]
                .holds_in(guide)
                .into(),
        };
        let value = if view.is_negated() { -value } else { value };
        if value >= bound { literal } else { !literal }
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, … of Luby, Sinclair and Zuckerman, counted from 1.
fn luby(mut place: u64) -> u64 {
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}
