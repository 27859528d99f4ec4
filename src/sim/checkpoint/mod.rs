//! Copies of a simulation: in a file, in a buffer or in memory, and a digest to compare them by.
//!
//! A restored simulation goes on exactly as the saved one would have. The stored form of each part
//! is in `snapshot`. Restoring checks what the part's own code relies on, so even a file with a
//! forged checksum is safe to load.

mod envelope;
mod error;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

use serde::Serialize;

use super::{History, Level, Log, State, Timeline, alarm::Alarms, monitors::Monitors};
use crate::{
    engine::{Engine, MOST_COUNTED},
    event::{ComponentId, Time},
    process::Processes,
    random::Streams,
    snapshot::{self, DecodeError, Snapshot},
    trace::{self, Trace},
};
use envelope::Envelope;
pub use error::CheckpointError;

type Result<T = ()> = std::result::Result<T, CheckpointError>;

/// A refusal names this many of the things that cannot be saved.
const MOST_NAMED: usize = 10;

impl State {
    /// Writes a checkpoint. The file is replaced whole or not at all.
    pub fn save(&self, path: &Path) -> Result {
        let body = self.body(Some(path))?;
        let envelope = Envelope::new(&body, &self.host_data);
        Ok(trace::write_atomically(path, |out| {
            envelope.write(out).map_err(trace::Error::writing(path))
        })?)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = envelope::read(path).map_err(trace::Error::reading(path))?;
        Self::restore(&bytes, Some(path)).map_err(|cause| CheckpointError::File {
            path: path.into(),
            cause: cause.into(),
        })
    }

    /// For a logger that has just been set, since there is none while a checkpoint is loaded.
    pub fn log_restart_warning(&mut self) {
        if let Some(warning) = self.trace.restart_warning() {
            self.log(Level::Warning, warning);
        }
    }

    /// A checkpoint as bytes. It knows a streamed trace by its absolute path only.
    pub fn pack(&self) -> Result<Vec<u8>> {
        Ok(Envelope::new(&self.body(None)?, &self.host_data).to_bytes())
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        Self::restore(bytes, None)
    }

    /// `file` is where the bytes were read from, near which a streamed trace is sought.
    fn restore(bytes: &[u8], file: Option<&Path>) -> Result<Self> {
        let unsound = CheckpointError::Unsound;
        let envelope = Envelope::open(bytes)?;
        let stored = Snapshot::decode(envelope.version, envelope.body)?;
        let (engine, processes) = restore_model(&stored.engine, &stored.processes, stored.shared)?;
        let events = &stored.engine.queue.events;
        let (margins, dropped) = (
            stored.margins.as_deref(),
            stored.dropped.unwrap_or_default(),
        );
        let history = stored.history.as_deref();
        let timeline = Timeline::restore(&stored.timeline, margins, &dropped, history, events);
        let timeline = timeline.and_then(|it| it.with_gauges(&stored.gauges.unwrap_or_default()));
        let timeline = timeline.ok_or(unsound("timeline"))?;
        let tasks = timeline.scenario().tasks.len();
        let unhandled = Some(stored.unhandled).filter(|&count| count < MOST_COUNTED);
        let state = Self {
            engine,
            timeline,
            alarms: Alarms::restore(&stored.alarms, events).ok_or(unsound("alarms"))?,
            processes,
            monitors: Monitors::default(),
            log: Log::default(),
            streams: Streams::restore(&stored.random).ok_or(unsound("random streams"))?,
            trace: Trace::restore(
                (
                    stored.trace,
                    stored.stream,
                    stored.moves,
                    stored.authors,
                    stored.tracked,
                ),
                tasks,
                file,
            )
            .ok_or(unsound("trace"))?,
            unhandled: unhandled.ok_or(unsound("counts"))?,
            host_data: envelope.host_data.into(),
        };
        (state.with_usage(stored.usage.as_ref())).ok_or(unsound("usage"))
    }

    /// What loading a checkpoint would give, but sharing the scenario and the past records.
    pub fn try_clone(&self) -> Result<Self> {
        let (engine, processes) = (self.engine.snapshot(), self.processes.snapshot());
        self.check_copyable(&engine, &processes)?;
        let (engine, processes) =
            restore_model(&engine, &processes, self.processes.shared_snapshot())?;
        let state = Self {
            engine,
            timeline: self.timeline.clone(),
            alarms: self.alarms.clone(),
            processes,
            monitors: Monitors::default(),
            log: Log::default(),
            trace: self.trace.clone(),
            streams: self.streams.clone(),
            unhandled: self.unhandled,
            host_data: Arc::clone(&self.host_data),
        };
        (state.with_usage(self.usage_snapshot().as_ref())).ok_or(CheckpointError::Unsound("usage"))
    }

    /// Becomes `past`, but keeps its own logger and the file to which it streams its trace. If that
    /// file cannot be cut back, it is rewound all the same, and later records wait in memory.
    pub fn rewind(&mut self, mut past: Self) -> Result {
        refuse(self.process_report())?;
        let trace = std::mem::take(&mut past.trace);
        past.trace = std::mem::take(&mut self.trace);
        past.log = std::mem::take(&mut self.log);
        past.processes.inherit_items_taken(&mut self.processes);
        *self = past;
        Ok(self.trace.rewind(trace)?)
    }

