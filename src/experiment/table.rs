//! One row for each replication. Nothing in it shows the order in which the rows were filled.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    mem,
    ops::RangeInclusive,
    sync::Arc,
};

use super::{Error, design::Design};
use crate::{spreadsheet::guard, trace::Number};

/// The columns before the results, and the one after them.
const FIXED_COLUMNS: [&str; 3] = ["replication", "status", "failure"];
/// Those that follow the first, if there are several design points.
const DESIGN_COLUMNS: [&str; 2] = ["point", "block"];

/// How far a study has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// How many replications it has, at all its design points together.
    pub replications: u64,
    /// How many have run to their end.
    pub succeeded: u64,
    /// How many have failed.
    pub failed: u64,
}

impl Counts {
    /// How many have succeeded or failed.
    pub fn finished(&self) -> u64 {
        self.succeeded + self.failed
    }
}

/// Sorted by name.
type Results = Vec<(Arc<str>, f64)>;

/// A finished replication's results, or why it has none.
#[derive(Clone, Debug)]
pub(super) enum Ending {
    Succeeded(Results),
    Failed(String),
}

#[derive(Clone, Debug)]
enum Row {
    Pending,
    Running(Results),
    Finished(Ending),
}

#[derive(Debug)]
pub(super) struct Table {
    design: Design,
    /// Whether any row has ever been claimed, which fixes the design.
    has_begun: bool,
    rows: Vec<Row>,
    /// Those of successful rows, which share their text, and how many rows have each.
    names: BTreeMap<Arc<str>, u64>,
    counts: Counts,
}

