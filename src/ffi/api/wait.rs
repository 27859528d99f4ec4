//! The waits of a process, all of which go through [`Blocking::wait`].

use std::{cell::RefMut, ffi::c_void, ptr};

use smallvec::{SmallVec, smallvec};

use super::{
    event::{CUESIM_TASK_END, CUESIM_TASK_START},
    sleep,
};
use crate::ffi::boundary::{
    arguments::{Out, array, count, required, write_out},
    c_engine::CEngine,
    callback::{cuesim_engine, cuesim_event},
    depth::CallScope,
    entry::{with_lock, with_state},
    fiber::Progress,
    status::*,
};
use crate::{
    event::{ComponentId, Time, Timed},
    process::{
        Begun, Condition, ContainerId, Pattern, PoolId, ProcessId, ProcessSlot, QueueId, SignalId,
        Test, Transfer, WaitMode, WaitResult,
    },
    sim::State,
};

/// As a timeout, a time limit, a maximum lag or the end of a span: none. Anything larger means the
/// same, such as infinity or Fortran's `huge`.
pub const CUESIM_FOREVER: f64 = 1e300;
/// In place of a type, matches every user's event.
pub const CUESIM_ANY_TYPE: i32 = -100;

/// `delay` has passed.
pub const CUESIM_FOR_DELAY: i32 = 1;
/// Nothing else is due at the present time.
pub const CUESIM_FOR_INSTANT_END: i32 = 2;
/// An event of `type` has come from `source`, as in `cuesim_receive`.
pub const CUESIM_FOR_EVENT: i32 = 3;
/// The same, with this `key`.
pub const CUESIM_FOR_KEYED_EVENT: i32 = 4;
/// Process `id` has ended.
pub const CUESIM_FOR_PROCESS: i32 = 5;
/// Task `id` has started, now or before.
pub const CUESIM_FOR_TASK_START: i32 = 6;
/// Task `id` has ended, now or before.
pub const CUESIM_FOR_TASK_END: i32 = 7;
/// `units` of pool `id` are granted, with `priority` and `preempt` as in `cuesim_pool_acquire`.
pub const CUESIM_FOR_UNITS: i32 = 8;
/// An item of queue `id` is taken, with `priority` as in `cuesim_queue_take`.
pub const CUESIM_FOR_ITEM: i32 = 9;
/// The same, for an item with this `key`.
pub const CUESIM_FOR_KEYED_ITEM: i32 = 10;
/// The same, for an item that the wait's `cuesim_test` accepts.
pub const CUESIM_FOR_FILTERED_ITEM: i32 = 11;
/// Signal `id` is broadcast, or is set. The value is the key of what the condition receives.
pub const CUESIM_FOR_SIGNAL: i32 = 12;
/// The wait's `cuesim_test` is true, now or after a broadcast of signal `id`.
pub const CUESIM_FOR_PREDICATE: i32 = 13;
/// An amount is got from container `id`, with `priority`. The amount goes in `delay`.
pub const CUESIM_FOR_AMOUNT: i32 = 14;
/// The same for an amount that is put. Its room is reserved until the whole wait is met.
pub const CUESIM_FOR_PUT_AMOUNT: i32 = 15;

/// Decides the condition at `place` of a wait, which counts from 1: it returns 1 for true, and 0
/// for false. As a predicate, it has no `item`, and may call into the engine but not wait. As a
/// filter, it is shown an `item`, and may not call into the engine.
pub type cuesim_test = Option<
    extern "C" fn(
        engine: *mut cuesim_engine,
        place: i32,
        item: *const cuesim_event,
        user: *mut c_void,
    ) -> i32,
>;

const MOST_CONDITIONS: usize = 1 << 20;

/// One thing to wait for. Each kind reads only the fields that it names.
#[repr(C)]
pub struct cuesim_condition {
    /// One of `CUESIM_FOR_*`.
    pub kind: i32,
    pub r#type: i32,
    pub source: i32,
    pub priority: i32,
    pub id: i64,
    pub key: i64,
    pub units: i64,
    pub delay: f64,
    pub preempt: i32,
    /// Must be zero.
    pub reserved: i32,
}

