//! The stored form of each part of a simulation.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Engine<'a> {
    pub now: f64,
    pub executed: u64,
    pub time_limit: f64,
    pub event_limit: u64,
    pub stop_requested: bool,
    pub stepping: Stepping,
    /// Each name, and whether the component is polled.
    #[serde(borrow)]
    pub components: Vec<(&'a str, bool)>,
    /// The event types that have names.
    pub types: Vec<(i32, &'a str)>,
    pub queue: Queue<'a>,
}

/// The steps of a host with its own time loop.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stepping {
    pub anchor: f64,
    pub dt: f64,
    pub taken: u64,
    pub landing: Option<f64>,
    pub in_use: bool,
    pub stopped: bool,
}

/// The pending events, and what decides the ids of future ones.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Queue<'a> {
    /// By slot.
    pub generations: Vec<u32>,
    /// The last is used first.
    pub free: Vec<u32>,
    /// In the order of delivery.
    #[serde(borrow)]
    pub events: Vec<Event<'a>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Event<'a> {
    pub time: f64,
    pub id: i64,
    pub kind: i32,
    pub source: i32,
    pub target: i32,
    pub task: i32,
    pub key: i64,
    /// `None` for a payload that is not the library's to copy, which is never stored.
    pub payload: Option<&'a [u8]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Timeline<'a> {
    /// The scenario that the engine was made from, and its plan.
    pub original: String,
    #[serde(borrow)]
    pub plan: Vec<Outcome<'a>>,
    /// `None` while it is the original.
    pub scenario: Option<String>,
    pub tasks: Vec<Task<'a>>,
    /// The latest exact time that has been reached, from the epoch.
    pub latest: String,
    /// By store.
    pub levels: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Outcome<'a> {
    /// The option from 0, the start and the end.
    Placed(Option<u32>, String, String),
    Deferred(&'a str),
    Infeasible(&'a str),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Task<'a> {
    /// Its phase, and the one that its end leads to, numbered as in the C API.
    pub phase: u8,
    pub ending: u8,
    pub times: [f64; 2],
    /// `None` while it is the original plan's.
    #[serde(borrow)]
    pub outcome: Option<Outcome<'a>>,
}

/// The setups and teardowns of one task. Tasks and resources count from 0.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Margins {
    pub task: u32,
    /// The id of each pending event, and its exact time.
    pub pending: Vec<(i64, String)>,
    /// The resource and the exact time of each setup that has been announced.
    pub begun: Vec<(u32, String)>,
}

/// The level of a store that is more than a sum of changes. Times are from the epoch. Amounts that are
/// marked * are 27 hundredths of their size.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Gauge {
    /// From 0.
    pub store: u32,
    /// A time, the level* then, and what the running tasks add each second*.
    pub point: [String; 3],
    /// When edges last changed it, on the clock; their time; and the sum of their changes*.
    pub instant: Option<(f64, [String; 2])>,
    /// The last measurement, and the one that the plan was last repaired for: the time, the level,
    /// and the changes of that instant that are in the level.
    pub measurements: [Option<[String; 3]>; 2],
}

/// A step in the replay of a run's changes on its original plan. Tasks and resources count from 0.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum HistoryEntry<'a> {
    /// What led to the entries after it: its time from the epoch; its cause (from 0: an end, a
    /// failure, an extension, a drop, an addition, an outage, a replan, a measurement or an amendment);
    /// the task, the resource or the store that it names; and the host's words.
    Disturbance(String, u8, u32, &'a str),
    /// A task; what became of it (from 0: it ended early, failed, or was extended, dropped, added,
    /// moved, placed, unplaced or amended); and its outcome after that.
    Outcome(u32, u8, Outcome<'a>),
    /// A task, and its follower from now on. At first that is the task with the next id.
    Link(u32, u32),
    /// A task; how many move, counting it, its follower and so on; and by how many seconds.
    Shift(u32, u32, String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Alarms {
    /// Each after the id of the event of its next ring.
    pub queued: Vec<(i64, Alarm)>,
    /// How many ids have been given out.
    pub added: i32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Alarm {
    pub id: i32,
    pub anchor: f64,
    pub period: f64,
    /// The number of the ring that is queued.
    pub ring: u64,
}

/// Pools and queues, while no process is alive.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Processes<'a> {
    pub spawned: u64,
    pub arrivals: u64,
    #[serde(borrow)]
    pub pools: Vec<Site<'a>>,
    pub queues: Vec<(Site<'a>, Vec<Item<'a>>)>,
}

/// A pool or a queue, with its statistics.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Site<'a> {
    pub name: &'a str,
    pub capacity: i64,
    pub since: f64,
    pub changed: f64,
    /// The highest level, and the number served.
    pub counts: [u64; 2],
    /// The sums of the level, the number waiting and the waits, each times 2⁻⁶⁴; then the longest
    /// wait.
    pub sums: [f64; 4],
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Item<'a> {
    pub priority: i32,
    pub arrival: u64,
    #[serde(borrow)]
    pub event: Event<'a>,
}

/// Signals and containers.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shared<'a> {
    /// Each signal's name and, if it is set, its value and when it was set.
    #[serde(borrow)]
    pub signals: Vec<(&'a str, Option<(i64, f64)>)>,
    pub containers: Vec<Container<'a>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Container<'a> {
    /// Its name, and the statistics of its waits. The capacity and the levels there are 0.
    #[serde(borrow)]
    pub site: Site<'a>,
    /// The capacity, the level, and the highest level since it was last empty.
    pub amounts: [String; 3],
    /// The lowest, the highest and the mean level.
    pub levels: [f64; 3],
}

/// Each stream is the four words of its xoshiro256++ state.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Random<'a> {
    pub seed: i64,
    pub replication: Option<u64>,
    pub default: [u64; 4],
    #[serde(borrow)]
    pub named: Vec<(&'a str, [u64; 4])>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Trace<'a> {
    pub labels: Labels<'a>,
    /// Those that are not in the stream's file.
    pub records: Vec<Record>,
    pub tallies: Tallies,
    pub switched_off: bool,
    /// Whether any record is missing.
    pub has_gaps: bool,
}

/// A set of kinds has bit k for a record of kind k.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Labels<'a> {
    /// Each text, and the kinds that are kept for it.
    pub texts: Vec<(Cow<'a, str>, u8)>,
    /// Each filter's kinds, its pattern, and whether it keeps.
    pub filters: Vec<(u8, Cow<'a, str>, bool)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub time: f64,
    pub value: f64,
    /// From 0.
    pub label: u32,
    /// From 0: a start, an end, an observation, a state or a warning.
    pub kind: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tallies {
    pub by_label: Vec<Tally>,
    pub warm_up: f64,
}

/// One label's running statistics.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The time and the value of the latest record.
    pub last: Option<(f64, f64)>,
    pub out_of_order: bool,
    pub count: u64,
    pub minimum: f64,
    pub maximum: f64,
    pub duration: f64,
    /// What values are multiplied by in the fields below.
    pub scale: f64,
    pub mean: f64,
    pub squares: f64,
    pub weighted_mean: f64,
}

/// The file to which the trace streams. Paths are the system's bytes.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Stream {
    /// Absolute.
    pub path: Vec<u8>,
    /// From the checkpoint's folder: as the host named the two, and with links resolved. `None` if
    /// the checkpoint had no file.
    pub relative: Option<[Vec<u8>; 2]>,
    /// Of what had been written: its length in bytes, its CRC-32, and its number of records.
    pub length: u64,
    pub checksum: u32,
    pub records: u64,
    pub read_only: bool,
}

/// The labels of moves, which `Labels::texts` and `Tallies::by_label` leave out. `Record::label`
/// counts labels of both sorts, in the order of first use.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Moves<'a> {
    pub journal: Journal<'a>,
    /// For each of `Labels::texts`, how many moves came before it.
    pub before_texts: Vec<u32>,
    /// By the number of the move, for those whose label has been used again.
    pub tallies: Vec<(u32, Tally)>,
}

/// Moves are numbered from 0, batch by batch, and within a batch by task. All indices are from 0.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Journal<'a> {
    /// Spans are in steps of 10^-`places` seconds.
    pub places: i16,
    /// Each task's name, and the earliest and the latest start among its moves.
    pub names: Vec<(Cow<'a, str>, [f64; 2])>,
    /// What led to the repairs, in the order of first use.
    pub causes: Vec<Cow<'a, str>>,
    pub tracks: Vec<Track>,
    pub batches: Vec<Batch>,
    /// Decides when tasks next get new tracks.
    pub excess_runs: u64,
}

/// A start and an end on the clock, or a shift of both. Each is the high and the low half of a
/// number of 128 bits.
pub(crate) type Span = [(i64, u64); 2];

/// Successive moves of one task. Each is to `base` plus the track's shifts so far.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Track {
    pub task: u32,
    pub name: u32,
    pub base: Span,
    /// The batch of its first move, and the one after that of its last.
    pub batches: [u32; 2],
}

/// The moves of one repair.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub time: f64,
    pub cause: u32,
    /// In the order of their tracks.
    pub runs: Vec<Run>,
}

/// Consecutive tracks that move by the same shift.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// The first, and the one after the last.
    pub tracks: [u32; 2],
    pub shift: Span,
}

/// Which of a trace's states the engine made, by their places.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Authors {
    pub known_from: u64,
    /// The first of each stretch, and the one past its last.
    pub engines: Vec<[u64; 2]>,
}
