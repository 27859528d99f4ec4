//! Finds a table's header, below any title, and with it the delimiter.
//!
//! The header is the earliest row that names all the required columns, under any delimiter. The
//! search is bounded in rows and in bytes, and needs no seeking, so the source may be a pipe.

use std::io::{self, Chain, Cursor, Read};

use csv::StringRecord;

use super::Notation;
use super::rows::{ROW_BYTES, RowError, Rows, is_heading};

/// What spreadsheets put between cells.
pub(crate) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// The most rows that may stand above the header, not counting empty ones.
const TITLE_ROWS: usize = 100;

/// The header must end within this many bytes.
const OPENING_BYTES: u64 = 4 * ROW_BYTES as u64;

/// The rows of a source whose opening has been read once already.
pub(crate) type Body<R> = Rows<Chain<Cursor<Vec<u8>>, R>>;

/// A table that has been read as far as its header.
pub(crate) struct Table<R> {
    /// Its latest row is the header.
    pub rows: Body<R>,
    pub notation: Notation,
    title: Title,
}

/// The rows above a header, each with its line.
type Title = Vec<(u64, StringRecord)>;

/// Why a file has no header that can be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum HeaderError {
    #[error(transparent)]
    Row(RowError),
    /// The text follows "the header must name these columns, but".
    #[error("{0}")]
    Missing(String),
    #[error("this row belongs below the header, which is on line {0}")]
    RecordAbove(u64),
}

/// A line, and what is wrong there.
type Refusal = (u64, HeaderError);

impl<R: Read> Table<R> {
    /// Reads up to the first row that has all the `required` names, in any case and order.
    pub fn open(source: R, required: &[&str]) -> Result<Self, Refusal> {
        let mut opening = Opening {
            source,
            bytes: Vec::new(),
            position: 0,
        };
        let delimiter = find_delimiter(&mut opening, required)?;
        let mut rows = Rows::new(Cursor::new(opening.bytes).chain(opening.source), delimiter);
        let mut title = Title::new();
        match seek_header(&mut rows, required, &mut title) {
            Ok(true) => Ok(Self {
                rows,
                notation: Notation::new(delimiter),
                title,
            }),
            Ok(false) => Err(explain(&title, required, None)),
            Err(error) => Err((rows.line, HeaderError::Row(error))),
        }
    }

    /// Refuses a title in which a row `is_record`. Sorting a sheet can move its header down, and
    /// the records above it must not be lost in silence.
    pub fn check_title(&self, is_record: impl Fn(&StringRecord) -> bool) -> Result<(), Refusal> {
        match self.title.iter().find(|(_, cells)| is_record(cells)) {
            Some(&(line, _)) => Err((line, HeaderError::RecordAbove(self.rows.line))),
            None => Ok(()),
        }
    }
}

/// The delimiter under which a header comes soonest.
fn find_delimiter(opening: &mut Opening<impl Read>, required: &[&str]) -> Result<u8, Refusal> {
    let (mut headers, mut others, mut first_error) = (Vec::new(), Title::new(), None);
    for delimiter in DELIMITERS {
        opening.position = 0;
        let mut rows = Rows::new(opening.take(OPENING_BYTES), delimiter);
        let mut title = Title::new();
        match seek_header(&mut rows, required, &mut title) {
            Ok(true) if title.is_empty() => return Ok(delimiter),
            Ok(true) => headers.push((rows.line, delimiter)),
            Ok(false) => {}
            Err(error @ RowError::Io(_)) => return Err((rows.line, HeaderError::Row(error))),
            Err(error) => first_error = first_error.or(Some((rows.line, error))),
        }
        others.append(&mut title);
    }
    match headers.into_iter().min_by_key(|&(line, _)| line) {
        Some((_, delimiter)) => Ok(delimiter),
        None => Err(explain(&others, required, first_error)),
    }
}

