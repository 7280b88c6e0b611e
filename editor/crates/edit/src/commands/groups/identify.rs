//! Gives an object an id, so that others can refer to it.

use engine_level::prelude::*;
use engine_map::syntax::relation::UID;
use engine_map::{EditError, Object, ObjectId, Uid};

use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::existing_object;
use crate::commands::refusal::require;
use crate::commands::relations::ids::unused_like;
use crate::commands::relations::references::{of_properties, single};
use crate::wording::object_name;

/// Gives an object an id, unless it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct Identify(pub ObjectId);

impl Edit for Identify {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let object = existing_object(&planner.level.map, self.0)?;
        ensure_id(planner, &object)?;
        Ok(format!("Give {} an id", object_name(&object)))
    }

    fn is_slight(&self) -> bool {
        true
    }
}

/// The id of an object of the level, which is drafted if it has none. That follows from the object alone, so two
/// branches that both refer to it agree.
pub fn ensure_id(planner: &mut Planner<'_>, object: &Object<'_>) -> Result<Uid, EditError> {
    if let Some(uid) = object.uid() {
        return Ok(uid.clone());
    }
    require(object.property(UID).is_none(), "its `Uid` holds a value that is no id, and would be lost")?;
    let place = format!("{:.3}", object.world_transform().pos);
    let uid = unused_like(planner.draft.map(), Uid::derived(&[object.type_name().folded(), &place]));
    planner.draft.change([(object.id(), of_properties(vec![single(UID, Some(&uid))]))])?;
    Ok(uid)
}
