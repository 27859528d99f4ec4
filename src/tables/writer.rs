//! Cells, spelled so that pandas and spreadsheets both take them for what they are.
//!
//! A date is `2027-03-01 06:00:00`, since spreadsheets keep one with a `T` or a zone as text. pandas
//! reads a whole column in the format of its first date, so if any date of a table has milliseconds,
//! all have.

use std::{
    fmt::Write as _,
    io::{self, Write},
};

use jiff::{Timestamp, tz::Offset};

use crate::{
    plan::Placement,
    scenario::{Decimal, Scenario, TaskId},
    spreadsheet::guard,
    trace::Number,
};

/// The places of a second that a spreadsheet keeps.
const MILLISECONDS: i32 = 3;

/// Times count from the epoch, and `None` is an empty cell.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Text(&'a str),
    Number(Decimal),
    Clock(Option<Decimal>),
    Date(Option<Decimal>),
}

impl<'a> Cell<'a> {
    /// The name of the option under which a task runs.
    pub fn option(scenario: &'a Scenario, task: TaskId, run: Option<Placement>) -> Self {
        let option = run.and_then(|run| run.option);
        Self::Text(option.map_or("", |it| &scenario.tasks[task].options[it].name))
    }
}

/// The start and the end of one placement, and then of another.
pub(super) fn edges(first: Option<Placement>, second: Option<Placement>) -> [Option<Decimal>; 4] {
    let [[a, b], [c, d]] =
        [first, second].map(|run| [run.map(|it| it.start), run.map(|it| it.end)]);
    [a, b, c, d]
}

/// Takes a table's rows, one at a time.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[Cell]) -> io::Result<()>;

/// Writes a header, and all the rows that `rows` gives to its sink. That may be called twice.
pub(super) fn write_table(
    out: &mut dyn Write,
    scenario: &Scenario,
    header: impl IntoIterator<Item: AsRef<[u8]>>,
    rows: impl Fn(Sink) -> io::Result<()>,
) -> io::Result<()> {
    let epoch = scenario.date.map(|date| date.unix_seconds());
    let unix_milliseconds = |time: Option<Decimal>| epoch?.plus(time?).to_grid(MILLISECONDS);
    let mut has_fractions = false;
    if epoch.is_some() {
        let is_fractional = |cell: &Cell| match *cell {
            Cell::Date(time) => unix_milliseconds(time).is_some_and(|it| it % 1000 != 0),
            _ => false,
        };
        rows(&mut |cells| {
            has_fractions = has_fractions || cells.iter().any(is_fractional);
            Ok(())
        })?;
    }
    let places = if has_fractions { MILLISECONDS } else { 0 } as usize;

    let (mut csv, mut text) = (csv::Writer::from_writer(out), String::new());
    csv.write_record(header)?;
    rows(&mut |cells| {
        for &cell in cells {
            text.clear();
            let spelled = match cell {
                Cell::Text(words) => text.write_str(&guard(words)),
                Cell::Number(number) => write!(text, "{number}"),
                Cell::Clock(None) => Ok(()),
                Cell::Clock(Some(time)) => {
                    write!(text, "{}", Number(scenario.epoch.sum_to_f64(time)))
                }
                // One that is past the calendar's end has its seconds only.
                Cell::Date(time) => {
                    match unix_milliseconds(time).map(Timestamp::from_millisecond) {
                        Some(Ok(instant)) => {
                            let date = Offset::UTC.to_datetime(instant);
                            write!(text, "{} {:.places$}", date.date(), date.time())
                        }
                        _ => Ok(()),
                    }
                }
            };
            spelled.expect("a string takes all");
            csv.write_field(&text)?;
        }
        Ok(csv.write_record(None::<&str>)?)
    })?;
    csv.flush()
}
