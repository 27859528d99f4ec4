//! The clock, the limits and the components. It knows nothing of tasks or processes.
//!
//! The engine never calls out: it hands over the next event and returns. Callbacks, polling and
//! processes are loops above it, so a handler may call back in while nothing is borrowed.

mod components;
mod dispatch;
mod error;
mod event_types;
mod limits;
mod snapshot;
mod stepping;

pub(crate) use components::Components;
pub use error::EngineError;
pub use limits::Stop;
pub(crate) use limits::{MOST_COUNTED, RunLimit};
pub(crate) use stepping::Step;

use crate::event::{Buffers, ComponentId, Event, EventId, Payload, Queue, Time, Timed};
use event_types::EventTypes;
use stepping::Stepping;

#[derive(Debug)]
pub(crate) struct Engine {
    pub queue: Queue,
    pub buffers: Buffers,
    pub components: Components,
    pub types: EventTypes,
    /// The component whose handler or process is running.
    pub running: ComponentId,
    run_limit: RunLimit,
    /// The run limit, cut short by the time limit, the event limit and any request to stop.
    effective_limit: RunLimit,
    now: Time,
    executed: u64,
    time_limit: Time,
    event_limit: u64,
    stop_requested: bool,
    stepping: Stepping,
}

impl Engine {
    pub fn new(epoch: Time, time_limit: Time) -> Self {
        Self {
            queue: Queue::default(),
            buffers: Buffers::default(),
            components: Components::default(),
            types: EventTypes::default(),
            running: ComponentId::NONE,
            run_limit: RunLimit::default(),
            effective_limit: RunLimit::default(),
            now: epoch,
            executed: 0,
            time_limit,
            event_limit: u64::MAX,
            stop_requested: false,
            stepping: Stepping::default(),
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// Events delivered over the engine's life.
    pub fn executed(&self) -> u64 {
        self.executed
    }

    pub fn set_time_limit(&mut self, seconds: f64) -> Result<(), EngineError> {
        self.time_limit = self.bound("time limit", seconds)?;
        self.set_run_limit(self.run_limit);
        Ok(())
    }

    pub fn set_event_limit(&mut self, count: u64) {
        self.event_limit = count;
        self.set_run_limit(self.run_limit);
    }

    pub fn request_stop(&mut self) {
        self.stop_requested = true;
        self.set_run_limit(self.run_limit);
    }

    /// The time that is `delay` seconds from now.
    #[inline(always)]
    pub fn after(&self, delay: f64) -> Result<Time, EngineError> {
        match self.now.after_plain(delay) {
            Some(time) => Ok(time),
            None => self.after_unusual(delay),
        }
    }

    #[cold]
    fn after_unusual(&self, delay: f64) -> Result<Time, EngineError> {
        let delay = Time::new(delay).map_err(EngineError::number("delay", delay))?;
        match self.now.after(delay) {
            Some(time) => Ok(time),
            None => Err(EngineError::BeyondTime {
                delay: delay.seconds(),
            }),
        }
    }

    /// When a timeout runs out. One that passes the end of time never does.
    #[inline]
    pub fn deadline(&self, timeout: f64) -> Result<Option<Time>, EngineError> {
        let span = Time::saturating(timeout).map_err(EngineError::number("timeout", timeout))?;
        Ok(self.now.after(span).filter(|&time| time < Time::MAX))
    }

    /// Checks that a time is now or later.
    #[inline]
    pub fn at(&self, seconds: f64) -> Result<Time, EngineError> {
        self.not_past(
            "time",
            Time::new(seconds).map_err(EngineError::number("time", seconds))?,
        )
    }

    /// As `at`, for a bound that may be infinite.
    pub fn bound(&self, name: &'static str, seconds: f64) -> Result<Time, EngineError> {
        self.not_past(
            name,
            Time::saturating(seconds).map_err(EngineError::number(name, seconds))?,
        )
    }

    fn not_past(&self, name: &'static str, time: Time) -> Result<Time, EngineError> {
        if time < self.now {
            return Err(EngineError::Past {
                name,
                time: time.seconds(),
            });
        }
        Ok(time)
    }

    /// Checks the address of a user's event and makes room for it, so that pushing it cannot fail.
    /// Its payload is attached afterwards: a refused event must not release one.
    #[inline(always)]
    pub fn prepare_event(
        &mut self,
        source: ComponentId,
        target: ComponentId,
        kind: i32,
        key: i64,
    ) -> Result<Event, EngineError> {
        self.components.check(target)?;
        let event = self.new_event(source, kind, key)?;
        self.make_room()?;
        Ok(Event { target, ..event })
    }

    /// Checks the source and type of a user's event or item. No source means the running component.
    #[inline(always)]
    pub fn new_event(
        &self,
        source: ComponentId,
        kind: i32,
        key: i64,
    ) -> Result<Event, EngineError> {
        let source = match source {
            ComponentId::NONE => self.running,
            given => self.components.check(given)?,
        };
        if kind < 0 {
            return Err(EngineError::ReservedType(kind));
        }
        Ok(Event {
            kind,
            source,
            key,
            ..Event::default()
        })
    }

    /// Makes room for an event that a user asks for, which is refused while memory is still left
    /// for the library's own.
    #[inline(always)]
    pub fn make_room(&mut self) -> Result<(), EngineError> {
        match self.queue.reserve_with_headroom() {
            true => Ok(()),
            false => Err(self.out_of_memory()),
        }
    }

    /// The error for an event that there is no memory for. It frees the queue's headroom, so that
    /// the pending events can still be delivered.
    #[cold]
    pub fn out_of_memory(&mut self) -> EngineError {
        self.queue.release_headroom();
        EngineError::OutOfMemory
    }

    /// Queues an event of the library's own.
    #[inline(always)]
    pub fn schedule(&mut self, time: Time, event: Event) -> Result<EventId, EngineError> {
        if !self.queue.reserve() {
            return Err(self.out_of_memory());
        }
        Ok(self.queue.push(time, event))
    }

    /// Cancels a user's event.
    #[inline(always)]
    pub fn cancel(&mut self, id: EventId) -> Result<Event, EngineError> {
        if self.queue.get(id).is_some_and(|event| event.kind < 0) {
            return Err(EngineError::NotCancellable(id.0));
        }
        match self.queue.cancel(id) {
            Some(event) => Ok(event),
            None => Err(EngineError::NotPending(id.0)),
        }
    }

    /// Cancels a user's event and queues it anew, behind all others of its new time.
    pub fn reschedule(&mut self, id: EventId, time: Time) -> Result<EventId, EngineError> {
        self.make_room()?;
        let event = self.cancel(id)?;
        Ok(self.queue.push(time, event))
    }

    /// Cancels the users' events that `select` picks, shown in the order of delivery.
    pub fn cancel_if(&mut self, mut select: impl FnMut(&Timed<&Payload>) -> bool) -> Vec<Event> {
        let picked = self
            .queue
            .pending()
            .filter(|it| it.event.kind >= 0 && select(it));
        let ids: Vec<_> = picked.map(|it| it.id).collect();
        ids.into_iter()
            .filter_map(|id| self.queue.cancel(id))
            .collect()
    }

    /// Checks what a host with its own time loop asks for.
    pub fn check_step(&mut self, dt: f64, until: f64) -> Result<Step, EngineError> {
        let size = Time::new(dt).map_err(EngineError::number("step", dt))?;
        if self.now.after(size) == Some(self.now) {
            return Err(EngineError::StepTooSmall(dt));
        }
        let until = self.bound("goal", until)?;
        self.stepping.in_use = true;
        Ok(Step { dt: size, until })
    }

    /// Whether a stop cut the host's last step short, and `step_end` has yet to report that.
    pub fn has_stop_in_step(&self) -> bool {
        self.stepping.stopped
    }

    /// Where a host's next step ends, once the events due now have been delivered. `change` is the
    /// next time at which a load changes without an event: a step ends there as it does at an
    /// event.
    pub fn step_end(&mut self, step: Step, change: Option<Time>) -> Time {
        let last = (step.until.min(self.time_limit)).min(change.unwrap_or(Time::MAX));
        let barrier = self.queue.peek().map_or(last, |(time, _)| time.min(last));
        let stopped = std::mem::take(&mut self.stepping.stopped);
        if stopped || barrier <= self.now || self.executed >= self.event_limit {
            return self.now;
        }
        self.stepping.end(self.now, step.dt, barrier)
    }
}
