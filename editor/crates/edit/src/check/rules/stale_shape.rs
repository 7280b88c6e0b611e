//! Ground or objects that are not what the shapes would generate, as after a merge or an edit in another program.

use std::collections::{BTreeMap, BTreeSet};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Uid;
use engine_map::syntax::properties::LIM_TEX;

use crate::check::findings::{Findings, on_terrain};
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Shapes;
use crate::commands::Command;
use crate::commands::shapes::RemakeShapes;
use crate::shape;
use crate::wording::counted;

const CODE: &str = "stale-shape";

pub const RULE: Rule =
    Rule { codes: &[Code::warning(CODE, "Shapes that are out of date")], checks: &[Check::Shapes(check)], fixes };

fn check(shapes: &Shapes, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in shape::objects(level).filter(|object| object.uid().is_none()) {
        findings.warn_of_object(
            CODE,
            &object,
            None,
            format!("this {} has no id, and so generates nothing", object.type_name()),
        );
    }
    let Some(stale) = &shapes.stale else { return };
    let mut parts = BTreeMap::<&Uid, BTreeSet<String>>::new();
    let mut zones = stale.cleared.clone();
    for (zone, shape) in &stale.grounds {
        match shape {
            Some(uid) => parts.entry(uid).or_default().insert("the ground".to_owned()),
            None => zones.insert(*zone),
        };
    }
    for (uid, count) in &stale.objects {
        parts.entry(uid).or_default().insert(counted(*count, "object"));
    }
    for (uid, parts) in parts {
        let parts = Vec::from_iter(parts).join(" and ");
        if let Some(object) = level.map.holder(uid).filter(|object| level.is_shape(object)) {
            findings.warn_of_object(
                CODE,
                &object,
                None,
                format!("this {} is out of date: {parts} would change", object.type_name()),
            );
        } else if let Some(first) = level.map.objects(level.map.relations().generated.get(uid)).first() {
            findings.warn_of_object(CODE, first, None, format!("the shape {uid} is gone, and has left {parts} behind"));
        }
    }
    for zone in zones.into_iter().filter_map(|zone| level.map.zone(zone)) {
        let message = format!("the ground or the cleared objects of {} do not match the shapes", zone.title());
        findings.warn(CODE, zone, on_terrain(zone, LIM_TEX), message);
    }
}

fn fixes(_: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Bring the shapes up to date", Command::new(RemakeShapes)).safe_if(true)])
}
