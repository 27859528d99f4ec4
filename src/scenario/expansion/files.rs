//! The text of a scenario and of the files that it includes. Their bytes are numbered as if they
//! stood one after another, so a span says in which file it lies.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::outline::Outline;
use crate::scenario::error::{Fault, ReadError};
use crate::scenario::source::{check_size, read_text};

pub(super) struct File<'a> {
    pub path: Option<PathBuf>,
    pub text: Cow<'a, str>,
    /// The number of its first byte.
    pub base: usize,
    pub outline: Outline,
}

pub(super) struct Files<'a> {
    /// The scenario's own is the first.
    files: Vec<Rc<File<'a>>>,
    /// By each spelling of a file's path, and by its canonical one.
    places: HashMap<PathBuf, usize>,
}

impl<'a> File<'a> {
    fn new(path: Option<&Path>, text: Cow<'a, str>, base: usize) -> Rc<Self> {
        let (path, outline) = (path.map(Path::to_owned), Outline::of(&text, base));
        Rc::new(Self {
            path,
            text,
            base,
            outline,
        })
    }

    /// The path that a name in this file stands for.
    pub fn beside(&self, name: &str) -> Result<PathBuf, String> {
        let own = self
            .path
            .as_deref()
            .ok_or("only a scenario that is loaded from a file may read other files")?;
        Ok(own.parent().unwrap_or(own).join(name))
    }
}

impl<'a> Files<'a> {
    pub fn new(text: &'a str, path: Option<&Path>) -> Self {
        let canonical = path.and_then(|path| path.canonicalize().ok());
        Self {
            files: vec![File::new(path, text.into(), 0)],
            places: canonical.into_iter().map(|path| (path, 0)).collect(),
        }
    }

    pub fn own(&self) -> Rc<File<'a>> {
        Rc::clone(&self.files[0])
    }

    /// Each file is read once, however often it is included.
    pub fn include(&mut self, path: &Path) -> Result<Rc<File<'a>>, String> {
        if !self.places.contains_key(path) {
            let canonical = path.canonicalize().unwrap_or_else(|_| path.into());
            let place = match self.places.get(&canonical) {
                Some(&place) => place,
                None => self.read(path)?,
            };
            self.places
                .extend([(canonical, place), (path.into(), place)]);
        }
        Ok(Rc::clone(&self.files[self.places[path]]))
    }

    fn read(&mut self, path: &Path) -> Result<usize, String> {
        let text = read_text(path).map_err(|error| error.to_string())?;
        let base = self
            .files
            .last()
            .map_or(0, |it| it.base + it.text.len() + 1);
        check_size(base + text.len())
            .map_err(|cause| format!("with this file, the scenario is too large: {cause}"))?;
        self.files.push(File::new(Some(path), text.into(), base));
        Ok(self.files.len() - 1)
    }

    pub fn included(&self) -> impl Iterator<Item = &Path> {
        self.files[1..].iter().filter_map(|it| it.path.as_deref())
    }

    /// What is wrong with the blocks of the files, whatever their tables hold.
    pub fn structural_faults(&self) -> impl Iterator<Item = Fault> {
        self.files.iter().flat_map(|it| &it.outline.faults).cloned()
    }

    pub fn locate(&self, faults: Vec<Fault>) -> ReadError {
        let texts = self
            .files
            .iter()
            .map(|it| (it.path.as_deref(), it.base, &*it.text));
        ReadError::locate_among(texts, faults)
    }
}
