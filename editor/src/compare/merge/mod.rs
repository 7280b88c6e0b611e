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

use std::sync::Arc;

use engine_core::assets::Raster;
use engine_core::map::{Change, Map, Terrain};
use engine_core::syntax::name::same_path;
use engine_core::syntax::properties::{GROUND_TEX, LIM_TEX};
pub use judge::{Conflict, Wish};
use judge::{Judge, OURS};
use sides::Sides;

use super::matching::pair_zones;
use super::{Subject, Version, hash, pieces};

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
        with_files(judge, map, versions)
    })
}

/// The new version with one of its differences from the old taken back.
pub fn revert(old: &Version, new: &Version, subject: &Subject) -> Version {
    let reverted = judged(&Wish::Only(subject.clone()), |judge| {
        let map = match subject {
            Subject::File => old.map.clone(),
            Subject::Image(_) | Subject::Setting(_) => new.map.clone(),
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
        let image = match versions.map(|version| version.images.get(&path)) {
            [base, Some(ours), Some(theirs)] if ours != theirs => {
                let base = base.or_else(|| forerunner(versions, &path)).map(|image| &**image);
                Arc::new(image::merge(judge, &path, base, [ours, theirs], Some(&merged.map)))
            }
            [_, None, Some(theirs)] => theirs.clone(),
            _ => continue,
        };
        merged.images.replace(&path, Some(image));
    }
    merged
}

fn images_by_property(terrain: &Terrain) -> [(&'static str, Option<&String>); 2] {
    [(LIM_TEX, terrain.lim_tex.as_ref()), (GROUND_TEX, terrain.ground_tex.as_ref())]
}

/// The image that a zone had before both sides gave it one of its own.
fn forerunner<'a>([base, ours, _]: [&'a Version; 3], path: &str) -> Option<&'a Arc<Raster>> {
    pair_zones(&base.map, &ours.map).all().find_map(|[old, new]| {
        let [was, is] = [base.map.zones()[old].terrain()?, ours.map.zones()[new].terrain()?].map(images_by_property);
        let role = is.iter().position(|(_, own)| own.is_some_and(|own| same_path(own, path)))?;
        base.images.get(was[role].1?)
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
                let own =
                    format!("{stem}-{:04x}.{extension}", hash(&pieces::own_text(zone).collect::<String>()) as u16);
                draft.change([(terrain.id, Change::property(property, vec![own.clone()]))]).ok()?;
                renamed.images.replace(path, None);
                renamed.images.replace(&own, Some(image.clone()));
            }
        }
    }
    renamed.map.apply(&mut draft.finish().ok()?.0);
    Some(renamed)
}
