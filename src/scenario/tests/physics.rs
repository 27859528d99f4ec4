//! The statements of flows, states, motion, spacings and preferences.

use super::expansion::load;
use super::{PHYSICS, errors, number, parse};
use crate::scenario::{Clamp, Edge, Metric, Motion, Per, Rate, Scenario, Timing};
use crate::testing::Generator;

fn rate(amount: &str, per: Per) -> Rate {
    Rate::new(number(amount), per)
}

#[test]
fn each_field_lands_in_its_place() {
    let scenario = parse(PHYSICS);
    let ([oven, mast, _], [cell, disk], [bake, look]) =
        (&*scenario.resources, &*scenario.stores, &*scenario.tasks)
    else {
        panic!()
    };
    assert_eq!(oven.transitions.initial.as_deref(), Some("cold"));
    assert_eq!(oven.transitions.given("cold", "*"), Some(number("12.5")));
    let capacity = oven.capacities[1];
    assert_eq!(
        (capacity.amount, capacity.span.start),
        (0.into(), 50.into())
    );
    let motion = Motion::new(rate("90", Per::Minute), Metric::Angle).with_settle(4.into());
    assert_eq!(mast.motion, Some(motion.with_acceleration(number("0.5"))));
    assert_eq!((cell.floor, cell.initial), (20.into(), 50.into()));
    assert_eq!(
        [cell.clamp, disk.clamp],
        [Some(Clamp::Top), Some(Clamp::Bottom)]
    );
    assert_eq!(cell.flows[1].rate, rate("-1", Per::Day));
    let due = bake.due.as_deref().unwrap();
    assert_eq!(
        [due.late, due.early],
        [rate("1", Per::Minute), rate("0.25", Per::Second)]
    );
    assert_eq!(bake.physics.states, [(1, "very hot".into())]);
    let place = bake.physics.tracks[0].waypoints[0].coordinates;
    assert_eq!(place, ["3", "-4", "0"].map(number));
    let near = &look.options[crate::scenario::OptionId(0)];
    assert_eq!(
        (near.priority, near.changes[0].at),
        (number("1.5"), Edge::End)
    );
    let [first, second] = [0, 1].map(|it| scenario.links[it]);
    let timing = Timing::between(Edge::Start, Edge::End);
    assert_eq!(
        first.timing,
        timing.with_lags(Some((-30).into()), Some((-5).into()))
    );
    assert_eq!(
        second.timing,
        Timing::default().with_lags(None, Some(700.into()))
    );
    assert_eq!([first.is_required, second.is_required], [true, false]);
    assert_eq!(
        parse("store s capacity 9 floor 2")
            .stores
            .iter()
            .next()
            .unwrap()
            .initial,
        2.into()
    );
}

#[test]
fn the_statements_may_come_in_any_order() {
    // The order of definition is part of what a scenario says, so only its lines are compared.
    let sorted = |scenario: Scenario| {
        let mut lines = Vec::from_iter(scenario.to_string().lines().map(String::from));
        lines.sort();
        lines
    };
    for seed in 0..40 {
        let (mut lines, mut random) = (Vec::from_iter(PHYSICS.lines()), Generator::new(seed));
        lines.sort_by_cached_key(|_| random.below(1000));
        assert_eq!(sorted(parse(&lines.join("\n"))), sorted(parse(PHYSICS)));
    }
}

#[test]
fn text_as_people_type_it_reads_like_clean_text() {
    for (from, to) in [
        ("-420/h", "-4.2e2/H"),
        ("-420/h", "\"-420 / h\""),
        ("disk 0.1", "disk 0.1/s"),
        ("disk 0.1", "disk 0.0001/ms"),
        ("* 12.5", "* 12500ms"),
        ("floor 20 clamp top", "CLAMP Top floor 20"),
        ("speed 2", "by distance acceleration inf speed 2 settle 0"),
        ("3 -4", "3 -4 0"),
        ("at 600", "AT 10min"),
        ("lag -30", "lag -00:00:30"),
        ("lag -inf", "from end lag -Infinity to start"),
        (
            "position bake crane 3 -4",
            "position bake crane 3 -4\nposition bake crane 3 -4",
        ),
    ] {
        assert!(PHYSICS.contains(from));
        assert_eq!(parse(&PHYSICS.replace(from, to)), parse(PHYSICS), "{to}");
    }
}

