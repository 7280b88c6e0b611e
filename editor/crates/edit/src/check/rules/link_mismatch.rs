//! A link to a zone that does not lie on that side. One that wraps around its row or column is fine.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use glam::Vec3Swizzles;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Fix, Problem};
use crate::commands::{Command, Survey, ZoneEdit, links_out, location_range};

pub const RULE: Rule =
    Rule { codes: &[("link-mismatch", "Links that disagree with the layout")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for link @ (zone, side, other) in world.joins() {
        let Some((own, theirs)) = world.footprint(zone).zip(world.footprint(other)) else { continue };
        // Backdrops may stand beyond the end of a row.
        let goes_on = || {
            let home = &map.zones()[location_range(map, zone.id())];
            home.iter()
                .filter(|zone| links_out(map, zone))
                .filter_map(|it| world.footprint(it))
                .any(|it| own.touches(&it, side) || theirs.touches(&it, side.opposite()))
        };
        if !own.touches(&theirs, side) && (!own.wraps_to(&theirs, side) || goes_on()) {
            let message =
                format!("the {} of {} links to {}, which does not lie there", side.name(), zone.title(), other.title());
            findings.warn_of_link("link-mismatch", link, message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (survey, side) = (Survey::new(level), problem.side?);
    let (zone, other) = (level.map.zone(problem.zone?)?, level.map.zone(problem.other?)?);
    let (own, theirs, id) = (survey.footprint(zone)?, survey.footprint(other)?, zone.id());
    let unlink = Command::Zones(ZoneEdit::Unlink(id, Some(side)));
    let relink = |label: String, side, to| {
        Fix::new(
            label.clone(),
            Command::Batch(label, vec![unlink.clone(), Command::Zones(ZoneEdit::Link { zone: id, side, to })]),
        )
    };
    let there = survey
        .touching(zone, &own, side)
        .first()
        .map(|it| relink(format!("Link to {}, which lies there", it.title()), side, it.id()));
    let real_side = Side::ALL.into_iter().find(|side| own.touches(&theirs, *side));
    let by = (theirs.middle_of(side.opposite()) - own.middle_of(side)).extend(0.0).xzy();
    let fixes = [
        there,
        real_side.map(|side| relink(format!("Link them on the {}, where they touch", side.name()), side, other.id())),
        Some(Fix::new("Remove the link", unlink.clone())),
        Some(Fix::new(format!("Move {} to fit", zone.title()), Command::Zones(ZoneEdit::Move(id, by)))),
    ];
    Some(fixes.into_iter().flatten().collect())
}
