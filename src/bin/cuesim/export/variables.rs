//! The variables of an FMU, and their names. A variable's value reference is its place in the list.

use std::collections::HashSet;

use cuesim::scenario::{ResourceId, Scenario, StoreId, TaskId, Value};
use indexmap::IndexSet;
use wildmatch::WildMatch;

use crate::failure::{Failure, Fallible};

pub struct Variable {
    pub name: String,
    pub meaning: Meaning,
}

pub enum Meaning {
    Time,
    TraceFile,
    Load(ResourceId),
    Level(StoreId),
    Running(TaskId),
    /// Of the attribute of this name.
    Sum(String),
    Out(ResourceId),
    Measured(StoreId),
    /// It comes straight after its store's `Measured`.
    UseMeasured(StoreId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Causality {
    Independent,
    Parameter,
    Input,
    Output,
}

impl Variable {
    pub fn causality(&self) -> Causality {
        use Meaning::*;
        match self.meaning {
            Time => Causality::Independent,
            TraceFile => Causality::Parameter,
            Load(_) | Level(_) | Running(_) | Sum(_) => Causality::Output,
            Out(_) | Measured(_) | UseMeasured(_) => Causality::Input,
        }
    }

    /// Its line in `variables.txt`, which tells the binary what it stands for.
    pub fn entry(&self) -> String {
        let suffix = self.meaning.suffix();
        let index = match &self.meaning {
            Meaning::Time | Meaning::TraceFile => return suffix.into(),
            Meaning::Sum(attribute) => return format!("{suffix} {attribute}"),
            Meaning::Load(id) | Meaning::Out(id) => id.index(),
            Meaning::Level(id) | Meaning::Measured(id) | Meaning::UseMeasured(id) => id.index(),
            Meaning::Running(id) => id.index(),
        };
        format!("{suffix} {}", index + 1)
    }
}

impl Meaning {
    /// Each is different, so that a task, a resource and a store may have one name.
    fn suffix(&self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::TraceFile => "trace_file",
            Self::Load(_) => "load",
            Self::Level(_) => "level",
            Self::Running(_) => "running",
            Self::Sum(_) => "sum",
            Self::Out(_) => "out",
            Self::Measured(_) => "measured",
            Self::UseMeasured(_) => "use_measured",
        }
    }

    /// Its name, with that of its owner as the scenario spells it.
    fn name(&self, scenario: &Scenario) -> String {
        let owner = match *self {
            Self::Time | Self::TraceFile => return self.suffix().into(),
            Self::Sum(ref attribute) => attribute,
            Self::Load(id) | Self::Out(id) => scenario.resource_name(id),
            Self::Level(id) | Self::Measured(id) | Self::UseMeasured(id) => scenario.store_name(id),
            Self::Running(id) => scenario.task_name(id),
        };
        format!("{owner}.{}", self.suffix())
    }
}

/// A scenario's variables, with only those outputs that match one of the `patterns`, if there are any.
pub fn choose(scenario: &Scenario, patterns: &[String]) -> Fallible<Vec<Variable>> {
    let mut variables = all(scenario);
    make_names_legal(&mut variables);
    let is_output = |it: &Variable| it.causality() == Causality::Output;
    let mut is_kept = Vec::from_iter(
        variables
            .iter()
            .map(|it| patterns.is_empty() || !is_output(it)),
    );
    for pattern in patterns {
        // A space after a comma may be the list's, or the name's.
        let matchers = [pattern, pattern.trim()].map(WildMatch::new);
        let mut has_matched = false;
        for (variable, is_kept) in variables.iter().zip(&mut is_kept) {
            if is_output(variable) && matchers.iter().any(|it| it.matches(&variable.name)) {
                (*is_kept, has_matched) = (true, true);
            }
        }
        if !has_matched {
            return Err(Failure::bad_input(format_args!(
                "--outputs: no output matches `{pattern}`; they are named RESOURCE.load, \
                 STORE.level, TASK.running and ATTRIBUTE.sum"
            )));
        }
    }
    let pairs = variables.into_iter().zip(is_kept);
    Ok(pairs
        .filter_map(|(it, is_kept)| is_kept.then_some(it))
        .collect())
}

fn all(scenario: &Scenario) -> Vec<Variable> {
    use Meaning::*;
    let attributes = scenario.task_ids().flat_map(|it| scenario.attributes(it));
    let numbers = attributes.filter(|(_, value)| matches!(value, Value::Number(_)));
    let summed: IndexSet<&str> = numbers.map(|(name, _)| name).collect();

    let mut meanings = vec![Time, TraceFile];
    meanings.extend(scenario.resource_ids().map(Load));
    meanings.extend(scenario.store_ids().map(Level));
    meanings.extend(scenario.task_ids().map(Running));
    meanings.extend(summed.into_iter().map(|it| Sum(it.into())));
    meanings.extend(scenario.resource_ids().map(Out));
    meanings.extend((scenario.store_ids()).flat_map(|it| [Measured(it), UseMeasured(it)]));
    let variable = |meaning: Meaning| Variable {
        name: meaning.name(scenario),
        meaning,
    };
    meanings.into_iter().map(variable).collect()
}

/// A name that is legal keeps its spelling. Any other gains `_` in front for as long as it is taken.
fn make_names_legal(variables: &mut [Variable]) {
    let mut taken: HashSet<String> = variables.iter().map(|it| it.name.clone()).collect();
    for variable in variables
        .iter_mut()
        .filter(|it| it.name.contains(is_forbidden))
    {
        variable.name = legal(&variable.name);
        while !taken.insert(variable.name.clone()) {
            variable.name.insert(0, '_');
        }
    }
}

/// The text with `_` for each character that a model description cannot hold.
pub fn legal(text: &str) -> String {
    text.replace(is_forbidden, "_")
}

/// FMI's `flat` names may hold anything but tabs and line breaks, and what XML itself forbids.
fn is_forbidden(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}
