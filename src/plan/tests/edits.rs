//! Operators' edits: dates and pins in the plan file, mending, the change cost and the freeze time.

use std::ops::ControlFlow;

use super::{csv, load, rows, scenario, with_effort};
use crate::plan::{Draft, LoadError, Plan, PlanError, Planner};
use crate::sim::Simulation;

const HEADER: &str = "task,status,option,start,end,reason,pin\n";

/// Tasks of 10 s on one dish, each with its name and any further statements.
fn dish(tasks: &str, more: &str) -> String {
    let task = |name| format!("task {name} duration 10\nrequire {name} dish 1\n");
    let tasks = String::from_iter(tasks.split(' ').map(task));
    format!("epoch 100 2027-03-01T06:00\nresource dish capacity 1\n{tasks}{more}")
}

/// `a=0` is placed at 0 for 10 s, `a=` is deferred, and `!` pins either.
fn file(tasks: &str) -> String {
    let row = |word: &str| {
        let (name, start) = word.trim_end_matches('!').split_once('=').unwrap();
        let pin = if word.ends_with('!') { "yes" } else { "" };
        match start.parse::<i64>() {
            Ok(start) => format!("{name},placed,,{start},{},,{pin}\n", start + 10),
            Err(_) => format!("{name},deferred,,,,,{pin}\n"),
        }
    };
    HEADER.to_owned() + &String::from_iter(tasks.split(' ').map(row))
}

/// A plan in the words of `file`.
fn starts(plan: &Plan) -> String {
    let word = |task| {
        let start = plan.placement(task).map(|it| it.start.to_string());
        let pin = if plan.is_pinned(task) { "!" } else { "" };
        let name = plan.scenario().task_name(task);
        format!("{name}={}{pin}", start.unwrap_or_default())
    };
    Vec::from_iter(plan.scenario().task_ids().map(word)).join(" ")
}

pub(super) fn draft(text: &str, rows: &str) -> Result<(Draft, Vec<String>), LoadError> {
    let (file, mut warnings) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    std::fs::write(&file, rows).unwrap();
    let draft = Draft::load_with(scenario(text), &file, |it| warnings.push(it.to_owned()))?;
    Ok((draft, warnings))
}

fn mend(text: &str, rows: &str) -> Result<Plan, PlanError> {
    Planner::default().mend(&draft(text, rows).unwrap().0)
}

fn mended(text: &str, tasks: &str) -> String {
    starts(&mend(text, &file(tasks)).unwrap())
}

fn at_cost(cost: f64) -> Planner {
    let mut planner = Planner::default();
    planner.effort(3).change_cost(cost).unwrap();
    planner
}

#[test]
fn a_plan_with_dates_reads_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (
        folder.path().join("plan.csv"),
        dish("a b", "outage dish 0 0.25"),
    );
    let plan = with_effort(0, &text);
    plan.save_with_dates(&path).unwrap();
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.contains("reason\na,placed,,2027-03-01T06:00:00.25Z,2027-03-01T06:00:10.25Z,\n"));
    assert_eq!(csv(&load(&text, &saved).unwrap()), csv(&plan));

    let undated = with_effort(0, "task a duration 1").save_with_dates(&path);
    assert!(
        undated
            .unwrap_err()
            .to_string()
            .contains("needs an epoch with a date")
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), saved);
}

#[test]
fn any_cell_may_be_seconds_or_a_date() {
    let text = dish("a b", "");
    let mixed = "task;status;start;end\na;placed;2027-03-01 6:00;10\n\
                 b;placed;1 Mar 2027 06:00:10,5;2027-03-01T07:00:20.5+01:00";
    let plan = load(&text, mixed).unwrap();
    assert_eq!(rows(&plan), ["a,placed,,0,10,", "b,placed,,10.5,20.5,"]);
    for (cell, cause) in [
        ("3/1/2027 6:00", "is ambiguous"),
        ("2027-03-01", "has no time of day"),
        (
            "06:00:00",
            "is neither a number of seconds nor a whole date",
        ),
    ] {
        let error = load(&text, mixed.replace("2027-03-01 6:00", cell)).unwrap_err();
        assert!(
            error
                .to_string()
                .contains(&format!(":2: the start \"{cell}\" {cause}")),
            "{error}"
        );
    }
    let undated = load("task a duration 10", mixed).unwrap_err();
    assert!(undated.to_string().contains("needs an epoch with a date"));
}

