//! `terrain-missing`, `terrain-not-first` and `terrain-without-pos`

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    for zone in findings.level.map.zones() {
        let Some((terrain, object)) = zone.terrain().zip(zone.terrain_object()) else {
            let rule = "its first object must be a `nanoterra`, or have Neighbors or LimTex";
            findings.error("terrain-missing", zone.spot(), format!("{} has no terrain: {rule}", zone.title()));
            continue;
        };
        if object.index() != 0 {
            let message = format!("the terrain `{}` must be the first object of {}", terrain.type_name, zone.title());
            findings.error("terrain-not-first", object.spot(None), message);
        }
        if !terrain.has_pos {
            let message = format!("the terrain of {} needs Pos, the zone's centre in the world", zone.title());
            findings.error("terrain-without-pos", object.spot(None), message);
        }
    }
}
