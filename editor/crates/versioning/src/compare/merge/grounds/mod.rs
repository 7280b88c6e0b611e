//! Merges the ground of each zone, before any text is written.
//!
//! Pixels mean heights only together with `HeightRange`, and positions only together with `Size`. So a zone's image and
//! those properties are merged as one thing, and the map's text and the image files then follow what is decided here.

mod image_merger;

use engine_level::terrain::Ground;
use engine_map::{ImageRole, Zone};
use foldhash::HashMap;

use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use crate::compare::terrain_image::{Content, Extent, TerrainImage, roles_of};
use crate::compare::{Key, Subject};

use image_merger::ImageMerger;

/// One image of one zone, in the three versions and in the result.
pub struct MergedImage {
    pub role: ImageRole,
    pub versions: [TerrainImage; 3],
    pub result: TerrainImage,
    /// Whether a side changed the pixels. If so, the path, the stamp and the range are not merged as text.
    pub is_edited: bool,
}

/// The ground of one zone, in the three versions and in the result.
pub struct ZoneGround {
    /// Each image that some version has. The heights are always there, and first.
    pub images: Vec<MergedImage>,
    pub extents: [Extent; 3],
    pub merged_extent: Extent,
    /// The side whose terrain is taken whole, because the sides disagree on what the images lie on.
    pub terrain_from: Option<usize>,
}

impl ZoneGround {
    pub fn heights(&self) -> &MergedImage {
        &self.images[0]
    }

    /// The sculptable ground in one version, if it is known.
    pub fn ground_in(&self, side: usize) -> Option<Ground> {
        self.extents[side].ground(&self.heights().versions[side])
    }

    /// The merged sculptable ground, if it is known.
    pub fn merged_ground(&self) -> Option<Ground> {
        self.merged_extent.ground(&self.heights().result)
    }

    /// Whether the merged heights are those of one version.
    pub fn has_heights_of(&self, side: usize) -> bool {
        let heights = self.heights();
        self.merged_extent == self.extents[side] && heights.result.gives_same_ground(&heights.versions[side])
    }
}

/// The ground of every zone that either side has.
pub struct Grounds(HashMap<Key, ZoneGround>);

impl Grounds {
    pub fn merge(sides: &Sides<'_>, resolver: &ConflictResolver<'_>) -> Self {
        let mut grounds = HashMap::default();
        for side in [OURS, THEIRS] {
            for (key, zone) in sides.zone_keys(side).zip(sides.map(side).zones()) {
                grounds.entry(key).or_insert_with(|| merge_zone(sides, resolver, key, zone));
            }
        }
        Self(grounds)
    }

    pub fn of(&self, zone: Key) -> &ZoneGround {
        &self.0[&zone]
    }
}

/// `zone` is the version of the zone that conflicts name.
fn merge_zone(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, key: Key, zone: &Zone) -> ZoneGround {
    let zones = sides.zone(key);
    let extents = [BASE, OURS, THEIRS].map(|side| zones[side].map(|zone| Extent::of(sides.map(side), zone)));
    // A zone that both sides added has no past in which its extent was another.
    let extents = extents.map(|extent| extent.or(extents[OURS]).unwrap_or_default());
    let terrain = sides.our_terrain(key).map_or(Subject::Zone(key), Subject::Object);
    let only_side = [OURS, THEIRS].into_iter().find(|side| zones[other_side(*side)].is_none());
    let is_in_base = zones[BASE].is_some();
    let mut merger = ImageMerger { sides, resolver, zone, is_in_base, terrain, extents, terrain_from: None };
    let merge_image = |role: ImageRole| {
        let image_in = |side: usize| match zones[side] {
            Some(zone) => TerrainImage::of(sides.versions[side], zone, &role),
            None => TerrainImage::default(),
        };
        let versions = with_shared_pixels([BASE, OURS, THEIRS].map(image_in));
        match only_side {
            Some(side) => MergedImage { role, result: versions[side].clone(), versions, is_edited: false },
            None => merger.merge(role, versions),
        }
    };
    let images = roles_of(zones.into_iter().flatten()).into_iter().map(merge_image).collect();
    let ImageMerger { terrain, terrain_from, .. } = merger;
    let extent_from = only_side.or(terrain_from).unwrap_or_else(|| resolver.choose_silently(&terrain, extents));
    ZoneGround { images, extents, merged_extent: extents[extent_from], terrain_from }
}

/// Gives an image that was not loaded the pixels that other versions have under the same path and stamp.
fn with_shared_pixels(versions: [TerrainImage; 3]) -> [TerrainImage; 3] {
    versions.clone().map(|mut image| {
        let mut known = versions.iter().filter(|other| other.has_same_pixels(&image)).filter_map(TerrainImage::pixels);
        if matches!(image.content, Content::NotLoaded)
            && let Some(first) = known.next()
            && known.all(|other| other == first)
        {
            image.content = Content::Known(first.clone());
        }
        image
    })
}
