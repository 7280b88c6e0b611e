//! Changes the lists in `project.toml`, leaving its comments, spelling, line ends and encoding as they are.

use engine_base::encoding::Codec;
use engine_base::lines;
use engine_level::prelude::*;
use engine_map::project::{EntryEdit, FILE_NAME, Layer, ObjectType, Project, PropertySpec};
use engine_map::syntax::name::same_word;
use engine_map::syntax::splice;
use engine_map::{EditError, Name};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::project_keys::{Keys, PROPERTIES, TYPES, layer_keys, property_keys, type_keys, write_keys};
use crate::commands::text_diff::retyped;

/// The text of a project's file, while its types are being edited.
pub struct ProjectText<'a> {
    project: &'a Project,
    codec: Codec,
    text: String,
    document: DocumentMut,
}

/// One table of a list, as it is to be.
pub struct ListEntry {
    /// Its place in the file's list, if it is there.
    pub index: Option<usize>,
    /// The keys that it has there, or `None` to write them all.
    pub old: Option<Keys>,
    pub new: Keys,
}

impl<'a> ProjectText<'a> {
    /// Refuses a file that cannot be read, or is not valid TOML.
    pub fn open(project: &'a Project) -> Result<Self, EditError> {
        let (codec, text) = Codec::decode(project.source.clone(), None);
        let is_unreadable = project.source.is_empty() && !project.mistakes.is_empty();
        match lines::with_breaks(&text, "\n").parse() {
            Ok(document) if !is_unreadable => Ok(Self { project, codec, text, document }),
            _ => Err(EditError::new(format!("{FILE_NAME} must be repaired first: see the Problems panel, or `check`"))),
        }
    }

    pub fn edit(&mut self, entry: &EntryEdit) {
        match (&entry.old, &entry.new) {
            (old, Some(new)) => self.set(entry.place, old.as_ref(), new),
            (Some(old), None) => self.remove(old, entry.next_code),
            (None, None) => {}
        }
    }

    pub fn append(&mut self, new: &ObjectType) {
        self.set(0, None, new);
    }

    /// Writes the keys in which `new` differs from `old`, which is probably at `place` in the list.
    fn set(&mut self, place: usize, old: Option<&ObjectType>, new: &ObjectType) {
        let list = list_in(self.document.as_table_mut(), TYPES);
        let Some(entry) = entry_named(list, old.map(|old| old.declaration.name.as_str()), place) else { return };
        write_keys(entry, old.map(type_keys), type_keys(new));
        let old_properties = old.map(|old| &old.properties[..]).unwrap_or_default();
        for gone in old_properties.iter().filter(|spec| new.property(&spec.name).is_none()) {
            remove_named(list_in(entry, PROPERTIES), &gone.name);
        }
        for (index, property) in new.properties.iter().enumerate() {
            // A second property that lays claim to one entry gets its own, so that reading it back finds the clash.
            let is_own = |was: &&PropertySpec| {
                property.answers_to(&was.name)
                    && !new.properties[..index].iter().any(|earlier| earlier.answers_to(&was.name))
            };
            let was = old_properties.iter().find(is_own);
            if let Some(entry) = entry_named(list_in(entry, PROPERTIES), was.map(|was| was.name.as_str()), index) {
                write_keys(entry, was.map(property_keys), property_keys(property));
            }
        }
    }

    /// Changes the settings of a layer, lists a new one, or with no `new` takes one off the list.
    pub fn set_layer(&mut self, old: Option<&Layer>, new: Option<&Layer>) {
        let list = list_in(self.document.as_table_mut(), "layers");
        let old_name = old.map(|old| old.name.as_str());
        match (new, old_name) {
            (Some(new), _) => {
                if let Some(entry) = entry_named(list, old_name, 0) {
                    write_keys(entry, old.map(layer_keys), layer_keys(new));
                }
            }
            (None, Some(name)) => remove_named(list, name),
            (None, None) => {}
        }
    }

    /// Has the style of some name hold just these keys, or with none takes it off the list.
    pub fn set_style(&mut self, name: &Name, keys: Option<Keys>) {
        let list = list_in(self.document.as_table_mut(), "styles");
        let Some(keys) = keys else { return remove_named(list, name.as_str()) };
        if let Some(entry) = entry_named(list, Some(name.as_str()), 0) {
            let others: Vec<_> = entry
                .iter()
                .map(|(key, _)| key.to_owned())
                .filter(|key| keys.iter().all(|(own, _)| own != key))
                .collect();
            for key in others {
                entry.remove(&key);
            }
            write_keys(entry, None, keys);
        }
    }

