//! A trace in Chrome's trace event format, which Perfetto opens.
//!
//! The run is one process, and each lane is one of its threads. Slices on a thread must nest, so a
//! resource gets as many lanes as it has tasks at once. Timestamps are microseconds from the epoch,
//! in plain decimals. Observations are counters; states and warnings are instants.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    fmt,
    io::{self, Write},
};

use serde_json::Value;

use super::{Error, Kind, Layout, Record, record::Number};

/// Viewers count nanoseconds in 63 bits.
const LONGEST_SECONDS: f64 = 9e9;
/// From 2²² s on, a double cannot tell nanoseconds apart, and they would only show rounding.
const COARSE_FROM_SECONDS: f64 = 4_194_304.0;

/// A time or duration. It displays as microseconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nanoseconds(u64);

impl fmt::Display for Nanoseconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, part) => write!(f, "{whole}.{part:03}"),
        }
    }
}

/// One run of a task. It has no end while the task is running.
#[derive(Clone, Copy)]
struct Slice<'a> {
    name: &'a str,
    task: usize,
    start: Nanoseconds,
    end: Option<Nanoseconds>,
}

impl Slice<'_> {
    /// When its lane can take another. Perfetto may read a fraction of a microsecond one
    /// nanosecond low, which would make slices that touch there overlap.
    fn clear_at(&self) -> u64 {
        self.end
            .map_or(u64::MAX, |end| end.0 + u64::from(end.0 % 1000 != 0))
    }
}

/// Deals slices, in order of start, each to the first lane that is free.
fn deal<'a>(slices: &[Slice<'a>]) -> Vec<Vec<Slice<'a>>> {
    let mut lanes: Vec<Vec<Slice>> = Vec::new();
    let (mut busy, mut free) = (BinaryHeap::new(), BinaryHeap::new());
    for slice in slices {
        while let Some(&Reverse((clear_at, lane))) = busy.peek()
            && clear_at <= slice.start.0
        {
            busy.pop();
            free.push(Reverse(lane));
        }
        let Reverse(lane) = free.pop().unwrap_or(Reverse(lanes.len()));
        if lane == lanes.len() {
            lanes.push(Vec::new());
        }
        lanes[lane].push(*slice);
        busy.push(Reverse((slice.clear_at(), lane)));
    }
    lanes
}

pub(super) struct Timeline<'a> {
    records: Vec<Record<'a>>,
    layout: &'a Layout,
    /// The time at timestamp 0: the epoch, unless the host has recorded before it.
    origin: f64,
}

impl<'a> Timeline<'a> {
    /// `records` are in time order.
    pub(super) fn new(records: Vec<Record<'a>>, layout: &'a Layout) -> Result<Self, Error> {
        let origin = records.first().map_or(layout.epoch, Record::time);
        let origin = origin.min(layout.epoch);
        let span = records.last().map_or(0.0, |last| last.time - origin);
        if span > LONGEST_SECONDS {
            return Err(Error::TooLong(span));
        }
        Ok(Self {
            records,
            layout,
            origin,
        })
    }

    fn timestamp(&self, time: f64) -> Nanoseconds {
        let seconds = time - self.origin;
        Nanoseconds(
            if self
                .records
                .last()
                .is_some_and(|last| last.time < COARSE_FROM_SECONDS)
            {
                libm::round(seconds * 1e9) as u64
            } else {
                libm::round(seconds * 1e6) as u64 * 1000
            },
        )
    }

