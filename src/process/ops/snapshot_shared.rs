//! Signals and containers as a checkpoint holds them. Nobody waits at one then.

use crate::{
    engine::Engine,
    event::Time,
    process::{
        Processes,
        container::{Container, Levels},
        named,
        signal::Broadcast,
        usage::Statistics,
    },
    scenario::Decimal,
    snapshot,
};

impl Container {
    fn snapshot<'a>(&self, name: &'a str) -> snapshot::Container<'a> {
        snapshot::Container {
            site: self.statistics.snapshot(name, 0),
            amounts: [self.capacity, self.level, self.peak].map(|it| it.to_string()),
            levels: [self.levels.min, self.levels.max, self.levels.mean],
        }
    }

    fn restore(stored: &snapshot::Container, now: Time) -> Option<Self> {
        let amount = |text: &String| {
            text.parse::<Decimal>()
                .ok()
                .filter(|it| *it >= Decimal::ZERO)
        };
        let [capacity, level, peak] = stored.amounts.each_ref().map(amount);
        let mut container = Self::new(capacity.filter(|it| !it.is_zero())?, level?, now);
        let [min, max, mean] = stored
            .levels
            .map(|it| Time::new(it).ok().map(Time::seconds));
        container.peak = peak?;
        container.statistics = Statistics::restore(&stored.site, 0, now)?;
        container.levels = Levels {
            min: min?,
            max: max?,
            mean: mean?,
            ..container.levels
        };
        Some(container)
    }
}

impl Processes {
    /// `None` if there are no signals and no containers.
    pub fn shared_snapshot(&self) -> Option<snapshot::Shared<'_>> {
        let signals = self.signals.iter().map(|(name, signal)| {
            let latched = signal.latched.map(|it| (it.value, it.time.seconds()));
            (&**name, latched)
        });
        let containers = self.containers.iter();
        (signals.len() + containers.len() > 0).then(|| snapshot::Shared {
            signals: signals.collect(),
            containers: containers.map(|(name, it)| it.snapshot(name)).collect(),
        })
    }

    /// Adds the stored signals and containers. `None` if there can be none like them.
    pub fn restore_shared(&mut self, stored: &snapshot::Shared, engine: &Engine) -> Option<()> {
        for &(name, latched) in &stored.signals {
            let id = self.add_signal(name).ok()?;
            if let Some((value, time)) = latched {
                let time = Time::new(time).ok().filter(|&time| time <= engine.now())?;
                self.signal_mut(id).latched = Some(Broadcast { value, time });
            }
        }
        for it in &stored.containers {
            let container = Container::restore(it, engine.now())?;
            named::add(&mut self.containers, "container", it.site.name, container).ok()?;
        }
        Some(())
    }
}
