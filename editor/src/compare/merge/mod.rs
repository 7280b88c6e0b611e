//! Three-way merges. A conflict keeps ours, unless theirs is wished for.

mod describe;
mod image;
mod judge;
mod locations;
mod map;
mod project;
mod sides;
mod text;
mod zones;

use std::collections::HashSet;
use std::sync::Arc;

use engine_core::assets::Raster;
use engine_core::fingerprint::Fingerprint;
use engine_core::map::{Change, Map, Terrain};
use engine_core::syntax::name::{plain_path, same_path};
use engine_core::syntax::properties::{GROUND_TEX, LIM_TEX};
use judge::{BASE, Judge, OURS, THEIRS};
pub use judge::{Conflict, Wish};
use sides::Sides;

use super::matching::pair_zones;
use super::{Subject, Version, pieces};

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

/// Of the base, ours and theirs.
pub fn merge([base, ours, theirs]: [&Version; 3], wish: &Wish) -> Merged<Version> {
    let theirs = with_own_images([base, ours, theirs]).unwrap_or_else(|| theirs.clone());
    let (versions, [was, own, other]) = ([base, ours, &theirs], [&base.map, &ours.map, &theirs.map]);
    let orphaned = [(ours, &theirs), (&theirs, ours)].map(|(side, other)| {
        let (mut edited, used) = (side.changed_images(base), other.image_paths());
        edited.retain(|path| !used.iter().any(|it| same_path(it, path)));
        edited
    });
    judged(wish, |judge| {
        let map = if other.has_same_bytes(own) || (other.has_same_bytes(was) && orphaned[1].is_empty()) {
            own.clone()
        } else if own.has_same_bytes(was) && orphaned[0].is_empty() {
            other.clone()
        } else {
            map::merge(&Sides::new([was, own, other], orphaned), judge)
        };
        let merged = with_files(judge, map, versions);
        report_stranded_images(judge, &merged, versions);
        merged
    })
}

/// The new version with one of its differences from the old taken back.
pub fn revert(old: &Version, new: &Version, subjects: &[Subject]) -> Version {
    let reverted = judged(&Wish::Only(subjects.to_vec()), |judge| {
        let map = match subjects {
            [Subject::File] => old.map.clone(),
            [Subject::Image(_) | Subject::Setting(_)] => new.map.clone(),
            _ => map::merge(&Sides::going_back(&old.map, &new.map), judge),
        };
        with_files(judge, map, [new, new, old])
    });
    reverted.result
}

pub fn merge_images(name: &str, base: Option<&Raster>, sides: [&Raster; 2]) -> Merged<Raster> {
    judged(&Wish::default(), |judge| image::merge(judge, name, base, sides, None))
}

pub fn merge_projects(files: [&[u8]; 3]) -> Merged<Vec<u8>> {
    judged(&Wish::default(), |judge| project::merge(judge, files))
}

fn with_files(judge: &Judge<'_>, map: Map, versions: [&Version; 3]) -> Version {
    let project = project::merge(judge, versions.map(|version| &version.project[..]));
    let mut merged = Version { map, project, images: versions[OURS].images.clone() };
    for path in merged.image_paths() {
        let own = versions.map(|version| version.images.get(&path));
        let is_new = matches!(own, [None, Some(_), _] | [None, _, Some(_)]);
        let images = if is_new { forerunners(versions, &path).unwrap_or(own) } else { own };
        let image = match images {
            [base, Some(ours), Some(theirs)] if ours != theirs && (own[OURS].is_some() || base != Some(ours)) => {
                Arc::new(image::merge(judge, &path, base.map(|it| &**it), [ours, theirs], Some(&merged.map)))
            }
            [_, _, Some(theirs)] if own[OURS].is_none() => theirs.clone(),
            _ => continue,
        };
        merged.images.replace(&path, Some(image));
    }
    merged
}

/// Without the pixels, there is no telling whether work is left behind in an image that drops out of use.
fn report_stranded_images(judge: &Judge<'_>, merged: &Version, [_, ours, theirs]: [&Version; 3]) {
    let [used, theirs] =
        [merged, theirs].map(|it| it.image_paths().iter().map(|it| plain_path(it)).collect::<HashSet<_>>());
    for path in ours.image_paths() {
        if ours.images.get(&path).is_none() && theirs.contains(&plain_path(&path)) && !used.contains(&plain_path(&path))
        {
            let title =
                format!("zones shared {path}, and any work in it would be left behind: open the map in the editor");
            let deeds = ["took one zone off it".to_owned(), "took another off it".to_owned()];
            judge.report(Conflict::new(Subject::Image(path), title, deeds));
        }
    }
}

fn images_by_property(terrain: &Terrain) -> [(&'static str, Option<&String>); 2] {
    [(LIM_TEX, terrain.lim_tex.as_ref()), (GROUND_TEX, terrain.ground_tex.as_ref())]
}

/// For an image that a side gave to an old zone: the one that this zone has in each version.
fn forerunners<'a>(versions: [&'a Version; 3], path: &str) -> Option<[Option<&'a Arc<Raster>>; 3]> {
    let pairs = [OURS, THEIRS].map(|side| pair_zones(&versions[BASE].map, &versions[side].map));
    (0..versions[BASE].map.zones().len()).find_map(|old| {
        let places = [Some(old), pairs[0].new_of(old), pairs[1].new_of(old)];
        let path_in =
            |side: usize, role: usize| images_by_property(versions[side].map.zones()[places[side]?].terrain()?)[role].1;
        let role = (0..2).find(|role| {
            [OURS, THEIRS].iter().any(|side| path_in(*side, *role).is_some_and(|it| same_path(it, path)))
        })?;
        let images = [BASE, OURS, THEIRS].map(|side| versions[side].images.get(path_in(side, role)?));
        images.iter().all(Option::is_some).then_some(images)
    })
}

/// Their version with other names for the images of their new zones, where we have used those for our own.
fn with_own_images([base, ours, theirs]: [&Version; 3]) -> Option<Version> {
    let (pairs, old_paths, our_paths) = (pair_zones(&base.map, &theirs.map), base.image_paths(), ours.image_paths());
    let (mut renamed, mut draft) = (theirs.clone(), theirs.map.draft());
    for (_, zone) in theirs.map.zones().iter().enumerate().filter(|(at, _)| pairs.old_of(*at).is_none()) {
        let Some(terrain) = zone.terrain() else { continue };
        let is_twin = ours.map.zones().iter().any(|own| pieces::own_text(own).eq(pieces::own_text(zone)));
        for (property, path) in images_by_property(terrain) {
            let Some((path, image)) = path.and_then(|path| Some((path, theirs.images.get(path)?))) else { continue };
            let is_among = |paths: &[String]| paths.iter().any(|it| same_path(it, path));
            if is_among(&our_paths) && !is_among(&old_paths) && !(is_twin && ours.images.get(path) == Some(image)) {
                let (stem, extension) = path.rsplit_once('.').unwrap_or((path, image.extension()));
                // Everybody who makes this merge, with any release, must get the same name.
                let mark = Fingerprint::of(pieces::own_text(zone).collect::<String>().as_bytes()).0 as u16;
                let own = format!("{stem}-{mark:04x}.{extension}");
                draft.change([(terrain.id, Change::property(property, vec![own.clone()]))]).ok()?;
                renamed.images.replace(path, None);
                renamed.images.replace(&own, Some(image.clone()));
            }
        }
    }
    renamed.map.apply(&mut draft.finish().ok()?.0);
    Some(renamed)
}
