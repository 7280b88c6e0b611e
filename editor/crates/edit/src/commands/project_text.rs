//! Changes the types in `project.toml`, leaving its comments, spelling, line ends and encoding as they are.

use engine_base::encoding::Codec;
use engine_base::lines;
use engine_level::prelude::*;
use engine_map::project::{
    Collision, EntryEdit, FILE_NAME, ObjectType, Project, PropertyKind, PropertySpec, PropertyValue,
};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::DecimalMark;
use engine_map::syntax::splice;
use engine_map::{EditError, MeshKind, Name};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::retyped;

const TYPES: &str = "types";
const PROPERTIES: &str = "properties";

/// A table's keys in the order that new ones are written. `None` is a key that is left out.
type Keys = Vec<(&'static str, Option<Value>)>;

pub struct ProjectText<'a> {
    project: &'a Project,
    codec: Codec,
    text: String,
    document: DocumentMut,
}

impl<'a> ProjectText<'a> {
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
        for gone in old.iter().flat_map(|old| &old.properties).filter(|it| new.property(&it.name).is_none()) {
            remove_named(list_in(entry, PROPERTIES), &gone.name);
        }
        for (index, property) in new.properties.iter().enumerate() {
            // A second property that lays claim to one entry gets its own, so that reading it back finds the clash.
            let is_own = |was: &&PropertySpec| {
                property.answers_to(&was.name) && !new.properties[..index].iter().any(|it| it.answers_to(&was.name))
            };
            let was = old.and_then(|old| old.properties.iter().find(is_own));
            if let Some(entry) = entry_named(list_in(entry, PROPERTIES), was.map(|was| was.name.as_str()), index) {
                write_keys(entry, was.map(property_keys), property_keys(property));
            }
        }
    }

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
        Ok((bytes != self.project.source).then_some(bytes))
    }
}

/// The text of `project.toml` in the encoding that it had, or else in TOML's own, which holds anything.
pub fn project_bytes(codec: &Codec, text: String) -> Vec<u8> {
    match codec.first_unwritable(&text) {
        None => [codec.bom(), &codec.encode(&text)].concat(),
        Some(_) => text.into_bytes(),
    }
}

/// A type with some keys of its entry replaced, or removed by `None`.
pub fn with_keys(
    old: &ObjectType,
    keys: impl IntoIterator<Item = (String, Option<Value>)>,
) -> Result<ObjectType, String> {
    let (mut entry, mut properties) = (Table::new(), Some(old.properties.clone()));
    write_keys(&mut entry, None, type_keys(old));
    for (key, value) in keys {
        properties.take_if(|_| key == PROPERTIES);
        entry[&key] = value.map_or(Item::None, Item::Value);
    }
    let mut read = Project::parse(&format!("[[{TYPES}]]\n{entry}"));
    match read.types.pop().filter(|_| read.mistakes.is_empty()) {
        Some(mut new) => {
            new.properties = properties.unwrap_or(new.properties);
            Ok(new)
        }
        None => Err(read.mistakes.into_iter().next().map(|mistake| mistake.message).unwrap_or_default()),
    }
}

fn type_keys(it: &ObjectType) -> Keys {
    let text = |text: &Option<String>| text.as_deref().map(Value::from);
    vec![
        ("name", Some(it.declaration.name.as_str().into())),
        ("former_names", (!it.former_names.is_empty()).then(|| it.former_names.iter().map(Name::as_str).collect())),
        ("code", it.code.map(|code| i64::from(code).into())),
        ("model", Some(it.declaration.path.as_str()).filter(|path| !path.is_empty()).map(Value::from)),
        ("former_models", (!it.former_models.is_empty()).then(|| it.former_models.iter().collect())),
        ("category", text(&it.category)),
        ("animated", (it.declaration.kind == MeshKind::Animated).then(|| true.into())),
        ("collision", (it.collision != Collision::default()).then(|| it.collision.word().into())),
        ("behaviour", text(&it.behaviour)),
        ("scale", it.scale.map(number)),
        ("clip", text(&it.clip)),
        ("ticks_per_second", it.ticks_per_second.map(|rate| number(rate.into()))),
        ("waive", (!it.waive.is_empty()).then(|| it.waive.iter().collect())),
    ]
}

fn property_keys(it: &PropertySpec) -> Keys {
    let (min, max, choices) = match &it.kind {
        PropertyKind::Number { min, max } => (*min, *max, None),
        PropertyKind::Choice(choices) => (None, None, Some(choices.iter().collect())),
        _ => (None, None, None),
    };
    let default = match &it.default {
        PropertyValue::Number(value) => number(*value),
        PropertyValue::Flag(flag) => (*flag).into(),
        other => other.written(DecimalMark::Point).into(),
    };
    vec![
        ("name", Some(it.name.as_str().into())),
        ("former_names", (!it.former_names.is_empty()).then(|| it.former_names.iter().collect())),
        ("kind", Some(it.kind.word().into())),
        ("min", min.map(number)),
        ("max", max.map(number)),
        ("choices", choices),
        ("default", Some(default)),
    ]
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn write_keys(table: &mut dyn TableLike, old: Option<Keys>, new: Keys) {
    let spelt = |value: &Option<Value>| value.as_ref().map(Value::to_string);
    for (index, (key, value)) in new.into_iter().enumerate() {
        match (table.get_mut(key).and_then(Item::as_value_mut), value) {
            (_, value) if old.as_ref().is_some_and(|old| spelt(&old[index].1) == spelt(&value)) => {}
            (Some(present), Some(mut value)) => {
                *value.decor_mut() = present.decor().clone();
                *present = value;
            }
            (None, Some(value)) => drop(table.insert(key, Item::Value(value))),
            (_, None) => drop(table.remove(key)),
        }
    }
}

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

/// Looks at `likely` first, which is only wrong where the reader left an entry out.
fn place_of(list: &Item, name: &str, likely: usize) -> Option<usize> {
    let is_named = |place: &usize| {
        list.get(*place).and_then(|entry| entry.get("name")?.as_str()).is_some_and(|own| same_word(own, name))
    };
    std::iter::once(likely).chain(0..length(list)).find(is_named)
}

/// A table of a list, whether it stands under double brackets or in braces. It is a new one at the end, if there is no
/// name or none has it.
fn entry_named<'t>(list: &'t mut Item, name: Option<&str>, likely: usize) -> Option<&'t mut dyn TableLike> {
    let place = name.and_then(|name| place_of(list, name, likely)).unwrap_or_else(|| {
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
    match (place_of(list, name, 0), list) {
        (Some(place), Item::ArrayOfTables(tables)) => drop(tables.remove(place)),
        (Some(place), Item::Value(Value::Array(values))) => drop(values.remove(place)),
        _ => {}
    }
}

/// A whole line that is a comment, or the one that ends a line.
fn comment_of(line: &str) -> Option<String> {
    let starts_comment = |(at, _): &(usize, &str)| line[..*at].parse::<DocumentMut>().is_ok();
    let (at, _) = line.match_indices('#').find(starts_comment)?;
    Some(if line[..at].trim().is_empty() { line } else { &line[at..] }.to_owned())
}
