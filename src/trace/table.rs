//! The CSV form of a trace. Rows of up to 1 MiB read back as the very same records.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use super::{Error, Kind, Record, is_finite, record::Number};
use crate::spreadsheet::{DELIMITERS, RowError, Rows, guard, unguard};

pub(super) const COLUMNS: [&str; 4] = ["time", "kind", "label", "value"];

/// Writes one row for each record, and no header.
pub(super) fn write_rows<'a>(
    out: impl Write,
    records: impl Iterator<Item = Record<'a>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut numbers = String::new();
    for record in records {
        numbers.clear();
        write!(numbers, "{}", Number(record.time)).map_err(io::Error::other)?;
        let middle = numbers.len();
        write!(numbers, "{}", Number(record.value)).map_err(io::Error::other)?;
        let (time, value) = numbers.split_at(middle);
        writer.write_record([time, record.kind.name(), &guard(record.label), value])?;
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
/// Columns may come in any order. Cells may be parted by commas, semicolons or tabs.
pub struct Reader {
    path: PathBuf,
    rows: Rows<Box<dyn Read + Send>>,
    /// How many cells the header has, and which of them each of `COLUMNS` is.
    width: usize,
    places: [usize; 4],
    delimiter: u8,
}

impl Reader {
    /// Opens a trace and checks its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::new(path, File::open(path).map_err(Error::reading(path))?)
    }

    pub(super) fn new(path: &Path, bytes: impl Read + Send + 'static) -> Result<Self, Error> {
        let mut bytes = BufReader::new(bytes);
        let mut opening = bytes.fill_buf().map_err(Error::reading(path))?.iter();
        let delimiter = *opening.find(|it| DELIMITERS.contains(it)).unwrap_or(&b',');
        let mut reader = Self {
            path: path.to_owned(),
            rows: Rows::new(Box::new(bytes), delimiter),
            width: 0,
            places: [0; 4],
            delimiter,
        };
        reader.advance()?;
        let places = reader.rows.columns(COLUMNS);
        let places = places.map_err(|error| reader.refusal(error))?;
        let [Some(time), Some(kind), Some(label), Some(value)] = places else {
            let header = COLUMNS.join(",");
            let found = Vec::from_iter(&reader.rows.cells).join(",");
            let cause = format!("a CSV trace begins with `{header}`, not `{found:.60}`");
            return Err(reader.malformed(cause));
        };
        (reader.width, reader.places) = (reader.rows.cells.len(), [time, kind, label, value]);
        Ok(reader)
    }

    fn advance(&mut self) -> Result<bool, Error> {
        self.rows.advance().map_err(|error| self.refusal(error))
    }

    fn row(&self) -> Result<Row, Error> {
        let (cells, width) = (&self.rows.cells, self.width);
        let found = cells.len();
        // A cell beyond the header is most likely the rest of a number with a decimal comma.
        let is_long = cells.iter().skip(width).any(|cell| !cell.is_empty());
        if is_long || self.places.iter().any(|&place| place >= found) {
            let cause = format!("the row has {found} cells, but the header has {width}");
            return Err(self.malformed(cause));
        }
        let [time, word, label, value] = self.places.map(|place| &cells[place]);
        let word = word.trim();
        let mut kinds = Kind::ALL.into_iter();
        let Some(kind) = kinds.find(|kind| kind.name().eq_ignore_ascii_case(word)) else {
            let kinds = Kind::ALL.map(Kind::name).join(", ");
            return Err(self.malformed(format!("the kind `{word:.60}` is not one of {kinds}")));
        };
        Ok(Row {
            line: self.rows.line,
            time: self.number("time", time)?,
            kind,
            label: unguard(label).to_owned(),
            value: self.number("value", value)?,
        })
    }

    fn number(&self, column: &str, cell: &str) -> Result<f64, Error> {
        let number = match self.delimiter {
            b',' => cell.trim().parse(),
            _ => cell.trim().replacen(',', ".", 1).parse(),
        };
        let number = number.ok().filter(|&n| is_finite(n));
        number.ok_or_else(|| {
            self.malformed(format!(
                "the {column} `{cell:.60}` is not a finite number such as 1234.5"
            ))
        })
    }

    fn refusal(&self, error: RowError) -> Error {
        match error {
            RowError::Io(cause) => Error::reading(&self.path)(cause),
            other => self.malformed(other.to_string()),
        }
    }

    fn malformed(&self, cause: String) -> Error {
        Error::Malformed {
            path: self.path.clone(),
            line: self.rows.line,
            cause,
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.advance() {
            Ok(found) => found.then(|| self.row()),
            Err(error) => Some(Err(error)),
        }
    }
}
