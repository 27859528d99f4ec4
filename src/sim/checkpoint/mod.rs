//! Copies of a simulation: in a file, in a buffer or in memory, and a digest to compare them by.
//!
//! A restored simulation goes on exactly as the saved one would have. Each part has an image, whose
//! fields in their order are the format that docs/checkpoints.md describes. Restoring checks what
//! the part's own code relies on, so even a file with a forged checksum is safe to load.

mod envelope;
mod error;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{ALARM, Log, State, alarm::Alarms, timeline::TimelineImage};
use crate::{
    engine::{Engine, EngineImage, MOST_COUNTED},
    event::ComponentId,
    process::{Processes, ProcessesImage},
    random::Streams,
    trace::{self, Trace},
};
use envelope::Envelope;
pub use error::CheckpointError;

type Result<T = ()> = std::result::Result<T, CheckpointError>;

/// A refusal names this many of the things that cannot be saved.
const MOST_NAMED: usize = 10;

/// All but the trace and the host's data.
#[derive(Serialize, Deserialize)]
struct Image<'a> {
    #[serde(borrow)]
    engine: EngineImage<'a>,
    timeline: TimelineImage<'a>,
    alarms: Cow<'a, Alarms>,
    processes: ProcessesImage<'a>,
    streams: Cow<'a, Streams>,
    unhandled: u64,
}

impl State {
    /// Writes a checkpoint. The file is replaced whole or not at all.
    pub fn save(&self, path: &Path) -> Result {
        let body = self.body()?;
        let envelope = Envelope::new(&body, &self.host_data);
        Ok(trace::write_atomically(path, |out| {
            envelope.write(out).map_err(trace::Error::writing(path))
        })?)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = envelope::read(path).map_err(trace::Error::reading(path))?;
        Self::unpack(&bytes).map_err(|cause| CheckpointError::File {
            path: path.into(),
            cause: cause.into(),
        })
    }

    /// The bytes that `save` would write.
    pub fn pack(&self) -> Result<Vec<u8>> {
        Ok(Envelope::new(&self.body()?, &self.host_data).to_bytes())
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        let unsound = CheckpointError::Unsound;
        let envelope = Envelope::open(bytes)?;
        let Ok(((image, trace), [])) = postcard::take_from_bytes::<(Image, Trace)>(envelope.body)
        else {
            return Err(unsound("encoding"));
        };
        let (engine, processes) = restore(&image.engine, &image.processes)?;
        let events = &image.engine.queue.events;
        let timeline = image.timeline.restore(events).ok_or(unsound("timeline"))?;
        let unowned = events.iter().filter(|it| it.kind < 0 && it.task == 0);
        let rings = unowned.map(|it| (it.kind == ALARM).then_some((it.id, it.time)));
        let checks = [
            (image.alarms.ring_at(rings), "alarms"),
            (image.streams.are_sound(), "random streams"),
            (trace.is_sound(timeline.scenario().tasks.len()), "trace"),
            (image.unhandled < MOST_COUNTED, "counts"),
        ];
        if let Some((_, part)) = checks.into_iter().find(|(sound, _)| !sound) {
            return Err(unsound(part));
        }
        Ok(Self {
            engine,
            timeline,
            alarms: image.alarms.into_owned(),
            processes,
            log: Log::default(),
            trace,
            streams: image.streams.into_owned(),
            unhandled: image.unhandled,
            host_data: envelope.host_data.into(),
        })
    }

    /// What loading a checkpoint would give, but sharing the scenario and the past records.
    pub fn try_clone(&self) -> Result<Self> {
        let images = (
            EngineImage::of(&self.engine),
            ProcessesImage::of(&self.processes),
        );
        self.check_copyable(&images.0, &images.1)?;
        let (engine, processes) = restore(&images.0, &images.1)?;
        Ok(Self {
            engine,
            timeline: self.timeline.clone(),
            alarms: self.alarms.clone(),
            processes,
            log: Log::default(),
            trace: self.trace.clone(),
            streams: self.streams.clone(),
            unhandled: self.unhandled,
            host_data: Arc::clone(&self.host_data),
        })
    }

    /// Becomes `past`, but keeps its own logger and the file to which it streams its trace. If that
    /// file cannot be cut back, it is rewound all the same, and later records wait in memory.
    pub fn rewind(&mut self, mut past: Self) -> Result {
        refuse(self.process_report())?;
        let stream = self.trace.stream_path().map(Path::to_owned);
        past.log = std::mem::take(&mut self.log);
        *self = past;
        Ok(stream.map_or(Ok(()), |path| self.trace.stream_to(path))?)
    }

    /// A hash of all that decides the future, and of the number of records. It leaves out the
    /// host's data, the size of its steps and whether the trace is streamed.
    pub fn digest(&self) -> u64 {
        let mut image = self.image();
        image.engine.forget_stride();
        hash(&(image, self.trace.len(), self.processes.len()))
    }

    /// A hash of the scenario, of where each task stands, and of the stores' levels.
    pub fn schedule_digest(&self) -> u64 {
        let (timeline, scenario) = (&self.timeline, self.timeline.scenario());
        let standing = |task| {
            let option = timeline.option(task).map(|option| option.0);
            (timeline.phase(task) as u8, option, timeline.times(task))
        };
        let tasks: Vec<_> = scenario.task_ids().map(standing).collect();
        let levels = scenario
            .stores
            .ids()
            .map(|it| timeline.level(it).to_string());
        hash(&(scenario.to_string(), tasks, Vec::from_iter(levels)))
    }

    fn image(&self) -> Image<'_> {
        Image {
            engine: EngineImage::of(&self.engine),
            timeline: TimelineImage::of(&self.timeline),
            alarms: Cow::Borrowed(&self.alarms),
            processes: ProcessesImage::of(&self.processes),
            streams: Cow::Borrowed(&self.streams),
            unhandled: self.unhandled,
        }
    }

    fn body(&self) -> Result<Vec<u8>> {
        let image = self.image();
        self.check_copyable(&image.engine, &image.processes)?;
        postcard::to_stdvec(&(image, &self.trace)).map_err(|_| CheckpointError::Stream)
    }

    fn check_copyable(&self, engine: &EngineImage, processes: &ProcessesImage) -> Result {
        refuse(self.process_report())?;
        let foreign = engine.queue.events.iter().filter(|it| it.payload.is_none());
        let events = foreign.map(|event| {
            let subject = self.subject(event.kind, ComponentId(event.target), event.task);
            let (id, time) = (event.id, event.time);
            format!("the handed-over payload of event {id}, for {subject} at {time}")
        });
        let items = processes.foreign_items();
        let items = items.map(|queue| format!("a handed-over payload in queue {queue:?}"));
        refuse(events.chain(items))
    }
}

fn restore(engine: &EngineImage, processes: &ProcessesImage) -> Result<(Engine, Processes)> {
    let engine = engine.restore().ok_or(CheckpointError::Unsound("events"))?;
    let processes = processes.restore(&engine);
    Ok((engine, processes.ok_or(CheckpointError::Unsound("pools"))?))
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
