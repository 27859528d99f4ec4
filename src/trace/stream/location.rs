//! Finds a stream's file from its checkpoint, after their folder has been copied or moved.

use std::path::{Component, Path, PathBuf};

use super::past::{Fingerprint, Past};
use crate::replace::{destination, folder_of};

/// A file's two absolute paths.
#[derive(Clone, Debug)]
pub(super) struct Location {
    /// As the host named it. A copy of its folder keeps this shape, even if it resolves the links.
    pub named: PathBuf,
    /// Free of links.
    pub resolved: PathBuf,
}

impl Location {
    pub fn of(path: &Path) -> Self {
        let named = normalised(&std::path::absolute(path).unwrap_or_else(|_| path.into()));
        let resolved = destination(path).unwrap_or_else(|_| named.clone());
        Self { named, resolved }
    }

    /// For a path that is known to be free of links.
    pub fn resolved(resolved: PathBuf) -> Self {
        let named = resolved.clone();
        Self { named, resolved }
    }

    /// The two ways to this file from a checkpoint's folder.
    pub fn seen_from(&self, checkpoint: &Path) -> [PathBuf; 2] {
        let checkpoint = Self::of(checkpoint);
        [
            relative(&self.named, folder_of(&checkpoint.named)),
            relative(&self.resolved, folder_of(&checkpoint.resolved)),
        ]
    }
}

/// Where a restored stream goes on.
pub(super) enum Found {
    /// In the file that it had when it was saved.
    Original,
    Here(Location),
    /// In a new file, which begins as a copy of the original. The checkpoint has been taken out of
    /// its run's folder without the trace, and that run is to stay as it is.
    Copy(Location),
}

/// Looks for the stream that was at `original`, and at the `relative` paths from its checkpoint.
pub(super) fn find(
    original: &Path,
    relative: Option<&[PathBuf; 2]>,
    written: Fingerprint,
    checkpoint: &Path,
) -> Found {
    let checkpoint = Location::of(checkpoint);
    let [named, resolved] = [&checkpoint.named, &checkpoint.resolved].map(|it| folder_of(it));
    let holds_past = |place: &Location| Past::find(&place.resolved, written).is_ok();
    let Some([as_named, as_resolved]) = relative else {
        let mut places = [named, resolved]
            .into_iter()
            .flat_map(|it| near(it, original));
        let found = places.find(|place| place.resolved == original || holds_past(place));
        return found.map_or(Found::Original, Found::Here);
    };
    let ways = [
        (named, as_named),
        (resolved, as_named),
        (resolved, as_resolved),
        (named, as_resolved),
    ];
    let places = ways.map(|(folder, way)| Location::of(&normalised(&folder.join(way))));
    let files: Vec<_> = places.iter().filter(|it| it.resolved.is_file()).collect();
    if let Some(&first) = files.first() {
        // Only a choice is worth reading them for: a wrong file is refused at the first write.
        let is_choice = files.iter().any(|it| it.resolved != first.resolved);
        let matching = files.into_iter().find(|it| is_choice && holds_past(it));
        return Found::Here(matching.unwrap_or(first).clone());
    }
    let [place, ..] = places;
    let run_folder = folder_of(original);
    let is_same_run = resolved.starts_with(run_folder)
        || std::env::current_dir().is_ok_and(|folder| folder == run_folder);
    match original.is_file() {
        false => Found::Here(place),
        true if is_same_run || !folder_of(&place.resolved).is_dir() => Found::Original,
        true => Found::Copy(place),
    }
}

/// Where a file like `original` may be, for a checkpoint that does not say: beside it first, then
/// in a folder of the same name, then the same from one folder up.
fn near(folder: &Path, original: &Path) -> impl Iterator<Item = Location> {
    let tails = (original.ancestors().skip(1).take(2)).flat_map(|it| original.strip_prefix(it));
    let places = (folder.ancestors().take(2)).flat_map(move |it| tails.clone().map(|t| it.join(t)));
    places.map(|place| Location::of(&place))
}

/// The way from a folder to a path. Both are absolute, and have no `..`.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let pairs = path.components().zip(folder.components());
    let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// An absolute path without its `..`, going by the names alone.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
