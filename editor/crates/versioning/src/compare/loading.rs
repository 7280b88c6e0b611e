//! Which terrain images a merge needs to see, and when a file on disk can stand for one version's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use editor_edit::commands::{ImageRole, stamp_of};
use engine_assets::Raster;
use engine_base::path_spelling::plain_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::Zone;
use foldhash::HashSet;

use super::Version;
use super::ground::Layer;
use super::matching::pair_zones;

/// The plain paths of the images that can bear on a merge. They are those of each zone whose terrain is not the same
/// in all the versions or whose image `has_changed`, and the heights of its neighbours, whose edges it must meet.
pub fn images_in_question(versions: &[Version], has_changed: impl Fn(&str) -> bool) -> BTreeSet<String> {
    fn terrain_text(zone: &Zone) -> Option<&str> {
        Some(zone.terrain_object()?.text())
    }
    let texts: Vec<HashSet<_>> =
        versions.iter().map(|version| version.map.zones().iter().map(|zone| terrain_text(zone)).collect()).collect();
    let mut paths = BTreeSet::new();
    for map in versions.iter().map(|version| &version.map) {
        for zone in map.zones() {
            let Some(terrain) = zone.terrain() else { continue };
            if terrain.images().any(&has_changed) || texts.iter().any(|all| !all.contains(&terrain_text(zone))) {
                let neighbors = Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side)?.terrain());
                paths.extend(terrain.images().chain(neighbors.filter_map(|it| it.lim_tex.as_deref())).map(plain_path));
            }
        }
    }
    paths
}

/// The plain paths of the images that each zone has in any version, for the zones that have a chosen image in one.
pub fn images_beside(versions: &[Version], is_chosen: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for version in versions {
        let pairs = pair_zones(&versions[0].map, &version.map);
        for (at, zone) in version.map.zones().iter().enumerate() {
            let old = pairs.old_of(at).map(|old| &versions[0].map.zones()[old]);
            let images = || [zone].into_iter().chain(old).filter_map(|it| it.terrain()).flat_map(|it| it.images());
            if images().any(&is_chosen) {
                paths.extend(images().map(plain_path));
            }
        }
    }
    paths
}

/// Gives the versions those of the `wanted` images that are known to be theirs. `read` is asked for the file that lies
/// where a version would look, which may well be another version's. It counts if it matches the version's stamp, or if
/// no version says that the image has changed. The first version is the base.
pub fn add_images_by_stamp(
    versions: &mut [Version],
    wanted: &BTreeSet<String>,
    read: impl Fn(usize, &str) -> Option<Arc<Raster>>,
) {
    let mut users = BTreeMap::<String, Vec<(usize, Layer)>>::new();
    for (index, version) in versions.iter().enumerate() {
        for (zone, role) in version.map.zones().iter().flat_map(|zone| ImageRole::ALL.map(|role| (zone, role))) {
            let layer = Layer::of(version, zone, role);
            if let Some(path) = layer.path.as_deref().map(plain_path).filter(|path| wanted.contains(path)) {
                users.entry(path).or_default().push((index, layer));
            }
        }
    }
    for layers in users.values() {
        let (first_user, first) = &layers[0];
        let has_one_origin = *first_user == 0 || layers.iter().all(|(index, _)| index == first_user);
        let is_undisputed =
            has_one_origin && layers.iter().all(|(_, it)| it.stamp == first.stamp && it.range == first.range);
        for (index, layer) in layers.iter().filter(|(_, layer)| layer.is_unknown()) {
            let Some(path) = &layer.path else { continue };
            if let Some(image) = read(*index, path).filter(|it| is_undisputed || layer.stamp == Some(stamp_of(it))) {
                versions[*index].set_image(path, image);
            }
        }
    }
}
