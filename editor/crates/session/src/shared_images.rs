//! Keeps a save from changing the ground of other maps, such as the one that this map was saved from.
//!
//! Several maps can name one terrain image. Before a save would overwrite such an image, the map gets its own copy.
//!
//! Where Git merges maps, the map also gets its own copy of every shared image that its file does not use yet, edited or
//! not. Another branch, which does not know of the sharing, would edit such an image in place, and Git would merge that
//! without calling the driver.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::commands::{Command, LandEdit, free_image_path};
use editor_exchange::relocate::plain_stem;
use editor_versioning::compare::Version;
use editor_versioning::git;
use engine_assets::paths::Resolver;
use engine_assets::{AssetError, Raster};
use engine_base::held_file;
use engine_base::lfs;
use engine_base::path_spelling::{folded_path, same_path};
use engine_base::progress::{self, Cancelled, Stage};
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::project;
use rayon::prelude::*;

pub use crate::project_files::maps_under;
use crate::project_files::{entries, files_under, may_be_map_with_ground};

/// Why a map could not be given its own copies of images.
#[derive(Debug, thiserror::Error)]
pub enum SharingError {
    #[error("the map needs its own copy of ground that {} uses, and that cannot be read: {cause}", other.display())]
    Unreadable { other: PathBuf, cause: AssetError },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Tells the user that a map got its own copies of images, and why.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} {} the same ground, so {}, such as {first_copy}",
    other_map.file_name().unwrap_or_default().display(),
    if *is_lfs_pointer { "is still a Git LFS pointer and may use" } else { "uses" },
    if *includes_unedited { "this map got its own images" } else { "the edits went to new images" }
)]
pub struct ImagesCopied {
    /// A map that uses one of the originals.
    pub other_map: PathBuf,
    /// That map cannot be read yet, so it is only assumed to use them.
    pub is_lfs_pointer: bool,
    /// Images that have not been edited were considered too, since Git merges the map.
    pub includes_unedited: bool,
    pub first_copy: String,
}

/// A save that is about to happen.
pub(crate) struct PlannedSave<'a> {
    pub level: &'a Level,
    pub path: &'a Path,
    /// The file that the map came from.
    pub origin: Option<&'a Path>,
    /// What the files held when they were last read or written. Its images need no writing.
    pub saved: &'a Version,
    /// The editor's data folder, which is not searched, since the maps in it have their own copies of images.
    pub data_folder: Option<&'a Path>,
}

/// An image that needs a copy if another map uses its file.
struct Candidate<'a> {
    /// Its path as the map spells it.
    path: &'a str,
    file: PathBuf,
    extension: &'static str,
}

struct OtherMap {
    file: PathBuf,
    /// The files of its terrain images. `None` while the map is a Git LFS pointer.
    images: Option<BTreeSet<PathBuf>>,
}

impl<'a> PlannedSave<'a> {
    /// The edit that gives the map its own copies of the images that it must not share. `None` if there are none.
    pub fn copies_needed(&self) -> Result<Option<(Command, ImagesCopied)>, SharingError> {
        let edited = self.level.images.changed_from(&self.saved.images);
        let mut candidates: Vec<_> = edited.filter_map(|(path, image)| self.if_overwritten(path, image)).collect();
        let edited_count = candidates.len();
        let unreadable = self.add_newly_used_under_git(&mut candidates);
        let includes_unedited = candidates.len() > edited_count;
        if candidates.is_empty() && unreadable.is_empty() {
            return Ok(None);
        }

        let other_maps = self.other_maps()?;
        let user_of = |file: &Path| other_maps.iter().find(|map| self.may_use(map, file));
        for (file, cause) in unreadable {
            if let Some(other) = user_of(&file) {
                return Err(SharingError::Unreadable { other: other.file.clone(), cause });
            }
        }
        candidates.retain(|image| user_of(&image.file).is_some());
        let Some(other) = candidates.first().and_then(|image| user_of(&image.file)) else { return Ok(None) };

        let copies = self.name_copies(&candidates);
        let (_, first_copy) = copies[0].clone();
        let is_lfs_pointer = other.images.is_none();
        let report = ImagesCopied { other_map: other.file.clone(), is_lfs_pointer, includes_unedited, first_copy };
        Ok(Some((Command::Land(LandEdit::CopyImages(copies)), report)))
    }

    fn root(&self) -> &Path {
        self.level.assets.root()
    }

