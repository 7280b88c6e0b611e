//! Which zones a merged map has, in what order, under what numbers and with what neighbours.

use engine_base::space::Side;
use engine_map::Zone;
use foldhash::HashMap;

use super::conflict::MergeNote;
use super::links::{self, Link, NO_NEIGHBOR};
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use super::{added_zones, locations, removed_zones};
use crate::compare::sequence::merged_order;
use crate::compare::{Key, Subject};

/// The zones of the merged map.
pub struct ZoneList {
    pub order: Vec<Key>,
    /// Whether each zone of `order` is the first of its location.
    pub starts_location: Vec<bool>,
    /// The number of every zone that is kept.
    numbers: HashMap<Key, Option<u32>>,
}

impl ZoneList {
    pub fn merge(sides: &Sides<'_>, resolver: &ConflictResolver<'_>) -> Self {
        let lists = [BASE, OURS, THEIRS].map(|side| sides.zone_keys(side).collect::<Vec<_>>());
        let mut kept = merged_order(lists.each_ref().map(Vec::as_slice), |zone, both_moved| {
            resolver.takes_their_move(&Subject::Zone(zone), both_moved)
        });
        let rejected = added_zones::resolve_conflicts(sides, resolver);
        kept.retain(|zone| !rejected.contains(zone) && is_kept(sides, resolver, *zone));
        let locations = locations::group_zones(sides, resolver, &kept);
        let starts_location = locations.iter().flat_map(|zones| (0..zones.len()).map(|index| index == 0)).collect();
        let order = locations.concat();
        Self { numbers: merge_numbers(sides, resolver, &order), order, starts_location }
    }

    pub fn contains(&self, zone: Key) -> bool {
        self.numbers.contains_key(&zone)
    }

    /// The merged number of a zone, which must be in the list.
    pub fn number_of(&self, zone: Key) -> Option<u32> {
        self.numbers[&zone]
    }

    /// The `Neighbors` of a zone's terrain, merged edge by edge.
    pub fn merge_neighbors(
        &self,
        sides: &Sides<'_>,
        resolver: &ConflictResolver<'_>,
        zone: Key,
        terrain: Key,
    ) -> [i64; 4] {
        Side::ALL.map(|edge| {
            let links = self.intended_links(sides, zone, edge);
            // A revert that brings a zone back brings back the links to it.
            let subject = if let Some(Link::To(target)) = links[THEIRS]
                && !resolver.includes(&Subject::Object(terrain))
                && sides.zone(target)[OURS].is_none()
            {
                Subject::Zone(target)
            } else {
                Subject::Object(terrain)
            };
            let link = match links {
                [_, Some(_), Some(_)] => links[resolver.choose(&subject, links)],
                [_, ours, theirs] => ours.or(theirs),
            };
            match link {
                Some(Link::To(target)) => self.number_of(target).map_or(NO_NEIGHBOR, i64::from),
                Some(Link::Nowhere(written)) => written,
                None => NO_NEIGHBOR,
            }
        })
    }

    /// Where each version means an edge of a zone to lead, given the zones that are kept.
    fn intended_links(&self, sides: &Sides<'_>, zone: Key, edge: Side) -> [Option<Link>; 3] {
        let zones = sides.zone(zone);
        let written = [BASE, OURS, THEIRS].map(|side| links::of_edge(sides, side, zones[side]?, edge));
        [BASE, OURS, THEIRS].map(|side| match (written[BASE], written[side]) {
            // A link that was removed only along with its target is back if the target is.
            (Some(Link::To(target)), Some(Link::Nowhere(NO_NEIGHBOR)))
                if self.contains(target) && sides.zone(target)[side].is_none() =>
            {
                Some(Link::To(target))
            }
            (_, Some(Link::To(target))) if !self.contains(target) => Some(Link::Nowhere(NO_NEIGHBOR)),
            (_, link) => link,
        })
    }
}

fn is_kept(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, zone: Key) -> bool {
    match sides.zones.indices(zone) {
        [None, None, Some(_)] => resolver.includes(&Subject::Zone(zone)),
        [None, ..] | [_, Some(_), Some(_)] => true,
        [Some(_), None, None] => false,
        [Some(_), Some(_), None] | [Some(_), None, Some(_)] => removed_zones::survives(sides, resolver, zone),
    }
}

/// The number of each zone. Where both sides gave one number to different zones, theirs gets a free one.
fn merge_numbers(sides: &Sides<'_>, resolver: &ConflictResolver<'_>, order: &[Key]) -> HashMap<Key, Option<u32>> {
    let mut numbers = HashMap::default();
    let mut numbered_by_them = Vec::new();
    for &zone in order {
        let versions = sides.zone(zone).map(|zone| zone.map(Zone::number));
        let side = match versions {
            [_, None, _] => THEIRS,
            [_, _, None] => OURS,
            [_, Some(_), Some(_)] => resolver.choose(&Subject::Zone(zone), versions),
        };
        if side == THEIRS {
            numbered_by_them.push(zone);
        }
        numbers.insert(zone, versions[side].flatten());
    }
    let used = sides.maps().into_iter().flat_map(|map| map.zones()).filter_map(|zone| zone.number());
    let mut free = used.max().unwrap_or(0).saturating_add(1)..=u32::MAX;
    for zone in numbered_by_them {
        let Some(old) = numbers[&zone] else { continue };
        // A number that they had twice themselves is their own mistake, and is left.
        let has_it_from_us = |other: &Key| {
            numbers[other] == Some(old) && sides.zone(*other)[THEIRS].is_none_or(|theirs| theirs.number() != Some(old))
        };
        if order.iter().any(has_it_from_us)
            && let Some(new) = free.next()
        {
            resolver.note(MergeNote::ZoneRenumbered { old, new });
            numbers.insert(zone, Some(new));
        }
    }
    numbers
}
