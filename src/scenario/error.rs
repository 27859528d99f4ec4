//! What can go wrong in building, reading and saving a scenario, and where in the text it did.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::limits;
use super::source::lines;

/// An excerpt ends this many characters into its line, and a message shows this much of a word.
const EXCERPT_CHARS: usize = 400;
const WORD_CHARS: usize = 80;

/// Why a builder call was refused. The scenario is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BuildError {
    /// The argument at fault, by its name in the text format, so that a reader can point at it.
    pub(super) field: &'static str,
    pub(super) message: String,
}

/// Why a scenario could not be saved. What was at the path is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct SaveError {
    pub(super) path: PathBuf,
    pub(super) cause: io::Error,
}

/// Why a file or a text could not be read. `Display` gives one line for each error in it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file could not be opened or read, or is too large.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The text has errors.
    #[error("{}", list(path.as_deref(), diagnostics))]
    #[non_exhaustive]
    Invalid {
        /// The file, if the text came from one.
        path: Option<PathBuf>,
        /// At least one, in the order of the text.
        diagnostics: Vec<Diagnostic>,
    },
}

fn list(path: Option<&Path>, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        let path = diagnostic.included_file().or(path);
        let file = path.map_or("<text>".into(), Path::to_string_lossy);
        format!("{file}:{diagnostic}")
    };
    let lines = Vec::from_iter(diagnostics.iter().map(line));
    lines.join("\n")
}

/// One error in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    included_file: Option<PathBuf>,
    line: usize,
    column: usize,
    message: String,
    excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// The file in which it lies, if that is not the one that was loaded.
    pub fn included_file(&self) -> Option<&Path> {
        self.included_file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The cause and, for a near miss, the likely word.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The start of the line and the bytes of it at fault, unless they lie far along it.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.excerpt
            .as_ref()
            .map(|(text, span)| (text.as_str(), span.clone()))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

/// An error at some bytes of a whole text, before its line and column are worked out.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) message: String,
    /// In a block, the cell, the row or the period that was being read.
    pub(super) place: Option<String>,
}

impl Fault {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            place: None,
        }
    }
}

/// The faults so far. A block meets its own mistakes again in every row, and those count once.
#[derive(Default)]
pub(super) struct Faults {
    all: Vec<Fault>,
    /// By span, the places in `all` of those that are there.
    by_span: HashMap<Range<usize>, Vec<usize>>,
}

impl Faults {
    pub(super) fn push(&mut self, fault: Fault) {
        let others = self.by_span.entry(fault.span.clone()).or_default();
        let is_new = others
            .iter()
            .all(|&it| self.all[it].message != fault.message);
        if is_new && others.len() < limits::ERRORS_OF_A_WORD {
            others.push(self.all.len());
            self.all.push(fault);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether there are so many that reading should give up.
    pub(super) fn is_full(&self) -> bool {
        self.all.len() > limits::ERRORS
    }
}

impl From<Faults> for Vec<Fault> {
    fn from(faults: Faults) -> Self {
        faults.all
    }
}

impl ReadError {
    pub(super) fn locate(path: Option<&Path>, text: &str, faults: Vec<Fault>) -> Self {
        Self::locate_among([(path, 0, text)].into_iter(), faults)
    }

    /// Each file is a path, the number of its first byte, and a text. The first includes the others.
    pub(super) fn locate_among<'a>(
        files: impl Iterator<Item = (Option<&'a Path>, usize, &'a str)>,
        mut faults: Vec<Fault>,
    ) -> Self {
        faults.sort_by_key(|fault| fault.span.start);
        if let Some(last) = faults.get_mut(limits::ERRORS) {
            last.message = format!(
                "more than {} errors: the rest are not listed",
                limits::ERRORS
            );
            last.place = None;
            faults.truncate(limits::ERRORS + 1);
        }
        let mut faults = faults.into_iter().peekable();
        let (mut diagnostics, mut own) = (Vec::new(), None);
        for (path, base, text) in files {
            own = own.or(path);
            for (index, (offset, line)) in lines(text).enumerate() {
                let offset = base + offset;
                while let Some(fault) = faults.next_if(|it| it.span.start <= offset + line.len()) {
                    let start = fault.span.start.saturating_sub(offset);
                    let shown = first_chars(line, EXCERPT_CHARS);
                    let marked = start..fault.span.end.saturating_sub(offset).min(shown.len());
                    let place = fault.place.map(|place| format!(" ({place})"));
                    diagnostics.push(Diagnostic {
                        included_file: path.filter(|_| base > 0).map(Path::to_owned),
                        line: index + 1,
                        column: line[..start].chars().count() + 1,
                        message: fault.message + &place.unwrap_or_default(),
                        excerpt: (start <= shown.len()).then(|| (shown.to_owned(), marked)),
                    });
                }
            }
        }
        Self::Invalid {
            path: own.map(Path::to_owned),
            diagnostics,
        }
    }
}

fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices()
        .nth(count)
        .map_or(text, |(end, _)| &text[..end])
}

/// A user's word as messages show it: marked off, cut short, and with invisible characters spelled.
pub(super) fn shown(word: &str) -> String {
    let head = first_chars(word, WORD_CHARS);
    let mut text = String::from('`');
    for character in head.chars() {
        match character {
            '"' | '\'' | '\\' => text.push(character),
            _ => text.extend(character.escape_debug()),
        }
    }
    text + if head.len() < word.len() { "...`" } else { "`" }
}

/// The first of the candidates closest to `word`, if it is near enough to be what was meant.
pub(crate) fn likely<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > WORD_CHARS {
        return None;
    }
    let slips = (word.len() / 3).min(3);
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= slips)
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// What to append to a message about a near miss.
pub(super) fn suggestion(likely: Option<&str>) -> String {
    likely.map_or_else(String::new, |word| {
        format!("; did you mean {}?", shown(word))
    })
}