impl Table {
    pub fn new(replications: u64) -> Self {
        Self {
            design: Design::new(replications),
            has_begun: false,
            rows: vec![Row::Pending; replications as usize],
            names: BTreeMap::new(),
            counts: Counts {
                replications,
                ..Counts::default()
            },
        }
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    pub fn redesign<T>(
        &mut self,
        change: impl FnOnce(&mut Design) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.has_begun {
            return Err(Error::Begun);
        }
        let outcome = change(&mut self.design)?;
        self.counts.replications = self.design.replications();
        (self.rows).resize(self.counts.replications as usize, Row::Pending);
        Ok(outcome)
    }

    fn design_columns(&self) -> &'static [&'static str] {
        match self.design.point_count() {
            1 => &[],
            _ => &DESIGN_COLUMNS,
        }
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// `numbers`, if both its ends are replications. Other methods take only such numbers.
    pub fn checked(&self, numbers: RangeInclusive<u64>) -> Result<RangeInclusive<u64>, Error> {
        let replications = self.counts.replications;
        let mut ends = [*numbers.start(), *numbers.end()].into_iter();
        match ends.find(|end| !(1..=replications).contains(end)) {
            Some(number) => Err(Error::NoSuchReplication {
                number,
                replications,
            }),
            None => Ok(numbers),
        }
    }

    /// Marks a replication as running, unless it is so already or has finished.
    pub fn claim(&mut self, number: u64) -> bool {
        let row = self.row(number);
        let is_free = matches!(row, Row::Pending);
        if is_free {
            *row = Row::Running(Vec::new());
            self.has_begun = true;
        }
        is_free
    }

    pub fn record(&mut self, number: u64, name: &str, value: f64) -> Result<(), Error> {
        self.checked(number..=number)?;
        if name.is_empty() || FIXED_COLUMNS.contains(&name) || self.design_columns().contains(&name)
        {
            return Err(Error::Name(name.to_owned()));
        }
        if !value.is_finite() {
            let name = name.to_owned();
            return Err(Error::NotFinite {
                number,
                name,
                value,
            });
        }
        let shared = self.names.get_key_value(name).map(|it| it.0.clone());
        let Row::Running(results) = self.row(number) else {
            return Err(Error::NotRunning(number));
        };
        match place(results, name) {
            Ok(place) => results[place].1 = value,
            Err(place) => results.insert(place, (shared.unwrap_or_else(|| name.into()), value)),
        }
        Ok(())
    }

    /// Ends a running replication, with its results or with a failure.
    pub fn finish(&mut self, number: u64, verdict: Result<(), String>) {
        if let Row::Running(results) = self.row(number) {
            let results = mem::take(results);
            let ending = verdict.map_or_else(Ending::Failed, |()| Ending::Succeeded(results));
            self.fill(number, ending);
        }
    }

    /// Takes a replication that finished elsewhere, unless it has begun here.
    pub fn adopt(&mut self, number: u64, ending: Ending) {
        if self.claim(number) {
            self.fill(number, ending);
        }
    }

    /// Makes a finished replication pending again.
    pub fn discard(&mut self, number: u64) {
        let row = self.row(number);
        match mem::replace(row, Row::Pending) {
            Row::Finished(Ending::Succeeded(results)) => {
                self.counts.succeeded -= 1;
                for (name, _) in results {
                    self.names.entry(name).and_modify(|rows| *rows -= 1);
                }
                self.names.retain(|_, rows| *rows > 0);
            }
            Row::Finished(Ending::Failed(_)) => self.counts.failed -= 1,
            unfinished => *row = unfinished,
        }
    }

    fn fill(&mut self, number: u64, mut ending: Ending) {
        if let Ending::Succeeded(results) = &mut ending {
            self.counts.succeeded += 1;
            results.shrink_to_fit();
            for (name, _) in results {
                let entry = self.names.entry(name.clone());
                name.clone_from(entry.key());
                *entry.or_default() += 1;
            }
        } else {
            self.counts.failed += 1;
        }
        *self.row(number) = Row::Finished(ending);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(|name| &**name)
    }

    pub fn endings(&self, numbers: RangeInclusive<u64>) -> impl Iterator<Item = (u64, &Ending)> {
        numbers.filter_map(|number| match &self.rows[number as usize - 1] {
            Row::Finished(ending) => Some((number, ending)),
            Row::Pending | Row::Running(_) => None,
        })
    }

    pub fn failures(&self, numbers: RangeInclusive<u64>) -> impl Iterator<Item = (u64, &str)> {
        self.endings(numbers)
            .filter_map(|(number, ending)| match ending {
                Ending::Failed(cause) => Some((number, cause.as_str())),
                Ending::Succeeded(_) => None,
            })
    }

    pub fn column(&self, name: &str) -> Result<Vec<(u64, f64)>, Error> {
        if !self.names.contains_key(name) {
            return Err(Error::NoSuchResult(name.to_owned()));
        }
        let endings = self.endings(1..=self.counts.replications);
        let cells = endings.filter_map(|(number, ending)| match ending {
            Ending::Succeeded(results) => Some((number, value(results, name)?)),
            Ending::Failed(_) => None,
        });
        Ok(cells.collect())
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let [first, second, last] = FIXED_COLUMNS;
        let before_results = [&[first], self.design_columns(), &[second]].concat();
        for heading in before_results.into_iter().chain(self.names()) {
            csv.write_field(&*guard(heading))?;
        }
        csv.write_record([last])?;
        for (number, row) in (1_u64..).zip(&self.rows) {
            let (status, results, cause) = match row {
                Row::Finished(Ending::Succeeded(results)) => ("succeeded", &results[..], ""),
                Row::Finished(Ending::Failed(cause)) => ("failed", &[][..], cause.as_str()),
                Row::Pending | Row::Running(_) => ("pending", &[][..], ""),
            };
            csv.write_field(number.to_string())?;
            if let Some(point) = self.design.name_among_several(number) {
                csv.write_field(&*guard(point))?;
                csv.write_field(self.design.block_of(number).to_string())?;
            }
            csv.write_field(status)?;
            for name in self.names() {
                let cell = value(results, name).map(|value| Number(value).to_string());
                csv.write_field(cell.unwrap_or_default())?;
            }
            csv.write_record([&*guard(cause)])?;
        }
        csv.flush()
    }

    fn row(&mut self, number: u64) -> &mut Row {
        &mut self.rows[number as usize - 1]
    }
}

fn place(results: &[(Arc<str>, f64)], name: &str) -> Result<usize, usize> {
    results.binary_search_by(|(other, _)| (**other).cmp(name))
}

fn value(results: &[(Arc<str>, f64)], name: &str) -> Option<f64> {
    place(results, name).ok().map(|place| results[place].1)
}
