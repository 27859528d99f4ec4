//! The timeline as a checkpoint holds it. Scenarios and decimals are text, which their own readers
//! check.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Cue, History, Phase, SETUP_CANCELLED, SETUP_START, TASK_END, TASK_START, TEARDOWN_END,
    Timeline,
    gauge::{Gauge, Instant, Reading, needing_gauges},
    margins::{MarginEvent, MarginEvents, TaskMargins},
    order,
};
use crate::{
    event::{EventId, Time},
    plan::{
        Outcome, Placement, Plan,
        revise::{Measurement, Point, Quantity},
    },
    scenario::{Decimal, Edge, OptionId, ResourceId, Scenario, StoreId, Task, TaskId},
    snapshot,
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

pub(super) fn stored_outcome(outcome: &Outcome) -> snapshot::Outcome<'_> {
    match outcome {
        Outcome::Placed(Placement { option, start, end }) => {
            snapshot::Outcome::Placed(option.map(|it| it.0), start.to_string(), end.to_string())
        }
        Outcome::Deferred(reason) => snapshot::Outcome::Deferred(reason),
        Outcome::Infeasible(reason) => snapshot::Outcome::Infeasible(reason),
    }
}

pub(super) fn restored_outcome(stored: &snapshot::Outcome, task: &Task) -> Option<Outcome> {
    match stored {
        snapshot::Outcome::Placed(option, start, end) => {
            let (start, end) = (start.parse().ok()?, end.parse().ok()?);
            let options = task.options.len();
            let is_its_own = option.map_or(options == 0, |it| (it as usize) < options);
            let option = option.map(OptionId);
            (is_its_own && Decimal::ZERO <= start && start <= end)
                .then_some(Outcome::Placed(Placement { option, start, end }))
        }
        &snapshot::Outcome::Deferred(reason) => Some(Outcome::Deferred(reason.into())),
        &snapshot::Outcome::Infeasible(reason) => Some(Outcome::Infeasible(reason.into())),
    }
}

fn restored_cue(stored: &snapshot::Task, outcome: &Outcome) -> Option<Cue> {
    let named = |number| PHASES.into_iter().find(|&phase| phase as u8 == number);
    let (phase, ending) = (named(stored.phase)?, named(stored.ending)?);
    let is_placed = outcome.placement().is_some();
    let sound = match phase {
        Phase::Unplaced | Phase::Dropped => !is_placed && ending == Phase::Finished,
        Phase::Waiting => is_placed && ending == Phase::Finished,
        Phase::Running => is_placed && has_ended(ending),
        _ => is_placed && ending == phase,
    };
    let [start, end] = stored.times.map(|time| Time::new(time).ok());
    sound.then_some(Cue {
        phase,
        ending,
        times: [start?, end?],
        ..Cue::UNPLACED
    })
}

fn texts<const N: usize>(numbers: [Decimal; N]) -> [String; N] {
    numbers.map(|it| it.to_string())
}

/// The first is a time from the epoch.
fn timed<const N: usize>(texts: &[String; N]) -> Option<[Decimal; N]> {
    let numbers: Vec<Decimal> = texts
        .iter()
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    (!numbers[0].is_negative()).then_some(numbers.try_into().ok()?)
}

fn restored_reading(stored: &snapshot::Gauge) -> Option<Reading> {
    let measurement = |stored: &Option<_>| match stored {
        Some(texts) => timed(texts).map(|[time, level, included]| {
            Some(Measurement {
                time,
                level,
                included,
            })
        }),
        None => Some(None),
    };
    let instant = match &stored.instant {
        Some((clock, texts)) => {
            let [time, changes] = timed(texts)?;
            let (clock, changes) = (Time::new(*clock).ok()?, Quantity(changes));
            Some(Instant {
                clock,
                time,
                changes,
            })
        }
        None => None,
    };
    let [time, level, rate] = timed(&stored.point)?;
    let (level, rate) = (Quantity(level), Quantity(rate));
    Some(Reading {
        point: Point { time, level, rate },
        instant,
        last: measurement(&stored.measurements[0])?,
        basis: measurement(&stored.measurements[1])?,
    })
}

fn original_plan(stored: &snapshot::Timeline) -> Option<Plan> {
    let scenario = Scenario::default().with(&stored.original).ok()?;
    (scenario.tasks.len() == stored.plan.len()).then_some(())?;
    let pairs = stored.plan.iter().zip(&scenario.tasks);
    let outcomes = pairs.map(|(outcome, task)| restored_outcome(outcome, task));
    let outcomes = outcomes.collect::<Option<_>>()?;
    Some(Plan::from_outcomes(scenario.into(), outcomes))
}

