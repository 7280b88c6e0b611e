//! Saving a map with its images, its prefabs and its `project.toml`, over nobody else's work.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_base::path_spelling::folded_path;
use engine_base::progress::Stage;
use engine_map::Map;
use engine_map::prelude::*;

use super::disk::{Disk, replace_file};
use super::error::{StoreError, cannot_save};
use super::file_system::{self, folder_of};
use super::interrupted::{IfChanged, finish_while_locked};
use super::lock::lock;
use super::manifest::{Entry, Replacement, replace_all};
use super::places::{Part, Places};
use crate::images::Images;
use crate::level::Level;
use crate::prefabs::{PrefabFile, Prefabs};

/// What the files held when they were last read or written.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// The map, or `None` where it goes to another file, which the user has chosen to replace.
    pub map: Option<&'a Map>,
    pub project: &'a [u8],
    pub images: &'a Images,
    pub prefabs: &'a Prefabs,
    /// Whether to write even over files that no longer hold that.
    pub may_overwrite: bool,
}

/// Writes the map, and whatever else differs from what is known, all or nothing. An error means that no file has
/// changed. What comes back otherwise is trouble after the commit point, which the next opening puts right.
pub fn save_level(
    level: &Level,
    places: &Places,
    known: Known<'_>,
    disk: Disk<'_>,
) -> Result<Option<StoreError>, StoreError> {
    save_level_over(level, places, known, &[], disk)
}

/// [`save_level`], once the user has agreed to lose the changes to some files. Each of `agreed` is the path of an
/// earlier [`StoreError::Changed`]. A change to any other file still stops the save.
pub fn save_level_over(
    level: &Level,
    places: &Places,
    known: Known<'_>,
    agreed: &[PathBuf],
    disk: Disk<'_>,
) -> Result<Option<StoreError>, StoreError> {
    let map_file = places.file(&Part::Map)?;
    let is_stream = file_system::is_stream(&places.map);
    let map_folder = if is_stream { &places.root } else { folder_of(&map_file) };
    let _locks = lock(&[map_folder, &places.root]).map_err(io::Error::from).map_err(cannot_save(&places.map))?;
    finish_while_locked(&places.map, Some(&places.root), IfChanged::Refuse, disk)?;

    let planner = Planner { level, places, known, agreed };
    let mut replacements = Vec::from_iter(planner.project()?);
    replacements.extend(planner.images()?);
    let deleted_prefabs = planner.prefabs(&mut replacements)?;
    if is_stream {
        save_to_stream(&level.map, places, replacements, disk)?;
    } else {
        replacements.push(planner.map(&map_file)?);
        if let Some(unfinished) = replace_all(places, &replacements, disk)? {
            return Ok(Some(unfinished));
        }
    }
    // Files are deleted after the commit, so that a crash can only leave a prefab too many.
    Ok(deleted_prefabs.iter().find_map(|file| disk.remove(file).map_err(cannot_save(file)).err()))
}

/// Writes the map to a pipe or a terminal. No manifest can lie beside that, so the other files are replaced one by one.
fn save_to_stream(map: &Map, places: &Places, others: Vec<Replacement<'_>>, disk: Disk<'_>) -> Result<(), StoreError> {
    for Replacement { entry, write } in others {
        let file = places.file(&entry.part)?;
        disk.create_folder(folder_of(&file)).map_err(cannot_save(&file))?;
        replace_file(&file, write).map_err(cannot_save(&file))?;
    }
    replace_file(&places.map, |out| map.write_to(out)).map_err(cannot_save(&places.map))
}

/// Works out which files a save must replace, and refuses those that somebody else has changed.
struct Planner<'a> {
    level: &'a Level,
    places: &'a Places,
    known: Known<'a>,
    agreed: &'a [PathBuf],
}

impl<'a> Planner<'a> {
    /// Refuses to write over somebody else's change to a file, unless the user has agreed to that.
    fn require_consent(&self, path: &Path) -> Result<(), StoreError> {
        if self.known.may_overwrite || self.agreed.iter().any(|file| file == path) {
            Ok(())
        } else {
            Err(StoreError::Changed { path: path.to_owned() })
        }
    }

