//! Wavefront OBJ models, with their MTL files. They have no units or axes, and are taken to have glTF's.

use super::format::{ModelFormat, Surroundings, without_preamble};
use super::spellings::in_any_code_page;
use super::ufbx_scene::{self, TextureNames, UfbxError};
use crate::error::AssetError;
use crate::model::Model;

pub const FORMAT: ModelFormat = ModelFormat {
    names: &["OBJ"],
    extensions: &["obj"],
    recognises,
    read: |bytes, surroundings| Ok(read(bytes, surroundings)?),
    references,
    is_right_handed: true,
    takes_namesake_texture: false,
};

/// The format has no signature, so this goes by the first word that is no comment.
fn recognises(bytes: &[u8]) -> bool {
    const KEYWORDS: [&[u8]; 10] = [b"v", b"vt", b"vn", b"vp", b"o", b"g", b"s", b"mg", b"mtllib", b"usemtl"];
    let mut lines = bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && line[0] != b'#').unwrap_or_default();
    first.split(u8::is_ascii_whitespace).next().is_some_and(|word| KEYWORDS.contains(&word))
}

/// The MTL files that a model names.
#[derive(Default)]
struct Libraries {
    /// The spellings of each.
    names: Vec<Vec<String>>,
    /// All that could be read, joined.
    text: Vec<u8>,
    failures: Vec<AssetError>,
}

impl Libraries {
    fn of(bytes: &[u8], surroundings: Surroundings<'_>) -> Self {
        const MAX_LIBRARIES: usize = 64;
        let mut libraries = Self::default();
        for name in library_names(bytes).take(MAX_LIBRARIES) {
            let mut spellings = in_any_code_page(name);
            // People rename the two files together, and leave this line as it was.
            spellings.push(format!("{}.mtl", surroundings.stem));
            spellings.dedup();
            if libraries.names.contains(&spellings) {
                continue;
            }
            match (surroundings.read)(&spellings) {
                Ok(text) => libraries.text.extend(without_preamble(&text).iter().chain(b"\n")),
                Err(error) => libraries.failures.extend(error.downcast().map(|error| *error)),
            }
            libraries.names.push(spellings);
        }
        libraries
    }

    fn load_with(&self, model: &[u8]) -> Result<ufbx::SceneRoot, UfbxError> {
        let options = ufbx::LoadOpts {
            file_format: ufbx::FileFormat::Obj,
            obj_mtl_data: self.text.as_slice().into(),
            ..ufbx_scene::options(model)
        };
        ufbx_scene::load(model, options)
    }

    /// An MTL file names its textures from its own folder.
    fn texture_names<'a>(&'a self, surroundings: Surroundings<'a>) -> TextureNames<'a> {
        let first = self.names.first().map_or("", |spellings| &spellings[0]);
        let folder = first.rfind(['/', '\\']).map_or("", |slash| &first[..=slash]);
        TextureNames { model_stem: surroundings.stem, folder }
    }
}

/// What follows each `mtllib`. One line may name several files, and a name may have spaces.
fn library_names(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    const KEYWORD: &[u8] = b"mtllib";
    let starts_line =
        |at: &usize| bytes[..*at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|byte| *byte == b'\n');
    memchr::memmem::find_iter(bytes, KEYWORD).filter(starts_line).flat_map(|at| {
        let line = bytes[at + KEYWORD.len()..].split(|byte| *byte == b'\n').next().unwrap_or_default().trim_ascii();
        let words: Vec<_> = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
        let unquoted = line.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(line);
        if words.iter().all(|word| word.to_ascii_lowercase().ends_with(b".mtl")) { words } else { vec![unquoted] }
    })
}

fn read(bytes: &[u8], surroundings: Surroundings<'_>) -> Result<Model, UfbxError> {
    let libraries = Libraries::of(bytes, surroundings);
    let scene = libraries.load_with(bytes)?;
    if scene.meshes.iter().all(|mesh| mesh.num_faces == 0) {
        return Err(UfbxError::NoFaces);
    }
    let mut model = ufbx_scene::model(&scene, libraries.texture_names(surroundings), surroundings, bytes.len())?;
    model.warnings = libraries.failures;
    Ok(model)
}

fn references(bytes: &[u8], surroundings: Surroundings<'_>) -> Vec<Vec<String>> {
    let libraries = Libraries::of(bytes, surroundings);
    let textures = libraries.load_with(bytes).map(|scene| libraries.texture_names(surroundings).of_all_files(&scene));
    [libraries.names, textures.unwrap_or_default()].concat()
}
