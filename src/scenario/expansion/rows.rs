//! `each NAME in FILE [where COLUMN VALUE]... [distinct COLUMN]`.
//!
//! A block reads its table once, keeps only the columns that it uses, and groups the rows by those
//! of its `where`s. So a nested block costs only as much as the rows that it keeps.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use csv::StringRecord;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::outline::Block;
use super::template::Template;
use crate::scenario::error::{Fault, likely, shown, suggestion};
use crate::scenario::limits;
use crate::scenario::source::{lines, read_text};
use crate::scenario::words::Words;
use crate::spreadsheet::{DELIMITERS, HeaderError, Table, is_heading};

/// Parts the cells of a key. No text has it.
const SEPARATOR: &str = "\0";

pub(super) struct Query {
    /// The file's name, and then the value of each `where`.
    pub words: Vec<Template>,
    /// Each that the block uses, and where it first does.
    pub columns: Vec<(String, Range<usize>)>,
    /// These two are places in `columns`.
    wheres: Vec<usize>,
    distinct: Option<usize>,
}

impl Query {
    pub fn read(words: &mut Words, open: &mut [Block]) -> Result<Self, Fault> {
        let file = Template::new(&words.word("file")?, open)?;
        let mut query = Self {
            words: vec![file],
            columns: Vec::new(),
            wheres: Vec::new(),
            distinct: None,
        };
        while let Some(key) = words.next()? {
            let is_where = key.among(&["where", "distinct"])? == 0;
            let column = words.word("column")?;
            if Template::new(&column, open)?
                .placeholders()
                .next()
                .is_some()
            {
                return Err(column.fault("a placeholder can be a value, but not a column's name"));
            }
            let column = query.column(column.text.trim(), column.span.clone());
            if is_where {
                query.wheres.push(column);
                query
                    .words
                    .push(Template::new(&words.word("value")?, open)?);
            } else if query.distinct.replace(column).is_some() {
                return Err(key.fault("`distinct` is given twice"));
            }
        }
        Ok(query)
    }

    /// The place of a column among those that are used.
    pub fn column(&mut self, name: &str, span: Range<usize>) -> usize {
        let known = self.columns.iter().position(|it| is_heading(&it.0, name));
        known.unwrap_or_else(|| {
            self.columns.push((name.into(), span));
            self.columns.len() - 1
        })
    }
}

/// The rows of one table that one block may come to.
pub(super) struct Rows {
    pub path: PathBuf,
    pub allows_decimal_comma: bool,
    width: usize,
    /// Row by row.
    cells: StringRecord,
    lines: Vec<u32>,
    /// By the values of the `where` columns.
    groups: HashMap<Box<str>, SmallVec<[u32; 4]>>,
}

impl Rows {
    pub fn with<'v>(&self, values: impl Iterator<Item = &'v str>) -> &[u32] {
        self.groups.get(&*key(values)).map_or(&[], |rows| rows)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        &self.cells[row * self.width + column]
    }

    /// Its number as a spreadsheet shows it, unless a cell has several lines.
    pub fn number(&self, row: usize) -> u32 {
        self.lines[row]
    }
}

fn key<'v>(values: impl Iterator<Item = &'v str>) -> String {
    values.flat_map(|value| [value.trim(), SEPARATOR]).collect()
}

#[derive(Default)]
pub(super) struct Tables {
    /// By where the block names its file, and by that file.
    read: HashMap<(usize, PathBuf), Result<Rc<Rows>, Fault>>,
    bytes: usize,
    pub warnings: BTreeSet<String>,
}

impl Tables {
    pub fn rows(&mut self, query: &Query, path: PathBuf) -> Result<Rc<Rows>, Fault> {
        let key = (query.words[0].span.start, path);
        if let Some(rows) = self.read.get(&key) {
            return rows.clone();
        }
        let rows = self.load(query, &key.1).map(Rc::new);
        self.read.insert(key, rows.clone());
        rows
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.read.keys().map(|(_, path)| &**path)
    }

