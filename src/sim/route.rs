//! Who takes an event: a waiting process if there is one, and otherwise a handler.

use super::{Level, Phase, State, Stop, TASK_END, TASK_START};
use crate::{
    event::{ComponentId, Event, Timed},
    process::{Condition, ProcessError, Resumption, Retest, WAKE, is_retest},
    scenario::TaskId,
};

pub(super) enum Route {
    Handler,
    /// A wait has taken the event. It may need more before its process goes on.
    Wait(Option<Resumption>),
    /// The event is to test a wait's predicate, which is the model's own code.
    Predicate(Retest),
}

impl State {
    /// Whether an event can go straight to its handler: it is a user's, no process waits for any
    /// event, and deliveries are not logged.
    #[inline(always)]
    pub(super) fn is_plain(&self, event: &Event) -> bool {
        event.kind >= 0 && !self.processes.has_receivers() && !self.log.shows(Level::Delivery)
    }

    /// Does the library's own part of a delivery, and says who does the rest.
    #[inline(always)]
    pub(super) fn route(&mut self, delivery: &mut Timed) -> Route {
        if self.log.shows(Level::Delivery) {
            self.log_delivery(&delivery.event);
        }
        match delivery.event.kind {
            0.. => {
                let received = self.processes.receive(&mut self.engine, delivery);
                received.map_or(Route::Handler, Route::Wait)
            }
            WAKE => {
                let process = self.processes.woken(&delivery.event);
                if is_retest(&delivery.event) {
                    let retest = self.processes.retest(&delivery.event);
                    delivery.event.key = process.0;
                    return Route::Predicate(retest);
                }
                let resumption = self
                    .processes
                    .handle_wake_up(&mut self.engine, &delivery.event);
                delivery.event.key = process.0;
                Route::Wait(resumption)
            }
            kind => {
                self.take_note(delivery);
                if matches!(kind, TASK_START | TASK_END) && self.processes.len() > 0 {
                    let milestone = milestone(kind, delivery.event.task);
                    self.processes.announce(&mut self.engine, milestone);
                }
                Route::Handler
            }
        }
    }

    /// The condition that a task has started ([`TASK_START`]) or ended ([`TASK_END`]).
    pub fn task_condition(&self, edge: i32, task: i64) -> Result<Condition, ProcessError> {
        if !(1..=self.timeline.scenario().tasks.len() as i64).contains(&task) {
            return Err(ProcessError::NoSuch {
                noun: "task",
                id: task,
            });
        }
        let passed = match self.timeline.phase(TaskId(task as u32 - 1)) {
            Phase::Unplaced | Phase::Waiting | Phase::Dropped => false,
            Phase::Running => edge == TASK_START,
            Phase::Finished | Phase::EndedEarly | Phase::Failed => true,
        };
        Ok(Condition::Milestone {
            id: milestone(edge, task as i32),
            passed,
        })
    }

    /// A line for each live process, saying what it waits for.
    pub fn process_report(&self) -> Vec<String> {
        self.processes.report(&self.engine, &|milestone| {
            let edge = if milestone < 0 { TASK_END } else { TASK_START };
            self.subject(edge, ComponentId::NONE, milestone.abs() as i32)
        })
    }

    /// Why a run ends once nothing is queued.
    pub(super) fn reason_when_empty(&mut self) -> Stop {
        if self.processes.len() == 0 {
            return Stop::Empty;
        }
        if self.log.shows(Level::Warning) {
            for line in self.process_report() {
                self.log(Level::Warning, format_args!("stalled: {line}"));
            }
        }
        Stop::Stalled
    }
}

fn milestone(edge: i32, task: i32) -> i64 {
    i64::from(if edge == TASK_END { -task } else { task })
}
