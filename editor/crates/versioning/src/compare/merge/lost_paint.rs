//! Finds what one side painted or sowed with a ground texture or a cover that the other side removed.
//!
//! The merged map keeps that work, which shows again once the project lists the name. So there is no side to choose.

use std::collections::{BTreeMap, BTreeSet};

use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_level::prelude::*;
use engine_level::terrain::paint::UNPAINTED;
use engine_map::project::GroundSettings;
use engine_map::{ImageRole, Terrain};

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, THEIRS};
use crate::compare::matching::pair_zones;
use crate::compare::terrain_image::TerrainImage;
use crate::compare::{Figure, Key, Subject, Version};

/// Reports each zone that has such work.
pub fn report(versions: [&Version; 3], merged: &Version, resolver: &ConflictResolver<'_>) {
    let base = versions[BASE];
    for side in [OURS, THEIRS] {
        let version = versions[side];
        if version.project == merged.project {
            continue;
        }
        let settings = [version, merged].map(|version| version.read_project().ground);
        let in_base = pair_zones(&base.map, &version.map);
        let mut lost = BTreeMap::<usize, BTreeSet<&str>>::new();
        for (index, zone) in version.map.zones().iter().enumerate() {
            let Some(terrain) = zone.terrain() else { continue };
            for (role, _) in terrain.images_by_role() {
                for (name, channel) in names_gone(terrain, &role, settings.each_ref().map(|own| &**own)) {
                    let old = in_base.old_of(index).map(|old| TerrainImage::of(base, &base.map.zones()[old], &role));
                    if has_edited(&old.unwrap_or_default(), &TerrainImage::of(version, zone, &role), channel) {
                        lost.entry(index).or_default().insert(name);
                    }
                }
            }
        }
        for (index, names) in lost {
            let zone = &version.map.zones()[index];
            let names = Vec::from_iter(names).join(" and ");
            let title = format!("{} does not show its new {names} until the project lists that again", zone.title());
            let mut descriptions = [format!("used {names} there"), format!("removed {names} from the project")];
            let mut key = Key::Ours(index);
            if side == THEIRS {
                descriptions.reverse();
                key = Key::Theirs(index);
            }
            let conflict = Conflict::new(Subject::Fit(key, key), title, descriptions);
            resolver.report(conflict.shown_at(Some(Figure::of_zone(zone))));
        }
    }
}

/// The names that an image stands for in a side's project and not in the merged one, each with its channel if the
/// image is a GroundTex.
fn names_gone<'a>(
    terrain: &Terrain,
    role: &ImageRole,
    [own, merged]: [&'a GroundSettings; 2],
) -> Vec<(&'a str, Option<usize>)> {
    let texture = |index: usize| own.textures[index].name.as_str();
    match role {
        ImageRole::Paint => {
            let [before, after] = [own, merged].map(|settings| settings.textures_of_channels(terrain));
            let gone = (0..before.len()).filter(|channel| after[*channel].is_none());
            gone.filter_map(|channel| Some((texture(before[channel]?), Some(channel)))).collect()
        }
        ImageRole::Texture(name) if merged.find_texture(name.as_str()).is_none() => {
            Vec::from_iter(own.find_texture(name.as_str()).map(|index| (texture(index), None)))
        }
        ImageRole::Cover(name) if merged.cover_named(name.as_str()).is_err() => {
            Vec::from_iter(own.cover_named(name.as_str()).ok().map(|index| (own.covers[index].name.as_str(), None)))
        }
        ImageRole::Heights
        | ImageRole::Holes
        | ImageRole::Tint
        | ImageRole::Texture(_)
        | ImageRole::Cover(_)
        | ImageRole::Underlay(_) => Vec::new(),
    }
}

/// Whether an image has changed, or one channel of it. Where pixels are not known, any change may be to that channel.
fn has_edited(old: &TerrainImage, new: &TerrainImage, channel: Option<usize>) -> bool {
    if new.has_same_pixels(old) {
        return false;
    }
    let (Some(channel), Some(after), false) = (channel, new.pixels(), old.is_unknown()) else { return true };
    let before: Option<&Raster> = old.pixels().map(|pixels| &**pixels);
    grid(after.size()).any(|at| after.get(at)[channel] != before.map_or(UNPAINTED, |image| image.get(at))[channel])
}