impl cuesim_condition {
    fn read(&self, state: &State, has_test: bool) -> Fallible<Condition> {
        let &Self {
            id,
            units,
            priority,
            ..
        } = self;
        let small_id = || {
            i32::try_from(id)
                .map_err(|_| Failure::argument(format_args!("nothing has the id {id}")))
        };
        let amount = |transfer| -> Fallible<_> {
            let of = (ContainerId(small_id()?), transfer);
            Ok(state.processes.amount_condition(of, self.delay, priority)?)
        };
        Ok(match self.kind {
            _ if self.reserved != 0 => return Err(Failure::argument("`reserved` is not zero")),
            CUESIM_FOR_DELAY => Condition::Time(state.engine.after(self.delay)?),
            CUESIM_FOR_INSTANT_END => Condition::EndOfInstant,
            CUESIM_FOR_EVENT => event(self.r#type, self.source, None),
            CUESIM_FOR_KEYED_EVENT => event(self.r#type, self.source, Some(self.key)),
            CUESIM_FOR_PROCESS => Condition::Process(ProcessId(id)),
            CUESIM_FOR_TASK_START => state.task_condition(CUESIM_TASK_START, id)?,
            CUESIM_FOR_TASK_END => state.task_condition(CUESIM_TASK_END, id)?,
            CUESIM_FOR_UNITS => Condition::Units {
                pool: PoolId(small_id()?),
                units,
                priority,
                preempt: self.preempt != 0,
            },
            CUESIM_FOR_ITEM => Condition::Item {
                queue: QueueId(small_id()?),
                priority,
            },
            CUESIM_FOR_FILTERED_ITEM | CUESIM_FOR_PREDICATE if !has_test => {
                let cause = "it needs a test: use cuesim_wait_any_with or cuesim_wait_all_with";
                return Err(Failure::argument(cause));
            }
            CUESIM_FOR_KEYED_ITEM | CUESIM_FOR_FILTERED_ITEM => {
                let key = (self.kind == CUESIM_FOR_KEYED_ITEM).then_some(self.key);
                selected(small_id()?, key, priority)
            }
            CUESIM_FOR_SIGNAL => Condition::Signal(SignalId(small_id()?)),
            CUESIM_FOR_PREDICATE => predicate(small_id()?),
            CUESIM_FOR_AMOUNT => amount(Transfer::Get)?,
            CUESIM_FOR_PUT_AMOUNT => amount(Transfer::Put)?,
            kind => {
                return Err(Failure::argument(format_args!(
                    "{kind} is not one of CUESIM_FOR_*"
                )));
            }
        })
    }
}

fn event(kind: i32, source: i32, key: Option<i64>) -> Condition {
    Condition::Event(Pattern {
        kind: (kind != CUESIM_ANY_TYPE).then_some(kind),
        source: (source != 0).then_some(ComponentId(source)),
        key,
    })
}

/// An item with this key or, without one, an item that the wait's test accepts.
pub(super) fn selected(queue: i32, key: Option<i64>, priority: i32) -> Condition {
    Condition::Selected {
        queue: QueueId(queue),
        priority,
        key: key.unwrap_or_default(),
        keyed: key.is_some(),
        filtered: key.is_none(),
    }
}

pub(super) fn predicate(signal: i32) -> Condition {
    Condition::Predicate {
        signal: SignalId(signal),
        holds: false,
    }
}

/// A call that may block. It holds the state until it does.
pub(super) struct Blocking<'a> {
    pub c_engine: &'a CEngine,
    pub state: RefMut<'a, State>,
}

/// How a wait ended. `None` if a stackless process is still in it.
pub(super) type Ending = Option<WaitResult>;

impl Blocking<'_> {
    #[inline(always)]
    pub fn check(&self, conditions: &[Condition]) -> Fallible<ProcessSlot> {
        let slot = self.state.processes.check(&self.state.engine, conditions)?;
        self.c_engine.continuations.check_wait()?;
        Ok(slot)
    }

    /// The conditions are dropped before any switch, since an abandoned stack frees nothing.
    #[inline(always)]
    pub fn wait(
        mut self,
        slot: ProcessSlot,
        (conditions, mode): (impl AsRef<[Condition]>, WaitMode),
        deadline: Option<Time>,
        message: Option<Timed>,
    ) -> Fallible<Ending> {
        let State {
            engine, processes, ..
        } = &mut *self.state;
        let begun = processes.begin(engine, slot, (conditions.as_ref(), mode), deadline, message);
        drop(conditions);
        self.conclude(slot, begun)
    }

    /// The host's test, in the form that `process` calls.
    pub fn test(&self, test: cuesim_test, user: *mut c_void) -> Fallible<Test> {
        let (test, engine) = (required(test, "test")?, self.c_engine.handle);
        Ok(Test::new(move |clause, item| {
            let (item, _scope) = (item.map(cuesim_event::from), CallScope::enter());
            let item = item.as_ref().map_or(ptr::null(), ptr::from_ref);
            test(engine, clause as i32 + 1, item, user) != 0
        }))
    }

