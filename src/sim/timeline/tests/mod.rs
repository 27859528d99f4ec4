//! Random disturbances, replans, checkpoints and clones, thrown at random scenarios.

mod audit;
mod dice;
mod loads;

use std::{collections::BTreeSet, ops::Range};

use crate::{
    plan::Planner,
    scenario::{ResourceId, Scenario, TaskId},
    sim::{DisturbanceError, Message, Simulation},
};
use dice::Dice;

const RUNS: i64 = 150;
const ACTIONS: usize = 40;

#[derive(Clone, Debug)]
enum Action {
    Step,
    Advance(f64),
    Stride(f64),
    End(TaskId),
    Fail(TaskId),
    Extend(TaskId, f64),
    Drop(TaskId),
    Add(String),
    Outage(ResourceId, Range<f64>),
    Replan(u64),
    Emit(f64),
}

impl Action {
    fn pick(dice: &mut Dice, simulation: &Simulation) -> Self {
        let (scenario, running) = (simulation.scenario(), simulation.running_tasks());
        let any = TaskId(dice.below(scenario.tasks.len()) as u32);
        let task = *running
            .get(dice.below(running.len().max(1)))
            .unwrap_or(&any);
        match dice.below(16) {
            0..5 => Self::Step,
            5 => Self::Advance(dice.span(4)),
            6 => Self::Stride(0.1 + dice.span(3)),
            7 => Self::End(task),
            8 => Self::Fail(task),
            9..11 => Self::Extend(task, dice.span(6)),
            11 => Self::Drop(any),
            12 => Self::Add(dice.task(scenario.tasks.len())),
            13 => {
                let start = simulation.now() + dice.below(2) as f64 * dice.span(6);
                let resource = ResourceId(dice.below(scenario.resources.len()) as u32);
                let length = [0.5 + dice.span(6), f64::INFINITY][dice.below(8) / 7];
                Self::Outage(resource, start..start + length)
            }
            14 => Self::Replan(dice.below(8) as u64 / 7),
            _ => Self::Emit(dice.span(6)),
        }
    }

    fn apply(&self, simulation: &mut Simulation) -> Result<(), DisturbanceError> {
        match self {
            Self::Step => _ = simulation.step().unwrap(),
            Self::Advance(span) => _ = simulation.advance_by(*span).unwrap(),
            Self::Stride(dt) => {
                let step = simulation.next_step(*dt, f64::INFINITY).unwrap().unwrap();
                simulation.advance_to(step.end).unwrap();
            }
            Self::End(task) => simulation.end_task(*task, "")?,
            Self::Fail(task) => simulation.fail_task(*task, "")?,
            Self::Extend(task, span) => simulation.extend_task(*task, *span, "")?,
            Self::Drop(task) => simulation.drop_task(*task, "")?,
            Self::Add(text) => _ = simulation.add_tasks(text)?,
            Self::Outage(resource, span) => {
                simulation.declare_outage(*resource, span.clone(), "")?
            }
            Self::Replan(effort) => simulation.replan(Planner::default().effort(*effort))?,
            Self::Emit(delay) => {
                let message = Message::to(simulation.find_component("sink").unwrap());
                let id = simulation.emit(message, *delay).unwrap();
                simulation.observe("id", id.0 as f64).unwrap();
            }
        }
        Ok(())
    }
}

fn begin(text: &str) -> Simulation {
    let plan = Planner::default()
        .effort(0)
        .plan(Scenario::parse(text).unwrap());
    let simulation = Simulation::with_plan(&plan.unwrap(), 1).unwrap();
    simulation.add_component("sink").unwrap();
    simulation
}

/// Mandatory tasks placed, and value.
fn rank(simulation: &Simulation) -> (usize, f64) {
    let plan = simulation.plan();
    (plan.summary().mandatory_placed, plan.summary().value)
}

/// Prints what led to a failed assertion.
struct Story(String);

impl Drop for Story {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

/// Plays one seed twice: unbroken, and from a fresh copy after every few actions. Gives the labels.
fn play(seed: i64) -> Vec<String> {
    let mut dice = Dice::new(seed);
    let mut story = Story(dice.scenario());
    let (mut unbroken, mut restored) = (begin(&story.0), begin(&story.0));
    let mut outages = Vec::new();
    for _ in 0..ACTIONS {
        let action = Action::pick(&mut dice, &unbroken);
        story.0 += &format!("seed {seed} at {}: {action:?}\n", unbroken.now());
        let before = matches!(action, Action::Replan(_)).then(|| rank(&unbroken));
        let plan = unbroken.plan();
        // Only one of the two sees a refused action, so their digests prove that it did nothing.
        if action.apply(&mut unbroken).is_ok() {
            action.apply(&mut restored).unwrap();
            if let Action::Outage(resource, span) = action {
                outages.push((resource, span));
            }
        }
        match before {
            Some((mandatory, value)) => assert!(
                rank(&unbroken) >= (mandatory, value - 1e-6),
                "a replan lost"
            ),
            None => audit::repair(&plan, &unbroken.plan()),
        }
        audit::needs_no_repair(&mut unbroken);
        audit::loads(&unbroken);
        match dice.below(8) {
            0 => restored = restored.try_clone().unwrap(),
            1 => restored = Simulation::unpack(&restored.pack().unwrap()).unwrap(),
            _ => {}
        }
    }
    while unbroken.step().unwrap().executed > 0 {
        audit::loads(&unbroken);
    }
    restored.run().unwrap();
    let trace = unbroken.trace().clone();
    story.0.extend(trace.records().map(|it| format!("{it}\n")));
    assert!(trace.records().eq(restored.trace().records()));
    assert_eq!(unbroken.digest(), restored.digest());
    audit::execution(&unbroken, &outages);
    trace.labels().map(str::to_owned).collect()
}

#[test]
fn disturbed_run_keeps_the_rules_and_restores_exactly() {
    let labels: BTreeSet<String> = (0..RUNS).flat_map(play).collect();
    let changes = [
        "ended early",
        "failed",
        "fails at",
        "extended",
        "moved",
        "placed to",
    ];
    let warnings = ["dropped: ", "deferred", "overruns"];
    for words in changes.iter().chain(&warnings) {
        let occurs = labels.iter().any(|label| label.contains(words));
        assert!(occurs, "no run had {words:?}");
    }
}

#[test]
fn task_added_at_a_ragged_time_is_not_moved_by_the_next_repair() {
    let cases = [
        (7.61631882182426, "3", "10.616318822"),
        (999_999.123456789, "3", "1000002.123456789"),
        (2.5e-9, "1e-9", "3.5e-9"),
    ];
    for (now, duration, end) in cases {
        let mut simulation = begin("");
        simulation.advance_to(now).unwrap();
        let text = format!("task late duration {duration}");
        simulation.add_tasks(&text).unwrap();
        let run = simulation.plan().outcomes()[0].placement().unwrap();
        assert_eq!(run.end, end.parse().unwrap());
        audit::needs_no_repair(&mut simulation);
    }
}
