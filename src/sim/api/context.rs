//! The handle through which handlers, processes and the host act on a simulation.

use std::{
    any::Any,
    cell::{RefCell, RefMut},
    fmt::{self, Display},
    rc::Rc,
    sync::Arc,
};

use super::{Error, Event, Failure, Notice, event::Kinds, executor::Executor, queue::ItemTypes};
use crate::{
    event::{ComponentId, Timed},
    plan::Plan,
    scenario::{ResourceId, Scenario, TaskId},
    sim::{Handlers, Level, Log, Phase, State},
    trace::{self, Kind, Summary},
};

/// Shared, so that a handler can replace itself while it runs.
type Handler = Rc<RefCell<dyn FnMut(&Context, Event) -> Result<(), Failure>>>;

/// All that a model can do to its simulation, short of running it.
///
/// Every handler and process is given one, and a [`Simulation`](crate::sim::Simulation)
/// dereferences to one. Clones are cheap, and may be kept anywhere, payloads included: dropping the
/// simulation frees everything, and leaves them with an empty one that never runs.
#[derive(Clone)]
pub struct Context(pub(super) Rc<Shared>);

pub(super) struct Shared {
    state: RefCell<State>,
    handlers: RefCell<Handlers<Handler>>,
    kinds: RefCell<Kinds>,
    pub item_types: RefCell<ItemTypes>,
    pub executor: Executor,
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

impl Context {
    pub(in crate::sim) fn new(state: State) -> Self {
        Self(Rc::new(Shared {
            state: RefCell::new(state),
            handlers: RefCell::default(),
            kinds: RefCell::default(),
            item_types: RefCell::default(),
            executor: Executor::default(),
        }))
    }

    /// Nothing of the model's may be called or dropped while this is held.
    #[inline(always)]
    pub(crate) fn state(&self) -> RefMut<'_, State> {
        (self.0.state.try_borrow_mut()).expect(
            "a simulation cannot be used from its logger or a predicate, or while its trace is held",
        )
    }

