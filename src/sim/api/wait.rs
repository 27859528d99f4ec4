//! Waits as futures. One begins when it is first polled, and is withdrawn whole if it is dropped.

use std::{
    any::Any,
    fmt, mem,
    pin::Pin,
    task::{self, Poll, ready},
};

use super::{Context, Error, Event};
use crate::{
    event::{ComponentId, Timed},
    process::{
        Begun, Condition, ContainerId, Grant, Pattern, ProcessId, Test, Transfer, WaitId, WaitMode,
    },
    scenario::TaskId,
    sim::{State, TASK_END, TASK_START},
};

/// What a wait that was met has received or been granted.
pub(super) struct Acquired {
    pub message: Option<Timed>,
    pub grant: Option<Grant>,
}

/// What [`Sleep`] and [`Wait`] share: how far the wait has come. Dropping it withdraws the wait.
pub(super) struct WaitState<'a> {
    pub context: &'a Context,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    /// Not yet begun. It has the delay of a sleep, or the timeout of any other wait.
    Fresh(f64),
    Begun(WaitId, ProcessId),
    Done,
}

impl<'a> WaitState<'a> {
    /// A wait with no timeout.
    pub fn new(context: &'a Context) -> Self {
        let stage = Stage::Fresh(f64::INFINITY);
        Self { context, stage }
    }

    pub fn set_timeout(&mut self, seconds: f64) {
        if let Stage::Fresh(timeout) = &mut self.stage {
            *timeout = seconds;
        }
    }

    /// `message` is the item to put, and gets it back if it found no room.
    #[inline]
    pub fn poll(
        &mut self,
        task: &task::Context,
        message: &mut Option<Timed>,
        begin: impl FnOnce(&mut State, f64, &mut Option<Timed>) -> Result<Begun, Error>,
    ) -> Poll<Result<Acquired, Error>> {
        let (process, mut state) = (self.context.process(), self.context.state());
        let wait = match self.stage {
            Stage::Fresh(span) => match begin(&mut state, span, message)? {
                Begun::Over(wait) | Begun::Waiting(wait) => wait,
                Begun::Abandoned => return Poll::Pending,
            },
            Stage::Begun(wait, owner) if Some(owner) == process => wait,
            Stage::Begun(..) => return Poll::Ready(Err(Error::OtherProcess)),
            Stage::Done => panic!("a wait was polled after it had ended"),
        };
        let executor = &self.context.0.executor;
        if !state.processes.is_over(wait) {
            drop(state);
            self.stage = Stage::Begun(wait, process.expect("only a process can begin a wait"));
            executor.listen(wait, task.waker());
            return Poll::Pending;
        }
        self.stage = Stage::Done;
        let State {
            engine, processes, ..
        } = &mut *state;
        let grant = processes.grant(wait);
        let result = processes.collect(engine, wait, |unsent| *message = Some(unsent));
        let message = processes.inbox().get(0).map(|message| Timed {
            event: mem::take(&mut message.event),
            ..*message
        });
        Poll::Ready(Error::unless_met(result).map(|()| Acquired { message, grant }))
    }
}

impl Drop for WaitState<'_> {
    fn drop(&mut self) {
        if let Stage::Begun(wait, owner) = self.stage
            && self.context.is_alive(owner)
        {
            self.context.withdraw(wait);
        }
    }
}

/// The future of [`Context::sleep`].
#[must_use = "a wait does nothing unless it is awaited"]
pub struct Sleep<'a>(WaitState<'a>);

impl Future for Sleep<'_> {
    type Output = Result<(), Error>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context) -> Poll<Self::Output> {
        let ending = self.0.poll(task, &mut None, |state, delay, _| {
            let (engine, processes) = (&mut state.engine, &mut state.processes);
            let (end, slot) = (engine.after(delay)?, processes.check(engine, &[])?);
            Ok(processes.begin(engine, slot, (&[], WaitMode::Any), Some(end), None))
        });
        ending.map_ok(drop)
    }
}

/// A wait that gives a `T`, or an [`Error`] that says how else it ended.
///
/// It begins when it is first polled, and belongs to the process that polled it. Dropping it, as
/// `select` does with a loser, withdraws it whole: units and items that it had been given go back,
/// and it takes nothing later.
#[must_use = "a wait does nothing unless it is awaited"]
pub struct Wait<'a, T> {
    state: WaitState<'a>,
    pub(super) awaited: Awaited,
    pub(super) message: Option<Box<Timed>>,
    /// Its filter or predicate. This copy outlasts the simulation's, so that what the closure has
    /// captured is dropped with nothing borrowed.
    pub(super) test: Option<Box<Test>>,
    output: fn(&Context, Acquired) -> Result<T, Error>,
}

/// What a wait is for. A task becomes a condition only when the wait begins, since that depends on
/// the task's phase then. So does an amount, which may be refused.
#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Plain(Condition),
    Task(i32, TaskId),
    Amount {
        of: (ContainerId, Transfer),
        amount: f64,
        priority: i32,
    },
}

impl From<Condition> for Awaited {
    fn from(condition: Condition) -> Self {
        Self::Plain(condition)
    }
}

