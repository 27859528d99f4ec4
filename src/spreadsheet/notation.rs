//! How a table writes its numbers: with decimal points or commas, and perhaps with thousands
//! separators.
//!
//! A spreadsheet that parts cells with semicolons or tabs may write 1100 as `1.100` or `1,100`.
//! One mark in a number is always read as a decimal mark. Where it could be either, the file earns
//! one warning, unless another of its numbers shows that this mark is its decimal mark.

use std::borrow::Cow;
use std::path::Path;

const ADVICE: &str = "save the file without thousands separators";

/// What spreadsheets put between thousands.
const SEPARATORS: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

/// What the numbers of one file have shown so far.
pub(crate) struct Notation {
    delimiter: u8,
    point: Mark,
    comma: Mark,
}

/// How the point or the comma has been used.
#[derive(Default)]
struct Mark {
    /// It stood where no thousands separator could, as in `0.125` or `1.5`.
    is_decimal: bool,
    /// The line of the first number in which it could be either, and what to say of that.
    first_doubt: Option<(u64, String)>,
}

impl Notation {
    pub(super) fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            point: Mark::default(),
            comma: Mark::default(),
        }
    }

    /// Spreadsheets that part cells with something else do so because commas mark decimals.
    pub fn allows_decimal_comma(&self) -> bool {
        self.delimiter != b','
    }

    /// The number in `cell`, with a decimal point and ready to parse. Notes how it was written.
    pub fn normalise<'a>(&mut self, line: u64, column: &str, cell: &'a str) -> Cow<'a, str> {
        let cell = cell.trim();
        if !self.allows_decimal_comma() {
            return cell.into();
        }
        let (mark, number) = match (cell.contains(','), cell.contains('.')) {
            (true, _) => (&mut self.comma, cell.replacen(',', ".", 1).into()),
            (false, true) => (&mut self.point, Cow::from(cell)),
            (false, false) => return cell.into(),
        };
        if after_first_thousands(cell) != Some("") {
            // Of several marks, as in `1.100.000`, none is proved decimal.
            mark.is_decimal |= cell.matches(SEPARATORS).count() == 1;
        } else if mark.first_doubt.is_none() {
            let read = number.trim_end_matches('0').trim_end_matches('.');
            let whole = cell.replace(SEPARATORS, "");
            let doubt = format!("the {column} `{cell}` is read as {read}, but may mean {whole}");
            mark.first_doubt = Some((line, doubt));
        }
        number
    }

    /// Notes how a cell is written, if it could be a number.
    pub fn note(&mut self, line: u64, column: &str, cell: &str) {
        let is_number_part = |it: char| it.is_ascii_digit() || ".,+-".contains(it);
        if self.allows_decimal_comma() && cell.chars().all(is_number_part) {
            self.normalise(line, column, cell);
        }
    }

    /// Whether the numbers so far call for a warning. A later one may still remove the doubt.
    pub fn is_in_doubt(&self) -> bool {
        self.first_doubt().is_some()
    }

    /// The warning that the numbers so far call for.
    pub fn warning(&self, path: &Path) -> Option<String> {
        let ((line, doubt), path) = (self.first_doubt()?, path.display());
        Some(format!("{path}:{line}: {doubt}; if so, {ADVICE}"))
    }

    fn first_doubt(&self) -> Option<&(u64, String)> {
        // Semicolons themselves suggest decimal commas, unless the numbers say otherwise.
        let doubts_comma = self.delimiter != b';' || self.point.is_decimal;
        let marks = [Some(&self.point), doubts_comma.then_some(&self.comma)];
        let doubtful = marks.into_iter().flatten().filter(|mark| !mark.is_decimal);
        doubtful.flat_map(|mark| &mark.first_doubt).min()
    }
}

/// What to add to the refusal of a `cell` that is no number, if thousands separators are why.
pub(crate) fn grouping_hint(cell: &str) -> String {
    let is_number_part = |it: char| it.is_ascii_digit() || SEPARATORS.contains(&it);
    match after_first_thousands(cell.trim()) {
        Some(rest) if rest.chars().all(is_number_part) => format!("; {ADVICE}"),
        _ => String::new(),
    }
}

/// If `cell` begins as a number with thousands separators would, such as `-12.345`, the rest of it.
fn after_first_thousands(cell: &str) -> Option<&str> {
    let is_digit = |it: char| it.is_ascii_digit();
    let unsigned = cell.strip_prefix(['+', '-']).unwrap_or(cell);
    let (head, tail) = unsigned.split_once(SEPARATORS)?;
    let rest = tail.trim_start_matches(is_digit);
    let leads = (1..=3).contains(&head.len()) && head.chars().all(is_digit);
    (leads && !head.starts_with('0') && tail.len() - rest.len() == 3).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_the_file_leaves_in_doubt_is_warned_of() {
        for (delimiter, cells, doubted) in [
            (
                b';',
                "7 1.100 2.200",
                Some("2: the x `1.100` is read as 1.1, but may mean 1100"),
            ),
            (
                b';',
                "-120.000",
                Some("1: the x `-120.000` is read as -120, but may mean -120000"),
            ),
            (b';', "0,5 1.100", Some("2: the x `1.100`")),
            (
                b';',
                "1,100 0.5",
                Some("1: the x `1,100` is read as 1.1, but may mean 1100"),
            ),
            (b'\t', "1,100 2.200", Some("1: the x `1,100`")),
            (b';', "1.100 1.100.000", Some("1: the x `1.100`")),
            (b'\t', "1,100 0,5", None),
            (b';', "1,100", None),
            (b',', "1.100", None),
            (b';', "1.100 0.100", None),
            (b';', "1.10 1.100", None),
            (b';', "1.100 1.1000", None),
            (b';', "1.100 1000.100", None),
            (b';', "1.100 1.100E+03", None),
        ] {
            let mut notation = Notation::new(delimiter);
            for (line, cell) in (1..).zip(cells.split(' ')) {
                assert_eq!(notation.normalise(line, "x", cell), cell.replace(',', "."));
            }
            match (notation.warning(Path::new("f")), doubted) {
                (Some(found), Some(start)) => assert!(found.starts_with(&format!("f:{start}"))),
                (found, expected) => assert_eq!(found.as_deref(), expected, "{cells}"),
            }
        }
    }
}
