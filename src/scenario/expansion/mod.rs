//! The layer in front of the reader: it follows `include` and repeats the blocks of `each`.
//!
//! `outline` finds the blocks of a file, and `walk` gives the reader their lines, as words into
//! which the cells have been put. Nothing expanded is stored, so the reader may walk several times.

mod files;
mod outline;
mod periods;
mod rows;
mod template;
mod walk;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::date::Date;
use super::error::{Fault, Faults, ReadError};
use super::words::Words;
use files::Files;
use rows::Tables;
use walk::{Pass, Walk};

pub(super) use outline::KEYWORDS;

/// What the reader makes of a line. It breaks to end the walk.
pub(super) type Verdict = ControlFlow<(), Result<(), Fault>>;

pub(super) struct Expansion<'a> {
    files: Files<'a>,
    tables: Tables,
    /// That of the epoch, for periods that are given by dates.
    pub date: Option<Date>,
    /// Words that may not have been read as they were meant.
    pub doubts: Faults,
}

impl<'a> Expansion<'a> {
    /// Text that has no `path` may read no files.
    pub fn new(text: &'a str, path: Option<&Path>) -> Self {
        Self {
            files: Files::new(text, path),
            tables: Tables::default(),
            date: None,
            doubts: Faults::default(),
        }
    }

    /// Whether the text stands for itself.
    pub fn is_plain(&self) -> bool {
        self.files.own().outline.is_plain()
    }

    /// Shows `read` the `epoch` statements, on which all dates depend.
    pub fn epochs(&mut self, faults: &mut Faults, read: &mut dyn FnMut(Words) -> Verdict) {
        Walk::run(self, Pass::Epochs, faults, read);
    }

    /// Reads every file, and notes all that is wrong with the blocks, such as their being too large.
    pub fn check(&mut self, faults: &mut Faults) {
        if !self.is_plain() {
            Walk::run(self, Pass::Check, faults, &mut |_| {
                ControlFlow::Continue(Ok(()))
            });
        }
        self.files
            .structural_faults()
            .for_each(|it| faults.push(it));
    }

    /// Shows `read` every other line, once `check` has found nothing wrong.
    pub fn statements(&mut self, faults: &mut Faults, read: &mut dyn FnMut(Words) -> Verdict) {
        Walk::run(self, Pass::Statements, faults, read);
    }

    /// The tables and the included files that have been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(
            self.files
                .included()
                .chain(self.tables.paths())
                .map(Path::to_owned),
        );
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// What may not have been read as it was meant.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let doubts = Vec::from(std::mem::take(&mut self.doubts));
        let located = (!doubts.is_empty()).then(|| self.locate(doubts).to_string());
        let lines = located.iter().flat_map(|it| it.lines()).map(String::from);
        std::mem::take(&mut self.tables.warnings)
            .into_iter()
            .chain(lines)
            .collect()
    }

    pub fn locate(&self, faults: Vec<Fault>) -> ReadError {
        self.files.locate(faults)
    }
}
