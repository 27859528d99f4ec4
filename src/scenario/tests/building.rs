use proptest::collection::vec;
use proptest::prelude::*;

use super::{EVERYTHING, number, parse, seeded};
use crate::scenario::{
    BuildError, Decimal, Edge, OptionId, Requirement, ResourceId, Scenario, StoreId, TaskId, Value,
};

const ONE: Decimal = Decimal::ONE;

#[test]
fn a_refused_call_changes_nothing() {
    let mut scenario = parse(EVERYTHING);
    let mut refused = |cause: &str, call: &dyn Fn(&mut Scenario) -> Option<BuildError>| {
        let message = call(&mut scenario).expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(scenario, parse(EVERYTHING), "{cause}");
    };
    let (survey, send, dish, minus) = (TaskId(0), TaskId(1), ResourceId(0), number("-1"));
    let hold = Requirement::new(dish, ONE);
    refused("line break", &|s| s.set_name("a\nb").err());
    refused("epoch", &|s| s.set_epoch(minus).err());
    refused("time_limit", &|s| s.set_time_limit(Some(minus)).err());
    refused("event_limit", &|s| s.set_event_limit(Some(u64::MAX)).err());
    refused("capacity", &|s| s.add_resource("new", minus).err());
    refused("initial", &|s| s.add_store("new", ONE, minus).err());
    refused("min", &|s| s.add_task("new", ONE, Some(minus)).err());
    refused("priority", &|s| {
        s.set_option_priority(send, OptionId(0), minus).err()
    });
    refused("elastic", &|s| s.add_option(survey, "new", Some(ONE)).err());
    refused("empty", &|s| s.add_outage(dish, ONE, Some(ONE)).err());
    refused("control", &|s| {
        s.set_attribute(survey, "watts", Value::Text("\0".into()))
            .err()
    });
    refused("setup", &|s| {
        s.add_requirement(send, None, hold.with_margins(minus, ONE))
            .err()
    });
    refused("no such task", &|s| s.set_mandatory(TaskId(2), true).err());
    refused("no such option", &|s| {
        s.add_requirement(survey, Some(OptionId(0)), hold).err()
    });
    refused("no such resource", &|s| {
        s.add_requirement(send, None, Requirement::new(ResourceId(2), ONE))
            .err()
    });
    refused("no such store", &|s| {
        s.add_change(send, StoreId(1), ONE, Edge::End).err()
    });
    refused("survey -> send -> survey", &|s| {
        s.add_precedence(send, survey, ONE, None).err()
    });
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn windows_read_as_their_union(spans in vec((0..40_i64, proptest::option::weighted(0.95, 1..6_i64)), 0..12)) {
        let mut scenario = Scenario::default();
        let task = scenario.add_task("t", ONE, None).unwrap();
        let mut open = [false; 50];
        for (start, length) in spans {
            let end = length.map(|length| start + length);
            scenario.add_task_window(task, None, start.into(), end.map(Decimal::from)).unwrap();
            open[start as usize..end.unwrap_or(50) as usize].fill(true);
            let edges = (0..50).filter(|&time| open[time] != (time > 0 && open[time - 1]));
            let windows = scenario.tasks[task].windows.iter();
            let found: Vec<_> = windows.flat_map(|window| [Some(window.start), window.end]).flatten().collect();
            prop_assert_eq!(found, edges.map(|time| Decimal::from(time as i64)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_precedence_is_refused_exactly_when_it_closes_a_cycle(pairs in vec((0..20_usize, 0..20_usize), 0..60)) {
        let mut scenario = Scenario::default();
        let tasks: Vec<_> = (0..20).map(|task| scenario.add_task(&task.to_string(), ONE, None).unwrap()).collect();
        // Bit b of reach[a] says that a chain leads from a to b.
        let mut reach: Vec<u32> = (0..20).map(|task| 1 << task).collect();
        for (before, after) in pairs {
            let onward = reach[after];
            let closes = onward >> before & 1 == 1;
            let text = format!("{scenario}precedence {before} {after}");
            prop_assert_eq!(Scenario::parse(&text).is_err(), closes);
            prop_assert_eq!(scenario.add_precedence(tasks[before], tasks[after], ONE, None).is_err(), closes);
            if closes {
                let path = scenario.path(tasks[after], tasks[before]).unwrap();
                prop_assert_eq!((path[0], path[path.len() - 1]), (tasks[after], tasks[before]));
                prop_assert!(path.is_sorted_by(|&a, &b| scenario.outgoing(a).any(|link| link.after == b)));
            } else {
                reach.iter_mut().filter(|set| **set >> before & 1 == 1).for_each(|set| *set |= onward);
            }
        }
    }
}
