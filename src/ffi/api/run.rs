//! The ways to run an engine.

use crate::ffi::boundary::{
    arguments::{Out, count},
    c_engine::CEngine,
    callback::{Callback, cuesim_engine, cuesim_event},
    entry::{with_lock, with_state},
    isolation::Isolation,
    status::*,
};
use crate::{
    event::{ComponentId, Event, Timed},
    hint::cold_path,
    process::{ProcessId, Resumption},
    sim::{self, EngineError, Goal, Outcome, State, Stop},
};

/// Nothing is queued.
pub const CUESIM_STOP_EMPTY: i32 = 1;
/// The call did what was asked of it.
pub const CUESIM_STOP_REACHED: i32 = 2;
/// Going on would pass the time limit.
pub const CUESIM_STOP_TIME_LIMIT: i32 = 3;
/// Going on would pass the event limit.
pub const CUESIM_STOP_EVENT_LIMIT: i32 = 4;
/// `cuesim_engine_stop` was called.
pub const CUESIM_STOP_REQUESTED: i32 = 5;
/// A handler or a process has failed, or a deadlock has failed the run.
pub const CUESIM_STOP_FAILED: i32 = 6;
/// Nothing is queued, and processes are still waiting. `cuesim_process_report` names them.
pub const CUESIM_STOP_STALLED: i32 = 7;

/// How a call that runs the engine ended.
#[repr(C)]
pub struct cuesim_outcome {
    /// The clock.
    pub time: f64,
    /// Events delivered by this call.
    pub executed: i64,
    /// Events still queued.
    pub pending: i64,
    /// One of `CUESIM_STOP_*`.
    pub reason: i32,
    /// What a failing handler or process returned.
    pub code: i32,
    pub reserved: [i64; 2],
}

/// One running call: it delivers to the host's handlers, and keeps what the caller is to be told.
pub(super) struct Run<'a> {
    c_engine: &'a CEngine,
    /// What a failing handler or process returned, and the error for the caller.
    failure: Option<(i32, cuesim_status, String)>,
    /// Whether the caller is shown the event afterwards.
    keeps_event: bool,
    kept: Option<cuesim_event>,
}

impl sim::Host for Run<'_> {
    type Error = Failure;
    type Isolation = Isolation;

    #[inline(always)]
    fn isolate(&self) -> Isolation {
        self.c_engine.isolate()
    }

    #[inline(always)]
    fn state(&self) -> Fallible<std::cell::RefMut<'_, State>> {
        self.c_engine.state()
    }

    #[inline(always)]
    fn deliver(&mut self, delivery: Timed) -> Fallible<bool> {
        let (c_engine, event) = (self.c_engine, cuesim_event::from(&delivery));
        let handler = c_engine.handler_of(&delivery.event);
        let code = match handler {
            Some(Callback { function, user }) => function(c_engine.handle, &event, user),
            None => self.note_unhandled(&event)?,
        };
        if code != 0 {
            self.note_handler_failure(&event, code)?;
        }
        if self.keeps_event {
            cold_path();
            self.kept = Some(event);
            c_engine.stepped.set(delivery.event.payload);
        } else {
            c_engine.discard(delivery.event.payload)?;
        }
        Ok(code == 0)
    }

    #[inline(always)]
    fn resume(&mut self, mut delivery: Timed, process: Option<Resumption>) -> Fallible<bool> {
        if self.keeps_event {
            if let Some(Resumption::Awake(slot)) = process {
                delivery.event.key = self.c_engine.state()?.processes.id(slot).0;
            }
            self.kept = Some((&delivery).into());
        }
        let Some(process) = process else {
            return Ok(true);
        };
        match self.c_engine.resume(process)? {
            Some(failure) => self.note_process_failure(failure),
            None => Ok(true),
        }
    }

    fn note_deadlock(&mut self, report: String) {
        self.failure = Some((0, CUESIM_ERROR_DEADLOCK, report));
    }
}