    /// Checks and begins a wait that may have filters and predicates. The predicates are tested
    /// first, with the state let go of.
    fn wait_with(
        mut self,
        (mut conditions, mode): (SmallVec<[Condition; 8]>, WaitMode),
        test: Option<Test>,
        timeout: f64,
    ) -> Fallible<Ending> {
        let (deadline, slot) = (
            self.state.engine.deadline(timeout)?,
            self.check(&conditions)?,
        );
        let Some(test) = test else {
            return self.wait(slot, (conditions, mode), deadline, None);
        };
        drop(self.state);
        for (clause, condition) in (0..).zip(&mut conditions) {
            if let Condition::Predicate { holds, .. } = condition {
                *holds = test.holds(clause);
            }
        }
        self.state = self.c_engine.state()?;
        let State {
            engine, processes, ..
        } = &mut *self.state;
        let begun = processes.begin_with(engine, slot, (&conditions, mode), deadline, test);
        drop(conditions);
        self.conclude(slot, begun)
    }

    #[inline(always)]
    fn conclude(self, slot: ProcessSlot, begun: Begun) -> Fallible<Ending> {
        match begun {
            Begun::Over(wait) => {
                drop(self.state);
                self.c_engine.collect(wait).map(Some)
            }
            Begun::Waiting(_) => self.suspend(slot, Progress::Waiting),
            Begun::Abandoned => self.suspend(slot, Progress::Abandoned),
        }
    }

    #[inline(always)]
    pub fn sleep(mut self, delay: f64) -> Fallible<Ending> {
        let (until, slot) = (self.state.engine.after(delay)?, self.check(&[])?);
        let State {
            engine, processes, ..
        } = &mut *self.state;
        if !processes.try_sleep(engine, slot, until)? {
            return self.wait(slot, ([], WaitMode::Any), Some(until), None);
        }
        self.suspend(slot, Progress::Waiting)
    }

    #[inline(always)]
    fn suspend(self, slot: ProcessSlot, progress: Progress) -> Fallible<Ending> {
        let Self { c_engine, state } = self;
        match c_engine.continuations.suspend(state, slot, progress) {
            Some(Some(wait)) => c_engine.collect(wait).map(Some),
            Some(None) => Ok(Some(WaitResult::Met(0))),
            None => Ok(None),
        }
    }

    /// Waits for one thing, and shows what it received.
    #[inline(never)]
    pub fn until(
        self,
        condition: Condition,
        timeout: f64,
        received: Out<cuesim_event>,
    ) -> Fallible<Ending> {
        let deadline = self.state.engine.deadline(timeout)?;
        self.until_deadline(condition, deadline, received)
    }

    #[inline(always)]
    pub fn until_deadline(
        self,
        condition: Condition,
        deadline: Option<Time>,
        received: Out<cuesim_event>,
    ) -> Fallible<Ending> {
        let (c_engine, slot) = (self.c_engine, self.check(&[condition])?);
        let ending = self.wait(slot, ([condition], WaitMode::Any), deadline, None)?;
        if received.is_none() {
            return Ok(ending);
        }
        show_received(c_engine, ending, |message| received.write(message.into()))
    }

    /// As `until`, for a condition that may need a test. `show` is given what it received.
    pub fn until_with(
        self,
        (condition, test): (Condition, Option<Test>),
        timeout: f64,
        show: impl FnOnce(&Timed),
    ) -> Fallible<Ending> {
        let c_engine = self.c_engine;
        let ending = self.wait_with((smallvec![condition], WaitMode::Any), test, timeout)?;
        show_received(c_engine, ending, show)
    }

    /// # Safety
    /// `conditions` is NULL, or points to `length` of them.
    unsafe fn several(
        self,
        conditions: *const cuesim_condition,
        length: i64,
        (mode, test): (WaitMode, Option<Test>),
        timeout: f64,
    ) -> Fallible<Ending> {
        let (length, fewest) = (count(length, "count")?, usize::from(mode == WaitMode::Any));
        if !(fewest..=MOST_CONDITIONS).contains(&length) {
            let cause = format!("the count {length} is not from {fewest} to {MOST_CONDITIONS}");
            return Err(Failure::argument(cause));
        }
        // SAFETY: as the caller says.
        let given = unsafe { array(conditions, length, "conditions") }?;
        let conditions: SmallVec<[_; 8]> = (1..)
            .zip(given)
            .map(|(place, it)| {
                it.read(&self.state, test.is_some())
                    .map_err(|cause| cause.within(format_args!("condition {place}")))
            })
            .collect::<Fallible<_>>()?;
        self.wait_with((conditions, mode), test, timeout)
    }
}

