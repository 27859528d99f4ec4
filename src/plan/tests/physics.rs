//! Small cases of flows, states and motion, with known answers.

use super::edits::draft;
use super::{csv, load, rows, with_effort};
use crate::plan::Planner;

#[test]
fn sunshine_on_a_full_battery_is_lost_and_the_plan_stands() {
    let text = "store battery capacity 100 initial 100 floor 40 clamp top
        store_flow battery 60/h 0 30min
        task radar duration 1h min 5min\n task_window radar 20min 2h\n flow radar battery -420/h";
    let plan = with_effort(2, text);
    assert_eq!(rows(&plan), ["radar,placed,,1200,1800,"]);
    assert_eq!(plan.summary().out_of_range, []);
}

#[test]
fn close_windows_are_both_used_for_a_small_turn_or_for_the_same_target() {
    let placed = |opens: i32, target: &str| {
        let text = format!(
            "resource camera capacity 1\n motion camera speed 1 settle 2 by angle
            task a duration 10\n task_window a 0 10\n require a camera 1\n position a camera 0 0 1
            task b duration 10\n task_window b {opens} {}\n require b camera 1
            position b camera {target}",
            opens + 10
        );
        with_effort(0, &text).summary().tasks_placed
    };
    // The turn is of 2.86 degrees.
    assert_eq!([placed(15, "0 1 20"), placed(14, "0 1 20")], [2, 1]);
    assert_eq!(placed(10, "0 0 7"), 2);
}

#[test]
fn a_command_of_no_length_never_falls_inside_a_task_that_excludes_it() {
    let text = "resource mode capacity 1
        each day every 1d from 0 to 3d
            task survey{day} duration 12h\n task_window survey{day} {day.start} {day.end}
            require survey{day} mode 1 in quiet
        end
        each quarter every 6h from 0 to 3d
            task command{quarter} duration 0\n task_window command{quarter} {quarter.start} {quarter.end}
            require command{quarter} mode 0 in commanded
        end";
    let plan = with_effort(4, text);
    let runs = Vec::from_iter(
        plan.scenario()
            .task_ids()
            .map(|it| plan.placement(it).unwrap()),
    );
    let (surveys, commands) = runs.split_at(3);
    for survey in surveys {
        let inside = commands
            .iter()
            .find(|it| survey.start < it.start && it.start < survey.end);
        assert_eq!(inside, None);
    }
}

const TANK: &str =
    "horizon 100\n store tank capacity 10 initial 6 floor 2\n store_flow tank -1 0 10
    task pump duration 6\n flow pump tank 1\n task_window pump 4 50\n task_priority pump -1\n";

#[test]
fn a_costly_pump_runs_to_keep_its_tank_in_range_or_as_near_as_it_can() {
    let plan = with_effort(2, TANK);
    assert_eq!(rows(&plan), ["pump,placed,,4,10,"]);
    assert_eq!(plan.summary().out_of_range, []);
    let late = with_effort(2, &TANK.replace("pump 4", "pump 7"));
    let line = "stores     tank is below its floor of 2 from 4 to 13, down to -1\n";
    assert!(
        late.summary().to_string().contains(line),
        "{}",
        late.summary()
    );
}

#[test]
fn a_flagged_plan_can_be_started_from_and_mended() {
    let file = "task,status,start,end,pin\npump,placed,20,26,";
    let flagged = load(TANK, file).unwrap();
    assert_eq!(flagged.summary().out_of_range.len(), 1);
    let mut planner = Planner::default();
    planner.effort(2);
    let mended = planner.mend(&draft(TANK, file).unwrap().0).unwrap();
    let pinned = planner
        .mend(&draft(TANK, &format!("{file}yes")).unwrap().0)
        .unwrap();
    planner.start(flagged.clone());
    let searched = planner.plan(flagged.scenario().clone()).unwrap();
    let priced = (planner.change_cost(1e6).unwrap()).plan(flagged.scenario().clone());
    for plan in [mended, searched, priced.unwrap()] {
        assert_eq!(rows(&plan), ["pump,placed,,4,10,"]);
    }
    assert_eq!(
        pinned.summary().out_of_range,
        flagged.summary().out_of_range,
        "{}",
        csv(&pinned)
    );
}

#[test]
fn beside_a_store_flow_any_store_may_be_flagged_and_is_then_mended() {
    let text =
        format!("{TANK}store bin capacity 1\n task tip duration 1\n change tip bin 2 at end");
    let file = "task,status,start,end\npump,placed,4,10\ntip,placed,0,1";
    let flagged = load(&text, file).unwrap();
    let line = "bin is above its capacity of 1 from 1 to 100, up to 2";
    assert!(flagged.summary().to_string().contains(line));
    let run = crate::sim::Simulation::with_plan(&flagged, 0)
        .unwrap()
        .run();
    assert_eq!(run.unwrap().executed, 4);
    let mut planner = Planner::default();
    let mended = planner.effort(1).mend(&draft(&text, file).unwrap().0);
    planner.start(flagged.clone());
    let searched = planner.plan(flagged.scenario().clone());
    let priced = (planner.change_cost(1e6).unwrap()).plan(flagged.scenario().clone());
    for plan in [mended, searched, priced] {
        assert_eq!(plan.unwrap().summary().out_of_range, []);
    }
    // A pinned row sends a search another way.
    let pinned = load(
        &text,
        file.replace("end\n", "end,pin\n").replace("10", "10,yes"),
    )
    .unwrap();
    let plan = Planner::default()
        .effort(1)
        .start(pinned.clone())
        .plan(pinned.scenario().clone());
    assert_eq!(plan.unwrap().summary().out_of_range, []);
}

#[test]
fn an_elastic_cost_runs_only_for_as_long_as_its_store_needs() {
    let generator = "horizon 10h\n objective tasks\n store cell capacity 200 initial 50
        store_flow cell -10/h 0 10h\n task run duration 3h min 15min\n task_priority run -36\n flow run cell 60/h";
    assert_eq!(with_effort(0, generator).summary().value, -10.0);
    let heater = "horizon 100\n store heat capacity 100\n task warm duration 50 min 1\n task_priority warm -1
        flow warm heat 1\n task use duration 1\n task_mandatory use true\n change use heat -10 at start";
    assert_eq!(with_effort(6, heater).summary().value, -9.0);
}

#[test]
fn a_supplier_takes_the_cheapest_option_that_is_in_time() {
    let mut text =
        "objective tasks\n store bus capacity 9\n task charge duration 5\n task_priority charge -1
        flow charge bus 1\n task leave duration 1\n pin leave 60\n change leave bus -5 at start\n"
            .to_owned();
    for (place, price) in [3, 2, 4, 1].into_iter().enumerate() {
        text += &format!("option charge o{place} priority {price}\n");
        text += &format!(
            "option_window charge o{place} {} {}\n",
            20 * place,
            20 * place + 20
        );
    }
    assert_eq!(with_effort(0, &text).summary().value, 1.0 - 2.0);
}
