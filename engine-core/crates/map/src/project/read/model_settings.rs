//! Reads the keys of a type that say how it takes its model.

use engine_base::space::{Fit, Keyword};
use toml::de::{DeTable, DeValue};

use super::table::{TableReader, scalar_or_list};
use crate::project::{ModelSettings, PACE_CLIP_KEYS};

pub fn read(reader: &mut TableReader<'_>, table: &DeTable<'_>) -> ModelSettings {
    let fit = Fit {
        node: reader.string(table, "node"),
        up: keyword(reader, table, "up"),
        facing: keyword(reader, table, "facing"),
        origin: keyword(reader, table, "origin"),
    };
    let hidden_parts = reader.get(table, "hidden_parts", "a list of names in quotes", scalar_or_list);
    let expected = r#"a table of names and paths, such as { "bark.psd" = 'Textures\bark.png' }"#;
    let textures = reader.get(table, "textures", expected, |value: &DeValue<'_>| {
        let pairs = value.as_table()?.iter();
        pairs.map(|(name, path)| Some((name.get_ref().to_string(), path.get_ref().as_str()?.to_owned()))).collect()
    });
    ModelSettings {
        fit,
        hidden_parts: hidden_parts.unwrap_or_default(),
        textures: textures.unwrap_or_default(),
        clip_files: reader.get(table, "clip_files", "a list of paths in quotes", scalar_or_list).unwrap_or_default(),
        pace_clips: PACE_CLIP_KEYS.map(|key| reader.string(table, key)),
        source: reader.string(table, "source"),
    }
}

fn keyword<T: Keyword>(reader: &mut TableReader<'_>, table: &DeTable<'_>, key: &str) -> T {
    if !table.contains_key(key) {
        return T::default();
    }
    let words: Vec<_> = T::ALL.iter().map(|(_, word)| format!("\"{word}\"")).collect();
    let expected = format!("one of {}", words.join(", "));
    reader.get(table, key, &expected, |value| T::from_word(value.as_str()?)).unwrap_or_default()
}