/// If a wait for one thing was met, shows the message that it received.
#[inline(always)]
fn show_received(
    c_engine: &CEngine,
    ending: Ending,
    show: impl FnOnce(&Timed),
) -> Fallible<Ending> {
    if matches!(ending, Some(WaitResult::Met(_)))
        && let Some(message) = c_engine.state()?.processes.inbox().get(0)
    {
        show(message);
    }
    Ok(ending)
}

/// If a wait for any was met, gives the place of its condition.
fn show_place(ending: Ending, which: Out<i32>) -> Ending {
    if let Some(WaitResult::Met(place)) = ending {
        which.write(place as i32 + 1);
    }
    ending
}

/// Runs the body of an entry point that may block, and gives the status of its wait.
#[inline(always)]
pub(super) fn with_wait(
    call: &str,
    engine: *mut cuesim_engine,
    body: impl FnOnce(Blocking) -> Fallible<Ending>,
) -> cuesim_status {
    let mut ended = CUESIM_OK;
    let status = with_lock(
        call,
        engine,
        #[inline(always)]
        |locked| {
            let c_engine = locked.engine();
            let _isolation = c_engine.isolate();
            match body(Blocking {
                c_engine,
                state: c_engine.state()?,
            })? {
                Some(WaitResult::Met(_)) => {}
                Some(result) => ended = explain(result),
                None => ended = CUESIM_SUSPENDED,
            }
            Ok(())
        },
    );
    status | ended
}

/// The status for a wait's result. Any but success also becomes the last error, from a fixed text.
#[cold]
#[inline(never)]
fn explain(result: WaitResult) -> cuesim_status {
    let (status, message) = match result {
        WaitResult::Met(_) => return CUESIM_OK,
        WaitResult::TimedOut => (CUESIM_TIMED_OUT, c"the wait timed out"),
        WaitResult::Interrupted(_) => (CUESIM_INTERRUPTED, c"the wait was interrupted"),
        WaitResult::Preempted(_) => (
            CUESIM_PREEMPTED,
            c"the process lost its units to pre-emption",
        ),
        WaitResult::Cancelled => (CUESIM_CANCELLED, c"the process is being ended"),
        WaitResult::Failed(_) => (CUESIM_PROCESS_FAILED, c"the awaited process has failed"),
    };
    note_ending(message);
    status
}

/// Suspends the running process for `delay` seconds.
///
/// Every wait gives `CUESIM_OK`, or how else it ended: `CUESIM_TIMED_OUT`, `CUESIM_INTERRUPTED`,
/// `CUESIM_PREEMPTED` or `CUESIM_CANCELLED`. In those cases it is withdrawn whole, and takes nothing
/// later. Outside a process it gives `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_sleep(engine: *mut cuesim_engine, delay: f64) -> cuesim_status {
    sleep::sleep(engine, delay)
}

/// Waits until nothing else is due at the present time, events that others add meanwhile included.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_yield(engine: *mut cuesim_engine) -> cuesim_status {
    with_wait("cuesim_yield", engine, |call| {
        call.until(Condition::EndOfInstant, CUESIM_FOREVER, Out::NONE)
    })
}

/// Waits for an event that is addressed to the process's component. `type` may be
/// `CUESIM_ANY_TYPE`, and `source` 0 for any. An event goes to the longest-waiting wait that it
/// matches, or else to the component's handler: none is kept for a later wait. The payload lasts
/// until the process's next wait or its return. `event` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_receive(
    engine: *mut cuesim_engine,
    r#type: i32,
    source: i32,
    timeout: f64,
    event: Out<cuesim_event>,
) -> cuesim_status {
    with_wait("cuesim_receive", engine, |call| {
        call.until(self::event(r#type, source, None), timeout, event)
    })
}

/// As `cuesim_receive`, for an event with this key.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_receive_keyed(
    engine: *mut cuesim_engine,
    r#type: i32,
    source: i32,
    key: i64,
    timeout: f64,
    event: Out<cuesim_event>,
) -> cuesim_status {
    with_wait("cuesim_receive_keyed", engine, |call| {
        call.until(self::event(r#type, source, Some(key)), timeout, event)
    })
}

/// Waits until another process has ended. If it has failed by `cuesim_process_fail`, this and any
/// other wait for its end gives `CUESIM_PROCESS_FAILED`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_join(
    engine: *mut cuesim_engine,
    process: i64,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_process_join", engine, |call| {
        call.until(Condition::Process(ProcessId(process)), timeout, Out::NONE)
    })
}

