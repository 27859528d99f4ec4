//! `cuesim plan`, and the part of it that `cuesim run` and `cuesim export` share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use cuesim::plan::{Draft, Plan, PlanError, Planner};
use cuesim::scenario::{DateError, Scenario};

use crate::failure::{Failure, Fallible, warn};
use crate::summary::Summary;
use crate::{destination, input, progress, signals};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Scenario text, or a PSPLIB (.sm) or Patterson (.rcp) file
    pub scenario: PathBuf,
    /// Save the plan
    #[arg(short, long, value_name = "PLAN.csv")]
    pub output: Option<PathBuf>,
    /// Save its starts and ends as dates in UTC
    #[arg(long, requires = "output")]
    dates: bool,
    #[command(flatten, next_help_heading = "Search")]
    pub search: Search,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(allow_negative_numbers = true)]
pub struct Search {
    #[arg(long, value_name = "N", value_parser = parser::<u64>("a whole number, 0 or more"), help = format!(
        "Rounds of search; 0 gives the greedy plan [default: {}]", Planner::DEFAULT_EFFORT
    ))]
    effort: Option<u64>,
    /// Stop after this long; without --effort, search for this long
    #[arg(long, value_name = "S", value_parser = parser::<f64>("a number, such as 1.5"))]
    seconds: Option<f64>,
    /// Threads to use, which changes only the time taken [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parser::<NonZeroUsize>("a whole number above 0"))]
    threads: Option<NonZeroUsize>,
    /// Seed of the search
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = parser::<u64>("a whole number, 0 or more"))]
    seed: u64,
    /// Start from this plan, and end with one that is no worse and keeps its pinned rows
    #[arg(long, value_name = "PLAN.csv", group = "earlier")]
    pub start: Option<PathBuf>,
    /// Make this plan valid: keep its pinned rows, and change as few other tasks as possible
    #[arg(long, value_name = "PLAN.csv", group = "earlier")]
    pub mend: Option<PathBuf>,
    /// With --start or --mend, change a task only for a gain of more than this much value
    #[arg(long, value_name = "V", requires = "earlier", value_parser = parser::<f64>("a number, such as 1.5"))]
    change_cost: Option<f64>,
}

/// Says what is wanted, where the standard parsers would speak of digits and literals.
fn parser<T: FromStr>(wanted: &'static str) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| text.parse().map_err(|_| format!("it must be {wanted}"))
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let (plan, mut summary) = arguments.obtain(None, &[])?;
    arguments.save(&plan, &mut summary)?;
    summary.print_and_judge(&plan)
}

impl Arguments {
    /// Loads the scenario, and then the `given` plan or a new one. `outputs` are the other files that
    /// the command will write.
    pub fn obtain(
        &self,
        given: Option<&Path>,
        outputs: &[Option<&Path>],
    ) -> Fallible<(Plan, Summary)> {
        let scenario = input::scenario(&self.scenario)?;
        if let Some(path) = &self.output {
            destination::check(path, &[Some(&self.scenario)])?;
        }
        for path in outputs.iter().chain([&self.output.as_deref()]).flatten() {
            destination::check_inputs(path, &scenario)?;
        }
        if self.dates
            && let Err(error @ DateError::Undated) = scenario.to_date(0.0)
        {
            return Err(Failure::bad_input(format_args!("--dates {error}")));
        }
        self.search.unless_given(given, scenario)
    }

    /// Saves the plan, if that was asked for.
    pub fn save(&self, plan: &Plan, summary: &mut Summary) -> Fallible {
        match &self.output {
            Some(path) if self.dates => summary.wrote(path, plan.save_with_dates(path)),
            Some(path) => summary.wrote(path, plan.save(path)),
            None => Ok(()),
        }
    }
}

impl Search {
    /// Loads the `given` plan, or searches for one. From then on, signals let the command finish.
    pub fn unless_given(
        &self,
        given: Option<&Path>,
        scenario: Arc<Scenario>,
    ) -> Fallible<(Plan, Summary)> {
        let plan = match given {
            Some(path) => {
                if *self != Self::default() {
                    warn(
                        "--plan is played as it is, with no search; to improve on it, use --start",
                    );
                }
                let plan = input::plan(&scenario, path)?;
                // There is no search to stop, but there are files to finish.
                signals::listen();
                plan
            }
            None => self.run(scenario)?,
        };
        let mut summary = Summary::of(plan.scenario());
        summary.plan(&plan);
        Ok((plan, summary))
    }

    fn run(&self, scenario: Arc<Scenario>) -> Fallible<Plan> {
        let planner = self.planner(&scenario)?;
        let Some(path) = &self.mend else {
            let plan = progress::search(|observe| planner.plan_with(scenario, observe));
            return plan.map_err(Failure::bad_input);
        };
        let draft = Draft::load_with(scenario, path, warn)?;
        progress::search(|observe| planner.mend_with(&draft, observe)).map_err(
            |error| match error {
                PlanError::Pins(faults) => Failure::Pins(path.clone(), faults),
                other => Failure::bad_input(other),
            },
        )
    }

    fn planner(&self, scenario: &Arc<Scenario>) -> Fallible<Planner> {
        let mut planner = Planner::default();
        planner.seed(self.seed);
        if let Some(rounds) = self.effort {
            planner.effort(rounds);
        }
        if let Some(seconds) = self.seconds {
            planner.seconds(seconds).map_err(Failure::bad_input)?;
        }
        (planner.change_cost(self.change_cost)).map_err(Failure::bad_input)?;
        if let Some(threads) = self
            .threads
            .or_else(|| std::thread::available_parallelism().ok())
        {
            planner.threads(threads);
        }
        if let Some(path) = &self.start {
            planner.start(input::plan(scenario, path)?);
        }
        Ok(planner)
    }
}
