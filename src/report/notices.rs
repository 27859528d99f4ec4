//! Warnings and changes, for the page to mark and to list.
//!
//! A change is a state that the engine recorded; the host's states are series, whatever their
//! labels and values. The engine's wording shows where the times in a label are. It also stands in
//! for who made a record in a checkpoint of release 0.1.0, which did not keep that.

use serde::Serialize;

use super::since_epoch;
use crate::{
    scenario::Scenario,
    trace::{Kind, Record},
};

/// Later notices of a kind are only counted.
const MOST: usize = 10_000;

/// What the value of one of the engine's records is the id of. Its name begins the label.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Task,
    Resource,
    Store,
    /// The label has no name, and the value is a count.
    Plan,
}

/// How the engine's labels go on after the name, up to any cause. `@` is a time on the clock, and
/// `*` is any text.
const WORDINGS: [(Kind, Subject, &str); 18] = [
    (Kind::State, Subject::Task, " moved to run from @ to @"),
    (Kind::State, Subject::Task, " placed to run from @ to @"),
    (Kind::State, Subject::Task, " extended to @"),
    (Kind::State, Subject::Task, " ended early"),
    (Kind::State, Subject::Task, " failed"),
    (Kind::State, Subject::Task, " fails at @"),
    (Kind::State, Subject::Task, " dropped by the host"),
    (Kind::State, Subject::Task, " added"),
    (Kind::State, Subject::Resource, " is out from @ to @"),
    (Kind::State, Subject::Resource, " is out from @ on"),
    (Kind::State, Subject::Plan, "replanned"),
    (Kind::State, Subject::Plan, "amended"),
    (Kind::Warning, Subject::Task, " dropped"),
    (Kind::Warning, Subject::Task, " deferred"),
    (Kind::Warning, Subject::Task, " overruns *"),
    (Kind::Warning, Subject::Store, " is outside *"),
    (
        Kind::Warning,
        Subject::Store,
        " goes to * at @, outside * from @ on",
    ),
    (Kind::Warning, Subject::Store, " goes to * at @, outside *"),
];

#[derive(Serialize)]
pub(super) struct Notices<'a> {
    first: Vec<Notice<'a>>,
    count: usize,
}

#[derive(Serialize)]
pub(super) struct Notice<'a> {
    time: f64,
    /// The name that the label begins with, if the engine made it.
    subject: &'a str,
    /// The rest of the label.
    parts: Vec<Part<'a>>,
    /// The index of the subject, if that is a task.
    task: Option<usize>,
    /// Unless it is only the subject's id.
    value: Option<f64>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Part<'a> {
    Text(&'a str),
    /// From the epoch, so that the page can write it as it does every other time.
    Time(f64),
}

impl<'a> Notices<'a> {
    pub fn of(mut records: impl Iterator<Item = Record<'a>>, scenario: &Scenario) -> Self {
        let first = records.by_ref().take(MOST).map(|record| {
            Notice::from_engine(record, scenario).unwrap_or_else(|| Notice {
                time: since_epoch(scenario, record.time()),
                subject: "",
                parts: vec![Part::Text(record.label())],
                task: None,
                value: Some(record.value()),
            })
        });
        let first: Vec<_> = first.collect();
        let count = first.len() + records.count();
        Self { first, count }
    }

    /// Adds each measurement that led to one of these changes or to a warning, before what it led to.
    /// The trace has it only as an observation, like the many under which the plan held.
    pub fn with_measurements(mut self, warnings: &Self, scenario: &Scenario) -> Self {
        let effects = self.first.iter().chain(&warnings.first);
        let mut measurements = Vec::from_iter(effects.filter_map(|it| it.measurement(scenario)));
        measurements.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.subject.cmp(b.subject)));
        measurements
            .dedup_by(|a, b| (a.time, a.subject, &a.parts) == (b.time, b.subject, &b.parts));
        self.count += measurements.len();
        self.first.splice(..0, measurements);
        self.first.sort_by(|a, b| a.time.total_cmp(&b.time));
        self
    }
}

impl<'a> Notice<'a> {
    /// The measured level that the engine gives as its cause, if it does.
    fn measurement(&self, scenario: &Scenario) -> Option<Self> {
        let Some(&Part::Text(cause)) = self.parts.last().filter(|_| !self.subject.is_empty())
        else {
            return None;
        };
        let cause = cause.strip_prefix(": ")?;
        let (store, rest) = cause.split_at(cause.find(" was measured at ")?);
        scenario.find_store(store)?;
        Some(Self {
            time: self.time,
            subject: store,
            // A dropped task's own reason follows a semicolon.
            parts: vec![Part::Text(rest.split("; ").next()?)],
            task: None,
            value: None,
        })
    }

