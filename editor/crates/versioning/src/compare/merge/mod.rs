//! Three-way merges of versions.
//!
//! A merge has three inputs: the **base** that both sides started from, **ours** and **theirs**. Arrays of three hold
//! them in that order, and are indexed by [`BASE`], [`OURS`] and [`THEIRS`]. `sides` matches each side with the base,
//! which gives every zone and object one [`Key`](super::Key) in all three.
//!
//! Every choice between the sides goes through the `resolver`. What only one side changed is taken from that side. What
//! both changed differently is a **conflict**, which is recorded and then resolved as the caller's [`Strategy`] says: for
//! ours, unless it names theirs. So a merge always has a whole result, and never writes conflict markers. To resolve a
//! conflict the other way, the caller merges again.
//!
//! A merge must mean what both sides meant in the world's terms, which is more than joining their text. Its steps are:
//!
//! 1. `project` merges `project.toml`, and `type_changes` gives a renamed type its new name in all three maps.
//!    `layer_names`, `prefabs`, `instances` and `pivots` do the like for those, and `doubled_ids` keeps new ids apart.
//!    `shapes` takes out all that those have generated, and generates it again at the very end.
//! 2. `grounds` merges each zone's terrain images together with the properties that give them a meaning, by `pixels`
//!    or, where the ranges differ, by `heights`.
//! 3. `zone_list` decides which zones there are, in what order and under what numbers.
//! 4. `map` writes the text. In it, `objects` follow the merged ground or what they are `supported` by, links and
//!    portals follow their zones, and `declarations` puts right what each location declares. `relations` then
//!    mends groups and references, and `environments` keeps each with its location.
//! 5. `image_files` gives each merged image a file.
//! 6. `fit` looks for zones that were sound on each side and no longer fit together. Such a conflict has no side to
//!    choose, since the result holds the work of both. Nor has `lost_paint`, for which the project has no texture left.

mod added_zones;
mod conflict;
mod declarations;
mod describe;
mod doubled_ids;
mod environments;
mod fit;
mod follow_ground;
mod grounds;
mod heights;
mod image_files;
mod instances;
mod layer_names;
mod links;
mod locations;
mod lost_paint;
mod map;
mod object_versions;
mod objects;
mod pivots;
mod pixels;
mod prefabs;
mod project;
mod relations;
mod removed_groups;
mod removed_zones;
mod resolver;
mod riders;
mod shape_edits;
mod shape_numbering;
mod shapes;
mod sides;
mod supported;
mod text;
mod type_changes;
mod undisturbed;
mod zone_list;

use editor_edit::commands::shapes::Files;
use engine_assets::Raster;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_map::Map;

use super::{Subject, Version};
use conflict::MergeNote;
use grounds::Grounds;
use instances::InstanceUpdater;
use pixels::ImageFile;
use resolver::ConflictResolver;
use shapes::Lifted;
use sides::Sides;
use zone_list::ZoneList;

pub use conflict::Conflict;
pub use resolver::{Merged, Strategy};
pub use shapes::images_under_any_shape;
pub use sides::{BASE, OURS, THEIRS};

/// Merges the base, ours and theirs.
pub fn merge(versions: [&Version; 3], strategy: &Strategy) -> Merged<Version> {
    merge_into_files(versions, strategy, None)
}

/// [`merge`] for Git, which writes only some of the images. `files` says what becomes of each.
pub fn merge_into_files(versions: [&Version; 3], strategy: &Strategy, files: Option<Files<'_>>) -> Merged<Version> {
    let [base, ours, theirs] = versions;
    let resolver = ConflictResolver::new(strategy);
    let project = project::merge(&resolver, versions.map(|version| &version.project[..]));
    let prefabs = prefabs::merge(versions, &project, &resolver);
    let world = if has_same_world(theirs, ours) || has_same_world(theirs, base) {
        ours.clone()
    } else if has_same_world(ours, base) {
        theirs.clone().completed(|path| ours.images.get(path).cloned())
    } else {
        let goal = Version { project: project.clone(), prefabs: prefabs.clone(), ..ours.clone() };
        merge_changed_worlds(versions, &goal, files, &resolver)
    };
    let merged = Version { project, prefabs, ..world };
    lost_paint::report(versions, &merged, &resolver);
    resolver.finish(merged)
}

/// Merges maps and images that both sides have changed. `goal` has the merged project and prefabs.
fn merge_changed_worlds(
    versions: [&Version; 3],
    goal: &Version,
    files: Option<Files<'_>>,
    resolver: &ConflictResolver<'_>,
) -> Version {
    let lifted = Lifted::of(versions, resolver);
    let versions = lifted.as_ref().map_or(versions, |lifted| lifted.versions.each_ref());
    let project = goal.read_project();
    let instances = InstanceUpdater::new(&versions, goal, resolver);

    let mut updated = type_changes::apply_to_all(versions, &goal.project, resolver);
    if let Err(error) = layer_names::apply_to_all(&mut updated, &project) {
        resolver.note(MergeNote::LayerNotRenamed(error));
    }
    if let Some(instances) = &instances {
        for version in &mut updated {
            instances.update_side(&mut version.map);
        }
    }
    if let Err(error) = pivots::apply_to_all(&mut updated, project.rotation_order) {
        resolver.note(MergeNote::PivotNotSet(error));
    }

    let mut world = merge_with_distinct_ids(updated.each_ref(), &goal.project, resolver);
    world.project = goal.project.clone();
    world.prefabs = goal.prefabs.clone();
    if let Some(instances) = &instances {
        instances.keep_edits(&mut world.map, [&updated[OURS].map, &updated[THEIRS].map]);
        instances.update_result(&mut world.map);
    }
    if let Some(lifted) = &lifted {
        lifted.finish(&mut world, files, resolver);
    }
    world
}

