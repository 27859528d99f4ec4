//! A run as one HTML page, which opens offline and fetches nothing.
//!
//! This side gathers the facts as JSON. The scripts in `page/` work out the rest, and draw it.
//! Users' text reaches them only as JSON strings, and equal runs give equal bytes.

mod levels;
mod notices;
mod physics;
mod series;
mod study;
mod view_model;

use std::path::Path;

use askama::Template;
use serde::Serialize;

use crate::{
    scenario::{Date, Decimal, Scenario},
    sim::{Simulation, State},
    trace::{Error, Kind, Record, require_extension, write_atomically},
};
use notices::{Notice, Notices};
use series::Series;
use view_model::ViewModel;

const STYLE: &str = include_str!("page/report.css");
/// They share one scope, and each may use those before it.
const SCRIPTS: [&str; 15] = [
    include_str!("page/format.js"),
    include_str!("page/derive.js"),
    include_str!("page/svg.js"),
    include_str!("page/paint.js"),
    include_str!("page/levels.js"),
    include_str!("page/axis.js"),
    include_str!("page/details.js"),
    include_str!("page/rows.js"),
    include_str!("page/plots.js"),
    include_str!("page/chart.js"),
    include_str!("page/controls.js"),
    include_str!("page/keyboard.js"),
    include_str!("page/tables.js"),
    include_str!("page/summary.js"),
    include_str!("page/print.js"),
];
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Template)]
#[template(path = "report.html", config = "src/report/askama.toml")]
struct Page<'a> {
    title: &'a str,
    data: &'a Data<'a>,
}

/// All that the page knows. Its times are from the epoch.
#[derive(Serialize)]
struct Data<'a> {
    epoch: f64,
    /// That of the epoch: the whole seconds since 1970 began, and the fraction.
    date: Option<(i64, f64)>,
    now: f64,
    #[serde(flatten)]
    view_model: ViewModel<'a>,
    series: Vec<Series<'a>>,
    warnings: Notices<'a>,
    changes: Notices<'a>,
}

impl Simulation {
    /// Writes the run so far as a page, whose name must end in `.html`. A failure leaves any old
    /// file as it was.
    pub fn write_report(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write(&self.state(), path.as_ref())
    }
}

pub(crate) fn write(state: &State, path: &Path) -> Result<(), Error> {
    require_extension(path, &["html", "htm"], ".html")?;
    write_atomically(path, |out| write_page(state, out, path))
}

/// Writes the page to `out`, which errors call `path`.
pub(crate) fn write_page(
    state: &State,
    out: &mut dyn std::io::Write,
    path: &Path,
) -> Result<(), Error> {
    let (scenario, trace) = (state.timeline.scenario(), state.trace.whole_copy()?);
    let (now, current) = (state.engine.now().seconds(), state.timeline.current());
    let is_change = |&(place, record): &(usize, Record)| {
        let may_be = record.kind() == Kind::State && !trace.authors.is_hosts(place);
        may_be && Notice::from_engine(record, scenario).is_some()
    };
    let changes = trace.records().enumerate().filter(is_change);
    let others = trace.records().enumerate().filter(|it| !is_change(it));
    let warnings = trace
        .records_by_time()
        .filter(|it| it.kind() == Kind::Warning);
    let warnings = Notices::of(warnings, scenario);
    let date = scenario.date.map(Date::unix_seconds);
    let data = Data {
        epoch: scenario.epoch.to_f64(),
        date: (date.and_then(Decimal::whole_and_fraction))
            .map(|(seconds, fraction)| (seconds, fraction.to_f64())),
        now: since_epoch(scenario, now),
        view_model: ViewModel::of(&state.timeline, &current, &trace),
        series: series::of(others.map(|it| it.1), &state.timeline, now),
        changes: Notices::of(changes.map(|it| it.1), scenario)
            .with_measurements(&warnings, scenario),
        warnings,
    };
    let title = Some(scenario.name()).filter(|name| !name.is_empty());
    let page = Page {
        title: title.unwrap_or("Run report"),
        data: &data,
    };
    page.write_into(out).map_err(Error::writing(path))
}

/// A time on the clock, from the epoch. Subtracting doubles would add digits that it never had.
fn since_epoch(scenario: &Scenario, time: f64) -> f64 {
    match Decimal::try_from(time) {
        Ok(exact) if !scenario.epoch.is_zero() => exact.minus(scenario.epoch).to_f64(),
        _ => time - scenario.epoch.to_f64(),
    }
}
