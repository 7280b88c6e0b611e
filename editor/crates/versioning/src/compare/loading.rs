//! Which terrain images a merge or a revert needs to see, and when a file on disk can be taken for one version's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use editor_edit::commands::stamp_of;
use engine_assets::Raster;
use engine_base::path_spelling::folded_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{ImageRole, Map, Zone};
use foldhash::HashSet;

use super::indexed_map::IndexedMap;
use super::matching::pair_zones;
use super::pieces::own_text;
use super::side::{BASE, OURS, THEIRS, other_side};
use super::terrain_image::{TerrainImage, roles_of};
use super::{Key, Subject, Version};

/// The plain paths of the images that can bear on a merge, which are some of each zone whose terrain is not the same in
/// all the versions or whose image `has_changed`: its heights, those of its neighbours, whose edges it must meet, and
/// each other image that has changed or that the zone does not have alike in all.
pub fn images_in_question(versions: &[Version], has_changed: impl Fn(&str) -> bool) -> BTreeSet<String> {
    images_of_zones(versions, &has_changed, |_, _| true)
}

/// [`images_in_question`] for the base, ours and theirs, where each file that only one side changed will be that
/// side's. The ground is left out wherever a side has touched neither a zone nor its neighbours. `is_changed_by` is
/// given a side and a path.
pub fn images_of_two_sided_merge(
    versions: &[Version; 3],
    is_changed_by: impl Fn(usize, &str) -> bool,
) -> BTreeSet<String> {
    let base = &versions[BASE].map;
    let pairs = versions.each_ref().map(|version| pair_zones(base, &version.map));
    let base_paths: HashSet<_> = base.terrain_images().map(folded_path).collect();
    let in_side = |side: usize, old: usize| Some(&*versions[side].map.zones()[pairs[side].new_of(old)?]);
    let is_untouched_by = |side: usize, old: usize| {
        let zone = &base.zones()[old];
        in_side(side, old).is_some_and(|new| own_text(zone).eq(own_text(new)))
            && !zone.terrain().is_some_and(|terrain| terrain.images().any(|path| is_changed_by(side, path)))
    };
    // With another range, size or file, the merge or a map that is resolved by hand may need other pixels.
    let keeps_files = |side: usize, old: usize| {
        let (Some(before), Some(after)) = (base.zones()[old].terrain(), in_side(side, old).and_then(Zone::terrain))
        else {
            return false;
        };
        let is_own = |(role, path): (ImageRole, &str)| {
            before.image(&role) == Some(path)
                || !(base_paths.contains(&folded_path(path)) || is_changed_by(other_side(side), path))
        };
        (before.height_range, before.size) == (after.height_range, after.size)
            && before.images_by_role().all(|(role, path)| after.image(&role) == Some(path))
            && after.images_by_role().all(is_own)
    };
    let needs_pixels = |version: usize, zone: &Zone| {
        let map = &versions[version].map;
        let in_base = |zone: &Zone| pairs[version].old_of(map.zone_index(zone.id())?);
        let Some(old) = in_base(zone) else { return true };
        let is_left_by = |side: usize| {
            let mut neighbors = Side::ALL.into_iter().filter_map(|edge| map.neighbor(zone, edge));
            is_untouched_by(side, old)
                && keeps_files(other_side(side), old)
                && neighbors.all(|neighbor| in_base(neighbor).is_some_and(|old| is_untouched_by(side, old)))
        };
        !is_left_by(OURS) && !is_left_by(THEIRS)
    };
    images_of_zones(versions, &|path| is_changed_by(OURS, path) || is_changed_by(THEIRS, path), needs_pixels)
}

/// `needs_pixels` is given the index of a version and one of its zones.
fn images_of_zones(
    versions: &[Version],
    has_changed: &dyn Fn(&str) -> bool,
    needs_pixels: impl Fn(usize, &Zone) -> bool,
) -> BTreeSet<String> {
    fn terrain_text(zone: &Zone) -> Option<&str> {
        Some(zone.terrain_object()?.text())
    }
    let texts_by_version: Vec<HashSet<_>> =
        versions.iter().map(|version| version.map.zones().iter().map(|zone| terrain_text(zone)).collect()).collect();
    let labels_by_version: Vec<HashSet<_>> =
        versions.iter().map(|version| version.map.zones().iter().flat_map(|zone| labels(zone)).collect()).collect();
    let is_in_every_version = |zone: &Zone| texts_by_version.iter().all(|texts| texts.contains(&terrain_text(zone)));
    let mut paths = BTreeSet::new();
    for (index, Version { map, .. }) in versions.iter().enumerate() {
        for zone in map.zones() {
            let Some(terrain) = zone.terrain() else { continue };
            if (terrain.images().any(has_changed) || !is_in_every_version(zone)) && needs_pixels(index, zone) {
                let neighbors = Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side)?.terrain());
                let heights = neighbors.chain([terrain]).filter_map(|terrain| terrain.lim_tex.as_deref());
                let differs = |label: &Label<'_>| {
                    has_changed(label.path) || !labels_by_version.iter().all(|labels| labels.contains(label))
                };
                paths.extend(labels(zone).filter(differs).map(|label| label.path).chain(heights).map(folded_path));
            }
        }
    }
    paths
}

