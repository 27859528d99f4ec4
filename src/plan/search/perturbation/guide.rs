//! The ordinary search, run on a problem in which the pins are fixed. Its best plan is the guide.

use std::cell::OnceCell;

use super::Baseline;
use super::ledger::Ledger;
use crate::plan::bound::Bounds;
use crate::plan::constraint::Zone;
use crate::plan::greedy;
use crate::plan::lists::Lists;
use crate::plan::schedule::Schedule;
use crate::plan::search::{Search, Workers};
use crate::plan::slot::Slot;
use crate::plan::subproblem::Subproblem;

/// Where a guide keeps its problem, once it needs one. Its search borrows that, so the caller owns it.
#[derive(Default)]
pub(in crate::plan) struct Storage(OnceCell<(Subproblem, Bounds)>);

pub(super) struct Guide<'p> {
    storage: &'p Storage,
    search: Option<Search<'p>>,
    seed: u64,
}

impl<'p> Guide<'p> {
    pub fn new(storage: &'p Storage, seed: u64) -> Self {
        let search = None;
        Self {
            storage,
            search,
            seed,
        }
    }

    /// Whether its plan is proved the best.
    pub fn is_finished(&self) -> bool {
        let both = self.search.as_ref().zip(self.storage.0.get());
        both.is_some_and(|(search, (_, bounds))| bounds.are_met_by(search.score()))
    }

    /// Whether some task that the pins need is proved to fit in no plan with them.
    pub fn is_hopeless(&self) -> bool {
        self.storage.0.get().is_some_and(|(subproblem, bounds)| {
            let mut tasks = subproblem.problem.tasks.iter().zip(&bounds.prospects);
            tasks.any(|(task, prospect)| {
                task.is_pinned && task.reward.mandatory && prospect.is_err()
            })
        })
    }

    /// The best plan after one more round, or `None` if time ran out. The problem is made on the
    /// first call, to suit whether the ledger's plan is valid.
    pub fn round(
        &mut self,
        ledger: &Ledger,
        baseline: &Baseline,
        workers: &Workers,
    ) -> Option<Vec<Option<Slot>>> {
        let (subproblem, bounds) = self.storage.0.get_or_init(|| {
            let subproblem = match ledger.is_valid() {
                true => around_pins(ledger, baseline),
                false => for_pins(ledger, baseline),
            };
            let bounds = Bounds::of(&subproblem.problem);
            (subproblem, bounds)
        });
        let search = self.search.get_or_insert_with(|| {
            let start = Schedule::with(&subproblem.problem, &subproblem.slots);
            Search::new(start, bounds, self.seed)
        });
        if !bounds.are_met_by(search.score()) {
            search.round(workers)?;
        }
        let mut slots = baseline.slots.clone();
        for (task, slot) in subproblem.in_whole(search.best().slots()) {
            slots[task] = slot;
        }
        Some(slots)
    }
}

/// The tasks that are not pinned, cut out of a valid plan.
fn around_pins(ledger: &Ledger, baseline: &Baseline) -> Subproblem {
    let (pinned, free): (Vec<_>, Vec<_>) =
        (0..baseline.slots.len()).partition(|&task| baseline.is_pinned[task]);
    let ends = pinned
        .iter()
        .filter_map(|&it| Some(baseline.slots[it]?.run.to));
    let floor = ends.fold(ledger.schedule.problem().floor, i64::max);
    let mut subproblem = Subproblem::cut(&ledger.schedule, free, Zone::ALWAYS, &[], floor);
    // Not every method knows that a needed task has to stay, but all favour mandatory ones.
    for (task, &whole) in subproblem.problem.tasks.iter_mut().zip(&subproblem.tasks) {
        task.reward.mandatory = ledger.is_essential(whole);
    }
    subproblem
}

/// The whole problem, where each pinned task can run only at its pin, and only those are mandatory.
fn for_pins(ledger: &Ledger, baseline: &Baseline) -> Subproblem {
    let whole = ledger.schedule.problem();
    let mut problem = whole.clone();
    problem.windows = Lists::default();
    for (index, task) in problem.tasks.iter_mut().enumerate() {
        let (is_pinned, home) = (baseline.is_pinned[index], baseline.slots[index]);
        (task.is_pinned, task.reward.mandatory) = (is_pinned, ledger.is_needed(index));
        for mode in task.modes.clone() {
            let (shape, pin) = (
                &mut problem.modes[mode],
                home.filter(|it| is_pinned && it.mode == mode),
            );
            shape.origin = mode;
            if let Some(Slot { run, .. }) = pin {
                (shape.last_start, shape.first_end) = (run.from, run.to);
            }
            match is_pinned {
                true => problem.windows.push(pin.map(|slot| slot.run)),
                false => problem.windows.push(whole.windows[mode].iter().copied()),
            }
        }
    }
    Subproblem {
        tasks: (0..problem.tasks.len()).collect(),
        slots: greedy::plan(&problem).slots().to_vec(),
        problem,
    }
}
