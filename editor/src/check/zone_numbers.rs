//! `duplicate-zone`

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    for zone in map.zones() {
        let first = zone.number().and_then(|number| map.zone_numbered(number));
        if first.is_some_and(|first| first.id() != zone.id()) {
            findings.error(
                "duplicate-zone",
                zone.spot(),
                format!("there is a {} already, and links go to that one", zone.title()),
            );
        }
    }
}
