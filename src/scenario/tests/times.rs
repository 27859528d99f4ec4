//! Units, dates, and the statements that say when tasks may run.

use proptest::prelude::*;

use super::{errors, number, parse, seeded};
use crate::scenario::{DateError, Decimal, Scenario};

const EPOCH: &str = "epoch 2027-03-01T00:00:00Z\n";

fn only_error(text: &str) -> String {
    let errors = errors(Scenario::parse(text));
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors.concat()
}

#[test]
fn a_duration_may_have_a_unit_or_three_parts() {
    for (word, seconds) in [
        ("250ms", "0.25"),
        ("90s", "90"),
        ("5min", "300"),
        ("\"5 MIN\"", "300"),
        ("1.5h", "5400"),
        ("2d", "172800"),
        ("1d3", "1000"),
        ("1d1d", "864000"),
        ("12:00:00", "43200"),
        ("+100:01:01.000000001", "360061.000000001"),
    ] {
        let [given, plain] = [word, seconds].map(|it| {
            parse(&format!(
                "resource r capacity 1\n window r {it} inf\n task a duration {it} min {it}
                 require a r 1 setup {it} teardown {it}\n task b duration 0\n option b o duration {it}
                 precedence a b lag {it} max_lag {it}\n pin a {it} end {it}
                 epoch {it}\n time_limit {it}\n horizon {it}\n time_step {it}"
            ))
        });
        assert_eq!(given, plain, "{word}");
    }
}

#[test]
fn a_date_is_read_exactly_in_every_form() {
    for (date, seconds) in [
        ("2027-03-01T06:00:00", "21600"),
        ("2027-03-01t06:00z", "21600"),
        ("2027-03-01 6:00:00 UTC", "21600"),
        ("2027/03/01 06:00", "21600"),
        ("2027-060T06:00:00", "21600"),
        ("2028-366T00:00:00", "57974400"),
        ("2027-03-01T08:30:00+02:30", "21600"),
        ("2027-03-01T01:00:00-0500", "21600"),
        ("2027-03-01T07:00+01", "21600"),
        ("2027-02-28T24:00:00", "0"),
        ("1 Mar 2027 00:27:25.099", "1645.099"),
        ("01-MAR-2027 00:27:25,099", "1645.099"),
        ("2027-03-01T00:00:00.000000000001Z", "1e-12"),
    ] {
        let scenario = parse(&format!("horizon \"{date}\"\n{EPOCH}"));
        assert_eq!(scenario.horizon(), Some(number(seconds)), "{date}");
    }
}

#[test]
fn a_bad_time_is_refused_with_its_cause() {
    for (word, cause) in [
        ("\"03/01/2027 06:00\"", "is ambiguous"),
        ("03/01/2027", "is ambiguous"),
        ("\"01.03.2027 06:00:00\"", "is ambiguous"),
        ("\"1-Mar-27 06:00\"", "is ambiguous"),
        ("2027-06-30T23:59:60Z", "leap seconds are not counted"),
        (
            "2027-03-01 06:00:00",
            "no time of day; a date with a space in it needs quotes",
        ),
        (
            "1 Mar 2027 06:00:00",
            "found `Mar`; a date with a space in it needs quotes",
        ),
        ("2027-02-29T00:00", "does not exist"),
        ("2027-366T00:00", "does not exist"),
        ("2027-03-01T25:00", "does not exist"),
        ("\"2027-03-01 06:00 PM\"", "is not a date such as"),
        ("2027-02-01T00:00", "is before the epoch"),
        ("27:25.1", "must have hours, minutes and seconds"),
        ("01:60:00", "must have hours, minutes and seconds"),
        ("-01:30:00", "must be zero or more, not -5400"),
        ("\"1 000 000\"", "is not a number"),
        ("5m", "has an unknown unit"),
        ("5 h", "a unit is joined to its number"),
        ("1e300d", "is out of range"),
    ] {
        let error = only_error(&format!("{EPOCH}horizon {word}"));
        assert!(
            error.starts_with("2:") && error.contains(cause),
            "{word}: {error}"
        );
    }
    assert!(only_error("horizon 2027-03-01T00:00").contains("needs an epoch with a date"));
    assert!(only_error("task a duration 2027-03-01T00:00").contains("a length of time is needed"));
    assert!(only_error("task a duration 5 min").contains("a unit is joined to its number"));
    assert!(only_error("epoch 2027-13-01T00:00\nhorizon 2027-03-01T00:00").starts_with("1:7"));
}

