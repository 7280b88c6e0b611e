//! So many lamps on one spot that some of them cannot be drawn.

use engine_level::prelude::*;
use engine_map::Name;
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
    let level = findings.level;
    let is_lamp = |name: &Name| is_named_light(name) && level.map.is_built_in(&level.project, name);
    if !zone.object_types().iter().any(is_lamp) {
        return;
    }
    let mut counts = HashMap::default();
    let mut first_too_many = Vec::new();
    for lamp in zone.objects_of_types(is_named_light) {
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
