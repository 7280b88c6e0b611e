//! Reads the list of object types, and keeps their names and codes unique.

use foldhash::{HashMap, HashSet};
use toml::de::{DeTable, DeValue};

use super::table::{A_WORD, Entry, TableReader, number, scalar, scalar_list, scalar_or_list, still_in_use};
use super::{model_settings, properties, type_look};
use crate::project::keys::{self, Key};
use crate::project::object_type::{Collision, CollisionExt, ObjectType, TERRAIN_TYPE};
use crate::project::settings::Project;
use crate::syntax::content::{Declaration, MeshKind};
use crate::syntax::name::same_word;
use crate::syntax::reader::is_type_name;
use crate::syntax::scanner::is_signal_name;
use crate::syntax::type_name::{Name, NameExt};

const A_CODE: &str = "a whole number of more than 0";

/// Reads `next_code` and `types` from the file's top table into a project.
pub fn read(reader: &mut TableReader<'_>, table: &DeTable<'_>, project: &mut Project) {
    project.next_code = reader.get(table, "next_code", A_CODE, code).unwrap_or_default();
    let entries = reader.entries(table, "types");
    let names = entries.iter().filter_map(|entry| entry.table.get("name")?.get_ref().as_str());
    let current_names = names.map(Name::new).collect();
    let mut types = TypeReader { reader, project, keys: keys::of_type(), current_names, codes: HashMap::default() };
    for entry in entries {
        types.read_type(entry);
    }
}

struct TypeReader<'r, 'a> {
    reader: &'r mut TableReader<'a>,
    project: &'r mut Project,
    keys: Vec<Key>,
    /// The present name of every type, including those that are yet to be read.
    current_names: HashSet<Name>,
    /// The type that has each code so far.
    codes: HashMap<u32, Name>,
}

impl TypeReader<'_, '_> {
    /// Adds a type to the project, unless it lacks a name or a model, or is there already.
    fn read_type(&mut self, entry: Entry<'_, '_>) {
        let table = entry.table;
        let reader = &mut *self.reader;
        reader.report_unknown_keys(table, &self.keys);
        let name = reader.get(table, "name", A_WORD, type_name);
        let path = reader.string(table, "model");
        let category = reader.string(table, "category");
        let behaviour = reader.string(table, "behaviour");
        let events = reader.get(table, "events", "a list of plain words, such as [\"rung\"]", signal_names);
        let actions = reader.get(table, "actions", "a list of plain words, such as [\"ring\"]", signal_names);
        let clip = reader.string(table, "clip");
        let scale = reader.get(table, "scale", "a number of more than 0", positive_number);
        let ticks_per_second = reader.get(table, "ticks_per_second", "a number of more than 0", positive_number);
        let is_animated = reader.flag(table, "animated") == Some(true);
        let collision = reader.get(table, "collision", "\"mesh\", \"box\" or \"none\"", collision);
        let waive = reader.get(table, "waive", "a list of codes, such as [\"floating\"]", scalar_or_list);
        let former_models = reader.get(table, "former_models", "a list of paths in quotes", scalar_list);
        let tags = reader.get(table, "tags", "a list of words in quotes", scalar_or_list);
        let model_settings = model_settings::read(reader, table);
        let look = type_look::read(reader, table);
        let is_player = self.read_player(table);
        let code = self.read_code(table, name.as_ref());
        let is_terrain = name.as_ref().is_some_and(Name::names_a_terrain);
        let properties = properties::read(self.reader, table, is_terrain);
        if !is_terrain {
            self.reader.require(entry, "type", &["name", "model"]);
        }

        let Some(name) = name else { return };
        let path = match path {
            Some(path) => path,
            None if is_terrain => String::new(),
            None => return,
        };
        if self.project.object_type(&name).is_some() {
            self.reader.report(entry.at, format!("the type `{name}` is listed twice"));
            return;
        }
        let kind = if is_animated { MeshKind::Animated } else { MeshKind::Static };
        if let Some(code) = code {
            self.codes.insert(code, name.clone());
        }
        let former_names = self.read_former_names(table, &name);
        let listed = self.project.types.push_mut(ObjectType {
            declaration: Declaration { kind, name, path },
            former_names,
            former_models: former_models.unwrap_or_default(),
            code,
            category,
            tags: tags.unwrap_or_default(),
            is_player,
            model_settings,
            look,
            collision: collision.unwrap_or_default(),
            behaviour,
            scale,
            clip,
            ticks_per_second: ticks_per_second.map(|rate| rate as f32),
            waive: waive.unwrap_or_default(),
            properties,
            events: events.unwrap_or_default(),
            actions: actions.unwrap_or_default(),
        });
        self.project.index.push(listed);
    }