    pub(in crate::sim) fn shared_state(&self) -> std::cell::Ref<'_, State> {
        self.0.state.borrow()
    }

    #[inline]
    pub(super) fn kind<T: Any>(&self) -> i32 {
        self.0.kinds.borrow_mut().of::<T>(&mut self.state().engine)
    }

    /// Drops all that the model owns, any of which may hold a context and so close a cycle.
    pub(in crate::sim) fn clear(&self) {
        self.end_processes();
        drop(self.0.handlers.take());
        let empty = State::new(None, 0).expect("an empty timeline queues nothing");
        let mut old = self.0.state.replace(empty);
        std::mem::swap(&mut old.streams, &mut self.state().streams);
    }

    /// Gives an event to its handler.
    #[inline]
    pub(in crate::sim) fn handle(&self, delivery: Timed) -> Result<(), Failure> {
        let handler = self.0.handlers.borrow().of(&delivery.event).cloned();
        match handler {
            Some(handler) => handler.borrow_mut()(self, Event::delivered(delivery)),
            None => {
                self.state().note_unhandled(&delivery.event);
                Ok(())
            }
        }
    }

    /// The time on the clock, in seconds.
    pub fn now(&self) -> f64 {
        self.state().engine.now().seconds()
    }

    /// Events delivered over the simulation's life.
    pub fn executed(&self) -> u64 {
        self.state().engine.executed()
    }

    /// Events that no handler or process took. Each is a warning in the trace.
    pub fn unhandled(&self) -> u64 {
        self.state().unhandled
    }

    /// Sets the absolute time after which nothing runs. Infinity lifts the limit.
    pub fn set_time_limit(&self, time: f64) -> Result<(), Error> {
        Ok(self.state().engine.set_time_limit(time)?)
    }

    /// Sets how many events may run over the simulation's whole life.
    pub fn set_event_limit(&self, count: u64) {
        self.state().engine.set_event_limit(count);
    }

    /// Asks the run to stop after the current event. Between runs, it stops the next at once.
    pub fn stop(&self) {
        self.state().engine.request_stop();
    }

    /// Adds a component, with a name of its own and as yet no handler.
    pub fn add_component(&self, name: &str) -> Result<ComponentId, Error> {
        Ok(self.state().engine.components.add(name)?)
    }

    /// The component of that name.
    pub fn find_component(&self, name: &str) -> Option<ComponentId> {
        self.state().engine.components.find(name)
    }

    /// A component's name.
    pub fn component_name(&self, component: ComponentId) -> Result<String, Error> {
        Ok(self.state().engine.components.name(component)?.to_owned())
    }

    /// The component whose handler or process is running.
    pub fn component(&self) -> Option<ComponentId> {
        Some(self.state().engine.running).filter(|&id| id != ComponentId::NONE)
    }

    /// Sets or replaces the handler of the component's events that no process is waiting for.
    pub fn set_handler(
        &self,
        component: ComponentId,
        handler: impl FnMut(&Context, Event) -> Result<(), Failure> + 'static,
    ) -> Result<(), Error> {
        self.replace_handler(component, Some(Rc::new(RefCell::new(handler))))
    }

    /// Removes a component's handler. [`cancel_if`](Self::cancel_if) can remove its events too.
    pub fn remove_handler(&self, component: ComponentId) -> Result<(), Error> {
        self.replace_handler(component, None)
    }

    fn replace_handler(&self, id: ComponentId, handler: Option<Handler>) -> Result<(), Error> {
        self.state().engine.components.check(id)?;
        let _old = self.0.handlers.borrow_mut().replace(id, handler);
        Ok(())
    }

    /// Sets the handler of every task's start.
    pub fn on_task_start(
        &self,
        handler: impl FnMut(&Context, TaskId) -> Result<(), Failure> + 'static,
    ) {
        let _old = (self.0.handlers.borrow_mut().task_start).replace(of_tasks(handler));
    }

    /// Sets the handler of every task's end. [`phase`](Self::phase) says how the task ended.
    pub fn on_task_end(
        &self,
        handler: impl FnMut(&Context, TaskId) -> Result<(), Failure> + 'static,
    ) {
        let _old = (self.0.handlers.borrow_mut().task_end).replace(of_tasks(handler));
    }

    /// Sets the handler of each resource that a task takes for its setup. Once this or
    /// [`on_task_teardown`](Self::on_task_teardown) has been called, setups and teardowns are events.
    pub fn on_task_setup(
        &self,
        handler: impl FnMut(&Context, TaskId, ResourceId) -> Result<(), Failure> + 'static,
    ) -> Result<(), Error> {
        self.state().announce_margins(true)?;
        let _old = (self.0.handlers.borrow_mut().task_setup).replace(of_margins(handler));
        Ok(())
    }

    /// Sets the handler of each resource that a task gives back after its teardown or, if the task
    /// has not ended, because it was moved or dropped during its setup.
    pub fn on_task_teardown(
        &self,
        handler: impl FnMut(&Context, TaskId, ResourceId) -> Result<(), Failure> + 'static,
    ) -> Result<(), Error> {
        self.state().announce_margins(true)?;
        let _old = (self.0.handlers.borrow_mut().task_teardown).replace(of_margins(handler));
        Ok(())
    }

    /// The scenario being played, with whatever has been added to it. Without a plan, it is empty.
    pub fn scenario(&self) -> Arc<Scenario> {
        Arc::clone(self.state().timeline.scenario())
    }

    /// What has been executed so far, and what is now planned for the rest.
    pub fn plan(&self) -> Plan {
        self.state().timeline.current()
    }

    /// Where a task stands.
    ///
    /// # Panics
    /// If the scenario has no such task.
    pub fn phase(&self, task: TaskId) -> Phase {
        self.state().timeline.phase(task)
    }

    /// The tasks that have started and not ended, in the order of their ids.
    pub fn running_tasks(&self) -> Vec<TaskId> {
        self.state().timeline.running().collect()
    }

    /// The tasks that lost their places in the latest disturbance or replan, in the order of their
    /// ids. One that was dropped by name is not among them.
    pub fn dropped_tasks(&self) -> Vec<TaskId> {
        self.state().timeline.dropped().to_vec()
    }

    /// Records an observation at the present time.
    pub fn observe(&self, label: &str, value: f64) -> Result<(), trace::Error> {
        self.record(Kind::Observation, label, value)
    }

    /// Records an observation for each value, under the labels `label[1]`, `label[2]` and so on.
    pub fn observe_array(&self, label: &str, values: &[f64]) -> Result<(), trace::Error> {
        let now = self.now();
        self.state().trace.observe_array(now, label, values)
    }

    /// Records an observation, a state or a warning at the present time.
    pub fn record(&self, kind: Kind, label: &str, value: f64) -> Result<(), trace::Error> {
        let now = self.now();
        self.state().trace.record(now, kind, label, value)
    }

    /// The statistics of a label, up to the present time.
    pub fn summary(&self, label: &str) -> Result<Summary, trace::Error> {
        let now = self.now();
        self.state().trace.summary(label, now)
    }

    /// Sends `logger` the lines of `level` and of graver ones, such as `[12.5 info server] ready`.
    /// It may not use the simulation.
    pub fn set_logger(&self, level: Level, logger: impl FnMut(Level, &str) + 'static) {
        let _old = std::mem::replace(&mut self.state().log, Log::new(level, logger));
        self.state().log_restart_warning();
    }

    /// Writes a line to the log. Given `format_args!`, it formats nothing that is not shown.
    pub fn log(&self, level: Level, text: impl Display) {
        if self.state().log.shows(level) {
            let text = text.to_string();
            self.state().log(level, text);
        }
    }
}

fn of_tasks(mut handler: impl FnMut(&Context, TaskId) -> Result<(), Failure> + 'static) -> Handler {
    Rc::new(RefCell::new(
        move |context: &Context, event: Event| match event.payload.downcast_ref() {
            Some(&(Notice::TaskStart(task) | Notice::TaskEnd(task))) => handler(context, task),
            _ => unreachable!("only a task's events go to its handlers"),
        },
    ))
}

fn of_margins(
    mut handler: impl FnMut(&Context, TaskId, ResourceId) -> Result<(), Failure> + 'static,
) -> Handler {
    Rc::new(RefCell::new(
        move |context: &Context, event: Event| match event.payload.downcast_ref() {
            Some(
                &(Notice::SetupStart(task, resource)
                | Notice::TeardownEnd(task, resource)
                | Notice::SetupCancelled(task, resource)),
            ) => handler(context, task, resource),
            _ => unreachable!("only setups and teardowns go to their handlers"),
        },
    ))
}
