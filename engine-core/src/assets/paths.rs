//! Finding the file that a path in a map or a model means, whatever its slashes, letter case or origin.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::syntax::name::{fold_file_name, path_parts};

/// Why a path names no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotFound {
    Absent,
    /// Opening it could send credentials to another machine.
    Network,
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
        if is_network(written) {
            return Err(NotFound::Network);
        }
        let has_drive = matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let parts = path_parts(if has_drive { &written[2..] } else { written });
        if !has_drive && !written.starts_with(['\\', '/']) {
            return self.descend(root, &parts).ok_or(NotFound::Absent);
        }
        // From somebody else's computer: the longest tail that exists under the root.
        let under_root = (0..parts.len()).find_map(|skipped| self.descend(root, &parts[skipped..]));
        let as_written = || Some(PathBuf::from(written)).filter(|path| path.is_absolute() && path.is_file());
        under_root.or_else(as_written).ok_or(NotFound::Absent)
    }

    /// The file that a model names: from its own folder, else from the root, else by its last parts beside the model.
    pub(super) fn find_for_model(&self, model: &Path, root: &Path, written: &str) -> Result<PathBuf, NotFound> {
        let folder = model.parent().unwrap_or(root);
        let parts = path_parts(written);
        let beside = || (1..parts.len()).find_map(|skipped| self.descend(folder, &parts[skipped..]));
        self.find(folder, written).or_else(|_| self.find(root, written)).or_else(|reason| beside().ok_or(reason))
    }

    /// Forgets the listings, so that files added since are found.
    pub fn forget(&self) {
        lock(&self.listings).clear();
    }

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
        path.is_file().then_some(path)
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let list = || {
            // A folder that cannot be listed has no file to offer, which the caller reports.
            let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
            entries.sort();
            let named = |path: PathBuf| Some((fold_file_name(&path.file_name()?.to_string_lossy()), path));
            Arc::new(entries.into_iter().filter_map(named).collect())
        };
        lock(&self.listings).entry(folder.to_owned()).or_insert_with(list).clone()
    }
}

fn is_network(written: &str) -> bool {
    matches!(written.as_bytes(), [b'\\' | b'/', b'\\' | b'/', ..]) || written.contains("://")
}
