//! Finds a type by the name that it has, or by one that it had.
//!
//! Renaming a type leaves its old name in `former_names`, because other maps, prefabs, branches and games may still
//! use it. No two types answer to one name, so an old name is never ambiguous.

use super::object_type::{ObjectType, ObjectTypeExt};
use crate::syntax::type_name::Name;

/// The index of each type in the project's list, by all its names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct NameIndex {
    indices: foldhash::HashMap<Name, usize>,
    type_count: usize,
}

impl NameIndex {
    pub fn of(types: &[ObjectType]) -> Self {
        let mut index = Self::default();
        for listed in types {
            index.push(listed);
        }
        index
    }

    /// Takes in a type that has been added to the end of the list.
    pub fn push(&mut self, listed: &ObjectType) {
        self.indices.extend(listed.names().map(|name| (name.clone(), self.type_count)));
        self.type_count += 1;
    }

    /// The index in `types` of the type that answers to a name.
    pub fn find(&self, types: &[ObjectType], name: &Name) -> Option<usize> {
        let answers = |listed: &ObjectType| listed.answers_to(name);
        match self.indices.get(name) {
            Some(&index) if types.get(index).is_some_and(answers) => Some(index),
            None if self.type_count == types.len() => None,
            // The list is public, so a game may have changed it since it was indexed.
            _ => types.iter().position(answers),
        }
    }
}