#[test]
fn one_edited_cell_is_told_what_the_other_should_be() {
    let refusal = |text: &str, times: &str| {
        let error = load(text, format!("task,status,start,end\na,placed,{times}"));
        error.unwrap_err().to_string()
    };
    assert!(refusal(&dish("a", ""), "25,2027-03-01T06:00:30").ends_with(
        "lasts 5, but must last 10: for that start, its end should be 2027-03-01T06:00:35Z; \
         for that end, its start should be 20"
    ));
    assert!(refusal(&dish("a", ""), "0,4").ends_with("its end should be 10"));
    assert!(refusal("task a duration 10 min 8", "0,4").ends_with("must last 8 to 10"));
}

#[test]
fn pins_are_written_back_and_a_plan_with_none_has_no_such_column() {
    let text = dish("a b", "");
    let marked = |mark: &str| load(&text, file("a=0! b=10").replace("yes", mark));
    for mark in ["yes", " TRUE ", "x", "X", "1", "1.0"] {
        assert_eq!(csv(&marked(mark).unwrap()), file("a=0! b=10"));
    }
    for mark in ["", "no", "FALSE", "0"] {
        assert_eq!(csv(&marked(mark).unwrap()), csv(&with_effort(0, &text)));
    }
    assert!(
        marked("keep")
            .unwrap_err()
            .to_string()
            .contains(":2: the pin is \"keep\"")
    );
    let forgotten = load(&text, file("a=0!").replace("placed", "deferred"));
    assert!(
        forgotten
            .unwrap_err()
            .to_string()
            .contains("make its status placed")
    );
}

#[test]
fn a_displaced_task_goes_to_the_nearest_room_and_nothing_else_changes() {
    let text = dish("a b c d idle", "");
    let plan = mend(&text, &file("a=0 b=10 c=35 d=12! idle=")).unwrap();
    assert_eq!(starts(&plan), "a=0 b=22 c=35 d=12! idle=");
    assert_eq!(plan.summary().tasks_changed, Some(1));
}

#[test]
fn only_a_mandatory_task_is_worth_more_changes_than_dropping_it() {
    let text = dish("a b c", "task_window a 0 20\ntask_window b 0 30\n");
    assert_eq!(mended(&text, "a=0 b=10 c=0!"), "a= b=10 c=0!");
    let text = text + "task_mandatory a true";
    assert_eq!(mended(&text, "a=0 b=10 c=0!"), "a=10 b=20 c=0!");
    assert_eq!(mended(&text, "a= b=10 c=0!"), "a= b=10 c=0!");
}

#[test]
fn a_pin_brings_in_what_it_needs() {
    let text = dish("a b c", "precedence a b max_lag 0");
    assert_eq!(mended(&text, "a= b=10! c=0"), "a=0 b=10! c=20");
    let text = dish(
        "a b c",
        "store s capacity 1\nchange a s 1 at end\nchange b s -1 at start",
    );
    assert_eq!(mended(&text, "a= b=10! c=0"), "a=0 b=10! c=20");
}

#[test]
fn a_long_chain_follows_a_pin_either_way() {
    let names = Vec::from_iter((0..150).map(|step| format!("s{step}")));
    let link = |pair: &[String]| format!("precedence {} {} max_lag 0\n", pair[0], pair[1]);
    let text = dish(
        &names.join(" "),
        &String::from_iter(names.windows(2).map(link)),
    );
    let from = |first: usize| {
        let word = |step: usize| format!("s{step}={}", first + 10 * step);
        Vec::from_iter((0..names.len()).map(word)).join(" ")
    };
    let edited = from(50).replace("s149=1540", "s149=1503!");
    assert_eq!(mended(&text, &edited), from(13) + "!");
    let edited = from(50).replacen("s0=50", "s0=57!", 1);
    assert_eq!(mended(&text, &edited), from(57).replacen("=57", "=57!", 1));
}

#[test]
fn a_pin_that_no_plan_can_keep_is_given_up_on_early() {
    let draft = draft(&dish("a b", "precedence a b"), &file("a=0 b=5!"));
    let mut rounds = 0;
    let refusal = Planner::default().mend_with(&draft.unwrap().0, |progress| {
        rounds = progress.effort;
        ControlFlow::Continue(())
    });
    assert!(refusal.is_err() && rounds < 10);
}