#[test]
fn a_dated_time_limit_is_on_the_clock() {
    let scenario = parse("time_limit 2027-03-01T01:00\n epoch 100 2027-03-01T00:00");
    assert_eq!(scenario.time_limit, Some(3700.into()));
}

#[test]
fn a_span_is_cut_at_the_epoch_and_one_that_is_over_allows_nothing() {
    let (over, begun) = (
        "2027-02-01T00:00 2027-03-01T00:00",
        "2027-02-01T00:00 2027-03-01T00:01",
    );
    let text = |span: &str| {
        format!(
            "{EPOCH}resource r capacity 1\n window r {span}\n outage r {span}
             task a duration 1\n task_window a {span}\n option a o\n option_window a o {span}"
        )
    };
    assert_eq!(parse(&text(begun)), parse(&text("0 60")));
    let scenario = parse(&text(over));
    let (resource, task) = (&(*scenario.resources)[0], &(*scenario.tasks)[0]);
    assert!(resource.windows.allow_nothing() && resource.outages.is_empty());
    assert!(task.windows.allow_nothing() && (*task.options)[0].windows.allow_nothing());
    assert_eq!(parse(&scenario.to_string()), scenario);
    let backward =
        format!("{EPOCH}resource r capacity 1\n outage r 2027-02-02T00:00 2027-02-01T00:00");
    assert!(only_error(&backward).contains("must end after it starts"));
}

#[test]
fn what_is_fixed_must_be_on_the_time_step_whichever_comes_first() {
    for fixed in [
        "task a duration 90",
        "task a duration 60\n option a o duration 90",
        "task a duration 100 min 1\n pin a 90",
        "task a duration 100 min 1\n pin a 0 end 90",
    ] {
        for text in [
            format!("time_step 1min\n{fixed}"),
            format!("{fixed}\ntime_step 1min"),
        ] {
            let error = only_error(&text);
            assert!(
                error.ends_with("90 of task `a` is not a multiple of the time step, 60"),
                "{error}"
            );
        }
    }
}

#[test]
fn a_pinned_task_is_mandatory_whatever_else_is_said() {
    let scenario =
        parse("pin a 5 option o\n task a duration 1\n task_mandatory a false\n option a o");
    assert!(scenario.task_ids().all(|task| scenario.is_mandatory(task)));
    assert!(only_error("task a duration 1\n pin a 1\n pin a 2").contains("`pin` is given twice"));
}

#[test]
fn the_clock_has_no_date_outside_the_calendar_or_without_an_epoch() {
    assert_eq!(parse("").to_date(0.0), Err(DateError::Undated));
    assert_eq!(parse(EPOCH).to_date(1e15), Err(DateError::OutOfRange));
    assert_eq!(
        parse(EPOCH).to_date(0.1 + 0.2).unwrap(),
        "2027-03-01T00:00:00.3Z"
    );
    assert_eq!(
        parse(EPOCH).to_date(-0.25).unwrap(),
        "2027-02-28T23:59:59.75Z"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_date_that_is_written_reads_back(micros in -1_000_000_000_000_000..1_000_000_000_000_000_i64) {
        let (scenario, time) = (parse("epoch 7 1999-12-31T23:59:59.999"), Decimal::from_grid(micros, 6));
        let read = crate::scenario::time::instant(&scenario.instant_text(time), scenario.date);
        prop_assert_eq!(read.unwrap().seconds, time);
    }

    #[test]
    fn multiples_are_those_of_the_integers(a in 0..5000_i64, b in 1..200_i64, shift in 0..4_u32) {
        let (number, step) = (Decimal::from_grid(a, 1), Decimal::from_grid(b, 1 + shift as i32));
        prop_assert_eq!(number.is_multiple_of(step), a * 10_i64.pow(shift) % b == 0);
    }
}