/// The new version with one of its differences from the old taken back.
pub fn revert(old: &Version, new: &Version, subjects: &[Subject]) -> Version {
    if let [Subject::File] = subjects {
        return Version { map: old.map.clone(), ..new.clone() };
    }
    shapes::follow(new, revert_subjects(old, new, subjects), &old.map)
}

fn revert_subjects(old: &Version, new: &Version, subjects: &[Subject]) -> Version {
    if let [Subject::Setting(_)] = subjects {
        return Version { project: old.project.clone(), ..new.clone() };
    }
    if let [Subject::Prefab(name)] = subjects {
        let mut reverted = new.clone();
        if let Some(prefabs) = &mut reverted.prefabs {
            prefabs.replace(name, old.prefab(name).cloned());
        }
        if let Some(instances) =
            InstanceUpdater::new(&[new, new], &reverted, &ConflictResolver::new(&Strategy::default()))
        {
            instances.update_result(&mut reverted.map);
        }
        return reverted;
    }
    merge_worlds(&Sides::for_revert(old, new), &ConflictResolver::new(&Strategy::Only(subjects.to_vec())))
}

/// Merges our image and theirs by pixel and channel, whatever it means. `name` is what its conflicts call it.
pub fn merge_images(name: &str, base: Option<&Raster>, sides: [&Raster; 2], strategy: &Strategy) -> Merged<Raster> {
    let resolver = ConflictResolver::new(strategy);
    let image = pixels::merge(&resolver, &ImageFile { path: name, map: None, role: None }, base, sides);
    resolver.finish(image)
}

/// What an image file holds after a merge that knows nothing of the map, and keeps ours in a conflict. `None` if no
/// version has the image.
pub fn merge_by_pixel(versions: [&Version; 3], path: &str) -> Option<Raster> {
    let [base, ours, theirs] = versions.map(|version| version.images.get(path).map(|image| &**image));
    // A side that no longer uses a file still has it.
    match (ours.or(base), theirs.or(base)) {
        (Some(ours), Some(theirs)) => Some(merge_images(path, base, [ours, theirs], &Strategy::default()).result),
        (ours, theirs) => ours.or(theirs).cloned(),
    }
}

/// Merges the base's `project.toml`, ours and theirs.
pub fn merge_projects(files: [&[u8]; 3], strategy: &Strategy) -> Merged<Vec<u8>> {
    let resolver = ConflictResolver::new(strategy);
    let project = project::merge(&resolver, files);
    resolver.finish(project)
}

/// Merges the base's prefabs, ours and theirs, apart from any map. `project` is the merged `project.toml`.
pub fn merge_prefabs(prefabs: [&Prefabs; 3], project: &[u8], strategy: &Strategy) -> Merged<Prefabs> {
    let resolver = ConflictResolver::new(strategy);
    let no_map = Version::of_map(Map::read("").expect("an empty text is a map"));
    let versions = prefabs.map(|prefabs| Version { prefabs: Some(prefabs.clone()), ..no_map.clone() });
    let merged = prefabs::merge(versions.each_ref(), project, &resolver);
    resolver.finish(merged.unwrap_or_default())
}

fn merge_with_distinct_ids(versions: [&Version; 3], project: &[u8], resolver: &ConflictResolver<'_>) -> Version {
    let sides = Sides::new(versions, project);
    match doubled_ids::their_map_without(&sides, resolver) {
        Ok(Some(map)) => {
            let theirs = Version { map, ..versions[THEIRS].clone() };
            return merge_worlds(&Sides::new([versions[BASE], versions[OURS], &theirs], project), resolver);
        }
        Ok(None) => {}
        Err(error) => resolver.note(MergeNote::IdNotChanged(error)),
    }
    merge_worlds(&sides, resolver)
}

/// Whether two versions have the same map and images.
fn has_same_world(left: &Version, right: &Version) -> bool {
    left.map.has_same_bytes(&right.map) && left.changed_images(right).is_empty() && left.unreadable == right.unreadable
}

/// Merges the maps and their images. The result has our project.
fn merge_worlds(sides: &Sides<'_>, resolver: &ConflictResolver<'_>) -> Version {
    let grounds = Grounds::merge(sides, resolver);
    let zones = ZoneList::merge(sides, resolver);
    let merged = map::merge(sides, resolver, &zones, &grounds).and_then(|map| {
        let merged = Version { map, ..sides.versions[OURS].clone() };
        Ok(image_files::assign(merged, &zones.order, &grounds, sides, resolver)?)
    });
    resolver.describe_conflicts(|subject| describe::conflict(sides, subject));
    let merged = match merged {
        Ok(merged) => merged,
        Err(cause) => {
            let title = format!("the whole map, since its parts would not read the same once joined: {cause}");
            let side = resolver.report(Conflict::new(Subject::File, title, ["all of our file", "all of their file"]));
            return sides.versions[side].clone();
        }
    };
    if !resolver.is_reverting() {
        fit::report_misfits(&merged.map, &zones.order, &grounds, sides, resolver);
    }
    merged
}