    /// Whether a type is the player, which only the first to say so can be.
    fn read_player(&mut self, table: &DeTable<'_>) -> bool {
        if self.reader.flag(table, "player") != Some(true) {
            return false;
        }
        let Some(other) = self.project.types.iter().find(|other| other.is_player) else { return true };
        self.reader.report_key(table, "player", format!("`{}` is the player already", other.declaration.name));
        false
    }

    /// A type's former names, without any that another type answers to, so that no name means two types.
    fn read_former_names(&mut self, table: &DeTable<'_>, own: &Name) -> Vec<Name> {
        let mut names = Vec::new();
        for written in self.reader.former_names(table, own.as_str(), is_type_name) {
            let former = Name::new(&written);
            match self.objection_to(&former, own) {
                Some(message) => self.reader.report_key(table, "former_names", message),
                None => names.push(former),
            }
        }
        names
    }

    /// Why a name cannot be a former name of the type `own`, if it cannot.
    fn objection_to(&self, former: &Name, own: &Name) -> Option<String> {
        if former.names_a_terrain() || own.names_a_terrain() {
            Some("a terrain's type cannot be renamed".to_owned())
        } else if let Some(other) = self.project.object_type(former)
            && other.declaration.name != *former
        {
            Some(format!("`{former}` is a former name of both `{}` and `{own}`", other.declaration.name))
        } else if self.current_names.contains(former) {
            Some(still_in_use("type", former.as_str(), own.as_str()))
        } else {
            None
        }
    }

    /// A type's code, if it is free to have it. Even one that is refused is never given out again.
    fn read_code(&mut self, table: &DeTable<'_>, name: Option<&Name>) -> Option<u32> {
        let (terrain, terrain_code) = TERRAIN_TYPE;
        let is_terrain = name.is_some_and(|name| name.folded() == terrain);
        let fixed = if is_terrain { Some(terrain_code) } else { None };
        let Some(code) = self.reader.get(table, "code", A_CODE, code) else { return fixed };
        self.project.next_code = self.project.next_code.max(code.saturating_add(1));
        let message = if is_terrain != (code == terrain_code) {
            format!("`{terrain}`, and no other type, has code 1")
        } else if let Some(other) = self.codes.get(&code) {
            format!("code {code} belongs to `{other}` already")
        } else {
            return Some(code);
        };
        self.reader.report_key(table, "code", message);
        fixed
    }
}

fn type_name(value: &DeValue<'_>) -> Option<Name> {
    value.as_str().filter(|name| is_type_name(name)).map(Name::new)
}

fn signal_names(value: &DeValue<'_>) -> Option<Vec<String>> {
    scalar_or_list(value).filter(|names| names.iter().all(|name| is_signal_name(name)))
}

/// A number that is still above 0, and finite, as an `f32`.
fn positive_number(value: &DeValue<'_>) -> Option<f64> {
    number(value).filter(|number| (*number as f32).is_normal() && *number > 0.0)
}

fn collision(value: &DeValue<'_>) -> Option<Collision> {
    let word = value.as_str()?;
    Collision::ALL.into_iter().find(|known| same_word(word, known.word()))
}

fn code(value: &DeValue<'_>) -> Option<u32> {
    scalar(value)?.parse().ok().filter(|code| *code > 0)
}