impl<'a, T> Wait<'a, T> {
    pub(super) fn new(
        context: &'a Context,
        awaited: impl Into<Awaited>,
        output: fn(&Context, Acquired) -> Result<T, Error>,
    ) -> Self {
        Self {
            state: WaitState::new(context),
            awaited: awaited.into(),
            message: None,
            test: None,
            output,
        }
    }

    /// If it is for a predicate and is about to begin, finds out whether that is true already.
    fn test_at_beginning(&mut self, test: &Test) {
        if let (Stage::Fresh(_), Awaited::Plain(Condition::Predicate { holds, .. })) =
            (self.state.stage, &mut self.awaited)
        {
            *holds = test.holds(0);
        }
    }

    /// Ends the wait with [`Error::TimedOut`] this many seconds after it begins.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.state.set_timeout(seconds);
        self
    }

    /// Sets its place at a pool, a queue or a container, which serve higher priorities first. The
    /// default is 0.
    pub fn priority(mut self, value: i32) -> Self {
        if let Awaited::Plain(
            Condition::Units { priority, .. }
            | Condition::Item { priority, .. }
            | Condition::Selected { priority, .. }
            | Condition::Room { priority, .. },
        )
        | Awaited::Amount { priority, .. } = &mut self.awaited
        {
            *priority = value;
        }
        self
    }
}

impl<T> Wait<'_, Event<T>> {
    /// Accepts only events from this component.
    pub fn source(self, source: ComponentId) -> Self {
        self.narrow(|pattern| pattern.source = Some(source))
    }

    /// Accepts only events with this key.
    pub fn key(self, key: i64) -> Self {
        self.narrow(|pattern| pattern.key = Some(key))
    }

    fn narrow(mut self, change: impl FnOnce(&mut Pattern)) -> Self {
        if let Awaited::Plain(Condition::Event(pattern)) = &mut self.awaited {
            change(pattern);
        }
        self
    }
}

impl<T> Future for Wait<'_, T> {
    type Output = Result<T, Error>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context) -> Poll<Self::Output> {
        let test = self.test.as_deref().cloned();
        if let Some(test) = &test {
            self.test_at_beginning(test);
        }
        let (awaited, mut message) = (self.awaited, self.message.take().map(|item| *item));
        let ending = self
            .state
            .poll(task, &mut message, |state, timeout, message| {
                let conditions = [match awaited {
                    Awaited::Plain(condition) => condition,
                    Awaited::Task(edge, task) => {
                        state.task_condition(edge, task.index() as i64 + 1)?
                    }
                    Awaited::Amount {
                        of,
                        amount,
                        priority,
                    } => state.processes.amount_condition(of, amount, priority)?,
                }];
                let (engine, processes) = (&mut state.engine, &mut state.processes);
                let deadline = engine.deadline(timeout)?;
                let slot = processes.check(engine, &conditions)?;
                let wanted = (&conditions[..], WaitMode::Any);
                Ok(match test {
                    None => processes.begin(engine, slot, wanted, deadline, message.take()),
                    Some(test) => processes.begin_with(engine, slot, wanted, deadline, test),
                })
            });
        self.message = message.map(Box::new);
        Poll::Ready((self.output)(self.state.context, ready!(ending)?))
    }
}

impl fmt::Debug for Sleep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleep").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Wait<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wait").finish_non_exhaustive()
    }
}

impl Context {
    /// Waits for `delay` seconds.
    pub fn sleep(&self, delay: f64) -> Sleep<'_> {
        Sleep(WaitState {
            context: self,
            stage: Stage::Fresh(delay),
        })
    }

    /// Waits until nothing else is due at the present time, events added meanwhile included.
    pub fn yield_now(&self) -> Wait<'_, ()> {
        self.until(Condition::EndOfInstant)
    }

    /// Waits for an event with a payload of type `T`, addressed to the process's component.
    ///
    /// An event goes to the longest-waiting wait that it matches, or else to the component's
    /// handler. None is kept for a later wait.
    pub fn receive<T: Any>(&self) -> Wait<'_, Event<T>> {
        let pattern = Pattern {
            kind: Some(self.kind::<T>()),
            ..Pattern::default()
        };
        Wait::new(self, Condition::Event(pattern), |_, acquired| {
            Ok((acquired.event().downcast()).expect("an event's type is that of its payload"))
        })
    }

    /// As [`receive`](Self::receive), for an emitted event of any type.
    pub fn receive_any(&self) -> Wait<'_, Event> {
        let condition = Condition::Event(Pattern::default());
        Wait::new(self, condition, |_, acquired| Ok(acquired.event()))
    }

    /// Waits until another process has ended.
    pub fn join(&self, process: ProcessId) -> Wait<'_, ()> {
        self.until(Condition::Process(process))
    }

    /// Waits until a task has started, now or before.
    pub fn task_started(&self, task: TaskId) -> Wait<'_, ()> {
        self.until(Awaited::Task(TASK_START, task))
    }

    /// Waits until a task has ended, now or before.
    pub fn task_ended(&self, task: TaskId) -> Wait<'_, ()> {
        self.until(Awaited::Task(TASK_END, task))
    }

    pub(super) fn until(&self, awaited: impl Into<Awaited>) -> Wait<'_, ()> {
        Wait::new(self, awaited, |_, _| Ok(()))
    }
}

impl Acquired {
    pub fn event(self) -> Event {
        Event::delivered(
            self.message
                .expect("a wait for an event or an item has one"),
        )
    }
}
