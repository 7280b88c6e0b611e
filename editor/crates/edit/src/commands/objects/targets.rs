//! Looks up and names the objects that an edit is given.

use engine_level::prelude::*;
use engine_map::{EditError, Map, Object, ObjectId};

use crate::wording::{counted, object_name};

/// The most objects that can be edited within a frame or two.
pub const FEW_OBJECTS: usize = 2000;
const GONE: &str = "the object is no longer in the map";

/// Finds each of the objects once, and refuses if one of them is gone.
pub fn existing<'a>(map: &'a Map, targets: &[ObjectId]) -> Result<Vec<Object<'a>>, EditError> {
    let mut targets = targets.to_vec();
    targets.sort_unstable();
    targets.dedup();
    let objects = map.objects(targets.iter().copied());
    if objects.len() < targets.len() {
        return Err(EditError::new(GONE));
    }
    Ok(objects)
}

/// Finds one object, and refuses if it is gone.
pub fn existing_object(map: &Map, id: ObjectId) -> Result<Object<'_>, EditError> {
    map.object(id).ok_or_else(|| EditError::new(GONE))
}

/// Leaves out the terrains, and refuses if nothing else is left. `done` ends the sentence "a terrain cannot be".
pub fn without_terrains<'a>(mut objects: Vec<Object<'a>>, done: &str) -> Result<Vec<Object<'a>>, EditError> {
    objects.retain(|object| !object.is_terrain());
    if objects.is_empty() {
        return Err(EditError::new(format!("a terrain cannot be {done}")));
    }
    Ok(objects)
}

/// Names objects in a label: by the name of a single one, or else by how many there are.
pub fn describe(map: &Map, targets: &[ObjectId]) -> String {
    if let [only] = targets
        && let Some(object) = map.object(*only)
    {
        return object_name(&object);
    }
    counted(targets.len(), "object")
}

/// The title of a job that works on so many objects, such as "Moving 3 objects".
pub fn activity(verb: &str, count: usize) -> String {
    format!("{verb} {}", counted(count, "object"))
}
