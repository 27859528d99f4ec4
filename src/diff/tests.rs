//! Plans compared as their files stand, and random ones against what was done to them.

use std::{collections::BTreeSet, fs};

use super::{Comparison, compare};
use crate::{
    plan::{Plan, Planner},
    scenario::Scenario,
    testing::{Toy, seeds},
};

const HEADER: &str = "task,status,option,start,end,reason\n";
const ALIKE: &str = "the plans place every task alike";

/// The list or the error, after any warnings, for two files that are named `a` and `b`.
fn files(texts: [&[u8]; 2], scenario: Option<&str>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| folder.path().join(name));
    for (path, text) in [&a, &b].into_iter().zip(texts) {
        fs::write(path, text).unwrap();
    }
    let (scenario, mut said) = (
        scenario.map(|it| Scenario::parse(it).unwrap()),
        String::new(),
    );
    let warn = |warning: &str| said += &format!("warning: {warning}\n");
    let result = match compare([&a, &b], scenario.as_ref(), 0, warn) {
        Ok(Comparison::Plans(difference)) => difference.to_string(),
        Ok(Comparison::Traces(_)) => "traces".into(),
        Err(error) => format!("error: {error}"),
    };
    (said + &result).replace(&format!("{}/", folder.path().display()), "")
}

fn plans(rows: [&str; 2], scenario: Option<&str>) -> String {
    let [first, second] = rows.map(|rows| format!("{HEADER}{rows}"));
    files([first.as_bytes(), second.as_bytes()], scenario)
}

#[test]
fn each_kind_of_change_is_listed_by_its_start() {
    let first = "late,placed,,100,200,\nearly,placed,x,90061.5,90070,\nsame,placed,,0,1,
        cut,placed,,5,65,\nswapped,placed,x,1,2,\nnew,deferred,,,,busy\nlost,placed,,7,8,
        gone,placed,,3,4,\nnever,deferred,,,,busy";
    let second = "same,placed,,0.0,1e0,\nlate,placed,,5500,5600,\nearly,placed,y,0,10,
        cut,placed,,5,35,\nswapped,placed,y,1,2,\nnew,placed,,9,10,\nlost,deferred,,,,\"no\nroom\"
        '=extra,placed,,2,3,\nnever,infeasible,,,,too long";
    let expected = "\
2 moved, 2 changed, 2 came, 2 went, 1 stayed

         task     start  end   option
moved    early    0      10    y       1d 1h 1min 1.5s earlier than 90061.5; 1.5s longer; option was x
moved    late     5500   5600          1h 30min later than 100
changed  swapped  1      2     y       option was x
changed  cut      5      35            30s shorter
came     =extra   2      3
came     new      9      10
went     gone     3      4             it has no row
went     lost     7      8             no room";
    assert_eq!(plans([first, second], None), expected);
}

#[test]
fn dates_are_compared_exactly_however_they_are_spelled() {
    let first = "a,placed,,2027-03-01T06:00:00Z,2027-03-01T07:00:00.000000001Z\nb,placed,,60,120";
    let same = "b,placed,,6e1,120.0\na,placed,,2027-060T08:00+02:00,1 Mar 2027 07:00:00.000000001";
    assert_eq!(plans([first, same], None), ALIKE);
    let other = plans([first, &first.replace("01Z", "03Z")], None);
    assert!(
        other.ends_with("07:00:00.000000003Z  0.000000002s longer"),
        "{other}"
    );
}

#[test]
fn seconds_meet_dates_only_through_a_dated_epoch() {
    let rows = [
        "b,placed,,0,1\na,placed,,60,120",
        "a,placed,,60,2027-03-01 00:03",
    ];
    for scenario in [None, Some("epoch 500")] {
        assert_eq!(
            plans(rows, scenario),
            "error: task a has a date at b:2 and seconds at a:3, which cannot be compared without \
             the date of the epoch"
        );
    }
    // A plan's seconds count from the epoch, whatever the clock reads then.
    let expected = "\
1 changed, 1 went, 0 stayed

         task  start                 end
changed  a     2027-03-01T00:01:00Z  2027-03-01T00:03:00Z  1min longer
went     b     2027-03-01T00:00:00Z  2027-03-01T00:00:01Z  it has no row";
    assert_eq!(plans(rows, Some("epoch 500 2027-03-01T00:00")), expected);
}

