//! Keeps a save from changing the ground of other maps, such as the one that this map was saved from.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::commands::{Command, LandEdit, free_image_path};
use editor_exchange::relocate::plain_stem;
use editor_versioning::compare::Version;
use editor_versioning::git;
use engine_assets::paths::Resolver;
use engine_assets::{AssetError, Raster};
use engine_base::path_spelling::{plain_path, same_path};
use engine_base::progress::{self, Cancelled, Stage};
use engine_base::real_path::RealPath;
use engine_base::{file_signature, lfs};
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::project;
use rayon::prelude::*;

/// These hold a version control system's own copies of files, which nobody opens.
const PRIVATE_FOLDERS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];
/// The standard mark of a folder that holds only what a program can make again.
const CACHE_MARK: &str = "CACHEDIR.TAG";

#[derive(Debug, thiserror::Error)]
pub enum SharingError {
    #[error("the map needs its own copy of ground that {} uses, and that cannot be read: {cause}", other.display())]
    Unreadable { other: PathBuf, cause: AssetError },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A save that is about to happen.
pub struct Saving<'a> {
    pub path: &'a Path,
    pub root: &'a Path,
    /// The file that the map came from.
    pub origin: Option<&'a Path>,
    /// What the files held when they were last read or written. Its images need no writing.
    pub saved: &'a Version,
    /// The editor's own folder, whose copies of maps have their own copies of images.
    pub keeping: Option<&'a Path>,
}

/// An image whose file the save would change.
struct Overwritten<'a> {
    written: &'a str,
    file: PathBuf,
    extension: &'static str,
}

/// A map with the files of its terrain images, which are `None` while it is a Git LFS pointer.
type OtherMap = (PathBuf, Option<BTreeSet<PathBuf>>);

impl Saving<'_> {
    /// The edit that gives the map its own copy of each edited image that another map uses, and what to say of it.
    ///
    /// Where Git merges maps, the map gets its own copy of every image that its file does not use yet, edited or not.
    /// Another branch, which does not know of the sharing, would edit such an image in place, and Git would merge that
    /// without calling the driver.
    pub fn own_copies(&self, level: &Level) -> Result<Option<(Command, String)>, SharingError> {
        let edited = level.images.changed_from(&self.saved.images);
        let mut at_risk: Vec<_> = edited.filter_map(|(path, image)| self.overwritten(level, path, image)).collect();
        let edited_count = at_risk.len();
        let mut unreadable = Vec::new();
        for written in self.newly_used_under_git(level) {
            // No edit overwrites an image that lies outside the root.
            let Ok(file) = store::place_for(self.root, written) else { continue };
            let file = file.real_or_given();
            match level.images.get(written).cloned().map_or_else(|| level.assets.lim_tex(written), Ok) {
                Ok(image) if image.is_writable() && at_risk.iter().all(|known| known.file != file) => {
                    at_risk.push(Overwritten { written, file, extension: image.extension() });
                }
                Err(cause) if file.exists() => unreadable.push((file, cause)),
                Ok(_) | Err(_) => {}
            }
        }
        let has_unedited = at_risk.len() > edited_count;
        if at_risk.is_empty() && unreadable.is_empty() {
            return Ok(None);
        }
        let others = self.other_maps()?;
        let uses = |images: &Option<BTreeSet<PathBuf>>, file: &Path| match images {
            Some(images) => images.contains(file),
            // A map that cannot be read may use any image but the copies that were made for this one.
            None => !plain_stem(file).starts_with(&format!("{}-", plain_stem(self.path))),
        };
        let user = |file: &PathBuf| others.iter().find(|(_, images)| uses(images, file)).map(|(map, _)| map);
        for (file, cause) in unreadable {
            if let Some(other) = user(&file) {
                return Err(SharingError::Unreadable { other: other.clone(), cause });
            }
        }
        at_risk.retain(|image| user(&image.file).is_some());
        let Some(other) = at_risk.first().and_then(|image| user(&image.file)) else { return Ok(None) };
        let mut copies: Vec<(String, String)> = Vec::new();
        for Overwritten { written, file, extension } in &at_risk {
            let stem = format!("{}-{}", plain_stem(self.path), plain_stem(file));
            let mut path = free_image_path(level, &stem, extension);
            // Images of one name from two folders must not become one.
            for number in 2.. {
                if !copies.iter().any(|(_, given)| same_path(given, &path)) {
                    break;
                }
                path = free_image_path(level, &format!("{stem}-{number}"), extension);
            }
            copies.push(((*written).to_owned(), path));
        }
        let is_known = others.iter().any(|(map, images)| map == other && images.is_some());
        let verb = if is_known { "uses" } else { "is still a Git LFS pointer and may use" };
        let other = other.file_name().unwrap_or_default().display();
        let outcome = if has_unedited { "this map got its own images" } else { "the edits went to new images" };
        let remark = format!("{other} {verb} the same ground, so {outcome}, such as {}", copies[0].1);
        Ok(Some((Command::Land(LandEdit::CopyImages(copies)), remark)))
    }

    fn overwritten<'a>(&self, level: &Level, written: &'a str, image: &Arc<Raster>) -> Option<Overwritten<'a>> {
        let was = self.saved.images.get(written);
        if was == Some(image) || !level.map.terrain_images().any(|it| same_path(it, written)) {
            return None;
        }
        let file = store::place_for(self.root, written).ok()?;
        let would_change = match fs::read(&file) {
            Ok(bytes) => !Raster::decode(&bytes).is_ok_and(|old| old == **image),
            // A file that has been deleted is still the other map's, which would get our edits in place of its own.
            Err(_) => was.is_some(),
        };
        would_change.then(|| Overwritten { written, file: file.real_or_given(), extension: image.extension() })
    }

    /// The images that the destination's file does not use yet, if Git merges that file or the map that it is a copy of.
    fn newly_used_under_git<'a>(&self, level: &'a Level) -> Vec<&'a str> {
        let Some(origin) = self.origin else { return Vec::new() };
        let mut images: Vec<_> = level.map.terrain_images().collect();
        if origin.is_same_file(self.path) {
            let used: BTreeSet<_> = self.saved.map.terrain_images().map(plain_path).collect();
            images.retain(|written| !used.contains(&plain_path(written)));
        }
        if images.is_empty() || git::is_merged_by_object(self.path) || git::is_merged_by_object(origin) {
            images
        } else {
            Vec::new()
        }
    }

    /// A map is told by its content, whatever its name.
    fn other_maps(&self) -> Result<Vec<OtherMap>, Cancelled> {
        let root = self.root.real_or_given();
        // A map of an enclosing project can use this one's images.
        let top = root.ancestors().filter(|folder| folder.join(project::FILE_NAME).is_file()).last().unwrap_or(&root);
        let keeping = self.keeping.map(RealPath::real_or_given);
        let mut files = files_under(top, |folder| Some(folder) != keeping.as_deref());
        progress::go_on()?;
        // With a root that was named, the maps may lie outside it.
        for map in [self.path].into_iter().chain(self.origin) {
            files.extend(map.real_or_given().parent().into_iter().flat_map(entries).filter(|it| it.is_file()));
        }
        files.remove(&self.path.real_or_given());
        let stage = Stage::begin("Looking for maps that share the ground", files.len());
        let read = |file: PathBuf| {
            let images = if may_have_ground(&file) { self.images_of(&file, &root) } else { Some(BTreeSet::new()) };
            let may_share = images.as_ref().is_none_or(|images| !images.is_empty());
            stage.advance(1).map(|()| may_share.then_some((file, images))).transpose()
        };
        files.into_par_iter().filter_map(read).collect()
    }

    /// A file that is no map has none.
    fn images_of(&self, map: &Path, own_root: &Path) -> Option<BTreeSet<PathBuf>> {
        let Ok(level) = store::open(map, None) else {
            return (!fs::read(map).is_ok_and(|bytes| lfs::is_pointer(&bytes))).then(BTreeSet::new);
        };
        let (resolver, root) = (Resolver::default(), level.assets.root());
        // Without a project of its own, it may be opened with this map's root.
        let fallback = if level.project.file.is_some() && !root.is_same_file(own_root) { root } else { self.root };
        let file_of = |written| resolver.find(root, written).ok().or_else(|| store::place_for(fallback, written).ok());
        Some(level.map.terrain_images().filter_map(file_of).map(|file| file.real_or_given()).collect())
    }
}

