//! What happened between two versions.
//!
//! The maps are compared by zone and object, then the images by pixel, the prefabs as maps, and last the projects by type. Text that differs
//! only in its layout is reported only where the maps have no other difference.

mod group_members;
mod location_moves;
mod map;

use engine_base::path_spelling::folded_path;
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::{Map, Name};

use super::{Detail, Difference, Differences, Figure, Subject, Verb, Version};
use map::MapDiff;

/// Lists all that differs between two versions.
pub fn diff(old: &Version, new: &Version) -> Differences {
    let MapDiff { mut differences, restamped } = map::diff(old, new);
    if differences.is_empty() && restamped.is_empty() && !old.map.has_same_bytes(&new.map) {
        differences.push(diff_layout(&old.map, &new.map));
    }
    for path in new.image_paths() {
        let restamped_zone = restamped.get(&folded_path(&path));
        differences.extend(diff_image(old, new, path, restamped_zone));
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
    if let (Some(before), Some(after)) = (old.images.get(&path), new.images.get(&path)) {
        return if before == after { None } else { Some(Difference::of_image(path, before, after, Some(&new.map))) };
    }
    let not_compared = |when: &str, cause: &str| {
        Detail::new(Verb::Unreadable, format!("cannot be compared, since it cannot be read as it {when}: {cause}"))
    };
    let change = if let Some(unreadable) = new.unreadable_image(&path) {
        not_compared("is now", &unreadable.cause)
    } else if let Some(unreadable) = old.unreadable_image(&path) {
        not_compared("was", &unreadable.cause)
    } else if restamped_zone.is_some() {
        Detail::new(Verb::Changed, "changed, by its stamp")
    } else {
        return None;
    };
    let figures = [restamped_zone.cloned(), restamped_zone.cloned()];
    Some(Difference { figures, ..Difference::new(Subject::Image(path.clone()), path, vec![change]) })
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
    if changes.is_empty() {
        changes.push(Detail::new(Verb::Changed, "settings or comments changed"));
    }
    Difference::new(Subject::Setting(String::new()), FILE_NAME.to_owned(), changes)
}
