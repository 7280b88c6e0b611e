//! Changes a project's list of types in place, for an editor that writes the file later.

use super::names::NameIndex;
use super::{ObjectType, Project};

/// What an edit does to one entry of a project's list of types, apart from how `project.toml` spells that.
#[derive(Clone, Debug)]
pub struct EntryEdit {
    /// Its place in the list.
    pub place: usize,
    /// `None` if it is added.
    pub old: Option<ObjectType>,
    /// `None` if it is removed.
    pub new: Option<ObjectType>,
    /// The code for the next new type, before this edit.
    pub next_code: u32,
}

impl EntryEdit {
    /// The code for the next new type, after this edit.
    pub fn next_code_after(&self) -> u32 {
        self.new.as_ref().and_then(|new| new.code).map_or(0, |code| code.saturating_add(1)).max(self.next_code)
    }

    /// Leaves the project's `source` as it is.
    pub fn apply(&self, project: &mut Project) {
        splice(project, self.place, self.old.is_some(), self.new.clone());
        project.next_code = self.next_code_after();
    }

    /// Takes back [`EntryEdit::apply`].
    pub fn revert(&self, project: &mut Project) {
        splice(project, self.place, self.new.is_some(), self.old.clone());
        project.next_code = self.next_code;
    }
}

/// Puts a type, or none, at a place in the list: instead of the one that is there if `replaces`, else before it.
fn splice(Project { types, index, .. }: &mut Project, place: usize, replaces: bool, new: Option<ObjectType>) {
    match new {
        Some(new) if replaces && types[place].names().eq(new.names()) => types[place] = new,
        Some(new) if place == types.len() => index.push(types.push_mut(new)),
        new => {
            types.splice(place..place + usize::from(replaces), new);
            *index = NameIndex::default();
            types.iter().for_each(|listed| index.push(listed));
        }
    }
}
