//! What of `project.toml` may be shown to others: its values, without its comments or the command that plays a map.

use std::fmt::Write;

use engine_base::encoding::Codec;
use engine_base::lines;
use toml::de::{DeTable, DeValue};

use super::keys;
use super::settings::Project;
use crate::syntax::number;

/// Stands for a value that could not be read. No setting takes it, so that the mistake is the same in the copy.
const UNREADABLE: &str = "[{}]";

/// Text that reads as the same project, but for `[play]`, which is left out whole.
pub fn shared_text(project: &Project) -> String {
    let (_, source) = Codec::decode(project.source.clone(), None);
    let source = lines::with_breaks(&source, "\n");
    let (table, _) = DeTable::parse_recoverable(&source);
    let known = keys::of_project();
    let mut text = String::new();
    for (key, value) in table.get_ref() {
        let key = &**key.get_ref();
        if key != "play" && known.iter().any(|own| own.name == key) {
            write_pair(&mut text, key, value.get_ref());
            text.push('\n');
        }
    }
    text
}

fn write_pair(text: &mut String, key: &str, value: &DeValue<'_>) {
    write_string(text, key);
    text.push('=');
    write_value(text, value);
}

fn write_value(text: &mut String, value: &DeValue<'_>) {
    match value {
        DeValue::String(string) => write_string(text, string),
        DeValue::Integer(integer) => match i64::from_str_radix(integer.as_str(), integer.radix()) {
            Ok(number) => text.push_str(&number.to_string()),
            Err(_) => text.push_str(UNREADABLE),
        },
        // A damaged file can give a number that is not valid TOML, and that would spoil the rest of the copy.
        DeValue::Float(float) if DeValue::parse(float.as_str()).is_ok_and(|read| read.get_ref().is_float()) => {
            text.push_str(float.as_str())
        }
        DeValue::Float(float) => match number::parse(float.as_str()) {
            Some(number) => text.push_str(&format!("{number:?}")),
            None => text.push_str(UNREADABLE),
        },
        DeValue::Boolean(flag) => text.push_str(&flag.to_string()),
        DeValue::Datetime(_) => text.push_str(UNREADABLE),
        DeValue::Array(items) => {
            text.push('[');
            for item in items {
                write_value(text, item.get_ref());
                text.push_str(",\n");
            }
            text.push(']');
        }
        DeValue::Table(table) => {
            text.push('{');
            // Where the line `[play]` is damaged or commented out, its command lands in the table before it.
            for (index, (key, value)) in table.iter().filter(|(key, _)| key.get_ref() != "command").enumerate() {
                if index > 0 {
                    text.push(',');
                }
                write_pair(text, key.get_ref(), value.get_ref());
            }
            text.push('}');
        }
    }
}

fn write_string(text: &mut String, string: &str) {
    text.push('"');
    for letter in string.chars() {
        if letter.is_control() || matches!(letter, '"' | '\\') {
            // Writing to a string cannot fail.
            write!(text, "\\u{:04x}", u32::from(letter)).ok();
        } else {
            text.push(letter);
        }
    }
    text.push('"');
}
