//! `unknown-neighbor`

use engine_core::space::Side;
use engine_core::syntax::properties::NEIGHBORS;

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    for zone in map.zones() {
        let Some((terrain, object)) = zone.terrain().zip(zone.terrain_object()) else { continue };
        for (side, number) in Side::ALL.into_iter().zip(terrain.neighbors) {
            if number != -1 && map.neighbor(zone, side).is_none() {
                let message =
                    format!("the {} of {} links to zone {number}, which does not exist", side.name(), zone.title());
                findings.error("unknown-neighbor", object.spot(Some(NEIGHBORS)), message);
            }
        }
    }
}
