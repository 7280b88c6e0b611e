//! A link to a zone that does not lie on that side. One that wraps around its row or column is fine.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use glam::Vec3Swizzles;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{Link, World};
use crate::commands::{Command, Survey, ZoneEdit, links_out, location_range};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("link-mismatch", "Links that disagree with the layout")],
    checks: &[Check::World(check)],
    fixes,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for link in Link::without_answers(map) {
        let Link { zone, side, other } = link;
        let Some(own) = world.footprint(zone) else { continue };
        let Some(theirs) = world.footprint(other) else { continue };
        // A link wraps around only from one end of a row to the other. Backdrops may stand beyond those ends.
        let row_goes_on = || {
            let linked = map.zones()[location_range(map, zone.id())].iter().filter(|member| links_out(map, member));
            let mut footprints = linked.filter_map(|member| world.footprint(member));
            footprints.any(|next| own.touches(&next, side) || theirs.touches(&next, side.opposite()))
        };
        if !own.touches(&theirs, side) && (!own.wraps_to(&theirs, side) || row_goes_on()) {
            let message =
                format!("the {} of {} links to {}, which does not lie there", side.name(), zone.title(), other.title());
            findings.warn_of_border("link-mismatch", link, message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let survey = Survey::new(level);
    let Link { zone, side, other } = Link::of_problem(&level.map, problem)?;
    let own = survey.footprint(zone)?;
    let theirs = survey.footprint(other)?;
    let unlink = Command::Zones(ZoneEdit::Unlink(zone.id(), Some(side)));
    let relink = |label: String, side, to| {
        let link = Command::Zones(ZoneEdit::Link { zone: zone.id(), side, to });
        Fix::new(label.clone(), Command::Batch(label, vec![unlink.clone(), link]))
    };
    let mut fixes = Vec::new();
    if let Some(there) = survey.touching(zone, &own, side).first() {
        fixes.push(relink(format!("Link to {}, which lies there", there.title()), side, there.id()));
    }
    if let Some(real_side) = Side::ALL.into_iter().find(|side| own.touches(&theirs, *side)) {
        fixes.push(relink(format!("Link them on the {}, where they touch", real_side.name()), real_side, other.id()));
    }
    fixes.push(Fix::new("Remove the link", unlink));
    let by = (theirs.middle_of(side.opposite()) - own.middle_of(side)).extend(0.0).xzy();
    fixes.push(Fix::new(format!("Move {} to fit", zone.title()), Command::Zones(ZoneEdit::Move(zone.id(), by))));
    Some(fixes)
}
