//! A property that one object has twice. The last counts.

use std::collections::HashMap;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::commands::Command;
use crate::commands::text_diff::shifted;

pub const RULE: Rule = Rule {
    codes: &[Code::warning("duplicate-property", "Properties given twice")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let suspect_rows = &page.page().content.may_repeat;
    for (row, object) in page.objects().enumerate() {
        if suspect_rows.binary_search(&row).is_err() || object.is_damaged() {
            continue;
        }
        let scanned = object.scan();
        let mut counts = HashMap::new();
        for name in scanned.properties.iter().map(|property| &scanned.text[property.name.clone()]) {
            let count = counts.entry(name.to_lowercase()).or_insert(0);
            *count += 1;
            if *count == 2 {
                let message =
                    format!("this {} has {name} more than once, and only the last counts", object.type_name());
                findings.warn_of_object("duplicate-property", &object, Some(name), message);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(name)) = &problem.anchor else { return None };
    let object = level.map.object(*id)?;
    let scanned = object.scan();
    let offset = level.map.page_offset(&object.text_span(None));
    let mut loses_nothing = !object.text().contains("//");
    let mut splices = Vec::new();
    for earlier in scanned.properties.iter().filter(|property| property.is_named(scanned.text, name)).rev().skip(1) {
        loses_nothing &= Some(earlier.strings(scanned.text)) == object.property(name);
        let span = Splice::remove(scanned.text, &earlier.span).span;
        splices.push(shifted(Splice { span, text: String::new() }, offset));
    }
    Some(vec![Fix::new("Keep only the last", Command::Text(problem.zone, splices)).safe_if(loses_nothing)])
}