/// Moves to the header and says whether there is one. The rows that it passes go to `title`.
fn seek_header(
    rows: &mut Rows<impl Read>,
    required: &[&str],
    title: &mut Title,
) -> Result<bool, RowError> {
    while title.len() <= TITLE_ROWS && rows.advance()? {
        if missing(&rows.cells, required).is_empty() {
            return Ok(true);
        }
        title.push((rows.line, rows.cells.clone()));
    }
    Ok(false)
}

fn missing<'a>(cells: &StringRecord, required: &[&'a str]) -> Vec<&'a str> {
    let is_absent = |name: &&str| !cells.iter().any(|it| is_heading(it, name));
    required.iter().copied().filter(is_absent).collect()
}

/// Why none of `rows` is the header. One that has at least half of the names was meant to be.
fn explain(rows: &Title, required: &[&str], error: Option<(u64, RowError)>) -> Refusal {
    let nearest = (rows.iter())
        .map(|(line, cells)| (*line, missing(cells, required)))
        .filter(|(_, missing)| 2 * missing.len() <= required.len())
        .min_by_key(|(line, missing)| (missing.len(), *line));
    let (line, cause) = match (nearest, error) {
        (Some((line, missing)), _) => (line, format!("this row lacks {}", missing.join(" and "))),
        (None, Some((line, error))) => return (line, HeaderError::Row(error)),
        (None, None) if rows.is_empty() => (1, "the file is empty".to_owned()),
        (None, None) => {
            let within = format!("below at most {TITLE_ROWS} rows of title");
            (1, format!("there is no such row, {within}"))
        }
    };
    (line, HeaderError::Missing(cause))
}

/// Keeps what it reads from a source, so that it can be read again from any `position`.
struct Opening<R> {
    source: R,
    bytes: Vec<u8>,
    position: usize,
}

impl<R: Read> Read for Opening<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = (&self.bytes[self.position..]).read(buffer)?;
        if count == 0 {
            count = self.source.read(buffer)?;
            self.bytes.extend(&buffer[..count]);
        }
        self.position += count;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The header's line and cells.
    fn header(text: &str) -> Result<String, String> {
        match Table::open(text.as_bytes(), &["a", "b"]) {
            Ok(Table { rows, .. }) => Ok(format!(
                "{}: {}",
                rows.line,
                Vec::from_iter(&rows.cells).join("|")
            )),
            Err((line, error)) => Err(format!("{line}: {error}")),
        }
    }

    #[test]
    fn a_title_is_limited_in_rows_but_empty_ones_do_not_count() {
        let text = format!("{}B; a\n", "title\n;;\n\n".repeat(TITLE_ROWS));
        assert_eq!(header(&text).unwrap(), "301: B| a");
        let refusal = header(&format!("title\n{text}")).unwrap_err();
        assert_eq!(
            refusal,
            "1: there is no such row, below at most 100 rows of title"
        );
    }

    #[test]
    fn a_title_is_limited_in_bytes() {
        let row = format!("{}\n", "x".repeat(ROW_BYTES - 10));
        assert_eq!(header(&format!("{}a,b", row.repeat(4))).unwrap(), "5: a|b");
        assert!(header(&format!("{}a,b", row.repeat(5))).is_err());
    }

    #[test]
    fn the_earliest_header_decides_the_delimiter() {
        assert_eq!(header("a;b\n1;x,a,b\n").unwrap(), "1: a|b");
        assert_eq!(header("title\na\tb\na,b\n").unwrap(), "2: a|b");
    }

    #[test]
    fn a_refusal_names_the_line_and_the_cause() {
        for (text, refusal) in [
            ("title\na;c\n", "2: this row lacks b"),
            ("title\n\"more\na,b\n", "2: a quote is never closed"),
            ("\u{feff} \n\n", "1: the file is empty"),
        ] {
            assert_eq!(header(text).unwrap_err(), refusal);
        }
    }
}
