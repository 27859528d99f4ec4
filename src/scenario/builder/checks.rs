//! The checks that the builder makes of its arguments, each with its message.

use std::sync::Arc;

use super::Result;
use crate::scenario::error::{BuildError, shown};
use crate::scenario::table::{Id, Named, Table};
use crate::scenario::{Decimal, Window, limits};

pub(super) fn refuse<T>(field: &'static str, message: String) -> Result<T> {
    Err(BuildError { field, message })
}

pub(super) fn entry<T: Named>(table: &mut Table<T>, id: T::Id) -> Result<&mut T> {
    if id.place() >= table.len() {
        return refuse(
            T::NOUN,
            format!("no such {}: there are only {}", T::NOUN, table.len()),
        );
    }
    Ok(&mut table[id])
}

pub(super) fn new_name<T: Named>(table: &Table<T>, name: &str) -> Result<Arc<str>> {
    if name.is_empty() {
        return refuse("name", format!("the {}'s name is empty", T::NOUN));
    }
    check_text("name", name, limits::NAME_BYTES)?;
    if table.find(name).is_some() {
        return refuse(
            "name",
            format!("{} {} is defined twice", T::NOUN, shown(name)),
        );
    }
    check_room(T::NOUN, table.len(), limits::NAMED_ITEMS)?;
    Ok(name.into())
}

pub(super) fn check_room(noun: &str, count: usize, limit: usize) -> Result {
    if count >= limit {
        return refuse("name", format!("too many {noun}s: the limit is {limit}"));
    }
    Ok(())
}

/// Text must be able to stand on one line of a file, and in a C string.
pub(super) fn check_text(field: &'static str, text: &str, limit: usize) -> Result {
    if text.len() > limit {
        return refuse(
            field,
            format!("the {field} is longer than the limit of {limit} bytes"),
        );
    }
    if text
        .contains(|c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}'))
    {
        return refuse(
            field,
            format!(
                "the {field} {} has a line break or a control character",
                shown(text)
            ),
        );
    }
    Ok(())
}

pub(super) fn not_negative(field: &'static str, number: Decimal) -> Result<Decimal> {
    if number.is_negative() {
        return refuse(field, format!("{field} must be zero or more, not {number}"));
    }
    Ok(number)
}

pub(super) fn positive(field: &'static str, number: Decimal) -> Result<Decimal> {
    if number <= Decimal::ZERO {
        return refuse(field, format!("{field} must be above zero, not {number}"));
    }
    Ok(number)
}

pub(super) fn at_most(
    field: &'static str,
    number: Decimal,
    bound_field: &str,
    bound: Decimal,
) -> Result {
    if number > bound {
        return refuse(
            field,
            format!("{field} {number} is above {bound_field} {bound}"),
        );
    }
    Ok(())
}

pub(super) fn on_step(
    field: &'static str,
    task: &str,
    time: Decimal,
    step: Option<Decimal>,
) -> Result {
    match step {
        Some(step) if !time.is_multiple_of(step) => refuse(
            field,
            format!(
                "{field} {time} of task {} is not a multiple of the time step, {step}",
                shown(task)
            ),
        ),
        _ => Ok(()),
    }
}

pub(super) fn window(start: Decimal, end: Option<Decimal>) -> Result<Window> {
    not_negative("start", start)?;
    match end {
        Some(end) if end <= start => {
            let fault = if end == start { "empty" } else { "backward" };
            refuse(
                "end",
                format!(
                    "the span from {start} to {end} is {fault}: its end must be after its start"
                ),
            )
        }
        _ => Ok(Window { start, end }),
    }
}
