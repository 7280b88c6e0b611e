//! What kind of file a path names, by its extension, and how a map writes it.

use std::path::{Path, PathBuf};

use engine_assets::{IMAGE_EXTENSIONS, formats};
use engine_base::file_name::portable_file_name;
use engine_base::real_path::RealPath;

use super::error::ImportError;

/// The kinds of file that a model may bring along unasked from outside its own folder.
const ART_EXTENSIONS: &[&str] = &[
    "avif", "basis", "bin", "bmp", "dds", "exr", "fx", "gif", "hdr", "jpeg", "jpg", "ktx", "ktx2", "mtl", "png", "psd",
    "tga", "tif", "tiff", "webp",
];

/// Whether a file is of a kind that models name, by its extension.
pub fn is_art(file: &Path) -> bool {
    has_extension(file, ART_EXTENSIONS)
}

pub fn is_image(file: &Path) -> bool {
    has_extension(file, IMAGE_EXTENSIONS)
}

/// Whether a file has one of some extensions, in any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether a file has the extension of a model.
pub fn is_model(path: &Path) -> bool {
    formats::by_extension(path).is_some()
}

/// Whether a dropped file is for the importer.
pub fn is_importable(path: &Path) -> bool {
    is_model(path) || is_archive(path)
}

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

pub fn is_material_library(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".mtl")
}

pub fn real_path(file: &Path) -> Result<PathBuf, ImportError> {
    file.real_path().map_err(|cause| ImportError::Read { file: file.to_owned(), cause })
}

/// A relative path as a map writes it.
pub fn map_path(relative: &Path) -> Result<String, ImportError> {
    match relative.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>() {
        Some(parts) => Ok(parts.join("\\")),
        None => Err(ImportError::NotUnicode { file: relative.to_owned() }),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path whose last part every system allows. A name that is not Unicode stays, to be refused as such.
pub fn with_portable_name(path: &Path) -> PathBuf {
    match path.file_name().and_then(|name| name.to_str()) {
        Some(name) => path.with_file_name(portable_file_name(name)),
        None => path.to_owned(),
    }
}
