//! What several of these tests share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::prelude::*;
use engine_assets::{AssetError, Assets, Model};
use engine_testing::write;

pub fn in_assets(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../assets").join(path)
}

/// Loads the first of some files, with the others around it.
pub fn load_among(files: &[(&str, &[u8])]) -> Result<Arc<Model>, AssetError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        write(folder.path(), name, bytes);
    }
    Assets::new(folder.path().to_owned()).model(files[0].0)
}

pub fn load(model: &engine_testing::gltf::Gltf) -> Arc<Model> {
    load_among(&[("model.gltf", model.text().as_bytes())]).unwrap()
}
