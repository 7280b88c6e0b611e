//! A stock portal that leads to no zone, as removing a zone can leave.

use engine_runtime::{DESTINATION, destination, is_portal};

use crate::check::findings::Findings;
use crate::check::rule::{Check, Code, Rule, no_fix};
use crate::check::scopes::PageScope;

pub const RULE: Rule =
    Rule { codes: &[Code::warning("dead-portal", "Portals to no zone")], checks: &[Check::Page(check)], fixes: no_fix };

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    if !page.page().content.types.iter().any(|name| is_portal(&level.project, name)) {
        return;
    }
    findings.depends_on.zone_numbers = true;
    for object in page.objects() {
        if let Some(number) = destination(&level.project, object)
            && level.map.zone_numbered(number).is_none()
        {
            let message = format!("this {} leads to zone {number}, which does not exist", object.type_name());
            findings.warn_of_object("dead-portal", &object, Some(DESTINATION), message);
        }
    }
}
