use super::{EVERYTHING, errors, number, parse};
use crate::scenario::{Edge, Objective, Scenario, Value, Window, limits};

#[test]
fn each_field_lands_in_its_place() {
    let scenario = parse(EVERYTHING);
    let window = |start, end: Option<&str>| Window {
        start: number(start),
        end: end.map(number),
    };
    assert_eq!(scenario.name(), "night shift");
    assert_eq!(scenario.epoch(), number("1500000000.25"));
    assert_eq!(scenario.time_limit, Some(number("1500086400")));
    assert_eq!(
        (scenario.event_limit, scenario.objective()),
        (Some(5000), Objective::Tasks)
    );
    let [dish, _] = &*scenario.resources else {
        panic!()
    };
    assert_eq!(
        *dish.windows,
        [window("0", Some("500")), window("900", None)]
    );
    assert_eq!(*dish.outages, [window("100", Some("130.5"))]);
    let [survey, send] = &*scenario.tasks else {
        panic!()
    };
    assert_eq!(
        (survey.duration, survey.min_duration),
        (number("90"), Some(number("45")))
    );
    assert_eq!((survey.priority, survey.mandatory), (number("2.5"), true));
    assert_eq!((send.priority, send.mandatory), (number("1"), false));
    assert_eq!(
        (send.changes[0].amount, send.changes[0].at),
        (number("-8"), Edge::End)
    );
    let [fast, slow] = &*send.options else {
        panic!()
    };
    assert_eq!((fast.duration, slow.duration), (Some(number("20")), None));
    let hold = fast.requirements[0];
    assert_eq!(
        [hold.demand, hold.setup, hold.teardown],
        ["1", "3", "2"].map(number)
    );
    let link = scenario.links[0];
    assert_eq!(
        (
            link.before.index(),
            link.timing.lag.unwrap(),
            link.timing.max_lag
        ),
        (0, number("0.5"), Some(number("700")))
    );
    assert_eq!(
        scenario.attribute(link.before, "watts"),
        Some(&Value::Number(number("1500")))
    );
    assert_eq!(
        scenario.attribute(link.before, "code"),
        Some(&Value::Text("007".into()))
    );
}

#[test]
fn a_line_may_name_what_a_later_one_defines() {
    let lines = [
        "resource r capacity 1",
        "task a duration 1",
        "option a o",
        "option_require a o r 1",
    ];
    let clean = parse(&lines.join("\n"));
    // Reading changes its method at the first line that looks ahead, wherever that is.
    for in_order in 0..lines.len() {
        let mut lines = lines;
        lines[in_order..].reverse();
        assert_eq!(parse(&lines.join("\n")), clean);
    }
}

#[test]
fn text_as_people_type_it_reads_like_clean_text() {
    let clean = parse(EVERYTHING);
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # a remark, with a \" in it\n\n\t"),
        ("\n", "#\n\u{feff}"),
        (" duration ", "\tDURATION\u{a0}"),
        ("task_window", "Task_Window"),
        ("at start", "AT Start"),
        (" inf", " +Infinity"),
        ("true", ".TRUE."),
        ("true", "T"),
        ("watts 1500", "watts 1.5D+03"),
        ("limit 5000", "limit 5e3"),
        ("setup 3 teardown 2", "teardown +2 setup 3.0"),
        ("night shift", "\"night shift\""),
        ("task send", "task \"send\""),
    ] {
        assert!(EVERYTHING.contains(from));
        assert_eq!(
            parse(EVERYTHING.replace(from, to).trim_end()),
            clean,
            "{to:?}"
        );
    }
}

#[test]
fn a_name_is_any_word_or_quoted_text() {
    let scenario = parse(
        "task 7 duration 1\ntask o'neil duration 1\ntask a,\"b\" duration 1\ntask \"# \\\"\\\\\" duration 1\ntask min duration 1",
    );
    let names: Vec<_> = scenario
        .task_ids()
        .map(|task| scenario.task_name(task))
        .collect();
    assert_eq!(names, ["7", "o'neil", "a,\"b\"", "# \"\\", "min"]);
}