#[test]
fn an_old_plan_is_mended_for_a_scenario_that_has_changed() {
    let old = "a=0 b=10 c=20";
    assert_eq!(
        mended(&dish("a b c", "outage dish 12 14"), old),
        "a=0 b=30 c=20"
    );
    assert_eq!(
        mended(&dish("a b c", "pin c 0"), "a=0 b=10 c="),
        "a=20 b=10 c=0"
    );
    let urgent = "task_mandatory new true\ntask_window new 10 20";
    assert_eq!(
        mended(&dish("a b c new idle", urgent), old),
        "a=0 b=30 c=20 new=10 idle="
    );

    let (draft, warnings) = draft(&dish("a c", "option c only"), &file(old)).unwrap();
    assert!(warnings[0].ends_with("line 3: the scenario has no task \"b\""));
    assert!(warnings[1].ends_with("line 4: task c is placed, but none of its options is named"));
    let plan = Planner::default().mend(&draft).unwrap();
    assert_eq!(rows(&plan), ["a,placed,,0,10,", "c,placed,only,20,30,"]);
    assert_eq!(plan.summary().tasks_changed, Some(1));
}

#[test]
fn a_draft_may_not_pin_a_stranger_or_be_all_strangers() {
    for tasks in ["a=0 x=10!", "x=0 y=10"] {
        let error = draft(&dish("a", ""), &file(tasks)).unwrap_err();
        assert!(error.to_string().contains("has no task \"x\""));
    }
}

#[test]
fn a_row_with_impossible_times_is_put_right_on_the_time_step() {
    let text = dish("a", "time_step 5\nhorizon 50");
    for (times, start) in [
        ("22,32", 20),
        ("25,30", 25),
        ("-9e18,1e40", 0),
        ("1e17,7", 40),
        ("0,1e-30", 0),
    ] {
        let plan = mend(&text, &format!("{HEADER}a,placed,,{times}")).unwrap();
        assert_eq!(starts(&plan), format!("a={start}"), "{times}");
    }
}

#[test]
fn pins_that_cannot_hold_are_named_with_their_rule() {
    let store = "store s capacity 1\nchange b s -1 at start";
    for (more, tasks, expected) in [
        (
            "precedence c a",
            "a=20! b=25!",
            "line 3: task b takes the load on dish to 2 at 2027-03-01T06:00:25Z; its capacity is 1 (pinned with a)",
        ),
        ("task_window b 0 20", "a=0! b=15!", "outside its windows"),
        (
            "pin b 40",
            "a=0 b=15!",
            "but is pinned at 2027-03-01T06:00:40Z",
        ),
        (
            "precedence a b",
            "a=0 b=5!",
            "line 3: task b is placed, but its predecessor a is not",
        ),
        (
            "precedence a b",
            "a=! b=50!",
            "line 3: task b is placed, but its predecessor a is not",
        ),
        (
            store,
            "a=0! b=10!",
            "line 3: task b takes s to -1 at 2027-03-01T06:00:10Z, outside 0 to 1",
        ),
    ] {
        let Err(PlanError::Pins(faults)) = mend(&dish("a b c", more), &file(tasks)) else {
            panic!("{tasks} was mended under {more}");
        };
        assert_eq!(faults.len(), 1, "{faults:?}");
        assert!(faults[0].to_string().contains(expected), "{faults:?}");
    }
}

#[test]
fn a_search_from_a_plan_keeps_its_pins_and_what_they_need() {
    let windows = "task_window m 0 10\ntask_window n 10 20\nprecedence a b max_lag 0\n";
    let text = dish(
        "a b c m n out",
        &format!("{windows}task_mandatory m true\ntask_mandatory n true"),
    );
    let start = load(&text, file("a=0 b=10! c= m= n= out=!")).unwrap();
    let plan = Planner::default().start(start).plan(scenario(&text));
    assert_eq!(starts(&plan.unwrap()), "a=0 b=10! c=20 m= n= out=!");
}

#[test]
fn a_change_has_to_gain_more_than_it_costs() {
    // To place b, which is worth 0.3, takes two changes.
    let text = dish(
        "a b",
        "objective tasks\ntask_priority b 0.3\ntask_window b 0 10",
    );
    let start = load(&text, file("a=0 b=")).unwrap();
    let draft = draft(&text, &file("a=0 b=")).unwrap().0;
    for (cost, expected) in [
        (0.0, "a=10 b=0"),
        (0.149, "a=10 b=0"),
        (0.15, "a=0 b="),
        (1e300, "a=0 b="),
    ] {
        let plan = at_cost(cost).start(start.clone()).plan(scenario(&text));
        assert_eq!(starts(&plan.unwrap()), expected, "{cost}");
        assert_eq!(starts(&at_cost(cost).mend(&draft).unwrap()), expected);
        let simulation = Simulation::with_plan(&start, 0).unwrap();
        simulation.replan(&at_cost(cost)).unwrap();
        assert_eq!(starts(&simulation.plan()), expected, "{cost}");
    }
    for wrong in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(Planner::default().change_cost(wrong).is_err());
        assert!(Planner::default().freeze(wrong).is_err());
    }
}