#[test]
fn each_mistake_gives_one_error_with_its_column_and_cause() {
    // Each has some lines, parted by `;`, and the error in the first of them.
    let cases = "
        store s capacity 5 floor 6 | 26: floor 6 is above capacity 5
        store s capacity 5 floor 2 initial 1 | 36: initial 1 is below floor 2
        store s capacity 5 clamp tpo | 26: expected `top` or `bottom`, found `tpo`; did you mean `top`?
        flow bake cel 1 | 11: unknown store `cel`; did you mean `cell`?
        flow bake cell | 15: the rate is missing
        flow bake cell 1/week | 16: rate `1/week` has an unknown unit: the units are `ms`, `s`, `min`, `h` and `d`
        flow bake cell 1,5/h | 16: rate `1,5/h` has a decimal comma: write a point, and do not group thousands
        flow bake cell 1 /h | 18: expected the end of the line, found `/h`; a unit is joined to its number, as in `-420/h`
        option_flow look neer cell 1 | 18: unknown option `neer`; did you mean `near`?
        option_change look far cell 1 | 30: `at` is missing
        store_flow cell 1 5 2 | 21: the span from 5 to 2 is backward: its end must be after its start
        resource_capacity oven -1 0 1 | 24: capacity must be zero or more, not -1
        require look oven 1 in * | 24: `*` stands for any state only in a transition
        resource r capacity 1 initial * | 31: `*` stands for any state only in a transition
        transition oven a b -1 | 21: time must be zero or more, not -1
        transition oven a \"\" 1 | 19: the state's name is empty
        transition oven cold * 3 | 1: the transition from `cold` to `*` is given twice, first as 12.5
        motion mast speed 1 | 1: `motion` is given twice for resource `mast`
        motion oven speed 0; position bake oven 1 | 19: speed must be above zero, not 0
        motion oven settle 1 | 21: `speed` is missing
        motion oven speed 1 acceleration 0 | 34: acceleration must be above zero, not 0
        motion oven speed 1 by degrees | 24: expected `distance` or `angle`, found `degrees`
        position bake oven 1 | 15: resource `oven` has no `motion`, so it has no positions
        position look crane 1 | 15: task `look` has a position for resource `crane`, but does not hold it
        require look crane x; position look crane 1 | 20: demand `x` is not a number
        position bake crane 1 2 3 4 | 21: a position has from one to three coordinates
        position bake crane 1e100 | 21: a coordinate must be below 1e100 in size
        position bake crane 5 | 1: task `bake` gives resource `crane` two positions; if it moves, give each its time with `at`
        position bake crane 5 at 1 | 1: task `bake` gives resource `crane` positions both with and without `at`
        option_position look far mast 1 2 | 31: a direction, for motion `by angle`, has three coordinates
        option_position look far mast 0 0 0 | 31: 0 0 0 is no direction
        option_position look near mast 1 1 1 at 600 | 1: task `look` gives resource `mast` two positions at one time
        spacing bake bake | 1: task `bake` cannot be spaced from itself
        spacing bake look from middle | 24: expected `start` or `end`, found `middle`
        spacing bake look max_lag -1 | 1: lag 0 is above max_lag -1; for no least lag, write `lag -inf`
        precedence look bake lag -5 | 1: the precedences form a cycle: bake -> look -> bake
        task_due bake 1 | 1: `task_due` is given twice for task `bake`
        task_due look 1 late -1/h | 22: late must be zero or more, not -1
        option look o priority -1 | 24: priority must be zero or more, not -1";
    let line = PHYSICS.lines().count() + 1;
    for case in cases.trim().lines() {
        let (lines, expected) = case.trim().split_once(" | ").unwrap();
        let text = PHYSICS.to_owned() + &lines.replace("; ", "\n");
        assert_eq!(
            errors(Scenario::parse(&text)),
            [format!("{line}:{expected}")]
        );
    }
}

