//! Changes a project's list of types in place, for an editor that writes the file later.

use super::name_index::NameIndex;
use super::object_type::ObjectType;
use super::settings::Project;

/// What an edit does to one entry of a project's list of types, apart from how `project.toml` spells that.
#[derive(Clone, Debug)]
pub struct EntryEdit {
    /// Its index in the list.
    pub place: usize,
    /// The type before the edit. `None` if it is added.
    pub old: Option<ObjectType>,
    /// The type after the edit. `None` if it is removed.
    pub new: Option<ObjectType>,
    /// The code for the next new type, before this edit.
    pub next_code: u32,
}

impl EntryEdit {
    /// The code for the next new type, after this edit.
    pub fn next_code_after(&self) -> u32 {
        match self.new.as_ref().and_then(|new| new.code) {
            Some(code) => self.next_code.max(code.saturating_add(1)),
            None => self.next_code,
        }
    }

    /// Makes the edit in a project's list, and leaves its `source` as it is.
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

/// Puts a type, or none, at an index of the list: instead of the one that is there if `replaces`, else before it.
fn splice(project: &mut Project, at: usize, replaces: bool, new: Option<ObjectType>) {
    let types = &mut project.types;
    match new {
        Some(new) if replaces && types[at].names().eq(new.names()) => types[at] = new,
        Some(new) if at == types.len() => project.index.push(types.push_mut(new)),
        new => {
            types.splice(at..at + usize::from(replaces), new);
            project.index = NameIndex::of(types);
        }
    }
}
