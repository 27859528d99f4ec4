//! The difference between two plans, as an operator reads it: a count, and then a row for each task.

use std::fmt;

use super::plans::{Change, How, KINDS, PlanDifference};
use crate::scenario::Decimal;

const HEADINGS: [&str; 6] = ["", "task", "start", "end", "option", ""];

/// A cell that is wider pushes the rest of its own row aside, and no other.
const WIDEST_COLUMN: usize = 48;

impl fmt::Display for PlanDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("the plans place every task alike");
        }
        for group in (self.changes).chunk_by(|a, b| a.how.kind() == b.how.kind()) {
            write!(f, "{} {}, ", group.len(), KINDS[group[0].how.kind()])?;
        }
        writeln!(f, "{} stayed", self.unchanged)?;

        let mut rows = vec![HEADINGS.map(String::from)];
        rows.extend(self.changes.iter().map(cells));
        let has_options = self.changes.iter().any(|it| !it.run.option.is_empty());
        let columns = (0..HEADINGS.len()).filter(|&it| has_options || HEADINGS[it] != "option");
        let columns = Vec::from_iter(columns.map(|column| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            (
                column,
                widths.filter(|&it| it <= WIDEST_COLUMN).max().unwrap_or(0),
            )
        }));
        for row in &rows {
            let padded =
                (columns.iter()).map(|&(column, width)| format!("{:width$}  ", row[column]));
            write!(f, "\n{}", String::from_iter(padded).trim_end())?;
        }
        Ok(())
    }
}

/// What goes under each of `HEADINGS`, with nothing that would break the line.
fn cells(Change { task, run, how }: &Change) -> [String; 6] {
    let cells = [
        KINDS[how.kind()],
        task,
        &run.start.to_string(),
        &run.end.to_string(),
        &run.option,
        &remark(how, &run.option),
    ];
    cells.map(|cell| cell.replace(char::is_control, " "))
}

/// What the new times and the new `option` do not say.
fn remark(how: &How, option: &str) -> String {
    let (old, later, longer) = match how {
        How::Came => return String::new(),
        How::Went { reason } => return reason.to_string(),
        How::Altered { old, later, longer } => (old, *later, *longer),
    };
    let moved = more_or_less(later, "later", "earlier");
    let parts = [
        moved.map(|shift| format!("{shift} than {}", old.start)),
        more_or_less(longer, "longer", "shorter"),
        match &*old.option {
            same if same == option => None,
            "" => Some("had no option".into()),
            other => Some(format!("option was {other}")),
        },
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}

/// Such as `1h 30min later`. `None` for no difference.
fn more_or_less(seconds: Decimal, more: &str, less: &str) -> Option<String> {
    let (size, word) = match seconds.is_negative() {
        true => (Decimal::ZERO.minus(seconds), less),
        false => (seconds, more),
    };
    (!size.is_zero()).then(|| format!("{} {word}", in_units(size)))
}

/// Exactly, in the units of scenario text: `1d 2h 0.5s`.
fn in_units(seconds: Decimal) -> String {
    let Some((whole, fraction)) = seconds.whole_and_fraction() else {
        return format!("{seconds}s");
    };
    let parts = [
        (Decimal::from(whole / 86_400), "d"),
        (Decimal::from(whole / 3600 % 24), "h"),
        (Decimal::from(whole / 60 % 60), "min"),
        (Decimal::from(whole % 60).plus(fraction), "s"),
    ];
    let parts = parts.into_iter().filter(|(count, _)| !count.is_zero());
    Vec::from_iter(parts.map(|(count, unit)| format!("{count}{unit}"))).join(" ")
}