    /// `None` if the record is the host's.
    pub fn from_engine(record: Record<'a>, scenario: &Scenario) -> Option<Self> {
        let (label, value) = (record.label(), record.value());
        let mut wordings = WORDINGS.iter().filter(|it| it.0 == record.kind());
        wordings.find_map(|&(_, subject, wording)| {
            let index = || (value >= 1.0 && value.fract() == 0.0).then(|| value as usize - 1);
            let name = match subject {
                Subject::Task => &*scenario.tasks.get(index()?)?.name,
                Subject::Resource => &*scenario.resources.get(index()?)?.name,
                Subject::Store => &*scenario.stores.get(index()?)?.name,
                Subject::Plan => "",
            };
            Some(Self {
                parts: parts(label.strip_prefix(name)?, wording, scenario)?,
                time: since_epoch(scenario, record.time()),
                subject: &label[..name.len()],
                task: (subject == Subject::Task).then(index).flatten(),
                value: (subject == Subject::Plan).then_some(value),
            })
        })
    }
}

/// `text` with its times picked out, if it follows `wording` and then ends or gives a cause.
fn parts<'a>(text: &'a str, wording: &str, scenario: &Scenario) -> Option<Vec<Part<'a>>> {
    let (phrase, cause) = text.split_at(text.find(": ").unwrap_or(text.len()));
    let mut literals = wording.split(['@', '*']);
    let first = literals.next()?;
    let mut rest = phrase.strip_prefix(first)?;
    let mut parts = vec![Part::Text(&phrase[..first.len()])];
    for (blank, literal) in wording.matches(['@', '*']).zip(literals) {
        let length = match literal {
            "" => rest.len(),
            _ => rest.find(literal)?,
        };
        let (filling, after) = rest.split_at(length);
        parts.push(match blank {
            "@" => Part::Time(since_epoch(scenario, time(filling)?)),
            _ => Part::Text(filling),
        });
        parts.push(Part::Text(&after[..literal.len()]));
        rest = &after[literal.len()..];
    }
    parts.push(Part::Text(cause));
    parts.retain(|part| *part != Part::Text(""));
    rest.is_empty().then_some(parts)
}

fn time(text: &str) -> Option<f64> {
    let is_number = text.starts_with(|it: char| it.is_ascii_digit());
    let time: f64 = text.parse().ok().filter(|_| is_number)?;
    time.is_finite().then_some(time)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::Trace;

    fn changes(label: &str, value: f64) -> Option<String> {
        let scenario = Scenario::parse("epoch 100\ntask a duration 1\ntask b duration 1").unwrap();
        let mut trace = Trace::default();
        trace.record(100.0, Kind::State, label, value).unwrap();
        let notice = Notice::from_engine(trace.records().next().unwrap(), &scenario)?;
        Some(serde_json::to_string(&notice.parts).unwrap())
    }

    #[test]
    fn times_in_a_change_count_from_the_epoch_and_its_cause_is_left_alone() {
        assert_eq!(
            changes("b moved to run from 100.1 to 107: at 105: late", 2.0).unwrap(),
            r#"[" moved to run from ",0.1," to ",7.0,": at 105: late"]"#
        );
    }

    #[test]
    fn a_time_is_picked_out_from_among_other_numbers() {
        let scenario = Scenario::parse("epoch 100").unwrap();
        let (.., wording) = WORDINGS.iter().rfind(|it| it.1 == Subject::Store).unwrap();
        let text = " goes to -3 at 104, outside 0 to 5: a failed";
        let parts = parts(text, wording, &scenario).unwrap();
        assert_eq!(
            parts[1..4],
            [Part::Text("-3"), Part::Text(" at "), Part::Time(4.0)]
        );
    }

    #[test]
    fn a_state_that_only_resembles_a_change_is_the_hosts() {
        for (label, value) in [
            ("b failed", 1.0),
            ("b failed", 2.5),
            ("b failed", 3.0),
            ("b failed twice", 2.0),
            ("b extended to inf", 2.0),
            ("b heater", 2.0),
            ("replanned passes", 0.0),
        ] {
            assert_eq!(changes(label, value), None, "{label} {value}");
        }
    }
}
