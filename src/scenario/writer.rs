//! The writer of scenario text. What it writes reads back as an equal scenario.
//!
//! Defaults are left out, and a blank line sets off each task and each other group.

use std::fmt::{self, Display, Formatter};

use super::words::Spelled;
use super::{Decimal, Edge, Objective, Requirement, Scenario, Task, Value, Window, Windows};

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
        writer.precedences()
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
        for resource in &self.scenario.resources {
            let name = Spelled::word(&resource.name);
            writeln!(self, "resource {name} capacity {}", resource.capacity)?;
            self.windows(format_args!("window {name}"), &resource.windows)?;
            if resource.windows.allow_nothing() {
                writeln!(self, "resource_needs {name} window")?;
            }
            self.windows(format_args!("outage {name}"), &resource.outages)?;
        }
        for store in &self.scenario.stores {
            let name = Spelled::word(&store.name);
            writeln!(
                self,
                "store {name} capacity {} initial {}",
                store.capacity, store.initial
            )?;
        }
        Ok(())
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
        self.requirements(format_args!("require {name}"), &task.requirements)?;
        for change in &task.changes {
            let store = Spelled::word(&self.scenario.stores[change.store].name);
            let edge = match change.at {
                Edge::Start => "start",
                Edge::End => "end",
            };
            writeln!(self, "change {name} {store} {} at {edge}", change.amount)?;
        }
        for attribute in &task.attributes {
            let key = Spelled::word(&attribute.name);
            match &attribute.value {
                Value::Number(number) => writeln!(self, "attribute {name} {key} {number}")?,
                Value::Text(text) => {
                    writeln!(self, "attribute {name} {key} {}", Spelled::text(text))?
                }
            }
        }
        for option in &task.options {
            let key = Spelled::word(&option.name);
            writeln!(
                self,
                "option {name} {key}{}",
                Keyed("duration", option.duration)
            )?;
            self.requirements(
                format_args!("option_require {name} {key}"),
                &option.requirements,
            )?;
            self.windows(format_args!("option_window {name} {key}"), &option.windows)?;
            if option.windows.allow_nothing() {
                // Only a window that is over by the epoch says this of an option.
                let [start, end] = [-1, 0].map(|it| self.scenario.instant_text(it.into()));
                writeln!(self, "option_window {name} {key} {start} {end}")?;
            }
        }
        if let Some(pin) = &task.pin {
            let option = pin
                .option
                .map(|it| format!(" option {}", Spelled::word(&task.options[it].name)));
            let (end, option) = (Keyed("end", pin.end), option.unwrap_or_default());
            writeln!(self, "pin {name} {}{end}{option}", pin.start)?;
        }
        Ok(())
    }

    fn windows(&mut self, head: fmt::Arguments, windows: &Windows) -> fmt::Result {
        windows
            .iter()
            .try_for_each(|Window { start, end }| match end {
                Some(end) => writeln!(self, "{head} {start} {end}"),
                None => writeln!(self, "{head} {start} inf"),
            })
    }

    fn requirements(&mut self, head: fmt::Arguments, requirements: &[Requirement]) -> fmt::Result {
        for requirement in requirements {
            let resource = Spelled::word(self.scenario.resource_name(requirement.resource));
            let setup = Keyed::unless_zero("setup", requirement.setup);
            let teardown = Keyed::unless_zero("teardown", requirement.teardown);
            writeln!(
                self,
                "{head} {resource} {}{setup}{teardown}",
                requirement.demand
            )?;
        }
        Ok(())
    }

    fn precedences(&mut self) -> fmt::Result {
        self.begin_group();
        for precedence in &self.scenario.precedences {
            let before = Spelled::word(self.scenario.task_name(precedence.before));
            let after = Spelled::word(self.scenario.task_name(precedence.after));
            let lag = Keyed::unless_zero("lag", precedence.lag);
            let max_lag = Keyed("max_lag", precedence.max_lag);
            writeln!(self, "precedence {before} {after}{lag}{max_lag}")?;
        }
        Ok(())
    }
}

/// An optional field at the end of a statement.
struct Keyed(&'static str, Option<Decimal>);

impl Keyed {
    fn unless_zero(key: &'static str, value: Decimal) -> Self {
        Self(key, (!value.is_zero()).then_some(value))
    }
}

impl Display for Keyed {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.1
            .map_or(Ok(()), |value| write!(f, " {} {value}", self.0))
    }
}
