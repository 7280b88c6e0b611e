//! Merges three images. Where Git is the caller, the maps that use the image say what its pixels mean.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use editor_versioning::compare::{self, Conflict, Merged, Subject, Version, Wish};
use editor_versioning::git::{History, is_same_file};
use engine_assets::Raster;
use engine_base::path_spelling::{plain_path, same_path};
use engine_level::prelude::*;
use engine_level::store::Part;
use engine_map::project::FILE_NAME;
use engine_map::{Map, ReadError};

use super::maps::Home;
use super::{Inputs, Report};

/// `None` is a file that does not exist.
pub fn merge(inputs: &Inputs<'_>, images: [Option<Raster>; 3]) -> Result<Report> {
    let [_, Some(own), Some(other)] = images.clone() else { bail!("one side of it is empty") };
    let mut merged = match inputs.history.as_deref().map(|history| as_ground(history, inputs)).transpose()?.flatten() {
        Some(merged) => merged,
        None => {
            let parse = |bytes: Option<Vec<u8>>| {
                bytes.map(|it| Raster::decode(&it).map_err(|cause| anyhow!(cause))).transpose()
            };
            let Merged { result, conflicts, notes } =
                inputs.sides(images, parse, &by_pixel)?.merge(&by_pixel, PartialEq::eq);
            Merged { result: result.unwrap_or_else(|| own.clone()), conflicts, notes }
        }
    };
    // Stopping keeps all three versions, for a merge that has the map as well.
    if inputs.is_called_by_git && inputs.history.is_none() && merged.conflicts.is_empty() {
        merged
            .conflicts
            .push(whole_conflict("the image, since the commits that say what its pixels mean cannot be found"));
    }
    // Encoding the same pixels again need not give the same bytes.
    let bytes = match [own, other].iter().position(|image| *image == merged.result) {
        Some(side) => std::fs::read(&inputs.files[side + 1])?,
        None => merged.result.encode().map_err(anyhow::Error::msg)?,
    };
    inputs.save(|out| out.write_all(&bytes))?;
    Ok(Report::of(merged))
}

fn by_pixel([base, ours, theirs]: [&Option<Raster>; 3], wish: &Wish) -> Merged<Option<Raster>> {
    let (Some(own), Some(other)) = (ours, theirs) else {
        return Merged { result: ours.clone().or(theirs.clone()), conflicts: Vec::new(), notes: Vec::new() };
    };
    let Merged { result, conflicts, notes } = compare::merge_images("the image", base.as_ref(), [own, other], wish);
    Merged { result: Some(result), conflicts, notes }
}

/// The image as a merge of each map that uses it has it. `None` if no such map has changed, since every version of the
/// image then has the same meaning.
fn as_ground(history: &History, inputs: &Inputs<'_>) -> Result<Option<Merged<Raster>>> {
    let mut outcomes = Vec::new();
    for file in history.changed_files_of_driver()? {
        if image::ImageFormat::from_path(&file).is_err() && !file.ends_with(FILE_NAME) {
            outcomes.extend(as_ground_of(history, &file, inputs)?);
        }
    }
    let mut outcomes = outcomes.into_iter();
    let Some(mut first) = outcomes.next() else { return Ok(None) };
    if first.conflicts.is_empty() && outcomes.any(|other| !other.conflicts.is_empty() || other.result != first.result) {
        first.conflicts.push(whole_conflict("the maps that share the image need different pixels in it"));
    }
    Ok(Some(first))
}

fn as_ground_of(history: &History, map: &Path, inputs: &Inputs<'_>) -> Result<Option<Merged<Raster>>> {
    // The driver of a map that was renamed or deleted sees for itself whether merging by pixel is right.
    if !history.keeps_name(map, false) {
        return Ok(None);
    }
    let Home { places, code_page } = Home::of(map, inputs.root, None);
    let sides = match history.sides_of_map(&places, code_page, None, Some(&inputs.file)) {
        Err(error) if matches!(error.downcast_ref(), Some(ReadError::NotAMap(_))) => return Ok(None),
        sides => sides?,
    };
    let is_the_image =
        |path: &String| places.file(&Part::Image(path.clone())).is_ok_and(|file| is_same_file(&file, &inputs.file));
    let Some(path) = sides.sides().into_iter().flat_map(Version::image_paths).find(is_the_image) else {
        return Ok(None);
    };
    let has_same_image = |left: &Version, right: &Version| left.images.get(&path) == right.images.get(&path);
    let Merged { result, mut conflicts, .. } = sides.merge(&compare::merge, has_same_image);
    let is_used = result.map.terrain_images().any(|other| same_path(other, &path));
    let Some(image) = result.images.get(&path).filter(|_| is_used) else { return Ok(None) };
    conflicts.retain(|conflict| match &conflict.subject {
        Subject::Image(other) => same_path(other, &path),
        subject => *subject == Subject::File,
    });
    // Git calls no driver for a map that only one side changed, so nothing else could put that map right.
    let [base, ours, theirs] = sides.sides().map(|side| &side.map);
    let kept = [(ours, theirs), (theirs, ours)].into_iter().find(|(_, other)| other.has_same_bytes(base));
    if conflicts.is_empty() && kept.is_some_and(|(kept, _)| ground_properties(kept) != ground_properties(&result.map)) {
        conflicts.push(whole_conflict(&format!("the merged image needs a change in {} too", map.display())));
    }
    Ok(Some(Merged { result: Raster::clone(image), conflicts, notes: Vec::new() }))
}

/// All that a map says about its images but their stamps.
fn ground_properties(map: &Map) -> Vec<impl PartialEq> {
    let terrains = map.zones().iter().filter_map(|zone| zone.terrain());
    terrains.map(|it| (it.images().map(plain_path).collect::<Vec<_>>(), it.size, it.height_range)).collect()
}

fn whole_conflict(title: &str) -> Conflict {
    Conflict::new(Subject::File, title.to_owned(), ["changed it".to_owned(), "changed it".to_owned()])
}
