//! The files that a glTF model names.

use gltf::json::{self, Value};

use super::document::without_padding;
use super::uri::Uri;

/// The spellings of every `uri`: those of buffers and images, and any in an extension.
pub fn names_in(bytes: &[u8]) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    if let Some(text) = json_of(bytes)
        && let Ok(root) = json::deserialize::from_slice(text)
    {
        collect(&root, &mut names);
    }
    names
}

/// A file's JSON, even if the rest of it is damaged. That of a GLB is its first chunk, which follows a header of 12
/// bytes, the chunk's length and its type.
fn json_of(bytes: &[u8]) -> Option<&[u8]> {
    let text = if bytes.starts_with(b"glTF") {
        let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?);
        bytes.get(20..)?.get(..length as usize)?
    } else {
        bytes
    };
    Some(without_padding(text))
}

fn collect(value: &Value, names: &mut Vec<Vec<String>>) {
    if let Value::Array(items) = value {
        for item in items {
            collect(item, names);
        }
    } else if let Value::Object(members) = value {
        if let Some(Value::String(uri)) = members.get("uri")
            && !uri.starts_with("data:")
            && let Ok(Uri::File(spellings)) = Uri::parse(uri)
        {
            names.push(spellings);
        }
        for (key, member) in members {
            // `extras` holds an exporter's own notes, which mean nothing to any reader.
            if key != "extras" {
                collect(member, names);
            }
        }
    }
}
