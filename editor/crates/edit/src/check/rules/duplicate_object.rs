//! Two objects of one type with one transform, in one zone.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Object;
use foldhash::HashMap;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Duplicates;
use crate::commands::Command;

pub const RULE: Rule = Rule {
    codes: &[Code::warning("duplicate-object", "Objects placed twice")],
    checks: &[Check::Duplicates(check)],
    fixes,
};

fn check(duplicates: &Duplicates<'_>, findings: &mut Findings<'_>) {
    let mut first_index_by_hash = HashMap::default();
    let mut first_id_by_values = HashMap::default();
    for &(index, hash) in &duplicates.objects {
        let Some(object) = duplicates.zone.object(index) else { continue };
        // Nested groups may well share a pivot. If they are doubled, so are their members. Shapes may start at one point.
        if findings.level.is_group(&object) || findings.level.is_for_shapes(&object) {
            continue;
        }
        let values: Vec<_> = object.properties().into_iter().map(|property| (property.name, property.values)).collect();
        let first = *first_index_by_hash.entry(hash).or_insert(index);
        let first_with_same_values = *first_id_by_values.entry((hash, values)).or_insert(object.id());
        if first != index {
            let message = format!("this {} stands exactly where the one at index {first} does", object.type_name());
            let problem = findings.warn_of_object("duplicate-object", &object, None, message);
            if first_with_same_values != object.id() {
                problem.duplicate_of = Some(first_with_same_values);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map)?;
    let is_same = |other: &Object<'_>| {
        other.transform() == object.transform()
            && other.type_name() == object.type_name()
            && other.properties() == object.properties()
    };
    let original = problem.duplicate_of.and_then(|id| level.map.object(id));
    // A comment or a value of its own would be lost with it.
    let is_plain_copy = !object.text().contains("//") && original.is_some_and(|original| is_same(&original));
    Some(vec![Fix::new("Remove the double", Command::Remove(vec![object.id()])).safe_if(is_plain_copy)])
}
