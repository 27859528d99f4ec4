//! The writer of scenario text. What it writes reads back as an equal scenario.
//!
//! Defaults are left out, and a blank line sets off each task and each other group.

use std::fmt::{self, Display, Formatter};

use super::physics::Physics;
use super::words::Spelled;
use super::{
    Change, Clamp, Decimal, Due, Edge, Link, Metric, Objective, Requirement, Resource, Scenario,
    Store, Task, TaskOption, Value, Window, Windows,
};

impl Display for Scenario {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut writer = Writer {
            scenario: self,
            f,
            written: false,
            blank_due: false,
        };
        writer.settings()?;
        writer.resources_and_stores()?;
        self.tasks.iter().try_for_each(|task| writer.task(task))?;
        writer.links()
    }
}

struct Writer<'a, 'f> {
    scenario: &'a Scenario,
    f: &'a mut Formatter<'f>,
    written: bool,
    blank_due: bool,
}

impl Writer<'_, '_> {
    /// What `writeln!` calls.
    fn write_fmt(&mut self, line: fmt::Arguments) -> fmt::Result {
        if std::mem::take(&mut self.blank_due) {
            writeln!(self.f)?;
        }
        self.written = true;
        self.f.write_fmt(line)
    }

    fn begin_group(&mut self) {
        self.blank_due = self.written;
    }

    fn settings(&mut self) -> fmt::Result {
        let scenario = self.scenario;
        if !scenario.name.is_empty() {
            writeln!(self, "scenario {}", Spelled::phrase(&scenario.name))?;
        }
        match (scenario.epoch, scenario.date) {
            (Decimal::ZERO, None) => {}
            (Decimal::ZERO, Some(date)) => writeln!(self, "epoch {date}")?,
            (epoch, None) => writeln!(self, "epoch {epoch}")?,
            (epoch, Some(date)) => writeln!(self, "epoch {epoch} {date}")?,
        }
        if let Some(step) = scenario.time_step {
            writeln!(self, "time_step {step}")?;
        }
        if let Some(horizon) = scenario.horizon {
            writeln!(self, "horizon {horizon}")?;
        }
        if let Some(limit) = scenario.time_limit {
            writeln!(self, "time_limit {limit}")?;
        }
        if let Some(limit) = scenario.event_limit {
            writeln!(self, "event_limit {limit}")?;
        }
        match scenario.objective {
            Objective::Time => Ok(()),
            Objective::Tasks => writeln!(self, "objective tasks"),
        }
    }

    fn resources_and_stores(&mut self) -> fmt::Result {
        self.begin_group();
        self.scenario
            .resources
            .iter()
            .try_for_each(|it| self.resource(it))?;
        self.scenario
            .stores
            .iter()
            .try_for_each(|it| self.store(it))
    }

    fn resource(&mut self, resource: &Resource) -> fmt::Result {
        let name = Spelled::word(&resource.name);
        let initial = Keyed(
            "initial",
            resource.transitions.initial.as_deref().map(Spelled::word),
        );
        writeln!(
            self,
            "resource {name} capacity {}{initial}",
            resource.capacity
        )?;
        self.windows(format_args!("window {name}"), &resource.windows)?;
        if resource.windows.allow_nothing() {
            writeln!(self, "resource_needs {name} window")?;
        }
        self.windows(format_args!("outage {name}"), &resource.outages)?;
        for it in &resource.capacities {
            self.span(
                format_args!("resource_capacity {name} {}", it.amount),
                it.span,
            )?;
        }
        for (from, to, time) in resource.transitions.iter() {
            writeln!(
                self,
                "transition {name} {} {} {time}",
                Spelled::word(from),
                Spelled::word(to)
            )?;
        }
        if let Some(motion) = resource.motion {
            let acceleration = Keyed("acceleration", motion.acceleration);
            let settle = Keyed::unless_zero("settle", motion.settle);
            let by = Keyed("by", (motion.metric == Metric::Angle).then_some("angle"));
            writeln!(
                self,
                "motion {name} speed {}{acceleration}{settle}{by}",
                motion.speed
            )?;
        }
        Ok(())
    }

