//! Decides whose text an object starts from, and whether it is kept at all.

use glam::Vec3Swizzles;

use super::ObjectMerger;
use crate::compare::merge::object_versions::{ObjectVersions, Source};
use crate::compare::merge::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::{Key, Subject};

impl ObjectMerger<'_> {
    /// Decides where an object's text comes from. The object is left out if the side that places it has removed it, or
    /// has it in a zone that is not kept.
    pub(super) fn choose_source(&self, versions: &ObjectVersions<'_>) -> Source {
        let subject = Subject::Object(versions.key);
        let zones = versions.zones;
        // A side whose zone for the object is not kept has no say.
        let unless_zone_is_dropped = |side: usize| {
            if zones[side].is_some_and(|zone| !self.zones.contains(zone)) { other_side(side) } else { side }
        };
        let whole = |side: usize| Source::Side(unless_zone_is_dropped(side));
        let lacks_zone = |side: usize, zone: Key| self.sides.zones.indices(zone)[side].is_none();
        let differs = |key: Key, side: usize| self.versions_of(key).differs(BASE, side);
        if !self.resolver.is_reverting()
            && let Some(side) = self.removals.side_for(self.sides, self.resolver, versions, differs)
        {
            return whole(side);
        }
        let base_zone = match zones {
            [None, None, Some(zone)] if lacks_zone(OURS, zone) || self.resolver.includes(&subject) => {
                return whole(THEIRS);
            }
            [None, ..] => return whole(OURS),
            // An object that was removed only along with its zone is back if the zone is.
            [Some(old), None, Some(new)] if old == new && lacks_zone(OURS, old) => return whole(THEIRS),
            [Some(old), Some(new), None] if old == new && lacks_zone(THEIRS, old) => return whole(OURS),
            [Some(zone), ..] => zone,
        };
        if versions.is_our_terrain()
            && let Some(zone) = zones[OURS]
            && let Some(side) = self.grounds.of(zone).terrain_from
        {
            return whole(side);
        }
        // A change is never carried over to an object that only may be the same one.
        let rests_on_a_guess = (self.sides.is_ambiguous(OURS, versions.key) && versions.differs(BASE, THEIRS))
            || (self.sides.is_ambiguous(THEIRS, versions.key) && versions.differs(BASE, OURS));
        if rests_on_a_guess && versions.differs(OURS, THEIRS) {
            return whole(self.resolver.conflict_on(&subject));
        }
        if zones.contains(&None) {
            let edit_by = |side: usize| match zones[side] {
                None => Edit::Removed,
                Some(_) if versions.differs(BASE, side) => Edit::Modified,
                Some(_) => Edit::None,
            };
            return whole(self.resolver.choose(&subject, [Edit::None, edit_by(OURS), edit_by(THEIRS)]));
        }
        let placements @ [base, ours, theirs] = [BASE, OURS, THEIRS].map(|side| versions.chosen_placement(side));
        let placed_by = match (self.changed_heights.get(&base_zone), versions.objects[BASE]) {
            // A member is given its place once its group has one, so this only says whose text to start from.
            _ if versions.is_always_in_one_group()
                || (versions.memberships[BASE].is_some() && placements == [base; 3]) =>
            {
                let written = [BASE, OURS, THEIRS].map(|side| versions.written_placement(side));
                unless_zone_is_dropped(self.resolver.choose_silently(&subject, written))
            }
            (Some(heights), Some(object)) if ours == base && theirs == base => {
                heights.nearest_side(object.transform().pos.xz())
            }
            _ => unless_zone_is_dropped(self.resolver.choose(&subject, placements)),
        };
        Source::Both { placed_by }
    }
}

/// What a side did to an object of the base.
#[derive(PartialEq)]
enum Edit {
    None,
    Modified,
    Removed,
}
