//! The container of a GLB: lists of JSON that refer to each other by place, and one buffer.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

// The numbers that glTF has from OpenGL.
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub struct GlbFile {
    /// Each list as the text of its entries, since a million nodes would take gigabytes as values.
    lists: std::collections::BTreeMap<&'static str, (usize, String)>,
    buffer: Vec<u8>,
}

impl GlbFile {
    /// Gives its place in the list. Keys that are null or empty lists are left out, as the format demands.
    pub fn add(&mut self, list: &'static str, mut entry: Value) -> usize {
        prune(&mut entry);
        let (count, text) = self.lists.entry(list).or_default();
        text.extend((*count > 0).then_some(','));
        *text += &entry.to_string();
        std::mem::replace(count, *count + 1)
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len(), "target": target});
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// A vertex attribute of `N` floats.
    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = values.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|axis| values.iter().map(|it| it[axis]).reduce(pick)).collect::<Vec<_>>()
        };
        let view = self.view(&bytes, Some(ARRAY_BUFFER));
        self.add(
            "accessors",
            json!({
                "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": format!("VEC{N}"),
                "min": extreme(f32::min), "max": extreme(f32::max),
            }),
        )
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view =
            self.view(&indices.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(), Some(ELEMENT_ARRAY_BUFFER));
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR"}),
        )
    }

    /// `head` has the keys that are not lists.
    pub fn finish(mut self, mut head: Value) -> Result<Vec<u8>> {
        if !self.buffer.is_empty() {
            self.add("buffers", json!({"byteLength": self.buffer.len()}));
        }
        prune(&mut head);
        let mut text = head.to_string();
        text.pop();
        self.lists.iter().for_each(|(name, (_, entries))| text.extend([",\"", name, "\":[", entries, "]"]));
        let mut text = (text + "}").into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", text), (b"BIN\0", self.buffer)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let length =
            |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).context("a GLB cannot be larger than 4 GiB");
        let mut file = b"glTF\x02\0\0\0....".to_vec();
        for (kind, bytes) in chunks {
            file.extend(length(bytes.len())?.iter().chain(kind).chain(&bytes));
        }
        let whole = length(file.len())?;
        file[8..12].copy_from_slice(&whole);
        Ok(file)
    }
}

pub fn prune(value: &mut Value) {
    let Some(object) = value.as_object_mut() else { return };
    object.retain(|_, it| !it.is_null() && it.as_array().is_none_or(|list| !list.is_empty()));
    Map::iter_mut(object).filter(|(key, _)| *key != "properties").for_each(|(_, it)| prune(it));
}
