//! Remembers where searches found no room, so that later ones need not look there again.
//!
//! While no task is taken out of a schedule, room only shrinks. So a stretch of time that had no
//! gap for one run has none for any run that is as long and needs as much. Such *nogoods* are kept
//! in a binary tree over time, one tree for each set of resources, and a search passes over whole
//! subtrees. Without that, many tasks with no deadline would take quadratic time.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::schedule::Schedule;
use super::slot::Limits;
use super::time::{FOREVER, Span, Stretch, Ticks};

/// With so few tasks, or a window of so few runs, looking again is quicker than remembering.
const FEW_TASKS: usize = 500;
const FEW_RUNS: Ticks = 100;

/// The level, the setup and the teardown of each of a mode's needs. More of any is harder to meet.
type Demands = SmallVec<[i64; 12]>;

/// For each span that is a node, its nogoods one after another: the longest run that could start
/// in it, and then the demands of which that is known.
type Tree = HashMap<Span, Vec<i64>>;

#[derive(Debug, Default)]
pub(super) struct Nogoods {
    /// By the resources of a mode's needs.
    trees: HashMap<SmallVec<[usize; 4]>, Tree>,
}

impl Nogoods {
    /// `limits`, from the first start at which a mode's resources may have room. `None` if they
    /// have none.
    #[inline]
    pub fn skip_full_times(
        &mut self,
        schedule: &Schedule,
        mode: usize,
        limits: Limits,
    ) -> Option<Limits> {
        let problem = schedule.problem();
        let (window, length) = (problem.windows[mode].first()?, problem.modes[mode].shortest);
        if problem.tasks.len() <= FEW_TASKS || length == 0 || window.length() / FEW_RUNS <= length {
            return Some(limits);
        }
        let starts = limits.starts.and(Span::new(window.from, FOREVER));
        let first = self.first_start(schedule, mode, starts)?;
        Some(limits.starting_from(first))
    }

    fn first_start(&mut self, schedule: &Schedule, mode: usize, starts: Span) -> Option<Ticks> {
        let (problem, free) = (schedule.problem(), &schedule.states().cumulative.free);
        let needs = problem.needs(mode);
        let changes = needs
            .iter()
            .map(|it| free[it.resource].last_change() + it.setup);
        let Some(settled) = changes.max().filter(|&time| time > starts.from) else {
            return Some(starts.from);
        };
        let resources = needs.iter().map(|need| need.resource).collect();
        let demands = needs
            .iter()
            .flat_map(|it| [it.level, it.setup, it.teardown]);
        let mut search = Search {
            schedule,
            mode,
            length: problem.modes[mode].shortest,
            demands: demands.collect(),
            starts,
            tree: self.trees.entry(resources).or_default(),
        };
        // From `settled` on nothing changes, so the root ends after it.
        let root = Span::new(0, (settled as u64 + 1).next_power_of_two() as Ticks);
        search.node(root).ok()
    }
}

/// One search for the first start of a run.
struct Search<'a> {
    schedule: &'a Schedule<'a>,
    mode: usize,
    length: Ticks,
    demands: Demands,
    starts: Span,
    tree: &'a mut Tree,
}

impl Search<'_> {
    /// The first start in `node`, whose end is left out; or else a length that no gap there exceeds.
    fn node(&mut self, node: Span) -> Result<Ticks, Ticks> {
        let whole = Span::new(node.from, node.to - 1);
        let starts = whole.and(self.starts);
        if starts.length() < 0 {
            return Err(0);
        }
        if let Some(longest) = self.known_too_short(node) {
            return Err(longest);
        }
        let found = match self.is_leaf(starts) {
            true => self.scan(starts, starts == whole),
            false => {
                let middle = node.from + node.length() / 2;
                self.node(Span::new(node.from, middle)).or_else(|first| {
                    let second = self.node(Span::new(middle, node.to));
                    second.map_err(|second| second.max(first))
                })
            }
        };
        if let Err(longest) = found
            && starts == whole
        {
            self.remember(node, longest);
        }
        found
    }

    fn is_leaf(&self, starts: Span) -> bool {
        let free = &self.schedule.states().cumulative.free;
        let mut needs = self.schedule.problem().needs(self.mode).iter();
        needs.all(|need| free[need.resource].is_sparse(starts))
    }

    /// As `node`, by looking at every step. The longest gap is measured only if it is `wanted`.
    fn scan(&self, mut begins: Span, wanted: bool) -> Result<Ticks, Ticks> {
        let rule = &self.schedule.problem().constraints.cumulative;
        let (state, ample) = (&self.schedule.states().cumulative, self.length);
        let gap = |begins, least| {
            rule.room(
                state,
                self.mode,
                Stretch {
                    begins,
                    least,
                    ample,
                },
            )
        };
        if let Some(room) = gap(begins, self.length) {
            return Ok(room.from);
        }
        let mut longest = if wanted { 0 } else { self.length - 1 };
        while longest + 1 < self.length
            && begins.length() >= 0
            && let Some(longer) = gap(begins, longest + 1)
        {
            (longest, begins.from) = (longer.length(), longer.to);
        }
        Err(longest)
    }

    fn known_too_short(&self, node: Span) -> Option<Ticks> {
        let mut nogoods = self.tree.get(&node)?.chunks_exact(1 + self.demands.len());
        let applies = |it: &&[i64]| it[0] < self.length && is_at_most(&it[1..], &self.demands);
        nogoods.find(applies).map(|nogood| nogood[0])
    }

    /// Keeps a nogood in place of those that it implies.
    fn remember(&mut self, node: Span, longest: Ticks) {
        let (nogoods, size) = (self.tree.entry(node).or_default(), 1 + self.demands.len());
        let mut kept = 0;
        for first in (0..nogoods.len()).step_by(size) {
            let old = &nogoods[first..first + size];
            if longest > old[0] || !is_at_most(&self.demands, &old[1..]) {
                nogoods.copy_within(first..first + size, kept);
                kept += size;
            }
        }
        nogoods.truncate(kept);
        nogoods.push(longest);
        nogoods.extend_from_slice(&self.demands);
    }
}

fn is_at_most(first: &[i64], second: &[i64]) -> bool {
    first.iter().zip(second).all(|(a, b)| a <= b)
}

#[test]
fn greedy_plan_of_many_tasks_is_the_same_without_nogoods() {
    use super::{compile::Compiled, greedy};
    use crate::testing::{Toy, seeds};

    for seed in seeds(3) {
        let mut toy = Toy::mixed(seed, 2 * FEW_TASKS);
        toy.resources.iter_mut().for_each(|it| it.windows.clear());
        for task in &mut toy.tasks {
            task.terms.windows.clear();
            task.terms.changes.clear();
        }
        let problem = Compiled::from_text(&toy.to_string()).problem;
        let (mut schedule, mut nogoods, mut skips) =
            (Schedule::new(&problem), Nogoods::default(), 0);
        for task in greedy::order(&problem, 0) {
            let Some(limits) = schedule.limits(task) else {
                continue;
            };
            let in_mode = |mode: usize| {
                let later = nogoods.skip_full_times(&schedule, mode, limits);
                skips += usize::from(later.is_some_and(|it| it.starts.from > limits.starts.from));
                schedule.room().longest(task, mode, limits, FOREVER)
            };
            let slots = problem.modes_of(task).filter_map(in_mode);
            let best = slots.min_by_key(|slot| (-slot.run.length(), slot.run.to));
            schedule.set(task, best);
        }
        assert_eq!(greedy::plan(&problem).slots(), schedule.slots());
        assert!(skips > 100, "only {skips} searches were shortened");
    }
}
