//! Reads the typed properties of one type.

use toml::de::DeTable;

use super::table::{A_WORD, Entry, TableReader, non_empty_list, number, scalar_or_list, still_in_use};
use crate::project::keys;
use crate::project::property::{PropertyKind, PropertyKindExt, PropertySpec, PropertySpecExt};
use crate::syntax::name::same_word;
use crate::syntax::properties::{CLIP, LIM_TEX, NEIGHBORS, TRANSFORM, WAIVE, terrain_value_count};
use crate::syntax::scanner::is_name;

/// The properties in a type's table. No two of them answer to one name.
pub fn read(reader: &mut TableReader<'_>, table: &DeTable<'_>, is_terrain: bool) -> Vec<PropertySpec> {
    let mut properties = Vec::new();
    let mut tables = Vec::new();
    for entry in reader.entries(table, "properties") {
        if let Some(property) = read_property(reader, entry, &properties) {
            properties.push(property);
            tables.push(entry.table);
        }
    }
    // Former names can only be judged once all the present ones are known.
    for (index, table) in tables.into_iter().enumerate() {
        for former in std::mem::take(&mut properties[index].former_names) {
            match objection_to(&former, &properties, index, is_terrain) {
                Some(message) => reader.report_key(table, "former_names", message),
                None => properties[index].former_names.push(former),
            }
        }
    }
    properties
}

/// Why a name cannot be a former name of the property at `index`, if it cannot.
fn objection_to(former: &str, properties: &[PropertySpec], index: usize, is_terrain: bool) -> Option<String> {
    let own = properties[index].name.as_str();
    if let Some(fixed) = [own, former].into_iter().find(|name| has_fixed_meaning(name, is_terrain)) {
        return Some(format!("`{former}` cannot become `{own}`, because {fixed} has a fixed meaning"));
    }
    if properties.iter().any(|other| same_word(&other.name, former)) {
        return Some(still_in_use("property", former, own));
    }
    let other = properties[..index].iter().find(|other| other.answers_to(former))?;
    Some(format!("`{former}` is a former name of both `{}` and `{own}`", other.name))
}

/// Whether the engine reads a property by this name, so that it would stop working under another.
fn has_fixed_meaning(name: &str, is_terrain: bool) -> bool {
    TRANSFORM.iter().chain(&[CLIP, WAIVE, NEIGHBORS, LIM_TEX]).any(|fixed| same_word(fixed, name))
        || (is_terrain && terrain_value_count(name).is_some())
}

fn read_property(reader: &mut TableReader<'_>, entry: Entry<'_, '_>, earlier: &[PropertySpec]) -> Option<PropertySpec> {
    let table = entry.table;
    reader.report_unknown_keys(table, &keys::of_property());
    reader.require(entry, "property", &["name", "kind"]);
    let name = reader.get(table, "name", &format!("{A_WORD}, other than Pos, Rotate and Scale"), |value| {
        value.as_str().filter(|name| is_name(name) && !TRANSFORM.iter().any(|own| same_word(own, name)))
    });
    let kind = read_kind(reader, entry);
    let mut spec = PropertySpec::new(name?.to_owned(), kind?);
    if earlier.iter().any(|other| same_word(&other.name, &spec.name)) {
        reader.report(entry.at, format!("the property `{}` is listed twice", spec.name));
        return None;
    }
    spec.former_names = reader.former_names(table, &spec.name, is_name);
    if spec.kind == PropertyKind::Object && table.contains_key("default") {
        reader.report_key(table, "default", "an object has no default, since ids belong to one map".to_owned());
        return Some(spec);
    }
    let expected = spec.kind.description();
    if let Some(default) = reader.get(table, "default", &expected, |value| spec.read(&scalar_or_list(value)?).ok()) {
        spec.default = default;
    }
    Some(spec)
}

fn read_kind(reader: &mut TableReader<'_>, entry: Entry<'_, '_>) -> Option<PropertyKind> {
    let table = entry.table;
    let kind =
        reader.get(table, "kind", "\"number\", \"text\", \"flag\", \"choice\", \"colour\" or \"object\"", |value| {
            let word = value.as_str()?.to_lowercase().replace("color", "colour");
            PropertyKind::ALL.into_iter().find(|kind| kind.word() == word)
        })?;
    match kind {
        PropertyKind::Number { .. } => {
            let min = reader.get(table, "min", "a number", number);
            let max = reader.get(table, "max", "a number, and no less than `min`", |value| {
                number(value).filter(|max| min.is_none_or(|min| *max >= min))
            });
            Some(PropertyKind::Number { min, max })
        }
        PropertyKind::Choice(_) => {
            reader.require(entry, "property", &["choices"]);
            let expected = "a list that is not empty, such as [\"oak\", \"iron\"]";
            reader.get(table, "choices", expected, non_empty_list).map(PropertyKind::Choice)
        }
        PropertyKind::Text | PropertyKind::Flag | PropertyKind::Colour | PropertyKind::Object => Some(kind),
    }
}
