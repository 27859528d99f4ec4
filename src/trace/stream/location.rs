//! Where a file is, with and without links, and the way to it from a checkpoint.

use std::path::{Component, Path, PathBuf};

use crate::replace::{destination, folder_of};

/// The two absolute paths of a file or a folder.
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
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