impl Timeline {
    pub fn snapshot(&self) -> snapshot::Timeline<'_> {
        let (original, planned) = (self.original.scenario(), self.original.outcomes());
        let tasks = self.cues.iter().zip(&self.outcomes).enumerate();
        let tasks = tasks.map(|(task, (cue, outcome))| snapshot::Task {
            phase: cue.phase as u8,
            ending: cue.ending as u8,
            times: cue.times.map(Time::seconds),
            outcome: (planned.get(task) != Some(outcome)).then(|| stored_outcome(outcome)),
        });
        snapshot::Timeline {
            original: original.to_string(),
            plan: planned.iter().map(stored_outcome).collect(),
            scenario: (self.scenario != *original).then(|| self.scenario.to_string()),
            tasks: tasks.collect(),
            latest: self.latest.to_string(),
            levels: self.levels.iter().map(Decimal::to_string).collect(),
        }
    }

    pub fn dropped_snapshot(&self) -> Option<Vec<u32>> {
        (!self.dropped.is_empty()).then(|| self.dropped.iter().map(|task| task.0).collect())
    }

    pub fn margins_snapshot(&self) -> Option<Vec<snapshot::Margins>> {
        let stored = |(task, margins): (&TaskId, &TaskMargins)| {
            let (pending, begun) = (margins.pending.iter(), margins.begun.iter());
            snapshot::Margins {
                task: task.0,
                pending: (pending.map(|it| (it.id.0, it.boundary.1.to_string()))).collect(),
                begun: (begun.map(|(resource, time)| (resource.0, time.to_string()))).collect(),
            }
        };
        Some(self.margin_events.as_ref()?.iter().map(stored).collect())
    }

    pub fn gauges_snapshot(&self) -> Option<Vec<snapshot::Gauge>> {
        let stored = |store: StoreId| {
            let Reading {
                point,
                instant,
                last,
                basis,
            } = self.existing_gauge(store)?.reading();
            let measurement = |it: Measurement| texts([it.time, it.level, it.included]);
            Some(snapshot::Gauge {
                store: store.0,
                point: texts([point.time, point.level.0, point.rate.0]),
                instant: instant.map(|it| (it.clock.seconds(), texts([it.time, it.changes.0]))),
                measurements: [last, basis].map(|it| it.map(measurement)),
            })
        };
        (!self.gauges.is_empty()).then(|| self.scenario.store_ids().filter_map(stored).collect())
    }

    /// `None` if one is unsound, or a store lacks one that it needs.
    pub fn with_gauges(mut self, stored: &[snapshot::Gauge]) -> Option<Self> {
        for gauge in stored {
            self.gauges.resize(self.levels.len(), None);
            let place = self.gauges.get_mut(gauge.store as usize)?;
            let gauge = Gauge::new(
                &self.scenario,
                StoreId(gauge.store),
                restored_reading(gauge)?,
            );
            place.replace(gauge.into()).is_none().then_some(())?;
        }
        let is_whole =
            needing_gauges(&self.scenario, 0).all(|it| self.existing_gauge(it).is_some());
        is_whole.then_some(self)
    }

    /// `None` if no timeline is like this, with these among the pending events.
    pub fn restore(
        stored: &snapshot::Timeline,
        margins: Option<&[snapshot::Margins]>,
        dropped: &[u32],
        history: Option<&[snapshot::HistoryEntry]>,
        events: &[snapshot::Event],
    ) -> Option<Self> {
        let original = original_plan(stored)?;
        let scenario = match &stored.scenario {
            Some(text) => Arc::new(Scenario::default().with(text).ok()?),
            None => Arc::clone(original.scenario()),
        };
        let sizes = (scenario.tasks.len(), scenario.stores.len());
        (sizes == (stored.tasks.len(), stored.levels.len())).then_some(())?;
        has_the_shape_of(&scenario, original.scenario()).then_some(())?;
        let (mut outcomes, mut cues) = (Vec::new(), Vec::new());
        for (id, task) in scenario.task_ids().zip(&stored.tasks) {
            let outcome = match &task.outcome {
                Some(outcome) => restored_outcome(outcome, &scenario.tasks[id])?,
                None => original.outcomes().get(id.index())?.clone(),
            };
            cues.push(restored_cue(task, &outcome)?);
            outcomes.push(outcome);
        }
        let is_out = |&task: &u32| {
            cues.get(task as usize)
                .is_some_and(|it| it.phase == Phase::Unplaced)
        };
        (dropped.is_sorted_by(|a, b| a < b) && dropped.iter().all(is_out)).then_some(())?;
        let runs = |task: &TaskId| cues[task.index()].phase == Phase::Running;
        let mut timeline = Self {
            running: scenario.task_ids().filter(runs).collect(),
            latest: (stored.latest.parse().ok()).filter(|it| *it >= Decimal::ZERO)?,
            levels: (stored.levels.iter().map(|it| it.parse().ok())).collect::<Option<_>>()?,
            gauges: Vec::new(),
            caches: Default::default(),
            margin_events: None,
            dropped: dropped.iter().copied().map(TaskId).collect(),
            history: match history {
                Some(entries) => Some(History::restore(entries, &scenario)?),
                None => None,
            },
            original,
            scenario,
            outcomes,
            cues,
        };
        let own = events.iter().filter(|event| event.task != 0);
        let (edges, others): (Vec<_>, _) =
            own.partition(|it| matches!(it.kind, TASK_START | TASK_END));
        timeline.claim_edges(&edges)?;
        let margin_events = timeline.claim_margins(margins.unwrap_or_default(), &others)?;
        timeline.margin_events = margins.map(|_| margin_events);
        (timeline.starts_follow_predecessors(&edges) && timeline.latest_is_last())
            .then_some(timeline)
    }

    /// Matches the stored setups and teardowns with their events, one to one.
    fn claim_margins(
        &self,
        stored: &[snapshot::Margins],
        events: &[&snapshot::Event],
    ) -> Option<MarginEvents> {
        let mut unclaimed: BTreeMap<_, _> = events.iter().map(|it| (it.id, it)).collect();
        let boundary = |resource: u32, time: &str| {
            let exists = (resource as usize) < self.scenario.resources.len();
            exists.then_some((ResourceId(resource), time.parse().ok()?))
        };
        let mut all = MarginEvents::new();
        for margins in stored {
            ((margins.task as usize) < self.cues.len()).then_some(())?;
            let pending = margins.pending.iter().map(|(id, exact)| {
                let event = unclaimed.remove(id)?;
                let is_margin = matches!(event.kind, SETUP_START | TEARDOWN_END | SETUP_CANCELLED);
                (is_margin && event.task == margins.task as i32 + 1).then_some(MarginEvent {
                    kind: event.kind,
                    boundary: boundary(u32::try_from(event.key).ok()?.checked_sub(1)?, exact)?,
                    time: Time::new(event.time).ok()?,
                    id: EventId(*id),
                })
            });
            let begun = margins
                .begun
                .iter()
                .map(|(resource, time)| boundary(*resource, time));
            let restored = TaskMargins {
                pending: pending.collect::<Option<_>>()?,
                begun: begun.collect::<Option<_>>()?,
            };
            all.insert(TaskId(margins.task), restored)
                .is_none()
                .then_some(())?;
        }
        unclaimed.is_empty().then_some(all)
    }

    /// Takes note of the tasks' events, which must be the edges still due: each once, in order.
    fn claim_edges(&mut self, events: &[&snapshot::Event]) -> Option<()> {
        for event in events {
            let cue = self.cues.get_mut((event.task as usize).wrapping_sub(1))?;
            let queued = cue.events.map(|id| id != EventId(0));
            let (edge, key) = match (event.kind, cue.phase, queued) {
                (TASK_START, Phase::Waiting, [false, false]) => (Edge::Start, 0),
                (TASK_END, Phase::Waiting, [true, false])
                | (TASK_END, Phase::Running, [false, false]) => (Edge::End, cue.ending as i64),
                _ => return None,
            };
            ((event.time, event.key) == (cue.times[edge as usize].seconds(), key)).then_some(())?;
            cue.events[edge as usize] = EventId(event.id);
        }
        (events.len() == self.pending_marks().count()).then_some(())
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

    /// Whether they have so far, and will when the events that `claim_edges` has checked are delivered.
    fn starts_follow_predecessors(&self, events: &[&snapshot::Event]) -> bool {
        const PAST: usize = 0;
        const NEVER: usize = usize::MAX;
        let unqueued = |cue: &Cue| match cue.phase {
            Phase::Unplaced | Phase::Dropped => [NEVER; 2],
            _ => [PAST; 2],
        };
        let mut turns: Vec<_> = self.cues.iter().map(unqueued).collect();
        for (turn, event) in (PAST + 1..).zip(events) {
            turns[event.task as usize - 1][usize::from(event.kind == TASK_END)] = turn;
        }
        let mut sequential = self
            .scenario
            .links
            .iter()
            .filter(|it| order::is_sequential(it));
        sequential.all(|link| {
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
