//! The files that a glTF model names.

use gltf::json::{self, Value};

use super::data::Uri;

/// The spellings of every `uri`: those of buffers and images, and any in an extension.
pub fn names_in(bytes: &[u8]) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    if let Some(root) = json_of(bytes).and_then(|text| json::deserialize::from_slice(text).ok()) {
        collect(&root, &mut names);
    }
    names
}

/// A GLB's JSON is its first chunk, which follows a header of 12 bytes, the chunk's length and its type.
fn json_of(bytes: &[u8]) -> Option<&[u8]> {
    let text = if bytes.starts_with(b"glTF") {
        let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?);
        bytes.get(20..)?.get(..length as usize)?
    } else {
        bytes
    };
    Some(&text[..=text.iter().rposition(|&byte| byte != 0)?])
}

fn collect(value: &Value, names: &mut Vec<Vec<String>>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, names)),
        Value::Object(members) => {
            let uri = members.get("uri").and_then(Value::as_str).filter(|uri| !uri.starts_with("data:"));
            if let Some(Ok(Uri::File(spellings))) = uri.map(Uri::parse) {
                names.push(spellings);
            }
            // `extras` holds an exporter's own notes, which mean nothing to any reader.
            members.iter().filter(|(key, _)| *key != "extras").for_each(|(_, member)| collect(member, names));
        }
        _ => {}
    }
}
