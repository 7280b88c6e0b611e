//! Models and images to import.

use std::fs;
use std::path::{Path, PathBuf};

use engine_base::real_path::RealPath;
use image::RgbaImage;
use serde_json::{Value, json};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A folder of art, away from any project.
pub struct Downloads(pub tempfile::TempDir);

impl Default for Downloads {
    fn default() -> Self {
        Self::new()
    }
}

impl Downloads {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().real_path().unwrap().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    pub fn image(&self, name: &str, colour: [u8; 4]) -> PathBuf {
        let file = self.write(name, "");
        RgbaImage::from_pixel(2, 2, colour.into()).save(&file).unwrap();
        file
    }

    /// A glTF model with a triangle for each of `drawn`, and `others` as images that only a normal map could use.
    pub fn model(&self, name: &str, drawn: &[&str], others: &[&str]) -> PathBuf {
        let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
        self.write(&format!("{name}.bin"), corners.map(f32::to_le_bytes).concat());
        let each = |entry: fn(usize) -> Value| (0..drawn.len()).map(entry).collect::<Vec<_>>();
        let model = json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": format!("{}.bin", name.rsplit('/').next().unwrap()), "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "images": drawn.iter().chain(others).map(|uri| json!({"uri": uri})).collect::<Vec<_>>(),
            "textures": each(|place| json!({"source": place})),
            "materials": each(|place| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": place}}})),
            "meshes": [{"primitives": each(|place| json!({"attributes": {"POSITION": 0}, "material": place}))}],
            "nodes": [{"mesh": 0}],
        });
        self.write(&format!("{name}.gltf"), model.to_string())
    }
}

/// Whether a folder holds a file with a name, at any depth.
pub fn has_file(folder: &Path, name: &str) -> bool {
    let is_or_holds = |path: PathBuf| if path.is_dir() { has_file(&path, name) } else { path.ends_with(name) };
    folder.read_dir().unwrap().any(|entry| is_or_holds(entry.unwrap().path()))
}
