//! Stamps: the trace that an edit of a terrain image leaves in the map.
//!
//! Git calls a merge driver only for a file that both sides changed. Were sculpting to change the image alone, a
//! branch that removed the zone or gave it another `HeightRange` would merge with it unseen. So each edit of an image
//! also writes a hash of the new pixels beside the image's path. Nothing but a merge or a diff reads it.

use std::sync::Arc;

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::{folded_path, same_path};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Change, Draft, EditError};
use foldhash::HashMap;

/// The stamp of an image with these pixels.
pub fn stamp_of(image: &Raster) -> String {
    as_stamp(image.content_hash())
}

/// A fingerprint as a map holds it: its first twelve hexadecimal digits.
pub fn as_stamp(fingerprint: ContentHash) -> String {
    format!("{:012x}", fingerprint.0 >> 80)
}

/// Stamps each terrain that an edit gives new pixels. A new zone needs none, since adding it changes the map anyway.
pub(super) fn restamp(draft: &mut Draft<'_>, level: &Level, images: &[(String, Arc<Raster>)]) -> Result<(), EditError> {
    const FEW_IMAGES: usize = 8;
    if images.is_empty() {
        return Ok(());
    }
    let edited: HashMap<_, _> = images.iter().map(|(path, image)| (folded_path(path), image)).collect();
    let mut changes = Vec::new();
    // Comparing with a stroke's few paths is quicker than folding each of a large land's.
    let may_be_edited = |path: &str| images.len() > FEW_IMAGES || images.iter().any(|(own, _)| same_path(own, path));
    for zone in draft.map().zones() {
        let Some(terrain) = zone.terrain().filter(|terrain| terrain.images().any(may_be_edited)) else { continue };
        let Some(old) = level.map.zone(zone.id()).and_then(|old| old.terrain()) else { continue };
        let mut change = Change::default();
        for (role, path) in terrain.images_by_role() {
            let Some(image) = edited.get(&folded_path(path)) else { continue };
            let is_mere_copy = old.image(&role).and_then(|path| level.images.get(path)) == Some(image);
            if !is_mere_copy {
                change.properties.push((role.stamp_property(), Some(vec![stamp_of(image)])));
            }
        }
        if !change.properties.is_empty() {
            changes.push((terrain.id, change));
        }
    }
    draft.change(changes)
}