    fn store(&mut self, store: &Store) -> fmt::Result {
        let (
            name,
            Store {
                capacity, initial, ..
            },
        ) = (Spelled::word(&store.name), store);
        let floor = Keyed::unless_zero("floor", store.floor);
        let clamp = Keyed(
            "clamp",
            store
                .clamp
                .map(|it| if it == Clamp::Top { "top" } else { "bottom" }),
        );
        writeln!(
            self,
            "store {name} capacity {capacity} initial {initial}{floor}{clamp}"
        )?;
        (store.flows.iter())
            .try_for_each(|it| self.span(format_args!("store_flow {name} {}", it.rate), it.span))
    }

    fn task(&mut self, task: &Task) -> fmt::Result {
        self.begin_group();
        let name = Spelled::word(&task.name);
        writeln!(
            self,
            "task {name} duration {}{}",
            task.duration,
            Keyed("min", task.min_duration)
        )?;
        self.windows(format_args!("task_window {name}"), &task.windows)?;
        if task.windows.allow_nothing() {
            writeln!(self, "task_needs {name} window")?;
        }
        if task.needs_option {
            writeln!(self, "task_needs {name} option")?;
        }
        if task.priority != Decimal::ONE {
            writeln!(self, "task_priority {name} {}", task.priority)?;
        }
        if task.mandatory && task.pin.is_none() {
            writeln!(self, "task_mandatory {name} true")?;
        }
        if let Some(&Due { time, late, early }) = task.due.as_deref() {
            let [late, early] = [("late", late), ("early", early)]
                .map(|(key, rate)| Keyed(key, (rate != Default::default()).then_some(rate)));
            writeln!(self, "task_due {name} {time}{late}{early}")?;
        }
        self.requirements(
            format_args!("require {name}"),
            &task.requirements,
            &task.physics,
        )?;
        self.effects("", format_args!("{name}"), &task.changes, &task.physics)?;
        for attribute in &task.attributes {
            let key = Spelled::word(&attribute.name);
            match &attribute.value {
                Value::Number(number) => writeln!(self, "attribute {name} {key} {number}")?,
                Value::Text(text) => {
                    writeln!(self, "attribute {name} {key} {}", Spelled::text(text))?
                }
            }
        }
        task.options
            .iter()
            .try_for_each(|it| self.option(&name, it))?;
        // A position comes after the hold, which may be an option's.
        self.positions(format_args!("position {name}"), &task.physics)?;
        if let Some(pin) = &task.pin {
            let option = pin
                .option
                .map(|it| format!(" option {}", Spelled::word(&task.options[it].name)));
            let (end, option) = (Keyed("end", pin.end), option.unwrap_or_default());
            writeln!(self, "pin {name} {}{end}{option}", pin.start)?;
        }
        Ok(())
    }

    fn option(&mut self, task: &Spelled, option: &TaskOption) -> fmt::Result {
        let owner = format_args!("{task} {}", Spelled::word(&option.name));
        let priority = Keyed(
            "priority",
            Some(option.priority).filter(|&it| it != Decimal::ONE),
        );
        writeln!(
            self,
            "option {owner}{}{priority}",
            Keyed("duration", option.duration)
        )?;
        self.requirements(
            format_args!("option_require {owner}"),
            &option.requirements,
            &option.physics,
        )?;
        self.windows(format_args!("option_window {owner}"), &option.windows)?;
        if option.windows.allow_nothing() {
            // Only a window that is over by the epoch says this of an option.
            let [start, end] = [-1, 0].map(|it| self.scenario.instant_text(it.into()));
            writeln!(self, "option_window {owner} {start} {end}")?;
        }
        self.effects("option_", owner, &option.changes, &option.physics)?;
        self.positions(format_args!("option_position {owner}"), &option.physics)
    }

