//! A run as one HTML page, which opens offline and fetches nothing.
//!
//! This side gathers the facts as JSON. The scripts in `page/` work out the rest, and draw it.
//! Users' text reaches them only as JSON strings, and equal runs give equal bytes.

mod series;
mod view_model;

use std::{collections::HashSet, path::Path};

use askama::Template;
use serde::Serialize;

use crate::{
    sim::{Simulation, State},
    trace::{Error, Kind, Record, require_extension, write_atomically},
};
use series::Series;
use view_model::ViewModel;

const STYLE: &str = include_str!("page/report.css");
/// They share one scope, and each may use those before it.
const SCRIPTS: [&str; 7] = [
    include_str!("page/format.js"),
    include_str!("page/derive.js"),
    include_str!("page/paint.js"),
    include_str!("page/rows.js"),
    include_str!("page/chart.js"),
    include_str!("page/controls.js"),
    include_str!("page/summary.js"),
];
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Later notices of a kind are only counted.
const MOST_NOTICES: usize = 10_000;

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
    now: f64,
    #[serde(flatten)]
    view_model: ViewModel<'a>,
    series: Vec<Series<'a>>,
    warnings: Notices<'a>,
    /// The states that are not series.
    changes: Notices<'a>,
}

#[derive(Serialize)]
struct Notices<'a> {
    first: Vec<Notice<'a>>,
    count: usize,
}

#[derive(Serialize)]
struct Notice<'a> {
    time: f64,
    text: &'a str,
    value: f64,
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
    let (epoch, now) = (scenario.epoch.to_f64(), state.engine.now().seconds());
    let current = state.timeline.current();
    let series = series::of(&trace, epoch, now);
    let plotted: HashSet<_> = series.iter().filter_map(Series::state_label).collect();
    let of_kind = |kind| trace.records_by_time().filter(move |it| it.kind() == kind);
    let changes = of_kind(Kind::State).filter(|it| !plotted.contains(it.label()));
    let data = Data {
        epoch,
        now: now - epoch,
        view_model: ViewModel::of(&state.timeline, &current),
        series,
        warnings: Notices::of(of_kind(Kind::Warning), epoch),
        changes: Notices::of(changes, epoch),
    };
    let title = Some(scenario.name()).filter(|name| !name.is_empty());
    let page = Page {
        title: title.unwrap_or("Run report"),
        data: &data,
    };
    page.write_into(out).map_err(Error::writing(path))
}

impl<'a> Notices<'a> {
    fn of(mut records: impl Iterator<Item = Record<'a>>, epoch: f64) -> Self {
        let first = records.by_ref().take(MOST_NOTICES).map(|record| Notice {
            time: record.time() - epoch,
            text: record.label(),
            value: record.value(),
        });
        let first: Vec<_> = first.collect();
        let count = first.len() + records.count();
        Self { first, count }
    }
}
