//! The CSV form of a trace. Rows of up to 1 MiB read back as the very same records.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{Error, Kind, Record, is_finite, labels::Labels, log::Log, record::Number};
use crate::spreadsheet::{
    Body, HeaderError, Notation, RowError, Table, grouping_hint, guard, unguard,
};

pub(crate) const COLUMNS: [&str; 4] = ["time", "kind", "label", "value"];

/// Writes one row for each record of the log, and no header.
pub(super) fn write_rows(out: impl Write, log: &Log, labels: &Labels) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut numbers = String::new();
    for record in log.iter() {
        numbers.clear();
        write!(numbers, "{}", Number(record.time)).map_err(io::Error::other)?;
        let middle = numbers.len();
        write!(numbers, "{}", Number(record.value)).map_err(io::Error::other)?;
        let (time, value) = numbers.split_at(middle);
        let label = labels.text(record.label);
        writer.write_record([time, record.kind.name(), &guard(&label), value])?;
    }
    writer.flush()
}

/// A record read from a file.
#[derive(Clone, Debug)]
pub struct Row {
    line: u64,
    time: f64,
    kind: Kind,
    label: String,
    value: f64,
}

impl Row {
    /// The line on which it begins, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What it says.
    pub fn record(&self) -> Record<'_> {
        Record {
            time: self.time,
            kind: self.kind,
            label: &self.label,
            value: self.value,
        }
    }
}

/// Reads a CSV trace row by row, in constant memory. Empty rows and further columns are ignored.
///
/// Columns may come in any order, below any title. Cells may be parted by commas, semicolons or tabs.
pub struct Reader {
    path: PathBuf,
    rows: Body<Box<dyn Read + Send>>,
    /// How many cells the header has, and which of them each of `COLUMNS` is.
    width: usize,
    places: [usize; 4],
    notation: Notation,
    has_records: bool,
}

impl Reader {
    /// Opens a trace and checks its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::new(path, File::open(path).map_err(Error::reading(path))?)
    }

    pub(crate) fn new(path: &Path, bytes: impl Read + Send + 'static) -> Result<Self, Error> {
        let refuse = |(line, error)| match error {
            HeaderError::Row(error) => refusal(path, line, error),
            HeaderError::Missing(_) => {
                let rule = format!("a CSV trace begins with the header `{}`", COLUMNS.join(","));
                malformed(path, line, format!("{rule}, but {error}"))
            }
            HeaderError::RecordAbove(_) => malformed(path, line, error.to_string()),
        };
        let bytes: Box<dyn Read + Send> = Box::new(bytes);
        let table = Table::open(bytes, &COLUMNS).map_err(refuse)?;
        let places = table.rows.columns(COLUMNS);
        let places = places.map_err(|error| refusal(path, table.rows.line, error))?;
        let places = places.map(|place| place.expect("the header has every required column"));
        let is_record = |row: &csv::StringRecord| {
            let [time, kind, ..] = places.map(|place| row.get(place).unwrap_or_default());
            let time = time.trim().replacen(',', ".", 1);
            time.parse::<f64>().is_ok() && kind_named(kind).is_some()
        };
        table.check_title(is_record).map_err(refuse)?;
        Ok(Self {
            path: path.to_owned(),
            width: table.rows.cells.len(),
            rows: table.rows,
            places,
            notation: table.notation,
            has_records: false,
        })
    }

    /// What may not have been read as it was meant, once at least one row has been asked for. While
    /// a number is in doubt, this reads on for another that settles it.
    pub(super) fn into_warning(mut self) -> Option<String> {
        if !self.has_records {
            let path = self.path.display();
            return Some(format!("{path} has no records below its header"));
        }
        while self.notation.is_in_doubt() && matches!(self.next(), Some(Ok(_))) {}
        self.notation.warning(&self.path)
    }

    fn row(&mut self) -> Result<Row, Error> {
        let (path, line) = (&self.path, self.rows.line);
        let (cells, width) = (&self.rows.cells, self.width);
        let found = cells.len();
        // A cell beyond the header is most likely the rest of a number with a decimal comma.
        let is_long = cells.iter().skip(width).any(|cell| !cell.is_empty());
        if is_long || self.places.iter().any(|&place| place >= found) {
            let cause = format!("the row has {found} cells, but the header has {width}");
            return Err(malformed(path, line, cause));
        }
        let [time, word, label, value] = self.places.map(|place| &cells[place]);
        let Some(kind) = kind_named(word) else {
            let (word, kinds) = (word.trim(), Kind::ALL.map(Kind::name).join(", "));
            let cause = format!("the kind `{word:.60}` is not one of {kinds}");
            return Err(malformed(path, line, cause));
        };
        let mut number = |column: &str, cell: &str| {
            let number = self.notation.normalise(line, column, cell).parse().ok();
            number.filter(|&n| is_finite(n)).ok_or_else(|| {
                let cause =
                    format!("the {column} `{cell:.60}` is not a finite number such as 1234.5");
                malformed(path, line, cause + &grouping_hint(cell))
            })
        };
        Ok(Row {
            line,
            time: number("time", time)?,
            kind,
            label: unguard(label).to_owned(),
            value: number("value", value)?,
        })
    }
}

impl Iterator for Reader {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.rows.advance() {
            Ok(found) => {
                self.has_records |= found;
                found.then(|| self.row())
            }
            Err(error) => Some(Err(refusal(&self.path, self.rows.line, error))),
        }
    }
}

fn kind_named(cell: &str) -> Option<Kind> {
    let word = cell.trim();
    (Kind::ALL.into_iter()).find(|kind| kind.name().eq_ignore_ascii_case(word))
}

fn refusal(path: &Path, line: u64, error: RowError) -> Error {
    match error {
        RowError::Io(cause) => Error::reading(path)(cause),
        other => malformed(path, line, other.to_string()),
    }
}

fn malformed(path: &Path, line: u64, cause: String) -> Error {
    let path = path.to_owned();
    Error::Malformed { path, line, cause }
}
