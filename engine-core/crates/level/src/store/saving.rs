//! Saving a map with its images and its `project.toml`, over nobody else's work.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::plain_path;
use engine_base::progress::Stage;
use engine_map::Map;
use engine_map::prelude::*;

use super::disk::{self, Disk};
use super::interrupted::{IfChanged, finish_while_locked};
use super::lock::lock;
use super::manifest::{Entry, Manifest, Part, Places, Replacement, failed};
use super::{StoreError, replace_file};
use crate::images::Images;
use crate::level::Level;

/// What the files held when they were last read or written.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// `None` where the map goes to another file, which the user has chosen to replace.
    pub map: Option<&'a Map>,
    pub project: &'a [u8],
    pub images: &'a Images,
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
    let refuse_if = |has_changed: bool, path: &Path| {
        let may_overwrite = known.may_overwrite || agreed.iter().any(|file| file == path);
        if has_changed && !may_overwrite { Err(StoreError::Changed { path: path.to_owned() }) } else { Ok(()) }
    };
    let map_file = places.file(&Part::Map)?;
    let is_stream = disk::is_stream(&places.map);
    let map_folder = if is_stream { &places.root } else { disk::folder_of(&map_file) };
    let _locks = lock(&[map_folder, &places.root]).map_err(|cancelled| failed(&places.map)(cancelled.into()))?;
    finish_while_locked(&places.map, Some(&places.root), IfChanged::Refuse, disk)?;
    let mut replacements = other_files(level, places, known, &refuse_if)?;
    if is_stream {
        for (entry, write) in replacements {
            let file = places.file(&entry.part)?;
            disk.create_folder(disk::folder_of(&file))
                .and_then(|()| replace_file(&file, write))
                .map_err(failed(&file))?;
        }
        return replace_file(&places.map, |out| level.map.write_to(out)).map(|()| None).map_err(failed(&places.map));
    }
    let fingerprint = |map: &Map| ContentHash::of_pieces(map.encoded());
    let (old, (new, was)) =
        rayon::join(|| ContentHash::of_file(&map_file), || (fingerprint(&level.map), known.map.map(fingerprint)));
    let old = old.map_err(failed(&places.map))?;
    let is_theirs = |old| old != new && was.is_some_and(|was| was != old);
    refuse_if(old.is_some_and(is_theirs), &places.map)?;
    replacements.push((Entry { part: Part::Map, old, new }, Box::new(|out| write_map(&level.map, out))));
    Manifest::replace(places, &replacements, disk)
}

fn write_map(map: &Map, out: &mut dyn Write) -> io::Result<()> {
    let stage = Stage::begin("Writing the file", map.zones().iter().map(|zone| zone.pages().len()).sum());
    map.encoded().try_for_each(|bytes| out.write_all(&bytes).and_then(|()| Ok(stage.advance(1)?)))
}

fn other_files<'a>(
    level: &Level,
    places: &Places,
    known: Known<'_>,
    refuse_if: &dyn Fn(bool, &Path) -> Result<(), StoreError>,
) -> Result<Vec<Replacement<'a>>, StoreError> {
    let read = |file: &Path| match std::fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(failed(file)),
    };
    let replacement = |part, old: Option<Vec<u8>>, new: Vec<u8>| -> Replacement<'a> {
        let entry = Entry { part, old: old.as_deref().map(ContentHash::of), new: ContentHash::of(&new) };
        (entry, Box::new(move |out| out.write_all(&new)))
    };
    let mut replacements = Vec::new();
    if level.project.source != known.project {
        let old = read(&places.project)?;
        refuse_if(
            old.as_ref().is_some_and(|old| old != known.project && *old != level.project.source),
            &places.project,
        )?;
        replacements.push(replacement(Part::Project, old, level.project.source.clone()));
    }
    let used: HashSet<_> = level.map.terrain_images().map(plain_path).collect();
    for (written, image) in level.images.changed_from(known.images).filter(|(path, _)| used.contains(&plain_path(path)))
    {
        let (part, was) = (Part::Image(written.to_owned()), known.images.get(written));
        if was == Some(image) {
            continue;
        }
        let file = places.file(&part)?;
        let old = read(&file)?;
        // Encoding the same pixels again need not give the same bytes.
        let pixels = old.as_deref().and_then(|bytes| Raster::decode(bytes).ok());
        if pixels.as_ref() != Some(image) {
            // A file that cannot be read may be anybody's work: half written, in a new format, or a Git LFS pointer.
            let is_as_known = pixels.zip(was).is_some_and(|(pixels, was)| **was == pixels);
            refuse_if(old.is_some() && !is_as_known, &file)?;
            replacements.push(replacement(part, old, image.encode().map_err(io::Error::other).map_err(failed(&file))?));
        }
    }
    Ok(replacements)
}