    /// Pairs starts with ends. An end whose start was not recorded makes a slice of no length.
    fn slices(&self) -> Vec<Slice<'a>> {
        let mut slices: Vec<Slice> = Vec::new();
        let mut running = BTreeMap::new();
        for record in &self.records {
            if !matches!(record.kind, Kind::Start | Kind::End) {
                continue;
            }
            let (task, now) = (record.value as usize, self.timestamp(record.time));
            let started = running.remove(&task);
            if let Some(slice) = started.and_then(|index| slices.get_mut::<usize>(index)) {
                slice.end = Some(now);
            }
            if record.kind == Kind::Start {
                running.insert(task, slices.len());
            } else if started.is_some() {
                continue;
            }
            slices.push(Slice {
                name: record.label,
                task,
                start: now,
                end: (record.kind == Kind::End).then_some(now),
            });
        }
        slices
    }

    /// The slices of each resource, and then those of tasks that hold none.
    fn slices_by_resource(&self) -> Vec<Vec<Slice<'a>>> {
        let no_resource = self.layout.resources.len();
        let mut groups = vec![Vec::new(); no_resource + 1];
        for slice in self.slices() {
            let held = self.layout.task_resources.get(slice.task.wrapping_sub(1));
            let mut held = held.cloned().unwrap_or_default();
            held.sort_unstable();
            held.dedup();
            if held.is_empty() {
                held.push(no_resource);
            }
            held.into_iter().for_each(|group| groups[group].push(slice));
        }
        groups
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = Some(&*self.layout.name).filter(|name| !name.is_empty());
        write!(
            out,
            "{{\"displayTimeUnit\":\"ms\",\"otherData\":{{\"origin_seconds\":{}}},\"traceEvents\":[\n\
             {{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"tid\":1,\"args\":{{\"name\":{}}}}}",
            Number(self.origin),
            Value::from(name.unwrap_or("cuesim")),
        )?;
        let mut events = Events { out, lane: 0 };
        self.write_tasks(&mut events)?;
        self.write_instants(&mut events, Kind::State, "states")?;
        self.write_instants(&mut events, Kind::Warning, "warnings")?;
        for record in self.of_kind(Kind::Observation) {
            self.write_value(&mut events, record, r#""ph":"C""#)?;
        }
        writeln!(events.out, "\n]}}")
    }

    fn write_tasks(&self, events: &mut Events) -> io::Result<()> {
        let names = self.layout.resources.iter().map(String::as_str);
        for (name, slices) in names.chain(["tasks"]).zip(self.slices_by_resource()) {
            for (index, lane) in deal(&slices).iter().enumerate() {
                match index {
                    0 => events.open_lane(name)?,
                    _ => events.open_lane(&format!("{name} ({})", index + 1))?,
                }
                lane.iter().try_for_each(|slice| events.slice(slice))?;
            }
        }
        Ok(())
    }

    fn write_instants(&self, events: &mut Events, kind: Kind, lane: &str) -> io::Result<()> {
        for (index, record) in self.of_kind(kind).enumerate() {
            if index == 0 {
                events.open_lane(lane)?;
            }
            self.write_value(events, record, r#""ph":"i","s":"t""#)?;
        }
        Ok(())
    }

    fn write_value(&self, events: &mut Events, record: &Record, phase: &str) -> io::Result<()> {
        let (kind, value) = (record.kind, Number(record.value));
        let time = self.timestamp(record.time);
        events.event(
            record.label,
            format_args!(r#""cat":"{kind}",{phase},"ts":{time},"args":{{"value":{value}}}"#),
        )
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Record<'a>> {
        self.records
            .iter()
            .filter(move |record| record.kind == kind)
    }
}

/// Appends events to the array, on the lane that was opened last.
struct Events<'a> {
    out: &'a mut dyn Write,
    lane: usize,
}

impl Events<'_> {
    fn event(&mut self, name: &str, fields: fmt::Arguments) -> io::Result<()> {
        self.out.write_all(b",\n{\"name\":")?;
        serde_json::to_writer(&mut self.out, name)?;
        write!(
            self.out,
            r#","pid":1,"tid":{},{fields}}}"#,
            self.lane.max(1)
        )
    }

    fn open_lane(&mut self, name: &str) -> io::Result<()> {
        self.lane += 1;
        let (name, lane) = (Value::from(name), self.lane);
        let fields = format_args!(r#""ph":"M","args":{{"name":{name}}}"#);
        self.event("thread_name", fields)?;
        let fields = format_args!(r#""ph":"M","args":{{"sort_index":{lane}}}"#);
        self.event("thread_sort_index", fields)
    }

    /// A task that is still running has a beginning alone, which viewers draw as unfinished.
    fn slice(&mut self, slice: &Slice) -> io::Result<()> {
        let (start, task) = (slice.start, slice.task);
        let phase = match slice.end {
            Some(end) => format!(r#""ph":"X","dur":{}"#, Nanoseconds(end.0 - start.0)),
            None => r#""ph":"B""#.to_owned(),
        };
        self.event(
            slice.name,
            format_args!(r#""cat":"task",{phase},"ts":{start},"args":{{"task":{task}}}"#),
        )
    }
}