    /// An image as a candidate, if the save would change its file.
    fn if_overwritten(&self, path: &'a str, image: &Arc<Raster>) -> Option<Candidate<'a>> {
        let saved = self.saved.images.get(path);
        if saved == Some(image) || !self.level.map.terrain_images().any(|used| same_path(used, path)) {
            return None;
        }
        let file = store::place_for(self.root(), path).ok()?;
        let would_change = match held_file::read(&file) {
            Ok(bytes) => !Raster::decode(&bytes).is_ok_and(|old| old == **image),
            // A file that has been deleted is still the other map's, which would get our edits in place of its own.
            Err(_) => saved.is_some(),
        };
        if !would_change {
            return None;
        }
        Some(Candidate { path, file: file.real_or_given(), extension: image.extension() })
    }

    /// Adds the images that need a copy because Git merges the map. Gives the files of those that cannot be read.
    fn add_newly_used_under_git(&self, candidates: &mut Vec<Candidate<'a>>) -> Vec<(PathBuf, AssetError)> {
        let mut unreadable = Vec::new();
        for path in self.newly_used_under_git() {
            // No edit overwrites an image that lies outside the root.
            let Ok(file) = store::place_for(self.root(), path) else { continue };
            let file = file.real_or_given();
            let image = match self.level.images.get(path) {
                Some(edited) => Ok(edited.clone()),
                None => self.level.assets.lim_tex(path),
            };
            match image {
                Ok(image) if image.is_writable() && candidates.iter().all(|known| known.file != file) => {
                    candidates.push(Candidate { path, file, extension: image.extension() });
                }
                Err(cause) if file.exists() => unreadable.push((file, cause)),
                Ok(_) | Err(_) => {}
            }
        }
        unreadable
    }

    /// The images that the destination's file does not use yet, if Git merges that file or the map that it is a copy of.
    fn newly_used_under_git(&self) -> Vec<&'a str> {
        let Some(origin) = self.origin else { return Vec::new() };
        let mut images: Vec<_> = self.level.map.terrain_images().collect();
        if origin.is_same_file(self.path) {
            let used: BTreeSet<_> = self.saved.map.terrain_images().map(folded_path).collect();
            images.retain(|path| !used.contains(&folded_path(path)));
        }
        // Asking Git is slow, so that comes last.
        if images.is_empty() || git::is_merged_by_object(self.path) || git::is_merged_by_object(origin) {
            images
        } else {
            Vec::new()
        }
    }

    fn may_use(&self, map: &OtherMap, image: &Path) -> bool {
        match &map.images {
            Some(images) => images.contains(image),
            // A map that cannot be read may use any image but the copies that were made for this one.
            None => !plain_stem(image).starts_with(&format!("{}-", plain_stem(self.path))),
        }
    }

    /// Pairs the path of each image with a free path for its copy.
    fn name_copies(&self, images: &[Candidate<'_>]) -> Vec<(String, String)> {
        let mut copies: Vec<(String, String)> = Vec::new();
        for image in images {
            let stem = format!("{}-{}", plain_stem(self.path), plain_stem(&image.file));
            let mut copy = free_image_path(self.level, &stem, image.extension);
            let mut number = 2;
            // Images of one name from two folders must not become one.
            while copies.iter().any(|(_, taken)| same_path(taken, &copy)) {
                copy = free_image_path(self.level, &format!("{stem}-{number}"), image.extension);
                number += 1;
            }
            copies.push((image.path.to_owned(), copy));
        }
        copies
    }

    /// The other maps that have terrain images, or may have. A map is told by its content, whatever its name.
    fn other_maps(&self) -> Result<Vec<OtherMap>, Cancelled> {
        let root = self.root().real_or_given();
        let files = self.files_to_search(&root)?;
        let stage = Stage::begin("Looking for maps that share the ground", files.len());
        let read = |file: PathBuf| {
            let map = self.read_other_map(file, &root);
            stage.advance(1).map(|()| map).transpose()
        };
        files.into_par_iter().filter_map(read).collect()
    }

    fn files_to_search(&self, root: &Path) -> Result<BTreeSet<PathBuf>, Cancelled> {
        // A map of an enclosing project can use this one's images.
        let top = root.ancestors().filter(|folder| folder.join(project::FILE_NAME).is_file()).last().unwrap_or(root);
        let data_folder = self.data_folder.map(RealPath::real_or_given);
        let mut files = files_under(top, |folder| Some(folder) != data_folder.as_deref());
        progress::check_cancelled()?;
        // With a root that was named, the maps may lie outside it.
        for map in std::iter::once(self.path).chain(self.origin) {
            if let Some(folder) = map.real_or_given().parent() {
                files.extend(entries(folder).into_iter().filter(|entry| entry.is_file()));
            }
        }
        files.remove(&self.path.real_or_given());
        // A large land has thousands of images, which need not be opened to know that they are no maps.
        for image in self.level.map.terrain_images() {
            files.remove(&root.join(image.replace('\\', "/")));
        }
        Ok(files)
    }

    /// `None` if the file is no map, or a map with no terrain images.
    fn read_other_map(&self, file: PathBuf, own_root: &Path) -> Option<OtherMap> {
        if !may_be_map_with_ground(&file) {
            return None;
        }
        let Ok(level) = store::open(&file, None) else {
            let is_lfs_pointer = held_file::read(&file).is_ok_and(|bytes| lfs::is_pointer(&bytes));
            return if is_lfs_pointer { Some(OtherMap { file, images: None }) } else { None };
        };
        let resolver = Resolver::default();
        let root = level.assets.root();
        // Without a project of its own, the other map may be opened with this map's root.
        let fallback = if level.project.file.is_some() && !root.is_same_file(own_root) { root } else { self.root() };
        let file_of = |path| resolver.find(root, path).ok().or_else(|| store::place_for(fallback, path).ok());
        let images: BTreeSet<_> =
            level.map.terrain_images().filter_map(file_of).map(|image| image.real_or_given()).collect();
        if images.is_empty() { None } else { Some(OtherMap { file, images: Some(images) }) }
    }
}