/// Waits for the first of `count` conditions to be met, and withdraws the others. Of those that hold
/// already, the first listed wins. `which`, which may be NULL, gets its place, from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_wait_any(
    engine: *mut cuesim_engine,
    conditions: *const cuesim_condition,
    count: i64,
    timeout: f64,
    which: Out<i32>,
) -> cuesim_status {
    with_wait("cuesim_wait_any", engine, |call| {
        // SAFETY: the host passes `count` conditions.
        let ending = unsafe { call.several(conditions, count, (WaitMode::Any, None), timeout) }?;
        Ok(show_place(ending, which))
    })
}

/// Waits until each of `count` conditions has been met. If it ends otherwise, the units, items
/// and amounts that it had gathered go back; `cuesim_wait_received` still shows its events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_wait_all(
    engine: *mut cuesim_engine,
    conditions: *const cuesim_condition,
    count: i64,
    timeout: f64,
) -> cuesim_status {
    // SAFETY: the host passes `count` conditions.
    with_wait("cuesim_wait_all", engine, |call| unsafe {
        call.several(conditions, count, (WaitMode::All, None), timeout)
    })
}

/// As `cuesim_wait_any`, with a `test` that decides each `CUESIM_FOR_PREDICATE` and
/// `CUESIM_FOR_FILTERED_ITEM`. `user` must last until the wait ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_wait_any_with(
    engine: *mut cuesim_engine,
    conditions: *const cuesim_condition,
    count: i64,
    test: cuesim_test,
    user: *mut c_void,
    timeout: f64,
    which: Out<i32>,
) -> cuesim_status {
    with_wait("cuesim_wait_any_with", engine, |call| {
        let how = (WaitMode::Any, Some(call.test(test, user)?));
        // SAFETY: the host passes `count` conditions.
        let ending = unsafe { call.several(conditions, count, how, timeout) }?;
        Ok(show_place(ending, which))
    })
}

/// As `cuesim_wait_all`, with a `test` as in `cuesim_wait_any_with`. A predicate that has been true
/// once stays met.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_wait_all_with(
    engine: *mut cuesim_engine,
    conditions: *const cuesim_condition,
    count: i64,
    test: cuesim_test,
    user: *mut c_void,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_wait_all_with", engine, |call| {
        let how = (WaitMode::All, Some(call.test(test, user)?));
        // SAFETY: the host passes `count` conditions.
        unsafe { call.several(conditions, count, how, timeout) }
    })
}

/// The event or item that a condition of the last wait received. Its place counts from 1. If it
/// received none, this gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_wait_received(
    engine: *mut cuesim_engine,
    place: i32,
    out: Out<cuesim_event>,
) -> cuesim_status {
    with_state("cuesim_wait_received", engine, |state| {
        write_out(out, || {
            match state.processes.inbox().get((place as u32).wrapping_sub(1)) {
                Some(message) => Ok((&*message).into()),
                None => {
                    let cause = format!("condition {place} of the last wait received nothing");
                    Err(Failure::new(CUESIM_ERROR_NOT_FOUND, cause))
                }
            }
        })
    })
}

/// How a wait ended.
#[repr(C)]
pub struct cuesim_wakeup {
    pub status: cuesim_status,
    /// With `CUESIM_OK`, the place of the condition that completed the wait, from 1.
    pub which: i32,
    /// With `CUESIM_INTERRUPTED`, the interrupter's code. With `CUESIM_PREEMPTED`, the pool.
    /// With `CUESIM_PROCESS_FAILED`, the process.
    pub code: i64,
    pub reserved: [i64; 2],
}

/// How the running process's last wait ended.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_wait_result(
    engine: *mut cuesim_engine,
    out: Out<cuesim_wakeup>,
) -> cuesim_status {
    with_state("cuesim_wait_result", engine, |state| {
        write_out(out, || {
            let result = state.processes.inbox().result;
            let result =
                result.ok_or_else(|| Failure::new(CUESIM_ERROR_STATE, "no wait has ended yet"))?;
            let (which, code) = match result {
                WaitResult::Met(place) => (place as i32 + 1, 0),
                WaitResult::Interrupted(code) => (0, code),
                WaitResult::Preempted(pool) => (0, pool.0.into()),
                WaitResult::Failed(process) => (0, process.0),
                WaitResult::TimedOut | WaitResult::Cancelled => (0, 0),
            };
            Ok(cuesim_wakeup {
                status: explain(result),
                which,
                code,
                reserved: [0; 2],
            })
        })
    })
}