#[test]
fn plan_that_a_spreadsheet_has_saved_is_the_same_plan() {
    let clean = format!("{HEADER}é,placed,x,0.5,2027-03-01T06:00:00.25Z,\nb,deferred,,,,busy\n");
    let saved = "Week 9;;\r\n\r\nEnd;Pin; Task ;START;Status;Option\r\n\
                 2027-03-01 06:00:00,250;x; é ;0,5;Placed;x\r\n;;;\r\n";
    let utf_16 = format!("\u{feff}{}", saved.replace(';', "\t"));
    let utf_16 = Vec::from_iter(utf_16.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [saved.as_bytes(), &utf_16] {
        assert_eq!(files([bytes, clean.as_bytes()], None), ALIKE);
        assert_eq!(files([bytes, bytes], None), ALIKE);
    }
}

#[test]
fn doubtful_file_is_warned_of_once() {
    let grouped = b"task;status;start;end\na;placed;0;1.100";
    let said = files([grouped, grouped], None);
    assert!(said.starts_with("warning: a:2: the end `1.100` is read as 1.1, but may mean 1100"));
    let said = plans(["a,placed,,0,1", ""], None);
    assert!(said.starts_with("warning: b has no rows below its header\n1 went"));
}

#[test]
fn bad_file_is_refused_with_its_line_and_the_cause() {
    for (rows, cause) in [
        ("a,done,,0,1", "b:2: the status is \"done\""),
        (
            "a,placed,,0,",
            "b:2: the task is placed, but its end is empty",
        ),
        (
            "a,placed,,06:00:00,9",
            "is neither a number of seconds nor a whole date",
        ),
        ("a,placed,,2027-03-01,9", "has no time of day"),
        (",placed,,0,1", "b:2: the row names no task"),
        (
            "a,placed,,0,1,5,",
            "b:2: the row has more cells than the header",
        ),
        (
            "a,placed,,0,1\n\na,deferred",
            "b:4: task a has a row already, on line 2",
        ),
        (
            "a,placed,,3/1/2027 6:00,9",
            "b:2: the start \"3/1/2027 6:00\" is ambiguous",
        ),
        ("a,placed,,0,\"1,100.5\"", "without thousands separators"),
    ] {
        let said = plans(["a,placed,,0,1", rows], None);
        assert!(
            said.starts_with("error: ") && said.contains(cause),
            "{said}"
        );
    }
    for (text, cause) in [
        ("time,kind,label,value", "b is a plan and a is a trace"),
        ("task,start,end", "a:1: the header must name the columns"),
        ("", "but the file is empty"),
        (
            "t,placed,0,1\ntask,status,start,end",
            "a:1: this row belongs below",
        ),
    ] {
        let said = files([text.as_bytes(), HEADER.as_bytes()], None);
        assert!(
            said.starts_with("error: ") && said.contains(cause),
            "{said}"
        );
    }
}

#[test]
fn saved_plans_differ_in_just_the_tasks_that_they_place_differently() {
    let mut kinds = BTreeSet::new();
    for seed in seeds(12) {
        let toys = [seed, seed + 1].map(|seed| Toy::mixed(seed, 25).to_string());
        let plan = |text| {
            Planner::default()
                .effort(0)
                .plan(Scenario::parse(text).unwrap())
        };
        let [first, second] = [&toys[0], &toys[1]].map(|text| plan(text).unwrap());
        let expected = first.scenario().task_ids().filter_map(|task| {
            let kind = match (first.placement(task), second.placement(task)) {
                (old, new) if old == new => return None,
                (Some(old), Some(new)) if old.start == new.start => "changed",
                (Some(_), Some(_)) => "moved",
                (None, _) => "came",
                (_, None) => "went",
            };
            kinds.insert(kind);
            Some(vec![kind, first.scenario().task_name(task)])
        });
        let expected = BTreeSet::from_iter(expected);
        let saved = |plan: &Plan| {
            let mut bytes = Vec::new();
            plan.write(&mut bytes).map(|()| bytes).unwrap()
        };
        let list = files([&saved(&first), &saved(&second)], None);
        let rows = list.lines().skip(3);
        let found = rows.map(|row| Vec::from_iter(row.split_whitespace().take(2)));
        assert_eq!(BTreeSet::from_iter(found), expected);
    }
    assert!(kinds.is_superset(&["moved", "came", "went"].into()));
}
