//! Random disturbances, measurements, amendments, replans, checkpoints and clones, thrown at random scenarios.

mod amendments;
mod audit;
mod levels;
mod loads;
mod news;
mod recovery;
mod tables;

use std::{collections::BTreeSet, ops::Range};

use crate::{
    plan::Planner,
    scenario::{ResourceId, Scenario, StoreId, TaskId},
    sim::{DisturbanceError, Message, Simulation},
    testing::{Broken, Generator, Task, Toy, seeds},
};

const RUNS: u64 = 150;
const ACTIONS: usize = 40;

/// A host that does things at random.
struct Host {
    random: Generator,
    /// Its scenario, with the tasks that it has added.
    toy: Toy,
    /// The last task that it has thought of adding.
    proposal: Task,
    /// Its scenario, were the last measurement or amendment that it has thought of taken.
    next: Toy,
    /// Whether its times are whole, and so often tie, or have all the digits of a double.
    has_whole_times: bool,
    /// Whether it takes resources out for as long as it likes, in place of amending.
    ends_outages: bool,
}

impl Host {
    fn new(seed: u64) -> Self {
        let mut random = Generator::new(seed);
        let most = if random.chance(0.2) { 40 } else { 10 };
        let count = 4 + random.below(most);
        let mut toy = random.for_a_run(count);
        if seed % 5 == 4 {
            random.add_timing(&mut toy);
        }
        Self {
            toy,
            random,
            proposal: Task::default(),
            next: Toy::default(),
            has_whole_times: seed.is_multiple_of(2),
            ends_outages: false,
        }
    }

    /// One whose scenario has further rules, and which also measures and amends.
    fn with_rules(seed: u64) -> Self {
        let mut host = Self::new(seed);
        host.toy.tasks.truncate(14);
        let rules = host.random.rules();
        host.random.add_rules(&mut host.toy, &rules);
        host
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    /// A length of time.
    fn span(&mut self, most: usize) -> f64 {
        let span = self.random.unit() * most as f64;
        if self.has_whole_times {
            span.round()
        } else {
            span
        }
    }

    fn propose_task(&mut self, number: usize) -> String {
        self.proposal = self.random.task_for_a_run(number);
        if self.toy.is_dated {
            (self.random).add_task_timing(&mut self.proposal, self.toy.time_step);
        }
        (self.random).add_task_rules(&self.toy, &mut self.proposal, number);
        self.proposal.text(number)
    }
}

#[derive(Clone, Debug)]
enum Action {
    Step,
    Advance(f64),
    HostStep(f64),
    End(TaskId),
    Fail(TaskId),
    Extend(TaskId, f64),
    Drop(TaskId),
    Add(String),
    Outage(ResourceId, Range<f64>),
    EndOutage(ResourceId),
    Replan(u64),
    Emit(f64),
    Measure(StoreId, f64),
    Amend(String),
}

impl Action {
    fn pick(host: &mut Host, simulation: &Simulation) -> Self {
        let (scenario, running) = (simulation.scenario(), simulation.running_tasks());
        let any = TaskId(host.below(scenario.tasks.len()) as u32);
        let task = *running
            .get(host.below(running.len().max(1)))
            .unwrap_or(&any);
        if host.ends_outages && host.random.chance(0.25) {
            return host.propose_switch(simulation);
        }
        match host.below(if host.toy.rules.is_empty() { 16 } else { 21 }) {
            0..5 => Self::Step,
            5 => Self::Advance(host.span(4)),
            6 => Self::HostStep(0.1 + host.span(3)),
            7 => Self::End(task),
            8 => Self::Fail(task),
            9..11 => Self::Extend(task, host.span(6)),
            11 => Self::Drop(any),
            12 => Self::Add(host.propose_task(scenario.tasks.len())),
            13 => {
                let start = simulation.now() + host.below(2) as f64 * host.span(6);
                let resource = ResourceId(host.below(scenario.resources.len()) as u32);
                let length = [0.5 + host.span(6), f64::INFINITY][host.below(8) / 7];
                Self::Outage(resource, start..start + length)
            }
            14 => Self::Replan(host.below(8) as u64 / 7),
            15 => Self::Emit(host.span(6)),
            16..19 => host.propose_level(simulation),
            _ if host.ends_outages => host.propose_switch(simulation),
            _ => host.propose_amendment(simulation),
        }
    }

    fn is_disturbance(&self) -> bool {
        !matches!(
            self,
            Self::Step | Self::Advance(_) | Self::HostStep(_) | Self::Emit(_)
        )
    }

    fn dropped_by_name(&self) -> Option<TaskId> {
        match *self {
            Self::Drop(task) => Some(task),
            _ => None,
        }
    }

