//! Handing out ids that nothing in a map has.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Map, Uid};
use foldhash::HashSet;

/// Gives the new ids of one edit.
pub struct IdSource<'a> {
    level: &'a Level,
    given: HashSet<Uid>,
    tries: u64,
}

impl<'a> IdSource<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, given: HashSet::default(), tries: 0 }
    }

    /// An id that is not in use. It follows from the level's salt, so every preview of an edit gets the same.
    pub fn fresh(&mut self) -> Uid {
        let edit = self.level.map.objects_ever().to_string();
        loop {
            self.tries += 1;
            let uid = Uid::derived(&[self.level.id_salt.as_str(), &edit, &self.tries.to_string()]);
            if is_unused(&self.level.map, &uid) && self.given.insert(uid.clone()) {
                return uid;
            }
        }
    }

    /// The id that was asked for, or else a fresh one. One that an object has already is refused.
    pub fn wanted_or_fresh(&mut self, wanted: Option<&Uid>) -> Result<Uid, EditError> {
        let Some(uid) = wanted else { return Ok(self.fresh()) };
        match self.level.map.holder(uid) {
            Some(holder) => {
                let zone = holder.zone().title();
                Err(EditError::new(format!("the id {uid} is taken, by a {} in {zone}", holder.type_name())))
            }
            None => {
                self.given.insert(uid.clone());
                Ok(uid.clone())
            }
        }
    }
}

/// Whether no object has an id or refers to it. Taking one that is only referred to would give a dead reference a
/// meaning that nobody intended.
fn is_unused(map: &Map, uid: &Uid) -> bool {
    let relations = map.relations();
    !relations.holders.contains(uid) && !relations.members.contains(uid) && !relations.referrers.contains(uid)
}

/// This id if it is not in use, or else the first unused one that follows from it.
pub fn unused_like(map: &Map, mut uid: Uid) -> Uid {
    while !is_unused(map, &uid) {
        uid = uid.joined(&uid);
    }
    uid
}