#[test]
fn mending_can_be_cancelled_and_still_gives_a_valid_plan() {
    let text = dish("a b c", "task_window a 0 20");
    let draft = draft(&text, &file("a=0 b=10 c=0!")).unwrap().0;
    let plan = at_cost(0.0)
        .mend_with(&draft, |_| ControlFlow::Break(()))
        .unwrap();
    assert_eq!(
        (&*starts(&plan), plan.summary().effort),
        ("a= b=10 c=0!", Some(0))
    );
}

#[test]
fn a_pinned_row_stays_through_a_repair_a_checkpoint_and_a_replan() {
    let plan = load(&dish("a b c out", ""), file("a=0 b=10 c=20! out=!")).unwrap();
    let mut simulation = Simulation::with_plan(&plan, 0).unwrap();
    let dish = plan.scenario().find_resource("dish").unwrap();
    simulation.declare_outage(dish, 100.0..105.0, "").unwrap();
    assert_eq!(starts(&simulation.plan()), "a=5 b=30 c=20 out=");
    let restored = Simulation::unpack(&simulation.pack().unwrap()).unwrap();
    restored.replan(&Planner::default()).unwrap();
    let replanned = starts(&restored.plan());
    assert!(replanned.ends_with("c=20 out="), "{replanned}");
}

#[test]
fn a_replan_leaves_the_frozen_time_alone() {
    let plan = load(&dish("a b", ""), file("a=30 b=70")).unwrap();
    for (freeze, expected) in [
        (30.5, "a=30 b=40"),
        (45.0, "a=30 b=45"),
        (1e300, "a=30 b=70"),
    ] {
        let simulation = Simulation::with_plan(&plan, 0).unwrap();
        simulation
            .replan(Planner::default().freeze(freeze).unwrap())
            .unwrap();
        assert_eq!(starts(&simulation.plan()), expected);
    }
}

#[test]
fn dates_that_became_counts_of_days_are_refused_and_seconds_of_that_size_are_not() {
    let read = |times: &str| draft(&dish("a", ""), &format!("{HEADER}a,placed,,{times},,"));
    for times in [
        "46447.25,46447.250115741",
        "2027-03-01T06:00,46447.250115741",
    ] {
        assert!(
            read(times)
                .unwrap_err()
                .to_string()
                .contains("count of days"),
            "{times}"
        );
    }
    assert!(read("46447.25,46457.25").is_ok() && read("46447,46450").is_ok());
}

#[test]
fn an_edit_that_would_be_ignored_is_warned_of() {
    for (rows, expected) in [
        (
            "task,status,start,end,Pinned\na,placed,0,10,yes",
            "the column \"Pinned\" is ignored",
        ),
        (
            "task,status,start,end\na,deferred,0,10",
            ":2: this row is deferred, so its times are ignored",
        ),
    ] {
        let (_, warnings) = draft(&dish("a", ""), rows).unwrap();
        assert!(
            warnings.len() == 1 && warnings[0].contains(expected),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_pinned_row_cannot_overrule_a_pin_statement() {
    for (rows, cause) in [
        ("a=25! b=20", "there is no room beside the pinned a"),
        ("a=0 b=!", "its pinned row keeps it out"),
    ] {
        let error = mend(&dish("a b", "pin b 20"), &file(rows))
            .unwrap_err()
            .to_string();
        let expected =
            format!("task b is pinned at 2027-03-01T06:00:20Z by the scenario, but {cause}");
        assert!(error.contains(&expected), "{error}");
    }
}

#[test]
fn a_row_that_is_pinned_out_keeps_its_reason_through_a_replan() {
    let plan = mend(&dish("a b", ""), &file("a=0 b=!")).unwrap();
    let simulation = Simulation::with_plan(&plan, 0).unwrap();
    simulation.replan(&Planner::default()).unwrap();
    assert_eq!(
        rows(&simulation.plan())[1],
        "b,deferred,,,,its row is pinned"
    );
}