    fn windows(&mut self, head: fmt::Arguments, windows: &Windows) -> fmt::Result {
        windows.iter().try_for_each(|&it| self.span(head, it))
    }

    fn span(&mut self, head: fmt::Arguments, Window { start, end }: Window) -> fmt::Result {
        match end {
            Some(end) => writeln!(self, "{head} {start} {end}"),
            None => writeln!(self, "{head} {start} inf"),
        }
    }

    fn requirements(
        &mut self,
        head: fmt::Arguments,
        requirements: &[Requirement],
        physics: &Physics,
    ) -> fmt::Result {
        for (place, requirement) in requirements.iter().enumerate() {
            let resource = Spelled::word(self.scenario.resource_name(requirement.resource));
            let setup = Keyed::unless_zero("setup", requirement.setup);
            let teardown = Keyed::unless_zero("teardown", requirement.teardown);
            let state = Keyed("in", physics.state(place).map(|it| Spelled::word(it)));
            writeln!(
                self,
                "{head} {resource} {}{setup}{teardown}{state}",
                requirement.demand
            )?;
        }
        Ok(())
    }

    /// What a task or an option does to stores. Their keywords begin with `prefix`.
    fn effects(
        &mut self,
        prefix: &str,
        owner: fmt::Arguments,
        changes: &[Change],
        physics: &Physics,
    ) -> fmt::Result {
        let stores = &self.scenario.stores;
        for &Change { store, amount, at } in changes {
            let store = Spelled::word(&stores[store].name);
            writeln!(
                self,
                "{prefix}change {owner} {store} {amount} at {}",
                at.word()
            )?;
        }
        for flow in &physics.flows {
            writeln!(
                self,
                "{prefix}flow {owner} {} {}",
                Spelled::word(&stores[flow.store].name),
                flow.rate
            )?;
        }
        Ok(())
    }

    fn positions(&mut self, head: fmt::Arguments, physics: &Physics) -> fmt::Result {
        for track in &physics.tracks {
            let resource = &self.scenario.resources[track.resource];
            let is_direction = resource.motion.is_some_and(|it| it.metric == Metric::Angle);
            for waypoint in &track.waypoints {
                let last = waypoint
                    .coordinates
                    .iter()
                    .rposition(|it| is_direction || !it.is_zero());
                let given = &waypoint.coordinates[..=last.unwrap_or(0)];
                let place = String::from_iter(given.iter().map(|it| format!(" {it}")));
                writeln!(
                    self,
                    "{head} {}{place}{}",
                    Spelled::word(&resource.name),
                    Keyed("at", waypoint.time)
                )?;
            }
        }
        Ok(())
    }

    fn links(&mut self) -> fmt::Result {
        self.begin_group();
        for &Link {
            before,
            after,
            timing,
            is_required,
        } in &self.scenario.links
        {
            let keyword = if is_required { "precedence" } else { "spacing" };
            let [before, after] =
                [before, after].map(|it| Spelled::word(self.scenario.task_name(it)));
            let from = Keyed("from", (timing.from == Edge::Start).then_some("start"));
            let to = Keyed("to", (timing.to == Edge::End).then_some("end"));
            let lag = Keyed::unless_zero("lag", timing.lag.unwrap_or_default());
            let no_lag = Keyed("lag", timing.lag.is_none().then_some("-inf"));
            let max_lag = Keyed("max_lag", timing.max_lag);
            writeln!(
                self,
                "{keyword} {before} {after}{from}{to}{lag}{no_lag}{max_lag}"
            )?;
        }
        Ok(())
    }
}

/// An optional field at the end of a statement.
struct Keyed<T>(&'static str, Option<T>);

impl Keyed<Decimal> {
    fn unless_zero(key: &'static str, value: Decimal) -> Self {
        Self(key, (!value.is_zero()).then_some(value))
    }
}

impl<T: Display> Display for Keyed<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.1.as_ref()).map_or(Ok(()), |value| write!(f, " {} {value}", self.0))
    }
}