    fn apply(&self, simulation: &mut Simulation) -> Result<(), DisturbanceError> {
        match self {
            Self::Step => _ = simulation.step().unwrap(),
            Self::Advance(span) => _ = simulation.advance_by(*span).unwrap(),
            Self::HostStep(dt) => {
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
            Self::EndOutage(resource) => simulation.end_outage(*resource, "")?,
            Self::Replan(effort) => simulation.replan(Planner::default().effort(*effort))?,
            Self::Measure(store, level) => simulation.set_store_level(*store, *level, "")?,
            Self::Amend(text) => simulation.amend(text, "")?,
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

/// The placed tasks, each with its start.
fn starts(simulation: &Simulation) -> String {
    let (plan, scenario) = (simulation.plan(), simulation.scenario());
    let start = |task| {
        Some(format!(
            "{} {}",
            scenario.task_name(task),
            plan.placement(task)?.start
        ))
    };
    Vec::from_iter(scenario.task_ids().filter_map(start)).join(", ")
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
fn play(seed: u64, mut host: Host) -> Vec<String> {
    let mut story = Story(host.toy.to_string());
    let (mut unbroken, mut restored) = (begin(&story.0), begin(&story.0));
    let mut deeds = audit::Deeds::new(&host.toy, &unbroken);
    for _ in 0..ACTIONS {
        let action = Action::pick(&mut host, &unbroken);
        story.0 += &format!("seed {seed} at {}: {action:?}\n", unbroken.now());
        let before = matches!(action, Action::Replan(_)).then(|| rank(&unbroken));
        let (plan, runs) = (unbroken.plan(), audit::runs(&unbroken));
        // A copy has no caches, so it repairs by lifting every task, and sums each load afresh.
        let mut afresh = unbroken.try_clone().unwrap();
        // Only the unbroken run sees a refused action, so the digests prove that it did nothing.
        if action.apply(&mut unbroken).is_ok() {
            action.apply(&mut restored).unwrap();
            action.apply(&mut afresh).unwrap();
            if action.is_disturbance() {
                audit::dropped(&plan, &unbroken, action.dropped_by_name());
            }
            match action {
                Action::Outage(resource, ref span) => deeds.outages.push((resource, span.clone())),
                Action::EndOutage(resource) => deeds.ended_outage(resource, unbroken.now()),
                Action::End(task) | Action::Extend(task, _) => deeds.moved_end(task, &unbroken),
                Action::Measure(store, _) => {
                    host.toy = host.next.clone();
                    if host.toy.is_in_range(store.index(), &runs) {
                        assert_eq!(audit::runs(&unbroken), runs, "the plan held");
                    }
                }
                Action::Amend(_) => host.toy = host.next.clone(),
                Action::Advance(_) => audit::levels(&unbroken, &host.toy),
                Action::Add(_) => host.toy.tasks.push(host.proposal.clone()),
                _ => {}
            }
        }
        assert_eq!(unbroken.dropped_tasks(), restored.dropped_tasks());
        assert_eq!(unbroken.plan().outcomes(), afresh.plan().outcomes());
        for resource in unbroken.scenario().resource_ids() {
            assert_eq!(
                unbroken.resource_load(resource),
                afresh.resource_load(resource)
            );
        }
        for store in unbroken.scenario().store_ids() {
            assert_eq!(unbroken.store_level(store), restored.store_level(store));
        }
        match before {
            // Keeping a store in range comes first.
            Some(_)
                if host
                    .toy
                    .broken(&runs)
                    .iter()
                    .any(|it| matches!(it, Broken::Store(_)))
                    && !host.toy.rules.is_empty() => {}
            None if matches!(action, Action::Amend(_) | Action::EndOutage(_)) => {}
            Some((mandatory, value)) => assert!(
                rank(&unbroken) >= (mandatory, value - 1e-6),
                "a replan lost"
            ),
            None => audit::repair(&plan, &unbroken.plan()),
        }
        // A measured level that stays out of range has some leeway, before it is looked at again.
        let (toy, runs) = (&host.toy, audit::runs(&unbroken));
        let has_leeway =
            |it: usize| !toy.stores[it].measurements.is_empty() && !toy.is_in_range(it, &runs);
        if !(0..toy.stores.len()).any(has_leeway) {
            audit::needs_no_repair(&mut unbroken);
        }
        audit::loads(&unbroken);
        match host.below(8) {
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
    audit::execution(&unbroken, &host.toy, &deeds);
    trace.labels().map(str::to_owned).collect()
}

#[test]
fn disturbed_run_keeps_the_rules_and_restores_exactly() {
    let labels: BTreeSet<String> = seeds(RUNS).flat_map(|it| play(it, Host::new(it))).collect();
    let changes = [
        "ended early",
        "failed",
        "fails at",
        "extended",
        "moved",
        "placed to",
    ];
    let warnings = ["dropped: ", "deferred", "overruns", "; it is mandatory"];
    for words in changes.iter().chain(&warnings) {
        let occurs = labels.iter().any(|label| label.contains(words));
        assert!(occurs, "no run had {words:?}");
    }
}

#[test]
fn measured_and_amended_run_keeps_every_rule_and_restores_exactly() {
    let labels: BTreeSet<String> = seeds(RUNS / 5)
        .flat_map(|it| play(it, Host::with_rules(it)))
        .collect();
    let shed = |it: &String| it.contains(" dropped: s") && it.contains(" was measured at ");
    assert!(labels.iter().any(shed));
    for words in [" on: s", ": the scenario was amended"] {
        assert!(
            labels.iter().any(|label| label.contains(words)),
            "no run had {words:?}"
        );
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
