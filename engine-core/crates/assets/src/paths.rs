//! Finding the file that a path in a map or a model means, whatever its slashes, letter case or origin.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_base::path_spelling::{fold_file_name, path_parts};
use engine_base::sync::lock;

/// Why a path names no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotFound {
    Absent,
    /// It is a network path. Opening it could send credentials to another machine.
    Network,
    /// It is still on its way to a [`FileSource`](crate::FileSource).
    Awaited,
}

/// Somewhere to look for a file.
pub enum SearchPath<'a> {
    /// A folder, and the parts of a path from there, in any letter case.
    Below(&'a Path, Vec<&'a str>),
    /// Exactly this path.
    Absolute(&'a Path),
}

/// A folder's entries by their folded names.
type Listing = HashMap<String, PathBuf>;

/// Finds files, listing each folder at most once.
#[derive(Default)]
pub struct Resolver {
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

impl Resolver {
    /// The file that `written` means, starting from `root`.
    pub fn find(&self, root: &Path, written: &str) -> Result<PathBuf, NotFound> {
        self.find_among(places(root, written), written)
    }

    /// The file that a model names.
    pub(crate) fn find_for_model(&self, model: &Path, root: &Path, written: &str) -> Result<PathBuf, NotFound> {
        self.find_among(places_for_model(model, root, written), written)
    }

    fn find_among(&self, places: Vec<SearchPath<'_>>, written: &str) -> Result<PathBuf, NotFound> {
        let found = places.into_iter().find_map(|place| match place {
            SearchPath::Below(folder, parts) => self.descend(folder, &parts),
            SearchPath::Absolute(path) if path.is_file() => Some(path.to_owned()),
            SearchPath::Absolute(_) => None,
        });
        found.ok_or(if is_network(written) { NotFound::Network } else { NotFound::Absent })
    }

    /// Forgets the listings, so that files added since are found.
    pub fn forget(&self) {
        lock(&self.listings).clear();
    }

    /// The file that some parts of a path lead to. Each is taken as it is spelt if it exists, and else in any case.
    fn descend(&self, root: &Path, parts: &[&str]) -> Option<PathBuf> {
        let mut path = root.to_owned();
        for part in parts {
            let exact = path.join(part);
            // On Windows, joining a part like `C:` would leave the root, and joining `..` shortens a canonical path.
            path = if (*part == ".." || exact.starts_with(&path)) && exact.exists() {
                exact
            } else {
                self.listing(&path).get(&fold_file_name(part))?.clone()
            };
        }
        if path.is_file() { Some(path) } else { None }
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        lock(&self.listings).entry(folder.to_owned()).or_insert_with(|| Arc::new(list(folder))).clone()
    }
}

/// Lists a folder. One that cannot be listed has no file to offer, which the caller reports.
fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    let Ok(entries) = folder.read_dir() else { return listing };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    // Sorted, so that the same one always wins among names that differ only in letter case.
    paths.sort();
    for path in paths {
        if let Some(name) = path.file_name() {
            listing.insert(fold_file_name(&name.to_string_lossy()), path);
        }
    }
    listing
}

/// Where a path is looked for, in order.
fn places<'a>(root: &'a Path, written: &'a str) -> Vec<SearchPath<'a>> {
    if is_network(written) {
        return Vec::new();
    }
    let parts = path_parts(if has_drive(written) { &written[2..] } else { written });
    if !is_absolute(written) {
        return vec![SearchPath::Below(root, parts)];
    }
    // It may be from somebody else's computer, so the longest tail that exists under the root comes first.
    let mut places: Vec<_> =
        (0..parts.len()).map(|skipped| SearchPath::Below(root, parts[skipped..].to_vec())).collect();
    if Path::new(written).is_absolute() {
        places.push(SearchPath::Absolute(Path::new(written)));
    }
    places
}

/// Where a file that a model names is looked for, in order: from its own folder, then from the root, then by its last
/// parts beside the model.
pub fn places_for_model<'a>(model: &'a Path, root: &'a Path, written: &'a str) -> Vec<SearchPath<'a>> {
    let folder = model.parent().unwrap_or(root);
    let parts = path_parts(written);
    let beside = (1..parts.len()).map(|skipped| SearchPath::Below(folder, parts[skipped..].to_vec()));
    places(folder, written).into_iter().chain(places(root, written)).chain(beside).collect()
}

/// Whether a path is absolute on some system.
pub fn is_absolute(written: &str) -> bool {
    has_drive(written) || written.starts_with(['\\', '/'])
}

fn has_drive(written: &str) -> bool {
    matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn is_network(written: &str) -> bool {
    matches!(written.as_bytes(), [b'\\' | b'/', b'\\' | b'/', ..]) || written.contains("://")
}
