//! Periodic events. Occurrence k is at anchor + k × period, so rounding errors do not add up.

use std::collections::BTreeMap;

use crate::{
    engine::{Engine, EngineError, MOST_COUNTED},
    event::{ComponentId, Event, EventId, Time},
    snapshot,
};

pub(crate) const ALARM: i32 = -4;

/// Names an alarm of one simulation. It is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AlarmId(pub(crate) i32);

#[derive(Clone, Copy, Debug)]
struct Alarm {
    id: i32,
    anchor: Time,
    period: Time,
    /// The number of the occurrence that is queued.
    occurrence: u64,
}

impl Alarm {
    /// `None` past the end of time.
    fn time(&self) -> Option<Time> {
        Time::new(self.anchor.seconds() + self.occurrence as f64 * self.period.seconds()).ok()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Alarms {
    /// By the id of the event of the next occurrence.
    queued: BTreeMap<i64, Alarm>,
    /// How many ids have been given out.
    added: i32,
}

impl Alarms {
    /// Sets an alarm, and queues its first occurrence that is not in the past.
    pub fn add(
        &mut self,
        engine: &mut Engine,
        (target, key): (ComponentId, i64),
        anchor: f64,
        period: f64,
    ) -> Result<AlarmId, EngineError> {
        engine.components.check(target)?;
        let id = self.added.checked_add(1).ok_or(EngineError::OutOfMemory)?;
        let mut alarm = Alarm {
            id,
            anchor: Time::new(anchor).map_err(EngineError::number("anchor", anchor))?,
            period: Time::new(period).map_err(EngineError::number("period", period))?,
            occurrence: 0,
        };
        let first = engine.now().max(alarm.anchor);
        if first.after(alarm.period) == Some(first) {
            return Err(EngineError::PeriodTooSmall(period));
        }
        // The quotient is rounded, so the search begins a little before it.
        let periods = (first.seconds() - alarm.anchor.seconds()) / alarm.period.seconds();
        alarm.occurrence = (periods as u64).saturating_sub(4);
        while alarm.time().is_some_and(|time| time < first) {
            alarm.occurrence += 1;
        }
        self.queue(engine, alarm, target, key)?;
        self.added = id;
        Ok(AlarmId(id))
    }

    pub fn remove(&mut self, engine: &mut Engine, id: AlarmId) -> Result<(), EngineError> {
        let found = self.queued.iter().find(|(_, alarm)| alarm.id == id.0);
        let event = *found.ok_or(EngineError::NoAlarm(id.0))?.0;
        self.queued.remove(&event);
        engine.queue.cancel(EventId(event));
        Ok(())
    }

    /// Queues the occurrence after the one being delivered. This comes before the handler runs, so
    /// that the handler may remove the alarm.
    pub fn schedule_next(&mut self, engine: &mut Engine, delivered: EventId, event: &Event) {
        if let Some(mut alarm) = self.queued.remove(&delivered.0) {
            alarm.occurrence += 1;
            // This fails only past the end of time, since the delivered event has just freed a
            // slot.
            let _ = self.queue(engine, alarm, event.target, event.key);
        }
    }

    pub fn snapshot(&self) -> snapshot::Alarms {
        let stored = |(&event, alarm): (&i64, &Alarm)| {
            let alarm = snapshot::Alarm {
                id: alarm.id,
                anchor: alarm.anchor.seconds(),
                period: alarm.period.seconds(),
                ring: alarm.occurrence,
            };
            (event, alarm)
        };
        snapshot::Alarms {
            queued: self.queued.iter().map(stored).collect(),
            added: self.added,
        }
    }

    /// `None` unless the alarms' next occurrences are exactly the pending `events` that are the
    /// library's own and belong to no task.
    pub fn restore(stored: &snapshot::Alarms, events: &[snapshot::Event]) -> Option<Self> {
        let alarm = |(event, it): &(i64, snapshot::Alarm)| {
            let alarm = Alarm {
                id: it.id,
                anchor: Time::new(it.anchor).ok()?,
                period: Time::new(it.period).ok()?,
                occurrence: it.ring,
            };
            let moves = alarm.period > Time::ZERO && alarm.occurrence < MOST_COUNTED;
            (moves && (1..=stored.added).contains(&alarm.id)).then_some((*event, alarm))
        };
        let queued: BTreeMap<_, _> = stored.queued.iter().map(alarm).collect::<Option<_>>()?;
        let is_occurrence = |event: &snapshot::Event| {
            let time = queued.get(&event.id).and_then(Alarm::time);
            event.kind == ALARM && time.map(Time::seconds) == Some(event.time)
        };
        let mut occurrences = events.iter().filter(|it| it.kind < 0 && it.task == 0);
        let sound = occurrences.clone().count() == queued.len() && occurrences.all(is_occurrence);
        (sound && stored.added >= 0).then_some(Self {
            queued,
            added: stored.added,
        })
    }

    fn queue(
        &mut self,
        engine: &mut Engine,
        alarm: Alarm,
        target: ComponentId,
        key: i64,
    ) -> Result<(), EngineError> {
        let delay = alarm.period.seconds();
        let time = alarm.time().ok_or(EngineError::BeyondTime { delay })?;
        let event = Event {
            kind: ALARM,
            target,
            key,
            ..Event::default()
        };
        self.queued.insert(engine.schedule(time, event)?.0, alarm);
        Ok(())
    }
}
