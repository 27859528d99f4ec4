use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{EVERYTHING, PHYSICS, parse, seeded};
use crate::scenario::{
    BuildError, Clamp, Decimal, Edge, Metric, Motion, OptionId, Per, Rate, Requirement, ResourceId,
    Scenario, StoreId, TaskId, Timing, Value, limits,
};

#[test]
fn written_text_is_written_again_unchanged() {
    for text in [EVERYTHING, PHYSICS, "task a duration 1\n", ""] {
        assert_eq!(parse(text).to_string(), text);
    }
}

#[test]
fn the_longest_names_and_text_fit_on_a_line() {
    let mut scenario = Scenario::default();
    let name = "\"".repeat(limits::NAME_BYTES);
    let task = scenario.add_task(&name, Decimal::ONE, None).unwrap();
    let text = Value::Text("\"".repeat(limits::TEXT_BYTES).into());
    scenario.set_attribute(task, &name, text).unwrap();
    assert_eq!(parse(&scenario.to_string()), scenario);
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "a", "é", "1", "e", ",", " ", "\t", "#", "\"", "\\", "'", "\u{feff}", "\u{201c}", "\u{a0}",
        "\n", "inf", "task", "*",
    ];
    vec(select(pieces.to_vec()), 0..4).prop_map(|pieces| pieces.concat())
}

fn any_number() -> impl Strategy<Value = Decimal> {
    prop_oneof![
        4 => (-1..12_i64).prop_map(Decimal::from),
        1 => (any::<i64>(), -280..320).prop_map(|(steps, places)| Decimal::from_grid(steps, places)),
    ]
}

/// One builder call, chosen by `call`, with whichever of the arguments it needs.
fn build(
    scenario: &mut Scenario,
    call: u8,
    [i, j, k]: [u32; 3],
    [name, text]: [String; 2],
    [x, y, z]: [Decimal; 3],
) -> Result<(), BuildError> {
    let (task, resource) = (TaskId(i), ResourceId(j));
    let (option, maybe) = (k.checked_sub(1).map(OptionId), (j > 0).then_some(y));
    match call {
        0 => scenario.set_name(&name),
        1 => scenario.set_epoch(x),
        2 => scenario.set_time_limit(maybe),
        3 => scenario.set_event_limit(x.to_count()),
        4 => scenario.add_resource(&name, x).map(drop),
        5 => scenario.add_resource_window(ResourceId(i), x, maybe),
        6 => scenario.add_outage(ResourceId(i), x, maybe),
        7 => scenario.add_store(&name, x, y).map(drop),
        8 => scenario.set_priority(task, x),
        9 => scenario.set_mandatory(task, j > 0),
        10 => scenario.set_attribute(task, &name, Value::Number(x)),
        11 => scenario.set_attribute(task, &name, Value::Text(text.into())),
        12 => scenario.add_option(task, &name, maybe).map(drop),
        13 => scenario.add_task_window(task, option, x, maybe),
        14 => scenario.add_requirement(
            task,
            option,
            Requirement::new(resource, x).with_margins(y, z),
        ),
        15 => scenario.add_change(
            task,
            StoreId(j),
            x,
            if k > 0 { Edge::Start } else { Edge::End },
        ),
        16 => scenario.add_precedence(task, TaskId(k), x, maybe),
        17 => scenario.set_time_step(x),
        18 => scenario.set_horizon(maybe),
        19 => {
            scenario.set_epoch_date(["2027-060T06:00:00.25", "1 Jan 1900 0:00", "noon"][i as usize])
        }
        20 => scenario.set_pin(task, x, maybe, option),
        21 => scenario.set_task_needs_option(task),
        22 => scenario.set_task_needs_window(task),
        23 => scenario.set_resource_needs_window(resource),
        _ => scenario.add_task(&name, x, maybe).map(drop),
    }
}