    /// Makes a list of these entries, in this order. One that has an index keeps the text of the table that is there.
    pub fn set_list(&mut self, key: &str, entries: Vec<ListEntry>) {
        let old = self.document.get(key).cloned().and_then(|list| list.into_array_of_tables().ok()).unwrap_or_default();
        let mut positions = old.iter().map(Table::position);
        let mut tables = ArrayOfTables::new();
        for ListEntry { index, old: old_keys, new } in entries {
            let mut table = index.and_then(|index| old.get(index)).cloned().unwrap_or_default();
            table.set_position(positions.next().flatten());
            write_keys(&mut table, old_keys, new);
            tables.push(table);
        }
        if tables.is_empty() {
            self.document.remove(key);
        } else {
            self.document.insert(key, Item::ArrayOfTables(tables));
        }
    }

    /// Removes a type. If it had the highest code, the file records the next one, so that no code is used twice.
    fn remove(&mut self, old: &ObjectType, next_code: u32) {
        remove_named(list_in(self.document.as_table_mut(), TYPES), old.declaration.name.as_str());
        if old.code == Some(next_code - 1) {
            write_keys(self.document.as_table_mut(), None, vec![("next_code", Some(i64::from(next_code).into()))]);
        }
    }

    /// The file's new bytes, if they differ. Refuses what would read back as a new mistake.
    pub fn finish(self) -> Result<Option<Vec<u8>>, EditError> {
        // `toml_edit` drops carriage returns, and the comments above and beside whatever is removed.
        let new = self.document.to_string();
        let lost_comment = |line: &str| comment_of(line).filter(|comment| !new.contains(comment.trim()));
        let text = splice::apply(&self.text, retyped(&self.text, &new, lost_comment));
        let is_known = |message: &String| self.project.mistakes.iter().any(|known| known.message == *message);
        if let Some(mistake) = Project::parse(&text).mistakes.into_iter().find(|mistake| !is_known(&mistake.message)) {
            return Err(EditError::new(mistake.message));
        }
        let bytes = project_bytes(&self.codec, text);
        Ok(if bytes == self.project.source { None } else { Some(bytes) })
    }
}

/// The text of `project.toml` in the encoding that it had, or else in TOML's own, which holds anything.
pub fn project_bytes(codec: &Codec, text: String) -> Vec<u8> {
    match codec.first_unwritable(&text) {
        None => [codec.bom(), &codec.encode(&text)].concat(),
        Some(_) => text.into_bytes(),
    }
}

/// The list under a key of a table, which is made if it is not there.
fn list_in<'t>(table: &'t mut dyn TableLike, key: &str) -> &'t mut Item {
    if !table.contains_key(key) {
        // Unlike `or_insert`, this turns it into what a table in braces can hold.
        table.insert(key, Item::ArrayOfTables(ArrayOfTables::new()));
    }
    table.entry(key).or_insert(Item::None)
}

fn length(list: &Item) -> usize {
    list.as_array_of_tables().map(ArrayOfTables::len).or_else(|| Some(list.as_array()?.len())).unwrap_or(0)
}

/// Finds the entry with a name. It looks at `likely` first, which is only wrong where the reader left an entry out.
fn index_of(list: &Item, name: &str, likely: usize) -> Option<usize> {
    let is_named = |place: &usize| {
        list.get(*place).and_then(|entry| entry.get("name")?.as_str()).is_some_and(|own| same_word(own, name))
    };
    std::iter::once(likely).chain(0..length(list)).find(is_named)
}

/// A table of a list, whether it stands under double brackets or in braces. It is a new one at the end, if there is no
/// name or none has it.
fn entry_named<'t>(list: &'t mut Item, name: Option<&str>, likely: usize) -> Option<&'t mut dyn TableLike> {
    let place = name.and_then(|name| index_of(list, name, likely)).unwrap_or_else(|| {
        match list {
            Item::ArrayOfTables(tables) => tables.push(Table::new()),
            Item::Value(Value::Array(values)) => values.push(toml_edit::InlineTable::new()),
            _ => *list = Item::ArrayOfTables([Table::new()].into_iter().collect()),
        }
        length(list) - 1
    });
    list.get_mut(place)?.as_table_like_mut()
}

fn remove_named(list: &mut Item, name: &str) {
    match (index_of(list, name, 0), list) {
        (Some(place), Item::ArrayOfTables(tables)) => _ = tables.remove(place),
        (Some(place), Item::Value(Value::Array(values))) => _ = values.remove(place),
        _ => {}
    }
}

/// A whole line that is a comment, or the one that ends a line.
fn comment_of(line: &str) -> Option<String> {
    let starts_comment = |(at, _): &(usize, &str)| line[..*at].parse::<DocumentMut>().is_ok();
    let (at, _) = line.match_indices('#').find(starts_comment)?;
    Some(if line[..at].trim().is_empty() { line } else { &line[at..] }.to_owned())
}