impl Run<'_> {
    #[cold]
    #[inline(never)]
    fn note_unhandled(&self, event: &cuesim_event) -> Fallible<i32> {
        let (kind, target, task) = (event.r#type, ComponentId(event.target), event.task);
        let _isolation = self.c_engine.isolate();
        self.c_engine.state()?.note_unhandled(&Event {
            kind,
            target,
            task,
            ..Event::default()
        });
        Ok(0)
    }

    #[cold]
    fn note_handler_failure(&mut self, event: &cuesim_event, code: i32) -> Fallible {
        let subject =
            (self.c_engine.state()?).subject(event.r#type, ComponentId(event.target), event.task);
        let cause = format!("the handler of {subject} returned {code}");
        self.failure = Some((code, CUESIM_ERROR_HANDLER, cause));
        Ok(())
    }

    #[cold]
    fn note_process_failure(&mut self, (id, code): (ProcessId, i32)) -> Fallible<bool> {
        let state = self.c_engine.state()?;
        let subject = state.subject(0, state.engine.running, 0);
        let culprit = format!("{} of {subject}", state.processes.describe(id));
        let cause = match (code, state.processes.failure(id)) {
            (0, Some(text)) => format!("{culprit} failed with nobody waiting for it: {text}"),
            (_, Some(text)) => format!("{culprit} returned {code}: {text}"),
            (_, None) => format!("{culprit} returned {code}"),
        };
        self.failure = Some((code, CUESIM_ERROR_HANDLER, cause));
        Ok(false)
    }

    /// Runs to `goal` and writes the outcome, even when a handler fails.
    #[inline(never)]
    pub fn to(&mut self, goal: Goal, out: Out<cuesim_outcome>) -> Fallible {
        self.reach(goal, out)
    }

    /// The same, inlined for the call that a host makes at every step.
    #[inline(always)]
    fn reach(&mut self, goal: Goal, out: Out<cuesim_outcome>) -> Fallible {
        self.release_stepped()?;
        let outcome = sim::run(self, goal)?;
        if !out.is_none() {
            out.write(self.describe(outcome));
        }
        self.result()
    }

    /// Runs `work`, which computes with the host's arguments, under standard rounding.
    #[inline(always)]
    fn compute<T>(&self, work: impl FnOnce(&mut State) -> Result<T, EngineError>) -> Fallible<T> {
        let _isolation = self.c_engine.isolate();
        Ok(work(&mut *self.c_engine.state()?)?)
    }

    #[inline(always)]
    fn release_stepped(&self) -> Fallible {
        self.c_engine.discard(self.c_engine.stepped.take())
    }

    fn describe(&self, outcome: Outcome) -> cuesim_outcome {
        cuesim_outcome {
            time: outcome.time,
            executed: outcome.executed as i64,
            pending: outcome.pending as i64,
            reason: match outcome.reason {
                Stop::Empty => CUESIM_STOP_EMPTY,
                Stop::Reached => CUESIM_STOP_REACHED,
                Stop::TimeLimit => CUESIM_STOP_TIME_LIMIT,
                Stop::EventLimit => CUESIM_STOP_EVENT_LIMIT,
                Stop::Requested => CUESIM_STOP_REQUESTED,
                Stop::Failed => CUESIM_STOP_FAILED,
                Stop::Stalled => CUESIM_STOP_STALLED,
            },
            code: self.failure.as_ref().map_or(0, |(code, ..)| *code),
            reserved: [0; 2],
        }
    }

    #[inline(always)]
    fn result(&self) -> Fallible {
        match &self.failure {
            Some((_, status, cause)) => Err(Failure::new(*status, cause)),
            None => Ok(()),
        }
    }
}

/// Runs the body of a running call, which no callback of the same engine may make.
#[inline(always)]
pub(super) fn with_run(
    call: &str,
    engine: *mut cuesim_engine,
    body: impl FnOnce(&mut Run) -> Fallible,
) -> cuesim_status {
    with_lock(
        call,
        engine,
        #[inline(always)]
        |locked| {
            locked.require_outermost()?;
            let _scope = locked.engine().continuations.enter();
            body(&mut Run {
                c_engine: locked.engine(),
                failure: None,
                keeps_event: false,
                kept: None,
            })
        },
    )
}

/// Delivers events until none is left, a limit is met, or a handler stops the run. Here and in
/// the other running calls, `outcome` may be NULL, and a later call resumes with nothing lost.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_run(
    engine: *mut cuesim_engine,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run("cuesim_engine_run", engine, |run| {
        run.to(Goal::End, outcome)
    })
}

