//! Tells the files that are still as Git left them from those that somebody has settled by hand since.

use std::collections::BTreeSet;

use engine_base::path_spelling::{plain_path, same_path};
use engine_level::prelude::*;
use engine_level::store::Part;
use engine_map::Map;
use engine_map::syntax::damage::Fault;

use crate::compare::{self, Conflict, Subject, Version, Wish};

/// Whether a merge by lines has left its conflict markers in the map.
pub fn has_markers(map: &Map) -> bool {
    map.damage().any(|(_, fault)| fault == Fault::ConflictStart)
}

/// The files of an unfinished merge that have been edited since Git left them.
#[derive(Default)]
pub struct Settled {
    map: bool,
    project: bool,
    /// By their plain paths.
    images: BTreeSet<String>,
}

impl Settled {
    /// Whether a conflict is in one of these files, and so is over.
    pub fn covers(&self, conflict: &Conflict) -> bool {
        match part_of(conflict) {
            Part::Image(path) => self.images.contains(&plain_path(&path)),
            Part::Project => self.project,
            Part::Map => self.map,
        }
    }

    /// A merge's result, but with these files as they are on disk.
    pub fn keep_in(&self, mut merged: Version, on_disk: &Version, sides: &[Version; 3]) -> Version {
        if self.map {
            // Merged pixels would be other heights in the range of a map that was taken from one side.
            for terrain in on_disk.map.zones().iter().filter_map(|zone| zone.terrain()) {
                let Some(path) = &terrain.lim_tex else { continue };
                let fits = |version: &&Version| {
                    let mut terrains = version.map.zones().iter().filter_map(|zone| zone.terrain());
                    terrains.any(|it| {
                        it.lim_tex.as_ref().is_some_and(|own| same_path(own, path))
                            && (it.height_range, it.size) == (terrain.height_range, terrain.size)
                    })
                };
                let source = [&merged, &sides[1], &sides[2]].into_iter().find(fits);
                if let Some(image) = source.and_then(|version| version.images.get(path)).cloned() {
                    merged.set_image(path, image);
                }
            }
            merged.map = on_disk.map.clone();
        }
        if self.project {
            merged.project.clone_from(&on_disk.project);
        }
        for (path, image) in on_disk.images.all().filter(|(path, _)| self.images.contains(&plain_path(path))) {
            merged.set_image(path, image.clone());
        }
        merged.completed(|path| on_disk.images.get(path).cloned())
    }
}

/// The file that a conflict is in.
fn part_of(conflict: &Conflict) -> Part {
    match &conflict.subject {
        Subject::Image(path) => Part::Image(path.clone()),
        Subject::Setting(_) => Part::Project,
        Subject::File
        | Subject::Zone(_)
        | Subject::Model(..)
        | Subject::Object(_)
        | Subject::Comments(_)
        | Subject::Fit(..) => Part::Map,
    }
}

/// `merged` is what merging the sides gives. A file is as Git left it if it is that, or what Git gives with a driver
/// that saw only this file, or with no driver. One that has conflicts is also settled if it has been added to Git.
pub fn where_git_left_off(
    on_disk: &Version,
    sides: &[Version; 3],
    merged: &Version,
    conflicts: &[Conflict],
    is_unmerged: impl Fn(&Part) -> bool,
) -> Settled {
    let is_added = |part: Part| !is_unmerged(&part) && conflicts.iter().any(|conflict| part_of(conflict) == part);
    let wish = Wish::default();
    let alone = || {
        let maps = sides
            .each_ref()
            .map(|side| Version { project: merged.project.clone(), ..Version::of_map(side.map.clone()) });
        compare::merge(maps.each_ref(), &wish).result.map
    };
    let is_as_left = |map: &Map| {
        has_markers(map)
            || [&sides[1].map, &merged.map].iter().any(|it| it.has_same_bytes(map))
            || alone().has_same_bytes(map)
    };
    let has_marked_project = on_disk.project.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"<<<<<<<"));
    let mut settled = Settled {
        map: !is_as_left(&on_disk.map) || is_added(Part::Map),
        project: is_added(Part::Project)
            || (!has_marked_project && on_disk.project != sides[1].project && on_disk.project != merged.project),
        images: BTreeSet::new(),
    };
    for (path, image) in on_disk.images.all() {
        // A side that no longer uses a file still has it.
        let [base, ours, theirs] = sides.each_ref().map(|side| side.images.get(path).or(sides[0].images.get(path)));
        let by_pixel = || match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                compare::merge_images(path, base.map(|it| &**it), [ours, theirs], &wish).result == **image
            }
            (ours, theirs) => ours.or(theirs).is_none_or(|only| only == image),
        };
        if ours != Some(image) && merged.images.get(path) != Some(image) && !by_pixel() {
            settled.images.insert(plain_path(path));
        }
    }
    settled
}
