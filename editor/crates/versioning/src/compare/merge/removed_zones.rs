//! Modify/delete conflicts between zones: one side removed a zone that the other may have worked in.

use std::collections::BTreeMap;

use engine_base::path_spelling::same_path;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::syntax::properties::{LOCATION, NEIGHBORS};
use engine_map::{ImageRole, Name, Zone};
use foldhash::HashSet;

use super::links;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use crate::compare::pieces::{self, Piece, PieceId};
use crate::compare::terrain_image::{TerrainImage, roles_of};
use crate::compare::values::{NormalizedValue, normalized_properties, quantized};
use crate::compare::{Key, Subject};

/// Whether the merge keeps a zone of the base that just one side has removed.
pub fn survives(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, zone: Key) -> bool {
    // The two sides' changes always differ, so each side's own index can stand for its change.
    let change_by = |side: usize| if is_changed_by(sides, side, zone) { side } else { BASE };
    let side = resolver.choose(&Subject::Zone(zone), [BASE, change_by(OURS), change_by(THEIRS)]);
    sides.zones.indices(zone)[side].is_some()
}

/// Whether a side removed a zone, or did anything to it that removing it would lose.
fn is_changed_by(sides: &Sides<'_>, side: usize, zone: Key) -> bool {
    let indices = sides.zones.indices(zone);
    let (Some(old_index), Some(new_index)) = (indices[BASE], indices[side]) else { return true };
    let old = sides.indexed[BASE].zone(old_index);
    let new = sides.indexed[side].zone(new_index);
    let is_linked_to_new_zone = |edge: Side| {
        let neighbor = sides.map(side).neighbor(new, edge).and_then(|neighbor| sides.key_of_zone(side, neighbor));
        matches!(neighbor, Some(Key::Ours(_) | Key::Theirs(_)))
    };
    let has_edited_image = |role: &ImageRole| {
        let before = TerrainImage::of(sides.versions[BASE], old, role);
        let after = TerrainImage::of(sides.versions[side], new, role);
        // An edit to an image is not lost while another zone shows it.
        let is_still_shown =
            |path: &String| sides.map(other_side(side)).terrain_images().any(|image| same_path(image, path));
        !after.has_same_pixels(&before) && !after.path.as_ref().is_some_and(is_still_shown)
    };
    old.number() != new.number()
        || roles_of([old, new]).iter().any(has_edited_image)
        || links::has_new_portal_to(sides, side, zone)
        || Side::ALL.into_iter().any(is_linked_to_new_zone)
        || has_edited_text(sides, side, old_index, new_index)
}

/// Whether a side added or changed an object of a zone, or added a comment to it. Removing the zones around it hands it
/// their comments, declarations and location, and cuts its links, none of which counts.
fn has_edited_text(sides: &Sides<'_>, side: usize, old_zone: usize, new_zone: usize) -> bool {
    let between_zones = sides.map(BASE).zones().iter().flat_map(|zone| pieces::trivia(zone.trailer()));
    let old_ids: HashSet<_> =
        sides.pieces(BASE, old_zone, &[]).into_iter().chain(between_zones).map(|piece| piece.id).collect();
    let is_edit = |piece: &Piece<'_>| {
        let is_new_here = !old_ids.contains(&piece.id);
        let PieceId::Object(key) = piece.id else { return is_new_here && piece.is_comment() };
        match sides.object(key)[BASE] {
            None => true,
            Some(_) if is_new_here => true,
            Some(before) if before.is_terrain() => {
                TerrainValues::of(sides.indexed[BASE].zone(old_zone))
                    != TerrainValues::of(sides.indexed[side].zone(new_zone))
            }
            Some(before) => Piece::of_object(&before, key).differs_from(piece),
        }
    };
    sides.pieces(side, new_zone, &[]).iter().any(is_edit)
}

/// All that a terrain says but its links and its location.
#[derive(PartialEq)]
struct TerrainValues {
    type_name: Name,
    transform: [[u64; 3]; 3],
    properties: BTreeMap<String, Vec<NormalizedValue>>,
}

impl TerrainValues {
    fn of(zone: &Zone) -> Option<Self> {
        let terrain = zone.terrain_object()?;
        let transform = terrain.transform();
        let mut properties = normalized_properties(&terrain);
        properties.retain(|name, _| !name.eq_ignore_ascii_case(NEIGHBORS) && !name.eq_ignore_ascii_case(LOCATION));
        Some(Self {
            type_name: terrain.type_name().clone(),
            transform: [transform.pos, transform.rotate, transform.scale].map(quantized),
            properties,
        })
    }
}