#[test]
fn each_mistake_gives_one_error_with_its_column_and_cause() {
    const PRELUDE: &str = "resource dish capacity 1\nstore disk capacity 9\ntask scan duration 5 min 2\noption scan wide\ntask_priority scan 2\nattribute scan k 1\nepoch 1\n";
    for (line, expected) in [
        (
            "requier scan dish 1",
            "1: unknown statement `requier`; did you mean `require`?",
        ),
        ("launch now", "1: unknown statement `launch`"),
        (
            "require scna dish 1",
            "9: unknown task `scna`; did you mean `scan`?",
        ),
        (
            "require scan Dish 1",
            "14: unknown resource `Dish`; did you mean `dish`?",
        ),
        ("require scan dish", "18: the demand is missing"),
        (
            "require scan dish -1",
            "19: demand must be zero or more, not -1",
        ),
        (
            "require scan dish 1 teardown -2",
            "30: teardown must be zero or more, not -2",
        ),
        (
            "require scan dish 1 setup 1 setup 2",
            "29: `setup` is given twice",
        ),
        (
            "option_window scan wid 0 1",
            "20: unknown option `wid`; did you mean `wide`?",
        ),
        ("option scan wide", "13: option `wide` is defined twice"),
        (
            "option scan o duration 3",
            "24: task `scan` is elastic, so its options cannot set a duration",
        ),
        ("task scan duration 1", "6: task `scan` is defined twice"),
        ("task b", "7: `duration` is missing"),
        ("task \"\" duration 1", "6: the task's name is empty"),
        (
            "task é duraton 1",
            "8: expected `duration` or `min`, found `duraton`; did you mean `duration`?",
        ),
        (
            "task b duration 1,5",
            "17: duration `1,5` has a decimal comma: write a point, and do not group thousands",
        ),
        (
            "task b duration inf",
            "17: duration `inf` is not a finite number",
        ),
        (
            "task b duration 1 min 0",
            "23: min must be above zero, not 0",
        ),
        ("task b duration 1 min 2", "23: min 2 is above duration 1"),
        ("task \"b duration 1", "6: this quote is never closed"),
        (
            "task \"C:\\b\" duration 1",
            "9: within quotes, write \\\\ for a backslash",
        ),
        (
            "task \u{201c}b\u{201d} duration 1",
            "6: these are curly quotes: write plain ones (\")",
        ),
        (
            "task b\u{1b} duration 1",
            "6: the name `b\\u{1b}` has a line break or a control character",
        ),
        (
            "resource r capacity 0",
            "21: capacity must be above zero, not 0",
        ),
        (
            "store s capacity 1 initial 2",
            "28: initial 2 is above capacity 1",
        ),
        (
            "window dish 5 5",
            "15: the span from 5 to 5 is empty: its end must be after its start",
        ),
        (
            "outage dish 5 4",
            "15: the span from 5 to 4 is backward: its end must be after its start",
        ),
        (
            "task_window scan -1 4",
            "18: start must be zero or more, not -1",
        ),
        (
            "task_window scan 1 4 9",
            "22: expected the end of the line, found `9`",
        ),
        (
            "task_priority scan 2",
            "1: `task_priority` is given twice for task `scan`",
        ),
        (
            "task_mandatory scan ture",
            "21: expected `true` or `false`, found `ture`; did you mean `true`?",
        ),
        (
            "attribute scan k 2",
            "16: attribute `k` is given twice for task `scan`",
        ),
        (
            "change scan disk 1 at noon",
            "23: expected `start` or `end`, found `noon`",
        ),
        ("epoch 1", "1: `epoch` is given twice"),
        (
            "event_limit 1.5",
            "13: event_limit must be a whole number from 0 to 9223372036854775807",
        ),
        (
            "precedence scan scan lag 2 max_lag 1",
            "26: lag 2 is above max_lag 1",
        ),
        (
            "precedence scan scan",
            "1: the precedences form a cycle: scan -> scan",
        ),
    ] {
        assert_eq!(
            errors(Scenario::parse(&format!("{PRELUDE}{line}\n"))),
            [format!("8:{expected}")]
        );
    }
}

#[test]
fn all_errors_come_in_file_order_and_none_follows_from_another() {
    let text = "require a dish x\r\ntask a duration y\r\nresuorce dish capacity 1\r\noption_window a o 0 1\r\noption a o duration";
    assert_eq!(
        errors(Scenario::parse(text)),
        [
            "1:16: demand `x` is not a number",
            "2:17: duration `y` is not a number",
            "3:1: unknown statement `resuorce`; did you mean `resource`?",
            "5:20: the duration is missing",
        ]
    );
}

#[test]
fn each_cycle_is_named_in_full_at_the_line_that_closes_it() {
    let tasks = ["a", "b", "c", "d", "e"]
        .map(|name| format!("task {name} duration 1\n"))
        .concat();
    let links =
        ["c a", "b c", "d e", "c d", "e d", "a b"].map(|pair| format!("precedence {pair}\n"));
    assert_eq!(
        errors(Scenario::parse(&(tasks + &links.concat()))),
        [
            "10:1: the precedences form a cycle: d -> e -> d",
            "11:1: the precedences form a cycle: b -> c -> a -> b"
        ]
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let long = |bytes| "x".repeat(bytes + 1);
    let first = |text: String| errors(Scenario::parse(&text)).remove(0);
    assert_eq!(
        first(long(limits::LINE_BYTES)),
        "1:1: the line is longer than the limit of 65536 bytes"
    );
    assert_eq!(
        first(format!("task {} duration 1", long(limits::NAME_BYTES))),
        "1:6: the name is longer than the limit of 1024 bytes"
    );
    let many = errors(Scenario::parse(&"task\n".repeat(5000)));
    assert_eq!(
        many[1000..],
        ["1001:5: more than 1000 errors: the rest are not listed"]
    );
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    const TASKS: usize = 50_000;
    let link = |task| format!("task {task} duration 1\nprecedence {} {task}\n", task + 1);
    let chain = (0..TASKS).map(link).collect::<String>() + &format!("task {TASKS} duration 1\n");
    assert_eq!(parse(&chain).links.len(), TASKS);
    let cycle = errors(Scenario::parse(&format!("{chain}precedence 0 {TASKS}")));
    assert_eq!(cycle[0].matches(" -> ").count(), TASKS + 1);
}
