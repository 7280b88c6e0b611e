//! Merges three images. Where Git is the caller, the maps that use the image say what its pixels mean.

use std::path::Path;

use anyhow::{Result, bail};
use editor_versioning::compare::{self, Conflict, Merged, OURS, Strategy, Subject, THEIRS, Unreadable, Version};
use editor_versioning::git::{CommitMerge, GitError, ParseError, is_same_file};
use engine_assets::Raster;
use engine_base::path_spelling::{folded_path, same_path};
use engine_level::prelude::*;
use engine_level::store::Part;
use engine_map::project::FILE_NAME;
use engine_map::{Map, ReadError};
use glam::DVec2;

use super::inputs::Inputs;
use super::maps::MapFiles;
use super::report::Report;

/// Merges the base, ours and theirs. `None` is a file that does not exist.
pub fn merge(inputs: &Inputs<'_>, images: [Option<Raster>; 3]) -> Result<Report> {
    let [_, Some(ours), Some(theirs)] = images.clone() else { bail!("one side of it is empty") };
    let as_ground = match &inputs.commits {
        Some(commits) => merge_as_ground(commits, inputs)?,
        None => None,
    };
    let mut merged = match as_ground {
        Some(merged) => merged,
        None => {
            let parse = |bytes: Vec<u8>| Ok(Some(Raster::decode(&bytes).map_err(Unreadable::because)?));
            let three_way = inputs.three_way(images, parse, &merge_pixels)?;
            let Merged { result, conflicts, notes } = three_way.merge(&merge_pixels, PartialEq::eq);
            Merged { result: result.unwrap_or_else(|| ours.clone()), conflicts, notes }
        }
    };
    // Stopping keeps all three versions, for a merge that has the map as well.
    if inputs.is_called_by_git && inputs.commits.is_none() && merged.conflicts.is_empty() {
        let title = "the image, since the commits that say what its pixels mean cannot be found";
        merged.conflicts.push(conflict_on_whole_file(title));
    }
    // Encoding the same pixels again need not give the same bytes.
    let bytes = if merged.result == ours {
        std::fs::read(&inputs.files[OURS])?
    } else if merged.result == theirs {
        std::fs::read(&inputs.files[THEIRS])?
    } else {
        merged.result.encode()?
    };
    inputs.save(|out| out.write_all(&bytes))?;
    Ok(Report::of(merged))
}

/// Merges by pixel. A side may lack the file where merge bases are merged.
fn merge_pixels([base, ours, theirs]: [&Option<Raster>; 3], strategy: &Strategy) -> Merged<Option<Raster>> {
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        return Merged { result: ours.clone().or(theirs.clone()), conflicts: Vec::new(), notes: Vec::new() };
    };
    let Merged { result, conflicts, notes } =
        compare::merge_images("the image", base.as_ref(), [ours, theirs], strategy);
    Merged { result: Some(result), conflicts, notes }
}

/// The image as the merge of each map that uses it has it. `None` if no such map has changed, since every version of
/// the image then has the same meaning.
fn merge_as_ground(commits: &CommitMerge, inputs: &Inputs<'_>) -> Result<Option<Merged<Raster>>> {
    let mut merges = Vec::new();
    for file in commits.changed_files_of_driver()? {
        let may_be_a_map = image::ImageFormat::from_path(&file).is_err()
            && !file.ends_with(FILE_NAME)
            && !engine_level::prefabs::is_prefab(&file);
        if may_be_a_map {
            merges.extend(merge_as_ground_of(&file, commits, inputs)?);
        }
    }
    let mut merges = merges.into_iter();
    let Some(mut first) = merges.next() else { return Ok(None) };
    if first.conflicts.is_empty() && merges.any(|other| !other.conflicts.is_empty() || other.result != first.result) {
        first.conflicts.push(conflict_on_whole_file("the maps that share the image need different pixels in it"));
    }
    Ok(Some(first))
}

/// The image as the merge of one map has it. `None` if that is no map, or does not use the image.
fn merge_as_ground_of(map: &Path, commits: &CommitMerge, inputs: &Inputs<'_>) -> Result<Option<Merged<Raster>>> {
    // The driver of a map that was renamed or deleted sees for itself whether merging by pixel is right.
    if !commits.keeps_name(map, false) {
        return Ok(None);
    }
    let MapFiles { places, code_page } = MapFiles::locate(map, inputs.root, None);
    let three_way = match commits.sides_of_map(&places, code_page, None, Some(&inputs.file)) {
        Err(GitError::ParseCommitted { cause: ParseError::Map(ReadError::NotAMap(_)), .. }) => return Ok(None),
        other => other?,
    };
    let is_the_image =
        |path: &String| places.file(&Part::Image(path.clone())).is_ok_and(|file| is_same_file(&file, &inputs.file));
    let Some(path) = three_way.sides().into_iter().flat_map(Version::image_paths).find(is_the_image) else {
        return Ok(None);
    };
    let has_same_image = |left: &Version, right: &Version| left.images.get(&path) == right.images.get(&path);
    let merge = |versions: [&Version; 3], strategy: &Strategy| commits.merge_map(&places, versions, strategy);
    let Merged { result, mut conflicts, .. } = three_way.merge(&merge, has_same_image);
    let Some(image) = result.images.get(&path) else { return Ok(None) };
    if !result.map.terrain_images().any(|used| same_path(used, &path)) {
        return Ok(None);
    }
    conflicts.retain(|Conflict { subject, .. }| {
        *subject == Subject::File || matches!(subject, Subject::Image(other) if same_path(other, &path))
    });
    // Git calls no driver for a map that only one side changed, so nothing else could put that map right.
    if conflicts.is_empty()
        && let Some(taken) = map_taken_by_git(three_way.sides())
        && ground_properties(taken) != ground_properties(&result.map)
    {
        conflicts.push(conflict_on_whole_file(format!("the merged image needs a change in {} too", map.display())));
    }
    Ok(Some(Merged { result: Raster::clone(image), conflicts, notes: Vec::new() }))
}

/// The map that Git takes without calling its driver, if one side has left it as it was.
fn map_taken_by_git([base, ours, theirs]: [&Version; 3]) -> Option<&Map> {
    if theirs.map.has_same_bytes(&base.map) {
        Some(&ours.map)
    } else if ours.map.has_same_bytes(&base.map) {
        Some(&theirs.map)
    } else {
        None
    }
}

/// All that a terrain says about its images but their stamps.
#[derive(PartialEq)]
struct GroundProperties {
    images: Vec<String>,
    size: Option<DVec2>,
    height_range: Option<[f64; 2]>,
}

fn ground_properties(map: &Map) -> Vec<GroundProperties> {
    let terrains = map.zones().iter().filter_map(|zone| zone.terrain());
    let properties = terrains.map(|terrain| GroundProperties {
        images: terrain.images().map(folded_path).collect(),
        size: terrain.size,
        height_range: terrain.height_range,
    });
    properties.collect()
}

fn conflict_on_whole_file(title: impl Into<String>) -> Conflict {
    Conflict::new(Subject::File, title, ["changed it", "changed it"])
}
