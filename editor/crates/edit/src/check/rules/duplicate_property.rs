//! A property that one object has twice. The last counts.

use std::collections::HashMap;

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;
use engine_map::syntax::splice::Splice;

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Anchor, Fix, Problem};
use crate::commands::Command;

pub const RULE: Rule =
    Rule { codes: &[("duplicate-property", "Properties given twice")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let rows = &zone.pages()[page].content.may_repeat;
    for (_, object) in zone
        .objects_of_page(page)
        .enumerate()
        .filter(|(row, object)| rows.binary_search(row).is_ok() && !object.is_damaged())
    {
        let (scanned, mut counts) = (object.scan(), HashMap::new());
        for name in scanned.properties.iter().map(|property| &scanned.text[property.name.clone()]) {
            if *counts.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) == 2 {
                let message =
                    format!("this {} has {name} more than once, and only the last counts", object.type_name());
                findings.warn_of_object("duplicate-property", &object, Some(name), message);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (Anchor::Object(_, Some(name)), object) = (&problem.anchor, problem.anchor.object(&level.map)?) else {
        return None;
    };
    let (scanned, offset) = (object.scan(), level.map.page_offset(&object.spot(None)));
    let earlier = scanned.properties.iter().filter(|property| property.is_named(scanned.text, name)).rev().skip(1);
    let is_repeat = earlier.clone().all(|it| Some(it.strings(scanned.text)) == object.property(name));
    let splices = earlier
        .map(|it| Splice::remove(scanned.text, &it.span).span)
        .map(|it| Splice { span: it.start + offset..it.end + offset, text: String::new() });
    Some(vec![
        Fix::new("Keep only the last", Command::Text(problem.zone, splices.collect()))
            .safe_if(is_repeat && !object.text().contains("//")),
    ])
}
