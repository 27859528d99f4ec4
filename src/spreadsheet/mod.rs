//! CSV that passes through spreadsheets: tables as they save them, and text that stays text.
//!
//! A reader opens a [`Table`], takes its rows one by one, and passes each number through its
//! [`Notation`].

mod formula;
mod header;
mod notation;
mod rows;

pub(crate) use formula::{guard, unguard};
pub(crate) use header::{Body, DELIMITERS, HeaderError, Table};
pub(crate) use notation::{Notation, grouping_hint};
pub(crate) use rows::{RowError, is_heading};