/// A quick test that spares reading models, pictures and other large files as maps.
fn may_have_ground(file: &Path) -> bool {
    const SAMPLE: u64 = 4096;
    let is_temporary = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".saving-"));
    let mut start = Vec::new();
    // What cannot be read here cannot be opened as a map either.
    if is_temporary || File::open(file).and_then(|file| file.take(SAMPLE).read_to_end(&mut start)).is_err() {
        return false;
    }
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
    let ends_with = |end: usize, word: &[u8]| text[end.saturating_sub(word.len())..end].eq_ignore_ascii_case(word);
    memchr::memchr2_iter(b'x', b'X', &text).any(|at| ends_with(at, b"limte") || ends_with(at, b"groundte"))
}

fn is_named_as_map(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"))
}

/// What a folder holds, with links followed. What cannot be listed cannot be opened either.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let target = |entry: fs::DirEntry| match entry.file_type().ok()?.is_symlink() {
        true => entry.path().real_path().ok(),
        false => Some(entry.path()),
    };
    folder.read_dir().into_iter().flatten().flatten().filter_map(target)
}

/// The files at any depth under a folder, in those folders that `enters` lets in. It stops early if it is cancelled.
fn files_under(top: &Path, enters: impl Fn(&Path) -> bool) -> BTreeSet<PathBuf> {
    let is_private = |folder: &Path| {
        folder.file_name().is_some_and(|name| PRIVATE_FOLDERS.iter().any(|it| name == *it))
            || folder.join(CACHE_MARK).exists()
    };
    let (mut files, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![top.to_owned()]);
    while let Some(folder) = waiting.pop().filter(|_| progress::go_on().is_ok()) {
        for path in entries(&folder) {
            if path.is_file() {
                files.insert(path);
            // A link may lead round in a circle, or up to the whole disk.
            } else if !top.starts_with(&path) && !is_private(&path) && enters(&path) && seen.insert(path.clone()) {
                waiting.push(path);
            }
        }
    }
    files
}

/// The `.map` files of a project, without those of projects inside it.
pub fn maps_under(root: &Path) -> Vec<PathBuf> {
    let files = files_under(root, |folder| !folder.join(project::FILE_NAME).exists());
    files.into_iter().filter(|file| is_named_as_map(file)).collect()
}