    fn map(&self, file: &Path) -> Result<Replacement<'a>, StoreError> {
        let map = &self.level.map;
        let known_map = self.known.map;
        let hash = |map: &Map| ContentHash::of_pieces(map.encoded());
        let (on_disk, (new, known)) = rayon::join(|| ContentHash::of_file(file), || (hash(map), known_map.map(hash)));
        let old = on_disk.map_err(cannot_save(&self.places.map))?;
        if let (Some(old), Some(known)) = (old, known)
            && old != known
            && old != new
        {
            self.require_consent(&self.places.map)?;
        }
        Ok(Replacement { entry: Entry { part: Part::Map, old, new }, write: Box::new(move |out| write_map(map, out)) })
    }

    fn project(&self) -> Result<Option<Replacement<'a>>, StoreError> {
        let new = &self.level.project.source;
        if new == self.known.project {
            return Ok(None);
        }
        let old = read_if_present(&self.places.project)?;
        if old.as_ref().is_some_and(|old| old != self.known.project && old != new) {
            self.require_consent(&self.places.project)?;
        }
        Ok(Some(replace_with_bytes(Part::Project, old, new.clone())))
    }

    /// Adds the prefabs that are new or edited to `replacements`, and gives the files of those that were deleted.
    fn prefabs(&self, replacements: &mut Vec<Replacement<'a>>) -> Result<Vec<PathBuf>, StoreError> {
        let mut deleted = Vec::new();
        for (name, new) in self.level.prefabs.changes_from(self.known.prefabs) {
            let part = Part::Prefab(name.to_string());
            let file = self.places.file(&part)?;
            let new = match &new {
                Some(PrefabFile::Bytes(bytes)) => Some(&**bytes),
                Some(PrefabFile::Unreadable(_)) => continue,
                None => None,
            };
            let old = read_if_present(&file)?;
            if old.as_deref() == new {
                continue;
            }
            if old.is_some() && old.as_deref() != self.known.prefabs.file(&name).and_then(PrefabFile::bytes) {
                self.require_consent(&file)?;
            }
            match new {
                Some(new) => replacements.push(replace_with_bytes(part, old, new.to_vec())),
                None => deleted.push(file),
            }
        }
        Ok(deleted)
    }

    /// The edited images that the map still uses.
    fn images(&self) -> Result<Vec<Replacement<'a>>, StoreError> {
        let used: HashSet<_> = self.level.map.terrain_images().map(folded_path).collect();
        let mut replacements = Vec::new();
        for (path, image) in self.level.images.changed_from(self.known.images) {
            if used.contains(&folded_path(path)) {
                replacements.extend(self.image(path, image)?);
            }
        }
        Ok(replacements)
    }

    /// Gives `None` if the file needs no change. `path` is as the map writes it.
    fn image(&self, path: &str, image: &Arc<Raster>) -> Result<Option<Replacement<'a>>, StoreError> {
        let known = self.known.images.get(path);
        if known == Some(image) {
            return Ok(None);
        }
        let part = Part::Image(path.to_owned());
        let file = self.places.file(&part)?;
        let old = read_if_present(&file)?;
        // Pixels are compared, since encoding the same ones again need not give the same bytes.
        let on_disk = old.as_deref().and_then(|bytes| Raster::decode(bytes).ok());
        if on_disk.as_ref() == Some(image) {
            return Ok(None);
        }
        // A file that cannot be read may be anybody's work: half written, in a new format, or a Git LFS pointer.
        let is_as_known = on_disk.zip(known).is_some_and(|(on_disk, known)| **known == on_disk);
        if old.is_some() && !is_as_known {
            self.require_consent(&file)?;
        }
        let new = image.encode().map_err(io::Error::other).map_err(cannot_save(&file))?;
        Ok(Some(replace_with_bytes(part, old, new)))
    }
}

fn write_map(map: &Map, out: &mut dyn Write) -> io::Result<()> {
    let stage = Stage::begin("Writing the file", map.zones().iter().map(|zone| zone.pages().len()).sum());
    for bytes in map.encoded() {
        out.write_all(&bytes)?;
        stage.advance(1)?;
    }
    Ok(())
}

fn read_if_present(file: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    match held_file::read(file) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(cannot_save(file)(error)),
    }
}

fn replace_with_bytes(part: Part, old: Option<Vec<u8>>, new: Vec<u8>) -> Replacement<'static> {
    let entry = Entry { part, old: old.as_deref().map(ContentHash::of), new: ContentHash::of(&new) };
    Replacement { entry, write: Box::new(move |out| out.write_all(&new)) }
}
