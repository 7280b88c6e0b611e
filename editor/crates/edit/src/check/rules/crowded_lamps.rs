//! So many lamps on one spot that some of them cannot be drawn.

use engine_level::prelude::*;
use engine_map::Zone;
use engine_map::syntax::properties::POS;
use engine_map::syntax::relation::is_named_light;
use foldhash::HashMap;

use crate::check::findings::Findings;
use crate::check::rule::{Check, Code, Rule, no_fix};
use crate::wording::grouped;

const CODE: &str = "crowded-lamps";
/// More lamps than this in one cube of space are reported.
const MOST_TOGETHER: usize = 32;
const CUBE_SIDE: f64 = 4.0;

pub const RULE: Rule =
    Rule { codes: &[Code::warning(CODE, "Too many lamps on one spot")], checks: &[Check::Zone(check)], fixes: no_fix };

/// It visits only the pages that have lamps, so a zone without any costs nothing.
fn check(zone: &Zone, findings: &mut Findings<'_>) {
    if !zone
        .object_types()
        .iter()
        .any(|name| is_named_light(name) && findings.level.map.is_built_in(&findings.level.project, name))
    {
        return;
    }
    let pages = (0..zone.pages().len()).filter(|page| zone.pages()[*page].content.types.iter().any(is_named_light));
    let mut counts = HashMap::default();
    let mut first_too_many = Vec::new();
    for lamp in pages.flat_map(|page| zone.objects_of_page(page)).filter(|object| is_named_light(object.type_name())) {
        let cube = (lamp.transform().pos / CUBE_SIDE).round().as_i64vec3();
        let count = counts.entry(cube).or_insert(0);
        *count += 1;
        if *count == MOST_TOGETHER + 1 {
            first_too_many.push((lamp, cube));
        }
    }
    for (lamp, cube) in first_too_many {
        let count = grouped(counts[&cube]);
        let message = format!("{count} lamps stand on this spot. They are slow to draw, and some may be left out");
        findings.warn_of_object(CODE, &lamp, Some(POS), message);
    }
}
