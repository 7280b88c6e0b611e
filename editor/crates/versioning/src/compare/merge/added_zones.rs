//! Add/add conflicts between zones: each side added one, and the two cannot both be kept.

use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use foldhash::HashSet;

use super::conflict::Conflict;
use super::fit;
use super::resolver::ConflictResolver;
use super::sides::{OURS, Sides, THEIRS};
use crate::compare::{Figure, Key, Subject, wording};

/// Reports each new zone of theirs that excludes new zones of ours. Gives the zones that the resolutions leave out.
pub fn resolve_conflicts(sides: &Sides<'_>, resolver: &ConflictResolver<'_>) -> HashSet<Key> {
    let our_zones = added_only_by(sides, OURS);
    let mut rejected = HashSet::default();
    for theirs in added_only_by(sides, THEIRS) {
        let excluded: Vec<_> =
            our_zones.iter().filter_map(|&ours| Some((ours, conflict_title(sides, ours, theirs)?))).collect();
        let Some((ours, title)) = excluded.first() else { continue };
        let zones = [sides.indexed[OURS].zone(*ours), sides.indexed[THEIRS].zone(theirs)];
        let descriptions = zones.map(|zone| format!("added {} at {}", zone.title(), wording::vector(zone.centre())));
        let conflict = Conflict {
            figures: zones.map(|zone| Some(Figure::of_zone(zone))),
            ..Conflict::new(Subject::Zone(Key::Theirs(theirs)), title, descriptions)
        };
        if resolver.report(conflict) == THEIRS {
            rejected.extend(excluded.iter().map(|(ours, _)| Key::Ours(*ours)));
        } else {
            rejected.insert(Key::Theirs(theirs));
        }
    }
    rejected
}

/// The indices of the zones that only this side has.
fn added_only_by(sides: &Sides<'_>, side: usize) -> Vec<usize> {
    let is_only_here = |index: &usize| sides.zones.indices(sides.zones.key(side, *index)).iter().flatten().count() == 1;
    (0..sides.indexed[side].zone_count()).filter(is_only_here).collect()
}

/// Says why a new zone of ours and one of theirs exclude each other, if they do.
fn conflict_title(sides: &Sides<'_>, our_index: usize, their_index: usize) -> Option<String> {
    let [base, ours, theirs] = sides.maps();
    let our_zone = sides.indexed[OURS].zone(our_index);
    let their_zone = sides.indexed[THEIRS].zone(their_index);
    let our_terrain = our_zone.terrain()?;
    let their_terrain = their_zone.terrain()?;
    if fit::overlap([ours, theirs], [our_zone, their_zone]) && share_a_location(sides, our_index, their_index) {
        return Some("two new zones lie in the same place".to_owned());
    }
    let name = &our_terrain.type_name;
    if *name == their_terrain.type_name
        && ours.declaration(our_zone.id(), name) != theirs.declaration(their_zone.id(), name)
        && share_a_location(sides, our_index, their_index)
    {
        return Some(format!("two new zones both have the ground {name}"));
    }
    for path in their_terrain.images() {
        // An image that is loaded on both sides can be given another file instead.
        let is_loaded = [OURS, THEIRS].iter().all(|side| sides.versions[*side].images.get(path).is_some());
        if !is_loaded
            && our_terrain.images().any(|own| same_path(own, path))
            && !base.terrain_images().any(|old| same_path(old, path))
        {
            return Some(format!("two new zones both have the ground {path}"));
        }
    }
    None
}

/// Whether the locations of two new zones have an old zone in common, or are both new and have one name.
fn share_a_location(sides: &Sides<'_>, our_index: usize, their_index: usize) -> bool {
    let our_location = sides.map(OURS).locations().of_zone(our_index);
    let their_location = sides.map(THEIRS).locations().of_zone(their_index);
    let old_zones = |side: usize, zones: std::ops::Range<usize>| -> HashSet<Key> {
        zones.map(|index| sides.zones.key(side, index)).filter(|key| matches!(key, Key::Base(_))).collect()
    };
    let ours = old_zones(OURS, our_location.zones());
    let theirs = old_zones(THEIRS, their_location.zones());
    !ours.is_disjoint(&theirs) || (ours.is_empty() && theirs.is_empty() && our_location.name() == their_location.name())
}
