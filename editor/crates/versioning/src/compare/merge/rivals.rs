//! New zones, one from each side, that cannot both be kept.

use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::Zone;
use foldhash::HashSet;

use super::fit::footprint;
use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use crate::compare::{Key, Subject, wording};

/// Reports each pair of rivals, and gives the zones that are to be left out.
pub fn losers(sides: &Sides<'_>, judge: &Judge<'_>) -> HashSet<Key> {
    let added = |side: usize| -> Vec<usize> {
        let is_own = |at: &usize| sides.zones.places(sides.zones.key(side, *at)).iter().flatten().count() == 1;
        (0..sides.maps()[side].zones().len()).filter(is_own).collect()
    };
    let (our_zones, mut losers) = (added(OURS), HashSet::default());
    for their_zone in added(THEIRS) {
        let rivals: Vec<_> =
            our_zones.iter().filter_map(|own| Some((*own, rivalry(sides, [*own, their_zone])?))).collect();
        let Some((our_zone, title)) = rivals.first().cloned() else { continue };
        let both = [(OURS, our_zone), (THEIRS, their_zone)];
        let deeds = both.map(|(side, at)| {
            let zone = sides.listings[side].zone(at);
            format!("added {} at {}", zone.title(), wording::vector(zone.centre()))
        });
        let conflict = Conflict {
            figures: both.map(|(side, at)| Some(sides.listings[side].zone_figure(at))),
            ..Conflict::new(Subject::Zone(Key::Theirs(their_zone)), title, deeds)
        };
        if judge.report(conflict) == THEIRS {
            losers.extend(rivals.iter().map(|(own, _)| Key::Ours(*own)));
        } else {
            losers.insert(Key::Theirs(their_zone));
        }
    }
    losers
}

/// Why a new zone of ours and one of theirs exclude each other, if they do.
fn rivalry(sides: &Sides<'_>, places: [usize; 2]) -> Option<String> {
    let [base, ours, theirs] = sides.maps();
    let (own, other): (&Zone, &Zone) = (&ours.zones()[places[0]], &theirs.zones()[places[1]]);
    let (own_terrain, other_terrain) = own.terrain().zip(other.terrain())?;
    let overlaps = footprint(ours, own).zip(footprint(theirs, other)).is_some_and(|(a, b)| a.overlaps(&b));
    if overlaps && share_a_location(sides, places) {
        return Some("two new zones lie in the same place".to_owned());
    }
    let name = &own_terrain.type_name;
    if *name == other_terrain.type_name
        && ours.declaration(own.id(), name) != theirs.declaration(other.id(), name)
        && share_a_location(sides, places)
    {
        return Some(format!("two new zones both have the ground {name}"));
    }
    // An image that is at hand can be given another file instead.
    let is_stuck = |path: &&str| {
        [OURS, THEIRS].iter().any(|side| sides.versions[*side].images.get(path).is_none())
            && own_terrain.images().any(|own| same_path(own, path))
            && !base.terrain_images().any(|old| same_path(old, path))
    };
    other_terrain.images().find(is_stuck).map(|path| format!("two new zones both have the ground {path}"))
}

/// Their locations have an old zone in common, or are both new and have one name.
fn share_a_location(sides: &Sides<'_>, places: [usize; 2]) -> bool {
    let locations = [OURS, THEIRS].map(|side| sides.maps()[side].locations().of_zone(places[side - OURS]));
    let [own, other] = [OURS, THEIRS].map(|side| {
        let keys = locations[side - OURS].zones().map(|at| sides.zones.key(side, at));
        keys.filter(|key| sides.zones.places(*key)[BASE].is_some()).collect::<HashSet<_>>()
    });
    !own.is_disjoint(&other) || (own.is_empty() && other.is_empty() && locations[0].name() == locations[1].name())
}
