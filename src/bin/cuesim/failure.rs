//! Each way that a command can fall short, with its message and its exit status.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use cuesim::plan::{Fault, LoadError};
use cuesim::scenario::{Diagnostic, ReadError};

use crate::summary::counted;

pub type Fallible<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// The work is done, but the plan does these things that it should not.
    FallsShort(Vec<String>),
    InvalidPlan(PathBuf, Vec<Fault>),
    /// A plan cannot be mended, since its pinned rows break these rules.
    Pins(PathBuf, Vec<Fault>),
    /// How they differ has been printed.
    FilesDiffer,
    BadText(PathBuf, Vec<Diagnostic>),
    BadInput(String),
}

impl Failure {
    pub fn bad_input(cause: impl ToString) -> Self {
        Self::BadInput(cause.to_string())
    }

    pub fn report(self) -> ExitCode {
        let (conclusion, status) = match self {
            Self::FallsShort(ways) => (format!("the plan {}", ways.join(", and ")), 1),
            Self::InvalidPlan(path, faults) => {
                list(&path, &faults);
                (
                    format!(
                        "{} is not a valid plan: it has {}",
                        path.display(),
                        counted(faults.len(), "fault")
                    ),
                    1,
                )
            }
            Self::FilesDiffer => return ExitCode::from(1),
            Self::Pins(path, faults) => {
                list(&path, &faults);
                let path = path.display();
                (
                    format!("found no valid plan that keeps every pin of {path}"),
                    1,
                )
            }
            Self::BadText(path, diagnostics) => {
                for diagnostic in &diagnostics {
                    show(in_place(&path, diagnostic), "\n\n");
                }
                (format!("cannot load {}", path.display()), 2)
            }
            Self::BadInput(cause) => (cause, 2),
        };
        complain(Level::ERROR, &conclusion);
        ExitCode::from(status)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Invalid {
                path: Some(path),
                diagnostics,
                ..
            } => Self::BadText(path, diagnostics),
            other => Self::bad_input(other),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Unreadable(error) => error.into(),
            LoadError::Invalid { path, faults, .. } => Self::InvalidPlan(path, faults),
            other => Self::bad_input(other),
        }
    }
}

fn list(path: &Path, faults: &[Fault]) {
    for fault in faults {
        complain(Level::ERROR, &format!("{}: {fault}", path.display()));
    }
}

pub fn warn(message: &str) {
    complain(Level::WARNING, message);
}

fn complain(level: Level, message: &str) {
    show(Group::with_title(level.primary_title(message)), "\n");
}

fn in_place<'a>(path: &'a Path, diagnostic: &'a Diagnostic) -> Group<'a> {
    let (title, path) = (
        Level::ERROR.primary_title(diagnostic.message()),
        diagnostic.included_file().unwrap_or(path).to_string_lossy(),
    );
    match diagnostic.excerpt() {
        Some((line, span)) => title.element(
            Snippet::source(line)
                .path(path)
                .line_start(diagnostic.line())
                .annotation(AnnotationKind::Primary.span(span)),
        ),
        None => title.element(
            Origin::path(path)
                .line(diagnostic.line())
                .char_column(diagnostic.column()),
        ),
    }
}

fn show(group: Group, ending: &str) {
    let in_colour = io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let renderer = if in_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    // If standard error is gone, the exit status is all that can be said.
    let _ = write!(io::stderr(), "{}{ending}", renderer.render(&[group]));
}
