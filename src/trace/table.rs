//! The CSV form of a trace. Rows of up to 1 MiB read back as the very same records.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use super::{Error, Kind, Record, is_finite, record::Number};
use crate::spreadsheet::{DELIMITERS, ROW_BYTES, ROW_TOO_LONG, guard, unguard};

pub(super) const HEADER: &str = "time,kind,label,value";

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
/// Cells may be parted by commas, semicolons or tabs, whichever the header has.
pub struct Reader {
    path: PathBuf,
    csv: csv::Reader<io::Take<Box<dyn Read + Send>>>,
    cells: csv::StringRecord,
    columns: usize,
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
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter);
        builder.has_headers(false).flexible(true);
        let bytes: Box<dyn Read + Send> = Box::new(bytes);
        let mut reader = Self {
            path: path.to_owned(),
            csv: builder.from_reader(bytes.take(0)),
            cells: csv::StringRecord::new(),
            columns: 0,
            delimiter,
        };
        reader.advance()?;
        reader.columns = reader.cells.len();
        let found = reader.cells.iter().take(4).map(str::trim);
        let found = found.collect::<Vec<_>>().join(",");
        if !found.eq_ignore_ascii_case(HEADER) {
            let cause = format!("a CSV trace begins with `{HEADER}`, not `{found:.60}`");
            return Err(reader.malformed(cause));
        }
        Ok(reader)
    }

    /// Moves to the next row that is not empty, and says whether there is one.
    fn advance(&mut self) -> Result<bool, Error> {
        // Twice the limit leaves room for quotes, and for reading ahead.
        self.csv.get_mut().set_limit(2 * ROW_BYTES as u64);
        loop {
            let read = self.csv.read_record(&mut self.cells);
            if self.csv.get_ref().limit() == 0 || self.cells.as_slice().len() > ROW_BYTES {
                return Err(self.malformed(ROW_TOO_LONG.to_owned()));
            }
            match read {
                Ok(true) if self.cells.iter().all(|cell| cell.trim().is_empty()) => {}
                Ok(found) => return Ok(found),
                Err(error) if error.is_io_error() => return Err(Error::reading(&self.path)(error)),
                Err(_) => return Err(self.malformed("the text is not UTF-8".to_owned())),
            }
        }
    }

    fn row(&self) -> Result<Row, Error> {
        // A cell beyond the header is most likely the rest of a number with a decimal comma.
        let (found, columns) = (self.cells.len(), self.columns);
        if found < 4 || self.cells.iter().skip(columns).any(|cell| !cell.is_empty()) {
            let cause = format!("the row has {found} cells, but the header has {columns}");
            return Err(self.malformed(cause));
        }
        let word = self.cells[1].trim();
        let mut kinds = Kind::ALL.into_iter();
        let Some(kind) = kinds.find(|kind| kind.name().eq_ignore_ascii_case(word)) else {
            let kinds = Kind::ALL.map(Kind::name).join(", ");
            return Err(self.malformed(format!("the kind `{word:.60}` is not one of {kinds}")));
        };
        Ok(Row {
            line: self.line(),
            time: self.number("time", &self.cells[0])?,
            kind,
            label: unguard(&self.cells[2]).to_owned(),
            value: self.number("value", &self.cells[3])?,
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

    fn line(&self) -> u64 {
        self.cells.position().map_or(1, csv::Position::line)
    }

    fn malformed(&self, cause: String) -> Error {
        Error::Malformed {
            path: self.path.clone(),
            line: self.line(),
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