/// Delivers one event to its handler, and also returns it, for hosts that prefer a `switch` to a
/// callback. `outcome->executed` says whether there was one; if not, `event` is left as it was.
/// The payload lasts until the next call that runs or frees the engine. `event` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_step(
    engine: *mut cuesim_engine,
    event: Out<cuesim_event>,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run("cuesim_engine_step", engine, |run| {
        run.keeps_event = true;
        let result = run.to(Goal::Events(1), outcome);
        if let Some(kept) = run.kept {
            event.write(kept);
        }
        result
    })
}

/// Delivers `count` events, or fewer if the run ends first.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_run_events(
    engine: *mut cuesim_engine,
    count: i64,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run("cuesim_engine_run_events", engine, |run| {
        run.to(Goal::Events(self::count(count, "count")? as u64), outcome)
    })
}

/// Delivers events until the process has ended, or the run does.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_run_process(
    engine: *mut cuesim_engine,
    process: i64,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run("cuesim_engine_run_process", engine, |run| {
        run.c_engine.state()?.processes.find(ProcessId(process))?;
        run.to(Goal::Process(ProcessId(process)), outcome)
    })
}

/// Delivers every event up to and including `time`, then sets the clock to it. If the run is
/// stopped short, or `time` is past the time limit, the clock stays at the last event.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_advance_to(
    engine: *mut cuesim_engine,
    time: f64,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run(
        "cuesim_engine_advance_to",
        engine,
        #[inline(always)]
        |run| {
            let time = run.c_engine.state()?.engine.at(time)?;
            run.reach(Goal::Time(time), outcome)
        },
    )
}

/// As `cuesim_engine_advance_to`, for `duration` seconds from now.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_advance_by(
    engine: *mut cuesim_engine,
    duration: f64,
    outcome: Out<cuesim_outcome>,
) -> cuesim_status {
    with_run("cuesim_engine_advance_by", engine, |run| {
        let time = run.compute(|state| state.engine.after(duration))?;
        run.to(Goal::Time(time), outcome)
    })
}

/// Delivers the events due now, and says where the host's next step of `dt` should end on its way
/// to `until`, which may be infinite. The host integrates up to `end`, then advances to it.
///
/// While `dt` is unchanged, step k after the last landing ends exactly k * dt later. A step lands
/// on the next event, start of a setup, end of a teardown, `until` or time limit if that comes
/// first, or within max(1e-6 * dt, 4 ulp) after. So no load or level changes within it. `end` equals
/// the clock only when the host is done: `until` or a limit is reached, or a stop was asked for here
/// or in the last advance.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_limit_step(
    engine: *mut cuesim_engine,
    dt: f64,
    until: f64,
    end: Out<f64>,
) -> cuesim_status {
    with_run("cuesim_engine_limit_step", engine, |run| {
        let end = end.required("end")?;
        let step = run.compute(|state| state.engine.check_step(dt, until))?;
        run.release_stepped()?;
        let time = sim::limit_step(run, step)?;
        run.result()?;
        end.write(time.seconds());
        Ok(())
    })
}

/// Asks the run to stop after the current event. Between runs, it stops the next before it begins.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_stop(engine: *mut cuesim_engine) -> cuesim_status {
    with_state("cuesim_engine_stop", engine, |state| {
        state.engine.request_stop();
        Ok(())
    })
}
