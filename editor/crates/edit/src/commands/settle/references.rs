//! Keeps references true through an edit that has removed or changed the ids that they name.

use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::UID;
use engine_map::{Draft, EditError, Map, Object, ObjectChange, Uid};
use foldhash::HashMap;

use crate::commands::relations::references::{Rewrite, of_properties, rewritten};
use crate::commands::warning::Warning;
use crate::wording::{counted, object_title, property_title};

/// How many of the references that go with an object are named.
const MOST_NAMED: usize = 3;

#[derive(Debug, thiserror::Error)]
enum ReferenceWarning {
    #[error("{} went with it: {}{}", counted(*count, "reference"), named.join(", "), if *count > named.len() { ", …" } else { "" })]
    Removed { count: usize, named: Vec<String> },
    #[error("nothing has the id {uid}, to which this {type_name} now refers")]
    Dead { uid: Uid, type_name: String },
    #[error("another object has the id {0} already")]
    Doubled(Uid),
}

/// Has references follow an id that was changed, and removes those to one that is gone.
pub fn follow_ids(draft: &mut Draft<'_>, base: &Map) -> Result<Vec<Warning>, EditError> {
    let map = draft.map().clone();
    let relations = map.relations();
    let changes = map.related_changes_since(base);
    let mut successors: HashMap<&Uid, Option<&Uid>> = HashMap::default();
    for ObjectChange { before, after } in &changes {
        if let Some(old) = before.and_then(|object| object.uid()).filter(|old| !relations.holders.contains(old)) {
            successors.insert(old, after.and_then(|object| object.uid()));
        }
    }
    let affected = successors.keys().flat_map(|uid| relations.members.get(uid).chain(relations.referrers.get(uid)));
    let mut removed = Vec::new();
    let mut rewrites = Vec::new();
    for object in map.objects(affected) {
        let properties = rewritten(&object, |property, uid| match successors.get(uid) {
            _ if same_word(property, UID) => Rewrite::Keep,
            None => Rewrite::Keep,
            Some(Some(new)) => Rewrite::Replace((*new).clone()),
            Some(None) => {
                removed.push(format!("{} of {}", property_title(&object, property), object_title(&object)));
                Rewrite::Remove
            }
        });
        rewrites.push((object.id(), of_properties(properties)));
    }
    draft.change(rewrites)?;

    let mut warnings = Vec::new();
    if !removed.is_empty() {
        let count = removed.len();
        removed.truncate(MOST_NAMED);
        warnings.push(Warning::new(ReferenceWarning::Removed { count, named: removed }));
    }
    let typed_mistake = |change: &ObjectChange<'_>| new_mistake(&map, change.before, change.after?);
    warnings.extend(changes.iter().find_map(typed_mistake).map(Warning::new));
    Ok(warnings)
}

/// What is wrong with an id that was typed into an object. It is allowed, since the other end may be typed next.
fn new_mistake(map: &Map, before: Option<Object<'_>>, after: Object<'_>) -> Option<ReferenceWarning> {
    let old = before.and_then(|object| object.relation());
    let new = after.relation().filter(|new| old != Some(new))?;
    let holders = &map.relations().holders;
    if let Some(uid) = &new.uid
        && holders.count(uid) > 1
        && old.and_then(|old| old.uid.as_ref()) != Some(uid)
    {
        return Some(ReferenceWarning::Doubled(uid.clone()));
    }
    let was_there = |uid: &Uid| old.is_some_and(|old| old.parent.as_ref() == Some(uid) || old.references.contains(uid));
    let uid = new.parent.iter().chain(&new.references).find(|uid| !holders.contains(uid) && !was_there(uid))?;
    Some(ReferenceWarning::Dead { uid: uid.clone(), type_name: after.type_name().to_string() })
}
