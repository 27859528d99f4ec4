//! The rows of a CSV file, each with its line, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::StringRecord;

/// The longest row that is read, so that a file which is no table cannot fill the memory.
pub(super) const ROW_BYTES: usize = 1 << 20;

/// Why a row could not be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RowError {
    #[error(transparent)]
    Io(io::Error),
    #[error("the row is longer than the limit of 1 MiB")]
    TooLong,
    #[error("the text is not UTF-8; save the file as UTF-8")]
    Encoding,
    #[error("a quote is never closed")]
    OpenQuote,
    #[error("a quote is not closed within the row's limit of 1 MiB")]
    LongQuote,
    #[error("two columns are named {0}")]
    Repeated(String),
}

/// Whether a cell has this name, in any case.
pub(crate) fn is_heading(cell: &str, name: &str) -> bool {
    let cell = cell.trim().chars().flat_map(char::to_lowercase);
    cell.eq(name.chars().flat_map(char::to_lowercase))
}

/// The rows that have anything in them, one at a time. Excel's `sep=` line is passed over.
pub(crate) struct Rows<R> {
    csv: csv::Reader<Tap<R>>,
    /// The latest row.
    pub cells: StringRecord,
    /// The line on which it begins, from 1. The CSV reader's own count lags after a return or an
    /// empty line.
    pub line: u64,
    breaks: u64,
    last_byte: u8,
}

impl<R: Read> Rows<R> {
    pub(super) fn new(source: R, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter);
        builder.has_headers(false).flexible(true);
        let unseen = VecDeque::new();
        Self {
            csv: builder.from_reader(Tap { source, unseen }),
            cells: StringRecord::new(),
            line: 1,
            breaks: 0,
            last_byte: 0,
        }
    }

    /// Moves to the next row, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, RowError> {
        loop {
            let from = self.csv.position().byte();
            let read = self.csv.read_record(&mut self.cells);
            let too_long = self.csv.get_ref().is_full() || self.cells.as_slice().len() > ROW_BYTES;
            let quotes = self.pass((self.csv.position().byte() - from) as usize);
            // The CSV reader takes the rows after such a quote for the rest of its cell.
            let is_open = quotes % 2 == 1 && self.cells.as_slice().contains(['\r', '\n']);
            match read {
                _ if too_long && is_open => return Err(RowError::LongQuote),
                _ if too_long => return Err(RowError::TooLong),
                Err(error) if error.is_io_error() => return Err(RowError::Io(error.into())),
                Err(_) => return Err(RowError::Encoding),
                Ok(false) => return Ok(false),
                Ok(true) if is_open => return Err(RowError::OpenQuote),
                Ok(true) => {}
            }
            let directive = self.line == 1 && self.cells[0].starts_with("sep=");
            if !directive && !self.cells.as_slice().trim().is_empty() {
                return Ok(true);
            }
        }
    }

    /// Where a heading is in the latest row.
    pub fn column(&self, name: &str) -> Result<Option<usize>, RowError> {
        let mut places = (0..self.cells.len()).filter(|&it| is_heading(&self.cells[it], name));
        match (places.next(), places.next()) {
            (place, None) => Ok(place),
            _ => Err(RowError::Repeated(name.into())),
        }
    }

    /// The same for several.
    pub fn columns<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<usize>; N], RowError> {
        let mut places = [None; N];
        for (place, name) in places.iter_mut().zip(names) {
            *place = self.column(name)?;
        }
        Ok(places)
    }

    /// Counts the lines in a row's bytes, and returns how many quotes they hold.
    fn pass(&mut self, bytes: usize) -> usize {
        let (mut first, mut quotes) = (None, 0);
        for byte in self.csv.get_mut().unseen.drain(..bytes) {
            match byte {
                b'\n' if self.last_byte == b'\r' => {}
                b'\n' | b'\r' => self.breaks += 1,
                _ => first = first.or(Some(self.breaks + 1)),
            }
            quotes += usize::from(byte == b'"');
            self.last_byte = byte;
        }
        self.line = first.unwrap_or(self.line);
        quotes
    }
}

/// Keeps a copy of the bytes that pass through it, and ends once it holds too many.
struct Tap<R> {
    source: R,
    unseen: VecDeque<u8>,
}

impl<R> Tap<R> {
    /// Twice the limit leaves room for quotes, and for reading ahead.
    fn is_full(&self) -> bool {
        self.unseen.len() > 2 * ROW_BYTES
    }
}

impl<R: Read> Read for Tap<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_full() {
            return Ok(0);
        }
        let count = self.source.read(buffer)?;
        self.unseen.extend(&buffer[..count]);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_know_their_lines_under_any_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = "sep=,\na\n\n , \n\"b\n\"\nc\nd\n".replace('\n', ending);
            let mut rows = Rows::new(text.as_bytes(), b',');
            let lines = std::iter::from_fn(|| rows.advance().unwrap().then_some(rows.line));
            assert_eq!(lines.collect::<Vec<_>>(), [2, 5, 7, 8]);
        }
    }

    #[test]
    fn a_row_of_many_lines_is_limited_too() {
        let text = "\"\n\",".repeat(ROW_BYTES);
        let read = Rows::new(text.as_bytes(), b',').advance();
        assert!(matches!(read, Err(RowError::TooLong)));
    }

    #[test]
    fn a_stray_quote_is_blamed_for_the_long_row_that_it_makes() {
        let text = format!("\"{}", "a\n".repeat(2 * ROW_BYTES));
        let read = Rows::new(text.as_bytes(), b',').advance();
        assert!(matches!(read, Err(RowError::LongQuote)));
    }
}
