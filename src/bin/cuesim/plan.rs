//! `cuesim plan`, and the part of it that `cuesim run` shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use cuesim::plan::{Plan, Planner};
use cuesim::scenario::Scenario;

use crate::failure::{Failure, Fallible};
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
    /// Start from this plan, and end with one that is no worse
    #[arg(long, value_name = "PLAN.csv")]
    pub start: Option<PathBuf>,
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
    /// Loads the `given` plan, or searches for one. From then on, signals let the command finish.
    /// `outputs` are the other files that the command will write.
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
        let plan = match given {
            Some(path) => {
                let plan = input::plan(&scenario, path)?;
                // There is no search to stop, but there are files to finish.
                signals::listen();
                plan
            }
            None => progress::search(&self.search.planner(&scenario)?, scenario)?,
        };
        let mut summary = Summary::of(plan.scenario());
        summary.plan(&plan);
        Ok((plan, summary))
    }

    /// Saves the plan, if that was asked for.
    pub fn save(&self, plan: &Plan, summary: &mut Summary) -> Fallible {
        match &self.output {
            Some(path) => summary.wrote(path, plan.save(path)),
            None => Ok(()),
        }
    }
}

impl Search {
    fn planner(&self, scenario: &Arc<Scenario>) -> Fallible<Planner> {
        let mut planner = Planner::default();
        planner.seed(self.seed);
        if let Some(rounds) = self.effort {
            planner.effort(rounds);
        }
        if let Some(seconds) = self.seconds {
            planner.seconds(seconds).map_err(Failure::bad_input)?;
        }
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
