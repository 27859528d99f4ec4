//! The timeline as a checkpoint holds it. Scenarios and decimals are text, which their own readers
//! check.

use std::{cell::OnceCell, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Cue, Phase, TASK_END, TASK_START, Timeline};
use crate::{
    event::{EventId, EventImage, Time},
    plan::{Outcome, Placement, Plan},
    scenario::{Decimal, Edge, OptionId, Scenario, Task, TaskId},
};

const PHASES: [Phase; 7] = [
    Phase::Unplaced,
    Phase::Waiting,
    Phase::Running,
    Phase::Finished,
    Phase::EndedEarly,
    Phase::Failed,
    Phase::Dropped,
];

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::sim) struct TimelineImage<'a> {
    original: String,
    #[serde(borrow)]
    plan: Vec<OutcomeImage<'a>>,
    /// `None` while it is the original.
    scenario: Option<String>,
    tasks: Vec<CueImage<'a>>,
    latest: String,
    levels: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
enum OutcomeImage<'a> {
    Placed(Option<u32>, String, String),
    Deferred(&'a str),
    Infeasible(&'a str),
}

#[derive(Debug, Serialize, Deserialize)]
struct CueImage<'a> {
    phase: u8,
    ending: u8,
    times: [Time; 2],
    /// `None` while it is the original plan's.
    #[serde(borrow)]
    outcome: Option<OutcomeImage<'a>>,
}

impl<'a> OutcomeImage<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        match outcome {
            Outcome::Placed(Placement { option, start, end }) => {
                Self::Placed(option.map(|it| it.0), start.to_string(), end.to_string())
            }
            Outcome::Deferred(reason) => Self::Deferred(reason),
            Outcome::Infeasible(reason) => Self::Infeasible(reason),
        }
    }

    fn restore(&self, task: &Task) -> Option<Outcome> {
        match self {
            Self::Placed(option, start, end) => {
                let (start, end) = (start.parse().ok()?, end.parse().ok()?);
                let options = task.options.len();
                let is_its_own = option.map_or(options == 0, |it| (it as usize) < options);
                let option = option.map(OptionId);
                (is_its_own && Decimal::ZERO <= start && start <= end)
                    .then_some(Outcome::Placed(Placement { option, start, end }))
            }
            &Self::Deferred(reason) => Some(Outcome::Deferred(reason.into())),
            &Self::Infeasible(reason) => Some(Outcome::Infeasible(reason.into())),
        }
    }
}

impl CueImage<'_> {
    fn restore(&self, outcome: &Outcome) -> Option<Cue> {
        let named = |number| PHASES.into_iter().find(|&phase| phase as u8 == number);
        let (phase, ending) = (named(self.phase)?, named(self.ending)?);
        let is_placed = outcome.placement().is_some();
        let sound = match phase {
            Phase::Unplaced | Phase::Dropped => !is_placed && ending == Phase::Finished,
            Phase::Waiting => is_placed && ending == Phase::Finished,
            Phase::Running => is_placed && has_ended(ending),
            _ => is_placed && ending == phase,
        };
        sound.then_some(Cue {
            phase,
            ending,
            times: self.times,
            ..Cue::UNPLACED
        })
    }
}

