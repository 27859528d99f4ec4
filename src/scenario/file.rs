//! Loading and saving. A file's extension tells its format.

use std::io::{self, Write};
use std::path::Path;

use super::contents::Inputs;
use super::error::{Fault, ReadError, SaveError};
use super::expansion::Expansion;
use super::source::{check_size, read_text};
use super::{Scenario, import, reader};
use crate::replace::replacing;

type Importer = fn(&str) -> Result<Scenario, Fault>;

fn importer(path: &Path) -> Option<Importer> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "sm" => Some(import::psplib),
        "rcp" => Some(import::patterson),
        _ => None,
    }
}

impl Scenario {
    /// Reads a file: PSPLIB's `.sm`, Patterson's `.rcp`, or scenario text under any other name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::load_with(path, |_| {})
    }

    /// As [`load`](Self::load), and tells `warn` what may not have been read as it was meant, such
    /// as `1.100` in a table with semicolons. Warnings are for people, and their wording may change.
    pub fn load_with(
        path: impl AsRef<Path>,
        mut warn: impl FnMut(&str),
    ) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let text = read_text(path)?;
        if let Some(import) = importer(path) {
            return import(&text)
                .map_err(|fault| ReadError::locate(Some(path), &text, vec![fault]));
        }
        let mut expansion = Expansion::new(&text, Some(path));
        let scenario = reader::read_on(Self::default(), &mut expansion);
        expansion.take_warnings().iter().for_each(|it| warn(it));
        Ok(Self {
            inputs: Inputs {
                paths: expansion.paths(),
                ..Inputs::default()
            },
            ..scenario?
        })
    }

    /// Reads scenario text, which may name no table and include no file.
    ///
    /// ```
    /// let scenario = cuesim::scenario::Scenario::parse("task image duration 60")?;
    /// assert!(scenario.find_task("image").is_some());
    /// # Ok::<(), cuesim::scenario::ReadError>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        check_size(text.len()).map_err(|cause| ReadError::Io {
            path: "<text>".into(),
            cause,
        })?;
        reader::read_on(Self::default(), &mut Expansion::new(text, None))
    }

    /// Writes scenario text. The file is replaced whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        self.write(path).map_err(|cause| SaveError {
            path: path.to_owned(),
            cause,
        })
    }

    /// Refuses to write what `load` would not read back.
    fn write(&self, path: &Path) -> io::Result<()> {
        if importer(path).is_some() {
            let cause = "this format is only read; name the file `.scn`";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let text = self.to_string();
        check_size(text.len())?;
        let mut file = replacing(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    }
}
