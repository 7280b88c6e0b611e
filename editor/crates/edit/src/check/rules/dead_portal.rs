//! A stock portal that leads to no zone, as removing a zone can leave.

use engine_level::Level;
use engine_level::terrain::Ground;
use engine_map::{Page, Zone};
use engine_runtime::prelude::*;
use engine_runtime::{DESTINATION, destination, is_portal};

use super::{Rule, Scope, no_fix};
use crate::check::findings::Findings;

pub const RULE: Rule =
    Rule { codes: &[("dead-portal", "Portals to no zone")], scope: Scope::Page(check), fixes: no_fix };

/// Such a page must be checked again when the zones' numbers change.
pub fn has_portals(level: &Level, page: &Page) -> bool {
    page.content.types.iter().any(|name| is_portal(&level.project, name))
}

fn check(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let level = findings.level;
    if !has_portals(level, &zone.pages()[page]) {
        return;
    }
    for object in zone.objects_of_page(page) {
        if let Some(number) =
            destination(&level.project, object).filter(|number| level.map.zone_numbered(*number).is_none())
        {
            let message = format!("this {} leads to zone {number}, which does not exist", object.type_name());
            findings.warn_of_object("dead-portal", &object, Some(DESTINATION), message);
        }
    }
}
