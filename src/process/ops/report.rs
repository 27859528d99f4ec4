//! Says in words what each process is waiting for.

use crate::{
    engine::Engine,
    process::{
        Processes,
        condition::{Condition, Pattern},
        container::Transfer,
        ids::ProcessId,
        wait::Stage,
    },
};

impl Processes {
    /// A line of text for each live process, in the order of ids. `milestone` describes a
    /// milestone.
    pub fn report(&self, engine: &Engine, milestone: &dyn Fn(i64) -> String) -> Vec<String> {
        let slept = |since| format!("has slept since {since}");
        let describe = |id: ProcessId| {
            let process = &self.slots[self.live[&id].0];
            let component = engine
                .components
                .name(process.component)
                .unwrap_or_default();
            let waits = process.waits.iter().map(|id| &self.waits[id.0]);
            let waits = waits
                .filter(|wait| wait.stage == Stage::Waiting)
                .map(|wait| {
                    let unmet = wait.clauses.iter().filter(|clause| !clause.met);
                    let wanted: Vec<_> = unmet
                        .map(|it| self.describe_condition(engine, it.condition, milestone))
                        .collect();
                    match wanted.join(if wait.missing > 1 { " and " } else { " or " }) {
                        wanted if wanted.is_empty() => slept(wait.since),
                        wanted => format!("has waited since {} for {wanted}", wait.since),
                    }
                });
            let sleep = engine
                .queue
                .get(process.sleep.event)
                .filter(|_| process.started)
                .map(|_| slept(process.sleep.since));
            let doing = waits
                .chain(sleep)
                .reduce(|all, next| format!("{all}; {next}"));
            let slot = self.live[&id];
            let doing = match doing.as_deref() {
                Some(waits) => waits,
                None if self.is_due(slot) || self.current == Some(slot) => "is ready to run",
                None => "awaits a future of the model's own",
            };
            format!("{} of component {component:?} {doing}", self.describe(id))
        };
        self.live().into_iter().map(describe).collect()
    }

    fn describe_condition(
        &self,
        engine: &Engine,
        condition: Condition,
        milestone: &dyn Fn(i64) -> String,
    ) -> String {
        let queue_name = |id| self.named_queue(id).map_or("", |(name, _)| name);
        let signal_name = |id| self.named_signal(id).map_or("", |(name, _)| name);
        match condition {
            Condition::Time(time) => format!("time {time}"),
            Condition::EndOfInstant => "the end of the instant".to_owned(),
            Condition::Event(Pattern { kind, source, key }) => {
                let names = &engine.components;
                let source = source.and_then(|id| names.name(id).ok());
                let parts = [
                    Some("an event".to_owned()),
                    kind.map(|kind| format!(" of type {}", engine.types.describe(kind))),
                    source.map(|name| format!(" from {name:?}")),
                    key.map(|key| format!(" with key {key}")),
                ];
                parts.into_iter().flatten().collect()
            }
            Condition::Process(id) => format!("the end of {}", self.describe(id)),
            Condition::Milestone { id, .. } => milestone(id),
            Condition::Units { pool, units, .. } => {
                format!(
                    "{units} of pool {:?}",
                    self.named_pool(pool).map_or("", |(name, _)| name)
                )
            }
            Condition::Item { queue, .. } => format!("an item of queue {:?}", queue_name(queue)),
            Condition::Room { queue, .. } => format!("room in queue {:?}", queue_name(queue)),
            Condition::Selected {
                queue,
                key,
                keyed,
                filtered,
                ..
            } => {
                let key = if keyed {
                    format!(" with key {key}")
                } else {
                    String::new()
                };
                let filter = if filtered {
                    " that its filter accepts"
                } else {
                    ""
                };
                format!("an item of queue {:?}{key}{filter}", queue_name(queue))
            }
            Condition::Amount {
                container,
                transfer,
                amount,
                ..
            } => {
                let name = self.named_container(container).map_or("", |(name, _)| name);
                match transfer {
                    Transfer::Put => format!("room for {amount} in container {name:?}"),
                    Transfer::Get => format!("{amount} of container {name:?}"),
                }
            }
            Condition::Signal(signal) => format!("signal {:?}", signal_name(signal)),
            Condition::Predicate { signal, .. } => {
                format!("its predicate on signal {:?}", signal_name(signal))
            }
        }
    }
}
