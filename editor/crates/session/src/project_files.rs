//! Finding the files under a folder, and the maps among them.

use std::collections::BTreeSet;
use std::fs::{DirEntry, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use engine_base::real_path::RealPath;
use engine_base::{file_signature, progress};
use engine_level::store;
use engine_map::project;

/// The folders that hold a version control system's own copies of files, which nobody opens.
const PRIVATE_FOLDERS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];
/// The standard mark of a folder that holds only what a program can make again.
const CACHE_MARK: &str = "CACHEDIR.TAG";

/// The `.map` files of a project, without those of projects inside it.
pub fn maps_under(root: &Path) -> Vec<PathBuf> {
    let files = files_under(root, |folder| !folder.join(project::FILE_NAME).exists());
    files.into_iter().filter(|file| is_named_as_map(file)).collect()
}

/// The files at any depth under a folder, in the folders that `should_enter` allows. It stops early if it is cancelled.
pub(crate) fn files_under(top: &Path, should_enter: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    let mut visited = BTreeSet::new();
    let mut waiting = vec![top.to_owned()];
    while let Some(folder) = waiting.pop()
        && progress::check_cancelled().is_ok()
    {
        for path in entries(&folder) {
            if path.is_file() {
                files.insert(path);
                continue;
            }
            // A link may lead up to the whole disk, or round in a circle.
            if !top.starts_with(&path) && !is_private(&path) && should_enter(&path) && visited.insert(path.clone()) {
                waiting.push(path);
            }
        }
    }
    files
}

/// What a folder holds, with links followed. What cannot be listed is left out, since it cannot be opened either.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    entries.flatten().filter_map(|entry| target_of(&entry)).collect()
}

fn target_of(entry: &DirEntry) -> Option<PathBuf> {
    if entry.file_type().ok()?.is_symlink() { entry.path().real_path().ok() } else { Some(entry.path()) }
}

fn is_private(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    PRIVATE_FOLDERS.iter().any(|private| name == *private) || folder.join(CACHE_MARK).exists()
}

fn is_named_as_map(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"))
}

/// Whether a file may be a map with terrain images, whatever its name.
///
/// This quick test spares reading models, pictures and other large files as maps.
pub(crate) fn may_be_map_with_ground(file: &Path) -> bool {
    const SAMPLE_BYTES: u64 = 4096;
    let is_temporary = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".saving-"));
    let mut start = Vec::new();
    // What cannot be read here cannot be opened as a map either.
    if is_temporary || File::open(file).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start)).is_err() {
        return false;
    }
    // The format allows UTF-16, with or without a byte order mark, and a search for bytes would miss its words.
    let is_utf16 = matches!(
        start[..],
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..]
    );
    if is_utf16 || is_named_as_map(file) {
        return true;
    }
    if file_signature::kind_by_signature(&start).is_some() || start.contains(&0) {
        return false;
    }
    let Ok(Ok(text)) = store::read_file(file) else { return false };
    names_terrain_image(&text)
}

/// Whether a text has a property that names a terrain image, in any case. It searches for their rarest letter.
fn names_terrain_image(text: &[u8]) -> bool {
    const BEFORE_X: [&str; 6] = ["limte", "groundte", "holete", "tintte", "paintte", "coverte"];
    let follows = |at: usize, word: &str| text[at.saturating_sub(word.len())..at].eq_ignore_ascii_case(word.as_bytes());
    memchr::memchr2_iter(b'x', b'X', text).any(|at| BEFORE_X.iter().any(|word| follows(at, word)))
}
