//! `no-zones` and `duplicate-zone`

use engine_core::map::Spot;

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    if map.zones().is_empty() {
        let message = "there is no `[zone n\\]` in this file: is it a map?".to_owned();
        findings.error("no-zones", Spot { zone: None, page: 0, span: 0..0 }, message);
    }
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