    fn load(&mut self, query: &Query, path: &Path) -> Result<Rows, Fault> {
        let file = &query.words[0];
        if self.bytes > limits::TABLE_BYTES {
            let limit = limits::TABLE_BYTES >> 20;
            return Err(file.fault(format!(
                "the blocks have read more than the limit of {limit} MiB of tables"
            )));
        }
        let text = read_text(path).map_err(|error| file.fault(error.to_string()))?;
        self.bytes += text.len();
        let at = |line: u64, cause: &dyn std::fmt::Display| {
            file.fault(format!("{}, row {line}: {cause}", path.display()))
        };
        let (mut table, places) = header(query, &text).map_err(|(line, error)| {
            let lacks_columns = matches!(error, HeaderError::Missing(_)) && !text.trim().is_empty();
            let missing = lacks_columns.then(|| missing_column(query, path, &text));
            missing.flatten().unwrap_or_else(|| at(line, &error))
        })?;
        let mut rows = Rows {
            path: path.into(),
            allows_decimal_comma: table.notation.allows_decimal_comma(),
            width: places.len(),
            cells: StringRecord::new(),
            lines: Vec::new(),
            groups: HashMap::default(),
        };
        let (width, mut seen) = (table.rows.cells.len(), HashSet::default());
        while (table.rows.advance()).map_err(|error| at(table.rows.line, &error))? {
            let (line, cells) = (table.rows.line, &table.rows.cells);
            if !places.is_empty() && cells.iter().skip(width).any(|it| !it.trim().is_empty()) {
                return Err(at(
                    line,
                    &"it has more cells than the header; a cell with a comma in it needs quotes",
                ));
            }
            let cell = |column: usize| cells.get(places[column]).unwrap_or_default().trim();
            let wheres = query.wheres.iter().copied();
            if query.distinct.is_some()
                && !seen.insert(key(wheres.clone().chain(query.distinct).map(cell)))
            {
                continue;
            }
            for (column, (name, _)) in query.columns.iter().enumerate() {
                table.notation.note(line, name, cell(column));
                rows.cells.push_field(cell(column));
            }
            rows.groups
                .entry(key(wheres.map(cell)).into())
                .or_default()
                .push(rows.lines.len() as u32);
            rows.lines.push(line as u32);
        }
        self.warnings.extend(table.notation.warning(path));
        if rows.lines.is_empty() {
            self.warnings
                .insert(format!("{} has no rows below its header", path.display()));
        }
        Ok(rows)
    }
}

/// A table at its header, and where each of the query's columns is.
type Header<'t> = (Table<&'t [u8]>, Vec<usize>);

fn header<'t>(query: &Query, text: &'t str) -> Result<Header<'t>, (u64, HeaderError)> {
    let names = Vec::from_iter(query.columns.iter().map(|it| &*it.0));
    let table = Table::open(text.as_bytes(), &names)?;
    let filled = |cells: &StringRecord| cells.iter().filter(|it| !it.trim().is_empty()).count();
    let width = filled(&table.rows.cells);
    // A title may well be a key and a value, but is not as wide as a wider table.
    table.check_title(|cells| width > 2 && filled(cells) == width)?;
    let place = |name: &&str| table.rows.column(name).map(Option::unwrap_or_default);
    let places = names.iter().map(place).collect::<Result<_, _>>();
    let places = places.map_err(|error| (table.rows.line, HeaderError::Row(error)))?;
    Ok((table, places))
}

/// Blames the first column that stands nowhere near the top of the table.
fn missing_column(query: &Query, path: &Path, text: &str) -> Option<Fault> {
    let top = lines(text)
        .take(200)
        .flat_map(|(_, line)| line.split(DELIMITERS.map(char::from)));
    let top = Vec::from_iter(top.take(10_000).map(|cell| cell.trim().trim_matches('"')));
    let (name, span) =
        (query.columns.iter()).find(|(name, _)| !top.iter().any(|it| is_heading(it, name)))?;
    // A heading often has a unit that its user leaves out.
    let begins_so = |cell: &&str| {
        cell.get(..name.len())
            .is_some_and(|it| is_heading(it, name))
    };
    let hint =
        suggestion(likely(name, top.iter().copied()).or(top.iter().copied().find(begins_so)));
    let message = format!("{} has no column {}{hint}", path.display(), shown(name));
    Some(Fault::new(span.clone(), message))
}
