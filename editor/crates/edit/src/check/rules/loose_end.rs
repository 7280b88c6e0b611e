//! A teleport that leads nowhere, or a spawner that has nothing to make.

use engine_level::prelude::*;
use engine_map::Object;
use engine_runtime::stock_of;

use crate::check::findings::Findings;
use crate::check::rule::{Check, Code, Rule, no_fix};
use crate::check::scopes::PageScope;

const CODE: &str = "loose-end";

pub const RULE: Rule = Rule {
    codes: &[Code::warning(CODE, "Teleports and spawners that refer to nothing")],
    checks: &[Check::Page(check)],
    fixes: no_fix,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in page.objects().filter(|object| level.is_for_gameplay(object)) {
        let (property, consequence) = match stock_of(level, object.type_name()) {
            Some(stock) if stock.name == "teleport" => ("To", "leads nowhere"),
            None if object.type_name().folded() == "spawner" => ("Template", "makes nothing"),
            _ => continue,
        };
        if !has_value(&object, property) {
            let message = format!("this {} has no {property}, and so {consequence}", object.type_name());
            findings.warn_of_object(CODE, &object, None, message);
        }
    }
}

fn has_value(object: &Object<'_>, property: &str) -> bool {
    object.property(property).is_some_and(|values| values.iter().any(|value| !value.is_empty()))
}