#[test]
fn a_flow_with_no_end_needs_a_horizon() {
    let endless = "store s capacity 1\nstore_flow s 1 0 inf\n";
    let expected = "2:18: a flow of store `s` never ends, so the scenario needs a `horizon`";
    for horizon in ["", "horizon inf"] {
        assert_eq!(
            errors(Scenario::parse(&format!("{endless}{horizon}"))),
            [expected]
        );
    }
    let faulty = errors(Scenario::parse(&format!("{endless}horizon x")));
    assert_eq!(faulty, ["3:9: horizon `x` is not a number"]);
    let mut scenario = parse(&format!("{endless}horizon 5"));
    assert!(scenario.set_horizon(None).is_err());
}

#[test]
fn rates_positions_and_dates_come_from_tables() {
    let start = "epoch 2027-03-01T00:00\nresource r capacity 1\nmotion r speed 1
        store s capacity 9\ntask t duration 1\nrequire t r 1\n";
    let each = "each row in t.csv
        store_flow s -{row.Watts}/h {row.From} {row.To}\n resource_capacity r 2 {row.From} {row.To}
        position t r {row.X} at {row.To}\n end";
    let table = "Watts;From;To;X
        1;2027-02-27T00:00;2027-02-28T00:00;0,5\n2,5;2027-02-28T00:00;2027-03-01T00:01;-1";
    let plain = "store_flow s -2.5/h 0 60\n resource_capacity r 2 0 60
        position t r 0.5 at -1d\n position t r -1 at 60";
    let loaded = |table: &str| load(&format!("{start}{each}"), &[("t.csv", table)]);
    assert_eq!(loaded(table), Ok(parse(&format!("{start}{plain}"))));
    // A cell is never a field's name.
    let error = "main.scn:10:22: coordinate `at` is not a number (t.csv, row 3, column `X`)";
    assert_eq!(loaded(&table.replace(";-1", ";at")).unwrap_err(), [error]);
}

#[test]
fn a_long_track_reads_alike_in_any_order() {
    let start = "resource r capacity 1\nmotion r speed 1\ntask t duration 1\nrequire t r 1\n";
    let text = |times: &mut dyn Iterator<Item = i32>| {
        let lines = times.map(|time| format!("position t r {} at {time}\n", time % 7));
        start.to_owned() + &lines.collect::<String>()
    };
    let (clean, reversed) = (parse(&text(&mut (0..1000))), text(&mut (0..1000).rev()));
    assert_eq!(parse(&reversed), clean);
    assert_eq!(
        parse(&text(&mut (0..2000).map(|it| it * 377 % 1000))),
        clean
    );
    assert_eq!(
        errors(Scenario::parse(&(reversed + "position t r 9 at 5"))),
        ["1005:1: task `t` gives resource `r` two positions at one time"]
    );
}

#[test]
fn a_state_that_no_hold_needs_is_warned_of() {
    let warnings = |text: &str| {
        let (file, mut warnings) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        std::fs::write(&file, text).unwrap();
        let path = format!("{}:", file.path().display());
        Scenario::load_with(&file, |it| warnings.push(it.replace(&path, ""))).unwrap();
        warnings
    };
    assert_eq!(warnings(PHYSICS), [""; 0]);
    assert_eq!(
        warnings(&PHYSICS.replace("* \"very hot", "* \"very hto")),
        ["6:19: no hold needs resource `oven` in state `very hto`; did you mean `very hot`?"]
    );
    assert_eq!(
        warnings(&PHYSICS.replace("initial cold", "initial cool")),
        [
            "3:34: no hold needs resource `oven` in state `cool`",
            "7:17: no hold needs resource `oven` in state `cold`"
        ]
    );
}
