//! First plans, each by serial schedule generation under another priority rule. Which is best
//! depends on the scenario, so the first round of a search tries them all.

use super::context::Context;
use super::insertion::Inserter;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::supply;

#[derive(Clone, Copy)]
enum Rule {
    /// The most valuable first.
    Weight,
    /// The most value for the time that it takes.
    Density,
    /// The first whose window opens: a sweep through time.
    Release,
    /// The same, with no regard for which are mandatory, since those may need the others' supplies.
    Sweep,
    /// The first that has to start, were all that follows it to end in its window or soonest.
    LatestStart,
    /// As they were written, which is often an order in which they can be done.
    Listed,
}

const RULES: [Rule; 6] = [
    Rule::Weight,
    Rule::Density,
    Rule::Release,
    Rule::Sweep,
    Rule::LatestStart,
    Rule::Listed,
];

/// `None` if time ran out.
pub(super) fn construct<'p>(problem: &'p Problem, context: &Context) -> Option<Vec<Schedule<'p>>> {
    let tails = problem.tails();
    let plans = context.workers.map(RULES.to_vec(), |rule| {
        let key = |task: usize| {
            let prospect = context.bounds.prospects[task].ok()?;
            let (reward, worth) = (&problem.tasks[task].reward, prospect.worth as f64);
            let urgency = match rule {
                Rule::Weight => -worth,
                Rule::Density => {
                    -worth
                        / (prospect.length + problem.setup(problem.modes_of(task).start) + 1) as f64
                }
                Rule::Release | Rule::Sweep => prospect.first_start as f64,
                Rule::Listed => 0.0,
                Rule::LatestStart => (prospect.ends.to.min(1 << 52) - tails[task]) as f64,
            };
            let is_later = !reward.mandatory && !matches!(rule, Rule::Sweep | Rule::Listed);
            (!waits_to_be_needed(problem, task)).then_some((is_later, urgency, task))
        };
        let mut keys = Vec::from_iter((0..problem.tasks.len()).filter_map(key));
        keys.sort_unstable_by(|a, b| {
            (a.0.cmp(&b.0))
                .then(a.1.total_cmp(&b.1))
                .then(a.2.cmp(&b.2))
        });
        let (mut schedule, mut inserter) = (Schedule::new(problem), Inserter::new(problem));
        if !matches!(rule, Rule::Sweep | Rule::Listed) {
            supply::keep_in_range(&mut schedule);
        }
        for batch in keys.chunks(256) {
            context.workers.in_time()?;
            batch
                .iter()
                .for_each(|&(.., task)| inserter.insert(&mut schedule, task));
        }
        context
            .completion
            .complete(&mut schedule, context.workers)?;
        Some(schedule)
    });
    plans.into_iter().collect()
}

/// Whether a task is a cost, or earns nothing and is there for its successors. It had best come in with
/// what needs it.
#[inline]
pub(super) fn waits_to_be_needed(problem: &Problem, task: usize) -> bool {
    let reward = &problem.tasks[task].reward;
    let is_needed = || problem.successors(task).iter().any(|link| link.is_required);
    !reward.mandatory
        && (reward.weight < 0 || (reward.weight == 0 && is_needed() && !problem.uses_stores(task)))
}