impl<'a> TimelineImage<'a> {
    pub fn of(timeline: &'a Timeline) -> Self {
        let (original, planned) = (timeline.original.scenario(), timeline.original.outcomes());
        let cue = |(task, (cue, outcome)): (usize, (&Cue, &'a Outcome))| CueImage {
            phase: cue.phase as u8,
            ending: cue.ending as u8,
            times: cue.times,
            outcome: (planned.get(task) != Some(outcome)).then(|| OutcomeImage::of(outcome)),
        };
        let tasks = timeline.cues.iter().zip(&timeline.outcomes);
        Self {
            original: original.to_string(),
            plan: planned.iter().map(OutcomeImage::of).collect(),
            scenario: (timeline.scenario != *original).then(|| timeline.scenario.to_string()),
            tasks: tasks.enumerate().map(cue).collect(),
            latest: timeline.latest.to_string(),
            levels: timeline.levels.iter().map(Decimal::to_string).collect(),
        }
    }

    /// `None` if no timeline is like this, with these among the pending events.
    pub fn restore(&self, events: &[EventImage]) -> Option<Timeline> {
        let original = self.original_plan()?;
        let scenario = match &self.scenario {
            Some(text) => Arc::new(Scenario::default().with(text).ok()?),
            None => Arc::clone(original.scenario()),
        };
        let sizes = (scenario.tasks.len(), scenario.stores.len());
        (sizes == (self.tasks.len(), self.levels.len())).then_some(())?;
        has_the_shape_of(&scenario, original.scenario()).then_some(())?;
        let (mut outcomes, mut cues) = (Vec::new(), Vec::new());
        for (task, image) in scenario.task_ids().zip(&self.tasks) {
            let outcome = match &image.outcome {
                Some(outcome) => outcome.restore(&scenario.tasks[task])?,
                None => original.outcomes().get(task.index())?.clone(),
            };
            cues.push(image.restore(&outcome)?);
            outcomes.push(outcome);
        }
        let runs = |task: &TaskId| cues[task.index()].phase == Phase::Running;
        let mut timeline = Timeline {
            running: scenario.task_ids().filter(runs).collect(),
            latest: self.latest.parse().ok().filter(|it| *it >= Decimal::ZERO)?,
            levels: (self.levels.iter().map(|it| it.parse().ok())).collect::<Option<_>>()?,
            margins: OnceCell::new(),
            margin_events: None,
            original,
            scenario,
            outcomes,
            cues,
        };
        timeline.claim(events)?;
        (timeline.starts_follow_predecessors(events) && timeline.latest_is_last())
            .then_some(timeline)
    }

    fn original_plan(&self) -> Option<Plan> {
        let scenario = Scenario::default().with(&self.original).ok()?;
        (scenario.tasks.len() == self.plan.len()).then_some(())?;
        let pairs = self.plan.iter().zip(&scenario.tasks);
        let outcomes = pairs.map(|(outcome, task)| outcome.restore(task));
        let outcomes = outcomes.collect::<Option<_>>()?;
        Some(Plan::from_outcomes(scenario.into(), outcomes))
    }
}

impl Timeline {
    /// Takes note of the tasks' events, which must be the edges still due: each once, in order.
    fn claim(&mut self, events: &[EventImage]) -> Option<()> {
        let mut claimed = 0;
        for event in events.iter().filter(|event| event.task != 0) {
            let cue = self.cues.get_mut((event.task as usize).wrapping_sub(1))?;
            let queued = cue.events.map(|id| id != EventId(0));
            let (edge, key) = match (event.kind, cue.phase, queued) {
                (TASK_START, Phase::Waiting, [false, false]) => (Edge::Start, 0),
                (TASK_END, Phase::Waiting, [true, false])
                | (TASK_END, Phase::Running, [false, false]) => (Edge::End, cue.ending as i64),
                _ => return None,
            };
            ((event.time, event.key) == (cue.times[edge as usize], key)).then_some(())?;
            cue.events[edge as usize] = EventId(event.id);
            claimed += 1;
        }
        (claimed == self.pending_marks().count()).then_some(())
    }

    /// Whether no edge that has been delivered lies after `latest`, where a task may be cut short.
    fn latest_is_last(&self) -> bool {
        let mut tasks = self.cues.iter().zip(&self.outcomes);
        tasks.all(|(cue, outcome)| match outcome.placement() {
            Some(run) if cue.phase == Phase::Running => run.start <= self.latest,
            Some(run) if has_ended(cue.phase) => run.end <= self.latest,
            _ => true,
        })
    }

    /// Whether they have so far, and will when the events that `claim` has checked are delivered.
    fn starts_follow_predecessors(&self, events: &[EventImage]) -> bool {
        const PAST: usize = 0;
        const NEVER: usize = usize::MAX;
        let unqueued = |cue: &Cue| match cue.phase {
            Phase::Unplaced | Phase::Dropped => [NEVER; 2],
            _ => [PAST; 2],
        };
        let mut turns: Vec<_> = self.cues.iter().map(unqueued).collect();
        for (turn, event) in (PAST + 1..).zip(events.iter().filter(|event| event.task != 0)) {
            turns[event.task as usize - 1][usize::from(event.kind == TASK_END)] = turn;
        }
        self.scenario.precedences.iter().all(|link| {
            let ([_, end], [start, _]) = (turns[link.before.index()], turns[link.after.index()]);
            end <= start
        })
    }
}

fn has_ended(phase: Phase) -> bool {
    matches!(phase, Phase::Finished | Phase::EndedEarly | Phase::Failed)
}

/// Whether every id and time of `original` means the same in `scenario`.
fn has_the_shape_of(scenario: &Scenario, original: &Scenario) -> bool {
    let sizes = |it: &Scenario| (it.resources.len(), it.stores.len());
    let mut tasks = scenario.tasks.iter().zip(&original.tasks);
    (sizes(scenario), scenario.epoch) == (sizes(original), original.epoch)
        && scenario.tasks.len() >= original.tasks.len()
        && tasks.all(|(new, old)| new.options.len() == old.options.len())
}
