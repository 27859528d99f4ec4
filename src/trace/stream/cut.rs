//! The files in which restarts keep what they cut off a trace.
//!
//! A cut lies beside its trace, and its name says which cut it was, and at which byte. One made at
//! byte 0 is the whole trace as it then stood.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use crate::{replace::folder_of, trace::table::COLUMNS};

/// A file such as `trace.cut-2-at-18234.csv`.
pub(super) struct Cut {
    number: u64,
    pub at: u64,
    pub path: PathBuf,
}

impl Cut {
    fn new(trace: &Path, number: u64, at: u64) -> Self {
        let mut name = Self::prefix(trace);
        name.push(format!("{number}-at-{at}.csv"));
        let path = trace.with_file_name(name);
        Self { number, at, path }
    }

    /// The one that follows those beside a trace.
    pub fn next(trace: &Path, at: u64) -> Self {
        let number = Self::beside(trace).last().map_or(0, |last| last.number);
        Self::new(trace, number.saturating_add(1), at)
    }

    fn prefix(trace: &Path) -> OsString {
        let mut prefix = trace.file_stem().unwrap_or_default().to_owned();
        prefix.push(".cut-");
        prefix
    }

    /// Those of a trace, from the first to the last.
    pub fn beside(trace: &Path) -> Vec<Self> {
        let prefix = Self::prefix(trace);
        let parse = |entry: io::Result<fs::DirEntry>| {
            let name = entry.ok()?.file_name();
            let rest = (name.as_encoded_bytes()).strip_prefix(prefix.as_encoded_bytes())?;
            let numbers = str::from_utf8(rest).ok()?.strip_suffix(".csv")?;
            let (number, at) = numbers.split_once("-at-")?;
            Some(Self::new(trace, number.parse().ok()?, at.parse().ok()?))
        };
        let entries = fs::read_dir(folder_of(trace)).into_iter().flatten();
        let mut cuts: Vec<_> = entries.filter_map(parse).collect();
        cuts.sort_by_key(|cut| (cut.number, cut.at));
        cuts
    }

    /// What comes before the bytes that were cut off, so that the file is a trace too.
    pub fn header(&self) -> String {
        match self.at {
            0 => String::new(),
            _ => COLUMNS.join(",") + "\n",
        }
    }
}
