//! A reference to an id that nothing has, and a group that is inside itself.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::MAX_DEPTH;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{PARENT, UID};
use engine_map::wire::has_wire_name;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Related;
use crate::commands::Command;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{Rewrite, of_properties, rewritten};
use crate::wording::property_title;

pub const RULE: Rule = Rule {
    codes: &[
        Code::warning("dead-reference", "References to nothing"),
        Code::error("parent-cycle", "Groups inside themselves"),
    ],
    checks: &[Check::Related(check)],
    fixes,
};

fn check(Related { object, relation, .. }: &Related<'_>, findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    let holders = &map.relations().holders;
    if relation.parent.iter().chain(&relation.references).any(|uid| !holders.contains(uid)) {
        rewritten(object, |property, uid| {
            if !holders.contains(uid) {
                let what = property_title(object, property);
                let message = format!("{what} of this {} names {uid}, but nothing has that id", object.type_name());
                findings.warn_of_object("dead-reference", object, Some(property), message);
            }
            Rewrite::Keep
        });
    }
    if relation.uid.is_some() && map.written_parent(object).is_some() && map.parent_of(object).is_none() {
        let message = format!(
            "the {PARENT} of this {} leads back to itself, or through more than {MAX_DEPTH} groups",
            object.type_name()
        );
        findings.error_in_object("parent-cycle", object, Some(PARENT), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(property)) = &problem.anchor else { return None };
    if same_word(property, PARENT) && level.map.object(*id)?.relation()?.parent.is_some() {
        let command = Command::Set(vec![(*id, of_properties(vec![removal(PARENT)]))]);
        return Some(vec![Fix::new("Leave it in no group", command).safe_if(true)]);
    }
    let holders = &level.map.relations().holders;
    let dead = rewritten(&level.map.object(*id)?, |name, uid| {
        let is_dead = same_word(name, property) && !same_word(name, UID) && !holders.contains(uid);
        if is_dead { Rewrite::Remove } else { Rewrite::Keep }
    });
    // The value may be a game's own word, or name something that is still on another branch.
    let label = if has_wire_name(property) { "Remove the wire" } else { "Remove the reference" };
    Some(vec![Fix::new(label, Command::Set(vec![(*id, of_properties(dead))]))])
}
