//! A study as one HTML page. It has no script: the template escapes users' text, and the figures
//! are plain SVG. Equal studies give equal bytes.

mod scale;

use std::path::Path;

use askama::Template;

use super::{STYLE, VERSION};
use crate::{
    experiment::{Counts, Error, Estimate, Samples, Study},
    trace::{self, Number, require_extension, write_atomically},
};
use scale::{Axis, Bins, rounded};

const STUDY_STYLE: &str = include_str!("../page/study.css");
const MOST_FAILURES: usize = 1000;

#[derive(Template)]
#[template(path = "study.html", config = "src/report/askama.toml")]
struct Page {
    seed: i64,
    counts: Counts,
    is_cancelled: bool,
    /// The names of the design points.
    points: Vec<String>,
    /// In percent.
    confidence: Number,
    results: Vec<Section>,
    failures: Vec<Failure>,
}

/// One result.
struct Section {
    name: String,
    /// For each design point.
    means: Vec<Option<Interval>>,
    histograms: Vec<Vec<Bar>>,
    bins: Bins,
    /// For each design point after the first.
    differences: Vec<Option<Interval>>,
    /// Where no difference lies on their axis.
    zero: f64,
}

/// An estimate in words, and on an axis that it shares with the others of its table.
struct Interval {
    count: u64,
    mean: String,
    /// `None` if a single value gives no interval.
    ends: Option<[String; 2]>,
    deviation: String,
    verdict: &'static str,
    /// The low end, the mean and the high end, in percent of the axis.
    places: [f64; 3],
}

struct Bar {
    /// Its place among the bins.
    bin: usize,
    /// In percent of the tallest in its section.
    height: f64,
    count: usize,
}

struct Failure {
    replication: u64,
    point: String,
    cause: String,
}

impl Study {
    /// Writes the study so far as a page, whose name must end in `.html`, with intervals at a
    /// `confidence` such as 0.95. A failure leaves any old file as it was.
    pub fn write_report(&self, path: impl AsRef<Path>, confidence: f64) -> Result<(), Error> {
        let path = path.as_ref();
        require_extension(path, &["html", "htm"], ".html")?;
        let page = Page::of(self, confidence)?;
        Ok(write_atomically(path, |out| {
            page.write_into(out).map_err(trace::Error::writing(path))
        })?)
    }
}

impl Page {
    fn of(study: &Study, confidence: f64) -> Result<Self, Error> {
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::Confidence(confidence));
        }
        let points = (1..=study.point_count()).map(|point| study.point_name(point));
        let points = points.collect::<Result<Vec<_>, _>>()?;
        // Another thread may discard a result meanwhile.
        let results = study.names().into_iter().filter_map(|name| {
            let samples = study.samples(&name).ok()?;
            Some(Section::of(&name, &samples, points.len(), confidence))
        });
        let failures = study.failures().into_iter().take(MOST_FAILURES);
        let failures = failures.map(|(replication, cause)| {
            Ok(Failure {
                replication,
                point: study.point_name(study.point_of(replication)?)?,
                cause,
            })
        });
        Ok(Self {
            seed: study.seed(),
            counts: study.counts(),
            is_cancelled: study.is_cancelled(),
            confidence: Number((confidence * 1e12).round() / 1e10),
            results: results.collect(),
            failures: failures.collect::<Result<_, Error>>()?,
            points,
        })
    }

    fn has_points(&self) -> bool {
        self.points.len() > 1
    }

    fn pending(&self) -> u64 {
        self.counts.replications - self.counts.finished()
    }
}

impl Section {
    fn of(name: &str, samples: &Samples, points: usize, confidence: f64) -> Self {
        let means = (1..=points).map(|point| samples.estimate(point, confidence).ok());
        let means: Vec<_> = means.collect();
        let differences = (2..=points).map(|point| samples.difference(point, 1, confidence).ok());
        let differences: Vec<_> = differences.collect();
        let of_means = Axis::over(means.iter().flatten().flat_map(marks));
        let of_differences = Axis::over(differences.iter().flatten().flat_map(marks).chain([0.0]));
        let on = |axis: &Axis, estimates: &[Option<Estimate>]| {
            let interval = |it: &Option<_>| it.as_ref().map(|it| Interval::of(it, axis));
            estimates.iter().map(interval).collect()
        };
        let values: Vec<_> = (1..=points).flat_map(|it| samples.values(it)).collect();
        let bins = Bins::over(&values, values.len() / points);
        let counts: Vec<_> = (1..=points)
            .map(|it| bins.count(samples.values(it)))
            .collect();
        let tallest = counts.iter().flatten().copied().max().unwrap_or_default();
        Self {
            name: name.to_owned(),
            means: on(&of_means, &means),
            histograms: counts.iter().map(|it| bars(it, tallest)).collect(),
            bins,
            differences: on(&of_differences, &differences),
            zero: of_differences.percent(0.0),
        }
    }
}

fn bars(counts: &[usize], tallest: usize) -> Vec<Bar> {
    /// So that a single value shows.
    const LEAST_HEIGHT: usize = 3;
    let filled = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let bar = |(bin, &count): (usize, &usize)| Bar {
        bin,
        height: (100 * count / tallest).max(LEAST_HEIGHT) as f64,
        count,
    };
    filled.map(bar).collect()
}

/// The low end, the mean and the high end. An end that is infinite is drawn at the mean.
fn marks(estimate: &Estimate) -> [f64; 3] {
    let finite = |end: f64| if end.is_finite() { end } else { estimate.mean };
    [estimate.low, estimate.mean, estimate.high].map(finite)
}

impl Interval {
    fn of(estimate: &Estimate, axis: &Axis) -> Self {
        let (low, high) = (estimate.low, estimate.high);
        let shown = |value| rounded(value, high - estimate.mean);
        Self {
            count: estimate.count,
            mean: shown(estimate.mean),
            ends: (estimate.count > 1).then(|| [low, high].map(shown)),
            deviation: shown(estimate.deviation),
            verdict: match (low > 0.0, high < 0.0) {
                (true, _) => "higher",
                (_, true) => "lower",
                _ if low == high => "the same",
                _ => "not told apart",
            },
            places: marks(estimate).map(|it| axis.percent(it)),
        }
    }
}
