//! Tells the files that are still as Git left them from those that somebody has resolved by hand since.

use std::collections::BTreeSet;

use engine_base::path_spelling::{folded_path, same_path};
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_level::store::Part;
use engine_map::syntax::damage::Fault;
use engine_map::{Map, Name};

use crate::compare::{self, BASE, Conflict, OURS, Strategy, Subject, THEIRS, Version};

/// Whether a merge by lines has left its conflict markers in the map.
pub fn has_markers(map: &Map) -> bool {
    map.damage().any(|(_, fault)| fault == Fault::ConflictStart)
}

/// The files of an unfinished merge that have been resolved by hand.
pub struct ResolvedFiles {
    map: bool,
    project: bool,
    /// The plain paths of the images.
    images: BTreeSet<String>,
    prefabs: BTreeSet<Name>,
}

impl ResolvedFiles {
    /// Whether a conflict is in one of these files, and so is over.
    pub fn covers(&self, conflict: &Conflict) -> bool {
        match file_of(conflict) {
            Part::Image(path) => self.images.contains(&folded_path(&path)),
            Part::Project => self.project,
            Part::Prefab(name) => self.prefabs.contains(&Name::new(&name)),
            Part::Map => self.map,
        }
    }

    /// A merge's result, but with these files as they are on disk.
    pub fn keep_in(&self, mut merged: Version, on_disk: &Version, sides: &[Version; 3]) -> Version {
        if self.map {
            take_heights_that_fit(&mut merged, &on_disk.map, sides);
            merged.map = on_disk.map.clone();
        }
        if self.project {
            merged.project.clone_from(&on_disk.project);
        }
        for (path, image) in on_disk.images.all() {
            if self.images.contains(&folded_path(path)) {
                merged.set_image(path, image.clone());
            }
        }
        if let Some(prefabs) = &mut merged.prefabs {
            for name in &self.prefabs {
                prefabs.replace(name, on_disk.prefab(name).cloned());
            }
        }
        merged.completed(|path| on_disk.images.get(path).cloned())
    }
}

/// Gives `merged` the heights of the version that has each image with the same range and size as a resolved map. The
/// merged pixels would mean other heights in the range of a map that was taken from one side.
fn take_heights_that_fit(merged: &mut Version, resolved: &Map, sides: &[Version; 3]) {
    for terrain in resolved.zones().iter().filter_map(|zone| zone.terrain()) {
        let Some(path) = &terrain.lim_tex else { continue };
        let fits = |version: &&Version| {
            version.map.zones().iter().filter_map(|zone| zone.terrain()).any(|other| {
                other.lim_tex.as_ref().is_some_and(|other_path| same_path(other_path, path))
                    && other.height_range == terrain.height_range
                    && other.size == terrain.size
            })
        };
        let source = [&*merged, &sides[OURS], &sides[THEIRS]].into_iter().find(fits);
        if let Some(image) = source.and_then(|version| version.images.get(path)).cloned() {
            merged.set_image(path, image);
        }
    }
}

/// The file that a conflict is in.
fn file_of(conflict: &Conflict) -> Part {
    match &conflict.subject {
        Subject::Image(path) => Part::Image(path.clone()),
        Subject::Setting(_) => Part::Project,
        Subject::Prefab(name) => Part::Prefab(name.to_string()),
        Subject::File
        | Subject::Zone(_)
        | Subject::Model(..)
        | Subject::Object(_)
        | Subject::Comments(_)
        | Subject::Fit(..) => Part::Map,
    }
}

/// Finds the files that have been resolved by hand. `merged` and `conflicts` are what merging the sides gives.
///
/// A file is as Git left it if it is the merged one, or what Git gives with a driver that saw only this file, or with
/// no driver. A map or project that has conflicts is also resolved if it has been added to the index. `on_disk` must
/// have the images that [`with_images_of_merge`](super::with_images_of_merge) gives it.
pub fn where_git_left_off(
    on_disk: &Version,
    sides: &[Version; 3],
    merged: &Version,
    conflicts: &[Conflict],
    is_unmerged: impl Fn(&Part) -> bool,
) -> ResolvedFiles {
    let is_added = |file: Part| !is_unmerged(&file) && conflicts.iter().any(|conflict| file_of(conflict) == file);
    let mut images = BTreeSet::new();
    for (path, image) in on_disk.images.all() {
        // A side that no longer uses a file still has it.
        let ours = sides[OURS].images.get(path).or(sides[BASE].images.get(path));
        let is_as_git_left_it = ours == Some(image)
            || merged.images.get(path) == Some(image)
            || compare::merge_by_pixel(sides.each_ref(), path).is_none_or(|by_pixel| by_pixel == **image);
        if !is_as_git_left_it {
            images.insert(folded_path(path));
        }
    }
    let mut prefabs = BTreeSet::new();
    for (name, file) in on_disk.changed_prefabs(merged) {
        let has_markers = file.as_ref().and_then(PrefabFile::bytes).is_some_and(has_marker_line);
        // Git calls no driver for a file that one side has deleted, and keeps the other side's or none.
        let is_from_a_side = sides[OURS..].iter().any(|side| side.prefab(&name) == file.as_ref());
        let is_in_conflict = conflicts.iter().any(|conflict| conflict.subject == Subject::Prefab(name.clone()));
        let is_open = is_unmerged(&Part::Prefab(name.to_string())) || (is_in_conflict && file.is_none());
        let is_as_git_left_it = has_markers || (is_from_a_side && is_open);
        if !is_as_git_left_it {
            prefabs.insert(name);
        }
    }
    ResolvedFiles {
        prefabs,
        map: !is_map_as_git_left_it(&on_disk.map, sides, merged) || is_added(Part::Map),
        project: !is_project_as_git_left_it(&on_disk.project, sides, merged) || is_added(Part::Project),
        images,
    }
}

fn is_map_as_git_left_it(map: &Map, sides: &[Version; 3], merged: &Version) -> bool {
    if has_markers(map) || sides[OURS].map.has_same_bytes(map) || merged.map.has_same_bytes(map) {
        return true;
    }
    let maps_alone =
        sides.each_ref().map(|side| Version { project: merged.project.clone(), ..Version::of_map(side.map.clone()) });
    compare::merge(maps_alone.each_ref(), &Strategy::default()).result.map.has_same_bytes(map)
}

fn is_project_as_git_left_it(project: &[u8], sides: &[Version; 3], merged: &Version) -> bool {
    has_marker_line(project) || project == sides[OURS].project || project == merged.project
}

fn has_marker_line(file: &[u8]) -> bool {
    file.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"<<<<<<<"))
}
