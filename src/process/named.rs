//! Tables of things that have unique names, and ids that count from 1 in the order of adding.

use indexmap::IndexMap;

use super::{error::ProcessError, ids::index};

pub(super) type Named<T> = IndexMap<Box<str>, T>;

/// `noun` is what messages call such a thing.
pub(super) fn add<T>(
    table: &mut Named<T>,
    noun: &'static str,
    name: &str,
    value: T,
) -> Result<i32, ProcessError> {
    if table.contains_key(name) {
        let name = name.into();
        return Err(ProcessError::NameTaken { noun, name });
    }
    table.insert(name.into(), value);
    Ok(table.len() as i32)
}

pub(super) fn find<T>(table: &Named<T>, name: &str) -> Option<i32> {
    table.get_index_of(name).map(|place| place as i32 + 1)
}

#[inline(always)]
pub(super) fn get<'a, T>(
    table: &'a Named<T>,
    noun: &'static str,
    id: i32,
) -> Result<(&'a str, &'a T), ProcessError> {
    match table.get_index(index(id)) {
        Some((name, value)) => Ok((name, value)),
        None => Err(ProcessError::NoSuch {
            noun,
            id: id.into(),
        }),
    }
}
