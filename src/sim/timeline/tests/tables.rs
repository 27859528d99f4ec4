//! The tables of randomly disturbed runs, judged from their text alone.

use std::collections::{BTreeMap, BTreeSet};

use super::{ACTIONS, Action, Host, Story, begin};
use crate::{
    scenario::TaskId,
    sim::Simulation,
    tables::Table,
    testing::{Generator, seeds},
};

const RUNS: u64 = 60;

/// Cells by the names of their columns.
type Row = BTreeMap<String, String>;

/// Without the dates, once they are seen to agree with the seconds and to have one format.
fn rows(simulation: &Simulation, table: Table) -> Vec<Row> {
    let text = simulation.table_text(table);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    let (scenario, mut lengths) = (simulation.scenario(), BTreeSet::new());
    for row in &mut rows {
        for (column, date) in &*row {
            let Some(seconds) = column.strip_suffix("_utc").map(|it| &row[it]) else {
                continue;
            };
            assert_eq!(
                date.is_empty(),
                seconds.is_empty() || scenario.date.is_none()
            );
            if !date.is_empty() {
                let error = scenario.to_clock(date).unwrap() - seconds.parse::<f64>().unwrap();
                assert!(error.abs() < 0.000_501, "{date} is not {seconds}");
                lengths.insert(date.len());
            }
        }
        row.retain(|column, _| !column.ends_with("_utc"));
    }
    assert!(lengths.len() <= 1, "{text}");
    rows
}

/// The option, the start and the end, from the columns whose names begin with `prefix`.
fn run<'a>(row: &'a Row, prefix: &str) -> [&'a str; 3] {
    ["option", "start", "end"].map(|column| &*row[&format!("{prefix}{column}")])
}

/// Each change starts from where the one before left its task, and the last leaves it as it ran.
fn replay(tasks: &[Row], changes: &[Row]) {
    for task in tasks {
        let (mut now, mut outcome) = (run(task, "planned_"), "finished");
        for change in changes.iter().filter(|it| it["task"] == task["task"]) {
            assert_eq!(run(change, "old_"), now, "{change:?}");
            now = run(change, "new_");
            outcome = match &*change["kind"] {
                "amended" => outcome,
                "extended" | "added" | "moved" | "placed" | "unplaced" => "finished",
                last => last,
            };
        }
        if now[1].is_empty() && outcome != "dropped" {
            outcome = "unplaced";
        }
        assert_eq!(
            (run(task, ""), &*task["outcome"]),
            (now, outcome),
            "{task:?}"
        );
    }
}

/// What the rows that an action adds must give as their cause and its subject.
fn cause_of(action: &Action, simulation: &Simulation) -> [String; 2] {
    let scenario = simulation.scenario();
    let (cause, subject) = match *action {
        Action::End(task) => ("end", scenario.task_name(task)),
        Action::Fail(task) => ("fail", scenario.task_name(task)),
        Action::Extend(task, _) => ("extend", scenario.task_name(task)),
        Action::Drop(task) => ("drop", scenario.task_name(task)),
        Action::Add(_) => ("add", &*scenario.tasks.last().unwrap().name),
        Action::Outage(resource, _) => ("outage", scenario.resource_name(resource)),
        Action::Replan(_) => ("replan", ""),
        Action::Measure(store, _) => ("measure", &*scenario.stores[store].name),
        Action::Amend(_) => ("amend", ""),
        _ => ("no disturbance", ""),
    };
    [cause, subject].map(String::from)
}

/// Between any two of their times, the tables of loads and levels say what the engine does.
fn play_out(simulation: &mut Simulation) {
    let (loads, levels) = (
        rows(simulation, Table::Loads),
        rows(simulation, Table::Levels),
    );
    let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let mut times = Vec::from_iter(loads.iter().chain(&levels).map(|it| number(it, "time")));
    times.sort_by(f64::total_cmp);
    let scenario = simulation.scenario();
    for pair in times.windows(2).filter(|pair| pair[1] - pair[0] > 1e-3) {
        let time = pair[0].midpoint(pair[1]);
        if time < simulation.now() {
            continue;
        }
        simulation.advance_to(time).unwrap();
        let value = |rows: &[Row], [owner, column]: [&str; 2], name: &str| {
            let holds = |row: &&Row| row[owner] == name && number(row, "time") <= time;
            number(rows.iter().rfind(holds).unwrap(), column)
        };
        for id in scenario.resource_ids() {
            let load = value(&loads, ["resource", "load"], scenario.resource_name(id));
            assert_eq!(load, simulation.resource_load(id), "at {time}");
        }
        for id in scenario.store_ids() {
            let name = &*scenario.stores[id].name;
            let level = value(&levels, ["store", "level"], name);
            let own = || levels.iter().filter(|row| row["store"] == name);
            let from = own()
                .map(|it| number(it, "time"))
                .rfind(|&it| it <= time)
                .unwrap();
            let slope = own()
                .find(|row| number(row, "time") > time)
                .map_or(0.0, |next| {
                    (number(next, "level_before") - level) / (number(next, "time") - from)
                });
            let error = level + slope * (time - from) - simulation.store_level(id);
            assert!(error.abs() <= 1e-5 * slope.abs(), "{name} at {time}");
        }
    }
    simulation.run().unwrap();
}

