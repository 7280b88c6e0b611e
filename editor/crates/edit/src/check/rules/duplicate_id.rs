//! Two objects with one id, as copying text by hand leaves them. References mean the first.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::UID;
use engine_map::{EditError, Object, ObjectId, Uid};

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Related;
use crate::commands::place_in_file;
use crate::commands::relations::references::redirected;
use crate::commands::{Command, Edit, Planner};

pub const RULE: Rule =
    Rule { codes: &[Code::error("duplicate-id", "Ids that are used twice")], checks: &[Check::Related(check)], fixes };

fn check(Related { object, relation, .. }: &Related<'_>, findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    if let Some(uid) = &relation.uid
        && map.relations().holders.count(uid) > 1
        && let Some(first) = map.holder(uid).filter(|first| first.id() != object.id())
    {
        let message = format!("this {} has the id {uid}, as an earlier {} does", object.type_name(), first.type_name());
        findings.error_in_object("duplicate-id", object, Some(UID), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let uid = problem.anchor.object(&level.map)?.uid()?.clone();
    Some(vec![Fix::new("Give it an id of its own", Command::new(SeparateIds(uid))).safe_if(true)])
}

/// Gives each later holder of an id another, along with the objects that seem to have been copied with it.
#[derive(Clone, Debug, PartialEq)]
struct SeparateIds(Uid);

impl Edit for SeparateIds {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let relations = map.relations();
        let uid = &self.0;
        let holders = map.objects(relations.holders.get(uid));
        let users = map.objects(relations.members.get(uid).chain(relations.referrers.get(uid)));
        let new_ids: Vec<_> = holders.iter().map(|_| planner.ids.fresh()).collect();
        let mut owners: Vec<(ObjectId, usize)> = holders.iter().map(Object::id).zip(0..).collect();
        let places: Vec<_> = holders.iter().map(|holder| place_in_file(map, holder)).collect();
        // A group is written either before its members or after them, and a copy keeps that order.
        let comes_after =
            users.first().zip(places.first()).is_some_and(|(user, first)| place_in_file(map, user) < *first);
        for user in users.iter().filter(|user| user.uid() != Some(uid)) {
            let holders_before = places.partition_point(|place| *place < place_in_file(map, user));
            let owner = if comes_after { holders_before } else { holders_before.saturating_sub(1) };
            owners.push((user.id(), owner.min(holders.len().saturating_sub(1))));
        }
        planner.follows_prefabs = true;
        let later = owners.into_iter().filter(|(_, owner)| *owner > 0);
        planner.draft.change(
            later.filter_map(|(id, owner)| Some((id, redirected(&map.object(id)?, uid, Some(&new_ids[owner]))))),
        )?;
        Ok(format!("Tell apart the objects with the id {uid}"))
    }
}
