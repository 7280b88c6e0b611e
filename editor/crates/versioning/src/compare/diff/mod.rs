//! What happened between two versions.
//!
//! The maps are compared by zone and object, then the images by pixel, the prefabs as maps, and last the projects by type. Text that differs
//! only in its layout is reported only where the maps have no other difference.

mod generated;
mod ground_settings;
mod group_members;
mod location_moves;
mod map;
mod project;

use std::collections::{BTreeMap, BTreeSet};

use engine_base::path_spelling::folded_path;
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::{Map, Name};

use super::beneath_shapes::{holds_other_work, underlay_of, without_shapes};
use super::{Detail, Difference, Differences, Figure, ImageChange, Subject, Verb, Version, wording};
use map::MapDiff;

/// The images that have been compared already, by their plain paths. One that has not changed has `None`.
pub type ComparedImages = BTreeMap<String, Option<ImageChange>>;

/// Lists all that differs between two versions.
pub fn diff(old: &Version, new: &Version) -> Differences {
    diff_with(old, new, &ComparedImages::new())
}

/// Lists all that differs between two versions, which need not hold the `compared` images.
pub fn diff_with(old: &Version, new: &Version, compared: &ComparedImages) -> Differences {
    let MapDiff { mut differences, mut restamped, mut added_under_shapes, relaid, mut by_shapes } = map::diff(old, new);
    restamped.retain(|path, _| !matches!(compared.get(path), Some(None)));
    let is_explained = !(differences.is_empty() && restamped.is_empty() && relaid.is_empty() && by_shapes.is_empty());
    if !is_explained && !old.map.has_same_bytes(&new.map) {
        differences.push(diff_layout(&old.map, &new.map));
    }
    let has_changed_shape = differences.iter().any(|difference| difference.shape.is_some());
    let images = new.map.zones().iter().filter_map(|zone| zone.terrain()).flat_map(|terrain| terrain.images_by_role());
    let underlays: BTreeSet<_> =
        images.filter(|(role, _)| role.is_underlay()).map(|(_, path)| folded_path(path)).collect();
    let read_new = |path: &str| new.images.get(path).cloned().or_else(|| new.assets.as_ref()?.lim_tex(path).ok());
    for path in new.image_paths() {
        let file = folded_path(&path);
        let change = compared.get(&file).cloned().or_else(|| compare_image(old, new, &path));
        let difference = match (added_under_shapes.remove(&file), change) {
            (Some(added), _) if holds_other_work(&new.map, &path, &read_new) => Some(added),
            (None, Some(None)) => continue,
            (None, Some(Some(change @ (ImageChange::WasUnreadable(_) | ImageChange::IsUnreadable(_))))) => {
                Some(Difference::of_image(path.clone(), &change, Some(&new.map)))
            }
            _ if underlays.contains(&file) => continue,
            (Some(_), _) | (None, Some(Some(ImageChange::ByShapes))) => None,
            (None, Some(Some(change))) => Some(Difference::of_image(path.clone(), &change, Some(&new.map))),
            (None, None) if has_changed_shape && relaid.contains(&file) => None,
            (None, None) => match restamped.get(&file) {
                Some(zone) => Some(changed_by_stamp(new, path.clone(), zone)),
                None => continue,
            },
        };
        // An image and its underlay only have a meaning together.
        let underlay = [&new.map, &old.map].into_iter().find_map(|map| underlay_of(map, &path));
        let underlay = underlay.map(|(_, own)| Subject::Image(own.to_owned()));
        match difference {
            Some(difference) => differences.push(Difference { consequences: Vec::from_iter(underlay), ..difference }),
            None => by_shapes.extend(underlay.into_iter().chain([Subject::Image(path)])),
        }
    }
    if differences.is_empty()
        && old.project == new.project
        && let Some(subject) = by_shapes.pop()
    {
        let changes = vec![Detail::new(Verb::Changed, "made again")];
        differences.push(Difference {
            consequences: by_shapes,
            ..Difference::new(subject, "what the shapes generate".to_owned(), changes)
        });
    }
    for (name, file) in new.changed_prefabs(old) {
        differences.push(diff_prefab([old.prefab(&name), file.as_ref()], name, new));
    }
    if old.project != new.project {
        differences.push(project::diff(&old.project, &new.project));
    }
    Differences(differences)
}

/// The difference between two maps that have other bytes and the same content.
fn diff_layout(old: &Map, new: &Map) -> Difference {
    let [from, to] = [old, new].map(|map| format!("{} with {:?}", map.encoding(), map.usual_line_break()));
    let text = if from == to {
        "only white space or the spelling of tags differs".to_owned()
    } else {
        format!("changed from {from} to {to}")
    };
    Difference::new(Subject::File, "the file".to_owned(), vec![Detail::new(Verb::Respelt, text)])
}

/// Compares two versions of an image, as an entry of [`ComparedImages`]. `None` if either is not loaded.
fn compare_image(old: &Version, new: &Version, path: &str) -> Option<Option<ImageChange>> {
    if let (Some(before), Some(after)) = (old.images.get(path), new.images.get(path)) {
        let [read_old, read_new] = [old, new].map(|version| move |path: &str| version.images.get(path).cloned());
        let change = ImageChange::of(before, after);
        return Some(change.map(|change| without_shapes(change, [&old.map, &new.map], path, [&read_old, &read_new])));
    }
    let is_unreadable = new.unreadable_image(path).cloned().map(ImageChange::IsUnreadable);
    is_unreadable.or_else(|| old.unreadable_image(path).cloned().map(ImageChange::WasUnreadable)).map(Some)
}

/// The difference of an image that is not loaded, and whose zone's stamp says that it has changed.
fn changed_by_stamp(new: &Version, path: String, zone: &Figure) -> Difference {
    let title = wording::image_title(Some(&new.map), &path);
    let changes = vec![Detail::new(Verb::Changed, "changed, by its stamp")];
    Difference {
        figures: [Some(zone.clone()), Some(zone.clone())],
        ..Difference::new(Subject::Image(path), title, changes)
    }
}

/// The difference between two files of a prefab that have other bytes.
fn diff_prefab(files: [Option<&PrefabFile>; 2], name: Name, within: &Version) -> Difference {
    let change = match files {
        [None, _] => Detail::new(Verb::Added, "added"),
        [_, None] => Detail::new(Verb::Removed, "removed"),
        [Some(old), Some(new)] => match [old, new].map(|file| Version::of_prefab(file, &within.project)) {
            [Some(old), Some(new)] => Detail::new(Verb::Changed, format!("changed: {}", diff(&old, &new).summary())),
            _ => Detail::new(Verb::Changed, "changed"),
        },
    };
    Difference::new(Subject::Prefab(name.clone()), format!("the prefab {name}"), vec![change])
}