/// All that a map says of one image of one zone.
#[derive(PartialEq, Eq, Hash)]
struct Label<'a> {
    zone: Option<u32>,
    role: ImageRole,
    path: &'a str,
    stamp: Option<Vec<String>>,
}

fn labels(zone: &Zone) -> impl Iterator<Item = Label<'_>> {
    zone.terrain().into_iter().flat_map(|terrain| terrain.images_by_role()).map(|(role, path)| {
        let stamp = zone.terrain_object().and_then(|terrain| terrain.property(&role.stamp_property()));
        Label { zone: zone.number(), role, path, stamp }
    })
}

/// The plain paths of the old version's images that reverting these subjects brings back.
pub fn images_to_restore(old: &Map, new: &Map, subjects: &[Subject]) -> BTreeSet<String> {
    let indexed = IndexedMap::of(new);
    let pairs = pair_zones(old, new);
    let mut paths = BTreeSet::new();
    for subject in subjects {
        match subject {
            Subject::Image(path) => paths.extend([folded_path(path)]),
            Subject::Zone(Key::Theirs(removed)) => {
                let terrain = old.zones().get(*removed).and_then(|zone| zone.terrain());
                paths.extend(terrain.into_iter().flat_map(|terrain| terrain.images()).map(folded_path));
            }
            Subject::Object(Key::Base(object)) if indexed.object(*object).is_terrain() => {
                let zone = indexed.zone_of(*object);
                let before = pairs.old_of(zone).and_then(|zone| old.zones()[zone].terrain());
                let (Some(before), Some(after)) = (before, new.zones()[zone].terrain()) else { continue };
                for (role, path) in before.images_by_role() {
                    let has_other_range = role == ImageRole::Heights && before.height_range != after.height_range;
                    if has_other_range || after.image(&role) != Some(path) {
                        paths.insert(folded_path(path));
                    }
                }
            }
            Subject::File
            | Subject::Zone(_)
            | Subject::Model(..)
            | Subject::Object(_)
            | Subject::Comments(_)
            | Subject::Fit(..)
            | Subject::Setting(_)
            | Subject::Prefab(_) => {}
        }
    }
    paths
}

/// The plain paths of the images that a zone has in any version, for each zone that has a chosen image in one.
/// The first version is the base.
pub fn images_of_same_zones(versions: &[Version], is_chosen: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for version in versions {
        let base = &versions[BASE].map;
        let pairs = pair_zones(base, &version.map);
        for (index, zone) in version.map.zones().iter().enumerate() {
            let base_terrain = pairs.old_of(index).and_then(|old| base.zones()[old].terrain());
            let images = || [zone.terrain(), base_terrain].into_iter().flatten().flat_map(|terrain| terrain.images());
            if images().any(&is_chosen) {
                paths.extend(images().map(folded_path));
            }
        }
    }
    paths
}

/// One zone's use of an image file.
struct ImageUse {
    /// The index of the version.
    version: usize,
    image: TerrainImage,
}

/// Gives the versions those of the `wanted` images that are known to be theirs. The first version is the base.
///
/// `read` is asked for the file that lies where a version would look, which may well be another version's. It counts if
/// it matches the version's stamp, or if no version says that the image has changed.
pub fn add_images_by_stamp(
    versions: &mut [Version],
    wanted: &BTreeSet<String>,
    read: impl Fn(usize, &str) -> Option<Arc<Raster>>,
) {
    for uses in uses_by_path(versions, wanted).values() {
        let first = &uses[0];
        let has_one_origin = first.version == BASE || uses.iter().all(|image_use| image_use.version == first.version);
        let is_like_first = |image: &TerrainImage| image.stamp == first.image.stamp && image.range == first.image.range;
        let is_unchanged = has_one_origin && uses.iter().all(|image_use| is_like_first(&image_use.image));
        for ImageUse { version, image } in uses {
            if image.is_unknown()
                && let Some(path) = &image.path
                && let Some(pixels) = read(*version, path)
                && (is_unchanged || image.stamp == Some(stamp_of(&pixels)))
            {
                versions[*version].set_image(path, pixels);
            }
        }
    }
}

/// Every use of the `wanted` images, by plain path and in the order of the versions.
fn uses_by_path(versions: &[Version], wanted: &BTreeSet<String>) -> BTreeMap<String, Vec<ImageUse>> {
    let mut uses = BTreeMap::<String, Vec<ImageUse>>::new();
    for (index, version) in versions.iter().enumerate() {
        for zone in version.map.zones() {
            for role in roles_of([&**zone]) {
                let image = TerrainImage::of(version, zone, &role);
                if let Some(path) = image.path.as_deref().map(folded_path)
                    && wanted.contains(&path)
                {
                    uses.entry(path).or_default().push(ImageUse { version: index, image });
                }
            }
        }
    }
    uses
}
