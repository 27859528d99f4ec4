//! Finds a stream's file from its checkpoint, after either has been copied or moved.

use std::path::{Path, PathBuf};

use super::{
    location::{Location, normalised},
    past::{Fingerprint, Past},
};
use crate::replace::folder_of;

/// Where a restored stream goes on.
pub(super) struct Found {
    pub location: Location,
    /// Whether that is a new file, which begins as a copy of the original. The checkpoint has been
    /// taken out of its run's folder without the trace, and that run is to stay as it is.
    pub is_copy: bool,
    /// Whether it lies outside the checkpoint's tree, and so may belong to another run.
    pub is_outside: bool,
}

/// What a checkpoint knows of its stream's file.
pub(super) struct Search<'a> {
    /// Where the file was when the checkpoint was saved.
    original: &'a Path,
    written: Fingerprint,
    /// Whether more than the header was written, which every trace begins with.
    has_records: bool,
    /// The folder in which the checkpoint lies now.
    folder: Location,
}

impl<'a> Search<'a> {
    pub fn new(original: &'a Path, written: Fingerprint, records: u64, checkpoint: &Path) -> Self {
        let checkpoint = Location::of(checkpoint);
        Self {
            original,
            written,
            has_records: records > 0,
            folder: Location {
                named: folder_of(&checkpoint.named).into(),
                resolved: folder_of(&checkpoint.resolved).into(),
            },
        }
    }

    /// `relative` are the ways from the checkpoint to the file, if it has them.
    pub fn find(&self, relative: Option<&[PathBuf; 2]>) -> Found {
        let Some([as_named, as_resolved]) = relative else {
            return self.by_name_alone();
        };
        let Location { named, resolved } = &self.folder;
        let ways = [
            (named, as_named),
            (resolved, as_named),
            (resolved, as_resolved),
            (named, as_resolved),
        ];
        let places = ways.map(|(folder, way)| Location::of(&normalised(&folder.join(way))));
        (self.among(&places))
            .or_else(|| self.by_fingerprint())
            .unwrap_or_else(|| self.fall_back(&places[0]))
    }

    /// Such a checkpoint cannot tell whether it has been moved, so a near original comes first.
    fn by_name_alone(&self) -> Found {
        let mut places: Vec<_> = self.near().collect();
        places.sort_by_key(|place| place.resolved != self.original);
        let is_it = |place: &Location| match place.resolved == self.original {
            true => self.holds_past(place),
            false => self.is_identified(place),
        };
        let found = places.into_iter().find(is_it);
        self.at(found.unwrap_or_else(|| Location::of(self.original)))
    }

    /// The file to which one of the relative ways leads, if any does.
    fn among(&self, places: &[Location]) -> Option<Found> {
        let files: Vec<_> = places.iter().filter(|it| it.resolved.is_file()).collect();
        let first = *files.first()?;
        // Only a choice is worth reading them for: a wrong file is refused at the first write.
        let is_choice = files.iter().any(|it| it.resolved != first.resolved);
        let matching = files
            .into_iter()
            .find(|it| is_choice && self.holds_past(it));
        let location = matching.unwrap_or(first).clone();
        // The tree is all that the way spans, unless a link leads out of it.
        let tree = (self.folder.named.ancestors()).find(|it| location.named.starts_with(it));
        let tree = tree.and_then(|it| it.canonicalize().ok());
        Some(Found {
            is_outside: !tree.is_some_and(|it| location.resolved.starts_with(it)),
            is_copy: false,
            location,
        })
    }

    /// For a checkpoint that is no longer as deep in its folder as it was.
    fn by_fingerprint(&self) -> Option<Found> {
        let working = std::env::current_dir();
        let places = (self.near())
            .chain([Location::of(self.original)])
            .chain(working.iter().flat_map(|folder| self.within(folder)));
        let is_in_run = self.is_in_original_folder();
        let mut places = places.filter(|place| is_in_run || place.resolved != self.original);
        Some(self.at(places.find(|place| self.is_identified(place))?))
    }

    /// When no file was found. `place` is where the relative way leads.
    fn fall_back(&self, place: &Location) -> Found {
        if !self.original.is_file() {
            return self.at(place.clone());
        }
        let is_same_run = self.is_in_original_folder()
            || std::env::current_dir().is_ok_and(|folder| folder == folder_of(self.original));
        if is_same_run || !folder_of(&place.resolved).is_dir() {
            return self.at(Location::of(self.original));
        }
        Found {
            location: place.clone(),
            is_copy: true,
            is_outside: false,
        }
    }

    /// A file that no relative way led to is in the tree if it is below or above the checkpoint.
    fn at(&self, location: Location) -> Found {
        let (ours, theirs) = (&self.folder.resolved, folder_of(&location.resolved));
        Found {
            is_outside: !theirs.starts_with(ours) && !ours.starts_with(theirs),
            is_copy: false,
            location,
        }
    }

    /// The places within the checkpoint's folder, and then those within the one above it.
    fn near(&self) -> impl Iterator<Item = Location> {
        let folders = [&self.folder.named, &self.folder.resolved].into_iter();
        (folders.flat_map(|it| it.ancestors().take(2))).flat_map(|folder| self.within(folder))
    }

    /// The original's name in `folder`, and then in a subfolder named like the original's folder.
    fn within(&self, folder: &Path) -> impl Iterator<Item = Location> {
        let bases = self.original.ancestors().skip(1).take(2);
        let tails = bases.flat_map(|base| self.original.strip_prefix(base));
        tails.map(move |tail| Location::of(&folder.join(tail)))
    }

    fn is_in_original_folder(&self) -> bool {
        self.folder.resolved.starts_with(folder_of(self.original))
    }

    fn holds_past(&self, place: &Location) -> bool {
        place.resolved.is_file() && Past::find(&place.resolved, self.written).is_ok()
    }

    /// Whether its contents are reason enough to take a file for the stream's.
    fn is_identified(&self, place: &Location) -> bool {
        (self.has_records || !self.original.is_file()) && self.holds_past(place)
    }
}