/// Plays one seed twice: unbroken, and with restarts, clones and rewinds. Gives the changes.
fn play(seed: u64) -> Vec<Row> {
    let mut host = [Host::new, Host::new, Host::with_rules][seed as usize % 3](seed);
    let mut story = Story(host.toy.to_string());
    let (mut unbroken, mut restored) = (begin(&story.0), begin(&story.0));
    restored.trace_mut().set_recording(false);
    let mut changes = Vec::new();
    for _ in 0..ACTIONS {
        let action = Action::pick(&mut host, &unbroken);
        story.0 += &format!("seed {seed} at {}: {action:?}\n", unbroken.now());
        let _ = [&mut unbroken, &mut restored].map(|it| action.apply(it));
        let known = std::mem::replace(&mut changes, rows(&unbroken, Table::Changes));
        assert_eq!(changes[..known.len()], known);
        let number = known
            .last()
            .map_or(1, |it| it["disturbance"].parse::<u32>().unwrap() + 1);
        for row in &changes[known.len()..] {
            assert_eq!(
                [&row["cause"], &row["subject"]],
                cause_of(&action, &unbroken).each_ref()
            );
            assert_eq!(row["time"].parse(), Ok(unbroken.now()));
            assert_eq!(row["disturbance"].parse(), Ok(number));
        }
        match host.below(8) {
            0 => restored = restored.try_clone().unwrap(),
            1 => restored = Simulation::unpack(&restored.pack().unwrap()).unwrap(),
            2 => {
                let past = restored.state().try_clone().unwrap();
                let _ = Action::pick(&mut host, &restored).apply(&mut restored);
                restored.state().rewind(past).unwrap();
            }
            _ => {}
        }
    }
    assert_eq!(rows(&restored, Table::Changes), changes);
    play_out(&mut unbroken);
    replay(&rows(&unbroken, Table::Tasks), &changes);
    changes
}

#[test]
fn changes_replayed_on_the_original_plan_give_the_executed_tasks() {
    let changes = Vec::from_iter(seeds(RUNS).flat_map(play));
    let distinct = |column: &str| BTreeSet::from_iter(changes.iter().map(|it| &it[column])).len();
    assert_eq!([distinct("kind"), distinct("cause")], [9, 9]);
    let is_switch = |row: &Row| row["kind"] == "moved" && row["old_option"] != row["new_option"];
    assert!(changes.iter().any(is_switch));
}

/// Two chains, whose tasks' ids are in no order, overrun by turns and by different amounts.
fn overrun_chains(count: usize) -> Simulation {
    let mut random = Generator::new(1);
    let mut text = String::from("resource r0 capacity 1\nresource r1 capacity 1\n");
    for task in 0..count {
        let (priority, resource) = (1 + random.below(1000), task % 2);
        text += &format!("task t{task} duration 1\ntask_priority t{task} {priority}\n");
        text += &format!("require t{task} r{resource} 1\n");
    }
    let mut simulation = begin(&text);
    let mut extended = BTreeSet::<TaskId>::new();
    while simulation.step().unwrap().executed > 0 {
        for task in simulation.running_tasks() {
            if extended.insert(task) {
                simulation
                    .extend_task(task, 0.1 + random.unit(), "")
                    .unwrap();
            }
        }
    }
    simulation
}

#[test]
fn history_grows_with_the_overruns_and_not_with_the_moves() {
    let simulation = overrun_chains(60);
    let changes = rows(&simulation, Table::Changes);
    assert_eq!(changes.len(), 60 + 30 * 29);
    replay(&rows(&simulation, Table::Tasks), &changes);
    let state = simulation.state();
    // For each task: the disturbance, the extension, a shift and a link.
    let entries = state.timeline.history().unwrap().snapshot().len();
    assert!((3 * 60..=4 * 60).contains(&entries), "{entries}");
}
