//! `undeclared-mesh` and `declared-late`, once for each type in a location, at its first object.

use std::collections::HashSet;

use super::Findings;

pub fn check(findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    for location in map.locations().all() {
        let mut reported = HashSet::new();
        for index in location.zones() {
            let zone = &map.zones()[index];
            for name in zone.object_types() {
                let declaring = location.declaring_zone(name);
                if declaring.is_some_and(|declaring| declaring <= index) || !reported.insert(name) {
                    continue;
                }
                let pages = zone.pages().iter().enumerate().filter(|(_, page)| page.content.types.contains(name));
                let mut objects = pages.flat_map(|(page, _)| zone.objects_of_page(page));
                let spot = objects
                    .find(|it| it.type_name() == name && !it.is_terrain())
                    .map_or(zone.spot(), |it| it.spot(None));
                match declaring {
                    Some(late) => {
                        let message =
                            format!("`{name}` is used here but only declared later, in {}", map.zones()[late].title());
                        findings.error("declared-late", spot, message);
                    }
                    None => {
                        let message = format!(
                            "`{name}` has no model in this location: add `mesh {name} 'path';` to [zoneobjects\\]"
                        );
                        findings.error("undeclared-mesh", spot, message);
                    }
                }
            }
        }
    }
}
