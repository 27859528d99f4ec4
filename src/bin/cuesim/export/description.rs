//! `modelDescription.xml`, from the templates in `bindings/fmi/description`, which escape all text.

use askama::Template;
use cuesim::plan::Plan;
use cuesim::sim::Simulation;

use super::Version;
use super::archive::Outcome;
use super::variables::{Causality, Meaning, Variable, legal};

#[derive(Template)]
#[template(path = "fmi2.xml", config = "bindings/fmi/description/askama.toml")]
struct Fmi2<'a> {
    model: &'a Model<'a>,
}

#[derive(Template)]
#[template(path = "fmi3.xml", config = "bindings/fmi/description/askama.toml")]
struct Fmi3<'a> {
    model: &'a Model<'a>,
}

/// What tells one FMU from another.
pub struct Identity {
    /// The name of the binary, which is an identifier of C.
    pub identifier: String,
    /// Ties the description to the resources.
    pub token: String,
}

struct Model<'a> {
    identity: &'a Identity,
    name: String,
    experiment: Experiment,
    variables: Vec<Declaration<'a>>,
    /// Their value references.
    outputs: Vec<usize>,
}

struct Experiment {
    start: f64,
    stop: Option<f64>,
    step: Option<f64>,
}

struct Declaration<'a> {
    name: &'a str,
    /// The type, which is the name of an element.
    kind: &'static str,
    causality: &'static str,
    variability: &'static str,
    start: Option<String>,
    unit: Option<&'static str>,
    description: &'static str,
}

pub fn write(
    version: Version,
    identity: &Identity,
    plan: &Plan,
    variables: &[Variable],
) -> Outcome<String> {
    let mut simulation = Simulation::with_plan(plan, 0)?;
    let declare = |it| Declaration::new(it, version, &simulation);
    let is_output = |&place: &usize| variables[place].causality() == Causality::Output;
    let model = &Model {
        identity,
        name: match plan.scenario().name() {
            "" => identity.identifier.clone(),
            name => legal(name),
        },
        variables: variables.iter().map(declare).collect(),
        outputs: (0..variables.len()).filter(is_output).collect(),
        experiment: Experiment::of(&mut simulation)?,
    };
    Ok(match version {
        Version::Two => Fmi2 { model }.render()?,
        Version::Three => Fmi3 { model }.render()?,
    })
}

impl Experiment {
    /// From the epoch to the horizon or, with none, to the last change of a load.
    fn of(simulation: &mut Simulation) -> Outcome<Self> {
        let (scenario, start) = (simulation.scenario(), simulation.now());
        let stop = match scenario.horizon() {
            Some(horizon) => start + horizon.to_f64(),
            None => {
                simulation.on_task_teardown(|_, _, _| Ok(()))?;
                simulation.run()?.time
            }
        };
        Ok(Self {
            start,
            stop: (stop > start).then_some(stop),
            step: scenario.time_step().map(|it| it.to_f64()),
        })
    }
}

impl<'a> Declaration<'a> {
    /// `simulation` has not begun.
    fn new(variable: &'a Variable, version: Version, simulation: &Simulation) -> Self {
        use Meaning::*;
        let real = match version {
            Version::Two => "Real",
            Version::Three => "Float64",
        };
        let (kind, variability) = match variable.meaning {
            Time | Level(_) | Measured(_) => (real, "continuous"),
            Load(_) | Sum(_) => (real, "discrete"),
            Running(_) | Out(_) | UseMeasured(_) => ("Boolean", "discrete"),
            TraceFile => ("String", "tunable"),
        };
        Self {
            name: &variable.name,
            kind,
            variability,
            causality: match variable.causality() {
                Causality::Independent => "independent",
                Causality::Parameter => "parameter",
                Causality::Input => "input",
                Causality::Output => "output",
            },
            start: match variable.meaning {
                TraceFile => Some(String::new()),
                Out(_) | UseMeasured(_) => Some("false".into()),
                Measured(store) => Some(format!("{:?}", simulation.store_level(store))),
                Time | Load(_) | Level(_) | Running(_) | Sum(_) => None,
            },
            unit: matches!(variable.meaning, Time).then_some("s"),
            description: match variable.meaning {
                Time => "The time on the scenario's clock",
                TraceFile => "A .csv or .json file for the trace, which is written on termination",
                Load(_) => "How much of the resource is held, setups and teardowns included",
                Level(_) => "The level of the store",
                Running(_) => "Whether the task is running",
                Sum(_) => "The sum of the attribute over the running tasks",
                Out(_) => "While this is true the resource is out, and what runs on it fails",
                Measured(_) => {
                    "The real level of the store. It counts only while use_measured is true"
                }
                UseMeasured(_) => {
                    "While this is true, each step takes the measured level as a fact"
                }
            },
        }
    }
}