    /// A hash of all that decides the future, and of the number of records. It leaves out the
    /// host's data, the size of its steps and whether the trace is streamed.
    pub fn digest(&self) -> u64 {
        let mut engine = self.engine.snapshot();
        engine.stepping = snapshot::Stepping::default();
        let parts = (
            engine,
            self.timeline.snapshot(),
            self.alarms.snapshot(),
            self.processes.snapshot(),
            self.streams.snapshot(),
        );
        let counts = (self.unhandled, self.trace.len(), self.processes.len());
        // A part that is not in use adds nothing, so a digest outlasts the arrival of new parts.
        let digest = match self.timeline.margins_snapshot() {
            None => hash(&(parts, counts)),
            Some(margins) => hash(&(parts, counts, margins)),
        };
        let digest = (self.usage_snapshot()).map_or(digest, |usage| hash(&(digest, usage)));
        let digest = (self.processes.shared_snapshot()).map_or(digest, |it| hash(&(digest, it)));
        (self.timeline.gauges_snapshot()).map_or(digest, |gauges| hash(&(digest, gauges)))
    }

    /// A hash of the scenario, of where each task stands, and of the stores' levels.
    pub fn schedule_digest(&self) -> u64 {
        let (timeline, scenario) = (&self.timeline, self.timeline.scenario());
        let standing = |task| {
            let option = timeline.option(task).map(|option| option.0);
            let times = timeline.times(task).map(|times| times.map(Time::seconds));
            (timeline.phase(task) as u8, option, times)
        };
        let tasks: Vec<_> = scenario.task_ids().map(standing).collect();
        let levels = scenario
            .stores
            .ids()
            .map(|it| timeline.last_level(it).to_string());
        hash(&(scenario.to_string(), tasks, Vec::from_iter(levels)))
    }

    /// `file` is where the checkpoint goes, if it goes to one.
    fn body(&self, file: Option<&Path>) -> Result<Vec<u8>> {
        let (engine, processes) = (self.engine.snapshot(), self.processes.snapshot());
        self.check_copyable(&engine, &processes)?;
        self.trace.check_past()?;
        let (trace, stream, moves, authors, tracked) =
            (self.trace.snapshot(file)).map_err(|_| CheckpointError::Stream)?;
        let snapshot = Snapshot {
            engine,
            timeline: self.timeline.snapshot(),
            margins: self.timeline.margins_snapshot(),
            gauges: self.timeline.gauges_snapshot(),
            dropped: self.timeline.dropped_snapshot(),
            history: self.timeline.history().map(History::snapshot),
            alarms: self.alarms.snapshot(),
            processes,
            usage: self.usage_snapshot(),
            shared: self.processes.shared_snapshot(),
            random: self.streams.snapshot(),
            unhandled: self.unhandled,
            trace,
            stream,
            moves,
            authors,
            tracked,
        };
        Ok(snapshot.encode())
    }

    fn check_copyable(&self, engine: &snapshot::Engine, processes: &snapshot::Processes) -> Result {
        refuse(self.process_report())?;
        let foreign = engine.queue.events.iter().filter(|it| it.payload.is_none());
        let events = foreign.map(|event| {
            let subject = self.subject(event.kind, ComponentId(event.target), event.task);
            let (id, time) = (event.id, trace::Number(event.time));
            format!("the handed-over payload of event {id}, for {subject} at {time}")
        });
        let items = processes.queues.iter().flat_map(|(queue, items)| {
            let foreign = items.iter().filter(|item| item.event.payload.is_none());
            foreign.map(|_| format!("a handed-over payload in queue {:?}", queue.name))
        });
        refuse(events.chain(items))
    }
}

fn restore_model(
    engine: &snapshot::Engine,
    processes: &snapshot::Processes,
    shared: Option<snapshot::Shared>,
) -> Result<(Engine, Processes)> {
    let engine = Engine::restore(engine).ok_or(CheckpointError::Unsound("events"))?;
    let processes = Processes::restore(processes, &engine);
    let mut processes = processes.ok_or(CheckpointError::Unsound("pools"))?;
    if let Some(shared) = shared {
        let restored = processes.restore_shared(&shared, &engine);
        restored.ok_or(CheckpointError::Unsound("signals and containers"))?;
    }
    Ok((engine, processes))
}

impl From<DecodeError> for CheckpointError {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Malformed => Self::Unsound("encoding"),
            DecodeError::Unknown(tag) => Self::NewerSection(tag),
        }
    }
}

/// 64-bit FNV-1a of the value's encoding.
fn hash(value: &impl Serialize) -> u64 {
    const BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    let bytes = postcard::to_stdvec(value).expect("a vector takes all");
    (bytes.into_iter()).fold(BASIS, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(PRIME)
    })
}

/// Fails if there is anything that cannot be copied.
fn refuse(obstacles: impl IntoIterator<Item = String>) -> Result {
    let mut obstacles = obstacles.into_iter();
    let mut named: Vec<_> = obstacles.by_ref().take(MOST_NAMED).collect();
    match obstacles.count() {
        0 if named.is_empty() => return Ok(()),
        0 => {}
        more => named.push(format!("and {more} more")),
    }
    Err(CheckpointError::Live(named.join("; ")))
}
