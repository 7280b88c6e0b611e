//! Pairs zones. A number and a terrain name are not enough, since those of a deleted zone are given out again.

use engine_base::path_spelling::folded_path;
use engine_map::{Map, Zone};

use super::pairs::{Pairs, group_by_signature};
use crate::compare::values::{hash, quantized};

/// What zones are paired by, from the surest evidence to the weakest.
const SIGNATURES: [fn(&Zone) -> Option<u64>; 6] = [
    |zone| Some(hash(&(zone.number(), quantized(zone.centre()), zone.terrain().map(|terrain| &terrain.type_name)))),
    |zone| Some(hash(&(&zone.terrain()?.type_name, heights_path(zone), quantized(zone.centre())))),
    hash_of_objects,
    |zone| Some(hash(&(zone.number(), &zone.terrain()?.type_name, heights_path(zone)))),
    |zone| Some(hash(&(zone.number(), heights_path(zone)?))),
    |zone| Some(hash(&(zone.number(), quantized(zone.centre())))),
];

fn heights_path(zone: &Zone) -> Option<String> {
    zone.terrain()?.lim_tex.as_deref().map(folded_path)
}

/// A hash of the text of all objects but the terrain. `None` for an empty zone, which is like any other.
fn hash_of_objects(zone: &Zone) -> Option<u64> {
    let texts: Vec<_> = zone.objects().filter(|object| !object.is_terrain()).map(|object| object.text()).collect();
    if texts.is_empty() { None } else { Some(hash(&texts)) }
}

pub fn pair_zones(old: &Map, new: &Map) -> Pairs {
    let zones = [old.zones(), new.zones()];
    let all = zones.map(|zones| 0..zones.len());
    let mut pairs = Pairs::none(old.zones().len(), new.zones().len());
    for signature in SIGNATURES {
        for group in pairs.unpaired_groups(&all, |side, index| signature(&zones[side][index])) {
            pairs.join_in_order(&group);
        }
    }
    // A zone that was moved and renumbered is still known by an image that only it has.
    for group in group_by_signature(all, |side, index| Some(hash(&heights_path(&zones[side][index])?))) {
        if let Some([old, new]) = group.only_pair() {
            pairs.join_if_unpaired(old, new);
        }
    }
    pairs
}
