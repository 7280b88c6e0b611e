//! Finds a type by the name that it has, or by one that it had.
//!
//! Renaming a type leaves its old name in `former_names`, because other maps, prefabs, branches and games may still
//! use it. No two types answer to one name, so an old name is never ambiguous.

use easy_ext::ext;

use super::{ObjectType, Project};
use crate::syntax::name::Name;

impl Project {
    /// A type by its name, or by one of its [former names](ObjectType::former_names).
    pub fn object_type(&self, name: &Name) -> Option<&ObjectType> {
        self.place_of(name).map(|place| &self.types[place])
    }

    /// The name that a type has now. A name that is no type's former name is given back as it is.
    pub fn current_name<'a>(&'a self, name: &'a Name) -> &'a Name {
        self.renamed(name).map_or(name, |listed| &listed.declaration.name)
    }
}

#[ext(ProjectNamesExt)]
pub impl Project {
    /// The type that has this among its former names.
    fn renamed(&self, name: &Name) -> Option<&ObjectType> {
        self.object_type(name).filter(|listed| listed.declaration.name != *name)
    }

    /// What a type of an earlier state of the project is called in this one, whether it was renamed or that was undone.
    fn name_since<'a>(&'a self, earlier: &Self, name: &'a Name) -> &'a Name {
        let by_other_name = || earlier.object_type(name)?.names().find_map(|other| self.object_type(other));
        self.object_type(name).or_else(by_other_name).map_or(name, |listed| &listed.declaration.name)
    }

    /// Every name that means the same type as this one, which comes first.
    fn synonyms<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Name> {
        let others = self.object_type(name).into_iter().flat_map(ObjectType::names);
        std::iter::once(name).chain(others.filter(move |other| *other != name))
    }

    /// The same settings with other types.
    fn with_types(&self, types: Vec<ObjectType>) -> Self {
        let mut index = NameIndex::default();
        types.iter().for_each(|listed| index.push(listed));
        Self { types, index, ..self.clone() }
    }

    /// The place in `types` of the type that answers to a name.
    fn place_of(&self, name: &Name) -> Option<usize> {
        let answers = |listed: &ObjectType| listed.answers_to(name);
        match self.index.places.get(name) {
            Some(&place) if self.types.get(place).is_some_and(answers) => Some(place),
            None if self.index.count == self.types.len() => None,
            // The list is public, so a game may have changed it since it was indexed.
            _ => self.types.iter().position(answers),
        }
    }
}

impl ObjectType {
    /// Its name, and then its former names from the newest to the oldest.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.declaration.name).chain(self.former_names.iter().rev())
    }
}

#[ext(ObjectTypeNamesExt)]
pub impl ObjectType {
    /// Whether this is its name or one of its former names.
    fn answers_to(&self, name: &Name) -> bool {
        self.names().any(|own| own == name)
    }
}

/// The place of each type in the project's list, by all its names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct NameIndex {
    places: foldhash::HashMap<Name, usize>,
    count: usize,
}

impl NameIndex {
    /// Takes in a type that has been added to the end of the list.
    pub fn push(&mut self, listed: &ObjectType) {
        self.places.extend(listed.names().map(|name| (name.clone(), self.count)));
        self.count += 1;
    }
}
