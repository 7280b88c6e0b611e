//! Which terrain images a merge needs to see, and when a file on disk can be taken for one version's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use editor_edit::commands::stamp_of;
use engine_assets::Raster;
use engine_base::path_spelling::folded_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::Zone;
use foldhash::HashSet;

use super::Version;
use super::matching::pair_zones;
use super::merge::BASE;
use super::terrain_image::{TerrainImage, roles_of};

/// The plain paths of the images that can bear on a merge. They are those of each zone whose terrain is not the same
/// in all the versions or whose image `has_changed`, and the heights of its neighbours, whose edges it must meet.
pub fn images_in_question(versions: &[Version], has_changed: impl Fn(&str) -> bool) -> BTreeSet<String> {
    fn terrain_text(zone: &Zone) -> Option<&str> {
        Some(zone.terrain_object()?.text())
    }
    let texts_by_version: Vec<HashSet<_>> =
        versions.iter().map(|version| version.map.zones().iter().map(|zone| terrain_text(zone)).collect()).collect();
    let is_in_every_version = |zone: &Zone| texts_by_version.iter().all(|texts| texts.contains(&terrain_text(zone)));
    let mut paths = BTreeSet::new();
    for map in versions.iter().map(|version| &version.map) {
        for zone in map.zones() {
            let Some(terrain) = zone.terrain() else { continue };
            if terrain.images().any(&has_changed) || !is_in_every_version(zone) {
                let neighbors = Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side)?.terrain());
                let neighbors_heights = neighbors.filter_map(|neighbor| neighbor.lim_tex.as_deref());
                paths.extend(terrain.images().chain(neighbors_heights).map(folded_path));
            }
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