/// The same for the calls of flows, states, motion, spacings and preferences.
fn build_physics(
    scenario: &mut Scenario,
    call: u8,
    [i, j, k]: [u32; 3],
    [name, text]: [String; 2],
    [x, y, z]: [Decimal; 3],
) -> Result<(), BuildError> {
    let (task, resource, store) = (TaskId(i), ResourceId(j), StoreId(j));
    let (option, maybe) = (k.checked_sub(1).map(OptionId), (i > 0).then_some(y));
    let rate = Rate::new(
        x,
        [Per::Second, Per::Minute, Per::Hour, Per::Day][(i + k) as usize % 4],
    );
    let edge = |it: u32| if it > 0 { Edge::Start } else { Edge::End };
    let lags = (Some(x).filter(|_| j > 0), Some(y).filter(|&it| it > z));
    let timing = Timing::between(edge(j), edge(k)).with_lags(lags.0, lags.1);
    let motion =
        Motion::new(rate, [Metric::Distance, Metric::Angle][k as usize % 2]).with_settle(z);
    let place = &[x, z, y][..1 + name.len().min(2)];
    match call {
        0 => scenario.add_store_with_floor(&name, x, y, z).map(drop),
        1 => scenario.set_clamp(
            store,
            [None, Some(Clamp::Top), Some(Clamp::Bottom)][k as usize],
        ),
        2 => scenario.add_flow(task, option, store, rate),
        3 => scenario.add_store_flow(store, rate, z, maybe),
        4 => scenario.set_horizon(maybe),
        5 => scenario.add_option_change(task, OptionId(k), store, x, edge(i)),
        6 => scenario.add_resource_capacity(resource, x, z, maybe),
        7 => scenario.add_requirement_in(task, option, Requirement::new(resource, x), &name),
        8 => scenario.set_initial_state(resource, &name),
        9 => scenario.set_transition(resource, &name, &text, x),
        10 => scenario.set_motion(
            resource,
            maybe.map_or(motion, |it| motion.with_acceleration(it)),
        ),
        11 => scenario.add_precedence_with(task, TaskId(k), timing),
        12 => scenario.add_spacing(task, TaskId(k), timing),
        13 => scenario.set_due(task, y, rate, Rate::new(z, Per::Hour)),
        14 => scenario.set_option_priority(task, OptionId(k), x),
        15 => scenario.add_option(task, &name, None).map(drop),
        16 => scenario.add_position(task, option, resource, place, None),
        _ => scenario.add_position(task, option, resource, place, Some(y)),
    }
}

type Arguments = ([u32; 3], [String; 2], [Decimal; 3]);
type Build = fn(&mut Scenario, u8, [u32; 3], [String; 2], [Decimal; 3]) -> Result<(), BuildError>;

fn arguments() -> impl Strategy<Value = Arguments> {
    let numbers = [any_number(), any_number(), any_number()];
    (
        [0..3_u32, 0..3, 0..3],
        [awkward_text(), awkward_text()],
        numbers,
    )
}

fn assert_reads_back(mut scenario: Scenario, build: Build, calls: Vec<(u8, Arguments)>) {
    for (call, (ids, texts, numbers)) in calls {
        let before = scenario.clone();
        if build(&mut scenario, call, ids, texts, numbers).is_err() {
            assert_eq!(scenario, before);
        }
    }
    let text = scenario.to_string();
    let read = parse(&text);
    assert_eq!(read.to_string(), text);
    assert_eq!(read, scenario);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_is_built_reads_back_equal(calls in vec((0..27_u8, arguments()), 0..120)) {
        assert_reads_back(Scenario::default(), build, calls);
    }

    #[test]
    fn so_do_flows_states_and_motion(calls in vec((0..19_u8, arguments()), 0..30)) {
        assert_reads_back(parse(PHYSICS), build_physics, calls);
    }

    #[test]
    fn damaged_text_reads_or_gives_errors_within_it(
        (whole, at) in select(vec![EVERYTHING, PHYSICS]).prop_flat_map(|it| (Just(it), 0..it.len())),
        cut in 0..20_usize,
        insert in awkward_text(),
    ) {
        let mut text = whole.to_owned();
        text.replace_range(at..text.len().min(at + cut), &insert);
        match Scenario::parse(&text) {
            Ok(scenario) => prop_assert_eq!(parse(&scenario.to_string()), scenario),
            Err(crate::scenario::ReadError::Invalid { diagnostics, .. }) => {
                prop_assert!(!diagnostics.is_empty());
                for diagnostic in diagnostics {
                    let (line, span) = diagnostic.excerpt().unwrap();
                    prop_assert_eq!(text.split('\n').nth(diagnostic.line() - 1), Some(line));
                    prop_assert!(line.get(span).is_some());
                }
            }
            Err(other) => panic!("{other}"),
        }
    }
}
