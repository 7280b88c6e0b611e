//! FBX models, binary and text. They say what their units and axes are, and come in as metres with Y up.

use super::format::{ModelFormat, Surroundings};
use super::ufbx_scene::{self, TextureNames, UfbxError};
use crate::model::Model;

pub const FORMAT: ModelFormat = ModelFormat {
    names: &["FBX"],
    extensions: &["fbx"],
    recognises,
    read: |bytes, surroundings| Ok(read(bytes, surroundings)?),
    references,
    is_right_handed: true,
    takes_namesake_texture: false,
};

fn recognises(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    bytes.starts_with(b"Kaydara FBX Binary")
        || bytes.starts_with(b"; FBX")
        || lines
            .find(|line| !line.is_empty() && line[0] != b';')
            .is_some_and(|line| line.starts_with(b"FBXHeaderExtension"))
}

fn options(bytes: &[u8]) -> ufbx::LoadOpts<'static> {
    ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // A rig has one matrix a node, so what FBX adds to that becomes nameless nodes. A node's origin is its pivot.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        use_blender_pbr_material: true,
        ..ufbx_scene::options(bytes)
    }
}

fn read(bytes: &[u8], surroundings: Surroundings<'_>) -> Result<Model, UfbxError> {
    let scene = ufbx_scene::load(bytes, options(bytes))?;
    ufbx_scene::model(&scene, TextureNames { model_stem: surroundings.stem, folder: "" }, surroundings, bytes.len())
}

fn references(bytes: &[u8], surroundings: Surroundings<'_>) -> Vec<Vec<String>> {
    let options = ufbx::LoadOpts { ignore_geometry: true, ignore_animation: true, ..options(bytes) };
    let Ok(scene) = ufbx_scene::load(bytes, options) else { return Vec::new() };
    TextureNames { model_stem: surroundings.stem, folder: "" }.of_all_files(&scene)
}
