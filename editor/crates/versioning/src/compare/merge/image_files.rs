//! Gives each merged image a file, and writes into the merged terrains what was decided about their ground.

use std::collections::{BTreeMap, HashSet};

use editor_edit::commands::edit_map;
use editor_edit::commands::stamp_of;
use engine_assets::Raster;
use engine_base::path_spelling::folded_path;
use engine_level::prelude::*;
use engine_map::syntax::number;
use engine_map::syntax::properties::HEIGHT_RANGE;
use engine_map::{Change, EditError, Map};

use super::conflict::Conflict;
use super::grounds::{Grounds, MergedImage};
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::terrain_image::{Content, TerrainImage};
use crate::compare::{Figure, Key, Subject, Version};

/// One image of one zone of the merged map.
struct ImageUse<'a> {
    /// The zone's index in the merged map.
    zone: usize,
    key: Key,
    image: &'a MergedImage,
}

impl ImageUse<'_> {
    /// Whether one version has the image in the file that the merge gives it.
    fn has_same_file_in(&self, side: usize) -> bool {
        self.image.versions[side].has_same_path(&self.image.result)
    }

    /// Whether a side changed the pixels and kept the file.
    fn is_edited_in_place_by(&self, side: usize) -> bool {
        let versions = &self.image.versions;
        self.has_same_file_in(BASE) && self.has_same_file_in(side) && !versions[side].has_same_pixels(&versions[BASE])
    }
}

/// The uses of each file by its plain path. Zones that have no such image are under `None`.
type UsesByFile<'a> = BTreeMap<Option<String>, Vec<ImageUse<'a>>>;

/// Gives the merged version its images. Zones that need different pixels in one file get files of their own. `keys`
/// names the merged map's zones.
pub fn assign(
    mut merged: Version,
    keys: &[Key],
    grounds: &Grounds,
    sides: &Sides<'_>,
    resolver: &ConflictResolver<'_>,
) -> Result<Version, EditError> {
    let mut files = UsesByFile::new();
    for (zone, &key) in keys.iter().enumerate() {
        for image in &grounds.of(key).images {
            let path = image.result.path.as_deref().map(folded_path);
            files.entry(path).or_default().push(ImageUse { zone, key, image });
        }
    }
    for uses in files.values() {
        report_edit_to_shared_file(uses, &merged.map, resolver);
    }
    report_abandoned_files(&files, sides, resolver);

    let mut changes = BTreeMap::<usize, Change>::new();
    for uses in files.values_mut() {
        // A file stays with a zone that we have in it already, so that our side changes as little as it can.
        uses.sort_by_key(|image_use| !image_use.has_same_file_in(OURS));
        let pixels_of_file = uses.iter().find_map(|image_use| image_use.image.result.pixels());
        for image_use in &*uses {
            let mut result = image_use.image.result.clone();
            match (&mut result.path, &result.content) {
                (Some(path), Content::Known(pixels)) => {
                    if pixels_of_file != Some(pixels) {
                        *path = path_for_copy(path, pixels);
                    }
                    merged.set_image(path, pixels.clone());
                }
                (Some(path), Content::Unreadable(unreadable)) if pixels_of_file.is_none() => {
                    merged.images.replace(path, None);
                    merged.unreadable.insert(folded_path(path), unreadable.clone());
                }
                (Some(_), Content::Unreadable(_) | Content::NotLoaded) | (None, _) => {}
            }
            set_properties(changes.entry(image_use.zone).or_default(), &merged, image_use, &result);
        }
    }

    changes.retain(|_, change| !change.properties.is_empty());
    let of_terrain = |(zone, change): (usize, Change)| Some((merged.map.zones()[zone].terrain()?.id, change));
    let changes: Vec<_> = changes.into_iter().filter_map(of_terrain).collect();
    edit_map(&mut merged.map, |draft| draft.change(changes))?;
    Ok(merged)
}

/// A new path beside another. It depends on the pixels alone, so that everybody who makes this merge gets the same one.
fn path_for_copy(path: &str, pixels: &Raster) -> String {
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, pixels.extension()));
    format!("{stem}-{}.{extension}", &stamp_of(pixels)[..6])
}

/// Adds to a terrain's `change` the properties in which it does not yet describe the `wanted` image.
fn set_properties(change: &mut Change, merged: &Version, image_use: &ImageUse<'_>, wanted: &TerrainImage) {
    let role = &image_use.image.role;
    let written = TerrainImage::of(merged, &merged.map.zones()[image_use.zone], role);
    let mut set = |name: &str, values: Option<Vec<String>>| change.properties.push((name.to_owned(), values));
    if !written.has_same_path(wanted) {
        set(&role.property(), wanted.path.clone().map(|path| vec![path]));
    }
    // Where no side changed the pixels, merging the text has seen to the stamp and the range.
    if !image_use.image.is_edited {
        return;
    }
    if written.stamp != wanted.stamp {
        set(&role.stamp_property(), wanted.stamp.clone().map(|stamp| vec![stamp]));
    }
    if written.range != wanted.range {
        set(
            HEIGHT_RANGE,
            wanted.range.map(|range| range.map(|end| number::write(end, merged.map.decimal_mark())).into()),
        );
    }
}

/// Reports a file that one side edited and the other gave to another zone, if its pixels are not known. That zone needs
/// the image as it was, which cannot be copied for it.
fn report_edit_to_shared_file(uses: &[ImageUse<'_>], merged: &Map, resolver: &ConflictResolver<'_>) {
    for side in [OURS, THEIRS] {
        let Some(edited) = uses.iter().find(|image_use| image_use.is_edited_in_place_by(side)) else { continue };
        let mut added = uses.iter().filter(|image_use| !image_use.has_same_file_in(side));
        let Some((added, cause)) = added.find_map(|added| Some((added, added.image.result.why_unknown()?))) else {
            continue;
        };
        let added_zone = &merged.zones()[added.zone];
        let edit = format!("edited it for {}", merged.zones()[edited.zone].title());
        let addition = format!("gave it to {}", added_zone.title());
        let descriptions = if side == OURS { [edit, addition] } else { [addition, edit] };
        let title = format!("two zones get one image, which cannot be copied because {cause}");
        let conflict = Conflict::new(Subject::Fit(edited.key, added.key), title, descriptions);
        resolver.report(conflict.shown_at(Some(Figure::of_zone(added_zone))));
    }
}

/// Reports each file that is not loaded, that both sides use and that the merged map does not. If it was edited without
/// a stamp, it holds work that no zone is left to show.
fn report_abandoned_files(files: &UsesByFile<'_>, sides: &Sides<'_>, resolver: &ConflictResolver<'_>) {
    let ours = sides.versions[OURS];
    let their_files: HashSet<_> = sides.map(THEIRS).terrain_images().map(folded_path).collect();
    for path in ours.image_paths() {
        let file = folded_path(&path);
        if ours.images.get(&path).is_none() && their_files.contains(&file) && !files.contains_key(&Some(file)) {
            let title = format!("zones shared {path}, and any work in it would be left behind");
            resolver.report(Conflict::new(
                Subject::Image(path),
                title,
                ["took one zone off it", "took another off it"],
            ));
        }
    }
}
