//! Three-way merges. A conflict keeps ours, unless theirs is wished for.
//!
//! A merge means what both sides meant in the world's terms, which is more than joining their text. The project is
//! merged first, and a renamed type gets its new name in all three maps. Then the ground of each zone is decided, and
//! which zones there are. Only then is the text written, with objects riding the merged ground and portals following
//! their zones. Last, each image gets a file, and the result is searched for zones that no longer fit together.

mod describe;
mod fit;
mod grounds;
mod heights;
mod image;
mod image_files;
mod judge;
mod locations;
mod map;
mod objects;
mod portals;
mod project;
mod riding;
mod rivals;
mod sides;
mod text;
mod types;
mod zones;

use engine_assets::Raster;
use engine_level::prelude::*;

use super::{Subject, Version};
use grounds::Grounds;
use judge::{Judge, OURS};
use sides::Sides;
use zones::Roster;

pub use judge::{Conflict, Wish};

pub struct Merged<T> {
    pub result: T,
    pub conflicts: Vec<Conflict>,
    /// What was settled without asking, and should be known.
    pub notes: Vec<String>,
}

fn judged<T>(wish: &Wish, merge: impl FnOnce(&Judge<'_>) -> T) -> Merged<T> {
    let judge = Judge::new(wish);
    let result = merge(&judge);
    let (conflicts, notes) = judge.finish();
    Merged { result, conflicts, notes }
}

/// Merges the base, ours and theirs.
pub fn merge(versions: [&Version; 3], wish: &Wish) -> Merged<Version> {
    let [base, ours, theirs] = versions;
    judged(wish, |judge| {
        let project = project::merge(judge, versions.map(|version| &version.project[..]));
        let world = if has_same_world(theirs, ours) || has_same_world(theirs, base) {
            ours.clone()
        } else if has_same_world(ours, base) {
            theirs.clone().completed(|path| ours.images.get(path).cloned())
        } else {
            let aligned = types::aligned(versions, &project, judge);
            merge_worlds(&Sides::new(aligned.each_ref(), &project), judge)
        };
        Version { project, ..world }
    })
}

/// The new version with one of its differences from the old taken back.
pub fn revert(old: &Version, new: &Version, subjects: &[Subject]) -> Version {
    let reverted = judged(&Wish::Only(subjects.to_vec()), |judge| match subjects {
        [Subject::File] => Version { map: old.map.clone(), ..new.clone() },
        [Subject::Setting(_)] => Version { project: old.project.clone(), ..new.clone() },
        _ => merge_worlds(&Sides::going_back(old, new), judge),
    });
    reverted.result
}

/// Merges an image by pixel and channel, whatever it means.
pub fn merge_images(name: &str, base: Option<&Raster>, sides: [&Raster; 2], wish: &Wish) -> Merged<Raster> {
    judged(wish, |judge| image::merge(judge, &image::Place { path: name, map: None }, base, sides))
}

pub fn merge_projects(files: [&[u8]; 3], wish: &Wish) -> Merged<Vec<u8>> {
    judged(wish, |judge| project::merge(judge, files))
}

/// Whether two versions have the same map and images.
fn has_same_world(left: &Version, right: &Version) -> bool {
    left.map.has_same_bytes(&right.map) && left.changed_images(right).is_empty() && left.unreadable == right.unreadable
}

/// Merges the maps and their images. The result has our project.
fn merge_worlds(sides: &Sides<'_>, judge: &Judge<'_>) -> Version {
    let grounds = Grounds::decide(sides, judge);
    let roster = Roster::new(sides, judge);
    let merged = map::merge(sides, judge, &roster, &grounds).and_then(|map| {
        let mut merged = Version { map, ..sides.versions[OURS].clone() };
        // An edit that is refused leaves no merged map, and that is the conflict below.
        image_files::write(&mut merged, &roster.order, &grounds, sides, judge).ok().map(|()| merged)
    });
    judge.put_into_words(|subject| describe::conflict(sides, subject));
    let Some(merged) = merged else {
        let title = "the whole map, since its parts would not read the same once joined".to_owned();
        let conflict = Conflict::new(Subject::File, title, ["all of our file".into(), "all of their file".into()]);
        return sides.versions[judge.report(conflict)].clone();
    };
    if !judge.is_reverting() {
        fit::report_misfits(&merged.map, &roster.order, &grounds, sides, judge);
    }
    merged
}
