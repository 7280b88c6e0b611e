//! What happened between two versions.
//!
//! The maps are compared by zone and object, then the images by pixel, the prefabs as maps, and last the projects by type. Text that differs
//! only in its layout is reported only where the maps have no other difference.

mod ground_settings;
mod group_members;
mod location_moves;
mod map;

use std::collections::BTreeMap;

use engine_base::path_spelling::folded_path;
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::{Map, Name};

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
    let MapDiff { mut differences, mut restamped } = map::diff(old, new);
    restamped.retain(|path, _| !matches!(compared.get(path), Some(None)));
    if differences.is_empty() && restamped.is_empty() && !old.map.has_same_bytes(&new.map) {
        differences.push(diff_layout(&old.map, &new.map));
    }
    for path in new.image_paths() {
        let file = folded_path(&path);
        differences.extend(match compared.get(&file) {
            Some(change) => change.as_ref().map(|change| Difference::of_image(path, change, Some(&new.map))),
            None => diff_image(old, new, path, restamped.get(&file)),
        });
    }
    for (name, file) in new.changed_prefabs(old) {
        differences.push(diff_prefab([old.prefab(&name), file.as_ref()], name, new));
    }
    if old.project != new.project {
        differences.push(diff_project(&old.project, &new.project));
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

/// Compares two versions of an image. `restamped_zone` is the zone whose stamp says that it has changed, if any.
fn diff_image(old: &Version, new: &Version, path: String, restamped_zone: Option<&Figure>) -> Option<Difference> {
    let change = if let (Some(before), Some(after)) = (old.images.get(&path), new.images.get(&path)) {
        ImageChange::of(before, after)?
    } else if let Some(unreadable) = new.unreadable_image(&path) {
        ImageChange::IsUnreadable(unreadable.clone())
    } else if let Some(unreadable) = old.unreadable_image(&path) {
        ImageChange::WasUnreadable(unreadable.clone())
    } else {
        let figures = [Some(restamped_zone?.clone()), restamped_zone.cloned()];
        let title = wording::image_title(Some(&new.map), &path);
        let changes = vec![Detail::new(Verb::Changed, "changed, by its stamp")];
        return Some(Difference { figures, ..Difference::new(Subject::Image(path), title, changes) });
    };
    Some(Difference::of_image(path, &change, Some(&new.map)))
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

/// The difference between two `project.toml` files that have other bytes.
fn diff_project(old: &[u8], new: &[u8]) -> Difference {
    let [old, new] = [old, new].map(|bytes| Project::from_bytes(FILE_NAME.into(), bytes.to_vec()));
    let only_in_old = old.types.iter().filter(|listed| new.object_type(&listed.declaration.name).is_none());
    let mut changes = Vec::new();
    for listed in new.types.iter().chain(only_in_old) {
        let name = &listed.declaration.name;
        let text = match [&old, &new].map(|project| listed.names().find_map(|name| project.object_type(name))) {
            [None, _] => format!("the type {name} added"),
            [_, None] => format!("the type {name} removed"),
            [Some(before), _] if before.declaration.name != *name => {
                format!("the type {} renamed to {name}", before.declaration.name)
            }
            [before, after] if before != after => format!("the type {name} changed"),
            [Some(_), Some(_)] => continue,
        };
        changes.push(Detail::new(Verb::Changed, text));
    }
    let only_in_old = old.layers().iter().filter(|layer| new.layers().iter().all(|other| other.name != layer.name));
    for layer in new.layers().iter().filter(|layer| !old.layers().contains(layer)) {
        let verb = if old.layers().iter().any(|other| other.name == layer.name) { "changed" } else { "added" };
        changes.push(Detail::new(Verb::Changed, format!("the layer {} {verb}", layer.name)));
    }
    changes.extend(only_in_old.map(|layer| Detail::new(Verb::Changed, format!("the layer {} removed", layer.name))));
    changes.extend(ground_settings::changes(&old.ground, &new.ground));
    if changes.is_empty() {
        changes.push(Detail::new(Verb::Changed, "settings or comments changed"));
    }
    Difference::new(Subject::Setting(String::new()), FILE_NAME.to_owned(), changes)
}
