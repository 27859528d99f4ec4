//! Adding containers, and putting and getting amounts.
//!
//! Puts and gets each stand in a line of their own, by priority and then arrival. While the first
//! of a line does not fit, none behind it is served.
//!
//! What has been put may be got by another at once, and so cannot be taken back. A put therefore
//! only reserves its room until its whole wait is met.

use crate::{
    engine::{Engine, EngineError},
    event::Time,
    process::{
        Processes,
        condition::Condition,
        container::{Container, ContainerUsage, Transfer},
        error::ProcessError,
        ids::{ContainerId, Facility, index},
        named,
        wait::Waiter,
    },
    scenario::Decimal,
};

/// An amount has the range of a time: it is finite, not negative, and at most 1e300.
fn decimal(name: &'static str, value: f64) -> Result<Decimal, ProcessError> {
    let checked = Time::new(value).map_err(EngineError::number(name, value))?;
    Ok(Decimal::try_from(checked.seconds()).expect("every time is a decimal"))
}

impl Processes {
    /// A capacity of 1e300 or more is no bound.
    pub fn add_container(
        &mut self,
        engine: &Engine,
        name: &str,
        capacity: f64,
        initial: f64,
    ) -> Result<ContainerId, ProcessError> {
        let bound =
            Time::saturating(capacity).map_err(EngineError::number("capacity", capacity))?;
        let capacity = decimal("capacity", bound.seconds())?;
        if capacity.is_zero() {
            return Err(ProcessError::Capacity(0));
        }
        let level = decimal("initial level", initial)?;
        let container = Container::new(capacity, level.min(capacity), engine.now());
        check_fit(name, &container, level)?;
        named::add(&mut self.containers, "container", name, container).map(ContainerId)
    }

    pub fn find_container(&self, name: &str) -> Option<ContainerId> {
        named::find(&self.containers, name).map(ContainerId)
    }

    pub(super) fn named_container(
        &self,
        id: ContainerId,
    ) -> Result<(&str, &Container), ProcessError> {
        named::get(&self.containers, "container", id.0)
    }

    pub(super) fn container(&mut self, id: ContainerId) -> &mut Container {
        &mut self.containers[index(id.0)]
    }

    pub fn container_level(&self, id: ContainerId) -> Result<f64, ProcessError> {
        Ok(self.named_container(id)?.1.levels.last)
    }

    pub fn container_usage(
        &self,
        engine: &Engine,
        id: ContainerId,
    ) -> Result<ContainerUsage, ProcessError> {
        Ok(self.named_container(id)?.1.usage(engine.now()))
    }

    fn check_amount(&self, id: ContainerId, amount: f64) -> Result<Decimal, ProcessError> {
        let ((name, container), amount) = (self.named_container(id)?, decimal("amount", amount)?);
        check_fit(name, container, amount).map(|()| amount)
    }

    /// The checked condition that an amount has been put or got.
    pub fn amount_condition(
        &self,
        (container, transfer): (ContainerId, Transfer),
        amount: f64,
        priority: i32,
    ) -> Result<Condition, ProcessError> {
        Ok(Condition::Amount {
            container,
            transfer,
            amount: self.check_amount(container, amount)?,
            priority,
        })
    }

    /// Puts or gets an amount if that needs no waiting, and says whether it did.
    pub fn try_transfer(
        &mut self,
        engine: &mut Engine,
        (id, transfer): (ContainerId, Transfer),
        amount: f64,
        priority: i32,
    ) -> Result<bool, ProcessError> {
        let (amount, now) = (self.check_amount(id, amount)?, engine.now());
        let container = self.container(id);
        let first = container.waiters(transfer).first();
        let is_first = first.is_none_or(|(rank, _)| rank.priority() < priority);
        if !(is_first && container.allows(transfer, amount)) {
            return Ok(false);
        }
        match transfer {
            Transfer::Put => container.add(amount),
            Transfer::Get => {
                container.remove(amount);
                container.statistics.serve(now, now);
            }
        }
        self.unsettled.push(Facility::Container(id));
        self.settle(engine);
        Ok(true)
    }

    pub(super) fn serve_container(&mut self, engine: &mut Engine, id: ContainerId) {
        self.container(id).measure(engine.now());
        while self.serve_first(engine, id, Transfer::Get)
            || self.serve_first(engine, id, Transfer::Put)
        {
            self.container(id).measure(engine.now());
        }
    }

    /// False if nobody stands in that line, or the first has to go on waiting.
    fn serve_first(&mut self, engine: &mut Engine, id: ContainerId, transfer: Transfer) -> bool {
        let Some((_, &waiter)) = self.container(id).waiters(transfer).first() else {
            return false;
        };
        let Condition::Amount { amount, .. } = self.clause(waiter).condition else {
            unreachable!("only puts and gets stand at a container");
        };
        let since = self.waits[waiter.wait.0].since;
        let container = self.container(id);
        if !container.allows(transfer, amount) {
            return false;
        }
        container.waiters(transfer).pop();
        match transfer {
            Transfer::Put => container.reserve(amount),
            Transfer::Get => {
                container.remove(amount);
                container.statistics.serve(since, engine.now());
            }
        }
        self.meet(engine, waiter);
        true
    }

    /// For a met condition of a wait that has just been met: if it is a put, it now takes place.
    #[inline]
    pub(super) fn commit(&mut self, waiter: Waiter) {
        if let Condition::Amount {
            container: id,
            transfer: Transfer::Put,
            amount,
            ..
        } = self.clause(waiter).condition
        {
            self.container(id).unreserve(amount);
            self.container(id).add(amount);
            self.unsettled.push(Facility::Container(id));
        }
    }

    /// Undoes a get, or a put that has only reserved its room.
    pub(super) fn undo_transfer(&mut self, id: ContainerId, transfer: Transfer, amount: Decimal) {
        match transfer {
            Transfer::Put => self.container(id).unreserve(amount),
            Transfer::Get => self.container(id).add(amount),
        }
        self.unsettled.push(Facility::Container(id));
    }
}

fn check_fit(name: &str, container: &Container, amount: Decimal) -> Result<(), ProcessError> {
    if container.could_hold(amount) {
        return Ok(());
    }
    Err(ProcessError::Amount {
        amount: amount.to_f64(),
        container: name.into(),
        capacity: container.capacity.to_f64(),
    })
}
